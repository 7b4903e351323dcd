//! Calling compiled functions.

use alloc::vec::Vec;

use morph_abi::{Anchor, FunctionCell, shape_flag};

use crate::object::access::get_keyed;
use crate::object::key::Key;
use crate::object::shape::{Shape, source_text};
use crate::{
    Array, Builder, Owned, Result, Thrown, Value, error, literal, object, program, string,
};

/// The [`shape_flag`]s of a function, and zero for any other value.
#[inline]
pub fn flags(value: Value) -> u8 {
    if value.is_function() { Shape::of(value).flags } else { 0 }
}

#[inline]
pub fn is_constructor(value: Value) -> bool {
    flags(value) & shape_flag::CONSTRUCTOR != 0
}

#[inline]
fn enter(callee: Value, receiver: Value, new_target: Value, arguments: &[Value]) -> Result<Owned> {
    program::check_stack()?;
    let Some(entry) = callee.cell::<FunctionCell>().entry else {
        return Err(throw_no_entry(callee));
    };
    let (count, first) = (arguments.len() as u32, arguments.as_ptr().cast());
    // SAFETY: every entry has this signature, and borrows `count` arguments.
    let result = unsafe { entry(callee.bits(), receiver.bits(), new_target.bits(), count, first) };
    if error::is_pending() { Err(Thrown) } else { Ok(Owned::adopt(Value::from_bits(result))) }
}

#[cold]
fn throw_no_entry(callee: Value) -> Thrown {
    let name = Shape::of(callee).name;
    let ending = "' out as never called. This is a fault in Morph; build with --no-infer";
    error::throw_type_error(&[&"Morph left the function '", &name, &ending])
}

#[cold]
fn throw_uncallable(callee: Value, text: Value) -> Thrown {
    if !callee.is_function() {
        return error::throw_not_callable(text, false);
    }
    let name = Shape::of(callee).name.as_string().filter(|name| !name.is_empty());
    match name {
        Some(name) => error::throw_type_error(&[
            &"Class constructor ",
            &name,
            &" cannot be invoked without 'new'",
        ]),
        None => error::throw_type_error(&[&"Class constructors cannot be invoked without 'new'"]),
    }
}

#[inline]
fn call_named(callee: Value, receiver: Value, arguments: &[Value], text: Value) -> Result<Owned> {
    if !callee.is_function() || flags(callee) & shape_flag::CLASS != 0 {
        return Err(throw_uncallable(callee, text));
    }
    enter(callee, receiver, Value::UNDEFINED, arguments)
}

#[inline]
fn construct_named(
    callee: Value,
    new_target: Value,
    arguments: &[Value],
    text: Value,
) -> Result<Owned> {
    if !is_constructor(callee) {
        return Err(error::throw_not_callable(text, true));
    }
    enter(callee, Value::UNDEFINED, new_target, arguments)
}

/// The caller holds a count of everything it passes, since the callee may overwrite where they came from.
pub fn call(callee: Value, receiver: Value, arguments: &[Value]) -> Result<Owned> {
    call_named(callee, receiver, arguments, callee)
}

pub fn construct(callee: Value, new_target: Value, arguments: &[Value]) -> Result<Owned> {
    construct_named(callee, new_target, arguments, callee)
}

/// The array is fresh and has no holes, so nothing changes it during the call.
fn with_arguments(array: Array, run: impl FnOnce(&[Value]) -> Result<Owned>) -> Result<Owned> {
    if array.is_sparse() {
        return Err(error::throw_stack_overflow());
    }
    match array.values() {
        Some(values) => run(values),
        None => run(&(0..array.len())
            .map(|index| array.dense_element(index).filled())
            .collect::<Vec<_>>()),
    }
}

/// # Safety
/// `arguments` points to `count` values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn morph_call(
    callee: Value,
    receiver: Value,
    count: u32,
    arguments: *const Value,
    text: Value,
) -> Owned {
    // SAFETY: the caller's guarantee.
    call_named(callee, receiver, unsafe { program::slice(arguments, count) }, text)
        .unwrap_or_default()
}

/// # Safety
/// `arguments` points to `count` values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn morph_construct(
    callee: Value,
    new_target: Value,
    count: u32,
    arguments: *const Value,
    text: Value,
) -> Owned {
    // SAFETY: the caller's guarantee.
    construct_named(callee, new_target, unsafe { program::slice(arguments, count) }, text)
        .unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_call_spread(
    callee: Value,
    receiver: Value,
    arguments: Array,
    text: Value,
) -> Owned {
    with_arguments(arguments, |arguments| call_named(callee, receiver, arguments, text))
        .unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_construct_spread(
    callee: Value,
    new_target: Value,
    arguments: Array,
    text: Value,
) -> Owned {
    with_arguments(arguments, |arguments| construct_named(callee, new_target, arguments, text))
        .unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_create_this(new_target: Value) -> Owned {
    crate::cycles::safe_point();
    match get_keyed(new_target, Key::named(literal!("prototype")), new_target) {
        Ok(prototype) if prototype.is_object() => object::create(*prototype),
        Ok(_) => object::create(program::anchor(Anchor::ObjectPrototype)),
        Err(Thrown) => Owned::UNDEFINED,
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_function_text(function: Value) -> Owned {
    let shape = Shape::of(function);
    let source = (shape.birth_word != 0).then(|| source_text(shape.birth_word)).flatten();
    if let Some(source) = source.and_then(|source| str::from_utf8(source).ok()) {
        return string::from_str(source);
    }
    let mut text = Builder::new();
    text.push_str("function ");
    shape.name.as_string().into_iter().for_each(|name| text.push_string(name));
    text.push_str("() { [native code] }");
    text.finish().unwrap_or_default()
}
