//! The annotations that change what a program does: the native numbers always, and under
//! [`TypeMode::Strict`] also those of primitives, arrays and classes. Syntax alone resolves them.

use std::rc::Rc;

use morph_nir::Test;
use oxc_ast::ast::{
    ArrowFunctionExpression, BindingPattern, Class, ClassElement, Declaration, Expression,
    FormalParameter, Function, MethodDefinition, PrivateFieldExpression, PropertyDefinition,
    StaticBlock, StaticMemberExpression, TSLiteral, TSType, TSTypeAnnotation, TSTypeName,
    TSTypeOperatorOperator, VariableDeclarator,
};
use oxc_ast_visit::{Visit, walk};
use oxc_semantic::Scoping;
use oxc_span::{GetSpan, Span};
use oxc_syntax::scope::ScopeFlags;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::bindings::BindingId;
use crate::modules::{Parsed, declaration_in};

/// Aliases that go further than this go round in a circle.
const MAX_DEPTH: u32 = 32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum TypeMode {
    /// Annotations never change a result, other than the native numbers.
    #[default]
    Infer,
    /// A value that contradicts its annotation is refused if that is certain, and throws otherwise.
    Strict,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Native {
    Int32,
    Int64,
    Uint32,
    Float,
    Double,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Allowed {
    Test(Test),
    /// An instance of a class at the top level of the same file.
    Instance(BindingId),
}

/// What an annotation asks of each value that is stored under it.
#[derive(Debug)]
pub struct Demand<'a> {
    pub text: &'a str,
    /// Any one will do. Empty if nothing is checked.
    pub allowed: Vec<Allowed>,
    pub native: Option<Native>,
    /// `undefined` and `null` pass unconverted.
    pub is_optional: bool,
}

#[derive(Default)]
pub struct Annotations<'a> {
    pub variables: FxHashMap<BindingId, Rc<Demand<'a>>>,
    /// By the span of a function, of a field's declaration, or of a member of `this`.
    pub places: FxHashMap<Span, Rc<Demand<'a>>>,
    /// The classes that some annotation names.
    pub classes: FxHashSet<BindingId>,
    /// The classes whose definitions run code, which may make instances before the class has a name.
    pub eager_classes: FxHashSet<BindingId>,
}

struct Collector<'a, 's> {
    text: &'a str,
    scoping: &'s Scoping,
    mode: TypeMode,
    aliases: FxHashMap<BindingId, &'a TSType<'a>>,
    top_classes: FxHashSet<BindingId>,
    /// The annotated fields of the class around, by whether they are static and by name.
    fields: FxHashMap<(bool, String), Rc<Demand<'a>>>,
    /// Whether `this` is that class or one of its instances, if it is either.
    is_static: Option<bool>,
    found: Annotations<'a>,
}

pub fn native_named(name: &str) -> Option<Native> {
    Some(match name {
        "int" | "int32" => Native::Int32,
        "int64" => Native::Int64,
        "uint32" => Native::Uint32,
        "float" => Native::Float,
        "double" => Native::Double,
        _ => return None,
    })
}

