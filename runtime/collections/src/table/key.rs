//! SameValueZero, and a hash that agrees with it.

use morph_abi::Kind;
use morph_core::{Str, Value, bigint, operators};

/// 2^64 divided by the golden ratio.
const SCRAMBLER: u64 = 0x9E37_79B9_7F4A_7C15;
const NEGATIVE_ZERO: Value = Value::number(-0.0);

#[derive(Clone, Copy)]
pub struct Key {
    /// Never -0.
    pub value: Value,
    pub hash: u32,
    /// Whether an equal key is the same word. That holds for numbers, since NaN is canonical.
    pub is_identity: bool,
}

impl Key {
    #[inline(always)]
    pub fn new(value: Value) -> Self {
        let value = if value == NEGATIVE_ZERO { Value::number(0.0) } else { value };
        let (bits, is_identity) = match value.kind() {
            Some(Kind::String) => (u64::from(Str::of(value).hash()), false),
            Some(Kind::BigInt) => (bigint::hash(value), false),
            // An integer's bits are all in the high half, where multiplying would not spread them.
            _ => (value.bits() ^ (value.bits() >> 32), true),
        };
        Self { value, hash: (bits.wrapping_mul(SCRAMBLER) >> 32) as u32, is_identity }
    }

    /// For a key that is not compared by identity.
    #[inline(always)]
    pub fn has_content_of(self, other: Value) -> bool {
        if self.value == other {
            return true;
        }
        match (self.value.as_string(), other.as_string()) {
            (Some(text), Some(other)) => text.equals(other),
            (None, None) => other.is_bigint() && operators::same_value(self.value, other),
            _ => false,
        }
    }
}
