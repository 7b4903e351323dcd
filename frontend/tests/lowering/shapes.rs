//! What inference relies on: plain values and no checks, wherever the syntax allows.

use morph_nir::{Op, Test};

use crate::support::{count, lower};

fn checks(text: &str) -> usize {
    count(&lower(text).unwrap(), |op| matches!(op, Op::CheckInitialized(_)))
}

fn cells(body: &str) -> usize {
    count(&lower(&format!("function outer(p) {{ {body} }}")).unwrap(), |op| *op == Op::NewCell)
}

#[test]
fn uses_that_follow_their_declaration_are_unchecked() {
    for text in [
        "function f() { return n } const n = 1; f()",
        "const f = () => g(); const g = () => f(); f()",
        "class A { m() { return [A, n] } } class B extends A {} const n = 1; new B()",
        "const table = { get() { return n } }; const n = 1; table.get()",
        "class A {} class B extends A { constructor() { super(); this.x = () => this } }",
    ] {
        assert_eq!(checks(text), 0, "{text}");
    }
}

#[test]
fn uses_that_may_precede_their_declaration_are_checked() {
    for text in [
        "f(); const n = 1; function f() { return n }",
        "function f() { return n } const g = () => f(); g(); const n = 1",
        "class A { static m() { return n } static x = this.m() } const n = 1",
        "console.log(class { m() { return n } }); const n = 1",
        "switch (1) { case 0: let n = 1; case 1: n }",
        "for (const n of n);",
    ] {
        assert_eq!(checks(text), 1, "{text}");
    }
}

#[test]
fn closures_copy_what_cannot_change() {
    for body in [
        "const n = 1; return () => [n, p, this]",
        "function f() { return n + f() } const n = 1; return f",
        "const f = () => f(); return f",
        "for (let i = 0; i < 3; i++) p(() => i)",
    ] {
        assert_eq!(cells(body), 0, "{body}");
    }
}

#[test]
fn closures_share_what_can_change() {
    for body in
        ["return () => p++", "const f = () => n; const n = 1; return f", "p = 1; return () => p"]
    {
        assert_eq!(cells(body), 1, "{body}");
    }
}

#[test]
fn a_swap_allocates_nothing() {
    let program = lower("let a = 1, b = 2; [a, b] = [b, a]; console.log(a, b)").unwrap();
    assert_eq!(count(&program, |op| *op == Op::NewArray), 0);
}

#[test]
fn comparisons_with_types_are_tests() {
    let program = lower("const f = (x) => typeof x === 'string' || x == null").unwrap();
    assert_eq!(count(&program, |op| matches!(op, Op::Test(Test::IsString | Test::IsNullish))), 2);
    assert_eq!(count(&program, |op| matches!(op, Op::Binary(_) | Op::Unary(_))), 0);
}

#[test]
fn only_values_that_cross_a_suspension_are_saved() {
    let text = "function* g(f) { const kept = f(), dropped = f(); yield dropped; return kept }";
    let has_one_slot = |op: &Op| matches!(op, Op::NewObject(object) if object.scratch == 1);
    assert_eq!(count(&lower(text).unwrap(), has_one_slot), 1);
}
