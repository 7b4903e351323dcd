//! The engine for every pattern and every text: `regress`. It also says why a pattern is invalid.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::OnceCell;
use core::ops::Range;

use morph_core::{Str, Units};
use morph_matcher::{ABSENT, Bounds, Search};
use regress::{Flags, Match, Regex};

use super::subject::Subject;

pub struct General {
    options: Flags,
    /// The source as the engine is given it.
    points: Vec<u32>,
    regex: Regex,
    anchored: OnceCell<Option<Regex>>,
    /// On ASCII input the engine fails a loop over a wider character, even one that may be empty.
    suits_ascii: bool,
}

/// With a Unicode flag a pattern is code points. Without one it is code units, where the engine
/// would still join an escaped surrogate pair, so those escapes are resolved here.
fn source_points(source: Units<'_>, is_unicode: bool) -> Vec<u32> {
    if is_unicode {
        let decoded = char::decode_utf16(source.iter());
        return decoded
            .map(|point| point.map_or_else(|lone| lone.unpaired_surrogate().into(), u32::from))
            .collect();
    }
    let mut points = Vec::with_capacity(source.len());
    let mut position = 0;
    while let Some(unit) = source.get(position) {
        position += 1;
        if unit != u16::from(b'\\') {
            points.push(unit.into());
        } else if let Some(surrogate) = escaped_surrogate(source, position) {
            points.push(surrogate);
            position += "uD800".len();
        } else {
            points.push(unit.into());
            points.extend(source.get(position).map(u32::from));
            position += 1;
        }
    }
    points
}

fn escaped_surrogate(source: Units<'_>, position: usize) -> Option<u32> {
    source.get(position).filter(|&unit| unit == u16::from(b'u'))?;
    let digit = |offset| char::from_u32(source.get(position + offset)?.into())?.to_digit(16);
    let unit = (1..=4).try_fold(0, |unit, offset| Some(unit * 16 + digit(offset)?))?;
    (0xD800..0xE000).contains(&unit).then_some(unit)
}

/// Node's words for the commonest mistakes.
fn reworded(reason: &str) -> &str {
    match reason {
        "Unbalanced bracket" => "Unterminated character class",
        "Invalid atom character" | "Quantifier not allowed here" => "Nothing to repeat",
        "Incomplete escape" | "Unterminated escape" => "\\ at end of pattern",
        "Invalid character escape" => "Invalid escape",
        other => other,
    }
}

fn points_of(text: &str) -> impl Iterator<Item = u32> + Clone {
    text.chars().map(u32::from)
}

/// Which Latin-1 units an atom of a Unicode pattern matches, or `None` if it is invalid.
pub fn latin1_members(atom: &[u16], options: Flags) -> Option<[bool; 256]> {
    let points = source_points(Units::Wide(atom), true);
    let regex = Regex::from_unicode(points.iter().copied(), options).ok()?;
    let units: [u16; 256] = core::array::from_fn(|unit| unit as u16);
    let mut members = [false; 256];
    regex.find_from_utf16(&units, 0).for_each(|found| members[found.range].fill(true));
    Some(members)
}

impl General {
    /// The error says what is wrong with the source.
    pub fn new(source: Units<'_>, options: Flags) -> Result<Self, String> {
        let points = source_points(source, options.unicode);
        let regex = Regex::from_unicode(points.iter().copied(), options)
            .map_err(|failure| String::from(reworded(&failure.text)))?;
        let has_wide_escape = points.windows(2).any(|pair| pair == [b'\\', b'u'].map(u32::from));
        let suits_ascii = !has_wide_escape && points.iter().all(|&point| point < 0x80);
        Ok(Self { options, points, regex, anchored: OnceCell::new(), suits_ascii })
    }

    /// The engine cannot be told to try one position alone. This variant always matches there, and
    /// its extra, last group takes part exactly when the pattern itself fails.
    fn anchored(&self) -> Option<&Regex> {
        let compile = || {
            let points =
                points_of("(?:").chain(self.points.iter().copied()).chain(points_of(")|()"));
            let regex = Regex::from_unicode(points, self.options).ok()?;
            // The number of the extra group may be in use as an octal escape.
            let clash: Vec<u32> =
                points_of(&format!("\\{}", regex.find_ascii("")?.captures.len())).collect();
            (!self.points.windows(clash.len()).any(|window| window == clash)).then_some(regex)
        };
        self.anchored.get_or_init(compile).as_ref()
    }

    /// Passes the matches from a position on to `accept`, while it asks for more.
    fn each_match(
        &self,
        regex: &Regex,
        subject: &Subject<'_>,
        from: usize,
        accept: impl FnMut(Match) -> bool,
    ) {
        match *subject {
            Subject::Ascii(text) => regex.find_from_ascii(text, from).all(accept),
            Subject::Wide(units) if self.options.unicode => {
                regex.find_from_utf16(units, from).all(accept)
            }
            Subject::Wide(units) => regex.find_from_ucs2(units, from).all(accept),
        };
    }

    fn match_at(&self, subject: &Subject<'_>, position: usize) -> Option<Match> {
        let anchored = self.anchored();
        let mut first = None;
        self.each_match(anchored.unwrap_or(&self.regex), subject, position, |found| {
            first = Some(found);
            false
        });
        let mut found = first.filter(|found| found.start() == position)?;
        if anchored.is_some() && found.captures.pop().flatten().is_some() {
            return None;
        }
        Some(found)
    }

    /// Whether the position lies inside what this pattern reads as one character.
    fn splits_pair(&self, text: Units<'_>, position: usize) -> bool {
        let is_half =
            |index, first: u16| text.get(index).is_some_and(|unit| unit & 0xFC00 == first);
        self.options.unicode
            && position > 0
            && is_half(position, 0xDC00)
            && is_half(position - 1, 0xD800)
    }

    /// Appends what [`morph_matcher::Program::search`] would. It gives the first match, from which
    /// alone the engine lets the groups be learned.
    pub fn search(&self, text: Str, search: Search, bounds: &mut Vec<Bounds>) -> Option<Match> {
        let mut first = None;
        let mut record = |found: Match| {
            bounds.extend(found.groups().map(bounds_of));
            bounds.extend(found.named_groups().map(|(_, range)| bounds_of(range)));
            first.get_or_insert(found);
            search.all
        };
        let subject = Subject::of(text, self.suits_ascii);
        let mut position = search.from - usize::from(self.splits_pair(text.units(), search.from));
        if !search.is_sticky {
            self.each_match(&self.regex, &subject, position, record);
            return first;
        }
        while let Some(found) = self.match_at(&subject, position) {
            position = found.end().max(position + 1);
            position += usize::from(self.splits_pair(text.units(), position));
            if !record(found) || position > text.len() {
                break;
            }
        }
        first
    }
}

fn bounds_of(range: Option<Range<usize>>) -> Bounds {
    range.map_or(ABSENT, |range| [range.start as i32, range.end as i32])
}
