//! A value as Node's messages about an argument of the wrong type show it.

use morph_core::{Builder, Owned, Result, Units, Value, literal};

use crate::survey::{class_name, text_at};
use crate::{Inspector, contains, join, push_primitive, quote};

/// A longer string is cut, to leave room for three dots.
const MAX_STRING_LENGTH: usize = 28;

fn show_string(string: Units<'_>) -> Builder {
    let text = if string.len() > MAX_STRING_LENGTH {
        join(&[&string.slice(0, MAX_STRING_LENGTH - 3), &"..."])
    } else {
        join(&[&string])
    };
    if !contains(text.units(), Units::Latin1(b"'")) {
        return join(&[&"'", &text.units(), &"'"]);
    }
    let mut quoted = join(&[&"\""]);
    quote::push_escaped(text.units(), b'"', &mut quoted);
    quoted.push_byte(b'"');
    quoted
}

fn describe(value: Value) -> Result<Builder> {
    if value.is_function() {
        let name = text_at(value, literal!("name")).map_or(Units::Latin1(b""), |name| name.units());
        return Ok(join(&[&"function ", &name]));
    }
    if value.is_object() {
        return match class_name(value) {
            Some(class) => Ok(join(&[&"an instance of ", &class])),
            None => Inspector::with_depth(-1).show(value),
        };
    }
    let mut shown = Builder::new();
    match value.as_string() {
        Some(string) => shown = show_string(string.units()),
        None => push_primitive(value, &mut shown),
    }
    if value.is_nullish() {
        return Ok(shown);
    }
    let kind = morph_core::operators::morph_type_of(value);
    Ok(join(&[&"type ", &*kind, &" (", &shown.units(), &")"]))
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_inspect_received(value: Value) -> Owned {
    describe(value).and_then(|text| text.finish()).unwrap_or_default()
}
