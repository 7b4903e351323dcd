//! The insertion-ordered hash table behind `Map` and `Set`.
//!
//! Entries lie in a vector in insertion order, chained from buckets. Deleting one leaves a gap, which
//! the next rebuild closes. A small table has no buckets, and is searched from the start.
//!
//! An iterator is only the serial number of the last entry that it saw, so the table keeps no list
//! of iterators: see [`serials`].

mod key;
mod serials;
pub(crate) mod symbols;
#[cfg(test)]
mod tests;

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use core::mem;

use morph_core::native::{self, Native};
use morph_core::{Owned, Value};

use key::Key;
use serials::Serials;

/// Ends a chain. It lies beyond every vector of entries, so one test serves as the bounds check too.
const END: u32 = u32::MAX;
const FIRST_CAPACITY: usize = 4;
/// The largest capacity without buckets.
const SMALL_CAPACITY: usize = 8;

struct Entry {
    /// The hole, once deleted.
    key: Owned,
    value: Owned,
    hash: u32,
    next: u32,
}

impl Entry {
    fn is_live(&self) -> bool {
        !self.key.is_hole()
    }
}

#[derive(Default)]
pub struct Table {
    entries: Vec<Entry>,
    /// A power of two in length, or empty.
    buckets: Box<[u32]>,
    live: u32,
    /// No live entry precedes it, so a table used as a queue finds its oldest entry at once.
    first_live: u32,
    serials: Serials,
    /// Only in a weak table. It is here because the compiler may drop a field that nothing reads.
    pub(crate) membership: Owned,
}

impl Native for Table {
    fn visit(&self, visitor: &mut dyn FnMut(Value)) {
        visitor(*self.membership);
        for (key, value) in self.iter() {
            visitor(key);
            visitor(value);
        }
    }
}

impl Table {
    /// The table in a Map's or Set's `#table`, or `None` for any other value.
    pub fn of<'a>(cell: Value) -> Option<&'a Self> {
        native::downcast::<Self>(cell).map(|table| &*table)
    }

    pub fn len(&self) -> usize {
        self.live as usize
    }

    pub fn is_empty(&self) -> bool {
        self.live == 0
    }

    /// Keys and values in insertion order. The values of a Set are `undefined`.
    pub fn iter(&self) -> impl Iterator<Item = (Value, Value)> {
        let live = self.entries.iter().filter(|entry| entry.is_live());
        live.map(|entry| (*entry.key, *entry.value))
    }

    /// The high bits of a hash are its best.
    #[inline]
    fn bucket(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.buckets.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    fn search(&self, hash: u32, matches: impl Fn(&Entry) -> bool) -> Option<usize> {
        let Some(&head) = self.buckets.get(self.bucket(hash)) else {
            return self.entries.iter().position(matches);
        };
        let mut position = head as usize;
        loop {
            let entry = self.entries.get(position)?;
            if matches(entry) {
                return Some(position);
            }
            position = entry.next as usize;
        }
    }

    #[inline(always)]
    fn find(&self, key: Key) -> Option<usize> {
        if key.is_identity {
            return self.search(key.hash, |entry| *entry.key == key.value);
        }
        self.search(key.hash, |entry| entry.hash == key.hash && key.has_content_of(*entry.key))
    }

    #[inline]
    pub fn get(&self, key: Value) -> Option<Value> {
        self.find(Key::new(key)).map(|position| *self.entries[position].value)
    }

    #[inline]
    pub fn set(&mut self, key: Value, value: Value) {
        let key = Key::new(key);
        if let Some(position) = self.find(key) {
            self.entries[position].value = value.owned();
            return;
        }
        if self.entries.len() == self.entries.capacity() {
            self.make_room();
        }
        let (bucket, position) = (self.bucket(key.hash), self.entries.len() as u32);
        let next = self.buckets.get_mut(bucket).map_or(END, |head| mem::replace(head, position));
        let hash = key.hash;
        self.entries.push(Entry { key: key.value.owned(), value: value.owned(), hash, next });
        self.live += 1;
    }

    /// Whether the key was there.
    #[inline]
    pub fn delete(&mut self, key: Value) -> bool {
        let Some(position) = self.find(Key::new(key)) else { return false };
        self.unlink(position);
        let entry = &mut self.entries[position];
        entry.key = Owned::adopt(Value::HOLE);
        entry.value = Owned::UNDEFINED;
        self.live -= 1;
        let capacity = self.entries.capacity();
        if capacity > 4 * SMALL_CAPACITY && self.len() < capacity / 8 {
            self.rebuild(capacity / 4);
        }
        true
    }

    pub fn clear(&mut self) {
        self.serials.close_gaps(self.entries.len(), core::iter::empty());
        self.entries.clear();
        self.live = 0;
        self.rebuild(self.entries.capacity().min(SMALL_CAPACITY));
    }

    #[inline]
    fn unlink(&mut self, position: usize) {
        let Entry { hash, next, .. } = self.entries[position];
        let bucket = self.bucket(hash);
        let Some(mut link) = self.buckets.get_mut(bucket) else { return };
        while *link as usize != position {
            let previous = *link as usize;
            link = &mut self.entries[previous].next;
        }
        *link = next;
    }

    #[inline(never)]
    fn make_room(&mut self) {
        let capacity = self.entries.capacity();
        let is_mostly_gaps = self.len() <= capacity / 2;
        self.rebuild(if is_mostly_gaps { capacity.max(FIRST_CAPACITY) } else { capacity * 2 });
    }

    #[inline(never)]
    fn rebuild(&mut self, capacity: usize) {
        if self.len() < self.entries.len() {
            let positions = 0..self.entries.len();
            let survivors = positions.filter(|&position| self.entries[position].is_live());
            self.serials.close_gaps(self.entries.len(), survivors);
            self.entries.retain(Entry::is_live);
        }
        self.first_live = 0;
        self.entries.shrink_to(capacity);
        self.entries.reserve_exact(capacity - self.entries.len());

        let bucket_count = if capacity <= SMALL_CAPACITY { 0 } else { 2 * capacity };
        if self.buckets.len() == bucket_count {
            self.buckets.fill(END);
        } else {
            self.buckets = vec![END; bucket_count].into_boxed_slice();
        }
        if bucket_count > 0 {
            for position in 0..self.entries.len() {
                let bucket = self.bucket(self.entries[position].hash);
                let next = mem::replace(&mut self.buckets[bucket], position as u32);
                self.entries[position].next = next;
            }
        }
    }

    /// The serial number of the first live entry that has at least this one.
    #[inline]
    pub fn next_serial(&mut self, from: u64) -> Option<u64> {
        let first_live = self.first_live as usize;
        let start = self.serials.position(from).max(first_live);
        let position = start + self.entries.get(start..)?.iter().position(Entry::is_live)?;
        if start == first_live {
            self.first_live = position as u32;
        }
        Some(self.serials.hand_out(position))
    }

    /// The key and value of the entry that `next_serial` just named.
    #[inline]
    pub fn entry(&self, serial: u64) -> (Value, Value) {
        let entry = self.entries.get(self.serials.position(serial));
        entry.map_or_else(Default::default, |entry| (entry.key.filled(), *entry.value))
    }
}
