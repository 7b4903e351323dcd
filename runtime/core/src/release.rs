//! Freeing cells. Descent stops at a fixed depth, and what lies deeper waits in a list, so a chain of
//! any length is freed in bounded stack.

use alloc::vec::Vec;

use morph_abi::{FunctionCell, IMMORTAL, Kind, SLOT_SIZE, SymbolCell};

use crate::object::shape::{self, Shape};
use crate::object::storage;
use crate::{Array, Global, Owned, Str, Value, heap, native, symbol, typed_array};

const MAX_DEPTH: u32 = 48;
/// How many destructors of native cells may be running, each inside the last one's release.
const MAX_NESTING: u32 = 4;

static DEFERRED: Global<Vec<Value>> = Global::new(Vec::new());
static NESTING: Global<u32> = Global::new(0);

/// Shows every value that a cell holds a count of.
#[inline]
pub(crate) fn visit_children(cell: Value, mut visitor: impl FnMut(Value)) {
    match cell.kind() {
        Some(Kind::String) => Str::of(cell).visit(visitor),
        Some(Kind::Symbol) => visitor(symbol::description(cell)),
        Some(Kind::Native) => native::visit(cell, &mut visitor),
        Some(Kind::BigInt) | None => {}
        Some(kind) => {
            if kind == Kind::Array {
                Array::of(cell).values().unwrap_or_default().iter().copied().for_each(&mut visitor);
            } else if kind == Kind::TypedArray {
                let view = typed_array::view(cell);
                visitor(view.buffer);
                visitor(view.bytes);
            }
            storage::visit(cell, Shape::of(cell), visitor);
        }
    }
}

/// Gives up one count, and tells whether it was the last.
#[inline]
fn is_last_reference(value: Value) -> bool {
    if !value.is_cell() {
        return false;
    }
    let mut header = value.header();
    header.count -= 1;
    header.count == 0 && !revive_static(value)
}

#[inline]
pub(crate) fn is_static(cell: Value) -> bool {
    // The linker defines these, in an executable and in a shared library alike.
    unsafe extern "C" {
        static __ehdr_start: u8;
        static _end: u8;
    }
    ((&raw const __ehdr_start) as u64..(&raw const _end) as u64).contains(&cell.bits())
}

/// Compiled code stores literals and static objects without counting them, while freeing a cell
/// counts all that it holds. So a static cell's count drifts, and starts over when it runs out.
#[inline]
fn revive_static(cell: Value) -> bool {
    let is_static = is_static(cell);
    if is_static {
        core::hint::cold_path();
        cell.header().count = IMMORTAL;
    }
    is_static
}

#[inline]
fn descend(child: Value, depth: u32) {
    if Str::is_leaf(child.word()) {
        heap::free_cell(child, false);
    } else if depth < MAX_DEPTH {
        destroy(child, depth + 1);
    } else {
        defer(child);
    }
}

#[cold]
#[inline(never)]
fn defer(cell: Value) {
    DEFERRED.borrow_mut().push(cell);
}

/// The counted words of a small cell that owns nothing else, as bits.
#[inline]
fn simple_plan(cell: Value) -> Option<u32> {
    let word = cell.word();
    let kind = word as u8;
    if kind < Kind::Record as u8
        || (kind == Kind::Function as u8 && !cell.cell::<FunctionCell>().extra.is_null())
    {
        return None;
    }
    shape::release_plan(word).checked_sub(1)
}

fn destroy(mut cell: Value, depth: u32) {
    while let Some(mut plan) = simple_plan(cell) {
        // The last child to die takes the cell's place, so a list needs no depth at all.
        let mut successor = None;
        while plan != 0 {
            let child = *cell.at::<Value>(plan.trailing_zeros() * SLOT_SIZE);
            plan &= plan - 1;
            if is_last_reference(child)
                && let Some(earlier) = successor.replace(child)
            {
                descend(earlier, depth);
            }
        }
        heap::free_cell(cell, false);
        let Some(next) = successor else { return };
        cell = next;
    }
    destroy_any(cell, depth);
}

#[inline(never)]
fn destroy_any(cell: Value, depth: u32) {
    if let Some(array) = cell.as_array().filter(|array| array.is_bare()) {
        for &element in array.values().unwrap_or_default() {
            if is_last_reference(element) {
                descend(element, depth);
            }
        }
        array.free_block();
        return heap::free_cell(cell, false);
    }
    if matches!(cell.kind(), Some(Kind::Native | Kind::BigInt)) {
        return destroy_native(cell);
    }
    visit_children(cell, |child| {
        if is_last_reference(child) {
            descend(child, depth);
        }
    });
    free_shell(cell);
}

/// Frees a cell that is not native, once what it held has been released.
#[inline]
pub(crate) fn free_shell(cell: Value) {
    match cell.kind() {
        Some(Kind::String) => Str::of(cell).free(),
        Some(Kind::Symbol) => heap::free_cell(cell, size_of::<SymbolCell>() > heap::MAX_SMALL),
        _ => {
            let shape = Shape::of(cell);
            if shape.kind == Kind::Array {
                Array::of(cell).free_block();
            } else if shape.kind == Kind::TypedArray {
                typed_array::unlink(cell);
            }
            storage::free_extra(cell, shape);
            heap::free_cell(cell, shape.size as usize > heap::MAX_SMALL);
        }
    }
}

/// Its destructor releases what it holds, which comes back through `morph_free`.
fn destroy_native(cell: Value) {
    if NESTING.get() == MAX_NESTING {
        return defer(cell);
    }
    NESTING.set(NESTING.get() + 1);
    native::destroy(cell);
    NESTING.set(NESTING.get() - 1);
}

#[cold]
#[inline(never)]
fn destroy_deferred() {
    if NESTING.get() == 0 {
        // A destructor that runs from here must not start a loop of its own.
        NESTING.set(1);
        while let Some(cell) = DEFERRED.borrow_mut().pop() {
            destroy(cell, 0);
        }
        NESTING.set(0);
    }
}

#[unsafe(no_mangle)]
#[inline(never)]
pub extern "C" fn morph_free(cell: Value) {
    if revive_static(cell) {
        return;
    }
    if Str::is_leaf(cell.word()) {
        return heap::free_cell(cell, false);
    }
    // Each `text += piece` frees a view of a buffer that lives on.
    if let Some(owner) = Str::owner_of_plain_view(cell)
        && owner.count() > 1
    {
        owner.header().count -= 1;
        return heap::free_cell(cell, false);
    }
    destroy(cell, 0);
    if !DEFERRED.borrow_mut().is_empty() {
        destroy_deferred();
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_duplicate(value: Value) -> Owned {
    value.owned()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_retain(value: Value) {
    value.owned().into_raw();
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_release(value: Value) {
    drop(Owned::adopt(value));
}
