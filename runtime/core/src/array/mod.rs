//! Arrays. A dense one keeps its elements after the cell while they fit there, then in a block of its
//! own. A sparse one keeps them in its dictionary.

mod dense;
mod elements;
pub(crate) mod routines;
mod sparse;

use morph_abi::{Anchor, ArrayCell, Elements, Kind};

use crate::object::key::Key;
use crate::object::refusal::or_throw;
use crate::object::shape::{Integrity, Layout, LazyShape, Shape};
use crate::state::Pointer;
use crate::{Owned, Result, Thrown, Value, convert, error, heap, literal, object, program};

const CELL_SIZE: usize = size_of::<ArrayCell>();
/// The room that an empty array starts with, since most go on to get a few elements.
const STARTING_BYTES: usize = 32;

static VALUE_ARRAY: LazyShape = LazyShape::new();

/// A borrowed array. What only reads, and `store_dense`, also serve a typed array.
#[repr(transparent)]
#[derive(Clone, Copy, Debug)]
pub struct Array(Value);

/// An empty array with this header word and at least this capacity.
#[inline]
pub fn create_with_word(word: u32, capacity: u32) -> Owned {
    let element_size = Shape::of_word(word).elements.size() as usize;
    let bytes = if capacity == 0 {
        STARTING_BYTES
    } else {
        (capacity as usize * element_size).next_multiple_of(8)
    };
    let is_inline = CELL_SIZE + bytes <= heap::MAX_SMALL;
    let array = Array(heap::allocate_cell(CELL_SIZE + if is_inline { bytes } else { 0 }, word));
    let mut cell = array.cell();
    cell.dense = 0;
    cell.capacity = (bytes >> element_size.trailing_zeros()).min(u32::MAX as usize) as u32;
    cell.data = if is_inline { array.inline_data() } else { heap::allocate(bytes) };
    cell.beyond = 0;
    cell.front = 0;
    cell.extra = core::ptr::null_mut();
    Owned::adopt(array.0)
}

/// An empty array of dynamic values.
#[inline]
pub fn create(capacity: usize) -> Owned {
    let shape = VALUE_ARRAY.get(|| Layout {
        prototype: program::anchor(Anchor::ArrayPrototype),
        extra_offset: core::mem::offset_of!(ArrayCell, extra) as u32,
        ..Layout::new(Kind::Array, 0, 0)
    });
    create_with_word(shape.word, capacity as u32)
}

/// An array of these dynamic values.
#[inline]
pub fn from_values(values: impl IntoIterator<Item = Owned>) -> Owned {
    let values = values.into_iter();
    let array = create(values.size_hint().0);
    values.for_each(|value| Array(*array).push_dense(value));
    array
}

#[cold]
fn throw_invalid_length() -> Thrown {
    error::throw_range_error(&[&"Invalid array length"])
}

/// A value that is assigned to `length`.
pub(crate) fn to_length(value: Value) -> Result<u32> {
    let number = convert::to_number(value)?;
    if f64::from(number as u32) == number { Ok(number as u32) } else { Err(throw_invalid_length()) }
}

impl Array {
    /// The value is known to be an array or a typed array.
    #[inline]
    pub fn of(value: Value) -> Self {
        debug_assert!(value.is_array() || value.is_typed_array());
        Self(value)
    }

    #[inline]
    pub fn value(self) -> Value {
        self.0
    }

    #[inline]
    fn cell(self) -> Pointer<ArrayCell> {
        self.0.cell()
    }

