//! Clean-ups that hold for any operations.

use crate::{BlockId, Body, Terminator, ValueId};

fn resolve(replacements: &[Option<ValueId>], mut value: ValueId) -> ValueId {
    while let Some(&Some(next)) = replacements.get(value.index()) {
        value = next;
    }
    value
}

/// What the clean-ups need to know of an operation.
pub trait Operation {
    /// Whether it gives a constant, which unrelated variables may share.
    fn is_literal(&self) -> bool;
}

impl<I: Operation> Body<I> {
    /// Lets a computed value that has no name take that of the one it replaces.
    pub fn pass_name(&mut self, old: ValueId, new: ValueId) {
        if self[new].name.is_none() && !self[new].inst.is_literal() {
            self[new].name = self[old].name.clone();
        }
    }

    /// Rewrites every use of a value that has a replacement, following chains.
    pub fn replace_values(&mut self, replacements: &[Option<ValueId>]) {
        for index in (0..replacements.len()).filter(|&index| replacements[index].is_some()) {
            self.pass_name(ValueId::new(index), resolve(replacements, ValueId::new(index)));
        }
        for block in self.block_ids() {
            self.rewrite_uses_in(block, |value| resolve(replacements, value));
        }
    }

    /// Removes the parameters of inner blocks that `keep` rejects, with the arguments passed to them.
    fn retain_parameters(&mut self, order: &[BlockId], keep: impl Fn(ValueId) -> bool) {
        for &block in order {
            let mut terminator = std::mem::take(&mut self[block].terminator);
            for edge in terminator.edges_mut() {
                let mut parameters = self[edge.target].parameters.iter();
                edge.arguments.retain(|_| parameters.next().is_some_and(|&value| keep(value)));
            }
            self[block].terminator = terminator;
        }
        for &block in &order[1..] {
            self[block].parameters.retain(|&value| keep(value));
        }
    }

    /// The arguments passed to each block parameter, indexed by value.
    pub fn incoming_arguments(&self, order: &[BlockId]) -> Vec<Vec<ValueId>> {
        let mut incoming = vec![Vec::new(); self.values.len()];
        for &block in order {
            for edge in self[block].terminator.edges() {
                for (parameter, &argument) in
                    self[edge.target].parameters.iter().zip(&edge.arguments)
                {
                    incoming[parameter.index()].push(argument);
                }
            }
        }
        incoming
    }

    /// Replaces each block parameter that only ever receives one value by that value.
    pub fn remove_trivial_parameters(&mut self) {
        let order = self.reverse_postorder();
        let incoming = self.incoming_arguments(&order);
        let mut replacements = vec![None; self.values.len()];
        let mut changed = true;
        while changed {
            changed = false;
            for &parameter in order.iter().flat_map(|&block| &self[block].parameters) {
                if replacements[parameter.index()].is_some() {
                    continue;
                }
                let mut sources = incoming[parameter.index()]
                    .iter()
                    .map(|&argument| resolve(&replacements, argument))
                    .filter(|&source| source != parameter);
                if let Some(first) = sources.next()
                    && sources.all(|other| other == first)
                {
                    replacements[parameter.index()] = Some(first);
                    changed = true;
                }
            }
        }
        self.retain_parameters(&order, |value| replacements[value.index()].is_none());
        self.replace_values(&replacements);
    }

    /// Removes the instructions and block parameters that nothing with an effect depends on.
    pub fn remove_dead_values(&mut self, has_effect: impl Fn(&I) -> bool) {
        let order = self.reverse_postorder();
        let incoming = self.incoming_arguments(&order);
        let mut pending = Vec::new();
        for &block in &order {
            let block = &self[block];
            pending
                .extend(block.instructions.iter().filter(|&&value| has_effect(&self[value].inst)));
            pending.extend(block.terminator.operand());
            if matches!(block.terminator, Terminator::Check { .. }) {
                pending.extend(block.instructions.last());
            }
        }
        let mut needed = vec![false; self.values.len()];
        while let Some(value) = pending.pop() {
            if !std::mem::replace(&mut needed[value.index()], true) {
                pending.extend(self[value].operands.iter().chain(&incoming[value.index()]));
            }
        }
        self.retain_parameters(&order, |value| needed[value.index()]);
        for &block in &order {
            self[block].instructions.retain(|value| needed[value.index()]);
        }
    }

    /// Joins each block to the one block that jumps to it, and empties the unreachable ones.
    pub fn merge_blocks(&mut self) {
        let order = self.reverse_postorder();
        let mut entries = vec![0_u32; self.blocks.len()];
        for edge in order.iter().flat_map(|&block| self[block].terminator.edges()) {
            entries[edge.target.index()] += 1;
        }
        for block in self.block_ids().skip(1).filter(|block| entries[block.index()] == 0) {
            self[block] = Default::default();
        }
        let mut replacements = vec![None; self.values.len()];
        for &block in &order {
            while let Terminator::Jump(edge) = &self[block].terminator
                && entries[edge.target.index()] == 1
            {
                let edge = edge.clone();
                let next = std::mem::take(&mut self[edge.target]);
                for (parameter, argument) in next.parameters.iter().zip(edge.arguments) {
                    replacements[parameter.index()] = Some(argument);
                }
                self[block].instructions.extend(next.instructions);
                self[block].terminator = next.terminator;
                self[block].cold |= next.cold;
            }
        }
        self.replace_values(&replacements);
    }
}
