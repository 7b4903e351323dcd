//! Annotations as shapes.

use std::rc::Rc;

use morph_ssa::FileId;
use oxc_ast::ast::{
    ArrowFunctionBody, ArrowFunctionExpression, Expression, FormalParameters, Function,
    FunctionBody, ReturnStatement, TSLiteral, TSSignature, TSType, TSTypeAnnotation, TSTypeName,
    TSTypeOperatorOperator, TSTypeParameterInstantiation,
};
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};
use oxc_syntax::scope::ScopeFlags;

use super::scope::{Declared, Item};
use super::{Named, Outcome, Reader, Record, Shape, Signature, TYPED_ARRAYS, untyped};

/// Finds a `return` with a value, outside nested functions.
struct Returns(bool);

impl<'a> Visit<'a> for Returns {
    fn visit_return_statement(&mut self, statement: &ReturnStatement<'a>) {
        self.0 |= statement.argument.is_some();
    }
    fn visit_function(&mut self, _: &Function<'a>, _: ScopeFlags) {}
    fn visit_arrow_function_expression(&mut self, _: &ArrowFunctionExpression<'a>) {}
}

fn returns_nothing(body: &FunctionBody) -> bool {
    let mut returns = Returns(false);
    returns.visit_function_body(body);
    !returns.0
}

fn shape_of_literal(value: &Expression) -> Option<Shape> {
    match value {
        Expression::NumericLiteral(_) => Some(Shape::Number),
        Expression::StringLiteral(_) | Expression::TemplateLiteral(_) => Some(Shape::String),
        Expression::BooleanLiteral(_) => Some(Shape::Boolean),
        Expression::UnaryExpression(it)
            if it.operator.is_arithmetic() && it.argument.is_number_literal() =>
        {
            Some(Shape::Number)
        }
        _ => None,
    }
}

pub fn optional(shape: Shape) -> Shape {
    if let Shape::Optional(..) = shape { shape } else { Shape::Optional(shape.into(), false) }
}

impl<'a> Reader<'a, '_> {
    /// The shape of something that holds a value. `name` is for the struct of an inline object type.
    fn held(&mut self, file: FileId, name: &str, ty: &'a TSType<'a>) -> Outcome<Shape> {
        match self.shape(file, name, ty)? {
            Shape::Void => Err(untyped(file, ty.span(), "only a result can be nothing")),
            shape => Ok(shape),
        }
    }

    pub(super) fn declared_or_literal(
        &mut self,
        file: FileId,
        name: &str,
        annotation: Option<&'a TSTypeAnnotation<'a>>,
        value: Option<&Expression>,
        span: Span,
    ) -> Outcome<Shape> {
        match annotation {
            Some(annotation) => self.held(file, name, &annotation.type_annotation),
            None => value
                .and_then(shape_of_literal)
                .ok_or_else(|| untyped(file, span, "this has no annotation")),
        }
    }

    pub(super) fn signature(
        &mut self,
        file: FileId,
        list: &'a FormalParameters<'a>,
        result: Shape,
    ) -> Outcome<Rc<Signature>> {
        let mut parameters = Vec::new();
        for it in &list.items {
            let name = it.pattern.get_identifier_name().map_or("argument", |name| name.as_str());
            let shape = self.declared_or_literal(
                file,
                name,
                it.type_annotation.as_deref(),
                it.initializer.as_deref(),
                it.span,
            )?;
            let is_optional = it.optional || it.initializer.is_some();
            parameters.push(Named {
                name: name.into(),
                shape: if is_optional { optional(shape) } else { shape },
                is_optional,
            });
        }
        if let Some(rest) = &list.rest {
            let name =
                rest.rest.argument.get_identifier_name().map_or("rest", |name| name.as_str());
            let shape @ Shape::Array(_) = self.declared_or_literal(
                file,
                name,
                rest.type_annotation.as_deref(),
                None,
                rest.span,
            )?
            else {
                return Err(untyped(
                    file,
                    rest.span,
                    "further arguments must be declared as an array",
                ));
            };
            parameters.push(Named { name: name.into(), shape, is_optional: true });
        }
        Ok(Signature { parameters, has_rest: list.rest.is_some(), result }.into())
    }

    /// Without an annotation, only a body that gives nothing has a known result.
    fn result(
        &mut self,
        (file, span): (FileId, Span),
        name: &str,
        annotation: Option<&'a TSTypeAnnotation<'a>>,
        body: Option<&FunctionBody>,
        is_async: bool,
    ) -> Outcome<Shape> {
        match annotation {
            Some(annotation) => {
                self.shape(file, &format!("{name}Result"), &annotation.type_annotation)
            }
            None if !body.is_some_and(returns_nothing) => {
                Err(untyped(file, span, "its result has no annotation"))
            }
            None if is_async => Ok(Shape::Promise(Shape::Void.into())),
            None => Ok(Shape::Void),
        }
    }

    pub(super) fn function(
        &mut self,
        file: FileId,
        name: &str,
        it: &'a Function<'a>,
    ) -> Outcome<Rc<Signature>> {
        let body = it.body.as_deref().filter(|_| !it.generator);
        let result =
            self.result((file, it.params.span), name, it.return_type.as_deref(), body, it.r#async)?;
        self.signature(file, &it.params, result)
    }

    pub(super) fn function_value(
        &mut self,
        file: FileId,
        name: &str,
        value: &'a Expression<'a>,
    ) -> Outcome<Rc<Signature>> {
        match value {
            Expression::FunctionExpression(it) => self.function(file, name, it),
            Expression::ArrowFunctionExpression(it) => {
                let body = if let ArrowFunctionBody::FunctionBody(body) = &it.body {
                    Some(&**body)
                } else {
                    None
                };
                let result = self.result(
                    (file, it.params.span),
                    name,
                    it.return_type.as_deref(),
                    body,
                    it.r#async,
                )?;
                self.signature(file, &it.params, result)
            }
            other => Err(untyped(file, other.span(), "this is not a function")),
        }
    }

    fn fields(
        &mut self,
        file: FileId,
        members: &'a [TSSignature<'a>],
        fields: &mut Vec<Named>,
    ) -> Outcome<()> {
        for member in members {
            let (key, is_optional) = match member {
                TSSignature::TSPropertySignature(it) => (it.key.static_name(), it.optional),
                TSSignature::TSMethodSignature(it) => (it.key.static_name(), it.optional),
                _ => (None, false),
            };
            let name =
                key.ok_or_else(|| untyped(file, member.span(), "a struct has only named members"))?;
            let shape = match member {
                TSSignature::TSMethodSignature(it) => {
                    let result = self.result(
                        (file, it.span),
                        &name,
                        it.return_type.as_deref(),
                        None,
                        false,
                    )?;
                    Shape::Function(self.signature(file, &it.params, result)?)
                }
                TSSignature::TSPropertySignature(it) => self.declared_or_literal(
                    file,
                    &name,
                    it.type_annotation.as_deref(),
                    None,
                    it.span,
                )?,
                _ => continue,
            };
            let shape = if is_optional { optional(shape) } else { shape };
            let mut inner = &shape;
            while let Shape::Optional(wrapped, _) = inner {
                inner = wrapped;
            }
            if matches!(inner, Shape::Record(index) if !self.exports.record_order.contains(index)) {
                return Err(untyped(
                    file,
                    member.span(),
                    "a struct can hold itself only in an array",
                ));
            }
            fields.retain(|field| field.name != name);
            fields.push(Named { name: name.into(), shape, is_optional });
        }
        Ok(())
    }

    fn record(
        &mut self,
        key: (FileId, Span),
        name: &str,
        read: impl FnOnce(&mut Self, &mut Vec<Named>) -> Outcome<()>,
    ) -> Outcome<Shape> {
        if let Some(shape) = self.known.get(&key) {
            return Ok(shape.clone());
        }
        let index = self.exports.records.len();
        let mut letters = name.chars();
        let name = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        self.exports.records.push(Record { name, fields: Vec::new() });
        self.known.insert(key, Shape::Record(index));
        let mut fields = Vec::new();
        let outcome = read(self, &mut fields);
        self.exports.records[index].fields = fields;
        self.exports.record_order.push(index);
        outcome.map(|()| Shape::Record(index))
    }

    pub(super) fn named(&mut self, declared: Declared<'a>) -> Outcome<Shape> {
        let (file, key) = (declared.file, (declared.file, declared.span()));
        match declared.item {
            Item::Class(_) => Ok(Shape::Class(self.class(declared))),
            Item::Interface(it) => self.record(key, &it.id.name, |this, fields| {
                for base in &it.extends {
                    let Shape::Record(base) = this.reference(
                        file,
                        &it.id.name,
                        &base.type_name,
                        base.type_arguments.as_deref(),
                    )?
                    else {
                        return Err(untyped(file, base.span, "a struct can only extend another"));
                    };
                    fields.extend(this.exports.records[base].fields.clone());
                }
                this.fields(file, &it.body.body, fields)
            }),
            Item::Alias(it)
                if matches!(it.type_annotation, TSType::TSTypeLiteral(_))
                    || !self.open.contains(&key) =>
            {
                self.open.push(key);
                let shape = self.shape(file, &it.id.name, &it.type_annotation);
                self.open.pop();
                shape
            }
            Item::Alias(_) => Err(untyped(file, key.1, "this type holds itself")),
            _ => Err(untyped(file, key.1, "C++ has no type for this")),
        }
    }

    fn reference(
        &mut self,
        file: FileId,
        context: &str,
        name: &TSTypeName,
        arguments: Option<&'a TSTypeParameterInstantiation<'a>>,
    ) -> Outcome<Shape> {
        let unknown = || untyped(file, name.span(), "C++ has no type for this");
        let TSTypeName::IdentifierReference(identifier) = name else { return Err(unknown()) };
        let arguments = arguments.map_or(&[][..], |list| &list.params);
        match (self.scopes.find(file, &identifier.name), identifier.name.as_str(), arguments) {
            (Some(declared), _, []) => self.named(declared),
            (Some(_), ..) => Err(untyped(file, name.span(), "a generic type cannot cross")),
            (None, "Array" | "ReadonlyArray", [item]) => {
                Ok(Shape::Array(self.held(file, context, item)?.into()))
            }
            (None, "Promise", [value]) => {
                Ok(Shape::Promise(self.shape(file, context, value)?.into()))
            }
            (None, name, []) if crate::annotations::native_named(name).is_some() => {
                Ok(Shape::Number)
            }
            (None, "Readonly", [inner]) => self.shape(file, context, inner),
            (None, name, _) => TYPED_ARRAYS
                .iter()
                .position(|(known, _)| *known == name)
                .map(Shape::TypedArray)
                .ok_or_else(unknown),
        }
    }

    fn union(
        &mut self,
        file: FileId,
        name: &str,
        members: &'a [TSType<'a>],
        span: Span,
    ) -> Outcome<Shape> {
        let (mut shape, mut has_null, mut has_undefined) = (None, false, false);
        for member in members {
            match member {
                TSType::TSNullKeyword(_) => has_null = true,
                TSType::TSUndefinedKeyword(_) | TSType::TSVoidKeyword(_) => has_undefined = true,
                _ => {
                    let next = self.held(file, name, member)?;
                    if *shape.get_or_insert_with(|| next.clone()) != next {
                        return Err(untyped(
                            file,
                            span,
                            "a union can only add `null` or `undefined` to one type",
                        ));
                    }
                }
            }
        }
        Ok(match shape {
            None => Shape::Void,
            Some(shape @ Shape::Optional(..)) => shape,
            Some(shape) if has_null || has_undefined => {
                Shape::Optional(shape.into(), !has_undefined)
            }
            Some(shape) => shape,
        })
    }

