//! Links an object file with the embedded runtime, through the system's `cc`.

use std::os::unix::fs::symlink;
use std::process::Command;
use std::{fs, io};

use crate::Error;

const RUNTIME: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/libmorph_runtime.a"));

/// Debian installs only the versioned name.
const LLD_NAMES: [&str; 2] = ["ld.lld-22", "ld.lld"];

/// Gives the executable's bytes.
pub fn link(object: &[u8], keep_symbols: bool) -> Result<Vec<u8>, Error> {
    let folder = tempfile::tempdir().map_err(Error::Scratch)?;
    let mut cc = Command::new("cc");
    for (name, bytes) in [("program.o", object), ("runtime.a", RUNTIME)] {
        let path = folder.path().join(name);
        fs::write(&path, bytes).map_err(Error::Scratch)?;
        cc.arg(path);
    }
    let executable = folder.path().join("program");
    cc.arg("-o").arg(&executable);
    cc.args(["-Wl,--gc-sections", "-Wl,--as-needed", "-static-libgcc", "-lm"]);
    if !keep_symbols {
        let script = folder.path().join("strip.ld");
        fs::write(&script, include_str!("strip.ld")).map_err(Error::Scratch)?;
        cc.args(["-s", "-Wl,--no-eh-frame-hdr", "-T"]).arg(script);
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
        _ => Error::CannotRun { program: "cc".to_owned(), cause },
    })?;
    if output.status.success() {
        return Ok(());
    }
    Err(Error::LinkFailed(String::from_utf8_lossy(&output.stderr).into_owned()))
}
