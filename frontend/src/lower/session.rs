//! An input of a REPL: its entry function, its result, and the names that outlast it.
//!
//! Each top-level or undeclared name is a pair of module variables, which all inputs share: its value,
//! and how it is declared so far. The rules of declaration are checked as an input runs, so one that
//! fails before a `let` has its value leaves the name free.

use std::collections::BTreeSet;
use std::rc::Rc;

use morph_nir::{BinaryOp, Cloning, Constant, Global, GlobalId, Op, Program, Test};
use morph_ssa::{FileId, ValueId};
use oxc_ast::ast::{FormalParameter, Statement, TSType};
use rustc_hash::FxHashMap;

use super::Lowerer;
use super::deferred::Part;
use super::frame::BindingKey;
use super::names::Place;
use crate::bindings::{BindingId, Kind, MODULE_SCOPE};
use crate::diagnostic::Diagnostic;
use crate::function_syntax::{FunctionKind, FunctionSyntax};
use crate::modules::{Graph, Module};
use crate::packages::Packages;
use crate::session::Evaluated;
use crate::{builder, constants};

/// They follow the inputs' results and errors, until the user binds them.
const LAST_RESULT: &str = "_";
const LAST_ERROR: &str = "_error";

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Absent,
    /// By a package, or by a plain assignment.
    Assigned,
    Var,
    Let,
    Const,
}

impl State {
    fn of(kind: Kind) -> Self {
        match kind {
            Kind::Const | Kind::Import => Self::Const,
            Kind::Let | Kind::Class => Self::Let,
            _ => Self::Var,
        }
    }

    /// Values that are cheap to tell apart.
    fn constant(self) -> Constant {
        match self {
            Self::Absent => Constant::Undefined,
            Self::Assigned => Constant::Null,
            Self::Var => Constant::Bool(false),
            Self::Let => Constant::Bool(true),
            Self::Const => Constant::Number(0.0),
        }
    }
}

#[derive(Clone, Copy)]
struct Variable {
    value: GlobalId,
    state: GlobalId,
}

#[derive(Default)]
pub struct Variables {
    by_name: FxHashMap<String, Variable>,
    /// The names that some input declares or assigns.
    pub bound: BTreeSet<String>,
}

impl Variables {
    /// From now on, the name follows an imported module's variable.
    pub fn alias(&mut self, name: &str, value: GlobalId) {
        if let Some(variable) = self.by_name.get_mut(name) {
            variable.value = value;
        }
    }
}

pub struct Input<'s> {
    file: FileId,
    variables: &'s mut Variables,
    /// The imported modules that have run already.
    earlier: FxHashMap<FileId, Evaluated>,
    aliases: Vec<(String, GlobalId)>,
}

impl<'s> Input<'s> {
    pub(crate) fn new(
        file: FileId,
        variables: &'s mut Variables,
        earlier: impl Iterator<Item = (FileId, Evaluated)>,
    ) -> Self {
        Self { file, variables, earlier: earlier.collect(), aliases: Vec::new() }
    }
}

/// Where an input has put what it imports.
pub struct Additions<'a> {
    pub globals: FxHashMap<BindingKey, GlobalId>,
    pub parts: FxHashMap<(FileId, Part<'a>), GlobalId>,
    pub namespaces: FxHashMap<FileId, GlobalId>,
    pub aliases: Vec<(String, GlobalId)>,
}

/// Lowers an input, which is the graph's entry, and makes it the program's entry.
pub fn input<'a>(
    program: &mut Program,
    packages: &mut Packages<'a>,
    graph: &Graph<'a>,
    input: Input,
) -> (Additions<'a>, Vec<Diagnostic>) {
    let main = graph.module(input.file);
    let mut lowerer = Lowerer::new(program, packages, graph, main);
    for (&file, module) in &input.earlier {
        let known = module.globals.iter().map(|&(binding, global)| ((file, binding), global));
        lowerer.globals.extend(known);
        // What this input asks of the module may be new, so it gets a starter around the earlier one.
        let kept = module.parts.iter().filter(|(part, _)| *part != Part::Starter);
        lowerer.parts.extend(kept.map(|&(part, global)| ((file, part), global)));
    }
    lowerer.input = Some(Input { variables: input.variables, ..input });
    lowerer.input_entry(|this| {
        if graph.modules.iter().any(|module| module.bindings.has_top_level_await) {
            let promise = this.operation("async_start", &[]);
            this.run_async(promise, |this| {
                this.evaluate_input();
                this.complete(None);
            });
        } else {
            this.evaluate_input();
        }
    });
    let namespaces = lowerer.namespaces.iter().map(|(module, global)| (module.file, *global));
    let additions = Additions {
        namespaces: namespaces.collect(),
        globals: lowerer.globals,
        parts: lowerer.parts,
        aliases: lowerer.input.map(|input| input.aliases).unwrap_or_default(),
    };
    (additions, lowerer.diagnostics)
}

