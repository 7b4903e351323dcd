//! Strings: immutable, Latin-1 or UTF-16. A wide string may hold nothing but Latin-1 units.
//!
//! A heap string keeps its units after the cell, or is a view into an owner, or is a rope. An owner
//! is another string, or a buffer: a string cell that programs never see, whose `length` is what has
//! been used and whose `hash` is its capacity.

mod builder;
pub(crate) mod concat;
pub(crate) mod intern;
mod units;

use core::cmp::Ordering;
use core::mem::MaybeUninit;

pub use builder::Builder;
pub use concat::{concat, concat_all};
pub use intern::{Literal, intern, intern_units};
use morph_abi::string_flag::{INTERNED, ROPE, WIDE};
use morph_abi::{Header, IMMORTAL, Kind, StringCell};
pub use units::Units;

use crate::state::Pointer;
use crate::{Global, Owned, Result, Thrown, Value, error, heap};

/// V8's limit, in code units.
pub const MAX_LENGTH: usize = (1 << 29) - 24;

/// The cell came from `malloc`.
const LARGE: u32 = 1 << 11;
/// The units belong to the cell in `first`.
const VIEW: u32 = 1 << 12;
const BUFFER: u32 = 1 << 13;
/// It is interned, and compiled code uses it as a literal: like a static cell, it is not counted.
const PINNED: u32 = 1 << 14;

const HEAD_SIZE: usize = size_of::<StringCell>();
const VIEW_SIZE: usize = HEAD_SIZE + size_of::<Value>();
/// A shorter slice is cheaper to copy than to share.
const MIN_VIEW_LENGTH: usize = 48;

/// A view ends after `first`. A rope has both halves.
#[repr(C)]
struct LinkedCell {
    string: StringCell,
    first: Value,
    second: Value,
}

const fn static_cell(units: *const u8, length: usize, flags: u32) -> StringCell {
    let header = Header { count: IMMORTAL, word: Kind::String as u32 | flags };
    StringCell { header, length: length as u32, hash: 0, units }
}

static LATIN1: [u8; 256] = {
    let mut units = [0; 256];
    let mut unit = 0;
    while unit < 256 {
        units[unit] = unit as u8;
        unit += 1;
    }
    units
};

#[unsafe(export_name = "morph_unit_strings")]
static UNIT_STRINGS: Global<MaybeUninit<[StringCell; 256]>> = Global::new(MaybeUninit::zeroed());

/// Runs at the start: as data, the cells and their relocations would add 12 KB to every program.
pub(crate) fn install_unit_strings() {
    for unit in &LATIN1 {
        *unit_string(*unit).cell() = static_cell(unit, 1, INTERNED);
    }
}

static EMPTY: Global<StringCell> = Global::new(static_cell(LATIN1.as_ptr(), 0, 0));

/// A borrowed string. C symbols may take it where the manifest says `value`.
#[repr(transparent)]
#[derive(Clone, Copy, Debug)]
pub struct Str(Value);

impl Str {
    /// The value is known to be a string.
    #[inline]
    pub fn of(value: Value) -> Self {
        debug_assert!(value.is_string());
        Self(value)
    }

    #[inline]
    pub fn value(self) -> Value {
        self.0
    }

    #[inline]
    pub fn owned(self) -> Owned {
        self.0.header().count += 1;
        Owned::adopt(self.0)
    }

    #[inline]
    fn cell(self) -> Pointer<StringCell> {
        self.0.cell()
    }

    #[inline]
    fn links(self) -> Pointer<Value> {
        self.0.at(HEAD_SIZE as u32)
    }

    /// The owner of a view, or the left half of a rope.
    #[inline]
    fn first(self) -> Self {
        Self(*self.links())
    }

    #[inline]
    fn second(self) -> Self {
        Self(self.0.cell::<LinkedCell>().second)
    }

    #[inline]
    fn has(self, flags: u32) -> bool {
        self.0.word() & flags != 0
    }

