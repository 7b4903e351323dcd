//! The machine to compile for, and how hard to optimise.

use inkwell::OptimizationLevel;
use inkwell::module::Module;
use inkwell::passes::PassBuilderOptions;
use inkwell::targets::{CodeModel, InitializationConfig, RelocMode, Target, TargetMachine};

use crate::error::{Error, Result};

/// In the syntax of `opt -passes`.
const FULL_PIPELINE: &str = "default<O2>";
const QUICK_PIPELINE: &str = "globaldce";

pub const IS_X86: bool = cfg!(target_arch = "x86_64");

/// Level 2 has SSE4.1, in which rounding a float is one instruction.
pub const CPU: &str = if IS_X86 { "x86-64-v2" } else { "generic" };

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// The shortest build: every function is treated as cold.
    Quick,
    /// The fastest code.
    Full,
}

pub fn machine(effort: Effort) -> Result<TargetMachine> {
    let parts = InitializationConfig { disassembler: false, ..InitializationConfig::default() };
    Target::initialize_native(&parts).map_err(Error::new)?;
    let triple = TargetMachine::get_default_triple();
    // Level `None` gives every value a stack slot, and such frames cannot recurse as deep as Node.
    let level = match effort {
        Effort::Quick => OptimizationLevel::Less,
        Effort::Full => OptimizationLevel::Default,
    };
    Target::from_triple(&triple)?
        .create_target_machine(&triple, CPU, "", level, RelocMode::PIC, CodeModel::Small)
        .ok_or_else(|| Error::new(format!("LLVM cannot compile for {triple}")))
}

pub fn optimize(module: &Module<'_>, machine: &TargetMachine, effort: Effort) -> Result<()> {
    let pipeline = match effort {
        Effort::Quick => QUICK_PIPELINE,
        Effort::Full => FULL_PIPELINE,
    };
    let options = PassBuilderOptions::create();
    options.set_loop_vectorization(true);
    options.set_loop_interleaving(true);
    options.set_loop_slp_vectorization(true);
    Ok(module.run_passes(pipeline, machine, options)?)
}
