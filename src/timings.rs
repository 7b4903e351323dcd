//! The time that each phase of a compilation took.

use std::fmt::{self, Display, Formatter};
use std::time::{Duration, Instant};

#[derive(Clone, Debug)]
pub struct Timings {
    phase_start: Instant,
    phases: Vec<(&'static str, Duration)>,
}

impl Timings {
    pub(crate) fn start() -> Self {
        Self { phase_start: Instant::now(), phases: Vec::new() }
    }

    /// Gives the phase all the time since the previous one ended.
    pub(crate) fn end_phase(&mut self, name: &'static str) {
        let now = Instant::now();
        self.phases.push((name, now - self.phase_start));
        self.phase_start = now;
    }
}

impl Display for Timings {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let total = ("total", self.phases.iter().map(|(_, time)| time).sum());
        for (name, time) in self.phases.iter().chain([&total]) {
            writeln!(out, "{name:<20}{:>9.1} ms", time.as_secs_f64() * 1000.0)?;
        }
        Ok(())
    }
}