    fn shape(&mut self, file: FileId, name: &str, ty: &'a TSType<'a>) -> Outcome<Shape> {
        Ok(match ty {
            TSType::TSNumberKeyword(_) => Shape::Number,
            TSType::TSBooleanKeyword(_) | TSType::TSTypePredicate(_) => Shape::Boolean,
            TSType::TSStringKeyword(_) | TSType::TSTemplateLiteralType(_) => Shape::String,
            TSType::TSVoidKeyword(_)
            | TSType::TSUndefinedKeyword(_)
            | TSType::TSNeverKeyword(_) => Shape::Void,
            TSType::TSLiteralType(it) => match it.literal {
                TSLiteral::BooleanLiteral(_) => Shape::Boolean,
                TSLiteral::StringLiteral(_) | TSLiteral::TemplateLiteral(_) => Shape::String,
                TSLiteral::NumericLiteral(_) | TSLiteral::UnaryExpression(_) => Shape::Number,
                TSLiteral::BigIntLiteral(_) => {
                    return Err(untyped(file, it.span, "C++ has no type for this"));
                }
            },
            TSType::TSArrayType(it) => {
                Shape::Array(self.held(file, name, &it.element_type)?.into())
            }
            TSType::TSParenthesizedType(it) => self.shape(file, name, &it.type_annotation)?,
            TSType::TSTypeOperatorType(it) if it.operator == TSTypeOperatorOperator::Readonly => {
                self.shape(file, name, &it.type_annotation)?
            }
            TSType::TSUnionType(it) => self.union(file, name, &it.types, it.span)?,
            TSType::TSFunctionType(it) => {
                let result =
                    self.shape(file, &format!("{name}Result"), &it.return_type.type_annotation)?;
                Shape::Function(self.signature(file, &it.params, result)?)
            }
            TSType::TSTypeLiteral(it) => self.record((file, it.span), name, |this, fields| {
                this.fields(file, &it.members, fields)
            })?,
            TSType::TSTypeReference(it) => {
                self.reference(file, name, &it.type_name, it.type_arguments.as_deref())?
            }
            other => return Err(untyped(file, other.span(), "C++ has no type for this")),
        })
    }

    fn is_passable(&self, shape: &Shape, from_host: bool, seen: &mut Vec<(usize, bool)>) -> bool {
        match shape {
            Shape::Promise(_) if from_host => false,
            Shape::Array(inner) | Shape::Optional(inner, _) | Shape::Promise(inner) => {
                self.is_passable(inner, from_host, seen)
            }
            Shape::Function(it) => {
                it.parameters
                    .iter()
                    .all(|parameter| self.is_passable(&parameter.shape, !from_host, seen))
                    && self.is_passable(&it.result, from_host, seen)
            }
            Shape::Record(index) if !seen.contains(&(*index, from_host)) => {
                seen.push((*index, from_host));
                self.exports.records[*index]
                    .fields
                    .iter()
                    .all(|field| self.is_passable(&field.shape, from_host, seen))
            }
            _ => true,
        }
    }

    /// Refuses a function of the library's that would need a promise from the host.
    pub(super) fn check_direction(&self, signature: &Rc<Signature>) -> Result<(), &'static str> {
        let is_passable =
            self.is_passable(&Shape::Function(signature.clone()), false, &mut Vec::new());
        if is_passable {
            Ok(())
        } else {
            Err("the host cannot supply a promise; take a callback instead")
        }
    }
}
