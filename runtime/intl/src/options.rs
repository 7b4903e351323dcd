//! The `locales` and `options` arguments.

use alloc::string::String;

use icu_locale_core::Locale;
use morph_core::error::{Piece, throw_range_error, throw_type_error};
use morph_core::{Owned, Result, Str, Thrown, Value, convert, object, string};

pub fn throw_unsupported(what: &str, value: &dyn Piece, way_out: &str) -> Thrown {
    throw_range_error(&[&"Morph does not support ", &what, &" '", value, &"' yet; ", &way_out])
}

/// The first locale that is asked for, in lower case.
pub fn requested_locale(locales: Value) -> Result<String> {
    let first = if locales.is_array() {
        object::get(locales, Value::number(0.0))?
    } else {
        locales.owned()
    };
    if first.is_undefined() {
        return Ok("en-us".into());
    }
    let Some(tag) = first.as_string() else {
        return Err(throw_type_error(&[&"Incorrect locale information provided"]));
    };
    let mut tag = tag.units().to_string_lossy();
    tag.make_ascii_lowercase();
    let is_part =
        |part: &[u8]| (1..=8).contains(&part.len()) && part.iter().all(u8::is_ascii_alphanumeric);
    if !tag.as_bytes().split(|&byte| byte == b'-').all(is_part) {
        return Err(throw_invalid_locale());
    }
    // By custom this names no language, and so gets the default.
    Ok(if tag == "default" { "en-us".into() } else { tag })
}

pub fn parsed_locale(locales: Value) -> Result<Locale> {
    Locale::try_from_str(&requested_locale(locales)?).map_err(|_| throw_invalid_locale())
}

pub fn throw_invalid_locale() -> Thrown {
    throw_range_error(&[&"Incorrect locale information provided"])
}

#[derive(Clone, Copy)]
pub struct Options {
    pub object: Value,
    /// The class that errors name.
    pub owner: &'static str,
}

impl Options {
    /// Analysis lets the runtime run getters here, but no conversions.
    pub fn get(self, name: &str) -> Result<Option<Owned>> {
        if self.object.is_undefined() {
            return Ok(None);
        }
        let value = object::get(self.object, *string::from_str(name))?;
        if value.is_object() {
            return Err(throw_unsupported("an object as the option", &name, "pass a primitive"));
        }
        Ok((!value.is_undefined()).then_some(value))
    }

    pub fn flag(self, name: &str) -> Result<Option<bool>> {
        Ok(self.get(name)?.map(|value| convert::truthy(*value)))
    }

    pub fn text(self, name: &str) -> Result<Option<String>> {
        let Some(value) = self.get(name)? else { return Ok(None) };
        Ok(Some(Str::of(*convert::to_string(*value)?).units().to_string_lossy()))
    }

    pub fn choice(self, name: &str, choices: &[&'static str]) -> Result<Option<&'static str>> {
        let Some(text) = self.text(name)? else { return Ok(None) };
        let found = choices.iter().find(|&&choice| choice == text).ok_or_else(|| {
            let (text, owner) = (text.as_str(), self.owner);
            throw_range_error(&[
                &"Value ",
                &text,
                &" out of range for ",
                &owner,
                &" options property ",
                &name,
            ])
        })?;
        Ok(Some(found))
    }

    pub fn count(self, name: &str, least: i32, most: i32) -> Result<Option<i32>> {
        let Some(value) = self.get(name)? else { return Ok(None) };
        let number = convert::to_number(*value)?;
        if (least.into()..=most.into()).contains(&number) {
            Ok(Some(number as i32))
        } else {
            Err(throw_out_of_range(name))
        }
    }

    /// Throws if any of these options is given another value than the one beside it.
    pub fn refuse_changes(self, defaults: &[(&str, &str)]) -> Result<()> {
        for &(name, default) in defaults {
            if self.text(name)?.is_some_and(|text| text != default) {
                return Err(throw_unsupported("the option", &name, "leave it out"));
            }
        }
        Ok(())
    }
}

pub fn throw_out_of_range(name: &str) -> Thrown {
    throw_range_error(&[&name, &" value is out of range."])
}
