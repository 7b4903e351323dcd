//! Turns a tree into operations. Knowing what may follow each node spares most backtracking.

use alloc::rc::Rc;
use alloc::vec::Vec;
use core::ops::Range;

use crate::class::Class;
use crate::parse::Parsed;
use crate::program::{MAX_LITERAL, Op, Run, Slot, UNREAD_SLOT};
use crate::set::{LINE_BREAKS, UnitSet};
use crate::tree::{Assertion, Count, Node, UNBOUNDED};

/// Counted repeats are written out. This many nodes may be emitted, and some for each source unit.
const BASE_BUDGET: usize = 2048;
const BUDGET_PER_UNIT: usize = 8;
/// How many of the latest classes are searched for an equal one.
const SHARED_CLASSES: usize = 64;

/// What is known about the rest of a match, from some point in the pattern.
#[derive(Clone, Default)]
struct Rest {
    /// Before the end of the text, it fails unless one of these is next.
    starts: UnitSet,
    cannot_fail: bool,
}

impl Rest {
    fn accept() -> Self {
        Self { starts: UnitSet::everything(), cannot_fail: true }
    }

    fn starting_with(starts: UnitSet) -> Self {
        Self { starts, cannot_fail: false }
    }

    fn or(mut self, other: &Self) -> Self {
        self.starts.add_all(&other.starts);
        self.cannot_fail |= other.cannot_fail;
        self
    }

    /// The node, and then this.
    fn after(&self, node: &Node) -> Self {
        match node {
            Node::Run(set, count) => self.if_optional(Self::starting_with(set.clone()), *count),
            Node::Repeat { body, count, .. } => {
                self.if_optional(Self::starting_with(self.after(body).starts), *count)
            }
            Node::Assertion(Assertion::TextEnd) => Self::default(),
            Node::Assertion(Assertion::LineEnd) => Self::starting_with(UnitSet::of(LINE_BREAKS)),
            Node::Assertion(_) | Node::Look { .. } => Self::starting_with(self.starts.clone()),
            Node::Backreference(_) => Self::starting_with(UnitSet::everything()),
            Node::Group(_, body) => self.after(body),
            Node::Sequence(items) => {
                items.iter().rfold(self.clone(), |rest, item| rest.after(item))
            }
            Node::Choice(options) => {
                options.iter().fold(Self::default(), |any, option| any.or(&self.after(option)))
            }
        }
    }

    fn if_optional(&self, taken: Self, count: Count) -> Self {
        if count.min == 0 { taken.or(self) } else { taken }
    }
}

#[derive(Default)]
pub struct Code {
    pub ops: Vec<Op>,
    pub slot_count: Slot,
    pub has_optional_groups: bool,
}

#[derive(Default)]
struct Compiler {
    code: Code,
    classes: Vec<Rc<Class>>,
    budget: usize,
    /// How many choices, repeats and lookarounds enclose the current node.
    condition_depth: u32,
    /// The latest operation that something jumps to. It must not merge into the one before it.
    latest_target: usize,
}

pub fn compile(parsed: &Parsed, source_length: usize) -> Option<Code> {
    let mut compiler = Compiler {
        code: Code { slot_count: 2 * (parsed.group_count + 1), ..Code::default() },
        budget: BASE_BUDGET + BUDGET_PER_UNIT * source_length,
        ..Compiler::default()
    };
    compiler.node(&parsed.root, &Rest::accept())?;
    compiler.push(Op::Accept);
    Some(compiler.code)
}

impl Compiler {
    fn push(&mut self, op: Op) -> usize {
        self.code.ops.push(op);
        self.code.ops.len() - 1
    }

    fn class(&mut self, set: &UnitSet) -> Rc<Class> {
        let mut latest = self.classes.iter().rev().take(SHARED_CLASSES);
        if let Some(class) = latest.find(|class| class.members == *set) {
            return class.clone();
        }
        let class = Rc::new(Class::new(set));
        self.classes.push(class.clone());
        class
    }

