//! Regular expressions. Only `pattern` knows the engine.

pub mod escape;
pub mod matches;
pub mod pattern;
mod subject;
