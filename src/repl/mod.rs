//! `morph repl`: takes inputs one by one, and runs timers between them.

mod engine;
mod reader;
mod routines;

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, thread};

use morph_abi::progress;
use morph_frontend::Source;

use crate::{Destination, Error};
use engine::{Code, Form};
use reader::Event;
use routines::Routines;

const HELP: &str = include_str!("help.txt");
const COMMANDS: [&str; 6] = ["exit", "help", "load", "mir", "nir", "time"];
/// How often a waiting session looks for an interruption.
const PATIENCE: Duration = Duration::from_millis(50);

enum Command<'t> {
    Nothing,
    Run(&'t str),
    Time(&'t str),
    Show(Form, &'t str),
    Load(&'t Path),
    Help,
    Exit,
    Unknown,
}

impl<'t> Command<'t> {
    fn parse(text: &'t str) -> Self {
        let is_command = |rest: &&str| rest.starts_with(char::is_alphabetic);
        let Some(command) = text.trim_start().strip_prefix('.').filter(is_command) else {
            return if text.trim().is_empty() { Self::Nothing } else { Self::Run(text) };
        };
        let (name, rest) = command.split_once(char::is_whitespace).unwrap_or((command, ""));
        match (name, rest.trim().is_empty()) {
            ("time", false) => Self::Time(rest),
            ("nir", false) => Self::Show(Form::Nir, rest),
            ("mir", false) => Self::Show(Form::Mir, rest),
            ("load", false) => Self::Load(Path::new(rest.trim())),
            ("help", true) => Self::Help,
            ("exit", true) => Self::Exit,
            _ => Self::Unknown,
        }
    }

    fn code(&self) -> Option<&'t str> {
        match *self {
            Self::Run(code) | Self::Time(code) | Self::Show(_, code) => Some(code),
            _ => None,
        }
    }
}

fn is_name_letter(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '$')
}

fn tell(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

fn report(error: &Error) {
    let wants_plain = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    tell(&crate::render(error, io::stderr().is_terminal() && !wants_plain));
}

/// Gives the exit status. Call it once, on a thread with a stack of [`crate::STACK_SIZE`].
pub fn run(type_mode: crate::TypeMode) -> Result<i32, Error> {
    let is_terminal = io::stdin().is_terminal();
    let routines = engine::start(type_mode)?;
    let operation = |name| engine::with(|engine| engine.compile_operation(name, &[]));
    let (advance, abandon) = (operation("repl_advance")?, operation("repl_abandon")?);
    let mut repl = Repl { routines, advance, abandon, is_terminal, due: None };
    if is_terminal {
        let version = env!("CARGO_PKG_VERSION");
        Destination::print(format!("Morph {version}. Type .help for help.\n").as_bytes())?;
    }
    repl.serve(&reader::spawn(is_terminal)?)?;
    routines::take_interruption();
    operation("repl_exit")?();
    Ok(routines.finish())
}

struct Repl {
    routines: Routines,
    advance: Code,
    abandon: Code,
    is_terminal: bool,
    /// When the next timer is.
    due: Option<Instant>,
}

impl Repl {
    fn serve(&mut self, events: &Receiver<Event>) -> Result<(), Error> {
        loop {
            let event = match self.due {
                Some(due) => events.recv_timeout(due.saturating_duration_since(Instant::now())),
                None => events.recv().map_err(RecvTimeoutError::from),
            };
            // One that came while nothing ran was meant for the line being typed.
            routines::take_interruption();
            match event {
                Ok(Event::Input(text, _working)) => match Command::parse(&text) {
                    Command::Exit => return Ok(()),
                    command => self.obey(command).unwrap_or_else(|error| report(&error)),
                },
                Ok(Event::Complete(text, reply)) => {
                    let _ = reply.send(self.complete(&text).unwrap_or_default());
                }
                Ok(Event::Failed(cause)) => {
                    return Err(Error::CannotRun { program: "the line editor".to_owned(), cause });
                }
                Err(RecvTimeoutError::Timeout) => _ = self.advance(),
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            }
        }
    }

    fn obey(&mut self, command: Command) -> Result<(), Error> {
        let text = match command {
            Command::Nothing | Command::Exit => return Ok(()),
            Command::Run(code) => return self.evaluate(Source::Typed(code)).map(drop),
            Command::Load(path) => return self.evaluate(Source::File(path)).map(drop),
            Command::Time(code) => {
                let times = self.evaluate(Source::Typed(code))?;
                let [compiling, running] = times.map(|time| time.as_secs_f64() * 1000.0);
                format!("compiled in {compiling:.2} ms, ran in {running:.2} ms\n")
            }
            Command::Show(form, code) => engine::with(|engine| engine.describe(code, form))?,
            Command::Help => HELP.to_owned(),
            Command::Unknown => format!("Invalid REPL command. These exist:\n{HELP}"),
        };
        Destination::print(text.as_bytes())
    }

    /// Runs an input until it ends, or awaits what no timer can bring. Gives the time to compile it,
    /// and the time to run it.
    fn evaluate(&mut self, source: Source) -> Result<[Duration; 2], Error> {
        if self.is_terminal {
            // The line editor replaces the handler.
            routines::catch_interruptions();
        }
        let start = Instant::now();
        let (code, lowered) = engine::with(|engine| engine.compile_input(source))?;
        let compiling = start.elapsed();
        self.enter(code);
        let mut progress = self.advance();
        while let (progress::RUNNING, Some(due)) = (progress, self.due) {
            thread::sleep(due.saturating_duration_since(Instant::now()).min(PATIENCE));
            progress = self.advance();
        }
        if progress == progress::ANSWERED {
            engine::with(|engine| {
                engine.commit(lowered);
                Ok(())
            })?;
        }
        Ok([compiling, start.elapsed() - compiling])
    }

    /// Says whether the code ran to its end.
    fn enter(&self, code: Code) -> bool {
        code();
        // Only an interruption gets past the handlers of the REPL's own code.
        self.routines.discard_exception();
        let is_interrupted = routines::take_interruption();
        if is_interrupted {
            (self.abandon)();
            self.routines.discard_exception();
        }
        !is_interrupted
    }

    /// Runs the jobs and timers that are due, and gives the progress of the latest input.
    fn advance(&mut self) -> u32 {
        if !self.enter(self.advance) {
            self.due = Some(Instant::now());
            return progress::FAILED;
        }
        let report = self.routines.report();
        self.due = report.delay.and_then(|delay| Instant::now().checked_add(delay));
        report.progress
    }

    /// The names that may replace the one at the end of the text.
    fn complete(&mut self, text: &str) -> Result<Vec<String>, Error> {
        let start = text.trim_end_matches(|letter| is_name_letter(letter) || letter == '.').len();
        let chain = text[start..].rsplit("...").next().unwrap_or_default();
        let mut path: Vec<&str> = chain.split('.').collect();
        let prefix = path.pop().unwrap_or_default();
        let mut names = match path[..] {
            [] => engine::with(|engine| Ok(engine.names()))?,
            [""] if start == 0 => COMMANDS.map(str::to_owned).into(),
            _ if path.contains(&"") => Vec::new(),
            _ => {
                self.enter(engine::with(|engine| {
                    engine.compile_operation("repl_complete", &path)
                })?);
                self.routines.report().text.lines().map(str::to_owned).collect()
            }
        };
        let is_name =
            |name: &str| name.chars().all(is_name_letter) && !name.starts_with(char::is_numeric);
        names.retain(|name| name.starts_with(prefix) && is_name(name));
        names.sort();
        names.dedup();
        Ok(names)
    }
}
