//! Builds a string piece by piece, in Latin-1 until a unit needs more.

use alloc::vec::Vec;

use super::units::copy_bytes;
use super::{Str, Units, check_length, fill_utf16, from_latin1};
use crate::number::Digits;
use crate::{Owned, Result};

#[derive(Default)]
pub struct Builder {
    narrow: Vec<u8>,
    /// Holds everything once it is not empty.
    wide: Vec<u16>,
}

impl Builder {
    pub const fn new() -> Self {
        Self { narrow: Vec::new(), wide: Vec::new() }
    }

    pub fn with_capacity(capacity: usize) -> Self {
        Self { narrow: Vec::with_capacity(capacity), wide: Vec::new() }
    }

    #[inline]
    fn is_wide(&self) -> bool {
        !self.wide.is_empty()
    }

    #[inline]
    pub fn units(&self) -> Units<'_> {
        if self.is_wide() { Units::Wide(&self.wide) } else { Units::Latin1(&self.narrow) }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.narrow.len() + self.wide.len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn truncate(&mut self, length: usize) {
        self.narrow.truncate(length);
        self.wide.truncate(length);
    }

    pub fn clear(&mut self) {
        self.truncate(0);
    }

    #[inline]
    pub fn push_byte(&mut self, unit: u8) {
        if self.is_wide() { self.wide.push(unit.into()) } else { self.narrow.push(unit) }
    }

    #[inline]
    pub fn push_unit(&mut self, unit: u16) {
        match u8::try_from(unit) {
            Ok(unit) => self.push_byte(unit),
            Err(_) => self.push_utf16(&[unit]),
        }
    }

    pub fn push_char(&mut self, character: char) {
        self.push_utf16(character.encode_utf16(&mut [0; 2]));
    }

    #[inline]
    pub fn push_latin1(&mut self, units: &[u8]) {
        if self.is_wide() {
            return self.push_widened(units);
        }
        self.narrow.reserve(units.len());
        let length = self.narrow.len();
        // SAFETY: the room was just reserved, and the copy initialises it.
        unsafe {
            copy_bytes(units, self.narrow.as_mut_ptr().add(length));
            self.narrow.set_len(length + units.len());
        }
    }

    #[inline(never)]
    fn push_widened(&mut self, units: &[u8]) {
        self.wide.extend(units.iter().map(|&unit| u16::from(unit)));
    }

    pub fn push_utf16(&mut self, units: &[u16]) {
        if !self.is_wide() {
            if units.iter().all(|&unit| unit <= 0xFF) {
                return self.narrow.extend(units.iter().map(|&unit| unit as u8));
            }
            let narrow = core::mem::take(&mut self.narrow);
            self.push_widened(&narrow);
        }
        self.wide.extend_from_slice(units);
    }

    #[inline]
    pub fn push_units(&mut self, units: Units<'_>) {
        match units {
            Units::Latin1(units) => self.push_latin1(units),
            Units::Wide(units) => self.push_utf16(units),
        }
    }

    #[inline]
    pub fn push_string(&mut self, string: Str) {
        self.push_units(string.units());
    }

    pub fn push_str(&mut self, text: &str) {
        if text.is_ascii() {
            self.push_latin1(text.as_bytes());
        } else {
            text.chars().for_each(|character| self.push_char(character));
        }
    }

    /// As `ToString` writes it.
    pub fn push_number(&mut self, number: f64) {
        self.push_latin1(Digits::new().format(number));
    }

    /// Copies the text into a string, or throws `RangeError` if it is too long.
    pub fn finish(&self) -> Result<Owned> {
        check_length(self.len())?;
        if self.is_wide() {
            return Ok(fill_utf16(self.wide.len(), |target| target.copy_from_slice(&self.wide)));
        }
        Ok(from_latin1(&self.narrow))
    }
}
