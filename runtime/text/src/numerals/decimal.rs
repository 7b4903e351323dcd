//! `toFixed`, `toPrecision` and `toExponential`. All round the exact value, and a tie away from zero.

use alloc::format;
use alloc::vec::Vec;

use morph_core::number::{self, Digits};
use morph_core::{Owned, string};

/// No `f64` has more significant decimal digits.
const MAX_SIGNIFICANT_DIGITS: usize = 767;

/// A magnitude as `d.ddd` times ten to the exponent.
struct Decimal {
    digits: Vec<u8>,
    exponent: i32,
}

impl Decimal {
    /// From Rust's notation, `1.25e-3`.
    fn read(scientific: &str) -> Self {
        let (mantissa, exponent) = scientific.split_once('e').unwrap_or((scientific, ""));
        let digits = mantissa.bytes().filter(u8::is_ascii_digit).collect();
        Self { digits, exponent: exponent.parse().unwrap_or(0) }
    }

    /// The digits that `ToString` gives.
    fn shortest(magnitude: f64) -> Self {
        let mut buffer = Digits::new();
        let text = str::from_utf8(buffer.format(magnitude)).unwrap_or_default();
        let Self { digits, exponent } = Self::read(text);
        let Some(first) = digits.iter().position(|&digit| digit != b'0') else {
            return Self { digits, exponent };
        };
        let last = digits.iter().rposition(|&digit| digit != b'0').unwrap_or(first);
        let whole_digits = text.find(['.', 'e']).unwrap_or(text.len());
        Self {
            digits: digits[first..=last].to_vec(),
            exponent: exponent + whole_digits as i32 - 1 - first as i32,
        }
    }

    /// Rust rounds a tie to even, so this asks for one digit more and rounds by that.
    fn rounded(magnitude: f64, count: usize) -> Self {
        let mut decimal = Self::read(&format!("{magnitude:.count$e}"));
        if decimal.digits[count] == b'5' {
            // The five may itself be rounded up.
            decimal = Self::read(&format!("{magnitude:.MAX_SIGNIFICANT_DIGITS$e}"));
        }
        let rounds_up = decimal.digits[count] >= b'5';
        decimal.digits.truncate(count);
        if rounds_up {
            decimal.increment();
        }
        decimal
    }

    fn increment(&mut self) {
        for digit in self.digits.iter_mut().rev() {
            if *digit != b'9' {
                *digit += 1;
                return;
            }
            *digit = b'0';
        }
        self.digits[0] = b'1';
        self.exponent += 1;
    }

    fn exponential(&self, is_negative: bool) -> Owned {
        let mut suffix = Vec::from(if self.exponent < 0 { b"e-" } else { b"e+" });
        suffix.extend_from_slice(Digits::new().format_integer(self.exponent.abs().into()));
        positional(is_negative, &self.digits, self.digits.len() - 1, &suffix)
    }
}

/// The digits with a point before the last `decimals` places, which zeros fill up.
fn positional(is_negative: bool, digits: &[u8], decimals: usize, suffix: &[u8]) -> Owned {
    let (whole, fraction) = digits.split_at(digits.len().saturating_sub(decimals));
    let point = usize::from(is_negative) + whole.len().max(1);
    let end = if decimals == 0 { point } else { point + 1 + decimals };
    string::fill_latin1(end + suffix.len(), |text| {
        text.fill(b'0');
        if is_negative {
            text[0] = b'-';
        }
        text[point - whole.len()..point].copy_from_slice(whole);
        if decimals > 0 {
            text[point] = b'.';
        }
        text[end - fraction.len()..end].copy_from_slice(fraction);
        text[end..].copy_from_slice(suffix);
    })
}

/// The magnitude times ten to the `decimals`, rounded exactly, where machine integers can do it.
fn scaled_integer(magnitude: f64, decimals: u32) -> Option<i64> {
    let bits = magnitude.to_bits();
    let shift = 1075u32.checked_sub((bits >> 52) as u32).filter(|&shift| shift > 0)?;
    let mantissa = bits & ((1 << 52) - 1) | 1 << 52;
    let product = u128::from(mantissa) * u128::from(10u64.checked_pow(decimals)?);
    // Zero and the subnormals have no implicit bit, but their shift leaves nothing of it.
    let halves = product.checked_shr(shift - 1).unwrap_or(0);
    i64::try_from(halves.div_ceil(2)).ok()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_number_to_fixed(value: f64, decimals: u32) -> Owned {
    if value.is_nan() || value.abs() >= 1e21 {
        return number::to_string(value);
    }
    match scaled_integer(value.abs(), decimals) {
        Some(scaled) => {
            positional(value < 0.0, Digits::new().format_integer(scaled), decimals as usize, b"")
        }
        None => string::from_str(ryu_js::Buffer::new().format_to_fixed(value, decimals as u8)),
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_number_to_precision(value: f64, count: u32) -> Owned {
    if !value.is_finite() {
        return number::to_string(value);
    }
    let decimal = Decimal::rounded(value.abs(), count as usize);
    if decimal.exponent < -6 || decimal.exponent >= count as i32 {
        return decimal.exponential(value < 0.0);
    }
    positional(value < 0.0, &decimal.digits, (count as i32 - 1 - decimal.exponent) as usize, b"")
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_number_to_exponential(value: f64, decimals: i32) -> Owned {
    if !value.is_finite() {
        return number::to_string(value);
    }
    let decimal = match usize::try_from(decimals) {
        Ok(decimals) => Decimal::rounded(value.abs(), decimals + 1),
        Err(_) => Decimal::shortest(value.abs()),
    };
    decimal.exponential(value < 0.0)
}
