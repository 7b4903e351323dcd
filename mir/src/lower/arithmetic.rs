//! Operators on numbers: on integers where the facts allow, else on floats, else in the runtime.

use morph_nir::facts::{self, Instance, Kinds, Number};
use morph_nir::{BinaryOp as Js, Op as Nir, Test, UnaryOp as JsUnary};
use morph_ssa::{BlockId, ValueId};
use rustc_hash::FxHashSet;

use super::function::FunctionLowering;
use super::representation::{Operand, Rep};
use crate::{BinaryOp, Comparison, Conversion, Op, Type, UnaryOp};

/// Floats of smaller magnitude convert to `I64` without saturating.
const CONVERTIBLE: f64 = (1_u64 << 62) as f64;

pub fn is_numeric(ty: facts::Type) -> bool {
    ty.is_number_or(Kinds::UNDEFINED)
}

/// The values whose every use is as an operand of `+`, `-`, `*` or `/` on numbers.
pub fn only_in_arithmetic(instance: &Instance, blocks: &[BlockId]) -> FxHashSet<ValueId> {
    let body = &instance.body;
    let is_arithmetic = |value: &ValueId| {
        matches!(body[*value].inst, Nir::Binary(Js::Add | Js::Subtract | Js::Multiply | Js::Divide))
            && body[*value].operands.iter().all(|&operand| is_numeric(instance.type_of(operand)))
    };
    let (arithmetic, others): (Vec<ValueId>, Vec<ValueId>) =
        instance.reached().partition(is_arithmetic);
    let mut operands: FxHashSet<ValueId> =
        arithmetic.iter().flat_map(|&value| body[value].operands.clone()).collect();
    let passed = blocks.iter().flat_map(|&block| body[block].terminator.uses());
    others
        .iter()
        .flat_map(|&value| body[value].operands.clone())
        .chain(passed)
        .for_each(|used| _ = operands.remove(&used));
    operands
}

pub fn routine_of(op: Js) -> &'static str {
    match op {
        Js::Add => "add",
        Js::Subtract => "subtract",
        Js::Multiply => "multiply",
        Js::Divide => "divide",
        Js::Remainder => "remainder",
        Js::Power => "power",
        Js::BitAnd => "bit_and",
        Js::BitOr => "bit_or",
        Js::BitXor => "bit_xor",
        Js::ShiftLeft => "shift_left",
        Js::ShiftRight => "shift_right",
        Js::ShiftRightUnsigned => "shift_right_unsigned",
        Js::Less => "less",
        Js::LessOrEqual => "less_or_equal",
        Js::Greater => "greater",
        Js::GreaterOrEqual => "greater_or_equal",
        Js::StrictEqual => "strict_equal",
        Js::LooseEqual => "loose_equal",
        Js::InstanceOf => "instance_of",
        Js::Min | Js::Max | Js::Imul => "to_number",
    }
}

impl FunctionLowering<'_, '_> {
    pub fn integer_result(&self, id: ValueId, number: Number) -> Operand {
        Operand { id, rep: Rep::Int, ty: facts::Type::number(number) }
    }

    pub fn float_result(&self, id: ValueId, number: Number) -> Operand {
        Operand { id, rep: Rep::Float, ty: facts::Type::number(number) }
    }

    fn signed_result(&mut self, int32: ValueId) -> Operand {
        let wide = self.build.convert(Conversion::SignExtend, int32, Type::I64);
        self.integer_result(wide, Number::INT32)
    }

    /// A value that is known to be a number, whatever else its type allows.
    pub fn as_number(&mut self, value: Operand) -> Operand {
        self.retyped(value, facts::Type::number(value.ty.number))
    }

    /// A number or `undefined` as an integer, which is saturated if it is none.
    pub fn integer_guess(&mut self, value: Operand) -> ValueId {
        let number = self.float(value);
        self.build.emit(
            Op::Integer { may_have_fraction: value.ty.number.fraction },
            &[number],
            Type::I64,
        )
    }

    fn is_saturated(&mut self, integer: ValueId) -> ValueId {
        // The two extremes are neighbours, modulo the word.
        let shifted = self.build.binary_with(BinaryOp::Subtract, integer, i64::MAX as u64);
        self.build.compare_with(Comparison::UnsignedLess, shifted, 2)
    }

    /// ToInt32 of a number or `undefined`.
    pub fn int32(&mut self, value: Operand) -> ValueId {
        if value.rep.is_integer() {
            return self.build.convert(Conversion::Truncate, value.id, Type::I32);
        }
        self.outlined("to_int32", &[value], |this| this.int32_of_float(value))
    }

