//! The Python process in which the peers run.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::race::{PATIENCE, Result, Timed};

const SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/peers");

/// Holds the virtual environment, the PCL program and converted inputs.
pub const SCRATCH: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/peers");

pub struct Peers {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Peers {
    pub fn start(python: Option<&Path>, threads: usize) -> Result<Self> {
        std::fs::create_dir_all(SCRATCH)?;
        let python = python.map_or_else(install, |given| Ok(given.to_owned()))?;
        let limits = ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"];
        let mut process = Command::new(&python)
            .args(["-B", &format!("{SOURCES}/python/worker.py")])
            .envs(limits.map(|name| (name, threads.to_string())))
            .envs([("PEERS_SCRATCH", SCRATCH), ("PEERS_PATIENCE", &PATIENCE.to_string())])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(|error| format!("cannot run {}: {error}", python.display()))?;
        let answers = BufReader::new(process.stdout.take().ok_or("the worker has no output")?);
        Ok(Self { process, answers })
    }

    /// Calls `module.function` of the folder `python` with the fields of `arguments` as keywords.
    pub fn call<T: DeserializeOwned>(
        &mut self,
        function: &str,
        arguments: &Value,
    ) -> Result<Timed<T>> {
        let requests = self.process.stdin.as_mut().ok_or("the worker has no input")?;
        requests.write_all((json!([function, arguments]).to_string() + "\n").as_bytes())?;
        let mut answer = String::new();
        if self.answers.read_line(&mut answer)? == 0 {
            return Err(format!("the peers' process ended in {function}").into());
        }
        let answer: std::result::Result<(f64, T), String> = serde_json::from_str(&answer)?;
        let (seconds, value) = answer.map_err(|error| format!("{function}: {error}"))?;
        Ok(Timed { seconds, value })
    }
}

impl Drop for Peers {
    fn drop(&mut self) {
        // Waiting closes the worker's input, at which it ends.
        let _ = self.process.wait();
    }
}

/// Makes a virtual environment with the peers, unless it is there already.
fn install() -> Result<PathBuf> {
    let (environment, requirements) =
        (format!("{SCRATCH}/venv"), format!("{SOURCES}/requirements.txt"));
    let (python, installed) =
        (format!("{environment}/bin/python"), format!("{environment}/requirements.txt"));
    if std::fs::read(&installed).ok() != Some(std::fs::read(&requirements)?) {
        eprintln!("installing the peers into {environment}");
        let succeeds =
            |command: &mut Command| command.status().is_ok_and(|status| status.success());
        if !succeeds(Command::new("python3").args(["-m", "venv", &environment])) {
            return Err("cannot make a virtual environment: apt-get install python3-venv".into());
        }
        if !succeeds(Command::new(&python).args([
            "-m",
            "pip",
            "install",
            "-q",
            "-r",
            &requirements,
        ])) {
            return Err("pip failed: install requirements.txt yourself and pass --python".into());
        }
        std::fs::copy(requirements, installed)?;
    }
    Ok(python.into())
}
