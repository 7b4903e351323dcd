//! Starts programs, and collects their status.

use alloc::ffi::CString;
use alloc::vec::Vec;
use core::ffi::{CStr, c_char};
use core::mem::zeroed;
use core::ptr::null_mut;

use morph_bytes::text::to_utf8;
use morph_core::{Str, Value};

use crate::{c_string, close, integers, retry};

const STILL_RUNNING: i32 = -1;

/// Pointers to the strings that each NUL ends, and a null pointer.
fn to_vector(strings: &[u8]) -> Vec<*mut c_char> {
    let starts = strings.split_inclusive(|&byte| byte == 0);
    starts.map(|string| string.as_ptr().cast_mut().cast()).chain([null_mut()]).collect()
}

/// Where `file` may be. `posix_spawnp` would search this process's `PATH`, not the child's.
fn candidates(file: &CStr, search_path: &[u8]) -> Vec<CString> {
    if file.to_bytes().contains(&b'/') {
        return alloc::vec![file.into()];
    }
    let within = |folder: &[u8]| {
        let folder = if folder.is_empty() { b"." } else { folder };
        CString::new([folder, b"/", file.to_bytes()].concat()).ok()
    };
    // SAFETY: the path is a C string.
    let exists = |path: &CString| unsafe { libc::access(path.as_ptr(), libc::F_OK) == 0 };
    // A relative one depends on the child's folder.
    let is_possible = |path: &CString| !path.as_bytes().starts_with(b"/") || exists(path);
    search_path.split(|&byte| byte == b':').filter_map(within).filter(is_possible).collect()
}

/// What a child gets besides its arguments and environment.
struct Setting {
    actions: libc::posix_spawn_file_actions_t,
    attributes: libc::posix_spawnattr_t,
    copies: Vec<i32>,
}

impl Setting {
    fn new(folder: &CStr, descriptors: &[i32], is_detached: bool) -> Self {
        // SAFETY: each structure is initialised before it is used, and the calls copy the paths.
        unsafe {
            let mut setting = Self { actions: zeroed(), attributes: zeroed(), copies: Vec::new() };
            let Self { actions, attributes, copies } = &mut setting;
            libc::posix_spawn_file_actions_init(actions);
            for (target, &source) in (0..).zip(descriptors) {
                if source >= 0 {
                    // Beyond every target, so that no `dup2` overwrites the source of a later one.
                    let copy = libc::fcntl(source, libc::F_DUPFD_CLOEXEC, descriptors.len() as i32);
                    copies.push(copy);
                    libc::posix_spawn_file_actions_adddup2(actions, copy, target);
                } else if target <= libc::STDERR_FILENO {
                    let null = c"/dev/null".as_ptr();
                    libc::posix_spawn_file_actions_addopen(actions, target, null, libc::O_RDWR, 0);
                }
            }
            if !folder.is_empty() {
                libc::posix_spawn_file_actions_addchdir_np(actions, folder.as_ptr());
            }
            // An ignored signal, such as `SIGPIPE`, would stay ignored in the child.
            let mut signals = zeroed();
            libc::sigfillset(&mut signals);
            libc::posix_spawnattr_init(attributes);
            libc::posix_spawnattr_setsigdefault(attributes, &signals);
            let session = if is_detached { libc::POSIX_SPAWN_SETSID } else { 0 };
            libc::posix_spawnattr_setflags(
                attributes,
                libc::POSIX_SPAWN_SETSIGDEF as i16 | session,
            );
            setting
        }
    }

    /// Gives the process, or a negative `errno`.
    fn spawn(&self, path: &CStr, arguments: &[*mut c_char], environment: &[*mut c_char]) -> i32 {
        let mut process = 0;
        // SAFETY: both lists hold C strings and end with null.
        let error = unsafe {
            libc::posix_spawn(
                &mut process,
                path.as_ptr(),
                &self.actions,
                &self.attributes,
                arguments.as_ptr(),
                environment.as_ptr(),
            )
        };
        if error == 0 { process } else { -error }
    }
}

impl Drop for Setting {
    fn drop(&mut self) {
        self.copies.iter().copied().for_each(close);
        // SAFETY: `new` initialised both.
        unsafe {
            libc::posix_spawn_file_actions_destroy(&mut self.actions);
            libc::posix_spawnattr_destroy(&mut self.attributes);
        }
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_child_spawn(
    file: Str,
    arguments: Str,
    environment: Str,
    folder: Str,
    search_path: Str,
    descriptors: Value,
    is_detached: bool,
) -> i32 {
    // The child may write to the same place.
    morph_output::flush();
    let (arguments, environment) = (to_utf8(arguments.units()), to_utf8(environment.units()));
    let (arguments, environment) = (to_vector(&arguments), to_vector(&environment));
    let setting = Setting::new(&c_string(folder), integers(descriptors), is_detached);
    let mut failure = -libc::ENOENT;
    for path in candidates(&c_string(file), &to_utf8(search_path.units())) {
        let mut result = setting.spawn(&path, &arguments, &environment);
        if result == -libc::ENOEXEC {
            // A script without `#!` is the shell's, as for `execvp`.
            let start = [c"/bin/sh", &path].map(|text| text.as_ptr().cast_mut());
            result = setting.spawn(c"/bin/sh", &[&start, &arguments[1..]].concat(), &environment);
        }
        match -result {
            libc::ENOENT => {}
            libc::EACCES | libc::ENOTDIR => failure = result,
            _ => return result,
        }
    }
    failure
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_child_wait(process: i32, blocks: bool) -> i32 {
    let mut status = 0;
    let options = if blocks { 0 } else { libc::WNOHANG };
    // SAFETY: the call only fills in the status.
    if retry(|| unsafe { libc::waitpid(process, &mut status, options) as isize }) == 0 {
        return STILL_RUNNING;
    }
    if libc::WIFSIGNALED(status) { libc::WTERMSIG(status) << 8 } else { libc::WEXITSTATUS(status) }
}
