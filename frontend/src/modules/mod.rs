//! Source files: parsed, analysed and linked to each other.

mod graph;
mod interface;
mod nesting;
mod parse;
mod tags;

use morph_nir::Keys;
use morph_ssa::FileId;

pub use graph::{Dependency, Graph, beside};
pub use interface::{Import, Interface, Linker, Resolution, declared_names};
pub use nesting::too_deep_to_parse;
pub use parse::{Parsed, parse};
pub use tags::{Documentation, Tags};

use crate::bindings::Bindings;

pub struct Module<'a> {
    pub file: FileId,
    pub syntax: &'a oxc_ast::ast::Program<'a>,
    pub interface: Interface<'a>,
    pub bindings: Bindings<'a>,
    /// Present if the module belongs to a package.
    pub documentation: Option<Documentation<'a>>,
    /// Whether an import cycle lets other modules use its exports before it has run.
    pub is_exposed_early: bool,
}

impl<'a> Module<'a> {
    pub fn of_program(parsed: Parsed<'a>, keys: &mut Keys, is_exposed_early: bool) -> Self {
        let bindings = Bindings::of(&parsed, keys, is_exposed_early);
        let Parsed { file, syntax, interface, .. } = parsed;
        Self { file, syntax, interface, bindings, documentation: None, is_exposed_early }
    }

    pub fn of_package(parsed: Parsed<'a>, keys: &mut Keys) -> Self {
        let documentation = Some(Documentation::of(parsed.syntax));
        Self { documentation, ..Self::of_program(parsed, keys, false) }
    }

    pub fn is_built_in(&self) -> bool {
        self.documentation.is_some()
    }

    /// The tags of the declaration or member at `span`. Only packages have any.
    pub fn tags(&self, span: oxc_span::Span) -> Tags<'a> {
        self.documentation.as_ref().map(|all| all.tags(span)).unwrap_or_default()
    }
}
