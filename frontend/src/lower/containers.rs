//! TypeScript's enums and namespaces, as the objects that its own compiler makes of them.

use morph_nir::{BinaryOp, Test};
use morph_ssa::ValueId;
use oxc_ast::ast::{
    BindingIdentifier, Declaration, TSEnumDeclaration, TSNamespaceDeclaration,
    TSNamespaceDeclarationBody,
};
use oxc_span::Span;

use super::Lowerer;
use crate::bindings::{BindingId, Kind};

impl<'a> Lowerer<'a, '_> {
    /// The object that a declaration adds to. `parent` is the namespace that exports it.
    fn container(
        &mut self,
        span: Span,
        name: &BindingIdentifier,
        parent: Option<ValueId>,
    ) -> Option<ValueId> {
        let binding = BindingId::of(name);
        if !self.module.bindings.containers.contains(&span) {
            return None;
        }
        if self.module.bindings.merged.contains(&span) {
            return Some(self.read(binding));
        }
        let object = match parent {
            None => self.record(&[]),
            // An earlier declaration of the parent may have made it.
            Some(parent) => {
                let existing = self.get(parent, &name.name);
                let create = |this: &mut Self| {
                    let (key, object) = (this.string(&name.name), this.record(&[]));
                    this.set(parent, key, object);
                    object
                };
                self.select(existing, |_| existing, create)
            }
        };
        self.initialize(binding, object);
        Some(object)
    }

    pub(super) fn enumeration(
        &mut self,
        declaration: &'a TSEnumDeclaration<'a>,
        parent: Option<ValueId>,
    ) {
        let Some(object) = self.container(declaration.span, &declaration.id, parent) else {
            return;
        };
        let binding = BindingId::of(&declaration.id);
        let mut previous = None;
        for member in &declaration.body.members {
            let name = member.id.static_name().as_str();
            let known = self.module.bindings.enum_constants.get(&(binding, name)).copied();
            let value = match (known, &member.initializer, previous) {
                (Some(constant), _, _) => self.constant(constant),
                (_, Some(value), _) => self.expression(value),
                (_, None, Some(previous)) => {
                    let one = self.number(1);
                    self.binary(BinaryOp::Add, previous, one)
                }
                (_, None, None) => self.number(0),
            };
            previous = Some(value);
            let key = self.key(name);
            let key = self.key_operand(key);
            self.set(object, key, value);
            let is_string = self.test(Test::IsString, value);
            self.when(is_string, false, |this| {
                let name = this.string(name);
                this.set(object, value, name);
            });
        }
    }

    pub(super) fn namespace(
        &mut self,
        declaration: &'a TSNamespaceDeclaration<'a>,
        parent: Option<ValueId>,
    ) {
        let Some(object) = self.container(declaration.span, &declaration.id, parent) else {
            return;
        };
        let outer = self.frame.exporting.replace(object);
        match &declaration.body {
            TSNamespaceDeclarationBody::TSModuleBlock(block) => {
                self.block(declaration.span, &block.body)
            }
            TSNamespaceDeclarationBody::TSNamespaceDeclaration(inner) => {
                self.enter_scope(declaration.span);
                self.namespace(inner, Some(object));
            }
        }
        self.frame.exporting = outer;
    }

    pub(super) fn namespace_export(
        &mut self,
        namespace: ValueId,
        declaration: &'a Declaration<'a>,
    ) {
        match declaration {
            Declaration::TSEnumDeclaration(inner) => self.enumeration(inner, Some(namespace)),
            Declaration::TSNamespaceDeclaration(inner) => self.namespace(inner, Some(namespace)),
            _ if declaration.is_type() || declaration.declare() => {}
            _ => {
                self.declaration(declaration);
                if let Some(name) = declaration.id()
                    && self.module.bindings[BindingId::of(name)].kind != Kind::Absent
                {
                    let (key, value) = (self.string(&name.name), self.read(BindingId::of(name)));
                    self.set(namespace, key, value);
                }
            }
        }
    }
}
