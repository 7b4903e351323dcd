use std::path::Path;

use morph_nir::{BodySource, FunctionId, Program};
use morph_sdk::{Export, Operation, Registry, Source, SourceId};

use crate::support::{Memory, lower_with, registry};

/// Lowers every function that the registry's globals lead to, and gives the faults.
fn faults(registry: &Registry) -> Vec<String> {
    let uses: String = registry.globals.keys().map(|name| format!("{name};\n")).collect();
    let lower_all = |program: &mut Program, source: &mut dyn BodySource| {
        let mut faults = Vec::new();
        let mut next = 0;
        while next < program.functions.len() {
            faults.extend(source.lower(program, FunctionId::new(next)).err());
            next += 1;
        }
        faults
    };
    let files = Memory::of(&[("main.ts", uses.as_bytes())]);
    let lowered = lower_with(Path::new("main.ts"), &files, registry, lower_all);
    lowered.map_err(|refusal| refusal.diagnostics).unwrap()
}

#[test]
fn every_built_in_function_lowers() {
    let mut registry = registry();
    for (name, operation) in &registry.operations {
        if let Operation::Value(export) = operation {
            registry.globals.insert(format!("operation_{name}"), export.clone());
        }
    }
    assert_eq!(faults(&registry), Vec::<String>::new());
}

#[test]
fn a_fault_names_its_file_and_line() {
    let mut registry = registry();
    let source = SourceId(registry.sources.len() as u32);
    let text = "export function broken(): void {\n  nowhere();\n}\n";
    registry.sources.push(Source { path: "test/broken.ts".to_owned(), text: text.into() });
    registry.globals.clear();
    registry
        .globals
        .insert("broken".to_owned(), Export { source, path: vec!["broken".to_owned()] });
    let expected = "test/broken.ts:2: fault in a package: `nowhere` is not declared";
    assert!(faults(&registry).iter().any(|fault| fault == expected));
}
