//! Asks Node whether a test that Morph fails should count, and remembers each answer on disk.

use std::path::PathBuf;
use std::process::Command;
use std::{fs, io};

use sha2::{Digest, Sha256};

use crate::engine::{Engine, Status};
use crate::suite::Program;

const ANSWERS: [Status; 3] = [Status::Failed, Status::NeedsEval, Status::NodeFails];

pub struct Oracle {
    /// A file for each program, named by its hash.
    folder: PathBuf,
}

impl Oracle {
    pub fn open() -> io::Result<Self> {
        let version = Command::new("node").arg("--version").output();
        let version = version.map(|output| output.stdout).unwrap_or_default();
        let version = String::from_utf8_lossy(&version);
        if !version.starts_with("v26.") {
            return Err(io::Error::other("put Node 26 on the PATH as `node`, or pass --no-node"));
        }
        let cache = dirs::cache_dir().ok_or(io::ErrorKind::NotFound)?;
        let folder = cache.join("morph/test262").join(version.trim());
        fs::create_dir_all(&folder)?;
        Ok(Self { folder })
    }

    /// `Failed` if there is no excuse.
    pub fn excuse(&self, program: &Program) -> io::Result<Status> {
        let file = self.folder.join(format!("{:x}", Sha256::digest(&program.text)));
        let known = fs::read_to_string(&file).unwrap_or_default();
        if let Some(answer) = ANSWERS.into_iter().find(|answer| format!("{answer:?}") == known) {
            return Ok(answer);
        }
        let answer = if Engine::NodeWithoutEval.run(program)?.status == Status::Passed {
            Status::Failed
        } else if Engine::Node.run(program)?.status == Status::Passed {
            Status::NeedsEval
        } else {
            Status::NodeFails
        };
        fs::write(file, format!("{answer:?}"))?;
        Ok(answer)
    }
}
