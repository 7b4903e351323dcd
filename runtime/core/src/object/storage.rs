//! Growing an object, and what it owns outside its cell.

use alloc::boxed::Box;

use morph_abi::{Kind, SLOT_SIZE, attribute, shape_flag};

use super::dictionary::{Dictionary, UNMADE};
use super::key::Key;
use super::lookup::{Location, function_property};
use super::place::Place;
use super::shape::{Budget, Change, Shape, Storage};
use crate::state::Pointer;
use crate::{Owned, Result, Thrown, Value, error, heap, literal};

const MIN_OVERFLOW: u32 = 4;

/// The bytes behind this many overflow slots. The count alone decides, so nothing stores it.
#[inline]
fn overflow_size(count: u32) -> usize {
    if count == 0 { 0 } else { (count.max(MIN_OVERFLOW).next_power_of_two() * SLOT_SIZE) as usize }
}

/// Makes room for more overflow slots, which hold `undefined`.
#[inline]
pub(super) fn grow_overflow(object: Value, extra_offset: u32, count: u32, new_count: u32) {
    let (size, new_size) = (overflow_size(count), overflow_size(new_count));
    if new_size == size {
        return;
    }
    let mut slots = object.at::<*mut u8>(extra_offset);
    // SAFETY: the old block has the size that its count gives, and the zeroed part lies in the new.
    unsafe {
        *slots = if size == 0 {
            heap::allocate(new_size)
        } else {
            heap::reallocate(*slots, size, new_size)
        };
        slots.add(size).write_bytes(0, new_size - size);
    }
}

/// Moves an object to the shape that adds a field at this place.
#[inline]
pub(super) fn add_field(object: Value, word: u32, place: Place, value: Owned) {
    if let Some((extra_offset, index)) = place.as_overflow() {
        grow_overflow(object, extra_offset, index, index + 1);
    }
    object.header().word = word;
    place.locate(object).write(value);
}

/// Adds a property that is absent and is no dense element.
#[inline]
pub(crate) fn add(
    object: Value,
    key: Key,
    value: Owned,
    attributes: u8,
    budget: Budget,
) -> Result<()> {
    let shape = Shape::of(object);
    if shape.storage == Storage::Fields
        && let Some(grown) = shape.with_field(key, attributes, budget)
    {
        add_field(object, grown.word, grown.newest_place(), value);
    } else {
        dictionary(object)?.insert(key, value, attributes);
    }
    Ok(())
}

/// The object's dictionary, which it gets now if it has none.
#[inline]
pub(crate) fn dictionary<'a>(object: Value) -> Result<&'a mut Dictionary> {
    let shape = Shape::of(object);
    shape.dictionary(object).map_or_else(|| convert_to_dictionary(object, shape), Ok)
}

#[inline(never)]
fn convert_to_dictionary<'a>(object: Value, shape: &Shape) -> Result<&'a mut Dictionary> {
    if shape.extra_offset == 0 {
        return Err(error::throw_type_error(&[
            &"Morph compiled ",
            &object,
            &" with a layout that cannot change. This is a fault in Morph; build with --no-infer",
        ]));
    }
    let prototype =
        if shape.prototype_offset == 0 { shape.prototype.owned() } else { Owned::UNDEFINED };
    let dictionary = Box::leak(Box::new(Dictionary::new(shape.fields.len(), prototype)));
    for key in implicit_keys(shape).map(Key::named) {
        match function_property(shape, key).map(|own| (own.location, own.attributes)) {
            Some((Location::Constant(value), attributes)) => {
                dictionary.insert(key, value.owned(), attributes)
            }
            Some((_, attributes)) => dictionary.insert(key, Owned::UNDEFINED, attributes | UNMADE),
            None => {}
        }
    }
    for field in &shape.fields {
        let key = Key::named(field.key);
        if field.place.as_overflow().is_some() {
            dictionary.insert(key, Owned::adopt(field.read(object)), field.attributes);
        } else {
            dictionary.insert_in_place(key, field.place, field.attributes);
        }
    }
    free_extra(object, shape);
    *object.at::<*mut Dictionary>(shape.extra_offset) = dictionary;
    if shape.storage == Storage::Fields {
        object.header().word = shape.changed(Change::ToDictionary).word;
    }
    Ok(dictionary)
}

/// The keys that a function without a dictionary has besides its fields, and before them.
pub(super) fn implicit_keys(shape: &Shape) -> impl Iterator<Item = Value> {
    let keys = if shape.kind == Kind::Function {
        [literal!("length"), literal!("name"), literal!("prototype")]
    } else {
        [Value::UNDEFINED; 3]
    };
    keys.into_iter().filter(move |&key| {
        key.is_cell()
            && shape.find(Key::named(key)).is_none()
            && function_property(shape, Key::named(key)).is_some()
    })
}

/// Gives a function's `prototype` its first value.
pub(super) fn settle_prototype(function: Value, prototype: Owned) -> Result<()> {
    if let Some(entry) = dictionary(function)?.find(Key::named(literal!("prototype"))) {
        entry.set_attributes(entry.attributes() & !UNMADE);
        entry.slot(function).write(prototype);
    }
    Ok(())
}

pub(super) fn make_prototype(function: Value) -> Result<Owned> {
    let prototype = super::plain(4);
    super::initialize(*prototype, literal!("constructor"), function.owned(), attribute::METHOD);
    settle_prototype(function, prototype.clone())?;
    Ok(prototype)
}

/// Every change to an object passes here first, or through a cache that did.
#[inline]
pub(crate) fn check_changeable(object: Value, what: Value) -> Result<()> {
    if Shape::of(object).flags & shape_flag::ASSUMED_CONSTANT == 0 {
        Ok(())
    } else {
        Err(throw_constant(what))
    }
}

#[cold]
fn throw_constant(what: Value) -> Thrown {
    error::throw_type_error(&[
        &"Cannot change '",
        &what,
        &"' of a built-in object that Morph took to be constant. ",
        &"Name the built-in directly where you change it, or build with --no-infer",
    ])
}

/// Every value that a cell holds through its shape; elements are not among them.
#[inline]
pub(crate) fn visit(cell: Value, shape: &Shape, mut visitor: impl FnMut(Value)) {
    for &offset in shape.counted {
        visitor(*cell.at(offset));
    }
    for index in 0..shape.overflow_count as usize {
        visitor(*Pointer::new(cell.at::<*mut Value>(shape.extra_offset).wrapping_add(index)));
    }
    if let Some(dictionary) = shape.dictionary(cell) {
        dictionary.visit(visitor);
    }
}

/// Frees the overflow slots or the dictionary, whose values have been released or moved.
#[inline]
pub(crate) fn free_extra(cell: Value, shape: &Shape) {
    if shape.overflow_count != 0 {
        // SAFETY: `grow_overflow` allocated the block with the size that this count gives.
        unsafe {
            heap::deallocate(*cell.at(shape.extra_offset), overflow_size(shape.overflow_count))
        };
    } else if let Some(dictionary) = shape.dictionary(cell) {
        // SAFETY: it was leaked from a box, and the cell is its only owner.
        drop(unsafe { Box::from_raw(dictionary) });
    }
}
