//! Concatenation in amortised constant time.
//!
//! A short result is copied. A longer one goes into a buffer with room to spare, and a string that
//! ends where its buffer's used part ends is extended in place, under a new view. Whatever would mean
//! copying a long operand (prepending, or a second extension of one string) makes a rope.

use alloc::vec::Vec;
use core::mem::MaybeUninit;

use morph_abi::Kind;
use morph_abi::string_flag::{INTERNED, ROPE, WIDE};

use super::units::copy_bytes;
use super::{
    BUFFER, Builder, HEAD_SIZE, LARGE, LinkedCell, MAX_LENGTH, Str, Units, VIEW, allocate,
    check_length, from_latin1, view,
};
use crate::number::Digits;
use crate::{Owned, Result, Value, convert, heap, program, release};

/// What fits in a small cell, as Latin-1.
const SHORT: usize = heap::MAX_SMALL - HEAD_SIZE;
/// The longest operand that is copied, except when its buffer doubles.
const COPY_LIMIT: usize = 512;

#[inline]
fn end_of(string: Str) -> *mut u8 {
    string.cell().units.cast_mut().wrapping_add(string.len() << usize::from(string.is_wide()))
}

fn allocate_buffer(capacity: usize, is_wide: bool) -> Str {
    let buffer = allocate(capacity.min(MAX_LENGTH), is_wide);
    let mut cell = buffer.cell();
    cell.header.word |= BUFFER;
    cell.hash = cell.length;
    cell.length = 0;
    buffer
}

/// The buffer that this string is the last part of, unless a larger one has replaced it.
#[inline]
fn open_buffer(string: Str) -> Option<Str> {
    let buffer = string.has(VIEW).then(|| string.first())?;
    (buffer.has(BUFFER) && end_of(string) == end_of(buffer)).then_some(buffer)
}

#[inline]
fn has_room(buffer: Str, units: Units<'_>) -> bool {
    buffer.len() + units.len() <= buffer.cell().hash as usize
        && (buffer.is_wide() || !units.is_wide())
}

#[inline]
fn push(buffer: Str, units: Units<'_>) {
    debug_assert!(has_room(buffer, units));
    // SAFETY: callers have made sure of the room and the width, and no string views the unused part.
    unsafe { units.write(end_of(buffer), buffer.is_wide()) };
    buffer.cell().length += units.len() as u32;
}

fn rope(left: Owned, right: Owned) -> Owned {
    let word = Kind::String as u32 | ROPE | ((left.word() | right.word()) & WIDE);
    let rope = heap::allocate_cell(size_of::<LinkedCell>(), word);
    let mut cell = rope.cell::<LinkedCell>();
    cell.string.length = (Str::of(*left).len() + Str::of(*right).len()) as u32;
    cell.string.hash = 0;
    cell.string.units = core::ptr::null();
    cell.first = left.into_raw();
    cell.second = right.into_raw();
    Owned::adopt(rope)
}

#[inline]
fn join_flat(left: Units<'_>, right: Units<'_>) -> Owned {
    let is_wide = left.is_wide() || right.is_wide();
    let joined = allocate(left.len() + right.len(), is_wide);
    let target = joined.cell().units.cast_mut();
    // SAFETY: the new string has room for both, at the greater width.
    unsafe {
        left.write(target, is_wide);
        right.write(target.add(left.len() << usize::from(is_wide)), is_wide);
    }
    Owned::adopt(joined.value())
}

/// Neither is empty, and the caller has checked the length.
#[inline]
fn append(left: Str, right: Units<'_>) -> Owned {
    let length = left.len() + right.len();
    if let Some(buffer) = open_buffer(left)
        && has_room(buffer, right)
    {
        push(buffer, right);
        return view(buffer.owned(), left.cell().units, length);
    }
    if length <= SHORT {
        return join_flat(left.units(), right);
    }
    append_elsewhere(left, right)
}

#[inline(never)]
fn append_elsewhere(left: Str, right: Units<'_>) -> Owned {
    if let Some(outgrown) = open_buffer(left) {
        // Only one extension may pay for the copy.
        outgrown.cell().header.word &= !BUFFER;
    } else if left.has(ROPE) && is_cheap_to_extend(left.second()) {
        return rope(left.first().owned(), append(left.second(), right));
    } else if left.has(ROPE) || left.len() > COPY_LIMIT {
        return rope(left.owned(), super::from_units(right));
    }
    let length = left.len() + right.len();
    let buffer = allocate_buffer(2 * length, left.is_wide() || right.is_wide());
    push(buffer, left.units());
    push(buffer, right);
    view(Owned::adopt(buffer.value()), buffer.cell().units, length)
}

fn is_cheap_to_extend(string: Str) -> bool {
    !string.has(ROPE) && (string.len() <= COPY_LIMIT || open_buffer(string).is_some())
}

#[inline]
pub fn concat(left: Str, right: Str) -> Result<Owned> {
    if left.is_empty() {
        return Ok(right.owned());
    }
    if right.is_empty() {
        return Ok(left.owned());
    }
    check_length(left.len() + right.len())?;
    if right.len() > COPY_LIMIT {
        return Ok(rope(left.owned(), right.owned()));
    }
    Ok(append(left, right.units()))
}

/// Joins primitives as strings. It throws for a symbol.
pub fn concat_all(parts: &[Value]) -> Result<Owned> {
    let (head, rest) = match parts.split_first() {
        Some((first, rest)) if first.as_string().is_some_and(|first| first.len() > SHORT / 2) => {
            (first.as_string(), rest)
        }
        _ => (None, parts),
    };
    let mut scratch = [MaybeUninit::uninit(); COPY_LIMIT];
    match (head, join_short(rest, &mut scratch)) {
        (_, None) => join_long(parts),
        (None, Some(text)) => Ok(from_latin1(text)),
        (Some(head), Some([])) => Ok(head.owned()),
        (Some(head), Some(text)) => {
            check_length(head.len() + text.len())?;
            Ok(append(head, Units::Latin1(text)))
        }
    }
}

