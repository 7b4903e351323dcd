//! Puts the entries of one object on a line, on a line each, or in columns.

use alloc::vec::Vec;

use morph_core::{Builder, Units};

use crate::Inspector;
use crate::width::display_width;

/// A list of up to this many entries is never put in columns.
pub const MAX_UNGROUPED: usize = 6;
const MAX_COLUMNS: usize = 15;
/// How many columns each level that may share a line allows.
const COLUMNS_PER_LEVEL: usize = 4;
/// How many times taller than wide a character is taken to be, in aiming for a square block.
const CHARACTER_ASPECT: f64 = 2.5;
/// Room that is left for whatever stands before the object on its line.
const LEAD_ALLOWANCE: usize = 10;
const SEPARATOR: &str = ", ";

/// What stands around the entries: `label opening entries closing`.
#[derive(Default)]
pub struct Frame {
    /// What the value is apart from its properties, such as `[Function: f]`. It may be empty.
    pub label: Builder,
    /// Up to and with the bracket.
    pub opening: Builder,
    pub closing: u8,
}

pub fn push_spaces(count: usize, text: &mut Builder) {
    (0..count).for_each(|_| text.push_byte(b' '));
}

fn has_line_break(text: Units<'_>) -> bool {
    text.iter().any(|unit| unit == u16::from(b'\n'))
}

/// The text with every line after its first indented.
pub fn push_indented(lines: Units<'_>, indent: usize, text: &mut Builder) {
    for unit in lines.iter() {
        text.push_unit(unit);
        if unit == u16::from(b'\n') {
            push_spaces(indent, text);
        }
    }
}

impl Frame {
    /// Without an indentation, everything goes on one line.
    pub fn enclose(self, entries: &[Builder], indent: Option<usize>) -> Builder {
        let mut text = self.label;
        if !text.is_empty() {
            text.push_byte(b' ');
        }
        let push_gap = |deeper: usize, text: &mut Builder| match indent {
            None => text.push_byte(b' '),
            Some(indent) => {
                text.push_byte(b'\n');
                push_spaces(indent + deeper, text);
            }
        };
        text.push_units(self.opening.units());
        for (index, entry) in entries.iter().enumerate() {
            if index > 0 {
                text.push_byte(b',');
            }
            push_gap(2, &mut text);
            text.push_units(entry.units());
        }
        push_gap(0, &mut text);
        text.push_byte(self.closing);
        text
    }
}

impl Inspector {
    pub(super) fn fits_line(&self, frame: &Frame, entries: &[Builder], indent: usize) -> bool {
        let length = |entry| self.measure(entry, |text| text.len()) + SEPARATOR.len();
        let content: usize = entries.iter().map(length).sum();
        let lead = indent + frame.label.len() + frame.opening.len() + LEAD_ALLOWANCE;
        self.latest_opened_depth - (self.open.len() as i32) < self.levels_on_line
            && content + lead <= self.line_width
            && !has_line_break(frame.label.units())
            && !entries.iter().any(|entry| has_line_break(entry.units()))
    }

    /// `total` counts all entries, which may be one more than there are `widths`.
    fn column_count(&self, widths: &[usize], total: usize) -> usize {
        let widest = widths.iter().copied().max().unwrap_or(0);
        let cell = widest + SEPARATOR.len();
        let content = (widths.iter().sum::<usize>() + widths.len() * SEPARATOR.len()) as f64;
        let are_alike = content / cell as f64 > 5.0 || widest <= 6;
        if cell * 3 + self.indent >= self.line_width || !are_alike {
            return 1;
        }
        // The more the entries fall short of the widest, the narrower a cell is taken to be.
        let shortfall = libm::sqrt(cell as f64 - content / total as f64);
        let assumed_cell = (cell as f64 - 3.0 - shortfall).max(1.0);
        let for_square =
            libm::sqrt(CHARACTER_ASPECT * assumed_cell * widths.len() as f64) / assumed_cell;
        let most = (COLUMNS_PER_LEVEL * self.levels_on_line.max(0) as usize).min(MAX_COLUMNS);
        ((for_square + 0.5) as usize).min((self.line_width - self.indent) / cell).min(most)
    }

    /// Rows made of the first `count` entries, unless they are too wide or too uneven for that.
    pub(super) fn in_columns(
        &self,
        entries: &[Builder],
        count: usize,
        aligns_right: bool,
    ) -> Option<Vec<Builder>> {
        let widths: Vec<usize> =
            entries[..count].iter().map(|entry| self.measure(entry, display_width)).collect();
        let columns = self.column_count(&widths, entries.len());
        if columns <= 1 {
            return None;
        }
        let mut column_widths = [0; MAX_COLUMNS];
        for (index, &width) in widths.iter().enumerate() {
            column_widths[index % columns] = column_widths[index % columns].max(width);
        }
        let mut rows = Vec::new();
        let mut row = Builder::new();
        for (index, &width) in widths.iter().enumerate() {
            let padding = column_widths[index % columns] - width;
            if aligns_right {
                push_spaces(padding, &mut row);
            }
            row.push_units(entries[index].units());
            if (index + 1) % columns == 0 || index + 1 == count {
                rows.push(core::mem::take(&mut row));
            } else {
                row.push_str(SEPARATOR);
                push_spaces(if aligns_right { 0 } else { padding }, &mut row);
            }
        }
        Some(rows)
    }
}
