//! The members of classes and object literals that exist at run time.

use morph_nir::Definition;
use oxc_ast::ast::{
    BindingIdentifier, Class, ClassElement, Decorator, Expression, IdentifierReference,
    MethodDefinition, MethodDefinitionKind, ObjectProperty, PropertyKey, PropertyKind,
    TSModuleReference, TSTypeName,
};
use oxc_span::Span;

fn implemented<'a>(class: &'a Class<'a>) -> impl Iterator<Item = &'a MethodDefinition<'a>> {
    class.body.body.iter().filter_map(|element| match element {
        ClassElement::MethodDefinition(method) if method.value.body.is_some() => Some(&**method),
        _ => None,
    })
}

pub fn written_constructor<'a>(class: &'a Class<'a>) -> Option<&'a MethodDefinition<'a>> {
    implemented(class).find(|method| method.kind.is_constructor())
}

/// Methods and accessors, without overloads and abstract ones.
pub fn methods<'a>(class: &'a Class<'a>) -> impl Iterator<Item = &'a MethodDefinition<'a>> {
    implemented(class).filter(|method| !method.kind.is_constructor())
}

/// A field, with or without `accessor`.
#[derive(Clone, Copy)]
pub struct ClassField<'a> {
    pub span: Span,
    pub key: &'a PropertyKey<'a>,
    pub value: Option<&'a Expression<'a>>,
    pub decorators: &'a [Decorator<'a>],
    pub computed: bool,
    pub r#static: bool,
    pub readonly: bool,
    pub is_accessor: bool,
}

/// The element, if it is a field that exists at run time.
pub fn as_field<'a>(element: &'a ClassElement<'a>) -> Option<ClassField<'a>> {
    macro_rules! field {
        ($syntax:ident, readonly: $readonly:expr, is_accessor: $is_accessor:expr) => {
            ClassField {
                span: $syntax.span,
                key: &$syntax.key,
                value: $syntax.value.as_ref(),
                decorators: &$syntax.decorators,
                computed: $syntax.computed,
                r#static: $syntax.r#static,
                readonly: $readonly,
                is_accessor: $is_accessor,
            }
        };
    }
    match element {
        ClassElement::PropertyDefinition(it) if !it.declare && !it.r#type.is_abstract() => {
            Some(field!(it, readonly: it.readonly, is_accessor: false))
        }
        ClassElement::AccessorProperty(it) if !it.r#type.is_abstract() => {
            Some(field!(it, readonly: false, is_accessor: true))
        }
        _ => None,
    }
}

pub fn is_decorated<'a>(class: &'a Class<'a>) -> bool {
    !class.decorators.is_empty()
        || methods(class).any(|method| !method.decorators.is_empty())
        || fields(class).any(|field| !field.decorators.is_empty())
}

pub fn fields<'a>(class: &'a Class<'a>) -> impl Iterator<Item = ClassField<'a>> {
    class.body.body.iter().filter_map(as_field)
}

/// The constructor's parameters that also declare fields.
pub fn parameter_properties<'a>(
    class: &'a Class<'a>,
) -> impl Iterator<Item = &'a BindingIdentifier<'a>> {
    let parameters = written_constructor(class).into_iter().flat_map(|it| &it.value.params.items);
    parameters
        .filter(|parameter| parameter.has_modifier())
        .filter_map(|parameter| parameter.pattern.get_binding_identifier())
}

pub fn definition_prefix(definition: Definition) -> &'static str {
    match definition {
        Definition::Data => "",
        Definition::Getter => "get ",
        Definition::Setter => "set ",
    }
}

pub fn sets_prototype(property: &ObjectProperty) -> bool {
    let is_plain = !property.computed && !property.shorthand && !property.method;
    is_plain
        && property.kind == PropertyKind::Init
        && property.key.is_specific_static_name("__proto__")
}

pub fn method_definition(method: &MethodDefinition) -> Definition {
    match method.kind {
        MethodDefinitionKind::Get => Definition::Getter,
        MethodDefinitionKind::Set => Definition::Setter,
        MethodDefinitionKind::Method | MethodDefinitionKind::Constructor => Definition::Data,
    }
}

pub fn is_method(property: &ObjectProperty) -> bool {
    property.method || property.kind.is_accessor()
}

pub fn property_definition(property: &ObjectProperty) -> Definition {
    match property.kind {
        PropertyKind::Init => Definition::Data,
        PropertyKind::Get => Definition::Getter,
        PropertyKind::Set => Definition::Setter,
    }
}

/// The `A` of `import x = A.B.C`, and the names after it.
pub fn alias_path<'a>(
    reference: &'a TSModuleReference<'a>,
) -> Option<(&'a IdentifierReference<'a>, Vec<&'a str>)> {
    let mut qualified = match reference {
        TSModuleReference::ExternalModuleReference(_) => return None,
        TSModuleReference::IdentifierReference(root) => return Some((root, Vec::new())),
        TSModuleReference::QualifiedName(qualified) => qualified,
    };
    let mut names = Vec::new();
    loop {
        names.insert(0, qualified.right.name.as_str());
        match &qualified.left {
            TSTypeName::IdentifierReference(root) => return Some((root, names)),
            TSTypeName::QualifiedName(inner) => qualified = inner,
            TSTypeName::ThisExpression(_) => return None,
        }
    }
}
