//! Testing sixteen units at once against a superset of a set.

use alloc::vec::Vec;

use crate::set::{Span, UnitSet};

pub const LANES: usize = 16;
const MAX_SPANS: usize = 4;

/// A code unit of Latin-1 or of UTF-16.
pub trait Unit: Copy + Eq + Into<u16> {
    /// Each unit as a byte, with 0xFF for the wider ones.
    fn narrow(block: &[Self; LANES]) -> [u8; LANES];
}

impl Unit for u8 {
    #[inline(always)]
    fn narrow(block: &[u8; LANES]) -> [u8; LANES] {
        *block
    }
}

impl Unit for u16 {
    #[inline(always)]
    fn narrow(block: &[u16; LANES]) -> [u8; LANES] {
        lanes::narrow(block)
    }
}

/// A span in every lane: a byte is in it unless, as signed bytes, `byte + shift > limit`.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct Window {
    shift: [u8; LANES],
    limit: [u8; LANES],
}

pub struct Sieve {
    windows: [Window; MAX_SPANS],
    is_single: bool,
}

/// A few spans of bytes that hold what [`Unit::narrow`] makes of each member.
pub fn covering_spans(set: &UnitSet) -> Vec<Span> {
    let mut spans: Vec<Span> = set.latin1_spans().collect();
    if set.has_wide() || spans.is_empty() {
        spans.push((0xFF, 0xFF));
    }
    while spans.len() > MAX_SPANS {
        let gap = |&index: &usize| spans[index].0 - spans[index - 1].1;
        let nearest = (1..spans.len()).min_by_key(gap).unwrap_or(1);
        spans[nearest - 1].1 = spans.remove(nearest).1;
    }
    spans
}

impl Sieve {
    pub fn new(set: &UnitSet) -> Self {
        let spans = covering_spans(set);
        let windows = core::array::from_fn(|index| {
            let (first, last) = spans[index.min(spans.len() - 1)];
            Window {
                shift: [0x80_u8.wrapping_sub(first as u8); LANES],
                limit: [0x80_u8.wrapping_add((last - first) as u8); LANES],
            }
        });
        Self { windows, is_single: spans.len() == 1 }
    }

    /// One bit for each unit, from the lowest, which is set if it may be a member.
    #[inline(always)]
    pub fn candidates<U: Unit>(&self, block: &[U; LANES]) -> u16 {
        let bytes = U::narrow(block);
        if self.is_single {
            lanes::inside(bytes, &self.windows[..1])
        } else {
            lanes::inside(bytes, &self.windows)
        }
    }
}

/// The indices of the set bits, from the lowest.
#[inline(always)]
pub fn set_bits(mut bits: u16) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(lowest)
    })
}

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod lanes {
    use core::arch::x86_64::{
        __m128i, _mm_add_epi8, _mm_and_si128, _mm_cmpgt_epi8, _mm_movemask_epi8, _mm_packus_epi16,
        _mm_set1_epi8, _mm_set1_epi16, _mm_sub_epi16, _mm_subs_epu16,
    };
    use core::mem::transmute;

    use super::{LANES, Window};

    #[inline(always)]
    pub fn narrow(block: &[u16; LANES]) -> [u8; LANES] {
        // SAFETY: the target has SSE2, and any bits are valid as vectors and as integers.
        unsafe {
            let [low, high] = transmute::<[u16; LANES], [__m128i; 2]>(*block);
            let clamp = |half| _mm_sub_epi16(half, _mm_subs_epu16(half, _mm_set1_epi16(0xFF)));
            transmute::<__m128i, [u8; LANES]>(_mm_packus_epi16(clamp(low), clamp(high)))
        }
    }

    #[inline(always)]
    pub fn inside(bytes: [u8; LANES], windows: &[Window]) -> u16 {
        // SAFETY: the target has SSE2, and any bits are valid as a vector.
        unsafe {
            let vector = |bytes| transmute::<[u8; LANES], __m128i>(bytes);
            let mut outside = _mm_set1_epi8(-1);
            for window in windows {
                let shifted = _mm_add_epi8(vector(bytes), vector(window.shift));
                outside = _mm_and_si128(outside, _mm_cmpgt_epi8(shifted, vector(window.limit)));
            }
            !(_mm_movemask_epi8(outside) as u16)
        }
    }
}

#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
mod lanes {
    use super::{LANES, Window};

    #[inline(always)]
    pub fn narrow(block: &[u16; LANES]) -> [u8; LANES] {
        block.map(|unit| unit.min(0xFF) as u8)
    }

    #[inline(always)]
    pub fn inside(bytes: [u8; LANES], windows: &[Window]) -> u16 {
        let mut bits = 0;
        for window in windows {
            for (lane, byte) in bytes.into_iter().enumerate() {
                let shifted = byte.wrapping_add(window.shift[lane]) as i8;
                bits |= u16::from(shifted <= window.limit[lane] as i8) << lane;
            }
        }
        bits
    }
}
