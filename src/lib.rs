//! Compiles ordinary TypeScript to native code.
//!
//! | To get | Call |
//! |---|---|
//! | A whole program as C++ | [`translate`], [`translate_default`], [`translate_file_to_cpp`] |
//! | Functions and classes for a C++ host, without `main` | [`translate_fragment`] |
//! | An expression or a handler over the host's variables | [`translate_snippet`] |
//! | Only the verdict | [`check_str`], [`check_with_strictness`] |
//!
//! The C++ builds with the flags of [`cpp::Support`], which `morph config` prints. The rest of this
//! crate is the host behind the `morph` command: it owns everything that touches files or processes.

mod api;
mod backend;
pub mod bench;
mod cache;
pub mod cpp;
mod error;
mod explain;
mod files;
mod link;
pub mod meter;
mod pipeline;
mod render;
pub mod repl;
mod resolver;
mod run;
mod runtime;
mod timings;

pub use api::*;
pub use backend::Backend;
pub use error::Error;
pub use files::{Destination, Inputs};
pub use morph_frontend::TypeMode;
pub use pipeline::{Compilation, Options, Product, STACK_SIZE};
pub use render::render;
pub use run::Runnable;
pub use timings::Timings;
