//! The contents of files.
//!
//! Standard output is flushed before each read and write. Any descriptor may lead to the same place,
//! and a read may wait for an answer to what was printed.

use alloc::vec::Vec;

use morph_bytes::range;
use morph_bytes::text::{self, Encoding};
use morph_core::{Owned, Value, string};
use rustix::buffer::spare_capacity;
use rustix::event::{PollFd, PollFlags, poll};
use rustix::fd::{AsFd, BorrowedFd, IntoRawFd, OwnedFd};
use rustix::fs::{self, FileType, Mode, OFlags};
use rustix::io::{self, Errno, Result};

use crate::{descriptor, negative, outcome, path};

const READ_STEP: usize = 64 << 10;
/// The bits of `copyFile`'s mode.
const EXCLUSIVE: u32 = 1;
const MUST_CLONE: u32 = 4;

fn open(file: Value, flags: OFlags, mode: u32) -> Result<OwnedFd> {
    io::retry_on_intr(|| fs::open(&*path(file), flags | OFlags::CLOEXEC, Mode::from_raw_mode(mode)))
}

/// Another process may have made an inherited descriptor non-blocking.
fn transfer(
    file: BorrowedFd<'_>,
    readiness: PollFlags,
    mut attempt: impl FnMut() -> Result<usize>,
) -> Result<usize> {
    morph_output::flush();
    loop {
        match attempt() {
            Err(Errno::INTR) => {}
            Err(Errno::AGAIN) if rustix::fd::AsRawFd::as_raw_fd(&file) <= 2 => {
                _ = poll(&mut [PollFd::from_borrowed_fd(file, readiness)], None);
            }
            result => return result,
        }
    }
}

fn count(result: Result<usize>) -> f64 {
    result.map_or_else(|error| negative(error).into(), |count| count as f64)
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_file_open(file: Value, flags: u32, mode: u32) -> i32 {
    open(file, OFlags::from_bits_retain(flags), mode).map_or_else(negative, IntoRawFd::into_raw_fd)
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_file_close(number: i32) -> i32 {
    if number <= 2 {
        morph_output::flush();
    }
    // SAFETY: the runtime owns no descriptor that it gave to the program.
    match unsafe { io::try_close(number) } {
        // Linux has closed it all the same.
        Err(Errno::INTR) => 0,
        result => outcome(result),
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_file_read(number: i32, view: Value, from: f64, to: f64, at: f64) -> f64 {
    let (file, bytes) = (descriptor(number), range(view, from, to));
    count(transfer(file, PollFlags::IN, || {
        if at < 0.0 { io::read(file, &mut *bytes) } else { io::pread(file, &mut *bytes, at as u64) }
    }))
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_file_write(number: i32, view: Value, from: f64, to: f64, at: f64) -> f64 {
    let (file, bytes) = (descriptor(number), range(view, from, to));
    count(transfer(file, PollFlags::OUT, || {
        if at < 0.0 { io::write(file, bytes) } else { io::pwrite(file, bytes, at as u64) }
    }))
}

/// It stops once there are more bytes than any string could hold.
fn read_rest(file: BorrowedFd<'_>) -> Result<Vec<u8>> {
    let limit = 3 * string::MAX_LENGTH;
    // One byte more leaves room for the read that finds the end.
    let mut bytes = Vec::with_capacity((fs::fstat(file)?.st_size as usize).min(limit) + 1);
    while bytes.len() <= limit {
        if bytes.capacity() - bytes.len() == 0 || bytes.capacity() == 1 {
            bytes.reserve(READ_STEP);
        }
        if transfer(file, PollFlags::IN, || io::read(file, spare_capacity(&mut bytes)))? == 0 {
            break;
        }
    }
    Ok(bytes)
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_file_read_text(number: i32, encoding: i32) -> Owned {
    match read_rest(descriptor(number)) {
        Ok(bytes) => text::decode(&bytes, Encoding::of(encoding)).unwrap_or_default(),
        Err(error) => Owned::number(negative(error).into()),
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_file_sync(number: i32, is_data_alone: bool) -> i32 {
    let file = descriptor(number);
    outcome(if is_data_alone { fs::fdatasync(file) } else { fs::fsync(file) })
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_file_truncate(number: i32, length: f64) -> i32 {
    outcome(fs::ftruncate(descriptor(number), length as u64))
}

fn copy_contents(source: BorrowedFd<'_>, target: BorrowedFd<'_>) -> Result<()> {
    // The kernel copies where it can. Whatever it leaves, for whatever reason, is read and written.
    while fs::copy_file_range(source, None, target, None, 1 << 30).is_ok_and(|count| count > 0) {}
    let mut bytes = Vec::with_capacity(READ_STEP);
    while io::retry_on_intr(|| io::read(source, spare_capacity(&mut bytes)))? > 0 {
        while !bytes.is_empty() {
            let written = io::retry_on_intr(|| io::write(target, &bytes))?;
            bytes.drain(..written);
        }
    }
    Ok(())
}

fn copy(from: Value, to: Value, mode: u32) -> Result<()> {
    let source = open(from, OFlags::RDONLY, 0)?;
    let original = fs::fstat(&source)?;
    if FileType::from_raw_mode(original.st_mode) == FileType::Directory {
        return Err(Errno::ISDIR);
    }
    let exclusive = if mode & EXCLUSIVE == 0 { OFlags::empty() } else { OFlags::EXCL };
    let target = open(to, OFlags::WRONLY | OFlags::CREATE | exclusive, original.st_mode)?;
    let existing = fs::fstat(&target)?;
    if (existing.st_dev, existing.st_ino) == (original.st_dev, original.st_ino) {
        return Ok(());
    }
    if FileType::from_raw_mode(existing.st_mode) == FileType::RegularFile {
        fs::ftruncate(&target, 0)?;
        fs::fchmod(&target, Mode::from_raw_mode(original.st_mode))?;
    }
    if mode & MUST_CLONE != 0 {
        return fs::ioctl_ficlone(&target, &source);
    }
    copy_contents(source.as_fd(), target.as_fd())
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_file_copy(from: Value, to: Value, mode: u32) -> i32 {
    outcome(copy(from, to, mode))
}