    fn int32_of_float(&mut self, value: Operand) -> ValueId {
        let (number, known) = (self.float(value), value.ty.as_number());
        let is_quotient = self.build.body[number].inst.op == Op::Binary(BinaryOp::Divide);
        let wide = if is_quotient {
            let truncated = self.build.unary(UnaryOp::Trunc, number);
            self.build.emit(Op::Integer { may_have_fraction: false }, &[truncated], Type::I64)
        } else if known.fraction {
            self.build.convert(Conversion::FloatToInt, number, Type::I64)
        } else {
            self.integer_guess(value)
        };
        let narrow = self.build.convert(Conversion::Truncate, wide, Type::I32);
        if !known.nan && known.low > -CONVERTIBLE && known.high < CONVERTIBLE {
            return narrow;
        }
        let saturated = self.is_saturated(wide);
        let (slow, done) = (self.build.cold_block(), self.build.new_block());
        let result = self.build.parameter(done, Type::I32);
        self.build.leave_if(saturated, slow);
        self.build.jump(done, &[narrow]);
        self.build.block = slow;
        let wrapped = self.routine("float_to_int32", &[number]);
        self.build.jump(done, &[wrapped]);
        self.build.block = done;
        result
    }

    /// A number or `undefined` as an integer. It leaves for `otherwise` if that would lose anything.
    fn exact_integer(&mut self, value: Operand, otherwise: BlockId) -> ValueId {
        if value.rep.is_integer() {
            let is_undefined = self.is_undefined(value);
            self.build.leave_if(is_undefined, otherwise);
            return value.id;
        }
        let integer = self.integer_guess(value);
        let is_saturated = self.is_saturated(integer);
        self.build.leave_if(is_saturated, otherwise);
        if value.ty.number.negative_zero {
            let is_zero = self.build.compare_with(Comparison::Equal, integer, 0);
            self.build.leave_if(is_zero, otherwise);
        }
        integer
    }

    fn remainder(&mut self, left: Operand, right: Operand, result: Number) -> Operand {
        let join = self.join(facts::Type::number(result));
        let slow = self.build.cold_block();
        let (dividend, divisor) = (self.exact_integer(left, slow), self.exact_integer(right, slow));
        if right.ty.number.low < 1.0 {
            let is_unusual = self.build.compare_with(Comparison::LessOrEqual, divisor, 0);
            self.build.leave_if(is_unusual, slow);
        }
        if left.ty.number.low < 0.0 {
            let (negative, is_negative) =
                (self.build.new_block(), self.build.compare_with(Comparison::Less, dividend, 0));
            self.build.leave_if(is_negative, negative);
            self.in_block(negative, |this| {
                // Negating the float gives the -0 that a negative multiple leaves.
                let zero = this.build.i64(0);
                let magnitude = this.build.binary(BinaryOp::Subtract, zero, dividend);
                let rest = this.build.binary(BinaryOp::UnsignedRemainder, magnitude, divisor);
                let rest = this.build.convert(Conversion::IntToFloat, rest, Type::F64);
                let rest = this.build.unary(UnaryOp::Negate, rest);
                this.arrive(&join, this.float_result(rest, Number { nan: false, ..result }));
            });
        }
        let rest = if self.is_legible {
            self.build.binary(BinaryOp::Remainder, dividend, divisor)
        } else if [left, right].iter().all(|side| side.ty.number.high <= Number::UINT32.high) {
            let [dividend, divisor] = [dividend, divisor]
                .map(|side| self.build.convert(Conversion::Truncate, side, Type::I32));
            let rest = self.build.binary(BinaryOp::UnsignedRemainder, dividend, divisor);
            self.build.convert(Conversion::ZeroExtend, rest, Type::I64)
        } else {
            self.build.binary(BinaryOp::UnsignedRemainder, dividend, divisor)
        };
        self.arrive(&join, self.integer_result(rest, Number::SAFE));
        self.build.block = slow;
        let arguments = [self.float(left), self.float(right)];
        let rest = self.routine("float_remainder", &arguments);
        self.arrive(&join, self.float_result(rest, result));
        self.finish(join)
    }

    fn extreme(&mut self, is_max: bool, left: Operand, right: Operand, result: Number) -> Operand {
        let pick = |this: &mut Self, first, second| {
            let (smaller, larger) = if is_max { (second, first) } else { (first, second) };
            let first_wins = this.build.compare(Comparison::Less, smaller, larger);
            this.build.select(first_wins, first, second)
        };
        if left.rep == Rep::Int && right.rep == Rep::Int {
            let picked = pick(self, left.id, right.id);
            return self.integer_result(picked, result);
        }
        let (x, y) = (self.float(left), self.float(right));
        let mut picked = pick(self, x, y);
        if left.ty.number.negative_zero || right.ty.number.negative_zero {
            // The two orders differ only for zeros of opposite sign.
            let swapped = pick(self, y, x);
            let [first, second] =
                [picked, swapped].map(|float| self.build.reinterpret(float, Type::I64));
            let merged =
                self.build.binary(if is_max { BinaryOp::And } else { BinaryOp::Or }, first, second);
            picked = self.build.reinterpret(merged, Type::F64);
        }
        if result.nan {
            let has_nan = self.build.compare(Comparison::Unordered, x, y);
            picked = self.build.unless(has_nan, picked, |build| build.f64(f64::NAN));
        }
        self.float_result(picked, result)
    }

