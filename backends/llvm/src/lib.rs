//! Emits a verified, expanded MIR module as LLVM IR or as object code for this machine.

mod attributes;
mod error;
mod function;
mod instruction;
mod memory;
mod target;
mod unit;

use inkwell::context::Context;
use inkwell::targets::FileType;
use morph_mir::Module;

pub use error::Error;
pub use target::Effort;

use crate::unit::Unit;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// The optimised IR, with names from the source.
    Text,
    /// Position-independent code that exports only `main`.
    Object,
}

/// Calls `phase_done` with the name of each phase as it ends.
pub fn emit(
    module: &Module,
    effort: Effort,
    format: Format,
    mut phase_done: impl FnMut(&'static str),
) -> Result<Vec<u8>, Error> {
    let machine = target::machine(effort)?;
    let context = Context::create();
    let unit = Unit::declare(&context, &machine, module, effort, format)?;
    for (id, function) in module.functions.iter() {
        function::define(&unit, id)
            .map_err(|error| Error::new(format!("in {id} `{}`: {error}", function.name)))?;
    }
    if cfg!(debug_assertions) {
        unit.llvm.verify()?;
    }
    phase_done("llvm translate");

    target::optimize(&unit.llvm, &machine, effort)?;
    phase_done("llvm optimize");

    let bytes = match format {
        Format::Text => unit.llvm.print_to_string().to_bytes().to_vec(),
        Format::Object => {
            machine.write_to_memory_buffer(&unit.llvm, FileType::Object)?.as_slice().to_vec()
        }
    };
    phase_done("llvm emit");
    Ok(bytes)
}