    fn new_slots(&mut self, count: u32) -> Slot {
        self.code.slot_count += count;
        self.code.slot_count - count
    }

    /// The index of the next operation, for jumping to.
    fn target(&mut self) -> u32 {
        self.latest_target = self.code.ops.len();
        self.latest_target as u32
    }

    /// Points an earlier jump or fork at the next operation.
    fn land(&mut self, source: usize) {
        let target = self.target();
        if let Op::Jump(other) | Op::Fork { other, .. } | Op::Branch { other, .. } =
            &mut self.code.ops[source]
        {
            *other = target;
        }
    }

    fn fork(&mut self, preferred: &Rest, other: &Rest) -> usize {
        let guard = self.class(&preferred.starts);
        if preferred.starts.overlaps(&other.starts) {
            self.push(Op::Fork { guard, other: 0 })
        } else {
            self.push(Op::Branch { guard, other: 0 })
        }
    }

    fn node(&mut self, node: &Node, rest: &Rest) -> Option<()> {
        self.budget = self.budget.checked_sub(1)?;
        match node {
            Node::Run(set, count) => self.run(set, *count, UNREAD_SLOT, rest),
            Node::Assertion(assertion) => _ = self.push(Op::Assert(*assertion)),
            Node::Backreference(group) => _ = self.push(Op::Backreference(2 * group)),
            Node::Sequence(items) => self.sequence(items, rest)?,
            Node::Choice(options) => self.choice(options, rest)?,
            Node::Group(group, body) => self.group(2 * group, body, rest)?,
            Node::Repeat { body, count, groups } => self.repeat(body, *count, groups, rest)?,
            Node::Look { body, back, is_negated, groups } => {
                self.look(body, *back, *is_negated, groups)?;
            }
        }
        Some(())
    }

    /// A node that a match may pass any number of times.
    fn conditional(&mut self, node: &Node, rest: &Rest) -> Option<()> {
        self.condition_depth += 1;
        self.node(node, rest)?;
        self.condition_depth -= 1;
        Some(())
    }

    fn sequence(&mut self, items: &[Node], rest: &Rest) -> Option<()> {
        let mut rests = Vec::with_capacity(items.len());
        for item in items.iter().skip(1).rev() {
            rests.push(rests.last().unwrap_or(rest).after(item));
        }
        items.iter().try_for_each(|item| self.node(item, rests.pop().as_ref().unwrap_or(rest)))
    }

    fn choice(&mut self, options: &[Node], rest: &Rest) -> Option<()> {
        let mut alternatives = Vec::with_capacity(options.len());
        for option in options.iter().skip(1).rev() {
            alternatives
                .push(rest.after(option).or(alternatives.last().unwrap_or(&Rest::default())));
        }
        let mut exits = Vec::new();
        for option in options {
            let fork = alternatives.pop().map(|others| self.fork(&rest.after(option), &others));
            self.conditional(option, rest)?;
            if let Some(fork) = fork {
                exits.push(self.push(Op::Jump(0)));
                self.land(fork);
            }
        }
        exits.into_iter().for_each(|exit| self.land(exit));
        Some(())
    }

    fn group(&mut self, slot: Slot, body: &Node, rest: &Rest) -> Option<()> {
        let is_optional = self.condition_depth > 0;
        self.code.has_optional_groups |= is_optional;
        if let Node::Run(set, count) = body
            && count.is_greedy
            && !is_optional
        {
            self.run(set, *count, slot, rest);
            return Some(());
        }
        let save = if is_optional { Op::SaveUndoably } else { Op::Save };
        self.push(save(slot));
        self.node(body, rest)?;
        self.push(save(slot + 1));
        Some(())
    }

    fn unit(&mut self, unit: u16) {
        let may_merge = self.latest_target < self.code.ops.len();
        match self.code.ops.last_mut().filter(|_| may_merge) {
            Some(Op::Literal { length, units }) if usize::from(*length) < MAX_LITERAL => {
                units[usize::from(*length)] = unit;
                *length += 1;
            }
            Some(op @ &mut Op::Unit(first)) => {
                let mut units = [unit; MAX_LITERAL];
                units[0] = first;
                *op = Op::Literal { length: 2, units };
            }
            _ => _ = self.push(Op::Unit(unit)),
        }
    }

