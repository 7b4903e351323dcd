//! `docs/api.md` must be what the manifests give. With `MORPH_RECORD` set, this writes it.

use std::{env, fs};

use morph_sdk::{Registry, coverage_page};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/api.md");

#[test]
fn the_manual_lists_what_the_manifests_declare() {
    let page = coverage_page(&Registry::built_in().unwrap());
    assert!(page.contains("| `node:fs` | ") && page.contains("`Utf8Stream`"));
    if env::var_os("MORPH_RECORD").is_some() {
        fs::write(PAGE, &page).unwrap();
    }
    let is_current = fs::read_to_string(PAGE).unwrap() == page;
    assert!(is_current, "run MORPH_RECORD=1 cargo test -p morph-sdk --test coverage");
}

#[test]
fn every_module_can_be_had_from_the_process() {
    let source = include_str!("../../node/features/process/modules.ts");
    let registry = Registry::built_in().unwrap();
    for name in registry.modules.keys().filter(|name| name.starts_with("node:")) {
        assert!(source.contains(&format!("\"{name}\"")), "add {name} to process/modules.ts");
    }
}
