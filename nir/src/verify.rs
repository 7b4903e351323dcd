//! Checks a body against NIR's rules: those of [`morph_ssa::verify_structure`], and that
//!
//! - each operation has the operands that its definition lists;
//! - block parameters, and nothing else, are `BlockParameter`, and the entry has none;
//! - `BindThis` is in the entry block, and every `return` has a value;
//! - an object's fields are distinct, and none is numeric.

use std::ops::RangeInclusive;

use morph_ssa::{BlockId, Terminator, ValueId};

use crate::{Body, FieldKind, NewObject, Op, Program};

impl FieldKind {
    pub fn operand_count(self) -> usize {
        match self {
            Self::Deferred => 0,
            Self::Data => 1,
            Self::Accessor => 2,
        }
    }
}

fn operand_count(op: &Op) -> RangeInclusive<usize> {
    match op {
        Op::BlockParameter
        | Op::Constant(_)
        | Op::Argument(_)
        | Op::ArgumentCount
        | Op::RestArguments(_)
        | Op::This
        | Op::NewTarget
        | Op::Callee
        | Op::BindThis
        | Op::Capture(_)
        | Op::LoadGlobal(_)
        | Op::Catch => 0..=0,
        Op::NewCell => 0..=1,
        Op::SetCapture(_)
        | Op::LoadCell
        | Op::StoreGlobal(_)
        | Op::CheckInitialized(_)
        | Op::Unary(_)
        | Op::Test(_)
        | Op::GetPrototype
        | Op::RemoveLast
        | Op::Throw => 1..=1,
        Op::Narrow { .. } => 1..=2,
        Op::ConstructResult
        | Op::StoreCell
        | Op::Binary(_)
        | Op::Get(_)
        | Op::Delete
        | Op::Has(_)
        | Op::CopyProperties
        | Op::SetPrototype
        | Op::Append
        | Op::CodeUnit
        | Op::Keep(_)
        | Op::Kept(_) => 2..=2,
        Op::GetSuper | Op::Set(_) | Op::Define { .. } => 3..=3,
        Op::Call { spread: true, .. } | Op::Construct { spread: true, .. } => 3..=3,
        Op::Call { .. } | Op::Construct { .. } => 2..=usize::MAX,
        Op::AppendRange => 4..=4,
        Op::Spread(spread) => spread.leading.len() + 2..=spread.leading.len() + 3,
        Op::NewTypedArray(_) => 5..=5,
        Op::Concat | Op::NewArray | Op::Runtime(_) => 0..=usize::MAX,
        Op::NewObject(object) => {
            let fields: usize = object.fields.iter().map(|field| field.kind.operand_count()).sum();
            let count = 1 + object.captures as usize + fields;
            count..=count
        }
    }
}

fn verify_fields(program: &Program, object: &NewObject) -> Result<(), String> {
    let mut seen = rustc_hash::FxHashSet::default();
    for field in &object.fields {
        if program.keys[field.key].is_numeric() || !seen.insert(field.key) {
            return Err(format!("field {} is numeric or repeated", program.keys[field.key]));
        }
    }
    Ok(())
}

fn verify_instruction(
    program: &Program,
    body: &Body,
    block: BlockId,
    id: ValueId,
) -> Result<(), String> {
    let value = &body[id];
    let expected = operand_count(&value.inst);
    if !expected.contains(&value.operands.len()) {
        return Err(format!("expected {expected:?} operands, found {}", value.operands.len()));
    }
    match &value.inst {
        Op::BlockParameter => Err("a block parameter is listed as an instruction".into()),
        Op::BindThis if block != BlockId::ENTRY => Err("it is outside the entry block".into()),
        Op::NewObject(object) => verify_fields(program, object),
        _ => Ok(()),
    }
}

pub fn verify(program: &Program, body: &Body) -> Result<(), String> {
    morph_ssa::verify_structure(body)?;
    if !body[BlockId::ENTRY].parameters.is_empty() {
        return Err("the entry block has parameters".into());
    }
    for block in body.reverse_postorder() {
        if let Some(value) =
            body[block].parameters.iter().find(|&&id| body[id].inst != Op::BlockParameter)
        {
            return Err(format!("{block}: {value} is listed as a parameter"));
        }
        for &value in &body[block].instructions {
            verify_instruction(program, body, block, value).map_err(|problem| {
                format!("{block}: {value} = {:?}: {problem}", body[value].inst)
            })?;
        }
        if matches!(body[block].terminator, Terminator::Return(None)) {
            return Err(format!("{block}: the return has no value"));
        }
    }
    Ok(())
}
