//! The passes over MIR, and the order in which they run.

mod call_graph;
mod costs;
mod decided;
mod duplicates;
mod expand;
mod fold;
mod footprints;
mod forward;
mod inline;
mod integers;
mod loans;
mod loops;
mod ownership;
mod plain;
mod rethrows;
mod reuse;
mod scalars;
mod scopes;
pub(crate) mod simplify;
mod stack;
mod throws;
mod unique;
mod variables;

pub use costs::{Cost, Expense, costs};
pub use footprints::footprint;
pub use loans::lenders;

use crate::Module;
use crate::verify::{Stage, verify};

/// What the backend will make of the module.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Aim {
    #[default]
    ShortWait,
    /// Larger code is welcome where the backend's optimiser gains from it.
    FastCode,
    /// As `FastCode`, for a backend that writes source code.
    FastSource,
    /// Source code that keeps the program's own functions, variables and loops.
    LegibleSource,
}

impl Aim {
    pub fn is_source(self) -> bool {
        matches!(self, Self::FastSource | Self::LegibleSource)
    }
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

const TIDY: &[Pass] = &[
    Pass { name: "simplify", run: simplify::run, stage: Stage::Implicit },
    Pass { name: "plain", run: plain::run, stage: Stage::Implicit },
    Pass { name: "decided", run: decided::run, stage: Stage::Implicit },
];

const EXCEPTIONS: &[Pass] = &[
    // After inlining, which empties the clean-up between a handler's two calls.
    Pass { name: "rethrows", run: rethrows::run, stage: Stage::Implicit },
    Pass { name: "throws", run: throws::run, stage: Stage::Implicit },
];

const SPECIALIZE: &[Pass] = &[Pass { name: "loops", run: loops::run, stage: Stage::Implicit }];

const FINISH: &[Pass] = &[
    // After inlining, so that an inlined body brings no check of its own.
    Pass { name: "stack", run: stack::mark, stage: Stage::Implicit },
    // Late, so that it sees whole lifetimes, and no earlier pass has to keep the balance.
    Pass { name: "ownership", run: ownership::run, stage: Stage::Owned },
    Pass { name: "reuse", run: reuse::run, stage: Stage::Owned },
];

const EXPAND: &[Pass] = &[
    Pass { name: "stack tests", run: stack::expand, stage: Stage::Owned },
    Pass { name: "expand", run: expand::run, stage: Stage::Expanded },
];

const SCOPE: &[Pass] = &[
    Pass { name: "scopes", run: scopes::run, stage: Stage::Scoped },
    // After `scopes`, which leaves fewer regions to tell copies of a function apart.
    Pass { name: "duplicates", run: duplicates::run, stage: Stage::Scoped },
    Pass { name: "unique", run: unique::run, stage: Stage::Scoped },
    Pass { name: "footprints", run: footprints::run, stage: Stage::Scoped },
];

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
    module.aim = aim;
    let groups: &[&[Pass]] = match aim {
        Aim::ShortWait => &[SHRINK, FINISH],
        Aim::FastCode => &[SHRINK, SPECIALIZE, FINISH],
        Aim::FastSource => &[SHRINK, EXCEPTIONS, SPECIALIZE, FINISH, SCOPE],
        Aim::LegibleSource => &[TIDY, EXCEPTIONS, FINISH, SCOPE],
    };
    groups.iter().try_for_each(|passes| run_all(module, passes))
}

/// Spells out boxing, allocation and counting as loads, stores and calls.
pub fn expand(module: &mut Module) -> Result<(), String> {
    run_all(module, EXPAND)
}
