use std::path::Path;
use std::thread;

use morph_frontend::Refusal;
use morph_nir::Program;

use crate::support::{Memory, lower, lower_files, lower_with, registry};

/// Each diagnostic's code, and the text that it points at.
fn blockers<T>(outcome: Result<T, Refusal>) -> Vec<String> {
    let Err(refusal) = outcome else { return Vec::new() };
    let describe = |diagnostic: &morph_frontend::Diagnostic| {
        assert!(!diagnostic.hint.is_empty());
        let text = diagnostic.span.map_or("", |span| {
            &refusal.files[span.file.index()].text[span.start as usize..span.end as usize]
        });
        format!("{} {text}", diagnostic.code)
    };
    refusal.diagnostics.iter().map(describe).collect()
}

#[test]
fn each_unsupported_construct_is_refused_where_it_stands() {
    for (text, expected) in [
        ("let a; let a", "E0003 a"),
        ("import { a } from './absent'; a", "E0101 './absent'"),
        ("import a from 'left-pad'; a", "E0101 'left-pad'"),
        ("import { a } from './main.ts'; a", "E0104 a"),
        ("class A { m(@inject a) {} }", "E0201 @inject"),
        ("class A { @d accessor #x }", "E0202 @d accessor #x"),
        ("try { f() } finally { eval('1') }", "E0204 eval"),
        ("import(name)", "E0205 import(name)"),
        ("import.meta.resolve", "E0301 import.meta.resolve"),
        ("require('fs')", "E0210 require"),
    ] {
        assert_eq!(blockers(lower(text)), [expected], "{text}");
    }
}

#[test]
fn all_blockers_are_listed_together() {
    let files: [(_, &[u8]); 2] =
        [("main.ts", b"import './a.js'; import(a); eval('')"), ("a.ts", b"1 +;")];
    assert_eq!(blockers(lower_files(&files)), ["E0205 import(a)", "E0204 eval", "E0003 ;"]);
}

#[test]
fn missing_apis_are_refused_except_under_typeof() {
    let mut registry = registry();
    registry.missing.extend(["Absent".to_owned(), "Object.absent".to_owned()]);
    let text = b"typeof Absent; typeof Object.absent; Absent; Object.absent(); unheardOf";
    let files = Memory::of(&[("main.ts", text)]);
    let outcome = lower_with(Path::new("main.ts"), &files, &registry, |_, _| ());
    assert_eq!(blockers(outcome), ["E0301 Absent", "E0301 Object.absent"]);
}

#[test]
fn files_as_people_save_them_lower_like_clean_ones() {
    let printed = |program: Program| morph_nir::print_function(&program, program.entry);
    let clean = lower("console.log(`a\nb`)\n").unwrap();
    let saved = lower("\u{FEFF}#!/usr/bin/env node\r\nconsole.log(`a\r\nb`)\r\n").unwrap();
    assert_eq!(printed(saved), printed(clean));
}

#[test]
fn unreadable_files_say_why() {
    assert_eq!(blockers(lower_files(&[("main.ts", b"'caf\xE9'")])), ["E0002 "]);
    assert_eq!(blockers(lower_files(&[])), ["E0001 "]);
}

#[test]
fn absurd_nesting_is_refused_and_deep_nesting_is_not() {
    let check = || {
        let nest = |open: &str, close: &str, depth| open.repeat(depth) + "x" + &close.repeat(depth);
        let forms =
            [("(", ")"), ("[", "]"), ("!", ""), ("x=>", ""), ("", "+1"), ("if(x)x;else ", "")];
        for (open, close) in forms {
            assert_eq!(blockers(lower(&nest(open, close, 1_000_000))), ["E0004 "], "{open}{close}");
            assert!(lower(&nest(open, close, 2_000)).is_ok(), "{open}{close}");
        }
    };
    thread::Builder::new().stack_size(1 << 30).spawn(check).unwrap().join().unwrap();
}
