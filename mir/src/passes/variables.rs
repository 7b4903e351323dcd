//! Turns variables that are assigned in many blocks into SSA values.

use std::hash::Hash;

use morph_ssa::{BlockId, Flow, ValueId};
use rustc_hash::FxHashMap;

use crate::{Body, Inst, Op, Type};

pub struct Variables<V> {
    flow: Flow,
    at_end: FxHashMap<(V, BlockId), ValueId>,
    at_start: FxHashMap<(V, BlockId), ValueId>,
    /// New parameters whose edges have yet to pass them anything.
    unfed: Vec<(V, BlockId, Type)>,
}

impl<V: Copy + Eq + Hash> Variables<V> {
    /// `at_end` has the last value that each block assigns to each variable.
    pub fn new(flow: Flow, at_end: FxHashMap<(V, BlockId), ValueId>) -> Self {
        Self { flow, at_end, at_start: FxHashMap::default(), unfed: Vec::new() }
    }

    /// A variable that nothing has assigned is zero.
    pub fn value_at_start(
        &mut self,
        body: &mut Body,
        variable: V,
        ty: Type,
        mut block: BlockId,
    ) -> ValueId {
        while let &[only] = self.flow.predecessors(block) {
            if let Some(&value) = self.at_end.get(&(variable, only)) {
                return value;
            }
            block = only;
        }
        *self.at_start.entry((variable, block)).or_insert_with(|| {
            if block == BlockId::ENTRY {
                let zero = body.add_value(Inst::new(Op::Constant(0), ty), &[], Default::default());
                body[block].instructions.insert(0, zero);
                return zero;
            }
            self.unfed.push((variable, block, ty));
            body.add_parameter(block, Inst::new(Op::BlockParameter, ty), Default::default())
        })
    }

    /// Gives the new parameters their arguments.
    pub fn finish(mut self, body: &mut Body) {
        // In order of creation, so that each block's arguments line up with its parameters.
        let mut next = 0;
        while let Some(&(variable, block, ty)) = self.unfed.get(next) {
            next += 1;
            let mut sources = self.flow.predecessors(block).to_vec();
            sources.dedup();
            for source in sources {
                let assigned = self.at_end.get(&(variable, source)).copied();
                let value =
                    assigned.unwrap_or_else(|| self.value_at_start(body, variable, ty, source));
                let edges = body[source].terminator.edges_mut();
                edges
                    .into_iter()
                    .filter(|edge| edge.target == block)
                    .for_each(|edge| edge.arguments.push(value));
            }
        }
    }
}
