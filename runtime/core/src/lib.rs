//! The core of the runtime: values, memory, strings, objects and the language's own operations.
//!
//! A [`Value`] is borrowed and an [`Owned`] holds a count. A function that can throw returns a
//! [`Result`], whose `Err` means that an exception is pending; a C symbol ends such a call with
//! `unwrap_or_default()`, since compiled code tests the pending flag and ignores the bits.
//!
//! The runtime serves one thread, and trusts its callers as it trusts compiled code: a `Value` names
//! a live cell, and a handle such as [`Str`] or [`Array`] names a cell of that kind. Unit tests take
//! [`testing::enter`] first.
#![no_std]

extern crate alloc;

pub mod array;
pub mod bigint;
pub mod convert;
pub mod cycles;
pub mod ephemerons;
pub mod error;
pub mod function;
pub mod heap;
mod leaks;
pub mod native;
pub mod number;
pub mod object;
pub mod operators;
pub mod program;
mod release;
mod session;
mod state;
pub mod string;
pub mod symbol;
pub mod testing;
pub mod typed_array;
mod value;

pub use array::Array;
pub use error::{Result, Thrown};
pub use morph_abi as abi;
pub use state::{Global, Root, keep_forever};
pub use string::{Builder, Str, Units};
pub use value::{Owned, Unpacked, Value};

pub mod exports;
