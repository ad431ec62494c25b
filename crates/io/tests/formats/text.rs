use objdisc_io::MAX_LINE_BYTES;

use crate::{assert_refused, cloud, positions};

const EXPECTED: [[f64; 3]; 2] = [[1.5, -2.0, 1003.25], [0.1, 5.0, 6.0]];

#[test]
fn every_ordinary_form_gives_the_same_points() {
    let forms = [
        "1.5 -2 1003.25\n0.1 5 6",
        "  1.5   -2\t1003.25 \r\n\r\n.1\t\t+5 6.\r\n\u{1a}",
        "1.5,-2,1003.25\r0.1, 5, 6e0,\r,,\r",
        "1,5;-2;1003,25\n0,1;5;6\n",
        "1,5\t-2\t1003,25\n0,1\t5\t6\n",
        "1,5 -2 1003,25\n0,1 5 6\n",
        "1.5|-2|1003.25\n0.1|5|6\n",
        "\"1,5\",\"-2\",\"1.003,25\"\n\"0,1\",5,6\n",
        "1.5,\u{2212}2,\"1,003.25\"\n1.0E-1,5,6\n",
        "\u{feff}\"Z\",\"y\",\"X\"\n1003.25,-2,1.5\n6,5,0.1\n",
        "2\n1.5 -2 1003.25\n0.1 5 6\n",
        "1\n1.5 -2 1003.25\n1\n0.1 5 6\n",
        "Scan of room 12, 2024\n\n1.5 -2 1003.25 # first\n# note\n% note\n0.1 5 6\n",
        "My first scan\n1.5 -2 1003.25\n0.1 5 6\n",
        "Site 4 12\nY X Z\n-2 1.5 1003.25\n5 0.1 6\n",
        "sep=;\nTitle;;;\n2;;;\nid;Easting;Northing;Height\n;m;m;m\nP1;1,5;-2;1003,25\nP2;0,1;5;6\n",
        "//Z,Y,X\n2\n1003.25,-2,1.5\n6,5,0.1\n",
        "# z y x\n1003.25,-2,1.5\n6,5,0.1\n",
        "# x y z of each point\n1.5 -2 1003.25\n0.1 5 6\n",
        "Z (m) Y (m) X (m)\n1003.25 -2 1.5\n6 5 0.1\n",
        "normal_x,pos_x,pos_y,pos_z,note\n0,1.5,-2,1003.25,\"a, \"\"b\"\"\"\n0,0.1,5,6\n",
        "# my first scan\n1.5 -2 1003.25\n0.1 5 6\n",
        "# no colour in here\n1.5 -2 1003.25 7\n0.1 5 6 7\n",
        "# scan facing north\n1.5 -2 1003.25\n0.1 5 6\n",
        "# Taken on Monday, indoors, by hand, twice\n# 1,2,3,4\n1.5,-2,1003.25,7\n0.1,5,6,7\n",
        "# px py pz intensity\n1.5 -2 1003.25 7\n0.1 5 6 7\n",
        "id,Points_m_XYZ:0,Points_m_XYZ:1,Points_m_XYZ:2\n0,1.5,-2,1003.25\n1,0.1,5,6\n",
        "# RANGE (mm), X1 (m), Y1 (m), Z1 (m), X2 (m)\n9,1.5,-2,1003.25,0\n9,0.1,5,6,0\n",
        "\"Range\",\"Point:0\",\"Point:1\",\"Point:2\"\n9,1.5,-2,1003.25\n9,0.1,5,6\n",
        "vx,vy,vz,px,py,pz\n0,0,0,1.5,-2,1003.25\n0,0,0,0.1,5,6\n",
        "id,a,b,c\n7,1.5,-2,1003.25\n3,0.1,5,6\n",
        "a,b,c\n1.5,-2,1003.25\n0.1,5,6\n",
        ",0,1,2\n0,1.5,-2,1003.25\n1,0.1,5,6\n",
        ",1.5,-2,1003.25\n,0.1,5,6\n",
    ];
    for form in forms {
        assert_eq!(positions(&cloud("a.txt", form)), EXPECTED, "{form}");
    }
    let utf16 = "\u{feff}x\ty\tz\r\n1.5\t-2\t1003.25\r\n0.1\t5\t6".encode_utf16();
    let utf16: Vec<_> = utf16.flat_map(u16::to_le_bytes).collect();
    assert_eq!(positions(&cloud("a.txt", utf16)), EXPECTED);
    assert_eq!(positions(&cloud("a.txt", b"H\xF6he\n1.5 -2 1003.25\n0.1 5 6")), EXPECTED);
}

