//! Order, predecessors, dominators and loops of a body's reachable blocks.

use std::collections::BTreeSet;

use crate::{BlockId, Body};

const UNREACHABLE: u32 = u32::MAX;

pub struct Flow {
    /// The reachable blocks in reverse postorder: each comes after its dominators.
    pub order: Vec<BlockId>,
    position: Vec<u32>,
    predecessors: Vec<Vec<BlockId>>,
    dominator: Vec<BlockId>,
}

impl Flow {
    pub fn of<I>(body: &Body<I>) -> Self {
        let order = body.reverse_postorder();
        let count = body.blocks.len();
        let mut position = vec![UNREACHABLE; count];
        let mut predecessors = vec![Vec::new(); count];
        for (index, &block) in order.iter().enumerate() {
            position[block.index()] = index as u32;
            for edge in body[block].terminator.edges() {
                predecessors[edge.target.index()].push(block);
            }
        }
        let mut flow = Self { order, position, predecessors, dominator: Vec::new() };
        flow.find_dominators();
        flow
    }

    fn find_dominators(&mut self) {
        // The first predecessor comes earlier in the order, so it is a valid first guess.
        let first = |blocks: &Vec<BlockId>| blocks.first().copied().unwrap_or(BlockId::ENTRY);
        self.dominator = self.predecessors.iter().map(first).collect();
        let mut changed = true;
        while changed {
            changed = false;
            for &block in &self.order[1..] {
                let guess = self.dominator[block.index()];
                let predecessors = self.predecessors(block).iter();
                let found =
                    predecessors.fold(guess, |sofar, &other| self.common_dominator(sofar, other));
                changed |= found != guess;
                self.dominator[block.index()] = found;
            }
        }
    }

    pub fn common_dominator(&self, mut left: BlockId, mut right: BlockId) -> BlockId {
        while left != right {
            if self.position(left) > self.position(right) {
                left = self.dominator(left);
            } else {
                right = self.dominator(right);
            }
        }
        left
    }

    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.position(block) != UNREACHABLE
    }

    /// The block's index in `order`.
    pub fn position(&self, block: BlockId) -> u32 {
        self.position[block.index()]
    }

    /// One entry for each edge into the block.
    pub fn predecessors(&self, block: BlockId) -> &[BlockId] {
        &self.predecessors[block.index()]
    }

    /// The immediate dominator. The entry is its own.
    pub fn dominator(&self, block: BlockId) -> BlockId {
        self.dominator[block.index()]
    }

    pub fn dominates(&self, ancestor: BlockId, mut block: BlockId) -> bool {
        while self.position(block) > self.position(ancestor) {
            block = self.dominator(block);
        }
        block == ancestor
    }

    /// The blocks that each block immediately dominates, in order.
    pub fn dominated(&self) -> Vec<Vec<BlockId>> {
        let mut children = vec![Vec::new(); self.position.len()];
        for &block in &self.order[1..] {
            children[self.dominator(block).index()].push(block);
        }
        children
    }

    pub fn is_loop_header(&self, block: BlockId) -> bool {
        self.predecessors(block).iter().any(|&from| self.position(from) >= self.position(block))
    }

    /// The blocks of the loop that starts at `header`, in order.
    pub fn loop_of(&self, header: BlockId) -> Vec<BlockId> {
        let mut positions = BTreeSet::from([self.position(header)]);
        let mut pending = vec![header];
        while let Some(block) = pending.pop() {
            let inside = self
                .predecessors(block)
                .iter()
                .filter(|&&from| self.position(from) > self.position(header));
            pending.extend(inside.filter(|&&from| positions.insert(self.position(from))));
        }
        positions.into_iter().map(|position| self.order[position as usize]).collect()
    }

    /// How many loops hold each block.
    pub fn loop_depths(&self) -> Vec<u32> {
        let mut depths = vec![0; self.position.len()];
        for &header in self.order.iter().filter(|&&block| self.is_loop_header(block)) {
            self.loop_of(header).into_iter().for_each(|block| depths[block.index()] += 1);
        }
        depths
    }
}

impl<I> Body<I> {
    /// The reachable blocks, each after its dominators, first edges first.
    pub fn reverse_postorder(&self) -> Vec<BlockId> {
        let mut visited = vec![false; self.blocks.len()];
        let mut order = Vec::new();
        let mut stack = vec![(BlockId::ENTRY, self[BlockId::ENTRY].terminator.edges())];
        while let Some((block, edges)) = stack.last_mut() {
            let Some(edge) = edges.pop() else {
                order.push(*block);
                stack.pop();
                continue;
            };
            if !std::mem::replace(&mut visited[edge.target.index()], true) {
                stack.push((edge.target, self[edge.target].terminator.edges()));
            }
        }
        order.reverse();
        order
    }

    /// The block that lists each value.
    pub fn defining_blocks(&self, order: &[BlockId]) -> Vec<Option<BlockId>> {
        let mut homes = vec![None; self.values.len()];
        for &block in order {
            for value in self[block].definitions() {
                homes[value.index()] = Some(block);
            }
        }
        homes
    }
}
