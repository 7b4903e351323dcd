//! Runs a checkout of tc39/test262, or without `MORPH_TEST262`, tests itself on the suite in `own/`.
//! See `docs/conformance.md`.

mod engine;
mod oracle;
mod report;
mod self_test;
mod suite;

use std::fs::File;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Mutex;
use std::{env, thread};

use clap::Parser;

use crate::engine::{Engine, Outcome, Status};
use crate::oracle::Oracle;
use crate::report::Report;
use crate::suite::{Mode, Suite, Test};

#[derive(Parser)]
struct Options {
    /// Only the tests whose paths below `test/` start with one of these
    #[arg(default_values = ["language/", "built-ins/"])]
    prefixes: Vec<String>,
    /// Run only this many, chosen by the seed
    #[arg(long, value_name = "N")]
    sample: Option<usize>,
    /// Leave out this many first, as when carrying on with a run that was stopped
    #[arg(long, default_value_t = 0, value_name = "N")]
    skip: usize,
    /// Decides the order of the tests, and so the sample
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Run a test that asks for both modes only in one, which the seed chooses
    #[arg(long)]
    one_mode: bool,
    /// How many levels of folders get a count
    #[arg(long, default_value_t = 2)]
    depth: usize,
    /// How many tests run at once [default: one for each core]
    #[arg(long)]
    jobs: Option<NonZeroUsize>,
    /// Write each test's status, path and message here, as it ends
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// The compiler to test
    #[arg(long, default_value = env!("CARGO_BIN_EXE_morph"))]
    morph: PathBuf,
    /// Count every failure, without asking Node whether it fails too
    #[arg(long)]
    no_node: bool,
}

fn main() -> io::Result<ExitCode> {
    let Some(root) = env::var_os("MORPH_TEST262") else { return Ok(self_test::main()) };
    let options = Options::parse();
    let report = run(Path::new(&root), &options)?;
    print!("{}", report.table(options.depth));
    Ok(if report.has_faults() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn run(root: &Path, options: &Options) -> io::Result<Report> {
    let suite = Suite::open(root)?;
    let mut paths = suite.list()?;
    paths.retain(|path| options.prefixes.iter().any(|prefix| path.starts_with(prefix)));
    let mut random = fastrand::Rng::with_seed(options.seed);
    random.shuffle(&mut paths);
    paths.truncate(options.sample.unwrap_or(usize::MAX));

    let oracle = if options.no_node { None } else { Some(Oracle::open()?) };
    let log = options.log.as_ref().map(File::create).transpose()?;
    let pending =
        Mutex::new(paths.iter().map(move |path| (path, random.bool())).skip(options.skip));
    let report = Mutex::new(Report::default());
    let work = || -> io::Result<()> {
        let take = || pending.lock().unwrap().next();
        while let Some((path, prefers_strict)) = take() {
            let test = suite.load(path)?;
            let mut modes = test.modes();
            if options.one_mode && modes.len() > 1 {
                modes.retain(|&mode| (mode == Mode::Strict) == prefers_strict);
            }
            let outcome = judge(&suite, &test, &modes, &options.morph, oracle.as_ref())?;
            if let Some(mut log) = log.as_ref() {
                let line = format!("{:?}\t{path}\t{}\n", outcome.status, outcome.message);
                log.write_all(line.as_bytes())?;
            }
            report.lock().unwrap().add(path, outcome.status);
        }
        Ok(())
    };
    let jobs = options.jobs.map_or_else(thread::available_parallelism, Ok)?;
    thread::scope(|scope| {
        let workers: Vec<_> = (0..jobs.get()).map(|_| scope.spawn(work)).collect();
        workers.into_iter().try_for_each(|worker| worker.join().unwrap())
    })?;
    Ok(report.into_inner().unwrap())
}

/// A panic or a crash counts even in a test that Node fails.
fn judge(
    suite: &Suite,
    test: &Test,
    modes: &[Mode],
    morph: &Path,
    oracle: Option<&Oracle>,
) -> io::Result<Outcome> {
    if test.is_out_of_scope() {
        return Ok(Outcome::of(Status::OutOfScope));
    }
    for &mode in modes {
        let program = suite.compose(test, mode)?;
        let mut outcome = Engine::Morph(morph).run(&program)?;
        if let (Status::Failed, Some(oracle)) = (outcome.status, oracle) {
            outcome.status = oracle.excuse(&program)?;
        }
        if outcome.status != Status::Passed {
            outcome.message = format!("{mode:?}: {}", outcome.message);
            return Ok(outcome);
        }
    }
    Ok(Outcome::of(Status::Passed))
}
