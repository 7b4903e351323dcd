//! What the process is, and the settings that it inherits.

use morph_core::Value;
use rustix::fs::Mode;
use rustix::process::{self, Pid};

use crate::status::leave_figures;
use crate::{outcome, path};

/// As `morphs/node/features/process/identity.ts` numbers them.
#[unsafe(no_mangle)]
pub extern "C" fn morph_process_identity(which: u32) -> u32 {
    match which {
        0 => process::getuid().as_raw(),
        1 => process::geteuid().as_raw(),
        2 => process::getgid().as_raw(),
        3 => process::getegid().as_raw(),
        _ => Pid::as_raw(process::getppid()) as u32,
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_process_change_folder(folder: Value) -> i32 {
    outcome(process::chdir(&*path(folder)))
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_process_swap_umask(mask: u32) -> u32 {
    process::umask(Mode::from_raw_mode(mask)).bits()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_process_usage() {
    // SAFETY: all zeros is a valid record, and the call only fills it in.
    let usage = unsafe {
        let mut usage: libc::rusage = core::mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &mut usage);
        usage
    };
    let microseconds = |time: libc::timeval| time.tv_sec as f64 * 1e6 + time.tv_usec as f64;
    leave_figures(&[usage.ru_utime, usage.ru_stime].map(microseconds));
}
