//! Runs programs. The ways back are kept on the heap, so no text can exhaust the native stack.

use alloc::vec::Vec;

use crate::class::Class;
use crate::program::{Op, Program, Run, Slot};
use crate::sieve::Unit;
use crate::tree::Assertion;

/// The start and the end of a group.
pub type Bounds = [i32; 2];

const UNSET: i32 = -1;
/// The bounds of a group that took no part.
pub const ABSENT: Bounds = [UNSET; 2];

/// In place of an operation's index: the frame restores slot `extra` to `position`.
const UNDO: u32 = u32::MAX;
/// A stack that grew beyond this many frames is freed after the search.
const MAX_KEPT_FRAMES: usize = 1 << 14;

#[derive(Clone, Copy)]
pub struct Search {
    /// At most the length of the text, which is below 2^30.
    pub from: usize,
    /// Whether each match must start where the search does.
    pub is_sticky: bool,
    /// Whether to go on after the first match.
    pub all: bool,
}

/// A way back.
struct Frame {
    op: u32,
    position: i32,
    /// For a run, the farthest position that backtracking may move its end to.
    extra: u32,
}

/// Memory that searches reuse.
#[derive(Default)]
pub struct Scratch {
    stack: Vec<Frame>,
    slots: Vec<i32>,
}

impl Scratch {
    pub const fn new() -> Self {
        Self { stack: Vec::new(), slots: Vec::new() }
    }
}

impl Program {
    /// Appends, for each match: the whole, the numbered groups, then one group for each name.
    #[inline(never)]
    pub fn search<U: Unit>(
        &self,
        text: &[U],
        search: Search,
        scratch: &mut Scratch,
        found: &mut Vec<Bounds>,
    ) {
        if scratch.slots.len() < self.slot_count {
            scratch.slots.resize(self.slot_count, UNSET);
        }
        let slots = &mut scratch.slots[..self.slot_count];
        let mut machine = Machine { text, slots, stack: &mut scratch.stack };
        let stays = search.is_sticky || self.is_anchored;
        let mut start = search.from;
        loop {
            if !stays {
                let Some(candidate) = self.prefilter.find(text, start) else { break };
                start = candidate;
            }
            if self.has_optional_groups {
                machine.slots.fill(UNSET);
            }
            match machine.attempt(&self.ops, start) {
                Some(end) => {
                    found.push([start as i32, end as i32]);
                    if self.group_count > 0 {
                        self.record_groups(machine.slots, found);
                    }
                    start = end.max(start + 1);
                    if !search.all || start > text.len() {
                        break;
                    }
                }
                None if stays => break,
                None => start = self.prefilter.after_failure(text, start),
            }
        }
        if scratch.stack.capacity() > MAX_KEPT_FRAMES {
            scratch.stack = Vec::new();
        }
    }

    #[inline(always)]
    fn record_groups(&self, slots: &[i32], found: &mut Vec<Bounds>) {
        let groups = slots.as_chunks::<2>().0;
        for &group in &groups[1..=self.group_count] {
            found.push(group);
        }
        for (_, group) in &self.names {
            found.push(groups[*group as usize]);
        }
    }
}

struct Machine<'a, U> {
    text: &'a [U],
    slots: &'a mut [i32],
    stack: &'a mut Vec<Frame>,
}

