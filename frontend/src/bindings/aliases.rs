//! In a sloppy function, a parameter and its element of `arguments` are one variable. The two are
//! kept in step only in the directions in which the function's own code changes one.

use oxc_ast::ast::{Expression, SimpleAssignmentTarget};

use super::collect::Collector;
use super::survey::Use;
use super::{Alias, BindingId};
use crate::function_syntax::FunctionSyntax;

impl<'a> Collector<'a, '_> {
    pub fn arguments_in(&self, value: &Expression) -> Option<BindingId> {
        self.arguments_named_by(value.get_identifier_reference()?)
    }

    pub fn note_store(&mut self, target: &SimpleAssignmentTarget) {
        if let SimpleAssignmentTarget::ComputedMemberExpression(member) = target {
            self.survey.written_arguments.extend(self.arguments_in(&member.object));
        }
    }

    /// After the walk of a function, whose uses start at `first`.
    pub fn alias_parameters(&mut self, syntax: FunctionSyntax<'a>, first: usize) {
        let receiver = self.context.receiver;
        let Some(arguments) = receiver.arguments.filter(|_| receiver.span == syntax.span) else {
            return;
        };
        let is_seen = self.survey.bindings.inspected_arguments.contains(&arguments)
            || self.survey.indexed_arguments.contains(&arguments);
        if !is_seen || !syntax.has_simple_parameters() {
            return;
        }
        let is_read_back = self.survey.written_arguments.contains(&arguments);
        let parameters = syntax.parameters.iter().flat_map(|list| &list.items);
        for (index, name) in
            (0..).zip(parameters.filter_map(|it| it.pattern.get_binding_identifier()))
        {
            if self
                .scoping
                .scope_flags(self.scoping.symbol_scope_id(name.symbol_id()))
                .is_strict_mode()
            {
                return;
            }
            let parameter = BindingId::of(name);
            self.survey
                .bindings
                .aliases
                .insert(parameter, Alias { arguments, index, is_read_back });
            for position in first..self.survey.uses.len() {
                let found = self.survey.uses[position];
                if found.binding == Some(parameter) && (found.is_write || is_read_back) {
                    let binding = Some(arguments);
                    self.survey.uses.push(Use {
                        binding,
                        name: "",
                        reference: None,
                        is_write: false,
                        ..found
                    });
                }
            }
        }
    }
}
