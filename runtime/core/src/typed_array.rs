//! Byte buffers, and the typed arrays that view them. [`crate::Array`] reads a view's elements.

use morph_abi::ArrayCell;

use crate::native::{self, Native};
use crate::state::Pointer;
use crate::{Array, Global, Owned, Result, Value, error, heap};

/// Zeroed bytes. They neither move nor go when the buffer shrinks or is detached, so compiled code
/// that has tested an index stays within them.
struct Bytes {
    data: *mut u8,
    length: usize,
    capacity: usize,
    is_detached: bool,
    /// The first of a list of typed arrays, or `undefined`. The list holds no counts.
    first_view: Value,
}

impl Native for Bytes {}

impl Drop for Bytes {
    fn drop(&mut self) {
        // The collector of cycles may free the bytes before their views.
        if self.first_view.is_cell() {
            view_of(self.first_view).previous = core::ptr::null_mut();
        }
        // SAFETY: `create_bytes` allocated this size, and large blocks of the heap are `malloc`'s.
        unsafe { heap::deallocate(self.data, self.capacity.max(1)) };
    }
}

/// A native cell of zeroed bytes. It throws `RangeError` if there is no memory for them.
pub fn create_bytes(length: usize) -> Result<Owned> {
    // SAFETY: the zeroed range is what was just allocated.
    let data = unsafe {
        if length <= heap::MAX_SMALL {
            let data = heap::allocate(length.max(1));
            data.write_bytes(0, length);
            data
        } else {
            heap::try_allocate_zeroed(length)
        }
    };
    if data.is_null() {
        return Err(error::throw_range_error(&[&"Array buffer allocation failed"]));
    }
    Ok(native::create(Bytes {
        data,
        length,
        capacity: length,
        is_detached: false,
        first_view: Value::UNDEFINED,
    }))
}

/// The content of a cell from [`create_bytes`]. The borrow must end before compiled code runs.
#[inline]
pub fn bytes<'a>(cell: Value) -> &'a mut [u8] {
    let bytes = native::get::<Bytes>(cell);
    // SAFETY: the cell owns this many initialised bytes, and the caller holds it alive.
    unsafe { core::slice::from_raw_parts_mut(bytes.data, bytes.length) }
}

/// Whether the value is a cell from [`create_bytes`].
pub fn is_bytes(value: Value) -> bool {
    native::downcast::<Bytes>(value).is_some()
}

/// Changes the length, to at most that which the bytes were created with, and updates their views.
pub fn resize(cell: Value, length: usize) {
    let bytes = native::get::<Bytes>(cell);
    bytes.length = length.min(bytes.capacity);
    let mut array = bytes.first_view;
    while array.is_cell() {
        let length = fitting_length(array).unwrap_or(0);
        let mut head = array.cell::<ArrayCell>();
        (head.dense, head.capacity) = (length, length);
        array = view(array).next;
    }
}

pub fn detach(cell: Value) {
    native::get::<Bytes>(cell).is_detached = true;
    resize(cell, 0);
}

pub fn is_detached(cell: Value) -> bool {
    native::get::<Bytes>(cell).is_detached
}

/// A typed array's length, or `None` if its range no longer lies within its buffer.
pub fn fitting_length(array: Value) -> Option<u32> {
    let view = view(array);
    let bytes = native::get::<Bytes>(view.bytes);
    let room = bytes.length.checked_sub(view.byte_offset).filter(|_| !bytes.is_detached)?;
    let most = (room / Array::of(array).elements().size() as usize).min(u32::MAX as usize) as u32;
    view.fixed_length.map_or(Some(most), |length| (length <= most).then_some(length))
}

/// Makes a typed array reach to the end of its buffer, wherever that comes to be.
pub fn track_length(array: Value) {
    view_of(array).fixed_length = None;
}

/// What a typed array views.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct View {
    /// The `ArrayBuffer` object.
    pub buffer: Value,
    /// The native cell that it wraps.
    pub bytes: Value,
    pub byte_offset: usize,
    fixed_length: Option<u32>,
    /// The next view of the same bytes, and the word that holds this one, or null.
    next: Value,
    previous: *mut Value,
}

const VIEW_OFFSET: u32 = size_of::<ArrayCell>() as u32;

#[inline]
pub fn view(typed_array: Value) -> View {
    debug_assert!(typed_array.is_typed_array());
    *view_of(typed_array)
}

#[inline]
fn view_of(typed_array: Value) -> Pointer<View> {
    typed_array.at(VIEW_OFFSET)
}

/// Takes a typed array that is being freed off the list of its bytes.
pub(crate) fn unlink(typed_array: Value) {
    let View { next, previous, .. } = *view_of(typed_array);
    if !previous.is_null() {
        *Pointer::new(previous) = next;
    }
    if next.is_cell() {
        view_of(next).previous = previous;
    }
}

/// How encoded elements are read and written. Only a program that has some links one.
pub struct Codec {
    pub decode: fn(Array, u32) -> Owned,
    /// It converts the value even if there is no such index.
    pub encode: fn(Array, Option<u32>, Value) -> Result<()>,
}

pub static CODEC: Global<Option<&Codec>> = Global::new(None);

pub(crate) fn decode(array: Array, index: u32) -> Owned {
    CODEC.get().map_or(Owned::UNDEFINED, |codec| (codec.decode)(array, index))
}

pub(crate) fn encode(array: Array, index: Option<u32>, value: Value) -> Result<()> {
    CODEC.get().map_or(Ok(()), |codec| (codec.encode)(array, index, value))
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_typed_array_new(
    word: u32,
    buffer: Value,
    cell: Value,
    byte_offset: f64,
    length: f64,
) -> Owned {
    crate::cycles::safe_point();
    let array = heap::allocate_cell(size_of::<ArrayCell>() + size_of::<View>(), word);
    let byte_offset = byte_offset as usize;
    let mut head = array.cell::<ArrayCell>();
    head.dense = length as u32;
    head.capacity = length as u32;
    head.data = native::get::<Bytes>(cell).data.wrapping_add(byte_offset);
    head.beyond = 0;
    head.front = 0;
    head.extra = core::ptr::null_mut();
    let (buffer, bytes) = (buffer.owned().into_raw(), cell.owned().into_raw());
    let previous = &raw mut native::get::<Bytes>(cell).first_view;
    let next = core::mem::replace(&mut *Pointer::new(previous), array);
    *view_of(array) =
        View { buffer, bytes, byte_offset, fixed_length: Some(length as u32), next, previous };
    if next.is_cell() {
        view_of(next).previous = &raw mut view_of(array).next;
    }
    Owned::adopt(array)
}
