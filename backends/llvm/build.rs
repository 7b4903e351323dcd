//! Links LLVM. Loading its shared library takes longer than all the rest of `morph run` for a small
//! program, so a release build links it statically. Any other build does not, and links sooner.

use std::env;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;

/// `llvm-sys` reads it too.
const PREFIX_VARIABLE: &str = "LLVM_SYS_221_PREFIX";
const COMPONENTS: [&str; 5] = ["passes", "x86", "aarch64", "mcjit", "interpreter"];

fn ask(config: &Path, questions: &[&str]) -> Option<String> {
    let output = Command::new(config).args(questions).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

fn find_config() -> Option<PathBuf> {
    let candidates = match env::var_os(PREFIX_VARIABLE) {
        Some(prefix) => vec![Path::new(&prefix).join("bin/llvm-config")],
        None => vec!["llvm-config-22".into(), "llvm-config".into()],
    };
    let is_right = |version: String| version.starts_with("22.");
    candidates.into_iter().find(|config| ask(config, &["--version"]).is_some_and(is_right))
}

/// `m` for `-lm` and for `/usr/lib/libm.so`.
fn library_name(word: &str) -> Option<&str> {
    word.strip_prefix("-l").or_else(|| Path::new(word).file_stem()?.to_str()?.strip_prefix("lib"))
}

fn link(kind: &str, libraries: &str) {
    for name in libraries.split_whitespace().filter_map(library_name) {
        println!("cargo::rustc-link-lib={kind}={name}");
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-env-changed={PREFIX_VARIABLE}");
    let config = find_config()
        .ok_or("LLVM 22 is missing: run scripts/setup, or build with --no-default-features")?;
    let answer = |questions: &[&str]| ask(&config, questions).ok_or("llvm-config failed");
    println!("cargo::rustc-link-search=native={}", answer(&["--libdir"])?);

    if env::var("PROFILE")? == "release" {
        let archives = answer(&[&["--link-static", "--libs"], &COMPONENTS[..]].concat())?;
        link("static:-bundle", &archives);
        link("dylib", &answer(&["--link-static", "--system-libs"])?);
        link("dylib", "-lffi -lstdc++");
    } else {
        link("dylib", &answer(&["--link-shared", "--libs"])?);
    }
    Ok(())
}
