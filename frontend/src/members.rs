//! The members of classes and object literals that exist at run time.

use morph_nir::Definition;
use oxc_ast::ast::{
    BindingIdentifier, Class, ClassElement, MethodDefinition, MethodDefinitionKind, ObjectProperty,
    PropertyDefinition, PropertyDefinitionType, PropertyKind,
};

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

/// The element, if it is a field that exists at run time.
pub fn as_field<'a>(element: &'a ClassElement<'a>) -> Option<&'a PropertyDefinition<'a>> {
    let ClassElement::PropertyDefinition(field) = element else { return None };
    let exists = !field.declare && field.r#type == PropertyDefinitionType::PropertyDefinition;
    exists.then_some(field)
}

pub fn fields<'a>(class: &'a Class<'a>) -> impl Iterator<Item = &'a PropertyDefinition<'a>> {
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
