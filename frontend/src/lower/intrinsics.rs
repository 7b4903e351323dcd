//! A package's calls of `morph:intrinsics` and `morph:runtime`, each of which is one operation.

use morph_abi::{Elements, attribute};
use morph_nir::{Access, BinaryOp, Constant, Definition, KeyId, Op, Test, UnaryOp};
use morph_sdk::Returns;
use morph_ssa::ValueId;
use oxc_ast::ast::{Argument, Expression};

use super::Lowerer;
use super::objects::PendingObject;
use crate::diagnostic::{Diagnostic, Problem};

/// The intrinsics whose arguments are the operands, and how many each takes.
fn plain_intrinsic(name: &str) -> Option<(Op, usize)> {
    Some(match name {
        "argumentCount" => (Op::ArgumentCount, 0),
        "receiver" => (Op::This, 0),
        "isObject" => (Op::Test(Test::IsObject), 1),
        "isArray" => (Op::Test(Test::IsArray), 1),
        "isTypedArray" => (Op::Test(Test::IsTypedArray), 1),
        "toKey" => (Op::Unary(UnaryOp::ToKey), 1),
        "toNumeric" => (Op::Unary(UnaryOp::ToNumeric), 1),
        "getPrototype" => (Op::GetPrototype, 1),
        "setPrototype" => (Op::SetPrototype, 2),
        "getOwn" => (Op::Get(Access::Own), 2),
        "hasOwn" => (Op::Has(Access::Own), 2),
        "elementAt" => (Op::Get(Access::InBounds), 2),
        "hasElement" => (Op::Has(Access::InBounds), 2),
        "storeElement" => (Op::Set(Access::InBounds), 3),
        "append" => (Op::Append, 2),
        "appendRange" => (Op::AppendRange, 4),
        "removeLast" => (Op::RemoveLast, 1),
        "codeUnit" => (Op::CodeUnit, 2),
        "floor" => (Op::Unary(UnaryOp::Floor), 1),
        "ceil" => (Op::Unary(UnaryOp::Ceil), 1),
        "trunc" => (Op::Unary(UnaryOp::Trunc), 1),
        "abs" => (Op::Unary(UnaryOp::Abs), 1),
        "sqrt" => (Op::Unary(UnaryOp::Sqrt), 1),
        "fround" => (Op::Unary(UnaryOp::Fround), 1),
        "clz32" => (Op::Unary(UnaryOp::Clz32), 1),
        "min" => (Op::Binary(BinaryOp::Min), 2),
        "max" => (Op::Binary(BinaryOp::Max), 2),
        "imul" => (Op::Binary(BinaryOp::Imul), 2),
        _ => return None,
    })
}

type Outcome<T> = Result<T, Diagnostic>;

