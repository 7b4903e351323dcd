//! The places in loops that cost most, and what would change them.

use std::collections::HashSet;

use morph_mir::{Cost, Expense, Module};
use morph_sdk::Registry;

use super::words::Words;
use super::{HotSpot, Place};

const MAX_SPOTS: usize = 5;

/// The operations that the runtime does for want of facts: their names, the cost, and the way out.
const GENERIC: [(&str, &str, &str); 3] = [
    (
        "get get_named set set_named has define delete copy_properties",
        "a property is looked up at run time",
        "give these objects all their fields when they are made, keep them from values of unknown type, and use a Map for computed keys",
    ),
    (
        "add subtract multiply divide remainder less less_or_equal greater greater_or_equal loose_equal to_number to_numeric increment",
        "an operator works on dynamic values",
        "convert the operands with `Number()` before the loop, or declare them `int` or `double`",
    ),
    (
        "call call_spread construct construct_spread",
        "the runtime makes a call",
        "call a known function, with its arguments spelled out",
    ),
];

/// With how much it weighs against another at the same depth.
fn describe(registry: &Registry, module: &Module, expense: Expense) -> (u32, String, &'static str) {
    let callee = match expense {
        Expense::Allocation => {
            return (
                1,
                "an object is allocated".into(),
                "reuse one from outside the loop, or keep it from being stored or returned",
            );
        }
        Expense::IndirectCall => {
            return (
                1,
                "a call has many possible callees".into(),
                "let fewer functions reach this call, so that it can be inlined",
            );
        }
        Expense::Runtime(callee) => &module.externs[callee].name,
    };
    let is_it = |operation| {
        registry.routine(operation).is_some_and(|symbol| registry.symbol(symbol).name == *callee)
    };
    match GENERIC.iter().find(|(operations, ..)| operations.split(' ').any(is_it)) {
        Some(&(_, cost, advice)) => (2, cost.into(), advice),
        None => {
            let work = callee.trim_start_matches("morph_").replace('_', " ");
            (
                0,
                format!("the runtime is called ({work})"),
                "move it out of the loop, if it gives the same each time",
            )
        }
    }
}

pub fn hot_spots(
    words: &Words,
    registry: &Registry,
    module: &Module,
    costs: &[Cost],
) -> Vec<HotSpot> {
    let own: HashSet<_> = words
        .own_instances()
        .map(|(_, it)| words.program.functions[it.function].span.file)
        .collect();
    let in_loops = costs.iter().filter(|cost| cost.depth > 0 && own.contains(&cost.span.file));
    let mut found: Vec<_> =
        in_loops.map(|cost| (cost, describe(registry, module, cost.expense))).collect();
    found.sort_by_key(|(cost, (weight, ..))| {
        (std::cmp::Reverse((cost.depth + weight, cost.depth)), cost.span.file, cost.span.start)
    });
    let mut seen = HashSet::new();
    found.retain(|(cost, _)| seen.insert((cost.span.file, cost.span.start)));
    let spot = |(cost, (_, text, advice)): (&Cost, _)| HotSpot {
        place: Place::of(words.program, cost.span),
        loops: cost.depth,
        cost: text,
        advice,
    };
    found.into_iter().take(MAX_SPOTS).map(spot).collect()
}
