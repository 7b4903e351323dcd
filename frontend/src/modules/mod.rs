//! Source files: parsed, analysed and linked to each other.

mod graph;
mod interface;
mod loader;
mod nesting;
mod parse;
mod records;
mod requirers;
mod scan;
mod stripping;
mod tags;

use std::path::PathBuf;

use morph_nir::Keys;
use morph_ssa::FileId;

pub use graph::{Dependency, Graph};
pub use interface::{Import, Interface, Linker, Resolution, declared_names};
pub use loader::{beside, read_module};
pub use nesting::too_deep_to_parse;
pub use parse::{Parsed, parse};
pub use records::declaration_in;
pub use scan::{GLOBAL_OBJECT_NAMES, scan};
pub use tags::{Documentation, Tags};

use crate::annotations::{Annotations, TypeMode};
use crate::bindings::Bindings;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Module,
    CommonJs,
    /// Like a CommonJS module that assigns the file's value to `module.exports`.
    Json,
}

/// Where one of the program's modules comes from.
#[derive(Clone, Default)]
pub struct Origin {
    /// Canonical.
    pub path: PathBuf,
    pub format: Format,
}

impl Origin {
    /// Whether someone else wrote it, so that the user cannot be asked to change it.
    pub fn is_dependency(&self) -> bool {
        self.path.iter().any(|folder| folder == "node_modules")
    }
}

pub struct Module<'a> {
    pub origin: Origin,
    pub file: FileId,
    pub syntax: &'a oxc_ast::ast::Program<'a>,
    pub interface: Interface<'a>,
    pub bindings: Bindings<'a>,
    pub annotations: Annotations<'a>,
    /// Present if the module belongs to a package.
    pub documentation: Option<Documentation<'a>>,
    /// Whether an import cycle lets other modules use its exports before it has run.
    pub is_exposed_early: bool,
}

impl<'a> Module<'a> {
    /// Without a mode, its annotations mean nothing.
    pub fn of_program(
        parsed: Parsed<'a>,
        keys: &mut Keys,
        is_exposed_early: bool,
        mode: Option<TypeMode>,
    ) -> Self {
        let annotations = mode.map(|mode| Annotations::of(&parsed, mode)).unwrap_or_default();
        let bindings = Bindings::of(&parsed, keys, is_exposed_early);
        let Parsed { file, syntax, interface, .. } = parsed;
        let origin = Origin::default();
        Self {
            origin,
            file,
            syntax,
            interface,
            bindings,
            annotations,
            documentation: None,
            is_exposed_early,
        }
    }

    pub fn of_package(parsed: Parsed<'a>, keys: &mut Keys) -> Self {
        let documentation = Some(Documentation::of(parsed.syntax));
        Self { documentation, ..Self::of_program(parsed, keys, false, None) }
    }

    pub fn is_built_in(&self) -> bool {
        self.documentation.is_some()
    }

    pub fn is_es_module(&self) -> bool {
        self.origin.format == Format::Module
    }

    /// A global script is CommonJS with another `this`, and with variables on the global object.
    pub fn is_script(&self) -> bool {
        self.syntax.source_type.is_script()
    }

    /// Whether the code at `span` runs in sloppy mode.
    pub fn is_sloppy(&self, span: oxc_span::Span) -> bool {
        let strict = &self.interface.strict_code;
        let next = strict.partition_point(|range| range.start <= span.start);
        self.origin.format == Format::CommonJs
            && !strict[..next].last().is_some_and(|range| range.contains_inclusive(span))
    }

    /// The tags of the declaration or member at `span`. Only packages have any.
    pub fn tags(&self, span: oxc_span::Span) -> Tags<'a> {
        self.documentation.as_ref().map(|all| all.tags(span)).unwrap_or_default()
    }
}
