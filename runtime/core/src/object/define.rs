//! Defining properties from descriptors.

use morph_abi::attribute::{ACCESSOR, CONFIGURABLE, ENUMERABLE, PLAIN, WRITABLE};

use super::access::{add, write};
use super::key::Key;
use super::lookup::{Location, Own, accessors, lookup};
use super::plain::accessor_pair;
use super::proxy::{self, Operation};
use super::refusal::{Attempt, Failure, or_false, or_throw};
use super::shape::{Budget, Change, Shape};
use super::storage;
use crate::{Array, Owned, Result, Value, array, error, operators};

/// A property descriptor, with `None` for what it leaves out. It is never both data and accessor.
#[derive(Clone, Copy, Default)]
pub struct Descriptor {
    pub value: Option<Value>,
    pub writable: Option<bool>,
    /// A function or `undefined`.
    pub getter: Option<Value>,
    pub setter: Option<Value>,
    pub enumerable: Option<bool>,
    pub configurable: Option<bool>,
}

impl Descriptor {
    pub fn data(value: Value, attributes: u8) -> Self {
        Self {
            value: Some(value),
            writable: Some(attributes & WRITABLE != 0),
            ..Self::generic(attributes)
        }
    }

    fn generic(attributes: u8) -> Self {
        Self {
            enumerable: Some(attributes & ENUMERABLE != 0),
            configurable: Some(attributes & CONFIGURABLE != 0),
            ..Self::default()
        }
    }

    fn is_accessor(&self) -> bool {
        self.getter.is_some() || self.setter.is_some()
    }

    fn is_data(&self) -> bool {
        self.value.is_some() || self.writable.is_some()
    }

    /// The attributes after applying it to a property that has these.
    fn merge_attributes(&self, current: u8) -> u8 {
        let pick = |given: Option<bool>, bit: u8| {
            given.map_or(current & bit, |is_set| if is_set { bit } else { 0 })
        };
        let is_accessor = self.is_accessor() || (!self.is_data() && current & ACCESSOR != 0);
        let kind = if is_accessor { ACCESSOR } else { pick(self.writable, WRITABLE) };
        kind | pick(self.enumerable, ENUMERABLE) | pick(self.configurable, CONFIGURABLE)
    }

    /// What the slot holds after applying it; `current` is `undefined` unless it is of the same kind.
    fn merge_content(&self, attributes: u8, current: Value) -> Owned {
        if attributes & ACCESSOR == 0 {
            return self.value.unwrap_or(current).owned();
        }
        let (getter, setter) =
            if current.is_cell() { accessors(current) } else { Default::default() };
        accessor_pair(self.getter.unwrap_or(getter), self.setter.unwrap_or(setter))
    }

    /// Whether a property that is not configurable accepts it.
    fn suits_fixed(&self, attributes: u8, current: Value) -> bool {
        let same = |given: Option<Value>, held| {
            given.is_none_or(|given| operators::same_value(given, held))
        };
        let merged = self.merge_attributes(attributes);
        if attributes & WRITABLE != 0 {
            merged | WRITABLE == attributes
        } else if attributes & ACCESSOR != 0 {
            let (getter, setter) = accessors(current);
            merged == attributes && same(self.getter, getter) && same(self.setter, setter)
        } else {
            merged == attributes && same(self.value, current)
        }
    }
}

fn attempt_define(object: Value, key: Key, descriptor: &Descriptor, budget: Budget) -> Attempt {
    if let Some(own) = lookup(object, key) {
        return redefine(object, key, own, descriptor);
    }
    if object.is_typed_array() && key.is_numeric() {
        return Err(Failure::InvalidIndex);
    }
    let attributes = descriptor.merge_attributes(0);
    match add(
        object,
        key,
        descriptor.merge_content(attributes, Value::UNDEFINED),
        attributes,
        budget,
    ) {
        Err(Failure::CannotAdd | Failure::LengthFixed) => Err(Failure::CannotDefine),
        attempt => attempt,
    }
}

