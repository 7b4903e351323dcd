//! What the process asks of the system: clocks, sleep, its folder and its memory.

use alloc::string::String;
use core::ffi::CStr;

use morph_core::{Owned, string};

use crate::stream;

const NANOSECONDS_PER_MILLISECOND: f64 = 1e6;

fn read_clock(clock: libc::clockid_t) -> f64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the call only fills in the time.
    unsafe { libc::clock_gettime(clock, &mut time) };
    time.tv_sec as f64 * 1e3 + time.tv_nsec as f64 / NANOSECONDS_PER_MILLISECOND
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_clock_steady() -> f64 {
    read_clock(libc::CLOCK_MONOTONIC)
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_clock_wall() -> f64 {
    read_clock(libc::CLOCK_REALTIME)
}

/// A signal may end the sleep early.
#[unsafe(no_mangle)]
pub extern "C" fn morph_clock_sleep_until(steady: f64) {
    stream::flush();
    let nanoseconds = (steady * NANOSECONDS_PER_MILLISECOND) as i64 + 1;
    let time = libc::timespec {
        tv_sec: nanoseconds / 1_000_000_000,
        tv_nsec: nanoseconds % 1_000_000_000,
    };
    let remainder = core::ptr::null_mut();
    // SAFETY: the time is valid, and an absolute sleep needs no remainder.
    unsafe { libc::clock_nanosleep(libc::CLOCK_MONOTONIC, libc::TIMER_ABSTIME, &time, remainder) };
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_process_folder() -> Owned {
    let mut path = [0u8; libc::PATH_MAX as usize];
    // SAFETY: the call writes no more than the length that it is given.
    let found = unsafe { libc::getcwd(path.as_mut_ptr().cast(), path.len()) };
    match CStr::from_bytes_until_nul(&path) {
        Ok(path) if !found.is_null() => string::from_str(&String::from_utf8_lossy(path.to_bytes())),
        _ => Owned::UNDEFINED,
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_process_id() -> i32 {
    // SAFETY: the call has no preconditions.
    unsafe { libc::getpid() }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_process_architecture() -> Owned {
    string::from_str(if cfg!(target_arch = "aarch64") { "arm64" } else { "x64" })
}

/// Zero where `/proc` is not mounted.
#[unsafe(no_mangle)]
pub extern "C" fn morph_process_resident_bytes() -> f64 {
    let mut line = [0u8; 128];
    // SAFETY: the read stays within the buffer, and all three calls tolerate a failed `open`.
    let page_size = unsafe {
        let file = libc::open(c"/proc/self/statm".as_ptr(), libc::O_RDONLY | libc::O_CLOEXEC);
        libc::read(file, line.as_mut_ptr().cast(), line.len());
        libc::close(file);
        libc::sysconf(libc::_SC_PAGESIZE)
    };
    let pages = str::from_utf8(&line).ok().and_then(|line| line.split(' ').nth(1)?.parse().ok());
    pages.map_or(0.0, |pages: i64| (pages * page_size) as f64)
}
