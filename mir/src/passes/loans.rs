//! Decides which loaded references and block parameters can do without a count of their own.
//!
//! A borrowed value hangs from owned values, its *lenders*, by a chain of places. It stays valid while
//! the lenders are alive and none of those places is overwritten. Lenders are kept alive for it; a
//! value that outlives an overwrite of one of its regions must be owned instead.

use morph_ssa::{BitSet, BlockId, Flow, Liveness, Terminator, ValueId};
use smallvec::SmallVec;

use super::call_graph::CallGraph;
use crate::{Body, Module, Op, Overwrites, RegionId, Type};

/// The regions whose references each function may drop.
pub struct Effects {
    by_function: Vec<BitSet>,
    everything: BitSet,
    elements: BitSet,
}

impl Effects {
    pub fn of(module: &Module) -> Self {
        let mut effects = Self {
            by_function: vec![BitSet::default(); module.functions.len()],
            everything: BitSet::default(),
            elements: BitSet::default(),
        };
        // Only arguments are read from `ANY`, and their caller holds them for the whole call.
        for (id, region) in module.regions.iter().filter(|(id, _)| *id != RegionId::ANY) {
            effects.everything.insert(id.index());
            if region.holds_elements {
                effects.elements.insert(id.index());
            }
        }
        for component in CallGraph::of(module, false).components {
            let mut overwritten = BitSet::default();
            for body in component.iter().map(|&id| &module.functions[id].body) {
                for &value in
                    body.reverse_postorder().iter().flat_map(|&block| &body[block].instructions)
                {
                    overwritten.union_with(&effects.of_instruction(module, body, value));
                }
            }
            component.iter().for_each(|id| effects.by_function[id.index()] = overwritten.clone());
        }
        effects
    }

    fn of_instruction(&self, module: &Module, body: &Body, value: ValueId) -> BitSet {
        let mut overwritten = BitSet::default();
        match body[value].inst.op {
            Op::Replace(place) | Op::Take(place) if body[value].inst.ty.is_counted() => {
                _ = overwritten.insert(place.region.index())
            }
            Op::Call(callee) => return self.by_function[callee.index()].clone(),
            Op::CallIndirect => return self.everything.clone(),
            Op::CallExtern(callee) => match module.externs[callee].overwrites {
                Overwrites::Nothing => {}
                Overwrites::Elements => return self.elements.clone(),
                Overwrites::Anything => return self.everything.clone(),
            },
            _ => {}
        }
        overwritten
    }
}

#[derive(Clone, Default)]
struct Loan {
    lenders: SmallVec<[ValueId; 2]>,
    regions: BitSet,
}

pub struct Loans {
    owned: Vec<bool>,
    loans: Vec<Loan>,
}

impl Loans {
    pub fn is_owned(&self, value: ValueId) -> bool {
        self.owned.get(value.index()) == Some(&true)
    }

    /// The owned values that must be alive wherever this one is used.
    pub fn kept_alive_by(&self, value: ValueId) -> SmallVec<[ValueId; 2]> {
        if self.is_owned(value) {
            return [value].into_iter().collect();
        }
        self.loans.get(value.index()).map(|loan| loan.lenders.clone()).unwrap_or_default()
    }

    /// Makes `value` depend on all that `source` does, and says whether that is news.
    fn inherit(&mut self, value: ValueId, source: ValueId) -> bool {
        let regions = if self.is_owned(source) {
            BitSet::default()
        } else {
            self.loans[source.index()].regions.clone()
        };
        let lenders = self.kept_alive_by(source);
        let loan = &mut self.loans[value.index()];
        let mut grew = loan.regions.union_with(&regions);
        for lender in lenders {
            if !loan.lenders.contains(&lender) {
                loan.lenders.push(lender);
                grew = true;
            }
        }
        grew
    }
}

/// The operands through which an instruction's result refers to counted memory.
fn sources(body: &Body, value: ValueId) -> &[ValueId] {
    let (inst, operands) = (body[value].inst, &body[value].operands);
    match inst.op {
        Op::Load(_) if inst.ty.is_counted() || inst.ty == Type::Pointer => &operands[..1],
        Op::ElementAddress(_) => &operands[..1],
        Op::Pack => operands,
        _ => &[],
    }
}

