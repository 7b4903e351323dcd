//! Walks `with` statements, whose objects may supply any name that is declared outside them.

use oxc_ast::ast::WithStatement;
use oxc_ast_visit::VisitJs;
use oxc_span::Span;

use super::collect::Collector;
use super::survey::{Container, Survey};
use super::{BindingId, Kind, Role};

fn enclosing(withs: &[Container], innermost: Option<usize>) -> impl Iterator<Item = &Container> {
    let at = |index: Option<usize>| index.map(|index| &withs[index]);
    std::iter::successors(at(innermost), move |with| at(with.parent))
}

impl<'a> Collector<'a, '_> {
    pub fn with_statement(&mut self, statement: &WithStatement<'a>) {
        self.visit_expression(&statement.object);
        self.in_scope(statement.span, |this| {
            let binding = this.declare_hidden(statement.span, Role::With, "with", Kind::Hidden);
            let parent = this.context.with.replace(this.survey.withs.len());
            this.survey.withs.push(Container { binding, parent, first_scope: this.context.scope });
            this.visit_statement(&statement.body);
        });
    }

    /// For a name at `span`, which otherwise means `binding`.
    pub fn note_with_objects(&mut self, span: Span, binding: Option<BindingId>) {
        let Some(innermost) = self.context.with else { return };
        self.survey.names_in_with.push((span, binding, innermost));
        let objects: Vec<_> =
            enclosing(&self.survey.withs, Some(innermost)).map(|with| with.binding).collect();
        for object in objects {
            self.add_use(Some(object));
        }
    }
}

/// Lists, for each name, the objects that lie between it and its declaration.
pub fn resolve_with_objects(survey: &mut Survey) {
    for &(span, binding, innermost) in &survey.names_in_with {
        let scope = binding.map(|binding| survey.declarations[binding.0].scope);
        let objects: Vec<_> = enclosing(&survey.withs, Some(innermost))
            .take_while(|with| scope.is_none_or(|scope| scope < with.first_scope))
            .map(|with| with.binding)
            .collect();
        if !objects.is_empty() {
            survey.bindings.with_objects.insert(span, objects);
        }
    }
}
