//! Regular expressions. `morph_matcher` runs the common patterns, and `general` the others.

pub mod escape;
mod general;
pub mod matches;
pub mod pattern;
mod subject;
#[cfg(test)]
mod tests;
