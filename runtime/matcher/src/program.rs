//! A compiled pattern.

use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;

use crate::class::Class;
use crate::compile::compile;
use crate::parse::{Flags, Tables, parse};
use crate::prefilter::Prefilter;
use crate::tree::Assertion;

/// The texts on which a program gives the right answer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Latin1,
    NoSurrogates,
    Everything,
}

/// Holds a position. Group `n` has slots `2n` and `2n + 1`, and the program's own come after them.
pub(crate) type Slot = u32;

/// The slots of the whole match are set last, so until then they take what nothing will read.
pub(crate) const UNREAD_SLOT: Slot = 0;
pub(crate) const MAX_LITERAL: usize = 8;

/// Units of one class, which may be a whole group.
pub(crate) struct Run {
    pub class: Rc<Class>,
    pub min: u32,
    pub max: u32,
    /// Takes the start, and the slot after it the end.
    pub slot: Slot,
}

/// A `guard` holds each unit at which the path that it guards could succeed.
#[repr(u8)]
pub(crate) enum Op {
    Unit(u16),
    Literal {
        length: u8,
        units: [u16; MAX_LITERAL],
    },
    Member(Rc<Class>),
    /// Exactly `min` units.
    Fixed(Run),
    /// Takes all it can, where giving some back could not help.
    Possessive(Run),
    /// Takes all it can, and skips the `GiveBack` after it.
    Greedy(Run),
    /// Reached by backtracking alone.
    GiveBack {
        guard: Rc<Class>,
        slot: Slot,
    },
    /// The optional part of a lazy run: passes what the rest cannot start with, and skips the
    /// `TakeMore` after it.
    Lazy {
        passed: Rc<Class>,
        max: u32,
    },
    /// Reached by backtracking alone.
    TakeMore {
        class: Rc<Class>,
        passed: Rc<Class>,
    },
    Assert(Assertion),
    /// Goes on if the guard admits it, with `other` as the way back, and else to `other`.
    Fork {
        guard: Rc<Class>,
        other: u32,
    },
    /// A fork whose paths exclude each other, so it needs no way back before the end of the text.
    Branch {
        guard: Rc<Class>,
        other: u32,
    },
    Jump(u32),
    /// For a slot that every match sets, which backtracking therefore need not restore.
    Save(Slot),
    SaveUndoably(Slot),
    Clear {
        start: Slot,
        end: Slot,
    },
    /// Fails an iteration that consumed nothing since it saved this slot.
    RequireProgress(Slot),
    /// Keeps the position in this slot, and the depth of the stack in the next.
    EnterLook(Slot),
    /// Returns to both.
    LeaveLook(Slot),
    StepBack(u32),
    Backreference(Slot),
    Fail,
    Accept,
}

pub struct Program {
    pub(crate) ops: Vec<Op>,
    pub(crate) slot_count: usize,
    /// Whether a match may leave a group unset.
    pub(crate) has_optional_groups: bool,
    pub(crate) is_anchored: bool,
    pub(crate) prefilter: Prefilter,
    pub(crate) group_count: usize,
    pub(crate) names: Vec<(String, u32)>,
    reach: Reach,
}

impl Program {
    /// `None` for a pattern that is invalid, or has a form that is not handled here.
    pub fn new(source: &[u16], flags: Flags, tables: Tables<'_>) -> Option<Self> {
        let parsed = parse(source, flags, tables)?;
        let code = compile(&parsed, source.len())?;
        let is_anchored = parsed.root.is_anchored();
        Some(Self {
            ops: code.ops,
            slot_count: code.slot_count as usize,
            has_optional_groups: code.has_optional_groups,
            is_anchored,
            prefilter: if is_anchored { Prefilter::default() } else { Prefilter::new(&parsed) },
            group_count: parsed.group_count as usize,
            names: parsed.names,
            reach: parsed.reach,
        })
    }

    #[inline]
    pub fn reach(&self) -> Reach {
        self.reach
    }

    /// The whole match is not counted.
    pub fn group_count(&self) -> usize {
        self.group_count
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(|(name, _)| name.as_str())
    }
}
