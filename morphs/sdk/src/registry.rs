//! What the loaded packages offer, with every reference between manifests resolved.

use indexmap::{IndexMap, IndexSet};
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SourceId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SymbolId(pub u32);

/// One TypeScript file of a package.
#[derive(Clone, Debug)]
pub struct Source {
    /// From the folder of packages, with forward slashes: `core/features/array/array.ts`.
    pub path: String,
    pub text: std::borrow::Cow<'static, str>,
}

/// A value in a package's source, written `array.ts#Array.prototype` in a manifest.
#[derive(Clone, Debug)]
pub struct Export {
    pub source: SourceId,
    /// An exported name, then the members to follow from it.
    pub path: Vec<String>,
}

/// What carries out one operation of the language.
#[derive(Clone, Debug)]
pub enum Operation {
    Routine(SymbolId),
    Value(Export),
}

/// How a runtime symbol takes an argument. The caller guarantees the type: nothing is coerced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Parameter {
    Bool,
    /// An integer that fits.
    I32,
    /// An integer that fits.
    U32,
    F64,
    /// An address. Only compiled code can supply one.
    Pointer,
    /// Any value, as a dynamic word. The symbol calls nothing through it and stores nothing in it.
    Value,
    /// Like `Value`, but the symbol may remove properties or change their attributes.
    Reshaped,
    /// Like `Value`, but the symbol may read all that it reaches, running getters and the symbol's
    /// `methods` on the way.
    Walked,
    /// A function that the symbol may keep, and call later with any arguments, or such an argument.
    Called,
    /// Like `Value`, but the symbol may read the source text of a function.
    Quoted,
    /// A value with which the symbol may do anything. It costs the value all its facts.
    Exposed,
}

/// What a runtime symbol gives back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Returns {
    Void,
    /// It always throws, or exits.
    Never,
    Bool,
    I32,
    U32,
    F64,
    /// An `f64` that holds a safe integer, never -0.
    Integer,
    Pointer,
    String,
    /// A string or `undefined`.
    OptionalString,
    /// A fresh symbol, or one from the global registry.
    Symbol,
    #[serde(rename = "bigint")]
    BigInt,
    /// A runtime-owned cell that packages only pass back to the runtime.
    Native,
    /// Any primitive.
    Primitive,
    /// A fresh array of strings, with dynamic elements.
    Strings,
    /// A fresh tree of plain objects, arrays and JSON's primitives, with dynamic slots.
    Data,
    /// Any primitive, exposed object, or fresh object with dynamic slots.
    Dynamic,
}

/// What a runtime symbol does besides reading its arguments and allocating.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    /// It touches no memory at all, so equal calls are merged and unused ones removed.
    pub pure: bool,
    /// It writes no memory and allocates nothing, so an unused call is removed.
    pub reads: bool,
    pub throws: bool,
    /// It removes, replaces or moves elements of arrays.
    pub elements: bool,
    /// It may run any compiled code, or overwrite any property.
    pub reenters: bool,
    /// It converts arguments that are objects to primitives, which implies `reenters` for those.
    pub coerces: bool,
}

#[derive(Clone, Debug)]
pub struct RuntimeSymbol {
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub returns: Returns,
    pub effects: Effects,
    /// Methods that it calls, with one string argument, on what a `Walked` argument reaches.
    pub methods: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Registry {
    pub sources: Vec<Source>,
    /// Keyed by name; a [`SymbolId`] is an index.
    pub symbols: IndexMap<String, RuntimeSymbol>,
    pub globals: IndexMap<String, Export>,
    /// By full specifier: `node:path`.
    pub modules: IndexMap<String, SourceId>,
    pub operations: IndexMap<String, Operation>,
    /// What Node has and no package supplies: `Intl`, `process.stdin`, `node:vm`, `node:fs.watch`.
    pub missing: IndexSet<String>,
}

impl Registry {
    pub fn symbol(&self, id: SymbolId) -> &RuntimeSymbol {
        &self.symbols[id.0 as usize]
    }

    /// A module shares the missing members of the global that has its bare name.
    pub fn is_missing(&self, path: &str) -> bool {
        let bare = path.split_once(':').map_or(path, |(_, bare)| bare);
        self.missing.contains(path) || self.missing.contains(bare)
    }

    pub fn find_symbol(&self, name: &str) -> Option<SymbolId> {
        let index = self.symbols.get_index_of(name)?;
        Some(SymbolId(index as u32))
    }

    /// The runtime symbol behind an operation.
    pub fn routine(&self, operation: &str) -> Option<SymbolId> {
        match self.operations.get(operation)? {
            Operation::Routine(symbol) => Some(*symbol),
            Operation::Value(_) => None,
        }
    }
}
