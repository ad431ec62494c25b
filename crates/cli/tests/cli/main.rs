//! The command as a user runs it, on simulated files.

mod faults;
mod formats;
mod labels;
mod map;
mod mismatch;
mod results;
mod scans;
mod scene;
mod tables;
mod views;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use objdisc::io;
use objdisc::sim::{Kind, RoomParams, RoomScan, scan_room};
use tempfile::TempDir;

const OBJDISC: &str = env!("CARGO_BIN_EXE_objdisc");

/// An empty working folder.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With three rooms of balloons and people in `rooms/`.
    fn with_rooms() -> Self {
        let desk = Self::new();
        for seed in 0..3 {
            let room = room(&[Kind::Balloon, Kind::Person], seed);
            io::write_pcd(desk.path(&format!("rooms/{seed}.pcd")), &room.cloud, &[]).unwrap();
        }
        desk
    }

    /// The path of a file, whose folder is made.
    fn path(&self, name: &str) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    fn column(&self, table: &str, name: &str) -> Vec<String> {
        let mut table = csv::Reader::from_path(self.path(table)).unwrap();
        let column = table.headers().unwrap().iter().position(|cell| cell == name).unwrap();
        table.records().map(|record| record.unwrap()[column].to_owned()).collect()
    }

    fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(self.0.path());
        command
    }

    fn run(&self, line: &str) -> Output {
        self.command(OBJDISC).args(line.split(' ')).output().unwrap()
    }

    /// Standard output and standard error of a command that must end with `status`.
    fn expect(&self, status: i32, line: &str) -> (String, String) {
        let output = self.run(line);
        let [out, error] =
            [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        assert_eq!(output.status.code(), Some(status), "objdisc {line}\n{error}");
        (out, error)
    }

    fn ok(&self, line: &str) -> String {
        self.expect(0, line).1
    }

    /// Runs a command that must succeed, and say something.
    fn says(&self, line: &str, words: &str) {
        let said = self.ok(line);
        assert!(said.contains(words), "objdisc {line}\n{said}");
    }

    fn refuses(&self, status: i32, line: &str, cause: &str) {
        let message = self.expect(status, line).1;
        assert!(message.contains(cause), "objdisc {line}\n{message}");
    }
}

/// A room with two objects of each kind.
fn room(kinds: &[Kind], seed: u64) -> RoomScan {
    scan_room(&RoomParams { kinds: kinds.repeat(2), seed, ..RoomParams::default() }).unwrap()
}
