//! The parts of a formatted date. In its text, a control character starts each part and names it.

use alloc::vec::Vec;

use morph_core::{Builder, Owned, Result, array, string};

#[derive(Clone, Copy)]
pub enum Part {
    Literal,
    Weekday,
    Era,
    Year,
    Month,
    Day,
    Hour,
    Minute,
    Second,
    Fraction,
    DayPeriod,
    ZoneName,
}

/// In the order of [`Part`].
const NAMES: &str =
    "literal weekday era year month day hour minute second fractionalSecond dayPeriod timeZoneName";

fn is_mark(unit: u16) -> bool {
    unit <= Part::ZoneName as u16
}

pub fn marked(part: Part, text: &mut Builder, write: impl FnOnce(&mut Builder)) {
    text.push_byte(part as u8);
    write(text);
    text.push_byte(Part::Literal as u8);
}

pub fn unmarked(text: &Builder) -> Result<Owned> {
    let mut plain = Builder::new();
    text.units().iter().filter(|&unit| !is_mark(unit)).for_each(|unit| plain.push_unit(unit));
    plain.finish()
}

/// Each part's name and text, in turn.
pub fn split(text: &Builder) -> Owned {
    let units: Vec<u16> = text.units().iter().collect();
    let parts = units.chunk_by(|_, &next| !is_mark(next)).filter(|part| part.len() > 1);
    array::from_values(parts.flat_map(|part| {
        let name = NAMES.split(' ').nth(part[0].into()).unwrap_or_default();
        [string::from_str(name), string::from_utf16(&part[1..])]
    }))
}
