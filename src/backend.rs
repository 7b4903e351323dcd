//! The code generators that this build of Morph has, and what they are asked for.

use clap::ValueEnum;
use morph_mir::{Aim, Module};
use morph_sdk::Registry;

use crate::{Error, Options, Timings, cpp};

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
    /// Optimised C++, compiled by `$CXX`
    Cpp,
    /// The C++ that `--to cpp` writes, compiled by `$CXX`
    CppLegible,
}

impl Backend {
    pub fn name(self) -> &'static str {
        match self {
            #[cfg(feature = "llvm")]
            Self::Llvm => "llvm",
            Self::Cranelift => "cranelift",
            Self::Cpp => "cpp",
            Self::CppLegible => "cpp-legible",
        }
    }

    pub(crate) fn aim(self) -> Aim {
        match self {
            #[cfg(feature = "llvm")]
            Self::Llvm => Aim::FastCode,
            Self::Cranelift => Aim::ShortWait,
            Self::Cpp => Aim::FastSource,
            Self::CppLegible => Aim::LegibleSource,
        }
    }

    pub fn is_cpp(self) -> bool {
        self.aim().is_source()
    }

    pub(crate) fn emit_object(
        self,
        module: &Module,
        registry: &Registry,
        options: Options,
        timings: &mut Timings,
    ) -> Result<Vec<u8>, Error> {
        match self {
            Self::Cpp | Self::CppLegible => {
                let source = cpp::program(module, &cpp::Style::default());
                timings.end_phase("cpp emit");
                let object =
                    cpp::compile(&source, registry, if options.infer { "-O2" } else { "-O0" });
                timings.end_phase("cpp compile");
                object
            }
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
