//! `morph repl`, through pipes and through a pseudo-terminal.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::ptr::{null, null_mut};

use tempfile::TempDir;

const CTRL_C: &str = "\x03";
const CTRL_D: &str = "\x04";
const UP: &str = "\x1b[A";
/// Only a hung session takes this long.
const PATIENCE_MS: i32 = 60_000;

fn repl(folder: &Path) -> Command {
    let mut morph = Command::new(env!("CARGO_BIN_EXE_morph"));
    morph.arg("repl").current_dir(folder).env("XDG_STATE_HOME", folder);
    morph.env("TERM", "xterm").env("TZ", "UTC").env("NO_COLOR", "1");
    morph
}

struct Printed {
    stdout: String,
    stderr: String,
    status: Option<i32>,
}

fn piped_in(folder: &Path, input: &str) -> Printed {
    let path = folder.join("session.txt");
    fs::write(&path, input).unwrap();
    let output = repl(folder).stdin(File::open(path).unwrap()).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    Printed { stdout, stderr, status: output.status.code() }
}

fn piped(lines: &[&str]) -> Printed {
    piped_in(TempDir::new().unwrap().path(), &lines.join("\n"))
}

#[test]
fn sessions_print_what_node_prints() {
    let sessions = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/repl")).unwrap();
    let mut sessions: Vec<_> = sessions.map(|entry| entry.unwrap().path()).collect();
    sessions.retain(|path| path.extension().is_some_and(|extension| extension == "in"));
    assert!(!sessions.is_empty());
    for session in sessions {
        let printed = piped(&[&fs::read_to_string(&session).unwrap()]);
        let expected = fs::read_to_string(session.with_extension("out")).unwrap();
        assert_eq!(printed.stderr, "", "{session:?}");
        assert_eq!(printed.stdout, expected, "{session:?}");
        assert_eq!(printed.status, Some(0));
    }
}

#[test]
fn a_refused_input_loses_nothing() {
    let printed = piped(&["let a = 1", "a = 2; )", "Atomics", "let b = nowhere", "let b = a", "b"]);
    let undeclared = "Uncaught ReferenceError: nowhere is not defined";
    assert_eq!(printed.stdout, format!("undefined\n{undeclared}\nundefined\n1\n"));
    assert!(printed.stderr.contains("[input]:1:8"), "{}", printed.stderr);
    assert!(printed.stderr.contains("Atomics"), "{}", printed.stderr);
}

#[test]
fn an_input_that_never_ends_is_reported() {
    let printed = piped(&["1", "[1,", "2"]);
    assert_eq!(printed.stdout, "1\n");
    assert!(printed.stderr.contains("E0003"), "{}", printed.stderr);
}

#[test]
fn windows_line_ends_and_a_byte_order_mark_change_nothing() {
    assert_eq!(
        piped(&["\u{FEFF}.help\r", "`a\r", "b`\r"]).stdout,
        piped(&[".help", "`a", "b`"]).stdout
    );
}

#[test]
fn an_input_waits_for_what_it_awaits() {
    let printed = piped(&[
        "const value = await new Promise((resolve) => setTimeout(resolve, 20, 7))",
        "value",
        "await Promise.reject(new TypeError('no'))",
        "void Promise.reject(5)",
        "await new Promise(() => {})",
        "process.exit(value)",
    ]);
    assert_eq!(printed.stdout, "undefined\n7\nUncaught TypeError: no\nundefined\nUncaught 5\n");
    assert_eq!(printed.status, Some(7));
}

#[test]
fn the_end_runs_listeners_and_waits_for_no_timer() {
    let listener = "void process.on('exit', () => console.log('bye'))";
    let printed = piped(&[listener, "void setInterval(() => {}, 1000)", "process.exitCode = 3"]);
    assert_eq!(printed.stdout, "undefined\nundefined\n3\nbye\n");
    assert_eq!(printed.status, Some(3));
}

#[test]
fn a_module_runs_once_and_its_bindings_are_live() {
    let folder = TempDir::new().unwrap();
    let module = "console.log('ran'); export let n = 0; export function step() { n++ }";
    fs::write(folder.path().join("counter.ts"), module).unwrap();
    fs::write(folder.path().join("more.ts"), "import { step } from './counter.ts'\nconst k = 9")
        .unwrap();
    let lines = [
        "import { n } from './counter.ts'",
        "import * as all from './counter.ts'",
        "import * as again from './counter.ts'",
        ".load more.ts",
        "step(); [n, all.n, all === again, k]",
    ];
    let printed = piped_in(folder.path(), &lines.join("\n"));
    assert_eq!(printed.stdout, format!("ran\n{}[ 1, 1, true, 9 ]\n", "undefined\n".repeat(4)));
}

#[test]
fn commands_show_and_time_an_input() {
    let printed =
        piped(&["let n = 0", ".nir n++", ".mir n++", ".time n + 40", ".what", ".exit", "'unread'"]);
    for part in ["Increment", "function f0 \"main\"", "\n40\ncompiled in ", "Invalid", ".load FILE"]
    {
        assert!(printed.stdout.contains(part), "no {part:?} in {}", printed.stdout);
    }
    assert!(!printed.stdout.contains("unread"));
}

#[test]
fn only_an_annotated_function_gets_an_unboxed_body() {
    let has_unboxed_parameter = |input| piped(&[input]).stdout.contains(" n: f64 = parameter");
    assert!(has_unboxed_parameter(".mir function f(n: number) { return n < 1 ? f : f(n - 1) }"));
    assert!(!has_unboxed_parameter(".mir function f(n) { return n < 1 ? f : f(n - 1) }"));
}

struct Terminal {
    master: File,
    child: Child,
    /// What has been printed and not yet expected.
    unread: String,
}

