//! Splitting text into lines, as `readline` does.

use morph_core::{Owned, Str, Units, array};

const CARRIAGE_RETURN: u16 = b'\r' as u16;
const LINE_FEED: u16 = b'\n' as u16;

fn next_break(text: Units<'_>) -> Option<usize> {
    match text {
        Units::Latin1(units) => memchr::memchr2(b'\n', b'\r', units),
        Units::Wide(units) => {
            let is_break = |&unit| matches!(unit, LINE_FEED | CARRIAGE_RETURN | 0x2028 | 0x2029);
            units.iter().position(is_break)
        }
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_lines_split(text: Str) -> Owned {
    let units = text.units();
    let mut next = Some(0);
    array::from_values(core::iter::from_fn(|| {
        let start = next?;
        let end = next_break(units.slice(start, units.len())).map(|length| start + length);
        next = end.map(|end| {
            let is_pair = units.at(end) == CARRIAGE_RETURN && units.get(end + 1) == Some(LINE_FEED);
            end + 1 + usize::from(is_pair)
        });
        Some(text.substring(start, end.unwrap_or(units.len())))
    }))
}
