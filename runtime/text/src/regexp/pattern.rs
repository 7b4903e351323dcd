//! Compiled patterns, and the choice of an engine for each search.

use alloc::vec::Vec;
use core::cell::OnceCell;

use morph_core::native::{self, Native};
use morph_core::{Global, Owned, Result, Str, Units, Value, error, keep_forever, string};
use morph_matcher::{Bounds, Cases, Program, Reach, Scratch, Search, Tables};
use regress::Flags;

use super::general::{General, latin1_members};
use super::subject::has_surrogates;

/// Each letter's position is its bit.
const FLAG_LETTERS: &[u8; 8] = b"dgimsuvy";
const CACHE_SIZE: usize = 256;

static CASES: Global<Cases> = Global::new(Cases::new());
static SCRATCH: Global<Scratch> = Global::new(Scratch::new());

#[derive(Default)]
pub struct Groups {
    pub numbered: usize,
    pub names: Vec<Owned>,
}

impl Groups {
    fn new<'a>(numbered: usize, names: impl Iterator<Item = &'a str>) -> Self {
        Self { numbered, names: names.map(string::from_str).collect() }
    }
}

pub struct Pattern {
    source: Owned,
    letters: Owned,
    flags: u8,
    options: Flags,
    program: Option<Program>,
    /// Where there is a program, this waits for a text beyond its reach.
    general: OnceCell<Option<General>>,
    /// Known by the first match.
    groups: OnceCell<Groups>,
}

impl Native for Pattern {
    fn visit(&self, visitor: &mut dyn FnMut(Value)) {
        visitor(*self.source);
        visitor(*self.letters);
        self.groups().iter().flat_map(|groups| &groups.names).for_each(|name| visitor(**name));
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

pub(super) fn compile_program(source: Units<'_>, options: Flags) -> Option<Program> {
    // With this flag, classes have a syntax of their own.
    if options.unicode_sets {
        return None;
    }
    let flags = morph_matcher::Flags {
        ignore_case: options.icase,
        multiline: options.multiline,
        dot_all: options.dot_all,
        unicode: options.unicode,
    };
    let units: Vec<u16> = source.iter().collect();
    let latin1_members = &|atom: &[u16]| latin1_members(atom, options);
    Program::new(&units, flags, Tables { cases: CASES.borrow_mut(), latin1_members })
}

/// Appends the matches, or returns `false` if the text is beyond the program's reach.
#[inline]
pub(super) fn run(program: &Program, text: Str, search: Search, bounds: &mut Vec<Bounds>) -> bool {
    match (text.units(), program.reach()) {
        (Units::Latin1(units), _) => program.search(units, search, SCRATCH.borrow_mut(), bounds),
        (Units::Wide(_), Reach::Latin1) => return false,
        (Units::Wide(_), Reach::NoSurrogates) if has_surrogates(text) => return false,
        (Units::Wide(units), _) => program.search(units, search, SCRATCH.borrow_mut(), bounds),
    }
    true
}

impl Pattern {
    #[inline(never)]
    fn compile(source: Str, letters: Str) -> Result<Self> {
        let mut options = Flags::new(letters.units().iter().map(u32::from));
        let Some(flags) =
            parse_flags(letters.units()).filter(|_| !(options.unicode && options.unicode_sets))
        else {
            let start = "Invalid flags supplied to RegExp constructor '";
            return Err(error::throw_syntax_error(&[&start, &letters, &"'"]));
        };
        options.unicode |= options.unicode_sets;
        let program = compile_program(source.units(), options);
        let (mut general, mut groups) = (OnceCell::new(), OnceCell::new());
        if let Some(program) = &program {
            groups = Groups::new(program.group_count(), program.names()).into();
        } else {
            let engine = General::new(source.units(), options).map_err(|reason| {
                let start = "Invalid regular expression: /";
                error::throw_syntax_error(&[&start, &source, &"/", &letters, &": ", &&*reason])
            })?;
            general = Some(engine).into();
        }
        let (source, letters) = (source.owned(), letters.owned());
        Ok(Self { source, letters, flags, options, program, general, groups })
    }

    #[inline]
    pub fn groups(&self) -> Option<&Groups> {
        self.groups.get()
    }

    /// Appends, for each match: the whole, the numbered groups, then one group for each name.
    #[inline]
    pub fn search(&self, text: Str, search: Search, bounds: &mut Vec<Bounds>) {
        if !self.program.as_ref().is_some_and(|program| run(program, text, search, bounds)) {
            self.search_generally(text, search, bounds);
        }
    }

    #[inline(never)]
    fn search_generally(&self, text: Str, search: Search, bounds: &mut Vec<Bounds>) {
        let compile = || General::new(Str::of(*self.source).units(), self.options).ok();
        let Some(general) = self.general.get_or_init(compile) else {
            unreachable!("a pattern that has a program is valid");
        };
        if let Some(first) = general.search(text, search, bounds) {
            let names = first.named_groups().map(|(name, _)| name);
            self.groups.get_or_init(|| Groups::new(first.captures.len(), names));
        }
    }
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
