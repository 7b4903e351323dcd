//! Finds the keys of weak tables that only their own entries keep alive.
//!
//! It is the trial deletion of `cycles`, with two differences. Every object takes part, because a
//! value can hold its key without any cycle. And an entry counts as a reference only once its key is
//! known to be alive. It frees nothing, and leaves every count as it found it.

use alloc::vec::Vec;

use crate::cycles::{SUSPECT, can_hold_objects, is_suspect};
use crate::release::visit_children;
use crate::{Value, heap};

/// An entry of a weak table, which holds a count of both its key and its value.
#[derive(Clone, Copy)]
pub struct Entry {
    pub table: Value,
    pub key: Value,
    pub value: Value,
}

/// Shows what a cell holds strongly. `tables` is sorted by address.
fn visit_strong(cell: Value, tables: &[u64], mut visitor: impl FnMut(Value)) {
    if tables.binary_search(&cell.bits()).is_err() {
        visit_children(cell, |child| {
            if can_hold_objects(child) {
                visitor(child);
            }
        });
    }
}

fn visit_entries(entries: &[Entry], visitor: impl FnMut(Value)) {
    let held = entries.iter().flat_map(|entry| [entry.key, entry.value]);
    held.filter(|&value| can_hold_objects(value)).for_each(visitor);
}

fn is_dead(value: Value) -> bool {
    can_hold_objects(value) && is_suspect(value)
}

/// Clears the marks of all that `pending` reaches, through the entries of the keys on the way too.
fn clear_from(mut pending: Vec<Value>, tables: &[u64], entries: &[Entry]) {
    while let Some(cell) = pending.pop() {
        if !is_dead(cell) {
            continue;
        }
        cell.header().count &= !SUSPECT;
        visit_strong(cell, tables, |child| pending.push(child));
        let first = entries.partition_point(|entry| entry.key.bits() < cell.bits());
        let own = entries[first..].iter().take_while(|entry| entry.key == cell);
        pending.extend(own.map(|entry| entry.value));
    }
}

/// Leaves only the entries whose keys no program can reach. They must be all those of `tables`, and
/// both lists sorted by address, the entries by their keys'.
pub fn retain_unreachable(entries: &mut Vec<Entry>, tables: &[u64]) {
    let mut cells = Vec::new();
    heap::visit_cells(|cell| cells.extend(can_hold_objects(cell).then_some(cell)));
    for &cell in &cells {
        cell.header().count |= SUSPECT;
        visit_strong(cell, tables, |child| child.header().count -= 1);
    }
    visit_entries(entries, |held| held.header().count -= 1);

    let held_from_outside = cells.iter().copied().filter(|cell| cell.count() > SUSPECT);
    let under_lasting_keys = entries.iter().filter(|entry| !can_hold_objects(entry.key));
    let roots = held_from_outside.chain(under_lasting_keys.map(|entry| entry.value)).collect();
    clear_from(roots, tables, entries);

    visit_entries(entries, |held| held.header().count += 1);
    entries.retain(|entry| is_dead(entry.key));
    for &cell in &cells {
        cell.header().count &= !SUSPECT;
        visit_strong(cell, tables, |child| child.header().count += 1);
    }
}