    #[inline]
    fn shape(self) -> &'static Shape {
        Shape::of(self.0)
    }

    #[inline]
    pub fn elements(self) -> Elements {
        self.shape().elements
    }

    /// The first of [`Self::dense`] elements. It moves when the array grows or shifts.
    #[inline]
    pub fn data(self) -> *mut u8 {
        self.cell().data
    }

    #[inline]
    pub fn len(self) -> u32 {
        self.cell().dense + self.cell().beyond
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The length, or zero for a sparse array.
    #[inline]
    pub fn dense(self) -> u32 {
        self.cell().dense
    }

    #[inline]
    pub fn is_sparse(self) -> bool {
        self.cell().beyond != 0
    }

    /// Whether it is dense and nothing forbids changing it, which the `*_dense` methods require.
    #[inline]
    pub fn is_plain(self) -> bool {
        let shape = self.shape();
        shape.integrity == Integrity::Extensible && !shape.is_length_fixed && !self.is_sparse()
    }

    /// Whether it holds nothing but its dense elements.
    #[inline]
    pub(crate) fn is_bare(self) -> bool {
        self.cell().extra.is_null() && self.shape().counted.is_empty()
    }

    #[inline]
    pub fn has_dense(self, index: u32) -> bool {
        index < self.dense() && (self.0.is_typed_array() || !self.dense_element(index).is_hole())
    }

    /// The hole if the element is absent or encoded, or the index is outside the dense part.
    #[inline]
    pub fn dense_element(self, index: u32) -> Value {
        if index < self.dense() {
            elements::read(self.elements(), self.data(), index)
        } else {
            Value::HOLE
        }
    }

    /// The dense elements, holes included, if they are dynamic values. Valid until the array changes.
    #[inline]
    pub fn values<'a>(self) -> Option<&'a [Value]> {
        // SAFETY: `data` holds `dense` initialised elements, which are values here.
        (self.elements() == Elements::Value)
            .then(|| unsafe { program::slice(self.data().cast(), self.dense()) })
    }

    /// `array[index]`, with getters and prototypes.
    #[inline]
    pub fn get(self, index: u32) -> Result<Owned> {
        object::get(self.0, Value::number(index.into()))
    }

    /// Does `array[index] = value` if that is a plain store or append.
    #[inline]
    pub(crate) fn try_store(self, index: u32, value: Value) -> bool {
        let is_typed = self.0.is_typed_array();
        if !self.is_plain() || (is_typed && (!value.is_number() || self.elements().is_encoded())) {
            return false;
        }
        if index < self.dense() {
            self.store_dense(index, value.owned());
        } else if index == self.dense() && !is_typed {
            self.push_dense(value.owned());
        } else {
            return false;
        }
        true
    }

    /// Adds a last element, or an elision for the hole.
    #[inline]
    pub fn push(self, value: Owned) -> Result<()> {
        if !self.is_plain() {
            return self.push_slowly(*value);
        }
        self.push_dense(value);
        Ok(())
    }

    #[cold]
    fn push_slowly(self, value: Value) -> Result<()> {
        let length = self.len().checked_add(1).ok_or_else(throw_invalid_length)?;
        if value.is_hole() {
            return self.set_length(length);
        }
        object::set(self.0, Key::index(self.len()).value, value)
    }

    /// Removes and gives the last element, or `undefined`.
    #[inline]
    pub fn pop(self) -> Result<Owned> {
        if self.is_plain() && self.dense() != 0 {
            return Ok(self.pop_dense());
        }
        let last = self.len().saturating_sub(1);
        let element = self.get(last)?;
        object::delete(self.0, Key::index(last).value)?;
        self.set_length(last)?;
        Ok(element)
    }

    /// `array.length = length`.
    pub fn set_length(self, length: u32) -> Result<()> {
        let attempt = if self.shape().is_length_fixed {
            Err(object::refusal::Failure::ReadOnly)
        } else {
            self.resize(length)
        };
        or_throw(attempt, self.0, literal!("length"))
    }

    /// Appends a range that lies within the source, with its holes.
    pub fn append_range(self, source: Self, from: u32, to: u32) -> Result<()> {
        let start = self.len();
        let length = start.checked_add(to - from).ok_or_else(throw_invalid_length)?;
        if self.is_plain() && !source.is_sparse() {
            self.extend_dense(source, from, to);
            return Ok(());
        }
        for index in source.present_indices(from, to) {
            let element = source.get(index)?;
            object::set(self.0, Key::index(start + (index - from)).value, *element)?;
        }
        self.set_length(length)
    }
}
