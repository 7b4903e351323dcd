//! Symbols.

use morph_abi::{Kind, PRIVATE_SYMBOL, SymbolCell};

use crate::{Builder, Owned, Value, heap};

/// A fresh symbol. The description is a string or `undefined`.
pub fn create(description: Value) -> Owned {
    let symbol = heap::allocate_cell(size_of::<SymbolCell>(), Kind::Symbol as u32);
    symbol.cell::<SymbolCell>().description = description.owned().into_raw().bits();
    Owned::adopt(symbol)
}

/// A string or `undefined`.
pub fn description(symbol: Value) -> Value {
    debug_assert!(symbol.is_symbol());
    Value::from_bits(symbol.cell::<SymbolCell>().description)
}

/// Whether the value is a `#private` name.
#[inline]
pub fn is_private(value: Value) -> bool {
    value.is_symbol() && value.word() & PRIVATE_SYMBOL != 0
}

/// `Symbol(description)`, or a private name as it is written.
pub fn write(symbol: Value, text: &mut Builder) {
    let (opening, closing) = if is_private(symbol) { ("", "") } else { ("Symbol(", ")") };
    text.push_str(opening);
    if let Some(description) = description(symbol).as_string() {
        text.push_string(description);
    }
    text.push_str(closing);
}
