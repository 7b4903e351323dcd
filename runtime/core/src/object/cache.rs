//! Named property access through a cache at each site.
//!
//! An entry states only what a header word implies, and shapes never change, so nothing invalidates
//! it. Entries hold no counts. An empty one matches no object, since no object's word is zero.

use morph_abi::{Kind, PROPERTY_CACHE_SIZE, attribute, shape_flag};

use super::access::{attempt_set, find, find_guard, get_absent};
use super::key::Key;
use super::lookup::{Location, Own, lookup};
use super::place::Place;
use super::prototype::stored_prototype;
use super::proxy;
use super::refusal::or_throw;
use super::shape::{Budget, Shape, Storage};
use super::storage;
use crate::state::Pointer;
use crate::{Array, Owned, Result, Str, Value, error, literal};

#[repr(C)]
#[derive(Clone, Copy)]
struct Hit {
    word: u32,
    place: Place,
}

#[repr(C)]
pub struct Cache {
    /// Own data properties, the most recent first.
    own: [Hit; 2],
    /// A word without the property.
    lacking: u32,
    /// For a read, its prototype's word and place; for a write, those that the addition leads to.
    related: Hit,
}

const _: () = assert!(size_of::<Cache>() <= PROPERTY_CACHE_SIZE as usize);

/// The address of a site's cache.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Site(Pointer<Cache>);

impl Site {
    /// # Safety
    /// The memory is aligned and starts zeroed, and serves either reads or writes of one key.
    pub unsafe fn new(memory: *mut u8) -> Self {
        Self(Pointer::new(memory.cast()))
    }

    #[inline]
    fn own(self, word: u32) -> Option<Place> {
        self.0.own.iter().find(|hit| hit.word == word).map(|hit| hit.place)
    }

    fn remember_own(mut self, word: u32, place: Place) {
        self.0.own = [Hit { word, place }, self.0.own[0]];
    }

    fn remember_related(mut self, lacking: u32, word: u32, place: Place) {
        self.0.lacking = lacking;
        self.0.related = Hit { word, place };
    }
}

fn cacheable_place(own: Own) -> Option<Place> {
    match own.location {
        Location::Slot(_, place) if place != Place::NONE && !own.has(attribute::ACCESSOR) => {
            Some(place)
        }
        _ => None,
    }
}

#[inline]
fn cached_value(receiver: Value, site: Site) -> Option<Value> {
    let word = receiver.is_object().then(|| receiver.word())?;
    if let Some(place) = site.own(word) {
        return Some(place.locate(receiver).read());
    }
    let holder = (site.0.lacking == word).then(|| stored_prototype(receiver))?;
    let Hit { word, place } = site.0.related;
    (holder.is_cell() && holder.word() == word).then(|| place.locate(holder).read())
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_get_named(receiver: Value, key: Value, site: Site) -> Owned {
    match cached_value(receiver, site) {
        Some(value) if !value.is_hole() => value.owned(),
        _ => get_uncached(receiver, key, site).unwrap_or_default(),
    }
}

#[inline(never)]
fn get_uncached(receiver: Value, key: Value, site: Site) -> Result<Owned> {
    match receiver.kind() {
        Some(Kind::Array | Kind::TypedArray) if key == literal!("length") => {
            return Ok(Owned::number(Array::of(receiver).len().into()));
        }
        Some(Kind::String) if key == literal!("length") => {
            return Ok(Owned::number(Str::of(receiver).len() as f64));
        }
        _ if receiver.is_nullish() => {
            return Err(error::throw_nullish_access(receiver, key, false));
        }
        _ => {}
    }
    let key = Key::named(key);
    let Some((holder, own)) = find(receiver, key) else {
        return get_absent(receiver, key, receiver);
    };
    if let Some(place) = cacheable_place(own) {
        if holder == receiver {
            site.remember_own(receiver.word(), place);
        } else if receiver.is_object()
            && Shape::of(receiver).storage != Storage::Dictionary
            && stored_prototype(receiver) == holder
        {
            site.remember_related(receiver.word(), holder.word(), place);
        }
    }
    own.read(holder, key, receiver)
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_set_named(receiver: Value, key: Value, value: Value, site: Site) {
    if receiver.is_object()
        && let Some(place) = site.own(receiver.word())
    {
        return place.locate(receiver).write(value.owned());
    }
    add_or_set_uncached(receiver, key, value, site).unwrap_or_default();
}

#[inline(never)]
fn add_or_set_uncached(receiver: Value, key: Value, value: Value, site: Site) -> Result<()> {
    let key = Key::named(key);
    let is_ordinary = receiver.is_object() && proxy::reached(receiver, key).is_none();
    if is_ordinary && site.0.lacking == receiver.word() && find_guard(receiver, key).is_none() {
        storage::add_field(receiver, site.0.related.word, site.0.related.place, value.owned());
        return Ok(());
    }
    if receiver.is_nullish() {
        return Err(error::throw_nullish_access(receiver, key.value, true));
    }
    if is_ordinary && set_and_remember(receiver, key, value, site) {
        return Ok(());
    }
    or_throw(attempt_set(receiver, key, value, receiver, Budget::NAMED), receiver, key.value)
}

/// Does an assignment that a cache could repeat, if this is one.
fn set_and_remember(object: Value, key: Key, value: Value, site: Site) -> bool {
    let shape = Shape::of(object);
    if shape.storage == Storage::Dictionary || shape.flags & shape_flag::ASSUMED_CONSTANT != 0 {
        return false;
    }
    if let Some(own) = lookup(object, key) {
        let Some(place) = cacheable_place(own).filter(|_| own.has(attribute::WRITABLE)) else {
            return false;
        };
        site.remember_own(shape.word, place);
        place.locate(object).write(value.owned());
        return true;
    }
    // Only an extensible shape has additions of public keys.
    let Some(grown) = shape.known_addition(key, attribute::PLAIN) else { return false };
    if key.is_private() || find_guard(object, key).is_some() {
        return false;
    }
    site.remember_related(shape.word, grown.word, grown.newest_place());
    storage::add_field(object, grown.word, grown.newest_place(), value.owned());
    true
}
