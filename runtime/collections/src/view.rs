//! Byte buffers, and bulk work on typed arrays.

use core::{ptr, slice};

use morph_abi::Elements;
use morph_core::{Array, Global, Owned, Value, typed_array};

use crate::encoded::{float_to_half, half_to_float};

/// `T` is the view's element type, or a byte. The borrow must end before compiled code runs.
pub(crate) fn content<'a, T>(view: Array) -> &'a mut [T] {
    let size = view.dense() as usize * view.elements().size() as usize;
    // SAFETY: the view covers this many initialised bytes, aligned for its element type.
    unsafe { slice::from_raw_parts_mut(view.data().cast(), size / size_of::<T>()) }
}

fn byte_position(view: Array, index: f64) -> usize {
    index as usize * view.elements().size() as usize
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_buffer_allocate(length: f64) -> Owned {
    typed_array::create_bytes(length as usize).unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_buffer_length(bytes: Value) -> f64 {
    typed_array::bytes(bytes).len() as f64
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_buffer_resize(bytes: Value, length: f64) {
    let old_length = typed_array::bytes(bytes).len();
    typed_array::resize(bytes, length as usize);
    typed_array::bytes(bytes).get_mut(old_length..).unwrap_or_default().fill(0);
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_buffer_detach(bytes: Value) {
    typed_array::detach(bytes);
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_buffer_is_detached(bytes: Value) -> bool {
    typed_array::is_detached(bytes)
}

/// The two buffers are distinct. What lies beyond the end of either is left out.
#[unsafe(no_mangle)]
pub extern "C" fn morph_buffer_copy(target: Value, source: Value, from: f64, count: f64) {
    let (target, source) = (typed_array::bytes(target), typed_array::bytes(source));
    let source = source.get(from as usize..).unwrap_or_default();
    let count = (count as usize).min(source.len()).min(target.len());
    target[..count].copy_from_slice(&source[..count]);
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_view_track_length(view: Value) {
    typed_array::track_length(view);
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_view_is_in_bounds(view: Value) -> bool {
    typed_array::fitting_length(view).is_some()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_view_buffer(view: Value) -> Owned {
    typed_array::view(view).buffer.owned()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_view_byte_offset(view: Value) -> f64 {
    typed_array::view(view).byte_offset as f64
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_view_element_size(view: Value) -> i32 {
    Array::of(view).elements().size() as i32
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_view_element_type(view: Value) -> i32 {
    Array::of(view).elements() as i32 - Elements::TYPED[0] as i32
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_view_copy(
    target: Value,
    to: f64,
    source: Value,
    from: f64,
    count: f64,
) -> bool {
    let (target, source) = (Array::of(target), Array::of(source));
    if target.elements() != source.elements() {
        return false;
    }
    let count = count.min(f64::from(target.dense()) - to).min(f64::from(source.dense()) - from);
    if count <= 0.0 {
        return true;
    }
    // SAFETY: both ranges lie within their views, and `copy` lets them overlap.
    unsafe {
        let start = source.data().add(byte_position(source, from));
        ptr::copy(
            start,
            target.data().add(byte_position(target, to)),
            byte_position(source, count),
        );
    }
    true
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_view_repeat(view: Value, from: f64, to: f64) {
    fn repeat<T: Copy>(view: Array, from: usize, to: usize) {
        if let Some((first, rest)) = content::<T>(view)[from..to].split_first_mut() {
            rest.fill(*first);
        }
    }
    let view = Array::of(view);
    let (from, to) = (from as usize, to as usize);
    match view.elements().size() {
        1 => repeat::<u8>(view, from, to),
        2 => repeat::<u16>(view, from, to),
        4 => repeat::<u32>(view, from, to),
        _ => repeat::<u64>(view, from, to),
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_view_sort(view: Value) {
    let view = Array::of(view);
    // The total order of floats puts -0 before 0, as JavaScript does, but only a positive NaN last.
    match view.elements() {
        Elements::Int8 => content::<i8>(view).sort_unstable(),
        Elements::Uint8 | Elements::Uint8Clamped => content::<u8>(view).sort_unstable(),
        Elements::Int16 => content::<i16>(view).sort_unstable(),
        Elements::Uint16 => content::<u16>(view).sort_unstable(),
        Elements::Int32 => content::<i32>(view).sort_unstable(),
        Elements::Uint32 => content::<u32>(view).sort_unstable(),
        Elements::Float32 => {
            let numbers = content::<f32>(view);
            numbers.iter_mut().filter(|number| number.is_nan()).for_each(|nan| *nan = nan.abs());
            numbers.sort_unstable_by(f32::total_cmp);
        }
        Elements::Float64 => {
            let numbers = content::<f64>(view);
            numbers.iter_mut().filter(|number| number.is_nan()).for_each(|nan| *nan = nan.abs());
            numbers.sort_unstable_by(f64::total_cmp);
        }
        Elements::Float16 => content::<u16>(view)
            .sort_unstable_by(|&left, &right| half_to_float(left).total_cmp(&half_to_float(right))),
        Elements::BigInt64 => content::<i64>(view).sort_unstable(),
        Elements::BigUint64 => content::<u64>(view).sort_unstable(),
        Elements::Int | Elements::Float | Elements::Value => {}
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_buffer_read(
    bytes: Value,
    position: f64,
    size: u32,
    is_float: bool,
    is_little: bool,
) -> f64 {
    let stored = typed_array::bytes(bytes)[position as usize..][..size as usize].iter();
    let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
    let bits = if is_little { stored.rev().fold(0, append) } else { stored.fold(0, append) };
    let number = match (is_float, size) {
        (false, _) => bits as f64,
        (true, 2) => half_to_float(bits as u16),
        (true, 4) => f32::from_bits(bits as u32).into(),
        (true, _) => f64::from_bits(bits),
    };
    // Other NaNs would pass for sentinels.
    if number.is_nan() { f64::NAN } else { number }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_buffer_write(
    bytes: Value,
    position: f64,
    size: u32,
    is_float: bool,
    is_little: bool,
    number: f64,
) {
    let bits = match (is_float, size) {
        (false, _) => morph_core::number::to_int32(number) as u64,
        (true, 2) => float_to_half(number).into(),
        (true, 4) => (number as f32).to_bits().into(),
        (true, _) => number.to_bits(),
    };
    let stored = &mut typed_array::bytes(bytes)[position as usize..][..size as usize];
    stored.copy_from_slice(&bits.to_le_bytes()[..size as usize]);
    if !is_little {
        stored.reverse();
    }
}

/// The built-in class of each element type that the program has used. They are static objects.
static CLASSES: Global<[Value; Elements::TYPED.len()]> = Global::new([Value::UNDEFINED; _]);

#[unsafe(no_mangle)]
pub extern "C" fn morph_view_set_class(view: Value, class: Value) {
    CLASSES.borrow_mut()[morph_view_element_type(view) as usize] = class;
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_view_class(view: Value) -> Owned {
    CLASSES.borrow_mut()[morph_view_element_type(view) as usize].owned()
}
