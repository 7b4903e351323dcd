//! The `morph` command as its users meet it.

#[cfg(feature = "llvm")]
#[path = "cli/cache.rs"]
mod cache;
#[path = "cli/dependencies.rs"]
mod dependencies;
#[path = "cli/run.rs"]
mod run;

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileTypeExt, symlink};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use clap::ValueEnum;
use morph::Backend;
use serde_json::Value;
use tempfile::TempDir;

const HELLO: &str = include_str!("../examples/hello.ts");
const GREETING: &str = "Hello, world!\n";
const BROKEN: &str = include_str!("refusals/syntax_error.ts");

/// A folder that starts with `hello.ts` and `broken.ts` in it.
struct Project(TempDir);

impl Project {
    fn new() -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        project.write("hello.ts", HELLO);
        project.write("broken.ts", BROKEN);
        project
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: impl AsRef<Path>, text: impl AsRef<[u8]>) {
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn file_count(&self) -> usize {
        fs::read_dir(&self.0).unwrap().count()
    }

    fn command(&self, words: &str) -> Command {
        let mut morph = Command::new(env!("CARGO_BIN_EXE_morph"));
        morph.current_dir(&self.0).args(words.split_whitespace()).env_remove("MORPH_KEEP_SYMBOLS");
        morph.env("XDG_CACHE_HOME", self.path("cache"));
        morph
    }

    #[track_caller]
    fn morph(&self, words: &str, status: i32) -> Printed {
        finish(&mut self.command(words), status)
    }

    #[track_caller]
    fn run(&self, executable: impl AsRef<Path>) -> String {
        finish(&mut Command::new(self.path(executable)), 0).stdout
    }
}

struct Printed {
    stdout: String,
    stderr: String,
}

#[track_caller]
fn finish(command: &mut Command, expected: i32) -> Printed {
    let Output { status, stdout, stderr } = command.output().unwrap();
    let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(status.code(), Some(expected), "{command:?}\n{stdout}\n{stderr}");
    Printed { stdout, stderr }
}

/// Those that need no C++ compiler. `tests/cpp.rs` has the others.
fn backends() -> impl Iterator<Item = &'static str> {
    Backend::value_variants()
        .iter()
        .filter(|backend| !backend.is_cpp())
        .map(|backend| backend.name())
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no `{part}` in:\n{text}");
}

#[test]
fn hello_world_is_small_and_needs_only_the_c_library() {
    backends().for_each(check_hello_world);
}

fn check_hello_world(backend: &str) {
    let project = Project::new();
    assert_eq!(project.morph(&format!("build hello.ts --backend {backend}"), 0).stderr, "");
    assert_eq!(project.run("hello"), GREETING);
    let size = project.path("hello").metadata().unwrap().len();
    assert!(size < 150_000, "it has {size} bytes");

    let mut readelf = Command::new("readelf");
    let dynamic = finish(readelf.arg("--dynamic").arg(project.path("hello")), 0).stdout;
    assert_has(&dynamic, "[libc.so");
    for needed in dynamic.lines().filter(|line| line.contains("(NEEDED)")) {
        assert!(needed.contains("[libc.so") || needed.contains("[libm.so"), "{needed}");
    }
}

#[test]
fn a_wrong_command_line_exits_with_two() {
    let project = Project::new();
    for words in ["", "build", "hello.ts", "hello.ts --to cobol", "check hello.ts --fast", "bench"]
    {
        assert_ne!(project.morph(words, 2).stderr, "");
    }
    assert_eq!(project.file_count(), 2);
}

#[test]
fn check_gives_a_verdict_and_writes_nothing() {
    let project = Project::new();
    assert_eq!(project.morph("check hello.ts", 0).stderr, "");
    assert_has(&project.morph("check broken.ts", 1).stderr, "--> broken.ts:");
    assert_has(&project.morph("check absent.ts", 1).stderr, "absent.ts");
    assert_eq!(project.file_count(), 2);
}

#[test]
fn a_refused_program_leaves_the_output_alone() {
    let project = Project::new();
    project.write("old", "before");
    for words in ["build broken.ts", "build broken.ts -o old", "broken.ts --to mir -o old"] {
        project.morph(words, 1);
    }
    assert_eq!((project.read("old").as_str(), project.file_count()), ("before", 3));
}

#[test]
fn no_source_is_overwritten() {
    let project = Project::new();
    project.write("main.ts", "import './hello.ts';");
    symlink("hello.ts", project.path("link")).unwrap();
    for words in
        ["build hello.ts -o ./hello.ts", "build main.ts -o hello.ts", "main.ts --to nir -o link"]
    {
        assert_has(&project.morph(words, 2).stderr, "E0801");
    }
    assert_eq!(project.read("hello.ts"), HELLO);
}

#[test]
fn an_unwritable_output_is_named() {
    let project = Project::new();
    for output in ["absent/hello", "."] {
        let stderr = project.morph(&format!("hello.ts --to nir -o {output}"), 1).stderr;
        assert_has(&stderr, &format!("cannot write `{output}`"));
    }
    assert_eq!(project.file_count(), 2);
}

