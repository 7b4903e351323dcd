//! Computes the instructions whose operands are constants, or that undo each other.

use morph_abi::value::NUMBER_OFFSET;
use morph_ssa::ValueId;

use crate::{BinaryOp, Body, Comparison, Conversion, Op, Type, UnaryOp};

pub enum Folded {
    Constant(u64),
    Value(ValueId),
}

pub fn constant(body: &Body, value: ValueId) -> Option<u64> {
    match body[value].inst.op {
        Op::Constant(bits) => Some(bits),
        _ => None,
    }
}

/// A constant's bits as a signed integer.
pub fn signed(bits: u64, ty: Type) -> i64 {
    if ty == Type::I32 { i64::from(bits as i32) } else { bits as i64 }
}

fn compare(comparison: Comparison, left: u64, right: u64, ty: Type) -> bool {
    let order = match (ty, comparison) {
        (Type::F64, _) => f64::from_bits(left).partial_cmp(&f64::from_bits(right)),
        (Type::Value(_) | Type::Pointer, _) | (_, Comparison::UnsignedLess) => {
            Some(left.cmp(&right))
        }
        _ => Some(signed(left, ty).cmp(&signed(right, ty))),
    };
    match comparison {
        Comparison::Equal => order.is_some_and(|order| order.is_eq()),
        Comparison::NotEqual => order.is_none_or(|order| order.is_ne()),
        Comparison::Less | Comparison::UnsignedLess => order.is_some_and(|order| order.is_lt()),
        Comparison::LessOrEqual => order.is_some_and(|order| order.is_le()),
        Comparison::Unordered => order.is_none(),
    }
}

fn integer_binary(op: BinaryOp, left: u64, right: u64) -> Option<u64> {
    match op {
        BinaryOp::Add | BinaryOp::ExactAdd => Some(left.wrapping_add(right)),
        BinaryOp::Subtract | BinaryOp::ExactSubtract => Some(left.wrapping_sub(right)),
        BinaryOp::Multiply | BinaryOp::ExactMultiply => Some(left.wrapping_mul(right)),
        BinaryOp::And => Some(left & right),
        BinaryOp::Or => Some(left | right),
        BinaryOp::Xor => Some(left ^ right),
        _ => None,
    }
}

/// An operation on constants, before the result is cut to its type.
fn evaluate(op: Op, operands: &[u64], from: Type) -> Option<u64> {
    match (op, operands) {
        (Op::Unary(UnaryOp::Not), &[bit]) => Some(bit ^ 1),
        (Op::Compare(comparison), &[left, right]) => {
            Some(compare(comparison, left, right, from).into())
        }
        (Op::Binary(op), &[left, right]) if from != Type::F64 => integer_binary(op, left, right),
        (Op::Convert(Conversion::SignExtend), &[bits]) => Some(signed(bits, from) as u64),
        (
            Op::Convert(Conversion::ZeroExtend | Conversion::Truncate | Conversion::Reinterpret),
            &[bits],
        ) => Some(bits),
        (Op::Convert(Conversion::IntToFloat), &[bits]) => {
            Some((signed(bits, from) as f64).to_bits())
        }
        (Op::Convert(Conversion::ExactFloatToInt), &[bits]) => {
            Some(f64::from_bits(bits) as i64 as u64)
        }
        (Op::Box, &[bits]) => Some(bits.wrapping_add(NUMBER_OFFSET)),
        (Op::Unbox, &[bits]) => Some(bits.wrapping_sub(NUMBER_OFFSET)),
        _ => None,
    }
}

/// The operand of `value`, if `value` is made by `op`.
fn undone(body: &Body, value: ValueId, op: Op) -> Option<Folded> {
    (body[value].inst.op == op).then(|| Folded::Value(body[value].operands[0]))
}

/// Turns an access at a constant index into a cell's own memory into one at an offset.
pub fn fold_address(body: &mut Body, value: ValueId) {
    let (Op::Load(place) | Op::Store(place) | Op::Replace(place) | Op::Take(place)) =
        body[value].inst.op
    else {
        return;
    };
    let operands = &body[value].operands;
    if place.indexed
        && let Op::ElementAddress(step) = body[operands[0]].inst.op
        && let &[cell, start] = &body[operands[0]].operands[..]
        && let Op::Allocate { size, .. } = body[cell].inst.op
        && let (Some(start), Some(index @ 0..=0xFFFF)) =
            (constant(body, start), constant(body, operands[1]))
        && let offset =
            start as u32 * step.size() + index as u32 * place.stored.size() + place.offset
        && offset < size
    {
        let instruction = &mut body[value];
        if let Op::Load(place) | Op::Store(place) | Op::Replace(place) | Op::Take(place) =
            &mut instruction.inst.op
        {
            (place.offset, place.indexed) = (offset, false);
        }
        instruction.operands.remove(1);
        instruction.operands[0] = cell;
    }
}

pub fn fold(body: &Body, value: ValueId) -> Option<Folded> {
    let (inst, operands) = (body[value].inst, &body[value].operands[..]);
    let &first = operands.first().filter(|_| inst.op.is_pure())?;
    let constants: Option<smallvec::SmallVec<[u64; 3]>> =
        operands.iter().map(|&operand| constant(body, operand)).collect();
    if let Some(bits) =
        constants.and_then(|constants| evaluate(inst.op, &constants, body[first].inst.ty))
    {
        return Some(Folded::Constant(if inst.ty == Type::I32 {
            bits & u64::from(u32::MAX)
        } else {
            bits
        }));
    }
    match inst.op {
        Op::Select => {
            constant(body, first).map(|bit| Folded::Value(operands[if bit == 0 { 2 } else { 1 }]))
        }
        Op::Unary(UnaryOp::Not) => undone(body, first, inst.op),
        Op::Unbox => undone(body, first, Op::Box),
        Op::Convert(Conversion::ExactFloatToInt) | Op::Integer { .. } => {
            undone(body, first, Op::Convert(Conversion::IntToFloat))
        }
        Op::Binary(op @ (BinaryOp::And | BinaryOp::Or)) if inst.ty == Type::Bool => {
            let neutral = u64::from(op == BinaryOp::And);
            let (bit, other) = constant(body, first).map(|bit| (bit, operands[1])).or(constant(
                body,
                operands[1],
            )
            .map(|bit| (bit, first)))?;
            Some(if bit == neutral { Folded::Value(other) } else { Folded::Constant(bit) })
        }
        Op::Compare(comparison) => {
            match (body[first].inst.op, body[operands[1]].inst.op, comparison) {
                (Op::Address(left), Op::Address(right), Comparison::Equal) => {
                    Some(Folded::Constant((left == right).into()))
                }
                // A cell is above every small constant.
                (
                    Op::Address(_) | Op::Allocate { .. },
                    Op::Constant(0..=morph_abi::value::FIRST_CELL),
                    Comparison::Equal | Comparison::UnsignedLess,
                ) => Some(Folded::Constant(0)),
                _ => None,
            }
        }
        _ => None,
    }
}
