//! From text to a syntax tree with resolved names.

use morph_nir::{Program, SourceFile};
use morph_ssa::FileId;
use oxc_allocator::Allocator;
use oxc_ast::ast::Statement;
use oxc_diagnostics::{Diagnostics, OxcDiagnostic};
use oxc_parser::{ParseOptions, Parser, ParserReturn};
use oxc_semantic::{Scoping, SemanticBuilder};
use oxc_span::{SourceType, Span};

use super::{Interface, nesting, records};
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

/// Adds the file to the program, and parses it as a module. If the language is CommonJS, that is
/// tried first, as Node does for a file whose format nothing declares.
pub fn parse<'a>(
    allocator: &'a Allocator,
    program: &mut Program,
    path: String,
    text: &str,
    language: SourceType,
) -> Result<Parsed<'a>, Vec<Diagnostic>> {
    let file = program.files.alloc(SourceFile { path, text: text.into() });
    let parsed = parse_file(allocator, file, text, language)?;
    records::add_record_names(parsed.syntax, &mut program.record_names);
    Ok(parsed)
}

fn parse_file<'a>(
    allocator: &'a Allocator,
    file: FileId,
    text: &str,
    language: SourceType,
) -> Result<Parsed<'a>, Vec<Diagnostic>> {
    refuse_nesting(file, nesting::too_deep_to_parse(text))?;
    let text = allocator.alloc_str(text);
    let read_as = |language| {
        let options = ParseOptions {
            preserve_parens: false,
            parse_regular_expression: true,
            ..ParseOptions::default()
        };
        Parser::new(allocator, text, language).with_options(options).parse()
    };
    let as_module = || analyse(allocator, file, read_as(language.with_module(true)));
    if language.is_script() {
        return analyse(allocator, file, read_as(language));
    }
    if !language.is_commonjs() {
        return as_module();
    }
    let script = read_as(language);
    if has_module_syntax(&script.program) {
        return as_module();
    }
    analyse(allocator, file, script).or_else(|faults| {
        // The reading that gets further is the one that was meant.
        let reach = |faults: &[Diagnostic]| faults.first().and_then(|it| Some(it.span?.start));
        as_module().map_err(|others| if reach(&others) > reach(&faults) { others } else { faults })
    })
}

fn has_module_syntax(program: &oxc_ast::ast::Program) -> bool {
    let is_assignment =
        |statement: &Statement| matches!(statement, Statement::TSExportAssignment(_));
    let is_declaration = |statement: &Statement| match statement {
        Statement::ImportDeclaration(import) => import.import_kind.is_value(),
        Statement::ExportDeclaration(export) => !export.declaration.is_type(),
        _ => statement.is_module_declaration(),
    };
    program.body.iter().any(is_declaration) && !program.body.iter().any(is_assignment)
}

fn refuse_nesting(file: FileId, found: Option<Span>) -> Result<(), Vec<Diagnostic>> {
    found.map_or(Ok(()), |span| Err(vec![Problem::TooDeep.at(file, span)]))
}

fn analyse<'a>(
    allocator: &'a Allocator,
    file: FileId,
    parsed: ParserReturn<'a>,
) -> Result<Parsed<'a>, Vec<Diagnostic>> {
    check(file, &parsed.diagnostics)?;
    let syntax = &*allocator.alloc(parsed.program);
    refuse_nesting(file, nesting::too_deep_to_walk(syntax))?;
    let resolved = SemanticBuilder::new().with_check_syntax_error(true).build(syntax);
    check(file, &resolved.diagnostics)?;
    let scoping = resolved.semantic.into_scoping();
    let interface = Interface::of(syntax, &scoping);
    Ok(Parsed { file, syntax, scoping, interface })
}

/// Adds a JSON file to the program, as a module without statements.
pub fn parse_json<'a>(
    allocator: &'a Allocator,
    program: &mut Program,
    path: String,
    text: &str,
) -> Result<Parsed<'a>, Vec<Diagnostic>> {
    let file = program.files.alloc(SourceFile { path, text: text.into() });
    if let Err(error) = serde_json::from_str::<serde::de::IgnoredAny>(text) {
        let lines = text.split_inclusive('\n').take(error.line().saturating_sub(1));
        let offset = lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
        let message = format!("this is not JSON: {error}");
        let problem = Problem::Syntax { message, label: None, help: None };
        return Err(vec![problem.at(file, Span::empty(offset as u32))]);
    }
    analyse(allocator, file, Parser::new(allocator, "", SourceType::mjs()).parse())
}
