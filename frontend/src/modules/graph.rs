//! Loads a program's modules, and orders them for evaluation.

use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use morph_nir::{Program, SourceFile};
use morph_sdk::Registry;
use morph_ssa::{FileId, Span};
use oxc_allocator::Allocator;
use oxc_span::SourceType;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Module, Parsed, parse};
use crate::Files;
use crate::diagnostic::{Diagnostic, Problem, Unsupported};

const EXTENSIONS: [&str; 6] = ["ts", "mts", "tsx", "js", "mjs", "jsx"];

/// What a request leads to.
#[derive(Clone, Copy)]
pub enum Dependency {
    File(FileId),
    /// An index into the registry's modules.
    Package(usize),
}

#[derive(Default)]
pub struct Graph<'a> {
    /// In order of evaluation. Modules that could not be loaded are left out.
    pub modules: Vec<Rc<Module<'a>>>,
    positions: FxHashMap<FileId, usize>,
    /// The file behind each request of each module.
    dependencies: FxHashMap<FileId, Vec<Option<Dependency>>>,
}

impl<'a> Graph<'a> {
    pub fn load(
        entry: &Path,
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
            graph: Self::default(),
        };
        let canonical = files.canonical(entry).unwrap_or_else(|| entry.to_owned());
        loader.load(canonical, entry.to_owned(), None);
        let Loader { finished, mut graph, .. } = loader;
        let exposed = graph.exposed_early();
        for parsed in finished {
            let is_exposed = exposed.contains(&parsed.file);
            graph.modules.push(Rc::new(Module::of_program(parsed, &mut program.keys, is_exposed)));
        }
        graph
    }

    /// Whether code of `importer` may run before `exporter` has finished.
    pub fn may_precede(&self, importer: &Module, exporter: &Module) -> bool {
        let is_earlier = self.positions.get(&importer.file) <= self.positions.get(&exporter.file);
        exporter.is_exposed_early && (importer.is_exposed_early || is_earlier)
    }

    fn dependencies_of(&self, file: FileId) -> impl Iterator<Item = FileId> {
        self.dependencies[&file].iter().flatten().filter_map(|dependency| match dependency {
            Dependency::File(file) => Some(*file),
            Dependency::Package(_) => None,
        })
    }

    /// The modules that a cycle lets some module reach before they have run.
    fn exposed_early(&self) -> FxHashSet<FileId> {
        let mut first_importer = usize::MAX;
        let mut pending = Vec::new();
        for (&file, &position) in &self.positions {
            for later in self.dependencies_of(file).filter(|it| self.positions[it] >= position) {
                first_importer = first_importer.min(position);
                pending.push(later);
            }
        }
        let mut reached = FxHashSet::default();
        while let Some(file) = pending.pop() {
            if reached.insert(file) {
                pending.extend(self.dependencies_of(file));
            }
        }
        reached.retain(|file| self.positions[file] >= first_importer);
        reached
    }

    pub fn dependency(&self, module: &Module, request: usize) -> Option<Dependency> {
        self.dependencies.get(&module.file)?[request]
    }

    pub fn module(&self, file: FileId) -> Rc<Module<'a>> {
        self.modules[self.positions[&file]].clone()
    }
}

struct Loader<'a, 's> {
    files: &'s dyn Files,
    registry: &'s Registry,
    allocator: &'a Allocator,
    program: &'s mut Program,
    diagnostics: &'s mut Vec<Diagnostic>,
    seen: FxHashMap<PathBuf, Option<FileId>>,
    finished: Vec<Parsed<'a>>,
    graph: Graph<'a>,
}

