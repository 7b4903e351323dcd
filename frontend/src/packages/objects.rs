//! Static objects from functions, classes and object literals.
//!
//! An object gets its identity at once and its members later, so objects may refer to each other in
//! any order. A member that is needed sooner is evaluated alone, from its syntax.

use std::rc::Rc;

use morph_abi::{Anchor, attribute};
use morph_nir::{
    Cloning, Constant, Definition, Key, KeyId, Keys, StaticId, StaticMember, StaticObject,
};
use oxc_ast::ast::{Class, ClassElement, Expression, ObjectExpression, PropertyKey};
use oxc_span::{GetSpan, Span};

use super::evaluate::fault;
use super::{Evaluator, Outcome, Value};
use crate::bindings::Role;
use crate::constants;
use crate::function_syntax::{FunctionKind, FunctionSyntax};
use crate::members::{
    as_field, definition_prefix, is_method, method_definition, methods, property_definition,
    sets_prototype, written_constructor,
};
use crate::modules::{Module, Tags};

/// More than this many lookups, each needed by the one before, are taken to go round in a circle.
const MAX_LOOKUPS: u32 = 64;

#[derive(Clone)]
pub struct Source<'a, T> {
    pub module: Rc<Module<'a>>,
    pub syntax: T,
}

#[derive(Clone, Copy)]
pub enum Origin<'a> {
    Function,
    Class { class: &'a Class<'a>, prototype: StaticId, is_enumerable: bool },
    Prototype { class: &'a Class<'a>, constructor: StaticId, tags: Tags<'a> },
    Literal { object: &'a ObjectExpression<'a>, tags: Tags<'a> },
}

/// What an object takes from the declaration or member that holds it.
pub struct Naming<'a> {
    pub label: String,
    pub name: KeyId,
    pub tags: Tags<'a>,
}

impl Naming<'_> {
    pub fn anonymous(keys: &mut Keys) -> Self {
        Self { label: "anonymous".to_owned(), name: keys.string(""), tags: Tags::default() }
    }
}

#[derive(Clone, Copy)]
enum Content<'a> {
    Function(FunctionSyntax<'a>),
    /// `None` is `undefined`.
    Value(Option<&'a Expression<'a>>),
}

/// One member as it is written.
#[derive(Clone, Copy)]
struct Member<'a> {
    span: Span,
    key: &'a PropertyKey<'a>,
    definition: Definition,
    content: Content<'a>,
    attributes: u8,
}

fn class_members<'a>(module: &Module, class: &'a Class<'a>, is_static: bool) -> Vec<Member<'a>> {
    let member = |element: &'a ClassElement<'a>| {
        if let ClassElement::MethodDefinition(method) = element {
            let is_public = !method.kind.is_constructor() && !method.key.is_private_identifier();
            let belongs = is_public && method.value.body.is_some() && method.r#static == is_static;
            return belongs.then(|| Member {
                span: method.span,
                key: &method.key,
                definition: method_definition(method),
                content: Content::Function(FunctionSyntax::method(class, method)),
                attributes: attribute::METHOD,
            });
        }
        let field = as_field(element).filter(|field| field.r#static == is_static)?;
        (is_static || module.tags(field.span).prototype).then_some(Member {
            span: field.span,
            key: field.key,
            definition: Definition::Data,
            content: Content::Value(field.value),
            attributes: if is_static && field.readonly { 0 } else { attribute::METHOD },
        })
    };
    class.body.body.iter().filter_map(member).collect()
}

fn literal_members<'a>(object: &'a ObjectExpression<'a>, tags: Tags) -> Vec<Member<'a>> {
    let properties = object.properties.iter().filter_map(|property| property.as_property());
    let members = properties.filter(|property| !sets_prototype(property)).map(|property| Member {
        span: property.span,
        key: &property.key,
        definition: property_definition(property),
        content: match &property.value {
            Expression::FunctionExpression(method) if is_method(property) => {
                Content::Function(FunctionSyntax::function(method, FunctionKind::Method))
            }
            value => Content::Value(Some(value)),
        },
        attributes: if tags.enumerable { attribute::PLAIN } else { attribute::METHOD },
    });
    members.collect()
}

impl<'a> Source<'a, Origin<'a>> {
    fn members(&self) -> Vec<Member<'a>> {
        match self.syntax {
            Origin::Function => Vec::new(),
            Origin::Class { class, is_enumerable, .. } => {
                let mut members = class_members(&self.module, class, true);
                if is_enumerable {
                    members.iter_mut().for_each(|it| it.attributes |= attribute::ENUMERABLE);
                }
                members
            }
            Origin::Prototype { class, tags, .. } => {
                let mut members = class_members(&self.module, class, false);
                if tags.enumerable {
                    members.iter_mut().for_each(|member| member.attributes = attribute::PLAIN);
                }
                members
            }
            Origin::Literal { object, tags } => literal_members(object, tags),
        }
    }

    /// The member that ties a class and its prototype together, with its attributes.
    fn link(&self) -> Option<(&'static str, StaticId, u8)> {
        match self.syntax {
            Origin::Class { prototype, .. } => Some(("prototype", prototype, 0)),
            Origin::Prototype { tags, .. } if tags.anonymous => None,
            Origin::Prototype { constructor, .. } => {
                Some(("constructor", constructor, attribute::METHOD))
            }
            Origin::Function | Origin::Literal { .. } => None,
        }
    }
}

