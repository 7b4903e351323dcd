//! Links an object file with the embedded runtime, through the system's compiler driver.

use std::os::unix::fs::symlink;
use std::process::Command;
use std::{fs, io};

use crate::Error;

pub const RUNTIME: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/libmorph_runtime.a"));

/// Debian installs only the versioned name.
const LLD_NAMES: [&str; 2] = ["ld.lld-22", "ld.lld"];

/// What an object file was compiled from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    /// MIR, directly. It never unwinds.
    Machine,
    Cpp,
}

/// Gives the executable's bytes.
pub fn link(object: &[u8], language: Language, keep_symbols: bool) -> Result<Vec<u8>, Error> {
    let folder = tempfile::tempdir().map_err(Error::Scratch)?;
    let mut cc = match language {
        Language::Machine => Command::new("cc"),
        Language::Cpp => crate::cpp::compiler(),
    };
    for (name, bytes) in [("program.o", object), ("runtime.a", RUNTIME)] {
        let path = folder.path().join(name);
        fs::write(&path, bytes).map_err(Error::Scratch)?;
        cc.arg(path);
    }
    let executable = folder.path().join("program");
    cc.arg("-o").arg(&executable);
    cc.args(["-Wl,--gc-sections", "-Wl,--as-needed", "-static-libgcc", "-lm"]);
    cc.args((!keep_symbols).then_some("-s"));
    if language == Language::Cpp {
        cc.arg("-static-libstdc++");
    } else if !keep_symbols {
        let script = folder.path().join("strip.ld");
        fs::write(&script, include_str!("strip.ld")).map_err(Error::Scratch)?;
        cc.args(["-Wl,--no-eh-frame-hdr", "-T"]).arg(script);
    }
    // lld is faster than GNU ld, and drops more of what is unused.
    if let Some(lld) = LLD_NAMES.iter().find_map(|name| which::which(name).ok()) {
        symlink(lld, folder.path().join("ld.lld")).map_err(Error::Scratch)?;
        cc.args(["-fuse-ld=lld", "-Wl,--icf=all"]).arg("-B").arg(folder.path());
    }
    run_cc(&mut cc)?;
    fs::read(executable).map_err(Error::Scratch)
}

pub fn run_cc(cc: &mut Command) -> Result<(), Error> {
    let output = cc.output().map_err(|cause| match cause.kind() {
        io::ErrorKind::NotFound => Error::LinkerMissing,
        _ => Error::CannotRun { program: cc.get_program().display().to_string(), cause },
    })?;
    if output.status.success() {
        return Ok(());
    }
    Err(Error::LinkFailed(String::from_utf8_lossy(&output.stderr).into_owned()))
}