fn redefine(object: Value, key: Key, own: Own, descriptor: &Descriptor) -> Attempt {
    if matches!(own.location, Location::ArrayLength) {
        return redefine_length(Array::of(object), descriptor);
    }
    let attributes = descriptor.merge_attributes(own.attributes);
    let has_room = !matches!(own.location, Location::Constant(_));
    if let Some(value) = descriptor.value
        && attributes == own.attributes
        && own.has(WRITABLE | CONFIGURABLE)
        && has_room
    {
        return write(object, own, key, value);
    }
    let keeps_kind = (attributes ^ own.attributes) & ACCESSOR == 0;
    let needs_current = !own.has(CONFIGURABLE) || (keeps_kind && descriptor.value.is_none());
    let current = if needs_current { own.stored(object, key)? } else { Owned::UNDEFINED };
    // The two halves of a private accessor arrive one after the other.
    let is_fixed = !own.has(CONFIGURABLE) && !key.is_private();
    if is_fixed && !descriptor.suits_fixed(own.attributes, *current) {
        return Err(Failure::CannotRedefine);
    }
    if attributes == own.attributes
        && !descriptor.is_accessor()
        && (is_fixed || descriptor.value.is_none())
    {
        return Ok(());
    }
    storage::check_changeable(object, key.value)?;
    let content = descriptor.merge_content(attributes, *current);
    match own.location {
        Location::Slot(slot, _) if attributes == own.attributes => {
            slot.write(content);
            return Ok(());
        }
        Location::Element(_) if object.is_typed_array() => return Err(Failure::CannotRedefine),
        Location::Element(_) => Array::of(object).make_sparse()?,
        _ => {}
    }
    if let Some(entry) = storage::dictionary(object)?.find(key) {
        if !keeps_kind {
            entry.vacate(object);
        }
        entry.set_attributes(attributes);
        entry.slot(object).write(content);
    }
    Ok(())
}

fn redefine_length(array: Array, descriptor: &Descriptor) -> Attempt {
    let length = descriptor.value.map_or(Ok(array.len()), array::to_length)?;
    let attributes = if Shape::of(array.value()).is_length_fixed { 0 } else { WRITABLE };
    let converted = Descriptor { value: Some(Value::number(length.into())), ..*descriptor };
    if descriptor.is_accessor()
        || !converted.suits_fixed(attributes, Value::number(array.len().into()))
    {
        return Err(Failure::CannotRedefine);
    }
    let resized = array.resize(length);
    if descriptor.writable == Some(false) && attributes != 0 {
        array.value().header().word = Shape::of(array.value()).changed(Change::FixLength).word;
    }
    resized
}

/// `Object.defineProperty`.
pub fn define_property(object: Value, key: Value, descriptor: &Descriptor) -> Result<()> {
    // Compiled code passes its literal keys here too, and only they are interned.
    let is_computed = key.as_string().is_some_and(|key| !key.is_interned());
    let budget = if is_computed { Budget::COMPUTED } else { Budget::NAMED };
    Key::with(key, |key| {
        or_throw(attempt_define(object, key, descriptor, budget), object, key.value)
    })
}

/// `Reflect.defineProperty`.
pub fn try_define_property(object: Value, key: Value, descriptor: &Descriptor) -> Result<bool> {
    Key::with(key, |key| or_false(attempt_define(object, key, descriptor, Budget::COMPUTED)))
}

/// Creates or replaces an own data property, running no setter.
pub fn define(object: Value, key: Value, value: Value, attributes: u8) -> Result<()> {
    let attributes = attributes & PLAIN;
    if key.is_cell() && !key.is_object() && !key.is_bigint() {
        // An index is never among the additions, so it does no harm to look it up as a name.
        let named = Key::named(key);
        if let Some(grown) = Shape::of(object).known_addition(named, attributes) {
            storage::add_field(object, grown.word, grown.newest_place(), value.owned());
            return Ok(());
        }
        if named.is_private() && lookup(object, named).is_some() {
            return Err(error::throw_type_error(&[
                &"Cannot initialize ",
                &key,
                &" twice on the same object",
            ]));
        }
    }
    if proxy::is_proxy(object) && !crate::symbol::is_private(key) {
        let attributes = Value::number(attributes.into());
        let trap =
            |key: Key| proxy::intercept(Operation::Define, object, &[key.value, value, attributes]);
        return Key::with(key, trap).map(drop);
    }
    define_property(object, key, &Descriptor::data(value, attributes))
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_define(object: Value, key: Value, value: Value, attributes: u32) {
    define(object, key, value, attributes as u8).unwrap_or_default();
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_define_accessor(
    object: Value,
    key: Value,
    function: Value,
    is_setter: bool,
    attributes: u32,
) {
    let mut descriptor = Descriptor::generic(attributes as u8);
    *if is_setter { &mut descriptor.setter } else { &mut descriptor.getter } = Some(function);
    define_property(object, key, &descriptor).unwrap_or_default();
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_accessor_pair(getter: Value, setter: Value) -> Owned {
    accessor_pair(getter, setter)
}
