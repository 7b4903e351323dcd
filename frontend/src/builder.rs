//! Builds one body in SSA form from reads and writes of variables.
//!
//! A read that no write in its block answers becomes a block parameter. Arguments are supplied in
//! `finish`, when every edge is known, so callers never say when a block's predecessors are complete.

use std::rc::Rc;

use morph_nir::{Body, Constant, Op};
use morph_ssa::{BlockId, Edge, Span, Terminator, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variable(usize);

pub struct Builder {
    pub body: Body,
    /// Where operations that throw go.
    pub handler: Option<BlockId>,
    /// Whether the blocks entered from now on are rarely run.
    pub cold: bool,
    /// `None` after a terminator: what is emitted then is unreachable.
    current: Option<BlockId>,
    /// Values that go first in the entry block.
    prologue: Vec<ValueId>,
    names: Vec<Option<Rc<str>>>,
    definitions: FxHashMap<(BlockId, Variable), ValueId>,
    sole_predecessors: FxHashMap<BlockId, BlockId>,
    targeted: FxHashSet<BlockId>,
    /// What each block parameter stands for, in order of creation.
    parameters: Vec<(BlockId, Variable)>,
    span: Span,
}

impl Builder {
    pub fn new(span: Span) -> Self {
        Self {
            body: Body::default(),
            handler: None,
            cold: false,
            current: Some(BlockId::ENTRY),
            prologue: Vec::new(),
            names: Vec::new(),
            definitions: FxHashMap::default(),
            sole_predecessors: FxHashMap::default(),
            targeted: FxHashSet::default(),
            parameters: Vec::new(),
            span,
        }
    }

    fn block(&mut self) -> BlockId {
        *self.current.get_or_insert_with(|| self.body.add_block())
    }

    pub fn is_targeted(&self, block: BlockId) -> bool {
        self.targeted.contains(&block)
    }

    /// Continues in `block`, falling into it if the current block is still open.
    pub fn enter(&mut self, block: BlockId) {
        self.terminate(Terminator::Jump(Edge::to(block)));
        self.body[block].cold = self.cold;
        self.current = Some(block);
    }

    /// Leaves the current block open, for a later `enter` to finish.
    pub fn pause(&mut self) -> BlockId {
        let block = self.block();
        self.current = None;
        block
    }

    pub fn terminate(&mut self, terminator: Terminator) {
        let Some(block) = self.current.take() else { return };
        self.targeted.extend(terminator.edges().iter().map(|edge| edge.target));
        self.body[block].terminator = terminator;
    }

    pub fn emit(&mut self, op: Op, operands: &[ValueId], span: Span) -> ValueId {
        let block = self.block();
        let handler = self.handler.filter(|_| op.may_throw());
        let value = self.body.append(block, op, operands, span);
        if let Some(handler) = handler {
            let ok = self.body.add_block();
            self.terminate(Terminator::Check { ok: Edge::to(ok), error: Edge::to(handler) });
            self.sole_predecessors.insert(ok, block);
            self.enter(ok);
        }
        value
    }

    /// An operation without operands or effects, whose value the whole body may use.
    pub fn emit_at_entry(&mut self, op: Op) -> ValueId {
        let value = self.body.add_value(op, &[], self.span);
        self.prologue.push(value);
        value
    }

    pub fn variable(&mut self, name: Option<Rc<str>>) -> Variable {
        self.names.push(name);
        Variable(self.names.len() - 1)
    }

    pub fn write(&mut self, variable: Variable, value: ValueId) {
        let block = self.block();
        self.definitions.insert((block, variable), value);
    }

    pub fn read(&mut self, variable: Variable) -> ValueId {
        let block = self.block();
        self.read_in(block, variable)
    }

    fn read_in(&mut self, start: BlockId, variable: Variable) -> ValueId {
        let mut block = start;
        let value = loop {
            if let Some(&value) = self.definitions.get(&(block, variable)) {
                break value;
            }
            match self.sole_predecessors.get(&block) {
                Some(&predecessor) => block = predecessor,
                None => break self.define_on_entry(block, variable),
            }
        };
        self.definitions.insert((start, variable), value);
        value
    }

    fn define_on_entry(&mut self, block: BlockId, variable: Variable) -> ValueId {
        let value = if block == BlockId::ENTRY {
            self.emit_at_entry(Op::Constant(Constant::Undefined))
        } else {
            self.parameters.push((block, variable));
            let parameter = self.body.add_parameter(block, Op::BlockParameter, self.span);
            self.body[parameter].name = self.names[variable.0].clone();
            parameter
        };
        self.definitions.insert((block, variable), value);
        value
    }

    pub fn finish(mut self) -> Body {
        let order = self.body.reverse_postorder();
        let mut incoming = vec![Vec::new(); self.body.blocks.len()];
        for &block in &order {
            for (index, edge) in self.body[block].terminator.edges().iter().enumerate() {
                incoming[edge.target.index()].push((block, index));
            }
        }
        for &block in &order {
            if let [(predecessor, _)] = incoming[block.index()][..] {
                self.sole_predecessors.insert(block, predecessor);
            }
        }
        let mut next = 0;
        while let Some(&(block, variable)) = self.parameters.get(next) {
            for &(predecessor, edge) in &incoming[block.index()] {
                let argument = self.read_in(predecessor, variable);
                self.body[predecessor].terminator.edges_mut()[edge].arguments.push(argument);
            }
            next += 1;
        }
        self.body[BlockId::ENTRY].instructions.splice(0..0, self.prologue);
        self.body.remove_trivial_parameters();
        self.body.merge_blocks();
        self.body
    }
}
