//! Lowers one instance: its blocks, its edges, and each instruction by kind.

use std::rc::Rc;

use morph_abi::value;
use morph_nir::facts::{self, Facts, Instance, InstanceId, Kinds};
use morph_nir::{Constant, Op as Nir, Program};
use morph_ssa::{BlockId, Edge, Flow, Terminator, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Lowering;
use super::arithmetic::only_in_arithmetic;
use super::representation::{Operand, Rep};
use super::signature::{Input, is_forwarded};
use crate::build::Builder;
use crate::{Comparison, Counting, FunctionId, Type};

pub struct FunctionLowering<'l, 'a> {
    pub unit: &'l mut Lowering<'a>,
    pub program: &'a Program,
    pub facts: &'a Facts,
    pub build: Builder,
    pub id: InstanceId,
    pub instance: &'a Instance,
    /// The NIR instruction that is being lowered.
    pub current: Option<ValueId>,
    pub in_loop: bool,
    /// Whether what takes more than a line is moved out, so that the function reads like its source.
    pub is_legible: bool,
    /// How many prototypes the read that is being lowered has followed.
    pub prototypes_followed: u32,
    pub inputs: FxHashMap<Input, Operand>,
    pub packed_arguments: Option<ValueId>,
    /// Where an exception goes from here.
    pub handler: BlockId,
    /// Strings whose one use is a concatenation, which takes their parts instead.
    pub fused: FxHashSet<ValueId>,
    pub parts: FxHashMap<ValueId, Vec<Operand>>,
    /// The values that are only ever operands of arithmetic on numbers.
    pub only_in_arithmetic: FxHashSet<ValueId>,
    /// The reads of methods that are left to the one call that uses each.
    pub deferred: FxHashSet<ValueId>,
    pub values: FxHashMap<ValueId, Operand>,
    blocks: FxHashMap<BlockId, BlockId>,
}

impl Lowering<'_> {
    pub(super) fn lower_instance(&mut self, id: InstanceId) {
        let (function, signature) = self.instance(id);
        let mut lowering = FunctionLowering::new(self, id);
        for &(input, ty) in &signature.inputs {
            let parameter =
                lowering.build.parameter(BlockId::ENTRY, Rep::of(lowering.facts, ty).machine());
            lowering.classify(parameter, ty);
            lowering.inputs.insert(input, lowering.operand(parameter, ty));
        }
        lowering.packed_arguments =
            signature.packed.then(|| lowering.build.parameter(BlockId::ENTRY, Type::Pointer));
        lowering.lower_blocks(signature.result_rep);
        lowering.define(function);
    }
}

impl<'l, 'a> FunctionLowering<'l, 'a> {
    pub fn new(unit: &'l mut Lowering<'a>, id: InstanceId) -> Self {
        let instance = &unit.facts.instances[id];
        let mut build =
            Builder { span: unit.program.functions[instance.function].span, ..Builder::default() };
        let handler = build.cold_block();
        build.body[handler].terminator = Terminator::Raise;
        Self {
            program: unit.program,
            facts: unit.facts,
            is_legible: unit.is_legible(id),
            unit,
            build,
            id,
            instance,
            current: None,
            in_loop: false,
            prototypes_followed: 0,
            inputs: FxHashMap::default(),
            packed_arguments: None,
            handler,
            fused: FxHashSet::default(),
            parts: FxHashMap::default(),
            only_in_arithmetic: FxHashSet::default(),
            deferred: FxHashSet::default(),
            values: FxHashMap::default(),
            blocks: FxHashMap::default(),
        }
    }

    pub fn define(self, function: FunctionId) {
        self.unit.module.functions[function].body = self.build.body;
    }

    /// A NIR value. Constants are made where they are used.
    pub fn value(&mut self, value: ValueId) -> Operand {
        let known = self.values.get(&value).copied();
        known
            .or_else(|| self.constant_of(self.instance.type_of(value)))
            .unwrap_or_else(|| self.undefined())
    }

    pub fn input(&mut self, input: Input) -> Operand {
        let known = self.inputs.get(&input).copied();
        known
            .or_else(|| self.constant_of(input.type_in(self.facts, self.id)))
            .unwrap_or_else(|| self.undefined())
    }

    fn record(&mut self, value: ValueId, operand: Operand) {
        if self.build.body[operand.id].name.is_none() {
            self.build.body[operand.id].name =
                self.instance.body[value].name.as_ref().map(Rc::clone);
        }
        self.values.insert(value, operand);
    }

    fn needs_register(&self, value: ValueId) -> bool {
        !self.facts.is_constant(self.instance.type_of(value))
    }