#[test]
fn colors_are_found_by_name_or_by_their_values() {
    let cases = [
        ("a.xyz", "0 0 0 200 180 160", Some([200, 180, 160])),
        ("a.xyz", "0 0 0 200.0 180.0 160.0 255.0", Some([200, 180, 160])),
        ("a.txt", "0 0 0 3 200 180 160", Some([200, 180, 160])),
        ("a.txt", "0 0 0 0.6 0.8 0 200 180 160", Some([200, 180, 160])),
        ("a.pts", "0 0 0 200 200 180 0", Some([200, 180, 0])),
        ("a.xyzrgb", "0 0 0 1 0.5 0", Some([255, 128, 0])),
        ("a.csv", "Blue,G,red,x,y,z\n1,2,3,0,0,0", Some([3, 2, 1])),
        ("a.asc", "//X Y Z Rf Gf Bf\n0 0 0 1.0 0.5 0.0", Some([255, 128, 0])),
        ("a.csv", "x,y,z,rgb\n0,0,0,66051", Some([1, 2, 3])),
        ("a.csv", "x,y,z,rgb\n0,0,0,9.2557e-41", Some([1, 2, 3])),
        ("a.csv", "x,y,z,rgb\n0,0,0,red", None),
        ("a.csv", "x,y,z,r,g,b\n0,0,0,,,", None),
        ("a.csv", "x,y,z,i,ring,label\n0,0,0,1,2,3", None),
        ("a.xyz", "0 0 0 0.6 0.8 0", None),
        ("a.xyz", "0 0 0 0 0 1", None),
        ("a.xyzn", "0 0 0 0 0 0", None),
    ];
    for (name, text, color) in cases {
        assert_eq!(cloud(name, text).colors().map(|colors| colors[0]), color, "{text}");
    }
    let late_normals = "0 0 0 0 0 0\n".repeat(500) + "0 0 0 0.6 0.8 0";
    assert_eq!(cloud("a.xyz", late_normals).colors(), None);
}

#[test]
fn a_missing_value_keeps_its_point_in_place() {
    let cloud = cloud("a.csv", "x,y,z\nNA,NA,NA\n1,,3\n4,5,6\n7,nan,9\n");
    let finite: Vec<_> = cloud.points().iter().map(objdisc_geometry::is_finite).collect();
    assert_eq!(finite, [false, false, true, false]);
}

#[test]
fn a_file_with_no_rows_is_an_empty_cloud() {
    for text in ["", "\n\n", "x,y,z\n", "0\n", "# nothing seen\n"] {
        assert!(cloud("a.xyz", text).is_empty(), "{text}");
    }
}

#[test]
fn ambiguity_is_explained_with_its_remedy() {
    let cases = [
        ("1,234\t2,345\t3,456\n", "line 1: the comma in '1,234' may mark decimals or thousands"),
        ("x,y,z\n1,5,2,5,3,5\n", "line 1: the header names 3 columns, but the rows have 6"),
        ("1,50,2,05,3,25\n", "'05' may be a number or the decimals of one: use decimal points"),
        ("1.5;2.5;3.5\n1,234;2.5;3.5\n", "line 2: '1,234' in column 1 has another decimal mark"),
        (
            "id,a,b,c,d\n1,2,3,4,5\n",
            "which of 'id, a, b, c, d' are the coordinates: name them x, y and z",
        ),
        ("x,y,intensity\n1,2,3\n", "name them x, y and z"),
        ("# a,b,c,d\n1,2,3,4\n", "line 1: it is not clear which of 'a, b, c, d'"),
        ("# A scan\n# timestamp vx vy z\n0.5,1,2,3\n", "line 2: it is not clear which"),
        ("# range azimuth elevation\n1 2 3\n", "name them x, y and z"),
        ("r theta phi\n1 2 3\n", "name them x, y and z"),
        ("x,y,z,red,green,blue\n1,2,3,4,5,\n", "the blue column is empty in every row"),
        ("nx,ny,nz,a,b,c\n1,2,3,4,5,6\n", "name them x, y and z"),
        ("x,X,y,z\n1,2,3,4\n", "several columns could be x"),
    ];
    cases.into_iter().for_each(|(text, words)| assert_refused("a.csv", text, words));
}

