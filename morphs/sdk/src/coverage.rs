//! What the packages supply and what they lack, as a page of the manual.

use std::collections::BTreeMap;
use std::fmt::Write;

use crate::Registry;

const INTRODUCTION: &str = include_str!("coverage.md");

fn quoted<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut names: Vec<String> = names.into_iter().map(|name| format!("`{name}`")).collect();
    names.sort();
    names.join(" ")
}

fn section(title: &str, rows: &BTreeMap<&str, Vec<&str>>, page: &mut String) {
    _ = writeln!(page, "\n## {title}\n\n| Name | Lacks |\n|---|---|");
    for (name, members) in rows {
        _ = writeln!(page, "| `{name}` | {} |", quoted(members.iter().copied()));
    }
}

/// The text of `docs/api.md`.
pub fn coverage_page(registry: &Registry) -> String {
    let is_module = |name: &&str| name.contains(':');
    let mut lacking: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    let mut absent = Vec::new();
    for name in &registry.missing {
        match name.split_once('.') {
            Some((owner, member)) => lacking.entry(owner).or_default().push(member),
            None => absent.push(name.as_str()),
        }
    }

    // A module shares the missing members of the global that has its bare name.
    let module_row = |name: &'_ String| {
        let bare = name.split_once(':').map_or("", |(_, bare)| bare);
        let lists = [name.as_str(), bare].map(|owner| lacking.get(owner));
        lists.into_iter().flatten().flatten().copied().collect()
    };
    let modules = registry.modules.keys().map(|name| (name.as_str(), module_row(name))).collect();
    let complete = registry.globals.keys().map(String::as_str);
    let complete = quoted(complete.filter(|name| !lacking.contains_key(name)));
    lacking.retain(|name, _| !is_module(name));

    let mut page = INTRODUCTION.to_owned();
    section("Modules", &modules, &mut page);
    _ = writeln!(page, "\nAbsent: {}", quoted(absent.iter().copied().filter(is_module)));
    section("Globals", &lacking, &mut page);
    _ = writeln!(page, "\nWith nothing listed as lacking: {complete}");
    let absent_globals = absent.iter().copied().filter(|name| !is_module(name));
    _ = writeln!(page, "\nAbsent: {}", quoted(absent_globals));
    page
}
