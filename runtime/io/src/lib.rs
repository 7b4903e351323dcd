//! Readiness, sockets, signals, terminals and child processes.
//!
//! A symbol that can fail gives a negative `errno`, as Node's errors carry it.
#![no_std]

extern crate alloc;

mod child;
mod lookup;
mod poll;
mod signals;
mod socket;
mod terminal;
pub mod wire;

use alloc::ffi::CString;

use morph_bytes::text::to_utf8;
use morph_core::{Array, Str, Value};

fn errno() -> i32 {
    // SAFETY: the thread's `errno` is always readable.
    unsafe { *libc::__errno_location() }
}

/// What a system call returned, or its negative `errno`.
fn outcome(result: i32) -> i32 {
    if result < 0 { -errno() } else { result }
}

/// Repeats a call that a signal interrupted.
fn retry(mut call: impl FnMut() -> isize) -> isize {
    loop {
        match call() {
            -1 if errno() == libc::EINTR => {}
            -1 => return -errno() as isize,
            result => return result,
        }
    }
}

fn close(descriptor: i32) {
    // SAFETY: the caller owns the descriptor.
    unsafe { libc::close(descriptor) };
}

/// Text with a NUL in it becomes empty, which names nothing.
fn c_string(text: Str) -> CString {
    CString::new(to_utf8(text.units())).unwrap_or_default()
}

/// The elements of an `Int32Array`. The borrow must end before compiled code runs.
fn integers<'a>(view: Value) -> &'a mut [i32] {
    let view = Array::of(view);
    // SAFETY: it has `dense` elements at `data`, which is aligned for them.
    unsafe { core::slice::from_raw_parts_mut(view.data().cast(), view.dense() as usize) }
}

/// Every C symbol of this crate, flat.
pub mod exports {
    pub use crate::child::*;
    pub use crate::lookup::*;
    pub use crate::poll::*;
    pub use crate::signals::*;
    pub use crate::socket::*;
    pub use crate::terminal::*;
    pub use crate::wire::{
        morph_io_close, morph_io_read, morph_outbox_new, morph_outbox_put, morph_outbox_send,
    };
}
