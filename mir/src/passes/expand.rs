//! Spells out boxing, allocation and counting. Code that repeats gets their fast paths inline; the
//! rest calls the runtime, which takes less time to compile.

use std::mem::offset_of;

use morph_abi::{Header, MAX_SMALL_SIZE, SLOT_SIZE, value::NUMBER_OFFSET};
use morph_ssa::{BlockId, Flow, Terminator, ValueId};

use super::call_graph::CallGraph;
use super::inline::find_repeated;
use crate::build::{Builder, CELL};
use crate::{
    BinaryOp, Body, Comparison, Counting, Module, Op, Place, RegionId, Stored, Support, Symbol,
    Type,
};

struct Expansion {
    build: Builder,
    support: Support,
    is_hot: bool,
}

impl Expansion {
    fn count_place(&self) -> Place {
        Place::at(Stored::I32, offset_of!(Header, count), self.support.counts)
    }

    /// Adds to the count of a word if it is a cell, and frees the cell if that was its last reference.
    fn count(&mut self, word: ValueId, is_drop: bool) {
        let Type::Value(counting) = self.build.type_of(word) else { return };
        if !self.is_hot {
            let routine = if is_drop { self.support.release } else { self.support.retain };
            self.build.emit(Op::CallExtern(routine), &[word], Type::Void);
            return;
        }
        let (place, build) = (self.count_place(), &mut self.build);
        let done = build.new_block();
        if counting != Counting::Always {
            let is_cell = build.is_cell(word, counting != Counting::UnlessConstant);
            build.require(is_cell, done);
        }
        let count = build.load(place, &[word], Type::I32);
        let count =
            build.binary_with(if is_drop { BinaryOp::Subtract } else { BinaryOp::Add }, count, 1);
        build.store(place, &[word], count);
        if is_drop {
            let is_last = build.compare_with(Comparison::Equal, count, 0);
            build.require(is_last, done);
            build.emit(Op::CallExtern(self.support.free), &[word], Type::Void);
        }
        build.jump(done, &[]);
        build.block = done;
    }

    fn allocate(&mut self, size: u32, word: u32) -> ValueId {
        let (support, count_place) = (self.support, self.count_place());
        let in_runtime = |build: &mut Builder| {
            let arguments = [build.i32(size as i32), build.i32(word as i32)];
            build.emit(Op::CallExtern(support.allocate), &arguments, CELL)
        };
        let build = &mut self.build;
        if !self.is_hot || size > MAX_SMALL_SIZE {
            return in_runtime(build);
        }
        let (empty, done) = (build.cold_block(), build.new_block());
        let result = build.parameter(done, CELL);
        let list = Place::at(
            Stored::Value,
            (size / SLOT_SIZE * Stored::Pointer.size()) as usize,
            support.runtime_state,
        );
        let lists = build.address(Symbol::Data(support.free_lists, 0), Type::Pointer);
        let cell = build.load(list, &[lists], CELL);
        let is_empty = build.compare_with(Comparison::Equal, cell, 0);
        build.leave_if(is_empty, empty);
        // The link lies where the header will, so it is read as no region in particular.
        let next = build.load(Place::at(Stored::Value, 0, RegionId::ANY), &[cell], CELL);
        build.store(list, &[lists], next);
        let (one, word_value) = (build.i32(1), build.i32(word as i32));
        build.store(count_place, &[cell], one);
        build.store(
            Place::at(Stored::I32, offset_of!(Header, word), support.header_words),
            &[cell],
            word_value,
        );
        build.jump(done, &[cell]);
        build.block = empty;
        let cell = in_runtime(build);
        build.jump(done, &[cell]);
        build.block = done;
        result
    }

    /// Emits an instruction, and gives the value that replaces it, if any does.
    fn expand(&mut self, value: ValueId) -> Option<ValueId> {
        let (inst, operands) =
            (self.build.body[value].inst, self.build.body[value].operands.clone());
        self.build.span = self.build.body[value].span;
        Some(match inst.op {
            Op::Box | Op::Unbox => {
                let bits = self.build.reinterpret(operands[0], Type::I64);
                let op = if inst.op == Op::Box { BinaryOp::Add } else { BinaryOp::Subtract };
                let moved = self.build.binary_with(op, bits, NUMBER_OFFSET);
                self.build.reinterpret(moved, inst.ty)
            }
            Op::Allocate { size, word } => self.allocate(size, word),
            Op::Take(place) => self.build.load(place, &operands, inst.ty),
            Op::Replace(place) => {
                let (&stored, at) = operands.split_last()?;
                let old = self.build.load(place, at, inst.ty);
                self.build.store(place, at, stored);
                old
            }
            Op::Copy | Op::Drop => {
                self.count(operands[0], inst.op == Op::Drop);
                operands[0]
            }
            _ => {
                self.build.keep(value);
                return None;
            }
        })
    }
}

/// The word that must be a number for the block to run, if its only predecessor has just tested one.
fn tested_number(body: &Body, flow: &Flow, block: BlockId) -> Option<ValueId> {
    let &[predecessor] = flow.predecessors(block) else { return None };
    let Terminator::Branch { condition, yes, .. } = &body[predecessor].terminator else {
        return None;
    };
    let test = &body[*condition];
    let is_number = yes.target != block
        && test.inst.op == Op::Compare(Comparison::UnsignedLess)
        && body[test.operands[1]].inst.op == Op::Constant(NUMBER_OFFSET);
    is_number.then(|| test.operands[0])
}

/// Removes the drops of operands that the inline path of an operator has found to be numbers.
fn forget_numbers(body: &mut Body, flow: &Flow) {
    for &block in &flow.order {
        let tested = [block, flow.dominator(block)].map(|it| tested_number(body, flow, it));
        let mut instructions = std::mem::take(&mut body[block].instructions);
        instructions.retain(|&value| {
            body[value].inst.op != Op::Drop || !tested.contains(&Some(body[value].operands[0]))
        });
        body[block].instructions = instructions;
    }
}

pub fn run(module: &mut Module) {
    let repeats = find_repeated(module, &CallGraph::of(module, false));
    let support = module.support;
    for (id, function) in module.functions.iter_mut() {
        let flow = Flow::of(&function.body);
        forget_numbers(&mut function.body, &flow);
        let loop_depths = flow.loop_depths();
        function.cold = !repeats[id.index()] && loop_depths.iter().all(|&depth| depth == 0);
        let mut replacements = vec![None; function.body.values.len()];
        let build = Builder { body: std::mem::take(&mut function.body), ..Builder::default() };
        let mut expansion = Expansion { build, support, is_hot: false };
        for &block in &flow.order {
            let body = &mut expansion.build.body;
            body[block]
                .parameters
                .clone()
                .into_iter()
                .for_each(|parameter| body[parameter].inst.op = Op::BlockParameter);

            expansion.is_hot =
                !body[block].cold && (repeats[id.index()] || loop_depths[block.index()] > 0);
            let (instructions, terminator) = expansion.build.reopen(block);
            for value in instructions {
                replacements[value.index()] = expansion.expand(value);
            }
            expansion.build.terminate(terminator);
        }
        function.body = expansion.build.body;
        function.body.replace_values(&replacements);
    }
}
