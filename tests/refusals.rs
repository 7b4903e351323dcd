//! Each `tests/refusals/NAME.ts` must be refused with the message in `NAME.err`. With
//! `MORPH_RECORD` set, the messages are rewritten instead.

use std::path::Path;
use std::process::{Command, ExitCode};
use std::{env, fs};

use libtest_mimic::{Arguments, Failed, Trial};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/refusals");

fn main() -> ExitCode {
    let mut trials = Vec::new();
    for entry in fs::read_dir(FOLDER).unwrap() {
        let file_name = entry.unwrap().file_name().into_string().unwrap();
        if let Some(name) = file_name.strip_suffix(".ts").map(str::to_owned) {
            trials.push(Trial::test(name.clone(), move || check(&name)));
        }
    }
    trials.sort_by(|left, right| left.name().cmp(right.name()));
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn check(name: &str) -> Result<(), Failed> {
    let mut morph = Command::new(env!("CARGO_BIN_EXE_morph"));
    let output = morph.current_dir(FOLDER).arg("check").arg(format!("{name}.ts")).output()?;
    let message = String::from_utf8(output.stderr)?;
    // The codes E08xx and E09xx blame the machine or Morph, not the program.
    let blames_another = ["error[E08", "error[E09"].iter().any(|code| message.contains(code));
    if output.status.code() != Some(1) || blames_another {
        return Err(format!("it is not refused: {}\n{message}", output.status).into());
    }

    let snapshot = Path::new(FOLDER).join(format!("{name}.err"));
    if env::var_os("MORPH_RECORD").is_some() {
        return Ok(fs::write(snapshot, message)?);
    }
    let expected = fs::read_to_string(snapshot).map_err(|error| format!("{name}.err: {error}"))?;
    if message != expected {
        return Err(format!("expected:\n{expected}\nfound:\n{message}").into());
    }
    Ok(())
}
