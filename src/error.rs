//! Every way in which a command can fail. `render` words them.

use std::io;
use std::path::PathBuf;

use morph_frontend::Refusal;
use morph_sdk::ManifestError;

#[derive(Debug)]
pub enum Error {
    Refused(Refusal),
    OutputIsInput(PathBuf),
    Unwritable {
        path: PathBuf,
        cause: io::Error,
    },
    /// A temporary file could not be made or read.
    Scratch(io::Error),
    CannotRun {
        program: String,
        cause: io::Error,
    },
    /// With the folder, if the user has one.
    Cache {
        folder: Option<PathBuf>,
        cause: io::Error,
    },
    LinkerMissing,
    /// With what the linker printed.
    LinkFailed(String),
    CompilerMissing(String),
    CompilerFailed {
        program: String,
        output: String,
    },
    PeerMissing(&'static str),
    /// So many benchmarks gave Morph no time that can be believed.
    BenchmarksFailed(usize),
    Package(ManifestError),
    /// A bug in Morph.
    Internal {
        phase: &'static str,
        detail: String,
    },
}

impl Error {
    /// 2 if the command line is wrong, else 1.
    pub fn exit_status(&self) -> u8 {
        if matches!(self, Self::OutputIsInput(_) | Self::PeerMissing(_)) { 2 } else { 1 }
    }
}
