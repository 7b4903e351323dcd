//! Reads inputs on a thread of its own, so that timers can fire while the user types.

use std::io::{self, BufRead};
use std::mem::MaybeUninit;
use std::sync::OnceLock;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;
use std::{env, fs, thread};

use morph_frontend::is_unfinished;
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::highlight::Highlighter;
use rustyline::hint::Hinter;
use rustyline::history::FileHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{CompletionType, Config, Context, Editor, Helper};

use super::{Command, routines};
use crate::{Error, STACK_SIZE};

const PROMPT: &str = "> ";
const HISTORY_LENGTH: usize = 1000;
/// How long Tab waits for a session that is busy with a timer's callback.
const COMPLETION_PATIENCE: Duration = Duration::from_secs(2);

pub enum Event {
    /// The reader goes on when the sender is dropped.
    Input(String, Sender<()>),
    /// Asks what may finish the name at the end of this text.
    Complete(String, Sender<Vec<String>>),
    Failed(io::Error),
}

/// The channel closes at the end of the input.
pub fn spawn(is_terminal: bool) -> Result<Receiver<Event>, Error> {
    let (events, received) = mpsc::channel();
    let read = move || {
        let outcome = if is_terminal { read_terminal(&events) } else { read_pipe(&events) };
        if let Err(cause) = outcome {
            let _ = events.send(Event::Failed(cause));
        }
    };
    // It parses, to tell whether an input is complete.
    let spawned = thread::Builder::new().stack_size(STACK_SIZE).spawn(read);
    spawned.map_err(|cause| Error::CannotRun { program: "morph".to_owned(), cause })?;
    Ok(received)
}

fn needs_more(text: &str) -> bool {
    Command::parse(text).code().is_some_and(is_unfinished)
}

/// Returns once the session has answered.
fn submit(events: &Sender<Event>, text: String) {
    let (working, finished) = mpsc::channel();
    let _ = events.send(Event::Input(text, working));
    let _ = finished.recv();
}

fn read_pipe(events: &Sender<Event>) -> io::Result<()> {
    let mut text = String::new();
    for line in io::stdin().lock().split(b'\n') {
        let line = line?;
        text +=
            String::from_utf8_lossy(&line).trim_start_matches('\u{FEFF}').trim_end_matches('\r');
        if needs_more(&text) {
            text.push('\n');
        } else {
            submit(events, std::mem::take(&mut text));
        }
    }
    submit(events, text);
    Ok(())
}

fn read_terminal(events: &Sender<Event>) -> io::Result<()> {
    restore_terminal_at_exit();
    let config = Config::builder().completion_type(CompletionType::List);
    let config = config.max_history_size(HISTORY_LENGTH).map_err(io::Error::other)?;
    let mut editor: Editor<Assistant, FileHistory> =
        Editor::with_config(config.auto_add_history(true).build()).map_err(io::Error::other)?;
    editor.set_helper(Some(Assistant { events: events.clone() }));
    // The REPL is as useful without a history, so a file that cannot be used is passed over.
    let history = dirs::state_dir().map(|folder| folder.join("morph"));
    let history = history.filter(|folder| fs::create_dir_all(folder).is_ok());
    let history = history.map(|folder| folder.join("history"));
    let _ = history.as_ref().map(|path| editor.load_history(path));
    loop {
        match editor.readline(PROMPT) {
            Ok(text) => {
                let _ = history.as_ref().map(|path| editor.append_history(path));
                submit(events, text);
            }
            // It drops the line, and stops a timer's callback that never returns.
            Err(ReadlineError::Interrupted) => routines::interrupt(),
            Err(ReadlineError::Eof) => return Ok(()),
            Err(ReadlineError::Io(cause)) if cause.kind() == io::ErrorKind::InvalidData => {
                super::tell("the line is not UTF-8, and was dropped\n");
            }
            Err(cause) => return Err(io::Error::other(cause)),
        }
    }
}

/// A timer's callback may end the process while the editor has the terminal in raw mode.
fn restore_terminal_at_exit() {
    static SAVED: OnceLock<libc::termios> = OnceLock::new();
    extern "C" fn restore() {
        if let Some(saved) = SAVED.get() {
            // SAFETY: the settings are those that `tcgetattr` gave.
            unsafe { libc::tcsetattr(libc::STDIN_FILENO, libc::TCSANOW, saved) };
        }
        if env::var_os("TERM").is_some_and(|name| name != "dumb") {
            let end_bracketed_paste = "\x1b[?2004l";
            let _ = crate::Destination::print(end_bracketed_paste.as_bytes());
        }
    }
    let mut settings = MaybeUninit::uninit();
    // SAFETY: the settings are read only if the call has filled them in.
    unsafe {
        if libc::tcgetattr(libc::STDIN_FILENO, settings.as_mut_ptr()) == 0 {
            SAVED.get_or_init(|| settings.assume_init());
            libc::atexit(restore);
        }
    }
}

struct Assistant {
    events: Sender<Event>,
}

impl Completer for Assistant {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        position: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let (before, (reply, names)) = (&line[..position], mpsc::channel());
        let _ = self.events.send(Event::Complete(before.to_owned(), reply));
        let start = before.trim_end_matches(super::is_name_letter).len();
        Ok((start, names.recv_timeout(COMPLETION_PATIENCE).unwrap_or_default()))
    }
}

impl Validator for Assistant {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let is_open = needs_more(context.input());
        Ok(if is_open { ValidationResult::Incomplete } else { ValidationResult::Valid(None) })
    }
}

impl Hinter for Assistant {
    type Hint = String;
}

impl Highlighter for Assistant {}

impl Helper for Assistant {}