/// Joins numbers and flat Latin-1 strings in one pass, if they fit.
#[inline]
fn join_short<'a>(parts: &[Value], scratch: &'a mut [MaybeUninit<u8>]) -> Option<&'a [u8]> {
    let mut digits = Digits::new();
    let mut length = 0;
    for part in parts {
        let text = match part.as_number() {
            Some(number) => digits.format(number),
            None => match part.as_string().filter(|string| !string.has(ROPE))?.units() {
                Units::Latin1(text) => text,
                Units::Wide(_) => return None,
            },
        };
        let target = scratch.get_mut(length..length + text.len())?;
        // SAFETY: the target is exactly as long as the text.
        unsafe { copy_bytes(text, target.as_mut_ptr().cast()) };
        length += text.len();
    }
    // SAFETY: the loop has written this many bytes.
    Some(unsafe { core::slice::from_raw_parts(scratch.as_ptr().cast(), length) })
}

/// Copies each run of short parts together, and links the long ones.
#[inline(never)]
fn join_long(parts: &[Value]) -> Result<Owned> {
    let mut joined = super::empty();
    let mut run = Builder::with_capacity(heap::MAX_SMALL);
    for &part in parts {
        if let Some(number) = part.as_number() {
            run.push_number(number);
            continue;
        }
        let part = convert::to_string(part)?;
        if Str::of(*part).len() <= SHORT {
            run.push_string(Str::of(*part));
            continue;
        }
        joined = concat(Str::of(*joined), Str::of(*run.finish()?))?;
        joined = concat(Str::of(*joined), Str::of(*part))?;
        run.clear();
    }
    concat(Str::of(*joined), Str::of(*run.finish()?))
}

/// Turns a rope into a view of one buffer.
#[inline(never)]
pub(super) fn flatten(rope: Str) {
    // A rope that grew at its end is likely to go on, between reads.
    let spare = if rope.second().len() < rope.first().len() { rope.len() / 2 } else { 0 };
    let buffer = allocate_buffer(rope.len() + spare, rope.is_wide());
    let mut pending = Vec::new();
    let mut next = Some(rope);
    while let Some(mut piece) = next {
        while piece.has(ROPE) {
            pending.push(piece.second());
            piece = piece.first();
        }
        push(buffer, piece.units());
        next = pending.pop();
    }
    if spare == 0 {
        buffer.cell().header.word &= !BUFFER;
    }
    let halves = [rope.first(), rope.second()].map(|half| Owned::adopt(half.value()));
    let mut cell = rope.value().cell::<LinkedCell>();
    cell.string.header.word ^= ROPE | VIEW;
    cell.string.units = buffer.cell().units;
    cell.first = buffer.value();
    drop(halves);
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_string_concat(left: Value, right: Value) -> Owned {
    match (left.as_string(), right.as_string()) {
        (Some(left), Some(right)) => concat(left, right),
        _ => concat_all(&[left, right]),
    }
    .unwrap_or_default()
}

/// # Safety
/// `parts` points to `count` values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn morph_string_concat_all(count: u32, parts: *const Value) -> Owned {
    // SAFETY: the caller's guarantee.
    concat_all(unsafe { program::slice(parts, count) }).unwrap_or_default()
}

/// Adds text to a string that nothing will read again, without making another if it has the room.
#[inline]
fn extend(left: Str, right: Units<'_>) -> Option<Owned> {
    let length = left.len() + right.len();
    if left.value().count() != 1
        || release::is_static(left.value())
        || left.has(INTERNED | ROPE | LARGE)
        || left.is_empty()
        || length > MAX_LENGTH
    {
        return None;
    }
    if left.has(VIEW) {
        push(open_buffer(left).filter(|&buffer| has_room(buffer, right))?, right);
    } else if left.is_wide() || right.is_wide() || length > SHORT {
        return None;
    } else if HEAD_SIZE + length <= heap::small_cell_size(left.value()) {
        // SAFETY: the cell has room for both, and `right` is another string's, as this one has one reference.
        unsafe { right.write(end_of(left), false) };
    } else {
        let grown = allocate((2 * length).min(SHORT), false);
        grown.cell().length = 0;
        for part in [left.units(), right] {
            // SAFETY: the new cell has room for both, which are Latin-1.
            unsafe { part.write(end_of(grown), false) };
            grown.cell().length += part.len() as u32;
        }
        return Some(Owned::adopt(grown.value()));
    }
    left.cell().length = length as u32;
    left.cell().hash = 0;
    Some(left.owned())
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_string_append(left: Value, right: Value) -> Owned {
    if let (Some(text), Some(piece)) = (left.as_string(), right.as_string())
        && left != right
        && !piece.has(ROPE)
        && let Some(extended) = extend(text, piece.units())
    {
        return extended;
    }
    morph_string_concat(left, right)
}

/// # Safety
/// `parts` points to `count` values, and there is at least one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn morph_string_append_all(count: u32, parts: *const Value) -> Owned {
    // SAFETY: the caller's guarantee.
    let parts = unsafe { program::slice(parts, count) };
    let mut scratch = [MaybeUninit::uninit(); COPY_LIMIT];
    if let Some(text) = parts[0].as_string().filter(|text| text.value().count() == 1)
        && let Some(tail) = join_short(&parts[1..], &mut scratch)
        && let Some(extended) = extend(text, Units::Latin1(tail))
    {
        return extended;
    }
    concat_all(parts).unwrap_or_default()
}
