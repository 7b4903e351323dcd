//! The C++ output: its shape, what it does with hostile text, and libraries for a host.

#[path = "../examples/counter/component.rs"]
mod component;
#[path = "cpp/libraries.rs"]
mod libraries;
#[path = "cpp/shape.rs"]
mod shape;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

const WARNINGS: [&str; 3] = ["-Wall", "-Wextra", "-Werror"];

fn source(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Gives what it printed to stdout and to stderr.
#[track_caller]
fn finish(command: &mut Command, status: i32) -> (String, String) {
    let output = command.output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    assert_eq!(output.status.code(), Some(status), "{command:?}\n{stdout}\n{stderr}");
    (stdout, stderr)
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no `{part}` in:\n{text}");
}

/// A folder to build in.
struct Bench(TempDir);

impl Bench {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(&self.0).env("XDG_CACHE_HOME", self.path("cache"));
        command
    }

    fn morph(&self) -> Command {
        self.command(env!("CARGO_BIN_EXE_morph"))
    }

    /// Builds as the manual says to by hand, under UBSan, and gives what the program prints.
    fn build_and_run(&self, files: &[PathBuf]) -> String {
        let flags = |kind| finish(self.morph().args(["config", kind]), 0).0;
        let mut compiler = morph::cpp::compiler();
        compiler.current_dir(&self.0).args(flags("--cxxflags").split_whitespace()).args(WARNINGS);
        compiler.args([
            "-fsanitize=undefined",
            "-fno-sanitize-recover=all",
            "-I.",
            "-o",
            "program",
        ]);
        finish(compiler.args(files).args(flags("--libs").split_whitespace()), 0);
        finish(&mut self.command(self.path("program")), 0).0
    }
}

#[test]
fn hostile_text_and_names_change_nothing() {
    let (bench, case) = (Bench::new(), source("tests/cases/text/hostile_to_cpp.ts"));
    finish(bench.morph().arg(&case).args(["--to", "cpp", "-o", "hostile.cpp"]), 0);
    assert!(fs::read(bench.path("hostile.cpp")).unwrap().is_ascii());
    let expected = fs::read_to_string(case.with_extension("out")).unwrap();
    assert_eq!(bench.build_and_run(&[bench.path("hostile.cpp")]), expected);
}

#[test]
fn both_backends_build_a_program_that_needs_only_the_c_library() {
    let bench = Bench::new();
    for backend in ["cpp", "cpp-legible"] {
        finish(
            bench.morph().arg("build").arg(source("examples/hello.ts")).args([
                "--backend",
                backend,
                "-o",
                "hello",
            ]),
            0,
        );
        assert_eq!(finish(&mut bench.command(bench.path("hello")), 0).0, "Hello, world!\n");
        let dynamic = finish(bench.command("readelf").args(["--dynamic", "hello"]), 0).0;
        assert!(!dynamic.contains("libstdc++") && !dynamic.contains("libgcc"), "{dynamic}");
    }
}

#[test]
fn a_missing_compiler_is_named() {
    let bench = Bench::new();
    let mut morph = bench.morph();
    morph.arg("build").arg(source("examples/hello.ts")).args(["--backend", "cpp", "-o", "hello"]);
    let (_, message) = finish(morph.env("CXX", "no-such-compiler -O1"), 1);
    assert_has(&message, "there is no C++ compiler: `no-such-compiler` was not found");
    assert!(!bench.path("hello").exists());
}

#[test]
fn a_constant_that_is_loaded_without_inference_is_also_stored() {
    let (bench, program) = (Bench::new(), source("benches/programs/str_csv_attachments.ts"));
    let flags = ["--no-infer", "--to", "cpp", "-o", "-"];
    assert_has(&finish(bench.morph().arg(program).args(flags), 0).0, "  ALPHABET = \"ABCDEF");
}
