//! Finding one string in another, and splitting there.

use alloc::vec::Vec;

use morph_core::{Owned, Str, Units, array};

/// Setting up `memmem` pays off only once looking for the first byte has misled this often.
const MAX_FALSE_STARTS: usize = 8;

/// The first occurrence at or after `from`, which is at most the text's length.
#[inline]
pub fn find(text: Units<'_>, sought: Units<'_>, from: usize) -> Option<usize> {
    if sought.is_empty() {
        return Some(from);
    }
    let offset = match (text.slice(from, text.len()), sought) {
        (Units::Latin1(rest), Units::Latin1(&[byte])) => memchr::memchr(byte, rest),
        (Units::Latin1(rest), Units::Latin1(sought)) => find_bytes(rest, sought),
        (Units::Latin1(rest), Units::Wide(sought)) => find_narrowed(rest, sought),
        (Units::Wide(rest), _) => find_in_wide(rest, sought),
    };
    offset.map(|offset| from + offset)
}

fn find_bytes(text: &[u8], sought: &[u8]) -> Option<usize> {
    let mut from = 0;
    for _ in 0..MAX_FALSE_STARTS {
        let start = from + memchr::memchr(sought[0], &text[from..])?;
        if Units::Latin1(text.get(start..start + sought.len())?) == Units::Latin1(sought) {
            return Some(start);
        }
        from = start + 1;
    }
    memchr::memmem::find(&text[from..], sought).map(|offset| from + offset)
}

fn find_narrowed(text: &[u8], sought: &[u16]) -> Option<usize> {
    let narrowed: Option<Vec<u8>> = sought.iter().map(|&unit| u8::try_from(unit).ok()).collect();
    find_bytes(text, &narrowed?)
}

fn find_in_wide(text: &[u16], sought: Units<'_>) -> Option<usize> {
    let first = sought.at(0);
    text.windows(sought.len())
        .position(|window| window[0] == first && Units::Wide(window) == sought)
}

#[inline]
fn has_at(text: Units<'_>, sought: Units<'_>, position: usize) -> bool {
    let end = position + sought.len();
    end <= text.len() && text.slice(position, end) == sought
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_text_index_of(text: Str, sought: Str, from: u32) -> i32 {
    find(text.units(), sought.units(), from as usize).map_or(-1, |index| index as i32)
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_text_last_index_of(text: Str, sought: Str, from: u32) -> i32 {
    let (text, sought) = (text.units(), sought.units());
    let end = text.len().min(from as usize + sought.len());
    let found = match (text.slice(0, end), sought) {
        (Units::Latin1(head), Units::Latin1(&[byte])) => memchr::memrchr(byte, head),
        (Units::Latin1(head), Units::Latin1(sought)) => memchr::memmem::rfind(head, sought),
        (head, _) => (0..=end).rfind(|&position| has_at(head, sought, position)),
    };
    found.map_or(-1, |index| index as i32)
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_text_has_at(text: Str, sought: Str, position: u32) -> bool {
    has_at(text.units(), sought.units(), position as usize)
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_text_split(text: Str, separator: Str, most: u32) -> Owned {
    let (units, separator) = (text.units(), separator.units());
    if separator.is_empty() {
        return array::from_values(
            units.iter().take(most as usize).map(morph_core::string::from_unit),
        );
    }
    let mut next = Some(0);
    let parts = core::iter::from_fn(|| {
        let start = next?;
        let found = find(units, separator, start);
        next = found.map(|end| end + separator.len());
        Some(text.substring(start, found.unwrap_or(units.len())))
    });
    array::from_values(parts.take(most as usize))
}
