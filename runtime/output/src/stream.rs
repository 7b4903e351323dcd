//! Standard output and standard error.
//!
//! The two share one buffer, which holds bytes for one of them at a time, so they keep their order.
//! Only standard output that is no terminal stays buffered between calls. It is flushed when the
//! program ends, when the runtime gives up, and when a signal asks the process to stop.

use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicBool, AtomicUsize};

use morph_core::{Global, Units, program};

const CAPACITY: usize = 32 << 10;
const STOP_SIGNALS: [i32; 3] = [libc::SIGHUP, libc::SIGINT, libc::SIGTERM];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stream {
    Output = 1,
    Error = 2,
}

static BUFFER: Global<[u8; CAPACITY]> = Global::new([0; CAPACITY]);
/// Atomic because the signal handler reads it. It is raised after the bytes are in place.
static LENGTH: AtomicUsize = AtomicUsize::new(0);
static IS_FLUSHING: AtomicBool = AtomicBool::new(false);
/// Whose bytes the buffer holds.
static TARGET: Global<Stream> = Global::new(Stream::Output);
/// `None` before the first write.
static OUTPUT_IS_TERMINAL: Global<Option<bool>> = Global::new(None);
/// A bit for each stream whose reader has gone away.
static BROKEN: Global<u8> = Global::new(0);
static OUTPUT_FAILED: Global<bool> = Global::new(false);

impl Stream {
    pub fn from_descriptor(descriptor: u32) -> Self {
        if descriptor == Self::Error as u32 { Self::Error } else { Self::Output }
    }

    pub fn is_terminal(self) -> bool {
        // SAFETY: the call only asks about a descriptor.
        unsafe { libc::isatty(self as i32) == 1 }
    }

    pub fn is_broken(self) -> bool {
        BROKEN.get() & self as u8 != 0
    }

    /// Everything that `write` puts goes to this stream.
    #[inline]
    pub fn write_with(self, write: impl FnOnce(&mut Writer)) {
        let output_is_terminal = OUTPUT_IS_TERMINAL.get().unwrap_or_else(prepare);
        if TARGET.get() != self {
            flush();
            TARGET.set(self);
        }
        write(&mut Writer(()));
        if self == Self::Error || output_is_terminal {
            flush();
        }
    }
}

/// Only [`Stream::write_with`] makes one.
pub struct Writer(());

impl Writer {
    pub fn put_bytes(&mut self, bytes: &[u8]) {
        if LENGTH.load(Relaxed) + bytes.len() > CAPACITY {
            flush();
            if bytes.len() > CAPACITY {
                return deliver(bytes);
            }
        }
        let length = LENGTH.load(Relaxed);
        BUFFER.borrow_mut()[length..length + bytes.len()].copy_from_slice(bytes);
        LENGTH.store(length + bytes.len(), Release);
    }

    /// As UTF-8, with U+FFFD for each lone surrogate.
    pub fn put_text(&mut self, text: Units<'_>) {
        if let Units::Latin1(bytes) = text
            && bytes.is_ascii()
        {
            return self.put_bytes(bytes);
        }
        let mut chunk = [0; 256];
        let mut length = 0;
        for decoded in char::decode_utf16(text.iter()) {
            if length + char::MAX_LEN_UTF8 > chunk.len() {
                self.put_bytes(&chunk[..length]);
                length = 0;
            }
            length += decoded
                .unwrap_or(char::REPLACEMENT_CHARACTER)
                .encode_utf8(&mut chunk[length..])
                .len();
        }
        self.put_bytes(&chunk[..length]);
    }
}

/// Whatever is about to wait, for a timer or for input, calls this first.
pub fn flush() {
    if IS_FLUSHING.swap(true, Acquire) {
        return;
    }
    deliver(&BUFFER.borrow_mut()[..LENGTH.load(Acquire)]);
    LENGTH.store(0, Release);
    IS_FLUSHING.store(false, Release);
}

/// Whatever writes to a pipe or catches a signal calls this first. `SIGPIPE` is then ignored.
pub fn prepare_signals() {
    OUTPUT_IS_TERMINAL.get().unwrap_or_else(prepare);
}

/// Whether standard output lost bytes, other than to a reader that had gone away.
pub fn output_failed() -> bool {
    OUTPUT_FAILED.get()
}

fn deliver(mut bytes: &[u8]) {
    let descriptor = TARGET.get() as i32;
    while !bytes.is_empty() {
        // SAFETY: the bytes are readable.
        let written = unsafe { libc::write(descriptor, bytes.as_ptr().cast(), bytes.len()) };
        if written >= 0 {
            bytes = &bytes[written as usize..];
            continue;
        }
        // SAFETY: the thread's `errno` is always readable.
        match unsafe { *libc::__errno_location() } {
            libc::EINTR => {}
            libc::EAGAIN => wait_until_writable(descriptor),
            // As in Node, the program goes on when nobody is listening.
            libc::EPIPE => return BROKEN.set(BROKEN.get() | TARGET.get() as u8),
            libc::EBADF => return,
            _ => return OUTPUT_FAILED.set(OUTPUT_FAILED.get() || TARGET.get() == Stream::Output),
        }
    }
}

/// Another process may have made an inherited descriptor non-blocking.
fn wait_until_writable(descriptor: i32) {
    let mut request = libc::pollfd { fd: descriptor, events: libc::POLLOUT, revents: 0 };
    // SAFETY: there is exactly one request.
    unsafe { libc::poll(&mut request, 1, -1) };
}

/// Runs before the first write, and tells whether standard output is a terminal.
#[cold]
fn prepare() -> bool {
    let is_terminal = Stream::Output.is_terminal();
    OUTPUT_IS_TERMINAL.set(Some(is_terminal));
    program::before_failure(flush);
    replace_default_action(libc::SIGPIPE, libc::SIG_IGN);
    if !is_terminal {
        for signal in STOP_SIGNALS {
            replace_default_action(signal, flush_and_stop as *const () as libc::sighandler_t);
        }
    }
    is_terminal
}

fn replace_default_action(signal: i32, handler: libc::sighandler_t) {
    // SAFETY: all zeros is a valid action, and the handlers make only calls that are safe in one.
    unsafe {
        let mut action: libc::sigaction = core::mem::zeroed();
        libc::sigaction(signal, core::ptr::null(), &mut action);
        if action.sa_sigaction == libc::SIG_DFL {
            libc::signal(signal, handler);
        }
    }
}

extern "C" fn flush_and_stop(signal: i32) {
    // SAFETY: these calls are safe in a handler. The alarm ends the process should the flush block.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        libc::alarm(1);
        flush();
        libc::raise(signal);
    }
}