    fn lower_blocks(&mut self, result: Option<Rep>) {
        let instance = self.instance;
        let flow = Flow::of(&instance.body);
        let order: Vec<BlockId> =
            flow.order.iter().copied().filter(|&block| instance.reaches(block)).collect();
        for &source in &order {
            let block = self.build.body.add_block();
            self.build.body[block].cold = instance.body[source].cold;
            self.blocks.insert(source, block);
            for &parameter in &instance.body[source].parameters {
                if self.needs_register(parameter) {
                    let ty = instance.type_of(parameter);
                    let id = self.build.parameter(block, Rep::of(self.facts, ty).machine());
                    self.classify(id, ty);
                    self.record(parameter, self.operand(id, ty));
                }
            }
        }
        self.find_fused_strings(&order);
        if self.is_legible {
            self.find_deferred_methods(&order);
        }
        self.only_in_arithmetic = only_in_arithmetic(instance, &order);
        self.build.jump(self.blocks[&BlockId::ENTRY], &[]);
        let loop_depths = flow.loop_depths();
        let polled = self.polled_blocks(&order);
        for source in order {
            self.build.block = self.blocks[&source];
            self.in_loop = loop_depths[source.index()] > 0 || self.facts.is_numeric(self.id);
            if polled.contains(&source) {
                self.poll();
            }
            self.lower_block(source, result);
        }
    }

    fn lower_block(&mut self, source: BlockId, result: Option<Rep>) {
        let instance = self.instance;
        let block = &instance.body[source];
        let raise = self.handler;
        let mut values = instance.reached_in(source);
        while let Some((&value, rest)) = self.lower_definitions(values).split_first() {
            values = rest;
            self.build.span = instance.body[value].span;
            if let Terminator::Check { error, .. } = &block.terminator
                && block.instructions.last() == Some(&value)
            {
                self.handler = self.edge_block(error);
                self.build.body[self.handler].cold = true;
            }
            self.current = Some(value);
            let first = self.build.body.values.len();
            let lowered =
                if self.is_legible { self.lower_legibly(value) } else { self.lower_value(value) };
            if let Some(operand) = lowered {
                // An older value may only have this type where a branch has narrowed it.
                if operand.id.index() >= first {
                    self.classify(operand.id, operand.ty);
                }
                self.record(value, operand);
            }
        }
        self.handler = raise;
        if instance.finishes(source) {
            self.lower_terminator(&block.terminator, result);
        }
    }

    /// Gives the instruction's result, unless the facts already say what it is.
    pub fn lower_value(&mut self, value: ValueId) -> Option<Operand> {
        if let Some(argument) = self.constant_argument(value) {
            return Some(argument);
        }
        let (operand, ty) = (self.lower_instruction(value)?, self.instance.type_of(value));
        (!ty.is_never() && !self.facts.is_constant(ty)).then(|| self.retyped(operand, ty))
    }

    /// A block that converts an edge's arguments and follows it.
    fn edge_block(&mut self, edge: &Edge) -> BlockId {
        let (instance, resume) = (self.instance, self.build.block);
        let start = self.build.new_block();
        if let Some(&target) = self.blocks.get(&edge.target) {
            self.build.block = start;
            let mut arguments = Vec::new();
            for (&parameter, &argument) in
                instance.body[edge.target].parameters.iter().zip(&edge.arguments)
            {
                if self.needs_register(parameter) {
                    let argument = self.value(argument);
                    arguments.push(
                        self.convert(argument, Rep::of(self.facts, instance.type_of(parameter))),
                    );
                }
            }
            self.build.jump(target, &arguments);
        }
        self.build.block = resume;
        start
    }

    fn lower_terminator(&mut self, terminator: &Terminator, result: Option<Rep>) {
        match terminator {
            Terminator::Jump(edge) | Terminator::Check { ok: edge, .. } => {
                let next = self.edge_block(edge);
                self.build.jump(next, &[]);
            }
            Terminator::Branch { condition, yes, no } => {
                let condition = self.value(*condition);
                let condition = self.truthy(condition);
                let (yes, no) = (self.edge_block(yes), self.edge_block(no));
                self.build.branch(condition, yes, no);
            }
            Terminator::Switch { selector, cases, default } => {
                let selector = self.value(*selector);
                let selector = self.convert(selector, Rep::Int);
                let cases = cases
                    .iter()
                    .map(|(case, edge)| (*case, Edge::to(self.edge_block(edge))))
                    .collect();
                let default = Edge::to(self.edge_block(default));
                self.build.terminate(Terminator::Switch { selector, cases, default });
            }
            Terminator::Return(value) => {
                let returned = value.zip(result).map(|(value, rep)| {
                    let value = self.value(value);
                    self.convert(value, rep)
                });
                self.build.terminate(Terminator::Return(returned));
            }
            Terminator::Raise => self.build.terminate(Terminator::Raise),
            Terminator::Unreachable => {}
        }
    }

    fn check_initialized(&mut self, value: Operand, name: morph_nir::KeyId) -> Operand {
        if value.ty.may_be(Kinds::HOLE) {
            let (dead_zone, is_hole) = (
                self.build.cold_block(),
                self.build.compare_with(Comparison::Equal, value.id, value::HOLE),
            );
            self.build.leave_if(is_hole, dead_zone);
            self.in_block(dead_zone, |this| {
                let name = this.constant_word(Constant::Key(name));
                this.routine("throw_uninitialized", &[name]);
            });
        }
        value
    }

