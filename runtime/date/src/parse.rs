//! `Date.parse`: the ISO format, and the loose English formats that Node also takes.

use alloc::vec::Vec;

use morph_core::Str;

use crate::calendar::{MONTHS, morph_date_compose};
use crate::zone::morph_date_from_wall;

/// With their offsets in hours.
const ZONES: [(&str, i64); 12] = [
    ("z", 0),
    ("ut", 0),
    ("utc", 0),
    ("gmt", 0),
    ("edt", -4),
    ("est", -5),
    ("cdt", -5),
    ("cst", -6),
    ("mdt", -6),
    ("mst", -7),
    ("pdt", -7),
    ("pst", -8),
];

#[derive(Default)]
struct Reading {
    year: i64,
    /// From one.
    month: i64,
    day: i64,
    /// Hour, minute, second and millisecond.
    clock: [i64; 4],
    /// In minutes. `None` for local time.
    offset: Option<i64>,
}

impl Reading {
    fn time(&self) -> Option<f64> {
        let [hour, minute, second, millisecond] = self.clock;
        let is_valid = (1..=12).contains(&self.month)
            && (1..=31).contains(&self.day)
            && ((hour < 24 && minute < 60 && second < 60) || self.clock == [24, 0, 0, 0]);
        let wall = morph_date_compose(
            self.year as f64,
            (self.month - 1) as f64,
            self.day as f64,
            hour as f64,
            minute as f64,
            second as f64,
            millisecond as f64,
        );
        is_valid.then(|| match self.offset {
            Some(minutes) => wall - minutes as f64 * 6e4,
            None => morph_date_from_wall(wall),
        })
    }
}

/// What is left of a text in lower case.
struct Cursor<'a>(&'a [u8]);

fn value_of(digits: &[u8]) -> i64 {
    digits.iter().fold(0, |value, digit| (value * 10 + i64::from(digit - b'0')).min(1 << 31))
}

impl<'a> Cursor<'a> {
    fn skip(&mut self, byte: u8) -> bool {
        self.0.strip_prefix(&[byte]).map(|rest| self.0 = rest).is_some()
    }

    fn take_while(&mut self, accepts: impl Fn(&u8) -> bool) -> &'a [u8] {
        let taken;
        (taken, self.0) = self.0.split_at(self.0.iter().take_while(|byte| accepts(byte)).count());
        taken
    }

    fn digits(&mut self) -> &'a [u8] {
        self.take_while(u8::is_ascii_digit)
    }

    fn fixed(&mut self, width: usize) -> Option<i64> {
        Some(self.digits()).filter(|digits| digits.len() == width).map(value_of)
    }

    fn sign(&mut self) -> Option<i64> {
        if self.skip(b'-') { Some(-1) } else { self.skip(b'+').then_some(1) }
    }

    /// The digits after a second's point, as milliseconds.
    fn fraction(&mut self) -> Option<i64> {
        let digits = self.digits();
        let kept = &digits[..digits.len().min(3)];
        (!kept.is_empty()).then(|| value_of(kept) * 10i64.pow(3 - kept.len() as u32))
    }

    /// What follows an offset's sign, in minutes: `5`, `0530` or `5:30`.
    fn offset(&mut self) -> Option<i64> {
        let digits = self.digits();
        let value = value_of(digits);
        match digits.len() {
            1 | 2 if self.skip(b':') => Some(value * 60 + value_of(self.digits())),
            0..=2 => Some(value * 60),
            3 | 4 => Some(value / 100 * 60 + value % 100),
            _ => None,
        }
    }

    /// Brackets nest, and the end of the text closes them.
    fn skip_comment(&mut self) {
        let mut depth = 1;
        while let (1.., [first, rest @ ..]) = (depth, self.0) {
            match first {
                b'(' => depth += 1,
                b')' => depth -= 1,
                _ => {}
            }
            self.0 = rest;
        }
    }
}

