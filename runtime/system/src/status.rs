//! The attributes of files.

use morph_core::{Global, Value};
use rustix::fd::BorrowedFd;
use rustix::fs::{self, Access, AtFlags, CWD, Gid, Mode, StatxFlags, Timespec, Timestamps, Uid};

use crate::{descriptor, outcome, path};

/// The figures of the latest query. Reading them one by one spares each query an array.
static FIGURES: Global<[f64; 18]> = Global::new([0.0; 18]);

pub fn leave_figures(figures: &[f64]) {
    FIGURES.borrow_mut()[..figures.len()].copy_from_slice(figures);
}

fn as_descriptor(file: Value) -> Option<BorrowedFd<'static>> {
    file.as_number().map(|number| descriptor(number as i32))
}

fn following(follows: bool) -> AtFlags {
    if follows { AtFlags::empty() } else { AtFlags::SYMLINK_NOFOLLOW }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_file_figure(index: u32) -> f64 {
    FIGURES.borrow_mut()[index as usize]
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_file_status(file: Value, follows: bool) -> i32 {
    let wanted = StatxFlags::BASIC_STATS | StatxFlags::BTIME;
    let status = match as_descriptor(file) {
        Some(file) => fs::statx(file, c"", AtFlags::EMPTY_PATH, wanted),
        None => fs::statx(CWD, &*path(file), following(follows), wanted),
    };
    FIGURES.borrow_mut().fill(0.0);
    outcome(status.map(|status| {
        let numbers: [u64; 10] = [
            fs::makedev(status.stx_dev_major, status.stx_dev_minor),
            status.stx_mode.into(),
            status.stx_nlink.into(),
            status.stx_uid.into(),
            status.stx_gid.into(),
            fs::makedev(status.stx_rdev_major, status.stx_rdev_minor),
            status.stx_blksize.into(),
            status.stx_ino,
            status.stx_size,
            status.stx_blocks,
        ];
        let times = [status.stx_atime, status.stx_mtime, status.stx_ctime, status.stx_btime];
        let times = times.map(|time| [time.tv_sec as f64, time.tv_nsec.into()]);
        leave_figures(&numbers.map(|number| number as f64));
        FIGURES.borrow_mut()[numbers.len()..].copy_from_slice(times.as_flattened());
    }))
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_file_system_status(file: Value) -> i32 {
    outcome(fs::statfs(&*path(file)).map(|status| {
        leave_figures(&[
            status.f_type as f64,
            status.f_bsize as f64,
            status.f_frsize as f64,
            status.f_blocks as f64,
            status.f_bfree as f64,
            status.f_bavail as f64,
            status.f_files as f64,
            status.f_ffree as f64,
        ]);
    }))
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_file_access(file: Value, mode: u32) -> i32 {
    outcome(fs::access(&*path(file), Access::from_bits_retain(mode)))
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_file_set_mode(file: Value, mode: u32) -> i32 {
    let mode = Mode::from_raw_mode(mode);
    outcome(match as_descriptor(file) {
        Some(file) => fs::fchmod(file, mode),
        None => fs::chmod(&*path(file), mode),
    })
}

/// An id of all ones stays as it is.
#[unsafe(no_mangle)]
pub extern "C" fn morph_file_set_owner(file: Value, follows: bool, user: u32, group: u32) -> i32 {
    let user = (user != u32::MAX).then(|| Uid::from_raw(user));
    let group = (group != u32::MAX).then(|| Gid::from_raw(group));
    outcome(match as_descriptor(file) {
        Some(file) => fs::fchown(file, user, group),
        None => fs::chownat(CWD, &*path(file), user, group, following(follows)),
    })
}

/// As in Node, to the microsecond.
fn to_timespec(seconds: f64) -> Timespec {
    let whole = seconds as i64;
    let microseconds = ((seconds - whole as f64) * 1e6) as i64;
    Timespec {
        tv_sec: whole.saturating_add(microseconds.div_euclid(1_000_000)),
        tv_nsec: microseconds.rem_euclid(1_000_000) * 1000,
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_file_set_times(file: Value, follows: bool, read: f64, changed: f64) -> i32 {
    let times =
        Timestamps { last_access: to_timespec(read), last_modification: to_timespec(changed) };
    outcome(match as_descriptor(file) {
        Some(file) => fs::futimens(file, &times),
        None => fs::utimensat(CWD, &*path(file), &times, following(follows)),
    })
}
