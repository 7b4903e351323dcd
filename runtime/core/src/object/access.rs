//! Getting, setting, testing and deleting properties, for any receiver and any key.

use morph_abi::{Kind, attribute};

use super::guarded::is_guarded;
use super::key::{Key, number_index};
use super::lookup::{Location, Own, accessors, lookup, throw_unlinked};
use super::prototype::prototype_of;
use super::proxy::{self, Operation};
use super::refusal::{Attempt, Failure, or_false, or_throw};
use super::shape::{Budget, Integrity, Shape};
use super::storage;
use crate::{Array, Owned, Result, Thrown, Value, convert, error, function};

/// The first holder of the key on a chain, and its property. Private names are never inherited.
#[inline]
pub(super) fn find(start: Value, key: Key) -> Option<(Value, Own)> {
    find_until(start, key, |holder| holder.is_typed_array() && key.is_numeric())
}

#[inline]
fn find_until(start: Value, key: Key, is_last: impl Fn(Value) -> bool) -> Option<(Value, Own)> {
    let mut holder = start;
    loop {
        if let Some(own) = lookup(holder, key) {
            return Some((holder, own));
        }
        if is_last(holder) {
            return None;
        }
        holder = prototype_of(holder);
        if holder.is_null() || key.is_private() {
            return None;
        }
    }
}

#[cold]
pub(super) fn throw_undeclared(key: Key, is_write: bool) -> Thrown {
    let (verb, direction) = if is_write { ("write", " to") } else { ("read", " from") };
    let ending = " an object whose class did not declare it";
    error::throw_type_error(&[
        &"Cannot ",
        &verb,
        &" private member ",
        &key.value,
        &direction,
        &ending,
    ])
}

pub(crate) fn get_keyed(start: Value, key: Key, receiver: Value) -> Result<Owned> {
    if start.is_typed_array() && key.is("length") {
        return Ok(Owned::number(Array::of(start).len().into()));
    }
    match find(start, key) {
        Some((holder, own)) => own.read(holder, key, receiver),
        None => get_absent(start, key, receiver),
    }
}

/// What a read gives that [`find`] found nothing for.
#[inline(never)]
pub(super) fn get_absent(start: Value, key: Key, receiver: Value) -> Result<Owned> {
    if key.is_private() {
        return Err(throw_undeclared(key, false));
    }
    match proxy::at_end_of_chain(start) {
        Some(proxy) => proxy::intercept(Operation::Get, proxy, &[key.value, receiver]),
        None => Ok(Owned::UNDEFINED),
    }
}

/// Whether a proxy's traps decide about this own property.
#[inline]
pub(super) fn is_trapped(object: Value, key: Key) -> bool {
    proxy::is_proxy(object) && !key.is_private()
}

/// The array or typed array, and the index, of an access that may be to a dense element.
#[inline]
fn element_access(receiver: Value, key: Value) -> Option<(Array, u32)> {
    let number = key.as_number()?;
    (receiver.kind()? >= Kind::Array).then_some(())?;
    Some((Array::of(receiver), number_index(number)?))
}

/// `receiver[key]`.
#[inline]
pub fn get(receiver: Value, key: Value) -> Result<Owned> {
    if let Some((array, index)) = element_access(receiver, key) {
        let element = array.dense_element(index);
        if !element.is_hole() {
            return Ok(element.owned());
        }
    }
    get_with_receiver(receiver, key, receiver)
}

/// Looks from `start` upwards, and runs a getter on `receiver`.
#[inline(never)]
pub fn get_with_receiver(start: Value, key: Value, receiver: Value) -> Result<Owned> {
    if start.is_nullish() {
        return Err(error::throw_nullish_access(start, key, false));
    }
    Key::with(key, |key| get_keyed(start, key, receiver))
}

/// Like [`get`], without the prototypes.
pub fn get_own(receiver: Value, key: Value) -> Result<Owned> {
    if receiver.is_nullish() {
        return Err(error::throw_nullish_access(receiver, key, false));
    }
    Key::with(key, |key| match lookup(receiver, key) {
        Some(own) => own.read(receiver, key, receiver),
        None if is_trapped(receiver, key) => get_absent(receiver, key, receiver),
        None => Ok(Owned::UNDEFINED),
    })
}

