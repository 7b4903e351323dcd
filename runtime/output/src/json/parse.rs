//! `JSON.parse` without a reviver.
//!
//! Objects found under the same key mostly have the same keys. The parser remembers the latest
//! shape for each such place and compares the text with its keys, so a key is rarely looked up.

use alloc::vec::Vec;

use morph_core::object::{self, PlainShape};
use morph_core::{Builder, Global, Owned, Result, Str, Thrown, Units, Value};
use morph_core::{array, number, program, string};

use super::quote::{is_special, plain_length};
use super::syntax_error::{throw_at, throw_unexpected};

const PLACES: usize = 256;
/// An integer of this many digits, and a power of ten of this many zeros, are exact.
const MAX_EXACT_DIGITS: usize = 15;

/// No key of these shapes needs escaping, so each is spelled in the text as it is stored.
static EXPECTED_SHAPES: Global<[Option<PlainShape>; PLACES]> = Global::new([None; PLACES]);

trait Unit: Copy + Into<u16> {
    fn units(text: &[Self]) -> Units<'_>;
    /// How many units stand for themselves in a string literal.
    fn plain_length(text: &[Self]) -> usize;
}

impl Unit for u8 {
    #[inline]
    fn units(text: &[Self]) -> Units<'_> {
        Units::Latin1(text)
    }

    #[inline]
    fn plain_length(text: &[Self]) -> usize {
        plain_length(text)
    }
}

impl Unit for u16 {
    #[inline]
    fn units(text: &[Self]) -> Units<'_> {
        Units::Wide(text)
    }

    #[inline]
    fn plain_length(text: &[Self]) -> usize {
        text.iter().take_while(|&&unit| !is_special(unit)).count()
    }
}

struct Parser<'a, U> {
    source: Str,
    text: &'a [U],
    position: usize,
    /// The members of all open arrays and objects.
    values: Vec<Owned>,
    /// The keys of all open objects, from each one's first unexpected key on.
    keys: Vec<Owned>,
}

impl<'a, U: Unit> Parser<'a, U> {
    fn parse(source: Str, text: &'a [U]) -> Result<Owned> {
        let mut parser = Self { source, text, position: 0, values: Vec::new(), keys: Vec::new() };
        let value = parser.value(0)?;
        parser.skip_space();
        if parser.position < text.len() {
            return Err(parser.fail("Unexpected non-whitespace character after JSON"));
        }
        Ok(value)
    }

    fn fail(&self, problem: &str) -> Thrown {
        throw_at(self.source, self.position, problem)
    }

    /// The next unit if it is ASCII. Otherwise, and at the end, a byte that means nothing in JSON.
    #[inline]
    fn peek(&self) -> u8 {
        self.text.get(self.position).map_or(0xFF, |&unit| unit.into().min(0xFF) as u8)
    }

    #[inline]
    fn take(&mut self, wanted: u8) -> bool {
        // Not `position += usize::from(is_there)`: rustc 1.95 drops a comparison with a constant
        // whose result is both converted and branched on.
        if self.peek() != wanted {
            return false;
        }
        self.position += 1;
        true
    }

    #[inline]
    fn skip_space(&mut self) {
        while matches!(self.peek(), b' ' | b'\n' | b'\r' | b'\t') {
            self.position += 1;
        }
    }

    #[inline]
    fn take_token(&mut self, wanted: u8) -> bool {
        self.take(wanted) || {
            self.skip_space();
            self.take(wanted)
        }
    }

    /// `place` is a hash of where in the document the value stands.
    #[inline]
    fn value(&mut self, place: u32) -> Result<Owned> {
        self.skip_space();
        match self.peek() {
            b'"' => {
                self.position += 1;
                self.string(string::from_units)
            }
            b'-' | b'0'..=b'9' => self.number().map(Owned::number),
            b'{' => self.object(place),
            b'[' => self.array(place),
            b't' => self.word(b"true", Value::TRUE),
            b'f' => self.word(b"false", Value::FALSE),
            b'n' => self.word(b"null", Value::NULL),
            _ => Err(throw_unexpected(self.source, self.position)),
        }
    }