    fn bitwise(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Operand {
        let (left, mut right) = (self.int32(left), self.int32(right));
        if matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight | BinaryOp::UnsignedShiftRight) {
            right = self.build.binary_with(BinaryOp::And, right, 31);
        }
        let bits = self.build.binary(op, left, right);
        if op != BinaryOp::UnsignedShiftRight {
            return self.signed_result(bits);
        }
        let wide = self.build.convert(Conversion::ZeroExtend, bits, Type::I64);
        self.integer_result(wide, Number::UINT32)
    }

    /// A binary operator on numbers or `undefined`.
    fn numeric(&mut self, op: Js, left: Operand, right: Operand, result: Number) -> Operand {
        let (on_integers, on_floats) = match op {
            Js::Add => (Some(BinaryOp::ExactAdd), BinaryOp::Add),
            Js::Subtract => (Some(BinaryOp::ExactSubtract), BinaryOp::Subtract),
            Js::Multiply => (Some(BinaryOp::ExactMultiply), BinaryOp::Multiply),
            Js::Divide => (None, BinaryOp::Divide),
            Js::Power if right.ty == facts::Type::number(Number::exactly(2.0)) => {
                return self.numeric(Js::Multiply, left, left, result);
            }
            Js::Power => {
                let arguments = [self.float(left), self.float(right)];
                let power = self.routine("float_power", &arguments);
                return self.float_result(power, result);
            }
            Js::Remainder => return self.remainder(left, right, result),
            Js::Min | Js::Max => return self.extreme(op == Js::Max, left, right, result),
            Js::Imul => return self.bitwise(BinaryOp::Multiply, left, right),
            Js::BitAnd => return self.bitwise(BinaryOp::And, left, right),
            Js::BitOr => return self.bitwise(BinaryOp::Or, left, right),
            Js::BitXor => return self.bitwise(BinaryOp::Xor, left, right),
            Js::ShiftLeft => return self.bitwise(BinaryOp::ShiftLeft, left, right),
            Js::ShiftRight => return self.bitwise(BinaryOp::ShiftRight, left, right),
            Js::ShiftRightUnsigned => {
                return self.bitwise(BinaryOp::UnsignedShiftRight, left, right);
            }
            Js::Less
            | Js::LessOrEqual
            | Js::Greater
            | Js::GreaterOrEqual
            | Js::StrictEqual
            | Js::LooseEqual
            | Js::InstanceOf => {
                let holds = self.compare_numbers(op, left, right);
                return self.boolean(holds);
            }
        };
        if let Some(op) = on_integers
            .filter(|_| left.rep == Rep::Int && right.rep == Rep::Int && result.is_safe_integer())
        {
            let value = self.build.binary(op, left.id, right.id);
            return self.integer_result(value, result);
        }
        let (left, right) = (self.float(left), self.float(right));
        let value = self.build.binary(on_floats, left, right);
        self.float_result(value, result)
    }

    /// Runs `inline` if the operands are numbers, and the operation's routine if they are not.
    fn with_numbers(
        &mut self,
        operation: &str,
        operands: &[Operand],
        ty: facts::Type,
        inline: impl FnOnce(&mut Self, &[Operand]) -> Operand,
    ) -> Operand {
        if operands.iter().all(|operand| is_numeric(operand.ty)) {
            return inline(self, operands);
        }
        // Outside loops, an inline path for values of which nothing is known is not worth its size.
        let is_promising = |operand: &Operand| {
            operand.ty.may_be_number() && (self.in_loop || !operand.ty.may_be(Kinds::DYNAMIC))
        };
        if !operands.iter().all(is_promising) {
            return self.generic(operation, operands, ty);
        }
        let (join, slow) = (self.join(ty), self.build.cold_block());
        let mut numbers = Vec::new();
        for &operand in operands {
            let is_number = self.test(operand, Test::IsNumber);
            self.build.require(is_number, slow);
            numbers.push(self.as_number(operand));
        }
        let result = inline(self, &numbers);
        self.arrive(&join, result);
        self.build.block = slow;
        let result = self.generic(operation, operands, ty);
        self.arrive(&join, result);
        self.finish(join)
    }

