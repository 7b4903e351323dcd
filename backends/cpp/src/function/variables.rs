//! Gives a variable to each value that is not folded. Values share one where the source had one
//! variable for them, and they are never needed at the same time.

use std::rc::Rc;

use morph_mir::ssa::Liveness;
use morph_mir::{BlockId, Flow, Op, Terminator, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::prepare::{Access, Plan};
use super::receiver;
use crate::types::Ty;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VariableId(pub usize);

pub struct Variable {
    pub ty: Ty,
    pub name: Rc<str>,
    pub is_parameter: bool,
    pub assignments: u32,
}

pub struct Variables {
    pub all: Vec<Variable>,
    by_value: FxHashMap<ValueId, VariableId>,
}

/// Two values that would like to share a variable. It would have the type of the first.
struct Affinity {
    target: ValueId,
    source: ValueId,
    /// Nothing else uses the source, so it may take the target's type.
    is_only_use: bool,
}

fn affinities(plan: &Plan) -> Vec<Affinity> {
    let body = &plan.body;
    let mut found = Vec::new();
    for &block in plan.order.iter().rev() {
        let is_jump = matches!(body[block].terminator, Terminator::Jump(_));
        for edge in body[block].terminator.edges() {
            for (&target, &source) in body[edge.target].parameters.iter().zip(&edge.arguments) {
                let is_only_use = is_jump
                    && plan.uses[source.index()] == 1
                    && body[block].instructions.contains(&source);
                found.push(Affinity { target, source, is_only_use });
            }
        }
    }
    // As in `total = total + 1`.
    for &source in plan.order.iter().flat_map(|&block| &body[block].instructions) {
        let is_namesake =
            |input: &ValueId| body[source].name.is_some() && body[*input].name == body[source].name;
        let earlier = plan
            .inputs(source)
            .into_iter()
            .find(is_namesake)
            .filter(|_| plan.uses[source.index()] > 0);
        found.extend(earlier.map(|target| Affinity { target, source, is_only_use: false }));
    }
    let this = receiver(plan.function).map(|position| body[BlockId::ENTRY].parameters[position]);
    let is_free = |value: ValueId| !plan.is_folded[value.index()] && Some(value) != this;
    found.retain(|it| it.target != it.source && is_free(it.target) && is_free(it.source));
    found
}

/// For each of the values, those of its web that are needed where it is assigned.
fn interference(
    plan: &Plan,
    webs: &FxHashMap<ValueId, ValueId>,
) -> FxHashMap<ValueId, Vec<ValueId>> {
    let body = &plan.body;
    let needed =
        |value: ValueId| plan.leaves(value).into_iter().filter(|leaf| webs.contains_key(leaf));
    let liveness = Liveness::of(body, &Flow::of(body), needed);
    let mut found: FxHashMap<ValueId, Vec<ValueId>> = FxHashMap::default();
    let mut assign = |value: ValueId, live: &FxHashSet<ValueId>| {
        let Some(web) = webs.get(&value) else { return };
        for &other in live.iter().filter(|&&other| other != value && webs[&other] == *web) {
            found.entry(value).or_default().push(other);
            found.entry(other).or_default().push(value);
        }
    };
    for &block in &plan.order {
        let terminator = &body[block].terminator;
        let onward = terminator.edges().into_iter().flat_map(|edge| liveness.live_in(edge.target));
        let mut live: FxHashSet<ValueId> =
            onward.copied().chain(terminator.uses().flat_map(needed)).collect();
        for &value in body[block].instructions.iter().rev() {
            live.remove(&value);
            assign(value, &live);
            live.extend(body[value].operands.iter().copied().flat_map(needed));
        }
        live.extend(body[block].parameters.iter().filter(|parameter| webs.contains_key(parameter)));
        body[block].parameters.iter().for_each(|&parameter| assign(parameter, &live));
    }
    found
}

fn root(parents: &mut FxHashMap<ValueId, ValueId>, value: ValueId) -> ValueId {
    let mut top = value;
    while let Some(&parent) = parents.get(&top).filter(|&&parent| parent != top) {
        top = parent;
    }
    parents.insert(value, top);
    top
}

/// For each value that shares a variable, the value whose type that variable has.
fn coalesce(plan: &Plan) -> FxHashMap<ValueId, ValueId> {
    let affinities = affinities(plan);
    let mut webs = FxHashMap::default();
    for affinity in &affinities {
        let (target, source) = (root(&mut webs, affinity.target), root(&mut webs, affinity.source));
        webs.insert(source, target);
    }
    let members: Vec<ValueId> = webs.keys().copied().collect();
    members.iter().for_each(|&value| _ = root(&mut webs, value));
    let mut conflicts = interference(plan, &webs);

    let mut leaders = FxHashMap::default();
    let mut names: FxHashMap<ValueId, Rc<str>> =
        members.iter().filter_map(|&value| Some((value, plan.body[value].name.clone()?))).collect();
    for affinity in affinities {
        let (target, source) =
            (root(&mut leaders, affinity.target), root(&mut leaders, affinity.source));
        let [kept, given] = [target, source].map(|value| plan.types[value.index()]);
        let converts = affinity.is_only_use
            && source == affinity.source
            && kept.is_owned() == given.is_owned()
            && !matches!(given, Ty::Pack(_));
        let are_namesakes =
            names.get(&target).zip(names.get(&source)).is_none_or(|(left, right)| left == right);
        let others = conflicts.get(&source).map_or(&[][..], Vec::as_slice);
        if target == source
            || !(kept == given || converts)
            || !are_namesakes
            || others.iter().any(|&other| root(&mut leaders, other) == target)
        {
            continue;
        }
        leaders.insert(source, target);
        let others = conflicts.remove(&source).unwrap_or_default();
        conflicts.entry(target).or_default().extend(others);
        if let Some(name) = names.remove(&source) {
            names.insert(target, name);
        }
    }
    members.iter().for_each(|&value| _ = root(&mut leaders, value));
    leaders
}

pub fn variable_name(name: &str) -> Rc<str> {
    if name == "this" { "self" } else { name }.into()
}

fn lower_first(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}

/// A name for a value that has none in the source.
fn invented_name(plan: &Plan, value: ValueId) -> String {
    let (module, source) = (plan.unit.module, &plan.body[value]);
    let ty = plan.types[value.index()];
    let last_word =
        |name: &str| name.rsplit(['.', '_']).next().unwrap_or_default().to_owned() + "_result";
    match (source.inst.op, ty.layout()) {
        (Op::Copy, _) if plan.is_folded[source.operands[0].index()] => {
            invented_name(plan, source.operands[0])
        }
        (Op::Load(place), _)
            if let Access::Field(layout, field) = plan.access(place, source.operands[0]) =>
        {
            plan.unit.layout(layout).fields[field].name.clone()
        }
        (_, Some(layout)) if plan.unit.layout(layout).name.ends_with("Closure") => "closure".into(),
        (_, Some(layout)) => lower_first(&plan.unit.layout(layout).name),
        (Op::Call(callee), _) => last_word(&module.functions[callee].name),
        (Op::CallExtern(callee), _) if callee == module.description.catch => "error".into(),
        (Op::CallExtern(callee), _) => last_word(&module.externs[callee].name),
        (Op::BlockParameter, _) if matches!(ty, Ty::Int32 | Ty::Int64) => "index".into(),
        _ if ty == Ty::Bool => "holds".into(),
        _ if ty.is_scalar() => "number".into(),
        _ => "value".into(),
    }
}

impl Variables {
    pub fn assign(plan: &Plan) -> Self {
        let leaders = coalesce(plan);
        let mut variables = Self { all: Vec::new(), by_value: FxHashMap::default() };
        let mut is_named = Vec::new();
        for &block in &plan.order {
            for value in plan.body[block].definitions().filter(|value| plan.uses[value.index()] > 0)
            {
                let leader = leaders.get(&value).copied().unwrap_or(value);
                let id = variables.by_value.get(&leader).copied().unwrap_or_else(|| {
                    is_named.push(false);
                    variables.add(plan.types[leader.index()], invented_name(plan, leader).into())
                });
                variables.by_value.extend([(leader, id), (value, id)]);
                let variable = &mut variables.all[id.0];
                variable.is_parameter |= plan.body[BlockId::ENTRY].parameters.contains(&value);
                if let Some(name) = plan.body[value].name.as_ref().filter(|_| !is_named[id.0]) {
                    is_named[id.0] = true;
                    variable.name = variable_name(name);
                }
            }
        }
        variables
    }

    pub fn add(&mut self, ty: Ty, name: Rc<str>) -> VariableId {
        self.all.push(Variable { ty, name, is_parameter: false, assignments: 0 });
        VariableId(self.all.len() - 1)
    }

    /// `None` if the value is folded, or not used.
    pub fn of(&self, value: ValueId) -> Option<VariableId> {
        self.by_value.get(&value).copied()
    }
}
