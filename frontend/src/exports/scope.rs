//! Finds the declaration behind a name, through imports and re-exports. Types count, which they do
//! not for the module graph.

use std::path::{Path, PathBuf};

use morph_nir::Program;
use morph_ssa::FileId;
use oxc_allocator::Allocator;
use oxc_ast::ast::{
    Class, Declaration, ExportDefaultDeclarationKind, Expression, Function,
    ImportDeclarationSpecifier, Statement, TSInterfaceDeclaration, TSTypeAliasDeclaration,
    VariableDeclarator,
};
use oxc_span::{GetSpan, Span};
use rustc_hash::FxHashMap;

use crate::diagnostic::Diagnostic;
use crate::modules::{declaration_in, declared_names, read_module};
use crate::{Files, Resolved, Style};

/// Re-exports that go further than this go round in a circle.
const MAX_DEPTH: u32 = 32;

#[derive(Clone, Copy)]
pub enum Item<'a> {
    Function(&'a Function<'a>),
    Variable(&'a VariableDeclarator<'a>),
    Class(&'a Class<'a>),
    Interface(&'a TSInterfaceDeclaration<'a>),
    Alias(&'a TSTypeAliasDeclaration<'a>),
    /// What follows `export default`.
    Value(&'a Expression<'a>),
    Other(Span),
}

#[derive(Clone, Copy)]
pub struct Declared<'a> {
    pub file: FileId,
    pub item: Item<'a>,
}

impl Declared<'_> {
    pub fn span(self) -> Span {
        match self.item {
            Item::Function(it) => it.id.as_ref().map_or(it.span, |id| id.span),
            Item::Variable(it) => it.id.span(),
            Item::Class(it) => it.id.as_ref().map_or(it.span, |id| id.span),
            Item::Interface(it) => it.id.span,
            Item::Alias(it) => it.id.span,
            Item::Value(it) => it.span(),
            Item::Other(span) => span,
        }
    }
}

pub fn items_of<'a>(declaration: &'a Declaration<'a>) -> Vec<(&'a str, Item<'a>)> {
    let item = |span: Span| match declaration {
        Declaration::FunctionDeclaration(it) => it.body.is_some().then_some(Item::Function(it)),
        Declaration::ClassDeclaration(it) => Some(Item::Class(it)),
        Declaration::TSInterfaceDeclaration(it) => Some(Item::Interface(it)),
        Declaration::TSTypeAliasDeclaration(it) => Some(Item::Alias(it)),
        Declaration::VariableDeclaration(it) => Some(
            it.declarations
                .iter()
                .find(|it| it.id.span() == span)
                .map_or(Item::Other(span), Item::Variable),
        ),
        _ => Some(Item::Other(span)),
    };
    declared_names(declaration)
        .into_iter()
        .filter_map(|id| Some((id.name.as_str(), item(id.span)?)))
        .collect()
}

pub struct Scopes<'a, 's> {
    allocator: &'a Allocator,
    files: &'s dyn Files,
    pub program: Program,
    pub diagnostics: Vec<Diagnostic>,
    by_path: FxHashMap<PathBuf, Option<FileId>>,
    modules: FxHashMap<FileId, (PathBuf, &'a [Statement<'a>])>,
}

impl<'a, 's> Scopes<'a, 's> {
    pub fn new(allocator: &'a Allocator, files: &'s dyn Files) -> Self {
        let (program, diagnostics, by_path, modules) = Default::default();
        Self { allocator, files, program, diagnostics, by_path, modules }
    }

    fn load(&mut self, path: PathBuf, shown: &Path) -> Option<FileId> {
        if let Some(&file) = self.by_path.get(&path) {
            return file;
        }
        let parsed = read_module(
            self.files,
            self.allocator,
            &mut self.program,
            &path,
            shown.display().to_string(),
            None,
        );
        let parsed = parsed.map_err(|found| self.diagnostics.extend(found)).ok();
        self.by_path.insert(path.clone(), parsed.as_ref().map(|parsed| parsed.file));
        let parsed = parsed?;
        self.modules.insert(parsed.file, (path, &parsed.syntax.body));
        Some(parsed.file)
    }

