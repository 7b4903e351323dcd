//! From text to a syntax tree with resolved names.

use morph_nir::{Program, SourceFile};
use morph_ssa::FileId;
use oxc_allocator::Allocator;
use oxc_diagnostics::{Diagnostics, OxcDiagnostic};
use oxc_parser::{ParseOptions, Parser};
use oxc_semantic::{Scoping, SemanticBuilder};
use oxc_span::{SourceType, Span};

use super::{Interface, nesting};
use crate::diagnostic::{Diagnostic, Problem};

pub struct Parsed<'a> {
    pub file: FileId,
    pub syntax: &'a oxc_ast::ast::Program<'a>,
    pub scoping: Scoping,
    pub interface: Interface<'a>,
}

fn syntax_error(file: FileId, error: &OxcDiagnostic) -> Diagnostic {
    // Where there are several labels, the earlier ones give context.
    let label = error.labels.iter().find(|label| label.primary()).or(error.labels.last());
    let problem = Problem::Syntax {
        message: error.message.to_string(),
        label: label.and_then(|label| label.label()).map(str::to_owned),
        help: error.help.as_deref().map(str::to_owned),
    };
    problem.at(file, label.map_or(Span::empty(0), |label| label.span()))
}

fn check(file: FileId, found: &Diagnostics) -> Result<(), Vec<Diagnostic>> {
    if found.has_errors() {
        return Err(found.errors().map(|error| syntax_error(file, error)).collect());
    }
    Ok(())
}

/// Adds the file to the program, and parses it as a module.
pub fn parse<'a>(
    allocator: &'a Allocator,
    program: &mut Program,
    path: String,
    text: &str,
    language: SourceType,
) -> Result<Parsed<'a>, Vec<Diagnostic>> {
    let file = program.files.alloc(SourceFile { path, text: text.into() });
    let refuse_nesting = |found: Option<Span>| match found {
        Some(span) => Err(vec![Problem::TooDeep.at(file, span)]),
        None => Ok(()),
    };
    refuse_nesting(nesting::too_deep_to_parse(text))?;
    let options = ParseOptions {
        preserve_parens: false,
        parse_regular_expression: true,
        ..ParseOptions::default()
    };
    let parser = Parser::new(allocator, allocator.alloc_str(text), language.with_module(true));
    let parsed = parser.with_options(options).parse();
    check(file, &parsed.diagnostics)?;
    let syntax = &*allocator.alloc(parsed.program);
    refuse_nesting(nesting::too_deep_to_walk(syntax))?;
    let resolved = SemanticBuilder::new().with_check_syntax_error(true).build(syntax);
    check(file, &resolved.diagnostics)?;
    let scoping = resolved.semantic.into_scoping();
    let interface = Interface::of(syntax, &scoping);
    Ok(Parsed { file, syntax, scoping, interface })
}
