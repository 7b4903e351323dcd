//! What the walk over a module records.

use std::ops::Range;

use oxc_ast::ast::Function;
use oxc_span::Span;
use oxc_syntax::reference::ReferenceId;
use rustc_hash::FxHashSet;

use super::{BindingId, Bindings};

/// A point in the order of evaluation. Times compare only within one unit. Ticks are far apart, so
/// that the closures made before one statement can be ordered between two of them.
pub type Time = u64;
pub const TICK: Time = 1 << 32;
pub const NEVER: Time = Time::MAX;

pub type UnitId = usize;
pub type ScopeId = usize;

/// Code that runs apart from what surrounds it: a function, or a class's field initialisers.
pub struct Unit {
    pub parent: Option<UnitId>,
    pub created: Time,
    /// The binding through which alone it can be reached, so that it runs only after a use of that.
    pub guard: Option<BindingId>,
    /// The running closure, when that is also the guard's value.
    pub callee: Option<BindingId>,
    pub is_hoisted: bool,
}

pub struct ScopeFacts {
    pub span: Span,
    pub unit: UnitId,
    /// Whether it is entered at most once in a run.
    pub is_once: bool,
    /// Whether its captured bindings become globals even where closures could copy them.
    pub is_module_level: bool,
    /// When each statement starts, then when the last has ended. A `switch` has only the first.
    pub boundaries: Vec<Time>,
    /// For the head of a `for`: from the start of its update to the start of its body.
    pub update: Option<Range<Time>>,
}

#[derive(Clone, Default)]
pub struct Declaration {
    pub scope: ScopeId,
    /// When it gets its first value.
    pub ready: Time,
    /// In a `switch`, the end of its clause: later code can be reached without the declaration.
    pub skippable_from: Option<Time>,
    /// Whether code after the declaration can run without it, or it can run twice.
    pub is_unordered: bool,
    pub is_exported: bool,
    /// Whether its value also goes elsewhere as soon as it exists.
    pub escapes: bool,
    /// The guards of what its value holds.
    pub leads_to: Vec<BindingId>,
}

#[derive(Clone, Copy)]
pub struct Use<'a> {
    pub binding: Option<BindingId>,
    pub name: &'a str,
    pub reference: Option<ReferenceId>,
    pub unit: UnitId,
    pub time: Time,
    pub is_write: bool,
    pub is_member: bool,
    /// For `extends name`: the class, which alone keeps the value.
    pub heir: Option<BindingId>,
    pub container: Option<usize>,
}

/// The body of one enum, namespace or `with` statement.
pub struct Container {
    pub binding: BindingId,
    pub parent: Option<usize>,
    /// The scopes from this one on lie within the body.
    pub first_scope: ScopeId,
}

#[derive(Default)]
pub struct Survey<'a> {
    pub bindings: Bindings<'a>,
    /// Indexed like the bindings.
    pub declarations: Vec<Declaration>,
    pub units: Vec<Unit>,
    pub scopes: Vec<ScopeFacts>,
    pub uses: Vec<Use<'a>>,
    pub hoisted: Vec<(ScopeId, BindingId, &'a Function<'a>)>,
    pub containers: Vec<Container>,
    /// The `arguments` bindings whose elements are read, and those whose elements are assigned to.
    pub indexed_arguments: FxHashSet<BindingId>,
    pub written_arguments: FxHashSet<BindingId>,
    pub withs: Vec<Container>,
    /// Each with its binding, and the innermost `with` around it.
    pub names_in_with: Vec<(Span, Option<BindingId>, usize)>,
    /// The properties that the declarations of each enum and namespace give it.
    pub members: FxHashSet<(BindingId, &'a str)>,
}

impl Survey<'_> {
    pub fn scope_of(&self, binding: BindingId) -> &ScopeFacts {
        &self.scopes[self.declarations[binding.0].scope]
    }

    /// The outermost unit that lies between a binding and code in `unit`, if any does.
    pub fn closure_between(&self, binding: BindingId, mut unit: UnitId) -> Option<UnitId> {
        let owner = self.scope_of(binding).unit;
        while unit != owner {
            let parent = self.units[unit].parent?;
            if parent == owner {
                return Some(unit);
            }
            unit = parent;
        }
        None
    }
}
