//! Reading a program's sources, and writing what is made from them.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fs::{self, Permissions};
use std::hash::Hash;
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use morph_frontend::{Files, Resolved, Style, TypeMode};

use crate::Error;
use crate::cache::Fingerprint;
use crate::resolver::Resolver;

/// The disk, with a record of what was read from it.
#[derive(Debug, Default)]
pub struct Inputs {
    pub entry_is_script: bool,
    paths: RefCell<Vec<PathBuf>>,
    answers: RefCell<Fingerprint>,
    resolver: Resolver,
    type_mode: TypeMode,
    /// Texts that stand in for files, by absolute path.
    texts: HashMap<PathBuf, String>,
    /// Specifiers that mean the same from every file.
    aliases: HashMap<&'static str, Resolved>,
}

impl Inputs {
    pub(crate) fn with_mode(type_mode: TypeMode) -> Self {
        Self { type_mode, ..Self::default() }
    }

    /// Makes a file seem to exist, with this text.
    pub(crate) fn add_text(&mut self, path: &Path, text: String) {
        self.texts.insert(absolute(path), text);
    }

    pub(crate) fn add_alias(&mut self, specifier: &'static str, meaning: Resolved) {
        self.aliases.insert(specifier, meaning);
    }

    /// Under any name: links count.
    pub fn contains(&self, path: &Path) -> bool {
        self.paths
            .borrow()
            .iter()
            .any(|input| same_file::is_same_file(input, path).unwrap_or(false))
    }

    /// Of every question put to the disk so far, and its answer.
    pub(crate) fn fingerprint(&self) -> Fingerprint {
        self.answers.borrow().clone()
    }
}

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

impl Files for Inputs {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if let Some(text) = self.texts.get(path) {
            return Ok(text.clone().into_bytes());
        }
        self.paths.borrow_mut().push(path.to_owned());
        let content = fs::read(path);
        ("read", path, content.as_ref().ok()).hash(&mut *self.answers.borrow_mut());
        content
    }

    fn canonical(&self, path: &Path) -> Option<PathBuf> {
        if let Some((path, _)) = self.texts.get_key_value(&absolute(path)) {
            return Some(path.clone());
        }
        let found = path.canonicalize().ok().filter(|found| found.is_file());
        ("canonical", path, &found).hash(&mut *self.answers.borrow_mut());
        found
    }

    fn resolve(&self, importer: &Path, specifier: &str, style: Style) -> Resolved {
        if let Some(meaning) = self.aliases.get(specifier) {
            return meaning.clone();
        }
        let found = self.resolver.resolve(importer, specifier, style);
        ("resolve", importer, specifier, &found).hash(&mut *self.answers.borrow_mut());
        found
    }

    fn entry_is_script(&self) -> bool {
        ("script", self.entry_is_script).hash(&mut *self.answers.borrow_mut());
        self.entry_is_script
    }

    fn type_mode(&self) -> TypeMode {
        self.type_mode
    }

    fn has_legacy_decorators(&self, path: &Path) -> bool {
        self.resolver.has_legacy_decorators(path)
    }

    fn is_declared_module(&self, path: &Path) -> bool {
        let answer = self.resolver.is_declared_module(path);
        ("type", path, answer).hash(&mut *self.answers.borrow_mut());
        answer
    }
}

#[derive(Clone, Debug)]
pub enum Destination {
    Stdout,
    File(PathBuf),
}

impl Destination {
    /// A file is either replaced whole, or left as it was.
    pub fn write(&self, bytes: &[u8], executable: bool, inputs: &Inputs) -> Result<(), Error> {
        match self {
            Self::Stdout => Self::print(bytes),
            Self::File(path) if path.is_file() && inputs.contains(path) => {
                Err(Error::OutputIsInput(path.clone()))
            }
            Self::File(path) => replace(path, bytes, executable)
                .map_err(|cause| Error::Unwritable { path: path.clone(), cause }),
        }
    }

    pub fn print(bytes: &[u8]) -> Result<(), Error> {
        let mut stdout = io::stdout().lock();
        match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
            // A reader such as `head` has all that it wants.
            Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            written => written.map_err(|cause| Error::Unwritable { path: "-".into(), cause }),
        }
    }
}

pub(crate) fn replace(path: &Path, bytes: &[u8], executable: bool) -> io::Result<()> {
    if path.exists() && !path.is_file() {
        // A device or a pipe must stay what it is.
        return fs::write(path, bytes);
    }
    // A symbolic link stays too, and its target is replaced.
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    // Asking first gives an error that does not name the temporary file.
    fs::metadata(folder)?;
    // The umask narrows these.
    let permissions = Permissions::from_mode(if executable { 0o777 } else { 0o666 });
    let mut draft = tempfile::Builder::new().permissions(permissions).tempfile_in(folder)?;
    draft.write_all(bytes)?;
    draft.persist(&path)?;
    Ok(())
}
