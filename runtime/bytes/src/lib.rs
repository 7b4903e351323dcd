//! `Buffer`'s work: encodings, searching and copying.
#![no_std]

extern crate alloc;

mod decoders;
mod digits;
mod floats;
mod lines;
mod ranges;
pub mod text;

use morph_core::{Array, Value};

/// The bytes of a typed array. The borrow must end before compiled code runs.
#[inline]
pub fn content<'a>(view: Value) -> &'a mut [u8] {
    let view = Array::of(view);
    let size = view.dense() as usize * view.elements().size() as usize;
    // SAFETY: a typed array has `dense` initialised elements at `data`, which is never null.
    unsafe { core::slice::from_raw_parts_mut(view.data(), size) }
}

/// Part of [`content`]. The view may have shrunk since the caller checked the positions.
#[inline]
pub fn range<'a>(view: Value, from: f64, to: f64) -> &'a mut [u8] {
    let bytes = content(view);
    let end = bytes.len().min(to as usize);
    &mut bytes[end.min(from as usize)..end]
}

/// Every C symbol of this crate, flat.
pub mod exports {
    pub use crate::decoders::*;
    pub use crate::floats::*;
    pub use crate::lines::*;
    pub use crate::ranges::*;
    pub use crate::text::{
        morph_bytes_complete_end, morph_bytes_decode, morph_bytes_encode, morph_bytes_fill_utf8,
        morph_bytes_needed,
    };
}
