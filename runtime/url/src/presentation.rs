//! What the inspector shows of a `URL` or a `URLSearchParams`, read from their private fields.

use alloc::vec::Vec;

use morph_core::object::private_slot;
use morph_core::{Array, Builder, Owned, Str, Value, native, string};
use morph_inspect::{PRESENTER, quote};

use crate::parts::{NAMES, Parsed, part};
use crate::query;

fn labelled(name: &str, value: Owned) -> (Builder, Owned) {
    let mut label = Builder::new();
    label.push_str(name);
    label.push_str(": ");
    (label, value)
}

fn mapping([name, value]: [Owned; 2]) -> (Builder, Owned) {
    let mut label = Builder::new();
    quote::push_quoted(Str::of(*name).units(), &mut label);
    label.push_str(" => ");
    (label, value)
}

fn present(object: Value) -> Vec<(Builder, Owned)> {
    let parsed = private_slot(object, "#parsedUrl").and_then(native::downcast::<Parsed>);
    match (parsed, private_slot(object, "#searchParams")) {
        (Some(Parsed(url)), Some(parameters)) => {
            let entry = |(number, name)| labelled(name, string::from_str(&part(url, number)));
            let mut entries: Vec<_> = NAMES.into_iter().enumerate().map(entry).collect();
            entries.insert(NAMES.len() - 1, labelled("searchParams", parameters.owned()));
            entries
        }
        (Some(Parsed(url)), None) => {
            query::pairs(url.query().unwrap_or_default().as_bytes()).map(mapping).collect()
        }
        (None, _) => {
            let list = private_slot(object, "#searchPairs").and_then(Value::as_array);
            list.map_or_else(Vec::new, present_list)
        }
    }
}

fn present_list(list: Array) -> Vec<(Builder, Owned)> {
    let pair = |index| [2 * index, 2 * index + 1].map(|place| list.dense_element(place).owned());
    (0..list.len() / 2).map(pair).filter(|[name, _]| name.is_string()).map(mapping).collect()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_url_enable_printing() {
    PRESENTER.install(present);
}