impl<'a> Collector<'a, '_> {
    /// Lists what a type allows, or gives `None` if syntax cannot tell.
    fn allow(
        &self,
        ty: &TSType,
        depth: u32,
        found: &mut Vec<(Allowed, Option<Native>)>,
    ) -> Option<()> {
        let test = match ty {
            _ if depth > MAX_DEPTH => return None,
            TSType::TSNumberKeyword(_) => Test::IsNumber,
            TSType::TSStringKeyword(_) | TSType::TSTemplateLiteralType(_) => Test::IsString,
            TSType::TSBooleanKeyword(_) => Test::IsBoolean,
            TSType::TSBigIntKeyword(_) => Test::IsBigInt,
            TSType::TSSymbolKeyword(_) => Test::IsSymbol,
            TSType::TSNullKeyword(_) => Test::IsNull,
            TSType::TSUndefinedKeyword(_) => Test::IsUndefined,
            TSType::TSArrayType(_) | TSType::TSTupleType(_) => Test::IsArray,
            TSType::TSLiteralType(it) => match it.literal {
                TSLiteral::BooleanLiteral(_) => Test::IsBoolean,
                TSLiteral::NumericLiteral(_) => Test::IsNumber,
                TSLiteral::StringLiteral(_) | TSLiteral::TemplateLiteral(_) => Test::IsString,
                _ => return None,
            },
            TSType::TSParenthesizedType(it) => {
                return self.allow(&it.type_annotation, depth, found);
            }
            TSType::TSTypeOperatorType(it) if it.operator == TSTypeOperatorOperator::Readonly => {
                Test::IsArray
            }
            TSType::TSUnionType(it) => {
                return it.types.iter().try_for_each(|ty| self.allow(ty, depth, found));
            }
            TSType::TSTypeReference(it) => {
                let TSTypeName::IdentifierReference(name) = &it.type_name else { return None };
                match BindingId::named_by(name, self.scoping) {
                    Some(class) if self.top_classes.contains(&class) => {
                        found.push((Allowed::Instance(class), None))
                    }
                    Some(alias) => self.allow(self.aliases.get(&alias)?, depth + 1, found)?,
                    None if name.name == "Array" || name.name == "ReadonlyArray" => {
                        found.push((Allowed::Test(Test::IsArray), None))
                    }
                    None => {
                        found.push((Allowed::Test(Test::IsNumber), Some(native_named(&name.name)?)))
                    }
                }
                return Some(());
            }
            _ => return None,
        };
        found.push((Allowed::Test(test), None));
        Some(())
    }

    fn demand(
        &mut self,
        annotation: Option<&TSTypeAnnotation>,
        is_optional: bool,
    ) -> Option<Rc<Demand<'a>>> {
        let ty = &annotation?.type_annotation;
        let mut found =
            Vec::from_iter(is_optional.then_some((Allowed::Test(Test::IsUndefined), None)));
        self.allow(ty, 0, &mut found)?;
        let (absent, present): (Vec<_>, Vec<_>) = found.iter().partition(|(allowed, _)| {
            matches!(allowed, Allowed::Test(Test::IsUndefined | Test::IsNull))
        });
        let native = if let [&(_, native)] = present[..] { native } else { None };
        let mut allowed: Vec<Allowed> =
            found.iter().filter(|_| self.mode == TypeMode::Strict).map(|&(it, _)| it).collect();
        allowed.dedup();
        for it in &allowed {
            if let Allowed::Instance(class) = it {
                self.found.classes.insert(*class);
            }
        }
        let text = ty.span().source_text(self.text);
        (native.is_some() || !allowed.is_empty())
            .then(|| Rc::new(Demand { text, allowed, native, is_optional: !absent.is_empty() }))
    }

    fn variable(
        &mut self,
        pattern: &BindingPattern,
        annotation: Option<&TSTypeAnnotation>,
        is_optional: bool,
    ) {
        if let BindingPattern::BindingIdentifier(name) = pattern
            && let Some(demand) = self.demand(annotation, is_optional)
        {
            self.found.variables.insert(BindingId::of(name), demand);
        }
    }

    fn place(&mut self, span: Span, demand: Option<Rc<Demand<'a>>>) {
        self.found.places.extend(demand.map(|demand| (span, demand)));
    }

    fn with_this(&mut self, is_static: Option<bool>, visit: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.is_static, is_static);
        visit(self);
        self.is_static = outer;
    }

    fn add_fields(&mut self, element: &ClassElement) {
        match element {
            ClassElement::PropertyDefinition(it) => {
                let demand = self.demand(it.type_annotation.as_deref(), it.optional);
                let name = it
                    .key
                    .private_name()
                    .map(|name| format!("#{name}"))
                    .or(it.key.static_name().map(Into::into));
                self.fields.extend(name.map(|name| (it.r#static, name)).zip(demand.clone()));
                self.place(it.span, demand);
            }
            ClassElement::MethodDefinition(it) if it.kind.is_constructor() => {
                for parameter in it
                    .value
                    .params
                    .items
                    .iter()
                    .filter(|it| it.accessibility.is_some() || it.readonly)
                {
                    let demand =
                        self.demand(parameter.type_annotation.as_deref(), parameter.optional);
                    self.fields.extend(
                        parameter
                            .pattern
                            .get_identifier_name()
                            .map(|name| (false, name.to_string()))
                            .zip(demand),
                    );
                }
            }
            _ => {}
        }
    }
}

impl<'a> Visit<'a> for Collector<'a, '_> {
    fn visit_ts_type(&mut self, _: &TSType<'a>) {}

    fn visit_variable_declarator(&mut self, it: &VariableDeclarator<'a>) {
        self.variable(&it.id, it.type_annotation.as_deref(), false);
        walk::walk_variable_declarator(self, it);
    }

    fn visit_formal_parameter(&mut self, it: &FormalParameter<'a>) {
        self.variable(&it.pattern, it.type_annotation.as_deref(), it.optional);
        walk::walk_formal_parameter(self, it);
    }

    fn visit_function(&mut self, it: &Function<'a>, flags: ScopeFlags) {
        let demand = self.demand(it.return_type.as_deref(), false);
        self.place(it.span, demand);
        self.with_this(None, |this| walk::walk_function(this, it, flags));
    }

    fn visit_arrow_function_expression(&mut self, it: &ArrowFunctionExpression<'a>) {
        let demand = self.demand(it.return_type.as_deref(), false);
        self.place(it.span, demand);
        walk::walk_arrow_function_expression(self, it);
    }

    fn visit_class(&mut self, it: &Class<'a>) {
        let runs_code = |element: &ClassElement| {
            element.is_static_block() || (element.r#static() && element.is_property())
        };
        if !it.decorators.is_empty() || it.body.body.iter().any(runs_code) {
            self.found.eager_classes.extend(it.id.as_ref().map(BindingId::of));
        }
        let outer = std::mem::take(&mut self.fields);
        it.body.body.iter().for_each(|element| self.add_fields(element));
        self.with_this(None, |this| walk::walk_class(this, it));
        self.fields = outer;
    }

    fn visit_method_definition(&mut self, it: &MethodDefinition<'a>) {
        let demand = self.demand(it.value.return_type.as_deref(), false);
        self.place(it.value.span, demand);
        self.with_this(Some(it.r#static), |this| {
            walk::walk_function(this, &it.value, ScopeFlags::Function)
        });
    }

    fn visit_property_definition(&mut self, it: &PropertyDefinition<'a>) {
        self.with_this(Some(it.r#static), |this| walk::walk_property_definition(this, it));
    }

    fn visit_static_block(&mut self, it: &StaticBlock<'a>) {
        self.with_this(Some(true), |this| walk::walk_static_block(this, it));
    }

    fn visit_static_member_expression(&mut self, it: &StaticMemberExpression<'a>) {
        if let (Expression::ThisExpression(_), Some(is_static), false) =
            (&it.object, self.is_static, self.fields.is_empty())
        {
            self.place(
                it.span,
                self.fields.get(&(is_static, it.property.name.to_string())).cloned(),
            );
        }
        walk::walk_static_member_expression(self, it);
    }

    fn visit_private_field_expression(&mut self, it: &PrivateFieldExpression<'a>) {
        let field =
            |is_static| self.fields.get(&(is_static, format!("#{}", it.field.name))).cloned();
        self.place(it.span, field(false).or_else(|| field(true)));
        walk::walk_private_field_expression(self, it);
    }
}

impl<'a> Annotations<'a> {
    pub fn of(parsed: &Parsed<'a>, mode: TypeMode) -> Self {
        let (aliases, top_classes, fields, found) = Default::default();
        let (text, scoping) = (parsed.syntax.source_text, &parsed.scoping);
        let mut collector =
            Collector { text, scoping, mode, aliases, top_classes, fields, is_static: None, found };
        if !parsed.syntax.source_type.is_typescript() {
            return collector.found;
        }
        for declaration in parsed.syntax.body.iter().filter_map(declaration_in) {
            match declaration {
                Declaration::TSTypeAliasDeclaration(it) => {
                    _ = collector.aliases.insert(BindingId::of(&it.id), &it.type_annotation)
                }
                Declaration::ClassDeclaration(it) if !it.declare => {
                    collector.top_classes.extend(it.id.as_ref().map(BindingId::of))
                }
                _ => {}
            }
        }
        collector.visit_program(parsed.syntax);
        collector.found
    }
}
