use objdisc_geometry::Grid;

use crate::common::{POINTS, floats, ply, rows};
use crate::{assert_refused, cloud};

const VERTICES: &str = "element vertex 4\nproperty float x\nproperty float y\nproperty float z";
const FACES: &str = "element face 2\nproperty list uchar int vertex_indices\nproperty uchar red";

#[test]
fn faces_may_come_first() {
    let elements = format!("{FACES}\n{VERTICES}");
    let faces = [&[1][..], &[0; 5], &[0, 7]].concat();
    let binary = ply("binary_little_endian", &elements, &[faces, rows(|p, _| floats(&p))].concat());
    let vertices = rows(|[x, y, z], _| format!("{x} {y} {z} \n"));
    let text = ply("ascii", &elements, &[&b"1 0 7\n\n0 7\n"[..], &vertices].concat());
    for bytes in [binary, text] {
        let cloud = cloud("a.ply", bytes);
        assert_eq!((cloud.points(), cloud.colors()), (&POINTS[..], None));
    }
}

#[test]
fn binary_data_may_begin_with_a_line_feed_after_any_line_ending() {
    let first = f32::from_le_bytes([0x0A, 0x0D, 0, 0x3F]);
    let header = String::from_utf8(ply("binary_little_endian", VERTICES, b"")).unwrap();
    for ending in ["\n", "\r\n"] {
        let bytes = [header.replace('\n', ending).into_bytes(), floats(&[first; 12])].concat();
        assert_eq!(cloud("a.ply", bytes).points(), [[first; 3]; 4]);
    }
}

#[test]
fn lists_may_lie_among_the_coordinates() {
    let elements = VERTICES.replace("float x", "float x\nproperty list uchar uchar seen");
    let binary = rows(|p, _| [floats(&p[..1]), vec![2, 9, 9], floats(&p[1..])].concat());
    let text = rows(|[x, y, z], _| format!("{x} 2 9 9 {y} {z}\r\n"));
    assert_eq!(cloud("a.ply", ply("binary_little_endian", &elements, &binary)).points(), POINTS);
    assert_eq!(cloud("a.ply", ply("ascii", &elements, &text)).points(), POINTS);
}

#[test]
fn colors_of_any_type_become_bytes() {
    let cases = [("float", "1 0.5 0"), ("float", "255 128 0"), ("ushort", "65535 32768 255")];
    for (kind, values) in cases {
        let channels = ["red", "green", "blue"].map(|name| format!("\nproperty {kind} {name}"));
        let body = format!("nan 0 0 {values}\n").repeat(4);
        let bytes = ply("ascii", &(VERTICES.to_owned() + &channels.concat()), body.as_bytes());
        assert_eq!(cloud("a.ply", bytes).colors().unwrap(), [[255, 128, 0]; 4], "{values}");
    }
}

#[test]
fn a_grid_counts_only_if_the_points_fill_it() {
    for (columns, grid) in [(2, Some(Grid { width: 2, height: 2 })), (3, None)] {
        let elements = format!("obj_info num_cols {columns}\nobj_info num_rows 2\n{VERTICES}");
        assert_eq!(cloud("a.ply", ply("binary_big_endian", &elements, &[0; 48])).grid(), grid);
    }
}

#[test]
fn countless_empty_records_take_no_time() {
    let elements = format!("element face 18446744073709551615\n{VERTICES}");
    assert_eq!(cloud("a.ply", ply("binary_big_endian", &elements, &[0; 48])).len(), 4);
}

#[test]
fn faults_are_named_and_placed() {
    assert_refused("a.ply", "OFF\n", "a.ply, line 1: a PLY file begins with 'ply'");
    assert_refused("a.ply", ply("text", VERTICES, b""), "line 2: the format is 'text'");
    assert_refused("a.ply", ply("ascii", "element vertex -1", b""), "line 3: an element needs");
    assert_refused("a.ply", ply("ascii", "element face 0", b""), "no element 'vertex'");
    assert_refused("a.ply", ply("ascii", &VERTICES.replace("float", "real"), b""), "'real' is no");
    assert_refused("a.ply", ply("ascii", VERTICES, b"1 2 3\n1 2\n"), "line 9: '1 2' has 2 values");
}

#[test]
fn a_gaussian_splat_has_the_colour_of_its_constant_harmonic() {
    let names = ["x", "y", "z", "f_dc_0", "f_dc_1", "f_dc_2"];
    let properties = names.map(|name| format!("\nproperty float {name}")).concat();
    let bytes = ply("ascii", &format!("element vertex 1{properties}"), b"0 0 0 1.008 -0.382 -9");
    assert_eq!(cloud("a.ply", bytes).colors(), Some(&[[200, 100, 0]][..]));
}
