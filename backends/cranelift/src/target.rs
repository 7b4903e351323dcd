//! The machine to compile for, and how hard to optimise.

use cranelift_codegen::isa::{self, OwnedTargetIsa, TargetIsa};
use cranelift_codegen::settings::{self, Configurable, Flags};

use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// The shortest build: no function is optimised.
    Quick,
    /// The fastest code.
    Full,
}

/// One machine, with the settings for cold functions and for the rest.
pub struct Target {
    hot: OwnedTargetIsa,
    cold: OwnedTargetIsa,
}

impl Target {
    /// For an executable, which may be copied to a lesser processor.
    pub fn portable(effort: Effort) -> Result<Self> {
        let mut machine = cranelift_native::builder_with_options(false).map_err(Error::new)?;
        if cfg!(target_arch = "x86_64") {
            // What the runtime asks for. In it, rounding a float is one instruction.
            machine.enable("x86-64-v2")?;
        }
        Self::new(&machine, effort, true)
    }

    /// For this very processor.
    pub fn native(effort: Effort) -> Result<Self> {
        Self::new(&cranelift_native::builder().map_err(Error::new)?, effort, false)
    }

    fn new(machine: &isa::Builder, effort: Effort, is_pic: bool) -> Result<Self> {
        let with = |optimization: &str, allocator: &str| -> Result<OwnedTargetIsa> {
            let mut flags = settings::builder();
            flags.set("opt_level", optimization)?;
            flags.set("regalloc_algorithm", allocator)?;
            flags.set("is_pic", &is_pic.to_string())?;
            flags.set("enable_verifier", &cfg!(debug_assertions).to_string())?;
            flags.set("unwind_info", "false")?;
            flags.set("enable_probestack", "true")?;
            flags.set("probestack_strategy", "inline")?;
            Ok(machine.finish(Flags::new(flags))?)
        };
        let optimization = if effort == Effort::Full { "speed" } else { "none" };
        // `single_pass` reuses no stack slot, and such frames cannot recurse as deep as Node. A cold
        // function never recurses.
        Ok(Self { hot: with(optimization, "backtracking")?, cold: with("none", "single_pass")? })
    }

    /// For what does not depend on the settings: types, signatures and relocations.
    pub fn isa(&self) -> OwnedTargetIsa {
        self.hot.clone()
    }

    pub fn isa_for(&self, cold: bool) -> &dyn TargetIsa {
        if cold { &*self.cold } else { &*self.hot }
    }
}
