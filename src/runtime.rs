//! The runtime inside this process, for programs that are compiled into it.
//!
//! It has its own allocator and panic handler, so it cannot be a crate of `morph`. Its shared library
//! is embedded instead, and loaded from memory.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsRawFd, FromRawFd};
use std::sync::atomic::{AtomicBool, Ordering};

use morph_abi::{ROOM_SIZE, symbol};
use morph_cranelift::{Effort, Jit, Loaded};
use morph_mir::{DataId, Module};

use crate::{Backend, Error, Timings};

const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/libmorph_runtime.so"));

pub type Main = unsafe extern "C" fn(c_int, *const *const c_char) -> c_int;

/// It is never unloaded, and neither are the modules added to it.
pub struct Runtime {
    library: *mut c_void,
    jit: Jit,
}

impl Runtime {
    /// Only once in a process: the runtime's state and its room for code are global.
    pub fn load() -> Result<Self, Error> {
        static IS_LOADED: AtomicBool = AtomicBool::new(false);
        let failed = |cause| Error::CannotRun { program: "the runtime".to_owned(), cause };
        if IS_LOADED.swap(true, Ordering::Relaxed) {
            return Err(failed(io::Error::other("this process has loaded it already")));
        }
        let library = open_library().map_err(failed)?;
        let room = find_symbol(library, symbol::ROOM).ok_or_else(|| failed(loader_error()))?;
        // SAFETY: the symbol is that many bytes, which the loader zeroed and nothing else uses.
        let room = unsafe { std::slice::from_raw_parts_mut(room.cast_mut(), ROOM_SIZE) };
        Ok(Self { library, jit: Jit::new(room) })
    }

    pub fn add(
        &mut self,
        module: &Module,
        effort: Effort,
        timings: &mut Timings,
    ) -> Result<Main, Error> {
        let find = |name: &str| find_symbol(self.library, name);
        let main = self.jit.load(module, effort, find, |phase| timings.end_phase(phase));
        let main = main.map_err(|error| Backend::Cranelift.fault(error))?;
        // SAFETY: a module's `main` is C's.
        Ok(unsafe { std::mem::transmute::<*const u8, Main>(main) })
    }

    /// Adds a module that shares data with others. `find_import` knows where theirs lies.
    pub fn add_keeping(
        &mut self,
        module: &Module,
        kept: &[DataId],
        find_import: impl Fn(&str) -> Option<usize>,
    ) -> Result<Loaded, Error> {
        let find = |name: &str| {
            let imported = find_import(name).map(|address| address as *const u8);
            imported.or_else(|| find_symbol(self.library, name))
        };
        let loaded = self.jit.load_keeping(module, kept, Effort::Full, find, |_| ());
        loaded.map_err(|error| Backend::Cranelift.fault(error))
    }

    pub fn symbol(&self, name: &str) -> Option<*const u8> {
        find_symbol(self.library, name)
    }
}

fn open_library() -> io::Result<*mut c_void> {
    // SAFETY: the name is a C string.
    let descriptor = unsafe { libc::memfd_create(c"morph-runtime".as_ptr(), libc::MFD_CLOEXEC) };
    if descriptor < 0 {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the descriptor is new, so nothing else owns it.
    let mut file = unsafe { File::from_raw_fd(descriptor) };
    file.write_all(LIBRARY)?;
    let path = CString::new(format!("/proc/self/fd/{}", file.as_raw_fd()))?;
    // SAFETY: the path is a C string, and the library runs nothing as it loads.
    let library = unsafe { libc::dlopen(path.as_ptr(), libc::RTLD_NOW | libc::RTLD_LOCAL) };
    if library.is_null() { Err(loader_error()) } else { Ok(library) }
}

fn find_symbol(library: *mut c_void, name: &str) -> Option<*const u8> {
    let name = CString::new(name).ok()?;
    // SAFETY: the library is open, and the name is a C string.
    let address = unsafe { libc::dlsym(library, name.as_ptr()) };
    (!address.is_null()).then_some(address.cast_const().cast())
}

/// Why this thread's last `dlopen` or `dlsym` failed.
fn loader_error() -> io::Error {
    // SAFETY: after a failure `dlerror` gives a C string, which is copied before its next call.
    io::Error::other(unsafe { CStr::from_ptr(libc::dlerror()) }.to_string_lossy())
}

#[cfg(test)]
mod tests {
    use morph_abi::{Header, IMMORTAL};

    use super::*;

    /// A program would have to release a literal 2^30 times to show this.
    #[test]
    fn a_cell_in_the_room_is_never_freed() {
        let library = open_library().unwrap();
        let [room, free] = [symbol::ROOM, "morph_free"].map(|name| find_symbol(library, name));
        for offset in [0, ROOM_SIZE - size_of::<Header>()] {
            // SAFETY: the header lies in the room, which is zeroed, and `morph_free` takes a cell.
            unsafe {
                let cell = room.unwrap().add(offset).cast::<Header>();
                std::mem::transmute::<*const u8, extern "C" fn(*const Header)>(free.unwrap())(cell);
                assert_eq!((*cell).count, IMMORTAL);
            }
        }
    }
}
