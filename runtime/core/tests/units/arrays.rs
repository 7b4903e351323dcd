use std::collections::VecDeque;

use morph_core::abi::Elements;
use morph_core::exports::{morph_array_load, morph_typed_array_new};
use morph_core::object::{self, Integrity};
use morph_core::{Array, Owned, Value, array, literal, testing, typed_array};

use crate::{Random, keys, number, string, text, thrown};

#[test]
fn dense_arrays_agree_with_a_model() {
    let runtime = testing::enter();
    let mut random = Random(3);
    for elements in [Elements::Int, Elements::Float, Elements::Value] {
        let owner = array::create_with_word(testing::array_word(elements), 0);
        let array = Array::of(*owner);
        let mut model: VecDeque<String> = VecDeque::new();
        for step in 0..4000 {
            let element = match elements {
                Elements::Value => string(&format!("#{step}")),
                _ => number(step).owned(),
            };
            let (start, length) = (random.below(model.len() + 1), model.len());
            let end = length.min(start + random.below(4));
            match random.below(10) {
                0..3 if length != 0 => {
                    assert_eq!(Some(text(*array.shift_dense())), model.pop_front())
                }
                3 if length != 0 => assert_eq!(Some(text(*array.pop().unwrap())), model.pop_back()),
                4 => {
                    array.append_range(array, start as u32, end as u32).unwrap();
                    model.extend(model.range(start..end).cloned().collect::<Vec<_>>());
                }
                choice @ (5 | 6) => {
                    let (start, end) = if choice == 5 { (0, end - start) } else { (start, end) };
                    model.drain(start..end);
                    model.insert(start, text(*element));
                    array.splice_dense(start as u32, (end - start) as u32, 1);
                    array.store_dense(start as u32, element);
                }
                _ => {
                    model.push_back(text(*element));
                    array.push(element).unwrap();
                }
            }
        }
        let contents: Vec<_> =
            (0..array.len()).map(|index| text(array.dense_element(index))).collect();
        assert_eq!(model, contents);
    }
    assert_eq!(runtime.leaks(), 0);
}

#[test]
fn far_and_odd_keys_stay_out_of_the_dense_part() {
    let runtime = testing::enter();
    let owner = array::from_values([string("first")]);
    let array = Array::of(*owner);
    for key in [-1.0, 4e9, 1.5] {
        object::set(*owner, number(key), *string("other")).unwrap();
        assert_eq!(text(*morph_array_load(array, key)), "other");
    }
    assert_eq!((array.len(), array.dense()), (4_000_000_001, 0));
    assert_eq!(keys(*owner), ["0", "4000000000", "length", "-1", "1.5"]);
    object::set(*owner, literal!("length"), number(2)).unwrap();
    assert_eq!(keys(*owner), ["0", "length", "-1", "1.5"]);
    let negative = object::set(*owner, literal!("length"), number(-1));
    assert_eq!(thrown(negative), "RangeError: Invalid array length");
    drop(owner);
    assert_eq!(runtime.leaks(), 0);
}

#[test]
fn an_array_filled_from_its_end_turns_dense() {
    let _runtime = testing::enter();
    let owner = array::create(0);
    for index in (0..70_000).rev() {
        object::set(*owner, number(index), number(index)).unwrap();
    }
    let expected: Vec<_> = (0..70_000).map(number).collect();
    assert_eq!(Array::of(*owner).values(), Some(&expected[..]));
}

#[test]
fn frozen_arrays_refuse_changes() {
    let _runtime = testing::enter();
    let owner = array::from_values([Owned::number(1.0)]);
    object::restrict(*owner, Integrity::Frozen).unwrap();
    let array = Array::of(*owner);
    assert_eq!(
        thrown(array.push(Owned::UNDEFINED)),
        "TypeError: Cannot add property 1, object is not extensible"
    );
    assert_eq!(thrown(array.pop()), "TypeError: Cannot delete property '0' of [object Array]");
    assert_eq!(
        thrown(object::set(*owner, number(0), number(2))),
        "TypeError: Cannot assign to read only property '0' of object '[object Array]'"
    );
}

#[test]
fn typed_arrays_convert_and_ignore_other_numeric_keys() {
    let runtime = testing::enter();
    let bytes = typed_array::create_bytes(4).unwrap();
    let word = testing::array_word(Elements::Uint8Clamped);
    let view = morph_typed_array_new(word, Value::NULL, *bytes, 1.0, 3.0);
    for (index, value) in [(0.0, "2.5"), (1.0, "300"), (2.0, "x"), (3.0, "9"), (-1.0, "9")] {
        object::set(*view, number(index), *string(value)).unwrap();
    }
    assert_eq!(typed_array::bytes(*bytes), [0, 2, 255, 0]);
    assert_eq!(keys(*view), ["0", "1", "2"]);
    assert_eq!(*object::get(*view, literal!("length")).unwrap(), number(3));
    drop((bytes, view));
    assert_eq!(runtime.leaks(), 0);
}
