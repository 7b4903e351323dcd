//! Strings to UTF-8 and back.

use alloc::string::String;

use morph_core::{Owned, Str, Value, string, typed_array};

#[unsafe(no_mangle)]
pub extern "C" fn morph_utf8_length(text: Str) -> f64 {
    let points = char::decode_utf16(text.units().iter());
    points.map(|point| point.unwrap_or(char::REPLACEMENT_CHARACTER).len_utf8()).sum::<usize>()
        as f64
}

/// The buffer has exactly the text's length.
#[unsafe(no_mangle)]
pub extern "C" fn morph_utf8_encode(text: Str, buffer: Value) {
    typed_array::bytes(buffer).copy_from_slice(text.units().to_string_lossy().as_bytes());
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_utf8_decode(buffer: Value, from: f64, to: f64, is_strict: bool) -> Owned {
    let bytes = &typed_array::bytes(buffer)[from as usize..to as usize];
    if string::check_length(bytes.len()).is_err() || (is_strict && str::from_utf8(bytes).is_err()) {
        return Owned::UNDEFINED;
    }
    string::from_str(&String::from_utf8_lossy(bytes))
}

/// Where a character begins that more bytes could complete, or `to`.
#[unsafe(no_mangle)]
pub extern "C" fn morph_utf8_complete_end(buffer: Value, from: f64, to: f64) -> f64 {
    let bytes = &typed_array::bytes(buffer)[from as usize..to as usize];
    let is_unfinished = |length: &usize| {
        let ending = str::from_utf8(&bytes[bytes.len() - length..]);
        ending.is_err_and(|error| error.error_len().is_none())
    };
    to - (1..=bytes.len().min(3)).find(is_unfinished).unwrap_or(0) as f64
}
