//! What code asks of the module system: `require`, `import()`, `import.meta` and `import x = ...`.

use morph_abi::attribute;
use morph_nir::{Constant, Definition};
use morph_ssa::ValueId;
use oxc_ast::ast::{
    Argument, CallExpression, ImportDeclaration, ImportExpression, TSImportEqualsDeclaration,
    TSModuleReference,
};
use oxc_span::{GetSpan, Span};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::Lowerer;
use super::deferred::Part;
use super::names::Place;
use super::objects::{Name, PendingObject};
use crate::bindings::{BindingId, Storage};
use crate::diagnostic::{Problem, Unsupported};
use crate::members::alias_path;
use crate::modules::{Dependency, Linker};

/// What the path of a file's URL spells with a percent sign.
const ESCAPED_IN_URL: &AsciiSet = &{
    let (mut set, mut rest) = (CONTROLS.add(b' '), b"\"#%<>?[\\]^`{|}~".as_slice());
    while let [byte, others @ ..] = rest {
        (set, rest) = (set.add(*byte), others);
    }
    set
};

impl<'a> Lowerer<'a, '_> {
    pub(super) fn file_name(&mut self) -> ValueId {
        self.string(&self.module.origin.path.display().to_string())
    }

    pub(super) fn folder_name(&mut self) -> ValueId {
        let path = &self.module.origin.path;
        self.string(&path.parent().unwrap_or(path).display().to_string())
    }

    pub(super) fn import_meta(&mut self) -> ValueId {
        let path = self.module.origin.path.display().to_string();
        let url = format!("file://{}", utf8_percent_encode(&path, ESCAPED_IN_URL));
        let fields = [
            ("dirname", self.folder_name()),
            ("filename", self.file_name()),
            ("main", self.boolean(self.graph.entry == Some(self.module.file))),
            ("url", self.string(&url)),
        ];
        let mut pending = PendingObject::new(self.constant(Constant::Null));
        for (name, value) in fields {
            let name = Name::Known(self.key(name));
            self.add_property(&mut pending, name, Definition::Data, value, attribute::PLAIN);
        }
        self.create(&mut pending)
    }

    pub(super) fn check_import(&mut self, import: &ImportDeclaration) {
        let mut attributes = import.with_clause.iter().flat_map(|clause| &clause.with_entries);
        let is_known =
            attributes.all(|it| it.key.as_arena_str() == "type" && it.value.value == "json");
        if import.import_kind.is_value() && (import.phase.is_some() || !is_known) {
            self.unsupported(Unsupported::ImportOptions, import.span);
        }
    }

    /// Throws where a module is asked for that cannot be had.
    fn unavailable(&mut self, problem: &Problem, literal: Span, code: &str) -> ValueId {
        let diagnostic = problem.clone().at(self.module.file, literal);
        let Problem::ModuleNotFound(specifier) = problem else {
            return self.block_here(diagnostic);
        };
        // Node throws here too, and programs catch that to make a module optional.
        self.diagnostics.push(diagnostic.into_warning());
        let operands = [self.string(specifier), self.string(code)];
        self.operation("throw_module_not_found", &operands)
    }

    pub(super) fn require_call(&mut self, call: &'a CallExpression<'a>) -> ValueId {
        let source = call.arguments.first().and_then(Argument::as_expression);
        self.require_module(source.map_or(call.span, GetSpan::span))
    }

    fn require_module(&mut self, literal: Span) -> ValueId {
        let (importer, graph) = (self.module.clone(), self.graph);
        let Some(&request) = importer.interface.calls.get(&literal) else {
            return self.unsupported(Unsupported::ComputedSpecifier, self.span);
        };
        if let Some(Dependency::Unavailable(problem)) = graph.dependency(&importer, request) {
            // Code that catches the error has a way to do without. Other code may never use the module.
            let is_excused =
                importer.origin.is_dependency() && self.frame.builder.handler.is_none();
            if is_excused && matches!(problem, Problem::MissingApi(_)) {
                return self
                    .stand_in("unavailable_module", problem.clone().at(importer.file, literal));
            }
            return self.unavailable(problem, literal, "MODULE_NOT_FOUND");
        }
        let Some(module) = self.requested(&importer, request) else { return self.undefined() };
        if module.is_built_in() {
            let place = match self.resolve_export(&module, "default") {
                Some(default) => self.linked_place(default),
                None => Place::Namespace(module),
            };
            return self.read_place(place);
        }
        if module.is_es_module() {
            let record = self.part(&module, Part::Starter);
            self.operation("module_require", &[record]);
            return self.part(&module, Part::Required);
        }
        self.start_commonjs(&module);
        self.current_exports(&module)
    }

    pub(super) fn import_call(&mut self, call: &'a ImportExpression<'a>) -> ValueId {
        if call.phase.is_some() {
            return self.unsupported(Unsupported::ImportOptions, call.span);
        }
        let (importer, graph, literal) = (self.module.clone(), self.graph, call.source.span());
        self.effect(&call.source);
        call.options.iter().for_each(|options| self.effect(options));
        let request = importer.interface.calls.get(&literal).copied();
        let dependency = request.and_then(|request| graph.dependency(&importer, request));
        let module = request.and_then(|request| self.requested(&importer, request));
        let record = match &module {
            Some(module) if module.is_es_module() && !module.is_built_in() => {
                self.part(module, Part::Starter)
            }
            _ => self.undefined(),
        };
        let finish = self.thunk(false, |this| {
            let namespace = match (module, dependency) {
                (Some(module), _) => {
                    if !module.is_es_module() {
                        this.start_commonjs(&module);
                    }
                    this.namespace_object(module)
                }
                (_, Some(Dependency::Unavailable(problem))) => {
                    this.unavailable(problem, literal, "ERR_MODULE_NOT_FOUND")
                }
                _ if request.is_some() => this.undefined(),
                _ => this.unsupported(Unsupported::ComputedSpecifier, call.span),
            };
            this.complete(Some(namespace));
        });
        self.operation("module_import", &[record, finish])
    }

    /// An alias that nothing reads may name a type, so it is not evaluated.
    pub(super) fn import_alias(&mut self, import: &'a TSImportEqualsDeclaration<'a>) {
        let id = BindingId::of(&import.id);
        let binding = &self.module.bindings[id];
        if import.import_kind.is_type() || !binding.is_used && binding.storage != Storage::Global {
            return;
        }
        let value = match (&import.module_reference, alias_path(&import.module_reference)) {
            (TSModuleReference::ExternalModuleReference(it), _) => {
                self.require_module(it.expression.span)
            }
            (_, Some((root, names))) => match self.place(root) {
                Place::Undeclared(_) => self.undefined(),
                place => {
                    let root = self.read_place(place);
                    names.into_iter().fold(root, |owner, name| self.get(owner, name))
                }
            },
            (_, None) => self.unsupported(Unsupported::NonStandard, import.span),
        };
        self.initialize(id, value);
    }
}
