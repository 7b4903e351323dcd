//! Lists every symbol that a manifest declares, as one `declared!` call each.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use toml::{Table, Value};

const PACKAGES: &str = "../../morphs";

fn main() -> Result<(), Box<dyn Error>> {
    let mut list = String::from("[\n");
    for features in glob::glob(&format!("{PACKAGES}/*/features"))? {
        let features = features?;
        println!("cargo::rerun-if-changed={}", features.display());
        for manifest in glob::glob(&format!("{}/*/feature.toml", features.display()))? {
            list_symbols(&fs::read_to_string(manifest?)?.parse()?, &mut list)?;
        }
    }
    list.push(']');
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("declared.rs"), list)?)
}

fn list_symbols(manifest: &Table, list: &mut String) -> Result<(), Box<dyn Error>> {
    let families = manifest.get("runtime").and_then(|runtime| runtime.get("family")?.as_table());
    let families = families.into_iter().flat_map(Table::values).filter_map(Value::as_table);
    for (name, symbol) in families.flatten() {
        let incomplete = || format!("{name} lacks `parameters` or `returns`");
        let parameters =
            symbol.get("parameters").and_then(Value::as_array).ok_or_else(incomplete)?;
        let parameters: Vec<_> = parameters.iter().filter_map(Value::as_str).collect();
        let returns = symbol.get("returns").and_then(Value::as_str).ok_or_else(incomplete)?;
        writeln!(list, "declared!({name}, {parameters:?}, {returns:?}),")?;
    }
    Ok(())
}