impl Terminal {
    fn open(folder: &Path) -> Self {
        let (mut master, mut slave) = (0, 0);
        let size = libc::winsize { ws_row: 24, ws_col: 200, ws_xpixel: 0, ws_ypixel: 0 };
        // SAFETY: the call fills in two new descriptors, which nothing else owns.
        let (master, slave) = unsafe {
            assert_eq!(libc::openpty(&mut master, &mut slave, null_mut(), null(), &size), 0);
            (File::from_raw_fd(master), File::from_raw_fd(slave))
        };
        let stream = || Stdio::from(slave.try_clone().unwrap());
        let mut command = repl(folder);
        command.stdin(stream()).stdout(stream()).stderr(stream());
        // SAFETY: both calls may be made between `fork` and `exec`. They let Ctrl-C send its signal.
        unsafe {
            command.pre_exec(|| {
                libc::setsid();
                libc::ioctl(libc::STDIN_FILENO, libc::TIOCSCTTY, 0);
                Ok(())
            })
        };
        let mut terminal = Self { master, child: command.spawn().unwrap(), unread: String::new() };
        terminal.expect("> ");
        terminal
    }

    fn press(&mut self, keys: &str) {
        self.master.write_all(keys.as_bytes()).unwrap();
    }

    #[track_caller]
    fn expect(&mut self, text: &str) {
        while !self.unread.contains(text) {
            let mut request =
                libc::pollfd { fd: self.master.as_raw_fd(), events: libc::POLLIN, revents: 0 };
            // SAFETY: there is exactly one request.
            let is_ready = unsafe { libc::poll(&mut request, 1, PATIENCE_MS) } == 1;
            let mut bytes = [0; 4096];
            let count = if is_ready { self.master.read(&mut bytes).unwrap_or(0) } else { 0 };
            assert!(count > 0, "no {text:?} in {:?}", self.unread);
            self.unread += &String::from_utf8_lossy(&bytes[..count]);
        }
        self.unread = self.unread.split_once(text).unwrap().1.to_owned();
    }

    #[track_caller]
    fn enter(&mut self, keys: &str, answer: &str) {
        self.press(&format!("{keys}\r"));
        self.expect(&format!("{answer}\r\n"));
        self.expect("> ");
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn a_terminal_has_editing_completion_and_history() {
    let folder = TempDir::new().unwrap();
    let mut terminal = Terminal::open(folder.path());
    terminal.enter("const inventory = {\r  widgets: 20,\r}", "undefined");
    terminal.enter("invent\t.wid\t + 1", "21");
    terminal.enter("inventory.widgets.toFi\t(1)", "'20.0'");
    terminal.press(&format!("dropped{CTRL_C}"));
    terminal.expect("\n");
    terminal.expect("> ");
    terminal.enter("6 * 7", "42");
    terminal.press(CTRL_D);
    assert!(terminal.child.wait().unwrap().success());
    Terminal::open(folder.path()).enter(&format!("{UP} + 1"), "43");
}

#[test]
fn timers_fire_at_the_prompt() {
    let folder = TempDir::new().unwrap();
    let mut terminal = Terminal::open(folder.path());
    terminal.press("void setTimeout(() => { console.log('fi' + 'red'); throw 6 * 7 }, 200)\r");
    terminal.expect("fired");
    terminal.expect("Uncaught 42");
    terminal.enter("1 + 1", "2");
}

#[test]
fn ctrl_c_stops_running_code_and_keeps_the_state() {
    let folder = TempDir::new().unwrap();
    let mut terminal = Terminal::open(folder.path());
    terminal.enter("let caught = 0; function spin() { for (;;); }", "undefined");
    terminal
        .enter("function tree(n: number) { return n && tree(n - 1) + tree(n - 1) }", "undefined");
    for endless in [
        "while (true) {}",
        "for (;;) try { spin() } catch { caught++ }",
        "tree(99)",
        "await new Promise((resolve) => setTimeout(resolve, 1e6))",
        "for (;;) await null",
    ] {
        terminal.press(&format!("console.log('sta' + 'rted'); {endless}\r"));
        terminal.expect("started");
        terminal.press(CTRL_C);
        terminal.expect("interrupted by `SIGINT`");
        terminal.expect("> ");
        terminal.enter("caught + 100", "100");
    }
    terminal.press("void setTimeout(() => { console.log('sta' + 'rted'); spin() }, 200)\r");
    terminal.expect("started");
    terminal.press(CTRL_C);
    terminal.expect("interrupted by `SIGINT`");
}

#[test]
fn a_module_runs_once_however_inputs_ask_for_it() {
    let folder = TempDir::new().unwrap();
    let files = [
        ("old.cjs", "console.log('old'); exports.a = 1; exports.b = 2;"),
        ("early.mjs", "console.log('early'); export const c = 3;"),
        ("late.mjs", "console.log('late'); export const d = 4;"),
    ];
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let turns = [
        ("import { a } from './old.cjs'; a", "old\n1\n"),
        ("import { b } from './old.cjs'; a + b", "3\n"),
        ("(await import('./old.cjs')).default.b", "2\n"),
        ("import { c } from './early.mjs'; c", "early\n3\n"),
        ("(await import('./early.mjs')).c", "3\n"),
        ("const later = () => import('./late.mjs')", "undefined\n"),
        ("import { d } from './late.mjs'; d", "late\n4\n"),
        ("(await later()) === (await import('./late.mjs'))", "true\n"),
    ];
    let printed = piped_in(folder.path(), &turns.map(|(input, _)| input).join("\n"));
    assert_eq!(printed.stderr, "");
    assert_eq!(printed.stdout, turns.map(|(_, output)| output).concat());
}
