//! The messages that a library and the C++ that hosts it pass to each other.
//!
//! A caller opens a message and puts its arguments. The callee takes them, restarts the message and
//! puts its answer, which the caller takes before closing. Messages nest as calls do.

use alloc::string::String;
use alloc::vec::Vec;

use morph_core::native::{self, Native};
use morph_core::{Global, Owned, Str, Value, function, program, string, typed_array};

use crate::stream;

#[derive(Clone, Copy)]
struct Message {
    start: usize,
    next: usize,
}

static BYTES: Global<Vec<u8>> = Global::new(Vec::new());
static MESSAGE: Global<Message> = Global::new(Message { start: 0, next: 0 });
static OUTER_MESSAGES: Global<Vec<Message>> = Global::new(Vec::new());
static SERVER: Global<Value> = Global::new(Value::UNDEFINED);
static CALL_HOST: Global<Option<extern "C" fn(u32)>> = Global::new(None);
/// The host's functions that the library no longer holds. Freeing a cell must run none of its code.
static DEAD_CALLBACKS: Global<Vec<u32>> = Global::new(Vec::new());

struct Callback(u32);

impl Native for Callback {}

impl Drop for Callback {
    fn drop(&mut self) {
        DEAD_CALLBACKS.borrow_mut().push(self.0);
    }
}

/// They last until something is put.
fn take<'a>(length: usize) -> &'a [u8] {
    let Message { start, next } = MESSAGE.get();
    MESSAGE.set(Message { start, next: next + length });
    &BYTES.borrow_mut()[next..next + length]
}

fn put(bytes: &[u8]) {
    BYTES.borrow_mut().extend_from_slice(bytes);
}

fn part_of<'a>(bytes: Value, offset: f64, length: f64) -> &'a mut [u8] {
    &mut typed_array::bytes(bytes)[offset as usize..][..length as usize]
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_host_open() {
    let start = BYTES.borrow_mut().len();
    OUTER_MESSAGES.borrow_mut().push(MESSAGE.get());
    MESSAGE.set(Message { start, next: start });
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_host_restart() {
    let start = MESSAGE.get().start;
    BYTES.borrow_mut().truncate(start);
    MESSAGE.set(Message { start, next: start });
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_host_close() {
    morph_host_restart();
    MESSAGE.set(OUTER_MESSAGES.borrow_mut().pop().unwrap_or(MESSAGE.get()));
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_host_put_number(number: f64) {
    put(&number.to_ne_bytes());
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_host_take_number() -> f64 {
    f64::from_ne_bytes(take(size_of::<f64>()).try_into().unwrap_or_default())
}

/// As its length in bytes, then UTF-8.
#[unsafe(no_mangle)]
pub extern "C" fn morph_host_put_string(text: Str) {
    let text = text.units().to_string_lossy();
    morph_host_put_number(text.len() as f64);
    put(text.as_bytes());
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_host_take_string() -> Owned {
    let text = String::from_utf8_lossy(take(morph_host_take_number() as usize));
    string::check_length(text.len()).map(|()| string::from_str(&text)).unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_host_put_bytes(bytes: Value, offset: f64, length: f64) {
    put(part_of(bytes, offset, length));
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_host_take_bytes(bytes: Value, offset: f64, length: f64) {
    part_of(bytes, offset, length).copy_from_slice(take(length as usize));
}

/// # Safety
/// `length` bytes are readable at `first`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn morph_host_put_memory(first: *const u8, length: f64) {
    if length > 0.0 {
        // SAFETY: the caller's guarantee.
        put(unsafe { core::slice::from_raw_parts(first, length as usize) });
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_host_take_memory(length: f64) -> *const u8 {
    take(length as usize).as_ptr()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_host_take_callback() -> Owned {
    native::create(Callback(morph_host_take_number() as u32))
}

/// Negative if there is none.
#[unsafe(no_mangle)]
pub extern "C" fn morph_host_next_dead_callback() -> f64 {
    DEAD_CALLBACKS.borrow_mut().pop().map_or(-1.0, f64::from)
}

/// # Safety
/// `call_host` is a C function that takes a callback's number, and never unwinds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn morph_host_attach(call_host: *const u8) {
    // SAFETY: the caller's guarantee.
    CALL_HOST
        .set(Some(unsafe { core::mem::transmute::<*const u8, extern "C" fn(u32)>(call_host) }));
}

/// The address that a stack check on this thread must stay above.
#[unsafe(no_mangle)]
pub extern "C" fn morph_host_stack_limit() -> *const u8 {
    program::find_stack_limit() as *const u8
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_host_call(callback: Value) {
    stream::flush();
    if let Some(call_host) = CALL_HOST.get() {
        call_host(native::get::<Callback>(callback).0);
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_host_serve(server: Value) {
    SERVER.set(server.owned().into_raw());
}

/// Has the library answer the open message.
#[unsafe(no_mangle)]
pub extern "C" fn morph_host_enter() {
    function::call(SERVER.get(), Value::UNDEFINED, &[]).unwrap_or_default();
    stream::flush();
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_host_flush() {
    stream::flush();
}
