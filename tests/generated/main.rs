//! Random programs must print the same on each backend as without inference, and leak nothing.
//! See `docs/testing.md`.

#[path = "../harness/compare.rs"]
mod compare;
mod grammar;

use std::ops::Range;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::sync::Arc;
use std::{env, fs};

use clap::ValueEnum;
use libtest_mimic::{Arguments, Failed, Trial};
use morph::Backend;
use morph::meter::Meter;

use crate::grammar::Grammar;

const TIMEOUT_SECONDS: u32 = 120;
const DEFAULT_SEEDS: Range<u64> = 0..2;

fn seeds() -> Range<u64> {
    let Ok(text) = env::var("MORPH_SEEDS") else { return DEFAULT_SEEDS };
    let parse = |(from, to): (&str, &str)| Some(from.parse().ok()?..to.parse().ok()?);
    text.split_once("..").and_then(parse).expect("MORPH_SEEDS must be a range, such as 100..200")
}

/// C++ is slow to compile, so it must be asked for.
fn backends() -> Vec<String> {
    let direct = Backend::value_variants().iter().filter(|backend| !backend.is_cpp());
    match env::var("MORPH_BACKENDS") {
        Ok(names) => names.split(',').map(str::to_owned).collect(),
        Err(_) => direct.map(|backend| backend.name().to_owned()).collect(),
    }
}

fn main() -> ExitCode {
    let shared = Arc::new((Grammar::load(), Meter::new(TIMEOUT_SECONDS).unwrap()));
    let trial = |seed| {
        let shared = Arc::clone(&shared);
        Trial::test(format!("seed_{seed}"), move || check(seed, &shared.0, &shared.1))
    };
    libtest_mimic::run(&Arguments::from_args(), seeds().map(trial).collect()).exit_code()
}

fn check(seed: u64, grammar: &Grammar, meter: &Meter) -> Result<(), Failed> {
    let source = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("seed_{seed}.mts"));
    fs::write(&source, grammar.program(seed))?;
    compare_outputs(&source, meter).map_err(|problem| {
        format!("{}: {}", source.display(), problem.message().unwrap_or_default())
    })?;
    Ok(fs::remove_file(source)?)
}

fn compare_outputs(source: &Path, meter: &Meter) -> Result<(), Failed> {
    let expected = match env::var_os("MORPH_ORACLE") {
        Some(oracle) => output_of(meter, Command::new(oracle).arg(source))?,
        None => build_and_run(meter, source, &["--backend", "cranelift", "--no-infer"])?,
    };
    for backend in backends() {
        let actual = build_and_run(meter, source, &["--backend", &backend])?;
        if let Some(difference) = compare::first_difference(&expected, &actual, None) {
            return Err(format!("on {backend}, its output differs at {difference}").into());
        }
    }
    Ok(())
}

fn build_and_run(meter: &Meter, source: &Path, flags: &[&str]) -> Result<Vec<u8>, Failed> {
    let folder = tempfile::tempdir()?;
    let executable = folder.path().join(format!("program{}", flags.concat()));
    let mut morph = Command::new(env!("CARGO_BIN_EXE_morph"));
    morph.arg("build").arg(source).arg("-o").arg(&executable).arg("--check-leaks").args(flags);
    output_of(meter, &morph)?;
    output_of(meter, &Command::new(executable))
}

fn output_of(meter: &Meter, command: &Command) -> Result<Vec<u8>, Failed> {
    let run = meter.run(command, Stdio::null()).map_err(|error| morph::render(&error, false))?;
    if run.status.success() {
        return Ok(run.stdout);
    }
    let stderr = String::from_utf8_lossy(&run.stderr);
    Err(format!("{command:?} fails\n{}\n{stderr}", run.ending()).into())
}
