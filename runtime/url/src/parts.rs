//! A parsed URL, and its parts as the URL Standard names them.

use alloc::borrow::Cow;
use alloc::format;

use morph_core::native::{self, Native};
use morph_core::{Owned, Str, Value, string};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use url::{Url, quirks};

use crate::scalar_text;

/// A part's number is its position here, as in `morphs/node/features/url/url.ts`.
pub const NAMES: [&str; 11] = [
    "href", "origin", "protocol", "username", "password", "host", "hostname", "port", "pathname",
    "search", "hash",
];

/// What a file's URL spells with a percent sign, beyond what the parser does.
const ESCAPED_IN_PATH: &AsciiSet = &{
    let (mut set, mut rest) = (CONTROLS.add(b' '), b"#%?[\\]^|~".as_slice());
    while let [byte, others @ ..] = rest {
        (set, rest) = (set.add(*byte), others);
    }
    set
};

pub struct Parsed(pub Url);

impl Native for Parsed {}

pub fn part(url: &Url, number: usize) -> Cow<'_, str> {
    Cow::Borrowed(match number {
        0 => quirks::href(url),
        1 => return quirks::origin(url).into(),
        2 => quirks::protocol(url),
        3 => quirks::username(url),
        4 => quirks::password(url),
        5 => quirks::host(url),
        6 => quirks::hostname(url),
        7 => quirks::port(url),
        8 => quirks::pathname(url),
        9 => quirks::search(url),
        _ => quirks::hash(url),
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_url_parse(input: Str, base: Value) -> Owned {
    let input = scalar_text(input);
    let url = match base.as_string() {
        Some(base) => Url::parse(&scalar_text(base)).and_then(|base| base.join(&input)),
        None => Url::parse(&input),
    };
    url.map_or_else(|_| native::create(Invalid), |url| native::create(Parsed(url)))
}

/// What the parser gives for text that is no URL.
struct Invalid;

impl Native for Invalid {}

#[unsafe(no_mangle)]
pub extern "C" fn morph_url_is_valid(parsed: Value) -> bool {
    native::downcast::<Parsed>(parsed).is_some()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_url_part(parsed: Value, number: u32) -> Owned {
    string::from_str(&part(&native::get::<Parsed>(parsed).0, number as usize))
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_url_set_part(parsed: Value, number: u32, text: Str) -> bool {
    let (url, text) = (&mut native::get::<Parsed>(parsed).0, &*scalar_text(text));
    match number {
        0 => return quirks::set_href(url, text).is_ok(),
        // The standard ignores an invalid value for any other part.
        2 => _ = quirks::set_protocol(url, text),
        3 => _ = quirks::set_username(url, text),
        4 => _ = quirks::set_password(url, text),
        5 => _ = quirks::set_host(url, text),
        6 => _ = quirks::set_hostname(url, text),
        7 => _ = quirks::set_port(url, text),
        8 => quirks::set_pathname(url, text),
        9 => quirks::set_search(url, text),
        _ => quirks::set_hash(url, text),
    }
    true
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_url_domain(domain: Str, is_for_reading: bool) -> Owned {
    let convert = if is_for_reading { quirks::domain_to_unicode } else { quirks::domain_to_ascii };
    string::from_str(&convert(&scalar_text(domain)))
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_url_of_path(path: Str) -> Owned {
    let path = scalar_text(path);
    string::from_str(&format!("file://{}", utf8_percent_encode(&path, ESCAPED_IN_PATH)))
}