#[test]
fn no_damaged_row_is_passed_over() {
    let cases = [
        ("1 two 3\n4 5 6\n7 8 9\n", "a.xyz, line 1: 'two' in column 2 is not a number"),
        ("1 2\n4 5 6\n7 8 9\n", "line 1: '1 2' has 2 values, but a row has 3"),
        ("1 2 3\n4 5 6\n7 8", "line 3: '7 8' has 2 values"),
        ("1 2 3\n4 5 6\n7", "line 3: '7' has 1 values"),
        ("1 2 3 4\n4 5 6\n7 8 9\n", "line 1: '1 2 3 4' has 4 values"),
        ("x,y,z\n#DIV/0!,2,3\n4,5,6\n7,8,9\n", "line 2: '#DIV/0!'"),
        ("3\n1 2 3\n4 5 6\n", "ends after 2 rows, but announces 3"),
        ("x y z\nnone of these\n", "line 2: 'none of these' is no row of numbers"),
        ("1,2,3,4\n4.5-,5,6,7\n7.5-,8,9,1\n", "line 2: '4.5-' in column 1 is not a number"),
        ("1,2,3\n4m,5,6\n7m,8,9\n", "line 2: '4m,5,6' has fewer than the 3 numbers"),
        ("1 2\n3 4\n", "fewer than the 3 numbers of a point"),
        ("1 2 3\n\0\u{1}binary", "line 2: this is binary data"),
    ];
    cases.into_iter().for_each(|(text, words)| assert_refused("a.xyz", text, words));
    let long = "1 2 3\n".repeat(200) + &"7".repeat(MAX_LINE_BYTES + 1);
    assert_refused("a.xyz", long, "line 201: the line is longer");
}

#[test]
fn a_large_file_keeps_its_order_and_its_line_numbers() {
    let expected: Vec<_> =
        (0..150_000).map(|at| [f64::from(at) / 7.0, 4_900_000.001, -1e-9]).collect();
    let text: String = expected.iter().map(|[x, y, z]| format!("{x},{y},{z:e}\r\n")).collect();
    assert!(positions(&cloud("a.csv", &text)) == expected);
    assert_refused("a.csv", text + "1,2,three", "line 150001: 'three'");
}

fn lines(row: impl Fn(u32) -> String) -> String {
    (0..200).map(|at| row(at) + "\n").collect()
}

#[test]
fn a_column_that_counts_the_rows_is_no_coordinate() {
    let numbered = cloud("a.txt", lines(|at| format!("{} {}.5 2 3", at + 1, at % 7)));
    assert_eq!(positions(&numbered)[1], [1.5, 2.0, 3.0]);
    assert_refused("a.txt", lines(|at| format!("{at} {}.5 2", at % 7)), "x only counts the rows");
    let grid = cloud("a.txt", lines(|at| format!("{} {} 0.5 9", at % 150, at / 150)));
    assert_eq!(positions(&grid)[151], [1.0, 1.0, 0.5]);
}

#[test]
fn longitude_and_latitude_are_refused_and_a_pole_is_not() {
    let needle = |east: f64| {
        lines(|at| {
            let [x, y, z] = [at % 11, at % 13, at % 17].map(f64::from);
            format!("{} {} {z}", east + x * 1e-4, east * 5.0 + y * 1e-4)
        })
    };
    assert_refused("a.xyz", needle(9.0), "degrees of longitude");
    assert_eq!(cloud("a.xyz", needle(0.0)).len(), 200);
}
