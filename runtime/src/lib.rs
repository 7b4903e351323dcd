//! Joins the runtime's crates into one library, and supplies what `no_std` leaves open.
#![cfg(not(test))]
#![no_std]

extern crate morph_bytes;
extern crate morph_collections;
extern crate morph_crypto;
extern crate morph_date;
extern crate morph_http;
extern crate morph_intl;
extern crate morph_io;
extern crate morph_output;
extern crate morph_system;
extern crate morph_text;
extern crate morph_tls;
extern crate morph_url;
extern crate morph_zlib;

use core::mem::MaybeUninit;
use core::panic::PanicInfo;

use morph_abi::ROOM_SIZE;
use morph_core::{Global, heap, number, program};

#[global_allocator]
static ALLOCATOR: heap::Allocator = heap::Allocator;

/// A page costs nothing until it is touched, and the linker leaves all of it out of an executable.
#[unsafe(export_name = "morph_room")]
static ROOM: Global<MaybeUninit<[u64; ROOM_SIZE / 8]>> = Global::new(MaybeUninit::uninit());

/// Gives the position alone: formatting the message would link all of `core::fmt`.
#[panic_handler]
fn report_panic(panic: &PanicInfo<'_>) -> ! {
    program::write_error(b"morph: internal error in the runtime");
    if let Some(location) = panic.location() {
        program::write_error(b" at ");
        program::write_error(location.file().as_bytes());
        program::write_error(b":");
        program::write_error(number::Digits::new().format(f64::from(location.line())));
    }
    program::fail(b"", program::INTERNAL_ERROR_STATUS)
}

/// The precompiled `alloc` crate names this in its unwind tables. Nothing unwinds, so it never runs.
#[unsafe(no_mangle)]
extern "C" fn rust_eh_personality() {}
