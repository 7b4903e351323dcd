//! A class's definition: its prototype, its constructor object and its static members.

use morph_abi::{Anchor, attribute};
use morph_nir::{Access, Constant, Definition, Field, FieldKind, Op, Test};
use morph_ssa::ValueId;
use oxc_ast::ast::{Class, ClassElement, Expression, MethodDefinition};

use oxc_span::{GetSpan, Span};

use super::Lowerer;
use super::constructors::field_attributes;
use super::names::Place;
use super::objects::{Name, PendingObject};
use crate::bindings::{Kind, Role};
use crate::function_syntax::FunctionSyntax;
use crate::members::{ClassField, as_field, definition_prefix, method_definition};

/// What the prototype and the constructor inherit from.
struct Parents {
    prototype: ValueId,
    constructor: ValueId,
}

#[derive(Clone, Copy)]
pub enum MemberSyntax<'a> {
    Method(&'a MethodDefinition<'a>),
    Field(ClassField<'a>),
}

/// A member whose key and decorators have been evaluated.
pub struct Member<'a> {
    pub syntax: MemberSyntax<'a>,
    pub name: Name,
    pub is_static: bool,
    pub is_private: bool,
    pub decorators: Option<ValueId>,
    /// The functions that it puts on the prototype or on the class.
    pub functions: Vec<(Definition, ValueId)>,
}

