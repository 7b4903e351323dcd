//! Questions about what a value is: its type, its truth, its class.

use morph_abi::{Kind, value};
use morph_nir::Test;
use morph_nir::facts::{self, Kinds, Name, SiteFlags};
use morph_ssa::ValueId;

use super::dispatch::{Part, Plan};
use super::function::FunctionLowering;
use super::representation::{Operand, Rep, SMALL_CONSTANTS};
use crate::{BinaryOp, Comparison, Type, UnaryOp};

fn cells(ty: facts::Type) -> facts::Type {
    ty.without_numbers().without(SMALL_CONSTANTS)
}

impl FunctionLowering<'_, '_> {
    /// Whether the value is a cell of a kind that `matches` accepts. `others` is what must fail.
    fn is_cell_where(
        &mut self,
        value: Operand,
        others: facts::Type,
        matches: impl FnOnce(&mut Self, ValueId) -> ValueId,
    ) -> ValueId {
        let join = self.join(facts::Type::BOOLEAN);
        if cells(others) != others {
            let is_cell = self.build.is_cell(value.id, others.may_be_number());
            if cells(others).is_never() {
                return is_cell;
            }
            let is_other = self.build.not(is_cell);
            self.answer_if(is_other, &join, false);
        }
        let kind = self.kind_of(value.id);
        let holds = matches(self, kind);
        self.arrive_boolean(&join, holds);
        self.finish(join).id
    }

    pub fn test(&mut self, value: Operand, test: Test) -> ValueId {
        let others = self.facts.tested(value.ty, test, false);
        if others.is_never() || self.facts.tested(value.ty, test, true).is_never() {
            return self.build.bool(others.is_never());
        }
        if !matches!(value.rep, Rep::Value(_)) {
            // An optional number is the only such form with two answers.
            let is_undefined = self.is_undefined(value);
            return if test == Test::IsNumber {
                self.build.not(is_undefined)
            } else {
                is_undefined
            };
        }
        let mut is_kind = |kind: Kind| {
            self.is_cell_where(value, others, |this, found| {
                this.build.compare_with(Comparison::Equal, found, kind as u64)
            })
        };
        match test {
            Test::IsString => is_kind(Kind::String),
            Test::IsSymbol => is_kind(Kind::Symbol),
            Test::IsBigInt => is_kind(Kind::BigInt),
            Test::IsFunction => is_kind(Kind::Function),
            Test::IsArray => is_kind(Kind::Array),
            Test::IsTypedArray => is_kind(Kind::TypedArray),
            Test::IsUndefined => self.is_undefined(value),
            Test::IsNull => self.build.compare_with(Comparison::Equal, value.id, value::NULL),
            Test::IsNullish => {
                self.build.compare_with(Comparison::UnsignedLess, value.id, value::FALSE)
            }
            Test::IsBoolean => {
                let bits = self.build.reinterpret(value.id, Type::I64);
                let either = self.build.binary_with(BinaryOp::Or, bits, value::TRUE ^ value::FALSE);
                self.build.compare_with(Comparison::Equal, either, value::TRUE)
            }
            Test::IsNumber => {
                let is_other = self.build.compare_with(
                    Comparison::UnsignedLess,
                    value.id,
                    value::NUMBER_OFFSET,
                );
                self.build.not(is_other)
            }
            Test::IsObject => self.is_cell_where(value, others, |this, kind| {
                let is_primitive =
                    this.build.compare_with(Comparison::Less, kind, Kind::Object as u64);
                this.build.not(is_primitive)
            }),
            Test::TypeOfObject => {
                let [is_null, is_object, is_function] =
                    [Test::IsNull, Test::IsObject, Test::IsFunction]
                        .map(|test| self.test(value, test));
                let is_plain = self.build.binary(BinaryOp::Xor, is_object, is_function);
                self.build.binary(BinaryOp::Or, is_null, is_plain)
            }
        }
    }

    fn is_nonzero(&mut self, number: ValueId) -> ValueId {
        let (zero, magnitude) = (self.build.f64(0.0), self.build.unary(UnaryOp::Abs, number));
        self.build.compare(Comparison::Less, zero, magnitude)
    }

    fn truthy_word(&mut self, value: Operand, falsy: facts::Type) -> ValueId {
        if falsy.may_be(Kinds::BIGINT) {
            return self.routine("truthy", &[value.id]);
        }
        let join = self.join(facts::Type::BOOLEAN);
        let mut rest = value;
        if falsy.may_be_number() {
            let is_number = self.test(rest, Test::IsNumber);
            self.arrive_if(is_number, &join, |this| {
                let number = this.float(value);
                let truthy = this.is_nonzero(number);
                this.boolean(truthy)
            });
            rest.ty = rest.ty.without_numbers();
        }
        if falsy.may_be_string() {
            let is_string = self.test(rest, Test::IsString);
            self.arrive_if(is_string, &join, |this| {
                let length = this.string_length(value.id);
                let truthy = this.build.compare_with(Comparison::NotEqual, length, 0);
                this.boolean(truthy)
            });
        }
        let is_falsy = self.build.compare_with(Comparison::UnsignedLess, value.id, value::TRUE);
        let truthy = self.build.not(is_falsy);
        self.arrive_boolean(&join, truthy);
        self.finish(join).id
    }

    pub fn truthy(&mut self, value: Operand) -> ValueId {
        let falsy = self.facts.by_truth(value.ty, false);
        if falsy.is_never() || self.facts.by_truth(value.ty, true).is_never() {
            return self.build.bool(falsy.is_never());
        }
        match value.rep {
            Rep::Bool => value.id,
            Rep::Int => self.build.compare_with(Comparison::NotEqual, value.id, 0),
            Rep::OptionalInt => {
                // This leaves nothing of zero or of the sentinel.
                let shifted = self.build.binary_with(BinaryOp::ShiftLeft, value.id, 1);
                self.build.compare_with(Comparison::NotEqual, shifted, 0)
            }
            Rep::Float | Rep::OptionalFloat => self.is_nonzero(value.id),
            Rep::Value(_) => {
                self.outlined("truthy", &[value], |this| this.truthy_word(value, falsy))
            }
        }
    }

    pub fn instance_of(&mut self, value: Operand, class: Operand, ty: facts::Type) -> Operand {
        let facts = self.facts;
        let is_plain = |&site: &facts::SiteId| {
            let site = &facts.sites[site];
            site.kind == Kind::Function
                && !site.is(SiteFlags::OPAQUE)
                && self.current.is_some_and(|op| !self.instance.reentrant.contains(&op))
        };
        let prototype = facts
            .only_site(class.ty)
            .filter(is_plain)
            .map(|site| facts.content(self.program, site, Name::Key(facts.names.prototype)));
        let Some(prototype) = prototype.filter(|prototype| facts.only_site(*prototype).is_some())
        else {
            return self.generic("instance_of", &[value, class], ty);
        };
        let join = self.join(ty);
        let dispatch = self.dispatch(value, |_, part| match part {
            Part::Site(site) => {
                Some(Plan { action: facts.inherits(site, prototype)?, guarded: false })
            }
            Part::Number | Part::String => Some(Plan { action: false, guarded: false }),
        });
        for (answer, block) in dispatch.cases {
            self.build.block = block;
            let answer = self.build.bool(answer);
            self.arrive_boolean(&join, answer);
        }
        self.build.block = dispatch.fallback;
        let answer = if dispatch.rest.may_be_object() {
            self.generic("instance_of", &[value, class], ty).id
        } else {
            self.build.bool(false)
        };
        self.arrive_boolean(&join, answer);
        self.finish(join)
    }
}
