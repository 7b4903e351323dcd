//! What a module imports and exports, and which binding each such name ends at.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use morph_ssa::FileId;
use oxc_allocator::Allocator;
use oxc_ast::ast::{
    BindingIdentifier, Declaration, ExportDefaultDeclarationKind, ImportDeclaration,
    ImportDeclarationSpecifier, ModuleExportName, Program, Statement, StringLiteral,
};
use oxc_semantic::Scoping;
use oxc_span::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Module;
use crate::Style;
use crate::bindings::{BindingId, Kind};

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub specifier: &'a str,
    pub span: Span,
    /// It imports names, and none is used as a value, so the module need not exist at run time.
    pub is_for_types: bool,
    pub style: Style,
}

#[derive(Clone, Copy)]
pub struct Import<'a> {
    /// An index into the requests.
    pub request: usize,
    /// `None` for the namespace.
    pub name: Option<&'a str>,
    pub span: Span,
}

#[derive(Clone, Copy)]
enum Export<'a> {
    Binding(BindingId),
    Import(Import<'a>),
}

#[derive(Default)]
pub struct Interface<'a> {
    pub requests: Vec<Request<'a>>,
    pub imports: FxHashMap<BindingId, Import<'a>>,
    exports: BTreeMap<&'a str, Export<'a>>,
    /// The requests of `export * from`.
    stars: Vec<usize>,
    /// The request of each `require` or `import()` of a literal, by the literal's span.
    pub calls: FxHashMap<Span, usize>,
    /// The variables that hold a `require` which the module made for itself.
    pub requirers: Vec<BindingId>,
    /// In a CommonJS module: the outermost strict functions and classes, in order.
    pub strict_code: Vec<Span>,
    /// Whether it names the global object, and so may add to it.
    pub uses_global_object: bool,
    pub first_decorator: Option<Span>,
    /// Whether its own code awaits.
    pub has_await: bool,
    /// The undeclared names that sloppy code assigns to.
    pub implicit_globals: Vec<&'a str>,
    /// The names that it assigns to, undeclared or as members of the global object.
    pub assigned_globals: Vec<&'a str>,
    /// A script's variables and functions that some code could find on the global object.
    pub global_properties: Vec<BindingId>,
    /// Whether it spells the name of `arguments.callee`.
    pub names_callee: bool,
}

/// The names that a declaration binds.
pub fn declared_names<'a>(declaration: &'a Declaration<'a>) -> Vec<&'a BindingIdentifier<'a>> {
    match declaration {
        Declaration::VariableDeclaration(variables) => {
            variables.declarations.iter().flat_map(|it| it.id.get_binding_identifiers()).collect()
        }
        _ => declaration.id().into_iter().collect(),
    }
}

impl<'a> Interface<'a> {
    pub fn of(program: &'a Program<'a>, scoping: &Scoping) -> Self {
        let mut interface = Self::default();
        for statement in &program.body {
            interface.add(statement, scoping);
        }
        interface
    }

    pub fn exported_bindings(&self) -> impl Iterator<Item = BindingId> {
        self.exports.values().filter_map(|export| match export {
            Export::Binding(binding) => Some(*binding),
            Export::Import(_) => None,
        })
    }