/// An own or inherited data property, read without running or making anything; else `undefined`.
/// The key is a name, a symbol or an index that is in bounds. So a typed array needs no test for
/// numeric keys, which would link the parser of numbers into every program.
pub fn peek(value: Value, key: Value) -> Value {
    match Key::of(key).and_then(|key| find_until(value, key, |_| false)) {
        Some((holder, own)) if !own.has(attribute::ACCESSOR) => own.peek(holder).filled(),
        _ => Value::UNDEFINED,
    }
}

/// `key in object`.
pub fn has(object: Value, key: Value) -> Result<bool> {
    if !object.is_object() {
        return Err(error::throw_type_error(&[
            &"Cannot use 'in' operator to search for '",
            &key,
            &"' in ",
            &object,
        ]));
    }
    Key::with(key, |key| match proxy::reached(object, key) {
        Some(proxy) => proxy::ask(Operation::Has, proxy, key.value),
        None => Ok(find(object, key).is_some()),
    })
}

#[cold]
fn throw_not_object() -> Thrown {
    error::throw_type_error(&[&"Cannot convert undefined or null to object"])
}

pub fn has_own(value: Value, key: Value) -> Result<bool> {
    Key::with(key, |key| {
        if value.is_nullish() {
            Err(throw_not_object())
        } else if is_trapped(value, key) {
            proxy::ask(Operation::HasOwn, value, key.value)
        } else {
            Ok(lookup(value, key).is_some())
        }
    })
}

/// Stores into a data property, whatever its attributes.
#[inline]
pub(super) fn write(object: Value, own: Own, key: Key, value: Value) -> Attempt {
    storage::check_changeable(object, key.value)?;
    match own.location {
        Location::Slot(slot, _) => slot.write(value.owned()),
        Location::Element(_) if object.is_typed_array() => set_typed_element(object, key, value)?,
        Location::Element(index) => Array::of(object).store_dense(index, value.owned()),
        Location::ArrayLength => Array::of(object).resize(crate::array::to_length(value)?)?,
        Location::UnmadePrototype => storage::settle_prototype(object, value.owned())?,
        Location::Constant(_) | Location::CodeUnit(_) => return Err(Failure::ReadOnly),
    }
    Ok(())
}

/// The value is converted even if there is no such element.
fn set_typed_element(array: Value, key: Key, value: Value) -> Result<()> {
    if Array::of(array).elements().is_encoded() {
        return crate::typed_array::encode(Array::of(array), key.as_index(), value);
    }
    let number = convert::to_number(value)?;
    if let Some(index) = key.as_index().filter(|&index| index < Array::of(array).dense()) {
        Array::of(array).store_dense(index, Owned::number(number));
    }
    Ok(())
}

/// Creates an own property that is absent.
#[inline]
pub(super) fn add(
    object: Value,
    key: Key,
    value: Owned,
    attributes: u8,
    budget: Budget,
) -> Attempt {
    storage::check_changeable(object, key.value)?;
    if Shape::of(object).integrity != Integrity::Extensible && !key.is_private() {
        return Err(Failure::CannotAdd);
    }
    match (object.as_array(), key.as_index()) {
        (Some(array), Some(index)) => array.add_element(index, value, attributes),
        _ => Ok(storage::add(object, key, value, attributes, budget)?),
    }
}

/// Assigns through a property that the search found on `holder`, unless the receiver is to get its own.
#[inline]
fn assign_found(
    holder: Value,
    own: Own,
    key: Key,
    value: Value,
    receiver: Value,
) -> Option<Attempt> {
    if own.has(attribute::ACCESSOR) {
        Some(call_setter(holder, own, key, value, receiver))
    } else if !own.has(attribute::WRITABLE) {
        Some(Err(Failure::ReadOnly))
    } else {
        (holder == receiver).then(|| write(holder, own, key, value))
    }
}

#[inline(never)]
fn call_setter(holder: Value, own: Own, key: Key, value: Value, receiver: Value) -> Attempt {
    let pair = own.stored(holder, key)?;
    match accessors(*pair).1 {
        Value::UNDEFINED => Err(Failure::NoSetter),
        Value::HOLE => Err(throw_unlinked(key).into()),
        setter => function::call(setter, receiver, &[value]).map(drop).map_err(Failure::from),
    }
}

/// An inherited property that may stand in the way of assigning a new own one.
#[inline]
pub(super) fn find_guard(object: Value, key: Key) -> Option<(Value, Own)> {
    let is_ordinary = |own: Own| own.has(attribute::WRITABLE) && !own.has(attribute::ACCESSOR);
    if is_guarded(key) {
        find(prototype_of(object), key).filter(|&(_, own)| !is_ordinary(own))
    } else {
        None
    }
}

