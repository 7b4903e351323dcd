//! Checks and converts the values that are stored under an annotation.

use std::rc::Rc;

use morph_nir::{BinaryOp, Constant, Facts, GlobalId, Op, Program, Test, UnaryOp};
use morph_ssa::{Terminator, ValueId};
use oxc_span::Span;

use super::Lowerer;
use crate::annotations::{Allowed, Demand, Native};
use crate::bindings::BindingId;
use crate::diagnostic::{Diagnostic, Problem};

/// The operation that throws for a value that fails its check.
const MISMATCH: &str = "type_mismatch";
/// The same under another name, where only a run can show that it is reached.
const MISSING_RESULT: &str = "result_mismatch";

fn passes(constant: Constant, allowed: Allowed) -> bool {
    let test = match constant {
        Constant::Undefined => Test::IsUndefined,
        Constant::Null => Test::IsNull,
        Constant::Bool(_) => Test::IsBoolean,
        Constant::Number(_) => Test::IsNumber,
        Constant::Key(_) => {
            return matches!(allowed, Allowed::Test(Test::IsString | Test::IsSymbol));
        }
        Constant::Hole | Constant::Static(_) => return true,
    };
    allowed == Allowed::Test(test)
}

impl<'a> Lowerer<'a, '_> {
    /// A variable of its own holds each class that annotations name, since they may be anywhere.
    fn class_global(&mut self, class: BindingId) -> GlobalId {
        let key = (self.module.file, class);
        if !self.annotated_classes.contains_key(&key) {
            let global =
                self.new_global(self.module.bindings[class].name, Some(Constant::Undefined));
            self.annotated_classes.insert(key, global);
        }
        self.annotated_classes[&key]
    }

    pub(super) fn note_class(&mut self, class: BindingId, value: ValueId) {
        if self.module.annotations.classes.contains(&class) {
            let global = self.class_global(class);
            self.emit(Op::StoreGlobal(global), &[value]);
        }
    }

    fn is_allowed(&mut self, value: ValueId, allowed: &[Allowed]) -> ValueId {
        let Some((&first, rest)) = allowed.split_first() else { return self.boolean(true) };
        let holds = match first {
            Allowed::Test(test) => self.test(test, value),
            Allowed::Instance(class) => {
                let is_eager = self.module.annotations.eager_classes.contains(&class);
                let global = self.class_global(class);
                let class = self.emit(Op::LoadGlobal(global), &[]);
                let is_object = self.test(Test::IsObject, value);
                let is_instance = |this: &mut Self| {
                    let is_early = this.test(Test::IsUndefined, class);
                    this.select(
                        is_early,
                        |this| this.boolean(is_eager),
                        |this| this.binary(BinaryOp::InstanceOf, value, class),
                    )
                };
                self.select(is_object, is_instance, |this| this.boolean(false))
            }
        };
        if rest.is_empty() {
            holds
        } else {
            self.select(holds, |this| this.boolean(true), |this| this.is_allowed(value, rest))
        }
    }

    fn check(&mut self, value: ValueId, demand: &Demand, operation: &'static str) {
        if let Op::Constant(constant) = self.frame.builder.body[value].inst
            && operation == MISMATCH
            && !demand.allowed.iter().any(|&allowed| passes(constant, allowed))
        {
            let span = self.frame.builder.body[value].span;
            self.report(Problem::Contradiction(demand.text.into()).with_span(Some(span)));
            return;
        }
        let holds = self.is_allowed(value, &demand.allowed);
        self.when(holds, false, |this| {
            let text = this.string(demand.text);
            this.operation(operation, &[value, text]);
            this.thrown();
        });
    }

    /// As a typed array's store converts.
    fn convert(&mut self, value: ValueId, native: Native) -> ValueId {
        let (zero, number) = (self.number(0), self.unary(UnaryOp::ToNumber, value));
        match native {
            Native::Int32 => self.binary(BinaryOp::BitOr, number, zero),
            Native::Uint32 => self.binary(BinaryOp::ShiftRightUnsigned, number, zero),
            Native::Int64 => self.operation("to_int64", &[number]),
            Native::Float => self.unary(UnaryOp::Fround, number),
            Native::Double => number,
        }
    }

    fn converted(&mut self, value: ValueId, demand: &Demand) -> ValueId {
        match demand.native {
            None => value,
            Some(native) if demand.is_optional => {
                let is_absent = self.test(Test::IsNullish, value);
                self.select(is_absent, |_| value, |this| this.convert(value, native))
            }
            Some(native) => self.convert(value, native),
        }
    }

    /// The value to store.
    pub(super) fn conform(&mut self, value: ValueId, demand: Option<Rc<Demand<'a>>>) -> ValueId {
        let Some(demand) = demand else { return value };
        if !demand.allowed.is_empty() {
            self.check(value, &demand, MISMATCH);
        }
        self.converted(value, &demand)
    }

    /// What a variable or a field starts with if its declaration gives it nothing.
    pub(super) fn unset(&mut self, demand: Option<Rc<Demand<'a>>>) -> ValueId {
        let undefined = self.undefined();
        match demand {
            Some(demand) if demand.native.is_some() && !demand.is_optional => self.number(0),
            _ => undefined,
        }
    }

    /// What a function gives by running off its end.
    pub(super) fn missing_result(&mut self) -> Option<ValueId> {
        let (demand, undefined) = (self.frame.result_demand.clone()?, self.undefined());
        if !demand.allowed.is_empty() {
            self.check(undefined, &demand, MISSING_RESULT);
        }
        Some(self.converted(undefined, &demand))
    }

    pub(super) fn demand_of(&self, variable: BindingId) -> Option<Rc<Demand<'a>>> {
        self.module.annotations.variables.get(&variable).cloned()
    }

    pub(super) fn demand_at(&self, span: Span) -> Option<Rc<Demand<'a>>> {
        self.module.annotations.places.get(&span).cloned()
    }
}

/// The checks that analysis has reached, and has found that no value passes.
pub fn contradictions(program: &Program, facts: &Facts) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let is_mismatch = |key| matches!(&program.keys[key], morph_nir::Key::String(units) if MISMATCH.encode_utf16().eq(units.iter().copied()));
    for (_, instance) in facts.instances.iter() {
        let body = &instance.body;
        for block in body.block_ids().filter(|&block| instance.finishes(block)) {
            let Terminator::Branch { yes, no, .. } = &body[block].terminator else { continue };
            for (failure, success) in [(yes, no), (no, yes)] {
                for &call in instance
                    .reached_in(failure.target)
                    .iter()
                    .filter(|_| !instance.reaches(success.target))
                {
                    if matches!(body[call].inst, Op::Call { callee_text, .. } if is_mismatch(callee_text))
                        && let Some(&text) = body[call].operands.get(3)
                        && let Op::Constant(Constant::Key(text)) = body[text].inst
                        && let morph_nir::Key::String(units) = &program.keys[text]
                    {
                        found.push(
                            Problem::Contradiction(String::from_utf16_lossy(units))
                                .with_span(Some(body[call].span)),
                        );
                    }
                }
            }
        }
    }
    crate::diagnostic::in_order(found)
}
