//! Builds the runtime as a static and as a shared library, both of which the compiler embeds.

use std::error::Error;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

const LIBRARIES: [&str; 2] = ["libmorph_runtime.a", "libmorph_runtime.so"];

fn main() -> Result<(), Box<dyn Error>> {
    let checkout = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let runtime = checkout.join("runtime");
    for entry in fs::read_dir(&runtime)? {
        let entry = entry?;
        if entry.file_name() != "target" {
            println!("cargo::rerun-if-changed={}", entry.path().display());
        }
    }

    // `OUT_DIR` is `target/PROFILE/build/PACKAGE/out`. All profiles share one build of the runtime.
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let build_folder = out.ancestors().nth(4).unwrap_or(&out).join("runtime");
    let target = env::var("TARGET")?;
    let mut flags = vec![format!("--remap-path-prefix={}/=", checkout.display())];
    // These affect only the shared library: it refers to its own symbols directly, and is small.
    flags.extend(["-Clink-arg=-Wl,-Bsymbolic", "-Cstrip=symbols"].map(str::to_owned));
    if target.starts_with("x86_64") {
        // What the backends ask of the processor anyway.
        flags.push("-Ctarget-cpu=x86-64-v2".to_owned());
    }

    let mut cargo = Command::new(env::var("CARGO")?);
    cargo.current_dir(&runtime);
    cargo.args(["build", "--release", "--package", "morph-runtime", "--target", &target]);
    cargo.arg("--target-dir").arg(&build_folder);
    // Clippy's wrapper, and the flags and profiles meant for the compiler, must not reach it.
    cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
    for (name, _) in env::vars_os() {
        let inherited =
            ["RUSTC_WORKSPACE_WRAPPER", "CLIPPY_", "CARGO_PROFILE_", "CARGO_INCREMENTAL"];
        if inherited.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
            cargo.env_remove(name);
        }
    }
    if !cargo.status()?.success() {
        return Err("the runtime does not build".into());
    }
    for library in LIBRARIES {
        fs::copy(build_folder.join(&target).join("release").join(library), out.join(library))?;
    }
    Ok(())
}
