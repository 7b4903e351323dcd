//! Makes ownership explicit. An owned value is moved by its last use if that use consumes, and dropped
//! after it otherwise; any other consuming use gets a copy. Parameters are borrowed.
//!
//! ```text
//! v1 = call make                   v1 = call make
//! store [v0 + 8], v1       =>      v2 = copy v1
//! call use v1                      store [v0 + 8], v2
//!                                  call use v1
//!                                  drop v1
//! ```

use std::collections::BTreeSet;

use morph_ssa::{BlockId, Edge, Flow, Liveness, Terminator, ValueId};
use rustc_hash::FxHashMap;

use super::loans::{Effects, Loans, find_loans};
use crate::{Body, FunctionId, Inst, Module, Op, Type};

pub fn run(module: &mut Module) {
    let effects = Effects::of(module);
    for id in (0..module.functions.len()).map(FunctionId::new) {
        let mut body = std::mem::take(&mut module.functions[id].body);
        let flow = Flow::of(&body);
        let loans = find_loans(module, &effects, &body, &flow);
        let liveness = Liveness::of(&body, &flow, |value| loans.kept_alive_by(value));
        let returns_owned = module.functions[id].returns.is_counted();
        let doomed = find_doomed(&body, &flow);
        let mut placement = Placement {
            body: &mut body,
            loans,
            liveness,
            returns_owned,
            cleanups: FxHashMap::default(),
            doomed,
            carried: FxHashMap::default(),
            flow: &flow,
        };
        for &block in &flow.order {
            placement.place_in(block);
        }
        body.merge_blocks();
        module.functions[id].body = body;
    }
}

/// The blocks from which every path raises, without a loop.
fn find_doomed(body: &Body, flow: &Flow) -> Vec<bool> {
    let mut doomed = vec![false; body.blocks.len()];
    for &block in flow.order.iter().rev() {
        let edges = body[block].terminator.edges();
        doomed[block.index()] = matches!(body[block].terminator, Terminator::Raise)
            || (!edges.is_empty() && edges.iter().all(|edge| doomed[edge.target.index()]));
    }
    doomed
}

struct Placement<'a> {
    flow: &'a Flow,
    doomed: Vec<bool>,
    /// Dead values that a doomed block leaves to the shared cleanups. If each path that throws
    /// dropped all that the frame holds, code would grow with the square of the function.
    carried: FxHashMap<BlockId, BTreeSet<ValueId>>,
    body: &'a mut Body,
    loans: Loans,
    liveness: Liveness,
    returns_owned: bool,
    /// The block that drops a value and goes on to another, shared by all the edges that need it.
    cleanups: FxHashMap<(ValueId, BlockId), BlockId>,
}

