use objdisc_io::{MAX_COLUMNS, read_records, read_table};

use crate::{Folder, assert_says};

#[test]
fn a_table_is_its_numbers_row_by_row() {
    let forms = [
        "1.5,2.5\n-3.5,4.0\n",
        "1,5 2,5\n-3,5 4\n",
        "\u{feff}Results\r\nRows;2\r\n\r\n\"a\";\"b\";\r\n1,5;2,5;\r\n;;\r\n-3,5;4;\r\n",
        "2\n1.5\t2.5\n# note\n-3.5\t4\n",
        "\"\",\"a\",\"b\"\n\"1\",1.5,2.5\n\"2\",-3.5,4\n",
        "0,1\n1.5,2.5\n-3.5,4.0\n",
    ];
    let folder = Folder::new();
    for form in forms {
        let table = read_table(folder.save("a.csv", form)).unwrap();
        assert_eq!((table.rows(), &table.values[..]), (2, &[1.5, 2.5, -3.5, 4.0][..]), "{form}");
    }
    let single = read_table(folder.save("a.csv", "size\n3\n4\n")).unwrap();
    assert_eq!((single.values, single.names), (vec![3.0, 4.0], Some(vec!["size".into()])));
    assert_eq!(read_table(folder.save("a.csv", "0,1\n2,3\n")).unwrap().rows(), 2);
    assert_eq!(read_table(folder.save("a.csv", "a,b\n")).unwrap().rows(), 0);
}

#[test]
fn a_table_takes_only_finite_numbers() {
    let cases = [
        ("1,2,3\n4,,6\n", "a.csv, line 2: column 2 is empty or not finite"),
        ("a,b\n1.5,\n2.5,\n", "line 2: column 2 is empty or not finite"),
        ("a,b\n1,inf\n", "line 2: column 2 is empty or not finite"),
        ("a,b,kind\n1,2,setosa\n", "column 3 holds words"),
        ("a,b\n1,5,2,5\n", "the header names 2 columns, but the rows have 4"),
        ("\"a\" \"b\"\n\"1\" 1.5 2.5\n", "the header names 2 columns, but the rows have 3"),
        ("file,label\na.pcd,car\n", "is no row of numbers"),
    ];
    let folder = Folder::new();
    for (text, words) in cases {
        assert_says(read_table(folder.save("a.csv", text)), words);
    }
}

#[test]
fn width_is_limited_far_above_real_use() {
    let folder = Folder::new();
    let row = |width| vec!["0.5"; width].join(",");
    assert_eq!(read_table(folder.save("a.csv", row(MAX_COLUMNS))).unwrap().width, MAX_COLUMNS);
    assert_says(
        read_table(folder.save("a.csv", row(MAX_COLUMNS + 1))),
        "columns that are accepted",
    );
}

#[test]
fn records_keep_their_words() {
    let forms = [
        "file,label\nmy scan 1.pcd,\"café, \"\"tall\"\"\"\n#2.pcd,\n",
        "\u{feff}Labels of May\r\n\r\nfile;label\r\nmy scan 1.pcd; café, \"tall\"\r\n;\r\n#2.pcd;\r\n",
        "# made today\nfile\tlabel\n# first\tbatch\nmy scan 1.pcd\tcafé, \"tall\"\n#2.pcd\t",
    ];
    let folder = Folder::new();
    let expected = [["file", "label"], ["my scan 1.pcd", "café, \"tall\""], ["#2.pcd", ""]];
    for form in forms {
        assert_eq!(read_records(folder.save("a.csv", form)).unwrap(), expected, "{form}");
    }
    let records = |text: &[u8]| read_records(folder.save("a.csv", text));
    assert_eq!(records(b"label\nswivel chair\n").unwrap(), [["label"], ["swivel chair"]]);
    assert_eq!(records(b"a,b\n1,\"two\nlines\"\n3,4\n").unwrap()[1], ["1", "two\nlines"]);
    assert_says(records(b"a,b\n1,2\n3\n4,5\n"), "line 3: '3' has 1 cells, but the header has 2");
    assert_says(records(b"a,b\n1,\"open\n3,4\n"), "line 2: a quotation mark is never closed");
    assert_says(records(b"a,b\n1,caf\xE9\n"), "is not UTF-8");
}
