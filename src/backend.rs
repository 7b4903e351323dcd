//! The code generators that this build of Morph has, and what they are asked for.

use clap::ValueEnum;
use morph_mir::Module;

use crate::{Error, Options, Timings};

/// The default makes the fastest code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, ValueEnum)]
pub enum Backend {
    /// The fastest code
    #[cfg(feature = "llvm")]
    #[default]
    Llvm,
    /// The shortest wait
    #[cfg_attr(not(feature = "llvm"), default)]
    Cranelift,
}

impl Backend {
    pub fn name(self) -> &'static str {
        match self {
            #[cfg(feature = "llvm")]
            Self::Llvm => "llvm",
            Self::Cranelift => "cranelift",
        }
    }

    pub(crate) fn emit_object(
        self,
        module: &Module,
        options: Options,
        timings: &mut Timings,
    ) -> Result<Vec<u8>, Error> {
        match self {
            #[cfg(feature = "llvm")]
            Self::Llvm => emit_with_llvm(module, options, morph_llvm::Format::Object, timings),
            Self::Cranelift => {
                let effort = cranelift_effort(options);
                morph_cranelift::emit_object(module, effort, |phase| timings.end_phase(phase))
                    .map_err(|error| self.fault(error))
            }
        }
    }

    pub(crate) fn fault(self, error: impl ToString) -> Error {
        Error::Internal { phase: self.name(), detail: error.to_string() }
    }
}

pub fn cranelift_effort(options: Options) -> morph_cranelift::Effort {
    if options.infer { morph_cranelift::Effort::Full } else { morph_cranelift::Effort::Quick }
}

#[cfg(feature = "llvm")]
pub fn llvm_text(
    module: &Module,
    options: Options,
    timings: &mut Timings,
) -> Result<Vec<u8>, Error> {
    emit_with_llvm(module, options, morph_llvm::Format::Text, timings)
}

#[cfg(feature = "llvm")]
fn emit_with_llvm(
    module: &Module,
    options: Options,
    format: morph_llvm::Format,
    timings: &mut Timings,
) -> Result<Vec<u8>, Error> {
    let effort = if options.infer { morph_llvm::Effort::Full } else { morph_llvm::Effort::Quick };
    morph_llvm::emit(module, effort, format, |phase| timings.end_phase(phase))
        .map_err(|error| Backend::Llvm.fault(error))
}
