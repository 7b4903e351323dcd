//! Floats of four or eight bytes, at a position that the caller has checked.

use morph_core::Value;

use crate::content;

/// Turns bytes from one order to little-endian, or back.
fn ordered<const SIZE: usize>(mut bytes: [u8; SIZE], is_little: bool) -> [u8; SIZE] {
    if !is_little {
        bytes.reverse();
    }
    bytes
}

fn place<'a, const SIZE: usize>(view: Value, position: u32) -> &'a mut [u8; SIZE] {
    &mut content(view)[position as usize..].as_chunks_mut().0[0]
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_bytes_read_float(view: Value, at: u32, size: u32, is_little: bool) -> f64 {
    let number = match size {
        4 => f32::from_le_bytes(ordered(*place(view, at), is_little)).into(),
        _ => f64::from_le_bytes(ordered(*place(view, at), is_little)),
    };
    // Other NaNs would pass for sentinels.
    if number.is_nan() { f64::NAN } else { number }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_bytes_write_float(
    view: Value,
    at: u32,
    size: u32,
    is_little: bool,
    number: f64,
) {
    match size {
        4 => *place(view, at) = ordered((number as f32).to_le_bytes(), is_little),
        _ => *place(view, at) = ordered(number.to_le_bytes(), is_little),
    }
}
