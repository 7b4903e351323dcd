//! Sums up what each function may read, write, throw and free, so that a backend can tell which calls
//! may share an expression.

use morph_ssa::{Terminator, ValueId};

use super::call_graph::CallGraph;
use crate::{Body, Ending, Footprint, Function, Memory, Module, Op, Overwrites, RegionId};

fn mask(region: RegionId) -> u128 {
    if region == RegionId::ANY { !0 } else { 1 << (region.0 % u128::BITS) }
}

/// Of one instruction, without its operands.
pub fn footprint(module: &Module, body: &Body, value: ValueId) -> Footprint {
    let nothing = Footprint::default();
    match body[value].inst.op {
        Op::Load(place) => Footprint { reads: mask(place.region), ..nothing },
        // What it copies must still be alive.
        Op::Copy => Footprint { reads: mask(module.support.counts), ..nothing },
        Op::Store(place) => Footprint { writes: mask(place.region), ..nothing },
        Op::Take(place) | Op::Replace(place) => {
            let region = mask(place.region);
            Footprint { reads: region, writes: region, throws: false, releases: true }
        }
        Op::Call(callee) => {
            let inner = module.functions[callee].about.footprint;
            Footprint { reads: inner.reads | mask(module.support.counts), ..inner }
        }
        Op::CallIndirect => Footprint::EVERYTHING,
        Op::CallExtern(callee) => {
            let callee = &module.externs[callee];
            match (callee.ending, callee.memory) {
                (Ending::Throws, _) => Footprint { throws: true, ..nothing },
                (Ending::Returns, Memory::None) => nothing,
                (Ending::Returns, Memory::Reads) => Footprint { reads: !0, ..nothing },
                (ending, _) => Footprint {
                    throws: ending == Ending::MayThrow,
                    releases: callee.overwrites != Overwrites::Nothing,
                    ..Footprint::EVERYTHING
                },
            }
        }
        _ => nothing,
    }
}

fn of_function(module: &Module, function: &Function) -> Footprint {
    let body = &function.body;
    let mut total = Footprint { throws: function.checks_stack, ..Footprint::default() };
    for block in body.reverse_postorder() {
        total.throws |= matches!(body[block].terminator, Terminator::Raise);
        for &value in &body[block].instructions {
            let is_fresh = |base: &ValueId| matches!(body[*base].inst.op, Op::Allocate { .. });
            // No caller has seen a cell that is made here.
            let is_private = body[value].inst.op.place().is_some()
                && body[value].operands.first().is_some_and(is_fresh);
            if !is_private {
                total = total.union(footprint(module, body, value));
            }
        }
    }
    total
}

pub fn run(module: &mut Module) {
    for component in CallGraph::of(module, false).components {
        let each = component.iter().map(|&id| of_function(module, &module.functions[id]));
        let total = each.fold(Footprint::default(), Footprint::union);
        component.iter().for_each(|&id| module.functions[id].about.footprint = total);
    }
}
