//! What LLVM is told about functions and calls.

use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::context::Context;
use morph_mir::{Memory, Type};

use crate::target::CPU;

/// The `memory` attribute has two bits for each of LLVM 22's six kinds of location.
const READS_NOTHING: u64 = 0;
const READS_EVERYTHING: u64 = 0b01_01_01_01_01_01;

pub fn flag(context: &Context, name: &str) -> Attribute {
    context.create_enum_attribute(Attribute::get_named_enum_kind_id(name), 0)
}

pub fn of_call(context: &Context, memory: Memory, cold: bool) -> Vec<Attribute> {
    let mut attributes = vec![flag(context, "nounwind")];
    attributes.extend(cold.then(|| flag(context, "cold")));
    let effects = match memory {
        Memory::None => READS_NOTHING,
        Memory::Reads => READS_EVERYTHING,
        Memory::Writes => return attributes,
    };
    let memory_kind = Attribute::get_named_enum_kind_id("memory");
    attributes.push(context.create_enum_attribute(memory_kind, effects));
    attributes.push(flag(context, "willreturn"));
    attributes
}

pub fn of_function(context: &Context, optimized: bool) -> Vec<Attribute> {
    let mut attributes = vec![
        flag(context, "nounwind"),
        context.create_string_attribute("target-cpu", CPU),
        context.create_string_attribute("probe-stack", "inline-asm"),
        // Endless recursion must reach the stack limit and throw, not become an endless loop.
        context.create_string_attribute("disable-tail-calls", "true"),
    ];
    if !optimized {
        // It compiles twice as fast as `optsize`, and keeps hot callees from being inlined into it.
        attributes.extend(["optnone", "noinline"].map(|name| flag(context, name)));
    }
    attributes
}

/// The places in a signature where C expects a `bool` to be zero-extended.
pub fn bool_positions(parameters: &[Type], returns: Type) -> impl Iterator<Item = AttributeLoc> {
    let parameters = (0..).map(AttributeLoc::Param).zip(parameters.iter().copied());
    let all = parameters.chain([(AttributeLoc::Return, returns)]);
    all.filter(|(_, ty)| *ty == Type::Bool).map(|(position, _)| position)
}
