//! Arithmetic and comparisons.
//!
//! An expression may have a narrower C++ type than its value has in MIR: an `I64` or an `F64` may be
//! any integer type that holds it exactly, and an `I32` may be either 32-bit type. Each operator
//! casts only where C++ would otherwise compute something else.

use morph_abi::{sentinel, value};
use morph_mir::{BinaryOp, Class, Comparison, Conversion, Form, Op, Type, UnaryOp, ValueId};

use super::expression::{Code, Level};
use super::print::Printer;
use crate::data::number_literal;
use crate::types::Ty;
use crate::unit::Entity;

fn infix(left: &Code, operator: &'static str, right: &Code, level: Level, ty: Ty) -> Code {
    // Beyond sums and products, readers and compilers both want parentheses.
    let (left_level, right_level) = match level {
        Level::Product => (Level::Product, Level::Prefix),
        Level::Sum => (Level::Sum, Level::Product),
        Level::Bitwise => (Level::Prefix, Level::Prefix),
        Level::Comparison => (Level::Sum, Level::Sum),
        _ => (Level::Comparison, Level::Comparison),
    };
    let chains = |side: &Code| level >= Level::And && side.level == level;
    let [left_text, right_text] = [(left, left_level), (right, right_level)]
        .map(|(side, level)| if chains(side) { side.text.clone() } else { side.within(level) });
    let parts =
        (level <= Level::Bitwise).then(|| (left.text.clone(), operator, right.text.clone()));
    Code { parts, ..Code::new(format!("{left_text} {operator} {right_text}"), ty, level) }
}

fn prefix(operator: &str, operand: &Code, ty: Ty) -> Code {
    Code::new(format!("{operator}{}", operand.within(Level::Atom)), ty, Level::Prefix)
}

fn literal(text: String, ty: Ty, integer: Option<i64>) -> Code {
    let level = if text.starts_with('-') { Level::Prefix } else { Level::Atom };
    Code { integer, ..Code::new(text, ty, level) }
}

