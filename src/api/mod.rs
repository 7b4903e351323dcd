//! The functions that other Rust programs call.

mod error;
mod snippet;

use std::path::Path;
use std::thread;

use morph_frontend::TypeMode;
use morph_frontend::exports::unexported_names;

use crate::cpp::{Style, library};
use crate::{Compilation, Error, Options, Product, STACK_SIZE};
pub use error::{MorphJsError, Position, Problem};
pub use snippet::{HostVariable, Snippet, SnippetKind, SnippetOutput, translate_snippet};

/// How TypeScript becomes C++.
#[derive(Clone, Debug)]
pub struct TranslateOptions {
    pub type_mode: TypeMode,
    /// The folder of Morph's headers, as an `#include` is to name it. With `None`, they are included
    /// as `<morph/...>`, which the flags from `morph config --cxxflags` find.
    pub runtime_path: Option<String>,
    /// Spaces for each level of nesting.
    pub indent: usize,
}

impl Default for TranslateOptions {
    fn default() -> Self {
        Self { type_mode: TypeMode::Infer, runtime_path: None, indent: 2 }
    }
}

/// Runs a compilation on a stack that is deep enough for it.
fn compile<R: Send>(
    options: &TranslateOptions,
    run: impl FnOnce(&mut Compilation) -> Result<R, Error> + Send,
) -> Result<R, MorphJsError> {
    let work = || {
        let type_mode = options.type_mode;
        let mut compilation =
            Compilation::new(Options { infer: true, type_mode, ..Options::default() });
        compilation.style = Style {
            indent: " ".repeat(options.indent),
            runtime_path: options.runtime_path.clone(),
        };
        run(&mut compilation).map_err(|error| MorphJsError::of(&error))
    };
    thread::scope(|scope| {
        let error = match thread::Builder::new()
            .stack_size(STACK_SIZE)
            .spawn_scoped(scope, work)
            .map(|it| it.join())
        {
            Ok(Ok(outcome)) => return outcome,
            Ok(Err(_)) => Error::Internal { phase: "the compiler", detail: "it panicked".into() },
            Err(cause) => Error::CannotRun { program: "morph".into(), cause },
        };
        Err(MorphJsError::of(&error))
    })
}

fn produce(
    source: Option<&str>,
    path: &Path,
    options: &TranslateOptions,
    product: Product,
) -> Result<String, MorphJsError> {
    compile(options, |compilation| {
        source.into_iter().for_each(|source| compilation.inputs.add_text(path, source.to_owned()));
        Ok(String::from_utf8_lossy(&compilation.produce(path, product)?).into_owned())
    })
}

/// Translates a program to one C++ file with a `main`.
///
/// No file need exist at `filename`. It chooses the language, names the source in errors, and is
/// where imports are resolved from.
///
/// ```
/// let options = morph::TranslateOptions { indent: 4, ..Default::default() };
/// let source = "function twice(n: number) { return 2 * n; } console.log(twice(Math.random()));";
/// let cpp = morph::translate(source, "twice.ts", &options)?;
/// assert!(cpp.contains("static double twice(double n) {\n    return 2 * n;\n}"));
/// # Ok::<(), morph::MorphJsError>(())
/// ```
pub fn translate(
    source: &str,
    filename: &str,
    options: &TranslateOptions,
) -> Result<String, MorphJsError> {
    produce(Some(source), Path::new(filename), options, Product::Cpp)
}

/// [`translate`], with the default options.
///
/// ```
/// let cpp = morph::translate_default("console.log('hello');", "hello.ts")?;
/// assert!(cpp.contains("int main(int argc, char** argv)"));
/// # Ok::<(), morph::MorphJsError>(())
/// ```
pub fn translate_default(source: &str, filename: &str) -> Result<String, MorphJsError> {
    translate(source, filename, &TranslateOptions::default())
}

/// Translates the program that starts at a file. It writes nothing.
///
/// ```
/// let options = morph::TranslateOptions { runtime_path: Some("vendor/morph".into()), ..Default::default() };
/// let cpp = morph::translate_file_to_cpp("examples/hello.ts", &options)?;
/// assert!(cpp.contains("#include \"vendor/morph/morph.hpp\""));
/// # Ok::<(), morph::MorphJsError>(())
/// ```
pub fn translate_file_to_cpp(
    path: impl AsRef<Path>,
    options: &TranslateOptions,
) -> Result<String, MorphJsError> {
    produce(None, path.as_ref(), options, Product::Cpp)
}

/// Finds all that would keep a program from compiling.
///
/// ```
/// let error = morph::check_str("let a = 1;\nlet b = ;", "broken.ts").unwrap_err();
/// let position = error.problems[0].position.as_ref().unwrap();
/// assert_eq!((position.line, position.column), (2, 9));
/// ```
pub fn check_str(source: &str, filename: &str) -> Result<(), MorphJsError> {
    check_with_strictness(source, filename, TypeMode::Infer)
}

/// [`check_str`], with a choice of what annotations mean.
///
/// ```
/// use morph::TypeMode;
/// let source = "let total: number = '0';";
/// assert!(morph::check_with_strictness(source, "cart.ts", TypeMode::Infer).is_ok());
/// let error = morph::check_with_strictness(source, "cart.ts", TypeMode::Strict).unwrap_err();
/// assert_eq!(error.problems[0].code, "E0402");
/// ```
pub fn check_with_strictness(
    source: &str,
    filename: &str,
    type_mode: TypeMode,
) -> Result<(), MorphJsError> {
    let options = TranslateOptions { type_mode, ..TranslateOptions::default() };
    produce(Some(source), Path::new(filename), &options, Product::Verdict).map(drop)
}

/// Translates a module to C++ declarations and their definitions, with no `main`.
///
/// Its exports get signatures from their annotations, in a namespace that is named after the file.
/// If it exports nothing, all its functions and classes count as exported. Its own code runs when
/// the host first calls one. Any number of fragments may share a file or a program.
///
/// ```
/// let source = "function greet(name: string): string { return `Hello, ${name}`; }";
/// let cpp = morph::translate_fragment(source, "greeter.ts", &Default::default())?;
/// assert!(cpp.contains("namespace greeter {"));
/// assert!(cpp.contains("std::string greet(const std::string& name);"));
/// assert!(!cpp.contains("int main("));
/// # Ok::<(), morph::MorphJsError>(())
/// ```
pub fn translate_fragment(
    source: &str,
    filename: &str,
    options: &TranslateOptions,
) -> Result<String, MorphJsError> {
    compile(options, |compilation| {
        let (path, names) = (Path::new(filename), unexported_names(source));
        let exports = if names.is_empty() {
            String::new()
        } else {
            format!("\nexport {{ {} }};\n", names.join(", "))
        };
        compilation.inputs.add_text(path, source.to_owned() + &exports);
        let namespace = library::namespace(&path.file_stem().unwrap_or_default().to_string_lossy());
        Ok(compilation.make_library(path, &namespace)?.0.whole())
    })
}
