//! Loads a package's files, and lists what each declares.

use std::path::Path;
use std::rc::Rc;

use oxc_ast::ast::{
    self, Class, ExportDefaultDeclarationKind, Expression, Function, Statement,
    VariableDeclarationKind,
};
use oxc_span::{GetSpan, SourceType};

use super::{Evaluator, Outcome};
use crate::bindings::BindingId;
use crate::diagnostic::Problem;
use crate::modules::{Linker, Module, Tags, beside, parse};

#[derive(Clone, Copy)]
pub enum Declared<'a> {
    Function(&'a Function<'a>),
    Class(&'a Class<'a>),
    Const(&'a Expression<'a>),
    Let(Option<&'a Expression<'a>>),
}

#[derive(Clone, Copy)]
pub struct Declaration<'a> {
    pub declared: Declared<'a>,
    pub tags: Tags<'a>,
}

/// `None` if the declaration would need code to run at start-up.
fn declared<'a>(declaration: &'a ast::Declaration<'a>) -> Option<Vec<(BindingId, Declared<'a>)>> {
    let named = |declared| Some(vec![(BindingId::of(declaration.id()?), declared)]);
    match declaration {
        _ if declaration.is_type() || declaration.declare() => Some(Vec::new()),
        ast::Declaration::FunctionDeclaration(it) if it.body.is_none() => Some(Vec::new()),
        ast::Declaration::FunctionDeclaration(function) => named(Declared::Function(function)),
        ast::Declaration::ClassDeclaration(class) => named(Declared::Class(class)),
        ast::Declaration::VariableDeclaration(variables) => {
            let each = variables.declarations.iter().map(|declarator| {
                let declared = match variables.kind {
                    VariableDeclarationKind::Const => Declared::Const(declarator.init.as_ref()?),
                    VariableDeclarationKind::Let => Declared::Let(declarator.init.as_ref()),
                    _ => return None,
                };
                Some((BindingId::of(declarator.id.get_binding_identifier()?), declared))
            });
            each.collect()
        }
        _ => None,
    }
}

fn default_export<'a>(
    export: &'a ExportDefaultDeclarationKind<'a>,
) -> Option<Vec<(BindingId, Declared<'a>)>> {
    let (name, declared) = match export {
        ExportDefaultDeclarationKind::FunctionDeclaration(it) => (&it.id, Declared::Function(it)),
        ExportDefaultDeclarationKind::ClassDeclaration(it) => (&it.id, Declared::Class(it)),
        _ => (&None, Declared::Const(export.as_expression()?)),
    };
    Some(vec![(name.as_ref().map_or(BindingId::DEFAULT_EXPORT, BindingId::of), declared)])
}

impl<'a> Evaluator<'a, '_> {
    /// `index` is into the registry's sources.
    pub fn module(&mut self, index: usize) -> Outcome<Rc<Module<'a>>> {
        if let Some(known) = self.packages.modules.get(&index) {
            return known.clone();
        }
        let loaded = self.load(index);
        self.packages.modules.insert(index, loaded.clone());
        loaded
    }

    fn load(&mut self, index: usize) -> Outcome<Rc<Module<'a>>> {
        let source = &self.packages.registry.sources[index];
        let (allocator, path) = (self.packages.allocator, source.path.clone());
        let parsed = parse(allocator, self.program, path, &source.text, SourceType::ts())
            .map_err(|mut faults| faults.swap_remove(0))?;
        let module = Module::of_package(parsed, &mut self.program.keys);
        self.packages.paths.insert(module.file, &source.path);
        for statement in &module.syntax.body {
            let found = match statement {
                Statement::ExportDeclaration(export) => declared(&export.declaration),
                Statement::ExportDefaultDeclaration(export) => default_export(&export.declaration),
                _ if statement.is_module_declaration() => continue,
                _ => statement.as_declaration().and_then(declared),
            };
            let problem = "only imports, functions, classes, `const` and `let` may be at top level";
            let fault = || Problem::Package(problem.to_owned()).at(module.file, statement.span());
            let tags = module.tags(statement.span());
            for (binding, declared) in found.ok_or_else(fault)? {
                self.packages
                    .declarations
                    .insert((module.file, binding), Declaration { declared, tags });
            }
        }
        Ok(Rc::new(module))
    }

    pub(super) fn requested_module(
        &mut self,
        module: &Module,
        request: usize,
    ) -> Outcome<Rc<Module<'a>>> {
        let request = &module.interface.requests[request];
        let path =
            beside(Path::new(self.packages.paths[&module.file]), Path::new(request.specifier));
        let sources = &self.packages.registry.sources;
        let Some(index) = sources.iter().position(|source| Path::new(&source.path) == path) else {
            let problem =
                Problem::Package(format!("no feature has the source `{}`", path.display()));
            return Err(problem.at(module.file, request.span));
        };
        self.module(index)
    }
}

impl<'a> Linker<'a> for Evaluator<'a, '_> {
    fn requested(&mut self, module: &Module<'a>, request: usize) -> Option<Rc<Module<'a>>> {
        self.requested_module(module, request).ok()
    }
}
