//! BigInts. Each cell points to the operations on it, and the rest of the runtime goes through that
//! pointer, so a program that makes no BigInt links none of the arithmetic.

use core::cmp::Ordering;

use crate::native::{self, Native};
use crate::operators::{Binary, Unary};
use crate::{Owned, Result, Value};

struct Operations {
    binary: fn(Binary, Value, Value) -> Result<Owned>,
    unary: fn(Unary, Value) -> Owned,
    compare: fn(Value, Value) -> Result<Option<Ordering>>,
    is_zero: fn(Value) -> bool,
    to_number: fn(Value) -> f64,
    to_string: fn(Value) -> Owned,
    hash: fn(Value) -> u64,
}

struct BigInt {
    operations: &'static Operations,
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

pub fn is_zero(bigint: Value) -> bool {
    (operations(bigint).is_zero)(bigint)
}

/// The nearest number, as `Number(bigint)` gives.
pub fn to_number(bigint: Value) -> f64 {
    (operations(bigint).to_number)(bigint)
}

/// In decimal, without the `n`.
pub fn to_string(bigint: Value) -> Owned {
    (operations(bigint).to_string)(bigint)
}

/// The same for equal BigInts. It is not scattered.
pub fn hash(bigint: Value) -> u64 {
    (operations(bigint).hash)(bigint)
}
