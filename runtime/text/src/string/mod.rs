//! The methods of strings that cut, pad and repeat.

pub mod case;
pub mod replace;
pub mod search;
pub mod uri;

use alloc::vec::Vec;

use morph_core::number::is_whitespace;
use morph_core::{Owned, Result, Str, Units, string};

/// A string of `length` units: `before`, then `filler` over and over, then `after`.
fn filled(length: f64, before: Units<'_>, filler: Units<'_>, after: Units<'_>) -> Result<Owned> {
    let length = length as usize;
    string::check_length(length)?;
    Ok(match (before, filler, after) {
        (Units::Latin1(before), Units::Latin1(filler), Units::Latin1(after)) => {
            string::fill_latin1(length, |target| lay_out(target, before, filler, after))
        }
        _ => {
            let [before, filler, after] =
                [before, filler, after].map(|part| part.iter().collect::<Vec<_>>());
            string::fill_utf16(length, |target| lay_out(target, &before, &filler, &after))
        }
    })
}

fn lay_out<T: Copy>(target: &mut [T], before: &[T], filler: &[T], after: &[T]) {
    let (head, rest) = target.split_at_mut(before.len());
    let (middle, tail) = rest.split_at_mut(rest.len() - after.len());
    head.copy_from_slice(before);
    tail.copy_from_slice(after);
    if let [unit] = *filler {
        return middle.fill(unit);
    }
    let mut done = filler.len().min(middle.len());
    middle[..done].copy_from_slice(&filler[..done]);
    while done < middle.len() {
        let step = done.min(middle.len() - done);
        middle.copy_within(..step, done);
        done += step;
    }
}

const NOTHING: Units<'static> = Units::Latin1(&[]);

#[unsafe(no_mangle)]
pub extern "C" fn morph_text_slice(text: Str, start: u32, end: u32) -> Owned {
    text.substring(start as usize, end as usize)
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_text_repeat(text: Str, count: f64) -> Owned {
    if text.is_empty() || count == 1.0 {
        return text.owned();
    }
    filled(text.len() as f64 * count, NOTHING, text.units(), NOTHING).unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_text_pad(text: Str, length: f64, filler: Str, at_start: bool) -> Owned {
    if filler.is_empty() {
        return text.owned();
    }
    let (before, after) = if at_start { (NOTHING, text.units()) } else { (text.units(), NOTHING) };
    filled(length, before, filler.units(), after).unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_text_trim(text: Str, at_start: bool, at_end: bool) -> Owned {
    let units = text.units();
    let (mut start, mut end) = (0, units.len());
    while at_start && start < end && is_whitespace(units.at(start)) {
        start += 1;
    }
    while at_end && start < end && is_whitespace(units.at(end - 1)) {
        end -= 1;
    }
    text.substring(start, end)
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_text_is_well_formed(text: Str) -> bool {
    let units = text.units();
    !units.is_wide() || char::decode_utf16(units.iter()).all(|decoded| decoded.is_ok())
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_text_to_well_formed(text: Str) -> Owned {
    if morph_text_is_well_formed(text) {
        return text.owned();
    }
    string::from_str(&text.units().to_string_lossy())
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_text_from_code_point(point: u32) -> Owned {
    match char::from_u32(point) {
        Some(character) if point > 0xFFFF => {
            string::from_utf16(character.encode_utf16(&mut [0; 2]))
        }
        _ => string::from_unit(point as u16),
    }
}
