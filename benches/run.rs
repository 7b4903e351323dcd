//! Times `morph run`, compiling included, against `node` on hello world and on each benchmark at its
//! small size.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

const ROUNDS: usize = 5;

/// The milliseconds that a command takes, and what it prints.
fn time(command: &mut Command) -> (f64, Vec<u8>) {
    let start = Instant::now();
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?} failed");
    (start.elapsed().as_secs_f64() * 1000.0, output.stdout)
}

/// Prints both best times, and gives Morph's as a share of Node's.
fn compare(program: &Path) -> f64 {
    let source = fs::read_to_string(program).unwrap();
    let size = source.lines().find_map(|line| line.strip_prefix("// small:")).map(str::trim);
    let mut morph = Command::new(env!("CARGO_BIN_EXE_morph"));
    morph.arg("run").arg(program).arg("--").args(size);
    let mut node = Command::new("node");
    node.arg(program).args(size);
    let (mut ours, mut theirs) = (f64::INFINITY, f64::INFINITY);
    for _ in 0..ROUNDS {
        let ((our_time, printed), (their_time, expected)) = (time(&mut morph), time(&mut node));
        assert!(printed == expected, "{} prints something else under Node", program.display());
        (ours, theirs) = (ours.min(our_time), theirs.min(their_time));
    }
    let name = program.file_stem().unwrap().display();
    println!("{name:24}{ours:7.1} ms, node {theirs:6.1} ms: {:.2}", ours / theirs);
    ours / theirs
}

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    compare(&root.join("examples/hello.ts"));
    let entries = fs::read_dir(root.join("benches/programs")).unwrap();
    let mut programs: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    programs.retain(|path| path.extension().is_some_and(|extension| extension == "ts"));
    programs.sort();
    let logarithms: f64 = programs.iter().map(|program| compare(program).ln()).sum();
    println!("geometric mean {:.2}", (logarithms / programs.len() as f64).exp());
}
