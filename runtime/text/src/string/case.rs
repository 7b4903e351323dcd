//! Upper and lower case, by Unicode's rules for no particular language.

use alloc::string::String;

use morph_core::{Builder, Owned, Result, Str, Units, string};

#[inline]
fn convert(text: Str, ascii: impl Fn(&u8) -> u8, unicode: fn(&str) -> String) -> Owned {
    match text.units() {
        Units::Latin1(bytes) if bytes.is_ascii() => {
            if bytes.iter().all(|byte| ascii(byte) == *byte) {
                return text.owned();
            }
            string::fill_latin1(bytes.len(), |target| {
                target.iter_mut().zip(bytes).for_each(|(slot, byte)| *slot = ascii(byte));
            })
        }
        units => convert_runs(units, unicode).unwrap_or_default(),
    }
}

/// Converts whole runs, since a final sigma depends on its neighbours. Lone surrogates stay.
fn convert_runs(units: Units<'_>, unicode: fn(&str) -> String) -> Result<Owned> {
    let mut result = Builder::with_capacity(units.len());
    let mut run = String::with_capacity(units.len());
    for decoded in char::decode_utf16(units.iter()) {
        match decoded {
            Ok(character) => run.push(character),
            Err(lone) => {
                result.push_str(&unicode(&run));
                result.push_unit(lone.unpaired_surrogate());
                run.clear();
            }
        }
    }
    result.push_str(&unicode(&run));
    result.finish()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_text_to_lower_case(text: Str) -> Owned {
    convert(text, u8::to_ascii_lowercase, str::to_lowercase)
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_text_to_upper_case(text: Str) -> Owned {
    convert(text, u8::to_ascii_uppercase, str::to_uppercase)
}
