//! The block of a dense array.

use core::ptr;

use morph_abi::Elements;

use super::{Array, CELL_SIZE, elements};
use crate::{Owned, Value, heap};

const MIN_GROWN_CAPACITY: usize = 8;

/// A removed element, as programs see it.
#[inline]
fn taken(element: Value) -> Owned {
    Owned::adopt(element.filled())
}

impl Array {
    #[inline]
    pub(super) fn inline_data(self) -> *mut u8 {
        self.0.at::<u8>(CELL_SIZE as u32).as_ptr()
    }

    #[inline]
    fn bytes(self, count: u32) -> usize {
        count as usize * self.elements().size() as usize
    }

    #[inline]
    fn address(self, index: u32) -> *mut u8 {
        self.data().wrapping_add(self.bytes(index))
    }

    /// The start and size of the elements' own block, unless they are in the cell. No such block can
    /// start where a cell ends, since cells have pages to themselves.
    #[inline(always)]
    fn own_block(self) -> Option<(*mut u8, usize)> {
        let cell = self.cell();
        if cell.data == self.inline_data() {
            return None;
        }
        let start = cell.data.wrapping_sub(self.bytes(cell.front));
        (start != self.inline_data())
            .then(|| (start, self.bytes(cell.front) + self.bytes(cell.capacity)))
    }

    /// Frees the block, whose elements have been released or moved.
    #[inline]
    pub(crate) fn free_block(self) {
        if let Some((start, size)) = self.own_block() {
            // SAFETY: the block was allocated with the size that `front` and `capacity` add up to.
            unsafe { heap::deallocate(start, size) };
        }
    }

    /// Leaves the array without elements or room for any.
    pub(super) fn abandon_block(self) {
        self.free_block();
        let mut cell = self.cell();
        cell.data = self.inline_data();
        cell.dense = 0;
        cell.capacity = 0;
        cell.front = 0;
    }

    /// Makes room for this many more elements.
    #[inline]
    pub fn reserve_dense(self, additional: u32) {
        if additional > self.cell().capacity - self.dense() {
            self.grow(self.dense() as usize + additional as usize);
        }
    }

    #[inline(never)]
    fn grow(self, needed: usize) {
        let mut cell = self.cell();
        let (element_size, used) = (self.bytes(1), self.bytes(cell.dense));
        let own_block = self.own_block();
        // Sliding back is paid for by the shifts that left the gap, if it is as large as the rest.
        let can_slide =
            cell.front >= cell.dense && cell.front as usize + cell.capacity as usize >= needed;
        if cell.front != 0 {
            let start = cell.data.wrapping_sub(self.bytes(cell.front));
            // SAFETY: both ranges lie in the block.
            unsafe { ptr::copy(cell.data, start, used) };
            cell.data = start;
            cell.capacity += core::mem::take(&mut cell.front);
            if can_slide {
                return;
            }
        }
        let capacity =
            (2 * cell.dense as usize).max(MIN_GROWN_CAPACITY).min(u32::MAX as usize).max(needed);
        let Ok(stored_capacity) = u32::try_from(capacity) else { heap::out_of_memory() };
        // SAFETY: `own_block` gives the size of the allocation, and the new one holds what is used.
        cell.data = unsafe {
            match own_block {
                Some((start, size)) => heap::reallocate(start, size, capacity * element_size),
                None => {
                    let block = heap::allocate(capacity * element_size);
                    ptr::copy_nonoverlapping(cell.data, block, used);
                    block
                }
            }
        };
        cell.capacity = stored_capacity;
    }

    /// Replaces an element below [`Self::dense`]. For a typed array, the value is a number.
    #[inline]
    pub fn store_dense(self, index: u32, value: Owned) {
        debug_assert!(index < self.dense());
        let kind = self.elements();
        let old =
            if kind == Elements::Value { self.dense_element(index) } else { Value::UNDEFINED };
        elements::write(kind, self.data(), index, value.into_raw());
        drop(Owned::adopt(old));
    }

    #[inline]
    pub fn push_dense(self, value: Owned) {
        self.reserve_dense(1);
        elements::write(self.elements(), self.data(), self.dense(), value.into_raw());
        self.cell().dense += 1;
    }

    /// The array is not empty.
    #[inline]
    pub fn pop_dense(self) -> Owned {
        let last = self.dense_element(self.dense() - 1);
        self.cell().dense -= 1;
        taken(last)
    }

    /// Removes the first element of an array that is not empty, in constant time.
    #[inline]
    pub fn shift_dense(self) -> Owned {
        let first = self.dense_element(0);
        self.advance(1);
        taken(first)
    }

    #[inline]
    fn advance(self, count: u32) {
        let mut cell = self.cell();
        cell.data = self.address(count);
        cell.front += count;
        cell.capacity -= count;
        cell.dense -= count;
    }

    /// Replaces `removed` elements at `start`, which lie within the array, with `inserted` holes.
    pub fn splice_dense(self, start: u32, removed: u32, inserted: u32) {
        self.release_range(start, start + removed);
        let tail = self.dense() - start - removed;
        let mut cell = self.cell();
        if start == 0 && inserted <= removed {
            self.advance(removed - inserted);
        } else if start == 0 && inserted - removed <= cell.front {
            let count = inserted - removed;
            cell.data = cell.data.wrapping_sub(self.bytes(count));
            cell.front -= count;
            cell.capacity += count;
            cell.dense += count;
        } else {
            self.reserve_dense(inserted.saturating_sub(removed));
            // SAFETY: the tail lies in the block before the move, and after it thanks to the reservation.
            unsafe {
                ptr::copy(
                    self.address(start + removed),
                    self.address(start + inserted),
                    self.bytes(tail),
                )
            };
            cell.dense = start + inserted + tail;
        }
        elements::fill_holes(self.elements(), self.data(), start..start + inserted);
    }

    /// Drops the last elements, or adds holes.
    pub fn resize_dense(self, length: u32) {
        let dense = self.dense();
        if length > dense {
            self.reserve_dense(length - dense);
            elements::fill_holes(self.elements(), self.data(), dense..length);
        } else {
            self.release_range(length, dense);
        }
        self.cell().dense = length;
    }

    fn release_range(self, from: u32, to: u32) {
        if let Some(values) = self.values() {
            values[from as usize..to as usize].iter().for_each(|&value| drop(Owned::adopt(value)));
        }
    }

    /// Appends a range of a dense source, which may be this array.
    pub(super) fn extend_dense(self, source: Self, from: u32, to: u32) {
        let (start, count) = (self.dense(), to - from);
        self.reserve_dense(count);
        if self.elements() != source.elements() {
            return (from..to)
                .for_each(|index| self.push_dense(source.dense_element(index).owned()));
        }
        if let Some(values) = source.values() {
            values[from as usize..to as usize]
                .iter()
                .for_each(|value| core::mem::forget(value.owned()));
        }
        // SAFETY: the room was reserved before the source's address was taken, and lies past its range.
        unsafe {
            ptr::copy_nonoverlapping(source.address(from), self.address(start), self.bytes(count))
        };
        self.cell().dense += count;
    }
}