    /// What it imports, for itself or to export again.
    pub fn all_imports(&self) -> impl Iterator<Item = Import<'a>> {
        let passed_on = self.exports.values().filter_map(|export| match export {
            Export::Import(import) => Some(*import),
            Export::Binding(_) => None,
        });
        self.imports.values().copied().chain(passed_on)
    }

    /// Replaces the exports by every top-level name, as a REPL's input has them.
    pub fn export_top_level(&mut self, scoping: &Scoping, allocator: &'a Allocator) {
        let names = scoping.get_bindings(scoping.root_scope_id()).iter();
        let export = |symbol| Export::Binding(BindingId::of_symbol(symbol));
        self.exports =
            names.map(|(name, &symbol)| (allocator.alloc_str(name), export(symbol))).collect();
    }

    pub fn exported_names(&self) -> impl Iterator<Item = (&'a str, BindingId)> {
        self.exports.keys().filter_map(|&name| Some((name, self.exported_as(name)?)))
    }

    pub fn exported_as(&self, name: &str) -> Option<BindingId> {
        match self.exports.get(name)? {
            Export::Binding(binding) => Some(*binding),
            Export::Import(_) => None,
        }
    }

    fn request(&mut self, source: &StringLiteral<'a>, is_for_types: bool) -> usize {
        let specifier = source.value.as_str();
        self.requests.push(Request {
            specifier,
            span: source.span,
            is_for_types,
            style: Style::Declaration,
        });
        self.requests.len() - 1
    }

    fn add(&mut self, statement: &'a Statement<'a>, scoping: &Scoping) {
        match statement {
            Statement::ImportDeclaration(import) if import.import_kind.is_value() => {
                self.add_import(import, scoping);
            }
            Statement::ExportDeclaration(export) => {
                for name in declared_names(&export.declaration) {
                    self.exports.insert(name.name.as_str(), Export::Binding(BindingId::of(name)));
                }
            }
            Statement::ExportNamedDeclaration(export) if export.export_kind.is_value() => {
                for specifier in export.specifiers.iter().filter(|it| it.export_kind.is_value()) {
                    if let ModuleExportName::IdentifierReference(local) = &specifier.local
                        && let Some(binding) = BindingId::named_by(local, scoping)
                    {
                        let name = specifier.exported.name().as_str();
                        self.exports.insert(name, Export::Binding(binding));
                    }
                }
            }
            Statement::ExportFromDeclaration(export) if export.export_kind.is_value() => {
                let request = self.request(&export.source, false);
                for specifier in export.specifiers.iter().filter(|it| it.export_kind.is_value()) {
                    let name = Some(specifier.local.name().as_str());
                    let import = Import { request, name, span: specifier.span };
                    self.exports.insert(specifier.exported.name().as_str(), Export::Import(import));
                }
            }
            Statement::ExportAllDeclaration(export) if export.export_kind.is_value() => {
                let request = self.request(&export.source, false);
                if let Some(exported) = &export.exported {
                    let import = Import { request, name: None, span: export.span };
                    self.exports.insert(exported.name().as_str(), Export::Import(import));
                } else {
                    self.stars.push(request);
                }
            }
            Statement::ExportDefaultDeclaration(export) => {
                let name = match &export.declaration {
                    ExportDefaultDeclarationKind::TSInterfaceDeclaration(_) => return,
                    ExportDefaultDeclarationKind::FunctionDeclaration(it) => it.id.as_ref(),
                    ExportDefaultDeclarationKind::ClassDeclaration(it) => it.id.as_ref(),
                    _ => None,
                };
                let binding = name.map_or(BindingId::DEFAULT_EXPORT, BindingId::of);
                self.exports.insert("default", Export::Binding(binding));
            }
            _ => {}
        }
    }

    fn add_import(&mut self, import: &'a ImportDeclaration<'a>, scoping: &Scoping) {
        let specifiers = import.specifiers.as_ref().map_or(&[][..], |list| list);
        let is_used = |specifier: &ImportDeclarationSpecifier| {
            scoping.get_resolved_references(specifier.local().symbol_id()).any(|it| it.is_value())
        };
        let is_for_types = !specifiers.is_empty() && !specifiers.iter().any(is_used);
        let request = self.request(&import.source, is_for_types);
        for specifier in specifiers {
            let name = match specifier {
                ImportDeclarationSpecifier::ImportSpecifier(it) if it.import_kind.is_type() => {
                    continue;
                }
                ImportDeclarationSpecifier::ImportSpecifier(it) => {
                    Some(it.imported.name().as_str())
                }
                ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => Some("default"),
                ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => None,
            };
            let local = specifier.local();
            self.imports.insert(BindingId::of(local), Import { request, name, span: local.span });
        }
    }
}

