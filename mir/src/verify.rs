//! Checks a module against MIR's rules: those of [`morph_ssa::verify_structure`], and that
//!
//! - operands, edge arguments, call arguments and results have the types that their takers expect;
//! - a `check` follows a call;
//! - once ownership is explicit, every path gives up each owned value exactly once and uses none
//!   afterwards, nothing borrowed is given away, and all edges into a block hold the same values;
//! - once expanded, no operation on boxes or ownership is left.

use std::collections::BTreeSet;

use morph_ssa::{BlockId, Terminator, ValueId};

use crate::{Body, Function, Module, Op, Stored, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// References are not counted yet.
    Implicit,
    Owned,
    Expanded,
    /// Instead of expanded, for source code. An owned value is dropped when it goes out of scope,
    /// and an exception leaves the function unless a `check` follows the call.
    Scoped,
}

fn agree(expected: Type, found: Type) -> bool {
    expected == found || matches!((expected, found), (Type::Value(_), Type::Value(_)))
}

fn expect_types(
    body: &Body,
    expected: impl IntoIterator<Item = Type>,
    values: &[ValueId],
) -> Result<(), String> {
    let expected: Vec<Type> = expected.into_iter().collect();
    let found: Vec<Type> = values.iter().map(|&value| body[value].inst.ty).collect();
    if expected.len() == found.len()
        && expected.iter().zip(&found).all(|(&expected, &found)| agree(expected, found))
    {
        return Ok(());
    }
    Err(format!("expected {expected:?}, found {found:?} in {values:?}"))
}

fn register_type(stored: Stored) -> Type {
    match stored {
        Stored::I8 | Stored::U8 | Stored::I16 | Stored::U16 | Stored::I32 => Type::I32,
        Stored::I64 => Type::I64,
        Stored::F32 | Stored::F64 => Type::F64,
        Stored::Pointer => Type::Pointer,
        Stored::Value => crate::build::WORD,
    }
}

fn verify_instruction(
    module: &Module,
    body: &Body,
    value: ValueId,
    stage: Stage,
) -> Result<(), String> {
    let (inst, operands) = (body[value].inst, &body[value].operands[..]);
    let first = operands.first().map_or(Type::Void, |&operand| body[operand].inst.ty);
    let base = if first == Type::Pointer { first } else { crate::build::WORD };
    let is_abstract = matches!(
        inst.op,
        Op::Box
            | Op::Unbox
            | Op::Allocate { .. }
            | Op::Take(_)
            | Op::Replace(_)
            | Op::Copy
            | Op::Drop
    );
    if (stage == Stage::Expanded && is_abstract)
        || (stage == Stage::Scoped && inst.op == Op::Drop)
        || (stage == Stage::Implicit && matches!(inst.op, Op::Copy | Op::Drop))
    {
        return Err(format!("it does not belong in {stage:?} MIR"));
    }
    match inst.op {
        Op::BlockParameter | Op::OwnedParameter => {
            Err("a parameter is listed as an instruction".into())
        }
        Op::Constant(_) | Op::Address(_) | Op::StackPointer | Op::Allocate { .. } => {
            expect_types(body, [], operands)
        }
        Op::Unary(_) | Op::Copy => expect_types(body, [inst.ty], operands),
        Op::Binary(_) => expect_types(body, [inst.ty; 2], operands),
        Op::Compare(_) => expect_types(body, [first; 2], operands),
        Op::Convert(_) => expect_types(body, [first], operands),
        Op::Select => expect_types(body, [Type::Bool, inst.ty, inst.ty], operands),
        Op::Integer { .. } if stage == Stage::Expanded => {
            Err("it should have been replaced".into())
        }
        Op::Box | Op::Integer { .. } => expect_types(body, [Type::F64], operands),
        Op::Unbox | Op::Drop => expect_types(body, [crate::build::WORD], operands),
        Op::Pack => expect_types(body, operands.iter().map(|_| crate::build::WORD), operands),
        Op::ElementAddress(_) => expect_types(body, [base, Type::I64], operands),
        Op::Load(place) | Op::Take(place) | Op::Store(place) | Op::Replace(place) => {
            let stored = inst.op.consumes_last_operand().then(|| register_type(place.stored));
            expect_types(
                body,
                [base].into_iter().chain(place.indexed.then_some(Type::I64)).chain(stored),
                operands,
            )?;
            expect_types(
                body,
                [if let Op::Store(_) = inst.op { Type::Void } else { register_type(place.stored) }],
                &[value],
            )
        }
        Op::Call(callee) => {
            expect_types(body, module.functions[callee].parameter_types(), operands)?;
            expect_types(body, [module.functions[callee].returns], &[value])
        }
        Op::CallExtern(callee) => {
            expect_types(body, module.externs[callee].parameters.iter().copied(), operands)?;
            expect_types(body, [module.externs[callee].returns], &[value])
        }
        Op::CallIndirect => expect_types(body, [Type::Pointer], &operands[..operands.len().min(1)]),
    }
}

