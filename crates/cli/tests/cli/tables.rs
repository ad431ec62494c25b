use std::process::Stdio;

use serde_json::{Value, json};

use crate::{Desk, OBJDISC};

fn two_lines(points: usize) -> String {
    let rows = (0..points).map(|at| format!("{},{}\n", at / 2, at % 2 * points));
    "x,y\n".to_owned() + &rows.collect::<String>()
}

#[test]
fn cluster_prints_a_class_for_each_row() {
    let desk = Desk::new();
    desk.write("lines.csv", two_lines(200));
    let printed = desk.expect(0, "cluster lines.csv --classes 2").0;
    let either = ["0\n1\n", "1\n0\n"].map(|pair| format!("class\n{}", pair.repeat(100)));
    assert!(either.contains(&printed), "{printed}");
}

#[test]
fn only_an_approximate_search_states_its_recall() {
    let desk = Desk::new();
    let cell = |at: u32| (u64::from(at).pow(3) % 1_000_003).to_string();
    let row = |row: u32| Vec::from_iter((24 * row..24 * (row + 1)).map(cell)).join(",") + "\n";
    for (rows, approximate) in [(500, false), (5000, true)] {
        desk.write("noise.csv", String::from_iter((0..rows).map(row)));
        assert_eq!(desk.ok("cluster noise.csv").contains("recall of 0."), approximate);
    }
}

#[test]
fn info_counts_and_averages_the_finite_points() {
    let desk = Desk::new();
    desk.write("cloud.xyz", "1 2 3\nnan nan nan\n3 4 5\n");
    let facts: Value = serde_json::from_str(&desk.expect(0, "info cloud.xyz --json").0).unwrap();
    assert_eq!((&facts["points"], &facts["finite"]), (&json!(3), &json!(2)));
    assert_eq!(facts["centroid"], json!([2.0, 3.0, 4.0]));
    assert_eq!(facts.get("mean_rgb"), Some(&Value::Null));
}

#[test]
fn plain_info_is_short_but_keeps_the_millimetres_of_a_map() {
    let desk = Desk::new();
    desk.write("cloud.xyz", "4900000.00123 0.000123456 0\n");
    let text = desk.expect(0, "info cloud.xyz").0;
    assert!(text.contains("centroid   4900000.001 0.0001235 0\n"), "{text}");
    assert!(text.contains("fields     x y z\n"), "{text}");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let desk = Desk::new();
    desk.write("lines.csv", two_lines(200));
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = desk.command(OBJDISC);
    let output = command
        .args(["cluster", "lines.csv"])
        .stdout(writer)
        .stderr(Stdio::piped())
        .output()
        .unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}
