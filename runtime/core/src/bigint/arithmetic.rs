//! The operations on BigInts. Only the symbols that make one refer to this module.

use alloc::string::ToString;
use alloc::vec::Vec;
use core::cmp::Ordering;

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, Sign, UBig};
use morph_abi::Kind;

use super::{BigInt, Operations};
use crate::convert::{self, Hint};
use crate::error::{throw_range_error, throw_syntax_error, throw_type_error};
use crate::operators::{Binary, Unary};
use crate::{Owned, Result, Str, Thrown, Units, Unpacked, Value, native, number, string};

/// V8's limit.
const MAX_BITS: usize = 1 << 30;

static OPERATIONS: Operations = Operations {
    binary,
    unary,
    compare,
    is_zero: |bigint| integer(bigint).is_zero(),
    format,
    hash,
};

#[inline]
fn create(integer: IBig) -> Owned {
    native::create_as(Kind::BigInt, BigInt { operations: &OPERATIONS, integer })
}

#[inline]
fn integer<'a>(bigint: Value) -> &'a IBig {
    &native::get::<BigInt>(bigint).integer
}

fn bit_length(integer: &IBig) -> usize {
    let words = integer.as_sign_words().1;
    words.last().map_or(0, |top| 8 * size_of_val(words) - top.leading_zeros() as usize)
}

fn is_negative(integer: &IBig) -> bool {
    integer.sign() == Sign::Negative
}

/// Comes before the work, whose result might not fit in memory.
fn check_size(least_bits: usize) -> Result<()> {
    if least_bits > MAX_BITS {
        Err(throw_range_error(&[&"Maximum BigInt size exceeded"]))
    } else {
        Ok(())
    }
}

fn magnitude_or_max(integer: &IBig) -> usize {
    usize::try_from(integer.unsigned_abs()).unwrap_or(usize::MAX)
}

fn shift(value: &IBig, distance: &IBig, is_leftward: bool) -> Result<IBig> {
    let bits = magnitude_or_max(distance);
    if is_leftward == is_negative(distance) || value.is_zero() {
        return Ok(value >> bits.min(bit_length(value)));
    }
    check_size(bit_length(value).saturating_add(bits))?;
    Ok(value << bits)
}

fn power(base: &IBig, exponent: &IBig) -> Result<IBig> {
    if is_negative(exponent) {
        return Err(throw_range_error(&[&"Exponent must be positive"]));
    }
    if bit_length(base) <= 1 {
        // The powers of 0, 1 and -1 depend on no more than the exponent's parity.
        return Ok(base.pow(if exponent.is_zero() { 0 } else { 2 - usize::from(exponent.bit(0)) }));
    }
    let exponent = magnitude_or_max(exponent);
    check_size((bit_length(base) - 1).saturating_mul(exponent).saturating_add(1))?;
    Ok(base.pow(exponent))
}

fn binary(operator: Binary, left: Value, right: Value) -> Result<Owned> {
    let (left, right) = (integer(left), integer(right));
    Ok(create(match operator {
        Binary::Add => left + right,
        Binary::Subtract => left - right,
        Binary::Multiply => {
            check_size((bit_length(left) + bit_length(right)).saturating_sub(1))?;
            left * right
        }
        Binary::Divide | Binary::Remainder if right.is_zero() => {
            return Err(throw_range_error(&[&"Division by zero"]));
        }
        Binary::Divide => left / right,
        Binary::Remainder => left % right,
        Binary::Power => power(left, right)?,
        Binary::BitAnd => left & right,
        Binary::BitOr => left | right,
        Binary::BitXor => left ^ right,
        Binary::ShiftLeft => shift(left, right, true)?,
        Binary::ShiftRight => shift(left, right, false)?,
        Binary::ShiftRightUnsigned => {
            return Err(throw_type_error(&[
                &"BigInts have no unsigned right shift, use >> instead",
            ]));
        }
    }))
}

fn unary(operator: Unary, operand: Value) -> Owned {
    let operand = integer(operand);
    create(match operator {
        Unary::Negate => -operand,
        Unary::BitNot => !operand,
        Unary::Increment => operand + IBig::ONE,
        Unary::Decrement => operand - IBig::ONE,
    })
}

/// The whole part of a finite number, and whether that is all of it.
fn truncate(number: f64) -> (IBig, bool) {
    if number.abs() < 9e18 {
        return (IBig::from(number as i64), number as i64 as f64 == number);
    }
    let bits = number.to_bits();
    let significand = IBig::from(bits & ((1 << 52) - 1) | 1 << 52);
    let magnitude = significand << ((bits >> 52 & 0x7FF) as usize - 1075);
    (if number < 0.0 { -magnitude } else { magnitude }, true)
}

