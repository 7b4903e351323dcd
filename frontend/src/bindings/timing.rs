//! How early each closure must be made, and how early it can run.
//!
//! A function declaration is made just before the first statement that can lead to it, and not at
//! the top of its scope. Nothing can tell the difference, and it can then copy the constants that
//! precede that statement instead of sharing cells with them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::survey::{NEVER, Survey, Time, UnitId};
use super::{BindingId, Hoisted, Kind};

/// A use of a binding that exists, from directly within its unit or from a closure there.
pub struct Access {
    pub binding: BindingId,
    pub closure: Option<UnitId>,
    /// An index into the survey's uses.
    pub source: usize,
}

/// For each binding, the earliest time that reaches it.
struct Earliest {
    times: Vec<Time>,
    /// What a binding's time is passed on to.
    edges: Vec<Vec<BindingId>>,
}

impl Earliest {
    fn new(survey: &Survey, is_exposed_early: bool) -> Self {
        let start = |is_exported| if is_exported && is_exposed_early { 0 } else { NEVER };
        let times: Vec<_> = survey.declarations.iter().map(|it| start(it.is_exported)).collect();
        Self { edges: vec![Vec::new(); times.len()], times }
    }

    fn reach(&mut self, binding: BindingId, time: Time) {
        self.times[binding.0] = self.times[binding.0].min(time);
    }

    /// `adjust` turns the time that reaches a binding into the binding's own. It is monotonic.
    fn solve(&mut self, adjust: impl Fn(BindingId, Time) -> Time) {
        let mut pending = BinaryHeap::new();
        for (index, time) in self.times.iter_mut().enumerate() {
            *time = adjust(BindingId(index), *time);
            if !self.edges[index].is_empty() {
                pending.push(Reverse((*time, index)));
            }
        }
        while let Some(Reverse((time, index))) = pending.pop() {
            for &next in &self.edges[index] {
                let adjusted = adjust(next, time);
                if adjusted < self.times[next.0] {
                    self.times[next.0] = adjusted;
                    pending.push(Reverse((adjusted, next.0)));
                }
            }
        }
    }
}

/// Lists `binding` after the functions that it needs, as far as cycles allow.
fn rank(binding: BindingId, edges: &[Vec<BindingId>], ranks: &mut [Option<Time>], next: &mut Time) {
    if ranks[binding.0].is_some() {
        return;
    }
    ranks[binding.0] = Some(0);
    for &needed in &edges[binding.0] {
        rank(needed, edges, ranks, next);
    }
    *next += 1;
    ranks[binding.0] = Some(*next);
}

/// Schedules the function declarations, and corrects their times in the survey.
pub fn place_hoisted(survey: &mut Survey, accesses: &[Access], is_exposed_early: bool) {
    let mut scopes = vec![None; survey.declarations.len()];
    let mut needed = Earliest::new(survey, is_exposed_early);
    for &(scope, binding, _) in &survey.hoisted {
        scopes[binding.0] = Some(scope);
        if survey.bindings[binding].is_redeclared {
            needed.reach(binding, 0);
        }
    }
    for access in accesses.iter().filter(|access| scopes[access.binding.0].is_some()) {
        let closure = access.closure.map(|unit| &survey.units[unit]);
        match closure.and_then(|unit| unit.guard.filter(|_| unit.is_hoisted)) {
            Some(user) => needed.edges[user.0].push(access.binding),
            None => {
                let time = closure.map_or(survey.uses[access.source].time, |unit| unit.created);
                needed.reach(access.binding, time);
            }
        }
    }
    let statement_at = |scope: usize, time: Time| {
        let boundaries = &survey.scopes[scope].boundaries;
        let index = boundaries.partition_point(|&start| start <= time).saturating_sub(1);
        (index, boundaries.get(index).copied().unwrap_or(0))
    };
    needed.solve(|binding, time| scopes[binding.0].map_or(time, |it| statement_at(it, time).1));

    let mut ranks = vec![None; scopes.len()];
    let mut count = 0;
    for &(_, binding, _) in &survey.hoisted {
        rank(binding, &needed.edges, &mut ranks, &mut count);
    }
    let created = |binding: BindingId| needed.times[binding.0] + ranks[binding.0].unwrap_or(0);
    survey.hoisted.sort_by_key(|&(_, binding, _)| created(binding));
    for &(scope, binding, function) in &survey.hoisted {
        let (before, _) = statement_at(scope, created(binding));
        let listed = survey.bindings.scopes.entry(survey.scopes[scope].span).or_default();
        listed.hoisted.push(Hoisted { before, binding, function });
        if survey.bindings[binding].kind == Kind::Function {
            survey.declarations[binding.0].ready = created(binding);
            survey.declarations[binding.0].skippable_from = None;
        }
    }
    for unit in survey.units.iter_mut().filter(|unit| unit.is_hoisted) {
        unit.created = unit.guard.map_or(unit.created, created);
    }
}

/// For each binding, a time before which no code that it guards can run.
pub fn first_runs(survey: &Survey, accesses: &[Access], is_exposed_early: bool) -> Vec<Time> {
    let mut touched = Earliest::new(survey, is_exposed_early);
    for (index, declaration) in survey.declarations.iter().enumerate() {
        touched.edges[index].extend(&declaration.leads_to);
        if declaration.escapes || survey.bindings.all[index].is_redeclared {
            touched.reach(BindingId(index), 0);
        }
    }
    for access in accesses {
        let source = &survey.uses[access.source];
        let (guard, time) = match access.closure.map(|unit| &survey.units[unit]) {
            Some(unit) => (unit.guard, unit.created),
            None => (source.heir, source.time),
        };
        match guard {
            Some(guard) => touched.edges[guard.0].push(access.binding),
            None => touched.reach(access.binding, time),
        }
    }
    touched.solve(|binding, time| {
        let is_hoisted_twice = survey.bindings[binding].is_redeclared;
        if is_hoisted_twice { time } else { time.max(survey.declarations[binding.0].ready) }
    });
    touched.times
}
