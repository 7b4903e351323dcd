//! The executables that `morph run` keeps, each named by a hash of all that it was made from.

use std::fs::{self, DirBuilder};
use std::hash::{Hash, Hasher};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use sha2::{Digest, Sha256};

use crate::{Error, files};

/// Each new entry removes those that were built longer ago than this.
const LIFETIME: Duration = Duration::from_secs(14 * 24 * 60 * 60);
const SEAL_SIZE: usize = 32;
const OWNER_MAY_EXECUTE: u32 = 0o100;

/// A hash that is long enough to stand for what went into it.
#[derive(Clone, Debug, Default)]
pub struct Fingerprint(Sha256);

impl Hasher for Fingerprint {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(&self) -> u64 {
        self.0.clone().finalize().iter().fold(0, |word, &byte| word << 8 | u64::from(byte))
    }
}

/// An executable followed by its seal, which the system's loader ignores.
pub struct Entry {
    pub path: PathBuf,
    folder: PathBuf,
    key: Sha256,
}

impl Entry {
    /// Adds the identity of the compiler, with its packages and its runtime, to the key.
    pub fn of(mut key: Fingerprint) -> Result<Self, Error> {
        // Hashing the compiler would take longer than all the rest, and `ctime` cannot be set back.
        let compiler = fs::metadata("/proc/self/exe")
            .map_err(|cause| Error::CannotRun { program: "morph".to_owned(), cause })?;
        (compiler.dev(), compiler.ino(), compiler.size()).hash(&mut key);
        (compiler.ctime(), compiler.ctime_nsec()).hash(&mut key);

        let missing = || Error::Cache { folder: None, cause: io::ErrorKind::NotFound.into() };
        let folder = dirs::cache_dir().ok_or_else(missing)?.join("morph/run");
        let path = folder.join(format!("{:x}", key.0.clone().finalize()));
        Ok(Self { path, folder, key: key.0 })
    }

    /// It covers the key too, so that one entry cannot pass for another.
    fn seal(&self, executable: &[u8]) -> [u8; SEAL_SIZE] {
        self.key.clone().chain_update(executable).finalize().into()
    }

    pub fn is_intact(&self) -> bool {
        let bytes = fs::read(&self.path).unwrap_or_default();
        bytes.split_last_chunk().is_some_and(|(executable, seal)| *seal == self.seal(executable))
            && self.path.metadata().is_ok_and(|file| file.mode() & OWNER_MAY_EXECUTE != 0)
    }

    pub fn store(&self, mut executable: Vec<u8>) -> Result<(), Error> {
        executable.extend(self.seal(&executable));
        remove_old_entries(&self.folder);
        let created = DirBuilder::new().recursive(true).mode(0o700).create(&self.folder);
        created
            .and_then(|()| files::replace(&self.path, &executable, true))
            .map_err(|cause| Error::Cache { folder: Some(self.folder.clone()), cause })
    }
}

/// Failures do not matter: another process may be removing the same files.
fn remove_old_entries(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let built = entry.metadata().and_then(|file| file.modified());
        if built.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > LIFETIME)) {
            let _ = fs::remove_file(entry.path());
        }
    }
}
