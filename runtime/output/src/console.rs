//! One line of `console.log`: the format string, then the remaining values.

use alloc::vec::Vec;

use morph_core::{Array, Builder, Global, Owned, Result, Str, Thrown, Units, Value, error, number};
use morph_inspect::layout::{push_indented, push_spaces};
use morph_inspect::survey::{boxed_primitive, converts_itself, date_time};
use morph_inspect::{Inspector, push_number, push_primitive};
use morph_text::exports::{morph_parse_float, morph_parse_int};

use crate::json::stringify::stringify_for_log;
use crate::stream::Stream;

const GROUP_INDENT: usize = 2;

static INDENT: Global<usize> = Global::new(0);

fn print(descriptor: u32, values: &[Value]) -> Result<()> {
    let mut line = Builder::new();
    let mut used = 0;
    if let [first, arguments @ ..] = values
        && !arguments.is_empty()
        && let Some(format) = first.as_string()
    {
        used = 1 + push_formatted(format.units(), arguments, &mut line)?;
    }
    for (index, &value) in values.iter().enumerate().skip(used) {
        if index > 0 {
            line.push_byte(b' ');
        }
        if value.is_object() {
            line.push_units(Inspector::default().show(value)?.units());
        } else {
            push_primitive(value, &mut line);
        }
    }
    write_line(descriptor, line.units());
    Ok(())
}

fn write_line(descriptor: u32, line: Units<'_>) {
    let mut indented = Builder::new();
    if INDENT.get() > 0 {
        push_spaces(INDENT.get(), &mut indented);
        push_indented(line, INDENT.get(), &mut indented);
    }
    Stream::from_descriptor(descriptor).write_with(|writer| {
        writer.put_text(if indented.is_empty() { line } else { indented.units() });
        writer.put_bytes(b"\n");
    });
}

/// Gives how many of the arguments it used.
fn push_formatted(format: Units<'_>, arguments: &[Value], line: &mut Builder) -> Result<usize> {
    let percent = u16::from(b'%');
    let (mut used, mut copied, mut position) = (0, 0, 0);
    while position + 1 < format.len() {
        if format.at(position) != percent {
            position += 1;
            continue;
        }
        let letter = format.at(position + 1).min(0xFF) as u8;
        if letter == b'%' {
            line.push_units(format.slice(copied, position + 1));
            copied = position + 2;
        } else if b"sdifjoOc".contains(&letter) && used < arguments.len() {
            line.push_units(format.slice(copied, position));
            push_converted(letter, arguments[used], line)?;
            used += 1;
            copied = position + 2;
        }
        position += 2;
    }
    line.push_units(format.slice(copied, format.len()));
    Ok(used)
}

fn push_converted(letter: u8, value: Value, line: &mut Builder) -> Result<()> {
    let mut inspector = match letter {
        b'o' => Inspector::with_hidden(4),
        b'O' => Inspector::default(),
        b's' if value.is_object() && !converts_itself(value, &["toString"]) => {
            Inspector::with_depth(0)
        }
        b's' if value.is_object() => return Err(throw_needs_program("%s", "String")),
        b's' => {
            push_primitive(value, line);
            return Ok(());
        }
        b'j' => return stringify_for_log(value, line),
        b'c' => return Ok(()),
        _ => return push_numeric(letter, value, line),
    };
    line.push_units(inspector.show(value)?.units());
    Ok(())
}

fn push_numeric(letter: u8, value: Value, line: &mut Builder) -> Result<()> {
    if value.is_bigint() && letter != b'f' {
        push_primitive(value, line);
        return Ok(());
    }
    let primitive = if !value.is_object() {
        value
    } else if value.is_array()
        || value.is_typed_array()
        || converts_itself(value, &["toString", "valueOf"])
    {
        return Err(throw_needs_program("%d, %i or %f", "Number"));
    } else if let Some(time) = date_time(value).filter(|_| letter == b'd') {
        Value::number(time)
    } else {
        boxed_primitive(value).unwrap_or_default()
    };
    let parsed = if letter == b'd' {
        match primitive {
            Value::NULL | Value::FALSE => 0.0,
            Value::TRUE => 1.0,
            _ => primitive.as_number().map_or_else(
                || as_text(primitive).map(|text| number::parse(Str::of(*text).units())),
                Ok,
            )?,
        }
    } else {
        let text = as_text(primitive)?;
        if letter == b'i' {
            morph_parse_int(Str::of(*text), 0)
        } else {
            morph_parse_float(Str::of(*text))
        }
    };
    push_number(parsed, line);
    Ok(())
}

/// `ToString` of a primitive, which here takes symbols too.
fn as_text(primitive: Value) -> Result<Owned> {
    let mut text = Builder::new();
    error::Piece::write(&primitive, &mut text);
    text.finish()
}

/// Analysis counts on logging never calling the program.
#[cold]
pub fn throw_needs_program(directive: &str, conversion: &str) -> Thrown {
    let problem = " with an object that converts itself is not supported yet; pass ";
    error::throw_type_error(&[&"Logging ", &directive, &problem, &conversion, &"(value) instead"])
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_console_text(descriptor: u32, text: Str) {
    write_line(descriptor, text.units());
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_console_line(
    descriptor: u32,
    count: u32,
    a: Value,
    b: Value,
    c: Value,
    d: Value,
    e: Value,
    f: Value,
) {
    print(descriptor, &[a, b, c, d, e, f][..count as usize]).unwrap_or_default();
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_console_list(descriptor: u32, values: Array) {
    let values: Vec<Value> =
        (0..values.len()).map(|index| values.dense_element(index).filled()).collect();
    print(descriptor, &values).unwrap_or_default();
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_console_group(opens: bool) {
    let indent = INDENT.get();
    INDENT.set(if opens { indent + GROUP_INDENT } else { indent.saturating_sub(GROUP_INDENT) });
}
