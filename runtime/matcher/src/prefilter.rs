//! Finding the positions at which a match may start, much faster than trying each.

use alloc::boxed::Box;
use alloc::vec::Vec;

use crate::class::Class;
use crate::parse::Parsed;
use crate::set::UnitSet;
use crate::sieve::{LANES, Sieve, Unit, covering_spans, set_bits};
use crate::tree::{Count, Node, UNBOUNDED};

const MAX_PREFIX: usize = 8;
/// A set no commoner than this needs no second sieve beside it.
const RARE: u32 = 1;

/// One bit for each distance from the start of a match, below [`MAX_PREFIX`].
type Offsets = u8;

/// The units that may stand at each offset of a match.
#[derive(Default)]
struct Survey([UnitSet; MAX_PREFIX]);

/// The lowest of the offsets, and all above it.
fn onwards(offsets: Offsets) -> Offsets {
    offsets | offsets.wrapping_neg()
}

impl Survey {
    /// The sets of the offsets that every match of these parts has.
    fn of(parts: &[&Node]) -> Vec<UnitSet> {
        let mut survey = Self::default();
        let ends = parts.iter().fold(1, |offsets, part| survey.node(part, offsets));
        survey.0.into_iter().take(ends.trailing_zeros() as usize).collect()
    }

    fn add(&mut self, set: &UnitSet, offsets: Offsets) {
        set_bits(offsets.into()).for_each(|offset| self.0[offset].add_all(set));
    }

    /// Takes the offsets at which the node may start, and gives those at which it may end.
    fn node(&mut self, node: &Node, starts: Offsets) -> Offsets {
        match node {
            _ if starts == 0 => 0,
            Node::Assertion(_) | Node::Look { .. } => starts,
            Node::Group(_, body) => self.node(body, starts),
            Node::Sequence(items) => items.iter().fold(starts, |at, item| self.node(item, at)),
            Node::Choice(options) => {
                options.iter().fold(0, |ends, option| ends | self.node(option, starts))
            }
            Node::Backreference(_) => {
                self.add(&UnitSet::everything(), onwards(starts));
                onwards(starts)
            }
            Node::Run(set, count) => repeat(*count, starts, |offsets| {
                self.add(set, offsets);
                offsets << 1
            }),
            Node::Repeat { body, count, .. } => {
                repeat(*count, starts, |offsets| self.node(body, offsets))
            }
        }
    }
}

fn repeat(count: Count, starts: Offsets, mut once: impl FnMut(Offsets) -> Offsets) -> Offsets {
    let required = (0..count.min.min(MAX_PREFIX as u32)).fold(starts, |offsets, _| once(offsets));
    match count.max - count.min {
        0 => required,
        1 => required | once(required),
        _ => required | once(onwards(required)),
    }
}

/// Roughly how many of a thousand units of ordinary text pass the sieve of a set.
fn commonness(set: &UnitSet) -> u32 {
    const KINDS: [(u8, u8, u32); 6] = [
        (0, 0xFF, 1),
        (b'\n', b'\n', 20),
        (b' ', b' ', 150),
        (b',', b'9', 8),
        (b'A', b'Z', 2),
        (b'a', b'z', 22),
    ];
    let mut total = 0;
    for (first, last) in covering_spans(set) {
        for (low, high, weight) in KINDS {
            let shared = (last.min(high.into()) + 1).saturating_sub(first.max(low.into()));
            total += u32::from(shared) * weight;
        }
    }
    total
}

/// The first units of a match.
struct Prefix {
    length: usize,
    /// The offsets at which each unit may stand. The last entry is for all wide units.
    allowed: [Offsets; 257],
    /// For the two offsets that exclude the most.
    sieves: [(usize, Sieve); 2],
    uses_both: bool,
    commonness: u32,
}

impl Prefix {
    fn new(sets: &[UnitSet]) -> Option<Box<Self>> {
        let mut allowed = [0; 257];
        for (offset, set) in sets.iter().enumerate() {
            for (first, last) in set.latin1_spans().chain(set.has_wide().then_some((256, 256))) {
                let entries = &mut allowed[usize::from(first)..=usize::from(last)];
                entries.iter_mut().for_each(|entry| *entry |= 1 << offset);
            }
        }
        let weights: Vec<u32> = sets.iter().map(commonness).collect();
        let rarest = (0..sets.len()).min_by_key(|&offset| weights[offset])?;
        // Neighbouring units go together more often than distant ones.
        let others = (0..sets.len()).rev().filter(|&offset| offset != rarest);
        let second = others.min_by_key(|&offset| weights[offset]);
        Some(Box::new(Self {
            length: sets.len(),
            allowed,
            sieves: [rarest, second.unwrap_or(rarest)].map(|at| (at, Sieve::new(&sets[at]))),
            uses_both: second.is_some() && weights[rarest] > RARE,
            commonness: weights[rarest] * second.map_or(1000, |offset| weights[offset]),
        }))
    }

