//! The executables that `morph run --backend llvm` keeps.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::SystemTime;

use crate::{GREETING, HELLO, Project, assert_has, finish};

const RUN: &str = "run hello.ts --backend llvm --timings";

/// Checks the output, and tells whether the program had to be built.
#[track_caller]
fn builds(morph: &mut Command, expected: &str) -> bool {
    let printed = finish(morph, 0);
    assert_eq!(printed.stdout, expected);
    printed.stderr.contains("link")
}

fn entries(project: &Project) -> Vec<PathBuf> {
    let listing = fs::read_dir(project.path("cache/morph/run")).unwrap();
    listing.map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn any_change_of_input_options_or_compiler_builds_anew() {
    let project = Project::new();
    project.write("main.ts", "import './hello.ts';");
    let words = RUN.replace("hello", "main");
    assert!(builds(&mut project.command(&words), GREETING));
    assert!(!builds(&mut project.command(&words), GREETING));
    assert!(builds(project.command(&words).arg("--no-infer"), GREETING));

    // The imported file keeps its size and its time.
    let time = project.path("hello.ts").metadata().unwrap().modified().unwrap();
    project.write("hello.ts", HELLO.replace("world", "there"));
    File::open(project.path("hello.ts")).unwrap().set_modified(time).unwrap();
    assert!(builds(&mut project.command(&words), "Hello, there!\n"));
    project.write("hello.ts", HELLO);
    assert!(!builds(&mut project.command(&words), GREETING));

    let copy = project.path("morph");
    finish(Command::new("install").arg(env!("CARGO_BIN_EXE_morph")).arg(&copy), 0);
    let mut other = Command::new(copy);
    other.args(words.split(' ')).current_dir(project.path(""));
    assert!(builds(other.env("XDG_CACHE_HOME", project.path("cache")), GREETING));
}

#[test]
fn a_damaged_entry_is_replaced() {
    let project = Project::new();
    builds(&mut project.command(RUN), GREETING);
    let entry = entries(&project).remove(0);
    let whole = fs::read(&entry).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    for damaged in [&flipped[..], &whole[..whole.len() - 1], &[]] {
        project.write(&entry, damaged);
        assert!(builds(&mut project.command(RUN), GREETING));
    }
    fs::set_permissions(&entry, Permissions::from_mode(0o600)).unwrap();
    assert!(builds(&mut project.command(RUN), GREETING));
    assert!(!builds(&mut project.command(RUN), GREETING));
}

#[test]
fn runs_at_the_same_time_share_one_entry() {
    let project = Project::new();
    let start =
        |()| project.command(RUN).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    for child in [(); 4].map(start) {
        assert_eq!(child.wait_with_output().unwrap().stdout, GREETING.as_bytes());
    }
    assert_eq!(entries(&project).len(), 1);
}

#[test]
fn old_entries_are_removed() {
    let project = Project::new();
    builds(&mut project.command(RUN), GREETING);
    let old = entries(&project).remove(0);
    File::open(&old).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    builds(project.command(RUN).arg("--no-infer"), GREETING);
    assert!(!old.exists() && entries(&project).len() == 1);
}

#[test]
fn an_unusable_folder_is_named() {
    let project = Project::new();
    project.write("cache", "a file");
    let stderr = project.morph(RUN, 1).stderr;
    assert_has(&stderr, "cache/morph/run");
    assert_has(&stderr, "XDG_CACHE_HOME");
}
