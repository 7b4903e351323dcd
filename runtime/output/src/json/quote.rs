//! JSON's string literals.

use morph_core::{Builder, Owned, Str, Units};
use morph_inspect::quote::{LOWER_HEX, push_hex};

const fn each_byte(byte: u8) -> u64 {
    u64::from_ne_bytes([byte; 8])
}

/// Whether the unit cannot stand for itself in a literal.
#[inline]
pub fn is_special(unit: u16) -> bool {
    unit < 0x20 || unit == u16::from(b'"') || unit == u16::from(b'\\')
}

/// How many bytes come before the first special one. It looks at eight at a time.
#[inline]
pub fn plain_length(bytes: &[u8]) -> usize {
    // The lowest byte that is below the limit gets its top bit set, and no byte before it does.
    let below =
        |word: u64, limit: u8| word.wrapping_sub(each_byte(limit)) & !word & each_byte(0x80);
    let (words, rest) = bytes.as_chunks::<8>();
    for (index, word) in words.iter().enumerate() {
        let word = u64::from_le_bytes(*word);
        let special = below(word, 0x20)
            | below(word ^ each_byte(b'"'), 1)
            | below(word ^ each_byte(b'\\'), 1);
        if special != 0 {
            return index * 8 + special.trailing_zeros() as usize / 8;
        }
    }
    words.len() * 8 + rest.iter().take_while(|&&byte| !is_special(byte.into())).count()
}

#[cold]
fn push_escape(unit: u16, text: &mut Builder) {
    text.push_byte(b'\\');
    match unit {
        0x08 => text.push_byte(b'b'),
        0x09 => text.push_byte(b't'),
        0x0A => text.push_byte(b'n'),
        0x0C => text.push_byte(b'f'),
        0x0D => text.push_byte(b'r'),
        0x22 | 0x5C => text.push_unit(unit),
        _ => {
            text.push_byte(b'u');
            push_hex(unit, 4, LOWER_HEX, text);
        }
    }
}

#[inline]
pub fn push_literal(string: Units<'_>, text: &mut Builder) {
    text.push_byte(b'"');
    match string {
        Units::Latin1(mut rest) => loop {
            let (plain, after) = rest.split_at(plain_length(rest));
            text.push_latin1(plain);
            let Some((&special, after)) = after.split_first() else { break };
            push_escape(special.into(), text);
            rest = after;
        },
        Units::Wide(units) => push_wide(units, text),
    }
    text.push_byte(b'"');
}

fn push_wide(units: &[u16], text: &mut Builder) {
    let (mut copied, mut position) = (0, 0);
    for decoded in char::decode_utf16(units.iter().copied()) {
        if decoded.is_err() || is_special(units[position]) {
            text.push_utf16(&units[copied..position]);
            push_escape(units[position], text);
            copied = position + 1;
        }
        position += decoded.map_or(1, char::len_utf16);
    }
    text.push_utf16(&units[copied..]);
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_json_quote(string: Str) -> Owned {
    let mut text = Builder::with_capacity(string.len() + 2);
    push_literal(string.units(), &mut text);
    text.finish().unwrap_or_default()
}
