//! Hex and base64. Node reads both leniently, so text that is not well formed is repaired first.

use alloc::vec;
use alloc::vec::Vec;

use base64_simd::{Base64, Out, STANDARD, STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use morph_core::{Owned, Result, string};

fn alphabet(is_url: bool) -> &'static Base64 {
    if is_url { &URL_SAFE_NO_PAD } else { &STANDARD }
}

pub fn to_hex(bytes: &[u8]) -> Result<Owned> {
    string::check_length(2 * bytes.len())?;
    // It fails only for a target of another length.
    Ok(string::fill_latin1(2 * bytes.len(), |text| _ = const_hex::encode_to_slice(bytes, text)))
}

pub fn to_base64(bytes: &[u8], is_url: bool) -> Result<Owned> {
    let length = alphabet(is_url).encoded_length(bytes.len());
    string::check_length(length)?;
    Ok(string::fill_latin1(length, |text| {
        _ = alphabet(is_url).encode(bytes, Out::from_slice(text))
    }))
}

/// It stops at the first pair that is not two digits.
pub fn from_hex(text: &[u8], target: &mut [u8]) -> usize {
    let text = &text[..text.len().min(2 * target.len())];
    let digits = if const_hex::check_raw(text) {
        text.len()
    } else {
        text.iter().take_while(|digit| digit.is_ascii_hexdigit()).count()
    };
    let count = digits / 2;
    const_hex::decode_to_slice(&text[..2 * count], &mut target[..count]).map_or(0, |()| count)
}

/// It takes either alphabet, skips what is in neither, and stops at the first `=`.
pub fn from_base64(text: &[u8], is_url: bool, target: &mut [u8]) -> usize {
    let text = &text[..memchr::memchr(b'=', text).unwrap_or(text.len())];
    let likely = if is_url { &URL_SAFE_NO_PAD } else { &STANDARD_NO_PAD };
    // The check comes first, since a decoder that fails halfway has written to the target.
    if text.len() * 3 / 4 <= target.len()
        && likely.check(text).is_ok()
        && let Ok(bytes) = likely.decode(text, Out::from_slice(target))
    {
        return bytes.len();
    }
    let standard = |&digit: &u8| match digit {
        b'-' | b'+' => Some(b'+'),
        b'_' | b'/' => Some(b'/'),
        _ => digit.is_ascii_alphanumeric().then_some(digit),
    };
    let mut digits: Vec<u8> = text.iter().filter_map(standard).collect();
    let count = (digits.len() * 3 / 4).min(target.len());
    digits.resize(digits.len().next_multiple_of(4), b'A');
    let mut bytes = vec![0; digits.len() / 4 * 3];
    // Only whole groups of valid digits are left.
    _ = STANDARD.decode(&digits, Out::from_slice(&mut bytes));
    target[..count].copy_from_slice(&bytes[..count]);
    count
}
