//! A run of code units of either width.

use alloc::string::String;
use core::cmp::Ordering;
use core::ptr;

/// `==` compares the text, whatever the widths.
#[derive(Clone, Copy, Debug)]
pub enum Units<'a> {
    Latin1(&'a [u8]),
    Wide(&'a [u16]),
}

impl<'a> Units<'a> {
    #[inline]
    pub fn len(self) -> usize {
        match self {
            Self::Latin1(units) => units.len(),
            Self::Wide(units) => units.len(),
        }
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn is_wide(self) -> bool {
        matches!(self, Self::Wide(_))
    }

    #[inline]
    pub fn get(self, index: usize) -> Option<u16> {
        match self {
            Self::Latin1(units) => units.get(index).map(|&unit| unit.into()),
            Self::Wide(units) => units.get(index).copied(),
        }
    }

    /// For an index in bounds.
    #[inline]
    pub fn at(self, index: usize) -> u16 {
        match self {
            Self::Latin1(units) => units[index].into(),
            Self::Wide(units) => units[index],
        }
    }

    #[inline]
    pub fn slice(self, start: usize, end: usize) -> Self {
        match self {
            Self::Latin1(units) => Self::Latin1(&units[start..end]),
            Self::Wide(units) => Self::Wide(&units[start..end]),
        }
    }

    #[inline]
    pub fn iter(self) -> impl DoubleEndedIterator<Item = u16> + ExactSizeIterator + Clone + 'a {
        (0..self.len()).map(move |index| self.at(index))
    }

    /// UTF-8, with U+FFFD for each lone surrogate.
    pub fn to_string_lossy(self) -> String {
        char::decode_utf16(self.iter())
            .map(|point| point.unwrap_or(char::REPLACEMENT_CHARACTER))
            .collect()
    }

    #[inline]
    pub fn compare(self, other: Units<'_>) -> Ordering {
        match (self, other) {
            (Self::Latin1(left), Units::Latin1(right)) => compare_bytes(left, right),
            _ => self.iter().cmp(other.iter()),
        }
    }

    /// What [`crate::Str::hash`] gives for this text.
    #[inline]
    pub fn hash(self) -> u32 {
        let mut state = mix(0, self.len() as u64);
        match self {
            Self::Latin1(units) => {
                let (words, rest) = units.as_chunks::<8>();
                for word in words {
                    state = mix(state, u64::from_le_bytes(*word));
                }
                if !rest.is_empty() {
                    state = mix(state, partial_word(rest));
                }
            }
            Self::Wide(units) => state = units.chunks(8).fold(state, mix_wide),
        }
        ((state >> 32) as u32 ^ state as u32).max(1)
    }

    #[inline]
    pub(super) fn as_ptr(self) -> *const u8 {
        match self {
            Self::Latin1(units) => units.as_ptr(),
            Self::Wide(units) => units.as_ptr().cast(),
        }
    }

    /// # Safety
    /// `target` has room for the units at its width, which is no less than theirs, and lies apart.
    #[inline]
    pub(super) unsafe fn write(self, target: *mut u8, is_wide: bool) {
        // SAFETY: the caller's guarantee.
        unsafe {
            match self {
                Self::Latin1(units) if is_wide => {
                    for (index, &unit) in units.iter().enumerate() {
                        target.cast::<u16>().add(index).write(unit.into());
                    }
                }
                Self::Latin1(units) => copy_bytes(units, target),
                Self::Wide(units) => {
                    ptr::copy_nonoverlapping(units.as_ptr(), target.cast(), units.len())
                }
            }
        }
    }
}

impl PartialEq for Units<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (*self, *other) {
            (Self::Latin1(left), Self::Latin1(right)) => equal_bytes(left, right),
            _ => equal_with_wide(*self, *other),
        }
    }
}

impl Eq for Units<'_> {}

#[inline(never)]
fn equal_with_wide(left: Units<'_>, right: Units<'_>) -> bool {
    match (left, right) {
        (Units::Wide(left), Units::Wide(right)) => left == right,
        _ => left.len() == right.len() && left.iter().eq(right.iter()),
    }
}

/// Most strings are short, and a call to `memcmp` costs more than comparing them.
#[inline]
fn equal_bytes(left: &[u8], right: &[u8]) -> bool {
    match left.len() {
        length if length != right.len() => false,
        0..8 => partial_word(left) == partial_word(right),
        8..=16 => {
            left.first_chunk::<8>() == right.first_chunk()
                && left.last_chunk::<8>() == right.last_chunk()
        }
        _ => left == right,
    }
}

#[inline]
fn compare_bytes(left: &[u8], right: &[u8]) -> Ordering {
    let prefix = |bytes: &[u8]| match bytes.first_chunk() {
        Some(word) => u64::from_be_bytes(*word),
        None => partial_word(bytes).swap_bytes(),
    };
    prefix(left).cmp(&prefix(right)).then_with(|| left.cmp(right))
}

/// Fewer than eight bytes as a little-endian word, read without a loop.
#[inline]
fn partial_word(bytes: &[u8]) -> u64 {
    let length = bytes.len();
    if let (Some(low), Some(high)) = (bytes.first_chunk(), bytes.last_chunk()) {
        let (low, high) = (u32::from_le_bytes(*low), u32::from_le_bytes(*high));
        return u64::from(low) | u64::from(high) << (8 * (length - 4));
    }
    if length == 0 {
        return 0;
    }
    let byte = |index: usize| u64::from(bytes[index]) << (8 * index);
    byte(0) | byte(length / 2) | byte(length - 1)
}

#[inline]
fn mix(state: u64, word: u64) -> u64 {
    let product = u128::from(state ^ word ^ 0x243F_6A88_85A3_08D3) * 0x9E37_79B9_7F4A_7C15;
    (product >> 64) as u64 ^ product as u64
}

/// Agrees with the Latin-1 hash wherever the high bytes are zero.
fn mix_wide(state: u64, units: &[u16]) -> u64 {
    let (mut low, mut high) = (0, 0);
    for (index, &unit) in units.iter().enumerate() {
        low |= u64::from(unit & 0xFF) << (8 * index);
        high |= u64::from(unit >> 8) << (8 * index);
    }
    if high == 0 { mix(state, low) } else { mix(mix(state, low), high) }
}

/// `memcpy`, with short runs done in place as two overlapping moves.
///
/// # Safety
/// `target` has room for the bytes, and lies apart from them.
#[inline]
pub(super) unsafe fn copy_bytes(bytes: &[u8], target: *mut u8) {
    let (source, length) = (bytes.as_ptr(), bytes.len());
    // SAFETY: every move lies within the first `length` bytes of both.
    unsafe {
        let copy_ends = |size: usize| {
            ptr::copy_nonoverlapping(source, target, size);
            ptr::copy_nonoverlapping(source.add(length - size), target.add(length - size), size);
        };
        match length {
            0 => {}
            1..4 => {
                copy_ends(1);
                *target.add(length / 2) = *source.add(length / 2);
            }
            4..8 => copy_ends(4),
            8..16 => copy_ends(8),
            16..=32 => copy_ends(16),
            _ => ptr::copy_nonoverlapping(source, target, length),
        }
    }
}
