//! How a value of each type lies in a register, and conversions between those forms.

use morph_abi::{Slot, sentinel, value};
use morph_nir::Constant;
use morph_nir::facts::{self, Facts, Kinds, SiteFlags};
use morph_ssa::{BlockId, ValueId};

use super::data::Word;
use super::function::FunctionLowering;
use crate::build::IMMEDIATE;
use crate::{BinaryOp, Comparison, Conversion, Counting, Op, Stored, Type, UnaryOp};

/// `undefined` among integers. Its low half is zero, which is also what ToInt32 gives.
pub const INT_UNDEFINED: u64 = i64::MIN as u64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rep {
    Bool,
    /// A safe integer, in an `I64`.
    Int,
    /// That, or [`INT_UNDEFINED`].
    OptionalInt,
    /// Any NaN is a number.
    Float,
    /// The canonical NaN is a number, and the float sentinels are `undefined`.
    OptionalFloat,
    Value(Counting),
}

impl Rep {
    pub const WORD: Self = Self::Value(Counting::Maybe);

    pub fn of(facts: &Facts, ty: facts::Type) -> Self {
        if !ty.is_never() && ty.without(Kinds::BOOLEAN).is_never() {
            return Self::Bool;
        }
        if !ty.may_be_number() || !ty.is_number_or(Kinds::UNDEFINED) {
            return Self::Value(counting(facts, ty));
        }
        match (ty.number.is_safe_integer(), ty.may_be(Kinds::UNDEFINED)) {
            (true, false) => Self::Int,
            (true, true) => Self::OptionalInt,
            (false, false) => Self::Float,
            (false, true) => Self::OptionalFloat,
        }
    }

    pub fn of_slot(facts: &Facts, slot: Slot, content: facts::Type) -> Self {
        match slot {
            Slot::Int => Self::Int,
            Slot::Float => Self::Float,
            Slot::Value => Self::Value(counting(facts, content)),
        }
    }

    pub fn machine(self) -> Type {
        match self {
            Self::Bool => Type::Bool,
            Self::Int | Self::OptionalInt => Type::I64,
            Self::Float | Self::OptionalFloat => Type::F64,
            Self::Value(counting) => Type::Value(counting),
        }
    }

    pub fn is_integer(self) -> bool {
        matches!(self, Self::Int | Self::OptionalInt)
    }
}

pub fn stored(slot: Slot) -> Stored {
    match slot {
        Slot::Int => Stored::I64,
        Slot::Float => Stored::F64,
        Slot::Value => Stored::Value,
    }
}

pub const SMALL_CONSTANTS: Kinds = Kinds::NULLISH.union(Kinds::BOOLEAN).union(Kinds::HOLE);

pub fn counting(facts: &Facts, ty: facts::Type) -> Counting {
    let has_counted_kind = !(ty.kinds - SMALL_CONSTANTS).is_empty();
    if !has_counted_kind && facts.sites_of(ty).all(|site| facts.sites[site].is(SiteFlags::STATIC)) {
        Counting::Never
    } else if ty.may_be_number() {
        Counting::Maybe
    } else if ty.may_be(SMALL_CONSTANTS) {
        Counting::UnlessConstant
    } else {
        Counting::Always
    }
}

/// A JavaScript value in MIR.
#[derive(Clone, Copy, Debug)]
pub struct Operand {
    pub id: ValueId,
    pub rep: Rep,
    pub ty: facts::Type,
}

/// Where the ways of computing one value meet.
pub struct Join {
    block: BlockId,
    /// Absent when the facts already say what the value is.
    result: Option<Operand>,
    ty: facts::Type,
}

impl FunctionLowering<'_, '_> {
    pub fn operand(&self, id: ValueId, ty: facts::Type) -> Operand {
        Operand { id, rep: Rep::of(self.facts, ty), ty }
    }

    pub fn boolean(&self, id: ValueId) -> Operand {
        Operand { id, rep: Rep::Bool, ty: facts::Type::BOOLEAN }
    }

    pub fn static_word(&mut self, word: Word) -> ValueId {
        match word {
            Word::Bits(bits) => self.build.word(bits),
            Word::Address(symbol) => self.build.address(symbol, IMMEDIATE),
        }
    }

    pub fn constant_word(&mut self, constant: Constant) -> ValueId {
        let word = self.unit.word(constant);
        self.static_word(word)
    }

