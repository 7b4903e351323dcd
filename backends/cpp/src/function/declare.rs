//! Declares each variable in the innermost scope that holds all its uses, just before the first.

use rustc_hash::FxHashMap;

use super::prepare::Plan;
use super::statement::{Source, Stmt};
use super::variables::{VariableId, Variables};

/// A range of statements in a scope. Scopes are numbered in the order in which they open.
#[derive(Clone, Copy)]
struct Extent {
    scope: usize,
    first: usize,
    last: usize,
}

struct Scope {
    /// The statement that holds it.
    parent: usize,
    position: usize,
    /// The statement that is being surveyed, unless the scope has closed.
    current: Option<usize>,
}

struct Survey<'p> {
    plan: &'p Plan<'p>,
    variables: &'p mut Variables,
    scopes: Vec<Scope>,
    extents: Vec<Option<Extent>>,
}

impl Survey<'_> {
    fn mention(&mut self, variable: VariableId, here: Extent) {
        let mut extent = self.extents[variable.0].unwrap_or(here);
        let last = loop {
            let scope = &self.scopes[extent.scope];
            match scope.current {
                Some(current) => break current,
                None => (extent.scope, extent.first) = (scope.parent, scope.position),
            }
        };
        self.extents[variable.0] = Some(Extent { last, ..extent });
    }

    fn list(&mut self, list: &[Stmt], parent: usize, position: usize) {
        let scope = self.scopes.len();
        self.scopes.push(Scope { parent, position, current: None });
        for (position, statement) in list.iter().enumerate() {
            self.scopes[scope].current = Some(position);
            for variable in statement.mentions(self.plan, self.variables) {
                self.mention(variable, Extent { scope, first: position, last: position });
            }
            let step = if let Stmt::Loop(it) = statement { it.step.first() } else { None };
            if let Stmt::Assign(variable, _) = step.unwrap_or(statement) {
                self.variables.all[variable.0].assignments += 1;
            }
            statement.lists().into_iter().for_each(|inner| self.list(inner, scope, position));
        }
        self.scopes[scope].current = None;
    }
}

struct Placer<'p> {
    plan: &'p Plan<'p>,
    variables: &'p Variables,
    homes: FxHashMap<usize, Vec<(VariableId, Extent)>>,
    scopes: usize,
}

impl Placer<'_> {
    /// Whether a counter's first assignment may move down into the heading of the loop that ends its life.
    fn fits_heading(&self, list: &[Stmt], variable: VariableId, extent: Extent) -> bool {
        let is_constant = |statement: &Stmt| match statement {
            Stmt::Assign(_, source) | Stmt::Declare(_, Some(source)) => {
                matches!(source, Source::Computed(value) if self.plan.is_folded[value.index()])
            }
            _ => false,
        };
        let is_apart = |statement: &Stmt| {
            is_constant(statement)
                && !statement.mentions(self.plan, self.variables).contains(&variable)
        };
        matches!(&list[extent.last], Stmt::Loop(it) if matches!(it.step[..], [Stmt::Assign(stepped, _)] if stepped == variable))
            && list[extent.first + 1..extent.last].iter().all(is_apart)
    }

    fn list(&mut self, list: &mut Vec<Stmt>) {
        let homes = self.homes.remove(&self.scopes).unwrap_or_default();
        self.scopes += 1;
        list.iter_mut().flat_map(Stmt::lists_mut).for_each(|inner| self.list(inner));
        let mut ahead: Vec<Vec<Stmt>> = vec![Vec::new(); list.len()];
        let mut is_moved = vec![false; list.len()];
        for (variable, extent) in homes {
            let source = match &list[extent.first] {
                Stmt::Assign(target, source) if *target == variable => source.clone(),
                // A `goto` may come from anywhere, and must skip no declaration.
                other => {
                    let position = if let Stmt::After(..) = other { 0 } else { extent.first };
                    ahead[position].push(Stmt::Declare(variable, None));
                    continue;
                }
            };
            let declaration = Stmt::Declare(variable, Some(source));
            is_moved[extent.first] = self.fits_heading(list, variable, extent);
            match &mut list[extent.last] {
                Stmt::Loop(it) if is_moved[extent.first] => it.start.push(declaration),
                _ => list[extent.first] = declaration,
            }
        }
        for ((statement, ahead), is_moved) in
            std::mem::take(list).into_iter().zip(ahead).zip(is_moved)
        {
            list.extend(ahead.into_iter().chain((!is_moved).then_some(statement)));
        }
    }
}

pub fn declare(statements: &mut Vec<Stmt>, plan: &Plan, variables: &mut Variables) {
    let extents = vec![None; variables.all.len()];
    let mut survey = Survey { plan, variables, scopes: Vec::new(), extents };
    survey.list(statements, 0, 0);
    let extents = survey.extents;
    let mut placer = Placer { plan, variables, homes: FxHashMap::default(), scopes: 0 };
    for (index, extent) in extents.into_iter().enumerate() {
        if let Some(extent) = extent.filter(|_| !variables.all[index].is_parameter) {
            placer.homes.entry(extent.scope).or_default().push((VariableId(index), extent));
        }
    }
    placer.list(statements);
}
