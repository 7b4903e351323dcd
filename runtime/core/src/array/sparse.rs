//! The changes that may take an array between dense and sparse.

use alloc::vec::Vec;

use morph_abi::attribute;

use super::Array;
use crate::object::key::Key;
use crate::object::refusal::{Attempt, Failure};
use crate::object::shape::Integrity;
use crate::object::storage;
use crate::{Owned, Result, Value};

/// The longest array of holes that setting `length` makes.
const MAX_HOLEY_LENGTH: u32 = 64 << 20;
/// A store may leave this many holes, or four for each element, and keep the array dense.
const MAX_GAP: u32 = 1 << 16;
/// A sparse array turns dense once one element in this many is present.
const DENSE_RATIO: usize = 8;

impl Array {
    pub(crate) fn make_sparse(self) -> Result<()> {
        let dictionary = storage::dictionary(self.0)?;
        let (length, attributes) = (self.len(), self.shape().integrity.limit(attribute::PLAIN));
        for index in 0..self.dense() {
            let element = self.dense_element(index);
            if !element.is_hole() {
                dictionary.insert(Key::index(index), Owned::adopt(element), attributes);
            }
        }
        self.abandon_block();
        self.cell().beyond = length;
        Ok(())
    }

    /// Creates an element that is absent, in an array that is extensible.
    pub(crate) fn add_element(self, index: u32, value: Owned, attributes: u8) -> Attempt {
        if index >= self.len() && self.shape().is_length_fixed {
            return Err(Failure::LengthFixed);
        }
        let reach = self.dense().saturating_mul(5).min(MAX_HOLEY_LENGTH).max(self.dense());
        if !self.is_sparse()
            && attributes == attribute::PLAIN
            && index <= reach.saturating_add(MAX_GAP)
        {
            self.resize_dense(self.dense().max(index + 1));
            self.store_dense(index, value);
            return Ok(());
        }
        self.make_sparse()?;
        let dictionary = storage::dictionary(self.0)?;
        dictionary.insert(Key::index(index), value, attributes);
        self.cell().beyond = self.len().max(index + 1);
        // Testing at powers of two keeps the cost of testing constant for each element.
        if dictionary.len().is_power_of_two()
            && dictionary.len() * DENSE_RATIO >= self.len() as usize
        {
            self.try_make_dense()?;
        }
        Ok(())
    }

    fn try_make_dense(self) -> Result<()> {
        let dictionary = storage::dictionary(self.0)?;
        if dictionary
            .entries()
            .any(|entry| entry.key.is_number() && entry.attributes() != attribute::PLAIN)
        {
            return Ok(());
        }
        self.resize_dense(core::mem::take(&mut self.cell().beyond));
        for index in dictionary.indices() {
            let element = dictionary
                .find(Key::index(index))
                .map_or(Value::HOLE, |entry| entry.slot(self.0).read());
            self.store_dense(index, element.owned());
            dictionary.remove(self.0, Key::index(index));
        }
        Ok(())
    }

    /// Sets the length, though it be read-only. It stops above an element that cannot be deleted.
    pub(crate) fn resize(self, length: u32) -> Attempt {
        crate::cycles::safe_point();
        if length > self.len() && length > MAX_HOLEY_LENGTH.max(self.len().saturating_mul(2)) {
            self.make_sparse()?;
            self.cell().beyond = length;
            return Ok(());
        }
        let kept = if self.is_sparse() {
            self.truncate_sparse(length)?
        } else {
            self.truncate_dense(length)
        };
        kept.map_or(Ok(()), |index| Err(Failure::ElementFixed(index)))
    }

    fn truncate_dense(self, length: u32) -> Option<u32> {
        let is_sealed = self.shape().integrity >= Integrity::Sealed;
        let doomed = if is_sealed { length..self.dense() } else { 0..0 };
        let kept = doomed.rev().find(|&index| !self.dense_element(index).is_hole());
        self.resize_dense(kept.map_or(length, |index| index + 1));
        kept
    }

    fn truncate_sparse(self, length: u32) -> Result<Option<u32>> {
        let dictionary = storage::dictionary(self.0)?;
        for index in self.present_indices(length, self.len()).into_iter().rev() {
            let key = Key::index(index);
            if dictionary
                .find(key)
                .is_some_and(|entry| entry.attributes() & attribute::CONFIGURABLE == 0)
            {
                self.cell().beyond = index + 1;
                return Ok(Some(index));
            }
            dictionary.remove(self.0, key);
        }
        self.cell().beyond = length;
        Ok(None)
    }

    /// The indices of the elements in a range, ascending, at a cost that a sparse array's gaps do not raise.
    pub fn present_indices(self, from: u32, to: u32) -> Vec<u32> {
        match self.shape().dictionary(self.0).filter(|_| self.is_sparse()) {
            Some(dictionary) if to.saturating_sub(from) as usize > dictionary.len() => {
                let mut indices = dictionary.indices();
                indices.retain(|index| (from..to).contains(index));
                indices
            }
            Some(dictionary) => {
                (from..to).filter(|&index| dictionary.find(Key::index(index)).is_some()).collect()
            }
            None => (from..to).filter(|&index| !self.dense_element(index).is_hole()).collect(),
        }
    }
}