pub(crate) fn attempt_set(
    start: Value,
    key: Key,
    value: Value,
    receiver: Value,
    budget: Budget,
) -> Attempt {
    if let Some(proxy) = proxy::reached(start, key) {
        let answer = proxy::intercept(Operation::Set, proxy, &[key.value, value, receiver])?;
        return if *answer == Value::TRUE { Ok(()) } else { Err(Failure::SetTrap) };
    }
    let found = match lookup(start, key) {
        Some(own) => Some((start, own)),
        None if key.is_private() => return Err(throw_undeclared(key, true).into()),
        None if start.is_typed_array() && key.is_numeric() => {
            return Ok(set_typed_element(start, key, value)?);
        }
        None => find_guard(start, key),
    };
    if let Some(attempt) =
        found.and_then(|(holder, own)| assign_found(holder, own, key, value, receiver))
    {
        return attempt;
    }
    if !receiver.is_object() {
        return Err(Failure::OnPrimitive);
    }
    match (receiver != start).then(|| lookup(receiver, key)).flatten() {
        Some(own) if own.has(attribute::ACCESSOR) => Err(Failure::CannotRedefine),
        Some(own) if own.has(attribute::WRITABLE) => write(receiver, own, key, value),
        Some(_) => Err(Failure::ReadOnly),
        None => add(receiver, key, value.owned(), attribute::PLAIN, budget),
    }
}

/// `receiver[key] = value`, in strict mode.
#[inline]
pub fn set(receiver: Value, key: Value, value: Value) -> Result<()> {
    if let Some((array, index)) = element_access(receiver, key)
        && array.try_store(index, value)
    {
        return Ok(());
    }
    set_slowly(receiver, key, value)
}

#[inline(never)]
fn set_slowly(receiver: Value, key: Value, value: Value) -> Result<()> {
    if receiver.is_nullish() {
        return Err(error::throw_nullish_access(receiver, key, true));
    }
    Key::with(key, |key| {
        or_throw(attempt_set(receiver, key, value, receiver, Budget::COMPUTED), receiver, key.value)
    })
}

/// `Reflect.set`.
pub fn try_set(object: Value, key: Value, value: Value, receiver: Value) -> Result<bool> {
    Key::with(key, |key| or_false(attempt_set(object, key, value, receiver, Budget::COMPUTED)))
}

fn attempt_delete(object: Value, key: Key) -> Attempt {
    if is_trapped(object, key) {
        return proxy::ask(Operation::Delete, object, key.value)?
            .then_some(())
            .ok_or(Failure::DeleteTrap);
    }
    let Some(own) = lookup(object, key) else { return Ok(()) };
    let is_element = matches!(own.location, Location::Element(_));
    if !own.has(attribute::CONFIGURABLE) || (is_element && object.is_typed_array()) {
        return Err(Failure::CannotDelete);
    }
    storage::check_changeable(object, key.value)?;
    match own.location {
        Location::Element(index) => Array::of(object).store_dense(index, Owned::adopt(Value::HOLE)),
        _ => storage::dictionary(object)?.remove(object, key),
    }
    Ok(())
}

/// `delete object[key]`, in strict mode.
pub fn delete(object: Value, key: Value) -> Result<()> {
    if object.is_nullish() {
        return Err(throw_not_object());
    }
    Key::with(key, |key| or_throw(attempt_delete(object, key), object, key.value))
}

/// `Reflect.deleteProperty`.
pub fn try_delete(object: Value, key: Value) -> Result<bool> {
    Key::with(key, |key| or_false(attempt_delete(object, key)))
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_get(receiver: Value, key: Value) -> Owned {
    get(receiver, key).unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_get_own(receiver: Value, key: Value) -> Owned {
    get_own(receiver, key).unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_get_super(start: Value, key: Value, receiver: Value) -> Owned {
    get_with_receiver(start, key, receiver).unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_set(receiver: Value, key: Value, value: Value) {
    set(receiver, key, value).unwrap_or_default();
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_delete(object: Value, key: Value) -> bool {
    delete(object, key).is_ok()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_has(object: Value, key: Value) -> bool {
    has(object, key).unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_has_own(value: Value, key: Value) -> bool {
    has_own(value, key).unwrap_or_default()
}
