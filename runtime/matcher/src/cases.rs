//! Which units are the same letter when case is ignored without a Unicode flag.

use alloc::vec::Vec;
use core::cell::OnceCell;

use crate::set::{Span, UnitSet};

/// The wide gaps between these are ideographs, syllables, surrogates and private use.
const CASED_BLOCKS: [Span; 3] = [(0x80, 0x2FFF), (0xA500, 0xABFF), (0xFB00, 0xFFFF)];

/// Each unit beyond ASCII that has an upper case, with that case. It is listed when first needed.
#[derive(Default)]
pub struct Cases(OnceCell<Vec<(u16, u16)>>);

/// Only another single unit counts, and none in ASCII.
fn upper_case(unit: u16) -> Option<u16> {
    let mut letters = char::from_u32(unit.into())?.to_uppercase();
    let upper = u16::try_from(letters.next()?).ok()?;
    (letters.next().is_none() && upper >= 0x80 && upper != unit).then_some(upper)
}

impl Cases {
    pub const fn new() -> Self {
        Self(OnceCell::new())
    }

    /// Adds the other cases of each member beyond ASCII.
    pub(crate) fn add_to(&self, set: &mut UnitSet) {
        let pairs = self.0.get_or_init(|| {
            let units = CASED_BLOCKS.into_iter().flat_map(|(first, last)| first..=last);
            units.filter_map(|unit| Some((unit, upper_case(unit)?))).collect()
        });
        let upwards = pairs.iter().copied();
        for (from, to) in upwards.clone().chain(upwards.map(|(lower, upper)| (upper, lower))) {
            if set.has(from) {
                set.add((to, to));
            }
        }
    }
}
