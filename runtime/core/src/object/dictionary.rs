//! The insertion-ordered table of an object that has outgrown shapes.

use alloc::vec;
use alloc::vec::Vec;

use super::guarded;
use super::key::Key;
use super::place::{Place, SlotRef};
use crate::{Owned, Value};

/// An attribute of the runtime's own: a function's `prototype` that has not been made yet.
pub(crate) const UNMADE: u8 = 0x80;

const ATTRIBUTES_SHIFT: u32 = 24;
const PLACE_MASK: u32 = (1 << ATTRIBUTES_SHIFT) - 1;

pub(crate) struct Entry {
    /// Counted. `undefined` once removed.
    pub key: Value,
    /// Counted. `undefined` while the value is still in a slot of the cell.
    value: Value,
    hash: u32,
    /// The attributes, above that slot's place.
    details: u32,
}

impl Entry {
    #[inline]
    pub fn attributes(&self) -> u8 {
        (self.details >> ATTRIBUTES_SHIFT) as u8
    }

    pub fn set_attributes(&mut self, attributes: u8) {
        guarded::note(self.hash, attributes);
        self.details = self.details & PLACE_MASK | u32::from(attributes) << ATTRIBUTES_SHIFT;
    }

    #[inline]
    pub fn slot(&mut self, object: Value) -> SlotRef {
        match Place(self.details & PLACE_MASK) {
            Place::NONE => SlotRef::dynamic(&raw mut self.value),
            place => place.locate(object),
        }
    }

    /// Drops the value, and leaves the cell's slot, which may be unable to hold the next one.
    pub fn vacate(&mut self, object: Value) {
        self.slot(object).write(Owned::UNDEFINED);
        self.details &= !PLACE_MASK;
    }
}

/// It holds counts that only [`Dictionary::visit`] can give back: dropping it releases nothing.
pub(crate) struct Dictionary {
    entries: Vec<Entry>,
    /// Positions in `entries` plus one, by hash with linear probing, at most half full.
    index: Vec<u32>,
    live: usize,
    /// Counted. Unused if the cell has a slot for its prototype.
    pub prototype: Value,
}

impl Dictionary {
    pub fn new(capacity: usize, prototype: Owned) -> Self {
        let capacity = (capacity + 1).max(4).next_power_of_two();
        let (entries, index) = (Vec::with_capacity(capacity), vec![0; 2 * capacity]);
        Self { entries, index, live: 0, prototype: prototype.into_raw() }
    }

    pub fn len(&self) -> usize {
        self.live
    }

    #[inline]
    pub fn find(&mut self, key: Key) -> Option<&mut Entry> {
        let mask = self.index.len() - 1;
        let mut probe = key.hash as usize;
        loop {
            let position = self.index[probe & mask].checked_sub(1)? as usize;
            let entry = &self.entries[position];
            if entry.hash == key.hash && key.matches(entry.key) {
                return Some(&mut self.entries[position]);
            }
            probe += 1;
        }
    }

    /// The key is absent.
    #[inline]
    pub fn insert(&mut self, key: Key, value: Owned, attributes: u8) {
        self.push(key, value.into_raw(), Place::NONE, attributes);
    }

    /// Lists a property whose value stays in the cell.
    pub fn insert_in_place(&mut self, key: Key, place: Place, attributes: u8) {
        self.push(key, Value::UNDEFINED, place, attributes);
    }

    fn push(&mut self, key: Key, value: Value, place: Place, attributes: u8) {
        if 2 * self.entries.len() == self.index.len() {
            self.rebuild();
        }
        let mask = self.index.len() - 1;
        let mut probe = key.hash as usize;
        // Taking over a removed entry's link keeps a key that comes and goes from lengthening its run.
        while let Some(position) = self.index[probe & mask].checked_sub(1)
            && !self.entries[position as usize].key.is_undefined()
        {
            probe += 1;
        }
        let mut entry =
            Entry { key: key.value.owned().into_raw(), value, hash: key.hash, details: place.0 };
        entry.set_attributes(attributes);
        self.entries.push(entry);
        self.index[probe & mask] = self.entries.len() as u32;
        self.live += 1;
    }

    #[inline(never)]
    fn rebuild(&mut self) {
        self.entries.retain(|entry| !entry.key.is_undefined());
        let capacity = (self.live + self.live / 2 + 4).next_power_of_two();
        self.index = vec![0; 2 * capacity];
        let mask = self.index.len() - 1;
        for (position, entry) in self.entries.iter().enumerate() {
            let mut probe = entry.hash as usize;
            while self.index[probe & mask] != 0 {
                probe += 1;
            }
            self.index[probe & mask] = position as u32 + 1;
        }
    }

    pub fn remove(&mut self, object: Value, key: Key) {
        if let Some(entry) = self.find(key) {
            entry.vacate(object);
            drop(Owned::adopt(core::mem::take(&mut entry.key)));
            self.live -= 1;
            // Listing the keys must not cost what the table once held.
            if self.entries.len() > 4 * self.live + 32 {
                self.rebuild();
            }
        }
    }

    /// In order of insertion.
    pub fn entries(&mut self) -> impl Iterator<Item = &mut Entry> {
        self.entries.iter_mut().filter(|entry| !entry.key.is_undefined())
    }

    /// The array indices among the keys, ascending.
    pub fn indices(&mut self) -> Vec<u32> {
        let numbers = self.entries().filter_map(|entry| entry.key.as_number());
        let mut indices: Vec<u32> = numbers.map(|index| index as u32).collect();
        indices.sort_unstable();
        indices
    }

    /// Every value that it holds a count of.
    pub fn visit(&self, mut visitor: impl FnMut(Value)) {
        visitor(self.prototype);
        for entry in &self.entries {
            visitor(entry.key);
            visitor(entry.value);
        }
    }
}
