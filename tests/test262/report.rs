//! Counts the outcomes by folder.

use std::collections::BTreeMap;
use std::fmt::Write;

use crate::engine::Status;

/// In the order of [`Status`].
const HEADINGS: [&str; 7] =
    ["passed", "failed", "panicked", "crashed", "Node fails", "needs eval", "out of scope"];

#[derive(Default)]
pub struct Report {
    pub outcomes: BTreeMap<String, Status>,
}

impl Report {
    pub fn add(&mut self, path: &str, status: Status) {
        self.outcomes.insert(path.to_owned(), status);
    }

    pub fn has_faults(&self) -> bool {
        self.outcomes.values().any(|status| matches!(status, Status::Panicked | Status::Crashed))
    }

    /// The share leaves out the last three columns.
    pub fn table(&self, depth: usize) -> String {
        let mut folders: BTreeMap<&str, [u32; HEADINGS.len()]> = BTreeMap::new();
        for (path, &status) in &self.outcomes {
            for (end, _) in path.match_indices('/').take(depth) {
                folders.entry(&path[..=end]).or_default()[status as usize] += 1;
            }
        }
        let width = folders.keys().map(|folder| folder.len()).max().unwrap_or(0);
        let mut table = format!("{:width$}   share  {}\n", "", HEADINGS.join("  "));
        for (folder, counts) in folders {
            let counted: u32 = counts[..=Status::Crashed as usize].iter().sum();
            let share = match counted {
                0 => "-".to_owned(),
                _ => format!("{:.1}%", 100.0 * f64::from(counts[0]) / f64::from(counted)),
            };
            write!(table, "{folder:width$}  {share:>6}").unwrap();
            for (count, heading) in counts.iter().zip(HEADINGS) {
                write!(table, "  {count:>0$}", heading.len()).unwrap();
            }
            table.push('\n');
        }
        table
    }
}
