//! One function's blocks, and the control flow between them. Block parameters become phis.

use std::collections::HashSet;

use inkwell::basic_block::BasicBlock;
use inkwell::builder::Builder;
use inkwell::types::IntType;
use inkwell::values::{
    BasicValueEnum, FloatValue, FunctionValue, InstructionValue, IntValue, PhiValue,
};
use morph_mir::{BlockId, Body, Edge, FunctionId, Terminator, Type, ValueId};

use crate::Format;
use crate::error::{Error, Result};
use crate::unit::{Unit, unique_name};

/// The odds that LLVM itself gives to `__builtin_expect`.
const LIKELY: u64 = 2000;
const UNLIKELY: u64 = 1;

pub struct Emitter<'u, 'a> {
    pub unit: &'u Unit<'a>,
    pub body: &'a Body,
    pub builder: Builder<'a>,
    /// Stays at the end of a block that precedes all others, where allocas get a fixed slot.
    pub frame_builder: Builder<'a>,
    pub in_cold_block: bool,
    function: FunctionValue<'a>,
    /// `None` for an unreachable block.
    blocks: Vec<Option<BasicBlock<'a>>>,
    phis: Vec<Vec<PhiValue<'a>>>,
    values: Vec<Option<BasicValueEnum<'a>>>,
}

pub fn define(unit: &Unit<'_>, id: FunctionId) -> Result<()> {
    let body = &unit.mir.functions[id].body;
    let function = unit.functions[id.index()];
    let mut emitter = Emitter {
        unit,
        body,
        builder: unit.context.create_builder(),
        frame_builder: unit.context.create_builder(),
        in_cold_block: false,
        function,
        blocks: vec![None; body.blocks.len()],
        phis: vec![Vec::new(); body.blocks.len()],
        values: vec![None; body.values.len()],
    };
    emitter.frame_builder.position_at_end(unit.context.append_basic_block(function, ""));
    let order = body.reverse_postorder();
    for &block in &order {
        emitter.declare_block(block)?;
    }
    for &block in &order {
        emitter.define_block(block).map_err(|error| Error::new(format!("{block}: {error}")))?;
    }
    emitter.frame_builder.build_unconditional_branch(emitter.block(BlockId::ENTRY))?;
    Ok(())
}

