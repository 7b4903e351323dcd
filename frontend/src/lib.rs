//! Parses TypeScript and lowers it to generic NIR.
//!
//! `modules` loads and links the files, `bindings` decides where each variable lives, and `lower`
//! builds the bodies. `packages` turns the packages' declarations into static objects on demand.

mod annotations;
mod bindings;
mod builder;
mod constants;
mod diagnostic;
pub mod exports;
mod function_syntax;
mod lower;
mod members;
mod modules;
mod packages;
mod session;
mod state_machine;
mod variables;

use std::io;
use std::path::{Path, PathBuf};

use morph_nir::{BodySource, Program, SourceFile};
use morph_sdk::Registry;
use oxc_allocator::Allocator;

pub use annotations::TypeMode;
pub use diagnostic::Diagnostic;
pub use lower::contradictions;
use modules::Graph;
use packages::Packages;
pub use session::{Lowered, Session, Source, is_unfinished};

pub use variables::{Variable, variables};

/// Where a program's files come from.
pub trait Files {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;
    /// `None` unless it is a file.
    fn canonical(&self, path: &Path) -> Option<PathBuf>;
    /// `importer` is canonical, and so is the file that is found.
    fn resolve(&self, importer: &Path, specifier: &str, style: Style) -> Resolved;
    /// Whether its extension or its package.json makes it an ES module, whatever it holds.
    fn is_declared_module(&self, path: &Path) -> bool;
    /// Whether the entry is a global script, whatever its name says.
    fn entry_is_script(&self) -> bool {
        false
    }
    /// What the annotations in the user's own files mean.
    fn type_mode(&self) -> TypeMode {
        TypeMode::Infer
    }
    /// Whether its tsconfig.json asks for the decorators that preceded the standard.
    fn has_legacy_decorators(&self, _path: &Path) -> bool {
        false
    }
}

/// How a module asks for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Declaration,
    ImportCall,
    Require,
}

#[derive(Clone, Debug, Hash)]
pub enum Resolved {
    File(PathBuf),
    /// The full specifier of a module that a package would supply.
    BuiltIn(String),
    Absent,
    /// With the reason.
    Failed(String),
}

/// Everything that keeps a program from being compiled.
#[derive(Clone, Debug)]
pub struct Refusal {
    /// Indexed by `FileId`.
    pub files: Vec<SourceFile>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Lowers the program that starts at `entry`, and hands it and its warnings to `then` while the packages' syntax
/// trees still exist. The limits on nesting assume a stack of 1 GB.
pub fn with_program<R>(
    entry: &Path,
    files: &dyn Files,
    registry: &Registry,
    then: impl FnOnce(Program, &mut dyn BodySource, Vec<Diagnostic>) -> R,
) -> Result<R, Refusal> {
    let allocator = Allocator::default();
    let mut program = Program::default();
    let mut diagnostics = Vec::new();
    let graph =
        Graph::load(entry, false, files, registry, &allocator, &mut program, &mut diagnostics);
    let mut packages = Packages::new(&allocator, registry);
    packages.program_texts =
        Some(program.files.iter().map(|(_, file)| file.text.clone()).collect());
    match packages.evaluator(&mut program).anchors() {
        Ok(anchors) => {
            program.anchors = anchors;
            diagnostics.extend(lower::modules(&mut program, &mut packages, &graph));
        }
        Err(fault) => diagnostics.push(fault),
    }
    let (warnings, diagnostics): (Vec<_>, _) =
        diagnostic::in_order(diagnostics).into_iter().partition(|found| found.is_warning);
    if diagnostics.is_empty() {
        return Ok(then(program, &mut packages, warnings));
    }
    let files = program.files.into_iter().map(|(_, file)| file).collect();
    Err(Refusal { files, diagnostics })
}
