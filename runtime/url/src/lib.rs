//! `URL` and `URLSearchParams`.
#![no_std]

extern crate alloc;

mod parts;
mod presentation;
mod query;

use alloc::borrow::Cow;
use alloc::string::String;

use morph_bytes::text::to_utf8;
use morph_core::Str;

/// With U+FFFD for each lone surrogate.
fn scalar_text<'a>(text: Str) -> Cow<'a, str> {
    match to_utf8(text.units()) {
        Cow::Borrowed(bytes) => String::from_utf8_lossy(bytes),
        Cow::Owned(bytes) => String::from_utf8_lossy(&bytes).into_owned().into(),
    }
}

/// Every C symbol of this crate, flat.
pub mod exports {
    pub use crate::parts::{
        morph_url_domain, morph_url_is_valid, morph_url_of_path, morph_url_parse, morph_url_part,
        morph_url_set_part,
    };
    pub use crate::presentation::morph_url_enable_printing;
    pub use crate::query::{morph_query_decode, morph_query_parse, morph_query_serialize};
}
