//! The objects that the runtime makes itself. All their slots are dynamic values.

use morph_abi::{AccessorPair, Anchor, Kind, MAX_SMALL_SIZE, SLOT_SIZE, attribute};

use super::key::Key;
use super::lookup::{Location, lookup};
use super::shape::{Budget, Layout, LazyShape, Shape};
use super::storage;
use crate::{Owned, Value, heap, program};

const EXTRA_OFFSET: u32 = 8;
const FIRST_SLOT: u32 = 16;
const MAX_INLINE: usize = ((MAX_SMALL_SIZE - FIRST_SLOT) / SLOT_SIZE) as usize;
/// Room for the fields of most classes.
const INSTANCE_SLOTS: u32 = 6;

static PLAIN_ROOTS: [LazyShape; MAX_INLINE + 1] = [const { LazyShape::new() }; MAX_INLINE + 1];
static INSTANCE_ROOT: LazyShape = LazyShape::new();
static ACCESSOR_PAIR: LazyShape = LazyShape::new();

/// An object of this shape whose slots all hold `undefined`.
#[inline]
fn allocate(shape: &Shape) -> Owned {
    let object = heap::allocate_cell(shape.size as usize, shape.word);
    // SAFETY: the cell has this size, and the header is left out.
    unsafe {
        object.at::<u8>(EXTRA_OFFSET).as_ptr().write_bytes(0, (shape.size - EXTRA_OFFSET) as usize)
    };
    if shape.overflow_count != 0 {
        storage::grow_overflow(object, EXTRA_OFFSET, 0, shape.overflow_count);
    }
    Owned::adopt(object)
}

/// The keys, in order, of objects that inherit from `Object.prototype`. It lasts for the run.
#[derive(Clone, Copy)]
pub struct PlainShape(&'static Shape);

impl PlainShape {
    /// No keys yet, and room in the cell for about this many.
    #[inline]
    pub fn empty(capacity: usize) -> Self {
        let capacity = capacity.min(MAX_INLINE);
        Self(PLAIN_ROOTS[capacity].get(|| Layout {
            prototype: program::anchor(Anchor::ObjectPrototype),
            extra_offset: EXTRA_OFFSET,
            ..Layout::new(Kind::Object, FIRST_SLOT + capacity as u32 * SLOT_SIZE, FIRST_SLOT)
        }))
    }

    /// The shape with one more string or symbol key. It is `None` for a repeated key, an array index,
    /// or when shapes have grown too many: [`from_entries`] handles those.
    #[inline]
    pub fn with_key(self, key: Value) -> Option<Self> {
        let key = Key::of(key)?;
        match self.0.known_addition(key, attribute::PLAIN) {
            None if self.0.find(key).is_none() => {
                self.0.with_field(key, attribute::PLAIN, Budget::DATA)
            }
            known => known,
        }
        .map(Self)
    }

    /// The keys are interned, and last for the run.
    #[inline]
    pub fn fields(self) -> &'static [super::Field] {
        &self.0.fields
    }

    /// An object with one value for each key.
    #[inline]
    pub fn instantiate(self, values: impl IntoIterator<Item = Owned>) -> Owned {
        let object = allocate(self.0);
        for (field, value) in self.0.fields.iter().zip(values) {
            field.place.locate(*object).write(value);
        }
        object
    }
}

/// `{}`, with room for about this many properties.
pub fn plain(capacity: usize) -> Owned {
    allocate(PlainShape::empty(capacity).0)
}

/// A plain object with these keys (strings, symbols or array indices) and values. A repeated key
/// keeps its first position and its last value.
pub fn from_entries(entries: impl ExactSizeIterator<Item = (Value, Owned)>) -> Owned {
    let object = plain(entries.len());
    for (key, value) in entries {
        initialize(*object, key, value, attribute::PLAIN);
    }
    object
}

/// An empty object that inherits from this object or `null`.
#[inline]
pub fn create(prototype: Value) -> Owned {
    let object = allocate(INSTANCE_ROOT.get(|| Layout {
        prototype_offset: FIRST_SLOT,
        extra_offset: EXTRA_OFFSET,
        spare_offset: FIRST_SLOT + SLOT_SIZE,
        ..Layout::new(Kind::Object, FIRST_SLOT + (1 + INSTANCE_SLOTS) * SLOT_SIZE, FIRST_SLOT)
    }));
    *object.at(FIRST_SLOT) = prototype.owned().into_raw();
    object
}

/// Gives a data property to an object or array that the runtime has just made, replacing the value
/// if the key is there. The key is a string or a symbol; on an object, it may be an array index.
pub fn initialize(object: Value, key: Value, value: Owned, attributes: u8) {
    let Some(key) = Key::of(key) else { unreachable!() };
    if let Some(Location::Slot(slot, _)) = lookup(object, key).map(|own| own.location) {
        return slot.write(value);
    }
    let added = storage::add(object, key, value, attributes, Budget::DATA);
    debug_assert!(added.is_ok(), "the runtime's own layouts can grow");
}

pub(super) fn accessor_pair(getter: Value, setter: Value) -> Owned {
    let size = size_of::<AccessorPair>();
    let shape = ACCESSOR_PAIR.get(|| Layout::new(Kind::Record, size as u32, SLOT_SIZE));
    let pair = heap::allocate_cell(size, shape.word);
    let mut cell = pair.cell::<AccessorPair>();
    cell.getter = getter.owned().into_raw().bits();
    cell.setter = setter.owned().into_raw().bits();
    Owned::adopt(pair)
}
