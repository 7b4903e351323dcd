//! What follows from an object reaching a `Dynamic` value.
//!
//! A program's object becomes opaque, and exposes all that it holds. A package's object keeps its
//! facts, and exposes only the members whose names are read from `Dynamic` values. That assumes that
//! nothing changes it through one, which the runtime checks.

use morph_abi::{Anchor, Kind};
use rustc_hash::FxHashSet;

use super::lookup::Selector;
use super::{Analysis, Scope};
use crate::facts::{CellId, Name, SiteFlags, SiteId, Type};
use crate::{Constant, KeyId, StaticMember};

#[derive(Default)]
pub(super) struct Exposure {
    started: bool,
    package_objects: Vec<SiteId>,
    read_names: FxHashSet<KeyId>,
    /// Every key in the code reached so far: what a computed name is taken to be one of.
    mentioned: Vec<KeyId>,
    is_mentioned: FxHashSet<KeyId>,
    pending: Vec<SiteId>,
    draining: bool,
}

impl Exposure {
    /// Whether any property of a `Dynamic` value is accessed.
    pub(super) fn has_started(&self) -> bool {
        self.started
    }
}

impl Analysis<'_> {
    pub(super) fn expose(&mut self, ty: Type) {
        self.exposure.pending.extend(self.facts.sites_of(ty));
        // Exposure spreads along chains of any length, so the outermost call does all the work.
        if std::mem::replace(&mut self.exposure.draining, true) {
            return;
        }
        while let Some(site) = self.exposure.pending.pop() {
            self.expose_site(site);
        }
        self.exposure.draining = false;
    }

    pub(super) fn expose_cell(&mut self, cell: CellId) {
        if !std::mem::replace(&mut self.cells[cell.index()].exposes, true) {
            self.expose(self.facts.cell(cell));
        }
    }

    fn expose_property(&mut self, site: SiteId, name: Name) {
        let property = self.property(site, name);
        self.expose_cell(property.value);
        if let Some((getters, setters)) = property.accessors {
            self.expose_cell(getters);
            self.expose_cell(setters);
        }
    }

    /// Whether what is stored under a newly reached name is exposed.
    pub(super) fn exposes_property(&self, site: SiteId, name: Name) -> bool {
        let site = &self.facts.sites[site];
        match name {
            Name::Key(key) if site.declaration.is_some() && site.born.contains_key(&key) => {
                site.is(SiteFlags::EXPOSED) && self.exposure.read_names.contains(&key)
            }
            _ => site.is(SiteFlags::EXPOSED),
        }
    }

    fn expose_site(&mut self, site: SiteId) {
        if self.facts.sites[site].kind == Kind::Record || !self.mark(site, SiteFlags::EXPOSED) {
            return;
        }
        let facts = &self.facts.sites[site];
        let (prototype, is_function, is_package) =
            (facts.prototype, facts.function.is_some(), facts.declaration.is_some());
        let mut names: Vec<Name> = facts.properties.keys().copied().collect();
        if is_package {
            names.extend(facts.born.keys().map(|&key| Name::Key(key)));
            self.exposure.package_objects.push(site);
        } else if is_function {
            names.push(Name::Key(self.facts.names.prototype));
        }
        if !is_package || self.scope == Scope::Nowhere || facts.is(SiteFlags::MODIFIED) {
            self.mark(site, SiteFlags::OPAQUE);
        }
        for name in names {
            if self.exposes_property(site, name) {
                self.expose_property(site, name);
            }
        }
        self.expose_cell(prototype);
        if is_function {
            self.call_from_anywhere(site);
        }
    }

    /// Notes that the program changes an object. For a package's, that rules out the runtime's check.
    pub(super) fn modify(&mut self, site: SiteId) {
        if let Some(declaration) = self.facts.sites[site].declaration {
            let is_it = |anchor| self.program.anchor(anchor) == Constant::Static(declaration);
            let is_above_arrays = is_it(Anchor::ArrayPrototype) || is_it(Anchor::ObjectPrototype);
            if self.mark(site, SiteFlags::MODIFIED) && is_above_arrays {
                self.facts.changes_array_prototypes = true;
                self.wake_readers(self.array_prototypes_signal);
            }
            if self.facts.sites[site].is(SiteFlags::EXPOSED) {
                self.mark(site, SiteFlags::OPAQUE);
            }
        }
    }

    /// Hands a value to code that may do anything with it.
    pub(super) fn surrender(&mut self, ty: Type) {
        self.expose(ty);
        for site in self.facts.sites_of(ty) {
            self.modify(site);
            // Reflection gives out getters and setters only as `Dynamic` values.
            let members = self.facts.sites[site]
                .declaration
                .map(|id| self.program.statics[id].members.clone());
            for (_, member) in members.unwrap_or_default() {
                let StaticMember::Accessor { getter, setter, .. } = member else { continue };
                for function in getter.into_iter().chain(setter) {
                    let ty = self.constant(Constant::Static(function));
                    self.facts.sites_of(ty).for_each(|site| self.modify(site));
                }
            }
        }
        self.read_dynamically(Selector::AnyString);
    }

    pub(super) fn mention(&mut self, key: KeyId) {
        if self.exposure.is_mentioned.insert(key) {
            self.exposure.mentioned.push(key);
            if self.facts.reads_computed_names {
                self.read_dynamically(Selector::Key(key));
            }
        }
    }

    /// Exposes the prototypes of primitives and of the objects that the runtime makes.
    fn start_exposure(&mut self) {
        if std::mem::replace(&mut self.exposure.started, true) {
            return;
        }
        self.facts.first_dynamic_access = Some((self.task.instance, self.span));
        for &anchor in Anchor::ALL.iter().filter(|&&anchor| anchor != Anchor::ToPrimitive) {
            let ty = self.anchor(anchor);
            self.expose(ty);
        }
    }

    /// Reads a property of a `Dynamic` value.
    pub(super) fn read_dynamically(&mut self, selector: Selector) -> Type {
        self.start_exposure();
        self.note_reentry();
        match selector {
            Selector::Key(key) if self.exposure.read_names.insert(key) => {
                for site in self.exposure.package_objects.clone() {
                    if self.facts.sites[site].born.contains_key(&key) {
                        self.expose_property(site, Name::Key(key));
                    }
                }
            }
            Selector::AnyString | Selector::AnySymbol if !self.facts.reads_computed_names => {
                self.facts.reads_computed_names = true;
                // A table keyed by arbitrary text does meet the names that all objects inherit.
                let root = self.anchor(Anchor::ObjectPrototype);
                let inherited = self
                    .facts
                    .sites_of(root)
                    .flat_map(|site| self.facts.sites[site].born.keys().copied());
                let keys: Vec<KeyId> =
                    inherited.chain(self.exposure.mentioned.iter().copied()).collect();
                for key in keys {
                    self.read_dynamically(Selector::Key(key));
                }
            }
            _ => {}
        }
        Type::ANY
    }
}
