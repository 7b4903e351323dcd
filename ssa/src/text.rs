//! The text form of blocks and terminators.

use std::fmt::{Display, Formatter, Result};

use crate::{BlockId, Body, Edge, Terminator, ValueId};

pub fn comma_separated(items: impl IntoIterator<Item = impl Display>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    items.join(", ")
}

impl Display for Edge {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        if self.arguments.is_empty() {
            return write!(out, "{}", self.target);
        }
        write!(out, "{}({})", self.target, comma_separated(&self.arguments))
    }
}

impl Display for Terminator {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        match self {
            Self::Jump(edge) => write!(out, "jump {edge}"),
            Self::Branch { condition, yes, no } => write!(out, "branch {condition}, {yes}, {no}"),
            Self::Switch { selector, cases, default } => {
                let cases = cases.iter().map(|(value, edge)| format!("{value}: {edge}"));
                write!(out, "switch {selector} [{}], {default}", comma_separated(cases))
            }
            Self::Check { ok, error } => write!(out, "check {ok}, error {error}"),
            Self::Return(Some(value)) => write!(out, "return {value}"),
            Self::Return(None) => write!(out, "return"),
            Self::Raise => write!(out, "raise"),
            Self::Unreachable => write!(out, "unreachable"),
        }
    }
}

/// Writes the given blocks, with one line from `describe` for each parameter and instruction.
pub fn write_body<I>(
    out: &mut String,
    body: &Body<I>,
    blocks: impl IntoIterator<Item = BlockId>,
    describe: impl Fn(ValueId) -> String,
) {
    let loop_depths = crate::Flow::of(body).loop_depths();
    for id in blocks {
        let block = &body[id];
        *out += &format!("{}:", Edge::with(id, &block.parameters));
        if loop_depths[id.index()] > 0 {
            *out += &format!(" loop {}", loop_depths[id.index()]);
        }
        *out += if block.cold { " cold\n" } else { "\n" };
        for value in block.definitions() {
            *out += &format!("    {}\n", describe(value));
        }
        *out += &format!("    {}\n", block.terminator);
    }
}
