//! The values of the packages' names and constant expressions.

use std::rc::Rc;

use morph_abi::Anchor;
use morph_nir::{Constant, Global, KeyId, StaticMember};
use morph_sdk::{Export, Operation};
use oxc_ast::ast::{Argument, CallExpression, Expression, IdentifierReference};
use oxc_span::{GetSpan, Span};

use super::objects::Naming;
use super::sources::{Declaration, Declared};
use super::{Evaluator, Outcome, Value};
use crate::bindings::BindingId;
use crate::constants;
use crate::diagnostic::{Diagnostic, Problem};
use crate::function_syntax::{FunctionKind, FunctionSyntax};
use crate::modules::{Import, Linker, Module, Resolution};

pub fn fault(module: &Module, span: Span, text: &str) -> Diagnostic {
    Problem::Package(text.to_owned()).at(module.file, span)
}

impl<'a> Evaluator<'a, '_> {
    fn finish<T>(&mut self, outcome: Outcome<T>) -> Outcome<T> {
        while let Some(object) = self.packages.unfilled.pop() {
            self.fill(object)?;
        }
        outcome
    }

    /// In the order of `Anchor::ALL`.
    pub fn anchors(&mut self) -> Outcome<Vec<Constant>> {
        Anchor::ALL.iter().map(|anchor| self.operation(anchor.operation())).collect()
    }

    /// The value behind an `[operation.*]` that is not a runtime routine.
    pub fn operation(&mut self, name: &'a str) -> Outcome<Constant> {
        let value = self.operation_value(name);
        self.finish(value)
    }

    /// `None` if no package supplies a global of this name.
    pub fn global(&mut self, name: &str) -> Option<Outcome<Constant>> {
        let value = self.export(self.packages.registry.globals.get(name)?);
        Some(self.finish(value))
    }

    /// A method that the global object inherits, as every object does.
    pub fn inherited(&mut self, name: &str) -> Option<Constant> {
        let root = self.operation(Anchor::ObjectPrototype.operation()).ok()?;
        let key = self.program.keys.string(name);
        let member = self.member(root, key);
        self.finish(member).ok()?
    }

    pub fn binding(&mut self, module: &Rc<Module<'a>>, binding: BindingId) -> Outcome<Value<'a>> {
        let value = self.binding_value(module, binding);
        self.finish(value)
    }

    pub fn constant(
        &mut self,
        module: &Rc<Module<'a>>,
        value: &'a Expression<'a>,
    ) -> Outcome<Constant> {
        let value = self.value(module, value, None);
        self.finish(value)
    }

    /// The symbol that a member of a static object holds, if it cannot be changed.
    pub fn symbol_member(&mut self, owner: Constant, name: &str) -> Option<KeyId> {
        let (Constant::Static(owner), name) = (owner, self.program.keys.string(name)) else {
            return None;
        };
        self.program.statics[owner].members.iter().find_map(|(key, member)| match *member {
            StaticMember::Data { value: Constant::Key(symbol), attributes: 0 } if *key == name => {
                (!self.program.keys[symbol].is_string()).then_some(symbol)
            }
            _ => None,
        })
    }

    pub(super) fn operation_value(&mut self, name: &'a str) -> Outcome<Constant> {
        if let Some(&value) = self.packages.operations.get(name) {
            return Ok(value);
        }
        let Some(Operation::Value(export)) = self.packages.registry.operations.get(name) else {
            let problem = format!("no manifest gives the operation `{name}` a value");
            return Err(Problem::Package(problem).with_span(None));
        };
        let value = self.export(export)?;
        self.packages.operations.insert(name, value);
        Ok(value)
    }

    pub(super) fn export(&mut self, export: &'a Export) -> Outcome<Constant> {
        let module = self.module(export.source.0 as usize)?;
        let problem =
            || format!("a manifest names `{}`, which is no constant here", export.path.join("."));
        let absent = || fault(&module, Span::empty(0), &problem());
        let (name, members) = export.path.split_first().ok_or_else(absent)?;
        let Some(Resolution::Binding(owner, binding)) = self.resolve_export(&module, name) else {
            return Err(absent());
        };
        let Value::Constant(mut value) = self.binding_value(&owner, binding)? else {
            return Err(absent());
        };
        for member in members {
            let key = self.program.keys.string(member);
            value = self.member(value, key)?.ok_or_else(absent)?;
        }
        Ok(value)
    }

    fn binding_value(&mut self, module: &Rc<Module<'a>>, binding: BindingId) -> Outcome<Value<'a>> {
        let key = (module.file, binding);
        let name = module.bindings[binding].name;
        match self.packages.values.get(&key) {
            Some(&Some(value)) => return Ok(value),
            Some(None) => {
                return Err(fault(
                    module,
                    Span::empty(0),
                    &format!("`{name}` is defined by itself"),
                ));
            }
            None => self.packages.values.insert(key, None),
        };
        let import = module.interface.imports.get(&binding);
        let value = match (import, self.packages.declarations.get(&key)) {
            (Some(&import), _) => self.import(module, import),
            (_, Some(&declaration)) => self.declaration(module, name, declaration),
            _ => Err(fault(module, Span::empty(0), &format!("`{name}` is not a constant"))),
        };
        match value {
            Ok(value) => self.packages.values.insert(key, Some(value)),
            Err(_) => self.packages.values.remove(&key),
        };
        value
    }

    fn import(&mut self, module: &Rc<Module<'a>>, import: Import<'a>) -> Outcome<Value<'a>> {
        match (module.interface.requests[import.request].specifier, import.name) {
            ("morph:intrinsics", Some(name)) => return Ok(Value::Intrinsic(name)),
            ("morph:runtime", Some(name)) => return Ok(Value::Routine(name)),
            _ => self.requested_module(module, import.request)?,
        };
        match self.resolve_import(module, import) {
            Some(Resolution::Binding(owner, binding)) => self.binding_value(&owner, binding),
            _ => Err(fault(module, import.span, "this import names no exported value")),
        }
    }

    fn declaration(
        &mut self,
        module: &Rc<Module<'a>>,
        name: &'a str,
        Declaration { declared, tags }: Declaration<'a>,
    ) -> Outcome<Value<'a>> {
        let naming = Naming { label: name.to_owned(), name: self.program.keys.string(name), tags };
        Ok(Value::Constant(match declared {
            Declared::Function(function) => self.function(
                module,
                FunctionSyntax::function(function, FunctionKind::Ordinary),
                naming,
            ),
            Declared::Class(class) => self.class(module, class, naming),
            Declared::Const(value) => match value.get_inner_expression() {
                Expression::CallExpression(call) => self.well_known_symbol(module, call)?,
                _ => self.value(module, value, Some(naming))?,
            },
            Declared::Let(value) => {
                let initial =
                    value.map_or(Ok(Constant::Undefined), |it| self.value(module, it, None))?;
                let global = Global { name: name.to_owned(), initial: Some(initial) };
                return Ok(Value::Variable(self.program.globals.alloc(global)));
            }
        }))
    }

    fn well_known_symbol(
        &mut self,
        module: &Rc<Module<'a>>,
        call: &'a CallExpression<'a>,
    ) -> Outcome<Constant> {
        if let (Some(callee), [Argument::StringLiteral(description)]) =
            (call.callee.get_identifier_reference(), &call.arguments[..])
            && let Value::Intrinsic("wellKnownSymbol") = self.name(module, callee)?
        {
            let is_private = description.value.starts_with('#');
            return Ok(Constant::Key(self.program.keys.symbol(&description.value, is_private)));
        }
        Err(fault(module, call.span, "a package cannot call this at top level"))
    }

    fn name(&mut self, module: &Rc<Module<'a>>, name: &IdentifierReference) -> Outcome<Value<'a>> {
        if let Some(reference) = module.bindings.reference(name) {
            return self.binding_value(module, reference.binding);
        }
        let value = match self.packages.registry.globals.get(name.name.as_str()) {
            Some(export) if constants::global(&name.name).is_none() => Some(self.export(export)?),
            _ => constants::global(&name.name),
        };
        value.map(Value::Constant).ok_or_else(|| fault(module, name.span, "this is not declared"))
    }

    /// Gives the same object each time for the same syntax. `naming` is for one that it makes.
    pub(super) fn value(
        &mut self,
        module: &Rc<Module<'a>>,
        value: &'a Expression<'a>,
        naming: Option<Naming<'a>>,
    ) -> Outcome<Constant> {
        let naming = naming.unwrap_or_else(|| Naming::anonymous(&mut self.program.keys));
        if let Some(syntax) = FunctionSyntax::expression(value) {
            return Ok(self.function(module, syntax, naming));
        }
        let found = match value.get_inner_expression() {
            Expression::ClassExpression(class) => Some(self.class(module, class, naming)),
            Expression::ObjectExpression(object) => Some(self.literal(module, object, naming)),
            Expression::Identifier(name) => match self.name(module, name)? {
                Value::Constant(constant) => Some(constant),
                _ => None,
            },
            Expression::UnaryExpression(unary) => {
                constants::unary(unary.operator, self.value(module, &unary.argument, None)?)
            }
            Expression::BinaryExpression(binary) => {
                let left = self.value(module, &binary.left, None)?;
                let right = self.value(module, &binary.right, None)?;
                constants::binary(&mut self.program.keys, binary.operator, left, right)
            }
            Expression::StaticMemberExpression(member) => {
                let owner = self.value(module, &member.object, None)?;
                let key = self.program.keys.string(&member.property.name);
                self.member(owner, key)?
            }
            Expression::ComputedMemberExpression(member) => {
                let owner = self.value(module, &member.object, None)?;
                let key = self.key(module, &member.expression)?;
                self.member(owner, key)?
            }
            value => constants::literal(&mut self.program.keys, value),
        };
        found.ok_or_else(|| fault(module, value.span(), "this is not a constant"))
    }

    pub(super) fn key(
        &mut self,
        module: &Rc<Module<'a>>,
        key: &'a Expression<'a>,
    ) -> Outcome<KeyId> {
        let value = self.value(module, key, None)?;
        constants::to_key(&mut self.program.keys, value)
            .ok_or_else(|| fault(module, key.span(), "this is not a property key"))
    }
}
