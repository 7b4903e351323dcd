//! Strings to bytes and back, in each of Node's encodings.

use alloc::borrow::Cow;
use alloc::vec;
use alloc::vec::Vec;

use encoding_rs::mem;
use morph_core::{Owned, Result, Str, Units, Value, string};

use crate::{content, digits, range};

/// As `morphs/node/features/buffer/encodings.ts` numbers them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Latin1,
    Ascii,
    Utf16,
    Hex,
    Base64,
    Base64Url,
}

impl Encoding {
    pub fn of(number: i32) -> Self {
        use Encoding::{Ascii, Base64, Base64Url, Hex, Latin1, Utf8, Utf16};
        [Utf8, Latin1, Ascii, Utf16, Hex, Base64, Base64Url][number as usize]
    }
}

/// With U+FFFD for each malformed sequence.
pub fn from_utf8(bytes: &[u8]) -> Result<Owned> {
    if bytes.is_ascii() {
        string::check_length(bytes.len())?;
        return Ok(string::from_latin1(bytes));
    }
    let mut units = vec![0; bytes.len() + 1];
    let length = mem::convert_utf8_to_utf16(bytes, &mut units);
    string::check_length(length)?;
    Ok(string::from_utf16(&units[..length]))
}

fn utf8_length(text: Units<'_>) -> usize {
    match text {
        Units::Latin1(units) if units.is_ascii() => units.len(),
        Units::Latin1(units) => units.len() + sum(units.iter().map(|&unit| u16::from(unit >> 7))),
        Units::Wide(units) => {
            let extra = |&unit: &u16| u16::from(unit >= 0x80) + u16::from(unit >= 0x800);
            let is_pair = |(&high, &low): (&u16, &u16)| (high >> 10 == 0x36) & (low >> 10 == 0x37);
            let pairs = units.iter().zip(units.get(1..).unwrap_or_default()).map(is_pair);
            units.len() + sum(units.iter().map(extra)) - 2 * sum(pairs.map(u16::from))
        }
    }
}

/// In 32 bits, which no string can overflow, the loop takes several units at a time.
#[inline]
fn sum(counts: impl Iterator<Item = u16>) -> usize {
    counts.map(u32::from).sum::<u32>() as usize
}

fn write_utf8(text: Units<'_>, target: &mut [u8]) -> usize {
    match text {
        Units::Latin1(units) if units.len() == target.len() && units.is_ascii() => {
            target.copy_from_slice(units);
            units.len()
        }
        Units::Latin1(units) => mem::convert_latin1_to_utf8_partial(units, target).1,
        Units::Wide(units) => mem::convert_utf16_to_utf8_partial(units, target).1,
    }
}

/// With U+FFFD for each lone surrogate.
pub fn to_utf8(text: Units<'_>) -> Cow<'_, [u8]> {
    if let Units::Latin1(units) = text
        && units.is_ascii()
    {
        return Cow::Borrowed(units);
    }
    let mut bytes = vec![0; utf8_length(text)];
    write_utf8(text, &mut bytes);
    Cow::Owned(bytes)
}

fn low_bytes(text: Units<'_>) -> Cow<'_, [u8]> {
    match text {
        Units::Latin1(units) => Cow::Borrowed(units),
        Units::Wide(units) => units.iter().map(|&unit| unit as u8).collect(),
    }
}

pub fn decode(bytes: &[u8], encoding: Encoding) -> Result<Owned> {
    match encoding {
        Encoding::Utf8 => from_utf8(bytes),
        Encoding::Latin1 => string::check_length(bytes.len()).map(|()| string::from_latin1(bytes)),
        Encoding::Ascii => {
            string::check_length(bytes.len())?;
            Ok(string::fill_latin1(bytes.len(), |units| {
                units.iter_mut().zip(bytes).for_each(|(unit, byte)| *unit = byte & 0x7F);
            }))
        }
        Encoding::Utf16 => {
            string::check_length(bytes.len() / 2)?;
            let units = bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair));
            Ok(string::from_utf16(&units.collect::<Vec<_>>()))
        }
        Encoding::Hex => digits::to_hex(bytes),
        Encoding::Base64 => digits::to_base64(bytes, false),
        Encoding::Base64Url => digits::to_base64(bytes, true),
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_bytes_decode(view: Value, from: f64, to: f64, encoding: i32) -> Owned {
    decode(range(view, from, to), Encoding::of(encoding)).unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_bytes_needed(text: Str, encoding: i32) -> f64 {
    let count = match Encoding::of(encoding) {
        Encoding::Utf8 => utf8_length(text.units()),
        Encoding::Latin1 | Encoding::Ascii => text.len(),
        Encoding::Utf16 => 2 * text.len(),
        Encoding::Hex => text.len() / 2,
        Encoding::Base64 | Encoding::Base64Url => {
            let ending = text.units().iter().rev().take(2);
            (text.len() - ending.take_while(|&unit| unit == u16::from(b'=')).count()) * 3 / 4
        }
    };
    count as f64
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_bytes_fill_utf8(view: Value, text: Str) {
    write_utf8(text.units(), content(view));
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_bytes_encode(
    view: Value,
    from: f64,
    to: f64,
    text: Str,
    encoding: i32,
) -> f64 {
    let (target, text) = (range(view, from, to), text.units());
    let written = match Encoding::of(encoding) {
        Encoding::Utf8 => {
            // The converter may use any of its target as scratch, so it gets no more than it needs.
            let room = utf8_length(text.slice(0, text.len().min(target.len() + 1)));
            if room <= target.len() {
                write_utf8(text, &mut target[..room])
            } else {
                let mut bytes = vec![0; target.len()];
                let count = write_utf8(text, &mut bytes);
                target[..count].copy_from_slice(&bytes[..count]);
                count
            }
        }
        Encoding::Latin1 | Encoding::Ascii => {
            let bytes = low_bytes(text.slice(0, text.len().min(target.len())));
            target[..bytes.len()].copy_from_slice(&bytes);
            bytes.len()
        }
        Encoding::Utf16 => {
            let pairs = target.as_chunks_mut().0.iter_mut().zip(text.iter());
            2 * pairs.map(|(pair, unit)| *pair = unit.to_le_bytes()).count()
        }
        Encoding::Hex => digits::from_hex(&low_bytes(text), target),
        Encoding::Base64 => digits::from_base64(&low_bytes(text), false, target),
        Encoding::Base64Url => digits::from_base64(&low_bytes(text), true, target),
    };
    written as f64
}

/// How many bytes at the end begin a character and fall short of its length.
fn unfinished_utf8(bytes: &[u8]) -> usize {
    let mut ending = bytes.iter().rev().take(3).zip(1..);
    match ending.find(|(byte, _)| *byte & 0xC0 != 0x80) {
        Some((lead, count)) if (count + 1..=4).contains(&(lead.leading_ones() as usize)) => count,
        _ => 0,
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_bytes_complete_end(view: Value, encoding: i32) -> f64 {
    let bytes = content(view);
    let unfinished = match Encoding::of(encoding) {
        Encoding::Utf8 => unfinished_utf8(bytes),
        Encoding::Utf16 => {
            let (pairs, odd) = bytes.as_chunks::<2>();
            let ends_high = pairs.last().is_some_and(|&[_, upper]| upper & 0xFC == 0xD8);
            odd.len() + 2 * usize::from(ends_high)
        }
        Encoding::Base64 | Encoding::Base64Url => bytes.len() % 3,
        Encoding::Latin1 | Encoding::Ascii | Encoding::Hex => 0,
    };
    (bytes.len() - unfinished) as f64
}
