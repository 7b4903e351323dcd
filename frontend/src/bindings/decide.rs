//! Chooses each binding's storage, and the uses that need a check.

use morph_nir::Constant;

use super::containers::resolve_members;
use super::survey::{NEVER, Survey, Time};
use super::timing::{Access, first_runs, place_hoisted};
use super::with::resolve_with_objects;
use super::{BindingId, Bindings, Kind, Reference, Storage};

/// What the uses of one binding add up to.
#[derive(Clone, Copy, Default)]
struct Demands {
    is_captured: bool,
    /// Some closure is made before the binding has a value.
    is_captured_early: bool,
    /// Some use may run before the binding has a value.
    is_used_early: bool,
    /// A copy in a closure could go out of date.
    is_shared: bool,
}

pub fn decide(mut survey: Survey, is_exposed_early: bool) -> Bindings {
    resolve_members(&mut survey);
    resolve_with_objects(&mut survey);
    let accesses = accesses(&mut survey);
    place_hoisted(&mut survey, &accesses, is_exposed_early);
    let runs = first_runs(&survey, &accesses, is_exposed_early);

    let mut demands = vec![Demands::default(); survey.declarations.len()];
    for access in &accesses {
        let is_early = weigh(&survey, access, &runs, &mut demands[access.binding.0]);
        let source = &survey.uses[access.source];
        if let Some(reference) = source.reference {
            survey.bindings.references[reference.index()] = Some(Reference {
                binding: access.binding,
                is_checked: is_early && has_dead_zone(survey.bindings[access.binding].kind),
                is_member: source.is_member,
            });
        }
    }
    for (index, mut demands) in demands.into_iter().enumerate() {
        let is_exported = survey.declarations[index].is_exported;
        demands.is_captured |= is_exported;
        demands.is_used_early |= is_exported && is_exposed_early;
        settle(&mut survey, BindingId(index), demands);
    }
    survey.bindings
}

fn has_dead_zone(kind: Kind) -> bool {
    matches!(kind, Kind::Let | Kind::Const | Kind::Class | Kind::Parameter)
}

/// Also points a function's references to itself at its running closure.
fn accesses(survey: &mut Survey) -> Vec<Access> {
    for found in &survey.uses {
        let Some(binding) = found.binding else { continue };
        let binding = &mut survey.bindings.all[binding.0];
        binding.is_used = true;
        binding.is_mutable |= found.is_write && binding.kind != Kind::Const;
    }
    let mut accesses = Vec::new();
    for (source, found) in survey.uses.iter().enumerate() {
        let Some(mut binding) = found.binding else { continue };
        let known = &survey.bindings[binding];
        if known.kind == Kind::Absent {
            continue;
        }
        let is_fixed = !known.is_mutable && !known.is_redeclared && !found.is_write;
        let mut closure = survey.closure_between(binding, found.unit);
        if let Some(unit) = closure.map(|unit| &survey.units[unit])
            && let Some(callee) = unit.callee
            && unit.guard == Some(binding)
            && is_fixed
            && !survey.scope_of(binding).is_module_level
        {
            binding = callee;
            closure = survey.closure_between(callee, found.unit);
            survey.bindings.all[callee.0].is_used = true;
        }
        accesses.push(Access { binding, closure, source });
    }
    accesses
}

/// Adds one access to its binding's demands, and says whether it may precede the first value.
fn weigh(survey: &Survey, access: &Access, runs: &[Time], demands: &mut Demands) -> bool {
    let source = &survey.uses[access.source];
    let declaration = &survey.declarations[access.binding.0];
    let closure = access.closure.map(|unit| &survey.units[unit]);
    let created = closure.map_or(source.time, |unit| unit.created);
    let run = closure.and_then(|unit| unit.guard).map_or(created, |it| runs[it.0].max(created));

    let is_assured = !declaration.is_unordered && declaration.ready != NEVER;
    let follows = is_assured
        && created > declaration.ready
        && declaration.skippable_from.is_none_or(|end| created < end);
    let runs_later = is_assured && declaration.skippable_from.is_none() && run >= declaration.ready;
    let is_early = !follows && !runs_later;
    demands.is_used_early |= is_early;
    demands.is_captured |= closure.is_some();
    demands.is_captured_early |= closure.is_some() && !follows;

    // Each iteration of a `for` has its own binding, so the update cannot affect the body's closures.
    let update = survey.scope_of(access.binding).update.as_ref();
    let is_in_update = closure.is_none() && update.is_some_and(|range| range.contains(&created));
    let is_in_head = closure.is_some() && update.is_some_and(|range| created < range.end);
    let is_mutable = survey.bindings[access.binding].is_mutable;
    demands.is_shared |= is_mutable && (is_in_head || source.is_write && !is_in_update);
    is_early
}

fn settle(survey: &mut Survey, id: BindingId, demands: Demands) {
    let declaration = &survey.declarations[id.0];
    let scope = &survey.scopes[declaration.scope];
    let binding = &mut survey.bindings.all[id.0];
    if matches!(binding.kind, Kind::Absent | Kind::Import) {
        return;
    }
    let is_irregular = binding.is_redeclared || declaration.is_unordered;
    binding.start = match binding.kind {
        Kind::Var if demands.is_used_early || is_irregular => Some(Constant::Undefined),
        kind if demands.is_used_early && has_dead_zone(kind) => Some(Constant::Hole),
        _ => None,
    };
    let needs_cell = demands.is_shared || demands.is_captured_early || is_irregular;
    binding.storage = match (demands.is_captured, needs_cell) {
        (true, _) if scope.is_module_level => Storage::Global,
        (true, true) if scope.is_once => Storage::Global,
        (true, true) => Storage::Cell,
        _ => Storage::Local,
    };
    binding.is_mutable |= is_irregular;
    binding.is_preallocated = binding.start.is_some() || demands.is_captured_early || is_irregular;
    if binding.is_preallocated || binding.storage == Storage::Cell {
        survey.bindings.scopes.entry(scope.span).or_default().bindings.push(id);
    }
}
