//! A backtracking matcher for the common forms of JavaScript's regular expressions, over Latin-1
//! and UTF-16 code units. It declines every other pattern, and every invalid one.
//!
//! It exists because libraries spend more on starting a search than Node spends on a short match.
#![no_std]

extern crate alloc;

mod cases;
mod class;
mod compile;
mod machine;
mod parse;
mod prefilter;
mod program;
mod set;
mod sieve;
mod tree;

pub use cases::Cases;
pub use machine::{ABSENT, Bounds, Scratch, Search};
pub use parse::{Flags, Tables};
pub use program::{Program, Reach};
pub use sieve::Unit;