fn compare(bigint: Value, other: Value) -> Result<Option<Ordering>> {
    let left = integer(bigint);
    let number = match other.unpack() {
        Unpacked::BigInt => return Ok(Some(left.cmp(integer(other)))),
        Unpacked::String(text) => return Ok(parse(text.units()).map(|right| left.cmp(&right))),
        _ => convert::to_number(other)?,
    };
    if !number.is_finite() {
        return Ok(0.0.partial_cmp(&number));
    }
    let (whole, is_exact) = truncate(number);
    Ok(match left.cmp(&whole) {
        Ordering::Equal if !is_exact => 0.0.partial_cmp(&number),
        order => Some(order),
    })
}

fn hash(bigint: Value) -> u64 {
    let (sign, words) = integer(bigint).as_sign_words();
    words.iter().fold(u64::from(sign == Sign::Negative), |hash, word| {
        hash.rotate_left(23).wrapping_mul(31) ^ word
    })
}

fn format(bigint: Value, radix: u32) -> Owned {
    string::from_latin1(integer(bigint).in_radix(radix as u8).to_string().as_bytes())
}

fn parse(text: Units<'_>) -> Option<IBig> {
    let text: Vec<u8> = number::trim(text).iter().map(|unit| unit.min(0xFF) as u8).collect();
    let (sign, radix, digits) = match &text[..] {
        [] => return Some(IBig::ZERO),
        [b'0', b'x' | b'X', digits @ ..] => (Sign::Positive, 16, digits),
        [b'0', b'o' | b'O', digits @ ..] => (Sign::Positive, 8, digits),
        [b'0', b'b' | b'B', digits @ ..] => (Sign::Positive, 2, digits),
        [b'-', digits @ ..] => (Sign::Negative, 10, digits),
        [b'+', digits @ ..] | digits => (Sign::Positive, 10, digits),
    };
    // The library would also take a second sign, and underscores.
    digits.iter().all(u8::is_ascii_alphanumeric).then_some(())?;
    let magnitude = UBig::from_str_radix(str::from_utf8(digits).ok()?, radix).ok()?;
    Some(IBig::from_parts(sign, magnitude))
}

#[cold]
fn throw_inconvertible(value: Value) -> Thrown {
    let throw = if value.is_string() { throw_syntax_error } else { throw_type_error };
    throw(&[&"Cannot convert ", &value, &" to a BigInt"])
}

/// `ToBigInt`, which takes no number.
fn to_bigint(value: Value) -> Result<Owned> {
    let primitive = convert::to_primitive(value, Hint::Number)?;
    let converted = match primitive.unpack() {
        Unpacked::BigInt => return Ok(primitive),
        Unpacked::Bool(truth) => Some(IBig::from(truth)),
        Unpacked::String(text) => parse(text.units()),
        _ => None,
    };
    converted.map(create).ok_or_else(|| throw_inconvertible(*primitive))
}

/// The low 64 bits of what the value converts to.
pub fn to_bits(value: Value) -> Result<u64> {
    let bigint = to_bigint(value)?;
    Ok(u64::try_from(integer(*bigint) & IBig::from(u64::MAX)).unwrap_or_default())
}

pub fn from_bits(bits: u64, is_signed: bool) -> Owned {
    create(if is_signed { IBig::from(bits as i64) } else { IBig::from(bits) })
}

fn convert_explicitly(value: Value) -> Result<Owned> {
    let primitive = convert::to_primitive(value, Hint::Number)?;
    let Some(number) = primitive.as_number() else { return to_bigint(*primitive) };
    match number.is_finite().then(|| truncate(number)) {
        Some((whole, true)) => Ok(create(whole)),
        _ => Err(throw_range_error(&[
            &"The number ",
            &number,
            &" cannot be converted to a BigInt because it is not an integer",
        ])),
    }
}

fn wrap(bits: usize, value: Value, is_signed: bool) -> Result<Owned> {
    let bigint = to_bigint(value)?;
    let value = integer(*bigint);
    if bit_length(value) < bits && (is_signed || !is_negative(value)) {
        return Ok(bigint);
    }
    check_size(bits)?;
    let low = value & IBig::from(UBig::ones(bits));
    let has_sign_bit = is_signed && bits != 0 && low.bit(bits - 1);
    Ok(create(if has_sign_bit { low - (IBig::ONE << bits) } else { low }))
}

/// A literal is evaluated each time it is reached, so the short ones take no detour.
#[unsafe(no_mangle)]
pub extern "C" fn morph_bigint_literal(digits: Str) -> Owned {
    match digits.units() {
        Units::Latin1(digits) if digits.len() <= 38 => create(
            digits.iter().fold(0, |value, digit| value * 10 + u128::from(digit - b'0')).into(),
        ),
        digits => create(parse(digits).unwrap_or_default()),
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_bigint_from(value: Value) -> Owned {
    convert_explicitly(value).unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_bigint_wrap(bits: f64, value: Value, is_signed: bool) -> Owned {
    wrap(bits as usize, value, is_signed).unwrap_or_default()
}
