//! Emits scoped MIR as C++20, over the headers in `runtime/include`.
//!
//! `unit` names everything at file scope, `function` writes each function, and `file` puts them in
//! order with the structs and the data.

mod data;
mod file;
mod function;
mod headers;
pub mod names;
mod structs;
pub mod text;
mod types;
mod unit;

pub use headers::headers;
use morph_mir::Module;

/// A translation unit, in the parts that a library arranges differently from a program.
#[derive(Clone, Debug)]
pub struct Source {
    /// The standard headers that it uses, without brackets. It also needs `morph.hpp`.
    pub includes: Vec<&'static str>,
    /// Everything but `main`. Nothing in it has external linkage.
    pub code: String,
    /// The definition of the module's `main`, under the name that was asked for.
    pub main: String,
}

/// `module` must be verified, and scoped.
pub fn emit(module: &Module, indent: &str, main: &str) -> Source {
    file::assemble(&unit::Unit::new(module, indent, main))
}
