//! A program's modules: the order in which they run, and what each must provide to the others.

use std::collections::BTreeSet;
use std::path::Path;
use std::rc::Rc;

use morph_nir::Program;
use morph_sdk::Registry;
use morph_ssa::FileId;
use oxc_allocator::Allocator;
use rustc_hash::{FxHashMap, FxHashSet};

use super::loader::{Loaded, Loader};
use super::{Format, Module};
use crate::diagnostic::{Diagnostic, Problem};
use crate::{Files, Style};

/// What a request leads to.
#[derive(Clone)]
pub enum Dependency {
    File(FileId),
    /// An index into the registry's modules.
    Package(usize),
    Unavailable(Problem),
}

/// How other modules use one.
#[derive(Clone, Default)]
pub struct Demand<'a> {
    pub is_requested: bool,
    pub is_required: bool,
    pub needs_namespace: bool,
    /// The names that declarations import.
    pub names: BTreeSet<&'a str>,
}

#[derive(Default)]
pub struct Graph<'a> {
    /// In order of evaluation, as far as declarations decide it. Modules that could not be loaded
    /// are left out.
    pub modules: Vec<Rc<Module<'a>>>,
    pub entry: Option<FileId>,
    /// The undeclared names that sloppy code assigns to.
    pub implicit_globals: FxHashSet<&'a str>,
    pub assigned_globals: FxHashSet<&'a str>,
    pub uses_global_object: bool,
    positions: FxHashMap<FileId, usize>,
    /// By module and request.
    dependencies: FxHashMap<FileId, Vec<Option<Dependency>>>,
    /// The files that each module's declarations name.
    imports: FxHashMap<FileId, Vec<FileId>>,
    first_importers: FxHashMap<FileId, FileId>,
    demands: FxHashMap<FileId, Demand<'a>>,
    /// The modules that run when asked to, and not at a fixed point of the entry function.
    deferred: FxHashSet<FileId>,
}

impl<'a> Graph<'a> {
    /// With `is_input`, the entry is a REPL's input, which waits for each module in turn.
    pub fn load(
        entry: &Path,
        is_input: bool,
        files: &dyn Files,
        registry: &Registry,
        allocator: &'a Allocator,
        program: &mut Program,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut loader = Loader {
            files,
            registry,
            allocator,
            program,
            diagnostics,
            seen: FxHashMap::default(),
            finished: Vec::new(),
            calls: Default::default(),
        };
        let mut graph = Self { entry: loader.load_all(entry), ..Self::default() };
        let finished = loader.finished;
        let mut deferred = Vec::new();
        for loaded in &finished {
            graph.add(loaded, &mut deferred);
        }
        // Modules that wait for one another take turns, which the entry function cannot express.
        let waits = |it: &Loaded| it.parsed.interface.has_await && it.importer.is_some();
        if !is_input && finished.iter().any(waits) {
            deferred.extend(graph.entry);
        }
        graph.deferred = graph.reach(deferred);
        let exposed = graph.exposed_early();
        for Loaded { parsed, origin, .. } in finished {
            let is_exposed = origin.format == Format::Module && exposed.contains(&parsed.file);
            let mode =
                if origin.is_dependency() { crate::TypeMode::Infer } else { files.type_mode() };
            let module = Module::of_program(parsed, &mut program.keys, is_exposed, Some(mode));
            graph.modules.push(Rc::new(Module { origin, ..module }));
        }
        graph
    }

    /// Adds to `deferred` what this module shows to be so.
    fn add(&mut self, loaded: &Loaded<'a>, deferred: &mut Vec<FileId>) {
        let Loaded { parsed, origin, importer, dependencies } = loaded;
        let (file, interface) = (parsed.file, &parsed.interface);
        self.positions.insert(file, self.positions.len());
        self.first_importers.extend(importer.map(|importer| (file, importer)));
        self.implicit_globals.extend(&interface.implicit_globals);
        self.assigned_globals.extend(&interface.assigned_globals);
        self.uses_global_object |= interface.uses_global_object;
        if origin.format != Format::Module {
            deferred.push(file);
        }
        let imports = self.imports.entry(file).or_default();
        for (request, dependency) in interface.requests.iter().zip(dependencies) {
            let &Some(Dependency::File(target)) = dependency else { continue };
            let demand = self.demands.entry(target).or_default();
            demand.is_requested = true;
            demand.is_required |= request.style == Style::Require;
            demand.needs_namespace |= request.style == Style::ImportCall;
            match request.style {
                Style::Declaration => imports.push(target),
                Style::ImportCall | Style::Require => deferred.push(target),
            }
        }
        for import in interface.all_imports() {
            let Some(Dependency::File(target)) = dependencies[import.request] else { continue };
            let demand = self.demands.entry(target).or_default();
            demand.names.extend(import.name);
            demand.needs_namespace |= import.name.is_none();
        }
        self.dependencies.insert(file, dependencies.clone());
    }

    /// Whether code of `importer` may run before `exporter` has finished.
    pub fn may_precede(&self, importer: &Module, exporter: &Module) -> bool {
        let is_earlier = self.positions.get(&importer.file) <= self.positions.get(&exporter.file);
        exporter.is_exposed_early
            && (importer.is_exposed_early || is_earlier || self.is_deferred(exporter))
    }

    /// These modules, and all that their declarations lead to.
    fn reach(&self, mut pending: Vec<FileId>) -> FxHashSet<FileId> {
        let mut reached = FxHashSet::default();
        while let Some(file) = pending.pop() {
            if reached.insert(file) {
                pending.extend(&self.imports[&file]);
            }
        }
        reached
    }

    /// The modules that a cycle lets some module reach before they have run.
    fn exposed_early(&self) -> FxHashSet<FileId> {
        let mut first_importer = usize::MAX;
        let mut pending = Vec::new();
        for (file, &position) in &self.positions {
            for &later in self.imports[file].iter().filter(|it| self.positions[it] >= position) {
                first_importer = first_importer.min(position);
                pending.push(later);
            }
        }
        let mut reached = self.reach(pending);
        reached
            .retain(|file| self.positions[file] >= first_importer || self.deferred.contains(file));
        reached
    }

    pub fn dependency(&self, module: &Module, request: usize) -> Option<&Dependency> {
        self.dependencies.get(&module.file)?[request].as_ref()
    }

    pub fn module(&self, file: FileId) -> Rc<Module<'a>> {
        self.modules[self.positions[&file]].clone()
    }

    pub fn replace(&mut self, module: Module<'a>) {
        let position = self.positions[&module.file];
        self.modules[position] = Rc::new(module);
    }

    pub fn imports(&self, module: &Module) -> impl Iterator<Item = Rc<Module<'a>>> {
        self.imports[&module.file].iter().map(|&file| self.module(file))
    }

    pub fn demand(&self, module: &Module) -> Option<&Demand<'a>> {
        self.demands.get(&module.file)
    }

    /// Whether declarations alone lead to it from the entry.
    pub fn is_declared(&self, module: &Module) -> bool {
        self.reach(self.entry.into_iter().collect()).contains(&module.file)
    }

    pub fn is_deferred(&self, module: &Module) -> bool {
        self.deferred.contains(&module.file)
    }

    /// Whether the entry function itself must start this deferred module, at its position.
    pub fn is_started_by_entry(&self, module: &Module) -> bool {
        let importer = self.first_importers.get(&module.file);
        self.entry == Some(module.file) || importer.is_some_and(|it| !self.deferred.contains(it))
    }
}
