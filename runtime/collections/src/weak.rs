//! What makes tables weak.
//!
//! A weak table counts its keys like any other. Now and then a sweep removes the entries of each key
//! that only weak tables hold, which no program can tell from their having gone earlier. Sweeps come
//! whenever the entries have doubled, so their cost is spread over the additions.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use morph_core::native::{self, Native};
use morph_core::{Global, Owned, Value};

use crate::table::symbols::{morph_table_delete, morph_table_key_at, morph_table_next};

const MIN_ADDITIONS_PER_SWEEP: usize = 32;

/// The words of the tables that are weak.
static TABLES: Global<BTreeSet<u64>> = Global::new(BTreeSet::new());
static ADDITIONS_BEFORE_SWEEP: Global<usize> = Global::new(MIN_ADDITIONS_PER_SWEEP);

/// Keeps a table among the weak ones for as long as it lives.
struct Membership(Owned);

impl Native for Membership {
    fn visit(&self, visitor: &mut dyn FnMut(Value)) {
        visitor(*self.0);
    }
}

impl Drop for Membership {
    fn drop(&mut self) {
        TABLES.borrow_mut().remove(&self.0.bits());
    }
}

#[cold]
fn sweep() {
    // Removing an entry may free a weak map, so each table is counted until the end.
    let tables: Vec<Owned> =
        TABLES.borrow_mut().iter().map(|&word| Value::from_bits(word).owned()).collect();
    let mut entries: Vec<(Value, Value)> = Vec::new();
    for table in tables.iter().map(Owned::value) {
        let following =
            |&serial: &f64| Some(morph_table_next(table, serial)).filter(|&next| next >= 0.0);
        let serials = core::iter::successors(following(&-1.0), following);
        entries.extend(serials.map(|serial| (*morph_table_key_at(table, serial), table)));
    }
    entries.sort_unstable_by_key(|(key, _)| key.bits());
    let mut survivors = 0;
    for holders in entries.chunk_by(|left, right| left.0 == right.0) {
        if holders[0].0.count() as usize > holders.len() {
            survivors += holders.len();
            continue;
        }
        let key = holders[0].0.owned();
        for &(_, table) in holders {
            morph_table_delete(table, *key);
        }
    }
    ADDITIONS_BEFORE_SWEEP.set(survivors.max(tables.len()).max(MIN_ADDITIONS_PER_SWEEP));
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_weak_enrol(table: Value) -> Owned {
    TABLES.borrow_mut().insert(table.bits());
    native::create(Membership(table.owned()))
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_weak_before_addition() {
    match ADDITIONS_BEFORE_SWEEP.get() {
        0 => sweep(),
        left => ADDITIONS_BEFORE_SWEEP.set(left - 1),
    }
}
