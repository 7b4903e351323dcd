//! Brings a body closer to C++, and gives each value a type.

use morph_mir::ssa::Operation;
use morph_mir::{
    BlockId, Body, Class, Content, Conversion, DataId, Edge, Ending, Flow, Footprint, Form,
    Function, FunctionId, Inst, LayoutId, Memory, Op, Place, Symbol, Terminator, Type, UnaryOp,
    ValueId,
};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::types::{Ty, layout_of};
use crate::unit::Unit;

/// How far past an allocation its stores are looked for.
const MAX_DISTANCE: usize = 64;

/// A statement or an expression that stands for several of MIR's instructions.
pub enum Compound {
    /// An allocation and its first stores. Its operands go to these fields.
    Make(LayoutId, Vec<usize>),
    /// [condition, a call that always throws]: `if (condition) call;`
    Guard,
}

/// What a load or a store refers to.
pub enum Access {
    Variable(DataId),
    HeaderWord,
    Field(LayoutId, usize),
    /// Of the array that the address was loaded from, if its layout is known.
    Element(Option<LayoutId>),
    /// At an offset, in a cell of one of these structs or of an unknown one.
    Slot(Vec<(LayoutId, usize)>),
}

pub struct Plan<'a> {
    pub unit: &'a Unit<'a>,
    pub function: &'a Function,
    /// A value that no block lists is written out where it is used.
    pub body: Body,
    pub order: Vec<BlockId>,
    pub is_folded: Vec<bool>,
    pub compounds: FxHashMap<ValueId, Compound>,
    pub types: Vec<Ty>,
    pub uses: Vec<u32>,
    pub lenders: Vec<SmallVec<[ValueId; 2]>>,
    /// Of each value, with all that is folded into it.
    pub footprints: Vec<Footprint>,
}

pub fn prepare<'a>(unit: &'a Unit<'a>, function: &'a Function) -> Plan<'a> {
    let mut body = function.body.clone();
    body.remove_dead_values(|inst| match inst.op {
        Op::CallExtern(callee) => unit.module.externs[callee].memory == Memory::Writes,
        Op::Load(_) | Op::Pack | Op::Copy | Op::Allocate { .. } => false,
        op => !op.is_pure(),
    });
    let mut plan = Plan {
        unit,
        function,
        order: Vec::new(),
        is_folded: Vec::new(),
        compounds: FxHashMap::default(),
        types: Vec::new(),
        uses: Vec::new(),
        lenders: Vec::new(),
        footprints: Vec::new(),
        body,
    };
    for block in plan.body.reverse_postorder() {
        let mut instructions = std::mem::take(&mut plan.body[block].instructions);
        instructions.retain(|&value| !plan.body[value].inst.is_literal());
        plan.body[block].instructions = instructions;
    }
    plan.skip_empty_blocks();
    plan.separate_loop_entries();
    plan.find_guards();
    plan.body.merge_blocks();
    plan.order = plan.body.reverse_postorder();
    plan.is_folded = plan.body.values.iter().map(|(_, value)| value.inst.is_literal()).collect();
    plan.count_uses();
    plan.order.clone().into_iter().for_each(|block| plan.find_makes(block));
    plan.count_uses();
    plan.lenders = morph_mir::lenders(&plan.body, &plan.order);
    plan.find_types();
    plan
}

