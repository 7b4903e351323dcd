//! The type and the form of each variable, and what made it dynamic.

use std::collections::{BTreeMap, HashSet};

use morph_frontend::Variable;
use morph_mir::ssa::FileId;
use morph_mir::{Rep, Span, ValueId};
use morph_nir::Op;
use morph_nir::facts::{Instance, Kinds, Type};

use super::words::Words;
use super::{Note, Place};

fn is_dynamic(ty: Type) -> bool {
    let others = ty.without_numbers().without(Kinds::UNDEFINED | Kinds::HOLE);
    ty.may_be(Kinds::DYNAMIC) || (ty.may_be_number() && !others.is_never())
}

/// Follows a dynamic value back to where it comes from.
fn cause(words: &Words, instance: &Instance, mut value: ValueId, here: Span) -> String {
    let body = &instance.body;
    let incoming = body.incoming_arguments(&body.reverse_postorder());
    let mut seen = HashSet::from([value]);
    loop {
        let sources = match body[value].inst {
            Op::BlockParameter => &incoming[value.index()][..],
            Op::Get(_) | Op::Narrow { .. } | Op::CheckInitialized(_) => &body[value].operands[..1],
            Op::Unary(_) | Op::Binary(_) => &body[value].operands[..],
            _ => &[],
        };
        // A receiver that is an object of the runtime's has dynamic fields, whatever its own type.
        let is_foreign = |ty| {
            words
                .facts
                .sites_of(ty)
                .any(|site| words.facts.sites[site].is(morph_nir::facts::SiteFlags::FOREIGN))
        };
        let leads_there = |&&source: &&ValueId| {
            (is_dynamic(instance.type_of(source)) || is_foreign(instance.type_of(source)))
                && seen.insert(source)
        };
        match sources.iter().find(leads_there) {
            Some(&source) => value = source,
            None => break,
        }
    }
    let line = words.line(body[value].span, here);
    let widened = instance.widened_at.get(&value).filter(|span| span.file == here.file);
    match (&body[value].inst, widened) {
        (Op::Call { callee_text, .. }, _) => {
            format!("assigned from `{}` at {line}", words.key(*callee_text))
        }
        (Op::Catch, _) => format!("caught at {line}"),
        (_, Some(&span)) => format!("it gains another type at {}", words.line(span, here)),
        (Op::Argument(_), _) => "callers pass values of different or unknown types".into(),
        (Op::Get(_), _) => {
            format!("read at {line} from a field that holds different or unknown types")
        }
        _ => format!("values of different types meet at {line}"),
    }
}

fn form(words: &Words, ty: Type) -> &'static str {
    match Rep::of(words.facts, ty) {
        _ if words.facts.is_constant(ty) => "a constant",
        _ if is_dynamic(ty) => "dynamic",
        Rep::Bool => "a flag",
        Rep::Int | Rep::OptionalInt => "a machine integer",
        Rep::Float | Rep::OptionalFloat => "a double",
        Rep::Value(_) => "a reference",
    }
}

/// The declaration that a value of this name most likely belongs to.
fn declaration(variables: &[Variable], name: &str, span: Span) -> Option<usize> {
    let rank = |variable: &Variable| {
        (
            !variable.scope.contains(&span.start),
            variable.scope.len(),
            variable.start.abs_diff(span.start),
        )
    };
    let namesakes = variables.iter().enumerate().filter(|(_, variable)| variable.name == name);
    namesakes.min_by_key(|(_, variable)| rank(variable)).map(|(index, _)| index)
}

pub fn notes(words: &Words) -> Vec<Note> {
    let mut files: BTreeMap<FileId, Vec<Variable>> = BTreeMap::new();
    let mut values: BTreeMap<(FileId, usize), Vec<(&Instance, ValueId)>> = BTreeMap::new();
    for (_, instance) in words.own_instances() {
        for (value, source) in instance.body.values.iter() {
            // The cell of a shared variable has its name too.
            let is_cell = words
                .facts
                .sites_of(instance.type_of(value))
                .any(|site| words.facts.sites[site].kind == morph_abi::Kind::Record);
            let Some(name) =
                source.name.as_deref().filter(|_| !is_cell && !instance.type_of(value).is_never())
            else {
                continue;
            };
            let file = source.span.file;
            let variables = files
                .entry(file)
                .or_insert_with(|| morph_frontend::variables(&words.program.files[file]));
            if let Some(index) = declaration(variables, name, source.span) {
                values.entry((file, index)).or_default().push((instance, value));
            }
        }
    }
    let note = |((file, index), values): ((FileId, usize), Vec<(&Instance, ValueId)>)| {
        let variable = &files[&file][index];
        let here = Span { file, start: variable.start, end: variable.start };
        let types = || values.iter().map(|(instance, value)| instance.type_of(*value));
        let ty = types().fold(Type::NEVER, |all, one| words.facts.join(all, one));
        let dynamic = values.iter().find(|(instance, value)| is_dynamic(instance.type_of(*value)));
        Note {
            place: Place::of(words.program, here),
            name: Some(variable.name.clone()),
            declared: variable.annotation.clone(),
            ty: words.type_of(ty),
            storage: if dynamic.is_none() && is_dynamic(ty) {
                "unboxed for each use"
            } else {
                form(words, ty)
            }
            .into(),
            reason: dynamic.map(|(instance, value)| cause(words, instance, *value, here)),
        }
    };
    values.into_iter().map(note).collect()
}
