use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use morph_frontend::{Files, Refusal, Resolved, Style, with_program};
use morph_nir::{BodySource, Op, Program};
use morph_sdk::Registry;

pub struct Memory(HashMap<PathBuf, Vec<u8>>);

impl Memory {
    pub fn of(files: &[(&str, &[u8])]) -> Self {
        Self(files.iter().map(|&(path, bytes)| (path.into(), bytes.to_vec())).collect())
    }
}

impl Files for Memory {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.get(path).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn canonical(&self, path: &Path) -> Option<PathBuf> {
        self.0.contains_key(path).then(|| path.to_owned())
    }

    fn resolve(&self, _: &Path, specifier: &str, _: Style) -> Resolved {
        let path = Path::new(specifier.trim_start_matches("./")).with_extension("ts");
        self.canonical(&path).map_or(Resolved::Absent, Resolved::File)
    }

    fn is_declared_module(&self, _: &Path) -> bool {
        true
    }
}

pub fn registry() -> Registry {
    Registry::built_in().unwrap()
}

/// Also verifies every body, which a release build of the frontend does not.
pub fn lower_with<R>(
    entry: &Path,
    files: &dyn Files,
    registry: &Registry,
    then: impl FnOnce(&mut Program, &mut dyn BodySource) -> R,
) -> Result<R, Refusal> {
    with_program(entry, files, registry, |mut program, source, _| {
        let result = then(&mut program, source);
        for body in program.functions.iter().filter_map(|(_, function)| function.body.as_ref()) {
            morph_nir::verify(&program, body).unwrap();
        }
        result
    })
}

pub fn lower_files(files: &[(&str, &[u8])]) -> Result<Program, Refusal> {
    lower_with(Path::new("main.ts"), &Memory::of(files), &registry(), |program, _| program.clone())
}

pub fn lower(text: &str) -> Result<Program, Refusal> {
    lower_files(&[("main.ts", text.as_bytes())])
}

/// How many reachable operations of the lowered functions match.
pub fn count(program: &Program, matches: impl Fn(&Op) -> bool) -> usize {
    let bodies = program.functions.iter().filter_map(|(_, function)| function.body.as_ref());
    let in_body = |body: &morph_nir::Body| {
        let values =
            body.reverse_postorder().into_iter().flat_map(|block| &body[block].instructions);
        values.filter(|&&value| matches(&body[value].inst)).count()
    };
    bodies.map(|body| in_body(body)).sum()
}
