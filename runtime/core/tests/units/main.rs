//! The core through its public API. Expected texts are what Node 26 gives.

mod arrays;
mod memory;
mod objects;
mod operators;
mod strings;

use morph_core::{Owned, Result, Str, Value, convert, error, literal, object, string};

fn text(value: Value) -> String {
    Str::of(*convert::to_string(value).unwrap()).units().to_string_lossy()
}

fn string(text: &str) -> Owned {
    string::from_str(text)
}

fn number(number: impl Into<f64>) -> Value {
    Value::number(number.into())
}

/// The first line of the pending error.
fn thrown<T>(result: Result<T>) -> String {
    assert!(result.is_err() && error::is_pending());
    text(object::peek(*error::catch(), literal!("stack")))
}

fn keys(object: Value) -> Vec<String> {
    object::own_keys(object).iter().map(|key| text(**key)).collect()
}

/// A seeded xorshift generator.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 >> 11) as usize % bound
    }
}
