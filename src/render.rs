//! Turns an error into the text that the user reads.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use morph_frontend::Diagnostic;
use morph_nir::{Program, SourceFile};

use crate::Error;

pub fn render(error: &Error, coloured: bool) -> String {
    let renderer = if coloured { Renderer::styled() } else { Renderer::plain() };
    let Error::Refused(refusal) = error else {
        return renderer.render(&[excerpt(&wording(error), &[])]) + "\n";
    };
    let groups = refusal.diagnostics.iter().map(|each| excerpt(each, &refusal.files));
    groups.map(|group| renderer.render(&[group]) + "\n").collect::<Vec<_>>().join("\n")
}

/// For a refusal, only its first reason.
pub(crate) fn wording(error: &Error) -> Diagnostic {
    let (code, title, label, hint) = match error {
        Error::Refused(refusal) => return refusal.diagnostics[0].clone(),
        Error::OutputIsInput(path) => (
            "E0801",
            format!("the output `{}` is one of the program's sources", path.display()),
            String::new(),
            "name another file with `-o`",
        ),
        Error::Unwritable { path, cause } => (
            "E0802",
            format!("cannot write `{}`", path.display()),
            cause.to_string(),
            "name a file in a folder that you may write to, with `-o`",
        ),
        Error::Scratch(cause) => (
            "E0803",
            "cannot use a temporary file".to_owned(),
            cause.to_string(),
            "set `TMPDIR` to a folder that you may write to, and that has room",
        ),
        Error::CannotRun { program, cause } => (
            "E0804",
            format!("cannot run `{program}`"),
            cause.to_string(),
            "check that it may be executed, and that memory and processes are not limited too tightly",
        ),
        Error::LinkerMissing => (
            "E0805",
            "there is no linker: `cc` is not on the PATH".to_owned(),
            String::new(),
            "install a C toolchain; on Debian and Ubuntu, `apt install gcc libc6-dev`",
        ),
        Error::LinkFailed(output) => (
            "E0806",
            "the linker failed".to_owned(),
            output.clone(),
            "if `cc` can link a C program here, this is a bug in Morph: please report it",
        ),
        Error::PeerMissing(name) => (
            "E0807",
            format!("`{name}` is not on the PATH"),
            String::new(),
            "install it, or leave it out of `--peers`",
        ),
        Error::BenchmarksFailed(count) => (
            "E0808",
            format!("Morph has no valid time for {count} of the programs"),
            String::new(),
            "the report says what went wrong with each",
        ),
        Error::Package(error) => (
            "E0809",
            format!("the manifest `{}` is wrong", error.manifest),
            error.problem.to_string(),
            "correct it under `morphs/`, and rebuild Morph",
        ),
        Error::Cache { folder, cause } => (
            "E0810",
            match folder {
                Some(folder) => format!("cannot keep a build in `{}`", folder.display()),
                None => "there is no folder to keep a build in".to_owned(),
            },
            cause.to_string(),
            "set `XDG_CACHE_HOME` to a folder that you may write to, or use `--backend cranelift`",
        ),
        Error::CompilerMissing(program) => (
            "E0811",
            format!("there is no C++ compiler: `{program}` was not found"),
            String::new(),
            "install one, such as `g++` 12 or later, or name yours in `CXX`; the other backends need none",
        ),
        Error::CompilerFailed { program, output } => (
            "E0812",
            format!("`{program}` refused the C++"),
            output.clone(),
            "if it supports C++20 and `CXXFLAGS` is right, this is a bug in Morph: please report it",
        ),
        Error::Internal { phase, detail } => (
            "E0999",
            format!("internal error in {phase}"),
            detail.clone(),
            "this is a bug in Morph: please report it with the program; `--no-infer` may avoid it",
        ),
    };
    Diagnostic { code, title, span: None, label, hint: hint.to_owned(), is_warning: false }
}

pub(crate) fn warnings(warnings: &[Diagnostic], program: &Program) -> String {
    if warnings.is_empty() {
        return String::new();
    }
    let files: Vec<_> = program.files.iter().map(|(_, file)| file.clone()).collect();
    let text = |warning| Renderer::plain().render(&[excerpt(warning, &files)]) + "\n\n";
    warnings.iter().map(text).collect()
}

fn excerpt<'a>(diagnostic: &'a Diagnostic, files: &'a [SourceFile]) -> Group<'a> {
    let Diagnostic { code, title, span, label, hint, is_warning } = diagnostic;
    let level = if *is_warning { Level::WARNING } else { Level::ERROR };
    let group = Group::with_title(level.primary_title(title).id(*code));
    let group = match span.and_then(|span| Some((span, files.get(span.file.index())?))) {
        Some((span, file)) => {
            let start = file.text.floor_char_boundary(span.start as usize);
            let end = file.text.ceil_char_boundary(span.end as usize).max(start);
            let mark = AnnotationKind::Primary.span(start..end).label(printable(label));
            group.element(Snippet::source(&*file.text).path(printable(&file.path)).annotation(mark))
        }
        None => with_remark(group, Level::NOTE, label),
    };
    with_remark(group, Level::HELP, hint)
}

fn with_remark<'a>(group: Group<'a>, level: Level<'a>, text: &str) -> Group<'a> {
    if text.is_empty() { group } else { group.element(level.message(printable(text.trim_end()))) }
}

/// Remarks may quote the program, and the renderer would pass their control characters on.
fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && letter != '\n', "\u{fffd}")
}
