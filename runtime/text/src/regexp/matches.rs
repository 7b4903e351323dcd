//! Where a search found its matches, and their groups.

use alloc::vec::Vec;
use core::ops::Range;

use morph_core::native::{self, Native};
use morph_core::{Owned, Str, Units, Value, array, string};

use crate::string::replace::{Found, substitute};

const ABSENT: [i32; 2] = [-1, -1];

#[derive(Default)]
pub struct Matches {
    numbered: usize,
    names: Vec<Owned>,
    /// For each match: the whole, the numbered groups, then one group for each name.
    bounds: Vec<[i32; 2]>,
}

impl Native for Matches {
    fn visit(&self, visitor: &mut dyn FnMut(Value)) {
        self.names.iter().for_each(|name| visitor(**name));
    }
}

impl Matches {
    pub fn is_empty(&self) -> bool {
        self.bounds.is_empty()
    }

    /// Comes before the first group.
    pub fn describe<'a>(&mut self, numbered: usize, names: impl Iterator<Item = &'a str>) {
        self.numbered = numbered;
        self.names.extend(names.map(string::from_str));
        self.bounds.reserve(self.width());
    }

    pub fn push_group(&mut self, range: Option<Range<usize>>) {
        self.bounds.push(range.map_or(ABSENT, |range| [range.start as i32, range.end as i32]));
    }

    fn width(&self) -> usize {
        1 + self.numbered + self.names.len()
    }

    fn group(&self, index: u32, group: u32) -> [i32; 2] {
        self.bounds[index as usize * self.width() + group as usize]
    }

    fn iter(&self) -> impl Iterator<Item = OneMatch<'_>> {
        self.bounds.chunks_exact(self.width()).map(|bounds| OneMatch { matches: self, bounds })
    }
}

struct OneMatch<'a> {
    matches: &'a Matches,
    bounds: &'a [[i32; 2]],
}

impl OneMatch<'_> {
    fn range(&self, group: usize) -> Range<usize> {
        let [start, end] = self.bounds[group];
        start.max(0) as usize..end.max(0) as usize
    }
}

impl Found for OneMatch<'_> {
    fn whole(&self) -> Range<usize> {
        self.range(0)
    }

    fn numbered(&self, group: usize) -> Option<Range<usize>> {
        (group <= self.matches.numbered).then(|| self.range(group))
    }

    fn named(&self, name: Units<'_>) -> Option<Range<usize>> {
        let names = &self.matches.names;
        match names.iter().position(|known| Str::of(**known).units() == name) {
            Some(index) => Some(self.range(1 + self.matches.numbered + index)),
            None => (!names.is_empty()).then_some(0..0),
        }
    }
}

fn content<'a>(matches: Value) -> &'a Matches {
    native::get(matches)
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_matches_count(matches: Value) -> i32 {
    let matches = content(matches);
    (matches.bounds.len() / matches.width()) as i32
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_matches_numbered_groups(matches: Value) -> i32 {
    content(matches).numbered as i32
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_matches_named_groups(matches: Value) -> i32 {
    content(matches).names.len() as i32
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_matches_name(matches: Value, index: u32) -> Owned {
    content(matches).names[index as usize].clone()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_matches_start(matches: Value, index: u32, group: u32) -> i32 {
    content(matches).group(index, group)[0]
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_matches_end(matches: Value, index: u32, group: u32) -> i32 {
    content(matches).group(index, group)[1]
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_matches_group(matches: Value, text: Str, index: u32, group: u32) -> Owned {
    match content(matches).group(index, group) {
        ABSENT => Owned::UNDEFINED,
        [start, end] => text.substring(start as usize, end as usize),
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_matches_texts(matches: Value, text: Str) -> Owned {
    let wholes = content(matches).iter().map(|found| found.whole());
    array::from_values(wholes.map(|whole| text.substring(whole.start, whole.end)))
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_matches_replace(matches: Value, text: Str, template: Str) -> Owned {
    substitute(text, content(matches).iter(), template.units()).unwrap_or_default()
}
