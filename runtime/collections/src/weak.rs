//! What makes tables weak.
//!
//! A weak table counts its keys like any other. Now and then a sweep removes the entries of each key
//! that only weak tables hold, which no program can tell from their having gone earlier. Sweeps come
//! whenever the entries have doubled, so their cost is spread over the additions. A key may also be
//! held by its own value. Finding those takes a walk of the heap, so it waits until that has doubled.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use morph_core::cycles::MIN_GROWTH;
use morph_core::ephemerons::{self, Entry};
use morph_core::native::{self, Native};
use morph_core::{Global, Owned, Value, heap};

use crate::table::Table;
use crate::table::symbols::morph_table_delete;

const MIN_ADDITIONS_PER_SWEEP: usize = 32;

/// The words of the tables that are weak.
static TABLES: Global<BTreeSet<u64>> = Global::new(BTreeSet::new());
static ADDITIONS_BEFORE_SWEEP: Global<usize> = Global::new(MIN_ADDITIONS_PER_SWEEP);
static BYTES_AT_NEXT_WALK: Global<usize> = Global::new(MIN_GROWTH);

/// The word of the table that holds it, which it keeps among the weak ones.
struct Membership(u64);

impl Native for Membership {
    fn visit(&self, _: &mut dyn FnMut(Value)) {}
}

impl Drop for Membership {
    fn drop(&mut self) {
        TABLES.borrow_mut().remove(&self.0);
    }
}

/// Every entry of the tables, sorted by the address of its key.
fn entries_of(tables: &[u64]) -> Vec<Entry> {
    let mut entries = Vec::new();
    for table in tables.iter().map(|&word| Value::from_bits(word)) {
        let pairs = Table::of(table).into_iter().flat_map(Table::iter);
        entries.extend(pairs.map(|(key, value)| Entry { table, key, value }));
    }
    entries.sort_unstable_by_key(|entry| entry.key.bits());
    entries
}

fn remove(entries: &[Entry]) {
    // Removing one entry may free another's table or key, so they are counted until the end.
    let held: Vec<(Owned, Owned)> =
        entries.iter().map(|entry| (entry.table.owned(), entry.key.owned())).collect();
    for (table, key) in &held {
        morph_table_delete(table.value(), key.value());
    }
}

fn weak_tables() -> Vec<u64> {
    TABLES.borrow_mut().iter().copied().collect()
}

#[cold]
fn sweep() {
    let tables = weak_tables();
    let entries = entries_of(&tables);
    let unheld = entries
        .chunk_by(|left, right| left.key == right.key)
        .filter(|holders| holders[0].key.count() as usize <= holders.len());
    let dead: Vec<Entry> = unheld.flatten().copied().collect();
    remove(&dead);
    let survivors = entries.len() - dead.len();
    ADDITIONS_BEFORE_SWEEP.set(survivors.max(tables.len()).max(MIN_ADDITIONS_PER_SWEEP));
}

#[cold]
fn sweep_by_reachability() {
    let tables = weak_tables();
    let mut entries = entries_of(&tables);
    ephemerons::retain_unreachable(&mut entries, &tables);
    remove(&entries);
    drop(entries);
    BYTES_AT_NEXT_WALK.set(heap::bytes_in_use() + heap::bytes_in_use().max(MIN_GROWTH));
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_weak_table_new() -> Owned {
    let table = native::create(Table::default());
    TABLES.borrow_mut().insert(table.bits());
    native::get::<Table>(*table).membership = native::create(Membership(table.bits()));
    table
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_weak_before_addition() {
    if heap::bytes_in_use() > BYTES_AT_NEXT_WALK.get() {
        sweep_by_reachability();
    }
    match ADDITIONS_BEFORE_SWEEP.get() {
        0 => sweep(),
        left => ADDITIONS_BEFORE_SWEEP.set(left - 1),
    }
}
