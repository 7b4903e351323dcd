//! `morph run`, on every backend.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Seek};
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use crate::{GREETING, Project, assert_has, backends, finish};

#[test]
fn it_needs_no_linker_and_writes_no_file() {
    let project = Project::new();
    let mut morph = project.command("run hello.ts");
    morph.env("PATH", project.path("absent")).env("TMPDIR", project.path("absent"));
    assert_eq!(finish(&mut morph, 0).stdout, GREETING);
    assert_eq!(project.file_count(), 2);
}

#[test]
fn a_refused_program_is_not_run() {
    for backend in backends() {
        let printed = Project::new().morph(&format!("run broken.ts --backend {backend}"), 1);
        assert_has(&printed.stderr, "--> broken.ts:");
    }
}

#[test]
fn arguments_and_the_exit_status_pass_through() {
    let project = Project::new();
    project.write("echo.ts", include_str!("echo.ts"));
    fs::create_dir(project.path("folder")).unwrap();
    let script = project.path("echo.ts").canonicalize().unwrap();
    let arguments = ["--timings", "two words", "", "--", "é"];
    for backend in backends() {
        let mut morph = project.command(&format!("run ./folder/../echo.ts --backend {backend} --"));
        let printed = finish(morph.args(arguments), 3);
        let found: Vec<String> = serde_json::from_str(&printed.stdout).unwrap();
        assert_eq!(found[0], script.to_str().unwrap());
        assert_eq!(found[1..], arguments);
        assert_eq!(printed.stderr, "to stderr\n");
    }
}

#[test]
fn the_compiler_leaves_stdin_unread() {
    let project = Project::new();
    for backend in backends() {
        let mut input = File::open(project.path("broken.ts")).unwrap();
        let mut morph = project.command(&format!("run hello.ts --backend {backend}"));
        finish(morph.stdin(input.try_clone().unwrap()), 0);
        assert_eq!(input.stream_position().unwrap(), 0);
    }
}

#[test]
fn a_signal_reaches_the_program() {
    let project = Project::new();
    project.write("endless.ts", include_str!("endless.ts"));
    for backend in backends() {
        let mut morph = project.command(&format!("run endless.ts --backend {backend}"));
        let mut child = morph.stderr(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
        // SAFETY: the child has not been waited for, so the id is still its own.
        unsafe { libc::kill(child.id() as i32, libc::SIGTERM) };
        assert_eq!((child.wait().unwrap().signal(), &*line), (Some(libc::SIGTERM), "started\n"));
    }
}

#[test]
fn recursion_goes_deeper_than_in_node_and_then_throws() {
    let project = Project::new();
    project.write("depth.ts", include_str!("depth.ts"));
    for words in ["run depth.ts", "run depth.ts --no-infer"] {
        assert_eq!(project.morph(words, 0).stdout, "true deep\n11000\n");
    }
}
