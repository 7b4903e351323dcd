//! Objects and their properties.
//!
//! A property lives in a slot that the object was born with, in overflow slots that shape transitions
//! hand out, or in the object's dictionary. Functions that take a key take any value, and convert it.

pub(crate) mod access;
pub(crate) mod cache;
pub(crate) mod copy;
pub(crate) mod define;
pub(crate) mod dictionary;
mod guarded;
pub(crate) mod key;
pub(crate) mod lookup;
mod place;
mod plain;
pub(crate) mod prototype;
pub mod proxy;
mod reflect;
pub(crate) mod refusal;
pub(crate) mod shape;
pub(crate) mod storage;
mod survey;

pub use access::{
    delete, get, get_own, get_with_receiver, has, has_own, peek, set, try_delete, try_set,
};
pub use cache::Site;
pub use copy::copy_properties;
pub use define::{Descriptor, define, define_property, try_define_property};
pub use key::{array_index, is_numeric_key, number_index};
pub use plain::{PlainShape, create, from_entries, initialize, plain};
pub use prototype::{inherits_from, prototype_of, set_prototype, try_set_prototype};
pub use reflect::{
    Property, enumerable_keys, fields, has_integrity, is_extensible, own_attributes, own_keys,
    own_property, restrict,
};
pub use shape::{Field, Integrity};
pub use survey::{named_keys, private_slot};
