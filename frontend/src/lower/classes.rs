//! A class's definition: its prototype, its constructor object and its static members.

use morph_abi::{Anchor, attribute};
use morph_nir::{Constant, Definition, Field, FieldKind, Test};
use morph_ssa::ValueId;
use oxc_ast::ast::{Class, ClassElement, Expression, MethodDefinition};

use super::Lowerer;
use super::constructors::field_attributes;
use super::names::Place;
use super::objects::{Name, PendingObject};
use crate::bindings::{Kind, Role};
use crate::diagnostic::Unsupported;
use crate::function_syntax::FunctionSyntax;
use crate::members::{self, as_field, definition_prefix, method_definition};

/// What the prototype and the constructor inherit from.
struct Parents {
    prototype: ValueId,
    constructor: ValueId,
}

type NamedMethod<'a> = (&'a MethodDefinition<'a>, Name);

impl<'a> Lowerer<'a, '_> {
    /// `name` is for a class that has none of its own.
    pub(super) fn class(&mut self, class: &'a Class<'a>, name: Name) -> ValueId {
        let name = class.name().map_or(name, |own| Name::Known(self.key(&own)));
        self.refuse_proposals(class);
        self.at(class.span, |this| {
            this.enter_scope(class.body.span);
            let parents = this.parents(class.heritage_expression());
            let methods = this.class_keys(class);
            let prototype = this.class_prototype(class, parents.prototype, &methods);

            let syntax = FunctionSyntax::constructor(class, false);
            let mut pending = this.pending_function(syntax, "", name, parents.constructor);
            let key = Name::Known(this.key("prototype"));
            this.add_property(&mut pending, key, Definition::Data, prototype, 0);
            this.add_methods(class, &mut pending, &methods, true);
            if let Some(&brand) = this.module.bindings.brands.get(&(class.span, true)) {
                let (brand, mark) = (Name::Known(brand), this.boolean(true));
                this.add_property(&mut pending, brand, Definition::Data, mark, attribute::WRITABLE);
            }
            this.private_methods(class);
            this.provide(class.span, Role::Home, |_| prototype);
            let remaining = this.leading_statics(class, &mut pending);

            let constructor = this.create(&mut pending);
            let key = Name::Known(this.key("constructor"));
            this.define(prototype, key, constructor, attribute::METHOD);
            this.provide(class.span, Role::Class, |_| constructor);
            remaining.iter().for_each(|element| this.static_element(element, constructor));
            constructor
        })
    }

    fn refuse_proposals(&mut self, class: &'a Class<'a>) {
        let mut decorators = vec![class.decorators.first()];
        for element in &class.body.body {
            match element {
                ClassElement::MethodDefinition(it) => decorators.push(it.decorators.first()),
                ClassElement::PropertyDefinition(it) => decorators.push(it.decorators.first()),
                ClassElement::AccessorProperty(it) if !it.r#type.is_abstract() => {
                    self.unsupported(Unsupported::AutoAccessor, it.span);
                }
                _ => {}
            }
        }
        for decorator in decorators.into_iter().flatten() {
            self.unsupported(Unsupported::Decorator, decorator.span);
        }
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
        let parent = self.expression(heritage);
        if self.is_surely_class(heritage) {
            return Parents { prototype: self.get(parent, "prototype"), constructor: parent };
        }
        let is_null = self.test(Test::IsNull, parent);
        let inherited = |this: &mut Self| {
            let is_function = this.test(Test::IsFunction, parent);
            this.require(is_function, true, "Class extends value is not a constructor or null");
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

    /// Evaluates every key in order, and gives the public methods with theirs.
    fn class_keys(&mut self, class: &'a Class<'a>) -> Vec<NamedMethod<'a>> {
        let mut methods = Vec::new();
        for element in &class.body.body {
            if let ClassElement::MethodDefinition(method) = element {
                let is_public =
                    !method.kind.is_constructor() && !method.key.is_private_identifier();
                if is_public && method.value.body.is_some() {
                    methods.push((&**method, self.property_name(&method.key)));
                }
            } else if let Some(field) = as_field(element)
                && let Name::Computed(key) = self.property_name(&field.key)
                && let Some(binding) = self.module.bindings.hidden(field.span, Role::FieldKey)
            {
                self.initialize(binding, key);
            }
        }
        methods
    }

    fn class_prototype(
        &mut self,
        class: &'a Class<'a>,
        parent: ValueId,
        methods: &[NamedMethod<'a>],
    ) -> ValueId {
        let mut pending = PendingObject::new(parent);
        pending.is_once = self.frame.is_once;
        let key = self.key("constructor");
        let field = Field { key, kind: FieldKind::Deferred, attributes: attribute::METHOD };
        pending.add_field(field, [None, None]);
        self.add_methods(class, &mut pending, methods, false);
        self.create(&mut pending)
    }

    fn add_methods(
        &mut self,
        class: &'a Class<'a>,
        pending: &mut PendingObject,
        methods: &[NamedMethod<'a>],
        is_static: bool,
    ) {
        for &(method, name) in methods.iter().filter(|(method, _)| method.r#static == is_static) {
            let closure = self.method_closure(class, method, name);
            self.add_property(pending, name, method_definition(method), closure, attribute::METHOD);
        }
    }

    fn method_closure(
        &mut self,
        class: &'a Class<'a>,
        method: &'a MethodDefinition<'a>,
        name: Name,
    ) -> ValueId {
        let prefix = definition_prefix(method_definition(method));
        self.prefixed_closure(FunctionSyntax::method(class, method), prefix, name)
    }

    fn private_methods(&mut self, class: &'a Class<'a>) {
        let mut closures = Vec::new();
        for method in members::methods(class) {
            let Some(name) = method.key.private_name() else { continue };
            let name = Name::Known(self.key(&format!("#{name}")));
            closures.push((method.span, self.method_closure(class, method, name)));
        }
        for (span, closure) in closures {
            self.provide(span, Role::PrivateMethod, |_| closure);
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

    fn static_element(&mut self, element: &'a ClassElement<'a>, constructor: ValueId) {
        if let ClassElement::StaticBlock(block) = element {
            self.block(block.span, &block.body);
        } else if let Some(field) = as_field(element).filter(|field| field.r#static) {
            self.at(field.span, |this| {
                let (name, value) = this.field(field);
                this.define(constructor, name, value, field_attributes(field));
            });
        }
    }
}
