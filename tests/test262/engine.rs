//! Runs one program in a folder of its own, and judges what it did.

use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::{fs, io};

use crate::suite::{Expectation, Program};

const CPU_SECONDS: u64 = 30;
const DATA_BYTES: u64 = 6 << 30;
/// The runtime's statuses for an internal error, and for running out of memory.
const CRASH_STATUSES: [i32; 2] = [70, 134];
/// Morph's codes for bad syntax, and for an import that names no export.
const EARLY_ERRORS: [&str; 2] = ["error[E0003]", "error[E0104]"];
const NODE_HOST: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/test262/host/node.cjs");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Passed,
    Failed,
    /// The compiler had an internal error.
    Panicked,
    Crashed,
    NodeFails,
    NeedsEval,
    OutOfScope,
}

pub struct Outcome {
    pub status: Status,
    pub message: String,
}

impl Outcome {
    pub fn of(status: Status) -> Self {
        Self { status, message: String::new() }
    }
}

#[derive(Clone, Copy)]
pub enum Engine<'a> {
    Morph(&'a Path),
    Node,
    NodeWithoutEval,
}

impl Engine<'_> {
    pub fn run(self, program: &Program) -> io::Result<Outcome> {
        let folder = tempfile::tempdir()?;
        // A module may import itself, so it keeps its name.
        let file = folder.path().join(program.origin.file_name().unwrap());
        copy_imports(program, folder.path())?;
        fs::write(folder.path().join("package.json"), include_str!("host/package.json"))?;
        fs::write(&file, &program.text)?;

        let mut command = match self {
            Self::Morph(morph) => Command::new(morph),
            Self::Node | Self::NodeWithoutEval => Command::new("node"),
        };
        match self {
            Self::Morph(_) => command.arg("run"),
            Self::Node => command.arg(NODE_HOST),
            Self::NodeWithoutEval => {
                command.args(["--disallow-code-generation-from-strings", NODE_HOST])
            }
        };
        command.arg(&file).args((!program.is_module).then_some("--script"));
        command.env("TZ", "UTC").env("NO_COLOR", "1").stdin(Stdio::null());
        // SAFETY: the closure only makes system calls, which is allowed between `fork` and `exec`.
        unsafe { command.pre_exec(limit_resources) };
        Ok(self.judge(&program.expectation, &command.output()?))
    }

    fn judge(self, expectation: &Expectation, output: &Output) -> Outcome {
        let stdout = String::from_utf8_lossy(&output.stdout);
        let stderr = String::from_utf8_lossy(&output.stderr);
        let is_met = match expectation {
            Expectation::Line(line) => {
                stdout.lines().any(|it| it == *line) && !stdout.contains("AsyncTestFailure")
            }
            Expectation::EarlyError(_) if matches!(self, Self::Morph(_)) => {
                EARLY_ERRORS.iter().any(|code| stderr.contains(code))
            }
            Expectation::EarlyError(name) | Expectation::Error(name) => {
                !output.status.success() && !stderr.starts_with("error[") && stderr.contains(name)
            }
            Expectation::Success => output.status.success(),
        };
        let status = match (output.status.signal(), output.status.code()) {
            _ if stderr.contains("internal error") || stderr.contains("[E0901]") => {
                Status::Panicked
            }
            (Some(libc::SIGXCPU), _) => Status::Failed,
            (Some(_), _) => Status::Crashed,
            (_, Some(code)) if CRASH_STATUSES.contains(&code) => Status::Crashed,
            _ if is_met => return Outcome::of(Status::Passed),
            _ => Status::Failed,
        };
        let text = format!("{stdout} {stderr} ({})", output.status);
        let words: Vec<&str> = text.split_whitespace().take(60).collect();
        Outcome { status, message: words.join(" ") }
    }
}

/// Copies the files beside the test that it names, and those that they name in turn.
fn copy_imports(program: &Program, folder: &Path) -> io::Result<()> {
    let mut pending = vec![program.text.clone()];
    while let Some(text) = pending.pop() {
        for name in text.split(['\'', '"', '`']).filter_map(|piece| piece.strip_prefix("./")) {
            let (source, copy) = (program.origin.with_file_name(name), folder.join(name));
            if source.is_file() && !copy.exists() {
                let bytes = fs::read(source)?;
                pending.push(String::from_utf8_lossy(&bytes).into_owned());
                fs::write(copy, bytes)?;
            }
        }
    }
    Ok(())
}

fn limit_resources() -> io::Result<()> {
    let limits =
        [(libc::RLIMIT_CPU, CPU_SECONDS), (libc::RLIMIT_DATA, DATA_BYTES), (libc::RLIMIT_CORE, 0)];
    for (resource, most) in limits {
        let limit = libc::rlimit { rlim_cur: most, rlim_max: most + 1 };
        // SAFETY: the call only reads `limit`. If it fails, a tighter limit is in force already.
        unsafe { libc::setrlimit(resource, &limit) };
    }
    Ok(())
}
