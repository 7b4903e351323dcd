//! A counter whose handler, derived value and effect are TypeScript.

use std::collections::BTreeSet;

use morph::{HostVariable, MorphJsError, Snippet, SnippetKind, translate_snippet};

const fn reads(name: &'static str, annotation: &'static str) -> HostVariable<'static> {
    HostVariable { name, annotation, is_mutable: false }
}

const fn changes(name: &'static str, annotation: &'static str) -> HostVariable<'static> {
    HostVariable { name, annotation, is_mutable: true }
}

const SNIPPETS: [Snippet; 3] = [
    Snippet {
        name: "on_click",
        kind: SnippetKind::Body,
        source: "history.push(count); count += step;",
        variables: &[
            changes("count", "number"),
            changes("history", "number[]"),
            reads("step", "number"),
        ],
    },
    Snippet {
        name: "label",
        kind: SnippetKind::Expression("string"),
        source: "`${count} click${count === 1 ? '' : 's'}`",
        variables: &[reads("count", "number")],
    },
    Snippet {
        name: "effect",
        kind: SnippetKind::Body,
        source: "setTimeout(() => setTitle(`${text} after ${history.join(', ')}`), 0);",
        variables: &[
            reads("text", "string"),
            reads("history", "number[]"),
            reads("setTitle", "(title: string) => void"),
        ],
    },
];

pub fn translate() -> Result<String, MorphJsError> {
    let (mut includes, mut code) = (BTreeSet::new(), String::new());
    for snippet in &SNIPPETS {
        let output = translate_snippet(snippet, &Default::default())?;
        includes.extend(output.includes);
        code += &output.code;
    }
    Ok(includes.iter().map(|name| format!("#include {name}\n")).collect::<String>() + &code)
}
