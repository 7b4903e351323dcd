//! Proxies.
//!
//! To the rest of the runtime a proxy is an object or a function with no public properties and no
//! prototype. So every search fails at it, no cache remembers it, and only the paths for absent
//! properties ask whether they ended at one. The traps themselves are in `proxy/traps.ts`.

use morph_abi::{FunctionCell, Kind, shape_flag};

use super::key::Key;
use super::lookup::lookup;
use super::place::SlotRef;
use super::prototype::prototype_of;
use super::shape::{Layout, LazyShape, Shape};
use crate::{Owned, Result, Value, array, function, heap, program};

const TARGET_OFFSET: u32 = size_of::<FunctionCell>() as u32;
const HANDLER_OFFSET: u32 = TARGET_OFFSET + 8;
const SIZE: u32 = HANDLER_OFFSET + 8;

/// For objects, functions and constructors.
static SHAPES: [LazyShape; 3] = [const { LazyShape::new() }; 3];
/// A static function of the package, and `undefined` until the first proxy is made.
static INTERCEPTOR: crate::Global<Value> = crate::Global::new(Value::UNDEFINED);

/// As `proxy/proxy.ts` numbers them, with their operands.
#[derive(Clone, Copy)]
pub enum Operation {
    /// Key and receiver.
    Get,
    /// Key, value and receiver.
    Set,
    Has,
    HasOwn,
    Delete,
    /// Key, value and attributes.
    Define,
    SetPrototype,
    /// The ancestor to look for.
    InheritsFrom,
    EnumerableKeys,
    /// The object to spread into.
    Spread,
    /// Receiver and arguments.
    Call,
    /// `new.target` and arguments.
    Construct,
    IsArray,
}

#[inline]
fn any_exists() -> bool {
    !INTERCEPTOR.get().is_undefined()
}

#[inline]
pub fn is_proxy(value: Value) -> bool {
    any_exists() && has_flag(value)
}

#[inline(never)]
fn has_flag(value: Value) -> bool {
    value.is_object() && Shape::of(value).flags & shape_flag::PROXY != 0
}

/// `null` once the proxy is revoked.
pub fn target(proxy: Value) -> Value {
    *proxy.at(TARGET_OFFSET)
}

/// The proxy at which a search for a public key from `start` ends, if it does.
#[inline]
pub(crate) fn reached(start: Value, key: Key) -> Option<Value> {
    if any_exists() { search(start, Some(key)) } else { None }
}

#[inline]
pub fn at_end_of_chain(start: Value) -> Option<Value> {
    if any_exists() { search(start, None) } else { None }
}

#[inline(never)]
fn search(mut holder: Value, key: Option<Key>) -> Option<Value> {
    while !has_flag(holder) {
        if holder.is_nullish() || key.is_some_and(|key| lookup(holder, key).is_some()) {
            return None;
        }
        holder = prototype_of(holder);
    }
    (!key.is_some_and(Key::is_private)).then_some(holder)
}

#[inline(never)]
pub fn intercept(operation: Operation, proxy: Value, operands: &[Value]) -> Result<Owned> {
    // A trap may drop the reference through which the search came.
    let proxy = proxy.owned();
    let operand = |index: usize| operands.get(index).copied().unwrap_or_default();
    let number = Value::number((operation as u8).into());
    let arguments = [number, *proxy, operand(0), operand(1), operand(2)];
    function::call(INTERCEPTOR.get(), Value::UNDEFINED, &arguments)
}

/// For the operations that answer with a boolean.
pub fn ask(operation: Operation, proxy: Value, operand: Value) -> Result<bool> {
    Ok(*intercept(operation, proxy, &[operand])? == Value::TRUE)
}

unsafe extern "C" fn enter(
    proxy: u64,
    receiver: u64,
    new_target: u64,
    count: u32,
    first: *const u64,
) -> u64 {
    // SAFETY: an entry's caller lends it `count` arguments.
    let arguments = unsafe { program::slice(first.cast::<Value>(), count) };
    let list = array::from_values(arguments.iter().map(|argument| argument.owned()));
    let (operation, operand) = match Value::from_bits(new_target) {
        Value::UNDEFINED => (Operation::Call, Value::from_bits(receiver)),
        new_target => (Operation::Construct, new_target),
    };
    intercept(operation, Value::from_bits(proxy), &[operand, *list])
        .unwrap_or_default()
        .into_raw()
        .bits()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_proxy_new(target: Value, handler: Value, interceptor: Value) -> Owned {
    if !any_exists() {
        INTERCEPTOR.set(crate::keep_forever(interceptor.owned()));
    }
    let (index, kind, flags) = match function::is_constructor(target) {
        true => (2, Kind::Function, shape_flag::CONSTRUCTOR),
        false if target.is_function() => (1, Kind::Function, 0),
        false => (0, Kind::Object, 0),
    };
    let shape = SHAPES[index].get(|| Layout {
        flags: flags | shape_flag::PROXY,
        extra_offset: core::mem::offset_of!(FunctionCell, extra) as u32,
        spare_offset: SIZE,
        ..Layout::new(kind, SIZE, TARGET_OFFSET)
    });
    let proxy = heap::allocate_cell(SIZE as usize, shape.word);
    let mut head = proxy.cell::<FunctionCell>();
    head.entry = Some(enter);
    head.extra = core::ptr::null_mut();
    *proxy.at(TARGET_OFFSET) = target.owned().into_raw();
    *proxy.at(HANDLER_OFFSET) = handler.owned().into_raw();
    Owned::adopt(proxy)
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_proxy_revoke(proxy: Value) {
    for offset in [TARGET_OFFSET, HANDLER_OFFSET] {
        SlotRef::dynamic(proxy.at::<Value>(offset).as_ptr()).write(Value::NULL.owned());
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_is_proxy(value: Value) -> bool {
    has_flag(value)
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_proxy_target(proxy: Value) -> Owned {
    target(proxy).owned()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_proxy_handler(proxy: Value) -> Owned {
    proxy.at::<Value>(HANDLER_OFFSET).owned()
}