    fn exports_from(
        &mut self,
        file: FileId,
        specifier: &str,
        depth: u32,
    ) -> Vec<(String, Declared<'a>)> {
        let Resolved::File(path) =
            self.files.resolve(&self.modules[&file].0, specifier, Style::Declaration)
        else {
            return Vec::new();
        };
        let loaded = self.load(path.clone(), &path).filter(|_| depth < MAX_DEPTH);
        loaded.map_or(Vec::new(), |file| self.exports(file, depth + 1))
    }

    fn export_from(
        &mut self,
        file: FileId,
        specifier: &str,
        name: &str,
        depth: u32,
    ) -> Option<Declared<'a>> {
        let mut exports = self.exports_from(file, specifier, depth).into_iter();
        exports.find(|(exported, _)| exported == name).map(|(_, declared)| declared)
    }

    /// What a name means at the top level of a file.
    pub fn find(&mut self, file: FileId, name: &str) -> Option<Declared<'a>> {
        self.find_within(file, name, 0)
    }

    fn find_within(&mut self, file: FileId, name: &str, depth: u32) -> Option<Declared<'a>> {
        let statements = self.modules[&file].1;
        let mut items = statements.iter().filter_map(declaration_in).flat_map(items_of);
        if let Some((_, item)) = items.find(|(declared, _)| *declared == name) {
            return Some(Declared { file, item });
        }
        for statement in statements {
            let Statement::ImportDeclaration(import) = statement else { continue };
            let imported =
                match import.specifiers.iter().flatten().find(|it| it.local().name == name) {
                    Some(ImportDeclarationSpecifier::ImportSpecifier(it)) => {
                        it.imported.name().as_str()
                    }
                    Some(ImportDeclarationSpecifier::ImportDefaultSpecifier(_)) => "default",
                    _ => continue,
                };
            return self.export_from(file, &import.source.value, imported, depth);
        }
        None
    }

    fn exports(&mut self, file: FileId, depth: u32) -> Vec<(String, Declared<'a>)> {
        let mut found = Vec::new();
        let other = |span| Declared { file, item: Item::Other(span) };
        for statement in self.modules[&file].1 {
            match statement {
                Statement::ExportDeclaration(export) => {
                    let items = items_of(&export.declaration).into_iter();
                    found.extend(
                        items.map(|(name, item)| (name.to_owned(), Declared { file, item })),
                    );
                }
                Statement::ExportNamedDeclaration(export) => {
                    for it in &export.specifiers {
                        let declared = self.find_within(file, &it.local.name(), depth);
                        found.push((
                            it.exported.name().to_string(),
                            declared.unwrap_or(other(it.span)),
                        ));
                    }
                }
                Statement::ExportFromDeclaration(export) => {
                    for it in &export.specifiers {
                        let declared =
                            self.export_from(file, &export.source.value, &it.local.name(), depth);
                        found.push((
                            it.exported.name().to_string(),
                            declared.unwrap_or(other(it.span)),
                        ));
                    }
                }
                Statement::ExportAllDeclaration(export) => match &export.exported {
                    Some(name) => found.push((name.name().to_string(), other(export.span))),
                    None => {
                        let all = self.exports_from(file, &export.source.value, depth).into_iter();
                        found.extend(all.filter(|(name, _)| name != "default"));
                    }
                },
                Statement::ExportDefaultDeclaration(export) => {
                    let item = match &export.declaration {
                        ExportDefaultDeclarationKind::FunctionDeclaration(it)
                            if it.body.is_none() =>
                        {
                            continue;
                        }
                        ExportDefaultDeclarationKind::FunctionDeclaration(it) => Item::Function(it),
                        ExportDefaultDeclarationKind::ClassDeclaration(it) => Item::Class(it),
                        ExportDefaultDeclarationKind::TSInterfaceDeclaration(it) => {
                            Item::Interface(it)
                        }
                        value => {
                            value.as_expression().map_or(Item::Other(export.span), Item::Value)
                        }
                    };
                    let named = match item {
                        Item::Value(Expression::Identifier(name)) => {
                            self.find_within(file, &name.name, depth)
                        }
                        _ => None,
                    };
                    found.push(("default".into(), named.unwrap_or(Declared { file, item })));
                }
                _ => {}
            }
        }
        found
    }

    pub fn exports_of_entry(&mut self, entry: &Path) -> Vec<(String, Declared<'a>)> {
        let path = self.files.canonical(entry).unwrap_or_else(|| entry.to_owned());
        self.load(path, entry).map_or(Vec::new(), |file| self.exports(file, 0))
    }
}