impl<'a> Lowerer<'a, '_> {
    /// `name` is for a class that has none of its own.
    pub(super) fn class(&mut self, class: &'a Class<'a>, name: Name) -> ValueId {
        let name = class.name().map_or(name, |own| Name::Known(self.key(&own)));
        let decorators = self.decorators(&class.decorators);
        self.at(class.span, |this| {
            this.enter_scope(class.body.span);
            let parents = this.parents(class.heritage_expression());
            let mut members = this.class_members(class);
            this.decorate_members(class, parents.constructor, &mut members);
            let prototype = this.class_prototype(parents.prototype, &members);

            let syntax = FunctionSyntax::constructor(class, false);
            let mut pending = this.pending_function(syntax, "", name, parents.constructor);
            let key = Name::Known(this.key("prototype"));
            this.add_property(&mut pending, key, Definition::Data, prototype, 0);
            this.add_methods(&mut pending, &members, true);
            if let Some(&brand) = this.module.bindings.brands.get(&(class.span, true)) {
                let (brand, mark) = (Name::Known(brand), this.boolean(true));
                this.add_property(&mut pending, brand, Definition::Data, mark, attribute::WRITABLE);
            }
            this.private_methods(&members);
            this.provide(class.span, Role::Home, |_| prototype);
            let remaining = this.leading_statics(class, &mut pending);

            let original = this.create(&mut pending);
            let key = Name::Known(this.key("constructor"));
            this.define(prototype, key, original, attribute::METHOD);
            let constructor = this.decorate_class(class, name, decorators, original);
            this.provide(class.span, Role::Class, |_| constructor);
            this.run_added_initializers(class, true, constructor);
            remaining.iter().for_each(|element| this.static_element(class, element, constructor));
            if decorators.is_some() {
                let decoration = this.read_hidden(class.span, Role::Decoration);
                this.operation("decorated_class_done", &[decoration, constructor]);
            }
            constructor
        })
    }

    fn is_surely_class(&mut self, expression: &'a Expression<'a>) -> bool {
        match self.static_place(expression) {
            Some(Place::Binding { module, binding, .. }) => {
                module.bindings[binding].kind == Kind::Class
                    && !module.bindings[binding].is_mutable
                    && self.shared_name(&module, binding).is_none()
            }
            Some(Place::Constant(Constant::Static(id))) => self.packages.is_class(id),
            _ => false,
        }
    }

    fn parents(&mut self, heritage: Option<&'a Expression<'a>>) -> Parents {
        let Some(heritage) = heritage else {
            let prototype = self.anchor(Anchor::ObjectPrototype);
            return Parents { prototype, constructor: self.anchor(Anchor::FunctionPrototype) };
        };
        let parent = match self.missing_in_dependency(heritage) {
            Some(diagnostic) => self.stand_in("unavailable_class", diagnostic),
            None => self.expression(heritage),
        };
        if self.is_surely_class(heritage) {
            return Parents { prototype: self.get(parent, "prototype"), constructor: parent };
        }
        let is_null = self.test(Test::IsNull, parent);
        let inherited = |this: &mut Self| {
            let is_function = this.test(Test::IsFunction, parent);
            let refusal = "Class extends value is not a constructor or null";
            this.require(is_function, true, refusal);
            let is_constructor = this.operation("is_constructor", &[parent]);
            this.require(is_constructor, true, refusal);
            let prototype = this.get(parent, "prototype");
            let is_object = this.test(Test::IsObject, prototype);
            let null = |this: &mut Self| {
                let is_null = this.test(Test::IsNull, prototype);
                this.require(
                    is_null,
                    true,
                    "Class extends value does not have valid prototype property",
                );
                this.constant(Constant::Null)
            };
            this.select(is_object, |_| prototype, null)
        };
        Parents {
            prototype: self.select(is_null, |this| this.constant(Constant::Null), inherited),
            constructor: self.select(
                is_null,
                |this| this.anchor(Anchor::FunctionPrototype),
                |_| parent,
            ),
        }
    }

    /// Evaluates every decorator and key in order, and makes the public members' functions.
    fn class_members(&mut self, class: &'a Class<'a>) -> Vec<Member<'a>> {
        let mut members = Vec::new();
        for element in &class.body.body {
            let (syntax, key, decorators) = match (element, as_field(element)) {
                (ClassElement::MethodDefinition(it), _)
                    if !it.kind.is_constructor() && it.value.body.is_some() =>
                {
                    (MemberSyntax::Method(it), &it.key, &it.decorators[..])
                }
                (_, Some(field)) => (MemberSyntax::Field(field), field.key, field.decorators),
                _ => continue,
            };
            let decorators = self.decorators(decorators);
            let name = match key.private_name() {
                Some(name) => Name::Known(self.key(&format!("#{name}"))),
                None => self.property_name(key),
            };
            if let (MemberSyntax::Field(field), Name::Computed(key)) = (syntax, name)
                && let Some(binding) = self.module.bindings.hidden(field.span, Role::FieldKey)
            {
                self.initialize(binding, key);
            }
            let (is_static, is_private) = (element.r#static(), key.is_private_identifier());
            let functions = Vec::new();
            members.push(Member { syntax, name, is_static, is_private, decorators, functions });
        }
        for member in &mut members {
            member.functions = match member.syntax {
                MemberSyntax::Method(method) => {
                    let definition = method_definition(method);
                    let (syntax, prefix) =
                        (FunctionSyntax::method(class, method), definition_prefix(definition));
                    let syntax = FunctionSyntax { text: self.method_text(method), ..syntax };
                    vec![(definition, self.prefixed_closure(syntax, prefix, member.name))]
                }
                MemberSyntax::Field(field) => self.accessor_functions(field),
            };
        }
        members
    }

    /// A method's own text starts after its decorators, `static` and TypeScript's modifiers.
    fn method_text(&self, method: &MethodDefinition) -> Span {
        let start = method.decorators.last().map_or(method.span.start, |it| it.span.end);
        let before_key = Span::new(start, method.key.span().start);
        let mut rest = before_key.source_text(self.module.syntax.source_text).trim_start();
        for word in ["public", "protected", "private", "static", "override"] {
            rest = rest.strip_prefix(word).unwrap_or(rest).trim_start();
            while let Some((_, after)) = rest.strip_prefix("/*").and_then(|it| it.split_once("*/"))
            {
                rest = after.trim_start();
            }
        }
        Span::new(before_key.end - rest.len() as u32, method.span.end)
    }

    /// The getter and the setter of a public `accessor` field.
    fn accessor_functions(&mut self, field: ClassField<'a>) -> Vec<(Definition, ValueId)> {
        let Some(&storage) = self.module.bindings.storage_keys.get(&field.span) else {
            return Vec::new();
        };
        let name = field.key.static_name().unwrap_or_default();
        let function = |definition| {
            let mut declaration =
                self.synthetic(&format!("{}{name}", definition_prefix(definition)));
            declaration.arity = u32::from(definition == Definition::Setter);
            let closure = self.nested(declaration, false, |this| {
                let (owner, key) = (this.emit(Op::This, &[]), this.key_operand(storage));
                if definition == Definition::Getter {
                    let value = this.emit(Op::Get(Access::Ordinary), &[owner, key]);
                    return this.complete(Some(value));
                }
                let value = this.emit(Op::Argument(0), &[]);
                this.set(owner, key, value);
                this.complete(None);
            });
            (definition, self.instantiate(closure))
        };
        [Definition::Getter, Definition::Setter].map(function).into()
    }

    fn class_prototype(&mut self, parent: ValueId, members: &[Member<'a>]) -> ValueId {
        let mut pending = PendingObject::new(parent);
        pending.is_once = self.frame.is_once;
        let key = self.key("constructor");
        let field = Field { key, kind: FieldKind::Deferred, attributes: attribute::METHOD };
        pending.add_field(field, [None, None]);
        self.add_methods(&mut pending, members, false);
        self.create(&mut pending)
    }

    fn add_methods(
        &mut self,
        pending: &mut PendingObject,
        members: &[Member<'a>],
        is_static: bool,
    ) {
        for member in members.iter().filter(|it| it.is_static == is_static && !it.is_private) {
            for &(definition, closure) in &member.functions {
                self.add_property(pending, member.name, definition, closure, attribute::METHOD);
            }
        }
    }

    fn private_methods(&mut self, members: &[Member<'a>]) {
        for member in members.iter().filter(|member| member.is_private) {
            if let (MemberSyntax::Method(method), &[(_, closure)]) =
                (member.syntax, &member.functions[..])
            {
                self.provide(method.span, Role::PrivateMethod, |_| closure);
            }
        }
    }

    /// Adds the static fields that can be evaluated before the class exists, and gives what is left.
    fn leading_statics(
        &mut self,
        class: &'a Class<'a>,
        pending: &mut PendingObject,
    ) -> &'a [ClassElement<'a>] {
        for (index, element) in class.body.body.iter().enumerate() {
            let field = as_field(element).filter(|field| field.r#static);
            match field {
                Some(field) if self.module.bindings.independent_fields.contains(&field.span) => {
                    let (name, value) = self.at(field.span, |this| this.field(field));
                    self.add_property(
                        pending,
                        name,
                        Definition::Data,
                        value,
                        field_attributes(field),
                    );
                }
                None if !element.is_static_block() => {}
                _ => return &class.body.body[index..],
            }
        }
        &[]
    }

    fn static_element(
        &mut self,
        class: &'a Class<'a>,
        element: &'a ClassElement<'a>,
        constructor: ValueId,
    ) {
        if let ClassElement::StaticBlock(block) = element {
            self.block(block.span, &block.body);
        } else if let Some(field) = as_field(element).filter(|field| field.r#static) {
            self.define_field(class, field, constructor);
        }
    }
}
