//! `{ ...source, more }`: one site for each list of keys that its sources give it.

use morph_abi::{Kind, attribute};
use morph_ssa::ValueId;

use super::Analysis;
use crate::facts::{Initializer, Name, SiteFlags, SiteId, Type};
use crate::{KeyId, Spread};

impl Analysis<'_> {
    /// The keys that spreading copies, if they are the same for all the site's objects.
    fn copied_keys(&mut self, source: SiteId) -> Option<Vec<KeyId>> {
        self.flags_of(source);
        let site = &self.facts.sites[source];
        let is_plain = site.kind == Kind::Object
            && site.has_fixed_shape()
            && site.declaration.is_none()
            && site.born.values().all(|attributes| attributes & attribute::ACCESSOR == 0);
        let is_copied = |(key, attributes): &(&KeyId, &u8)| {
            **attributes & attribute::ENUMERABLE != 0 && !self.program.keys[**key].is_private()
        };
        is_plain.then(|| site.born.iter().filter(is_copied).map(|(&key, _)| key).collect())
    }

    fn copy_site(&mut self, value: ValueId, spread: &Spread, copied: &[KeyId]) -> SiteId {
        let instance = self.task.instance;
        if let Some(&site) = self.heap.copies.get(&(instance, value, copied.to_vec())) {
            return site;
        }
        let site = self.new_site(Kind::Object, SiteFlags::empty());
        self.heap.copies.insert((instance, value, copied.to_vec()), site);
        let (function, facts) =
            (self.facts.instances[instance].function, &mut self.facts.sites[site]);
        facts.origin = Some((instance, value));
        let trailing = spread.trailing.iter().map(|(_, key)| key);
        facts.born.extend(
            spread.leading.iter().chain(copied).chain(trailing).map(|&key| (key, attribute::PLAIN)),
        );
        for (index, &(define, key)) in spread.trailing.iter().enumerate() {
            if spread.trailing[..index].iter().all(|&(_, earlier)| earlier != key) {
                facts.initializers.insert((function, define), Initializer::First);
            }
        }
        site
    }

    pub(super) fn spread(&mut self, value: ValueId, spread: &Spread, types: &[Type]) -> Type {
        let (prototype, leading, source) =
            (types[0], &types[1..types.len() - 1], types[types.len() - 1]);
        let (mut result, mut irregular) = (Type::NEVER, source);
        for from in self.facts.sites_of(source) {
            self.facts.instances[self.task.instance].allocations.remove(&(value, Some(from)));
            let Some(copied) = self.copied_keys(from) else { continue };
            let site = self.copy_site(value, spread, &copied);
            self.facts.instances[self.task.instance].allocations.insert((value, Some(from)), site);
            self.give_prototype(site, prototype);
            for (&key, &ty) in spread
                .leading
                .iter()
                .zip(leading)
                .filter(|(key, _)| !copied.contains(key) && !spread.replaces(**key))
            {
                self.store(site, Name::Key(key), ty);
            }
            for &key in copied.iter().filter(|&&key| !spread.replaces(key)) {
                let cell = self.property(from, Name::Key(key)).value;
                let ty = self.read(cell);
                self.store(site, Name::Key(key), ty);
            }
            irregular = self.facts.keep_sites(irregular, |other| other != from);
            result = self.join(result, self.facts.site_type(site));
        }
        if irregular.is_never() {
            return result;
        }
        let (site, _) = self.site_at(value, Kind::Object, SiteFlags::empty());
        self.facts.sites[site]
            .born
            .extend(spread.leading.iter().map(|&key| (key, attribute::PLAIN)));
        self.give_prototype(site, prototype);
        for (&key, &ty) in spread.leading.iter().zip(leading) {
            self.store(site, Name::Key(key), ty);
        }
        self.copy_properties(self.facts.site_type(site), irregular);
        self.join(result, self.facts.site_type(site))
    }
}
