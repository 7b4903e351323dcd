//! Snippets: a little TypeScript over variables that a C++ host owns.
//!
//! Each becomes a library of one function, which hands the variables that it may change to a callback
//! as it ends, and a C++ function that takes those by reference.

use std::path::Path;

use morph_cpp::names::{Namer, identifier};
use morph_cpp::text::Writer;
use morph_frontend::exports::Exports;

use super::{MorphJsError, TranslateOptions, compile};
use crate::Error;
use crate::cpp::library::Bindings;

/// The parameter for that callback. No snippet is likely to spell it.
const STORE: &str = "$storeForHost";

/// A variable that the host declares.
#[derive(Clone, Copy, Debug)]
pub struct HostVariable<'a> {
    pub name: &'a str,
    /// Its TypeScript type, which gives its C++ type as for a library.
    pub annotation: &'a str,
    /// The host gets its value back as the snippet ends, also if that throws. Work that the snippet
    /// leaves for later, such as a timer, reaches the host only through a variable that is a function.
    pub is_mutable: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum SnippetKind<'a> {
    /// With the TypeScript type of its value.
    Expression(&'a str),
    /// Statements, as in a handler.
    Body,
}

#[derive(Clone, Copy, Debug)]
pub struct Snippet<'a> {
    /// The C++ function that it becomes. No two snippets in a program may have the same.
    pub name: &'a str,
    pub kind: SnippetKind<'a>,
    pub source: &'a str,
    /// The function's parameters.
    pub variables: &'a [HostVariable<'a>],
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SnippetOutput {
    /// Definitions for file scope, which end with the function.
    pub code: String,
    /// What must follow an `#include` before them, such as `<cmath>`.
    pub includes: Vec<String>,
    /// The function's name: the snippet's, unless C++ reserves that.
    pub function: String,
}

impl Snippet<'_> {
    /// The TypeScript before and after the source.
    fn frame(&self) -> [String; 2] {
        let list = |only_mutable: bool, item: fn(&HostVariable) -> String| {
            self.variables
                .iter()
                .filter(|it| it.is_mutable || !only_mutable)
                .map(item)
                .collect::<String>()
        };
        let declared = |it: &HostVariable| format!("{}: {}, ", it.name, it.annotation);
        let (all, stored) = (list(false, declared), list(true, declared));
        let (result, opening, closing) = match self.kind {
            SnippetKind::Expression(annotation) => (annotation, "return (", ");"),
            SnippetKind::Body => ("void", "", ""),
        };
        let names = list(true, |it| format!("{}, ", it.name));
        [
            format!(
                "export function run({all}{STORE}: ({stored}) => void): {result} {{ try {{ {opening}\n"
            ),
            format!("\n{closing} }} finally {{ {STORE}({names}); }} }}\n"),
        ]
    }

    fn function(&self, name: &str, exports: &Exports, namespace: &str, indent: &str) -> String {
        let (bindings, scope) =
            (Bindings::new(exports, namespace, indent), format!("{namespace}::"));
        let signature = &exports.functions[0].signature;
        let mut namer = Namer::default();
        let (mut parameters, mut arguments, mut results, mut stores) =
            (Vec::new(), Vec::new(), Vec::new(), String::new());
        let names: Vec<String> = self.variables.iter().map(|it| namer.claim(it.name)).collect();
        for ((variable, parameter), name) in
            self.variables.iter().zip(&signature.parameters).zip(names)
        {
            let passed = bindings.passed(&parameter.shape, &scope);
            if variable.is_mutable {
                let result = namer.claim(&format!("new_{name}"));
                parameters.push(format!("{}& {name}", bindings.spell(&parameter.shape, &scope)));
                results.push(format!("{passed} {result}"));
                stores += &format!("{name} = {result}; ");
            } else {
                parameters
                    .push(format!("{} {name}", bindings.parameter_type(&parameter.shape, &scope)));
            }
            arguments.push(name);
        }
        arguments.push(format!("[&]({}) {{ {stores}}}", results.join(", ")));
        let mut out = Writer::new(indent);
        out.open(&format!(
            "{} {name}({}) {{",
            bindings.spell(&signature.result, &scope),
            parameters.join(", ")
        ));
        out.line(&format!("return {scope}run({});", arguments.join(", ")));
        out.close("}");
        out.finish()
    }
}

/// Gives the problems that lie in the source as positions in it alone.
fn unframe(mut error: Error, framed: &str, start: usize, source: &str) -> Error {
    let Error::Refused(refusal) = &mut error else { return error };
    let Some(file) = refusal.files.iter().position(|file| &*file.text == framed) else {
        return error;
    };
    let mut bare = refusal.files[file].clone();
    bare.text = source.into();
    let (start, end) = (start as u32, source.len() as u32);
    for span in refusal.diagnostics.iter_mut().filter_map(|diagnostic| diagnostic.span.as_mut()) {
        if span.file.index() == file && span.start >= start {
            span.file = morph_mir::ssa::FileId::new(refusal.files.len());
            (span.start, span.end) = ((span.start - start).min(end), (span.end - start).min(end));
        }
    }
    refusal.files.push(bare);
    error
}

/// Translates an expression, or the body of a handler, to a C++ function of the host's variables.
///
/// ```
/// use morph::{HostVariable, Snippet, SnippetKind};
/// let variables = [
///     HostVariable { name: "count", annotation: "number", is_mutable: true },
///     HostVariable { name: "step", annotation: "number", is_mutable: false },
/// ];
/// let snippet = Snippet { name: "on_click", kind: SnippetKind::Body, source: "count += step;", variables: &variables };
/// let output = morph::translate_snippet(&snippet, &Default::default())?;
/// assert!(output.code.contains("void on_click(double& count, double step) {"));
/// assert!(output.includes.contains(&"<morph/embed.hpp>".to_owned()));
///
/// let broken = Snippet { source: "count += ;", ..snippet };
/// let error = morph::translate_snippet(&broken, &Default::default()).unwrap_err();
/// let position = error.problems[0].position.as_ref().unwrap();
/// assert_eq!((position.line, position.column), (1, 10));
/// # Ok::<(), morph::MorphJsError>(())
/// ```
pub fn translate_snippet(
    snippet: &Snippet,
    options: &TranslateOptions,
) -> Result<SnippetOutput, MorphJsError> {
    compile(options, |compilation| {
        let (function, [before, after]) = (identifier(snippet.name), snippet.frame());
        let (path, namespace) =
            (format!("{function}.mts"), identifier(&format!("{function}_snippet")));
        let framed = format!("{before}{}{after}", snippet.source);
        compilation.inputs.add_text(Path::new(&path), framed.clone());
        let made = compilation.make_library(Path::new(&path), &namespace);
        let (library, exports) =
            made.map_err(|error| unframe(error, &framed, before.len(), snippet.source))?;
        let wrapper = snippet.function(&function, &exports, &namespace, &compilation.style.indent);
        let code = format!("{}\n{}\n{wrapper}", library.declarations, library.definitions);
        Ok(SnippetOutput { code, includes: library.includes, function })
    })
}