#[test]
fn a_pipe_is_written_to_and_not_replaced() {
    let project = Project::new();
    let pipe = project.path("pipe");
    finish(Command::new("mkfifo").arg(&pipe), 0);
    let reader = std::thread::spawn(move || fs::read_to_string(pipe).unwrap());
    project.morph("hello.ts --to mir -o pipe", 0);
    assert!(project.path("pipe").metadata().unwrap().file_type().is_fifo());
    assert_has(&reader.join().unwrap(), "main");
}

#[test]
fn each_form_goes_to_its_own_file_or_to_stdout() {
    let project = Project::new();
    let llvm = cfg!(feature = "llvm").then_some(("llvm", "hello.ll"));
    for (form, file) in [("nir", "hello.nir"), ("mir", "hello.mir")].into_iter().chain(llvm) {
        assert_eq!(project.morph(&format!("hello.ts --to {form}"), 0).stdout, "");
        let printed = project.morph(&format!("hello.ts --to {form} -o -"), 0).stdout;
        assert_has(&printed, "b0");
        assert!(printed == project.read(file), "{form} is not the same each time");
    }
}

#[test]
fn timings_list_the_phases() {
    let stderr = Project::new().morph("build hello.ts --timings", 0).stderr;
    let backend = if cfg!(feature = "llvm") { "llvm optimize" } else { "cranelift compile" };
    for phase in ["frontend", "analysis", "mir lower", backend, "link", "total"] {
        assert_has(&stderr, phase);
    }
}

#[test]
fn a_byte_order_mark_and_carriage_returns_change_nothing() {
    let project = Project::new();
    let clean = project.morph("check broken.ts", 1).stderr;
    for (name, text) in [("hello.ts", HELLO), ("broken.ts", BROKEN)] {
        project.write(name, format!("\u{feff}{}", text.replace('\n', "\r\n")));
    }
    project.morph("build hello.ts", 0);
    assert_eq!(project.run("hello"), GREETING);
    assert_eq!(project.morph("check broken.ts", 1).stderr, clean);
}

#[test]
fn odd_paths_are_only_paths() {
    let project = Project::new();
    for name in [&b"-o"[..], b"@a b;$(c) 'd\"", "é漢字".as_bytes(), b"not \xff text"] {
        let executable = Path::new(OsStr::from_bytes(name));
        let source = executable.with_extension("ts");
        project.write(&source, HELLO);
        finish(project.command("build --no-infer --").arg(source), 0);
        assert_eq!(project.run(executable), GREETING);
    }
}

#[test]
fn a_missing_linker_is_named() {
    let project = Project::new();
    let failed = finish(project.command("build hello.ts").env("PATH", project.path("bin")), 1);
    assert_has(&failed.stderr, "`cc` is not on the PATH");
    assert_eq!(project.file_count(), 2);
}

/// Runs `morph bench` with system commands standing in for the peers, so that it needs no Node.
fn bench(project: &Project, words: &str, status: i32, peers: &[(&str, &str)]) -> String {
    let tools = project.path("tools");
    fs::create_dir_all(&tools).unwrap();
    for (peer, command) in peers {
        let script = tools.join(peer);
        fs::write(project.path("script"), format!("#!/bin/sh\n{command}\n")).unwrap();
        // A copy by another process: a thread that forks now must not inherit it open for writing.
        finish(Command::new("install").arg(project.path("script")).arg(script), 0);
    }
    let path = format!("{}:{}", tools.display(), std::env::var("PATH").unwrap());
    finish(project.command(words).env("PATH", path), status).stdout
}

#[test]
fn bench_believes_only_peers_that_agree() {
    let project = Project::new();
    let peers = [("node", "echo 'Hello, world!'"), ("bun", "echo other"), ("scriptc", "exit 1")];
    let json = bench(&project, "bench hello.ts --json --runs 2", 0, &peers);
    let report: Value = serde_json::from_str(&json).unwrap();
    let results = &report["programs"][0]["results"];
    assert_eq!(results["bun"]["status"], "disagrees");
    assert_eq!(results["scriptc"]["status"], "refused");
    for backend in backends() {
        assert_eq!(results[backend]["runs"].as_array().unwrap().len(), 2);
        // Morph's own process, with a compiler in it, is several times as large.
        assert!(results[backend]["peak_bytes"].as_u64().unwrap() < 8_000_000, "{json}");

        let seconds = |name: &str| results[name]["run_seconds"].as_f64().unwrap();
        let means = &report["geometric_means"][backend];
        let speedup = means["fastest peer"]["speedup"].as_f64().unwrap();
        assert!((speedup / (seconds("node") / seconds(backend)) - 1.0).abs() < 1e-9, "{json}");
        assert!(means.get("bun").is_none());
    }
}

#[test]
fn bench_fails_if_morph_disagrees_or_refuses() {
    let words = "bench hello.ts broken.ts --peers node";
    let tables = bench(&Project::new(), words, 1, &[("node", "echo other")]);
    for backend in backends() {
        assert_has(&tables, &format!("- hello: {backend} does not print what node prints"));
        assert_has(&tables, &format!("- broken: {backend} refused it: error["));
    }
}
