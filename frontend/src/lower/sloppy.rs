//! Where CommonJS code without `"use strict"` differs from strict code.

use morph_nir::{Constant, Op, Test};
use morph_ssa::ValueId;

use super::Lowerer;
use super::targets::Target;
use crate::bindings::Alias;

impl Lowerer<'_, '_> {
    pub(super) fn is_sloppy(&self) -> bool {
        self.module.is_sloppy(self.span)
    }

    /// A function's `this`, from what its caller passed.
    pub(super) fn coerce_this(&mut self, passed: ValueId) -> ValueId {
        if !self.is_sloppy() {
            return passed;
        }
        let is_object = self.test(Test::IsObject, passed);
        self.select(is_object, |_| passed, |this| this.operation("sloppy_this", &[passed]))
    }

    /// Lowers a store or a `delete`. Sloppy code gets `false` where the object turns it down.
    pub(super) fn change_property(
        &mut self,
        object: ValueId,
        key: ValueId,
        change: impl Fn(&mut Self) -> ValueId,
    ) -> ValueId {
        if !self.is_sloppy() {
            return change(self);
        }
        // That case throws in any code. Apart from it, most stores cannot fail, and lose the handler.
        let is_nullish = self.test(Test::IsNullish, object);
        self.select(is_nullish, &change, |this| this.change_unless_refused(object, key, &change))
    }

    fn change_unless_refused(
        &mut self,
        object: ValueId,
        key: ValueId,
        change: impl FnOnce(&mut Self) -> ValueId,
    ) -> ValueId {
        let name = match self.frame.builder.body[key].inst {
            Op::Constant(Constant::Key(name)) => Some(name),
            _ => None,
        };
        let result = self.frame.builder.variable(None);
        let attempt = |this: &mut Self| {
            let value = change(this);
            this.frame.builder.write(result, value);
        };
        self.catching(attempt, |this, error| {
            let name = this.constant(name.map_or(Constant::Undefined, Constant::Key));
            let was_refused = this.operation("was_refused", &[object, name]);
            this.when(was_refused, false, |this| this.throw(error));
            let no = this.boolean(false);
            this.frame.builder.write(result, no);
        });
        self.frame.builder.read(result)
    }

    pub(super) fn through_alias(
        &mut self,
        operation: &'static str,
        alias: Alias,
        value: ValueId,
    ) -> ValueId {
        let operands = [self.read(alias.arguments), self.number(alias.index), value];
        self.operation(operation, &operands)
    }

    pub(super) fn global_object(&mut self) -> ValueId {
        self.package_object("global_object")
    }

    /// Runs an operation on a property of the global object.
    pub(super) fn implicit_global(&mut self, operation: &'static str, name: &str) -> ValueId {
        let key = self.string(name);
        self.operation(operation, &[key])
    }

    pub(super) fn set_global(&mut self, name: &str, value: ValueId) {
        let (object, key) = (self.global_object(), self.string(name));
        self.write_target(Target::Property { object, key }, value);
    }
}
