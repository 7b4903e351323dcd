//! What `JSON.parse` says about text that is not JSON, in Node's words.

use morph_core::{Str, Thrown, error};

/// How much of a long text is shown on each side of an unexpected character.
const CONTEXT: usize = 10;
/// What other values turn into when they are passed by mistake.
const CONVERTED_VALUES: [&str; 4] = ["undefined", "NaN", "Infinity", "[object Object]"];

/// `problem` ends with "in JSON" or "after JSON".
#[cold]
pub fn throw_at(text: Str, position: usize, problem: &str) -> Thrown {
    let units = text.units();
    let (mut line, mut line_start) = (1.0, 0);
    for index in 0..position {
        let unit = units.at(index);
        let starts_pair = unit == 0x0D && index + 1 < position && units.at(index + 1) == 0x0A;
        if matches!(unit, 0x0A | 0x0D) && !starts_pair {
            line += 1.0;
            line_start = index + 1;
        }
    }
    let (position, column) = (position as f64, (position - line_start + 1) as f64);
    error::throw_syntax_error(&[
        &problem,
        &" at position ",
        &position,
        &" (line ",
        &line,
        &" column ",
        &column,
        &")",
    ])
}

/// For a place where nothing in particular was expected.
#[cold]
pub fn throw_unexpected(text: Str, position: usize) -> Thrown {
    let units = text.units();
    match units.get(position).map(u8::try_from) {
        None => return error::throw_syntax_error(&[&"Unexpected end of JSON input"]),
        Some(Ok(b'"')) => return throw_at(text, position, "Unexpected string in JSON"),
        Some(Ok(b'-' | b'0'..=b'9')) => {
            return throw_at(text, position, "Unexpected number in JSON");
        }
        Some(_) => {}
    }
    if CONVERTED_VALUES.iter().any(|converted| text.is(converted)) {
        return error::throw_syntax_error(&[&"\"", &text, &"\" is not valid JSON"]);
    }
    let is_long = units.len() > 2 * CONTEXT;
    let (start, opening) =
        if is_long && position >= CONTEXT { (position - CONTEXT, "...\"") } else { (0, "\"") };
    let (end, closing) = if is_long && position + CONTEXT < units.len() {
        (position + CONTEXT, "\"...")
    } else {
        (units.len(), "\"")
    };
    let (token, excerpt) = (units.slice(position, position + 1), units.slice(start, end));
    error::throw_syntax_error(&[
        &"Unexpected token '",
        &token,
        &"', ",
        &opening,
        &excerpt,
        &closing,
        &" is not valid JSON",
    ])
}
