//! Signals. A handler only writes the signal's number into a pipe, which the event loop reads.

use core::sync::atomic::AtomicI32;
use core::sync::atomic::Ordering::Relaxed;

use morph_core::Global;

use crate::outcome;

const SIGNAL_COUNT: usize = 32;

static WRITE_END: AtomicI32 = AtomicI32::new(-1);
/// What each signal did before it was caught.
static FORMER: Global<[libc::sighandler_t; SIGNAL_COUNT]> = Global::new([0; SIGNAL_COUNT]);

extern "C" fn note(signal: i32) {
    // SAFETY: `write` is safe in a handler, and the interrupted code gets its `errno` back.
    unsafe {
        let errno = *libc::__errno_location();
        libc::write(WRITE_END.load(Relaxed), [signal as u8].as_ptr().cast(), 1);
        *libc::__errno_location() = errno;
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_signal_open() -> i32 {
    morph_output::prepare_signals();
    let mut ends = [-1; 2];
    // SAFETY: there is room for both descriptors.
    let result = unsafe { libc::pipe2(ends.as_mut_ptr(), libc::O_CLOEXEC | libc::O_NONBLOCK) };
    WRITE_END.store(ends[1], Relaxed);
    if result < 0 { outcome(result) } else { ends[0] }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_signal_catch(signal: i32, is_caught: bool) -> i32 {
    let Some(former) = FORMER.borrow_mut().get_mut(signal as usize) else { return -libc::EINVAL };
    let handler = if is_caught { note as *const () as libc::sighandler_t } else { *former };
    // SAFETY: the handler is `note`, or what was installed before it.
    *former = unsafe { libc::signal(signal, handler) };
    if *former == libc::SIG_ERR { -libc::EINVAL } else { 0 }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_signal_send(process: i32, signal: i32) -> i32 {
    // The signal may end this very process.
    morph_output::flush();
    // SAFETY: the call has no preconditions.
    outcome(unsafe { libc::kill(process, signal) })
}
