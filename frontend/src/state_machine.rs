//! Turns a coroutine's body into a function that returns at each suspension and resumes after it.
//!
//! Until then a suspension is a `switch` without cases: its selector is the value to return and its
//! default edge is the resumption, so that the body is ordinary SSA for the passes before this one.
//!
//! ```text
//! b0: v1 = call ...               b0: switch capture 0: 1 -> b1, else b2
//!     switch v2, b1               b2: v1 = call ...; set_capture 1, v1
//! b1: get v1, "x"          =>         set_capture 0, 1; return v2
//!                                 b1: v3 = capture 1; get v3, "x"
//! ```

use morph_nir::{Body, Constant, Op};
use morph_ssa::{BlockId, Edge, Flow, Liveness, Span, Terminator, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};

/// The capture that says where to resume. It starts as zero.
pub const STATE: u32 = 0;

pub fn suspension(result: ValueId, resume: BlockId) -> Terminator {
    Terminator::Switch { selector: result, cases: Vec::new(), default: Edge::to(resume) }
}

/// Gives the number of scratch slots, which follow the `captures`.
pub fn transform(body: &mut Body, captures: u32, span: Span) -> u32 {
    let flow = Flow::of(body);
    let resumption = |&block: &BlockId| match &body[block].terminator {
        Terminator::Switch { default, .. } => Some(default.target),
        _ => None,
    };
    let resumes: Vec<_> = flow.order.iter().filter_map(resumption).collect();
    let liveness = Liveness::of(body, &flow, |value| [value]);

    let mut slots = FxHashMap::default();
    for &value in resumes.iter().flat_map(|&resume| liveness.live_in(resume)) {
        if !matches!(body[value].inst, Op::Constant(_) | Op::Callee | Op::Capture(_)) {
            let next = captures + slots.len() as u32;
            slots.entry(value).or_insert(next);
        }
    }
    let stale = stale_values(body, &liveness, &resumes);
    reload(body, &flow, &stale, &slots);
    save(body, &flow, &slots);
    dispatch(body, &flow, span);
    slots.len() as u32
}

/// The blocks that a resumption reaches while needing a value from before it, with those values.
fn stale_values(
    body: &Body,
    liveness: &Liveness,
    resumes: &[BlockId],
) -> FxHashSet<(BlockId, ValueId)> {
    let live_in = |&block: &BlockId| liveness.live_in(block).iter().map(move |&it| (block, it));
    let mut pending: Vec<_> = resumes.iter().flat_map(live_in).collect();
    let mut stale = FxHashSet::default();
    while let Some((block, value)) = pending.pop() {
        if stale.insert((block, value)) {
            let successors = body[block].terminator.edges().into_iter().map(|edge| edge.target);
            let needing =
                successors.filter(|&it| liveness.live_in(it).binary_search(&value).is_ok());
            pending.extend(needing.map(|successor| (successor, value)));
        }
    }
    stale
}

fn reload(
    body: &mut Body,
    flow: &Flow,
    stale: &FxHashSet<(BlockId, ValueId)>,
    slots: &FxHashMap<ValueId, u32>,
) {
    let mut reloads: FxHashMap<(BlockId, ValueId), ValueId> = FxHashMap::default();
    for &block in &flow.order {
        let used: Vec<_> = body.uses_in(block).filter(|&it| stale.contains(&(block, it))).collect();
        let mut loads = Vec::new();
        for value in used {
            // A load serves until the next join or suspension.
            let mut earlier = block;
            while !reloads.contains_key(&(earlier, value))
                && let [predecessor] = *flow.predecessors(earlier)
                && !matches!(body[predecessor].terminator, Terminator::Switch { .. })
            {
                earlier = predecessor;
            }
            let load = reloads.get(&(earlier, value)).copied().unwrap_or_else(|| {
                let slot = slots.get(&value);
                let op = slot.map_or_else(|| body[value].inst.clone(), |&slot| Op::Capture(slot));
                let load = body.add_value(op, &[], body[value].span);
                body[load].name = body[value].name.clone();
                loads.push(load);
                load
            });
            reloads.insert((block, value), load);
        }
        body.rewrite_uses_in(block, |value| reloads.get(&(block, value)).copied().unwrap_or(value));
        body[block].instructions.splice(0..0, loads);
    }
}

/// Stores each value in its slot as soon as it exists.
fn save(body: &mut Body, flow: &Flow, slots: &FxHashMap<ValueId, u32>) {
    let mut checked: FxHashMap<BlockId, ValueId> = FxHashMap::default();
    for &block in &flow.order {
        let instructions = std::mem::take(&mut body[block].instructions);
        if let (Terminator::Check { ok, .. }, Some(&last)) =
            (&body[block].terminator, instructions.last())
        {
            checked.insert(ok.target, last);
        }
        let ends_in_check = matches!(body[block].terminator, Terminator::Check { .. });
        // No store may come before a `Catch`, or between an operation and its `check`.
        let catch = instructions.iter().position(|&value| body[value].inst == Op::Catch);
        let (early, late) = instructions.split_at(catch.map_or(0, |index| index + 1));
        let store = |body: &mut Body, value: ValueId| {
            if let Some(&slot) = slots.get(&value) {
                body.append(block, Op::SetCapture(slot), &[value], body[value].span);
            }
        };
        body[block].instructions.extend(early);
        let parameters = body[block].parameters.clone();
        for &value in checked.get(&block).into_iter().chain(&parameters).chain(early) {
            store(body, value);
        }
        for value in late {
            body[block].instructions.push(*value);
            if !(ends_in_check && late.last() == Some(value)) {
                store(body, *value);
            }
        }
    }
}

fn dispatch(body: &mut Body, flow: &Flow, span: Span) {
    let mut cases = Vec::new();
    for &block in &flow.order {
        let Terminator::Switch { selector, default, .. } = body[block].terminator.clone() else {
            continue;
        };
        let state = cases.len() as i64 + 1;
        let number = body.append(block, Op::Constant(Constant::Number(state as f64)), &[], span);
        body.append(block, Op::SetCapture(STATE), &[number], span);
        body[block].terminator = Terminator::Return(Some(selector));
        cases.push((state, default));
    }
    if cases.is_empty() {
        return;
    }
    let start = body.add_block();
    body[start] = std::mem::take(&mut body[BlockId::ENTRY]);
    let selector = body.append(BlockId::ENTRY, Op::Capture(STATE), &[], span);
    body[BlockId::ENTRY].terminator =
        Terminator::Switch { selector, cases, default: Edge::to(start) };
}
