//! Where a property's value is stored, and how.

use morph_abi::{SLOT_SIZE, Slot};

use crate::state::Pointer;
use crate::{Owned, Value};

/// A slot in any object of one shape, packed for the caches. The low bits hold the [`Slot`] and the
/// overflow flag; then comes the byte offset. An overflow slot has `extra_offset` in its high half.
#[repr(transparent)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Place(pub u32);

const INT: u32 = 1;
const FLOAT: u32 = 2;
const OVERFLOW: u32 = 4;
const TAGS: u32 = SLOT_SIZE - 1;

impl Place {
    /// No slot has this place, since the header is there.
    pub const NONE: Self = Self(0);

    pub fn inline(offset: u32, slot: Slot) -> Self {
        match slot {
            Slot::Value => Self(offset),
            Slot::Int => Self(offset | INT),
            Slot::Float => Self(offset | FLOAT),
        }
    }

    pub fn overflow(extra_offset: u32, index: u32) -> Self {
        Self(extra_offset << 16 | (index * SLOT_SIZE) | OVERFLOW)
    }

    /// The offset of the pointer to the overflow slots, and the index among them.
    #[inline]
    pub fn as_overflow(self) -> Option<(u32, u32)> {
        (self.0 & OVERFLOW != 0).then_some((self.0 >> 16, (self.0 & 0xFFFF) / SLOT_SIZE))
    }

    #[inline]
    pub fn locate(self, object: Value) -> SlotRef {
        let address = match self.as_overflow() {
            None => object.at(self.0 & !TAGS),
            Some((extra_offset, index)) => {
                Pointer::new(object.at::<*mut Value>(extra_offset).wrapping_add(index as usize))
            }
        };
        SlotRef { address, number_tag: self.0 & (INT | FLOAT) }
    }
}

/// One object's slot. It is valid until the object gains or loses a property.
#[derive(Clone, Copy)]
pub(crate) struct SlotRef {
    address: Pointer<Value>,
    number_tag: u32,
}

impl SlotRef {
    #[inline]
    pub fn dynamic(address: *mut Value) -> Self {
        Self { address: Pointer::new(address), number_tag: 0 }
    }

    #[inline]
    pub fn read(self) -> Value {
        let word = *self.address;
        match self.number_tag {
            0 => word,
            INT => Value::number(word.bits() as i64 as f64),
            _ => Value::number(f64::from_bits(word.bits())),
        }
    }

    #[inline]
    pub fn write(mut self, value: Owned) {
        if self.number_tag == 0 {
            let old = core::mem::replace(&mut *self.address, value.into_raw());
            return drop(Owned::adopt(old));
        }
        let number = value.as_number().unwrap_or(f64::NAN);
        let bits = if self.number_tag == INT { number as i64 as u64 } else { number.to_bits() };
        *self.address = Value::from_bits(bits);
    }
}
