use objdisc::{Cloud, io};

use crate::Desk;

#[test]
fn bad_usage_is_status_2() {
    let desk = Desk::new();
    for (options, cause) in [
        ("--classes 0", "from 1"),
        ("--up -z --classes 257", "from 1 to 256"),
        ("--alpha 1e9", "alpha"),
        ("--floats-per-point 2", "from 3"),
        ("--gap -1", "above zero"),
        ("--gap nan", "above zero"),
        ("--scale=-1", "above zero"),
        ("--up w", "not an axis"),
        ("--paper", "--classes"),
        ("--threads 0", "--threads"),
        ("--intrinsics 1,2,3 --depth-scale 1", "four numbers"),
    ] {
        desk.refuses(2, &format!("discover rooms --out out {options}"), cause);
    }
    desk.refuses(2, "views views --out out --paper --classes 2", "--paper");
    desk.refuses(2, "views views --out out --method kmeans --distance l1", "Euclidean");
    desk.refuses(2, "segment rooms --out out --gap 1e30", "gap");
    desk.refuses(2, "name model 0 Unknown", "another name");
    desk.refuses(2, "name model 0 two\nlines", "one line");
}

#[test]
fn bad_input_is_status_1_and_names_its_cause() {
    let desk = Desk::with_rooms();
    desk.write("none/notes.md", "");
    desk.write("truth.csv", "file,label\n0.pcd,chair\n");
    desk.refuses(1, "discover absent --out out", "absent");
    desk.refuses(1, "discover none --out out", "no point clouds in none");
    desk.refuses(1, "discover rooms --classes 50 --out out", "50");
    desk.refuses(1, "discover rooms --truth truth.csv --out out", "add --segmented");
    desk.refuses(1, "classify rooms rooms --out out", "rooms is a folder");
    desk.write("header.csv", "a,b\n");
    desk.refuses(1, "cluster header.csv", "no rows");
    desk.write("bare.xyz", "1 2 3\n");
    desk.refuses(1, "discover bare.xyz --out out", "add --segmented");
    let depth = image::ImageBuffer::from_pixel(4, 4, image::Luma([1000_u16]));
    depth.save(desk.path("tum/0.png")).unwrap();
    desk.write("tum/groundtruth.txt", "# timestamp tx ty tz qx qy qz qw\n0.1 1 2 3 0 0 0 1\n");
    desk.refuses(1, "discover tum --out out", "--intrinsics");
    desk.refuses(1, "classify truth.csv rooms --out out", "not an objdisc model");
    desk.write("rooms/cut.pcd", &desk.bytes("rooms/0.pcd")[..1000]);
    desk.refuses(1, "discover rooms --out out", "cut.pcd");
    assert!(!desk.path("out/objects.csv").exists());
}

#[test]
fn degenerate_clouds_end_with_a_result_or_a_message() {
    let desk = Desk::with_rooms();
    desk.ok("discover rooms --classes 2 --out found");
    let plane = (0..250_000).map(|at| [(at % 500) as f32, (at / 500) as f32, 0.0]);
    let room = io::read(desk.path("rooms/0.pcd")).unwrap();
    let clouds = [
        Vec::new(),
        vec![[1.0, 2.0, 3.0]; 1_000_000],
        (0..250_000).map(|at| [at as f32, 0.0, 0.0]).collect(),
        plane.collect(),
        [room.points(), &[[1e30; 3]]].concat(),
    ];
    for (at, points) in clouds.into_iter().enumerate() {
        io::write_pcd(desk.path(&format!("{at}.pcd")), &Cloud::from(points), &[]).unwrap();
        desk.ok(&format!("info {at}.pcd"));
        desk.ok(&format!("segment {at}.pcd --out out"));
        for input in [format!("{at}.pcd"), format!("{at}.pcd --segmented")] {
            for command in ["classify found/model.objdisc", "learn found/model.objdisc", "discover"]
            {
                let output = desk.run(&format!("{command} {input} --out out"));
                let said = String::from_utf8_lossy(&output.stderr);
                assert!(
                    output.status.success()
                        || said.starts_with("error: ") && said.contains("object"),
                    "{said}"
                );
            }
        }
    }
}

/// Runs `objdisc` after a shell command that sets a limit.
#[cfg(target_os = "linux")]
fn under(desk: &Desk, limit: &str, line: &str) -> std::process::Output {
    let script = format!("{limit}; exec \"$0\" {line}");
    desk.command("sh").args(["-c", &script, crate::OBJDISC]).output().unwrap()
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_or_a_kill_leaves_the_earlier_results() {
    let desk = Desk::with_rooms();
    desk.ok("discover rooms --classes 2 --out out");
    let results = || {
        ["model.objdisc", "objects.csv", "report.html", "clouds/0.pcd"]
            .map(|name| desk.bytes(&format!("out/{name}")))
    };
    let before = results();
    // Passing the size limit kills a process, or fails its write if it ignores the signal.
    for (limit, status) in [("ulimit -f 400", None), ("trap '' XFSZ; ulimit -f 400", Some(1))] {
        let output = under(&desk, limit, "discover rooms --classes 3 --out out");
        assert_eq!(output.status.code(), status, "{output:?}");
        assert!(results() == before);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_header_of_four_billion_points_is_refused_within_a_gigabyte() {
    let desk = Desk::new();
    let fields = "FIELDS x y z\nSIZE 4 4 4\nTYPE F F F\n";
    desk.write(
        "huge.pcd",
        format!("{fields}WIDTH 4000000000\nHEIGHT 1\nPOINTS 4000000000\nDATA binary\n"),
    );
    let output = under(&desk, "ulimit -v 1000000", "info huge.pcd --threads 2");
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("huge.pcd"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_piped_cloud_gives_what_its_file_does() {
    let desk = Desk::with_rooms();
    desk.ok("discover rooms/0.pcd --classes 2 --out out");
    let script = "cat rooms/0.pcd | \"$0\" discover /dev/stdin --classes 2 --out piped";
    let output = desk.command("sh").args(["-c", script, crate::OBJDISC]).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert!(desk.bytes("piped/clouds/stdin.pcd") == desk.bytes("out/clouds/0.pcd"));
}
