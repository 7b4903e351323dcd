//! Compiling patterns with `regress`, and searching with them.

use alloc::format;
use alloc::vec::Vec;
use core::cell::OnceCell;

use morph_core::native::{self, Native};
use morph_core::{Global, Owned, Result, Str, Units, Value, error, keep_forever};
use regress::{Flags, Match, Regex};

use super::matches::Matches;
use super::subject::Subject;

/// Each letter's position is its bit.
const FLAG_LETTERS: &[u8; 8] = b"dgimsuvy";
const CACHE_SIZE: usize = 256;

struct Pattern {
    source: Owned,
    letters: Owned,
    flags: u8,
    options: Flags,
    /// The source as the engine is given it.
    points: Vec<u32>,
    regex: Regex,
    anchored: OnceCell<Option<Regex>>,
    /// On ASCII input the engine fails a loop over a wider character, even one that may be empty.
    suits_ascii: bool,
}

impl Native for Pattern {
    fn visit(&self, visitor: &mut dyn FnMut(Value)) {
        visitor(*self.source);
        visitor(*self.letters);
    }
}

/// Recent patterns. Each has two places, next to each other, by the hash of its source and flags.
struct Cache([Owned; CACHE_SIZE]);

impl Native for Cache {
    fn visit(&self, visitor: &mut dyn FnMut(Value)) {
        self.0.iter().for_each(|pattern| visitor(**pattern));
    }
}

static CACHE: Global<Value> = Global::new(Value::UNDEFINED);

fn cached_pair(hash: u32) -> &'static mut [Owned] {
    if CACHE.get().is_undefined() {
        CACHE.set(keep_forever(native::create(Cache([Owned::UNDEFINED; CACHE_SIZE]))));
    }
    let first = (hash as usize % CACHE_SIZE) & !1;
    &mut native::get::<Cache>(CACHE.get()).0[first..first + 2]
}

fn parse_flags(letters: Units<'_>) -> Option<u8> {
    let mut flags = 0;
    for letter in letters.iter() {
        let bit = 1 << FLAG_LETTERS.iter().position(|&known| u16::from(known) == letter)?;
        if flags & bit != 0 {
            return None;
        }
        flags |= bit;
    }
    Some(flags)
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

impl Pattern {
    fn compile(source: Str, letters: Str) -> Result<Self> {
        let mut options = Flags::new(letters.units().iter().map(u32::from));
        let Some(flags) =
            parse_flags(letters.units()).filter(|_| !(options.unicode && options.unicode_sets))
        else {
            let start = "Invalid flags supplied to RegExp constructor '";
            return Err(error::throw_syntax_error(&[&start, &letters, &"'"]));
        };
        options.unicode |= options.unicode_sets;
        let points = source_points(source.units(), options.unicode);
        let regex = Regex::from_unicode(points.iter().copied(), options).map_err(|failure| {
            let reason = reworded(&failure.text);
            error::throw_syntax_error(&[
                &"Invalid regular expression: /",
                &source,
                &"/",
                &letters,
                &": ",
                &reason,
            ])
        })?;
        let has_wide_escape = points.windows(2).any(|pair| pair == [b'\\', b'u'].map(u32::from));
        let suits_ascii = !has_wide_escape && points.iter().all(|&point| point < 0x80);
        let (source, letters) = (source.owned(), letters.owned());
        Ok(Self {
            source,
            letters,
            flags,
            options,
            points,
            regex,
            anchored: OnceCell::new(),
            suits_ascii,
        })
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
    fn search(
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
        self.search(anchored.unwrap_or(&self.regex), subject, position, |found| {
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

    fn find(&self, text: Str, from: usize, is_sticky: bool, all: bool) -> Matches {
        let mut matches = Matches::default();
        let subject = Subject::of(text, self.suits_ascii);
        let mut position = from - usize::from(self.splits_pair(text.units(), from));
        if !is_sticky {
            self.search(&self.regex, &subject, position, |found| {
                record(&found, &mut matches);
                all
            });
            return matches;
        }
        while let Some(found) = self.match_at(&subject, position) {
            record(&found, &mut matches);
            position = found.end().max(position + 1);
            position += usize::from(self.splits_pair(text.units(), position));
            if !all || position > text.len() {
                break;
            }
        }
        matches
    }
}

fn record(found: &Match, matches: &mut Matches) {
    if matches.is_empty() {
        matches.describe(found.captures.len(), found.named_groups().map(|(name, _)| name));
    }
    found.groups().for_each(|range| matches.push_group(range));
    found.named_groups().for_each(|(_, range)| matches.push_group(range));
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_regexp_compile(source: Str, letters: Str) -> Owned {
    let hash = source.hash() ^ letters.hash();
    let is_wanted = |cell: &&Owned| {
        cell.is_cell() && {
            let pattern = native::get::<Pattern>(cell.value());
            Str::of(*pattern.source).equals(source) && Str::of(*pattern.letters).equals(letters)
        }
    };
    if let Some(cell) = cached_pair(hash).iter().find(is_wanted) {
        return cell.clone();
    }
    let Ok(pattern) = Pattern::compile(source, letters) else {
        return Owned::UNDEFINED;
    };
    let cell = native::create(pattern);
    let pair = cached_pair(hash);
    pair.swap(0, 1);
    pair[0] = cell.clone();
    cell
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_regexp_flags(pattern: Value) -> i32 {
    native::get::<Pattern>(pattern).flags.into()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_regexp_find(
    pattern: Value,
    text: Str,
    from: u32,
    is_sticky: bool,
    all: bool,
) -> Owned {
    native::create(native::get::<Pattern>(pattern).find(text, from as usize, is_sticky, all))
}
