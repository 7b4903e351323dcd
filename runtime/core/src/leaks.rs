//! The leak check: it compares the cells that are allocated with those that the roots reach.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use morph_abi::{Kind, attribute};

use crate::number::Digits;
use crate::object::lookup::accessors;
use crate::object::shape::Shape;
use crate::release::visit_children;
use crate::{Value, heap, program, state};

#[derive(Default)]
struct Trace {
    seen: BTreeSet<u64>,
    pending: Vec<Value>,
    heap_cells: usize,
}

impl Trace {
    /// Tells whether the value is a cell not met before. One with a count of zero is an
    /// uninitialised static.
    fn mark(&mut self, value: Value) -> bool {
        let is_new = value.is_cell() && value.count() != 0 && self.seen.insert(value.bits());
        self.heap_cells += usize::from(is_new && !value.is_immortal());
        is_new
    }

    fn reach(&mut self, value: Value) {
        if self.mark(value) {
            self.pending.push(value);
        }
    }

    /// A static accessor pair has no shape, so only its property says what it is.
    fn reach_accessors(&mut self, object: Value) {
        let shape = Shape::of(object);
        let mut reach_pair = |pair: Value, attributes: u8| {
            if attributes & attribute::ACCESSOR != 0 && self.mark(pair) {
                let (getter, setter) = accessors(pair);
                self.reach(getter);
                self.reach(setter);
            }
        };
        match shape.dictionary(object) {
            Some(dictionary) => {
                dictionary
                    .entries()
                    .for_each(|entry| reach_pair(entry.slot(object).read(), entry.attributes()));
            }
            None => shape
                .fields
                .iter()
                .for_each(|field| reach_pair(field.read(object), field.attributes)),
        }
    }

    fn follow(&mut self, roots: impl Iterator<Item = Value>) {
        roots.for_each(|root| self.reach(root));
        while let Some(cell) = self.pending.pop() {
            if cell.is_object() {
                self.reach_accessors(cell);
            }
            visit_children(cell, |child| self.reach(child));
        }
    }
}

/// How many allocated cells nothing reaches.
pub(crate) fn count_leaks() -> usize {
    let mut trace = Trace::default();
    let statics = || program::statics().iter().copied();
    let is_record = |cell: &Value| cell.kind() == Some(Kind::Record);
    trace.follow(statics().filter(|cell| !is_record(cell)).chain(state::roots()));
    trace.follow(statics().filter(is_record));
    heap::live_cells().abs_diff(trace.heap_cells)
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_check_leaks() {
    crate::cycles::collect_all();
    let leaks = count_leaks();
    if leaks != 0 {
        program::write_error(b"morph: ");
        program::write_error(Digits::new().format(leaks as f64));
        program::fail(
            if leaks == 1 { b" cell leaked" } else { b" cells leaked" },
            program::LEAK_STATUS,
        );
    }
}