    pub fn binary(&mut self, op: Js, left: Operand, right: Operand, ty: facts::Type) -> Operand {
        let is_ordering =
            matches!(op, Js::Less | Js::LessOrEqual | Js::Greater | Js::GreaterOrEqual);
        let holds = match op {
            Js::InstanceOf => return self.instance_of(left, right, ty),
            Js::Min | Js::Max | Js::Imul => {
                let (left, right) = (self.as_number(left), self.as_number(right));
                return self.numeric(op, left, right, ty.number);
            }
            Js::StrictEqual if self.facts.is_constant(ty) => return self.undefined(),
            Js::StrictEqual => self.strict_equal(left, right),
            Js::LooseEqual if left.ty.is_string() && right.ty.is_string() => {
                self.strict_equal(left, right)
            }
            _ if is_ordering
                && [left, right]
                    .iter()
                    .all(|side| side.ty.may_be_string() && !side.ty.may_be_number()) =>
            {
                self.order_strings(op, routine_of(op), left, right)
            }
            _ => {
                let inline = |this: &mut Self, numbers: &[Operand]| {
                    this.numeric(op, numbers[0], numbers[1], ty.number)
                };
                return self.with_numbers(routine_of(op), &[left, right], ty, inline);
            }
        };
        self.boolean(holds)
    }

    /// A unary operator on a number or `undefined`.
    fn numeric_unary(&mut self, op: JsUnary, value: Operand, result: Number) -> Operand {
        let is_integer = value.rep == Rep::Int;
        let mut by_constant = |op, constant: i64| {
            let constant_id = self.build.i64(constant);
            self.numeric(
                op,
                value,
                self.integer_result(constant_id, Number::exactly(constant as f64)),
                result,
            )
        };
        let on_floats = match op {
            JsUnary::Increment => return by_constant(Js::Add, 1),
            JsUnary::Decrement => return by_constant(Js::Subtract, 1),
            JsUnary::BitNot => return by_constant(Js::BitXor, -1),
            JsUnary::Negate if is_integer && result.is_safe_integer() => {
                return by_constant(Js::Multiply, -1);
            }
            JsUnary::Clz32 => {
                let bits = self.int32(value);
                let zeros = self.build.unary(UnaryOp::LeadingZeros, bits);
                return self.signed_result(zeros);
            }
            JsUnary::Abs if is_integer => {
                let negated = self.build.binary_with(BinaryOp::ExactMultiply, value.id, u64::MAX);
                return self.extreme(
                    true,
                    value,
                    self.integer_result(negated, Number::SAFE),
                    result,
                );
            }
            JsUnary::Negate => Some(UnaryOp::Negate),
            JsUnary::Abs => Some(UnaryOp::Abs),
            JsUnary::Sqrt => Some(UnaryOp::Sqrt),
            JsUnary::Fround => Some(UnaryOp::RoundToSingle),
            _ if is_integer => return value,
            JsUnary::Floor => Some(UnaryOp::Floor),
            JsUnary::Ceil => Some(UnaryOp::Ceil),
            JsUnary::Trunc => Some(UnaryOp::Trunc),
            JsUnary::ToNumber
            | JsUnary::ToNumeric
            | JsUnary::Not
            | JsUnary::TypeOf
            | JsUnary::ToString
            | JsUnary::ToKey => None,
        };
        let number = self.float(value);
        let number = on_floats.map_or(number, |op| self.build.unary(op, number));
        self.float_result(number, result)
    }

    pub fn unary(&mut self, op: JsUnary, value: Operand, ty: facts::Type) -> Operand {
        let operation = match op {
            JsUnary::Not => {
                let truthy = self.truthy(value);
                let falsy = self.build.not(truthy);
                return self.boolean(falsy);
            }
            JsUnary::TypeOf if self.facts.is_constant(ty) => return value,
            JsUnary::TypeOf => return self.generic("type_of", &[value], ty),
            JsUnary::ToString => return self.stringify(value),
            JsUnary::ToKey if !value.ty.may_be_object() => return value,
            JsUnary::ToKey => "to_key",
            JsUnary::ToNumber | JsUnary::ToNumeric if value.rep == Rep::Bool => {
                let integer = self.build.convert(Conversion::ZeroExtend, value.id, Type::I64);
                return self.integer_result(integer, Number::UINT32);
            }
            JsUnary::ToNumber => "to_number",
            JsUnary::ToNumeric => "to_numeric",
            JsUnary::Negate => "negate",
            JsUnary::BitNot => "bit_not",
            JsUnary::Increment => "increment",
            JsUnary::Decrement => "decrement",
            JsUnary::Floor
            | JsUnary::Ceil
            | JsUnary::Trunc
            | JsUnary::Abs
            | JsUnary::Sqrt
            | JsUnary::Fround
            | JsUnary::Clz32 => {
                let value = self.as_number(value);
                return self.numeric_unary(op, value, ty.number);
            }
        };
        self.with_numbers(operation, &[value], ty, |this, numbers| {
            this.numeric_unary(op, numbers[0], ty.number)
        })
    }
}
