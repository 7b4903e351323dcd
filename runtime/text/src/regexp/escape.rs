//! Escaping text for use as, or in, the source of a pattern.

use morph_core::number::is_whitespace;
use morph_core::{Builder, Owned, Str, string};

fn push_hex_escape(unit: u16, text: &mut Builder) {
    let (prefix, places) = if unit <= 0xFF { ("\\x", 2) } else { ("\\u", 4) };
    text.push_str(prefix);
    for place in (0..places).rev() {
        text.push_byte(b"0123456789abcdef"[usize::from(unit >> (4 * place) & 15)]);
    }
}

fn line_break_escape(unit: u16) -> Option<&'static str> {
    match unit {
        0x0A => Some("n"),
        0x0D => Some("r"),
        0x2028 => Some("u2028"),
        0x2029 => Some("u2029"),
        _ => None,
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_regexp_printable_source(source: Str) -> Owned {
    if source.is_empty() {
        return string::from_str("(?:)");
    }
    let mut text = Builder::with_capacity(source.len());
    let (mut is_escaped, mut is_in_class) = (false, false);
    for unit in source.units().iter() {
        let is_bare = |byte: u8| !is_escaped && unit == u16::from(byte);
        let line_break = line_break_escape(unit);
        if (line_break.is_some() && !is_escaped) || (is_bare(b'/') && !is_in_class) {
            text.push_byte(b'\\');
        }
        match line_break {
            Some(letters) => text.push_str(letters),
            None => text.push_unit(unit),
        }
        is_in_class = is_bare(b'[') || (is_in_class && !is_bare(b']'));
        is_escaped = is_bare(b'\\');
    }
    if text.len() == source.len() && text.units() == source.units() {
        return source.owned();
    }
    text.finish().unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_regexp_escape(plain: Str) -> Owned {
    let mut text = Builder::with_capacity(plain.len());
    for decoded in char::decode_utf16(plain.units().iter()) {
        let character = match decoded {
            Ok(character) => character,
            Err(lone) => {
                push_hex_escape(lone.unpaired_surrogate(), &mut text);
                continue;
            }
        };
        // A leading letter or digit could continue an escape that stands before it.
        let could_continue = text.is_empty() && character.is_ascii_alphanumeric();
        let is_space = u16::try_from(character).is_ok_and(is_whitespace);
        if "^$\\.*+?()[]{}|/".contains(character) {
            text.push_latin1(&[b'\\', character as u8]);
        } else if ('\t'..='\r').contains(&character) {
            text.push_latin1(&[b'\\', b"tnvfr"[character as usize - '\t' as usize]]);
        } else if could_continue || is_space || ",-=<>#&!%:;@~'`\"".contains(character) {
            push_hex_escape(character as u16, &mut text);
        } else {
            text.push_char(character);
        }
    }
    text.finish().unwrap_or_default()
}
