//! What an imported name ends at, among the program's modules and the packages'.

use std::rc::Rc;

use morph_nir::{Constant, Key};
use oxc_ast::ast::IdentifierReference;

use super::Lowerer;
use super::names::Place;
use crate::bindings::BindingId;
use crate::diagnostic::Problem;
use crate::modules::{Dependency, Import, Linker, Module, Resolution};

impl<'a> Linker<'a> for Lowerer<'a, '_> {
    fn requested(&mut self, module: &Module<'a>, request: usize) -> Option<Rc<Module<'a>>> {
        if module.is_built_in() {
            return self.evaluator().requested(module, request);
        }
        match *self.graph.dependency(module, request)? {
            Dependency::File(file) => Some(self.graph.module(file)),
            Dependency::Unavailable(_) => None,
            Dependency::Package(index) => {
                let source = self.packages.registry.modules[index];
                let loaded = self.evaluator().module(source.0 as usize);
                loaded.map_err(|fault| self.diagnostics.push(fault)).ok()
            }
        }
    }

    fn has_property(&mut self, module: &Rc<Module<'a>>, name: &str) -> bool {
        self.default_members(module).contains(&name)
    }
}

impl<'a> Lowerer<'a, '_> {
    /// The names of the members of a package's default export.
    pub(super) fn default_members(&mut self, module: &Rc<Module<'a>>) -> Vec<&'a str> {
        if !module.is_built_in() {
            return Vec::new();
        }
        let Place::Constant(Constant::Static(object)) = self.export_place(module, "default") else {
            return Vec::new();
        };
        let members = self.program.statics[object].members.iter();
        let names = members.filter_map(|&(key, _)| match &self.program.keys[key] {
            Key::String(units) => Some(self.packages.intern(&String::from_utf16_lossy(units))),
            Key::Symbol { .. } => None,
        });
        names.collect()
    }

    pub(super) fn import_place(&mut self, local: BindingId, import: Import<'a>) -> Place<'a> {
        let importer = self.module.clone();
        if importer.is_built_in() {
            return self.package_place(&importer, local);
        }
        if let Some(Dependency::Unavailable(problem)) =
            self.graph.dependency(&importer, import.request)
        {
            // The loader has said so, at the same place.
            let span = importer.interface.requests[import.request].span;
            return Place::Missing(problem.clone().at(importer.file, span));
        }
        if let Some(resolution) = self.resolve_import(&importer, import) {
            return self.linked_place(resolution);
        }
        let name = import.name.unwrap_or_default().to_owned();
        if let Some(specifier) = self.package_specifier(import) {
            let problem = Problem::MissingApi(format!("{specifier}.{name}"));
            return Place::Missing(problem.at(importer.file, import.span));
        }
        let specifier = importer.interface.requests[import.request].specifier.to_owned();
        Place::Refused(Problem::MissingExport { name, specifier }.at(importer.file, import.span))
    }

    /// In TypeScript, an import that is not used as a value may name a type. In JavaScript each must
    /// name an export. Node finds out about a module that only a call asks for as that call runs.
    pub(super) fn check_links(&mut self) {
        let module = self.module.clone();
        if module.syntax.source_type.is_typescript() {
            return;
        }
        for import in module.interface.all_imports() {
            let is_file =
                matches!(self.graph.dependency(&module, import.request), Some(Dependency::File(_)));
            if !is_file || self.resolve_import(&module, import).is_some() {
                continue;
            }
            let name = import.name.unwrap_or_default().to_owned();
            let specifier = module.interface.requests[import.request].specifier.to_owned();
            let found = Problem::MissingExport { name, specifier }.at(module.file, import.span);
            if self.graph.is_declared(&module) {
                self.diagnostics.push(found);
            } else {
                self.throw_error("throw_syntax_error", &found.title);
                self.diagnostics.push(found.into_warning());
            }
        }
    }

    pub(super) fn export_place(&mut self, module: &Rc<Module<'a>>, name: &'a str) -> Place<'a> {
        match self.resolve_export(module, name) {
            Some(resolution) => self.linked_place(resolution),
            None => Place::Constant(Constant::Undefined),
        }
    }

    pub(super) fn linked_place(&mut self, resolution: Resolution<'a>) -> Place<'a> {
        match resolution {
            Resolution::Binding(module, binding) if module.is_built_in() => {
                self.package_place(&module, binding)
            }
            Resolution::Binding(module, binding) => {
                let is_checked = self.graph.may_precede(&self.module, &module);
                Place::Binding { module, binding, is_checked }
            }
            Resolution::Namespace(module) => Place::Namespace(module),
            Resolution::Property(module, name) => Place::Property(module, name),
            Resolution::Broken => Place::Constant(Constant::Undefined),
        }
    }

    fn package_specifier(&self, import: Import) -> Option<&'a str> {
        let &Dependency::Package(index) = self.graph.dependency(&self.module, import.request)?
        else {
            return None;
        };
        Some(self.packages.registry.modules.get_index(index)?.0)
    }

    /// How a `[missing]` list spells what the name imports from a package: `node:fs.promises`.
    pub(super) fn imported_path(&self, name: &IdentifierReference) -> Option<String> {
        let binding = self.module.bindings.reference(name)?.binding;
        let import = *self.module.interface.imports.get(&binding)?;
        let specifier = self.package_specifier(import)?;
        Some(match import.name {
            None | Some("default") => specifier.to_owned(),
            Some(name) => format!("{specifier}.{name}"),
        })
    }
}