impl<'a> Emitter<'_, 'a> {
    pub fn type_of(&self, value: ValueId) -> Type {
        self.body[value].inst.ty
    }

    pub fn value(&self, value: ValueId) -> Result<BasicValueEnum<'a>> {
        self.values[value.index()].ok_or_else(|| Error::new(format!("{value} has no value here")))
    }

    /// An integer, a dynamic word, or the bits of a pointer.
    pub fn int(&self, value: ValueId) -> Result<IntValue<'a>> {
        match self.value(value)? {
            BasicValueEnum::IntValue(int) => Ok(int),
            BasicValueEnum::PointerValue(pointer) => {
                Ok(self.builder.build_ptr_to_int(pointer, self.unit.context.i64_type(), "")?)
            }
            _ => Err(Error::new(format!("{value} is not an integer"))),
        }
    }

    pub fn float(&self, value: ValueId) -> Result<FloatValue<'a>> {
        let float = self.value(value)?.try_into();
        float.map_err(|()| Error::new(format!("{value} is not a float")))
    }

    fn block(&self, block: BlockId) -> BasicBlock<'a> {
        self.blocks[block.index()].expect("edges of reachable blocks lead to reachable blocks")
    }

    fn bind(&mut self, id: ValueId, value: BasicValueEnum<'a>) {
        // An operation that changes nothing in LLVM gives back its operand, which keeps its name.
        if self.unit.format == Format::Text && value.get_name().is_empty() {
            value.set_name(&match &self.body[id].name {
                Some(name) => unique_name(id, name),
                None => id.to_string(),
            });
        }
        self.values[id.index()] = Some(value);
    }

    fn declare_block(&mut self, id: BlockId) -> Result<()> {
        let name = if self.unit.format == Format::Text { id.to_string() } else { String::new() };
        let block = self.unit.context.append_basic_block(self.function, &name);
        self.blocks[id.index()] = Some(block);
        let parameters = &self.body[id].parameters;
        if id == BlockId::ENTRY {
            for (&parameter, value) in parameters.iter().zip(self.function.get_params()) {
                self.bind(parameter, value);
            }
            return Ok(());
        }
        self.builder.position_at_end(block);
        for &parameter in parameters {
            let phi = self.builder.build_phi(self.unit.value_type(self.type_of(parameter))?, "")?;
            self.phis[id.index()].push(phi);
            self.bind(parameter, phi.as_basic_value());
        }
        Ok(())
    }

    fn define_block(&mut self, id: BlockId) -> Result<()> {
        let block = &self.body[id];
        self.builder.position_at_end(self.block(id));
        self.in_cold_block = block.cold;
        for &value in &block.instructions {
            let result = self.instruction(value);
            if let Some(result) = result.map_err(|error| Error::new(format!("{value}: {error}")))? {
                self.bind(value, result);
            }
        }
        self.terminate(id)
    }

    fn terminate(&self, id: BlockId) -> Result<()> {
        let terminator = &self.body[id].terminator;
        let edges = terminator.edges();
        let targets = self.pass_arguments(self.block(id), &edges)?;
        let builder = &self.builder;
        let instruction = match terminator {
            Terminator::Jump(_) => builder.build_unconditional_branch(targets[0])?,
            Terminator::Branch { condition, .. } => {
                builder.build_conditional_branch(self.int(*condition)?, targets[0], targets[1])?
            }
            Terminator::Switch { selector, cases, .. } => {
                let selector = self.int(*selector)?;
                let labels = cases.iter().map(|&(label, _)| label as u64);
                let labels = labels.map(|label| constant_int(selector.get_type(), label));
                let cases: Vec<_> = labels.zip(targets.iter().copied()).collect();
                builder.build_switch(selector, targets[cases.len()], &cases)?
            }
            Terminator::Check { .. } => {
                let is_clear = self.no_exception_pending()?;
                let branch = builder.build_conditional_branch(is_clear, targets[0], targets[1])?;
                return self.weigh(branch, &[LIKELY, UNLIKELY]);
            }
            Terminator::Return(Some(value)) => builder.build_return(Some(&self.value(*value)?))?,
            Terminator::Return(None) | Terminator::Raise => {
                match self.function.get_type().get_return_type() {
                    Some(ty) => builder.build_return(Some(&ty.const_zero()))?,
                    None => builder.build_return(None)?,
                }
            }
            Terminator::Unreachable => builder.build_unreachable()?,
        };

        let weight = |edge: &&Edge| if self.body[edge.target].cold { UNLIKELY } else { LIKELY };
        let mut weights: Vec<u64> = edges.iter().map(weight).collect();
        if matches!(terminator, Terminator::Switch { .. }) {
            // LLVM lists the default first.
            weights.rotate_right(1);
        }
        if weights.contains(&LIKELY) && weights.contains(&UNLIKELY) {
            self.weigh(instruction, &weights)?;
        }
        Ok(())
    }

    /// Feeds the phis of each edge's target, and gives the block to branch to for each edge. A phi
    /// takes one value for each predecessor, so a second edge to it goes through a block of its own.
    fn pass_arguments(&self, from: BasicBlock<'a>, edges: &[&Edge]) -> Result<Vec<BasicBlock<'a>>> {
        let mut fed = HashSet::new();
        let mut targets = Vec::with_capacity(edges.len());
        for edge in edges {
            let (mut predecessor, mut target) = (from, self.block(edge.target));
            if !edge.arguments.is_empty() && !fed.insert(edge.target) {
                let detour = self.unit.context.insert_basic_block_after(from, "");
                self.builder.position_at_end(detour);
                self.builder.build_unconditional_branch(target)?;
                self.builder.position_at_end(from);
                (predecessor, target) = (detour, detour);
            }
            for (phi, &argument) in self.phis[edge.target.index()].iter().zip(&edge.arguments) {
                phi.add_incoming(&[(&self.value(argument)?, predecessor)]);
            }
            targets.push(target);
        }
        Ok(targets)
    }

    fn weigh(&self, branch: InstructionValue<'a>, weights: &[u64]) -> Result<()> {
        let context = self.unit.context;
        let mut node = vec![context.metadata_string("branch_weights").into()];
        for &weight in weights {
            node.push(context.i32_type().const_int(weight, false).into());
        }
        Ok(branch.set_metadata(context.metadata_node(&node), context.get_kind_id("prof"))?)
    }
}

/// The low bits that fit the type.
pub fn constant_int(ty: IntType<'_>, bits: u64) -> IntValue<'_> {
    ty.const_int(bits & (u64::MAX >> (64 - ty.get_bit_width())), false)
}
