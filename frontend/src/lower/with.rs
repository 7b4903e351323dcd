//! The `with` statement, and the names within it.

use morph_nir::{Access, Op, Test};
use morph_ssa::ValueId;
use oxc_ast::ast::{IdentifierReference, WithStatement};
use oxc_span::Span;

use super::Lowerer;
use super::targets::Target;
use crate::bindings::Role;

impl<'a> Lowerer<'a, '_> {
    pub(super) fn with_statement(&mut self, statement: &'a WithStatement<'a>) {
        let value = self.expression(&statement.object);
        let object = self.operation("to_object", &[value]);
        self.enter_scope(statement.span);
        self.provide(statement.span, Role::With, |_| object);
        self.statement(&statement.body);
    }

    pub(super) fn is_in_with(&self, name: &IdentifierReference) -> bool {
        self.module.bindings.with_objects.contains_key(&name.span)
    }

    /// The `with` object that has the name, or `undefined`. `None` if there is none to ask.
    pub(super) fn with_base(&mut self, span: Span, name: &str) -> Option<ValueId> {
        let module = self.module.clone();
        let objects = module.bindings.with_objects.get(&span)?;
        let join = self.new_join();
        for &binding in objects {
            let operands = [self.read(binding), self.string(name)];
            let has_it = self.operation("with_has", &operands);
            self.when(has_it, true, |this| this.arrive(join, operands[0]));
        }
        let none = self.undefined();
        self.arrive(join, none);
        Some(self.joined(join))
    }

    pub(super) fn name_target(&mut self, name: &'a IdentifierReference<'a>) -> Target<'a> {
        match self.with_base(name.span, &name.name) {
            Some(base) => Target::Scoped { base, name },
            None => Target::Name(name),
        }
    }

    /// Lowers `found` with the property of `base`, and `otherwise` for a `base` that is `undefined`.
    pub(super) fn by_base(
        &mut self,
        base: ValueId,
        name: &str,
        found: impl FnOnce(&mut Self, ValueId) -> ValueId,
        otherwise: impl FnOnce(&mut Self) -> ValueId,
    ) -> ValueId {
        let (is_absent, key) = (self.test(Test::IsUndefined, base), self.string(name));
        self.select(is_absent, otherwise, |this| found(this, key))
    }

    /// Stores into the property of `base`, or else lowers `otherwise`.
    pub(super) fn write_scoped(
        &mut self,
        base: ValueId,
        name: &str,
        value: ValueId,
        otherwise: impl FnOnce(&mut Self),
    ) {
        let found = |this: &mut Self, key| {
            if !this.is_sloppy() {
                let is_left = this.emit(Op::Has(Access::Ordinary), &[base, key]);
                this.when(is_left, false, |this| {
                    this.throw_error("throw_reference_error", &format!("{name} is not defined"));
                });
            }
            this.write_target(Target::Property { object: base, key }, value);
            value
        };
        self.by_base(base, name, found, |this| {
            otherwise(this);
            value
        });
    }
}
