//! `--deny cycles`: each loop of fields that would need the cycle collector.

use morph_frontend::Diagnostic;
use morph_mir::Span;
use morph_nir::facts::{Link, Name, SiteId};
use morph_nir::{Facts, Program};

use super::words::Words;

fn refusal(span: Option<Span>, label: String, hint: &str) -> Diagnostic {
    let title = "these objects can lie on a cycle".into();
    Diagnostic { code: "E0403", title, span, label, hint: hint.into(), is_warning: false }
}

fn describe(words: &Words, steps: &[(Option<SiteId>, Link)]) -> Diagnostic {
    let span = steps.iter().find_map(|&(site, _)| words.site_position(site?));
    let holder = |site: Option<SiteId>| match site
        .map(|site| (words.kind_of(site), words.site_position(site).zip(span)))
    {
        Some((kind, Some((position, here)))) => {
            format!("the {kind} at {}", words.line(position, here))
        }
        Some((kind, None)) => format!("a built-in {kind}"),
        None => "a value of unknown type".into(),
    };
    let mut label = holder(steps[0].0);
    for (position, &(site, link)) in steps.iter().enumerate() {
        let way = match link {
            Link::Property(Name::Key(key)) => format!("holds, in `{}`,", words.key(key)),
            Link::Property(Name::Elements) => "has as an element".into(),
            Link::Property(_) | Link::Capture(_) => "holds".into(),
            Link::Prototype => "inherits from".into(),
            Link::Unknown => if site.is_some() { "may be given" } else { "may be" }.into(),
        };
        let next = holder(steps[(position + 1) % steps.len()].0);
        label += &format!("{} {way} {next}", if position == 0 { "" } else { ", which" });
    }
    refusal(
        span,
        label,
        "hold one of them by an index or a key instead, or leave out `--deny cycles`",
    )
}

pub fn refuse_cycles(program: &Program, facts: &Facts) -> Vec<Diagnostic> {
    let words = Words::new(program, facts);
    let mut found: Vec<Diagnostic> =
        facts.cycles.iter().map(|steps| describe(&words, steps)).collect();
    if found.is_empty() && facts.has_cycles {
        found.push(refusal(
            facts.first_dynamic_access.map(|(instance, span)| words.own_position(instance, span)),
            "this works on a value of unknown type, which may be made to hold itself".into(),
            "`morph explain` shows where the value comes from; or leave out `--deny cycles`",
        ));
    }
    found.sort_by_key(|it| it.span.map(|span| (span.file, span.start)));
    found.dedup();
    found
}
