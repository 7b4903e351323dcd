//! The table's C symbols. Each takes the native cell that `morph_table_new` made.

use morph_core::{Owned, Value, native};

use super::Table;

#[inline]
fn table<'a>(cell: Value) -> &'a mut Table {
    native::get(cell)
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_table_new() -> Owned {
    native::create(Table::default())
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_table_size(cell: Value) -> i32 {
    table(cell).len() as i32
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_table_get(cell: Value, key: Value) -> Owned {
    table(cell).get(key).unwrap_or_default().owned()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_table_has(cell: Value, key: Value) -> bool {
    table(cell).get(key).is_some()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_table_set(cell: Value, key: Value, value: Value) {
    table(cell).set(key, value);
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_table_delete(cell: Value, key: Value) -> bool {
    table(cell).delete(key)
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_table_clear(cell: Value) {
    table(cell).clear();
}

// Serial numbers cross as `f64`, by way of `i64`, which converts in one instruction.

#[unsafe(no_mangle)]
pub extern "C" fn morph_table_next(cell: Value, after: f64) -> f64 {
    let serial = table(cell).next_serial((after as i64 + 1) as u64);
    serial.map_or(-1.0, |serial| serial as i64 as f64)
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_table_key_at(cell: Value, serial: f64) -> Owned {
    table(cell).entry(serial as i64 as u64).0.owned()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_table_value_at(cell: Value, serial: f64) -> Owned {
    table(cell).entry(serial as i64 as u64).1.owned()
}
