//! Loads a JSON service with `wrk` over loopback, under Morph and under `node`, in alternating rounds.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

/// Morph's server answers at least this many requests, so that growth in its memory would show.
const REQUESTS: f64 = 1e6;
const ROUND: &str = "3s";
const MICROSECONDS_PER_TICK: f64 = 1e4;

struct Server {
    process: Child,
    url: String,
    requests: f64,
    best_rate: f64,
    /// Megabytes, and microseconds in the program and in the kernel, after the round that warms it up.
    start: (f64, [f64; 2]),
}

impl Server {
    fn start(command: &mut Command) -> Self {
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut port = String::new();
        BufReader::new(process.stdout.as_mut().unwrap()).read_line(&mut port).unwrap();
        let url = format!("http://127.0.0.1:{}/items/42", port.trim());
        let mut server =
            Self { process, url, requests: 0.0, best_rate: 0.0, start: (0.0, [0.0; 2]) };
        server.load();
        server.requests = 0.0;
        server.start = (server.megabytes(), server.microseconds());
        server
    }

    fn load(&mut self) {
        let output = Command::new("wrk").args(["-t1", "-c64", "-d", ROUND, &self.url]).output();
        let report = String::from_utf8(output.expect("wrk is not installed").stdout).unwrap();
        assert!(!report.contains("errors") && !report.contains("Non-2xx"), "{report}");
        let words: Vec<&str> = report.split_whitespace().collect();
        let position = |word| words.iter().position(|&other| other == word).unwrap();
        self.requests += words[position("requests") - 1].parse::<f64>().unwrap();
        self.best_rate = self.best_rate.max(words[position("Requests/sec:") + 1].parse().unwrap());
    }

    fn statistic(&self, file: &str, position: usize) -> f64 {
        let text = fs::read_to_string(format!("/proc/{}/{file}", self.process.id())).unwrap();
        text.split(' ').nth(position).unwrap().parse().unwrap()
    }

    fn megabytes(&self) -> f64 {
        self.statistic("statm", 1) * 4096.0 / 1e6
    }

    fn microseconds(&self) -> [f64; 2] {
        [13, 14].map(|position| self.statistic("stat", position) * MICROSECONDS_PER_TICK)
    }

    fn report(&self, name: &str) {
        let (before, now) = (self.start, self.microseconds());
        let [user, system] = [0, 1].map(|kind| (now[kind] - before.1[kind]) / self.requests);
        println!(
            "{name:6}{:8} requests, {:6.0} a second at best, each {user:.1} µs + {system:.1} µs in \
             the kernel; {:.1} MB, then {:.1} MB",
            self.requests,
            self.best_rate,
            before.0,
            self.megabytes()
        );
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

fn main() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/servers/json_api.ts");
    let executable = Path::new(env!("CARGO_TARGET_TMPDIR")).join("json_api");
    let mut build = Command::new(env!("CARGO_BIN_EXE_morph"));
    assert!(build.arg("build").arg(&source).arg("-o").arg(&executable).status().unwrap().success());
    let mut morph = Server::start(&mut Command::new(executable));
    let mut node = Server::start(Command::new("node").arg(source));
    while morph.requests < REQUESTS {
        morph.load();
        node.load();
    }
    morph.report("morph");
    node.report("node");
}
