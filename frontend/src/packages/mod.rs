//! The packages' sources, as static objects that exist before any code runs.
//!
//! Nothing is done ahead of need: a file is parsed when one of its names is first asked for, an
//! object is laid out when something refers to it, and a function is lowered when analysis reaches it.

mod evaluate;
mod objects;
mod sources;

use std::rc::Rc;

use morph_nir::{BodySource, Constant, FunctionId, GlobalId, Program, StaticId};
use morph_sdk::Registry;
use morph_ssa::FileId;
use oxc_allocator::Allocator;
use oxc_span::Span;
use rustc_hash::FxHashMap;

use crate::bindings::BindingId;
use crate::diagnostic::Diagnostic;
use crate::function_syntax::FunctionSyntax;
use crate::lower;
use crate::modules::Module;
use objects::{Origin, Source};
use sources::Declaration;

/// What a module-level name of a package stands for.
#[derive(Clone, Copy)]
pub enum Value<'a> {
    Constant(Constant),
    Variable(GlobalId),
    Intrinsic(&'a str),
    Routine(&'a str),
}

type Outcome<T> = Result<T, Diagnostic>;

pub struct Packages<'a> {
    allocator: &'a Allocator,
    pub registry: &'a Registry,
    /// The sources of the program, if all of them are known.
    pub program_texts: Option<Vec<Rc<str>>>,
    /// By index into the registry's sources.
    modules: FxHashMap<usize, Outcome<Rc<Module<'a>>>>,
    paths: FxHashMap<FileId, &'a str>,
    declarations: FxHashMap<(FileId, BindingId), Declaration<'a>>,
    /// `None` while it is being evaluated.
    values: FxHashMap<(FileId, BindingId), Option<Value<'a>>>,
    operations: FxHashMap<&'a str, Constant>,
    /// The object that each function, class or object literal makes.
    statics: FxHashMap<(FileId, Span), StaticId>,
    origins: FxHashMap<StaticId, Source<'a, Origin<'a>>>,
    /// Objects that have an identity, and as yet no prototype or members.
    unfilled: Vec<StaticId>,
    functions: FxHashMap<FunctionId, Source<'a, FunctionSyntax<'a>>>,
}

/// Evaluates the packages' declarations into a program. Its public methods leave no object unfilled.
pub struct Evaluator<'a, 's> {
    packages: &'s mut Packages<'a>,
    program: &'s mut Program,
    /// How many members are being looked up, each for the one before.
    lookups: u32,
}

impl<'a> Packages<'a> {
    pub fn new(allocator: &'a Allocator, registry: &'a Registry) -> Self {
        Self {
            allocator,
            registry,
            program_texts: None,
            modules: FxHashMap::default(),
            paths: FxHashMap::default(),
            declarations: FxHashMap::default(),
            values: FxHashMap::default(),
            operations: FxHashMap::default(),
            statics: FxHashMap::default(),
            origins: FxHashMap::default(),
            unfilled: Vec::new(),
            functions: FxHashMap::default(),
        }
    }

    pub fn evaluator<'s>(&'s mut self, program: &'s mut Program) -> Evaluator<'a, 's> {
        Evaluator { packages: self, program, lookups: 0 }
    }

    pub fn intern(&self, text: &str) -> &'a str {
        self.allocator.alloc_str(text)
    }

    pub fn is_class(&self, object: StaticId) -> bool {
        matches!(self.origins.get(&object), Some(Source { syntax: Origin::Class { .. }, .. }))
    }
}

impl BodySource for Packages<'_> {
    fn lower(&mut self, program: &mut Program, function: FunctionId) -> Result<(), String> {
        if program.functions[function].body.is_some() {
            return Ok(());
        }
        let source = self.functions.get(&function).cloned();
        let source = source.ok_or_else(|| format!("{function} belongs to no package"))?;
        let faults = lower::package_function(program, self, source.module, function, source.syntax);
        if faults.is_empty() {
            return Ok(());
        }
        program.functions[function].body = None;
        Err(faults.iter().map(|fault| fault.summary(program)).collect::<Vec<_>>().join("\n"))
    }
}
