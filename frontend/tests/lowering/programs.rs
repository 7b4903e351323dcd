//! `tests/programs` uses every construct, and must lower to NIR that verifies.

use std::path::{Path, PathBuf};
use std::{fs, io};

use morph_frontend::Files;

use crate::support::{lower_with, registry};

struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        fs::read(path)
    }

    fn canonical(&self, path: &Path) -> Option<PathBuf> {
        path.canonicalize().ok().filter(|path| path.is_file())
    }
}

#[test]
fn every_construct_lowers() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/programs");
    for name in ["bindings", "classes", "control", "coroutines", "modules/main", "typescript"] {
        let entry = folder.join(format!("{name}.ts"));
        let has_entry = lower_with(&entry, &Disk, &registry(), |program, _| {
            program.functions[program.entry].body.is_some()
        });
        assert!(has_entry.map_err(|refusal| refusal.diagnostics).unwrap(), "{name}");
    }
}
