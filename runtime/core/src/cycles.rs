//! Reclaims cycles by trial deletion. Only a program that can make one links it.
//!
//! The *members* are the cells whose shapes can lie on a cycle. Taking away the references that members
//! hold to each other leaves a count only on those that something else holds. Whatever those do not
//! reach is garbage. So it needs no roots, and costs nothing between runs. It runs each time the heap
//! has doubled, at the next allocation that compiled code asks for.

use alloc::vec::Vec;

use morph_abi::{Kind, shape_flag};

use crate::object::shape::Shape;
use crate::release::{free_shell, is_static, visit_children};
use crate::{Global, Owned, Value, heap};

/// In a member's count: it is not yet known to be alive.
pub(crate) const SUSPECT: u32 = 1 << 31;
/// A smaller heap is not worth a run.
pub const MIN_GROWTH: usize = 1 << 20;

static COLLECTOR: Global<Option<fn() -> usize>> = Global::new(None);

/// Whether it is a heap cell of a kind that can refer to objects.
#[inline]
pub(crate) fn can_hold_objects(value: Value) -> bool {
    !matches!(value.kind(), None | Some(Kind::String | Kind::Symbol | Kind::BigInt))
        && !is_static(value)
}

#[inline]
fn is_member(value: Value) -> bool {
    can_hold_objects(value)
        && (value.kind() == Some(Kind::Native) || Shape::of(value).flags & shape_flag::ACYCLIC == 0)
}

pub(crate) fn is_suspect(member: Value) -> bool {
    member.count() & SUSPECT != 0
}

#[inline]
fn visit_members(cell: Value, mut visitor: impl FnMut(Value)) {
    visit_children(cell, |child| {
        if is_member(child) {
            visitor(child);
        }
    });
}

/// Clears all that a member with an outside reference reaches, and restores the counts on the way.
fn clear_from(root: Value, pending: &mut Vec<Value>) {
    root.header().count &= !SUSPECT;
    pending.push(root);
    while let Some(alive) = pending.pop() {
        visit_members(alive, |child| {
            if is_suspect(child) {
                pending.push(child);
            }
            child.header().count = (child.count() & !SUSPECT) + 1;
        });
    }
}

/// Garbage keeps its mark, so no count of it runs out while its neighbours still look at it.
fn free_garbage(garbage: Vec<Value>) {
    for &cell in &garbage {
        visit_members(cell, |child| child.header().count += 1);
    }
    let (natives, objects): (Vec<Value>, Vec<Value>) =
        garbage.into_iter().partition(|cell| cell.kind() == Some(Kind::Native));
    for &cell in &objects {
        visit_children(cell, |child| drop(Owned::adopt(child)));
    }
    // A native cell's destructor releases what it holds.
    for cell in natives {
        cell.header().count -= SUSPECT - 1;
        drop(Owned::adopt(cell));
    }
    objects.into_iter().for_each(free_shell);
}

/// Gives the number of members that it freed.
fn collect() -> usize {
    let mut members = Vec::new();
    heap::visit_cells(|cell| members.extend(is_member(cell).then_some(cell)));
    for &member in &members {
        member.header().count |= SUSPECT;
        visit_members(member, |child| child.header().count -= 1);
    }
    let mut pending = Vec::new();
    for &member in &members {
        if member.count() > SUSPECT {
            clear_from(member, &mut pending);
        }
    }
    members.retain(|&member| is_suspect(member));
    let freed = members.len();
    free_garbage(members);
    heap::alarm_after(heap::bytes_in_use().max(MIN_GROWTH));
    freed
}

/// Collects if it is time. Every cell must be complete, and no table in the middle of a change.
#[inline]
pub fn safe_point() {
    if heap::has_outgrown_alarm() {
        core::hint::cold_path();
        COLLECTOR.get().map(|collect| collect());
    }
}

/// Collects until nothing is left: freeing one cycle may let go of another.
pub(crate) fn collect_all() {
    while COLLECTOR.get().is_some_and(|collect| collect() != 0) {}
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_enable_cycle_collector() {
    COLLECTOR.install(collect);
    heap::alarm_after(MIN_GROWTH);
}
