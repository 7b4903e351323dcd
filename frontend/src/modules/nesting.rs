//! Finds nesting that would overflow the stack. oxc has no guard of its own.

use oxc_ast::ast::{
    AssignmentTarget, BindingPattern, Expression, JSXElement, JSXFragment, Program, Statement,
    TSNamespaceDeclaration, TSType, TSTypeName,
};
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};

/// The parser recurses at most once for each unfinished token, taking under 4 KB each time.
const MAX_UNFINISHED_TOKENS: usize = 200_000;
const MAX_TREE_DEPTH: usize = 20_000;

/// How many bytes the comment, string or word at the start of `text` takes; one for anything else.
fn token_length(text: &[u8]) -> usize {
    let line = || text.iter().position(|&byte| byte == b'\n').unwrap_or(text.len());
    match text {
        [b'/', b'/', ..] => line(),
        [b'/', b'*', rest @ ..] => {
            rest.windows(2).position(|pair| pair == b"*/").map_or(text.len(), |end| end + 4)
        }
        [quote @ (b'"' | b'\''), ..] => {
            let mut end = 1;
            while let Some(byte) = text.get(end).filter(|&byte| byte != quote && *byte != b'\n') {
                end += if *byte == b'\\' { 2 } else { 1 };
            }
            text.len().min(end + 1)
        }
        _ => {
            text.iter().take_while(|it| it.is_ascii_alphanumeric() || !it.is_ascii()).count().max(1)
        }
    }
}

/// Before parsing: counts the open brackets and, within each, the tokens since the last `,` or `;`.
pub fn too_deep_to_parse(text: &str) -> Option<Span> {
    if text.len() <= MAX_UNFINISHED_TOKENS {
        return None;
    }
    let bytes = text.as_bytes();
    let mut at_brackets = Vec::new();
    let mut unfinished = 0;
    let mut offset = 0;
    while offset < bytes.len() {
        let rest = &bytes[offset..];
        match rest {
            [b'(' | b'[' | b'{', ..] => {
                unfinished += 1;
                at_brackets.push(unfinished);
            }
            [b')' | b']' | b'}', ..] => unfinished = at_brackets.pop().unwrap_or(unfinished),
            [b';', after @ ..] if after.trim_ascii_start().starts_with(b"else") => {}
            [b';' | b',', ..] => unfinished = at_brackets.last().copied().unwrap_or(0),
            [b' ' | b'\t' | b'\r' | b'\n', ..] | [b'/', b'/' | b'*', ..] => {}
            _ => unfinished += 1,
        }
        if unfinished > MAX_UNFINISHED_TOKENS {
            return Some(Span::empty(text.floor_char_boundary(offset) as u32));
        }
        offset += token_length(rest);
    }
    None
}

/// After parsing: the later passes recurse on the tree, which a flat `1 + 1 + ...` also deepens.
pub fn too_deep_to_walk(program: &Program) -> Option<Span> {
    let mut gauge = Gauge { depth: 0, exceeded: None };
    gauge.visit_program(program);
    gauge.exceeded
}

struct Gauge {
    depth: usize,
    exceeded: Option<Span>,
}

macro_rules! measure {
    ($($visit:ident, $walk:ident, $node:ident;)*) => {$(
        fn $visit(&mut self, node: &$node<'a>) {
            if self.depth == MAX_TREE_DEPTH {
                self.exceeded.get_or_insert(Span::empty(node.span().start));
                return;
            }
            self.depth += 1;
            walk::$walk(self, node);
            self.depth -= 1;
        }
    )*};
}

impl<'a> Visit<'a> for Gauge {
    measure! {
        visit_statement, walk_statement, Statement;
        visit_expression, walk_expression, Expression;
        visit_binding_pattern, walk_binding_pattern, BindingPattern;
        visit_assignment_target, walk_assignment_target, AssignmentTarget;
        visit_jsx_element, walk_jsx_element, JSXElement;
        visit_jsx_fragment, walk_jsx_fragment, JSXFragment;
        visit_ts_type, walk_ts_type, TSType;
        visit_ts_type_name, walk_ts_type_name, TSTypeName;
        visit_ts_namespace_declaration, walk_ts_namespace_declaration, TSNamespaceDeclaration;
    }
}
