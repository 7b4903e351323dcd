//! The pending exception, and the errors that the runtime throws.

use morph_abi::{Anchor, Kind, attribute};

use crate::{Builder, Global, Owned, Root, Str, Units, Unpacked, Value};
use crate::{bigint, literal, object, program, string, symbol};

/// Proof that an exception is pending.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Thrown;

pub type Result<T> = core::result::Result<T, Thrown>;

#[unsafe(export_name = "morph_exception_pending")]
static PENDING: Global<bool> = Global::new(false);
static EXCEPTION: Root = Root::new();

#[inline]
pub fn is_pending() -> bool {
    PENDING.get()
}

pub fn throw(exception: Owned) -> Thrown {
    EXCEPTION.set(exception);
    PENDING.set(true);
    Thrown
}

/// Takes the pending exception, or gives `undefined` if there is none.
pub fn catch() -> Owned {
    PENDING.set(false);
    EXCEPTION.replace(Owned::UNDEFINED)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    Error,
    Type,
    Range,
    Syntax,
    Reference,
}

impl ErrorKind {
    fn name_and_prototype(self) -> (&'static str, Anchor) {
        match self {
            Self::Error => ("Error", Anchor::ErrorPrototype),
            Self::Type => ("TypeError", Anchor::TypeErrorPrototype),
            Self::Range => ("RangeError", Anchor::RangeErrorPrototype),
            Self::Syntax => ("SyntaxError", Anchor::SyntaxErrorPrototype),
            Self::Reference => ("ReferenceError", Anchor::ReferenceErrorPrototype),
        }
    }
}

/// Part of a message: `throw_type_error(&[&"Cannot use ", &value])`.
pub trait Piece {
    fn write(&self, message: &mut Builder);
}

impl Piece for &str {
    fn write(&self, message: &mut Builder) {
        message.push_str(self);
    }
}

impl Piece for f64 {
    fn write(&self, message: &mut Builder) {
        message.push_number(*self);
    }
}

impl Piece for Units<'_> {
    fn write(&self, message: &mut Builder) {
        message.push_units(*self);
    }
}

impl Piece for Str {
    fn write(&self, message: &mut Builder) {
        message.push_string(*self);
    }
}

/// As V8's messages show a value, running no code: `text`, `Symbol(id)`, `#<Point>`.
impl Piece for Value {
    fn write(&self, message: &mut Builder) {
        match self.unpack() {
            Unpacked::Undefined => message.push_str("undefined"),
            Unpacked::Null => message.push_str("null"),
            Unpacked::Bool(truth) => message.push_str(if truth { "true" } else { "false" }),
            Unpacked::Number(number) => message.push_number(number),
            Unpacked::String(text) => message.push_string(text),
            Unpacked::Symbol => symbol::write(*self, message),
            Unpacked::BigInt => bigint::to_string(*self).write(message),
            Unpacked::Object => write_object(*self, message),
        }
    }
}

fn write_object(value: Value, message: &mut Builder) {
    let name_of = |function| object::peek(function, literal!("name")).as_string();
    let class_name =
        name_of(object::peek(value, literal!("constructor"))).filter(|name| !name.is_empty());
    let stack = object::peek(value, literal!("stack")).as_string();
    let pieces: &[&dyn Piece] = match (value.kind(), &class_name, &stack) {
        (Some(Kind::Function), ..) => {
            let name = name_of(value).map_or(Units::Latin1(&[]), Str::units);
            return write_all(&[&"function ", &name, &"() { [native code] }"], message);
        }
        (Some(Kind::Array), ..) => &[&"[object Array]"],
        (Some(Kind::TypedArray), Some(name), _) => &[&"[object ", name, &"]"],
        (_, _, Some(stack)) if is_error(value) => &[stack],
        (_, Some(name), _) => &[&"#<", name, &">"],
        _ => &[&"[object Object]"],
    };
    write_all(pieces, message);
}

fn write_all(pieces: &[&dyn Piece], message: &mut Builder) {
    for piece in pieces {
        piece.write(message);
    }
}

/// Whether `Error.prototype` is on the value's chain.
pub fn is_error(value: Value) -> bool {
    value.is_object() && object::inherits_from(value, program::anchor(Anchor::ErrorPrototype))
}

/// An error object with its own `stack` and `message`.
pub fn create(kind: ErrorKind, pieces: &[&dyn Piece]) -> Owned {
    let (name, prototype) = kind.name_and_prototype();
    let mut text = Builder::new();
    text.push_str(name);
    text.push_str(": ");
    let start = text.len();
    write_all(pieces, &mut text);
    text.truncate(string::MAX_LENGTH);
    let stack = string::from_units(text.units());
    let message = Str::of(*stack).substring(start, text.len());
    let error = object::create(program::anchor(prototype));
    object::initialize(*error, literal!("stack"), stack, attribute::METHOD);
    object::initialize(*error, literal!("message"), message, attribute::METHOD);
    error
}

#[cold]
#[inline(never)]
pub fn throw_error(kind: ErrorKind, message: &[&dyn Piece]) -> Thrown {
    throw(create(kind, message))
}

#[cold]
pub fn throw_type_error(message: &[&dyn Piece]) -> Thrown {
    throw_error(ErrorKind::Type, message)
}

#[cold]
pub fn throw_range_error(message: &[&dyn Piece]) -> Thrown {
    throw_error(ErrorKind::Range, message)
}

#[cold]
pub fn throw_syntax_error(message: &[&dyn Piece]) -> Thrown {
    throw_error(ErrorKind::Syntax, message)
}

#[cold]
pub fn throw_stack_overflow() -> Thrown {
    throw_range_error(&[&"Maximum call stack size exceeded"])
}

#[cold]
pub(crate) fn throw_nullish_access(receiver: Value, key: Value, is_write: bool) -> Thrown {
    let (verb, doing) = if is_write { ("set", "setting") } else { ("read", "reading") };
    throw_type_error(&[
        &"Cannot ",
        &verb,
        &" properties of ",
        &receiver,
        &" (",
        &doing,
        &" '",
        &key,
        &"')",
    ])
}

#[cold]
pub(crate) fn throw_not_callable(text: Value, is_construction: bool) -> Thrown {
    let what = if is_construction { "constructor" } else { "function" };
    throw_type_error(&[&text, &" is not a ", &what])
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_throw(exception: Value) {
    throw(exception.owned());
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_catch() -> Owned {
    catch()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_throw_nullish_access(receiver: Value, key: Value, is_write: bool) {
    throw_nullish_access(receiver, key, is_write);
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_throw_not_callable(text: Value, is_construction: bool) {
    throw_not_callable(text, is_construction);
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_throw_uninitialized(name: Value) {
    let message: &[&dyn Piece] = if name.as_string().is_some_and(|name| name.is("this")) {
        &[
            &"Must call super constructor in derived class before accessing 'this' ",
            &"or returning from derived constructor",
        ]
    } else {
        &[&"Cannot access '", &name, &"' before initialization"]
    };
    throw_error(ErrorKind::Reference, message);
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_throw_stack_overflow() {
    throw_stack_overflow();
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_throw_type_error(message: Value) {
    throw_type_error(&[&message]);
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_throw_reference_error(message: Value) {
    throw_error(ErrorKind::Reference, &[&message]);
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_throw_range_error(message: Value) {
    throw_range_error(&[&message]);
}
