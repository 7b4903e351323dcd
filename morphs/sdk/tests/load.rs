//! Loads the sample packages as they are, and with one fault at a time.

use morph_sdk::{
    Effects, ManifestError, Operation, Parameter, Registry, Returns, Source, runtime_declarations,
};

const BASE: &str = "base/morph.toml";
const EXTRA: &str = "extra/morph.toml";
const LISTS: &str = "base/features/lists/feature.toml";
const MATHS: &str = "base/features/maths/feature.toml";
const SHELL: &str = "extra/features/shell/feature.toml";
const LIST_SOURCE: &str = "base/features/lists/list.ts";

fn files() -> Vec<Source> {
    let read = |path: &str| {
        let file = format!("{}/tests/packages/{path}", env!("CARGO_MANIFEST_DIR"));
        Source { path: path.to_owned(), text: std::fs::read_to_string(file).unwrap().into() }
    };
    let mut files = Vec::from([BASE, EXTRA, LISTS, MATHS, SHELL].map(read));
    files.push(Source { path: LIST_SOURCE.to_owned(), text: "".into() });
    files
}

fn error_after(path: &str, old: &str, new: &str) -> ManifestError {
    let mut files = files();
    let file = files.iter_mut().find(|file| file.path == path).unwrap();
    assert!(file.text.contains(old), "{path} has no `{old}`");
    file.text = file.text.replace(old, new).into();
    Registry::load(&files).unwrap_err()
}

#[test]
fn references_resolve_across_features_and_packages() {
    let registry = Registry::load(&files()).unwrap();
    assert_eq!(registry.sources[registry.globals["shell"].source.0 as usize].path, LIST_SOURCE);
    let Operation::Value(export) = &registry.operations["list_prototype"] else { panic!() };
    assert_eq!(export.path, ["List", "prototype"]);
    let add = registry.symbol(registry.routine("add").unwrap());
    assert_eq!(add.parameters, [Parameter::Value, Parameter::I32]);
    assert_eq!(add.returns, Returns::OptionalString);
    assert_eq!(add.effects, Effects { throws: true, ..Effects::default() });
}

#[test]
fn a_supplied_global_is_not_missing() {
    assert_eq!(Vec::from_iter(Registry::load(&files()).unwrap().missing), ["Intl"]);
}

#[test]
fn each_fault_is_reported_with_its_manifest() {
    let faults = [
        (BASE, "abi = 1", "abi = 1\ncolour = 2", BASE, "unknown field `colour`"),
        (BASE, "abi = 1", "abi = 7", BASE, "written for ABI 7"),
        (EXTRA, "[\"base\"]", "[\"lost\"]", EXTRA, "no package `lost`"),
        (EXTRA, "[\"base\"]", "[]", SHELL, "uses the package `base`"),
        (EXTRA, "\"extra\"", "\"base\"", EXTRA, "package `base` already belongs to base/"),
        (SHELL, "shell =", "List =", SHELL, "global `List` already belongs to base/features/lists"),
        (LISTS, "*.ts", "*.js", LISTS, "no file matches `*.js`"),
        (LISTS, "list.ts#List", "list.ts", LISTS, "should have the form"),
        (LISTS, "list.ts#", "gone.ts#", LISTS, "lists/gone.ts` is in no feature"),
        (MATHS, "\"add_values\"", "\"sum\"", MATHS, "no runtime family declares `sum`"),
        (MATHS, "\"throws\"", "\"sings\"", MATHS, "unknown variant `sings`"),
        (MATHS, "routine =", "rutine =", MATHS, "unknown variant `rutine`"),
    ];
    for (path, old, new, blamed, message) in faults {
        let error = error_after(path, old, new).to_string();
        assert!(error.starts_with(blamed) && error.contains(message), "{new}: {error}");
    }
}

#[test]
fn declarations_leave_out_symbols_that_take_addresses() {
    let text = runtime_declarations(&Registry::load(&files()).unwrap());
    let add = "function add_values(argument0: unknown, argument1: number): string | undefined;";
    assert!(text.contains(add), "{text}");
    assert!(!text.contains("add_all"), "{text}");
}

#[test]
fn the_built_in_packages_load() {
    let registry = Registry::built_in().unwrap_or_else(|error| panic!("{error}"));
    assert!(registry.routine("start").is_some());
}
