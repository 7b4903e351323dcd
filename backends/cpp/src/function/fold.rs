//! Folds the values that are used once into their uses, and chains of branches into `&&` and `||`.
//!
//! C++ evaluates operands in any order. So a value is folded only if it may as well run after all
//! the statements that it moves past, and after the operands beside it.

use morph_mir::ssa::Operation;
use morph_mir::{
    BinaryOp, BlockId, Edge, Flow, Footprint, Inst, Op, Terminator, Type, UnaryOp, ValueId,
};
use smallvec::SmallVec;

use super::prepare::{Access, Compound, Plan};

/// How many statements a value may move past.
const MAX_DISTANCE: usize = 32;
/// An operand with more operations than this gets a variable.
const MAX_SIZE: u32 = 16;

struct Folder<'p, 'a> {
    plan: &'p mut Plan<'a>,
    sizes: Vec<u32>,
    statements: Vec<ValueId>,
}

impl Folder<'_, '_> {
    /// Whether the access is to the variable of the source that has this name.
    fn is_variable(&self, access: ValueId, name: &str) -> bool {
        let (plan, access) = (&*self.plan, &self.plan.body[access]);
        match access.inst.op.place().map(|place| plan.access(place, access.operands[0])) {
            Some(Access::Variable(data)) => plan.unit.module.data[data].name == name,
            Some(Access::Field(layout, field)) => {
                let layout = plan.unit.layout(layout);
                let is_capture = layout.fields.iter().any(|field| field.name == "entry");
                layout.is_variable || (is_capture && layout.fields[field].name == name)
            }
            _ => false,
        }
    }

    /// Whether folding the value would lose a variable of the source.
    fn loses_name(&self, value: ValueId, user: Option<ValueId>) -> bool {
        let body = &self.plan.body;
        let Some(name) = body[value].name.as_deref() else { return false };
        let keeps_it = |user: ValueId| match body[user].inst.op {
            Op::Copy => body[user].name == body[value].name,
            Op::Store(_) | Op::Replace(_) => self.is_variable(user, name),
            _ => false,
        };
        name != "this" && !self.is_variable(value, name) && !user.is_some_and(keeps_it)
    }

    /// Folds what it can of `operands`, and gives the footprint of all that it folded.
    fn absorb(
        &mut self,
        user: Option<ValueId>,
        operands: &[ValueId],
        allows: impl Fn(ValueId, Footprint) -> bool,
    ) -> Footprint {
        let mut folded = Footprint::default();
        let mut position = self.statements.len();
        let mut passed = Footprint::default();
        let floor = position.saturating_sub(MAX_DISTANCE + operands.len());
        while position > floor {
            position -= 1;
            let value = self.statements[position];
            let footprint = self.plan.footprints[value.index()];
            let lends = user.is_some_and(|user| self.plan.lenders[user.index()].contains(&value));
            if self.plan.uses[value.index()] == 1
                && operands.contains(&value)
                && self.sizes[value.index()] <= MAX_SIZE
                && !lends
                && !self.loses_name(value, user)
                && allows(value, footprint)
                && footprint.may_follow(passed)
            {
                self.statements.remove(position);
                self.plan.is_folded[value.index()] = true;
                folded = folded.union(footprint);
            }
            passed = passed.union(footprint);
        }
        folded
    }

    /// The instruction's operands, with a pack that only it uses replaced by the pack's own.
    fn direct_operands(&mut self, value: ValueId) -> SmallVec<[ValueId; 4]> {
        let body = &self.plan.body;
        let spliced = |&operand: &ValueId| match body[operand].inst.op {
            Op::Pack if self.plan.is_folded[operand.index()] => body[operand].operands.clone(),
            _ => [operand].into_iter().collect(),
        };
        body[value].operands.iter().flat_map(spliced).collect()
    }

    fn instruction(&mut self, value: ValueId, is_checked: bool) {
        let mut operands = self.direct_operands(value);
        let inst = self.plan.body[value].inst;
        let mut own = morph_mir::footprint(self.plan.unit.module, &self.plan.body, value);
        if let Some(Compound::Guard) = self.plan.compounds.get(&value) {
            own = Footprint { throws: true, reads: 1, ..own };
            operands.truncate(1);
        }
        let is_lazy =
            inst.op == Op::Select || (inst.ty == Type::Bool && matches!(inst.op, Op::Binary(_)));
        let first = operands.first().copied();
        let folded = self.absorb(Some(value), &operands, |operand, footprint| {
            // A handler is for the call alone.
            let joins_handler = is_checked && footprint.throws;
            let may_be_skipped = is_lazy && Some(operand) != first && footprint.has_effect();
            !(joins_handler || may_be_skipped)
        });
        let plan = &mut *self.plan;
        let is_in_handle = |operand: &ValueId| {
            plan.body[*operand].inst.is_owned() && !plan.is_folded[operand.index()]
        };
        // A move empties its variable, so it must not pass a use of it.
        own.reads |= u128::from(operands.iter().any(is_in_handle));
        let consumed = if plan.compounds.contains_key(&value) {
            &operands[..]
        } else {
            &operands[operands.len() - usize::from(inst.op.consumes_last_operand())..]
        };
        own.releases |= consumed.iter().any(is_in_handle);
        plan.footprints[value.index()] = own.union(folded);
        let inner = operands.iter().filter(|operand| plan.is_folded[operand.index()]);
        self.sizes[value.index()] =
            u32::from(!matches!(inst.op, Op::Convert(_) | Op::Load(_) | Op::Copy))
                + inner.map(|operand| self.sizes[operand.index()]).sum::<u32>();
        self.statements.push(value);
    }

