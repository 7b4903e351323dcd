//! Symbols that programs make, and the registry of `Symbol.for`.

use morph_core::{Owned, Root, Value, native, symbol};

use crate::Table;

/// A table from descriptions to symbols, once there is one.
static REGISTRY: Root = Root::new();

#[unsafe(no_mangle)]
pub extern "C" fn morph_symbol_new(description: Value) -> Owned {
    symbol::create(description)
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_symbol_description(value: Value) -> Owned {
    symbol::description(value).owned()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_symbol_for(description: Value) -> Owned {
    if REGISTRY.get().is_undefined() {
        REGISTRY.set(native::create(Table::default()));
    }
    let registry = native::get::<Table>(REGISTRY.get());
    if let Some(known) = registry.get(description) {
        return known.owned();
    }
    let created = symbol::create(description);
    registry.set(description, *created);
    created
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_symbol_is_registered(value: Value) -> bool {
    let registry = Table::of(REGISTRY.get());
    registry.and_then(|registry| registry.get(symbol::description(value))) == Some(value)
}
