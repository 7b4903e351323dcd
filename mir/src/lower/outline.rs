//! Keeps a function as short as its source. Whatever an operation needs branches for moves to a
//! function of its own, which the C++ compiler inlines again.
//!
//! ```text
//! branch (less v1, length v0), b1, b2
//! b1: jump b3(load v0[v1])               =>    v2 = call at v0, v1
//! b2: jump b3(undefined)
//! ```

use indexmap::IndexMap;
use morph_ssa::{BlockId, Edge, Terminator, ValueId};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::function::FunctionLowering;
use super::representation::Operand;
use crate::passes::simplify::simplify;
use crate::{About, Body, Class, Function, Inst, Op, Type};

/// Where the code of one operation starts. All of its blocks and values come later.
#[derive(Clone, Copy)]
pub struct Mark {
    pub block: BlockId,
    pub value: usize,
}

/// A copy of an operation's code, and the values outside it that became its parameters.
pub struct Extract {
    pub body: Body,
    arguments: Vec<ValueId>,
}

/// Whether the body has more branches than one test that leads only to an exception.
pub fn has_branches(body: &Body) -> bool {
    let order = body.reverse_postorder();
    let fails = |edge: &Edge| {
        let mut ending = &body[edge.target].terminator;
        if let Terminator::Jump(next) = ending {
            ending = &body[next.target].terminator;
        }
        matches!(ending, Terminator::Raise)
    };
    let mut tests = order.iter().filter_map(|&block| match &body[block].terminator {
        Terminator::Branch { yes, no, .. } => Some(fails(yes) || fails(no)),
        Terminator::Switch { .. } => Some(false),
        _ => None,
    });
    tests.next().is_some_and(|is_guard| !is_guard || tests.next().is_some())
}

impl FunctionLowering<'_, '_> {
    pub fn mark(&mut self) -> Mark {
        let block = self.build.new_block();
        self.build.jump(block, &[]);
        self.build.block = block;
        Mark { block, value: self.build.body.values.len() }
    }

    /// Copies the code since the mark into a body that returns `result`. The parameters are those
    /// of `operands` that it uses, and then any other value from before the mark.
    pub fn extract(
        &mut self,
        mark: Mark,
        operands: &[Operand],
        result: Option<ValueId>,
    ) -> Extract {
        let source = &self.build.body;
        let mut body = Body::default();
        let raise = body.add_block();
        body[raise].terminator = Terminator::Raise;
        let own = || source.block_ids().skip(mark.block.index());
        let blocks: FxHashMap<BlockId, BlockId> = own().map(|id| (id, body.add_block())).collect();
        let mut values: FxHashMap<ValueId, ValueId> = FxHashMap::default();
        for value in own().flat_map(|block| source[block].definitions()) {
            values.insert(value, body.values.alloc(source[value].clone()));
        }
        let mut outer: IndexMap<ValueId, Class, FxBuildHasher> = IndexMap::default();
        for operand in operands.iter().filter(|operand| operand.id.index() < mark.value) {
            outer.insert(operand.id, self.unit.class_in(operand.ty, source[operand.id].inst.ty));
        }
        for used in own().flat_map(|block| source.uses_in(block)) {
            if !values.contains_key(&used) {
                outer.entry(used).or_insert(source[used].inst.class);
            }
        }
        for (&value, &class) in &outer {
            let inst = Inst { op: Op::BlockParameter, ty: source[value].inst.ty, class };
            values.insert(value, body.add_parameter(BlockId::ENTRY, inst, self.build.span));
        }
        for (&old, &new) in &blocks {
            let mut block = source[old].clone();
            if old == self.build.block {
                block.terminator = Terminator::Return(result);
            }
            for value in block.parameters.iter_mut().chain(&mut block.instructions) {
                *value = values[value];
            }
            // The only way out, other than the end, is to the handler.
            for edge in block.terminator.edges_mut() {
                edge.target = blocks.get(&edge.target).copied().unwrap_or(raise);
            }
            body[new] = block;
            body.rewrite_uses_in(new, |value| values[&value]);
        }
        body[BlockId::ENTRY].terminator = Terminator::Jump(Edge::to(blocks[&mark.block]));
        simplify(&self.unit.module, &mut body);

        let used: Vec<ValueId> =
            body.reverse_postorder().into_iter().flat_map(|block| body.uses_in(block)).collect();
        body[BlockId::ENTRY].parameters.retain(|parameter| used.contains(parameter));
        let arguments = outer.into_keys().filter(|value| used.contains(&values[value])).collect();
        Extract { body, arguments }
    }

    /// Replaces the code since the mark by a call, and gives the call's result.
    pub fn call_extract(
        &mut self,
        mark: Mark,
        name: &str,
        extract: Extract,
        result: Option<Inst>,
    ) -> ValueId {
        let (returns, class) =
            result.map_or((Type::Void, Class::Any), |inst| (inst.ty, inst.class));
        let function = self.unit.module.functions.alloc(Function {
            name: name.to_owned(),
            returns,
            body: extract.body,
            span: self.build.span,
            about: About { result: class, ..About::default() },
            ..Function::default()
        });
        // An enclosing operation must not take the abandoned blocks for its own.
        for block in self.build.body.block_ids().skip(mark.block.index()) {
            self.build.reopen(block);
            self.build.body[block].parameters.clear();
        }
        self.build.block = mark.block;
        self.build.body[mark.block].cold = false;
        let call = self.checked(Op::Call(function), &extract.arguments, returns);
        self.build.body[call].inst.class = class;
        call
    }

    /// Runs `lower`, whose code becomes a function of this name if it has branches.
    pub fn outlined(
        &mut self,
        name: &str,
        operands: &[Operand],
        lower: impl FnOnce(&mut Self) -> ValueId,
    ) -> ValueId {
        if !self.is_legible {
            return lower(self);
        }
        let mark = self.mark();
        self.is_legible = false;
        let result = lower(self);
        self.is_legible = true;
        if self.build.block == mark.block || result.index() < mark.value {
            return result;
        }
        let extract = self.extract(mark, operands, Some(result));
        if !has_branches(&extract.body) {
            return result;
        }
        self.call_extract(mark, name, extract, Some(self.build.body[result].inst))
    }
}
