//! One view of functions, arrows, methods and constructors, written or implied.

use morph_nir::{Cloning, FunctionFlags, KeyId};
use morph_ssa::FileId;
use oxc_ast::ast::{
    ArrowFunctionBody, ArrowFunctionExpression, BindingIdentifier, Class, Expression,
    FormalParameters, Function, FunctionBody, MethodDefinition,
};
use oxc_span::Span;

use crate::members::written_constructor;

#[derive(Clone, Copy)]
pub enum FunctionKind<'a> {
    /// Written with `function`.
    Ordinary,
    Method,
    Arrow,
    /// `callable` comes from a package's `@callable` tag.
    Constructor {
        class: &'a Class<'a>,
        callable: bool,
    },
}

#[derive(Clone, Copy)]
pub enum Code<'a> {
    Block(&'a FunctionBody<'a>),
    Expression(&'a Expression<'a>),
    /// The constructor of a class that writes none.
    Implied,
}

#[derive(Clone, Copy)]
pub struct FunctionSyntax<'a> {
    pub span: Span,
    /// Its source text, which for a method has the name, and for a constructor is the class.
    pub text: Span,
    pub kind: FunctionKind<'a>,
    /// A function expression's name, which only its own code sees.
    pub own_name: Option<&'a BindingIdentifier<'a>>,
    pub parameters: Option<&'a FormalParameters<'a>>,
    pub code: Code<'a>,
    pub is_async: bool,
    pub is_generator: bool,
    pub is_generic: bool,
}

impl<'a> FunctionSyntax<'a> {
    pub fn function(function: &'a Function<'a>, kind: FunctionKind<'a>) -> Self {
        Self {
            span: function.span,
            text: function.span,
            kind,
            own_name: function.id.as_ref().filter(|_| function.is_expression()),
            parameters: Some(&function.params),
            code: function.body.as_deref().map_or(Code::Implied, Code::Block),
            is_async: function.r#async,
            is_generator: function.generator,
            is_generic: function.type_parameters.is_some(),
        }
    }

    pub fn empty(span: Span) -> Self {
        Self {
            span,
            text: span,
            kind: FunctionKind::Method,
            own_name: None,
            parameters: None,
            code: Code::Implied,
            is_async: false,
            is_generator: false,
            is_generic: false,
        }
    }

    pub fn arrow(arrow: &'a ArrowFunctionExpression<'a>) -> Self {
        let code = match &arrow.body {
            ArrowFunctionBody::FunctionBody(body) => Code::Block(body),
            body => body.as_expression().map_or(Code::Implied, Code::Expression),
        };
        Self {
            span: arrow.span,
            text: arrow.span,
            kind: FunctionKind::Arrow,
            own_name: None,
            parameters: Some(&arrow.params),
            code,
            is_async: arrow.r#async,
            is_generator: false,
            is_generic: arrow.type_parameters.is_some(),
        }
    }

    pub fn expression(expression: &'a Expression<'a>) -> Option<Self> {
        match expression.get_inner_expression() {
            Expression::FunctionExpression(function) => {
                Some(Self::function(function, FunctionKind::Ordinary))
            }
            Expression::ArrowFunctionExpression(arrow) => Some(Self::arrow(arrow)),
            _ => None,
        }
    }

    pub fn method(class: &'a Class<'a>, method: &'a MethodDefinition<'a>) -> Self {
        let mut syntax = Self::function(&method.value, FunctionKind::Method);
        syntax.text = method.span;
        syntax.is_generic |= class.type_parameters.is_some();
        syntax
    }

    pub fn constructor(class: &'a Class<'a>, callable: bool) -> Self {
        let text = if class.r#abstract {
            class.span.shrink_left("abstract ".len() as u32)
        } else {
            class.span
        };
        let kind = FunctionKind::Constructor { class, callable };
        let is_generic = class.type_parameters.is_some();
        match written_constructor(class) {
            Some(written) => Self { is_generic, text, ..Self::function(&written.value, kind) },
            None => Self { kind, is_generic, text, ..Self::empty(class.span) },
        }
    }

    pub fn has_simple_parameters(&self) -> bool {
        self.parameters.is_none_or(|list| {
            let mut items = list.items.iter();
            list.rest.is_none()
                && items.all(|it| it.pattern.is_binding_identifier() && it.initializer.is_none())
        })
    }

    pub fn is_derived_constructor(&self) -> bool {
        matches!(self.kind, FunctionKind::Constructor { class, .. } if class.heritage.is_some())
    }

    pub fn flags(&self, built_in: bool) -> FunctionFlags {
        let mut flags = match self.kind {
            FunctionKind::Constructor { .. } if built_in => FunctionFlags::CONSTRUCTOR,
            FunctionKind::Constructor { .. } => FunctionFlags::CONSTRUCTOR | FunctionFlags::CLASS,
            FunctionKind::Ordinary if !built_in && !self.is_async && !self.is_generator => {
                FunctionFlags::CONSTRUCTOR | FunctionFlags::LAZY_PROTOTYPE
            }
            // A package asks for a function that `new` accepts by naming a function expression.
            FunctionKind::Ordinary if built_in && self.own_name.is_some() => {
                FunctionFlags::CONSTRUCTOR
            }
            _ => FunctionFlags::empty(),
        };
        flags.set(FunctionFlags::ASYNC, self.is_async);
        flags.set(FunctionFlags::GENERATOR, self.is_generator);
        flags.set(FunctionFlags::BUILT_IN, built_in);
        flags
    }

    /// The function, without its body.
    pub fn declaration(&self, file: FileId, name: KeyId, built_in: bool) -> morph_nir::Function {
        let parameters = self.parameters.iter().flat_map(|list| &list.items);
        let required = parameters.take_while(|parameter| {
            parameter.initializer.is_none() && !(built_in && parameter.optional)
        });
        morph_nir::Function {
            name,
            arity: required.count() as u32,
            flags: self.flags(built_in),
            // An implied constructor passes on its arguments, whose number is then known.
            cloning: if self.is_generic
                || (matches!(self.code, Code::Implied) && self.is_derived_constructor())
            {
                Cloning::PerCallSite
            } else {
                Cloning::Shared
            },
            span: morph_ssa::Span { file, start: self.text.start, end: self.text.end },
            body: None,
        }
    }
}
