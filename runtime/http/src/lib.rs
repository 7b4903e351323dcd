//! Reads HTTP/1 messages from bytes that arrive in any pieces. `httparse` knows the grammar, and this
//! crate knows where a message ends.
#![no_std]

extern crate alloc;

mod head;
mod parser;

use morph_core::{Owned, Str, Value, array, native, string};

use crate::parser::Parser;

fn parser<'a>(cell: Value) -> &'a mut Parser {
    native::get(cell)
}

/// Every C symbol of this crate, flat.
pub mod exports {
    use super::*;

    #[unsafe(no_mangle)]
    pub extern "C" fn morph_http_parser(reads_responses: bool, max_head_size: u32) -> Owned {
        native::create(Parser::new(reads_responses, max_head_size as usize))
    }

    #[unsafe(no_mangle)]
    pub extern "C" fn morph_http_feed(cell: Value, view: Value, count: f64) {
        parser(cell).feed(morph_bytes::range(view, 0.0, count));
    }

    #[unsafe(no_mangle)]
    pub extern "C" fn morph_http_next(cell: Value) -> i32 {
        parser(cell).next().map_or_else(|step| step as i32, |size| size as i32)
    }

    #[unsafe(no_mangle)]
    pub extern "C" fn morph_http_take(cell: Value, view: Value) {
        parser(cell).take(morph_bytes::content(view));
    }

    #[unsafe(no_mangle)]
    pub extern "C" fn morph_http_unread(cell: Value) -> f64 {
        parser(cell).unread().len() as f64
    }

    #[unsafe(no_mangle)]
    pub extern "C" fn morph_http_skip_body(cell: Value) {
        parser(cell).skip_body();
    }

    #[unsafe(no_mangle)]
    pub extern "C" fn morph_http_flags(cell: Value) -> i32 {
        parser(cell).head.flags
    }

    #[unsafe(no_mangle)]
    pub extern "C" fn morph_http_status(cell: Value) -> i32 {
        i32::from(parser(cell).head.status)
    }

    #[unsafe(no_mangle)]
    pub extern "C" fn morph_http_word(cell: Value, index: u32) -> Owned {
        let parser = parser(cell);
        string::from_latin1(parser.text(&parser.head.words[index as usize]))
    }

    #[unsafe(no_mangle)]
    pub extern "C" fn morph_http_fields(cell: Value) -> Owned {
        let parser = parser(cell);
        let fields = parser.head.fields.iter();
        array::from_values(fields.map(|span| string::from_latin1(parser.text(span))))
    }

    #[unsafe(no_mangle)]
    pub extern "C" fn morph_http_is_token(text: Str) -> bool {
        let is_allowed = |unit: u16| match u8::try_from(unit) {
            Ok(byte) => byte.is_ascii_alphanumeric() || b"-!#$%&'*+.^_`|~".contains(&byte),
            Err(_) => false,
        };
        !text.is_empty() && text.units().iter().all(is_allowed)
    }

    #[unsafe(no_mangle)]
    pub extern "C" fn morph_http_is_field_value(text: Str) -> bool {
        text.units().iter().all(|unit| matches!(unit, 0x09 | 0x20..=0x7E | 0x80..=0xFF))
    }
}