    fn word(&mut self, spelling: &[u8], value: Value) -> Result<Owned> {
        if spelling.iter().all(|&letter| self.take(letter)) {
            Ok(value.owned())
        } else {
            Err(throw_unexpected(self.source, self.position))
        }
    }

    /// Reads digits onto the end of `integer`, which may wrap, and counts them.
    #[inline]
    fn digits(&mut self, integer: &mut i64) -> usize {
        let start = self.position;
        while let digit @ b'0'..=b'9' = self.peek() {
            *integer = integer.wrapping_mul(10).wrapping_add((digit - b'0').into());
            self.position += 1;
        }
        self.position - start
    }

    fn number(&mut self) -> Result<f64> {
        let start = self.position;
        let sign = if self.take(b'-') { -1.0 } else { 1.0 };
        let mut integer = 0;
        let has_leading_zero = self.take(b'0');
        if has_leading_zero && self.peek().is_ascii_digit() {
            return Err(self.fail("Unexpected number in JSON"));
        }
        let whole_digits = self.digits(&mut integer);
        if whole_digits == 0 && !has_leading_zero {
            return Err(self.fail("No number after minus sign in JSON"));
        }
        let mut decimals = 0;
        if self.take(b'.') {
            decimals = self.digits(&mut integer);
            if decimals == 0 {
                return Err(self.fail("Unterminated fractional number in JSON"));
            }
        }
        if self.take(b'e') || self.take(b'E') {
            self.position += usize::from(matches!(self.peek(), b'+' | b'-'));
            if self.digits(&mut integer) == 0 {
                return Err(self.fail("Exponent part is missing a number in JSON"));
            }
        } else if whole_digits + decimals <= MAX_EXACT_DIGITS {
            // Both operands are exact, so the division is the only rounding.
            let signed = sign * integer as f64;
            return Ok(if decimals == 0 {
                signed
            } else {
                signed / 10i64.pow(decimals as u32) as f64
            });
        }
        Ok(number::parse(U::units(&self.text[start..self.position])))
    }

