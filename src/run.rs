//! Hands this process over to a compiled program.

use std::ffi::{CString, OsString, c_char, c_int};
use std::io;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::process::CommandExt;
use std::path::{Component, Path, PathBuf};
use std::process::{self, Command};

use crate::Error;
use crate::runtime::Main;

pub(crate) enum Code {
    Loaded(Main),
    Executable(PathBuf),
}

pub struct Runnable {
    code: Code,
    /// The program is started under this name, and finds it in `process.argv[1]`.
    script: PathBuf,
    arguments: Vec<OsString>,
}

impl Runnable {
    pub(crate) fn new(code: Code, entry: &Path, arguments: Vec<OsString>) -> Result<Self, Error> {
        let script = resolve(entry).map_err(|cause| cannot_run(entry, cause))?;
        Ok(Self { code, script, arguments })
    }

    /// Returns only if the program could not start. Call it on the main thread, once no other is left.
    pub fn run(self) -> Error {
        let main = match self.code {
            Code::Loaded(main) => main,
            Code::Executable(path) => {
                let cause = Command::new(&path).arg0(self.script).args(self.arguments).exec();
                return cannot_run(&path, cause);
            }
        };
        let words = [self.script.clone().into()].into_iter().chain(self.arguments);
        let words = match words.map(|word| CString::new(word.into_vec())).collect() {
            Ok::<Vec<CString>, _>(words) => words,
            Err(cause) => return cannot_run(&self.script, cause.into()),
        };
        let addresses = words.iter().map(|word| word.as_ptr());
        let addresses: Vec<*const c_char> = addresses.chain([std::ptr::null()]).collect();
        // SAFETY: these are the arguments of C's `main`, and they last until the process ends.
        process::exit(unsafe { main(words.len() as c_int, addresses.as_ptr()) })
    }
}

/// An absolute path without `.` or `..`. Like Node, it follows no link.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut resolved = PathBuf::new();
    for component in std::path::absolute(path)?.components() {
        if component == Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(component);
        }
    }
    Ok(resolved)
}

fn cannot_run(program: &Path, cause: io::Error) -> Error {
    Error::CannotRun { program: program.display().to_string(), cause }
}
