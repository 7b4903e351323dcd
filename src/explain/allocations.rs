//! Where the objects from each place live, and why.

use std::collections::BTreeMap;

use morph_abi::Kind;
use morph_mir::{Cost, Span, ValueId};
use morph_nir::facts::{InstanceId, SiteFlags, SiteId};
use morph_nir::{EscapeKind, Op};

use super::words::Words;
use super::{Note, Place};

fn escape(words: &Words, id: InstanceId, value: ValueId, here: Span) -> String {
    let instance = &words.facts.instances[id];
    match (words.usages.of(id, value).escape, words.usages.cause(words.facts, id, value)) {
        (EscapeKind::None, _) => {
            "it does not escape, but a call, a branch or an index needs it whole".into()
        }
        (EscapeKind::Return, _) => "returned".into(),
        (_, Some(user)) => format!(
            "{} at {}",
            words.action(instance, user),
            words.line(instance.body[user].span, here)
        ),
        (_, None) => "stored after a branch".into(),
    }
}

fn note(words: &Words, costs: &[Cost], sites: &[SiteId]) -> Option<Note> {
    let site = &words.facts.sites[sites[0]];
    let (id, value) = site.origin?;
    let source = &words.facts.instances[id].body[value];
    let has = |flag| sites.iter().any(|&site| words.facts.sites[site].is(flag));
    let is_allocated = costs.iter().any(|cost| cost.span == source.span);
    let (storage, reason) = match site.kind {
        // Each function and class would have a note that says nothing.
        _ if has(SiteFlags::STATIC) => return None,
        _ if !is_allocated => {
            ("no allocation", "it is never seen whole, so its fields are variables".into())
        }
        Kind::Record => ("shared", "it changes after a closure has captured it".into()),
        _ if source.inst == Op::BindThis => {
            ("shared", "some `new` of it outlives the function that it is inlined into".into())
        }
        _ => ("shared", escape(words, id, value, source.span)),
    };
    let remarks = [
        (SiteFlags::EXPOSED, "; it reaches a value of unknown type, so its fields are dynamic"),
        (SiteFlags::CYCLIC, "; it can lie on a cycle"),
    ];
    let remarks: String = remarks
        .into_iter()
        .filter(|&(flag, _)| is_allocated && has(flag))
        .map(|(_, remark)| remark)
        .collect();
    let (place, ty) = (Place::of(words.program, source.span), words.kind_of(sites[0]));
    Some(Note {
        place,
        name: None,
        declared: None,
        ty,
        storage: storage.into(),
        reason: Some(reason + &remarks),
    })
}

pub fn notes(words: &Words, costs: &[Cost]) -> Vec<Note> {
    let mut places: BTreeMap<_, Vec<SiteId>> = BTreeMap::new();
    for (_, instance) in words.own_instances() {
        for (&(value, _), &site) in &instance.allocations {
            let span = instance.body[value].span;
            places.entry((span.file, span.start, words.kind_of(site))).or_default().push(site);
        }
    }
    places.values_mut().for_each(|sites| sites.sort());
    places.values().filter_map(|sites| note(words, costs, sites)).collect()
}
