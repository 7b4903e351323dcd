//! The weak table of interned strings. The first use seeds it with the program's literals.

use alloc::vec;
use alloc::vec::Vec;

use morph_abi::StringCell;
use morph_abi::string_flag::INTERNED;

use super::{Str, Units, VIEW, from_units, static_cell, unit_string};
use crate::{Global, Owned, Value, keep_forever, program};

/// Linear probing, at most half full; `undefined` marks a free slot.
struct Table {
    slots: Vec<Value>,
    count: usize,
}

static TABLE: Global<Table> = Global::new(Table { slots: Vec::new(), count: 0 });

impl Table {
    #[cold]
    fn seed(&mut self) {
        let literals = program::literals();
        self.slots = vec![Value::UNDEFINED; (2 * literals.len() + 64).next_power_of_two()];
        for &literal in literals {
            self.insert(Str::of(literal));
        }
    }

    fn find(&self, units: Units<'_>, hash: u32) -> Option<Str> {
        let mask = self.slots.len() - 1;
        let mut index = hash as usize & mask;
        while !self.slots[index].is_undefined() {
            let string = Str::of(self.slots[index]);
            if string.cell().hash == hash && string.units() == units {
                return Some(string);
            }
            index = (index + 1) & mask;
        }
        None
    }

    fn insert(&mut self, string: Str) {
        self.count += 1;
        if 2 * self.count > self.slots.len() {
            let grown = vec![Value::UNDEFINED; 2 * self.slots.len()];
            for old in core::mem::replace(&mut self.slots, grown) {
                if !old.is_undefined() {
                    self.place(Str::of(old));
                }
            }
        }
        self.place(string);
    }

    fn place(&mut self, string: Str) {
        let mask = self.slots.len() - 1;
        let mut index = string.hash() as usize & mask;
        while !self.slots[index].is_undefined() {
            index = (index + 1) & mask;
        }
        self.slots[index] = string.value();
    }

    /// Moves later members of the run back, so that no tombstone is needed.
    fn remove(&mut self, string: Str) {
        let mask = self.slots.len() - 1;
        let mut gap = string.hash() as usize & mask;
        while self.slots[gap] != string.value() {
            gap = (gap + 1) & mask;
        }
        let mut index = (gap + 1) & mask;
        while !self.slots[index].is_undefined() {
            let home = Str::of(self.slots[index]).hash() as usize;
            if index.wrapping_sub(home) & mask >= index.wrapping_sub(gap) & mask {
                self.slots[gap] = self.slots[index];
                gap = index;
            }
            index = (index + 1) & mask;
        }
        self.slots[gap] = Value::UNDEFINED;
        self.count -= 1;
    }
}

fn find_or_insert(units: Units<'_>, hash: u32, create: impl FnOnce() -> Owned) -> Owned {
    if units.len() == 1
        && let Ok(unit) = u8::try_from(units.at(0))
    {
        return unit_string(unit).owned();
    }
    if TABLE.borrow_mut().slots.is_empty() {
        TABLE.borrow_mut().seed();
    }
    if let Some(found) = TABLE.borrow_mut().find(units, hash) {
        return found.owned();
    }
    let created = create();
    let string = Str::of(*created);
    string.cell().hash = hash;
    string.cell().header.word |= INTERNED;
    TABLE.borrow_mut().insert(string);
    created
}

/// The one interned string with this text.
pub fn intern(string: Str) -> Owned {
    if string.is_interned() {
        return string.owned();
    }
    let units = string.units();
    // Keys live long, so one must not keep a larger string alive.
    let create = || if string.has(VIEW) { from_units(units) } else { string.owned() };
    find_or_insert(units, string.hash(), create)
}

/// Like [`intern`]; it allocates only for a new text.
pub fn intern_units(units: Units<'_>) -> Owned {
    find_or_insert(units, units.hash(), || from_units(units))
}

#[cold]
pub(super) fn forget(string: Str) {
    TABLE.borrow_mut().remove(string);
}

/// The static behind [`crate::literal!`].
pub struct Literal {
    cell: Global<StringCell>,
    interned: Global<Value>,
}

impl Literal {
    pub const fn new(text: &'static str) -> Self {
        assert!(text.is_ascii());
        let cell = static_cell(text.as_ptr(), text.len(), 0);
        Self { cell: Global::new(cell), interned: Global::new(Value::UNDEFINED) }
    }

    #[inline]
    pub fn get(&'static self) -> Value {
        if self.interned.get().is_undefined() {
            self.resolve();
        }
        self.interned.get()
    }

    #[cold]
    #[inline(never)]
    fn resolve(&'static self) {
        self.interned.set(keep_forever(intern(Str::of(Value::from_cell(self.cell.as_ptr())))));
    }
}

/// An ASCII text as an interned string [`Value`] that lasts for the run.
#[macro_export]
macro_rules! literal {
    ($text:expr) => {{
        static LITERAL: $crate::string::Literal = $crate::string::Literal::new($text);
        LITERAL.get()
    }};
}
