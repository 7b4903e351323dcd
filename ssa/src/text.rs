//! The text form of blocks and terminators.

use std::fmt::{Display, Formatter, Result, Write};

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
) -> Result {
    let loop_depths = crate::Flow::of(body).loop_depths();
    for id in blocks {
        let block = &body[id];
        write!(out, "{}:", Edge::with(id, &block.parameters))?;
        if loop_depths[id.index()] > 0 {
            write!(out, " loop {}", loop_depths[id.index()])?;
        }
        writeln!(out, "{}", if block.cold { " cold" } else { "" })?;
        for value in block.definitions() {
            writeln!(out, "    {}", describe(value))?;
        }
        writeln!(out, "    {}", block.terminator)?;
    }
    Ok(())
}
