//! Jumps and exceptions: `break`, `continue`, `return`, `try`, and the clean-ups that they pass.

use morph_nir::Op;
use morph_ssa::{BlockId, ValueId};
use oxc_ast::ast::{BlockStatement, CatchClause, TryStatement};

use super::Lowerer;
use super::patterns::Pattern;
use crate::builder::Variable;
use crate::diagnostic::Problem;

/// A `finally` block is copied for each way out of its `try`, so nesting them multiplies.
const MAX_NESTED_FINALIZERS: u32 = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Jump {
    Break,
    Continue,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Destination {
    /// The block of the control at this depth.
    Block {
        depth: usize,
        block: BlockId,
    },
    Return,
}

/// Where the jumps to one destination gather to run a clean-up first.
pub struct Landing {
    destination: Destination,
    block: BlockId,
    /// The value being returned.
    value: Option<Variable>,
}

pub enum Control<'a> {
    Target { jump: Jump, labels: Vec<&'a str>, needs_label: bool, block: BlockId },
    CleanUp(Vec<Landing>),
}

/// Why a clean-up runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Leaving {
    ByJump,
    ByException,
}

impl<'a> Lowerer<'a, '_> {
    /// Lowers code within which `jump` goes to `block`.
    pub(super) fn with_target(
        &mut self,
        jump: Jump,
        labels: &[&'a str],
        block: BlockId,
        lower: impl FnOnce(&mut Self),
    ) {
        let labels = labels.to_vec();
        self.frame.controls.push(Control::Target { jump, labels, needs_label: false, block });
        lower(self);
        self.frame.controls.pop();
    }

    pub(super) fn jump_statement(&mut self, wanted: Jump, label: Option<&str>) {
        let mut controls = self.frame.controls.iter().enumerate().rev();
        let destination = controls.find_map(|(depth, control)| match control {
            Control::Target { jump, labels, needs_label, block } if *jump == wanted => {
                let matches = label.map_or(!needs_label, |label| labels.contains(&label));
                matches.then_some(Destination::Block { depth, block: *block })
            }
            _ => None,
        });
        match destination {
            Some(destination) => self.leave(destination, None),
            None => _ = self.refuse(Problem::Internal("a jump has no target".to_owned())),
        }
    }

    pub(super) fn return_value(&mut self, value: Option<ValueId>) {
        self.leave(Destination::Return, value);
    }

    /// Goes to the innermost clean-up on the way, which carries on from there.
    fn leave(&mut self, destination: Destination, value: Option<ValueId>) {
        let depth = match destination {
            Destination::Block { depth, .. } => depth,
            Destination::Return => 0,
        };
        let builder = &mut self.frame.builder;
        let landings = self.frame.controls[depth..].iter_mut().rev().find_map(|it| match it {
            Control::CleanUp(landings) => Some(landings),
            Control::Target { .. } => None,
        });
        let Some(landings) = landings else {
            return match destination {
                Destination::Block { block, .. } => self.jump(block),
                Destination::Return => self.complete(value),
            };
        };
        let is_same =
            |it: &Landing| it.destination == destination && it.value.is_some() == value.is_some();
        let position = landings.iter().position(is_same).unwrap_or_else(|| {
            let (block, value) = (builder.body.add_block(), value.map(|_| builder.variable(None)));
            landings.push(Landing { destination, block, value });
            landings.len() - 1
        });
        let Landing { block, value: variable, .. } = landings[position];
        if let (Some(variable), Some(value)) = (variable, value) {
            builder.write(variable, value);
        }
        self.jump(block);
    }

    fn with_handler<T>(&mut self, handler: BlockId, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.frame.builder.handler.replace(handler);
        let result = lower(self);
        self.frame.builder.handler = outer;
        result
    }

    /// Lowers what happens to an exception at `handler`, and goes on to `after` if it ends.
    fn handle(&mut self, handler: BlockId, after: BlockId, lower: impl FnOnce(&mut Self, ValueId)) {
        let was_cold = std::mem::replace(&mut self.frame.builder.cold, true);
        self.enter(handler);
        let error = self.emit(Op::Catch, &[]);
        lower(self, error);
        self.jump(after);
        self.frame.builder.cold = was_cold;
    }

    pub(super) fn catching(
        &mut self,
        lower: impl FnOnce(&mut Self),
        recover: impl FnOnce(&mut Self, ValueId),
    ) {
        let (handler, after) = (self.new_block(), self.new_block());
        self.with_handler(handler, lower);
        self.jump(after);
        self.handle(handler, after, recover);
        self.enter(after);
    }

    /// Lowers a region, and `clean_up` on each way out of it other than its end.
    pub(super) fn with_clean_up<T>(
        &mut self,
        lower: impl FnOnce(&mut Self) -> T,
        clean_up: impl Fn(&mut Self, Leaving),
    ) -> T {
        let handler = self.new_block();
        self.frame.controls.push(Control::CleanUp(Vec::new()));
        let result = self.with_handler(handler, lower);
        let Some(Control::CleanUp(landings)) = self.frame.controls.pop() else { return result };
        let can_throw = self.frame.builder.is_targeted(handler);
        if landings.is_empty() && !can_throw {
            return result;
        }
        let after = self.new_block();
        self.jump(after);
        for Landing { destination, block, value } in landings {
            self.enter(block);
            let value = value.map(|variable| self.frame.builder.read(variable));
            clean_up(self, Leaving::ByJump);
            self.leave(destination, value);
        }
        if can_throw {
            self.handle(handler, after, |this, error| {
                clean_up(this, Leaving::ByException);
                this.throw(error);
            });
        }
        self.enter(after);
        result
    }

    pub(super) fn try_statement(&mut self, statement: &'a TryStatement<'a>) {
        let attempt = |this: &mut Self| match &statement.handler {
            Some(clause) => this.catching(
                |this| this.block(statement.block.span, &statement.block.body),
                |this, error| this.catch_clause(clause, error),
            ),
            None => this.block(statement.block.span, &statement.block.body),
        };
        let Some(finalizer) = &statement.finalizer else { return attempt(self) };
        self.with_clean_up(attempt, |this, _| this.finalizer(finalizer));
        self.finalizer(finalizer);
    }

    fn catch_clause(&mut self, clause: &'a CatchClause<'a>, error: ValueId) {
        self.enter_scope(clause.span);
        if let Some(parameter) = &clause.param {
            self.destructure(Pattern::Binding(&parameter.pattern), error);
        }
        self.block(clause.body.span, &clause.body.body);
    }

    fn finalizer(&mut self, block: &'a BlockStatement<'a>) {
        if self.finalizers == MAX_NESTED_FINALIZERS {
            self.refuse(Problem::TooDeep);
            return;
        }
        self.finalizers += 1;
        let result = self.frame.result.take();
        self.block(block.span, &block.body);
        self.frame.result = result;
        self.finalizers -= 1;
    }
}
