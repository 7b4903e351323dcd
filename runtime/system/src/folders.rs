//! The names in folders.

use alloc::vec::Vec;
use core::ffi::{CStr, c_char};
use core::mem::MaybeUninit;

use morph_bytes::text::{self, Encoding};
use morph_core::{Owned, Value, array, string};
use rustix::fs::{self, AtFlags, CWD, FileType, Mode, OFlags, RawDir};
use rustix::io::{Errno, Result};

use crate::status::leave_figures;
use crate::{negative, outcome, path};

/// A type is passed as a mode's bits, shifted down by this much.
const TYPE_SHIFT: u32 = 12;

/// No name is too long for a string.
fn name_text(name: &[u8], encoding: i32) -> Owned {
    text::decode(name, Encoding::of(encoding)).unwrap_or_default()
}

fn name_or_errno(name: Result<&[u8]>, encoding: i32) -> Owned {
    name.map_or_else(|error| Owned::number(negative(error).into()), |it| name_text(it, encoding))
}

fn entries(folder: Value) -> Result<Vec<(Vec<u8>, u8)>> {
    let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC;
    let folder = fs::open(&*path(folder), flags, Mode::empty())?;
    let mut room = [MaybeUninit::uninit(); 32 << 10];
    let mut reader = RawDir::new(&folder, &mut room);
    let mut entries = Vec::new();
    while let Some(entry) = reader.next() {
        let entry = entry?;
        let name = entry.file_name();
        if name == c"." || name == c".." {
            continue;
        }
        // Some file systems keep no types in their folders.
        let mode = match entry.file_type() {
            FileType::Unknown => fs::statat(&folder, name, AtFlags::SYMLINK_NOFOLLOW)?.st_mode,
            known => known.as_raw_mode(),
        };
        entries.push((name.to_bytes().to_vec(), (mode >> TYPE_SHIFT) as u8));
    }
    entries.sort_unstable();
    Ok(entries)
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_folder_list(folder: Value, encoding: i32) -> Owned {
    match entries(folder) {
        Ok(entries) => {
            let types: Vec<u8> = entries.iter().map(|&(_, kind)| kind).collect();
            let names = entries.iter().map(|(name, _)| name_text(name, encoding));
            array::from_values(names.chain([string::from_latin1(&types)]))
        }
        Err(error) => {
            leave_figures(&[negative(error).into()]);
            array::create(0)
        }
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_folder_make(folder: Value, mode: u32) -> i32 {
    outcome(fs::mkdir(&*path(folder), Mode::from_raw_mode(mode)))
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_folder_remove(name: Value, is_folder: bool) -> i32 {
    let flags = if is_folder { AtFlags::REMOVEDIR } else { AtFlags::empty() };
    outcome(fs::unlinkat(CWD, &*path(name), flags))
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_folder_rename(from: Value, to: Value) -> i32 {
    outcome(fs::rename(&*path(from), &*path(to)))
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_folder_link(target: Value, name: Value, is_symbolic: bool) -> i32 {
    let (target, name) = (&*path(target), &*path(name));
    outcome(if is_symbolic { fs::symlink(target, name) } else { fs::link(target, name) })
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_folder_read_link(link: Value, encoding: i32) -> Owned {
    let target = fs::readlink(&*path(link), Vec::new());
    name_or_errno(target.as_ref().map(|it| it.to_bytes()).map_err(|&error| error), encoding)
}

fn terminated(name: Value) -> Vec<u8> {
    [&*path(name), &[0][..]].concat()
}

/// # Safety
///
/// `result` is null, with `errno` set, or a C string.
unsafe fn found<'a>(result: *const c_char) -> Result<&'a [u8]> {
    // SAFETY: the caller vouches for the string, and the thread's `errno` is always readable.
    unsafe {
        if result.is_null() {
            return Err(Errno::from_raw_os_error(*libc::__errno_location()));
        }
        Ok(CStr::from_ptr(result).to_bytes())
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_folder_make_temporary(template: Value, encoding: i32) -> Owned {
    let mut name = terminated(template);
    // SAFETY: the call rewrites the end of a C string in place, and gives it back or null.
    name_or_errno(unsafe { found(libc::mkdtemp(name.as_mut_ptr().cast())) }, encoding)
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_folder_real_path(file: Value, encoding: i32) -> Owned {
    let (name, mut real) = (terminated(file), [0; libc::PATH_MAX as usize]);
    // SAFETY: the call reads a C string, and writes one of at most `PATH_MAX` bytes or gives null.
    let result = unsafe { found(libc::realpath(name.as_ptr().cast(), real.as_mut_ptr())) };
    name_or_errno(result, encoding)
}
