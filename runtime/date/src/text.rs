//! The fixed formats of `Date`'s methods.

use morph_core::{Builder, Owned};

use crate::calendar::{Fields, MONTHS, WEEKDAYS};
use crate::zone::{self, Period};

/// Abbreviation, offset in minutes, name. Zones share abbreviations, so the offset must agree too.
const ZONE_NAMES: [(&str, i16, &str); 24] = [
    ("UTC", 0, "Coordinated Universal Time"),
    ("GMT", 0, "Greenwich Mean Time"),
    ("BST", 60, "British Summer Time"),
    ("WET", 0, "Western European Standard Time"),
    ("WEST", 60, "Western European Summer Time"),
    ("CET", 60, "Central European Standard Time"),
    ("CEST", 120, "Central European Summer Time"),
    ("EET", 120, "Eastern European Standard Time"),
    ("EEST", 180, "Eastern European Summer Time"),
    ("MSK", 180, "Moscow Standard Time"),
    ("IST", 330, "India Standard Time"),
    ("CST", 480, "China Standard Time"),
    ("JST", 540, "Japan Standard Time"),
    ("KST", 540, "Korean Standard Time"),
    ("AEST", 600, "Australian Eastern Standard Time"),
    ("AEDT", 660, "Australian Eastern Daylight Time"),
    ("EST", -300, "Eastern Standard Time"),
    ("EDT", -240, "Eastern Daylight Time"),
    ("CST", -360, "Central Standard Time"),
    ("CDT", -300, "Central Daylight Time"),
    ("MST", -420, "Mountain Standard Time"),
    ("MDT", -360, "Mountain Daylight Time"),
    ("PST", -480, "Pacific Standard Time"),
    ("PDT", -420, "Pacific Daylight Time"),
];

/// The digits of a number that is not negative, with zeros before them up to this width.
pub fn push_padded(number: i64, width: u32, text: &mut Builder) {
    (1..width).filter(|&place| number < 10i64.pow(place)).for_each(|_| text.push_byte(b'0'));
    text.push_number(number as f64);
}

impl Period {
    pub fn minutes(&self) -> i64 {
        self.offset as i64 / 60_000
    }

    /// The English name, if it is one of the common ones.
    pub fn name(&self) -> Option<&'static str> {
        let is_this = |&&(short, minutes, _): &&(&str, i16, &str)| {
            short == self.abbreviation && i64::from(minutes) == self.minutes()
        };
        ZONE_NAMES.iter().find(is_this).map(|&(_, _, name)| name)
    }

    fn push_offset(&self, separator: &str, text: &mut Builder) {
        text.push_str(if self.offset < 0.0 { "GMT-" } else { "GMT+" });
        push_padded(self.minutes().abs() / 60, 2, text);
        text.push_str(separator);
        push_padded(self.minutes().abs() % 60, 2, text);
    }
}

fn push_year(year: i64, text: &mut Builder) {
    text.push_str(if year < 0 { "-" } else { "" });
    push_padded(year.abs(), 4, text);
}

fn push_clock(fields: Fields, text: &mut Builder) {
    for (before, part) in [("", fields.hour), (":", fields.minute), (":", fields.second)] {
        text.push_str(before);
        push_padded(part, 2, text);
    }
}

fn push_iso(time: f64, text: &mut Builder) {
    let fields = Fields::of(time);
    let (sign, width) = match fields.year {
        ..0 => ("-", 6),
        0..=9999 => ("", 4),
        _ => ("+", 6),
    };
    text.push_str(sign);
    push_padded(fields.year.abs(), width, text);
    for part in [fields.month as i64 + 1, fields.day] {
        text.push_byte(b'-');
        push_padded(part, 2, text);
    }
    text.push_byte(b'T');
    push_clock(fields, text);
    text.push_byte(b'.');
    push_padded(fields.millisecond, 3, text);
    text.push_byte(b'Z');
}

fn push_utc(time: f64, text: &mut Builder) {
    let fields = Fields::of(time);
    text.push_str(&WEEKDAYS[fields.weekday][..3]);
    text.push_str(", ");
    push_padded(fields.day, 2, text);
    [" ", &MONTHS[fields.month][..3], " "].iter().for_each(|piece| text.push_str(piece));
    push_year(fields.year, text);
    text.push_byte(b' ');
    push_clock(fields, text);
    text.push_str(" GMT");
}

fn push_local_date(time: f64, text: &mut Builder) {
    let fields = Fields::of(zone::morph_date_to_wall(time));
    let names = [&WEEKDAYS[fields.weekday][..3], " ", &MONTHS[fields.month][..3], " "];
    names.iter().for_each(|piece| text.push_str(piece));
    push_padded(fields.day, 2, text);
    text.push_byte(b' ');
    push_year(fields.year, text);
}

fn push_local_time(time: f64, text: &mut Builder) {
    let period = zone::local_period(time);
    push_clock(Fields::of(time + period.offset), text);
    text.push_byte(b' ');
    period.push_offset("", text);
    text.push_str(" (");
    match period.name() {
        Some(name) => text.push_str(name),
        None => period.push_offset(":", text),
    }
    text.push_byte(b')');
}

fn push_local(time: f64, text: &mut Builder) {
    push_local_date(time, text);
    text.push_byte(b' ');
    push_local_time(time, text);
}

fn show(time: f64, push: fn(f64, &mut Builder)) -> Builder {
    let mut text = Builder::new();
    if time.is_nan() {
        text.push_str("Invalid Date");
    } else {
        push(time, &mut text);
    }
    text
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_date_text(time: f64, style: u32) -> Owned {
    let styles = [push_iso, push_utc, push_local_date, push_local_time, push_local];
    show(time, styles[style as usize]).finish().unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_date_install() {
    morph_inspect::DATE_TEXT.install(|time| show(time, push_iso));
}
