//! Finds the sites whose objects can lie on a cycle of references.
//!
//! An object is born holding only older ones, so a cycle needs a later store. A site can lie on one
//! only if it is in a loop of the heap graph that has such a store. Static objects are never freed,
//! so they close no loop.

use super::Analysis;
use crate::facts::{CellId, Kinds, Site, SiteFlags};

fn cells_of(site: &Site) -> impl Iterator<Item = CellId> + '_ {
    let accessors = site
        .properties
        .values()
        .filter_map(|property| property.accessors)
        .flat_map(<[CellId; 2]>::from);
    let values = site.properties.values().map(|property| property.value);
    values.chain(accessors).chain(site.captures.iter().copied()).chain([site.prototype])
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
        let mut successors = vec![Vec::new(); dynamic + 1];
        let mut late_edges = Vec::new();
        for (id, site) in facts.sites.iter().filter(|(_, site)| !site.is(SiteFlags::STATIC)) {
            if site.is(SiteFlags::EXPOSED) {
                successors[dynamic].push(id.index());
                successors[id.index()].push(dynamic);
                late_edges.push((id.index(), dynamic));
            }
            for cell in cells_of(site) {
                let ty = facts.cell(cell);
                for target in facts
                    .sites_of(ty)
                    .map(|site| site.index())
                    .chain(ty.may_be(Kinds::DYNAMIC).then_some(dynamic))
                {
                    successors[id.index()].push(target);
                    late_edges.extend(
                        self.cells[cell.index()].is_stored_late.then_some((id.index(), target)),
                    );
                }
            }
        }
        let mut component_of = vec![0; successors.len()];
        let components = morph_ssa::components(&successors, 0..successors.len());
        for (index, component) in components.iter().enumerate() {
            component.members.iter().for_each(|&member| component_of[member] = index);
        }
        let mut is_cyclic = vec![false; components.len()];
        for (from, to) in late_edges {
            is_cyclic[component_of[from]] |= component_of[from] == component_of[to];
        }
        // Objects that only the runtime knows of can be tied together through `Dynamic` values.
        self.facts.has_cycles = is_cyclic.contains(&true) || self.exposure.has_started();
        for (id, site) in self.facts.sites.iter_mut() {
            site.flags.set(SiteFlags::CYCLIC, is_cyclic[component_of[id.index()]]);
        }
    }
}
