//! Runs the suite in `own/`, in which each test's folder says how it must end.

use std::path::Path;
use std::process::ExitCode;

use clap::Parser;
use libtest_mimic::{Arguments, Failed, Trial};

use crate::Options;
use crate::engine::Status;

pub fn main() -> ExitCode {
    let trials = vec![Trial::test("runner_judges_own_suite", judges_own_suite)];
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn judges_own_suite() -> Result<(), Failed> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/test262/own");
    let report = crate::run(&root, &Options::parse_from(["test262", "--no-node"]))?;
    for (path, &status) in &report.outcomes {
        let expected = match path.split('/').nth(1) {
            Some("passing") => Status::Passed,
            Some("failing") => Status::Failed,
            _ => Status::OutOfScope,
        };
        assert_eq!(status, expected, "{path}");
    }
    let table = report.table(1);
    let rows: Vec<Vec<&str>> =
        table.lines().skip(1).map(|row| row.split_whitespace().collect()).collect();
    assert_eq!(rows, [["language/", "55.6%", "5", "4", "0", "0", "0", "0", "1"]]);
    Ok(())
}
