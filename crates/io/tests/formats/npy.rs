use objdisc_geometry::Grid;
use objdisc_io::{find_clouds, read_table};

use crate::common::{floats, npy};
use crate::{Folder, assert_refused, cloud};

fn points(count: usize) -> Vec<[f32; 3]> {
    (0..count).map(|at| [(at % 30) as f32 / 2.0, (at / 30) as f32 / 2.0, 0.25]).collect()
}

#[test]
fn rows_columns_records_and_grids_give_the_same_points() {
    let points = points(600);
    let by_row = floats(points.as_flattened());
    let column = |axis: usize| points.iter().map(move |point| point[axis]);
    let by_column = floats(&(0..3).flat_map(column).collect::<Vec<_>>());
    let swapped: Vec<_> =
        points.iter().flatten().flat_map(|&it| f64::from(it).to_be_bytes()).collect();
    let records = "[('X', '<f4'), ('y', '<f4'), ('z', '<f4')]";
    let files = [
        npy("'<f4'", false, "600, 3", &by_row),
        npy("'<f4'", true, "600, 3", &by_column),
        npy("'<f4'", false, "3, 600", &by_column),
        npy("'<f4'", true, "3, 600", &by_row),
        npy("'<f4'", false, "1, 600, 3", &by_row),
        npy("'>f8'", false, "600, 3", &swapped),
        npy(records, false, "600,", &by_row),
    ];
    files.iter().for_each(|bytes| assert_eq!(cloud("a.npy", bytes).points(), points));
    let organised = cloud("a.npy", npy("'<f4'", false, "20, 30, 3", &by_row));
    assert_eq!(organised.grid(), Some(Grid { width: 30, height: 20 }));
}

#[test]
fn a_fourth_column_is_intensity_unless_it_could_be_a_label() {
    let read =
        |fourth| cloud("a.npy", npy("'<f4'", false, "1, 4", &floats(&[1.0, 2.0, 3.0, fourth])));
    assert_eq!(read(0.5).intensities(), Some(&[0.5][..]));
    assert_eq!(read(7.0).intensities(), None);
}

#[test]
fn other_arrays_are_refused_by_name_and_passed_over_in_a_folder() {
    let scattered: Vec<_> = (0..1800_u64).map(|at| (at.pow(3) % 1009) as f32).collect();
    let data = floats(&scattered);
    assert_refused("a.npy", npy("'<f4'", false, "6, 100, 3", &data), "6 separate clouds");
    assert_refused("a.npy", npy("'<f2'", false, "6, 3", &data), "the type is '<f2'");
    let folder = Folder::new();
    for (name, shape) in [("labels", "1800,"), ("depth", "40, 45"), ("poses", "9, 4, 4")] {
        assert_refused("a.npy", npy("'<f4'", false, shape, &data), "the array has the shape");
        folder.save(&format!("{name}.npy"), npy("'<f4'", false, shape, &data));
    }
    let scan = folder.save("scan.npy", npy("'<f4'", false, "600, 3", &data));
    assert_eq!(find_clouds(&[folder.path("")], None).unwrap(), [scan]);
}

#[test]
fn a_table_is_read_row_by_row_in_either_order() {
    let bytes = npy("'<f4'", true, "2, 3", &floats(&[1.0, 4.0, 2.0, 5.0, 3.0, 6.0]));
    let table = read_table(Folder::new().save("a.npy", bytes)).unwrap();
    assert_eq!((table.width, table.values), (3, vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0]));
}
