//! Morph's host: it drives the pipeline, and owns everything that touches files or processes.

mod backend;
pub mod bench;
mod cache;
pub mod cpp;
mod error;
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

pub use backend::Backend;
pub use error::Error;
pub use files::{Destination, Inputs};
pub use pipeline::{Compilation, Options, Product, STACK_SIZE};
pub use render::render;
pub use run::Runnable;
pub use timings::Timings;
