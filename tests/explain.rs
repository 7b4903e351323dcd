//! `morph explain`, `--deny cycles` and `morph check --json`.

use std::process::Command;

use serde_json::Value;

/// Gives stdout and stderr.
fn morph(words: &str, status: i32) -> (String, String) {
    let mut morph = Command::new(env!("CARGO_BIN_EXE_morph"));
    let output =
        morph.current_dir(env!("CARGO_MANIFEST_DIR")).args(words.split(' ')).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    assert_eq!(output.status.code(), Some(status), "{stdout}\n{stderr}");
    (stdout, stderr)
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no `{part}` in:\n{text}");
}

#[test]
fn explain_gives_each_decision_with_its_reason() {
    let (text, _) = morph("explain tests/explain/report.ts", 0);
    assert_has(
        &text,
        "   12 |   for (let step = 0; step < 100; step++) {\n      = step: integer within 0..255; a machine integer\n",
    );
    assert_has(&text, "; dynamic: assigned from `JSON.parse` at line 1\n");
    assert_has(&text, "rate (declared `number`): ");
    assert_has(&text, "new object; no allocation");
    assert_has(&text, "new object; shared: captured by the closure at line 6\n");
    assert_has(&text, "What costs most in loops:\n  tests/explain/report.ts:");
}

#[test]
fn explain_has_a_form_for_tools() {
    let report: Value =
        serde_json::from_str(&morph("explain tests/explain/report.ts --json", 0).0).unwrap();
    let rate =
        report["notes"].as_array().unwrap().iter().find(|note| note["name"] == "rate").unwrap();
    assert_eq!(
        (&rate["line"], &rate["declared"], &rate["storage"]),
        (&2.into(), &"number".into(), &"dynamic".into())
    );
    assert_eq!(report["hot_spots"][0]["loops"], 1);
}

#[test]
fn denying_cycles_shows_the_loop_of_fields() {
    morph("check tests/explain/tree.ts", 0);
    let (_, message) = morph("check tests/explain/tree.ts --deny cycles", 1);
    assert_has(&message, "error[E0403]");
    assert_has(&message, "tree.ts:6:");
    assert_has(&message, "holds, in `parent`, the object at line 6");
}

#[test]
fn a_program_that_passes_links_no_collector() {
    for (program, has_cycles) in
        [("benches/programs/obj_raytracer.ts", false), ("tests/explain/tree.ts", true)]
    {
        morph(&format!("check {program} --deny cycles"), has_cycles.into());
        let (mir, _) = morph(&format!("{program} --to mir -o -"), 0);
        assert_eq!(mir.contains("cycle_collector"), has_cycles);
    }
}

#[test]
fn check_lists_problems_as_json() {
    let problems = |words, status| {
        serde_json::from_str::<Value>(&morph(words, status).0).unwrap()["problems"].take()
    };
    assert_eq!(problems("check examples/hello.ts --json", 0), serde_json::json!([]));
    let found = problems("check tests/explain/tree.ts --json --deny cycles", 1);
    assert_eq!((&found[0]["code"], &found[0]["position"]["line"]), (&"E0403".into(), &6.into()));
}
