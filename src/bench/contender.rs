//! Who takes part in a benchmark, and how each builds and runs a program.

use std::path::{Path, PathBuf};
use std::process::Command;

use clap::ValueEnum;

use crate::{Backend, Error};

/// In the order in which their output is trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Peer {
    Node,
    Bun,
    Scriptc,
}

impl Peer {
    pub fn name(self) -> &'static str {
        match self {
            Self::Node => "node",
            Self::Bun => "bun",
            Self::Scriptc => "scriptc",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Peer(Peer),
    Backend(&'static str),
}

pub struct Contender {
    pub kind: Kind,
    tool: PathBuf,
}

impl Contender {
    /// The peers, then Morph's backends.
    pub fn find_all(
        compiler: &Path,
        wanted: &[Peer],
        backends: &[Backend],
    ) -> Result<Vec<Self>, Error> {
        let mut found = Vec::new();
        for &peer in Peer::value_variants() {
            if !wanted.is_empty() && !wanted.contains(&peer) {
                continue;
            }
            match which::which(peer.name()) {
                Ok(tool) => found.push(Self { kind: Kind::Peer(peer), tool }),
                Err(_) if wanted.is_empty() => {}
                Err(_) => return Err(Error::PeerMissing(peer.name())),
            }
        }
        let has_compiler = which::which(&crate::cpp::command_line()[0]).is_ok();
        let is_wanted = |backend: &&Backend| match backends {
            [] => has_compiler || !backend.is_cpp(),
            chosen => chosen.contains(backend),
        };
        for backend in Backend::value_variants().iter().filter(is_wanted) {
            found.push(Self { kind: Kind::Backend(backend.name()), tool: compiler.into() });
        }
        Ok(found)
    }

    pub fn name(&self) -> &'static str {
        match self.kind {
            Kind::Peer(peer) => peer.name(),
            Kind::Backend(name) => name,
        }
    }

    /// `None` for a peer that runs the source itself.
    pub fn build_command(&self, source: &Path, executable: &Path) -> Option<Command> {
        let options: &[&str] = match self.kind {
            Kind::Peer(Peer::Node | Peer::Bun) => return None,
            Kind::Peer(Peer::Scriptc) => &["--optimization", "speed", "--strip"],
            Kind::Backend(name) => &["--backend", name],
        };
        let mut command = plain_command(&self.tool);
        command.arg("build").arg(source).arg("-o").arg(executable).args(options);
        Some(command)
    }

    pub fn run_command(&self, source: &Path, executable: &Path) -> Command {
        if !matches!(self.kind, Kind::Peer(Peer::Node | Peer::Bun)) {
            return plain_command(executable);
        }
        let mut command = plain_command(&self.tool);
        command.arg(source);
        command
    }
}

fn plain_command(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.env("NO_COLOR", "1").env("DO_NOT_TRACK", "1");
    command
}
