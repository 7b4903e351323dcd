//! Percent-encoding.

use morph_core::{Builder, Owned, Str, Units};

const UNRESERVED: &[u8] = b"-_.!~*'()";
/// What gives a whole URI its structure.
const RESERVED: &[u8] = b";/?:@&=+$,#";

/// `undefined` for a lone surrogate.
#[unsafe(no_mangle)]
pub extern "C" fn morph_uri_encode(text: Str, is_whole: bool) -> Owned {
    let mut encoded = Builder::new();
    for point in char::decode_utf16(text.units().iter()) {
        let Ok(point) = point else { return Owned::UNDEFINED };
        for byte in point.encode_utf8(&mut [0; 4]).bytes() {
            let is_structure = is_whole && RESERVED.contains(&byte);
            if byte.is_ascii_alphanumeric() || UNRESERVED.contains(&byte) || is_structure {
                encoded.push_byte(byte);
            } else {
                let digit = |value: u8| b"0123456789ABCDEF"[usize::from(value)];
                encoded.push_latin1(&[b'%', digit(byte >> 4), digit(byte & 0xF)]);
            }
        }
    }
    encoded.finish().unwrap_or_default()
}

fn escaped_byte(text: Units<'_>, position: usize) -> Option<u8> {
    let digit = |offset| char::from_u32(text.get(position + offset)?.into())?.to_digit(16);
    (text.get(position)? == b'%'.into()).then_some((digit(1)? << 4 | digit(2)?) as u8)
}

fn decode(text: Units<'_>, is_whole: bool) -> Option<Builder> {
    let (mut decoded, mut position) = (Builder::new(), 0);
    while let Some(unit) = text.get(position) {
        if unit != b'%'.into() {
            decoded.push_unit(unit);
            position += 1;
            continue;
        }
        let mut bytes = [escaped_byte(text, position)?; 4];
        let length = (bytes[0].leading_ones() as usize).clamp(1, 4);
        for (index, byte) in bytes[..length].iter_mut().enumerate() {
            *byte = escaped_byte(text, position + 3 * index)?;
        }
        if is_whole && RESERVED.contains(&bytes[0]) {
            decoded.push_units(text.slice(position, position + 3));
        } else {
            decoded.push_str(str::from_utf8(&bytes[..length]).ok()?);
        }
        position += 3 * length;
    }
    Some(decoded)
}

/// `undefined` if the text is malformed.
#[unsafe(no_mangle)]
pub extern "C" fn morph_uri_decode(text: Str, is_whole: bool) -> Owned {
    decode(text.units(), is_whole).and_then(|decoded| decoded.finish().ok()).unwrap_or_default()
}
