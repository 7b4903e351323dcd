//! `toString` with a radix.

use alloc::vec::Vec;

use morph_core::number::{self, MAX_SAFE_INTEGER};
use morph_core::{Owned, string};

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";

/// The values of as many fraction digits as tell the magnitude from its neighbours, and whether
/// rounding them carried into the whole part.
fn fraction_digits(magnitude: f64, radix: u8) -> (Vec<u8>, bool) {
    let mut digits = Vec::new();
    let mut rest = magnitude - libm::floor(magnitude);
    let mut tolerance = ((magnitude.next_up() - magnitude) / 2.0).max(0f64.next_up());
    while rest >= tolerance {
        rest *= f64::from(radix);
        tolerance *= f64::from(radix);
        let digit = rest as u8;
        digits.push(digit);
        rest -= f64::from(digit);
        let is_nearer_above = rest > 0.5 || (rest == 0.5 && digit % 2 == 1);
        if is_nearer_above && rest + tolerance > 1.0 {
            let kept =
                digits.iter().rposition(|&digit| digit + 1 < radix).map_or(0, |last| last + 1);
            digits.truncate(kept);
            let carries = digits.last_mut().map(|last| *last += 1).is_none();
            return (digits, carries);
        }
    }
    (digits, false)
}

/// Appends the digits from the last to the first. Those beyond the precision of an `f64` are zeros.
fn push_whole_reversed(mut whole: f64, radix: u8, text: &mut Vec<u8>) {
    let base = f64::from(radix);
    while whole / base > MAX_SAFE_INTEGER {
        whole /= base;
        text.push(b'0');
    }
    if whole > MAX_SAFE_INTEGER {
        let digit = number::remainder(whole, base);
        text.push(DIGITS[digit as usize]);
        whole = (whole - digit) / base;
    }
    let mut rest = whole as u64;
    loop {
        text.push(DIGITS[(rest % u64::from(radix)) as usize]);
        rest /= u64::from(radix);
        if rest == 0 {
            break;
        }
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_number_to_radix(value: f64, radix: u32) -> Owned {
    if radix == 10 || !value.is_finite() {
        return number::to_string(value);
    }
    let (magnitude, radix) = (value.abs(), radix as u8);
    let (fraction, carries) = fraction_digits(magnitude, radix);
    let mut text = Vec::with_capacity(64);
    push_whole_reversed(libm::floor(magnitude) + f64::from(carries), radix, &mut text);
    if value < 0.0 {
        text.push(b'-');
    }
    text.reverse();
    if !fraction.is_empty() {
        text.push(b'.');
        text.extend(fraction.iter().map(|&digit| DIGITS[usize::from(digit)]));
    }
    string::from_latin1(&text)
}
