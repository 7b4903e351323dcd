//! Runs each case on each backend, with and without inference, and compares it with Node's output.
//! With `MORPH_RECORD` set, it records those outputs instead. `MORPH_CASES` names another folder of
//! cases. See `docs/testing.md`.

#[path = "harness/case.rs"]
mod case;
#[path = "harness/compare.rs"]
mod compare;

use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::sync::Arc;
use std::{env, fs};

use clap::ValueEnum;
use libtest_mimic::{Arguments, Failed, Trial};
use morph::Backend;
use morph::meter::{Measurement, Meter};

use crate::case::Case;

const TIMEOUT_SECONDS: u32 = 600;
const LEAK_STATUS: i32 = 97;
/// C++ is slow to compile, so without `--include-ignored` only one in so many of its tests runs.
const CPP_PERIOD: usize = 41;
const CPP_FLAGS: &str = "-Wall -Wextra -Werror";

fn main() -> ExitCode {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (mut cases, benchmarks) = match env::var_os("MORPH_CASES") {
        Some(folder) => (Case::find(&root.join(folder), ""), Vec::new()),
        None => {
            let benchmarks = Case::find(&root.join("benches/programs"), "bench/");
            (Case::find(&root.join("tests/cases"), ""), benchmarks)
        }
    };
    cases.extend(benchmarks.iter().map(Case::shrunk));
    let meter = Arc::new(Meter::new(TIMEOUT_SECONDS).unwrap());

    let trials = if env::var_os("MORPH_RECORD").is_some() {
        for mut benchmark in benchmarks {
            benchmark.name += "::full-size";
            cases.push(benchmark);
        }
        recordings(cases, &meter)
    } else {
        comparisons(cases, &meter)
    };
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn comparisons(cases: Vec<Case>, meter: &Arc<Meter>) -> Vec<Trial> {
    let mut trials = Vec::new();
    // The subset moves on whenever a case is added.
    let mut turn = cases.len();
    for case in cases {
        for &backend in Backend::value_variants() {
            for (mode, flag) in [("infer", None), ("no-infer", Some("--no-infer"))] {
                turn += usize::from(backend.is_cpp() && !case.is_large);
                let is_left_out =
                    backend.is_cpp() && (case.is_large || !turn.is_multiple_of(CPP_PERIOD));
                let flags = ["--check-leaks", "--backend", backend.name()].into_iter().chain(flag);
                let flags: Vec<&str> = flags.collect();
                let (case, meter) = (case.clone(), Arc::clone(meter));
                let name = format!("{}::{}::{mode}", case.name, backend.name());
                let trial = Trial::test(name, move || check(&case, backend, &flags, &meter));
                trials.push(trial.with_ignored_flag(is_left_out));
            }
        }
    }
    trials
}

fn check(case: &Case, backend: Backend, flags: &[&str], meter: &Meter) -> Result<(), Failed> {
    let expected = fs::read(&case.expected).map_err(|error| {
        format!("{}: {error}; record it with scripts/record", case.expected.display())
    })?;
    let folder = tempfile::tempdir()?;
    let mut morph = Command::new(env!("CARGO_BIN_EXE_morph"));
    morph.env("CXXFLAGS", format!("{CPP_FLAGS} {}", env::var("CXXFLAGS").unwrap_or_default()));
    // Under `morph run`, the compiler's memory would count against the bound.
    let mut program = if backend == Backend::Cranelift && case.max_rss_mb.is_none() {
        morph.arg("run").arg(&case.entry).args(flags).arg("--");
        morph
    } else {
        let executable = folder.path().join("case");
        morph.arg("build").arg(&case.entry).arg("-o").arg(&executable).args(flags);
        let build = measure(meter, &morph, Stdio::null())?;
        if !build.status.success() {
            return Err(failure("it does not build", &build));
        }
        Command::new(executable)
    };
    let stdin = case.prepare(&mut program);
    let run = measure(meter, &program, stdin)?;
    if let Some(difference) = compare::first_difference(&expected, &run.stdout, case.tolerance) {
        return Err(failure(&format!("its output differs at {difference}"), &run));
    }
    check_exit(case, &run)?;
    match case.max_rss_mb {
        Some(bound) if run.peak_bytes > bound << 20 => {
            Err(format!("it peaks at {} MB, above {bound} MB", run.peak_bytes >> 20).into())
        }
        _ => Ok(()),
    }
}

fn recordings(cases: Vec<Case>, meter: &Arc<Meter>) -> Vec<Trial> {
    let version = Command::new("node").arg("--version").output();
    let is_oracle = version.is_ok_and(|version| version.stdout.starts_with(b"v26."));
    assert!(is_oracle, "recording needs Node 26 as `node` on the PATH");
    let trial = |case: Case| {
        let meter = Arc::clone(meter);
        Trial::test(case.name.clone(), move || record(&case, &meter))
    };
    cases.into_iter().map(trial).collect()
}

fn record(case: &Case, meter: &Meter) -> Result<(), Failed> {
    let mut oracle = Command::new(if case.needs_tsx { "tsx" } else { "node" });
    let stdin = case.prepare(oracle.arg(&case.entry));
    let run = measure(meter, &oracle, stdin)?;
    check_exit(case, &run)?;
    Ok(fs::write(&case.expected, run.stdout)?)
}

fn check_exit(case: &Case, run: &Measurement) -> Result<(), Failed> {
    match run.status.code() {
        Some(status) if status == case.exit => Ok(()),
        Some(LEAK_STATUS) => Err(failure("it leaks", run)),
        _ => Err(failure(&format!("it should exit with {}", case.exit), run)),
    }
}

fn measure(meter: &Meter, command: &Command, stdin: Stdio) -> Result<Measurement, Failed> {
    Ok(meter.run(command, stdin).map_err(|error| morph::render(&error, false))?)
}

fn failure(what: &str, process: &Measurement) -> Failed {
    format!("{what}\n{}\n{}", process.ending(), String::from_utf8_lossy(&process.stderr)).into()
}
