//! The Encoding Standard's decoders, for `TextDecoder` where its encoding is not UTF-8.

use alloc::vec;

use encoding_rs::{Decoder, DecoderResult, Encoding};
use morph_core::native::{self, Native};
use morph_core::{Owned, Str, Value, string};

use crate::content;
use crate::text::to_utf8;

struct Decoding(Decoder);

impl Native for Decoding {}

fn encoding_of(label: Str) -> Option<&'static Encoding> {
    Encoding::for_label_no_replacement(&to_utf8(label.units()))
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_decoder_name(label: Str) -> Owned {
    let name = encoding_of(label).map(|encoding| encoding.name().to_ascii_lowercase());
    name.map_or(Owned::UNDEFINED, |name| string::from_str(&name))
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_decoder_new(name: Str) -> Owned {
    let encoding = encoding_of(name).unwrap_or(encoding_rs::UTF_8);
    native::create(Decoding(encoding.new_decoder_without_bom_handling()))
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_decoder_decode(
    decoding: Value,
    view: Value,
    is_last: bool,
    is_strict: bool,
) -> Owned {
    let (Decoding(decoder), bytes) = (native::get(decoding), content(view));
    // A view is too short for the bound to overflow, and with this much room all input is taken.
    let mut units = vec![0; decoder.max_utf16_buffer_length(bytes.len()).unwrap_or_default()];
    let length = if is_strict {
        let (result, _, length) =
            decoder.decode_to_utf16_without_replacement(bytes, &mut units, is_last);
        (result == DecoderResult::InputEmpty).then_some(length)
    } else {
        Some(decoder.decode_to_utf16(bytes, &mut units, is_last).2)
    };
    if is_last || length.is_none() {
        *decoder = decoder.encoding().new_decoder_without_bom_handling();
    }
    let length = length.filter(|&length| string::check_length(length).is_ok());
    length.map_or(Owned::UNDEFINED, |length| string::from_utf16(&units[..length]))
}
