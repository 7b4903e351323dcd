//! Reads and parses every file that the entry leads to.

use std::collections::VecDeque;
use std::path::{Component, Path, PathBuf};

use morph_nir::{Program, SourceFile};
use morph_sdk::Registry;
use morph_ssa::{FileId, Span};
use oxc_allocator::Allocator;
use oxc_span::SourceType;
use rustc_hash::FxHashMap;

use super::interface::Request;
use super::parse::parse_json;
use super::scan::scan;
use super::stripping::without_types;
use super::{Dependency, Format, Origin, Parsed, parse};
use crate::diagnostic::{Diagnostic, Problem, Unsupported};
use crate::{Files, Resolved, Style};

pub struct Loaded<'a> {
    pub parsed: Parsed<'a>,
    pub origin: Origin,
    /// The module whose declaration led to it first.
    pub importer: Option<FileId>,
    /// By request.
    pub dependencies: Vec<Option<Dependency>>,
}

pub struct Loader<'a, 's> {
    pub files: &'s dyn Files,
    pub registry: &'s Registry,
    pub allocator: &'a Allocator,
    pub program: &'s mut Program,
    pub diagnostics: &'s mut Vec<Diagnostic>,
    pub seen: FxHashMap<PathBuf, Option<FileId>>,
    /// Each after those that it declares imports of, as far as cycles allow.
    pub finished: Vec<Loaded<'a>>,
    /// The calls that are yet to be followed: a position in `finished`, and a request.
    pub calls: VecDeque<(usize, usize)>,
}

impl<'a> Loader<'a, '_> {
    pub fn load_all(&mut self, entry: &Path) -> Option<FileId> {
        let canonical = self.files.canonical(entry).unwrap_or_else(|| entry.to_owned());
        let entry = self.load(canonical, entry.to_owned(), None, None);
        while let Some((position, index)) = self.calls.pop_front() {
            let Loaded { parsed, origin, .. } = &self.finished[position];
            let (file, request) = (parsed.file, parsed.interface.requests[index]);
            self.finished[position].dependencies[index] =
                self.follow(file, &origin.clone(), request);
        }
        entry
    }

    /// `shown` is the path as diagnostics give it: relative, if the entry's was.
    fn load(
        &mut self,
        path: PathBuf,
        shown: PathBuf,
        mention: Option<Span>,
        importer: Option<FileId>,
    ) -> Option<FileId> {
        if let Some(&file) = self.seen.get(&path) {
            return file;
        }
        let parsed = read_module(
            self.files,
            self.allocator,
            self.program,
            &path,
            shown.display().to_string(),
            mention,
        );
        self.seen.insert(path.clone(), parsed.as_ref().ok().map(|parsed| parsed.file));
        let mut parsed = parsed.map_err(|found| self.diagnostics.extend(found)).ok()?;
        scan(&mut parsed);
        if parsed.syntax.source_type.is_typescript() {
            self.program.stripped_texts.insert(parsed.file, without_types(parsed.syntax).into());
        }
        if let Some(span) = parsed.interface.first_decorator
            && self.files.has_legacy_decorators(&path)
        {
            let problem = Problem::Unsupported(Unsupported::LegacyDecorator);
            self.diagnostics.push(problem.at(parsed.file, span));
        }
        let format = match parsed.syntax.source_type {
            _ if is_json(&path) => Format::Json,
            language if language.is_module() => Format::Module,
            _ => Format::CommonJs,
        };
        let (file, origin) = (parsed.file, Origin { path, format });
        let mut dependencies = vec![None; parsed.interface.requests.len()];
        let mut calls = Vec::new();
        for (index, &request) in parsed.interface.requests.iter().enumerate() {
            match request.style {
                Style::Declaration => dependencies[index] = self.follow(file, &origin, request),
                Style::ImportCall | Style::Require => calls.push(index),
            }
        }
        self.calls.extend(calls.into_iter().map(|index| (self.finished.len(), index)));
        self.finished.push(Loaded { parsed, origin, importer, dependencies });
        Some(file)
    }

    fn follow(&mut self, file: FileId, origin: &Origin, request: Request) -> Option<Dependency> {
        let mention = Some(Span { file, start: request.span.start, end: request.span.end });
        let is_declaration = request.style == Style::Declaration;
        let specifier = request.specifier.to_owned();
        let problem = match self.files.resolve(&origin.path, request.specifier, request.style) {
            Resolved::File(found) => {
                let importer = Path::new(&self.program.files[file].path);
                let shown = beside(importer, &way_between(&origin.path, &found));
                if is_json(&found) || language(&found).is_some() {
                    let importer = is_declaration.then_some(file);
                    return self.load(found, shown, mention, importer).map(Dependency::File);
                }
                Problem::NotSource { path: shown.display().to_string() }
            }
            Resolved::BuiltIn(name) => match self.registry.modules.get_index_of(&name) {
                Some(index) => return Some(Dependency::Package(index)),
                None if self.registry.missing.contains(&name) => Problem::MissingApi(name),
                None => Problem::ModuleNotFound(specifier),
            },
            Resolved::Absent => Problem::ModuleNotFound(specifier),
            Resolved::Failed(_) if specifier.is_empty() => Problem::ModuleNotFound(specifier),
            Resolved::Failed(reason) => Problem::Unresolved { specifier, reason },
        };
        if is_declaration && !request.is_for_types {
            let is_excused = origin.is_dependency() && matches!(problem, Problem::MissingApi(_));
            let found = problem.clone().with_span(mention);
            self.diagnostics.push(if is_excused { found.into_warning() } else { found });
        }
        Some(Dependency::Unavailable(problem))
    }
}

