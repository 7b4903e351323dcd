//! What the running program handed over at its start, and the ways to end it abruptly.

use core::ffi::{CStr, c_char};
use core::ptr::null;

use morph_abi::{Anchor, ProgramDescriptor};

use crate::{Global, Result, Value, error, heap, object, string};

pub const LEAK_STATUS: i32 = 97;
/// What a shell reports for Node, which aborts.
pub const OUT_OF_MEMORY_STATUS: i32 = 134;
pub const INTERNAL_ERROR_STATUS: i32 = 70;

/// Room below the limit for code that does not check: the runtime, libc, non-recursive functions.
const STACK_MARGIN: usize = 256 << 10;
/// How much of an unlimited stack runaway recursion may fill.
const MAX_STACK: usize = 64 << 20;

#[unsafe(export_name = "morph_stack_limit")]
static STACK_LIMIT: Global<usize> = Global::new(0);

static PROGRAM: Global<*const ProgramDescriptor> = Global::new(null());
static ANCHORS: Global<&[Value]> = Global::new(&[]);
static ARGUMENTS: Global<&[*const c_char]> = Global::new(&[]);

/// A slice that compiled code passed, whose address may be null if it is empty.
///
/// # Safety
/// `count` items are readable at `first` for as long as the slice is used.
#[inline]
pub unsafe fn slice<'a, T>(first: *const T, count: u32) -> &'a [T] {
    // SAFETY: the caller's guarantee.
    if count == 0 { &[] } else { unsafe { core::slice::from_raw_parts(first, count as usize) } }
}

/// # Safety
/// The arguments are `main`'s, and the descriptor with all that it points to outlives the run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn morph_start(
    argument_count: i32,
    arguments: *const *const c_char,
    program: *const ProgramDescriptor,
) {
    heap::retain_large_blocks();
    STACK_LIMIT.set(find_stack_limit());
    // SAFETY: the caller's guarantee.
    unsafe {
        ARGUMENTS.set(slice(arguments, argument_count as u32));
        install(&*program);
    }
}

pub(crate) fn install(program: &'static ProgramDescriptor) {
    PROGRAM.set(program);
    string::install_unit_strings();
    // SAFETY: the descriptor's tables have the lengths that it states.
    unsafe {
        ANCHORS.set(slice(program.anchors.cast(), Anchor::ALL.len() as u32));
        object::shape::install(slice(program.shapes, program.shape_count));
    }
}

fn descriptor() -> Option<&'static ProgramDescriptor> {
    // SAFETY: it is null, or what `install` received.
    unsafe { PROGRAM.get().as_ref() }
}

pub(crate) fn literals() -> &'static [Value] {
    // SAFETY: the descriptor's tables have the lengths that it states.
    descriptor()
        .map_or(&[], |program| unsafe { slice(program.literals.cast(), program.literal_count) })
}

pub(crate) fn statics() -> &'static [Value] {
    // SAFETY: the descriptor's tables have the lengths that it states.
    descriptor()
        .map_or(&[], |program| unsafe { slice(program.statics.cast(), program.static_count) })
}

#[inline]
pub fn anchor(anchor: Anchor) -> Value {
    ANCHORS.get().get(anchor as usize).copied().unwrap_or_default()
}

/// The command line, starting with the program's own name.
pub fn arguments() -> impl ExactSizeIterator<Item = &'static CStr> {
    // SAFETY: `main`'s arguments are C strings that last for the run.
    ARGUMENTS.get().iter().map(|&argument| unsafe { CStr::from_ptr(argument) })
}

#[inline(always)]
fn stack_pointer() -> usize {
    let marker = 0u8;
    &raw const marker as usize
}

/// Recursive code calls this at each level. It throws `RangeError` when the stack is nearly full.
#[inline]
pub fn check_stack() -> Result<()> {
    if stack_pointer() < STACK_LIMIT.get() { Err(error::throw_stack_overflow()) } else { Ok(()) }
}

pub fn find_stack_limit() -> usize {
    let here = stack_pointer();
    let bottom = main_stack_bottom(here).or_else(thread_stack_bottom).unwrap_or(0);
    let room = (here - bottom).min(MAX_STACK);
    here - room + STACK_MARGIN.min(room / 4)
}

/// Asking the thread library about the main thread would make it parse `/proc/self/maps`.
fn main_stack_bottom(here: usize) -> Option<usize> {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: both calls only read the process's state. The kernel puts the executable's name at the
    // very top of the main stack.
    let top = unsafe {
        libc::getrlimit(libc::RLIMIT_STACK, &mut limit);
        libc::getauxval(libc::AT_EXECFN) as usize
    };
    let bottom = top.saturating_sub((limit.rlim_cur as usize).min(MAX_STACK));
    (bottom..top).contains(&here).then_some(bottom)
}

fn thread_stack_bottom() -> Option<usize> {
    let mut attributes = core::mem::MaybeUninit::uninit();
    let (mut bottom, mut size) = (core::ptr::null_mut(), 0);
    // SAFETY: the attributes are read and destroyed only after they were filled in.
    unsafe {
        if libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) != 0 {
            return None;
        }
        libc::pthread_attr_getstack(attributes.as_ptr(), &mut bottom, &mut size);
        libc::pthread_attr_destroy(attributes.as_mut_ptr());
    }
    Some(bottom as usize)
}

static BEFORE_FAILURE: Global<Option<fn()>> = Global::new(None);

/// Names what flushes buffered output when the runtime gives up. It must not allocate.
pub fn before_failure(flush: fn()) {
    BEFORE_FAILURE.set(Some(flush));
}

/// Writes to standard error, unbuffered and without allocating, after what the program printed.
pub fn write_error(bytes: &[u8]) {
    if let Some(flush) = BEFORE_FAILURE.borrow_mut().take() {
        flush();
    }
    // SAFETY: the bytes are readable. Nothing is left to do if the write fails.
    unsafe { libc::write(libc::STDERR_FILENO, bytes.as_ptr().cast(), bytes.len()) };
}

/// Ends a line on standard error with this text, and the process with this status.
#[cold]
pub fn fail(message: &[u8], status: i32) -> ! {
    write_error(message);
    write_error(b"\n");
    // SAFETY: ending the process has no preconditions.
    unsafe { libc::_exit(status) }
}
