//! BigInts. Each cell points to the operations on it, and the rest of the runtime goes through that
//! pointer, so a program that makes no BigInt links none of the arithmetic.

pub(crate) mod arithmetic;

pub use arithmetic::{from_bits, to_bits};

use core::cmp::Ordering;

use dashu_int::IBig;

use crate::native::{self, Native};
use crate::operators::{Binary, Unary};
use crate::{Owned, Result, Value};

struct Operations {
    binary: fn(Binary, Value, Value) -> Result<Owned>,
    unary: fn(Unary, Value) -> Owned,
    compare: fn(Value, Value) -> Result<Option<Ordering>>,
    is_zero: fn(Value) -> bool,
    format: fn(Value, u32) -> Owned,
    hash: fn(Value) -> u64,
}

struct BigInt {
    operations: &'static Operations,
    integer: IBig,
}

impl Native for BigInt {}

#[inline]
fn operations(bigint: Value) -> &'static Operations {
    native::get::<BigInt>(bigint).operations
}

pub(crate) fn binary(operator: Binary, left: Value, right: Value) -> Result<Owned> {
    (operations(left).binary)(operator, left, right)
}

pub(crate) fn unary(operator: Unary, operand: Value) -> Owned {
    (operations(operand).unary)(operator, operand)
}

/// The other operand is any primitive.
pub(crate) fn compare(bigint: Value, other: Value) -> Result<Option<Ordering>> {
    (operations(bigint).compare)(bigint, other)
}

pub fn equals(left: Value, right: Value) -> bool {
    compare(left, right) == Ok(Some(Ordering::Equal))
}

pub fn is_zero(bigint: Value) -> bool {
    (operations(bigint).is_zero)(bigint)
}

/// In decimal, without the `n`.
pub fn to_string(bigint: Value) -> Owned {
    morph_bigint_to_string(bigint, 10)
}

/// The same for equal BigInts. It is not scattered.
pub fn hash(bigint: Value) -> u64 {
    (operations(bigint).hash)(bigint)
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_bigint_to_string(bigint: Value, radix: u32) -> Owned {
    (operations(bigint).format)(bigint, radix)
}
