//! Replacement by a template, in which `$` refers to the match.

use core::ops::Range;

use morph_core::{Builder, Owned, Result, Str, Units, string};

use super::search::find;

/// One match, as a template sees it.
pub trait Found {
    fn whole(&self) -> Range<usize>;

    /// `None` if the pattern has no such group. One that took no part is empty.
    fn numbered(&self, _group: usize) -> Option<Range<usize>> {
        None
    }

    /// `None` if the pattern names no groups at all.
    fn named(&self, _name: Units<'_>) -> Option<Range<usize>> {
        None
    }
}

impl Found for Range<usize> {
    fn whole(&self) -> Range<usize> {
        self.clone()
    }
}

/// The text with each match replaced. The matches are in order and do not overlap.
pub fn substitute(
    text: Str,
    matches: impl Iterator<Item: Found>,
    template: Units<'_>,
) -> Result<Owned> {
    let mut matches = matches.peekable();
    if matches.peek().is_none() {
        return Ok(text.owned());
    }
    let text = text.units();
    let has_references = template.iter().any(|unit| unit == u16::from(b'$'));
    let mut result = Builder::with_capacity(text.len() + template.len());
    let mut copied = 0;
    for found in matches {
        let whole = found.whole();
        result.push_units(text.slice(copied, whole.start));
        if has_references {
            expand(template, text, &found, &mut result)?;
        } else {
            result.push_units(template);
        }
        string::check_length(result.len())?;
        copied = whole.end;
    }
    result.push_units(text.slice(copied, text.len()));
    result.finish()
}

fn expand(
    template: Units<'_>,
    text: Units<'_>,
    found: &dyn Found,
    result: &mut Builder,
) -> Result<()> {
    let mut position = 0;
    while let Some(unit) = template.get(position) {
        position += 1;
        if unit != u16::from(b'$') {
            result.push_unit(unit);
        } else if template.get(position) == Some(unit) {
            result.push_unit(unit);
            position += 1;
        } else if let Some((part, length)) =
            reference(template.slice(position, template.len()), text.len(), found)
        {
            result.push_units(text.slice(part.start, part.end));
            string::check_length(result.len())?;
            position += length;
        } else {
            result.push_unit(unit);
        }
    }
    Ok(())
}

/// The part of the text that the units after a `$` refer to, and how many of them say so.
fn reference(
    after: Units<'_>,
    text_length: usize,
    found: &dyn Found,
) -> Option<(Range<usize>, usize)> {
    let digit = |index| Some(char::from_u32(after.get(index)?.into())?.to_digit(10)? as usize);
    let group = |number| if number == 0 { None } else { found.numbered(number) };
    match u8::try_from(after.get(0)?).ok()? {
        b'&' => Some((found.whole(), 1)),
        b'`' => Some((0..found.whole().start, 1)),
        b'\'' => Some((found.whole().end..text_length, 1)),
        b'<' => {
            let end = after.iter().position(|unit| unit == u16::from(b'>'))?;
            Some((found.named(after.slice(1, end))?, end + 1))
        }
        _ => {
            let first = digit(0)?;
            match digit(1).and_then(|second| group(first * 10 + second)) {
                Some(part) => Some((part, 2)),
                None => Some((group(first)?, 1)),
            }
        }
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_text_replace(text: Str, sought: Str, template: Str, all: bool) -> Owned {
    let (units, sought) = (text.units(), sought.units());
    let mut next = Some(0);
    let matches = core::iter::from_fn(|| {
        let start = find(units, sought, next?)?;
        next = Some(start + sought.len().max(1)).filter(|&from| all && from <= units.len());
        Some(start..start + sought.len())
    });
    substitute(text, matches, template.units()).unwrap_or_default()
}
