//! Lists what is left in an optimised module that costs more than an instruction.

use morph_ssa::{Flow, Span};

use super::call_graph::CallGraph;
use crate::{ExternId, Module, Op};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Expense {
    Allocation,
    IndirectCall,
    Runtime(ExternId),
}

#[derive(Clone, Copy, Debug)]
pub struct Cost {
    pub expense: Expense,
    pub span: Span,
    /// How many loops may be running around it, counting those of its callers and a recursion as one.
    /// Zero on a path that is rarely taken.
    pub depth: u32,
}

pub fn costs(module: &Module) -> Vec<Cost> {
    let graph = CallGraph::of(module, false);
    let mut depths = vec![0; module.functions.len()];
    let mut found = Vec::new();
    for component in graph.components.iter().rev() {
        let outer = component.iter().map(|id| depths[id.index()]).max().unwrap_or(0);
        for &id in component {
            let body = &module.functions[id].body;
            let flow = Flow::of(body);
            let (loops, outer) =
                (flow.loop_depths(), outer + u32::from(graph.recursive[id.index()]));
            for &block in &flow.order {
                let depth = if body[block].cold { 0 } else { outer + loops[block.index()] };
                for &value in &body[block].instructions {
                    let expense = match body[value].inst.op {
                        Op::Allocate { .. } => Expense::Allocation,
                        Op::CallIndirect => Expense::IndirectCall,
                        Op::CallExtern(callee) => Expense::Runtime(callee),
                        Op::Call(callee) => {
                            depths[callee.index()] = depths[callee.index()].max(depth);
                            continue;
                        }
                        _ => continue,
                    };
                    found.push(Cost { expense, span: body[value].span, depth });
                }
            }
        }
    }
    found
}