    #[inline]
    pub fn len(self) -> usize {
        self.cell().length as usize
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn is_wide(self) -> bool {
        self.has(WIDE)
    }

    #[inline]
    pub fn is_interned(self) -> bool {
        self.has(INTERNED)
    }

    /// The code units, which stay in place for as long as the string lives. It flattens a rope.
    #[inline]
    pub fn units<'a>(self) -> Units<'a> {
        if self.has(ROPE) {
            concat::flatten(self);
        }
        let (units, length) = (self.cell().units, self.len());
        // SAFETY: a flat string has `length` units of the width that its flag gives.
        unsafe {
            if self.is_wide() {
                Units::Wide(core::slice::from_raw_parts(units.cast(), length))
            } else {
                Units::Latin1(core::slice::from_raw_parts(units, length))
            }
        }
    }

    /// Never zero, and the same for equal strings of either width.
    #[inline]
    pub fn hash(self) -> u32 {
        match self.cell().hash {
            0 => self.compute_hash(),
            hash => hash,
        }
    }

    #[inline(never)]
    fn compute_hash(self) -> u32 {
        let hash = self.units().hash();
        self.cell().hash = hash;
        hash
    }

    #[inline]
    pub fn equals(self, other: Self) -> bool {
        if self.0 == other.0 {
            return true;
        }
        if self.len() != other.len() || self.0.word() & other.0.word() & INTERNED != 0 {
            return false;
        }
        self.units() == other.units()
    }

    /// Whether it is this ASCII text.
    #[inline]
    pub fn is(self, text: &str) -> bool {
        self.len() == text.len() && self.units() == Units::Latin1(text.as_bytes())
    }

    /// By code units.
    #[inline]
    pub fn compare(self, other: Self) -> Ordering {
        self.units().compare(other.units())
    }

    /// For `start <= end <= len()`. It copies, unless the slice is much of what it would keep alive.
    #[inline]
    pub fn substring(self, start: usize, end: usize) -> Owned {
        let units = self.units().slice(start, end);
        if units.len() == self.len() {
            return self.owned();
        }
        if units.len() >= MIN_VIEW_LENGTH {
            let owner = if self.has(VIEW) { self.first() } else { self };
            if units.len() >= owner.len() / 4 || owner.0.is_immortal() {
                return view(owner.owned(), units.as_ptr(), units.len());
            }
        }
        from_units(units)
    }

    /// The cells that it holds.
    #[inline]
    pub(crate) fn visit(self, mut visitor: impl FnMut(Value)) {
        if self.has(VIEW | ROPE) {
            visitor(self.first().0);
            if self.has(ROPE) {
                visitor(self.second().0);
            }
        }
    }

    pub(crate) fn pin(self) {
        self.cell().header.word |= PINNED;
        self.cell().header.count = IMMORTAL;
    }

    /// Frees the cell alone.
    #[inline]
    pub(crate) fn free(self) {
        if self.is_interned() {
            if self.has(PINNED) {
                return self.pin();
            }
            intern::forget(self);
        }
        heap::free_cell(self.0, self.has(LARGE));
    }

    /// The owner, if the cell is a view that is not interned.
    #[inline]
    pub(crate) fn owner_of_plain_view(cell: Value) -> Option<Value> {
        (cell.word() & !WIDE == Kind::String as u32 | VIEW).then(|| Self(cell).first().0)
    }

    /// Whether freeing it is no more than returning a small block.
    #[inline]
    pub(crate) fn is_leaf(word: u32) -> bool {
        word & !WIDE == Kind::String as u32
    }
}

/// A string whose units the caller writes before anything reads them.
#[inline]
fn allocate(length: usize, is_wide: bool) -> Str {
    let size = HEAD_SIZE + (length << usize::from(is_wide));
    let flags = if is_wide { WIDE } else { 0 } | if size > heap::MAX_SMALL { LARGE } else { 0 };
    let string = Str(heap::allocate_cell(size, Kind::String as u32 | flags));
    let mut cell = string.cell();
    cell.length = length as u32;
    cell.hash = 0;
    cell.units = string.links().as_ptr().cast();
    string
}

#[inline]
fn view(owner: Owned, units: *const u8, length: usize) -> Owned {
    let word = Kind::String as u32 | VIEW | (owner.word() & WIDE);
    let string = Str(heap::allocate_cell(VIEW_SIZE, word));
    let mut cell = string.cell();
    cell.length = length as u32;
    cell.hash = 0;
    cell.units = units;
    *string.links() = owner.into_raw();
    Owned::adopt(string.0)
}

#[inline]
pub fn empty() -> Owned {
    Str(Value::from_cell(EMPTY.as_ptr())).owned()
}

#[inline]
pub(crate) fn unit_string(unit: u8) -> Str {
    Str(Value::from_cell(UNIT_STRINGS.as_ptr().cast::<StringCell>().wrapping_add(unit.into())))
}

#[inline]
pub fn from_unit(unit: u16) -> Owned {
    match u8::try_from(unit) {
        Ok(unit) => unit_string(unit).owned(),
        Err(_) => from_utf16(&[unit]),
    }
}

/// The constructors take at most [`MAX_LENGTH`] units: see [`check_length`].
#[inline]
pub fn from_latin1(units: &[u8]) -> Owned {
    match *units {
        [] => empty(),
        [unit] => unit_string(unit).owned(),
        _ => {
            let string = allocate(units.len(), false);
            // SAFETY: the new string has room for exactly these units.
            unsafe { Units::Latin1(units).write(string.cell().units.cast_mut(), false) };
            Owned::adopt(string.0)
        }
    }
}

/// The result is Latin-1 if it can be.
pub fn from_utf16(units: &[u16]) -> Owned {
    if units.iter().any(|&unit| unit > 0xFF) {
        return fill_utf16(units.len(), |target| target.copy_from_slice(units));
    }
    fill_latin1(units.len(), |target| {
        for (narrow, &unit) in target.iter_mut().zip(units) {
            *narrow = unit as u8;
        }
    })
}

#[inline]
pub fn from_units(units: Units<'_>) -> Owned {
    match units {
        Units::Latin1(units) => from_latin1(units),
        Units::Wide(units) => from_utf16(units),
    }
}

pub fn from_str(text: &str) -> Owned {
    if text.is_ascii() {
        return from_latin1(text.as_bytes());
    }
    from_utf16(&text.encode_utf16().collect::<alloc::vec::Vec<_>>())
}

/// A string of a known length, written in place. `fill` sets every unit, and reads none before it.
#[inline]
pub fn fill_latin1(length: usize, fill: impl FnOnce(&mut [u8])) -> Owned {
    let string = allocate(length, false);
    // SAFETY: the new string has room for this many units, and nothing else refers to it.
    fill(unsafe { core::slice::from_raw_parts_mut(string.cell().units.cast_mut(), length) });
    canonical(string)
}

/// Like [`fill_latin1`].
#[inline]
pub fn fill_utf16(length: usize, fill: impl FnOnce(&mut [u16])) -> Owned {
    let string = allocate(length, true);
    // SAFETY: the new string has room for this many units, and nothing else refers to it.
    fill(unsafe { core::slice::from_raw_parts_mut(string.cell().units.cast_mut().cast(), length) });
    canonical(string)
}

/// Takes a fresh string, and keeps the rule that each string of one Latin-1 unit has one cell.
#[inline]
fn canonical(fresh: Str) -> Owned {
    let owned = Owned::adopt(fresh.0);
    if fresh.len() == 1
        && let Ok(unit) = u8::try_from(fresh.units().at(0))
    {
        return unit_string(unit).owned();
    }
    owned
}

/// Throws `RangeError` for a length that no string can have.
#[inline]
pub fn check_length(length: usize) -> Result<()> {
    if length > MAX_LENGTH { Err(throw_invalid_length()) } else { Ok(()) }
}

#[cold]
fn throw_invalid_length() -> Thrown {
    error::throw_range_error(&[&"Invalid string length"])
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_string_equal(left: Str, right: Str) -> bool {
    left.equals(right)
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_string_compare(left: Str, right: Str) -> i32 {
    left.compare(right) as i32
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_string_flatten(string: Str) {
    string.units();
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_string_from_unit(unit: u32) -> Owned {
    from_unit(unit as u16)
}
