//! Moving and joining the elements of true arrays.

use alloc::vec::Vec;

use morph_core::{Array, Builder, Global, Owned, Result, Str, Unpacked, Value};
use morph_core::{bigint, object, string};

/// A hint beyond this many elements probably comes from a sparse array's length.
const MAX_RESERVATION: u32 = 1 << 24;
const MAX_JOIN_ESTIMATE: usize = 1 << 20;

/// Borrowed from the calls that are joining them.
static JOINING: Global<Vec<Value>> = Global::new(Vec::new());

fn key(index: u32) -> Value {
    Value::number(index.into())
}

/// For an array that is sparse or restricted, step by step as the specification does.
fn move_element(array: Array, from: u32, to: u32) -> Result<()> {
    if object::has(array.value(), key(from))? {
        object::set(array.value(), key(to), *array.get(from)?)
    } else {
        object::delete(array.value(), key(to))
    }
}

#[cold]
fn remove_range_slowly(array: Array, start: u32, count: u32) -> Result<()> {
    let length = array.len();
    for from in (start + count..length).take_while(|_| count > 0) {
        move_element(array, from, from - count)?;
    }
    for index in (length - count..length).rev() {
        object::delete(array.value(), key(index))?;
    }
    array.set_length(length - count)
}

#[cold]
fn move_tail_slowly(array: Array, position: u32, count: u32) -> Result<()> {
    let start = array.len() - count;
    let tail = (start..array.len()).map(|index| array.get(index)).collect::<Result<Vec<_>>>()?;
    for from in (position..start).rev() {
        move_element(array, from, from + count)?;
    }
    for (element, index) in tail.iter().zip(position..) {
        object::set(array.value(), key(index), element.value())?;
    }
    Ok(())
}

fn join(array: Array, separator: Str) -> Result<Owned> {
    if array.is_sparse() {
        return Ok(Owned::UNDEFINED);
    }
    let separator = separator.units();
    let estimate = (array.len() as usize).saturating_mul(separator.len() + 8);
    let mut text = Builder::with_capacity(estimate.min(MAX_JOIN_ESTIMATE));
    for index in 0..array.dense() {
        if index > 0 && !separator.is_empty() {
            text.push_units(separator);
        }
        let element = array.dense_element(index);
        match element.unpack() {
            Unpacked::String(piece) => text.push_string(piece),
            Unpacked::Number(number) => text.push_number(number),
            Unpacked::Undefined | Unpacked::Null => {}
            Unpacked::Bool(truth) => text.push_str(if truth { "true" } else { "false" }),
            Unpacked::BigInt => text.push_string(Str::of(*bigint::to_string(element))),
            Unpacked::Symbol | Unpacked::Object => return Ok(Owned::UNDEFINED),
        }
        string::check_length(text.len())?;
    }
    text.finish()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_array_reserve(array: Value, additional: f64) {
    morph_core::cycles::safe_point();
    let array = Array::of(array);
    if array.is_plain() {
        array.reserve_dense((additional as u32).min(MAX_RESERVATION));
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_array_remove_range(array: Value, start: f64, count: f64) {
    let array = Array::of(array);
    let start = (start as u32).min(array.len());
    let count = (count as u32).min(array.len() - start);
    if !array.is_plain() {
        remove_range_slowly(array, start, count).unwrap_or_default();
    } else if start == 0 && count == 1 {
        array.shift_dense();
    } else {
        array.splice_dense(start, count, 0);
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_array_move_tail(array: Value, position: f64, count: f64) {
    let array = Array::of(array);
    let count = (count as u32).min(array.len());
    let position = position as u32;
    if position >= array.len() - count {
        return;
    }
    if !array.is_plain() {
        return move_tail_slowly(array, position, count).unwrap_or_default();
    }
    array.splice_dense(position, 0, count);
    for index in (position..position + count).rev() {
        array.store_dense(index, array.pop_dense());
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_array_join(array: Value, separator: Str) -> Owned {
    join(Array::of(array), separator).unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_join_enter(list: Value) -> bool {
    let joining = JOINING.borrow_mut();
    let is_new = !joining.contains(&list);
    if is_new {
        joining.push(list);
    }
    is_new
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_join_leave() {
    JOINING.borrow_mut().pop();
}

#[cfg(test)]
mod tests {
    use morph_abi::Elements;
    use morph_core::{array, testing};

    use super::*;

    fn counting(elements: Elements, length: u32) -> Owned {
        let array = array::create_with_word(testing::array_word(elements), 0);
        (0..length).for_each(|index| Array::of(*array).push_dense(key(index).owned()));
        array
    }

    fn assert_joins_to(array: Value, expected: &str) {
        let joined = morph_array_join(array, Str::of(*string::from_str(" ")));
        assert_eq!(Str::of(*joined).units().to_string_lossy(), expected);
    }

    #[test]
    fn moves_elements_however_they_are_stored() {
        let _runtime = testing::enter();
        for elements in [Elements::Int, Elements::Float, Elements::Value] {
            let array = counting(elements, 8);
            morph_array_move_tail(*array, 1.0, 3.0);
            assert_joins_to(*array, "0 5 6 7 1 2 3 4");
            morph_array_remove_range(*array, 0.0, 1.0);
            morph_array_move_tail(*array, 0.0, 1.0);
            assert_joins_to(*array, "4 5 6 7 1 2 3");
            morph_array_remove_range(*array, 2.0, 2.0);
            morph_array_remove_range(*array, 4.0, 99.0);
            assert_joins_to(*array, "4 5 1 2");
        }
    }

    #[test]
    fn a_frozen_array_throws_and_stays() {
        let _runtime = testing::enter();
        let array = counting(Elements::Int, 3);
        object::restrict(*array, object::Integrity::Frozen).unwrap();
        morph_array_remove_range(*array, 0.0, 1.0);
        assert!(morph_core::error::catch().is_object());
        assert_joins_to(*array, "0 1 2");
    }
}
