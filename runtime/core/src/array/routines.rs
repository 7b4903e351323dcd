//! What compiled code calls when its inline array paths do not apply.

use morph_abi::attribute;

use super::elements::{box_float, unbox_float};
use super::{Array, create_with_word};
use crate::object::key::Key;
use crate::object::lookup::lookup;
use crate::{Owned, Value, cycles, object, program};

/// # Safety
/// `values` points to `count` values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn morph_array_from_values(
    word: u32,
    count: u32,
    values: *const Value,
) -> Owned {
    cycles::safe_point();
    let array = create_with_word(word, count);
    // SAFETY: the caller's guarantee.
    for value in unsafe { program::slice(values, count) } {
        Array::of(*array).push_dense(value.owned());
    }
    array
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_array_append(array: Array, value: Value) {
    cycles::safe_point();
    array.push(value.owned()).unwrap_or_default();
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_array_append_range(array: Array, source: Array, from: u32, to: u32) {
    cycles::safe_point();
    array.append_range(source, from, to).unwrap_or_default();
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_array_remove_last(array: Array) -> Owned {
    array.pop().unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_array_append_number(array: Array, number: f64) {
    morph_array_append(array, box_float(number).filled());
}

/// An own data property, or `undefined`.
fn load(array: Array, index: f64) -> Value {
    if array.cell().extra.is_null() {
        return object::number_index(index)
            .map_or(Value::UNDEFINED, |index| array.dense_element(index).filled());
    }
    let own = Key::with(box_float(index).filled(), |key| Ok(lookup(array.0, key)));
    match own {
        Ok(Some(own)) if !own.has(attribute::ACCESSOR) => own.peek(array.0).filled(),
        _ => Value::UNDEFINED,
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_array_load_number(array: Array, index: f64) -> f64 {
    unbox_float(load(array, index))
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_array_load(array: Array, index: f64) -> Owned {
    load(array, index).owned()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_array_store_number(array: Array, index: f64, number: f64) {
    object::set(array.0, box_float(index).filled(), box_float(number).filled()).unwrap_or_default();
}
