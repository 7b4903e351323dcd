//! The public members of classes.

use morph_ssa::FileId;
use oxc_ast::ast::{
    ClassElement, Expression, MethodDefinition, MethodDefinitionKind, PropertyDefinition,
    TSAccessibility,
};
use oxc_span::GetSpan;

use super::scope::{Declared, Item};
use super::types::optional;
use super::{
    Action, Class, Member, Named, Outcome, Reader, Shape, Signature, is_function, reading, untyped,
};
use crate::diagnostic::Diagnostic;

/// Classes that extend each other further than this go round in a circle.
const MAX_DEPTH: usize = 64;

fn is_public(accessibility: Option<TSAccessibility>) -> bool {
    matches!(accessibility, None | Some(TSAccessibility::Public))
}

fn property(name: &str, shape: Shape, is_static: bool, is_writable: bool) -> Vec<Member> {
    let parameters = vec![Named { name: "value".into(), shape: shape.clone(), is_optional: false }];
    let signature = Signature { parameters, has_rest: false, result: Shape::Void }.into();
    let writing = Member { name: name.into(), action: Action::Write, is_static, signature };
    [reading(name, shape, is_static)].into_iter().chain(is_writable.then_some(writing)).collect()
}

impl<'a> Reader<'a, '_> {
    pub(super) fn class(&mut self, declared: Declared<'a>) -> usize {
        let key = (declared.file, declared.span());
        if let Some(&Shape::Class(index)) = self.known.get(&key) {
            return index;
        }
        let id = if let Item::Class(class) = declared.item { class.id.as_ref() } else { None };
        let (index, name) =
            (self.exports.classes.len(), id.map_or("Default", |id| id.name.as_str()));
        self.exports.classes.push(Class {
            name: name.into(),
            is_exported: false,
            members: Vec::new(),
        });
        self.known.insert(key, Shape::Class(index));
        self.pending.push((index, declared));
        index
    }

    fn method(
        &mut self,
        file: FileId,
        index: usize,
        it: &'a MethodDefinition<'a>,
    ) -> Outcome<Vec<Member>> {
        let Some(name) = it.key.static_name() else { return Ok(Vec::new()) };
        let (is_static, list) = (it.r#static, &it.value.params);
        let (action, signature) = match it.kind {
            MethodDefinitionKind::Method => (Action::Call, self.function(file, &name, &it.value)?),
            MethodDefinitionKind::Get => (Action::Read, self.function(file, &name, &it.value)?),
            MethodDefinitionKind::Set => (Action::Write, self.signature(file, list, Shape::Void)?),
            MethodDefinitionKind::Constructor => {
                (Action::Construct, self.signature(file, list, Shape::Class(index))?)
            }
        };
        let mut members = Vec::new();
        for (parameter, named) in list.items.iter().zip(&signature.parameters) {
            if is_public(parameter.accessibility)
                && (parameter.accessibility.is_some() || parameter.readonly)
            {
                let shape = match &named.shape {
                    Shape::Optional(inner, _) if parameter.initializer.is_some() => {
                        (**inner).clone()
                    }
                    shape => shape.clone(),
                };
                members.extend(property(&named.name, shape, false, !parameter.readonly));
            }
        }
        let is_static = is_static || action == Action::Construct;
        members.insert(0, Member { name: name.into(), action, is_static, signature });
        Ok(members)
    }

    fn field(&mut self, file: FileId, it: &'a PropertyDefinition<'a>) -> Outcome<Vec<Member>> {
        let Some(name) = it.key.static_name() else { return Ok(Vec::new()) };
        if let (Some(value), None) =
            (it.value.as_ref().filter(|value| is_function(value)), &it.type_annotation)
        {
            let signature = self.function_value(file, &name, value)?;
            return Ok(vec![Member {
                name: name.into(),
                action: Action::Call,
                is_static: it.r#static,
                signature,
            }]);
        }
        let shape = self.declared_or_literal(
            file,
            &name,
            it.type_annotation.as_deref(),
            it.value.as_ref(),
            it.key.span(),
        )?;
        let is_writable = !it.readonly && !matches!(shape, Shape::Promise(_));
        Ok(property(
            &name,
            if it.optional { optional(shape) } else { shape },
            it.r#static,
            is_writable,
        ))
    }

    /// Reads the members of a class and of those that it extends, and gives what it had to refuse.
    pub(super) fn members(&mut self, index: usize, declared: Declared<'a>) -> Vec<Diagnostic> {
        let (mut members, mut faults): (Vec<Member>, _) = (Vec::new(), Vec::new());
        let has_statics = self.exports.classes[index].is_exported;
        let mut needs_constructor =
            has_statics && !matches!(declared.item, Item::Class(it) if it.r#abstract);
        let mut next = Some(declared);
        for _ in 0..MAX_DEPTH {
            let Some(Declared { file, item: Item::Class(class) }) = next else { break };
            for element in
                class.body.body.iter().filter(|element| has_statics || !element.r#static())
            {
                let read = match element {
                    // An overload leaves it to the implementation.
                    ClassElement::MethodDefinition(it)
                        if it.value.body.is_none() && !element.is_abstract() =>
                    {
                        continue;
                    }
                    ClassElement::MethodDefinition(it) if it.kind.is_constructor() => {
                        let is_wanted =
                            std::mem::take(&mut needs_constructor) && is_public(it.accessibility);
                        match self.method(file, index, it) {
                            Ok(found) => {
                                Ok(found.into_iter().skip(usize::from(!is_wanted)).collect())
                            }
                            Err(fault) if is_wanted => Err(fault),
                            Err(_) => continue,
                        }
                    }
                    ClassElement::MethodDefinition(it) if is_public(it.accessibility) => {
                        self.method(file, index, it)
                    }
                    ClassElement::PropertyDefinition(it) if is_public(it.accessibility) => {
                        self.field(file, it)
                    }
                    _ => continue,
                };
                for member in read.unwrap_or_else(|fault| {
                    faults.push(fault);
                    Vec::new()
                }) {
                    faults.extend(
                        self.check_direction(&member.signature)
                            .err()
                            .map(|reason| untyped(file, element.span(), reason)),
                    );
                    let key = |it: &Member| (it.name.clone(), it.action, it.is_static);
                    if members.iter().all(|known| key(known) != key(&member)) {
                        members.push(member);
                    }
                }
            }
            next = match class.heritage.as_ref().map(|heritage| &heritage.expression) {
                Some(Expression::Identifier(base)) => self.scopes.find(file, &base.name),
                _ => None,
            };
        }
        if needs_constructor {
            let signature =
                Signature { parameters: Vec::new(), has_rest: false, result: Shape::Class(index) }
                    .into();
            members.insert(
                0,
                Member {
                    name: "constructor".into(),
                    action: Action::Construct,
                    is_static: true,
                    signature,
                },
            );
        }
        self.exports.classes[index].members = members;
        faults
    }
}
