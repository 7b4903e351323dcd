//! Which values are still needed where each block starts.

use crate::{BlockId, Body, Flow, ValueId};

pub struct Liveness {
    live_in: Vec<Vec<ValueId>>,
}

impl Liveness {
    /// `keeps_alive` lists the values that a use of the given value counts as a use of. Each must
    /// dominate that value. Values that it never lists are not tracked.
    pub fn of<I, K>(body: &Body<I>, flow: &Flow, keeps_alive: impl Fn(ValueId) -> K) -> Self
    where
        K: IntoIterator<Item = ValueId>,
    {
        let homes = body.defining_blocks(&flow.order);
        let mut users = vec![Vec::new(); body.values.len()];
        for &block in &flow.order {
            for value in body.uses_in(block).flat_map(&keeps_alive) {
                users[value.index()].push(block);
            }
        }
        let mut live_in = vec![Vec::new(); body.blocks.len()];
        for (index, mut pending) in users.into_iter().enumerate() {
            let value = ValueId::new(index);
            while let Some(block) = pending.pop() {
                let live: &mut Vec<ValueId> = &mut live_in[block.index()];
                if homes[index] != Some(block) && live.last() != Some(&value) {
                    live.push(value);
                    pending.extend(flow.predecessors(block));
                }
            }
        }
        Self { live_in }
    }

    /// Sorted, and without the block's own parameters.
    pub fn live_in(&self, block: BlockId) -> &[ValueId] {
        &self.live_in[block.index()]
    }
}
