//! Reading and writing one element in each way of storing it.

use morph_abi::Elements;
use morph_abi::sentinel::{FLOAT_HOLE, FLOAT_UNDEFINED, INT_HOLE, INT_UNDEFINED};

use crate::state::Pointer;
use crate::{Value, number};

#[inline]
fn at<T>(data: *mut u8, index: u32) -> Pointer<T> {
    Pointer::new(data.cast::<T>().wrapping_add(index as usize))
}

/// A float from a register or an array of floats, which may be a sentinel.
#[inline]
pub(super) fn box_float(number: f64) -> Value {
    match number.to_bits() {
        FLOAT_UNDEFINED => Value::UNDEFINED,
        FLOAT_HOLE => Value::HOLE,
        _ => Value::number(number),
    }
}

#[inline]
pub(super) fn unbox_float(value: Value) -> f64 {
    value.as_number().unwrap_or(f64::from_bits(if value.is_hole() {
        FLOAT_HOLE
    } else {
        FLOAT_UNDEFINED
    }))
}

#[inline]
pub(super) fn read(elements: Elements, data: *mut u8, index: u32) -> Value {
    match elements {
        Elements::Value => *at(data, index),
        _ => read_number(elements, data, index),
    }
}

fn read_number(elements: Elements, data: *mut u8, index: u32) -> Value {
    Value::number(match elements {
        Elements::Int => match *at::<i32>(data, index) {
            INT_HOLE => return Value::HOLE,
            INT_UNDEFINED => return Value::UNDEFINED,
            integer => integer.into(),
        },
        Elements::Float | Elements::Value => return box_float(*at(data, index)),
        Elements::Int8 => (*at::<i8>(data, index)).into(),
        Elements::Uint8 | Elements::Uint8Clamped => (*at::<u8>(data, index)).into(),
        Elements::Int16 => (*at::<i16>(data, index)).into(),
        Elements::Uint16 => (*at::<u16>(data, index)).into(),
        Elements::Int32 => (*at::<i32>(data, index)).into(),
        Elements::Uint32 => (*at::<u32>(data, index)).into(),
        Elements::Float32 => (*at::<f32>(data, index)).into(),
        Elements::Float64 => *at(data, index),
        Elements::Float16 | Elements::BigInt64 | Elements::BigUint64 => return Value::HOLE,
    })
}

/// Overwrites without counting. The value fits: for a typed array, it is a number.
#[inline]
pub(super) fn write(elements: Elements, data: *mut u8, index: u32, value: Value) {
    match elements {
        Elements::Value => *at(data, index) = value,
        _ => write_number(elements, data, index, value),
    }
}

fn write_number(elements: Elements, data: *mut u8, index: u32, value: Value) {
    debug_assert!(value.is_number() || value.is_undefined() || value.is_hole());
    let number = unbox_float(value);
    match elements {
        Elements::Int if value.is_number() => *at(data, index) = number as i32,
        Elements::Int => *at(data, index) = if value.is_hole() { INT_HOLE } else { INT_UNDEFINED },
        Elements::Float | Elements::Float64 | Elements::Value => *at(data, index) = number,
        Elements::Int8 | Elements::Uint8 => *at(data, index) = number::to_int32(number) as u8,
        Elements::Int16 | Elements::Uint16 => *at(data, index) = number::to_int32(number) as u16,
        Elements::Int32 | Elements::Uint32 => *at(data, index) = number::to_int32(number),
        Elements::Uint8Clamped => *at(data, index) = clamp_to_byte(number),
        Elements::Float32 => *at(data, index) = number as f32,
        Elements::Float16 | Elements::BigInt64 | Elements::BigUint64 => {}
    }
}

/// Rounds ties to even, as adding 2^52 does.
fn clamp_to_byte(number: f64) -> u8 {
    const NO_FRACTION: f64 = (1u64 << 52) as f64;
    (number.clamp(0.0, 255.0) + NO_FRACTION - NO_FRACTION) as u8
}

pub(super) fn fill_holes(elements: Elements, data: *mut u8, range: core::ops::Range<u32>) {
    match elements {
        Elements::Int => range.for_each(|index| *at(data, index) = INT_HOLE),
        Elements::Float => range.for_each(|index| *at(data, index) = FLOAT_HOLE),
        _ => range.for_each(|index| *at(data, index) = Value::HOLE),
    }
}
