//! Morph's host: it drives the pipeline, and owns everything that touches files or processes.

pub mod bench;
mod error;
mod files;
mod link;
pub mod meter;
mod pipeline;
mod render;
mod timings;

pub use error::Error;
pub use files::{Destination, Inputs};
pub use pipeline::{Compilation, Options, Product, STACK_SIZE};
pub use render::render;
pub use timings::Timings;
