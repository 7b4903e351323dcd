//! Work on ranges of bytes, whatever they mean.

use memchr::memmem;
use morph_core::{Value, number};

use crate::{content, range};

#[unsafe(no_mangle)]
pub extern "C" fn morph_bytes_copy(target: Value, at: f64, source: Value, from: f64, to: f64) {
    let source: *const [u8] = range(source, from, to);
    let target: *mut [u8] = range(target, at, at + to - from);
    let count = source.len().min(target.len());
    // SAFETY: both ranges have this many bytes, and `copy` lets them overlap.
    unsafe { core::ptr::copy(source.cast::<u8>(), target.cast::<u8>(), count) };
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_bytes_fill(view: Value, from: f64, to: f64, pattern: Value) {
    let mut filled = content(pattern).len().min((to - from) as usize);
    morph_bytes_copy(view, from, pattern, 0.0, filled as f64);
    let bytes = range(view, from, to);
    while filled < bytes.len() {
        let count = filled.min(bytes.len() - filled);
        bytes.copy_within(..count, filled);
        filled += count;
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_bytes_compare(
    left: Value,
    left_from: f64,
    left_to: f64,
    right: Value,
    right_from: f64,
    right_to: f64,
) -> i32 {
    <[u8]>::cmp(range(left, left_from, left_to), range(right, right_from, right_to)) as i32
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_bytes_find(
    view: Value,
    from: f64,
    to: f64,
    sought: Value,
    is_last: bool,
) -> f64 {
    let bytes = range(view, from, to);
    let byte = sought.as_number().map(|byte| number::to_int32(byte) as u8);
    let found = match (byte, is_last) {
        (Some(byte), false) => memchr::memchr(byte, bytes),
        (Some(byte), true) => memchr::memrchr(byte, bytes),
        (None, false) => memmem::find(bytes, content(sought)),
        (None, true) => memmem::rfind(bytes, content(sought)),
    };
    found.map_or(-1.0, |position| from + position as f64)
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_bytes_swap(view: Value, size: u32) {
    fn reverse_each<const SIZE: usize>(bytes: &mut [u8]) {
        bytes.as_chunks_mut::<SIZE>().0.iter_mut().for_each(|group| group.reverse());
    }
    match size {
        2 => reverse_each::<2>(content(view)),
        4 => reverse_each::<4>(content(view)),
        _ => reverse_each::<8>(content(view)),
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_bytes_are_utf8(view: Value) -> bool {
    simdutf8::basic::from_utf8(content(view)).is_ok()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_bytes_are_ascii(view: Value) -> bool {
    content(view).is_ascii()
}
