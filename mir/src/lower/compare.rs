//! Equality and ordering.

use morph_nir::facts::{self, Kinds};
use morph_nir::{BinaryOp as Js, Key, Test};
use morph_ssa::ValueId;

use super::arithmetic::is_numeric;
use super::function::FunctionLowering;
use super::representation::{Join, Operand, Rep};
use crate::{BinaryOp, Comparison};

/// An ordering as `<` or `<=`, with the operands in the order that it takes them.
fn normalized<T>(op: Js, left: T, right: T) -> (Comparison, T, T) {
    match op {
        Js::Less => (Comparison::Less, left, right),
        Js::LessOrEqual => (Comparison::LessOrEqual, left, right),
        Js::Greater => (Comparison::Less, right, left),
        Js::GreaterOrEqual => (Comparison::LessOrEqual, right, left),
        _ => (Comparison::Equal, left, right),
    }
}

impl FunctionLowering<'_, '_> {
    /// Compares numbers or `undefined`.
    pub fn compare_numbers(&mut self, op: Js, left: Operand, right: Operand) -> ValueId {
        let (comparison, left, right) = normalized(op, left, right);
        if left.rep.is_integer() && right.rep.is_integer() {
            let holds = self.build.compare(comparison, left.id, right.id);
            if comparison == Comparison::Equal {
                return holds;
            }
            // The sentinel is the least integer, so it only passes on the left.
            let is_undefined = self.is_undefined(left);
            let is_defined = self.build.not(is_undefined);
            return self.build.binary(BinaryOp::And, holds, is_defined);
        }
        let (x, y) = (self.float(left), self.float(right));
        let holds = self.build.compare(comparison, x, y);
        if comparison != Comparison::Equal
            || !left.ty.may_be(Kinds::UNDEFINED)
            || !right.ty.may_be(Kinds::UNDEFINED)
        {
            return holds;
        }
        let (left, right) = (self.is_undefined(left), self.is_undefined(right));
        let both_undefined = self.build.binary(BinaryOp::And, left, right);
        self.build.binary(BinaryOp::Or, holds, both_undefined)
    }

    /// Orders two words that are probably strings. `operation` does it for any others.
    pub fn order_strings(
        &mut self,
        op: Js,
        operation: &str,
        left: Operand,
        right: Operand,
    ) -> ValueId {
        let join = self.join(facts::Type::BOOLEAN);
        if !self.is_legible {
            // Strings of one unit lie in their table in order.
            let [(left_offset, left_is_unit), (right_offset, right_is_unit)] =
                [left, right].map(|side| self.unit_offset(side.id));
            let are_units = self.build.binary(BinaryOp::And, left_is_unit, right_is_unit);
            self.arrive_if(are_units, &join, |this| {
                let (comparison, left, right) = normalized(op, left_offset, right_offset);
                let holds = this.build.compare(comparison, left, right);
                this.boolean(holds)
            });
        }
        let holds = if left.ty.is_string() && right.ty.is_string() {
            let (order, zero) =
                (self.routine("string_compare", &[left.id, right.id]), self.build.i32(0));
            let (comparison, left, right) = normalized(op, order, zero);
            self.build.compare(comparison, left, right)
        } else {
            self.generic(operation, &[left, right], facts::Type::BOOLEAN).id
        };
        self.arrive_boolean(&join, holds);
        self.finish(join).id
    }

    /// Whether each string that the type allows is the only cell with its text.
    fn has_unique_strings(&self, ty: facts::Type) -> bool {
        let is_unit = |key| matches!(&self.program.keys[key], Key::String(units) if matches!(**units, [0..=255]));
        !ty.may_be(Kinds::STRING) && self.facts.sets.keys(ty.strings).all(is_unit)
    }

    /// Finishes `===` for two words that differ and may be strings.
    fn compare_text(&mut self, left: Operand, right: Operand, join: &Join) {
        for side in [left, right] {
            let is_string = self.test(side, Test::IsString);
            let is_other = self.build.not(is_string);
            self.answer_if(is_other, join, false);
        }
        let lengths = [left, right].map(|side| self.string_length(side.id));
        let lengths_differ = self.build.compare(Comparison::NotEqual, lengths[0], lengths[1]);
        self.answer_if(lengths_differ, join, false);
        let equal = self.routine("string_equal", &[left.id, right.id]);
        self.arrive_boolean(join, equal);
    }

    pub fn strict_equal(&mut self, left: Operand, right: Operand) -> ValueId {
        if left.rep == Rep::Bool && right.rep == Rep::Bool {
            let differ = self.build.binary(BinaryOp::Xor, left.id, right.id);
            return self.build.not(differ);
        }
        // Any other dynamic word unboxes to a NaN, which equals nothing.
        let is_comparable = |side: Operand| side.rep != Rep::Bool;
        if (is_numeric(left.ty) && is_comparable(right))
            || (is_numeric(right.ty) && is_comparable(left))
        {
            return self.compare_numbers(Js::StrictEqual, left, right);
        }
        let [left, right] =
            [left, right].map(|side| Operand { id: self.boxed(side), rep: Rep::WORD, ..side });
        if left.ty.may_be(Kinds::BIGINT) && right.ty.may_be(Kinds::BIGINT) {
            return self.routine("strict_equal", &[left.id, right.id]);
        }
        let join = self.join(facts::Type::BOOLEAN);
        if left.ty.may_be_number() && right.ty.may_be_number() {
            let is_number = self.test(left, Test::IsNumber);
            self.arrive_if(is_number, &join, |this| {
                let (x, y) = (this.float(left), this.float(right));
                let equal = this.build.compare(Comparison::Equal, x, y);
                this.boolean(equal)
            });
        }
        let same = self.build.compare(Comparison::Equal, left.id, right.id);
        let both_literal = !left.ty.may_be(Kinds::STRING) && !right.ty.may_be(Kinds::STRING);
        if both_literal || self.has_unique_strings(left.ty) || self.has_unique_strings(right.ty) {
            self.arrive_boolean(&join, same);
        } else if self.is_legible && left.ty.is_string() && right.ty.is_string() {
            let equal = self.routine("string_equal", &[left.id, right.id]);
            self.arrive_boolean(&join, equal);
        } else {
            self.answer_if(same, &join, true);
            self.compare_text(left, right, &join);
        }
        self.finish(join).id
    }
}
