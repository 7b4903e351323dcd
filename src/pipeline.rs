//! Source → NIR → facts → MIR → LLVM → executable, stopping where the product is ready.

use std::path::Path;

use morph_llvm::{Effort, Format};
use morph_mir::Module;
use morph_nir::{BodySource, Program};
use morph_sdk::Registry;

use crate::{Error, Inputs, Timings, link};

/// The stack that a compilation needs: the parser recurses as deeply as the program nests.
pub const STACK_SIZE: usize = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Product {
    /// No bytes: only whether the program is accepted.
    Verdict,
    Nir,
    Mir,
    Llvm,
    Executable,
}

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Whether to use whole-program facts.
    pub infer: bool,
    /// Whether the program, as it ends, exits with 97 if it has leaked.
    pub check_leaks: bool,
    pub keep_symbols: bool,
}

/// One run of the pipeline, and what it learns on the way.
#[derive(Debug)]
pub struct Compilation {
    options: Options,
    pub inputs: Inputs,
    pub timings: Timings,
}

impl Compilation {
    pub fn new(options: Options) -> Self {
        Self { options, inputs: Inputs::default(), timings: Timings::start() }
    }

    /// Call it on a thread with a stack of [`STACK_SIZE`].
    pub fn produce(&mut self, entry: &Path, product: Product) -> Result<Vec<u8>, Error> {
        let registry = Registry::built_in().map_err(Error::Package)?;
        self.timings.end_phase("packages");
        let timings = &mut self.timings;
        let stages = Stages { options: self.options, product, registry: &registry, timings };
        let run = |program, source: &mut dyn BodySource| stages.run(program, source);
        morph_frontend::with_program(entry, &self.inputs, &registry, run).map_err(Error::Refused)?
    }
}

struct Stages<'a> {
    options: Options,
    product: Product,
    registry: &'a Registry,
    timings: &'a mut Timings,
}

impl Stages<'_> {
    fn run(mut self, mut program: Program, source: &mut dyn BodySource) -> Result<Vec<u8>, Error> {
        self.timings.end_phase("frontend");
        let Options { infer, check_leaks, .. } = self.options;
        let registry = self.registry;

        let facts =
            morph_nir::analyze(&mut program, source, registry, morph_nir::Options { infer });
        let facts = self.end_phase("analysis", facts)?;
        if self.product == Product::Nir {
            return Ok(morph_nir::print(&program, &facts, registry).into_bytes());
        }

        let module =
            morph_mir::lower(&program, &facts, registry, morph_mir::Options { check_leaks });
        let mut module = self.end_phase("mir lower", module)?;
        self.end_phase("mir optimize", morph_mir::optimize(&mut module))?;
        match self.product {
            Product::Verdict => return Ok(Vec::new()),
            Product::Mir => return Ok(morph_mir::print(&module).into_bytes()),
            Product::Nir | Product::Llvm | Product::Executable => {}
        }

        self.end_phase("mir expand", morph_mir::expand(&mut module))?;
        if self.product == Product::Llvm {
            return self.emit(&module, Format::Text);
        }
        let executable =
            link::link(&self.emit(&module, Format::Object)?, self.options.keep_symbols);
        self.timings.end_phase("link");
        executable
    }

    fn emit(&mut self, module: &Module, format: Format) -> Result<Vec<u8>, Error> {
        let effort = if self.options.infer { Effort::Full } else { Effort::Quick };
        morph_llvm::emit(module, effort, format, |phase| self.timings.end_phase(phase))
            .map_err(|error| Error::Internal { phase: "llvm", detail: error.to_string() })
    }

    fn end_phase<T>(&mut self, phase: &'static str, result: Result<T, String>) -> Result<T, Error> {
        self.timings.end_phase(phase);
        result.map_err(|detail| Error::Internal { phase, detail })
    }
}
