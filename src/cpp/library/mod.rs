//! Libraries: a module's exports as C++ functions and classes.
//!
//! The module is compiled under an `entry` that answers numbered operations, so that inference sees
//! the declared types flow in. `bindings` writes the C++ that asks for them.

mod bindings;
mod entry;

use morph_frontend::exports::{Exports, Member};
use morph_mir::Module;

use super::Style;
pub use bindings::Bindings;
pub use entry::{BORDER_SPECIFIER, LIBRARY_SPECIFIER, entry};

/// The names that the C library has at global scope, and that a file is likely to have.
const TAKEN_NAMES: &str = "clock div exit exp index link log main morph open random read remove \
    select signal sleep std system time write";

/// An operation's number is its position here, after the one that turns the event loop.
fn operations(exports: &Exports) -> impl Iterator<Item = (usize, Option<usize>, &Member)> {
    let functions = exports.functions.iter().map(|member| (None, member));
    let classes = exports.classes.iter().enumerate();
    let members = classes
        .flat_map(|(index, class)| class.members.iter().map(move |member| (Some(index), member)));
    (1..).zip(functions.chain(members)).map(|(number, (class, member))| (number, class, member))
}

/// The namespace for a library of this name.
pub fn namespace(name: &str) -> String {
    let name = morph_cpp::names::identifier(name);
    if TAKEN_NAMES.split(' ').any(|taken| taken == name) { name + "_lib" } else { name }
}

/// A library, in the parts that its two files and a fragment arrange differently.
pub struct Library {
    /// What follows each `#include` that the definitions need.
    pub includes: Vec<String>,
    pub declarations: String,
    pub definitions: String,
}

impl Library {
    pub fn new(module: &Module, exports: &Exports, namespace: &str, style: &Style) -> Self {
        let source = morph_cpp::emit(module, &style.indent, "start");
        let bindings = Bindings::new(exports, namespace, &style.indent);
        let standard = source.includes.iter().map(|name| format!("<{name}>"));
        let definitions = format!(
            "namespace {namespace}::detail {{\n\n{}\n{}\n{}\n}}  // namespace {namespace}::detail\n\n{}",
            source.code,
            source.main,
            bindings.instance(),
            bindings.definitions()
        );
        let includes = standard.chain([style.header("embed.hpp")]).collect();
        Self { includes, declarations: bindings.declarations(), definitions }
    }

    fn directives(&self) -> String {
        self.includes.iter().map(|name| format!("#include {name}\n")).collect()
    }

    pub fn header(&self, style: &Style) -> String {
        let include = style.header("library.hpp");
        format!("{}#pragma once\n\n#include {include}\n\n{}", super::NOTICE, self.declarations)
    }

    pub fn source(&self, header: &str) -> String {
        format!(
            "{}\n#include \"{header}\"\n\n{}\n{}",
            super::NOTICE,
            self.directives(),
            self.definitions
        )
    }

    /// All of it in one text.
    pub fn whole(&self) -> String {
        format!("{}\n{}\n{}", self.directives(), self.declarations, self.definitions)
    }
}
