//! MIR as text.

use morph_ssa::{BlockId, Terminator, ValueId, comma_separated, write_body};

use crate::{Body, Counting, FunctionId, Module, Op, Place, Symbol, Type};

fn describe_type(ty: Type) -> &'static str {
    match ty {
        Type::Void => "void",
        Type::Bool => "bool",
        Type::I32 => "i32",
        Type::I64 => "i64",
        Type::F64 => "f64",
        Type::Pointer => "pointer",
        Type::Value(Counting::Never) => "word",
        Type::Value(Counting::Always) => "ref",
        Type::Value(Counting::UnlessConstant) => "ref?",
        Type::Value(Counting::Maybe) => "dynamic",
    }
}

fn describe_function(module: &Module, id: FunctionId) -> String {
    format!("{id} {:?}", module.functions[id].name)
}

fn describe_access(module: &Module, verb: &str, place: Place, operands: &[ValueId]) -> String {
    let (at, stored) = operands.split_at(operands.len().min(1 + usize::from(place.indexed)));
    let stored = stored.iter().map(|value| format!(", {value}")).collect::<String>();
    let region = &module.regions[place.region].name;
    format!(
        "{verb} {:?} [{} + {}] in {region}{stored}",
        place.stored,
        comma_separated(at),
        place.offset
    )
}

fn describe_operation(module: &Module, body: &Body, value: ValueId) -> String {
    let (inst, operands) = (body[value].inst, &body[value].operands);
    let head = match inst.op {
        Op::BlockParameter => "parameter".into(),
        Op::OwnedParameter => "owned parameter".into(),
        Op::Constant(bits) => match inst.ty {
            Type::F64 => format!("{:?}", f64::from_bits(bits)),
            Type::I32 => (bits as i32).to_string(),
            Type::I64 => (bits as i64).to_string(),
            _ => format!("{bits:#x}"),
        },
        Op::Address(Symbol::Function(function)) => {
            format!("address {}", describe_function(module, function))
        }
        Op::Address(Symbol::Data(data, offset)) => {
            format!("address {data}+{offset} {}", module.data[data].name.escape_debug())
        }
        Op::Unary(op) => format!("{op:?}"),
        Op::Binary(op) => format!("{op:?}"),
        Op::Compare(comparison) => format!("{comparison:?}"),
        Op::Convert(conversion) => format!("{conversion:?}"),
        Op::Load(place) => return describe_access(module, "load", place, operands),
        Op::Store(place) => return describe_access(module, "store", place, operands),
        Op::Take(place) => return describe_access(module, "take", place, operands),
        Op::Replace(place) => return describe_access(module, "replace", place, operands),
        Op::Call(callee) => format!("call {}", describe_function(module, callee)),
        Op::CallExtern(callee) => format!("call {}", module.externs[callee].name),
        Op::CallIndirect => "call indirect".into(),
        Op::Allocate { size, word } => {
            format!("allocate {size} bytes, shape {}", word >> morph_abi::SHAPE_SHIFT)
        }
        Op::ElementAddress(stored) => format!("element address {stored:?}"),
        Op::Integer { .. } => "integer".into(),
        Op::StackPointer => "stack pointer".into(),
        Op::Select | Op::Pack | Op::Box | Op::Unbox | Op::Copy | Op::Drop => {
            format!("{:?}", inst.op).to_lowercase()
        }
    };
    format!("{head} {}", comma_separated(operands)).trim_end().to_owned()
}

pub(crate) fn print_function(module: &Module, id: FunctionId) -> String {
    let function = &module.functions[id];
    let body = &function.body;
    let mut text = format!(
        "function {} -> {}{}\n",
        describe_function(module, id),
        describe_type(function.returns),
        if function.checks_stack { ", checks the stack" } else { "" }
    );
    write_body(&mut text, body, body.reverse_postorder(), |value| {
        let operation = describe_operation(module, body, value);
        let name = body[value].name.as_ref().map(|name| format!(" {name}")).unwrap_or_default();
        match body[value].inst.ty {
            Type::Void => operation,
            ty => format!("{value}{name}: {} = {operation}", describe_type(ty)),
        }
    });
    text
}

/// Every function that is still called.
pub fn print(module: &Module) -> String {
    let has_body = |body: &Body| {
        !matches!(body[BlockId::ENTRY].terminator, Terminator::Unreachable)
            || !body[BlockId::ENTRY].instructions.is_empty()
    };
    let functions = module.functions.iter().filter(|(_, function)| has_body(&function.body));
    functions.map(|(id, _)| print_function(module, id)).collect::<Vec<_>>().join("\n")
}
