//! `{ ...source }`.

use alloc::boxed::Box;
use alloc::vec::Vec;

use morph_abi::{Kind, attribute, shape_flag};

use super::define::define;
use super::key::Key;
use super::lookup::lookup;
use super::place::Place;
use super::proxy::{self, Operation};
use super::reflect::visit_keys;
use super::shape::{Budget, Integrity, Shape, Storage};
use super::storage;
use crate::{Owned, Result, Value, symbol};

/// How many target shapes one source shape remembers.
const MAX_PLANS: usize = 16;

/// How objects of one shape spread into objects of another.
pub(crate) struct CopyPlan {
    target_word: u32,
    /// `None` if they take the general route.
    result: Option<&'static Shape>,
    /// From the source's place to the target's.
    moves: Vec<(Place, Place)>,
    next: Option<&'static CopyPlan>,
}

fn plan_moves(
    target: &'static Shape,
    source: &Shape,
    moves: &mut Vec<(Place, Place)>,
) -> Option<&'static Shape> {
    let is_ordinary = |shape: &Shape| {
        shape.kind == Kind::Object
            && shape.storage != Storage::Dictionary
            && shape.flags & shape_flag::ASSUMED_CONSTANT == 0
    };
    if !is_ordinary(source) || !is_ordinary(target) || target.integrity != Integrity::Extensible {
        return None;
    }
    let mut result = target;
    for field in &source.fields {
        if field.attributes & attribute::ENUMERABLE == 0 || symbol::is_private(field.key) {
            continue;
        }
        if field.attributes & attribute::ACCESSOR != 0 {
            return None;
        }
        let key = Key::named(field.key);
        let place = match target.find(key) {
            Some(existing) => {
                (existing.attributes == attribute::PLAIN).then_some(existing.place)?
            }
            None => {
                result = result.with_field(key, attribute::PLAIN, Budget::NAMED)?;
                result.newest_place()
            }
        };
        moves.push((field.place, place));
    }
    Some(result)
}

fn find_plan(target: &'static Shape, source: &Shape) -> Option<&'static CopyPlan> {
    let mut known = 0;
    for plan in core::iter::successors(source.copy_plans.get(), |plan| plan.next) {
        if plan.target_word == target.word {
            return Some(plan);
        }
        known += 1;
    }
    if known == MAX_PLANS {
        return None;
    }
    let mut moves = Vec::new();
    let result = plan_moves(target, source, &mut moves);
    let plan = CopyPlan { target_word: target.word, result, moves, next: source.copy_plans.get() };
    source.copy_plans.set(Some(Box::leak(Box::new(plan))));
    source.copy_plans.get()
}

/// Defines the source's own enumerable properties on the target.
pub fn copy_properties(target: Value, source: Value) -> Result<()> {
    if proxy::is_proxy(source) {
        return proxy::intercept(Operation::Spread, source, &[target]).map(drop);
    }
    let shape = Shape::of(target);
    if source.is_object()
        && let Some(CopyPlan { result: Some(result), moves, .. }) =
            find_plan(shape, Shape::of(source))
    {
        storage::grow_overflow(
            target,
            shape.extra_offset,
            shape.overflow_count,
            result.overflow_count,
        );
        target.header().word = result.word;
        for (from, to) in moves {
            to.locate(target).write(from.locate(source).read().filled().owned());
        }
        return Ok(());
    }
    copy_one_by_one(target, source)
}

#[inline(never)]
fn copy_one_by_one(target: Value, source: Value) -> Result<()> {
    let mut keys: Vec<Owned> = Vec::new();
    visit_keys(source, &mut |key, _| keys.push(key.owned()));
    for key in keys.iter().filter_map(|key| Key::of(**key)) {
        // A getter may have changed the keys after its own.
        if let Some(own) = lookup(source, key).filter(|own| own.has(attribute::ENUMERABLE)) {
            define(target, key.value, *own.read(source, key, source)?, attribute::PLAIN)?;
        }
    }
    Ok(())
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_copy_properties(target: Value, source: Value) {
    copy_properties(target, source).unwrap_or_default();
}
