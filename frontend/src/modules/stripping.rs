//! A TypeScript file with spaces in place of its types. Node runs that text, so it is what a
//! function's `toString` shows.

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};
use oxc_syntax::scope::ScopeFlags;

use crate::members::as_field;

const MODIFIERS: [&str; 6] = ["public", "protected", "private", "readonly", "override", "abstract"];

/// The offsets stay as they are.
pub fn without_types(program: &Program) -> String {
    let mut stripper = Stripper { source: program.source_text, text: program.source_text.into() };
    stripper.visit_program(program);
    String::from_utf8_lossy(&stripper.text).into_owned()
}

struct Stripper<'a> {
    source: &'a str,
    text: Vec<u8>,
}

impl Stripper<'_> {
    fn blank(&mut self, start: u32, end: u32) {
        let bytes = self.text.get_mut(start as usize..end as usize).unwrap_or_default();
        bytes
            .iter_mut()
            .filter(|byte| !matches!(byte, b'\n' | b'\r'))
            .for_each(|byte| *byte = b' ');
    }

    fn blank_span(&mut self, span: Span) {
        self.blank(span.start, span.end);
    }

    /// Blanks one of these marks, if it is the first thing after `offset` other than space and `]`.
    fn blank_mark(&mut self, offset: u32, marks: &[char]) {
        let rest = self.source[offset as usize..].trim_start_matches([' ', ']']);
        if rest.starts_with(marks) {
            let start = (self.source.len() - rest.len()) as u32;
            self.blank(start, start + 1);
        }
    }

    fn blank_words(&mut self, start: u32, end: u32, words: &[&str]) {
        let text = self.source.get(start as usize..end as usize).unwrap_or_default();
        for word in words {
            if let Some(offset) = text.find(word) {
                let start = start + offset as u32;
                self.blank(start, start + word.len() as u32);
            }
        }
    }
}

impl<'a> Visit<'a> for Stripper<'_> {
    fn visit_ts_type_annotation(&mut self, it: &TSTypeAnnotation<'a>) {
        self.blank_span(it.span);
    }

    fn visit_ts_type_parameter_declaration(&mut self, it: &TSTypeParameterDeclaration<'a>) {
        self.blank_span(it.span);
    }

    fn visit_ts_type_parameter_instantiation(&mut self, it: &TSTypeParameterInstantiation<'a>) {
        self.blank_span(it.span);
    }

    fn visit_ts_this_parameter(&mut self, it: &TSThisParameter<'a>) {
        self.blank_span(it.span);
        self.blank_mark(it.span.end, &[',']);
    }

    fn visit_declaration(&mut self, it: &Declaration<'a>) {
        if it.is_type() || it.declare() {
            return self.blank_span(it.span());
        }
        walk::walk_declaration(self, it);
    }

    fn visit_function(&mut self, it: &Function<'a>, flags: ScopeFlags) {
        if it.body.is_none() {
            return self.blank_span(it.span);
        }
        walk::walk_function(self, it, flags);
    }

    fn visit_expression(&mut self, it: &Expression<'a>) {
        match it {
            // The operand's span leaves out the parentheses around it.
            Expression::TSAsExpression(cast) => {
                let target = cast.type_annotation.span();
                self.blank_words(cast.expression.span().end, target.start, &["as"]);
                self.blank_span(target);
            }
            Expression::TSSatisfiesExpression(cast) => {
                let target = cast.type_annotation.span();
                self.blank_words(cast.expression.span().end, target.start, &["satisfies"]);
                self.blank_span(target);
            }
            _ => {}
        }
        walk::walk_expression(self, it);
    }

    fn visit_ts_non_null_expression(&mut self, it: &TSNonNullExpression<'a>) {
        self.blank(it.span.end - 1, it.span.end);
        walk::walk_ts_non_null_expression(self, it);
    }

    fn visit_formal_parameter(&mut self, it: &FormalParameter<'a>) {
        self.blank_mark(it.pattern.span().end, &['?']);
        walk::walk_formal_parameter(self, it);
    }

    fn visit_variable_declarator(&mut self, it: &VariableDeclarator<'a>) {
        self.blank_mark(it.id.span().end, &['!']);
        walk::walk_variable_declarator(self, it);
    }

    fn visit_class(&mut self, it: &Class<'a>) {
        if it.r#abstract {
            self.blank_words(it.span.start, it.body.span.start, &["abstract"]);
        }
        if let (Some(first), Some(last)) = (it.implements.first(), it.implements.last()) {
            self.blank_words(it.span.start, first.span.start, &["implements"]);
            self.blank(first.span.start, last.span.end);
        }
        walk::walk_class(self, it);
    }

    fn visit_class_element(&mut self, it: &ClassElement<'a>) {
        let is_erased = match it {
            ClassElement::MethodDefinition(method) => method.value.body.is_none(),
            ClassElement::StaticBlock(_) => false,
            _ => as_field(self.alloc(it)).is_none(),
        };
        if is_erased {
            return self.blank_span(it.span());
        }
        if let Some(key) = it.property_key() {
            self.blank_words(it.span().start, key.span().start, &MODIFIERS);
            self.blank_mark(key.span().end, &['?', '!']);
        }
        walk::walk_class_element(self, it);
    }
}
