//! What a reader of the C++ is promised.

use std::fs;
use std::sync::LazyLock;

use crate::{assert_has, source};

const DIVIDER: &str = "// The rest is not from the program";

fn translate(path: &str) -> String {
    morph::translate_file_to_cpp(source(path), &Default::default()).unwrap()
}

/// So that no test is satisfied, or upset, by what a string happens to say.
fn without_strings(text: &str) -> String {
    let (mut kept, mut is_inside, mut is_escaped) = (String::new(), false, false);
    for letter in text.chars() {
        is_inside ^= letter == '"' && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        kept.extend((!is_inside || letter == '"' && !kept.ends_with('"')).then_some(letter));
    }
    kept
}

fn own_part(text: &str) -> String {
    without_strings(text.split_once(DIVIDER).unwrap().0)
}

static SAMPLE: LazyLock<String> = LazyLock::new(|| own_part(&translate("tests/cpp/sample.ts")));

/// From a function's heading to its end.
fn function(heading: &str) -> &'static str {
    let start = SAMPLE.rfind(heading).unwrap_or_else(|| panic!("no `{heading}` in:\n{}", *SAMPLE));
    SAMPLE[start..].split_once("\n}\n").unwrap().0
}

#[test]
fn names_survive_and_are_escaped_where_cpp_reserves_them() {
    assert_has(&SAMPLE, "struct Account {");
    assert_has(&SAMPLE, "void Account::deposit(double amount) {");
    assert_has(function("double interest("), "const double yearly = ");
    assert_has(&SAMPLE, "constexpr double RATE = 0.03;");
    assert_has(&SAMPLE, "double register_(double template_)");
}

#[test]
fn objects_are_structs() {
    assert_has(&SAMPLE, "  Shared<String> owner{};\n  double balance = 0;\n");
    assert_has(&SAMPLE, "struct Span {");
    assert_has(function("void Account::deposit("), "this->balance += amount;");
}

#[test]
fn loops_are_loops_and_a_small_counter_is_narrow() {
    assert_has(function("double compound("), "for (int32_t year = 0; year < 30; year++) {");
    assert_has(function("double halvings("), "while (amount > 1) {");
    assert!(!SAMPLE.contains("goto"), "{}", *SAMPLE);
}

#[test]
fn temporaries_fold_but_effects_keep_their_order() {
    assert_has(
        function("double interest("),
        "return yearly * (1 + yearly / 2) - account->balance / 100;",
    );
    let ordered = function("double difference(");
    assert_has(ordered, "const double draw_result = draw();\n  return draw_result - draw();");
}

#[test]
fn state_at_file_scope_is_static() {
    assert_has(&SAMPLE, "\nstatic double seed;\n");
}

#[test]
fn ownership_shows_as_values_handles_and_moves() {
    assert_has(&SAMPLE, "Span span{.from = ");
    assert_has(&SAMPLE, "static Unique<Quote> quote(");
    assert_has(&SAMPLE, "Shared<Account> Account::create(");
    assert_has(function("Shared<Bank> found("), ".first = std::move(first)");
    for call in ["retain", "release", "morph_free", "count++"] {
        assert!(!SAMPLE.contains(call), "`{call}` in:\n{}", *SAMPLE);
    }
}

#[test]
fn only_a_comparison_of_unlike_types_calls_a_helper() {
    assert_has(function("bool sameOwner("), "return *left->owner == *right->owner;");
    assert_has(function("bool sameAccount("), "return left == right;");
    assert_has(function("bool richer("), "return right->balance < left->balance;");
    assert_has(function("bool looselyEqual("), "rt::loose_equal(");
}

#[test]
fn a_handler_is_a_catch() {
    assert_has(function("double guarded("), "} catch (morph::Thrown) {");
}

#[test]
fn it_includes_only_what_it_uses() {
    let includes = |text: &str| {
        text.lines().filter(|line| line.starts_with("#include")).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(includes(&translate("examples/hello.ts")), "#include <morph/morph.hpp>");
    assert_eq!(
        includes(&translate("benches/programs/num_nbody.ts")),
        "#include <cmath> #include <morph/morph.hpp>"
    );
}

#[test]
fn the_programs_code_comes_first_and_apart_from_the_built_ins() {
    let text = translate("tests/cpp/sample.ts");
    let (own, rest) = text.split_once(DIVIDER).unwrap();
    assert!(!rest.contains("namespace app {"));
    let is_definition = |line: &&str| line.contains(" console_log(") && line.ends_with('{');
    assert_eq!(own.lines().find(is_definition), None);
    assert!(rest.lines().any(|line| is_definition(&line)));
}

#[test]
fn the_programs_part_is_at_most_three_times_its_source_and_always_the_same() {
    for name in ["num_nbody", "obj_raytracer", "coll_lru_cache"] {
        let path = format!("benches/programs/{name}.ts");
        let text = translate(&path);
        let lines = [own_part(&text), fs::read_to_string(source(&path)).unwrap()]
            .map(|it| it.lines().count());
        assert!(lines[0] <= 3 * lines[1], "{name}: {lines:?}");
        assert!(text == translate(&path), "{name} differs between two runs");
    }
}