impl<'a> Loader<'a, '_> {
    /// `shown` is the path as diagnostics give it: relative, if the entry's was.
    fn load(&mut self, path: PathBuf, shown: PathBuf, origin: Option<Span>) -> Option<FileId> {
        if let Some(&file) = self.seen.get(&path) {
            return file;
        }
        let parsed = self.read(&path, shown.display().to_string(), origin);
        self.seen.insert(path.clone(), parsed.as_ref().ok().map(|parsed| parsed.file));
        let parsed = parsed.map_err(|found| self.diagnostics.extend(found)).ok()?;
        let file = parsed.file;
        let mut dependencies = Vec::new();
        for request in &parsed.interface.requests {
            let origin = Some(Span { file, start: request.span.start, end: request.span.end });
            let name = format!("node:{}", request.specifier.trim_start_matches("node:"));
            if let Some(index) = self.registry.modules.get_index_of(&name) {
                dependencies.push(Some(Dependency::Package(index)));
                continue;
            }
            let found = match self.registry.missing.contains(&name) {
                true => Err(Problem::MissingApi(name)),
                false => self.find(&path, request.specifier),
            };
            dependencies.push(match found {
                Ok((found, relative)) => {
                    self.load(found, beside(&shown, &relative), origin).map(Dependency::File)
                }
                Err(_) if request.is_for_types => None,
                Err(problem) => {
                    self.diagnostics.push(problem.with_span(origin));
                    None
                }
            });
        }
        self.graph.dependencies.insert(file, dependencies);
        self.graph.positions.insert(file, self.finished.len());
        self.finished.push(parsed);
        Some(file)
    }

    fn read(
        &mut self,
        path: &Path,
        shown: String,
        origin: Option<Span>,
    ) -> Result<Parsed<'a>, Vec<Diagnostic>> {
        let refuse = |problem: Problem| vec![problem.with_span(origin)];
        let bytes = self.files.read(path).map_err(|error| {
            refuse(Problem::Unreadable { path: shown.clone(), reason: error.to_string() })
        })?;
        let language = match path.extension().and_then(|extension| extension.to_str()) {
            Some("ts" | "mts") | None => SourceType::ts(),
            Some("tsx") => SourceType::tsx(),
            Some("js" | "mjs" | "jsx") => SourceType::jsx(),
            Some("cjs" | "cts") => return Err(refuse(Problem::Unsupported(Unsupported::CommonJs))),
            Some(_) => return Err(refuse(Problem::NotSource { path: shown })),
        };
        match str::from_utf8(&bytes) {
            Ok(text) => {
                let text = text.strip_prefix('\u{FEFF}').unwrap_or(text);
                parse(self.allocator, self.program, shown, text, language)
            }
            Err(error) => {
                let text = String::from_utf8_lossy(&bytes).into();
                let file = self.program.files.alloc(SourceFile { path: shown.clone(), text });
                let position = oxc_span::Span::empty(error.valid_up_to() as u32);
                Err(vec![Problem::NotUtf8 { path: shown }.at(file, position)])
            }
        }
    }

    /// The file that a specifier names: its canonical path, and its path from the importer.
    fn find(&self, importer: &Path, specifier: &str) -> Result<(PathBuf, PathBuf), Problem> {
        let is_path = matches!(specifier.split('/').next(), Some("." | ".." | ""));
        if !is_path || specifier.is_empty() {
            return Err(Problem::NotRelative(specifier.to_owned()));
        }
        let existing = |relative: String| {
            let relative = PathBuf::from(relative);
            Some((self.files.canonical(&beside(importer, &relative))?, relative))
        };
        candidates(specifier)
            .find_map(existing)
            .ok_or_else(|| Problem::ModuleNotFound(specifier.to_owned()))
    }
}

fn candidates(specifier: &str) -> impl Iterator<Item = String> {
    let sources = [(".js", ".ts"), (".js", ".tsx"), (".mjs", ".mts"), (".jsx", ".tsx")];
    let compiled = sources.into_iter().filter_map(move |(output, source)| {
        specifier.strip_suffix(output).map(|stem| format!("{stem}{source}"))
    });
    let extended = EXTENSIONS.map(|extension| format!("{specifier}.{extension}"));
    let indexed = EXTENSIONS.map(|extension| format!("{specifier}/index.{extension}"));
    [specifier.to_owned()].into_iter().chain(compiled).chain(extended).chain(indexed)
}

/// The path that `relative` names from the folder of `file`.
pub fn beside(file: &Path, relative: &Path) -> PathBuf {
    let mut path = file.parent().map(Path::to_owned).unwrap_or_default();
    for component in relative.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if path.file_name().is_some() => _ = path.pop(),
            _ => path.push(component),
        }
    }
    path
}