impl Placement<'_> {
    fn copy_of(&mut self, value: ValueId) -> ValueId {
        let (inst, span) = (self.body[value].inst, self.body[value].span);
        self.body.add_value(Inst { op: Op::Copy, ..inst }, &[value], span)
    }

    fn drop_of(&mut self, value: ValueId) -> ValueId {
        let span = self.body[value].span;
        self.body.add_value(Inst::new(Op::Drop, Type::Void), &[value], span)
    }

    /// A reference to give away: the value's own if it is in `spare`, or else a copy added to `code`.
    fn give(
        &mut self,
        value: ValueId,
        spare: &mut BTreeSet<ValueId>,
        code: &mut Vec<ValueId>,
    ) -> ValueId {
        if !self.body[value].inst.ty.is_counted() || spare.remove(&value) {
            return value;
        }
        let copy = self.copy_of(value);
        code.push(copy);
        copy
    }

    /// A chain of blocks that drops the values, newest first, so that error edges share their tails.
    fn cleanup(&mut self, values: BTreeSet<ValueId>, mut target: BlockId) -> BlockId {
        for value in values {
            target = self.cleanups.get(&(value, target)).copied().unwrap_or_else(|| {
                let (block, drop) = (self.body.add_block(), self.drop_of(value));
                self.body[block].instructions.push(drop);
                self.body[block].terminator = Terminator::Jump(Edge::to(target));
                self.body[block].cold = true;
                self.cleanups.insert((value, target), block);
                block
            });
        }
        target
    }

    /// Hands on to a doomed block the spare values that all its predecessors hold.
    fn carry_into(&mut self, target: BlockId, spare: &mut BTreeSet<ValueId>) {
        let block = &self.body[target];
        if !self.doomed[target.index()] || block.terminator.edges().is_empty() {
            return;
        }
        let carried = if self.flow.predecessors(target).len() == 1 {
            spare.clone()
        } else {
            self.carried.get(&self.flow.dominator(target)).cloned().unwrap_or_default()
        };
        spare.retain(|value| !carried.contains(value));
        self.carried.insert(target, carried);
    }

    /// Gives an edge's target what it takes, and drops the rest of what is `held`.
    fn settle_edge(&mut self, from: BlockId, edge: &mut Edge, held: &BTreeSet<ValueId>) {
        let needed = self.liveness.live_in(edge.target);
        let mut spare: BTreeSet<ValueId> =
            held.iter().copied().filter(|value| needed.binary_search(value).is_err()).collect();
        let mut code = Vec::new();
        for (index, argument) in edge.arguments.iter_mut().enumerate() {
            if self.loans.is_owned(self.body[edge.target].parameters[index]) {
                *argument = self.give(*argument, &mut spare, &mut code);
            }
        }
        self.carry_into(edge.target, &mut spare);
        if edge.arguments.is_empty() && self.body[edge.target].cold {
            edge.target = self.cleanup(spare, edge.target);
            return;
        }
        code.extend(spare.into_iter().rev().map(|value| self.drop_of(value)).collect::<Vec<_>>());
        if !code.is_empty() {
            let middle = self.body.add_block();
            self.body[middle].cold = self.body[from].cold || self.body[edge.target].cold;
            self.body[middle].instructions = code;
            self.body[middle].terminator =
                Terminator::Jump(std::mem::replace(edge, Edge::to(middle)));
        }
    }

    /// Settles the ways out of a block. Gives what is held before them, and the code that ends it.
    fn place_at_end(&mut self, block: BlockId) -> (BTreeSet<ValueId>, Vec<ValueId>) {
        let mut terminator = std::mem::take(&mut self.body[block].terminator);
        let onward = terminator
            .edges()
            .into_iter()
            .flat_map(|edge| self.liveness.live_in(edge.target))
            .copied();
        let mut held: BTreeSet<ValueId> = onward
            .chain(terminator.uses().flat_map(|value| self.loans.kept_alive_by(value)))
            .collect();
        held.extend(self.carried.get(&block).into_iter().flatten());
        let mut code = Vec::new();
        match &mut terminator {
            Terminator::Return(result) => {
                let mut spare = held.clone();
                if let Some(result) = result.as_mut().filter(|_| self.returns_owned) {
                    *result = self.give(*result, &mut spare, &mut code);
                }
                code.extend(
                    spare.into_iter().rev().map(|value| self.drop_of(value)).collect::<Vec<_>>(),
                );
            }
            Terminator::Check { ok, error } => {
                // Nothing may come between a call and its check, so its operands die on the edges.
                let call = self.body[block].instructions.last().copied().unwrap_or_default();
                held.extend(
                    self.body[call]
                        .operands
                        .iter()
                        .flat_map(|&operand| self.loans.kept_alive_by(operand)),
                );
                held.remove(&call);
                self.settle_edge(block, error, &held);
                held.extend(self.loans.is_owned(call).then_some(call));
                self.settle_edge(block, ok, &held);
            }
            other => {
                other.edges_mut().into_iter().for_each(|edge| self.settle_edge(block, edge, &held))
            }
        }
        self.body[block].terminator = terminator;
        (held, code)
    }

    /// An instruction with the copies and drops around it. `live` goes from after it to before it.
    fn place_around(&mut self, value: ValueId, live: &mut BTreeSet<ValueId>) -> Vec<ValueId> {
        let op = self.body[value].inst.op;
        let is_dead = !live.remove(&value) && self.loans.is_owned(value);
        let operands = self.body[value].operands.clone();
        let mut dying: BTreeSet<ValueId> =
            operands.iter().flat_map(|&operand| self.loans.kept_alive_by(operand)).collect();
        dying.retain(|&operand| live.insert(operand));
        let mut code = Vec::new();
        if let Some((&given, borrowed)) =
            operands.split_last().filter(|_| op.consumes_last_operand())
        {
            // The place itself may hang from the value that is being stored.
            let lends =
                borrowed.iter().any(|&operand| self.loans.kept_alive_by(operand).contains(&given));
            let given = if lends {
                self.give(given, &mut BTreeSet::new(), &mut code)
            } else {
                self.give(given, &mut dying, &mut code)
            };
            self.body[value].operands[borrowed.len()] = given;
        }
        if self.loans.is_owned(value) && !op.gives_ownership() {
            // The copy takes over the load's name, so that no use has to change.
            let load = self.body.values.alloc(self.body[value].clone());
            self.body[value].inst.op = Op::Copy;
            self.body[value].operands = [load].into_iter().collect();
            code.push(load);
        }
        code.push(value);
        for dead in is_dead.then_some(value).into_iter().chain(dying.into_iter().rev()) {
            code.push(self.drop_of(dead));
        }
        code
    }

    fn place_in(&mut self, block: BlockId) {
        let (mut live, mut reversed) = self.place_at_end(block);
        reversed.reverse();
        for value in std::mem::take(&mut self.body[block].instructions).into_iter().rev() {
            reversed.extend(self.place_around(value, &mut live).into_iter().rev());
        }
        for parameter in self.body[block].parameters.clone() {
            if self.loans.is_owned(parameter) {
                self.body[parameter].inst.op = Op::OwnedParameter;
                reversed.extend((!live.contains(&parameter)).then(|| self.drop_of(parameter)));
            }
        }
        reversed.reverse();
        self.body[block].instructions = reversed;
    }
}
