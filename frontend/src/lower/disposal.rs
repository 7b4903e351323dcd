//! `using` and `await using`: each resource is a clean-up around the rest of its scope.

use morph_ssa::ValueId;
use oxc_ast::ast::{VariableDeclaration, VariableDeclarator};

use super::Lowerer;
use super::control::Leaving;
use super::patterns::Pattern;

impl<'a> Lowerer<'a, '_> {
    /// Declares the resources, and lowers the code that has the use of them.
    pub(super) fn using(
        &mut self,
        variables: &'a VariableDeclaration<'a>,
        rest: &mut dyn FnMut(&mut Self),
    ) {
        self.using_each(&variables.declarations, variables.kind.is_await(), rest);
    }

    fn using_each(
        &mut self,
        declarators: &'a [VariableDeclarator<'a>],
        is_async: bool,
        rest: &mut dyn FnMut(&mut Self),
    ) {
        let Some((first, others)) = declarators.split_first() else { return rest(self) };
        let pattern = Pattern::Binding(&first.id);
        let resource = match &first.init {
            Some(value) => self.value_for(pattern, value),
            None => self.undefined(),
        };
        self.with_resource(resource, is_async, |this| {
            this.destructure(pattern, resource);
            this.using_each(others, is_async, rest);
        });
    }

    pub(super) fn with_resource(
        &mut self,
        resource: ValueId,
        is_async: bool,
        lower: impl FnOnce(&mut Self),
    ) {
        let find = if is_async { "async_dispose_method" } else { "dispose_method" };
        let method = self.operation(find, &[resource]);
        let dispose = |this: &mut Self| {
            let result = this.operation("dispose", &[resource, method]);
            if is_async {
                this.await_value(result);
            }
        };
        let pending = self.frame.builder.variable(None);
        let remember = |this: &mut Self, error| {
            this.frame.builder.write(pending, error);
            this.throw(error);
        };
        self.with_clean_up(
            |this| this.catching(lower, remember),
            |this, leaving| match leaving {
                Leaving::ByJump => dispose(this),
                Leaving::ByException => this.catching(dispose, |this, error| {
                    let earlier = this.frame.builder.read(pending);
                    let both = this.operation("suppress_error", &[error, earlier]);
                    this.throw(both);
                }),
            },
        );
        dispose(self);
    }
}