#[derive(Clone)]
pub enum Resolution<'a> {
    Binding(Rc<Module<'a>>, BindingId),
    Namespace(Rc<Module<'a>>),
    /// A property of a package's default export, or of `module.exports`.
    Property(Rc<Module<'a>>, &'a str),
    /// The way leads through a module that could not be loaded, which is reported already.
    Broken,
}

impl Resolution<'_> {
    fn identity(&self) -> Option<(FileId, Option<BindingId>)> {
        match self {
            Self::Binding(module, binding) => Some((module.file, Some(*binding))),
            Self::Namespace(module) | Self::Property(module, _) => Some((module.file, None)),
            Self::Broken => None,
        }
    }
}

type Visited<'n> = FxHashSet<(FileId, &'n str)>;

/// Follows imports to their ends. Each gives `None` for a name that is absent, ambiguous or a type.
pub trait Linker<'a>: Sized {
    fn requested(&mut self, module: &Module<'a>, request: usize) -> Option<Rc<Module<'a>>>;

    /// Whether the module's default export has this property, which is then an export too.
    fn has_property(&mut self, _module: &Rc<Module<'a>>, _name: &str) -> bool {
        false
    }

    fn resolve_import(
        &mut self,
        module: &Module<'a>,
        import: Import<'a>,
    ) -> Option<Resolution<'a>> {
        follow_import(self, module, import, &mut Visited::default())
    }

    fn resolve_export(&mut self, module: &Rc<Module<'a>>, name: &'a str) -> Option<Resolution<'a>> {
        follow_export(self, module, name, &mut Visited::default())
    }

    /// Every name that the module may export, sorted.
    fn export_names(&mut self, module: &Rc<Module<'a>>) -> BTreeSet<&'a str> {
        let mut names = BTreeSet::new();
        let mut seen = FxHashSet::default();
        let mut pending = vec![module.clone()];
        while let Some(module) = pending.pop() {
            if seen.insert(module.file) {
                names.extend(module.interface.exports.keys());
                let stars = module.interface.stars.iter();
                pending.extend(stars.filter_map(|&request| self.requested(&module, request)));
            }
        }
        names
    }
}

fn follow_import<'a>(
    linker: &mut impl Linker<'a>,
    module: &Module<'a>,
    import: Import<'a>,
    visited: &mut Visited<'a>,
) -> Option<Resolution<'a>> {
    let Some(target) = linker.requested(module, import.request) else {
        return Some(Resolution::Broken);
    };
    match import.name {
        Some(name) => follow_export(linker, &target, name, visited),
        None => Some(Resolution::Namespace(target)),
    }
}

fn follow_export<'a>(
    linker: &mut impl Linker<'a>,
    module: &Rc<Module<'a>>,
    name: &'a str,
    visited: &mut Visited<'a>,
) -> Option<Resolution<'a>> {
    if !visited.insert((module.file, name)) {
        return None;
    }
    if !module.is_es_module() {
        return Some(Resolution::Property(module.clone(), name));
    }
    match module.interface.exports.get(name) {
        Some(&Export::Import(import)) => follow_import(linker, module, import, visited),
        Some(&Export::Binding(binding)) => match module.interface.imports.get(&binding) {
            Some(&import) => follow_import(linker, module, import, visited),
            None if module.bindings[binding].kind == Kind::Absent => None,
            None => Some(Resolution::Binding(module.clone(), binding)),
        },
        None if name == "default" => None,
        None if linker.has_property(module, name) => {
            Some(Resolution::Property(module.clone(), name))
        }
        None => {
            let found = module.interface.stars.iter().filter_map(|&request| {
                let import = Import { request, name: Some(name), span: Span::default() };
                follow_import(linker, module, import, visited)
            });
            // A CommonJS module answers to any name, so it comes last.
            let (guesses, found): (Vec<_>, Vec<_>) =
                found.partition(|it| matches!(it, Resolution::Property(..)));
            let Some(first) = found.first() else { return guesses.into_iter().next() };
            found.iter().all(|other| other.identity() == first.identity()).then(|| first.clone())
        }
    }
}
