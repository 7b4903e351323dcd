//! The name and the message that Node gives each error of a system call.

use morph_core::{Owned, string};

/// A line for each error: its number, name and message. As text it needs no relocations.
const ERRORS: &str = include_str!("errors.txt");

fn look_up(errno: i32, column: usize) -> Owned {
    let is_wanted = |line: &&str| line.split(' ').next().map(str::parse) == Some(Ok(errno));
    let cell = ERRORS.lines().find(is_wanted).and_then(|line| line.splitn(3, ' ').nth(column));
    cell.map_or(Owned::UNDEFINED, |cell| string::from_latin1(cell.as_bytes()))
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_errno_name(errno: i32) -> Owned {
    look_up(errno, 1)
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_errno_message(errno: i32) -> Owned {
    look_up(errno, 2)
}
