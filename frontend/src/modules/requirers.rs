//! Finds `const require = createRequire(import.meta.url)`, whose calls are requests like any other.

use oxc_ast::ast::{Expression, IdentifierReference, Program, Statement, VariableDeclarator};
use oxc_semantic::Scoping;

use super::interface::{Import, Interface};
use crate::bindings::BindingId;

const MAKER: &str = "createRequire";

fn imported<'a>(
    name: &IdentifierReference,
    scoping: &Scoping,
    interface: &Interface<'a>,
) -> Option<Import<'a>> {
    let symbol = scoping.get_reference(name.reference_id()).symbol_id()?;
    let import = *interface.imports.get(&BindingId::of_symbol(symbol))?;
    let specifier = interface.requests[import.request].specifier;
    (specifier.strip_prefix("node:").unwrap_or(specifier) == "module").then_some(import)
}

fn is_maker(callee: &Expression, scoping: &Scoping, interface: &Interface) -> bool {
    match callee.get_inner_expression() {
        Expression::Identifier(name) => {
            imported(name, scoping, interface).is_some_and(|import| import.name == Some(MAKER))
        }
        Expression::StaticMemberExpression(member) if member.property.name == MAKER => {
            let owner = member.object.get_identifier_reference();
            owner.and_then(|name| imported(name, scoping, interface)).is_some()
        }
        _ => false,
    }
}

fn is_own_location(argument: &Expression) -> bool {
    let Expression::StaticMemberExpression(member) = argument.get_inner_expression() else {
        return false;
    };
    matches!(member.object, Expression::ImportMeta(_))
        && matches!(member.property.name.as_str(), "url" | "filename")
}

pub fn requirers(program: &Program, scoping: &Scoping, interface: &Interface) -> Vec<BindingId> {
    let requirer = |declarator: &VariableDeclarator| {
        let name = declarator.id.get_binding_identifier()?;
        let Expression::CallExpression(call) = declarator.init.as_ref()?.get_inner_expression()
        else {
            return None;
        };
        let is_requirer = is_maker(&call.callee, scoping, interface)
            && is_own_location(call.arguments.first()?.as_expression()?)
            && !scoping.symbol_is_mutated(name.symbol_id());
        is_requirer.then(|| BindingId::of(name))
    };
    let declarators = program.body.iter().flat_map(|statement| match statement {
        Statement::VariableDeclaration(variables) => &variables.declarations[..],
        _ => &[],
    });
    declarators.filter_map(requirer).collect()
}
