//! Standard decorators. The decorators manifest describes the operations that apply them.

use morph_nir::Op;
use morph_ssa::ValueId;
use oxc_ast::ast::{Class, Decorator, MethodDefinitionKind, PropertyKey};

use super::Lowerer;
use super::classes::{Member, MemberSyntax};
use super::objects::Name;
use crate::bindings::Role;
use crate::diagnostic::Unsupported;
use crate::members::{ClassField, fields};

impl<'a> Lowerer<'a, '_> {
    /// An array of each decorator followed by its `this`, unless there is none.
    pub(super) fn decorators(&mut self, decorators: &'a [Decorator<'a>]) -> Option<ValueId> {
        if decorators.is_empty() {
            return None;
        }
        let values: Vec<_> = decorators.iter().flat_map(|it| self.callee(&it.expression)).collect();
        Some(self.emit(Op::NewArray, &values))
    }

    fn decoration(&mut self, class: &Class) -> Option<ValueId> {
        let binding = self.module.bindings.hidden(class.span, Role::Decoration)?;
        Some(self.read(binding))
    }

    /// Its position among the class's decorated fields.
    pub(super) fn field_index(&mut self, class: &'a Class<'a>, field: ClassField) -> ValueId {
        let earlier = fields(class).take_while(|other| other.span != field.span);
        self.number(earlier.filter(|other| !other.decorators.is_empty()).count() as u32)
    }

    pub(super) fn decorate_members(
        &mut self,
        class: &'a Class<'a>,
        parent: ValueId,
        members: &mut [Member<'a>],
    ) {
        let Some(binding) = self.module.bindings.hidden(class.span, Role::Decoration) else {
            return;
        };
        let decoration = self.operation("decoration_start", &[parent]);
        self.initialize(binding, decoration);
        let mut members: Vec<_> = members.iter_mut().collect();
        // Functions go before plain fields, and within each, static members go first.
        members.sort_by_key(|member| (member.functions.is_empty(), !member.is_static));
        for member in members {
            if let Some(decorators) = member.decorators {
                self.decorate_member(class, decoration, decorators, member);
            }
        }
    }

    fn decorate_member(
        &mut self,
        class: &'a Class<'a>,
        decoration: ValueId,
        decorators: ValueId,
        member: &mut Member<'a>,
    ) {
        let (kind, key) = match member.syntax {
            MemberSyntax::Method(method) => match method.kind {
                MethodDefinitionKind::Get => ("getter", &method.key),
                MethodDefinitionKind::Set => ("setter", &method.key),
                _ => ("method", &method.key),
            },
            MemberSyntax::Field(field) if field.is_accessor && member.is_private => {
                self.unsupported(Unsupported::DecoratedPrivateAccessor, field.span);
                return;
            }
            MemberSyntax::Field(field) if field.is_accessor => ("accessor", field.key),
            MemberSyntax::Field(field) => ("field", field.key),
        };
        let name = self.name_operand(member.name);
        let private = matches!(key, PropertyKey::PrivateIdentifier(_))
            .then(|| self.private_key(class, member, key));
        let fields = [
            ("kind", self.string(kind)),
            ("name", name),
            ("key", private.unwrap_or(name)),
            ("isStatic", self.boolean(member.is_static)),
            ("isPrivate", self.boolean(member.is_private)),
            ("decorators", decorators),
        ];
        let description = self.record(&fields);
        match (member.syntax, &mut member.functions[..]) {
            (MemberSyntax::Field(field), [(_, getter), (_, setter)]) => {
                let index = self.field_index(class, field);
                let operands = [decoration, description, index, *getter, *setter];
                let pair = self.operation("decorate_accessor", &operands);
                (*getter, *setter) = (self.get(pair, "get"), self.get(pair, "set"));
            }
            (MemberSyntax::Field(field), _) => {
                let index = self.field_index(class, field);
                self.operation("decorate_field", &[decoration, description, index]);
            }
            (MemberSyntax::Method(_), functions) => {
                for (_, function) in functions {
                    *function =
                        self.operation("decorate_method", &[decoration, description, *function]);
                }
            }
        }
    }

    /// A private field's own symbol, or a private method's brand.
    fn private_key(&mut self, class: &Class, member: &Member, key: &'a PropertyKey<'a>) -> ValueId {
        let key = match member.syntax {
            MemberSyntax::Field(_) => self.known_name(key),
            MemberSyntax::Method(_) => {
                self.module.bindings.brands.get(&(class.span, member.is_static)).copied()
            }
        };
        match key {
            Some(key) => self.key_operand(key),
            None => self.undefined(),
        }
    }

    /// Gives the class that the decorators leave.
    pub(super) fn decorate_class(
        &mut self,
        class: &Class,
        name: Name,
        decorators: Option<ValueId>,
        original: ValueId,
    ) -> ValueId {
        let Some(decoration) = self.decoration(class) else { return original };
        self.provide(class.span, Role::Undecorated, |_| original);
        let decorators = decorators.unwrap_or_else(|| self.emit(Op::NewArray, &[]));
        let name = self.name_operand(name);
        self.operation("decorate_class", &[decoration, decorators, name, original])
    }

    /// Runs what the decorators of methods gave to `addInitializer`.
    pub(super) fn run_added_initializers(
        &mut self,
        class: &Class,
        is_static: bool,
        owner: ValueId,
    ) {
        if let Some(decoration) = self.decoration(class) {
            let is_static = self.boolean(is_static);
            self.operation("decorated_methods_done", &[decoration, is_static, owner]);
        }
    }
}
