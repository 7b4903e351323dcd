//! Times `morph repl` from outside, and Node's REPL if `node` is on the `PATH`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Instant;

const INPUT_COUNT: usize = 500;
const WINDOW: usize = 50;
const FIB_ROUNDS: usize = 5;
/// Each prints one line. `#` stands for the number of the round.
const TYPICAL: [&str; 10] = [
    "const list# = [1, 2, 3, #]",
    "list#.map((x) => x * 2).join()",
    "function area#(w, h) { return w * h }",
    "area#(3, #)",
    "class Point# { constructor(x) { this.x = x } double() { return this.x * 2 } }",
    "new Point#(#).double()",
    "let user# = { name: 'Ada', age: # }",
    "`${user#.name} is ${user#.age}`",
    "let sum# = 0; for (const x of list#) sum# += x",
    "Math.sqrt(sum#) + 1",
];

struct Repl {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Repl {
    fn start(program: &str, argument: &str, banner_lines: usize) -> Option<Self> {
        let mut command = Command::new(program);
        command.arg(argument).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().ok()?;
        let mut answers = BufReader::new(child.stdout.take()?);
        (&mut answers).lines().take(banner_lines).for_each(drop);
        Some(Self { child, answers })
    }

    /// Milliseconds from writing the input to reading its answer.
    fn time(&mut self, input: &str) -> f64 {
        let (start, mut answer) = (Instant::now(), String::new());
        self.child.stdin.as_ref().unwrap().write_all(format!("{input}\n").as_bytes()).unwrap();
        self.answers.read_line(&mut answer).unwrap();
        assert!(!answer.is_empty() && !answer.contains("Uncaught"), "{input}: {answer}");
        start.elapsed().as_secs_f64() * 1000.0
    }

    fn measure(mut self, name: &str, annotation: &str) {
        println!("{name}: start and first answer {:.1} ms", self.time("0"));
        let input = |index: usize| {
            TYPICAL[index % TYPICAL.len()].replace('#', &(index / TYPICAL.len()).to_string())
        };
        let times: Vec<f64> = (0..INPUT_COUNT).map(|index| self.time(&input(index))).collect();
        for range in [0..TYPICAL.len(), 0..WINDOW, INPUT_COUNT - WINDOW..INPUT_COUNT] {
            let mut window = times[range.clone()].to_vec();
            window.sort_by(f64::total_cmp);
            let (median, worst) = (window[window.len() / 2], window[window.len() - 1]);
            println!("  inputs {range:?}: median {median:.2} ms, worst {worst:.2} ms");
        }
        self.time(&format!(
            "function fib(n{annotation}) {{ return n < 2 ? n : fib(n - 1) + fib(n - 2) }}"
        ));
        let best = (0..FIB_ROUNDS).map(|_| self.time("fib(38)")).fold(f64::INFINITY, f64::min);
        println!("  fib(38): best {best:.0} ms");
        drop(self.child.stdin.take());
        self.child.wait().unwrap();
    }
}

fn main() {
    Repl::start(env!("CARGO_BIN_EXE_morph"), "repl", 0).unwrap().measure("morph", ": number");
    match Repl::start("node", "-i", 2) {
        Some(node) => node.measure("node", ""),
        None => println!("node is not on the PATH"),
    }
}
