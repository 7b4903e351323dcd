//! `morph bench`: times programs under each backend and each peer, and believes a time only if the
//! output was right.

mod contender;
mod report;
mod tables;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub use contender::Peer;
pub use report::Report;
pub use tables::tables;

use self::contender::Contender;
use self::report::{Figures, Outcome, Row};
use crate::Error;
use crate::meter::{Measurement, Meter};

pub struct Settings {
    /// The `morph` executable. Builds are timed as whole processes, like the peers'.
    pub compiler: PathBuf,
    /// If empty, all that are installed.
    pub peers: Vec<Peer>,
    /// Empty for all that can build here.
    pub backends: Vec<crate::Backend>,
    pub runs: u32,
    pub timeout_seconds: u32,
    pub arguments: Vec<OsString>,
}

/// Calls `announce` as it starts on each file.
pub fn run(
    files: &[PathBuf],
    settings: &Settings,
    announce: impl Fn(&Path),
) -> Result<Report, Error> {
    let contenders = Contender::find_all(&settings.compiler, &settings.peers, &settings.backends)?;
    let meter = Meter::new(settings.timeout_seconds)?;
    let mut rows = Vec::new();
    for file in files {
        announce(file);
        rows.push(race(file, &contenders, &meter, settings)?);
    }
    Ok(Report::new(&contenders, rows))
}

fn race(
    file: &Path,
    contenders: &[Contender],
    meter: &Meter,
    settings: &Settings,
) -> Result<Row, Error> {
    let folder = tempfile::tempdir().map_err(Error::Scratch)?;
    // An absolute path cannot be taken for an option.
    let source = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
    let mut entrants: Vec<(Command, Outcome)> = Vec::new();
    for contender in contenders {
        let executable = folder.path().join(contender.name());
        let mut command = contender.run_command(&source, &executable);
        command.args(&settings.arguments);
        let outcome = match contender.build_command(&source, &executable) {
            Some(mut build) => {
                built(&meter.run(build.current_dir(&folder), Stdio::null())?, &executable)
            }
            None => Outcome::Timed(Figures::default()),
        };
        entrants.push((command, outcome));
    }

    // The first contender to finish sets the output. Rounds spread any noise over all of them.
    let mut reference: Option<(&'static str, Vec<u8>)> = None;
    for _ in 0..settings.runs {
        for (contender, (command, outcome)) in contenders.iter().zip(&mut entrants) {
            let Outcome::Timed(figures) = outcome else { continue };
            let run = meter.run(command, Stdio::null())?;
            if !run.status.success() {
                *outcome = Outcome::Failed { reason: complaint(&run) };
                continue;
            }
            let (judge, expected) =
                reference.get_or_insert_with(|| (contender.name(), run.stdout.clone()));
            if run.stdout == *expected {
                figures.add_run(&run);
            } else {
                *outcome = Outcome::Disagrees { with: judge };
            }
        }
    }

    let names = contenders.iter().map(Contender::name);
    let results = names.zip(entrants.into_iter().map(|(_, outcome)| outcome)).collect();
    Ok(Row::new(file, reference.map(|(judge, _)| judge), results))
}

fn built(build: &Measurement, executable: &Path) -> Outcome {
    match executable.metadata() {
        Ok(file) if build.status.success() => Outcome::Timed(Figures {
            build_seconds: Some(build.time.as_secs_f64()),
            size_bytes: Some(file.len()),
            ..Figures::default()
        }),
        _ => Outcome::Refused { reason: complaint(build) },
    }
}

/// How a process ended, and the most telling line that it wrote to stderr.
fn complaint(failed: &Measurement) -> String {
    let stderr = String::from_utf8_lossy(&failed.stderr);
    let mut lines = stderr.lines().map(str::trim).filter(|line| !line.is_empty());
    let marks = ["Error:", "error:", "error[", " error "];
    let error_line = lines.clone().find(|line| marks.iter().any(|mark| line.contains(mark)));
    match error_line.or_else(|| lines.next()) {
        Some(line) => format!("{} ({})", line.replace(char::is_control, " "), failed.ending()),
        None => failed.ending(),
    }
}
