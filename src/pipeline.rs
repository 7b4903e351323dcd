//! Source → NIR → facts → MIR → backend → executable, stopping where the product is ready.

use std::ffi::OsString;
use std::hash::Hash;
use std::path::{Path, PathBuf};

use morph_frontend::exports::{Exports, read_exports};
use morph_frontend::{Diagnostic, Files, Refusal, Resolved, TypeMode};
use morph_mir::{Aim, Module};
use morph_nir::facts::Facts;
use morph_nir::{BodySource, Program};
use morph_sdk::Registry;

use crate::cpp::library::{self, Library};
use crate::explain::{Explanation, refuse_cycles};
use crate::run::{Code, Runnable};
use crate::runtime::{Main, Runtime};
use crate::{Backend, Error, Inputs, Timings, backend, cache, cpp, link, render};

/// The stack that a compilation needs: the parser recurses as deeply as the program nests.
pub const STACK_SIZE: usize = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Product {
    /// No bytes: only whether the program is accepted.
    Verdict,
    Explanation {
        as_json: bool,
    },
    Nir,
    Mir,
    Cpp,
    #[cfg(feature = "llvm")]
    Llvm,
    Executable(Backend),
}

#[derive(Clone, Copy, Debug, Default, Hash)]
pub struct Options {
    /// Whether to use whole-program facts.
    pub infer: bool,
    pub type_mode: TypeMode,
    /// Whether to refuse a program that would need the cycle collector.
    pub denies_cycles: bool,
    /// Whether the program, as it ends, exits with 97 if it has leaked.
    pub check_leaks: bool,
    pub keep_symbols: bool,
}

/// One run of the pipeline, and what it learns on the way.
#[derive(Debug)]
pub struct Compilation {
    options: Options,
    /// For C++.
    pub style: cpp::Style,
    pub inputs: Inputs,
    pub timings: Timings,
    /// Ready to print.
    pub warnings: String,
}

impl Compilation {
    pub fn new(options: Options) -> Self {
        Self {
            options,
            style: cpp::Style::default(),
            inputs: Inputs::with_mode(options.type_mode),
            timings: Timings::start(),
            warnings: String::new(),
        }
    }

    /// Call it on a thread with a stack of [`STACK_SIZE`].
    pub fn produce(&mut self, entry: &Path, product: Product) -> Result<Vec<u8>, Error> {
        self.after_frontend(entry, |stages| stages.produce(product))
    }

    /// Call it on a thread with a stack of [`STACK_SIZE`].
    pub fn make_runnable(
        &mut self,
        entry: &Path,
        backend: Backend,
        arguments: Vec<OsString>,
    ) -> Result<Runnable, Error> {
        let code = self.after_frontend(entry, |stages| match backend {
            Backend::Cranelift => stages.load().map(Code::Loaded),
            _ => stages.find_or_build(backend).map(Code::Executable),
        })?;
        Runnable::new(code, entry, arguments)
    }

    /// Translates a module to C++ in which its exports are in `namespace`. Call it on a thread with a
    /// stack of [`STACK_SIZE`].
    pub fn make_library(
        &mut self,
        module: &Path,
        namespace: &str,
    ) -> Result<(Library, Exports), Error> {
        let exports = read_exports(module, &self.inputs).map_err(Error::Refused)?;
        // Beside the module, so that messages show the paths as they would without it.
        let canonical = self.inputs.canonical(module).unwrap_or_else(|| module.to_owned());
        let entry = module.with_file_name("<entry>.mts");
        self.inputs.add_text(&entry, library::entry(&exports));
        self.inputs.add_alias(library::LIBRARY_SPECIFIER, Resolved::File(canonical));
        self.inputs.add_alias(
            library::BORDER_SPECIFIER,
            Resolved::BuiltIn(library::BORDER_SPECIFIER.into()),
        );
        let library = self.after_frontend(&entry, |stages| {
            stages.is_library = true;
            Ok(Library::new(
                &stages.optimized(Aim::LegibleSource)?,
                &exports,
                namespace,
                stages.style,
            ))
        })?;
        Ok((library, exports))
    }

    fn after_frontend<R>(
        &mut self,
        entry: &Path,
        then: impl FnOnce(&mut Stages<'_>) -> Result<R, Error>,
    ) -> Result<R, Error> {
        let registry = &Registry::built_in().map_err(Error::Package)?;
        let (options, inputs, timings) = (self.options, &self.inputs, &mut self.timings);
        timings.end_phase("packages");
        let run = |program: Program, source: &mut dyn BodySource, warnings: Vec<Diagnostic>| {
            self.warnings = render::warnings(&warnings, &program);
            timings.end_phase("frontend");
            then(&mut Stages {
                options,
                style: &self.style,
                is_library: false,
                program,
                source,
                registry,
                inputs,
                timings,
            })
        };
        morph_frontend::with_program(entry, inputs, registry, run).map_err(Error::Refused)?
    }
}

struct Stages<'a> {
    options: Options,
    style: &'a cpp::Style,
    is_library: bool,
    program: Program,
    source: &'a mut dyn BodySource,
    registry: &'a Registry,
    inputs: &'a Inputs,
    timings: &'a mut Timings,
}

