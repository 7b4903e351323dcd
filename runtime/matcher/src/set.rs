//! Sets of code units, as compiling works with them.

use alloc::vec::Vec;

/// The first and the last member.
pub type Span = (u16, u16);

const FIRST_WIDE: u16 = 0x100;

pub const DIGITS: &[Span] = &[(0x30, 0x39)];
pub const WORD: &[Span] = &[(0x30, 0x39), (0x41, 0x5A), (0x5F, 0x5F), (0x61, 0x7A)];
pub const LINE_BREAKS: &[Span] = &[(0x0A, 0x0A), (0x0D, 0x0D), (0x2028, 0x2029)];
pub const SURROGATES: Span = (0xD800, 0xDFFF);
pub const SPACES: &[Span] = &[
    (0x09, 0x0D),
    (0x20, 0x20),
    (0xA0, 0xA0),
    (0x1680, 0x1680),
    (0x2000, 0x200A),
    (0x2028, 0x2029),
    (0x202F, 0x202F),
    (0x205F, 0x205F),
    (0x3000, 0x3000),
    (0xFEFF, 0xFEFF),
];

#[derive(Clone, Default, PartialEq)]
pub struct UnitSet {
    latin1: [u64; 4],
    /// In order, and none touches the next.
    wide: Vec<Span>,
}

impl UnitSet {
    pub fn of(spans: &[Span]) -> Self {
        let mut set = Self::default();
        spans.iter().for_each(|&span| set.add(span));
        set
    }

    pub fn everything() -> Self {
        Self::default().complement()
    }

    pub fn add(&mut self, (first, last): Span) {
        for unit in first..last.min(FIRST_WIDE - 1) + 1 {
            self.latin1[usize::from(unit / 64)] |= 1 << (unit % 64);
        }
        if last < FIRST_WIDE {
            return;
        }
        let first = first.max(FIRST_WIDE);
        let start = self.wide.partition_point(|span| span.1 < first - 1);
        let end = self.wide.partition_point(|span| span.0 - 1 <= last);
        let touched = self.wide.drain(start..end);
        let merged =
            touched.fold((first, last), |all, span| (all.0.min(span.0), all.1.max(span.1)));
        self.wide.insert(start, merged);
    }

    pub fn add_all(&mut self, other: &Self) {
        self.latin1.iter_mut().zip(other.latin1).for_each(|(word, more)| *word |= more);
        other.wide.iter().for_each(|&span| self.add(span));
    }

    /// Adds the other case of each ASCII letter.
    pub fn add_ascii_cases(&mut self) {
        const UPPER_CASE: u64 = ((1 << 26) - 1) << 1;
        let letters = (self.latin1[1] | self.latin1[1] >> 32) & UPPER_CASE;
        self.latin1[1] |= letters | letters << 32;
    }

    pub fn complement(&self) -> Self {
        let mut wide = Vec::new();
        let mut next = Some(FIRST_WIDE);
        for &(first, last) in &self.wide {
            wide.extend(next.filter(|&next| next < first).map(|next| (next, first - 1)));
            next = last.checked_add(1);
        }
        wide.extend(next.map(|next| (next, u16::MAX)));
        Self { latin1: self.latin1.map(|word| !word), wide }
    }

    pub fn without(&self, other: &Self) -> Self {
        let mut outside = self.complement();
        outside.add_all(other);
        outside.complement()
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.latin1.iter().zip(other.latin1).any(|(word, theirs)| word & theirs != 0)
            || self.wide.iter().any(|&span| other.overlaps_wide(span))
    }

    pub fn overlaps_wide(&self, (first, last): Span) -> bool {
        let index = self.wide.partition_point(|span| span.1 < first);
        self.wide.get(index).is_some_and(|span| span.0 <= last)
    }

    pub fn has(&self, unit: u16) -> bool {
        match self.latin1.get(usize::from(unit / 64)) {
            Some(word) => word >> (unit % 64) & 1 != 0,
            None => self.overlaps_wide((unit, unit)),
        }
    }

    pub fn has_wide(&self) -> bool {
        !self.wide.is_empty()
    }

    /// The member, if there is exactly one.
    pub fn only_unit(&self) -> Option<u16> {
        let mut spans = self.latin1_spans().chain(self.wide.iter().copied());
        let (first, last) = spans.next()?;
        (first == last && spans.next().is_none()).then_some(first)
    }

    /// The members up to 0xFF, in order.
    pub fn latin1_spans(&self) -> impl Iterator<Item = Span> {
        let mut from = 0;
        core::iter::from_fn(move || {
            let first = self.next_latin1(from, true)?;
            from = self.next_latin1(first, false).unwrap_or(FIRST_WIDE);
            Some((first, from - 1))
        })
    }

    fn next_latin1(&self, mut from: u16, is_member: bool) -> Option<u16> {
        loop {
            let word = *self.latin1.get(usize::from(from / 64))?;
            let rest = if is_member { word } else { !word } >> (from % 64);
            if rest != 0 {
                return Some(from + rest.trailing_zeros() as u16);
            }
            from = (from / 64 + 1) * 64;
        }
    }
}
