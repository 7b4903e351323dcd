//! The state of the one body that is being built, and how bodies begin and end.

use std::rc::Rc;

use morph_nir::{Body, FunctionId, Op};
use morph_ssa::{BlockId, FileId, Span, ValueId};
use rustc_hash::FxHashMap;

use super::Lowerer;
use super::control::Control;
use crate::annotations::Demand;
use crate::bindings::BindingId;
use crate::builder::{Builder, Variable};
use crate::diagnostic::Problem;
use crate::function_syntax::FunctionSyntax;
use crate::state_machine;

pub type BindingKey = (FileId, BindingId);

/// Holds a binding's value, or its cell.
#[derive(Clone, Copy)]
pub enum Slot {
    Fixed(ValueId),
    Variable(Variable),
}

#[derive(Clone, Copy)]
pub enum Captured {
    Binding(BindingKey),
    /// A value of the enclosing body.
    Value(ValueId),
}

/// What `return` does.
#[derive(Clone, Copy)]
pub enum Completion {
    Plain,
    /// A function that may run with or without `new`.
    Constructible {
        this: ValueId,
    },
    BaseClass {
        this: ValueId,
    },
    DerivedClass {
        this: BindingId,
    },
    Async {
        promise: ValueId,
    },
    Generator {
        is_async: bool,
    },
}

pub struct Frame<'a> {
    pub builder: Builder,
    pub slots: FxHashMap<BindingKey, Slot>,
    pub captures: Vec<Captured>,
    pub controls: Vec<Control<'a>>,
    pub completion: Completion,
    pub result_demand: Option<Rc<Demand<'a>>>,
    /// By the key of a target that is an annotated field.
    pub field_demands: FxHashMap<ValueId, Rc<Demand<'a>>>,
    /// The constructor that `super(...)` belongs to.
    pub constructor: Option<FunctionSyntax<'a>>,
    /// Whether the code being lowered runs at most once.
    pub is_once: bool,
    /// Where the optional chain being lowered goes on meeting `null` or `undefined`.
    pub chain_exit: Option<BlockId>,
    /// The object of the TypeScript namespace whose body is being lowered.
    pub exporting: Option<ValueId>,
    /// In a REPL's input: the value of the latest statement that has one.
    pub result: Option<Variable>,
}

impl Frame<'_> {
    pub fn new(span: Span) -> Self {
        Self {
            builder: Builder::new(span),
            slots: FxHashMap::default(),
            captures: Vec::new(),
            controls: Vec::new(),
            completion: Completion::Plain,
            result_demand: None,
            field_demands: FxHashMap::default(),
            constructor: None,
            is_once: false,
            chain_exit: None,
            exporting: None,
            result: None,
        }
    }

    pub fn capture(&mut self, captured: Captured) -> ValueId {
        self.captures.push(captured);
        self.builder.emit_at_entry(Op::Capture(self.captures.len() as u32 - 1))
    }
}

/// A lowered function, and the values that a closure of it starts with.
pub struct Closure {
    pub function: FunctionId,
    pub captures: Vec<ValueId>,
    pub scratch: u32,
}

impl<'a> Lowerer<'a, '_> {
    fn build(&mut self, lower: impl FnOnce(&mut Self)) -> (Body, Vec<Captured>) {
        let inner = Frame { constructor: self.frame.constructor, ..Frame::new(self.position()) };
        let outer = std::mem::replace(&mut self.frame, inner);
        lower(self);
        let inner = std::mem::replace(&mut self.frame, outer);
        let mut body = inner.builder.finish();
        morph_nir::fuse_spreads(&mut body, &self.program.keys);
        morph_nir::insert_narrowing(&mut body);
        (body, inner.captures)
    }

    fn install(&mut self, function: FunctionId, body: Body) {
        if cfg!(debug_assertions)
            && let Err(fault) = morph_nir::verify(self.program, &body)
        {
            self.refuse(Problem::Internal(fault));
        }
        self.program.functions[function].body = Some(Rc::new(body));
    }

    /// Builds the body of a function that has nothing around it.
    pub(super) fn outermost(&mut self, function: FunctionId, lower: impl FnOnce(&mut Self)) {
        let (body, captures) = self.build(lower);
        if !captures.is_empty() {
            self.refuse(Problem::Internal("a variable is used outside its scope".to_owned()));
        }
        self.install(function, body);
    }

    /// Builds a function within the current one.
    pub(super) fn nested(
        &mut self,
        declaration: morph_nir::Function,
        is_resumable: bool,
        lower: impl FnOnce(&mut Self),
    ) -> Closure {
        let function = self.program.functions.alloc(declaration);
        let (mut body, captures) = self.build(lower);
        let mut scratch = 0;
        if is_resumable {
            scratch = state_machine::transform(&mut body, captures.len() as u32, self.position());
        }
        self.install(function, body);
        let captures = captures.into_iter().map(|captured| match captured {
            Captured::Binding(binding) => self.slot_value(binding),
            Captured::Value(value) => value,
        });
        Closure { function, captures: captures.collect(), scratch }
    }
}