impl Stages<'_> {
    fn produce(&mut self, product: Product) -> Result<Vec<u8>, Error> {
        match product {
            Product::Nir => {
                let facts = self.analyze(Aim::FastCode)?;
                Ok(morph_nir::print(&self.program, &facts, self.registry).into_bytes())
            }
            Product::Explanation { as_json } => {
                let facts = self.analyze(Aim::FastCode)?;
                let module = self.lower(&facts, Aim::FastCode)?;
                let explanation = Explanation::new(&self.program, &facts, self.registry, &module);
                Ok(if as_json { explanation.to_json() } else { explanation.to_text() }.into_bytes())
            }
            Product::Verdict => self.optimized(Aim::ShortWait).map(|_| Vec::new()),
            Product::Mir => Ok(morph_mir::print(&self.optimized(Aim::FastCode)?).into_bytes()),
            Product::Cpp => {
                let module = self.optimized(Aim::LegibleSource)?;
                Ok(cpp::program(&module, self.style).into_bytes())
            }
            #[cfg(feature = "llvm")]
            Product::Llvm => {
                backend::llvm_text(&self.expanded(Aim::FastCode)?, self.options, self.timings)
            }
            Product::Executable(backend) => {
                let (module, language) = if backend.is_cpp() {
                    (self.optimized(backend.aim())?, link::Language::Cpp)
                } else {
                    (self.expanded(backend.aim())?, link::Language::Machine)
                };
                let object =
                    backend.emit_object(&module, self.registry, self.options, self.timings)?;
                let executable = link::link(&object, language, self.options.keep_symbols);
                self.timings.end_phase("link");
                executable
            }
        }
    }

    /// Compiles the program into this process.
    fn load(&mut self) -> Result<Main, Error> {
        let module = self.expanded(Aim::ShortWait)?;
        let mut runtime = Runtime::load()?;
        self.timings.end_phase("runtime");
        runtime.add(&module, backend::cranelift_effort(self.options), self.timings)
    }

    /// Gives the path of an executable in the cache. The frontend has read all of the program by now.
    fn find_or_build(&mut self, backend: Backend) -> Result<PathBuf, Error> {
        let mut key = self.inputs.fingerprint();
        (self.options, backend, backend.is_cpp().then(cpp::command_line)).hash(&mut key);
        let entry = cache::Entry::of(key)?;
        let is_found = entry.is_intact();
        self.timings.end_phase("cache");
        if !is_found {
            entry.store(self.produce(Product::Executable(backend))?)?;
        }
        Ok(entry.path)
    }

    fn analyze(&mut self, aim: Aim) -> Result<Facts, Error> {
        let clones_small_functions = aim != Aim::LegibleSource;
        let options = morph_nir::Options { infer: self.options.infer, clones_small_functions };
        let facts = morph_nir::analyze(&mut self.program, self.source, self.registry, options);
        let facts = self.end_phase("analysis", facts)?;
        let mut diagnostics = Vec::new();
        if self.options.type_mode == TypeMode::Strict {
            diagnostics.extend(morph_frontend::contradictions(&self.program, &facts));
        }
        if self.options.denies_cycles {
            diagnostics.extend(refuse_cycles(&self.program, &facts));
        }
        if !diagnostics.is_empty() {
            let files = self.program.files.iter().map(|(_, file)| file.clone()).collect();
            return Err(Error::Refused(Refusal { files, diagnostics }));
        }
        Ok(facts)
    }

    fn optimized(&mut self, aim: Aim) -> Result<Module, Error> {
        let facts = self.analyze(aim)?;
        self.lower(&facts, aim)
    }

    fn lower(&mut self, facts: &Facts, aim: Aim) -> Result<Module, Error> {
        let options = morph_mir::Options {
            check_leaks: self.options.check_leaks,
            aim,
            is_library: self.is_library,
        };
        let module = morph_mir::lower(&self.program, facts, self.registry, options);
        let mut module = self.end_phase("mir lower", module)?;
        self.end_phase("mir optimize", morph_mir::optimize(&mut module, aim))?;
        Ok(module)
    }

    fn expanded(&mut self, aim: Aim) -> Result<Module, Error> {
        let mut module = self.optimized(aim)?;
        self.end_phase("mir expand", morph_mir::expand(&mut module))?;
        Ok(module)
    }

    fn end_phase<T>(&mut self, phase: &'static str, result: Result<T, String>) -> Result<T, Error> {
        self.timings.end_phase(phase);
        result.map_err(|detail| Error::Internal { phase, detail })
    }
}