/// Makes the program's entry call an operation with a variable's value and some names.
pub fn operation_call<'a>(
    program: &mut Program,
    packages: &mut Packages<'a>,
    blank: Rc<Module<'a>>,
    input: Input,
    operation: &'static str,
    path: &[&str],
) -> Vec<Diagnostic> {
    let graph = Graph::default();
    let mut lowerer = Lowerer::new(program, packages, &graph, blank);
    lowerer.input = Some(Input { variables: input.variables, ..input });
    lowerer.input_entry(|this| {
        let mut values = Vec::from_iter(path.first().map(|name| this.peek_variable(name)));
        values.extend(path.iter().skip(1).map(|name| this.string(name)));
        this.operation(operation, &values);
    });
    lowerer.diagnostics
}

impl<'a> Lowerer<'a, '_> {
    fn input_entry(&mut self, lower: impl FnOnce(&mut Self)) {
        let entry = self.synthetic("input");
        self.program.entry = self.program.functions.alloc(entry);
        self.outermost(self.program.entry, |this| {
            this.frame.is_once = true;
            lower(this);
            this.complete(None);
        });
    }

    fn evaluate_input(&mut self) {
        let turn = self.operation("repl_begin", &[]);
        let evaluate = |this: &mut Self| {
            this.declare_names();
            this.evaluate_modules();
            let result = this.frame.result.take().map(|result| this.frame.builder.read(result));
            let result = result.unwrap_or_else(|| this.undefined());
            this.remember(LAST_RESULT, result);
            this.operation("repl_answer", &[turn, result]);
        };
        self.catching(evaluate, |this, error| {
            this.remember(LAST_ERROR, error);
            this.operation("repl_fail", &[turn, error]);
        });
    }

    /// Whether the syntax being lowered is an input's own.
    pub(super) fn is_input(&self) -> bool {
        self.input.as_ref().is_some_and(|input| input.file == self.module.file)
    }

    /// Whether the current module has run for an earlier input.
    pub(super) fn has_run(&self) -> bool {
        self.input.as_ref().is_some_and(|input| input.earlier.contains_key(&self.module.file))
    }

    pub(super) fn earlier_namespace(&self, module: &Module) -> Option<GlobalId> {
        self.input.as_ref()?.earlier.get(&module.file)?.namespace
    }

    pub(super) fn earlier_part(&self, module: &Module, part: Part) -> Option<GlobalId> {
        let parts = &self.input.as_ref()?.earlier.get(&module.file)?.parts;
        parts.iter().find(|(other, _)| *other == part).map(|&(_, global)| global)
    }

    /// What runs the current module, if an earlier input has left that for when it is asked for.
    pub(super) fn earlier_starter(&mut self) -> Option<ValueId> {
        let global = self.earlier_part(&self.module, Part::Starter)?;
        Some(self.emit(Op::LoadGlobal(global), &[]))
    }

    /// The current module's own code.
    pub(super) fn module_statements(&mut self) {
        let module = self.module.clone();
        if self.is_input() {
            self.keep_imports();
            let result = self.frame.builder.variable(None);
            self.frame.result = Some(result);
            // The parser takes a leading string for a directive.
            let first = match module.syntax.directives.last() {
                Some(directive) => {
                    let text = constants::string(&mut self.program.keys, &directive.expression);
                    self.constant(Constant::Key(text))
                }
                None => self.undefined(),
            };
            self.frame.builder.write(result, first);
        }
        if let Some(record) = self.earlier_starter() {
            self.operation("module_start", &[record]);
        } else if !self.has_run() {
            self.statements(MODULE_SCOPE, &module.syntax.body);
        }
    }

    /// Keeps an input's result up to date. Says whether that has lowered the statement.
    pub(super) fn track_result(
        &mut self,
        result: builder::Variable,
        statement: &'a Statement<'a>,
    ) -> bool {
        if let Some(declaration) = statement.as_declaration() {
            // The statements of a static block or a namespace do not count.
            self.frame.result = None;
            self.declaration(declaration);
            self.frame.result = Some(result);
            return true;
        }
        let value = match statement {
            Statement::ExpressionStatement(it) => self.expression(&it.expression),
            Statement::IfStatement(_)
            | Statement::SwitchStatement(_)
            | Statement::TryStatement(_) => self.undefined(),
            _ if statement.is_iteration_statement() => self.undefined(),
            _ => return false,
        };
        self.frame.builder.write(result, value);
        matches!(statement, Statement::ExpressionStatement(_))
    }

    /// Where a name that the input does not declare is, unless the usual refusal applies to it.
    pub(super) fn shared_place(&self, name: &'a str, is_refused: bool) -> Option<Place<'a>> {
        let input = self.input.as_ref().filter(|_| self.is_input())?;
        (!is_refused || input.variables.bound.contains(name)).then_some(Place::Shared(name))
    }

    /// The name of a binding that outlasts the input.
    pub(super) fn shared_name(&self, module: &Module<'a>, id: BindingId) -> Option<&'a str> {
        let is_input = self.input.as_ref()?.file == module.file;
        let name = module.bindings[id].name;
        (is_input && module.interface.exported_as(name) == Some(id)).then_some(name)
    }

    fn variable(&mut self, name: &str) -> Variable {
        let known = self.input.as_ref().and_then(|input| input.variables.by_name.get(name));
        if let Some(&variable) = known {
            return variable;
        }
        let supplied = self.evaluator().global(name);
        let supplied = supplied.and_then(|it| it.map_err(|fault| self.report(fault)).ok());
        let state = if supplied.is_some() { State::Assigned } else { State::Absent };
        let mut global =
            |name, initial| self.program.globals.alloc(Global { name, initial: Some(initial) });
        let variable = Variable {
            value: global(name.to_owned(), supplied.unwrap_or(Constant::Undefined)),
            state: global(format!("state of {name}"), state.constant()),
        };
        if let Some(input) = &mut self.input {
            input.variables.by_name.insert(name.to_owned(), variable);
        }
        variable
    }

    fn when_state(&mut self, name: &str, state: State, lower: impl FnOnce(&mut Self)) {
        let global = self.variable(name).state;
        let (found, wanted) = (self.emit(Op::LoadGlobal(global), &[]), state.constant());
        let wanted = self.constant(wanted);
        let matches = self.binary(BinaryOp::StrictEqual, found, wanted);
        self.when(matches, true, lower);
    }

    /// Like `when_state`, for what seldom happens.
    fn if_ever(&mut self, name: &str, state: State, lower: impl FnOnce(&mut Self)) {
        self.when_state(name, state, |this| this.rarely(lower));
    }

    fn rarely(&mut self, lower: impl FnOnce(&mut Self)) {
        let was_cold = std::mem::replace(&mut self.frame.builder.cold, true);
        let block = self.new_block();
        self.enter(block);
        lower(self);
        self.frame.builder.cold = was_cold;
    }

    fn set_state(&mut self, name: &str, state: State) {
        let (global, state) = (self.variable(name).state, self.constant(state.constant()));
        self.emit(Op::StoreGlobal(global), &[state]);
        if let Some(input) = &mut self.input {
            input.variables.bound.insert(name.to_owned());
        }
    }

    pub(super) fn store_variable(&mut self, name: &str, value: ValueId) {
        let global = self.variable(name).value;
        self.emit(Op::StoreGlobal(global), &[value]);
    }

    fn remember(&mut self, name: &str, value: ValueId) {
        self.when_state(name, State::Absent, |this| this.store_variable(name, value));
    }

    /// `undefined` if the name is not bound.
    pub(super) fn peek_variable(&mut self, name: &str) -> ValueId {
        let global = self.variable(name).value;
        let value = self.emit(Op::LoadGlobal(global), &[]);
        // An imported variable has the type of its dead zone, though that is over.
        if self.program.globals[global].initial != Some(Constant::Hole) {
            return value;
        }
        let name = self.key(name);
        self.emit(Op::CheckInitialized(name), &[value])
    }

    /// `is_declared` says that the input itself declares the name.
    pub(super) fn read_variable(&mut self, name: &str, is_declared: bool) -> ValueId {
        let value = self.peek_variable(name);
        if [LAST_RESULT, LAST_ERROR].contains(&name) {
            return value;
        }
        let message = if is_declared {
            format!("Cannot access '{name}' before initialization")
        } else {
            format!("{name} is not defined")
        };
        let is_undefined = self.test(Test::IsUndefined, value);
        self.when(is_undefined, true, |this| {
            this.rarely(|this| {
                this.when_state(name, State::Absent, |this| {
                    this.throw_error("throw_reference_error", &message);
                });
            });
        });
        value
    }

    /// As in sloppy mode, assigning to an unknown name binds it.
    pub(super) fn write_variable(&mut self, name: &str, value: ValueId) {
        self.if_ever(name, State::Const, |this| {
            this.throw_type_error("Assignment to constant variable.");
        });
        self.if_ever(name, State::Absent, |this| this.set_state(name, State::Assigned));
        self.store_variable(name, value);
    }

    pub(super) fn initialize_variable(&mut self, name: &str, kind: Kind, value: ValueId) {
        self.store_variable(name, value);
        if State::of(kind) != State::Var {
            self.set_state(name, State::of(kind));
        }
    }

    /// Throws if the input may not declare its names, and otherwise binds its `var`s and functions.
    fn declare_names(&mut self) {
        let module = self.module.clone();
        let declared: Vec<(&str, State)> = (module.interface.exported_names())
            .filter(|&(_, id)| module.bindings[id].kind != Kind::Absent)
            .map(|(name, id)| (name, State::of(module.bindings[id].kind)))
            .collect();
        for &(name, state) in &declared {
            let rivals = [State::Let, State::Const, State::Var];
            for rival in rivals.into_iter().filter(|&it| it != State::Var || state != State::Var) {
                self.if_ever(name, rival, |this| {
                    let name = this.string(name);
                    this.operation("repl_redeclared", &[name]);
                });
            }
        }
        for &(name, _) in declared.iter().filter(|(_, state)| *state == State::Var) {
            self.set_state(name, State::Var);
        }
    }

    /// Copies each import, for code that is compiled already. Later inputs use the variable itself.
    fn keep_imports(&mut self) {
        let module = self.module.clone();
        for (name, id) in module.interface.exported_names() {
            let Some(&import) = module.interface.imports.get(&id) else { continue };
            let place = self.import_place(id, import);
            let source = match &place {
                Place::Binding { module, binding, .. } => Some((module.file, *binding)),
                _ => None,
            };
            let value = self.read_place(place);
            self.initialize_variable(name, Kind::Import, value);
            let global = source.and_then(|source| self.globals.get(&source).copied());
            if let (Some(input), Some(global)) = (&mut self.input, global) {
                input.aliases.push((name.to_owned(), global));
            }
        }
    }

    /// In a REPL no caller is known, so annotations say which callers are worth a body of their own.
    pub(super) fn annotated_cloning(&self, syntax: FunctionSyntax) -> Option<Cloning> {
        let is_plain = !syntax.is_async
            && !syntax.is_generator
            && !matches!(syntax.kind, FunctionKind::Constructor { .. });
        let parameters = syntax.parameters.filter(|_| is_plain && self.input.is_some())?;
        let is_number = |parameter: &FormalParameter| {
            let annotation = parameter.type_annotation.as_ref();
            annotation.is_some_and(|it| matches!(it.type_annotation, TSType::TSNumberKeyword(_)))
        };
        let required = parameters.items.iter().take_while(|it| it.initializer.is_none());
        let numbers = (0..u32::BITS).zip(required).filter(|(_, parameter)| is_number(parameter));
        let positions = numbers.fold(0, |sofar, (position, _)| sofar | 1 << position);
        (positions != 0).then_some(Cloning::ForNumbers(positions))
    }
}
