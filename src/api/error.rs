//! Errors as plain values.

use std::fmt;

use morph_frontend::Diagnostic;
use morph_nir::SourceFile;
use serde::Serialize;

use crate::Error;
use crate::render::{self, render};

/// Where in a source something is. Lines and columns start at one, and columns count characters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Position {
    pub path: String,
    pub line: usize,
    pub column: usize,
}

/// One reason why a source was refused.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Problem {
    /// Such as `E0102`.
    pub code: &'static str,
    pub message: String,
    /// More about what is wrong at the position.
    pub detail: String,
    /// The way out.
    pub hint: String,
    pub position: Option<Position>,
}

/// Every problem that was found. It displays as the `morph` command would print it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MorphJsError {
    /// In the order of their positions. There is at least one.
    pub problems: Vec<Problem>,
    text: String,
}

impl Position {
    pub(crate) fn of(file: &SourceFile, offset: u32) -> Self {
        let before = &file.text[..file.text.floor_char_boundary(offset as usize)];
        let column = before.chars().rev().take_while(|&letter| letter != '\n').count() + 1;
        Self { path: file.path.clone(), line: before.matches('\n').count() + 1, column }
    }
}

fn problem(diagnostic: &Diagnostic, files: &[SourceFile]) -> Problem {
    let position = diagnostic
        .span
        .and_then(|span| Some(Position::of(files.get(span.file.index())?, span.start)));
    let Diagnostic { code, title, label, hint, .. } = diagnostic.clone();
    Problem { code, message: title, detail: label, hint, position }
}

impl MorphJsError {
    pub fn of(error: &Error) -> Self {
        let problems = match error {
            Error::Refused(refusal) => {
                refusal.diagnostics.iter().map(|it| problem(it, &refusal.files)).collect()
            }
            other => vec![problem(&render::wording(other), &[])],
        };
        Self { problems, text: render(error, false) }
    }
}

impl fmt::Display for MorphJsError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.text.trim_end())
    }
}

impl std::error::Error for MorphJsError {}
