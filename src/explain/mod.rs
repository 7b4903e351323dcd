//! `morph explain`: what was decided for each variable and allocation, and what costs most.

mod allocations;
mod costs;
mod cycles;
mod variables;
mod words;

use std::fmt::Write;

use morph_mir::{Module, Span};
use morph_nir::{Facts, Program};
use morph_sdk::Registry;
use serde::Serialize;

pub use cycles::refuse_cycles;
use words::Words;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct Place {
    path: String,
    line: usize,
    column: usize,
    #[serde(skip)]
    text: String,
}

/// A variable, or a place that makes objects.
#[derive(Debug, PartialEq, Serialize)]
struct Note {
    #[serde(flatten)]
    place: Place,
    /// `None` for an allocation.
    name: Option<String>,
    declared: Option<String>,
    #[serde(rename = "type")]
    ty: String,
    storage: String,
    reason: Option<String>,
}

#[derive(Debug, Serialize)]
struct HotSpot {
    #[serde(flatten)]
    place: Place,
    loops: u32,
    cost: String,
    advice: &'static str,
}

#[derive(Debug, Serialize)]
pub struct Explanation {
    notes: Vec<Note>,
    hot_spots: Vec<HotSpot>,
}

impl Place {
    fn of(program: &Program, span: Span) -> Self {
        let file = &program.files[span.file];
        let crate::Position { path, line, column } = crate::Position::of(file, span.start);
        // A terminal would obey control characters.
        let text =
            file.text.lines().nth(line - 1).unwrap_or_default().replace(char::is_control, " ");
        Self { path, line, column, text }
    }
}

impl Explanation {
    /// `module` is optimised, and not expanded.
    pub(crate) fn new(
        program: &Program,
        facts: &Facts,
        registry: &Registry,
        module: &Module,
    ) -> Self {
        let (words, costs) = (Words::new(program, facts), morph_mir::costs(module));
        let mut notes = variables::notes(&words);
        notes.extend(allocations::notes(&words, &costs));
        notes.sort_by(|left, right| left.place.cmp(&right.place));
        notes.dedup();
        Self { notes, hot_spots: costs::hot_spots(&words, registry, module, &costs) }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }

    pub fn to_text(&self) -> String {
        let mut text = String::new();
        let mut last: Option<&Place> = None;
        for Note { place, name, declared, ty, storage, reason } in &self.notes {
            if last.is_none_or(|last| last.path != place.path) {
                let _ = writeln!(text, "{}", place.path);
            }
            if last.is_none_or(|last| (&last.path, last.line) != (&place.path, place.line)) {
                let _ = writeln!(text, "{:>5} | {}", place.line, place.text);
            }
            last = Some(place);
            let declared = declared.as_ref().map_or(String::new(), |it| {
                format!(" (declared `{}`)", it.split_whitespace().collect::<Vec<_>>().join(" "))
            });
            let subject = name.as_ref().map_or("new ".into(), |name| format!("{name}{declared}: "));
            let reason = reason.as_ref().map_or(String::new(), |reason| format!(": {reason}"));
            let _ = writeln!(text, "      = {subject}{ty}; {storage}{reason}");
        }
        text += if self.hot_spots.is_empty() {
            "\nNo loop allocates or calls the runtime.\n"
        } else {
            "\nWhat costs most in loops:\n"
        };
        for HotSpot { place, loops, cost, advice } in &self.hot_spots {
            let plural = if *loops == 1 { "" } else { "s" };
            let _ = writeln!(
                text,
                "  {}:{}:{}: {cost}, inside {loops} loop{plural}\n    {advice}",
                place.path, place.line, place.column
            );
        }
        text
    }
}
