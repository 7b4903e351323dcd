//! Writes `morphs/runtime.d.ts`, which `tsc` needs to check the packages' sources.

use std::error::Error;
use std::fs;
use std::process::ExitCode;

use morph_sdk::{Registry, runtime_declarations};

const OUTPUT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../runtime.d.ts");

fn write_declarations() -> Result<(), Box<dyn Error>> {
    let text = runtime_declarations(&Registry::built_in()?);
    // Cargo watches this folder, so a needless write would rebuild the compiler.
    if !fs::read_to_string(OUTPUT).is_ok_and(|old| old == text) {
        fs::write(OUTPUT, text)?;
    }
    Ok(())
}

fn main() -> ExitCode {
    match write_declarations() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
