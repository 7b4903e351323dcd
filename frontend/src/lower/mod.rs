//! Lowers syntax to NIR bodies. Each file here handles one family of constructs.

mod calls;
mod classes;
mod commonjs;
mod conditions;
mod constructors;
mod containers;
mod control;
mod coroutines;
mod decorators;
mod deferred;
mod demands;
mod disposal;
mod expressions;
mod frame;
mod functions;
mod imports;
mod intrinsics;
mod iterators;
mod loops;
mod names;
mod objects;
mod patterns;
mod requests;
mod session;
mod sloppy;
mod statements;
mod targets;
mod top_level;
mod variables;
mod with;

use std::rc::Rc;

use morph_abi::Anchor;
use morph_nir::{
    Access, BinaryOp, Constant, FunctionId, GlobalId, KeyId, Op, Program, Test, UnaryOp,
};
use morph_sdk::Operation;
use morph_ssa::{BlockId, Edge, FileId, Span, Terminator, ValueId};
use rustc_hash::FxHashMap;

use crate::bindings::BindingId;
use crate::constants;
use crate::diagnostic::{Diagnostic, Problem, Unsupported};
use crate::function_syntax::FunctionSyntax;
use crate::modules::{Graph, Module};
use crate::packages::{Evaluator, Packages};
pub use deferred::Part;
pub use demands::contradictions;
use frame::Frame;
pub use session::{Additions, Input, Variables, input, operation_call};
pub use top_level::modules;

struct Lowerer<'a, 's> {
    program: &'s mut Program,
    packages: &'s mut Packages<'a>,
    graph: &'s Graph<'a>,
    /// The module whose syntax is being lowered.
    module: Rc<Module<'a>>,
    frame: Frame<'a>,
    /// What new operations are attributed to.
    span: oxc_span::Span,
    globals: FxHashMap<(FileId, BindingId), GlobalId>,
    annotated_classes: FxHashMap<(FileId, BindingId), GlobalId>,
    /// The modules whose namespace objects are used as values.
    namespaces: Vec<(Rc<Module<'a>>, GlobalId)>,
    parts: FxHashMap<(FileId, Part<'a>), GlobalId>,
    /// The parts that the entry function must make as it starts.
    unmade_parts: Vec<(Rc<Module<'a>>, Part<'a>)>,
    /// How many `finally` blocks are being lowered, one within another.
    finalizers: u32,
    /// Present in a REPL, other than for a package's function.
    input: Option<Input<'s>>,
    diagnostics: Vec<Diagnostic>,
}

/// Gives a package's function its body.
pub fn package_function<'a>(
    program: &mut Program,
    packages: &mut Packages<'a>,
    module: Rc<Module<'a>>,
    function: FunctionId,
    syntax: FunctionSyntax<'a>,
) -> Vec<Diagnostic> {
    let graph = Graph::default();
    let mut lowerer = Lowerer::new(program, packages, &graph, module);
    lowerer.span = syntax.span;
    lowerer.outermost(function, |this| this.function_body(syntax));
    lowerer.diagnostics
}

impl<'a, 's> Lowerer<'a, 's> {
    fn new(
        program: &'s mut Program,
        packages: &'s mut Packages<'a>,
        graph: &'s Graph<'a>,
        module: Rc<Module<'a>>,
    ) -> Self {
        Self {
            program,
            packages,
            graph,
            module,
            frame: Frame::new(Span::default()),
            span: oxc_span::Span::default(),
            globals: FxHashMap::default(),
            annotated_classes: FxHashMap::default(),
            namespaces: Vec::new(),
            parts: FxHashMap::default(),
            unmade_parts: Vec::new(),
            finalizers: 0,
            input: None,
            diagnostics: Vec::new(),
        }
    }

    fn evaluator(&mut self) -> Evaluator<'a, '_> {
        self.packages.evaluator(self.program)
    }

    fn position(&self) -> Span {
        Span { file: self.module.file, start: self.span.start, end: self.span.end }
    }

    fn at<T>(&mut self, span: oxc_span::Span, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.span, span);
        let result = lower(self);
        self.span = outer;
        result
    }

    /// Records a blocker, and gives a stand-in so that lowering goes on to find the others.
    fn report(&mut self, diagnostic: Diagnostic) -> ValueId {
        self.diagnostics.push(diagnostic);
        self.undefined()
    }

    fn refuse(&mut self, problem: Problem) -> ValueId {
        self.report(problem.at(self.module.file, self.span))
    }

    /// Refuses the user's own code. In a dependency, it warns, and throws if it is reached.
    fn block_here(&mut self, diagnostic: Diagnostic) -> ValueId {
        if !self.module.origin.is_dependency() {
            return self.report(diagnostic);
        }
        let result = self.throw_error("throw_unavailable", &diagnostic.title);
        self.diagnostics.push(diagnostic.into_warning());
        result
    }

