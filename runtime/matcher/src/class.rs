//! Sets of code units, as matching works with them.

use crate::set::UnitSet;
use crate::sieve::{LANES, Sieve, Unit, set_bits};

/// Most runs end sooner than a sieve would answer.
const SHORT_RUN: usize = 8;

pub struct Class {
    latin1: [bool; 256],
    outsiders: Sieve,
    pub members: UnitSet,
}

impl Class {
    pub fn new(members: &UnitSet) -> Self {
        let mut latin1 = [false; 256];
        for (first, last) in members.latin1_spans() {
            latin1[usize::from(first)..=usize::from(last)].fill(true);
        }
        Self { latin1, outsiders: Sieve::new(&members.complement()), members: members.clone() }
    }

    #[inline(always)]
    pub fn has(&self, unit: impl Unit) -> bool {
        let unit: u16 = unit.into();
        match self.latin1.get(usize::from(unit)) {
            Some(&is_member) => is_member,
            None => self.has_wide(unit),
        }
    }

    #[inline(never)]
    fn has_wide(&self, unit: u16) -> bool {
        self.members.overlaps_wide((unit, unit))
    }

    /// Whether a member, or the end of the text, is at the position.
    #[inline(always)]
    pub fn admits(&self, text: &[impl Unit], position: usize) -> bool {
        text.get(position).is_none_or(|&unit| self.has(unit))
    }

    /// Where the members from a position on end.
    #[inline(always)]
    pub fn run_end(&self, text: &[impl Unit], from: usize) -> usize {
        let Some(start) = text.get(from..from + SHORT_RUN) else {
            return self.short_run_end(text, from);
        };
        match start.iter().position(|&unit| !self.has(unit)) {
            Some(length) => from + length,
            None => self.long_run_end(text, from + SHORT_RUN),
        }
    }

    #[inline(always)]
    fn short_run_end(&self, text: &[impl Unit], mut position: usize) -> usize {
        while text.get(position).is_some_and(|&unit| self.has(unit)) {
            position += 1;
        }
        position
    }

    #[inline(never)]
    fn long_run_end(&self, text: &[impl Unit], mut position: usize) -> usize {
        while let Some(block) = text[position..].first_chunk::<LANES>() {
            let mut candidates = set_bits(self.outsiders.candidates(block));
            if let Some(lane) = candidates.find(|&lane| !self.has(block[lane])) {
                return position + lane;
            }
            position += LANES;
        }
        self.short_run_end(text, position)
    }
}
