//! Where a search found its matches, and their groups.

use alloc::vec::Vec;
use core::ops::Range;

use morph_core::native::{self, Native};
use morph_core::{Builder, Owned, Root, Str, Units, Value, array, string};
use morph_matcher::{ABSENT, Bounds, Search};

use super::pattern::Pattern;
use crate::string::replace::{Found, substitute};

/// Memory for more bounds, or more units of a result, than this is not kept for the next search.
const MAX_KEPT: usize = 1 << 16;

/// The latest search's matches. The next search reuses the cell unless the program still holds it.
static LATEST: Root = Root::new();

#[derive(Default)]
struct Matches {
    /// Has the names, if there are any.
    pattern: Owned,
    numbered: usize,
    named: usize,
    /// For each match: the whole, the numbered groups, then one group for each name.
    bounds: Vec<Bounds>,
    /// The text up to `copied`, with the matches in it replaced.
    replaced: Builder,
    copied: usize,
}

impl Native for Matches {
    fn visit(&self, visitor: &mut dyn FnMut(Value)) {
        visitor(*self.pattern);
    }
}

#[cold]
fn renew_latest() {
    LATEST.set(native::create(Matches::default()));
}

/// A borrowed cell of matches that nothing else holds, with no bounds in it.
#[inline]
fn vacant() -> Value {
    let latest = LATEST.get();
    if !latest.is_cell() || latest.count() > 1 || content(latest).bounds.capacity() > MAX_KEPT {
        renew_latest();
    }
    content(LATEST.get()).bounds.clear();
    LATEST.get()
}

impl Matches {
    fn names(&self) -> &[Owned] {
        if self.named == 0 {
            return &[];
        }
        native::get::<Pattern>(*self.pattern).groups().map_or(&[], |groups| &groups.names)
    }

    fn width(&self) -> usize {
        1 + self.numbered + self.named
    }

    fn group(&self, index: u32, group: u32) -> Bounds {
        self.bounds[index as usize * self.width() + group as usize]
    }

    fn iter(&self) -> impl Iterator<Item = OneMatch<'_>> {
        self.bounds.chunks_exact(self.width()).map(|bounds| OneMatch { matches: self, bounds })
    }
}

struct OneMatch<'a> {
    matches: &'a Matches,
    bounds: &'a [Bounds],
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
        let names = self.matches.names();
        match names.iter().position(|known| Str::of(**known).units() == name) {
            Some(index) => Some(self.range(1 + self.matches.numbered + index)),
            None => (!names.is_empty()).then_some(0..0),
        }
    }
}

fn content<'a>(matches: Value) -> &'a mut Matches {
    native::get(matches)
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_regexp_find(
    pattern: Value,
    text: Str,
    from: u32,
    is_sticky: bool,
    all: bool,
) -> Owned {
    let cell = vacant();
    let (matches, compiled) = (content(cell), native::get::<Pattern>(pattern));
    compiled.search(text, Search { from: from as usize, is_sticky, all }, &mut matches.bounds);
    (matches.numbered, matches.named) =
        compiled.groups().map_or((0, 0), |groups| (groups.numbered, groups.names.len()));
    if matches.named > 0 {
        matches.pattern = pattern.owned();
    }
    cell.owned()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_regexp_find_end(
    pattern: Value,
    text: Str,
    from: u32,
    is_sticky: bool,
) -> i32 {
    let bounds = &mut content(vacant()).bounds;
    let search = Search { from: from as usize, is_sticky, all: false };
    native::get::<Pattern>(pattern).search(text, search, bounds);
    bounds.first().unwrap_or(&ABSENT)[1]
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
    content(matches).named as i32
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_matches_name(matches: Value, index: u32) -> Owned {
    content(matches).names()[index as usize].clone()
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

#[unsafe(no_mangle)]
pub extern "C" fn morph_matches_put(matches: Value, text: Str, index: u32, replacement: Str) {
    let matches = content(matches);
    if index == 0 {
        // A replacer that threw has left its part behind.
        matches.replaced.clear();
        matches.copied = 0;
    }
    let [start, end] = matches.group(index, 0);
    matches.replaced.push_units(text.units().slice(matches.copied, start as usize));
    matches.replaced.push_string(replacement);
    matches.copied = end as usize;
    string::check_length(matches.replaced.len()).unwrap_or_default();
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_matches_replaced(matches: Value, text: Str) -> Owned {
    let matches = content(matches);
    matches.replaced.push_units(text.units().slice(matches.copied, text.len()));
    let result = matches.replaced.finish().unwrap_or_default();
    if matches.replaced.len() > MAX_KEPT {
        matches.replaced = Builder::new();
    }
    result
}
