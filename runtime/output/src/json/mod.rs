//! `JSON.parse` and `JSON.stringify`, without reviver or replacer.

mod cycle;
pub mod parse;
pub mod quote;
pub mod stringify;
mod syntax_error;
