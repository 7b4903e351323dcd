//! The native numbers, and `--type strict`. Node knows neither, so each program checks itself.

use std::path::Path;
use std::process::Command;

use morph::TypeMode;

fn run(name: &str, flags: &[&str]) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/annotations").join(name);
    let mut morph = Command::new(env!("CARGO_BIN_EXE_morph"));
    let output = morph.arg("run").arg(path).arg("--check-leaks").args(flags).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn native_numbers_convert_as_typed_arrays_do() {
    for flags in [&[][..], &["--no-infer"], &["--type", "strict"]] {
        assert_eq!(run("native.ts", flags), "0 of 130 differ\n");
    }
}

#[test]
fn a_programs_own_name_is_no_native_number() {
    assert_eq!(run("own_int.ts", &[]), "1.5\n");
}

#[test]
fn strict_checks_each_value_where_it_enters() {
    let expected = include_str!("annotations/strict.out");
    assert_eq!(run("strict.ts", &["--type", "strict"]), expected);
    assert_eq!(run("strict.ts", &["--type", "strict", "--no-infer"]), expected);
    assert!(run("strict.ts", &[]).lines().all(|line| line == "passes"));
}

#[test]
fn strict_refuses_what_can_never_pass() {
    let text = include_str!("annotations/contradictions.ts");
    let cases: Vec<&str> = text.split("\n\n").collect();
    assert_eq!(cases.len(), 5);
    for case in cases {
        assert_eq!(morph::check_str(case, "case.mts"), Ok(()));
        let error = morph::check_with_strictness(case, "case.mts", TypeMode::Strict).unwrap_err();
        let lines: Vec<_> =
            error.problems.iter().map(|it| (it.code, it.position.as_ref().unwrap().line)).collect();
        let marked = case.lines().position(|line| line.ends_with("// here")).unwrap() + 1;
        assert_eq!(lines, [("E0402", marked)], "{error}");
    }
}
