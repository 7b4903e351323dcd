//! Byte buffers, and the typed arrays that view them. [`crate::Array`] reads a view's elements.

use morph_abi::ArrayCell;

use crate::native::{self, Native};
use crate::{Owned, Result, Value, error, heap};

/// Zeroed bytes that never move.
struct Bytes {
    data: *mut u8,
    length: usize,
}

impl Native for Bytes {}

impl Drop for Bytes {
    fn drop(&mut self) {
        // SAFETY: `create_bytes` allocated this size, and large blocks of the heap are `malloc`'s.
        unsafe { heap::deallocate(self.data, self.length.max(1)) };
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
    Ok(native::create(Bytes { data, length }))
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

/// What a typed array views.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct View {
    /// The `ArrayBuffer` object.
    pub buffer: Value,
    /// The native cell that it wraps.
    pub bytes: Value,
    pub byte_offset: usize,
}

const VIEW_OFFSET: u32 = size_of::<ArrayCell>() as u32;

#[inline]
pub fn view(typed_array: Value) -> View {
    debug_assert!(typed_array.is_typed_array());
    *typed_array.at(VIEW_OFFSET)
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
    *array.at(VIEW_OFFSET) = View { buffer, bytes, byte_offset };
    Owned::adopt(array)
}