impl<'a> Evaluator<'a, '_> {
    fn new_static(
        &mut self,
        module: &Rc<Module<'a>>,
        label: String,
        origin: Origin<'a>,
    ) -> StaticId {
        let object = StaticObject { label, prototype: None, function: None, members: Vec::new() };
        let object = self.program.statics.alloc(object);
        self.packages.origins.insert(object, Source { module: module.clone(), syntax: origin });
        self.packages.unfilled.push(object);
        object
    }

    fn known(&self, module: &Module, span: Span) -> Option<Constant> {
        self.packages.statics.get(&(module.file, span)).copied().map(Constant::Static)
    }

    /// Gives a nameless binding the value that the package's functions will read from it.
    fn provide(&mut self, module: &Module, span: Span, role: Role, value: Constant) {
        if let Some(binding) = module.bindings.hidden(span, role) {
            self.packages.values.insert((module.file, binding), Some(Value::Constant(value)));
        }
    }

    fn callable(
        &mut self,
        module: &Rc<Module<'a>>,
        syntax: FunctionSyntax<'a>,
        naming: Naming,
    ) -> StaticId {
        let Naming { label, name, tags } = naming;
        let written = tags.name.or(syntax.own_name.map(|name| name.name.as_str()));
        let name = written.map_or(name, |name| self.program.keys.string(name));
        let mut function = syntax.declaration(module.file, name, true);
        function.arity = tags.length.unwrap_or(function.arity);
        function.cloning = match tags {
            Tags { in_library: true, .. } => Cloning::Library,
            Tags { shared: true, .. } => Cloning::Shared,
            _ => Cloning::PerCallSite,
        };
        let function = self.program.functions.alloc(function);
        self.packages.functions.insert(function, Source { module: module.clone(), syntax });
        let object = self.new_static(module, label, Origin::Function);
        self.program.statics[object].function = Some(function);
        object
    }

    pub(super) fn function(
        &mut self,
        module: &Rc<Module<'a>>,
        syntax: FunctionSyntax<'a>,
        naming: Naming,
    ) -> Constant {
        self.known(module, syntax.span).unwrap_or_else(|| {
            let object = self.callable(module, syntax, naming);
            self.packages.statics.insert((module.file, syntax.span), object);
            Constant::Static(object)
        })
    }

    pub(super) fn literal(
        &mut self,
        module: &Rc<Module<'a>>,
        object: &'a ObjectExpression<'a>,
        Naming { label, tags, .. }: Naming<'a>,
    ) -> Constant {
        self.known(module, object.span).unwrap_or_else(|| {
            let made = self.new_static(module, label, Origin::Literal { object, tags });
            self.packages.statics.insert((module.file, object.span), made);
            self.provide(module, object.span, Role::Home, Constant::Static(made));
            Constant::Static(made)
        })
    }

    pub(super) fn class(
        &mut self,
        module: &Rc<Module<'a>>,
        class: &'a Class<'a>,
        mut naming: Naming<'a>,
    ) -> Constant {
        if let Some(known) = self.known(module, class.span) {
            return known;
        }
        let own = written_constructor(class).map(|it| module.tags(it.span)).unwrap_or_default();
        naming.tags.length = naming.tags.length.or(own.length);
        naming.tags.shared |= own.shared;
        let (label, tags) = (naming.label.clone(), naming.tags);
        let constructor =
            self.callable(module, FunctionSyntax::constructor(class, tags.callable), naming);
        let origin = Origin::Prototype { class, constructor, tags };
        let prototype = self.new_static(module, format!("{label}.prototype"), origin);
        if tags.callable_prototype {
            let (syntax, name) =
                (FunctionSyntax::empty(class.body.span), self.program.keys.string(""));
            let function =
                self.program.functions.alloc(syntax.declaration(module.file, name, true));
            self.packages.functions.insert(function, Source { module: module.clone(), syntax });
            self.program.statics[prototype].function = Some(function);
        }
        let syntax = Origin::Class { class, prototype, is_enumerable: tags.enumerable_statics };
        let origin = Source { module: module.clone(), syntax };
        self.packages.origins.insert(constructor, origin);
        self.packages.statics.insert((module.file, class.span), constructor);

        self.provide(module, class.span, Role::Class, Constant::Static(constructor));
        self.provide(module, class.span, Role::Home, Constant::Static(prototype));
        for method in methods(class) {
            let Some(name) = method.key.private_name() else { continue };
            let naming = Naming {
                label: format!("{label}.#{name}"),
                name: self.program.keys.string(&format!("#{name}")),
                tags: module.tags(method.span),
            };
            let function = self.function(module, FunctionSyntax::method(class, method), naming);
            self.provide(module, method.span, Role::PrivateMethod, function);
        }
        Constant::Static(constructor)
    }

    fn member_key(&mut self, module: &Rc<Module<'a>>, key: &'a PropertyKey<'a>) -> Outcome<KeyId> {
        let plain = match key {
            PropertyKey::PrivateIdentifier(name) => {
                module.bindings.private_name(name).map(|it| it.key)
            }
            _ => constants::property_key(&mut self.program.keys, key),
        };
        match (plain, key.as_expression()) {
            (Some(key), _) => Ok(key),
            (None, Some(computed)) => self.key(module, computed),
            (None, None) => Err(fault(module, key.span(), "this is not a property key")),
        }
    }

    fn member_value(
        &mut self,
        module: &Rc<Module<'a>>,
        owner: StaticId,
        key: KeyId,
        member: Member<'a>,
    ) -> Outcome<Constant> {
        let owner = &self.program.statics[owner].label;
        let label = match &self.program.keys[key] {
            Key::String(units) => format!("{owner}.{}", String::from_utf16_lossy(units)),
            symbol @ Key::Symbol { .. } => format!("{owner}{symbol}"),
        };
        let prefix = definition_prefix(member.definition);
        let name = constants::function_name(&mut self.program.keys, prefix, key);
        let naming = Naming { label, name, tags: module.tags(member.span) };
        match member.content {
            Content::Function(syntax) => Ok(self.function(module, syntax, naming)),
            Content::Value(Some(value)) => self.value(module, value, Some(naming)),
            Content::Value(None) => Ok(Constant::Undefined),
        }
    }

    /// The data property that reading `owner[key]` finds, if there is one.
    pub(super) fn member(&mut self, owner: Constant, key: KeyId) -> Outcome<Option<Constant>> {
        let Constant::Static(owner) = owner else { return Ok(None) };
        if self.lookups == MAX_LOOKUPS {
            return Ok(None);
        }
        self.lookups += 1;
        let found = self.find_member(owner, key);
        self.lookups -= 1;
        found
    }

    fn find_member(&mut self, owner: StaticId, key: KeyId) -> Outcome<Option<Constant>> {
        let source = self.packages.origins[&owner].clone();
        if let Some((name, linked, _)) = source.link()
            && self.program.keys.string(name) == key
        {
            return Ok(Some(Constant::Static(linked)));
        }
        let mut members = source.members();
        // A computed key may itself be a member of this object, so the plain ones go first.
        members.sort_by_key(|member| member.key.is_expression());
        for member in members {
            if self.member_key(&source.module, member.key)? == key {
                let value = self.member_value(&source.module, owner, key, member)?;
                return Ok((member.definition == Definition::Data).then_some(value));
            }
        }
        let parent = self.parent(&source)?;
        self.member(parent, key)
    }

    fn parent(&mut self, source: &Source<'a, Origin<'a>>) -> Outcome<Constant> {
        let module = &source.module;
        let anchor = match source.syntax {
            Origin::Prototype { tags, .. } | Origin::Literal { tags, .. } if tags.root => {
                return Ok(Constant::Null);
            }
            Origin::Function => Anchor::FunctionPrototype,
            Origin::Class { class, .. } => match class.heritage_expression() {
                Some(parent) => return self.value(module, parent, None),
                None => Anchor::FunctionPrototype,
            },
            Origin::Prototype { class, .. } => match class.heritage_expression() {
                Some(heritage) => {
                    let parent = self.value(module, heritage, None)?;
                    let key = self.program.keys.string("prototype");
                    let not_a_class = || fault(module, heritage.span(), "this is not a class");
                    return self.member(parent, key)?.ok_or_else(not_a_class);
                }
                None => Anchor::ObjectPrototype,
            },
            Origin::Literal { object, .. } => {
                let mut properties = object.properties.iter().filter_map(|it| it.as_property());
                match properties.find(|property| sets_prototype(property)) {
                    Some(property) => return self.value(module, &property.value, None),
                    None => Anchor::ObjectPrototype,
                }
            }
        };
        self.operation_value(anchor.operation())
    }

    fn is_named(&self, key: &PropertyKey) -> bool {
        let name = key.static_name().unwrap_or_default();
        let texts = self.packages.program_texts.as_ref();
        texts.is_none_or(|texts| texts.iter().any(|text| text.contains(&*name)))
    }

    /// Gives an object its prototype and its members.
    pub(super) fn fill(&mut self, object: StaticId) -> Outcome<()> {
        let source = self.packages.origins[&object].clone();
        refuse_start_up_code(&source)?;
        let mut members = Vec::new();
        if let Some((name, linked, attributes)) = source.link() {
            let member = StaticMember::Data { value: Constant::Static(linked), attributes };
            members.push((self.program.keys.string(name), member));
        }
        if let Origin::Class { class, .. } = source.syntax
            && let Some(&brand) = source.module.bindings.brands.get(&(class.span, true))
        {
            members
                .push((brand, StaticMember::Data { value: Constant::Bool(true), attributes: 0 }));
        }
        for mut member in source.members() {
            let tags = source.module.tags(member.span);
            if tags.if_named && !self.is_named(member.key) {
                continue;
            }
            member.attributes = tags.attributes.unwrap_or(member.attributes);
            let key = self.member_key(&source.module, member.key)?;
            let value = self.member_value(&source.module, object, key, member)?;
            add_member(&mut members, key, member, value);
        }
        if matches!(source.syntax, Origin::Literal { tags, .. } if tags.globals) {
            for (name, export) in &self.packages.registry.globals {
                let (value, attributes) = (self.export(export)?, attribute::METHOD);
                members.push((
                    self.program.keys.string(name),
                    StaticMember::Data { value, attributes },
                ));
            }
        }
        if let Constant::Static(parent) = self.parent(&source)? {
            self.program.statics[object].prototype = Some(parent);
        }
        self.program.statics[object].members = members;
        Ok(())
    }
}