fn read_iso(mut text: Cursor<'_>) -> Option<Reading> {
    let year = match text.sign() {
        Some(sign) => text.fixed(6).filter(|&year| year > 0 || sign > 0)? * sign,
        None => text.fixed(4)?,
    };
    let mut reading = Reading { year, month: 1, day: 1, offset: Some(0), ..Reading::default() };
    if text.skip(b'-') {
        reading.month = text.fixed(2)?;
        if text.skip(b'-') {
            reading.day = text.fixed(2)?;
        }
    }
    if text.skip(b't') {
        reading.clock[0] = text.fixed(2)?;
        text.skip(b':').then_some(())?;
        reading.clock[1] = text.fixed(2)?;
        if text.skip(b':') {
            reading.clock[2] = text.fixed(2)?;
            if text.skip(b'.') {
                reading.clock[3] = text.fraction()?;
            }
        }
        reading.offset = match text.sign() {
            Some(_) if text.0.len() < 4 => return None,
            Some(sign) => Some(sign * text.offset().filter(|&minutes| minutes < 24 * 60)?),
            None => text.skip(b'z').then_some(0),
        };
    }
    text.0.is_empty().then_some(reading)
}

/// The parts of a loose date, in whatever order they came.
#[derive(Default)]
struct Parts {
    numbers: Vec<i64>,
    named_month: Option<i64>,
    clock: Option<[i64; 4]>,
    offset: Option<i64>,
}

impl Parts {
    fn read_number(&mut self, text: &mut Cursor<'_>) -> Option<()> {
        let number = value_of(text.digits());
        if !text.skip(b':') {
            self.numbers.push(number);
            text.skip(b'-');
            return Some(());
        }
        let mut clock = [number, value_of(text.digits()), 0, 0];
        if text.skip(b':') {
            clock[2] = value_of(text.digits());
            if text.skip(b'.') {
                clock[3] = text.fraction()?;
            }
        }
        let is_ended = text.0.first().is_none_or(|next| b" \tz+-".contains(next));
        (self.clock.replace(clock).is_none() && is_ended).then_some(())
    }

    fn read_word(&mut self, text: &mut Cursor<'_>) -> Option<()> {
        let word = text.take_while(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii());
        let starts_word = |name: &&str| {
            word.get(..3).is_some_and(|start| start.eq_ignore_ascii_case(&name.as_bytes()[..3]))
        };
        let has_number = self.clock.is_some() || !self.numbers.is_empty();
        if let (b"am" | b"pm", Some([hour, ..])) = (word, &mut self.clock) {
            (*hour <= 12).then_some(())?;
            *hour = *hour % 12 + if word == b"pm" { 12 } else { 0 };
        } else if let Some(month) = MONTHS.iter().position(starts_word) {
            self.named_month = Some(month as i64 + 1);
            text.skip(b'-');
        } else if has_number {
            self.offset = Some(ZONES.iter().find(|(name, _)| name.as_bytes() == word)?.1 * 60);
        } else if text.0.first().is_some_and(u8::is_ascii_digit) {
            return None;
        }
        Some(())
    }

    fn arrange(self) -> Option<Reading> {
        (1..=3).contains(&self.numbers.len()).then_some(())?;
        let [first, second, third] = [0, 1, 2].map(|index| *self.numbers.get(index).unwrap_or(&1));
        let (year, month, day) = match (self.named_month, (1..=31).contains(&first)) {
            (None, true) => (third, first, second),
            (None, false) => (first, second, third),
            (Some(month), true) => (second, month, first),
            (Some(month), false) => (first, month, second),
        };
        let century = match year {
            0..50 => 2000,
            50..100 => 1900,
            _ => 0,
        };
        let clock = self.clock.unwrap_or_default();
        Some(Reading { year: century + year, month, day, clock, offset: self.offset })
    }
}

fn read_loose(mut text: Cursor<'_>) -> Option<Reading> {
    let mut parts = Parts::default();
    while let [first, rest @ ..] = text.0 {
        match first {
            b'0'..=b'9' => parts.read_number(&mut text)?,
            b'a'..=b'z' | 0x80.. => parts.read_word(&mut text)?,
            b'+' | b'-' if parts.clock.is_some() || parts.offset == Some(0) => {
                parts.offset = Some(text.sign()? * text.offset()?);
            }
            b'+' | b'-' | b')' if !parts.numbers.is_empty() => return None,
            _ => {
                text.0 = rest;
                if *first == b'(' {
                    text.skip_comment();
                }
            }
        }
    }
    parts.arrange()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_date_parse(text: Str) -> f64 {
    let simplify = |unit: u16| match unit {
        _ if morph_core::number::is_whitespace(unit) => b' ',
        _ => (unit.min(0xFF) as u8).to_ascii_lowercase(),
    };
    let text: Vec<u8> = text.units().iter().map(simplify).collect();
    let reading = read_iso(Cursor(&text)).or_else(|| read_loose(Cursor(&text)));
    reading.and_then(|reading| reading.time()).unwrap_or(f64::NAN)
}