    #[inline(always)]
    fn allows(&self, unit: impl Unit, offset: usize) -> bool {
        self.allowed[usize::from(unit.into()).min(256)] >> offset & 1 != 0
    }

    #[inline(always)]
    fn is_at(&self, text: &[impl Unit], position: usize) -> bool {
        text.get(position..position + self.length).is_some_and(|units| {
            units.iter().enumerate().all(|(offset, &unit)| self.allows(unit, offset))
        })
    }

    /// The first block from a position on in which the prefix may start, with one bit for each such
    /// place. The error is where too little text remains for a block.
    #[inline(always)]
    fn sift(&self, text: &[impl Unit], from: usize) -> Result<(usize, u16), usize> {
        let [(first_offset, first), (second_offset, second)] = &self.sieves;
        let blocks = |offset| text.get(from + offset..).unwrap_or_default().as_chunks::<LANES>().0;
        let mut position = from;
        for (one, other) in blocks(first_offset).iter().zip(blocks(second_offset)) {
            let mut candidates = first.candidates(one);
            if self.uses_both {
                candidates &= second.candidates(other);
            }
            if candidates != 0 {
                return Ok((position, candidates));
            }
            position += LANES;
        }
        Err(position)
    }

    #[inline(always)]
    fn find(&self, text: &[impl Unit], from: usize) -> Option<usize> {
        // Matches often come close together.
        for position in from..from + 2 {
            if self.allows(*text.get(position)?, 0)
                && (self.length == 1 || self.is_at(text, position))
            {
                return Some(position);
            }
        }
        self.find_far(text, from + 2)
    }

    #[inline(never)]
    fn find_far(&self, text: &[impl Unit], mut from: usize) -> Option<usize> {
        let tail = loop {
            let (block, candidates) = match self.sift(text, from) {
                Ok(found) => found,
                Err(tail) => break tail,
            };
            if let Some(lane) = set_bits(candidates).find(|lane| self.is_at(text, block + lane)) {
                return Some(block + lane);
            }
            from = block + LANES;
        };
        (tail..text.len()).find(|&at| self.allows(text[at], 0) && self.is_at(text, at))
    }
}

#[derive(Default)]
pub struct Prefilter {
    prefix: Option<Box<Prefix>>,
    /// The class of an unbounded run that the pattern starts with.
    leading_run: Option<Box<Class>>,
    /// Whether the prefix is that of what follows this run, which starts with none of its units.
    is_after_run: bool,
}

impl Prefilter {
    pub fn new(parsed: &Parsed) -> Self {
        let mut parts = Vec::new();
        parsed.root.flatten(&mut parts);
        let mut prefilter = Self { prefix: Prefix::new(&Survey::of(&parts)), ..Self::default() };
        if let [Node::Run(set, Count { max: UNBOUNDED, .. }), rest @ ..] = parts.as_slice()
            && !parsed.has_backreference
        {
            prefilter.leading_run = Some(Box::new(Class::new(set)));
            let sets = Survey::of(rest);
            if sets.first().is_some_and(|first| !first.overlaps(set))
                && let Some(later) = Prefix::new(&sets)
                && prefilter.prefix.as_ref().is_none_or(|own| later.commonness < own.commonness)
            {
                prefilter.prefix = Some(later);
                prefilter.is_after_run = true;
            }
        }
        prefilter
    }

    /// The first position from this one on at which a match may start.
    #[inline(always)]
    pub fn find(&self, text: &[impl Unit], from: usize) -> Option<usize> {
        let Some(prefix) = &self.prefix else {
            return (from <= text.len()).then_some(from);
        };
        let mut start = prefix.find(text, from)?;
        if self.is_after_run
            && let Some(run) = &self.leading_run
        {
            while start > from && run.has(text[start - 1]) {
                start -= 1;
            }
        }
        Some(start)
    }

    /// Where to go on after no match started at a position. From later in a leading run, the rest
    /// of the pattern would only be tried at the same places again.
    #[inline(always)]
    pub fn after_failure(&self, text: &[impl Unit], start: usize) -> usize {
        self.leading_run.as_ref().map_or(start, |run| run.run_end(text, start)) + 1
    }
}
