//! Why a program is refused, and the wording of each reason.

use morph_nir::Program;
use morph_ssa::{FileId, Span};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub code: &'static str,
    pub title: String,
    pub span: Option<Span>,
    pub label: String,
    pub hint: String,
    /// The program is compiled all the same, and throws if it gets there.
    pub is_warning: bool,
}

/// Syntax that parses, and that Morph does not compile.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Unsupported {
    LegacyDecorator,
    DecoratedPrivateAccessor,
    DirectEval,
    ComputedSpecifier,
    ImportOptions,
    Jsx,
    CommonJs,
    NonStandard,
}

#[derive(Clone, Debug)]
pub(crate) enum Problem {
    Unreadable {
        path: String,
        reason: String,
    },
    NotUtf8 {
        path: String,
    },
    Syntax {
        message: String,
        label: Option<String>,
        help: Option<String>,
    },
    TooDeep,
    ModuleNotFound(String),
    Unresolved {
        specifier: String,
        reason: String,
    },
    NotSource {
        path: String,
    },
    MissingExport {
        name: String,
        specifier: String,
    },
    Unsupported(Unsupported),
    MissingApi(String),
    /// With the reason.
    UntypedExport(String),
    /// With the annotation.
    Contradiction(String),
    /// A fault in a package's source or manifest.
    Package(String),
    Internal(String),
}

impl Unsupported {
    /// Its code, its name and the way out.
    fn wording(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::LegacyDecorator => (
                "E0201",
                "an experimental decorator",
                "write standard decorators, without `experimentalDecorators` and not on parameters",
            ),
            Self::DecoratedPrivateAccessor => (
                "E0202",
                "a decorator on a private `accessor`",
                "decorate a private field, getter or setter",
            ),
            Self::DirectEval => {
                ("E0204", "`eval`", "a compiled program cannot compile: write a function instead")
            }
            Self::ComputedSpecifier => {
                ("E0205", "a computed module name", "write a string literal for each module")
            }
            Self::ImportOptions => (
                "E0207",
                "an import's phase or attribute",
                "leave it out: only `type: \"json\"` is known",
            ),
            Self::Jsx => ("E0209", "JSX", "call the element factory yourself"),
            Self::CommonJs => {
                ("E0210", "CommonJS in an ES module", "use `import` and `export` declarations")
            }
            Self::NonStandard => ("E0211", "this syntax", "write standard, strict JavaScript"),
        }
    }
}

impl Problem {
    pub fn at(self, file: FileId, span: oxc_span::Span) -> Diagnostic {
        self.with_span(Some(Span { file, start: span.start, end: span.end }))
    }

    pub fn with_span(self, span: Option<Span>) -> Diagnostic {
        let say = |code, title: &str, label: &str, hint: &str| Diagnostic {
            code,
            title: title.to_owned(),
            span,
            label: label.to_owned(),
            hint: hint.to_owned(),
            is_warning: false,
        };
        match self {
            Self::Unreadable { path, reason } => say(
                "E0001",
                &format!("cannot read `{path}`: {reason}"),
                "imported here",
                "check the path and its permissions",
            ),
            Self::NotUtf8 { path } => say(
                "E0002",
                &format!("`{path}` is not UTF-8 text"),
                "the first byte that is not UTF-8",
                "save the file as UTF-8",
            ),
            Self::Syntax { message, label, help } => say(
                "E0003",
                &message,
                label.as_deref().unwrap_or("here"),
                help.as_deref().unwrap_or("correct the syntax"),
            ),
            Self::TooDeep => say(
                "E0004",
                "the code is nested too deeply",
                "the limit is reached here",
                "move the inner parts into variables or functions",
            ),
            Self::ModuleNotFound(specifier) => say(
                "E0101",
                &format!("cannot find the module `{specifier}`"),
                "no such file",
                "check the path, which is relative to the importing file, or install the package",
            ),
            Self::Unresolved { specifier, reason } => say(
                "E0102",
                &format!("cannot import `{specifier}`: {reason}"),
                "imported here",
                "correct the specifier, or the file that the reason names",
            ),
            Self::NotSource { path } => say(
                "E0103",
                &format!("`{path}` is not a TypeScript or JavaScript module"),
                "imported here",
                "use a file that ends in .ts, .mts, .cts, .js, .mjs, .cjs or .json",
            ),
            Self::MissingExport { name, specifier } => say(
                "E0104",
                &format!("`{specifier}` exports no value named `{name}`"),
                "imported here",
                "export it there exactly once, or correct the name",
            ),
            Self::Unsupported(syntax) => {
                let (code, name, hint) = syntax.wording();
                say(code, &format!("{name} is not supported"), "used here", hint)
            }
            Self::MissingApi(name) => say(
                "E0301",
                &format!("`{name}` is not available in Morph"),
                "Node has it, and no package supplies it",
                "do without it, or write the part that you need yourself",
            ),
            Self::Contradiction(annotation) => say(
                "E0402",
                "this value contradicts its annotation",
                &format!("it is never a `{annotation}`"),
                "correct the value or the annotation; without `--type strict`, the program runs as in Node",
            ),
            Self::UntypedExport(reason) => say(
                "E0401",
                "this export has no signature in C++",
                &reason,
                "annotate it with numbers, booleans, strings, arrays, typed arrays, interfaces, \
                 classes, functions and promises, or do not export it",
            ),
            Self::Package(fault) => say(
                "E0901",
                &format!("fault in a package: {fault}"),
                "here",
                "correct the package; the program is not at fault",
            ),
            Self::Internal(fault) => say(
                "E0902",
                &format!("internal error in the frontend: {fault}"),
                "while lowering this",
                "this is a bug in Morph: please report it with the program",
            ),
        }
    }
}

impl Diagnostic {
    pub(crate) fn into_warning(self) -> Self {
        let hint = "the program throws an error if it gets here".to_owned();
        Self { hint, is_warning: true, ..self }
    }

    /// `path:line: title`.
    pub(crate) fn summary(&self, program: &Program) -> String {
        let Some(span) = self.span else { return self.title.clone() };
        let file = &program.files[span.file];
        let before = file.text.bytes().take(span.start as usize);
        let line = before.filter(|&byte| byte == b'\n').count() + 1;
        format!("{}:{line}: {}", file.path, self.title)
    }
}

/// By position, and each once: a `finally` block is lowered once for each way out of its `try`.
pub(crate) fn in_order(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    diagnostics.sort_by_key(|found| (found.span.map(|span| (span.file, span.start)), found.code));
    diagnostics.dedup();
    diagnostics
}
