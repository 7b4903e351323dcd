//! Strings and keys as the inspector shows them.

use morph_core::{Builder, Units};

use crate::layout::push_spaces;
use crate::{Inspector, Style, contains, push_more};

/// A string up to this length stays in one piece, however far it is indented.
const MAX_UNBROKEN_LENGTH: usize = 16;

pub fn push_hex(number: u16, places: u32, alphabet: &[u8; 16], text: &mut Builder) {
    for place in (0..places).rev() {
        text.push_byte(alphabet[usize::from(number >> (4 * place) & 15)]);
    }
}

pub const LOWER_HEX: &[u8; 16] = b"0123456789abcdef";
const UPPER_HEX: &[u8; 16] = b"0123456789ABCDEF";

/// The first kind of quote that needs no escaping.
fn choose_quote(string: Units<'_>) -> u8 {
    let has = |part: &str| contains(string, Units::Latin1(part.as_bytes()));
    if !has("'") {
        b'\''
    } else if !has("\"") {
        b'"'
    } else if !has("`") && !has("${") {
        b'`'
    } else {
        b'\''
    }
}

/// `quote` is the one that must be escaped.
pub fn push_escaped(string: Units<'_>, quote: u8, text: &mut Builder) {
    for decoded in char::decode_utf16(string.iter()) {
        match decoded {
            Ok('\u{8}') => text.push_str("\\b"),
            Ok('\t') => text.push_str("\\t"),
            Ok('\n') => text.push_str("\\n"),
            Ok('\u{C}') => text.push_str("\\f"),
            Ok('\r') => text.push_str("\\r"),
            Ok(control @ ('\0'..='\u{1F}' | '\u{7F}'..='\u{9F}')) => {
                text.push_str("\\x");
                push_hex(control as u16, 2, UPPER_HEX, text);
            }
            Ok(character) => {
                if character == '\\' || character == char::from(quote) {
                    text.push_byte(b'\\');
                }
                text.push_char(character);
            }
            Err(lone) => {
                text.push_str("\\u");
                push_hex(lone.unpaired_surrogate(), 4, LOWER_HEX, text);
            }
        }
    }
}

pub fn push_quoted(string: Units<'_>, text: &mut Builder) {
    let quote = choose_quote(string);
    text.push_byte(quote);
    push_escaped(string, quote, text);
    text.push_byte(quote);
}

impl Inspector {
    pub(super) fn quoted(&self, string: Units<'_>) -> Builder {
        let mut text = Builder::new();
        push_quoted(string, &mut text);
        self.paint(text, Style::Text)
    }

    /// A string that is too long for its line is shown as a sum of its own lines.
    pub(super) fn show_string(&self, string: Units<'_>) -> Builder {
        let length = string.len().min(self.max_string);
        let mut text = Builder::new();
        let mut start = 0;
        let is_too_long =
            length > MAX_UNBROKEN_LENGTH && length + self.indent + 4 > self.line_width;
        if is_too_long && !self.is_tight {
            for end in (1..length).filter(|&end| string.at(end - 1) == u16::from(b'\n')) {
                text.push_units(self.quoted(string.slice(start, end)).units());
                text.push_str(" +\n");
                push_spaces(self.indent + 2, &mut text);
                start = end;
            }
        }
        text.push_units(self.quoted(string.slice(start, length)).units());
        if length < string.len() {
            push_more(string.len() - length, "character", &mut text);
        }
        text
    }
}

/// Whether an enumerable key is shown without quotes.
pub fn is_plain_key(key: Units<'_>) -> bool {
    let bytes = || key.iter().map(|unit| unit.min(0xFF) as u8);
    bytes().next().is_some_and(|first| !first.is_ascii_digit())
        && bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}