fn refuse_start_up_code(source: &Source<Origin>) -> Outcome<()> {
    let found = match source.syntax {
        Origin::Class { class, .. } => {
            class.body.body.iter().find(|element| element.is_static_block()).map(GetSpan::span)
        }
        Origin::Literal { object, .. } => {
            object.properties.iter().find(|property| property.is_spread()).map(GetSpan::span)
        }
        Origin::Function | Origin::Prototype { .. } => None,
    };
    found.map_or(Ok(()), |span| Err(fault(&source.module, span, "this would run at start-up")))
}

fn add_member(
    members: &mut Vec<(KeyId, StaticMember)>,
    key: KeyId,
    member: Member,
    value: Constant,
) {
    let position = members.iter().position(|(other, _)| *other == key);
    let (getter, setter) = match position.map(|position| &members[position].1) {
        Some(&StaticMember::Accessor { getter, setter, .. }) => (getter, setter),
        _ => (None, None),
    };
    let attributes = member.attributes & !attribute::WRITABLE;
    let new = match (member.definition, value) {
        (Definition::Getter, Constant::Static(getter)) => {
            StaticMember::Accessor { getter: Some(getter), setter, attributes }
        }
        (Definition::Setter, Constant::Static(setter)) => {
            StaticMember::Accessor { getter, setter: Some(setter), attributes }
        }
        _ => StaticMember::Data { value, attributes: member.attributes },
    };
    match position {
        Some(position) => members[position].1 = new,
        None => members.push((key, new)),
    }
}
