//! What `JSON.stringify` says about an object that contains itself, in Node's words.

use morph_core::error::{self, Piece};
use morph_core::{Builder, Thrown, Value};
use morph_inspect::survey::class_name;

/// An object that is being written, and the key (a string or an index) under which it was found.
#[derive(Clone, Copy)]
pub struct Step {
    pub key: Value,
    pub object: Value,
}

fn push_key(key: Value, message: &mut Builder) {
    let pieces: &[&dyn Piece] = match key.as_string() {
        None => &[&"index ", &key],
        Some(name) if name.is_empty() => &[&"<anonymous>"],
        Some(_) => &[&"property '", &key, &"'"],
    };
    pieces.iter().for_each(|piece| piece.write(message));
}

fn push_object(object: Value, message: &mut Builder) {
    message.push_str("object with constructor '");
    match class_name(object) {
        Some(name) => message.push_string(name),
        None => message.push_str("Object"),
    }
    message.push_byte(b'\'');
}

/// `circle` starts with the object that was met again, under `closing_key`.
#[cold]
pub fn throw_circular(circle: &[Step], closing_key: Value) -> Thrown {
    let mut message = Builder::new();
    message.push_str("Converting circular structure to JSON\n    --> starting at ");
    push_object(circle[0].object, &mut message);
    for (index, step) in circle.iter().enumerate().skip(1) {
        if index <= 2 || index == circle.len() - 1 {
            message.push_str("\n    |     ");
            push_key(step.key, &mut message);
            message.push_str(" -> ");
            push_object(step.object, &mut message);
        } else if index == 3 {
            message.push_str("\n    |     ...");
        }
    }
    message.push_str("\n    --- ");
    push_key(closing_key, &mut message);
    error::throw_type_error(&[&message.units(), &" closes the circle"])
}