    /// Only a greedy run can fill a group's slots.
    fn run(&mut self, set: &UnitSet, count: Count, slot: Slot, rest: &Rest) {
        let Count { min, max, is_greedy } = count;
        if (min, max, slot) == (1, 1, UNREAD_SLOT) {
            match set.only_unit() {
                Some(unit) => self.unit(unit),
                None => {
                    let class = self.class(set);
                    self.push(Op::Member(class));
                }
            }
            return;
        }
        let class = self.class(set);
        let run = Run { class: class.clone(), min, max, slot };
        if count.is_fixed() {
            self.push(Op::Fixed(run));
        } else if !set.overlaps(&rest.starts) || (is_greedy && rest.cannot_fail) {
            self.push(Op::Possessive(run));
        } else if is_greedy {
            let guard = self.class(&rest.starts);
            self.code.ops.extend([Op::Greedy(run), Op::GiveBack { guard, slot }]);
        } else {
            if min > 0 {
                self.push(Op::Fixed(run));
            }
            let passed = self.class(&set.without(&rest.starts));
            self.push(Op::Lazy { passed: passed.clone(), max: max - min });
            self.push(Op::TakeMore { class, passed });
        }
    }

    fn clear(&mut self, groups: &Range<u32>) {
        if !groups.is_empty() {
            self.code.has_optional_groups = true;
            self.push(Op::Clear { start: 2 * groups.start, end: 2 * groups.end });
        }
    }

    fn repeat(
        &mut self,
        body: &Node,
        count: Count,
        groups: &Range<u32>,
        rest: &Rest,
    ) -> Option<()> {
        self.code.has_optional_groups |= !groups.is_empty();
        let iteration = Rest::starting_with(rest.after(body).starts);
        let after_body = Rest::starting_with(iteration.clone().or(rest).starts);
        // The groups are unset on the way in, so only a second iteration could see stale ones.
        let stale_groups = if count.max > 1 { groups } else { &(0..0) };
        for _ in 0..count.min {
            self.clear(stale_groups);
            self.conditional(body, &after_body)?;
        }

        let progress = (body.lengths().0 == 0).then(|| self.new_slots(1));
        let is_loop = count.max == UNBOUNDED;
        let start = self.target();
        let mut exits = Vec::new();
        for _ in 0..if is_loop { 1 } else { count.max - count.min } {
            if count.is_greedy {
                exits.push(self.fork(&iteration, rest));
            } else {
                let fork = self.fork(rest, &iteration);
                exits.push(self.push(Op::Jump(0)));
                self.land(fork);
            }
            self.code.ops.extend(progress.map(Op::SaveUndoably));
            self.clear(stale_groups);
            self.conditional(
                body,
                if count.max == 1 && progress.is_none() { rest } else { &after_body },
            )?;
            self.code.ops.extend(progress.map(Op::RequireProgress));
        }
        if is_loop {
            self.push(Op::Jump(start));
        }
        exits.into_iter().for_each(|exit| self.land(exit));
        Some(())
    }

    fn look(
        &mut self,
        body: &Node,
        back: u32,
        is_negated: bool,
        groups: &Range<u32>,
    ) -> Option<()> {
        // Leaving drops what the body put on the stack, so this is what will unset its groups.
        self.clear(groups);
        let (slot, accept) = (self.new_slots(2), Rest::accept());
        self.push(Op::EnterLook(slot));
        let fork = is_negated.then(|| self.fork(&accept, &accept));
        if back > 0 {
            self.push(Op::StepBack(back));
        }
        self.conditional(body, &accept)?;
        self.push(Op::LeaveLook(slot));
        if let Some(fork) = fork {
            self.push(Op::Fail);
            self.land(fork);
        }
        Some(())
    }
}
