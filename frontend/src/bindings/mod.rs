//! Decides, for one module, where each variable lives and which uses need a dead-zone check.
//!
//! `collect` walks the tree in order of evaluation, stamping declarations and uses with a clock.
//! `timing` works out how early each function can be created and run, and `decide` compares the two.

mod aliases;
mod classes;
mod collect;
mod containers;
mod decide;
mod functions;
mod survey;
mod timing;
mod with;

use morph_nir::{Constant, KeyId, Keys};
use oxc_ast::ast::{BindingIdentifier, Function, IdentifierReference, PrivateIdentifier};
use oxc_semantic::Scoping;
use oxc_span::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::modules::Parsed;

/// The default export, then oxc's symbols, then the bindings that have no name in the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BindingId(usize);

impl BindingId {
    /// What `export default` initialises when it declares no name.
    pub const DEFAULT_EXPORT: Self = Self(0);

    pub fn of(identifier: &BindingIdentifier) -> Self {
        Self::of_symbol(identifier.symbol_id())
    }

    pub fn of_symbol(symbol: oxc_semantic::SymbolId) -> Self {
        Self(symbol.index() + 1)
    }

    pub fn named_by(identifier: &IdentifierReference, scoping: &Scoping) -> Option<Self> {
        let symbol = scoping.get_reference(identifier.reference_id.get()?).symbol_id()?;
        Some(Self(symbol.index() + 1))
    }
}

/// Scopes are known by the span of their syntax. No syntax has this one.
pub const MODULE_SCOPE: Span = Span::new(u32::MAX, u32::MAX);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// A type, an ambient declaration, or a property of an enum or namespace.
    #[default]
    Absent,
    Import,
    /// Reads as `undefined` before its declaration.
    Var,
    /// `let`, and a derived constructor's `this`.
    Let,
    Const,
    Class,
    Parameter,
    Function,
    /// Made by the compiler, which initialises it before any code can read it.
    Hidden,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Storage {
    /// In SSA values. Closures copy it.
    #[default]
    Local,
    Cell,
    Global,
}

#[derive(Clone, Debug, Default)]
pub struct Binding<'a> {
    pub name: &'a str,
    pub kind: Kind,
    pub storage: Storage,
    /// What it holds from the start of its scope, if something can read it before its declaration.
    pub start: Option<Constant>,
    /// Whether its storage is made on entering the scope, and not by the declaration.
    pub is_preallocated: bool,
    /// Whether it can be written after its first value.
    pub is_mutable: bool,
    pub is_redeclared: bool,
    pub is_used: bool,
    /// It is a function expression's own name, to which sloppy code assigns in vain.
    pub is_own_name: bool,
}

/// Which of the nameless bindings of a piece of syntax is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    This,
    NewTarget,
    Arguments,
    Callee,
    /// The object whose prototype `super.name` reads from.
    Home,
    /// A class, as its own code sees it.
    Class,
    /// The `this` of a class's field initialisers.
    Instance,
    /// Whether `super()` has run, in a constructor where syntax does not show it.
    Constructed,
    /// The value of a field's computed key.
    FieldKey,
    PrivateMethod,
    /// What a class's decorators have asked for.
    Decoration,
    /// The class before its decorators replace it: the home of its static members.
    Undecorated,
    /// The object of a `with` statement.
    With,
}

#[derive(Clone, Copy, Debug)]
pub struct Reference {
    pub binding: BindingId,
    /// Whether it may run in the binding's dead zone.
    pub is_checked: bool,
    /// The name is a property of the binding, which holds an enum or a namespace.
    pub is_member: bool,
}

/// The element of `arguments` that a parameter of a sloppy function is tied to.
#[derive(Clone, Copy, Debug)]
pub struct Alias {
    pub arguments: BindingId,
    pub index: u32,
    /// Whether the element may be newer than the parameter.
    pub is_read_back: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct PrivateName {
    /// A field's own symbol, or the brand of the objects that have the method or accessor.
    pub key: KeyId,
    pub method: Option<BindingId>,
    pub getter: Option<BindingId>,
    pub setter: Option<BindingId>,
}

impl PrivateName {
    pub fn is_field(&self) -> bool {
        self.method.or(self.getter).or(self.setter).is_none()
    }
}

#[derive(Clone, Copy)]
pub struct Hoisted<'a> {
    /// The statement before which the closure is made: the first that can lead to it.
    pub before: usize,
    pub binding: BindingId,
    pub function: &'a Function<'a>,
}

#[derive(Default)]
pub struct Scope<'a> {
    pub bindings: Vec<BindingId>,
    /// In order of creation.
    pub hoisted: Vec<Hoisted<'a>>,
}

#[derive(Default)]
pub struct Bindings<'a> {
    all: Vec<Binding<'a>>,
    references: Vec<Option<Reference>>,
    /// Keyed both by the syntax that owns a binding and by each `this` or the like that means it.
    hidden: FxHashMap<(Span, Role), BindingId>,
    private_names: FxHashMap<Span, PrivateName>,
    pub scopes: FxHashMap<Span, Scope<'a>>,
    /// By class, and whether it is the brand of the static methods.
    pub brands: FxHashMap<(Span, bool), KeyId>,
    /// By field: the private name under which a public `accessor` keeps its value.
    pub storage_keys: FxHashMap<Span, KeyId>,
    /// The static fields whose initialisers do not mention their class.
    pub independent_fields: FxHashSet<Span>,
    /// The functions whose parameters mention `this`.
    pub this_in_parameters: FxHashSet<Span>,
    /// The enum and namespace declarations that exist at run time.
    pub containers: FxHashSet<Span>,
    /// Those of them that add to an object which exists already.
    pub merged: FxHashSet<Span>,
    pub enum_constants: FxHashMap<(BindingId, &'a str), Constant>,
    /// The `arguments` bindings whose uses could tell them from an array.
    pub inspected_arguments: FxHashSet<BindingId>,
    pub aliases: FxHashMap<BindingId, Alias>,
    /// The names that some `typeof` asks about.
    pub probed: FxHashSet<&'a str>,
    /// By the span of a name: the `with` objects that may supply it, innermost first.
    pub with_objects: FxHashMap<Span, Vec<BindingId>>,
    pub has_top_level_await: bool,
}

impl<'a> Bindings<'a> {
    pub fn of(parsed: &Parsed<'a>, keys: &mut Keys, is_exposed_early: bool) -> Self {
        decide::decide(collect::collect(parsed, keys), is_exposed_early)
    }

    pub fn reference(&self, identifier: &IdentifierReference) -> Option<Reference> {
        self.references[identifier.reference_id.get()?.index()]
    }

    pub fn hidden(&self, span: Span, role: Role) -> Option<BindingId> {
        self.hidden.get(&(span, role)).copied()
    }

    /// Like `hidden`, but only if some code reads it.
    pub fn used(&self, span: Span, role: Role) -> Option<BindingId> {
        self.hidden(span, role).filter(|&binding| self[binding].is_used)
    }

    pub fn private_name(&self, identifier: &PrivateIdentifier) -> Option<PrivateName> {
        self.private_names.get(&identifier.span).copied()
    }
}

impl<'a> std::ops::Index<BindingId> for Bindings<'a> {
    type Output = Binding<'a>;

    fn index(&self, binding: BindingId) -> &Binding<'a> {
        &self.all[binding.0]
    }
}
