//! Files, the machine, and the errors of system calls.
#![no_std]

extern crate alloc;

mod errno;
mod files;
mod folders;
mod machine;
mod process;
mod status;
mod watching;

use alloc::borrow::Cow;

use morph_bytes::{content, text};
use morph_core::Value;
use rustix::fd::BorrowedFd;
use rustix::io::Errno;

/// A path that is given as a string or as a view.
fn path<'a>(value: Value) -> Cow<'a, [u8]> {
    match value.as_string() {
        Some(string) => text::to_utf8(string.units()),
        None => Cow::Borrowed(content(value)),
    }
}

fn descriptor(number: i32) -> BorrowedFd<'static> {
    // SAFETY: callers pass no negative number, and the system refuses one that is not open.
    unsafe { BorrowedFd::borrow_raw(number) }
}

fn negative(error: Errno) -> i32 {
    -error.raw_os_error()
}

/// Zero, or the negative `errno`.
fn outcome(result: rustix::io::Result<()>) -> i32 {
    result.map_or_else(negative, |()| 0)
}

/// Every C symbol of this crate, flat.
pub mod exports {
    pub use crate::errno::*;
    pub use crate::files::*;
    pub use crate::folders::*;
    pub use crate::machine::*;
    pub use crate::process::*;
    pub use crate::status::{
        morph_file_access, morph_file_figure, morph_file_set_mode, morph_file_set_owner,
        morph_file_set_times, morph_file_status, morph_file_system_status,
    };
    pub use crate::watching::*;
}
