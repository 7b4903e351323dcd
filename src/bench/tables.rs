//! A benchmark's report as Markdown tables that also read well in a terminal.

use std::path::Path;

use super::report::{Figures, Outcome, Report, Row};

/// The first row holds the headings.
type Cells = Vec<Vec<String>>;

const NOTHING: &str = "-";

pub fn tables(report: &Report) -> String {
    let milliseconds = |seconds: f64| format!("{:.1}", seconds * 1e3);
    let mut sections = vec![
        figures(report, "run time, ms", |figures| Some(milliseconds(figures.run_seconds))),
        figures(report, "peak memory, MB", |figures| {
            Some(format!("{:.1}", figures.peak_bytes as f64 / 1e6))
        }),
        figures(report, "build time, ms", |figures| figures.build_seconds.map(milliseconds)),
        figures(report, "size, KB", |figures| {
            Some(format!("{:.0}", figures.size_bytes? as f64 / 1e3))
        }),
    ];
    if !report.peers.is_empty() {
        sections.extend(report.backends.iter().map(|backend| speedups(report, backend)));
    }
    sections.push(report.programs.iter().flat_map(|row| remarks(report, row)).collect());
    sections.retain(|section| !section.is_empty());
    sections.join("\n")
}

fn figures(report: &Report, title: &str, show: impl Fn(&Figures) -> Option<String>) -> String {
    let mut columns: Vec<&str> = report.backends.iter().chain(&report.peers).copied().collect();
    // Interpreters have no build, and no size.
    columns.retain(|&name| {
        let lacks =
            |row: &Row| matches!(&row.results[name], Outcome::Timed(all) if show(all).is_none());
        !report.programs.iter().any(lacks)
    });
    let cell = |outcome: &Outcome| match outcome {
        Outcome::Timed(figures) => show(figures),
        Outcome::Refused { .. } => Some("refused".to_owned()),
        Outcome::Failed { .. } => Some("failed".to_owned()),
        Outcome::Disagrees { .. } => Some("disagrees".to_owned()),
    };
    let mut cells = vec![line(title, &columns, |name| Some(name.to_owned()))];
    for row in &report.programs {
        cells.push(line(&label(report, row), &columns, |name| cell(&row.results[name])));
    }
    layout(&cells)
}

fn speedups(report: &Report, backend: &str) -> String {
    let columns = &report.baselines;
    let title = format!("speed of {backend} over");
    let mut cells = vec![line(&title, columns, |name| Some(name.to_owned()))];
    for row in &report.programs {
        cells.push(line(&label(report, row), columns, |name| {
            Some(format!("{:.2}", row.speedups.get(backend)?.get(name)?))
        }));
    }
    let mean = |name: &str| report.geometric_means.get(backend)?.get(name);
    cells.push(line("geometric mean", columns, |name| Some(format!("{:.2}", mean(name)?.speedup))));
    cells.push(line("programs in it", columns, |name| Some(mean(name)?.programs.to_string())));
    layout(&cells)
}

fn remarks(report: &Report, row: &Row) -> Vec<String> {
    let mut remarks = Vec::new();
    for (name, outcome) in &row.results {
        match outcome {
            Outcome::Timed(_) => {}
            Outcome::Refused { reason } => remarks.push(format!("{name} refused it: {reason}")),
            Outcome::Failed { reason } => remarks.push(format!("{name} failed: {reason}")),
            Outcome::Disagrees { with } if with == name => {
                remarks.push(format!("{name} prints something else on each run"));
            }
            Outcome::Disagrees { with } => {
                remarks.push(format!("{name} does not print what {with} prints"));
            }
        }
    }
    if row.reference.is_some_and(|name| report.backends.contains(&name)) {
        remarks.push("no peer ran it, so Morph's output is unchecked".to_owned());
    }
    remarks.iter().map(|remark| format!("- {}: {remark}\n", label(report, row))).collect()
}

/// The file's stem, unless another program shares it.
fn label(report: &Report, row: &Row) -> String {
    let stem = Path::new(&row.file).file_stem();
    let sharers = report.programs.iter().filter(|other| Path::new(&other.file).file_stem() == stem);
    match stem {
        Some(stem) if sharers.count() == 1 => stem.display().to_string(),
        _ => row.file.clone(),
    }
}

fn line(first: &str, columns: &[&str], cell: impl Fn(&str) -> Option<String>) -> Vec<String> {
    let rest = columns.iter().map(|name| cell(name).unwrap_or_else(|| NOTHING.to_owned()));
    [first.to_owned()].into_iter().chain(rest).collect()
}

fn layout(cells: &Cells) -> String {
    let width = |column: usize| cells.iter().map(|row| row[column].chars().count()).max();
    let widths: Vec<usize> = (0..cells[0].len()).filter_map(width).collect();
    let mut text = String::new();
    for (position, row) in cells.iter().enumerate() {
        text += &format!("| {:<1$} |", row[0], widths[0]);
        text.extend(
            row.iter().zip(&widths).skip(1).map(|(cell, width)| format!(" {cell:>width$} |")),
        );
        if position == 0 {
            text += &format!("\n|-{}-|", "-".repeat(widths[0]));
            text.extend(widths[1..].iter().map(|&width| format!("-{}:|", "-".repeat(width))));
        }
        text.push('\n');
    }
    text
}
