//! Walks enums and namespaces, whose members code within them may name without a prefix.

use morph_nir::Constant;
use oxc_ast::ast::{
    BindingIdentifier, Declaration, Expression, TSEnumDeclaration, TSNamespaceDeclaration,
    TSNamespaceDeclarationBody,
};
use oxc_ast_visit::VisitJs;
use oxc_span::Span;

use super::collect::Collector;
use super::survey::{Container, Survey};
use super::{BindingId, Kind};
use crate::constants;
use crate::modules::declared_names;

impl<'a> Collector<'a, '_> {
    fn in_container(
        &mut self,
        span: Span,
        name: &BindingIdentifier<'a>,
        walk: impl FnOnce(&mut Self, usize),
    ) {
        let binding = BindingId::of(name);
        if self.survey.bindings[binding].kind == Kind::Absent {
            self.declare(binding, name.name.as_str(), Kind::Var);
            self.survey.declarations[binding.0].scope = self.context.scope;
        } else {
            self.survey.bindings.merged.insert(span);
        }
        self.add_use(Some(binding));
        self.survey.bindings.containers.insert(span);
        let container = self.survey.containers.len();
        let (parent, first_scope) = (self.context.container, self.survey.scopes.len());
        self.survey.containers.push(Container { binding, parent, first_scope });
        self.in_var_scope(span, |this| {
            this.make_module_level();
            this.context.container = Some(container);
            walk(this, container);
        });
    }

    pub fn enumeration(&mut self, declaration: &'a TSEnumDeclaration<'a>) {
        if declaration.declare {
            return;
        }
        let binding = BindingId::of(&declaration.id);
        self.in_container(declaration.span, &declaration.id, |this, _| {
            let mut next = Some(Constant::Number(0.0));
            for member in &declaration.body.members {
                let name = member.id.static_name().as_str();
                let value = match &member.initializer {
                    Some(value) => {
                        this.visit_expression(value);
                        this.enum_constant(binding, value)
                    }
                    None => next,
                };
                next = match value {
                    Some(Constant::Number(number)) => Some(Constant::Number(number + 1.0)),
                    _ => None,
                };
                this.survey.members.insert((binding, name));
                this.survey.bindings.enum_constants.extend(value.map(|it| ((binding, name), it)));
            }
        });
    }

    fn enum_constant(&mut self, owner: BindingId, value: &'a Expression<'a>) -> Option<Constant> {
        let known = &self.survey.bindings.enum_constants;
        match value.get_inner_expression() {
            Expression::Identifier(name) => known.get(&(owner, name.name.as_str())).copied(),
            Expression::StaticMemberExpression(member) => {
                let object = member.object.get_identifier_reference()?;
                let other = BindingId::named_by(object, self.scoping)?;
                known.get(&(other, member.property.name.as_str())).copied()
            }
            Expression::UnaryExpression(unary) => {
                constants::unary(unary.operator, self.enum_constant(owner, &unary.argument)?)
            }
            Expression::BinaryExpression(binary) => {
                let left = self.enum_constant(owner, &binary.left)?;
                let right = self.enum_constant(owner, &binary.right)?;
                constants::binary(self.keys, binary.operator, left, right)
            }
            value => constants::literal(self.keys, value),
        }
    }

    pub fn namespace(&mut self, declaration: &'a TSNamespaceDeclaration<'a>) {
        let has_values = self.scoping.symbol_flags(declaration.id.symbol_id()).is_value_module();
        if declaration.declare || !has_values {
            return;
        }
        self.in_container(declaration.span, &declaration.id, |this, container| match &declaration
            .body
        {
            TSNamespaceDeclarationBody::TSModuleBlock(block) => this.statement_list(&block.body),
            TSNamespaceDeclarationBody::TSNamespaceDeclaration(inner) => {
                this.namespace(inner);
                this.add_member(container, &inner.id);
            }
        });
    }

    fn add_member(&mut self, container: usize, name: &BindingIdentifier<'a>) {
        self.survey.members.insert((self.survey.containers[container].binding, name.name.as_str()));
    }

    pub fn namespace_export(&mut self, container: usize, declaration: &'a Declaration<'a>) {
        if declaration.is_type() || declaration.declare() {
            return;
        }
        let Declaration::VariableDeclaration(variables) = declaration else {
            self.visit_declaration(declaration);
            if let Some(name) = declaration.id() {
                self.add_use(Some(BindingId::of(name)));
                self.add_member(container, name);
            }
            return;
        };
        // An exported variable is nothing but the property.
        for declarator in &variables.declarations {
            declarator.init.iter().for_each(|value| self.visit_expression(value));
            self.pattern(&declarator.id, Kind::Absent);
        }
        for name in declared_names(declaration) {
            self.add_member(container, name);
        }
    }
}

/// Points the names that mean a member at the enum or namespace which has it.
pub fn resolve_members(survey: &mut Survey) {
    for found in &mut survey.uses {
        let declared =
            found.binding.filter(|&binding| survey.bindings[binding].kind != Kind::Absent);
        let scope = declared.map(|binding| survey.declarations[binding.0].scope);
        let mut next = found.container;
        while let Some(container) = next.map(|index| &survey.containers[index])
            && scope.is_none_or(|scope| scope < container.first_scope)
        {
            if survey.members.contains(&(container.binding, found.name)) {
                found.binding = Some(container.binding);
                found.is_member = true;
                found.is_write = false;
                break;
            }
            next = container.parent;
        }
    }
}
