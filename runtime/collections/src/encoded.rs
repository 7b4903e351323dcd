//! The elements that compiled code leaves to the runtime: half-precision floats and BigInts.

use morph_abi::Elements;
use morph_core::typed_array::{CODEC, Codec};
use morph_core::{Array, Owned, Result, Value, bigint, convert};

use crate::view::content;

const SIGN: u16 = 0x8000;
const INFINITY: u16 = 0x7C00;
const NAN: u16 = 0x7E00;
const FRACTION_BITS: i32 = 10;
const MIN_EXPONENT: i32 = -14;

fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

pub fn half_to_float(bits: u16) -> f64 {
    let (biased, fraction) = (i32::from((bits & !SIGN) >> FRACTION_BITS), bits & 0x3FF);
    let magnitude = match biased {
        0 => f64::from(fraction) * power_of_two(MIN_EXPONENT - FRACTION_BITS),
        31 if fraction == 0 => f64::INFINITY,
        31 => return f64::NAN,
        _ => f64::from(fraction | 0x400) * power_of_two(biased - 15 - FRACTION_BITS),
    };
    if bits & SIGN == 0 { magnitude } else { -magnitude }
}

/// Rounds once, with ties to even.
pub fn float_to_half(number: f64) -> u16 {
    const NO_FRACTION: f64 = (1u64 << 52) as f64;
    let sign = if number.is_sign_negative() { SIGN } else { 0 };
    let exponent = ((number.abs().to_bits() >> 52) as i32 - 1023).max(MIN_EXPONENT);
    if exponent > 15 {
        return if number.is_nan() { NAN } else { sign | INFINITY };
    }
    let units = number.abs() * power_of_two(FRACTION_BITS - exponent) + NO_FRACTION - NO_FRACTION;
    // The leading bit of a normal number adds one to the exponent, and a carry adds another.
    sign | ((((exponent - MIN_EXPONENT) as u16) << FRACTION_BITS) + units as u16)
}

fn decode(view: Array, index: u32) -> Owned {
    match view.elements() {
        Elements::Float16 => Owned::number(half_to_float(content(view)[index as usize])),
        elements => {
            bigint::from_bits(content(view)[index as usize], elements == Elements::BigInt64)
        }
    }
}

fn encode(view: Array, index: Option<u32>, value: Value) -> Result<()> {
    fn store<T>(view: Array, index: Option<u32>, bits: T) {
        if let Some(element) = index.and_then(|index| content(view).get_mut(index as usize)) {
            *element = bits;
        }
    }
    match view.elements() {
        Elements::Float16 => store(view, index, float_to_half(convert::to_number(value)?)),
        _ => store(view, index, bigint::to_bits(value)?),
    }
    Ok(())
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_view_install_codec() {
    CODEC.install(&Codec { decode, encode });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_half_survives_a_round_trip() {
        for bits in (0..=u16::MAX).filter(|bits| bits & !SIGN <= INFINITY) {
            assert_eq!(float_to_half(half_to_float(bits)), bits);
        }
        assert_eq!(float_to_half(65520.0), INFINITY);
        assert_eq!(half_to_float(float_to_half(2049.0)), 2048.0);
    }
}
