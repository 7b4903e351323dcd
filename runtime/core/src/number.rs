//! Numbers to and from text, and the arithmetic that has no machine instruction.

use crate::{Owned, Units, string};

pub const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

#[link(name = "m")]
unsafe extern "C" {
    safe fn fmod(dividend: f64, divisor: f64) -> f64;
    safe fn pow(base: f64, exponent: f64) -> f64;
    safe fn sqrt(value: f64) -> f64;
    safe fn ldexp(value: f64, exponent: i32) -> f64;
}

static DIGIT_PAIRS: [[u8; 2]; 100] = {
    let mut pairs = [[0; 2]; 100];
    let mut pair = 0;
    while pair < 100 {
        pairs[pair] = [b'0' + pair as u8 / 10, b'0' + pair as u8 % 10];
        pair += 1;
    }
    pairs
};

/// Room for the text of one number.
pub struct Digits {
    integer: [u8; 24],
    fraction: ryu_js::Buffer,
}

impl Digits {
    #[inline]
    pub fn new() -> Self {
        Self { integer: [0; 24], fraction: ryu_js::Buffer::new() }
    }

    /// `ToString`, in ASCII.
    #[inline]
    pub fn format(&mut self, number: f64) -> &[u8] {
        let integer = number as i64;
        if integer as f64 == number && number.abs() <= MAX_SAFE_INTEGER {
            self.format_integer(integer)
        } else {
            self.format_fraction(number)
        }
    }

    #[inline(never)]
    fn format_fraction(&mut self, number: f64) -> &[u8] {
        self.fraction.format(number).as_bytes()
    }

    #[inline]
    pub fn format_integer(&mut self, integer: i64) -> &[u8] {
        let mut rest = integer.unsigned_abs();
        let mut start = self.integer.len();
        loop {
            let pair = (rest % 100) as usize;
            start -= 2;
            self.integer[start..start + 2].copy_from_slice(&DIGIT_PAIRS[pair]);
            rest /= 100;
            if rest == 0 {
                start += usize::from(pair < 10);
                break;
            }
        }
        if integer < 0 {
            start -= 1;
            self.integer[start] = b'-';
        }
        &self.integer[start..]
    }
}

impl Default for Digits {
    fn default() -> Self {
        Self::new()
    }
}

pub fn to_string(number: f64) -> Owned {
    string::from_latin1(Digits::new().format(number))
}

/// White space or a line terminator: what `trim` removes.
#[inline]
pub fn is_whitespace(unit: u16) -> bool {
    matches!(
        unit,
        0x09..=0x0D | 0x20 | 0xA0 | 0x1680 | 0x2000..=0x200A | 0x2028 | 0x2029 | 0x202F | 0x205F | 0x3000 | 0xFEFF
    )
}

pub(crate) fn trim(text: Units<'_>) -> Units<'_> {
    let start = text.iter().position(|unit| !is_whitespace(unit)).unwrap_or(0);
    let end = text.iter().rposition(|unit| !is_whitespace(unit)).map_or(0, |last| last + 1);
    text.slice(start, end)
}

/// `ToNumber` of a string.
pub fn parse(text: Units<'_>) -> f64 {
    if let Units::Latin1(digits) = text
        && let Some(integer) = parse_short_integer(digits)
    {
        return integer;
    }
    match trim(text) {
        Units::Latin1(bytes) => parse_trimmed(bytes),
        Units::Wide(units) => {
            let narrowed = units.iter().map(|&unit| unit.min(0xFF) as u8);
            parse_trimmed(&narrowed.collect::<alloc::vec::Vec<_>>())
        }
    }
}

/// Fifteen digits are always exact.
#[inline]
fn parse_short_integer(digits: &[u8]) -> Option<f64> {
    if digits.len() > 15 {
        return None;
    }
    let mut integer = 0;
    for digit in digits {
        if !digit.is_ascii_digit() {
            return None;
        }
        integer = integer * 10 + i64::from(digit - b'0');
    }
    Some(integer as f64)
}

fn parse_trimmed(text: &[u8]) -> f64 {
    let parsed = match text {
        [] => Some(0.0),
        [b'0', b'x' | b'X', digits @ ..] => parse_power_of_two_radix(digits, 16),
        [b'0', b'o' | b'O', digits @ ..] => parse_power_of_two_radix(digits, 8),
        [b'0', b'b' | b'B', digits @ ..] => parse_power_of_two_radix(digits, 2),
        b"Infinity" | b"+Infinity" => Some(f64::INFINITY),
        b"-Infinity" => Some(f64::NEG_INFINITY),
        // Rust's grammar is JavaScript's, apart from the words `inf` and `nan`.
        [.., b'0'..=b'9' | b'.'] => str::from_utf8(text).ok().and_then(|text| text.parse().ok()),
        _ => None,
    };
    parsed.unwrap_or(f64::NAN)
}

/// Rounds once, to nearest even. It gives `None` for no digits, or a wrong one.
pub fn parse_power_of_two_radix(digits: &[u8], radix: u32) -> Option<f64> {
    let bits = radix.trailing_zeros();
    let (mut leading, mut exponent) = (0u64, 0i32);
    for &digit in digits {
        let digit = u64::from(char::from(digit).to_digit(radix)?);
        if leading.leading_zeros() >= bits {
            leading = leading << bits | digit;
        } else {
            // The lowest bit lies below the rounding position, so it can stand for all that follows.
            leading |= u64::from(digit != 0);
            exponent = exponent.saturating_add(bits as i32);
        }
    }
    (!digits.is_empty()).then(|| ldexp(leading as f64, exponent))
}

/// `ToInt32`.
#[inline]
pub fn to_int32(number: f64) -> i32 {
    if number.abs() < 9e18 {
        return number as i64 as i32;
    }
    let bits = number.to_bits();
    let shift = (bits >> 52 & 0x7FF) as u32 - 1075;
    let magnitude = (bits as i32).checked_shl(shift).unwrap_or(0);
    if number < 0.0 { magnitude.wrapping_neg() } else { magnitude }
}

/// The `%` operator.
#[inline]
pub fn remainder(dividend: f64, divisor: f64) -> f64 {
    let (left, right) = (dividend.abs(), divisor.abs());
    if left < 9e18 && (1.0..9e18).contains(&right) {
        let (whole_left, whole_right) = (left as i64, right as i64);
        if whole_left as f64 == left && whole_right as f64 == right {
            return ((whole_left as u64 % whole_right as u64) as i64 as f64).copysign(dividend);
        }
    }
    fmod(dividend, divisor)
}

/// The `**` operator.
pub fn power(base: f64, exponent: f64) -> f64 {
    if exponent == 2.0 {
        base * base
    } else if exponent == 0.5 {
        // Adding zero turns -0 into the 0 that the language asks for.
        if base.is_infinite() { f64::INFINITY } else { sqrt(base + 0.0) }
    } else if exponent.is_nan() || (exponent.is_infinite() && base.abs() == 1.0) {
        f64::NAN
    } else {
        pow(base, exponent)
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_number_to_string(number: f64) -> Owned {
    to_string(number)
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_float_remainder(dividend: f64, divisor: f64) -> f64 {
    remainder(dividend, divisor)
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_float_power(base: f64, exponent: f64) -> f64 {
    power(base, exponent)
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_float_to_int32(number: f64) -> i32 {
    to_int32(number)
}
