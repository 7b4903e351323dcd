//! The parts of the runtime that the REPL itself uses.

use std::ffi::{c_char, c_int};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use morph_abi::{INTERRUPT, ProgramDescriptor, SessionReport, symbol};

use crate::Error;
use crate::runtime::Runtime;

/// The runtime's stack limit, and what it holds unless an interruption is asked for.
static STACK_LIMIT: OnceLock<(&AtomicUsize, usize)> = OnceLock::new();

/// Makes the running code give up. Any thread may call it, and so may a signal handler.
pub fn interrupt() {
    if let Some((limit, _)) = STACK_LIMIT.get() {
        limit.store(INTERRUPT, Ordering::Relaxed);
    }
}

/// Says whether an interruption was asked for, and lets code run again.
pub fn take_interruption() -> bool {
    STACK_LIMIT
        .get()
        .is_some_and(|(limit, usual)| limit.swap(*usual, Ordering::Relaxed) == INTERRUPT)
}

/// From now on, `SIGINT` interrupts the running code instead of ending the process.
pub fn catch_interruptions() {
    extern "C" fn handle(_: c_int) {
        interrupt();
    }
    // SAFETY: the handler only reads and writes atomics.
    unsafe { libc::signal(libc::SIGINT, handle as *const () as libc::sighandler_t) };
}

pub struct Report {
    /// From [`morph_abi::progress`].
    pub progress: u32,
    /// `None` if no work is scheduled.
    pub delay: Option<Duration>,
    pub text: String,
}

/// Its raw pointers keep it on the session's thread.
#[derive(Clone, Copy)]
pub struct Routines {
    start: unsafe extern "C" fn(c_int, *const *const c_char, *const ProgramDescriptor),
    extend: unsafe extern "C" fn(*const ProgramDescriptor),
    literal: unsafe extern "C" fn(*const u16, u32) -> u64,
    next_shape: extern "C" fn() -> u32,
    enable_cycle_collector: extern "C" fn(),
    throw_type_error: unsafe extern "C" fn(u64),
    catch: extern "C" fn() -> u64,
    release: unsafe extern "C" fn(u64),
    finish: extern "C" fn() -> i32,
    stack_limit: *mut usize,
    report: *const SessionReport,
}

/// # Safety
/// `T` is a pointer, of the type that the symbol has.
unsafe fn find<T>(runtime: &Runtime, name: &str) -> Result<T, Error> {
    let missing = || Error::Internal { phase: "the REPL", detail: format!("no symbol `{name}`") };
    let address = runtime.symbol(name).ok_or_else(missing)?;
    // SAFETY: the caller's guarantee.
    Ok(unsafe { std::mem::transmute_copy(&address) })
}

impl Routines {
    pub fn find(runtime: &Runtime) -> Result<Self, Error> {
        // SAFETY: each field has the type that the runtime gives its symbol.
        unsafe {
            Ok(Self {
                start: find(runtime, "morph_start")?,
                extend: find(runtime, "morph_session_extend")?,
                literal: find(runtime, "morph_session_literal")?,
                next_shape: find(runtime, "morph_session_next_shape")?,
                enable_cycle_collector: find(runtime, "morph_enable_cycle_collector")?,
                throw_type_error: find(runtime, "morph_throw_type_error")?,
                catch: find(runtime, "morph_catch")?,
                release: find(runtime, "morph_release")?,
                finish: find(runtime, "morph_finish")?,
                stack_limit: find(runtime, symbol::STACK_LIMIT)?,
                report: find(runtime, "morph_session_last_report")?,
            })
        }
    }

    /// # Safety
    /// The descriptor is the first piece's, and outlives the run.
    pub unsafe fn start(self, descriptor: *const ProgramDescriptor) {
        // SAFETY: the caller's guarantee; there are no arguments. The limit is an aligned static
        // that the runtime never writes again.
        let limit = unsafe {
            (self.start)(0, std::ptr::null(), descriptor);
            AtomicUsize::from_ptr(self.stack_limit)
        };
        STACK_LIMIT.get_or_init(|| (limit, limit.load(Ordering::Relaxed)));
        (self.enable_cycle_collector)();
    }

    /// # Safety
    /// The piece was lowered for the present `next_shape`, and its descriptor outlives the run.
    pub unsafe fn extend(self, descriptor: *const ProgramDescriptor) {
        // SAFETY: the caller's guarantee.
        unsafe { (self.extend)(descriptor) }
    }

    pub fn literal(self, units: &[u16]) -> u64 {
        // SAFETY: that many units are readable.
        unsafe { (self.literal)(units.as_ptr(), units.len() as u32) }
    }

    pub fn next_shape(self) -> u32 {
        (self.next_shape)()
    }

    pub fn throw(self, message: &str) {
        let message = self.literal(&message.encode_utf16().collect::<Vec<_>>());
        // SAFETY: a literal is a valid dynamic word.
        unsafe { (self.throw_type_error)(message) }
    }

    pub fn discard_exception(self) {
        // SAFETY: `catch` gives an owned word, which is `undefined` if nothing is pending.
        unsafe { (self.release)((self.catch)()) }
    }

    /// Reports a pending exception, and gives the exit status.
    pub fn finish(self) -> i32 {
        (self.finish)()
    }

    pub fn report(self) -> Report {
        // SAFETY: only compiled code changes the report and its text, and none runs now.
        let (report, text) = unsafe {
            let report = &*self.report;
            let length = report.text_length;
            (
                report,
                if length == 0 { &[] } else { std::slice::from_raw_parts(report.text, length) },
            )
        };
        Report {
            progress: report.progress,
            delay: Duration::try_from_secs_f64(report.delay.max(0.0) / 1000.0).ok(),
            text: String::from_utf8_lossy(text).into_owned(),
        }
    }
}
