//! Writes one function.
//!
//! | Step | Makes |
//! |---|---|
//! | `prepare` | A body with guards and whole initialisers, and a C++ type for each value |
//! | `fold` | Expressions out of the values that are used once |
//! | `variables` | Variables out of the rest |
//! | `structure`, `jumps` | Loops, `if`s and `try`s out of blocks |
//! | `declare` | A place for each declaration |
//! | `print` | Text, with `expression`, `numbers` and `memory` |

mod declare;
mod expression;
mod fold;
mod jumps;
mod memory;
mod numbers;
mod prepare;
mod print;
mod statement;
mod structure;
mod variables;

use morph_mir::{BlockId, Function, FunctionId, Membership};

use crate::file::Piece;
use crate::types::Ty;
use crate::unit::{Entity, Scope, Space, Unit};

fn result_type(function: &Function) -> Ty {
    Ty::of(function.returns, function.about.result, function.returns.is_counted())
}

fn parameter_types(function: &Function) -> impl Iterator<Item = Ty> {
    let types = function.parameter_types().zip(function.parameter_classes());
    types.map(|(ty, class)| Ty::of(ty, class, false))
}

/// The position of the parameter that is `this`.
fn receiver(function: &Function) -> Option<usize> {
    if let Membership::Method(_, position) = function.about.membership {
        Some(position)
    } else {
        None
    }
}

/// `result name(parameters)`. A parameter without a name is left without.
fn heading(scope: &Scope, function: &Function, name: &str, names: &[Option<String>]) -> String {
    let mut parameters = Vec::new();
    for (position, ty) in parameter_types(function).enumerate() {
        let ty = scope.spell(ty);
        match &names[position] {
            _ if receiver(function) == Some(position) => {}
            Some(name) => parameters.push(format!("{ty} {name}")),
            None => parameters.push(ty),
        }
    }
    format!("{} {name}({})", scope.spell(result_type(function)), parameters.join(", "))
}

/// A declaration, for the function's own namespace or struct.
pub fn prototype(scope: &Scope, id: FunctionId) -> String {
    let (unit, function) = (scope.unit, &scope.unit.module.functions[id]);
    let mut namer = crate::names::Namer::default();
    let mut name = |name| {
        namer.claim_unless(&variables::variable_name(name), |name| unit.type_names.contains(name))
    };
    let parameters = function.body[BlockId::ENTRY].parameters.iter();
    let names: Vec<_> =
        parameters.map(|&value| function.body[value].name.as_deref().map(&mut name)).collect();
    let storage = if receiver(function).is_some() { "" } else { "static " };
    format!("{storage}{};", heading(scope, function, unit.name(Entity::Function(id)), &names))
}

pub fn definition(unit: &Unit, id: FunctionId) -> Piece {
    let (function, entity) = (&unit.module.functions[id], Entity::Function(id));
    let scope = Scope::new(unit, unit.space(entity), unit.owner(id));
    let mut plan = prepare::prepare(unit, function);
    fold::fold(&mut plan);
    let mut variables = variables::Variables::assign(&plan);
    let mut statements = structure::structure(&plan, &mut variables);
    jumps::tidy(&mut statements, &plan, &variables);
    declare::declare(&mut statements, &plan, &mut variables);

    let mut printer = print::Printer::new(&scope, &plan, &variables);
    let names = printer.name_parameters();
    let name = unit.name(entity);
    let heading = match (unit.space(entity), unit.owner(id)) {
        (Space::Global, _) => printer.main_heading(name),
        (_, Some(owner)) => {
            heading(&scope, function, &format!("{}::{name}", scope.open(owner)), &names)
        }
        (_, None) => format!("static {}", heading(&scope, function, name, &names)),
    };
    if plan.always_calls(id) {
        scope.silence("infinite-recursion");
    }
    let text = printer.function(&heading, &statements);
    Piece { text, needs: scope.needs.take() }
}