    fn block(&mut self, block: BlockId) {
        let instructions = std::mem::take(&mut self.plan.body[block].instructions);
        let terminator = self.plan.body[block].terminator.clone();
        for &value in &instructions {
            if !self.plan.is_folded[value.index()] {
                let is_last = instructions.last() == Some(&value);
                self.instruction(value, is_last && matches!(terminator, Terminator::Check { .. }));
            }
        }
        self.absorb(None, terminator.operand().as_slice(), |_, _| true);
        self.plan.body[block].instructions = std::mem::take(&mut self.statements);
    }
}

impl Plan<'_> {
    fn add_condition(&mut self, op: Op, operands: &[ValueId]) -> ValueId {
        let folded = operands.iter().filter(|operand| self.is_folded[operand.index()]);
        let footprint =
            folded.fold(Footprint::default(), |all, one| all.union(self.footprints[one.index()]));
        self.footprints.push(footprint);
        self.is_folded.push(true);
        self.types.push(crate::types::Ty::Bool);
        self.uses.push(1);
        self.lenders.push(SmallVec::new());
        self.body.add_value(Inst::new(op, Type::Bool), operands, Default::default())
    }

    pub fn are_same(&self, left: &Edge, right: &Edge) -> bool {
        let is_same = |(&left, &right): (&ValueId, &ValueId)| {
            let inst = self.body[left].inst;
            left == right || (inst.is_literal() && inst.op == self.body[right].inst.op)
        };
        left.target == right.target && left.arguments.iter().zip(&right.arguments).all(is_same)
    }

    /// Joins the block's branch to the next, if that is all of its block and they share a way out.
    fn join_branches(&mut self, block: BlockId, entries: &mut [usize]) -> bool {
        let Terminator::Branch { condition, yes, no } = self.body[block].terminator.clone() else {
            return false;
        };
        for (onward, shared, is_conjunction) in [(&yes, &no, true), (&no, &yes, false)] {
            let next = &self.body[onward.target];
            let Terminator::Branch { condition: mut second, yes: mut next_yes, no: mut next_no } =
                next.terminator.clone()
            else {
                continue;
            };
            if entries[onward.target.index()] != 1 || next.definitions().next().is_some() {
                continue;
            }
            if self.are_same(shared, if is_conjunction { &next_yes } else { &next_no }) {
                second = self.add_condition(Op::Unary(UnaryOp::Not), &[second]);
                std::mem::swap(&mut next_yes, &mut next_no);
            } else if !self.are_same(shared, if is_conjunction { &next_no } else { &next_yes }) {
                continue;
            }
            entries[shared.target.index()] -= 1;
            let op = if is_conjunction { BinaryOp::And } else { BinaryOp::Or };
            let condition = self.add_condition(Op::Binary(op), &[condition, second]);
            self.body[block].terminator =
                Terminator::Branch { condition, yes: next_yes, no: next_no };
            return true;
        }
        false
    }
}

pub fn fold(plan: &mut Plan) {
    plan.footprints = vec![Footprint::default(); plan.body.values.len()];
    for &value in plan.order.iter().flat_map(|&block| &plan.body[block].instructions) {
        let operands = &plan.body[value].operands;
        if let Some(Compound::Guard) = plan.compounds.get(&value) {
            plan.is_folded[operands[1].index()] = true;
        }
        for &operand in operands.iter().filter(|_| plan.body[value].inst.op.is_call()) {
            plan.is_folded[operand.index()] |=
                plan.body[operand].inst.op == Op::Pack && plan.uses[operand.index()] == 1;
        }
    }
    let mut folder =
        Folder { sizes: vec![0; plan.body.values.len()], statements: Vec::new(), plan };
    folder.plan.order.clone().into_iter().for_each(|block| folder.block(block));

    let flow = Flow::of(&plan.body);
    let mut entries: Vec<usize> =
        plan.body.block_ids().map(|block| flow.predecessors(block).len()).collect();
    for &block in flow.order.iter().rev() {
        while plan.join_branches(block, &mut entries) {}
    }
    plan.order = plan.body.reverse_postorder();
}
