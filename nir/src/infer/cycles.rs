//! Finds the sites whose objects can lie on a cycle of references.
//!
//! An object is born holding only older ones, so a cycle needs a later store. A site can lie on one
//! only if it is in a loop of the heap graph that has such a store. Static objects are never freed,
//! so they close no loop.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::Analysis;
use crate::facts::{CellId, Kinds, Link, Site, SiteFlags, SiteId};

fn cells_of(site: &Site) -> impl Iterator<Item = (Link, CellId)> + '_ {
    let properties = site.properties.iter().flat_map(|(&name, property)| {
        let accessors = property.accessors.into_iter().flat_map(<[CellId; 2]>::from);
        [property.value].into_iter().chain(accessors).map(move |cell| (Link::Property(name), cell))
    });
    let captures = (0..).map(Link::Capture).zip(site.captures.iter().copied());
    properties.chain(captures).chain([(Link::Prototype, site.prototype)])
}

/// The shortest way round that starts with the edge from `from` to `to`.
fn loop_through(
    edges: &[Vec<(Link, usize)>],
    from: usize,
    link: Link,
    to: usize,
) -> Vec<(usize, Link)> {
    let mut arrivals = FxHashMap::from_iter([(to, (from, link))]);
    let mut pending = VecDeque::from([to]);
    while let Some(node) = pending.pop_front().filter(|&node| node != from) {
        for &(link, next) in &edges[node] {
            arrivals.entry(next).or_insert_with(|| {
                pending.push_back(next);
                (node, link)
            });
        }
    }
    let mut steps = vec![arrivals[&from]];
    while let Some(&(node, _)) = steps.last().filter(|&&(node, _)| node != from) {
        steps.push(arrivals[&node]);
    }
    steps.reverse();
    steps
}

impl Analysis<'_> {
    /// Stores into something that other objects may already refer to.
    pub(super) fn overwrite(&mut self, cell: CellId, ty: crate::facts::Type) {
        self.cells[cell.index()].is_stored_late = true;
        self.write(cell, ty);
    }

    pub(super) fn mark_cycles(&mut self) {
        let facts = &self.facts;
        // The last node stands for every `Dynamic` value.
        let dynamic = facts.sites.len();
        let mut edges = vec![Vec::new(); dynamic + 1];
        let mut late_edges = Vec::new();
        for (id, site) in facts.sites.iter().filter(|(_, site)| !site.is(SiteFlags::STATIC)) {
            if site.is(SiteFlags::EXPOSED) {
                edges[dynamic].push((Link::Unknown, id.index()));
                edges[id.index()].push((Link::Unknown, dynamic));
                late_edges.push((id.index(), Link::Unknown, dynamic));
            }
            for (link, cell) in cells_of(site) {
                let ty = facts.cell(cell);
                let sites = facts.sites_of(ty).map(|site| site.index());
                for target in sites.chain(ty.may_be(Kinds::DYNAMIC).then_some(dynamic)) {
                    edges[id.index()].push((link, target));
                    let is_late = self.cells[cell.index()].is_stored_late;
                    late_edges.extend(is_late.then_some((id.index(), link, target)));
                }
            }
        }
        let targets =
            |edges: &Vec<(Link, usize)>| edges.iter().map(|&(_, target)| target).collect();
        let successors: Vec<Vec<usize>> = edges.iter().map(targets).collect();
        let mut component_of = vec![0; successors.len()];
        let components = morph_ssa::components(&successors, 0..successors.len());
        for (index, component) in components.iter().enumerate() {
            component.members.iter().for_each(|&member| component_of[member] = index);
        }
        let mut is_cyclic = vec![false; components.len()];
        for (from, link, to) in late_edges {
            if component_of[from] == component_of[to]
                && !std::mem::replace(&mut is_cyclic[component_of[from]], true)
            {
                let steps = loop_through(&edges, from, link, to).into_iter();
                let site = |node| (node != dynamic).then(|| SiteId::new(node));
                self.facts.cycles.push(steps.map(|(node, link)| (site(node), link)).collect());
            }
        }
        // Objects that only the runtime knows of can be tied together through `Dynamic` values.
        self.facts.has_cycles = is_cyclic.contains(&true) || self.exposure.has_started();
        for (id, site) in self.facts.sites.iter_mut() {
            site.flags.set(SiteFlags::CYCLIC, is_cyclic[component_of[id.index()]]);
        }
    }
}