    /// The one value of a type that has only one.
    pub fn constant_of(&mut self, ty: facts::Type) -> Option<Operand> {
        let rep = Rep::of(self.facts, ty);
        let id = match self.facts.only_primitive(ty) {
            Some(Constant::Bool(value)) => self.build.bool(value),
            Some(Constant::Number(value)) if rep == Rep::Int => self.build.i64(value as i64),
            Some(Constant::Number(value)) => self.build.f64(value),
            Some(constant) => self.constant_word(constant),
            None => {
                let word = self.unit.static_object(self.facts.only_object(ty)?);
                self.static_word(word)
            }
        };
        Some(Operand { id, rep, ty })
    }

    pub fn undefined(&mut self) -> Operand {
        Operand {
            id: self.build.word(value::UNDEFINED),
            rep: Rep::Value(Counting::Never),
            ty: facts::Type::UNDEFINED,
        }
    }

    pub fn is_undefined(&mut self, value: Operand) -> ValueId {
        match value.rep {
            Rep::Bool | Rep::Int | Rep::Float => self.build.bool(false),
            Rep::OptionalInt => self.build.compare_with(Comparison::Equal, value.id, INT_UNDEFINED),
            Rep::OptionalFloat => {
                let bits = self.build.reinterpret(value.id, Type::I64);
                let either = self.build.binary_with(BinaryOp::Or, bits, 1);
                self.build.compare_with(Comparison::Equal, either, sentinel::FLOAT_HOLE)
            }
            Rep::Value(_) => self.build.compare_with(Comparison::Equal, value.id, value::UNDEFINED),
        }
    }

    /// The value, which is a number or `undefined`, after ToNumber.
    pub fn float(&mut self, value: Operand) -> ValueId {
        self.outlined("to_double", &[value], |this| this.float_inline(value))
    }

    fn float_inline(&mut self, value: Operand) -> ValueId {
        match value.rep {
            Rep::Float | Rep::OptionalFloat => value.id,
            Rep::Int => self.build.convert(Conversion::IntToFloat, value.id, Type::F64),
            Rep::OptionalInt if !value.ty.may_be(Kinds::UNDEFINED) => {
                self.float(Operand { rep: Rep::Int, ..value })
            }
            Rep::OptionalInt => {
                let number = self.build.convert(Conversion::IntToFloat, value.id, Type::F64);
                let is_undefined = self.is_undefined(value);
                self.build.unless(is_undefined, number, |build| {
                    build.constant(sentinel::FLOAT_UNDEFINED, Type::F64)
                })
            }
            Rep::Bool => {
                let integer = self.build.convert(Conversion::ZeroExtend, value.id, Type::I64);
                self.build.convert(Conversion::IntToFloat, integer, Type::F64)
            }
            Rep::Value(_) => self.build.emit(Op::Unbox, &[value.id], Type::F64),
        }
    }

    /// `present`, or the constant `absent` if the value is `undefined`.
    fn or_if_undefined(&mut self, value: Operand, present: ValueId, absent: u64) -> ValueId {
        if !value.ty.may_be(Kinds::UNDEFINED) {
            return present;
        }
        let is_undefined = self.is_undefined(value);
        let ty = self.build.type_of(present);
        self.build.unless(is_undefined, present, |build| build.constant(absent, ty))
    }

    fn optional_float(&mut self, value: Operand) -> ValueId {
        let number = self.float(value);
        match value.rep {
            Rep::Float if value.ty.number.nan => {
                let is_nan = self.build.compare(Comparison::Unordered, number, number);
                self.build
                    .unless(is_nan, number, |build| build.constant(value::NAN_BITS, Type::F64))
            }
            Rep::Value(_) => self.or_if_undefined(value, number, sentinel::FLOAT_UNDEFINED),
            _ => number,
        }
    }

    /// The value in another form, which is known to be able to hold it.
    pub fn convert(&mut self, value: Operand, to: Rep) -> ValueId {
        if value.rep == to {
            return value.id;
        }
        let name = if matches!(to, Rep::Value(_)) { "to_value" } else { "to_number" };
        self.outlined(name, &[value], |this| this.convert_inline(value, to))
    }

