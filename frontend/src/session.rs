//! A program that grows by one input at a time, as in a REPL.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use morph_nir::{BodySource, GlobalId, Program};
use morph_sdk::Registry;
use morph_ssa::FileId;
use oxc_allocator::Allocator;
use oxc_parser::Parser;
use oxc_span::SourceType;
use rustc_hash::FxHashMap;

use crate::bindings::BindingId;
use crate::diagnostic::{self, Diagnostic};
use crate::lower::{self, Additions, Input, Part, Variables};
use crate::modules::{Graph, Module, parse, scan};
use crate::packages::Packages;
use crate::{Files, Refusal, Resolved, Style};

/// How diagnostics name what was typed. Its imports are relative to the current folder.
const TYPED: &str = "[input]";

/// Where the code of an input is.
#[derive(Clone, Copy)]
pub enum Source<'s> {
    Typed(&'s str),
    File(&'s Path),
}

/// What is left of an imported module once it has run.
#[derive(Clone)]
pub(crate) struct Evaluated {
    /// Parsing the same text again gives each binding the same id.
    text: Rc<str>,
    pub globals: Vec<(BindingId, GlobalId)>,
    pub parts: Vec<(Part<'static>, GlobalId)>,
    pub namespace: Option<GlobalId>,
}

/// What an input adds to the session, provided that it runs to its end.
pub struct Lowered {
    additions: Additions<'static>,
    paths: Vec<(FileId, PathBuf)>,
}

pub struct Session {
    program: Program,
    allocator: &'static Allocator,
    packages: Packages<'static>,
    variables: Variables,
    /// By canonical path.
    modules: FxHashMap<PathBuf, Evaluated>,
}

/// The disk, as an input sees it.
struct Overlay<'s> {
    disk: &'s dyn Files,
    source: Source<'s>,
    modules: &'s FxHashMap<PathBuf, Evaluated>,
}

impl Overlay<'_> {
    fn is_input(&self, path: &Path) -> bool {
        match self.source {
            Source::Typed(_) => path == Path::new(TYPED),
            Source::File(file) => self.disk.canonical(file).is_some_and(|found| found == path),
        }
    }
}

impl Files for Overlay<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match (self.source, self.modules.get(path)) {
            (Source::Typed(text), _) if self.is_input(path) => Ok(text.into()),
            (Source::File(_), _) if self.is_input(path) => self.disk.read(path),
            (_, Some(module)) => Ok(module.text.as_bytes().into()),
            (_, None) => self.disk.read(path),
        }
    }

    fn canonical(&self, path: &Path) -> Option<PathBuf> {
        if path == Path::new(TYPED) { None } else { self.disk.canonical(path) }
    }

    fn resolve(&self, importer: &Path, specifier: &str, style: Style) -> Resolved {
        self.disk.resolve(importer, specifier, style)
    }

    fn is_declared_module(&self, path: &Path) -> bool {
        self.is_input(path) || self.disk.is_declared_module(path)
    }

    fn has_legacy_decorators(&self, path: &Path) -> bool {
        self.disk.has_legacy_decorators(path)
    }
}

impl Session {
    /// Its syntax trees last until the process ends.
    pub fn new(registry: &'static Registry) -> Result<Self, Refusal> {
        let allocator = &*Box::leak(Box::default());
        let mut session = Self {
            program: Program::default(),
            allocator,
            packages: Packages::new(allocator, registry),
            variables: Variables::default(),
            modules: FxHashMap::default(),
        };
        let anchors = session.packages.evaluator(&mut session.program).anchors();
        session.program.anchors = anchors.map_err(|fault| session.refusal(vec![fault]))?;
        Ok(session)
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    /// What analysis takes.
    pub fn parts(&mut self) -> (&mut Program, &mut dyn BodySource) {
        (&mut self.program, &mut self.packages)
    }

    /// The names that inputs have bound, and the packages' globals.
    pub fn names(&self) -> BTreeSet<&str> {
        let supplied = self.packages.registry.globals.keys();
        supplied.chain(&self.variables.bound).map(String::as_str).collect()
    }

    fn refusal(&self, diagnostics: Vec<Diagnostic>) -> Refusal {
        let files = self.program.files.iter().map(|(_, file)| file.clone()).collect();
        Refusal { files, diagnostics: diagnostic::in_order(diagnostics) }
    }

    fn accept(&self, mut diagnostics: Vec<Diagnostic>) -> Result<(), Refusal> {
        diagnostics.retain(|found| !found.is_warning);
        if diagnostics.is_empty() { Ok(()) } else { Err(self.refusal(diagnostics)) }
    }

    /// Parses a file of the program again, as a module whose top-level names outlast it.
    fn as_input(
        &mut self,
        main: &Module,
        mode: crate::TypeMode,
    ) -> Result<Module<'static>, Refusal> {
        let (file, language) = (main.file, main.syntax.source_type);
        let source = self.program.files[file].clone();
        let parsed = parse(self.allocator, &mut self.program, source.path, &source.text, language);
        let mut parsed = parsed.map_err(|faults| self.refusal(faults))?;
        parsed.file = file;
        scan(&mut parsed);
        parsed.interface.export_top_level(&parsed.scoping, self.allocator);
        // Earlier inputs may call its functions at any time, as a cycle of imports might.
        let module = Module::of_program(parsed, &mut self.program.keys, true, Some(mode));
        Ok(Module { is_exposed_early: false, origin: main.origin.clone(), ..module })
    }