impl Printer<'_> {
    fn named_constant(&self, value: ValueId) -> Option<Code> {
        let index = self.scope.unit.constant(&self.plan.body[value])?;
        let number = self.scope.unit.module.description.constants[index].1;
        let ty = number_literal(number).1;
        Some(literal(
            self.scope.name(Entity::Constant(index)),
            ty,
            (ty == Ty::Int32).then_some(number as i64),
        ))
    }

    pub fn integer(&self, value: ValueId, integer: i64) -> Code {
        let named = self.named_constant(value).filter(|named| named.ty == Ty::Int32);
        let (text, ty) = match i32::try_from(integer) {
            Ok(i32::MIN) => ("INT32_MIN".into(), Ty::Int32),
            Ok(_) => (integer.to_string(), Ty::Int32),
            _ if integer == i64::MIN => ("morph::no_integer".into(), Ty::Int64),
            _ if integer == i64::MAX => ("INT64_MAX".into(), Ty::Int64),
            _ => (integer.to_string(), Ty::Int64),
        };
        named.unwrap_or(literal(text, ty, Some(integer)))
    }

    pub fn float(&self, value: ValueId, bits: u64) -> Code {
        let number = f64::from_bits(bits);
        if !number.is_finite() {
            let (text, is_standard) = match bits {
                value::NAN_BITS => ("double(NAN)".into(), true),
                sentinel::FLOAT_UNDEFINED => ("morph::no_number".into(), false),
                _ if number.is_nan() => (format!("morph::from_bits({bits:#x})"), false),
                _ => (if number < 0.0 { "-HUGE_VAL" } else { "HUGE_VAL" }.into(), true),
            };
            if is_standard {
                self.scope.include("cmath");
            }
            return literal(text, Ty::Double, None);
        }
        let (text, ty) = number_literal(number);
        self.named_constant(value).unwrap_or(literal(
            text,
            ty,
            (ty == Ty::Int32).then_some(number as i64),
        ))
    }

    /// As an unsigned type, which a literal that is not negative need not be cast to.
    fn unsigned(&self, code: Code, is_wide: bool) -> Code {
        match (code.ty, is_wide) {
            _ if code.integer.is_some_and(|integer| integer >= 0) => code,
            (Ty::Uint32, _) => code,
            (_, false) => self.cast(code, Ty::Uint32),
            (_, true) => {
                Code { limits: Some((0, i64::MAX)), ..Code::call("uint64_t", [code], Ty::Int64) }
            }
        }
    }

    /// Makes C++ compute in `ty`, by casting one operand if neither has it.
    fn widened(&self, left: Code, right: Code, ty: Ty) -> [Code; 2] {
        match (left.ty == ty || right.ty == ty, ty == Ty::Double && right.integer.is_some()) {
            (true, _) => [left, right],
            (false, true) => [left, self.cast(right, ty)],
            (false, false) => [self.cast(left, ty), right],
        }
    }

    fn binary(&self, value: ValueId, op: BinaryOp, left: Code, right: Code) -> Code {
        let inst = self.plan.body[value].inst;
        let is_wide = inst.ty == Type::I64;
        let (operator, level) = match op {
            BinaryOp::Add | BinaryOp::ExactAdd => ("+", Level::Sum),
            BinaryOp::Subtract | BinaryOp::ExactSubtract => ("-", Level::Sum),
            BinaryOp::Multiply | BinaryOp::ExactMultiply => ("*", Level::Product),
            BinaryOp::Divide | BinaryOp::Quotient => ("/", Level::Product),
            BinaryOp::Remainder | BinaryOp::UnsignedRemainder => ("%", Level::Product),
            BinaryOp::And => ("&", Level::Bitwise),
            BinaryOp::Or => ("|", Level::Bitwise),
            BinaryOp::Xor => ("^", Level::Bitwise),
            BinaryOp::ShiftLeft => ("<<", Level::Bitwise),
            BinaryOp::ShiftRight | BinaryOp::UnsignedShiftRight => (">>", Level::Bitwise),
        };
        let signed = if is_wide { Ty::Int64 } else { Ty::Int32 };
        let ([left, right], ty) = match op {
            _ if inst.ty == Type::F64 => (self.widened(left, right, Ty::Double), Ty::Double),
            BinaryOp::Multiply if !is_wide => {
                return Code::call("morph::imul", [left, right], Ty::Int32);
            }
            BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply => {
                let name = format!("morph::wrapping_{}", format!("{op:?}").to_lowercase());
                return self.cast(Code::call(&name, [left, right], Ty::Int64), signed);
            }
            BinaryOp::UnsignedRemainder | BinaryOp::UnsignedShiftRight if is_wide => {
                let left = Code::call("uint64_t", [left], Ty::Int64);
                return Code::call(
                    "int64_t",
                    [infix(&left, operator, &right, level, signed)],
                    signed,
                );
            }
            BinaryOp::UnsignedRemainder => {
                ([self.cast(left, Ty::Uint32), self.unsigned(right, false)], Ty::Uint32)
            }
            BinaryOp::ShiftLeft | BinaryOp::ShiftRight | BinaryOp::UnsignedShiftRight => {
                let ty = if op == BinaryOp::UnsignedShiftRight { Ty::Uint32 } else { signed };
                match self.cast(left, ty) {
                    left if right.integer == Some(0) => return left,
                    left => ([left, right], ty),
                }
            }
            BinaryOp::Or if right.integer == Some(0) => return left,
            BinaryOp::And | BinaryOp::Or | BinaryOp::Xor if !is_wide => {
                let ty = if left.ty == right.ty { left.ty } else { Ty::Uint32 };
                ([left, right], ty)
            }
            _ if !is_wide => ([self.cast(left, signed), self.cast(right, signed)], signed),
            _ if (inst.class == Class::Small || op == BinaryOp::Remainder)
                && [left.ty, right.ty] == [Ty::Int32; 2] =>
            {
                ([left, right], Ty::Int32)
            }
            _ => (self.widened(left, right, Ty::Int64), Ty::Int64),
        };
        if operator == "/" && right.integer == Some(0) {
            self.scope.silence("div-by-zero");
        }
        infix(&left, operator, &right, level, ty)
    }

    fn library(&self, function: &str, operands: impl IntoIterator<Item = Code>, ty: Ty) -> Code {
        self.scope.include("cmath");
        Code::call(function, operands.into_iter().map(|operand| self.cast(operand, Ty::Double)), ty)
    }

    fn unary(&self, op: UnaryOp, operand: Code) -> Code {
        match op {
            UnaryOp::Not => prefix("!", &operand, Ty::Bool),
            UnaryOp::LeadingZeros => Code::call("morph::leading_zeros", [operand], Ty::Int32),
            UnaryOp::Negate => prefix("-", &self.cast(operand, Ty::Double), Ty::Double),
            UnaryOp::Abs => self.library("std::fabs", [operand], Ty::Double),
            UnaryOp::Sqrt => self.library("std::sqrt", [operand], Ty::Double),
            UnaryOp::Floor => self.library("std::floor", [operand], Ty::Double),
            UnaryOp::Ceil => self.library("std::ceil", [operand], Ty::Double),
            UnaryOp::Trunc => self.library("std::trunc", [operand], Ty::Double),
            UnaryOp::RoundToSingle => {
                Code::call("double", [Code::call("float", [operand], Ty::Double)], Ty::Double)
            }
        }
    }

    fn bits(&self, value: ValueId) -> Code {
        let code = self.operand(value, Ty::Borrowed(None));
        match (self.plan.body[value].inst, code.ty) {
            (inst, _) if inst.ty == Type::F64 => Code::call("morph::bits_of", [code], Ty::Int64),
            (inst, _) if inst.ty == Type::I64 => code,
            (inst, _) if let Op::Constant(bits) = inst.op => self.integer(value, bits as i64),
            (_, Ty::Pack(_)) => {
                Code::atom(format!("int64_t(morph::Value({}.values).bits())", code.text), Ty::Int64)
            }
            (_, Ty::Pointer | Ty::Borrowed(Some(_))) => {
                Code::atom(format!("int64_t(morph::Value({}).bits())", code.text), Ty::Int64)
            }
            _ => Code::atom(format!("int64_t({}.bits())", code.within(Level::Atom)), Ty::Int64),
        }
    }

    fn convert(&self, conversion: Conversion, operand: ValueId, to: Type) -> Code {
        let (code, from) = (self.value(operand), self.plan.body[operand].inst.ty);
        match conversion {
            Conversion::SignExtend => self.cast(code, Ty::Int32),
            Conversion::ZeroExtend => {
                self.cast(code, if from == Type::Bool { Ty::Int32 } else { Ty::Uint32 })
            }
            Conversion::Truncate if code.ty == Ty::Int64 => self.cast(code, Ty::Int32),
            Conversion::IntToFloat if from == Type::I32 => self.cast(code, Ty::Int32),
            // Its operators are on integers, so it is no part of a compound assignment to a float.
            Conversion::Truncate | Conversion::IntToFloat => Code { parts: None, ..code },
            Conversion::FloatToInt | Conversion::ExactFloatToInt => {
                Code::call("morph::to_int", [code], Ty::Int64)
            }
            Conversion::Reinterpret => match to {
                Type::F64 => Code::call("morph::from_bits", [self.bits(operand)], Ty::Double),
                Type::Value(_) => {
                    Code::call("morph::Value::from_bits", [self.bits(operand)], Ty::Borrowed(None))
                }
                Type::Pointer => Code::call(
                    "reinterpret_cast<void*>",
                    [self.cast(self.bits(operand), Ty::Int64)],
                    Ty::Pointer,
                ),
                _ => self.bits(operand),
            },
        }
    }

    fn string(&self, value: ValueId) -> Code {
        let string = self.pointer(self.value(value), self.scope.unit.module.description.string);
        prefix("*", &string, Ty::Void)
    }

    /// The two strings that a folded call puts in order.
    fn ordered_strings(&self, value: ValueId) -> Option<[Code; 2]> {
        let (call, order) =
            (&self.plan.body[value], self.scope.unit.module.description.string_compare);
        let is_it = self.plan.is_folded[value.index()] && call.inst.op == Op::CallExtern(order);
        is_it.then(|| [self.string(call.operands[0]), self.string(call.operands[1])])
    }

    fn compare_words(
        &self,
        comparison: Comparison,
        left: ValueId,
        right: ValueId,
        holds: bool,
    ) -> Option<Code> {
        let [first, second] = [left, right].map(|side| self.operand(side, Ty::Borrowed(None)));
        let bound =
            if let Op::Constant(bits) = self.plan.body[right].inst.op { Some(bits) } else { None };
        let (test, is_negative) = match (comparison, bound) {
            (Comparison::Equal | Comparison::NotEqual, _) => {
                let operator = if holds == (comparison == Comparison::Equal) { "==" } else { "!=" };
                let is_pointer = |side: &Code| matches!(side.ty, Ty::Borrowed(Some(_)));
                let layouts = first.ty.layout().zip(second.ty.layout());
                let clashes =
                    layouts.is_some_and(|(left, right)| left != right) || first.text == second.text;
                let [first, second] = [first, second].map(|side| match is_pointer(&side) {
                    true if clashes
                        || side.text == "this"
                        || side.level != Level::Atom
                        || side.text.ends_with("_s") && bound.is_some() =>
                    {
                        Code::call("morph::Value", [side], Ty::Borrowed(None))
                    }
                    _ => side,
                });
                return Some(infix(&first, operator, &second, Level::Comparison, Ty::Bool));
            }
            (Comparison::UnsignedLess, Some(value::NUMBER_OFFSET)) => ("morph::is_number", true),
            (Comparison::UnsignedLess, Some(value::FALSE | value::TRUE))
                if first.ty.layout().is_some() =>
            {
                ("morph::exists", true)
            }
            (Comparison::UnsignedLess, Some(value::FIRST_CELL)) => ("morph::exists", true),
            (Comparison::UnsignedLess, Some(value::FALSE)) => ("morph::is_nullish", false),
            _ => return None,
        };
        let test = Code::call(test, [first], Ty::Bool);
        Some(if holds == is_negative { prefix("!", &test, Ty::Bool) } else { test })
    }

    /// Notes a comparison that the C++ compiler can settle, as one of the program's own may be.
    fn note_tautology(&self, left: &Code, operator: &str, right: &Code) {
        let ((left_low, left_high), (right_low, right_high)) = (left.range(), right.range());
        let is_settled = match operator {
            "<" | ">=" => left_high < right_low || left_low >= right_high,
            ">" | "<=" => left_low > right_high || left_high <= right_low,
            _ => left_high < right_low || left_low > right_high,
        };
        if is_settled || left.text == right.text {
            self.scope.silence("tautological-compare");
            self.scope.silence("type-limits");
        }
    }

    fn compare(&self, comparison: Comparison, operands: &[ValueId], holds: bool) -> Code {
        let ty = self.plan.body[operands[0]].inst.ty;
        if let Type::Value(_) = ty
            && let Some(code) = self.compare_words(comparison, operands[0], operands[1], holds)
        {
            return code;
        }
        let is_word = matches!(ty, Type::Value(_) | Type::Pointer);
        let side = |position: usize| {
            if is_word { self.bits(operands[position]) } else { self.value(operands[position]) }
        };
        let is_zero =
            |position: usize| self.plan.body[operands[position]].inst.op == Op::Constant(0);
        let (mut left, mut right) = (side(0), side(1));
        if comparison == Comparison::Unordered {
            let test = match left.text == right.text {
                true => self.library("std::isnan", [left], Ty::Bool),
                false => self.library("std::isunordered", [left, right], Ty::Bool),
            };
            return if holds { test } else { prefix("!", &test, Ty::Bool) };
        }
        let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        let are_integers = left.ty != Ty::Double && right.ty != Ty::Double;
        let is_plain = |side: &Code| side.integer.is_some_and(|integer| integer >= 0);
        if let Some([first, second]) = self.ordered_strings(operands[0]).filter(|_| is_zero(1)) {
            (left, right) = (first, second);
        } else if let Some([first, second]) =
            self.ordered_strings(operands[1]).filter(|_| is_zero(0))
        {
            (left, right) = (second, first);
        } else if comparison == Comparison::UnsignedLess || (is_word && !is_equality) {
            (left, right) =
                (self.unsigned(left, ty != Type::I32), self.unsigned(right, ty != Type::I32));
        } else if ty == Type::I32 && !(is_equality && (left.ty == right.ty || is_plain(&right))) {
            (left, right) = (self.cast(left, Ty::Int32), self.cast(right, Ty::Int32));
        } else if are_integers && left.ty != right.ty && !is_plain(&left) && !is_plain(&right) {
            [left, right] = self.widened(left, right, Ty::Int64);
        }
        let is_flipped = left.integer.is_some()
            || self.plan.body[operands[0]].operands.is_empty()
                && self.plan.is_folded[operands[0].index()];
        // With a NaN, "not less" is not "at least".
        let is_inverted = !holds && (are_integers || is_equality);
        let operator = match (comparison, is_inverted, is_flipped) {
            (Comparison::Equal, false, _) | (Comparison::NotEqual, true, _) => "==",
            (Comparison::Equal | Comparison::NotEqual, ..) => "!=",
            (Comparison::LessOrEqual, false, false)
            | (Comparison::Less | Comparison::UnsignedLess, true, true) => "<=",
            (Comparison::LessOrEqual, false, true)
            | (Comparison::Less | Comparison::UnsignedLess, true, false) => ">=",
            (Comparison::LessOrEqual, true, false) | (_, false, true) => ">",
            _ => "<",
        };
        let (left, right) = if is_flipped { (right, left) } else { (left, right) };
        self.note_tautology(&left, operator, &right);
        let test = infix(&left, operator, &right, Level::Comparison, Ty::Bool);
        if holds || is_inverted { test } else { prefix("!", &test, Ty::Bool) }
    }

    /// A use of a `Bool`, or of its negation.
    pub fn condition(&self, value: ValueId, holds: bool) -> Code {
        match self.variables.of(value).map(|variable| self.variable(variable)) {
            Some(variable) if holds => variable,
            Some(variable) => prefix("!", &variable, Ty::Bool),
            None => self.condition_of(value, holds),
        }
    }

    /// The same for the instruction itself.
    pub fn condition_of(&self, value: ValueId, holds: bool) -> Code {
        let (op, operands) = (self.plan.body[value].inst.op, &self.plan.body[value].operands[..]);
        match op {
            Op::Unary(UnaryOp::Not) => self.condition(operands[0], !holds),
            Op::Compare(comparison) => self.compare(comparison, operands, holds),
            Op::Binary(BinaryOp::Xor) => {
                let [left, right] = [0, 1].map(|side| {
                    Code::atom(self.value(operands[side]).within(Level::Atom), Ty::Bool)
                });
                self.note_tautology(&left, "==", &right);
                infix(&left, if holds { "!=" } else { "==" }, &right, Level::Comparison, Ty::Bool)
            }
            Op::Binary(op) => {
                let (operator, level) = if holds == (op == BinaryOp::And) {
                    ("&&", Level::And)
                } else {
                    ("||", Level::Or)
                };
                infix(
                    &self.condition(operands[0], holds),
                    operator,
                    &self.condition(operands[1], holds),
                    level,
                    Ty::Bool,
                )
            }
            Op::CallExtern(callee) if callee == self.scope.unit.module.description.string_equal => {
                let operator = if holds { "==" } else { "!=" };
                infix(
                    &self.string(operands[0]),
                    operator,
                    &self.string(operands[1]),
                    Level::Comparison,
                    Ty::Bool,
                )
            }
            _ if holds => self.compute(value),
            _ => prefix("!", &self.compute(value), Ty::Bool),
        }
    }

    pub fn choice(&self, condition: ValueId, holds: bool, yes: Code, no: Code, ty: Ty) -> Code {
        let test = |is_positive: bool| self.condition(condition, holds == is_positive);
        let (yes, no) = match (yes.text.as_str(), no.text.as_str()) {
            ("morph::boolean(true)", "morph::boolean(false)") => {
                return Code::call("morph::boolean", [test(true)], ty);
            }
            ("true", "false") => return test(true),
            (_, "false") => return infix(&test(true), "&&", &yes, Level::And, ty),
            ("false", _) => return infix(&test(false), "&&", &no, Level::And, ty),
            ("true", _) => return infix(&test(true), "||", &no, Level::Or, ty),
            (_, "true") => return infix(&test(false), "||", &yes, Level::Or, ty),
            _ if ty == Ty::Pointer => (yes, no),
            _ if !ty.is_scalar() => {
                let exact = |side: Code| match ty {
                    _ if side.ty == ty && !side.is_slot && !side.text.starts_with("std::move") => {
                        side
                    }
                    Ty::Borrowed(_) if side.ty == ty => side,
                    Ty::Borrowed(Some(_)) if side.text == "morph::undefined" => {
                        Code::atom("nullptr".into(), ty)
                    }
                    Ty::Borrowed(Some(_)) if side.ty.is_owned() => {
                        Code::atom(side.within(Level::Atom) + ".get()", ty)
                    }
                    Ty::Borrowed(Some(layout)) => Code::call(
                        &format!("morph::as<{}>", self.scope.cell_type(layout)),
                        [side],
                        ty,
                    ),
                    _ => Code::call(&self.scope.spell(ty), [side], ty),
                };
                (exact(yes), exact(no))
            }
            _ if yes.ty == no.ty => (yes, no),
            _ => (self.cast(yes, ty), self.cast(no, ty)),
        };
        let text =
            format!("{} ? {} : {}", test(true).within(Level::Or), yes.within(Level::Or), no.text);
        Code::new(text, yes.ty, Level::Choice)
    }

    pub fn arithmetic(&self, value: ValueId) -> Code {
        let (inst, operands) = (self.plan.body[value].inst, &self.plan.body[value].operands[..]);
        match inst.op {
            Op::Compare(_) | Op::Binary(_) | Op::Unary(_) if inst.ty == Type::Bool => {
                self.condition_of(value, true)
            }
            Op::Binary(op) => {
                self.binary(value, op, self.value(operands[0]), self.value(operands[1]))
            }
            Op::Unary(op) => self.unary(op, self.value(operands[0])),
            Op::Convert(conversion) => self.convert(conversion, operands[0], inst.ty),
            Op::Integer { may_have_fraction } => {
                let function =
                    if may_have_fraction { "morph::to_exact_int" } else { "morph::to_int" };
                Code::call(function, [self.value(operands[0])], Ty::Int64)
            }
            _ => {
                let ty = Ty::of(inst.ty, Class::Any, false);
                self.choice(
                    operands[0],
                    true,
                    self.operand(operands[1], ty),
                    self.operand(operands[2], ty),
                    ty,
                )
            }
        }
    }

    fn is_header_word(&self, value: ValueId) -> bool {
        self.plan.body[value]
            .inst
            .op
            .place()
            .is_some_and(|place| place.region == self.scope.unit.module.support.header_words)
    }

    /// What a `switch` is on.
    pub fn selector(&self, value: ValueId) -> Code {
        match self.value(value) {
            code if code.ty == Ty::Uint32 && self.is_header_word(value) => code,
            code if self.plan.body[value].inst.ty == Type::I32 => self.cast(code, Ty::Int32),
            code => self.cast(code, Ty::Int64),
        }
    }

    pub fn case(&self, selector: ValueId, case: i64) -> String {
        let unit = self.scope.unit;
        let has_word = |id: &&_| matches!(unit.layout(**id).form, Form::Record { word } if i64::from(word) == case);
        match unit.members.keys().filter(has_word).min() {
            Some(&layout)
                if self.is_header_word(selector) && self.plan.is_folded[selector.index()] =>
            {
                format!("morph::shape<{}>", self.scope.open(layout))
            }
            _ => case.to_string(),
        }
    }
}