impl Plan<'_> {
    /// Sends each edge past the blocks that only pass it on, and gives each its own `return`.
    fn skip_empty_blocks(&mut self) {
        let body = &mut self.body;
        for block in body.reverse_postorder().into_iter().rev() {
            let mut terminator = body[block].terminator.clone();
            for edge in terminator.edges_mut() {
                let target = &body[edge.target];
                match (&target.terminator, &target.parameters[..]) {
                    _ if !target.instructions.is_empty() => {}
                    (Terminator::Jump(next), []) => *edge = next.clone(),
                    (&Terminator::Return(result), parameters)
                        if parameters.iter().all(|&it| Some(it) == result) =>
                    {
                        let (own, result) =
                            (body.add_block(), edge.arguments.first().copied().or(result));
                        body[own].terminator = Terminator::Return(result);
                        *edge = Edge::to(own);
                    }
                    _ => {}
                }
            }
            body[block].terminator = terminator;
        }
    }

    /// Gives a block of their own to the assignments that start a loop, so that they can follow the last.
    fn separate_loop_entries(&mut self) {
        let flow = Flow::of(&self.body);
        for &block in &flow.order {
            let Terminator::Branch { yes, no, .. } = self.body[block].terminator.clone() else {
                continue;
            };
            for (index, edge) in [yes, no].into_iter().enumerate() {
                let target = edge.target;
                let mut entries = flow
                    .predecessors(target)
                    .iter()
                    .filter(|&&from| flow.position(from) < flow.position(target));
                if flow.is_loop_header(target)
                    && entries.next() == Some(&block)
                    && entries.next().is_none()
                {
                    self.body.split_edge(block, index);
                }
            }
        }
    }

    pub fn never_returns(&self, value: ValueId) -> bool {
        let Op::CallExtern(callee) = self.body[value].inst.op else { return false };
        matches!(self.unit.module.externs[callee].ending, Ending::Throws | Ending::Exits)
    }

    fn find_guards(&mut self) {
        let mut calls: FxHashMap<BlockId, ValueId> = FxHashMap::default();
        let order = self.body.reverse_postorder();
        for &id in &order {
            let block = &self.body[id];
            if let (&[call], [], Terminator::Unreachable) =
                (&block.instructions[..], &block.parameters[..], &block.terminator)
                && self.never_returns(call)
            {
                calls.insert(id, call);
            }
        }
        for block in order {
            let Terminator::Branch { mut condition, yes, no } = self.body[block].terminator.clone()
            else {
                continue;
            };
            let span = self.body[condition].span;
            let (call, onward) = match (calls.get(&yes.target), calls.get(&no.target)) {
                (Some(&call), _) => (call, no),
                (None, Some(&call)) => {
                    let not = Inst::new(Op::Unary(UnaryOp::Not), Type::Bool);
                    condition = self.body.append(block, not, &[condition], span);
                    (call, yes)
                }
                (None, None) => continue,
            };
            // The block of the call may have other ways in, so the guard gets a copy.
            let call = self.body.values.alloc(self.body[call].clone());
            self.body[block].instructions.push(call);
            let guard = self.body.append(
                block,
                Inst::new(Op::Select, Type::Void),
                &[condition, call],
                span,
            );
            self.compounds.insert(guard, Compound::Guard);
            self.body[block].terminator = Terminator::Jump(onward);
        }
    }

    fn count_uses(&mut self) {
        self.uses = vec![0; self.body.values.len()];
        for used in self.order.iter().flat_map(|&block| self.body.uses_in(block)) {
            self.uses[used.index()] += 1;
        }
    }

    /// Moves each allocation down to the last of the stores that come before anything sees the cell.
    fn find_makes(&mut self, block: BlockId) {
        let mut list: Vec<Option<ValueId>> =
            self.body[block].instructions.iter().copied().map(Some).collect();
        for start in (0..list.len()).rev() {
            let Some(cell) = list[start] else { continue };
            let (Op::Allocate { .. }, Class::Cell(id)) =
                (self.body[cell].inst.op, self.body[cell].inst.class)
            else {
                continue;
            };
            if !matches!(self.unit.layout(id).form, Form::Record { .. })
                || self.compounds.contains_key(&cell)
            {
                continue;
            }
            let mut contents: Vec<Option<ValueId>> = vec![None; self.unit.layout(id).fields.len()];
            let mut last = start;
            for (position, slot) in list.iter_mut().enumerate().skip(start + 1) {
                let Some(value) = *slot else { continue };
                let operands = &self.body[value].operands;
                if !operands.contains(&cell) && position - last < MAX_DISTANCE {
                    continue;
                }
                let (Op::Store(place) | Op::Replace(place)) = self.body[value].inst.op else {
                    break;
                };
                let &[(layout, field)] = &self.unit.fields_at(place, Some(id))[..] else { break };
                let is_unset = |old: ValueId| self.body[old].inst.is_literal();
                let is_own =
                    layout == id && !place.indexed && operands[0] == cell && operands[1] != cell;
                if !is_own || self.uses[value.index()] > 0 || !contents[field].is_none_or(is_unset)
                {
                    break;
                }
                contents[field] = Some(operands[1]);
                (*slot, last) = (None, position);
            }
            (list[start], list[last]) = (None, Some(cell));
            let given =
                contents.into_iter().enumerate().filter_map(|(field, value)| Some((field, value?)));
            let (fields, operands) =
                given.filter(|&(_, value)| self.body[value].inst.op != Op::Constant(0)).unzip();
            self.body[cell].operands = operands;
            self.compounds.insert(cell, Compound::Make(id, fields));
        }
        self.body[block].instructions = list.into_iter().flatten().collect();
    }

    pub fn access(&self, place: Place, base: ValueId) -> Access {
        let module = self.unit.module;
        if let Op::Address(Symbol::Data(data, _)) = self.body[base].inst.op
            && let Content::Variable { .. } = module.data[data].content
        {
            return Access::Variable(data);
        }
        if place.indexed {
            let holds_it = |&array: &LayoutId| matches!(self.unit.layout(array).form, Form::Array { stored, .. } if stored == place.stored);
            let array =
                matches!(self.body[base].inst.op, Op::Load(_)).then(|| self.body[base].operands[0]);
            let array = array.and_then(|array| self.types[array.index()].layout());
            return Access::Element(array.filter(|array| holds_it(array) && place.offset == 0));
        }
        if place.region == module.support.header_words {
            return Access::HeaderWord;
        }
        match self.unit.fields_at(place, self.types[base.index()].layout()) {
            fields if fields.len() == 1 => Access::Field(fields[0].0, fields[0].1),
            fields => Access::Slot(fields),
        }
    }

    /// What the slot is declared to hold.
    pub fn class_of(&self, access: &Access) -> Class {
        match *access {
            Access::Variable(data) => match self.unit.module.data[data].content {
                Content::Variable { class, .. } => class,
                _ => Class::Any,
            },
            Access::Field(layout, field) => self.unit.layout(layout).fields[field].class,
            Access::Element(Some(array)) => match self.unit.layout(array).form {
                Form::Array { class, .. } => class,
                _ => Class::Any,
            },
            _ => Class::Any,
        }
    }

    fn type_of(&self, value: ValueId) -> Ty {
        let (inst, operands) = (self.body[value].inst, &self.body[value].operands);
        let module = self.unit.module;
        let class = match inst.op {
            Op::Pack => return Ty::Pack(operands.len()),
            Op::Load(place) | Op::Take(place) | Op::Replace(place) => {
                self.class_of(&self.access(place, operands[0]))
            }
            Op::Call(callee) => module.functions[callee].about.result,
            Op::CallExtern(callee) if module.externs[callee].returns_string => {
                Class::Cell(module.description.string)
            }
            Op::Copy => self.types[operands[0].index()].layout().map_or(Class::Any, Class::Cell),
            Op::Convert(Conversion::SignExtend) => Class::Small,
            _ => Class::Any,
        };
        Ty::of(inst.ty, if inst.class == Class::Any { class } else { inst.class }, inst.is_owned())
    }

    fn find_types(&mut self) {
        let literal =
            |value: &morph_mir::ssa::Value<Inst>| Ty::of(value.inst.ty, Class::Any, false);
        self.types = self.body.values.iter().map(|(_, value)| literal(value)).collect();
        let mut leaving: FxHashSet<ValueId> = FxHashSet::default();
        self.order.iter().for_each(|&block| leaving.extend(self.body[block].terminator.uses()));
        for value in self.order.iter().flat_map(|&block| self.body[block].definitions()) {
            self.types[value.index()] = match layout_of(self.body[value].inst.class) {
                // With one owner that never hands it on, a cell need not be on the heap.
                Some(layout)
                    if self.unit.layout(layout).is_unique
                        && self.compounds.contains_key(&value)
                        && !leaving.contains(&value) =>
                {
                    Ty::Struct(layout)
                }
                _ => self.type_of(value),
            };
        }
    }

    /// The values in variables that a use of `value` needs, each as often as it is needed.
    pub fn leaves(&self, value: ValueId) -> SmallVec<[ValueId; 4]> {
        if self.is_folded[value.index()] {
            return self.inputs(value);
        }
        [value].into_iter().chain(self.lenders[value.index()].iter().copied()).collect()
    }

    /// The same for computing it.
    pub fn inputs(&self, value: ValueId) -> SmallVec<[ValueId; 4]> {
        self.body[value].operands.iter().flat_map(|&operand| self.leaves(operand)).collect()
    }

    /// Whether no path returns without calling this function.
    pub fn always_calls(&self, function: FunctionId) -> bool {
        let body = &self.function.body;
        let calls = |block: BlockId| {
            body[block].instructions.iter().any(|&it| body[it].inst.op == Op::Call(function))
        };
        let (mut seen, mut pending, mut has_call) =
            (FxHashSet::default(), vec![BlockId::ENTRY], false);
        while let Some(block) = pending.pop() {
            if calls(block) {
                has_call = true;
            } else if let Terminator::Return(_) = body[block].terminator {
                return false;
            } else {
                let targets = body[block].terminator.edges().into_iter().map(|edge| edge.target);
                pending.extend(targets.filter(|&target| seen.insert(target)));
            }
        }
        has_call
    }
}
