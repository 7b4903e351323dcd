//! Queries, as lists in which names and values take turns.

use alloc::borrow::Cow;

use morph_bytes::text::{from_utf8, to_utf8};
use morph_core::{Array, Builder, Owned, Str, array, string};

pub fn pairs(query: &[u8]) -> impl Iterator<Item = [Owned; 2]> {
    form_urlencoded::parse(query).map(|(name, value)| [name, value].map(|it| string::from_str(&it)))
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_query_parse(query: Str) -> Owned {
    array::from_values(pairs(&to_utf8(query.units())).flatten())
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_query_serialize(list: Array) -> Owned {
    let mut query = Builder::new();
    for index in 0..list.len() {
        if index > 0 {
            query.push_byte(if index % 2 == 0 { b'&' } else { b'=' });
        }
        let bytes = to_utf8(Str::of(list.dense_element(index)).units());
        form_urlencoded::byte_serialize(&bytes).for_each(|piece| query.push_str(piece));
    }
    query.finish().unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_query_decode(text: Str) -> Owned {
    let bytes = to_utf8(text.units());
    let decoded: Cow<[u8]> = percent_encoding::percent_decode(&bytes).into();
    from_utf8(&decoded).unwrap_or_default()
}