fn verify_terminator(function: &Function, block: BlockId) -> Result<(), String> {
    let body = &function.body;
    for edge in body[block].terminator.edges() {
        expect_types(
            body,
            body[edge.target].parameters.iter().map(|&parameter| body[parameter].inst.ty),
            &edge.arguments,
        )?;
    }
    match body[block].terminator {
        Terminator::Branch { condition, .. } => expect_types(body, [Type::Bool], &[condition]),
        Terminator::Return(result) => expect_types(
            body,
            (function.returns != Type::Void).then_some(function.returns),
            result.as_slice(),
        ),
        Terminator::Check { .. }
            if !body[block]
                .instructions
                .last()
                .is_some_and(|&last| body[last].inst.op.is_call()) =>
        {
            Err("the check does not follow a call".into())
        }
        _ => Ok(()),
    }
}

/// The owned values that a path holds.
#[derive(Clone, PartialEq)]
struct Held(BTreeSet<ValueId>);

fn is_owned(body: &Body, value: ValueId) -> bool {
    body[value].inst.is_owned()
}

impl Held {
    fn require(&self, body: &Body, used: impl IntoIterator<Item = ValueId>) -> Result<(), String> {
        match used.into_iter().find(|&value| is_owned(body, value) && !self.0.contains(&value)) {
            Some(value) => Err(format!("{value} is used after it was given up")),
            None => Ok(()),
        }
    }

    fn give(&mut self, body: &Body, value: ValueId) -> Result<(), String> {
        if body[value].inst.ty.is_counted() && !self.0.remove(&value) {
            return Err(format!("{value} is given away, but is not owned here"));
        }
        Ok(())
    }
}

fn verify_block_balance(
    function: &Function,
    block: BlockId,
    at_start: &mut [Option<Held>],
) -> Result<(), String> {
    let body = &function.body;
    let mut held = at_start[block.index()].clone().unwrap_or(Held(BTreeSet::new()));
    for value in body[block].definitions() {
        held.require(body, body[value].operands.iter().copied())?;
        if let Some(&given) =
            body[value].operands.last().filter(|_| body[value].inst.op.consumes_last_operand())
        {
            held.give(body, given)?;
        }
        held.0.extend(is_owned(body, value).then_some(value));
    }
    let terminator = &body[block].terminator;
    if let Terminator::Return(Some(result)) = *terminator
        && function.returns.is_counted()
    {
        held.give(body, result)?;
    }
    if let (Terminator::Return(_) | Terminator::Raise, Some(leaked)) = (terminator, held.0.first())
    {
        return Err(format!("{leaked} is never given up"));
    }
    for (index, edge) in terminator.edges().into_iter().enumerate() {
        let mut onward = held.clone();
        if let (Terminator::Check { .. }, 1, Some(call)) =
            (terminator, index, body[block].instructions.last())
        {
            onward.0.remove(call);
        }
        for (&parameter, &argument) in body[edge.target].parameters.iter().zip(&edge.arguments) {
            if is_owned(body, parameter) {
                onward.give(body, argument)?;
            }
        }
        let expected = at_start[edge.target.index()].get_or_insert_with(|| onward.clone());
        if *expected != onward {
            return Err(format!(
                "{edge} holds {:?}, but another edge holds {:?}",
                onward.0, expected.0
            ));
        }
    }
    Ok(())
}

fn verify_function(module: &Module, function: &Function, stage: Stage) -> Result<(), String> {
    let body = &function.body;
    morph_ssa::verify_structure(body)?;
    let mut at_start = vec![None; body.blocks.len()];
    for block in body.reverse_postorder() {
        for &value in &body[block].instructions {
            verify_instruction(module, body, value, stage).map_err(|problem| {
                format!("{block}: {value} = {:?}: {problem}", body[value].inst.op)
            })?;
        }
        verify_terminator(function, block).map_err(|problem| format!("{block}: {problem}"))?;
        if stage == Stage::Owned {
            verify_block_balance(function, block, &mut at_start)
                .map_err(|problem| format!("{block}: {problem}"))?;
        }
    }
    Ok(())
}

pub fn verify(module: &Module, stage: Stage) -> Result<(), String> {
    module.functions.iter().try_for_each(|(id, function)| {
        let describe = |problem| {
            format!(
                "{id} `{}`: {problem}\n{}",
                function.name,
                crate::print::print_function(module, id)
            )
        };
        verify_function(module, function, stage).map_err(describe)
    })
}
