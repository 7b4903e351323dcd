//! The passes over MIR, and the order in which they run.

mod call_graph;
mod expand;
mod fold;
mod forward;
mod inline;
mod integers;
mod loans;
mod loops;
mod ownership;
mod reuse;
mod scalars;
mod simplify;
mod stack;
mod throws;
mod variables;

use crate::Module;
use crate::verify::{Stage, verify};

/// What the backend will make of the module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    ShortWait,
    /// Larger code is welcome where the backend's optimiser gains from it.
    FastCode,
}

struct Pass {
    name: &'static str,
    run: fn(&mut Module),
    /// What holds of the module afterwards.
    stage: Stage,
}

const SHRINK: &[Pass] = &[
    Pass { name: "simplify", run: simplify::run, stage: Stage::Implicit },
    // Before inlining, which would count the error paths that this removes.
    Pass { name: "throws", run: throws::run, stage: Stage::Implicit },
    Pass { name: "inline", run: inline::run, stage: Stage::Implicit },
    // After inlining, which joins a computation to the use of its result.
    Pass { name: "integers", run: integers::run, stage: Stage::Implicit },
];

const SPECIALIZE: &[Pass] = &[Pass { name: "loops", run: loops::run, stage: Stage::Implicit }];

const FINISH: &[Pass] = &[
    // After inlining, so that an inlined body brings no check of its own.
    Pass { name: "stack", run: stack::run, stage: Stage::Implicit },
    // Late, so that it sees whole lifetimes, and no earlier pass has to keep the balance.
    Pass { name: "ownership", run: ownership::run, stage: Stage::Owned },
    Pass { name: "reuse", run: reuse::run, stage: Stage::Owned },
];

const EXPAND: &[Pass] = &[Pass { name: "expand", run: expand::run, stage: Stage::Expanded }];

fn run_all(module: &mut Module, passes: &[Pass]) -> Result<(), String> {
    for pass in passes {
        (pass.run)(module);
        if cfg!(debug_assertions) {
            verify(module, pass.stage)
                .map_err(|problem| format!("after the pass `{}`: {problem}", pass.name))?;
        }
    }
    Ok(())
}

/// Inlines, removes allocations, and makes ownership explicit.
pub fn optimize(module: &mut Module, aim: Aim) -> Result<(), String> {
    if cfg!(debug_assertions) {
        verify(module, Stage::Implicit).map_err(|problem| format!("after lowering: {problem}"))?;
    }
    run_all(module, SHRINK)?;
    if aim == Aim::FastCode {
        run_all(module, SPECIALIZE)?;
    }
    run_all(module, FINISH)
}

/// Spells out boxing, allocation and counting as loads, stores and calls.
pub fn expand(module: &mut Module) -> Result<(), String> {
    run_all(module, EXPAND)
}
