//! The `morph` command: it runs the command line on a deep stack, and reports what goes wrong.

mod cli;

use std::io::{self, IsTerminal};
use std::process::ExitCode;
use std::{env, panic, thread};

use clap::Parser;
use morph::Error;

use crate::cli::CommandLine;

/// A compilation makes a great many small allocations.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let command_line = CommandLine::parse();
    if env::var_os("MORPH_BACKTRACE").is_none() {
        panic::set_hook(Box::new(|panic| {
            report(&Error::Internal { phase: "the compiler", detail: panic.to_string() });
        }));
    }
    let run = || command_line.run().map_err(|error| report(&error));
    let outcome = match thread::Builder::new().stack_size(morph::STACK_SIZE).spawn(run) {
        // The hook has already reported a panic.
        Ok(compiler) => compiler.join().unwrap_or(Err(ExitCode::FAILURE)),
        Err(cause) => Err(report(&Error::CannotRun { program: "morph".to_owned(), cause })),
    };
    match outcome {
        // The program gets the main thread, with the stack and the signals of any other process.
        Ok(Some(program)) => report(&program.run()),
        Ok(None) => ExitCode::SUCCESS,
        Err(status) => status,
    }
}

fn report(error: &Error) -> ExitCode {
    let wants_plain = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    cli::tell(&morph::render(error, io::stderr().is_terminal() && !wants_plain));
    ExitCode::from(error.exit_status())
}
