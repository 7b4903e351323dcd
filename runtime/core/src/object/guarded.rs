//! Which keys some object has as an accessor or a read-only property.
//!
//! Assigning a new property must look for those on the prototypes. This filter has false positives
//! only, so for most keys it spares the search, and no cache ever needs invalidating.

use morph_abi::attribute;

use super::key::Key;
use super::shape;
use crate::{Global, Units, Value};

const BITS: usize = 1 << 13;

static FILTER: Global<[u64; BITS / 64]> = Global::new([0; BITS / 64]);
static IS_SEEDED: Global<bool> = Global::new(false);

#[inline]
fn word_and_bit(hash: u32) -> (&'static mut u64, u64) {
    (&mut FILTER.borrow_mut()[hash as usize % BITS / 64], 1 << (hash % 64))
}

#[inline]
pub(super) fn note(hash: u32, attributes: u8) {
    if attributes & (attribute::WRITABLE | attribute::ACCESSOR) != attribute::WRITABLE {
        let (word, bit) = word_and_bit(hash);
        *word |= bit;
    }
}

#[cold]
#[inline(never)]
fn seed() {
    IS_SEEDED.set(true);
    for field in shape::compiled_fields() {
        note(Key::named(Value::from_bits(field.key)).hash, field.attributes);
    }
    // Functions have these without a field.
    for name in [&b"name"[..], b"length"] {
        note(Units::Latin1(name).hash(), 0);
    }
}

#[inline]
pub(super) fn is_guarded(key: Key) -> bool {
    if !IS_SEEDED.get() {
        seed();
    }
    let (word, bit) = word_and_bit(key.hash);
    // The elements of frozen arrays are never noted.
    *word & bit != 0 || key.value.is_number()
}
