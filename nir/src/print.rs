//! NIR as text.

use morph_sdk::Registry;
use morph_ssa::{ValueId, comma_separated, write_body};

use crate::{Body, Constant, FunctionId, Op, Program};

pub(crate) fn describe_constant(program: &Program, constant: Constant) -> String {
    match constant {
        Constant::Undefined => "undefined".into(),
        Constant::Null => "null".into(),
        Constant::Hole => "hole".into(),
        Constant::Bool(value) => value.to_string(),
        Constant::Number(value) => value.to_string(),
        Constant::Key(key) => program.keys[key].to_string(),
        Constant::Static(id) => program.statics[id].label.clone(),
    }
}

fn describe_op(program: &Program, registry: Option<&Registry>, op: &Op) -> String {
    let key = |id| &program.keys[id];
    match op {
        Op::Constant(constant) => describe_constant(program, *constant),
        Op::Unary(op) => format!("{op:?}"),
        Op::Binary(op) => format!("{op:?}"),
        Op::Test(test) => format!("{test:?}"),
        Op::LoadGlobal(global) => format!("LoadGlobal({})", program.globals[*global].name),
        Op::StoreGlobal(global) => format!("StoreGlobal({})", program.globals[*global].name),
        Op::CheckInitialized(name) => format!("CheckInitialized({})", key(*name)),
        Op::Keep(name) => format!("Keep({})", key(*name)),
        Op::Kept(name) => format!("Kept({})", key(*name)),
        Op::Narrow { refinement, holds } => {
            format!("Narrow({}{refinement:?})", if *holds { "" } else { "not " })
        }
        Op::NewObject(object) => {
            let fields = comma_separated(object.fields.iter().map(|field| key(field.key)));
            match object.function {
                Some(function) => format!("NewClosure({function}) {{{fields}}}"),
                None => format!("NewObject {{{fields}}}"),
            }
        }
        Op::Call { spread, .. } => format!("Call{}", if *spread { "(spread)" } else { "" }),
        Op::Construct { spread, .. } => format!("Construct{}", if *spread { "(spread)" } else { "" }),
        Op::Runtime(symbol) => match registry {
            Some(registry) => format!("Runtime({})", registry.symbol(*symbol).name),
            None => format!("{op:?}"),
        },
        other => format!("{other:?}"),
    }
}

/// `v3 total = Add v1, v2`
pub(crate) fn describe_value(program: &Program, registry: Option<&Registry>, body: &Body, id: ValueId) -> String {
    let value = &body[id];
    let name = value.name.as_ref().map(|name| format!(" {name}")).unwrap_or_default();
    let op = describe_op(program, registry, &value.inst);
    let text = format!("{id}{name} = {op} {}", comma_separated(&value.operands));
    text.trim_end().to_owned()
}

/// One function as the frontend made it, without facts.
pub fn print_function(program: &Program, id: FunctionId) -> String {
    let function = &program.functions[id];
    let mut text = format!("function {id} {}\n", program.keys[function.name]);
    if let Some(body) = &function.body {
        write_body(&mut text, body, body.reverse_postorder(), |value| describe_value(program, None, body, value));
    }
    text
}
