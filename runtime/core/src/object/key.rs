//! Property keys in the one form that tables compare.

use crate::{Owned, Result, Str, Units, Value, convert, number, symbol};

const MAX_INDEX: u32 = u32::MAX - 1;

/// The array index that a number names.
#[inline]
pub fn number_index(number: f64) -> Option<u32> {
    let index = number as u32;
    (f64::from(index) == number && index <= MAX_INDEX).then_some(index)
}

/// The array index that a text spells: digits without a leading zero.
#[inline]
pub fn array_index(text: Units<'_>) -> Option<u32> {
    let first = text.get(0)?.checked_sub(b'0'.into()).filter(|&digit| digit <= 9)?;
    if text.len() > 10 || (first == 0 && text.len() > 1) {
        return None;
    }
    let mut index = 0;
    for unit in text.iter() {
        index = index * 10 + u64::from(char::from_u32(unit.into())?.to_digit(10)?);
    }
    u32::try_from(index).ok().filter(|&index| index <= MAX_INDEX)
}

/// A borrowed key: an array index as a number, any other string (interned or not), or a symbol.
#[derive(Clone, Copy)]
pub(crate) struct Key {
    pub value: Value,
    pub hash: u32,
}

#[inline]
fn scatter(bits: u64) -> u32 {
    (bits.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as u32
}

impl Key {
    #[inline]
    pub fn index(index: u32) -> Self {
        Self { value: Value::number(index.into()), hash: scatter(index.into()) }
    }

    /// A symbol, or a string that is known to be no index.
    #[inline]
    pub fn named(value: Value) -> Self {
        let is_string = value.word() as u8 == morph_abi::Kind::String as u8;
        Self { value, hash: if is_string { Str::of(value).hash() } else { scatter(value.bits()) } }
    }

    /// The key, unless the value must first be converted to a string.
    #[inline]
    pub fn of(value: Value) -> Option<Self> {
        if let Some(string) = value.as_string() {
            return Some(
                array_index(string.units()).map_or_else(|| Self::named(value), Self::index),
            );
        }
        if let Some(number) = value.as_number() {
            return number_index(number).map(Self::index);
        }
        value.is_symbol().then(|| Self::named(value))
    }

    /// Runs an operation with any value as its key.
    #[inline]
    pub fn with<T>(value: Value, operation: impl FnOnce(Self) -> Result<T>) -> Result<T> {
        let converted;
        let key = match Self::of(value) {
            Some(key) => key,
            None => {
                converted = Self::convert(value)?;
                converted.0
            }
        };
        operation(key)
    }

    /// The key, and what keeps it alive.
    #[inline(never)]
    fn convert(value: Value) -> Result<(Self, Owned)> {
        let mut converted = convert::to_key(value)?;
        loop {
            match Self::of(*converted) {
                Some(key) => return Ok((key, converted)),
                None => converted = convert::to_string(*converted)?,
            }
        }
    }

    #[inline]
    pub fn as_index(self) -> Option<u32> {
        self.value.as_number().map(|index| index as u32)
    }

    #[inline]
    pub fn is(self, name: &str) -> bool {
        self.value.as_string().is_some_and(|string| string.is(name))
    }

    #[inline]
    pub fn is_private(self) -> bool {
        symbol::is_private(self.value)
    }

    #[inline]
    pub fn matches(self, stored: Value) -> bool {
        self.value == stored
            || matches!((self.value.as_string(), stored.as_string()), (Some(a), Some(b)) if a.equals(b))
    }

    /// Whether some number converts to this key. A typed array has no such properties.
    pub fn is_numeric(self) -> bool {
        let Some(string) = self.value.as_string() else { return self.value.is_number() };
        let first = string.units().get(0).and_then(|unit| u8::try_from(unit).ok());
        if !matches!(first, Some(b'0'..=b'9' | b'-' | b'I' | b'N')) {
            return false;
        }
        let number = number::parse(string.units());
        string.is("-0") || string.units() == Units::Latin1(number::Digits::new().format(number))
    }
}

/// Whether some number converts to this primitive.
pub fn is_numeric_key(key: Value) -> bool {
    Key::with(key, |key| Ok(key.is_numeric())).unwrap_or_default()
}