/// Reads one file and parses it. `mention` is where another asks for it.
pub fn read_module<'a>(
    files: &dyn Files,
    allocator: &'a Allocator,
    program: &mut Program,
    path: &Path,
    shown: String,
    mention: Option<Span>,
) -> Result<Parsed<'a>, Vec<Diagnostic>> {
    let refuse = |problem: Problem| vec![problem.with_span(mention)];
    let bytes = files.read(path).map_err(|error| {
        refuse(Problem::Unreadable { path: shown.clone(), reason: error.to_string() })
    })?;
    let language = language(path);
    if language.is_none() && !is_json(path) {
        return Err(refuse(Problem::NotSource { path: shown }));
    }
    let text = str::from_utf8(&bytes).map_err(|error| {
        let text = String::from_utf8_lossy(&bytes).into();
        let file = program.files.alloc(SourceFile { path: shown.clone(), text });
        let position = oxc_span::Span::empty(error.valid_up_to() as u32);
        vec![Problem::NotUtf8 { path: shown.clone() }.at(file, position)]
    })?;
    let text = text.strip_prefix('\u{FEFF}').unwrap_or(text);
    let Some(language) = language else {
        return parse_json(allocator, program, shown, text);
    };
    let language = if mention.is_none() && files.entry_is_script() {
        language.with_script(true)
    } else {
        language.with_module(true).with_commonjs(!files.is_declared_module(path))
    };
    parse(allocator, program, shown, text, language)
}

fn is_json(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "json")
}

fn language(path: &Path) -> Option<SourceType> {
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("ts" | "mts" | "cts") | None => Some(SourceType::ts()),
        Some("tsx") => Some(SourceType::tsx()),
        Some("js" | "mjs" | "cjs" | "jsx") => Some(SourceType::jsx()),
        Some(_) => None,
    }
}

/// The relative path that names `target` from the folder of `file`.
fn way_between(file: &Path, target: &Path) -> PathBuf {
    let folder = file.parent().unwrap_or(file);
    let shared = folder.iter().zip(target).take_while(|(one, other)| one == other).count();
    let up = folder.iter().skip(shared).map(|_| Component::ParentDir.as_os_str());
    up.chain(target.iter().skip(shared)).collect()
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
