//! Compiles a verified, expanded MIR module for this machine: to object code, or into this process.

mod compile;
mod error;
mod function;
mod instruction;
mod jit;
mod memory;
mod room;
mod target;
mod unit;

use cranelift_module::default_libcall_names;
use cranelift_object::{ObjectBuilder, ObjectModule};
use morph_mir::Module;

pub use error::Error;
pub use jit::{Jit, Loaded};
pub use target::Effort;

use crate::target::Target;

/// Position-independent code that exports only `main`. Calls `phase_done` with the name of each
/// phase as it ends.
pub fn emit_object(
    module: &Module,
    effort: Effort,
    mut phase_done: impl FnMut(&'static str),
) -> Result<Vec<u8>, Error> {
    let target = Target::portable(effort)?;
    let builder = ObjectBuilder::new(target.isa(), "program", default_libcall_names())?;
    let mut object = ObjectModule::new(builder);
    compile::define_all(module, &[], &target, &mut object, &mut phase_done)?;
    let bytes = object.finish().emit().map_err(Error::new)?;
    phase_done("cranelift emit");
    Ok(bytes)
}