    #[inline]
    fn plain_run(&mut self) -> Units<'a> {
        let rest = &self.text[self.position..];
        let length = U::plain_length(rest);
        self.position += length;
        U::units(&rest[..length])
    }

    /// Reads on from the opening quote.
    #[inline]
    fn string(&mut self, make: impl Fn(Units<'_>) -> Owned) -> Result<Owned> {
        let run = self.plain_run();
        if self.take(b'"') { Ok(make(run)) } else { Ok(make(self.escaped_string(run)?.units())) }
    }

    #[inline(never)]
    fn escaped_string(&mut self, first_run: Units<'_>) -> Result<Builder> {
        let mut text = Builder::with_capacity(first_run.len() + 32);
        text.push_units(first_run);
        while !self.take(b'"') {
            if self.position == self.text.len() {
                return Err(self.fail("Unterminated string in JSON"));
            }
            if !self.take(b'\\') {
                return Err(self.fail("Bad control character in string literal in JSON"));
            }
            text.push_unit(self.escape()?);
            text.push_units(self.plain_run());
        }
        Ok(text)
    }

    /// Reads on from the backslash.
    fn escape(&mut self) -> Result<u16> {
        if self.take(b'u') {
            return (0..4).try_fold(0, |unit, _| {
                let digit = char::from(self.peek())
                    .to_digit(16)
                    .ok_or_else(|| self.fail("Bad Unicode escape in JSON"))?;
                self.position += 1;
                Ok(unit << 4 | digit as u16)
            });
        }
        let unit = match self.peek() {
            same @ (b'"' | b'\\' | b'/') => same,
            b'b' => 0x08,
            b'f' => 0x0C,
            b'n' => b'\n',
            b'r' => b'\r',
            b't' => b'\t',
            _ if self.text.get(self.position).is_none_or(|&unit| unit.into() > 0xFF) => {
                return Err(throw_unexpected(self.source, self.position));
            }
            _ => return Err(self.fail("Bad escaped character in JSON")),
        };
        self.position += 1;
        Ok(unit.into())
    }

    #[inline(never)]
    fn array(&mut self, place: u32) -> Result<Owned> {
        program::check_stack()?;
        self.position += 1;
        let first = self.values.len();
        if !self.take_token(b']') {
            loop {
                let element = self.value(place.wrapping_add(1))?;
                self.values.push(element);
                if !self.take_token(b',') {
                    break;
                }
            }
            if !self.take(b']') {
                return Err(self.fail("Expected ',' or ']' after array element in JSON"));
            }
        }
        Ok(array::from_values(self.values.drain(first..)))
    }

    /// Reads on from the opening quote, if the key is this one.
    #[inline]
    fn take_key(&mut self, key: Str) -> bool {
        let end = self.position + key.len();
        let is_there = self.text.get(end).is_some_and(|&unit| unit.into() == u16::from(b'"'))
            && U::units(&self.text[self.position..end]) == key.units();
        if is_there {
            self.position = end + 1;
        }
        is_there
    }

    #[inline(never)]
    fn object(&mut self, place: u32) -> Result<Owned> {
        program::check_stack()?;
        self.position += 1;
        if self.take_token(b'}') {
            return Ok(object::plain(0));
        }
        let slot = place as usize % PLACES;
        let expected_shape = EXPECTED_SHAPES.borrow_mut()[slot];
        let expected = expected_shape.map_or(&[][..], PlainShape::fields);
        let (first_value, first_key) = (self.values.len(), self.keys.len());
        let mut matched = 0;
        loop {
            if !self.take_token(b'"') {
                return Err(self.fail(if self.values.len() == first_value {
                    "Expected property name or '}' in JSON"
                } else {
                    "Expected double-quoted property name in JSON"
                }));
            }
            let next = expected.get(matched).filter(|_| self.keys.len() == first_key);
            let key_hash = match next.map(|field| Str::of(field.key)) {
                Some(key) if self.take_key(key) => {
                    matched += 1;
                    key.hash()
                }
                _ => {
                    let key = self.string(string::intern_units)?;
                    let hash = Str::of(*key).hash();
                    self.keys.push(key);
                    hash
                }
            };
            if !self.take_token(b':') {
                return Err(self.fail("Expected ':' after property name in JSON"));
            }
            let value = self.value(key_hash)?;
            self.values.push(value);
            if !self.take_token(b',') {
                break;
            }
        }
        if !self.take(b'}') {
            return Err(self.fail("Expected ',' or '}' after property value in JSON"));
        }
        if let Some(shape) =
            expected_shape.filter(|_| matched == expected.len() && self.keys.len() == first_key)
        {
            return Ok(shape.instantiate(self.values.drain(first_value..)));
        }
        let unexpected = self.keys[first_key..].iter().map(Owned::value);
        let keys = expected[..matched].iter().map(|field| field.key).chain(unexpected);
        let object = assemble(keys, self.values.drain(first_value..), slot);
        self.keys.truncate(first_key);
        Ok(object)
    }
}

/// An object of keys that were not expected, and are from now on.
fn assemble(
    keys: impl Iterator<Item = Value> + Clone,
    values: impl ExactSizeIterator<Item = Owned>,
    slot: usize,
) -> Owned {
    let Some(shape) = keys.clone().try_fold(PlainShape::empty(values.len()), PlainShape::with_key)
    else {
        return object::from_entries(keys.collect::<Vec<_>>().into_iter().zip(values));
    };
    if !keys.flat_map(|key| Str::of(key).units().iter()).any(is_special) {
        EXPECTED_SHAPES.borrow_mut()[slot] = Some(shape);
    }
    shape.instantiate(values)
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_json_parse(source: Str) -> Owned {
    let parsed = match source.units() {
        Units::Latin1(text) => Parser::parse(source, text),
        Units::Wide(text) => Parser::parse(source, text),
    };
    parsed.unwrap_or_default()
}
