//! One function's blocks, and the control flow between them.

use std::collections::HashMap;

use cranelift_codegen::ir::{self, BlockArg, InstBuilder, TrapCode};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Switch};
use cranelift_module::{DataId, FuncId};
use morph_mir::{BlockId, Body, Edge, FunctionId, Op, Terminator, Type, ValueId};

use crate::error::{Error, Result};
use crate::memory::Packs;
use crate::unit::Unit;

const UNREACHABLE: TrapCode = TrapCode::unwrap_user(1);

pub struct Emitter<'e, 'a> {
    pub unit: &'e mut Unit<'a>,
    pub body: &'a Body,
    pub builder: FunctionBuilder<'e>,
    pub callees: HashMap<FuncId, ir::FuncRef>,
    pub globals: HashMap<(DataId, u32), ir::GlobalValue>,
    pub packs: Packs,
    returns: Type,
    /// `None` for an unreachable block.
    blocks: Vec<Option<ir::Block>>,
    values: Vec<Option<ir::Value>>,
}

pub fn translate(
    unit: &mut Unit<'_>,
    id: FunctionId,
    scratch: &mut FunctionBuilderContext,
) -> Result<ir::Function> {
    let source = &unit.mir.functions[id];
    let (body, order) = (&source.body, source.body.reverse_postorder());
    let mut function = ir::Function::new();
    function.signature = unit.signature(source.parameter_types(), source.returns)?;
    let mut emitter = Emitter {
        unit,
        body,
        builder: FunctionBuilder::new(&mut function, scratch),
        callees: HashMap::new(),
        globals: HashMap::new(),
        packs: Packs::of(body, &order),
        returns: source.returns,
        blocks: vec![None; body.blocks.len()],
        values: vec![None; body.values.len()],
    };
    for &block in &order {
        emitter.declare_block(block)?;
    }
    for &block in &order {
        emitter.define_block(block).map_err(|error| error.within(block))?;
    }
    emitter.builder.seal_all_blocks();
    emitter.builder.finalize(emitter.unit.output.target_config());
    Ok(function)
}

impl Emitter<'_, '_> {
    pub fn type_of(&self, value: ValueId) -> Type {
        self.body[value].inst.ty
    }

    /// Constants and addresses are made anew for each use, so that they need no register in between.
    pub fn value(&mut self, value: ValueId) -> Result<ir::Value> {
        match self.body[value].inst.op {
            Op::Constant(bits) => self.constant(bits, self.type_of(value)),
            Op::Address(symbol) => self.address(symbol),
            _ => self.values[value.index()]
                .ok_or_else(|| Error::new(format!("{value} has no value here"))),
        }
    }

    pub fn values(&mut self, values: &[ValueId]) -> Result<Vec<ir::Value>> {
        values.iter().map(|&value| self.value(value)).collect()
    }

    fn block(&self, block: BlockId) -> ir::Block {
        self.blocks[block.index()].expect("edges of reachable blocks lead to reachable blocks")
    }

    fn new_block(&mut self, cold: bool) -> ir::Block {
        let block = self.builder.create_block();
        if cold {
            self.builder.set_cold_block(block);
        }
        block
    }

    fn declare_block(&mut self, id: BlockId) -> Result<()> {
        let block = self.new_block(self.body[id].cold && id != BlockId::ENTRY);
        self.blocks[id.index()] = Some(block);
        for &parameter in &self.body[id].parameters {
            let ty = self.unit.value_type(self.type_of(parameter))?;
            self.values[parameter.index()] = Some(self.builder.append_block_param(block, ty));
        }
        Ok(())
    }

    fn define_block(&mut self, id: BlockId) -> Result<()> {
        self.builder.switch_to_block(self.block(id));
        let block = &self.body[id];
        for &value in &block.instructions {
            let result = self.instruction(value).map_err(|error| error.within(value))?;
            self.values[value.index()] = result;
        }
        self.terminate(&block.terminator)
    }

    fn terminate(&mut self, terminator: &Terminator) -> Result<()> {
        match terminator {
            Terminator::Jump(edge) => self.jump(edge)?,
            Terminator::Branch { condition, yes, no } => {
                let condition = self.value(*condition)?;
                self.branch(condition, yes, no)?;
            }
            Terminator::Switch { selector, cases, default } => {
                self.switch(*selector, cases, default)?;
            }
            Terminator::Check { ok, error } => {
                let pending = self.exception_pending()?;
                self.branch(pending, error, ok)?;
            }
            Terminator::Return(Some(value)) => {
                let value = self.value(*value)?;
                self.builder.ins().return_(&[value]);
            }
            Terminator::Return(None) | Terminator::Raise => {
                let any = (self.returns != Type::Void).then(|| self.constant(0, self.returns));
                self.builder.ins().return_(any.transpose()?.as_slice());
            }
            Terminator::Unreachable => {
                self.builder.ins().trap(UNREACHABLE);
            }
        }
        Ok(())
    }

    fn arguments(&mut self, edge: &Edge) -> Result<Vec<BlockArg>> {
        edge.arguments.iter().map(|&argument| Ok(self.value(argument)?.into())).collect()
    }

    fn jump(&mut self, edge: &Edge) -> Result<()> {
        let (target, arguments) = (self.block(edge.target), self.arguments(edge)?);
        self.builder.ins().jump(target, &arguments);
        Ok(())
    }

    fn branch(&mut self, condition: ir::Value, yes: &Edge, no: &Edge) -> Result<()> {
        let (if_yes, if_no) = (self.arguments(yes)?, self.arguments(no)?);
        let (yes, no) = (self.block(yes.target), self.block(no.target));
        self.builder.ins().brif(condition, yes, &if_yes, no, &if_no);
        Ok(())
    }

    /// Cranelift's switch passes no arguments, so an edge that has some gets a block of its own.
    fn switch(&mut self, selector: ValueId, cases: &[(i64, Edge)], default: &Edge) -> Result<()> {
        let mask = low_bits(u64::MAX, self.unit.value_type(self.type_of(selector))?);
        let mut detours = Vec::new();
        let mut target_of = |edge: &Edge| {
            if edge.arguments.is_empty() {
                return self.block(edge.target);
            }
            let detour = self.new_block(self.body[edge.target].cold);
            detours.push((detour, edge.clone()));
            detour
        };
        let mut switch = Switch::new();
        for (label, edge) in cases {
            switch.set_entry((*label as u64 & mask).into(), target_of(edge));
        }
        let (default, selector) = (target_of(default), self.value(selector)?);
        switch.emit(&mut self.builder, selector, default);
        for (detour, edge) in detours {
            self.builder.switch_to_block(detour);
            self.jump(&edge)?;
        }
        Ok(())
    }
}

/// The low bits that fit the type.
pub fn low_bits(bits: u64, ty: ir::Type) -> u64 {
    bits & (u64::MAX >> (64 - ty.bits()))
}