    fn convert_inline(&mut self, value: Operand, to: Rep) -> ValueId {
        match (value.rep, to) {
            (Rep::Value(_), Rep::Value(_)) => value.id,
            (Rep::Int | Rep::OptionalInt, Rep::Int | Rep::OptionalInt) => value.id,
            (Rep::Value(_), Rep::Bool) => {
                self.build.compare_with(Comparison::Equal, value.id, value::TRUE)
            }
            (_, Rep::Bool) => self.build.bool(false),
            (Rep::Bool, Rep::Value(_)) => {
                let (yes, no) = (self.build.word(value::TRUE), self.build.word(value::FALSE));
                self.build.select(value.id, yes, no)
            }
            (Rep::Value(_), Rep::OptionalInt) if !value.ty.may_be_number() => {
                self.build.constant(INT_UNDEFINED, Type::I64)
            }
            (Rep::Value(_), Rep::OptionalFloat) if !value.ty.may_be_number() => {
                self.build.constant(sentinel::FLOAT_UNDEFINED, Type::F64)
            }
            (_, Rep::Float) => {
                self.float(Operand { ty: value.ty.without(Kinds::UNDEFINED), ..value })
            }
            (_, Rep::OptionalFloat) => self.optional_float(value),
            (_, Rep::Int | Rep::OptionalInt) => {
                let number = self.float(value);
                // A float that was just computed may turn out to have been computable on integers.
                let is_rounded = matches!(
                    self.build.body[number].inst.op,
                    Op::Unary(UnaryOp::Floor | UnaryOp::Trunc)
                );
                let op = if is_rounded {
                    Op::Integer { may_have_fraction: false }
                } else {
                    Op::Convert(Conversion::ExactFloatToInt)
                };
                let integer = self.build.emit(op, &[number], Type::I64);
                if to == Rep::Int {
                    integer
                } else {
                    self.or_if_undefined(value, integer, INT_UNDEFINED)
                }
            }
            (_, Rep::Value(_)) => {
                let number = self
                    .optional_float(Operand { ty: value.ty.without(Kinds::UNDEFINED), ..value });
                let boxed = self.build.emit(Op::Box, &[number], IMMEDIATE);
                self.or_if_undefined(value, boxed, value::UNDEFINED)
            }
        }
    }

    pub fn boxed(&mut self, value: Operand) -> ValueId {
        self.convert(value, Rep::WORD)
    }

    /// The value in the form of a type that it is known to have.
    pub fn retyped(&mut self, value: Operand, ty: facts::Type) -> Operand {
        // A constant may be a parameter or have a name, which making it anew would lose.
        if self.unit.aim == crate::Aim::LegibleSource
            && value.ty == ty
            && super::signature::is_literal(ty)
            && value.rep == Rep::of(self.facts, ty)
        {
            return value;
        }
        self.constant_of(ty).unwrap_or_else(|| {
            let rep = Rep::of(self.facts, ty);
            let mut known = value.ty;
            known.kinds &= ty.kinds | !Kinds::UNDEFINED;
            known.number.nan &= ty.number.nan;
            Operand { id: self.convert(Operand { ty: known, ..value }, rep), rep, ty }
        })
    }

    pub fn join(&mut self, ty: facts::Type) -> Join {
        let block = self.build.new_block();
        let result = (!ty.is_never() && !self.facts.is_constant(ty)).then(|| {
            let rep = Rep::of(self.facts, ty);
            let id = self.build.parameter(block, rep.machine());
            self.classify(id, ty);
            Operand { id, rep, ty }
        });
        Join { block, result, ty }
    }

    pub fn arrive(&mut self, join: &Join, value: Operand) {
        let argument = join.result.map(|_| self.retyped(value, join.ty).id);
        self.build.jump(join.block, argument.as_slice());
    }

    pub fn arrive_undefined(&mut self, join: &Join) {
        let undefined = self.undefined();
        self.arrive(join, undefined);
    }

    pub fn arrive_boolean(&mut self, join: &Join, condition: ValueId) {
        self.arrive(join, self.boolean(condition));
    }

    /// Arrives with `value` if the condition holds, and otherwise carries on.
    pub fn arrive_if(
        &mut self,
        condition: ValueId,
        join: &Join,
        value: impl FnOnce(&mut Self) -> Operand,
    ) {
        let (taken, rest) = (self.build.new_block(), self.build.new_block());
        self.build.branch(condition, taken, rest);
        self.build.block = taken;
        let value = value(self);
        self.arrive(join, value);
        self.build.block = rest;
    }

    /// Settles a question if the condition holds, and otherwise carries on.
    pub fn answer_if(&mut self, condition: ValueId, join: &Join, answer: bool) {
        self.arrive_if(condition, join, |this| {
            let answer = this.build.bool(answer);
            this.boolean(answer)
        });
    }

    pub fn finish(&mut self, join: Join) -> Operand {
        self.build.block = join.block;
        join.result.or_else(|| self.constant_of(join.ty)).unwrap_or_else(|| self.undefined())
    }
}