    /// Makes the program's entry run the input, after the modules that have not run yet.
    pub fn lower_input(&mut self, source: Source, disk: &dyn Files) -> Result<Lowered, Refusal> {
        let object = match source {
            Source::Typed(text) => as_object_literal(text),
            Source::File(_) => None,
        };
        let source = object.as_deref().map_or(source, Source::Typed);
        let entry = if let Source::File(path) = source { path } else { Path::new(TYPED) };
        let files = Overlay { disk, source, modules: &self.modules };
        let mut faults = Vec::new();
        let registry = self.packages.registry;
        let mut graph = Graph::load(
            entry,
            true,
            &files,
            registry,
            self.allocator,
            &mut self.program,
            &mut faults,
        );
        self.accept(faults)?;

        let main = graph.module(graph.entry.expect("an entry without faults is loaded"));
        let imported = graph.modules.iter().filter(|module| module.file != main.file);
        let paths: Vec<_> = imported.map(|it| (it.file, it.origin.path.clone())).collect();
        graph.replace(self.as_input(&main, files.type_mode())?);
        let earlier = |(file, path): &(_, PathBuf)| Some((*file, self.modules.get(path)?.clone()));
        let input = Input::new(main.file, &mut self.variables, paths.iter().filter_map(earlier));
        let (additions, faults) =
            lower::input(&mut self.program, &mut self.packages, &graph, input);
        self.accept(faults)?;
        Ok(Lowered { additions, paths })
    }

    /// Call it once the input has run to its end.
    pub fn commit(&mut self, Lowered { additions, paths }: Lowered) {
        for (file, path) in paths {
            let text = self.program.files[file].text.clone();
            let fresh = Evaluated { text, globals: Vec::new(), parts: Vec::new(), namespace: None };
            let module = self.modules.entry(path).or_insert(fresh);
            let own = additions.globals.iter().filter(|((owner, _), _)| *owner == file);
            module.globals = own.map(|(&(_, binding), &global)| (binding, global)).collect();
            for (&(_, part), &global) in additions.parts.iter().filter(|(key, _)| key.0 == file) {
                module.parts.retain(|(other, _)| *other != part);
                module.parts.push((part, global));
            }
            module.namespace = module.namespace.or(additions.namespaces.get(&file).copied());
        }
        for (name, global) in additions.aliases {
            self.variables.alias(&name, global);
        }
    }

    /// Makes the program's entry call an operation with the value of a path's first name, if there is
    /// one, and then the rest of its names.
    pub fn lower_operation(&mut self, name: &'static str, path: &[&str]) -> Result<(), Refusal> {
        let blank = parse(self.allocator, &mut self.program, TYPED.into(), "", SourceType::ts());
        let blank = blank.map_err(|faults| self.refusal(faults))?;
        let blank = Rc::new(Module::of_program(blank, &mut self.program.keys, false, None));
        let input = Input::new(blank.file, &mut self.variables, std::iter::empty());
        let (program, packages) = (&mut self.program, &mut self.packages);
        let faults = lower::operation_call(program, packages, blank, input, name, path);
        self.accept(faults)
    }
}

/// Where the parser's first complaint about the text starts and ends, if it has one.
fn first_fault(text: &str) -> Option<(usize, usize)> {
    if crate::modules::too_deep_to_parse(text).is_some() {
        return Some((0, 0));
    }
    let allocator = Allocator::default();
    let parsed = Parser::new(&allocator, text, SourceType::ts().with_module(true)).parse();
    let fault = parsed.diagnostics.errors().next()?;
    let spans = fault.labels.iter().map(|label| label.span());
    Some(spans.map(|span| (span.start as usize, span.end as usize)).max().unwrap_or_default())
}

/// As in Node's REPL, braces are an object where they can be one.
fn as_object_literal(text: &str) -> Option<String> {
    let is_braced = text.trim_start().starts_with('{') && !text.trim_end().ends_with(';');
    let wrapped = is_braced.then(|| format!("({text}\n)"))?;
    first_fault(&wrapped).is_none().then_some(wrapped)
}

/// Whether the text is the start of an input, which further lines may finish.
pub fn is_unfinished(text: &str) -> bool {
    let runs_out = |text: &str| {
        first_fault(text).is_some_and(|(start, end)| {
            let token = text.get(start..).unwrap_or_default();
            // A template, the rest of one, or a comment; or a string whose line ends in a backslash.
            let spans_lines = token.starts_with(['`', '}']) || token.starts_with("/*");
            token.trim().is_empty() || end >= text.len() && (spans_lines || text.ends_with("\\\n"))
        })
    };
    // The line break keeps a complete last token from reaching the end.
    let text = format!("{text}\n");
    if first_fault(&text).is_none() || as_object_literal(&text).is_some() {
        return false;
    }
    let is_open_object = || {
        let wrapped = format!("({text}");
        text.trim_start().starts_with('{') && runs_out(&wrapped)
    };
    runs_out(&text) || is_open_object()
}
