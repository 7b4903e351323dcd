//! `parseInt` and `parseFloat`, which read the longest prefix that is a number.

use alloc::borrow::Cow;

use morph_core::number::{self, is_whitespace};
use morph_core::{Str, Units};

/// Reads a sign after any white space, and lets `magnitude` read what follows.
#[inline]
fn parse_signed(text: Str, magnitude: impl FnOnce(&[u8]) -> Option<f64>) -> f64 {
    let units = text.units();
    let start = units.iter().position(|unit| !is_whitespace(unit)).unwrap_or(units.len());
    let bytes = match units.slice(start, units.len()) {
        Units::Latin1(bytes) => Cow::Borrowed(bytes),
        wide => wide
            .iter()
            .map_while(|unit| u8::try_from(unit).ok().filter(u8::is_ascii_graphic))
            .collect(),
    };
    let (sign, rest) = match &*bytes {
        [b'-', rest @ ..] => (-1.0, rest),
        [b'+', rest @ ..] => (1.0, rest),
        rest => (1.0, rest),
    };
    magnitude(rest).map_or(f64::NAN, |magnitude| sign * magnitude)
}

fn count_digits(bytes: &[u8], radix: u32) -> usize {
    bytes.iter().take_while(|&&byte| char::from(byte).is_digit(radix)).count()
}

fn integer_prefix(text: &[u8], radix: i32) -> Option<f64> {
    let (text, radix) = match (text, radix) {
        ([b'0', b'x' | b'X', rest @ ..], 0 | 16) => (rest, 16),
        (_, 0) => (text, 10),
        (_, 2..=36) => (text, radix as u32),
        _ => return None,
    };
    let digits = &text[..count_digits(text, radix)];
    if digits.is_empty() {
        None
    } else if radix == 10 {
        Some(number::parse(Units::Latin1(digits)))
    } else if radix.is_power_of_two() {
        number::parse_power_of_two_radix(digits, radix)
    } else {
        Some(approximate(digits, radix))
    }
}

/// The language lets other radixes round more than once. Like Node, this takes as many digits at a
/// time as fit 32 bits whatever the radix.
fn approximate(digits: &[u8], radix: u32) -> f64 {
    let chunk_length = (u32::MAX / 36).ilog(radix) as usize;
    let zeros = digits.iter().take_while(|&&digit| digit == b'0').count();
    digits[zeros..].chunks(chunk_length).fold(0.0, |sum, chunk| {
        let values = chunk.iter().filter_map(|&digit| char::from(digit).to_digit(radix));
        let part = values.fold(0, |part, digit| part * radix + digit);
        sum * f64::from(radix.pow(chunk.len() as u32)) + f64::from(part)
    })
}

fn float_prefix(text: &[u8]) -> Option<f64> {
    if text.starts_with(b"Infinity") {
        return Some(f64::INFINITY);
    }
    let digits_end = |from: usize| from + count_digits(&text[from..], 10);
    let mut end = digits_end(0);
    if text.get(end) == Some(&b'.') {
        end = digits_end(end + 1);
    }
    if let Some(b'e' | b'E') = text.get(end) {
        let exponent = end + 1 + usize::from(matches!(text.get(end + 1), Some(b'+' | b'-')));
        if digits_end(exponent) > exponent {
            end = digits_end(exponent);
        }
    }
    str::from_utf8(&text[..end]).ok()?.parse().ok()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_parse_int(text: Str, radix: i32) -> f64 {
    parse_signed(text, |digits| integer_prefix(digits, radix))
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_parse_float(text: Str) -> f64 {
    parse_signed(text, float_prefix)
}