/// The regions that are overwritten while each value that may be borrowed is still needed.
fn find_hazards(module: &Module, effects: &Effects, body: &Body, flow: &Flow) -> Vec<BitSet> {
    let may_borrow = |value: &ValueId| {
        body[*value].inst.ty.is_counted() && !body[*value].inst.op.gives_ownership()
    };
    // A use of an address is a use of the cell that it came from, or of each word packed there.
    let used_through = |mut value: ValueId| {
        while body[value].inst.ty == Type::Pointer
            && matches!(body[value].inst.op, Op::ElementAddress(_) | Op::Load(_))
        {
            value = body[value].operands[0];
        }
        let used = if body[value].inst.op == Op::Pack {
            body[value].operands.clone()
        } else {
            [value].into_iter().collect()
        };
        used.into_iter().filter(may_borrow)
    };
    let liveness = Liveness::of(body, flow, used_through);
    let mut hazards = vec![BitSet::default(); body.values.len()];
    for &block in &flow.order {
        let terminator = &body[block].terminator;
        let onward =
            terminator.edges().into_iter().flat_map(|edge| liveness.live_in(edge.target)).copied();
        let mut live: rustc_hash::FxHashSet<ValueId> =
            onward.chain(terminator.uses().flat_map(used_through)).collect();
        for &value in body[block].instructions.iter().rev() {
            live.remove(&value);
            let operands = body[value].operands.iter().copied().flat_map(used_through);
            // A callee uses its arguments while it runs. A store has finished with its operands by
            // the time that the old value is dropped.
            if body[value].inst.op.is_call() {
                live.extend(operands.clone());
            }
            let overwritten = effects.of_instruction(module, body, value);
            if !overwritten.is_empty() {
                live.iter().for_each(|needed| _ = hazards[needed.index()].union_with(&overwritten));
            }
            live.extend(operands);
        }
    }
    hazards
}

/// The block from whose start each value exists, or which lists it.
fn availability(body: &Body, flow: &Flow) -> Vec<Option<BlockId>> {
    let mut homes = body.defining_blocks(&flow.order);
    for &block in &flow.order {
        if let (Terminator::Check { ok, .. }, Some(call)) =
            (&body[block].terminator, body[block].instructions.last())
        {
            homes[call.index()] = (flow.predecessors(ok.target).len() == 1).then_some(ok.target);
        }
    }
    homes
}

pub fn find_loans(module: &Module, effects: &Effects, body: &Body, flow: &Flow) -> Loans {
    let hazards = find_hazards(module, effects, body, flow);
    let (homes, incoming) = (availability(body, flow), body.incoming_arguments(&flow.order));
    let owned = body.values.iter().map(|(_, value)| value.inst.is_owned());
    let mut result =
        Loans { owned: owned.collect(), loans: vec![Loan::default(); body.values.len()] };
    let mut feeds = vec![Vec::new(); if module.aim.is_source() { incoming.len() } else { 0 }];
    for (merge, sources) in incoming.iter().enumerate().take(feeds.len()) {
        sources.iter().for_each(|source| feeds[source.index()].push(ValueId::new(merge)));
    }
    let (mut grew, mut promoted) = (true, false);
    while grew {
        grew = false;
        for &block in &flow.order {
            for value in body[block].definitions() {
                let inst = body[value].inst;
                let is_merge = inst.op == Op::BlockParameter
                    && (inst.ty.is_counted() || inst.ty == Type::Pointer);
                if result.is_owned(value) {
                    continue;
                }
                for &source in
                    if is_merge { &incoming[value.index()] } else { sources(body, value) }
                {
                    grew |= result.inherit(value, source);
                }
                // In source code, a variable that owns on one path owns on all, and is moved.
                if module.aim.is_source() && is_merge && inst.ty.is_counted() {
                    let is_owner = |other: &ValueId| {
                        result.is_owned(*other) && body[*other].name == body[value].name
                    };
                    if body[value].name.is_some() && feeds[value.index()].iter().any(is_owner) {
                        (result.owned[value.index()], promoted) = (true, true);
                    }
                }
                let loan = &mut result.loans[value.index()];
                if let (Op::Load(place), true) = (inst.op, inst.ty.is_counted()) {
                    grew |= loan.regions.insert(place.region.index());
                }
                let is_in_scope = |lender: &ValueId| {
                    homes[lender.index()]
                        .is_some_and(|home| home != block && flow.dominates(home, block))
                };
                let outlives_lender = is_merge && !loan.lenders.iter().all(is_in_scope);
                if inst.ty.is_counted()
                    && (outlives_lender || loan.regions.intersects(&hazards[value.index()]))
                {
                    result.owned[value.index()] = true;
                    promoted = true;
                }
            }
        }
        // What borrowed through a value that is now owned must start again from it.
        if std::mem::take(&mut promoted) {
            result.loans.fill(Loan::default());
            grew = true;
        }
    }
    result
}

/// For each value, the owned values and packs whose memory it may refer to without owning it. They
/// must stay in scope, and unassigned, wherever it is used.
pub fn lenders(body: &Body, order: &[BlockId]) -> Vec<SmallVec<[ValueId; 2]>> {
    let incoming = body.incoming_arguments(order);
    let mut lenders: Vec<SmallVec<[ValueId; 2]>> = vec![SmallVec::new(); body.values.len()];
    let mut grew = true;
    while std::mem::take(&mut grew) {
        for value in order.iter().flat_map(|&block| body[block].definitions()) {
            let inst = body[value].inst;
            let is_merge =
                inst.op == Op::BlockParameter && (inst.ty.is_counted() || inst.ty == Type::Pointer);
            for &source in if is_merge { &incoming[value.index()] } else { sources(body, value) } {
                let holds = body[source].inst.is_owned() || body[source].inst.op == Op::Pack;
                for lender in
                    lenders[source.index()].clone().into_iter().chain(holds.then_some(source))
                {
                    if !lenders[value.index()].contains(&lender) {
                        lenders[value.index()].push(lender);
                        grew = true;
                    }
                }
            }
        }
    }
    lenders
}
