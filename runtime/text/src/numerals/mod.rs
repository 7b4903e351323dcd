//! Numbers as text in the forms that `ToString` and `ToNumber` do not cover.

pub mod decimal;
pub mod parse;
pub mod radix;
