//! Embeds the manifests and sources of every package beside this crate. The manifests decide, when
//! they are loaded, which of the sources count.

use std::error::Error;
use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let packages = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("..").canonicalize()?;
    let root = packages.to_str().ok_or("the path of the checkout is not UTF-8")?;
    println!("cargo::rerun-if-changed={root}");

    let mut table = String::from("&[\n");
    for manifest in glob::glob(&format!("{}/*/morph.toml", glob::Pattern::escape(root)))? {
        let mut package = manifest?;
        package.pop();
        let package = glob::Pattern::escape(&package.to_string_lossy());
        for file in glob::glob(&format!("{package}/**/*"))? {
            let file = file?;
            let path = file.strip_prefix(&packages)?.to_string_lossy().replace('\\', "/");
            let is_source = path.ends_with(".ts") && !path.ends_with(".d.ts");
            if is_source || path.ends_with(".toml") {
                writeln!(table, "    ({path:?}, include_str!({file:?})),")?;
            }
        }
    }
    table.push(']');
    fs::write(PathBuf::from(env::var("OUT_DIR")?).join("built_in.rs"), table)?;
    Ok(())
}