    /// Fills another block, then carries on with this one.
    pub fn in_block(&mut self, block: BlockId, fill: impl FnOnce(&mut Self)) {
        let resume = std::mem::replace(&mut self.build.block, block);
        fill(self);
        self.build.block = resume;
    }

    /// The operations that are done for their effect.
    fn perform(&mut self, op: &Nir, operands: &[Operand]) {
        match *op {
            Nir::SetCapture(index) => self.set_capture(index, operands[0]),
            Nir::StoreCell => self.store_variable(operands[0], operands[1]),
            Nir::StoreGlobal(global) => self.store_global(global, operands[0]),
            Nir::Set(access) => self.set(operands[0], operands[1], operands[2], access),
            Nir::Define { definition, attributes } => {
                self.define_property(operands, definition, attributes)
            }
            Nir::CopyProperties => _ = self.overwriting_routine("copy_properties", operands),
            Nir::SetPrototype => _ = self.overwriting_routine("set_prototype", operands),
            Nir::Append => self.append(operands[0], operands[1]),
            Nir::AppendRange => self.append_range(operands),
            Nir::Throw => _ = self.generic("throw", operands, facts::Type::NEVER),
            _ => {}
        }
    }

    fn lower_instruction(&mut self, value: ValueId) -> Option<Operand> {
        let instance = self.instance;
        let (op, ty) = (&instance.body[value].inst, instance.type_of(value));
        let is_settled = ty.is_never() || self.facts.is_constant(ty);
        if is_settled
            && (op.is_inert()
                || matches!(op, Nir::LoadGlobal(_) | Nir::LoadCell | Nir::GetPrototype))
        {
            return None;
        }
        if self.is_concatenation(value) {
            return self.concatenate(value);
        }
        // What a `Narrow` compares with only matters to analysis.
        let count = if matches!(op, Nir::Narrow { .. }) { 1 } else { usize::MAX };
        let operands: Vec<Operand> =
            instance.body[value].operands.iter().take(count).map(|&id| self.value(id)).collect();
        Some(match *op {
            Nir::BlockParameter | Nir::Concat | Nir::Keep(_) => return None,
            // A package's function, of which the facts of a piece say nothing.
            Nir::Constant(constant) => {
                Operand { id: self.constant_word(constant), rep: Rep::Value(Counting::Never), ty }
            }
            Nir::Argument(position) => self.input(Input::Argument(position)),
            Nir::ArgumentCount => self.input(Input::Count),
            Nir::RestArguments(_) if is_forwarded(instance, value) => return None,
            Nir::RestArguments(from) => self.rest_arguments(value, from),
            Nir::This => self.input(Input::This),
            Nir::NewTarget => self.input(Input::NewTarget),
            Nir::Callee => self.input(Input::Callee),
            Nir::BindThis => self.bind_this(value, ty),
            Nir::ConstructResult => self.construct_result(operands[0], operands[1], ty),
            Nir::Capture(index) => self.capture(index),
            Nir::NewCell => self.new_variable(value, operands.first().copied()),
            Nir::LoadCell => self.load_variable(operands[0], ty),
            Nir::LoadGlobal(global) => self.load_global(global),
            Nir::CheckInitialized(name) => self.check_initialized(operands[0], name),
            Nir::Unary(op) => self.unary(op, operands[0], ty),
            Nir::Binary(op) => self.binary(op, operands[0], operands[1], ty),
            Nir::Test(test) => {
                let holds = self.test(operands[0], test);
                self.boolean(holds)
            }
            Nir::Narrow { .. } => operands[0],
            Nir::Kept(_) => operands[1],
            Nir::NewObject(ref object) => self.new_object(value, object, &operands),
            Nir::Spread(ref spread) => self.spread(value, spread, &operands, ty),
            Nir::NewArray => self.new_array(value, &operands),
            Nir::NewTypedArray(_) => self.new_typed_array(value, &operands),
            Nir::Get(access) => self.get(operands[0], operands[1], access, ty),
            Nir::GetSuper => self.get_super(&operands, ty),
            Nir::Delete => self.overwriting_routine("delete", &operands),
            Nir::Has(access) => self.has(operands[0], operands[1], access, ty),
            Nir::GetPrototype => self.generic("get_prototype", &operands, ty),
            Nir::RemoveLast => self.remove_last(operands[0], ty),
            Nir::CodeUnit => self.code_unit(operands[0], operands[1]),
            Nir::Call { spread, callee_text } => {
                self.call(value, &operands, false, spread, callee_text)
            }
            Nir::Construct { spread, callee_text } => {
                self.call(value, &operands, true, spread, callee_text)
            }
            Nir::Runtime(symbol) => self.runtime(symbol, &operands, ty),
            Nir::Catch => {
                self.poll();
                self.generic("catch", &[], ty)
            }
            Nir::SetCapture(_)
            | Nir::StoreCell
            | Nir::StoreGlobal(_)
            | Nir::Set(_)
            | Nir::Define { .. }
            | Nir::CopyProperties
            | Nir::SetPrototype
            | Nir::Append
            | Nir::AppendRange
            | Nir::Throw => {
                self.perform(op, &operands);
                self.undefined()
            }
        })
    }
}
