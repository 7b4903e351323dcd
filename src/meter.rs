//! Measures a program's wall time and peak memory.
//!
//! Linux counts a parent's resident memory in the peak of a child that it starts, and a process
//! that has loaded LLVM is larger than most compiled programs. So `meter.c` does the starting.

use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;
use std::{fs, io};

use tempfile::{NamedTempFile, TempDir};

use crate::{Error, link};

const SIGALRM: i32 = 14;

pub struct Meter {
    folder: TempDir,
    timeout_seconds: u32,
}

#[derive(Debug)]
pub struct Measurement {
    pub status: ExitStatus,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    pub time: Duration,
    pub peak_bytes: u64,
}

impl Measurement {
    /// How the program ended, in words.
    pub fn ending(&self) -> String {
        match self.status.signal() {
            Some(SIGALRM) => "timed out".to_owned(),
            _ => self.status.to_string(),
        }
    }
}

impl Meter {
    pub fn new(timeout_seconds: u32) -> Result<Self, Error> {
        let meter = Self { folder: tempfile::tempdir().map_err(Error::Scratch)?, timeout_seconds };
        let source = meter.executable().with_extension("c");
        fs::write(&source, include_str!("meter.c")).map_err(Error::Scratch)?;
        link::run_cc(Command::new("cc").arg(source).arg("-o").arg(meter.executable()))?;
        Ok(meter)
    }

    fn executable(&self) -> PathBuf {
        self.folder.path().join("meter")
    }

    /// Takes the program, arguments, folder and added variables from `command`.
    pub fn run(&self, command: &Command, stdin: Stdio) -> Result<Measurement, Error> {
        let report = NamedTempFile::new_in(self.folder.path()).map_err(Error::Scratch)?;
        let mut meter = Command::new(self.executable());
        meter.arg(report.path()).arg(self.timeout_seconds.to_string());
        meter.arg(command.get_program()).args(command.get_args()).stdin(stdin);
        meter.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
        if let Some(folder) = command.get_current_dir() {
            meter.current_dir(folder);
        }

        let program = command.get_program().display().to_string();
        let cannot_run = |cause| Error::CannotRun { program: program.clone(), cause };
        let output = meter.output().map_err(cannot_run)?;
        let report = fs::read_to_string(report.path()).map_err(Error::Scratch)?;
        let figures: Vec<u64> = report.split(' ').filter_map(|word| word.parse().ok()).collect();
        let [status, nanoseconds, peak_kibibytes] = figures[..] else {
            return Err(cannot_run(io::Error::other(String::from_utf8_lossy(&output.stderr))));
        };
        Ok(Measurement {
            status: ExitStatus::from_raw(status as i32),
            stdout: output.stdout,
            stderr: output.stderr,
            time: Duration::from_nanos(nanoseconds),
            peak_bytes: peak_kibibytes * 1024,
        })
    }
}
