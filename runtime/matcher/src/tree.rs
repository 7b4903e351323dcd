//! A parsed pattern. Its flags have been applied.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ops::Range;

use crate::set::UnitSet;

pub const UNBOUNDED: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq)]
pub enum Assertion {
    TextStart,
    TextEnd,
    LineStart,
    LineEnd,
    WordEdge,
    NoWordEdge,
}

#[derive(Clone, Copy)]
pub struct Count {
    pub min: u32,
    pub max: u32,
    pub is_greedy: bool,
}

impl Count {
    pub const ONCE: Self = Self { min: 1, max: 1, is_greedy: true };

    pub fn is_fixed(self) -> bool {
        self.min == self.max
    }
}

/// Groups are numbered from one. `groups` are those within `body`.
pub enum Node {
    /// Units of one set.
    Run(UnitSet, Count),
    Assertion(Assertion),
    Sequence(Vec<Node>),
    Choice(Vec<Node>),
    Group(u32, Box<Node>),
    Repeat {
        body: Box<Node>,
        count: Count,
        groups: Range<u32>,
    },
    /// The body is matched forwards, from `back` units before the position.
    Look {
        body: Box<Node>,
        back: u32,
        is_negated: bool,
        groups: Range<u32>,
    },
    /// Its group has closed before it.
    Backreference(u32),
}

impl Node {
    /// The fewest and the most units that it consumes.
    pub fn lengths(&self) -> (u32, u32) {
        match self {
            Self::Run(_, count) => (count.min, count.max),
            Self::Assertion(_) | Self::Look { .. } => (0, 0),
            Self::Backreference(_) => (0, UNBOUNDED),
            Self::Group(_, body) => body.lengths(),
            Self::Sequence(items) => items.iter().map(Self::lengths).fold((0, 0), |sum, item| {
                (sum.0.saturating_add(item.0), sum.1.saturating_add(item.1))
            }),
            Self::Choice(options) => {
                let lengths = options.iter().map(Self::lengths);
                lengths.fold((UNBOUNDED, 0), |all, one| (all.0.min(one.0), all.1.max(one.1)))
            }
            Self::Repeat { body, count, .. } => {
                let (fewest, most) = body.lengths();
                (fewest.saturating_mul(count.min), most.saturating_mul(count.max))
            }
        }
    }

    /// Whether it can match at the start of the text alone.
    pub fn is_anchored(&self) -> bool {
        match self {
            Self::Assertion(assertion) => *assertion == Assertion::TextStart,
            Self::Sequence(items) => items.first().is_some_and(Self::is_anchored),
            Self::Choice(options) => options.iter().all(Self::is_anchored),
            Self::Group(_, body) => body.is_anchored(),
            _ => false,
        }
    }

    /// Lists the parts that every match goes through in turn.
    pub fn flatten<'a>(&'a self, parts: &mut Vec<&'a Self>) {
        match self {
            Self::Sequence(items) => items.iter().for_each(|item| item.flatten(parts)),
            Self::Group(_, body) => body.flatten(parts),
            _ => parts.push(self),
        }
    }
}