impl<'a> Lowerer<'a, '_> {
    fn fault(&self, text: String) -> Diagnostic {
        Problem::Package(text).at(self.module.file, self.span)
    }

    fn listed(&self, arguments: &'a [Argument<'a>]) -> Outcome<Vec<&'a Expression<'a>>> {
        let listed: Option<_> = arguments.iter().map(Argument::as_expression).collect();
        listed.ok_or_else(|| self.fault("these arguments cannot be spread".to_owned()))
    }

    fn emit_on(&mut self, op: Op, operands: &[&'a Expression<'a>]) -> ValueId {
        let operands: Vec<_> = operands.iter().map(|operand| self.expression(operand)).collect();
        self.emit(op, &operands)
    }

    fn folded(&mut self, argument: &'a Expression<'a>) -> Outcome<Constant> {
        let module = self.module.clone();
        self.evaluator().constant(&module, argument)
    }

    fn integer_up_to(&mut self, argument: &'a Expression<'a>, limit: u8) -> Outcome<u8> {
        match self.folded(argument)? {
            Constant::Number(it) if it == f64::from(it as u8) && it as u8 <= limit => Ok(it as u8),
            _ => Err(self.fault(format!("expected a constant integer from 0 to {limit}"))),
        }
    }

    fn compartment(&mut self, argument: &'a Expression<'a>) -> Outcome<KeyId> {
        match self.folded(argument)? {
            Constant::Key(key) => Ok(key),
            _ => Err(self.fault("a compartment must be a constant string".to_owned())),
        }
    }

    pub(super) fn intrinsic(&mut self, name: &str, arguments: &'a [Argument<'a>]) -> ValueId {
        self.try_intrinsic(name, arguments).unwrap_or_else(|fault| self.report(fault))
    }

    fn try_intrinsic(&mut self, name: &str, arguments: &'a [Argument<'a>]) -> Outcome<ValueId> {
        if let ("call", Some((first, rest))) = (name, arguments.split_at_checked(2)) {
            let first = self.listed(first)?;
            let mut operands = vec![self.expression(first[0]), self.expression(first[1])];
            let spread = self.arguments(rest, &mut operands);
            let callee_text = self.callee_text(first[0]);
            return Ok(self.emit(Op::Call { spread, callee_text }, &operands));
        }
        let arguments = self.listed(arguments)?;
        if let Some((op, _)) = plain_intrinsic(name).filter(|(_, count)| *count == arguments.len())
        {
            return Ok(self.emit_on(op, &arguments));
        }
        Ok(match (name, &arguments[..]) {
            ("restArguments", [from]) => {
                let from = self.integer_up_to(from, u8::MAX)?;
                self.emit(Op::RestArguments(from.into()), &[])
            }
            ("apply", [callee, _, _]) => {
                let callee_text = self.callee_text(callee);
                self.emit_on(Op::Call { spread: true, callee_text }, &arguments)
            }
            ("createObject", [prototype]) => {
                let prototype = self.expression(prototype);
                self.create(&mut PendingObject::new(prototype))
            }
            ("define", [_, _, _, attributes]) => {
                let attributes = self.integer_up_to(attributes, attribute::PLAIN)?;
                self.emit_on(
                    Op::Define { definition: Definition::Data, attributes },
                    &arguments[..3],
                )
            }
            ("createTypedArray", [elements, prototype, rest @ ..]) if rest.len() == 4 => {
                let index = self.integer_up_to(elements, Elements::TYPED.len() as u8 - 1)?;
                let prototype = self.folded(prototype)?;
                let mut operands = vec![self.constant(prototype)];
                operands.extend(rest.iter().map(|operand| self.expression(operand)));
                self.emit(Op::NewTypedArray(Elements::TYPED[usize::from(index)]), &operands)
            }
            ("keep" | "kept", [holder, compartment, value]) => {
                let key = self.compartment(compartment)?;
                let op = if name == "keep" { Op::Keep(key) } else { Op::Kept(key) };
                self.emit_on(op, &[holder, value])
            }
            _ => {
                let count = arguments.len();
                return Err(
                    self.fault(format!("no intrinsic `{name}` takes {count} arguments here"))
                );
            }
        })
    }

    pub(super) fn routine(&mut self, name: &str, arguments: &'a [Argument<'a>]) -> ValueId {
        self.try_routine(name, arguments).unwrap_or_else(|fault| self.report(fault))
    }

    fn try_routine(&mut self, name: &str, arguments: &'a [Argument<'a>]) -> Outcome<ValueId> {
        let registry = self.packages.registry;
        let id = registry.find_symbol(name);
        let id = id.ok_or_else(|| self.fault(format!("no manifest declares `{name}`")))?;
        let (symbol, arguments) = (registry.symbol(id), self.listed(arguments)?);
        if symbol.parameters.len() != arguments.len() {
            return Err(self.fault(format!("`{name}` takes {} arguments", symbol.parameters.len())));
        }
        let result = self.emit_on(Op::Runtime(id), &arguments);
        if symbol.returns == Returns::Never {
            self.thrown();
            return Ok(self.undefined());
        }
        Ok(result)
    }
}
