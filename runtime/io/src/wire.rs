//! Reading from a descriptor, and the bytes that wait to be written to one.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use morph_bytes::text::to_utf8;
use morph_core::native::{self, Native};
use morph_core::{Owned, Units, Value};

use crate::retry;

/// An outbox that grew beyond this gives its memory back once it is empty.
const KEPT_CAPACITY: usize = 16 << 10;

#[derive(Default)]
pub struct Outbox {
    bytes: Vec<u8>,
    sent: usize,
}

impl Native for Outbox {}

impl Outbox {
    pub fn put(&mut self, bytes: &[u8]) {
        if self.sent > self.bytes.len() / 2 {
            self.bytes.drain(..self.sent);
            self.sent = 0;
        }
        self.bytes.extend_from_slice(bytes);
    }

    pub fn waiting(&self) -> &[u8] {
        &self.bytes[self.sent..]
    }

    pub fn discard(&mut self, count: usize) {
        self.sent += count;
        if self.sent == self.bytes.len() {
            self.sent = 0;
            self.bytes.clear();
            if self.bytes.capacity() > KEPT_CAPACITY {
                self.bytes = Vec::new();
            }
        }
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_outbox_new() -> Owned {
    morph_output::prepare_signals();
    native::create(Outbox::default())
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_outbox_put(outbox: Value, chunk: Value, is_latin1: bool) -> f64 {
    let bytes = match chunk.as_string().map(|text| text.units()) {
        None => Cow::Borrowed(&*morph_bytes::content(chunk)),
        Some(Units::Latin1(units)) if is_latin1 => Cow::Borrowed(units),
        Some(units) if is_latin1 => units.iter().map(|unit| unit as u8).collect(),
        Some(units) => to_utf8(units),
    };
    native::get::<Outbox>(outbox).put(&bytes);
    bytes.len() as f64
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_outbox_send(outbox: Value, descriptor: i32) -> f64 {
    let outbox = native::get::<Outbox>(outbox);
    let bytes = outbox.waiting();
    if !bytes.is_empty() {
        // SAFETY: the bytes are readable.
        match retry(|| unsafe { libc::write(descriptor, bytes.as_ptr().cast(), bytes.len()) }) {
            written @ 0.. => outbox.discard(written as usize),
            error if error == -libc::EAGAIN as isize => {}
            error => return error as f64,
        }
    }
    outbox.waiting().len() as f64
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_io_read(descriptor: i32, view: Value) -> i32 {
    let target = morph_bytes::content(view);
    // SAFETY: the call writes no more than the length that it is given.
    retry(|| unsafe { libc::read(descriptor, target.as_mut_ptr().cast(), target.len()) }) as i32
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_io_close(descriptor: i32) {
    crate::close(descriptor);
}
