//! A function's blocks and values.

use std::ops::{Index, IndexMut};
use std::rc::Rc;

use id_arena::Arena;
use smallvec::{SmallVec, smallvec};

use crate::{Span, define_id};

define_id!(ValueId, "v");
define_id!(BlockId, "b");

pub type Operands = SmallVec<[ValueId; 4]>;

/// An instruction or a block parameter, and the value that it defines.
#[derive(Clone, Debug)]
pub struct Value<I> {
    pub inst: I,
    pub operands: Operands,
    pub span: Span,
    /// The source variable that holds it, if any.
    pub name: Option<Rc<str>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edge {
    pub target: BlockId,
    pub arguments: Operands,
}

impl Edge {
    pub fn to(target: BlockId) -> Self {
        Self::with(target, &[])
    }

    pub fn with(target: BlockId, arguments: &[ValueId]) -> Self {
        Self { target, arguments: arguments.into() }
    }
}

#[derive(Clone, Debug, Default)]
pub enum Terminator {
    Jump(Edge),
    /// NIR tests the condition's truthiness; MIR's is a `bool`.
    Branch {
        condition: ValueId,
        yes: Edge,
        no: Edge,
    },
    /// On an integer. The cases are distinct.
    Switch {
        selector: ValueId,
        cases: Vec<(i64, Edge)>,
        default: Edge,
    },
    /// Takes `error` if the block's last instruction threw. That instruction's result exists only
    /// along `ok`.
    Check {
        ok: Edge,
        error: Edge,
    },
    Return(Option<ValueId>),
    /// Leaves the function with the exception still pending.
    Raise,
    #[default]
    Unreachable,
}

macro_rules! edges_of {
    ($terminator:expr, $iterate:ident) => {
        match $terminator {
            Terminator::Jump(edge) => smallvec![edge],
            Terminator::Branch { yes, no, .. } => smallvec![yes, no],
            Terminator::Switch { cases, default, .. } => {
                cases.$iterate().map(|(_, edge)| edge).chain([default]).collect()
            }
            Terminator::Check { ok, error } => smallvec![ok, error],
            Terminator::Return(_) | Terminator::Raise | Terminator::Unreachable => smallvec![],
        }
    };
}

impl Terminator {
    pub fn edges(&self) -> SmallVec<[&Edge; 2]> {
        edges_of!(self, iter)
    }

    pub fn edges_mut(&mut self) -> SmallVec<[&mut Edge; 2]> {
        edges_of!(self, iter_mut)
    }

    /// The value that it tests or returns.
    pub fn operand(&self) -> Option<ValueId> {
        match self {
            Self::Branch { condition: value, .. }
            | Self::Switch { selector: value, .. }
            | Self::Return(Some(value)) => Some(*value),
            _ => None,
        }
    }

    pub fn operand_mut(&mut self) -> Option<&mut ValueId> {
        match self {
            Self::Branch { condition: value, .. }
            | Self::Switch { selector: value, .. }
            | Self::Return(Some(value)) => Some(value),
            _ => None,
        }
    }

    /// Its operand, then the arguments of its edges.
    pub fn uses(&self) -> impl Iterator<Item = ValueId> + '_ {
        let arguments = self.edges().into_iter().flat_map(|edge| edge.arguments.iter().copied());
        self.operand().into_iter().chain(arguments)
    }

    pub fn rewrite_uses(&mut self, mut rewrite: impl FnMut(ValueId) -> ValueId) {
        if let Some(operand) = self.operand_mut() {
            *operand = rewrite(*operand);
        }
        for edge in self.edges_mut() {
            for argument in &mut edge.arguments {
                *argument = rewrite(*argument);
            }
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub parameters: Vec<ValueId>,
    pub instructions: Vec<ValueId>,
    pub terminator: Terminator,
    /// Rarely run: a slow path, or the handling of an error.
    pub cold: bool,
}

impl Block {
    /// Its parameters, then its instructions.
    pub fn definitions(&self) -> impl Iterator<Item = ValueId> + '_ {
        self.parameters.iter().chain(&self.instructions).copied()
    }
}

/// Blocks that the entry does not reach, and values that no block lists, are not part of the body.
#[derive(Clone, Debug)]
pub struct Body<I> {
    pub values: Arena<Value<I>, ValueId>,
    pub blocks: Arena<Block, BlockId>,
}

impl BlockId {
    /// Where every body starts. No edge leads to it.
    pub const ENTRY: Self = Self(0);
}

impl<I> Default for Body<I> {
    fn default() -> Self {
        let mut blocks = Arena::new();
        blocks.alloc(Block::default());
        Self { values: Arena::new(), blocks }
    }
}

impl<I> Body<I> {
    pub fn add_block(&mut self) -> BlockId {
        self.blocks.alloc(Block::default())
    }

    /// Makes a value that no block lists yet.
    pub fn add_value(&mut self, inst: I, operands: &[ValueId], span: Span) -> ValueId {
        self.values.alloc(Value { inst, operands: operands.into(), span, name: None })
    }

    pub fn append(&mut self, block: BlockId, inst: I, operands: &[ValueId], span: Span) -> ValueId {
        let value = self.add_value(inst, operands, span);
        self[block].instructions.push(value);
        value
    }

    pub fn add_parameter(&mut self, block: BlockId, inst: I, span: Span) -> ValueId {
        let value = self.add_value(inst, &[], span);
        self[block].parameters.push(value);
        value
    }

    pub fn block_ids(&self) -> impl Iterator<Item = BlockId> + use<I> {
        (0..self.blocks.len()).map(BlockId::new)
    }

    /// Every value that the block's instructions and terminator use.
    pub fn uses_in(&self, block: BlockId) -> impl Iterator<Item = ValueId> + '_ {
        let block = &self[block];
        let operands = block.instructions.iter().flat_map(|&value| &self[value].operands);
        operands.copied().chain(block.terminator.uses())
    }

    pub fn rewrite_uses_in(&mut self, block: BlockId, mut rewrite: impl FnMut(ValueId) -> ValueId) {
        let block = &mut self.blocks[block];
        for &value in &block.instructions {
            for operand in &mut self.values[value].operands {
                *operand = rewrite(*operand);
            }
        }
        block.terminator.rewrite_uses(rewrite);
    }

    /// Puts a new block on the given edge of `block`, and returns it.
    pub fn split_edge(&mut self, block: BlockId, edge: usize) -> BlockId {
        let middle = self.add_block();
        let onward = std::mem::replace(self[block].terminator.edges_mut()[edge], Edge::to(middle));
        self[middle].cold = self[block].cold || self[onward.target].cold;
        self[middle].terminator = Terminator::Jump(onward);
        middle
    }
}

impl<I> Index<ValueId> for Body<I> {
    type Output = Value<I>;

    fn index(&self, value: ValueId) -> &Value<I> {
        &self.values[value]
    }
}

impl<I> IndexMut<ValueId> for Body<I> {
    fn index_mut(&mut self, value: ValueId) -> &mut Value<I> {
        &mut self.values[value]
    }
}

impl<I> Index<BlockId> for Body<I> {
    type Output = Block;

    fn index(&self, block: BlockId) -> &Block {
        &self.blocks[block]
    }
}

impl<I> IndexMut<BlockId> for Body<I> {
    fn index_mut(&mut self, block: BlockId) -> &mut Block {
        &mut self.blocks[block]
    }
}
