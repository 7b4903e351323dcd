//! What a benchmark measured, and the ratios that follow from it. The JSON has this shape.

use std::path::Path;

use indexmap::IndexMap;
use serde::Serialize;

use super::contender::{Contender, Kind, Peer};
use crate::meter::Measurement;

/// Keyed by the name of a contender, or of a baseline.
pub type Named<T> = IndexMap<&'static str, T>;

#[derive(Debug, Default, Serialize)]
pub struct Figures {
    /// The least of `runs`.
    pub run_seconds: f64,
    pub runs: Vec<f64>,
    /// The most that any run used.
    pub peak_bytes: u64,
    pub build_seconds: Option<f64>,
    pub size_bytes: Option<u64>,
}

impl Figures {
    pub fn add_run(&mut self, run: &Measurement) {
        self.runs.push(run.time.as_secs_f64());
        self.run_seconds = self.runs.iter().copied().fold(f64::INFINITY, f64::min);
        self.peak_bytes = self.peak_bytes.max(run.peak_bytes);
    }
}

#[derive(Debug, Serialize)]
#[serde(tag = "status", rename_all = "snake_case")]
pub enum Outcome {
    Timed(Figures),
    /// It did not build the program.
    Refused {
        reason: String,
    },
    Failed {
        reason: String,
    },
    Disagrees {
        with: &'static str,
    },
}

#[derive(Debug, Serialize)]
pub struct Row {
    pub file: String,
    /// The contender whose output the others had to match.
    pub reference: Option<&'static str>,
    pub results: Named<Outcome>,
    /// By backend, then by baseline: the baseline's time over the backend's.
    pub speedups: Named<Named<f64>>,
}

impl Row {
    pub fn new(file: &Path, reference: Option<&'static str>, results: Named<Outcome>) -> Self {
        Self { file: file.display().to_string(), reference, results, speedups: Named::new() }
    }

    fn seconds(&self, contender: &str) -> Option<f64> {
        match self.results.get(contender)? {
            Outcome::Timed(figures) => Some(figures.run_seconds),
            _ => None,
        }
    }

    fn speedup(&self, backend: &str, peers: &[Peer]) -> Option<f64> {
        let fastest = peers.iter().filter_map(|peer| self.seconds(peer.name())).reduce(f64::min)?;
        Some(fastest / self.seconds(backend)?)
    }
}

#[derive(Debug, Serialize)]
pub struct Mean {
    pub speedup: f64,
    /// How many programs had a time on both sides.
    pub programs: usize,
}

#[derive(Debug, Serialize)]
pub struct Report {
    pub backends: Vec<&'static str>,
    pub peers: Vec<&'static str>,
    /// Each peer alone, then the groups whose fastest member counts.
    pub baselines: Vec<&'static str>,
    pub programs: Vec<Row>,
    /// By backend, then by baseline.
    pub geometric_means: Named<Named<Mean>>,
}

impl Report {
    pub(super) fn new(contenders: &[Contender], mut programs: Vec<Row>) -> Self {
        let (mut backends, mut peers) = (Vec::new(), Vec::new());
        for contender in contenders {
            match contender.kind {
                Kind::Backend(name) => backends.push(name),
                Kind::Peer(peer) => peers.push(peer),
            }
        }
        let baselines = baselines(&peers);
        let mut geometric_means = Named::<Named<Mean>>::new();
        for &backend in &backends {
            for (&baseline, members) in &baselines {
                let mut logarithms = Vec::new();
                for row in &mut programs {
                    if let Some(speedup) = row.speedup(backend, members) {
                        row.speedups.entry(backend).or_default().insert(baseline, speedup);
                        logarithms.push(speedup.ln());
                    }
                }
                if let programs @ 1.. = logarithms.len() {
                    let speedup = (logarithms.iter().sum::<f64>() / programs as f64).exp();
                    let means = geometric_means.entry(backend).or_default();
                    means.insert(baseline, Mean { speedup, programs });
                }
            }
        }
        Self {
            backends,
            peers: peers.into_iter().map(Peer::name).collect(),
            baselines: baselines.into_keys().collect(),
            programs,
            geometric_means,
        }
    }

    /// How many programs some backend has no time for.
    pub fn failures(&self) -> usize {
        let failed = |row: &&Row| self.backends.iter().any(|name| row.seconds(name).is_none());
        self.programs.iter().filter(failed).count()
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("every key is a string") + "\n"
    }
}

fn baselines(peers: &[Peer]) -> Named<Vec<Peer>> {
    let mut baselines: Named<_> = peers.iter().map(|&peer| (peer.name(), vec![peer])).collect();
    if peers.contains(&Peer::Node) && peers.contains(&Peer::Bun) {
        baselines.insert("node or bun", vec![Peer::Node, Peer::Bun]);
    }
    if peers.len() > 1 {
        baselines.insert("fastest peer", peers.to_vec());
    }
    baselines
}
