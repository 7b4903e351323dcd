//! The headers and the runtime's library as files, for a build that Morph does not drive.

use std::borrow::Cow;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use morph_sdk::Registry;
use sha2::{Digest, Sha256};

use crate::{Error, files, link};

const LIBRARY: &str = "libmorph_runtime.a";
const SCRIPT: &str = "morph.ld";

type Files = Vec<(PathBuf, Cow<'static, [u8]>)>;

pub fn headers(registry: &Registry) -> Files {
    let headers = morph_cpp::headers(&morph_mir::declare_all(registry)).into_iter();
    headers
        .map(|(name, text)| (Path::new("include/morph").join(name), text.into_bytes().into()))
        .collect()
}

/// A file that is already right keeps its time, so that nothing is rebuilt because of it.
pub fn write_all(folder: &Path, all: &Files) -> io::Result<()> {
    for (name, content) in all {
        let path = folder.join(name);
        if !fs::read(&path).is_ok_and(|found| found == **content) {
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            files::replace(&path, content, false)?;
        }
    }
    Ok(())
}

/// A folder in the user's cache, named by its content.
pub struct Support {
    folder: PathBuf,
}

impl Support {
    pub fn unpack() -> Result<Self, Error> {
        let mut all = headers(&Registry::built_in().map_err(Error::Package)?);
        all.push((LIBRARY.into(), link::RUNTIME.into()));
        all.push((SCRIPT.into(), include_bytes!("morph.ld").into()));
        let hash = all.iter().fold(Sha256::new(), |hash, (_, content)| hash.chain_update(content));
        let missing = || Error::Cache { folder: None, cause: io::ErrorKind::NotFound.into() };
        let name = &format!("{:x}", hash.finalize())[..16];
        let folder = dirs::cache_dir().ok_or_else(missing)?.join("morph/cpp").join(name);
        write_all(&folder, &all)
            .map_err(|cause| Error::Cache { folder: Some(folder.clone()), cause })?;
        Ok(Self { folder })
    }

    pub fn compiler_flags(&self) -> Vec<String> {
        let include = format!("-I{}", self.folder.join("include").display());
        super::FLAGS.iter().map(|&flag| flag.to_owned()).chain([include]).collect()
    }

    pub fn linker_flags(&self) -> Vec<String> {
        let [library, script] =
            [LIBRARY, SCRIPT].map(|name| self.folder.join(name).display().to_string());
        vec![library, format!("-T{script}"), "-Wl,--gc-sections".into(), "-lm".into()]
    }
}
