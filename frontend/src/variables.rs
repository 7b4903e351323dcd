//! The variables that a file declares, for a report on them.

use morph_nir::SourceFile;
use oxc_allocator::Allocator;
use oxc_ast::AstKind;
use oxc_ast::ast::{BindingPattern, FormalParameter, TSType, TSTypeAnnotation, VariableDeclarator};
use oxc_ast_visit::{Visit, walk};
use oxc_parser::Parser;
use oxc_span::{GetSpan, SourceType, Span};

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub start: u32,
    pub annotation: Option<String>,
    /// The bytes of the block, loop or function that declares it.
    pub scope: std::ops::Range<u32>,
}

struct Collector<'t> {
    text: &'t str,
    scopes: Vec<Span>,
    found: Vec<Variable>,
}

fn is_scope(kind: AstKind) -> bool {
    kind.is_function_like()
        || kind.is_iteration_statement()
        || matches!(kind, AstKind::BlockStatement(_))
}

impl Collector<'_> {
    fn add(&mut self, pattern: &BindingPattern, annotation: Option<&TSTypeAnnotation>) {
        let annotation = annotation.filter(|_| pattern.is_binding_identifier());
        let scope = self.scopes.last().map_or(0..u32::MAX, |scope| scope.start..scope.end);
        for name in pattern.get_binding_identifiers() {
            let annotation =
                annotation.map(|it| it.type_annotation.span().source_text(self.text).to_owned());
            self.found.push(Variable {
                name: name.name.to_string(),
                start: name.span.start,
                annotation,
                scope: scope.clone(),
            });
        }
    }
}

impl<'a> Visit<'a> for Collector<'_> {
    fn enter_node(&mut self, kind: AstKind<'a>) {
        self.scopes.extend(is_scope(kind).then(|| kind.span()));
    }

    fn leave_node(&mut self, kind: AstKind<'a>) {
        self.scopes.pop_if(|_| is_scope(kind));
    }

    fn visit_ts_type(&mut self, _: &TSType<'a>) {}

    fn visit_variable_declarator(&mut self, it: &VariableDeclarator<'a>) {
        self.add(&it.id, it.type_annotation.as_deref());
        walk::walk_variable_declarator(self, it);
    }

    fn visit_formal_parameter(&mut self, it: &FormalParameter<'a>) {
        self.add(&it.pattern, it.type_annotation.as_deref());
        walk::walk_formal_parameter(self, it);
    }
}

/// For a file that has been accepted.
pub fn variables(file: &SourceFile) -> Vec<Variable> {
    let allocator = Allocator::default();
    let language = SourceType::from_path(&file.path).unwrap_or(SourceType::ts());
    let mut collector = Collector { text: &file.text, scopes: Vec::new(), found: Vec::new() };
    collector.visit_program(&Parser::new(&allocator, &file.text, language).parse().program);
    collector.found
}