fn is_word(unit: u16) -> bool {
    u8::try_from(unit).is_ok_and(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

fn is_line_break(unit: u16) -> bool {
    matches!(unit, 0x0A | 0x0D | 0x2028 | 0x2029)
}

impl<U: Unit> Machine<'_, U> {
    /// The end of the match that starts here.
    #[inline(always)]
    fn attempt(&mut self, ops: &[Op], mut position: usize) -> Option<usize> {
        self.stack.clear();
        let text = self.text;
        let mut next = 0;
        loop {
            let op = &ops[next];
            next += 1;
            let succeeded = match op {
                Op::Unit(unit) => {
                    position += 1;
                    self.unit(position - 1) == Some(*unit)
                }
                Op::Literal { length, units } => {
                    let start = position;
                    position += usize::from(*length);
                    text.get(start..position).is_some_and(|ahead| {
                        ahead.iter().zip(units).all(|(&unit, &wanted)| unit.into() == wanted)
                    })
                }
                Op::Member(class) => {
                    position += 1;
                    text.get(position - 1).is_some_and(|&unit| class.has(unit))
                }
                Op::Fixed(run) => {
                    let start = position;
                    position += run.min as usize;
                    self.save_bounds(run.slot, start, position);
                    let ahead = text.get(start..position);
                    ahead.is_some_and(|ahead| ahead.iter().all(|&unit| run.class.has(unit)))
                }
                Op::Possessive(run) => {
                    let shortest = position + run.min as usize;
                    position = self.take(run, position);
                    position >= shortest
                }
                Op::Greedy(run) => {
                    let shortest = position + run.min as usize;
                    position = self.take(run, position);
                    if position > shortest {
                        self.offer(next, position, shortest);
                    }
                    next += 1;
                    position >= shortest
                }
                Op::Lazy { passed, max } => {
                    let longest = text.len().min(position.saturating_add(*max as usize));
                    position = self.pass(passed, next, position, longest);
                    next += 1;
                    true
                }
                Op::Assert(assertion) => self.holds(*assertion, position),
                Op::Fork { guard, other } => {
                    if guard.admits(text, position) {
                        self.offer(*other as usize, position, 0);
                    } else {
                        next = *other as usize;
                    }
                    true
                }
                Op::Branch { guard, other } => {
                    match text.get(position) {
                        Some(&unit) if guard.has(unit) => {}
                        Some(_) => next = *other as usize,
                        None => self.offer(*other as usize, position, 0),
                    }
                    true
                }
                Op::Jump(target) => {
                    next = *target as usize;
                    true
                }
                Op::Save(slot) => {
                    self.slots[*slot as usize] = position as i32;
                    true
                }
                Op::SaveUndoably(slot) => {
                    self.set_undoably(*slot, position as i32);
                    true
                }
                Op::Clear { start, end } => {
                    (*start..*end).for_each(|slot| self.set_undoably(slot, UNSET));
                    true
                }
                Op::RequireProgress(slot) => self.slots[*slot as usize] != position as i32,
                Op::EnterLook(slot) => {
                    self.save_bounds(*slot, position, self.stack.len());
                    true
                }
                Op::LeaveLook(slot) => {
                    position = self.slots[*slot as usize] as usize;
                    self.stack.truncate(self.slots[*slot as usize + 1] as u32 as usize);
                    true
                }
                Op::StepBack(length) => {
                    position.checked_sub(*length as usize).map(|back| position = back).is_some()
                }
                Op::Backreference(slot) => {
                    let [start, end] = [*slot, slot + 1].map(|at| self.slots[at as usize]);
                    let group = text.get(start as usize..end as usize).unwrap_or_default();
                    position += group.len();
                    text.get(position - group.len()..position) == Some(group)
                }
                Op::GiveBack { .. } | Op::TakeMore { .. } | Op::Fail => false,
                Op::Accept => return Some(position),
            };
            if !succeeded {
                (next, position) = self.backtrack(ops)?;
            }
        }
    }

    /// The operation and the position of the latest way back that is still open.
    #[inline(always)]
    fn backtrack(&mut self, ops: &[Op]) -> Option<(usize, usize)> {
        loop {
            let frame = self.stack.pop()?;
            let (index, position) = (frame.op as usize, frame.position as usize);
            let limit = frame.extra as usize;
            match ops.get(index) {
                None => self.slots[limit] = frame.position,
                Some(Op::GiveBack { guard, slot }) => {
                    let spare = &self.text[limit..position];
                    if let Some(kept) = spare.iter().rposition(|&unit| guard.has(unit)) {
                        self.offer(index, limit + kept, limit);
                        self.slots[*slot as usize + 1] = (limit + kept) as i32;
                        return Some((index + 1, limit + kept));
                    }
                }
                Some(Op::TakeMore { class, passed }) => {
                    if class.has(self.text[position]) {
                        return Some((index + 1, self.pass(passed, index, position + 1, limit)));
                    }
                }
                Some(_) => return Some((index, position)),
            }
        }
    }

    #[inline(always)]
    fn offer(&mut self, op: usize, position: usize, limit: usize) {
        self.stack.push(Frame { op: op as u32, position: position as i32, extra: limit as u32 });
    }

    #[inline(always)]
    fn set_undoably(&mut self, slot: Slot, value: i32) {
        let earlier = core::mem::replace(&mut self.slots[slot as usize], value);
        self.stack.push(Frame { op: UNDO, position: earlier, extra: slot });
    }

    #[inline(always)]
    fn save_bounds(&mut self, slot: Slot, start: usize, end: usize) {
        let slot = slot as usize;
        self.slots[slot..slot + 2].copy_from_slice(&[start as i32, end as i32]);
    }

    /// The end of the longest run from a position.
    #[inline(always)]
    fn take(&mut self, run: &Run, start: usize) -> usize {
        let longest = self.text.len().min(start.saturating_add(run.max as usize));
        let end = run.class.run_end(&self.text[..longest], start);
        self.save_bounds(run.slot, start, end);
        end
    }

    /// Moves the end of a lazy run to where the rest may match, and offers `take_more` from there.
    #[inline(always)]
    fn pass(&mut self, passed: &Class, take_more: usize, from: usize, longest: usize) -> usize {
        let end = passed.run_end(&self.text[..longest], from);
        if end < longest {
            self.offer(take_more, end, longest);
        }
        end
    }

    #[inline(always)]
    fn unit(&self, position: usize) -> Option<u16> {
        self.text.get(position).map(|&unit| unit.into())
    }

    #[inline(always)]
    fn holds(&self, assertion: Assertion, position: usize) -> bool {
        let before = || self.unit(position.wrapping_sub(1));
        let is_edge = || before().is_some_and(is_word) != self.unit(position).is_some_and(is_word);
        match assertion {
            Assertion::TextStart => position == 0,
            Assertion::TextEnd => position == self.text.len(),
            Assertion::LineStart => before().is_none_or(is_line_break),
            Assertion::LineEnd => self.unit(position).is_none_or(is_line_break),
            Assertion::WordEdge => is_edge(),
            Assertion::NoWordEdge => !is_edge(),
        }
    }
}