    /// Like `block_here` in a dependency, but it gives a value that throws only once it is used.
    fn stand_in(&mut self, operation: &'static str, diagnostic: Diagnostic) -> ValueId {
        let message = self.string(&diagnostic.title);
        self.diagnostics.push(diagnostic.into_warning());
        self.operation(operation, &[message])
    }

    fn unsupported(&mut self, syntax: Unsupported, span: oxc_span::Span) -> ValueId {
        self.block_here(Problem::Unsupported(syntax).at(self.module.file, span))
    }

    fn emit(&mut self, op: Op, operands: &[ValueId]) -> ValueId {
        let position = self.position();
        self.frame.builder.emit(op, operands, position)
    }

    fn constant(&mut self, constant: Constant) -> ValueId {
        self.emit(Op::Constant(constant), &[])
    }

    fn undefined(&mut self) -> ValueId {
        self.constant(Constant::Undefined)
    }

    fn boolean(&mut self, value: bool) -> ValueId {
        self.constant(Constant::Bool(value))
    }

    fn number(&mut self, value: impl Into<f64>) -> ValueId {
        self.constant(Constant::Number(value.into()))
    }

    fn key(&mut self, text: &str) -> KeyId {
        self.program.keys.string(text)
    }

    fn string(&mut self, text: &str) -> ValueId {
        let key = self.key(text);
        self.constant(Constant::Key(key))
    }

    fn key_operand(&mut self, key: KeyId) -> ValueId {
        self.constant(constants::key_operand(&self.program.keys, key))
    }

    fn anchor(&mut self, anchor: Anchor) -> ValueId {
        self.constant(self.program.anchor(anchor))
    }

    fn unary(&mut self, op: UnaryOp, operand: ValueId) -> ValueId {
        self.emit(Op::Unary(op), &[operand])
    }

    fn binary(&mut self, op: BinaryOp, left: ValueId, right: ValueId) -> ValueId {
        self.emit(Op::Binary(op), &[left, right])
    }

    fn test(&mut self, test: Test, value: ValueId) -> ValueId {
        self.emit(Op::Test(test), &[value])
    }

    fn get(&mut self, object: ValueId, name: &str) -> ValueId {
        let key = self.string(name);
        self.emit(Op::Get(Access::Ordinary), &[object, key])
    }

    fn set(&mut self, object: ValueId, key: ValueId, value: ValueId) {
        self.emit(Op::Set(Access::Ordinary), &[object, key, value]);
    }

    /// `name` stands for the callee in the error for one that is not callable.
    fn call(&mut self, name: &str, callee: ValueId, this: ValueId, values: &[ValueId]) -> ValueId {
        let op = Op::Call { spread: false, callee_text: self.key(name) };
        self.emit(op, &[&[callee, this], values].concat())
    }

    /// Runs an `[operation.*]` of the registry.
    fn operation(&mut self, name: &'static str, values: &[ValueId]) -> ValueId {
        if let Some(Operation::Routine(symbol)) = self.packages.registry.operations.get(name) {
            return self.emit(Op::Runtime(*symbol), values);
        }
        match self.evaluator().operation(name) {
            Ok(callee) => {
                let (callee, this) = (self.constant(callee), self.undefined());
                self.call(name, callee, this, values)
            }
            Err(fault) => {
                self.report(Diagnostic { span: fault.span.or(Some(self.position())), ..fault })
            }
        }
    }

    /// The value of an `[operation.*]` that is an object.
    fn package_object(&mut self, name: &'static str) -> ValueId {
        match self.evaluator().operation(name) {
            Ok(object) => self.constant(object),
            Err(fault) => self.report(fault),
        }
    }

    /// Ends the block after an operation that always throws.
    fn thrown(&mut self) {
        let is_caught = self.frame.builder.handler.is_some();
        self.terminate(if is_caught { Terminator::Unreachable } else { Terminator::Raise });
    }

    fn throw(&mut self, error: ValueId) {
        self.emit(Op::Throw, &[error]);
        self.thrown();
    }

    fn throw_error(&mut self, operation: &'static str, message: &str) -> ValueId {
        let message = self.string(message);
        self.operation(operation, &[message]);
        self.thrown();
        self.undefined()
    }

    fn throw_type_error(&mut self, message: &str) -> ValueId {
        self.throw_error("throw_type_error", message)
    }

    fn new_block(&mut self) -> BlockId {
        self.frame.builder.body.add_block()
    }

    fn enter(&mut self, block: BlockId) {
        self.frame.builder.enter(block);
    }

    fn terminate(&mut self, terminator: Terminator) {
        self.frame.builder.terminate(terminator);
    }

    fn jump(&mut self, target: BlockId) {
        self.terminate(Terminator::Jump(Edge::to(target)));
    }

    fn branch(&mut self, condition: ValueId, yes: BlockId, no: BlockId) {
        self.terminate(Terminator::Branch { condition, yes: Edge::to(yes), no: Edge::to(no) });
    }
}
