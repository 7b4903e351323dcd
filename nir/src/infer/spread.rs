//! `{ ...source, more }`: one site for each list of keys that its sources give it.

use morph_abi::{Kind, attribute};
use morph_ssa::ValueId;

use super::Analysis;
use crate::facts::{Initializer, Name, SiteFlags, SiteId, Type};
use crate::{KeyId, Spread};

/// Optional keys can arrive in very many orders. Past this many, the runtime does the copying.
const MAX_LAYOUTS: usize = 16;
const MAX_COMBINATIONS: usize = 256;

impl Analysis<'_> {
    /// The keys that spreading copies, if they are the same for all the site's objects.
    fn copied_keys(&mut self, source: SiteId) -> Option<Vec<KeyId>> {
        self.flags_of(source);
        let site = &self.facts.sites[source];
        let is_plain = site.kind == Kind::Object
            && site.has_fixed_shape()
            && site.declaration.is_none()
            && site.born.values().all(|attributes| attributes & attribute::ACCESSOR == 0);
        is_plain.then(|| site.spread_keys(self.program).collect())
    }

    fn copy_site(
        &mut self,
        value: ValueId,
        spread: &Spread,
        copied: impl Iterator<Item = KeyId>,
    ) -> Option<SiteId> {
        let instance = self.task.instance;
        let trailing = spread.trailing.iter().map(|&(_, key)| key);
        let keys = spread.leading.iter().copied().chain(copied).chain(trailing);
        let born: indexmap::IndexMap<KeyId, u8, _> =
            keys.map(|key| (key, attribute::PLAIN)).collect();
        let known = self.heap.copies.entry((instance, value)).or_default();
        let existing =
            known.iter().copied().find(|&site| self.facts.sites[site].born.keys().eq(born.keys()));
        if existing.is_some() || known.len() == MAX_LAYOUTS {
            return existing;
        }
        let site = self.new_site(Kind::Object, SiteFlags::empty());
        self.heap.copies.entry((instance, value)).or_default().push(site);
        let (function, facts) =
            (self.facts.instances[instance].function, &mut self.facts.sites[site]);
        facts.origin = Some((instance, value));
        facts.born = born;
        for (index, &(define, key)) in spread.trailing.iter().enumerate() {
            if spread.trailing[..index].iter().all(|&(_, earlier)| earlier != key) {
                facts.initializers.insert((function, define), Initializer::First);
            }
        }
        Some(site)
    }

    /// The site of the objects that are made from sources of these sites, if their layout is known.
    fn copy_from(
        &mut self,
        value: ValueId,
        spread: &Spread,
        types: &[Type],
        sources: &[SiteId],
    ) -> Option<SiteId> {
        let mut contents: Vec<(KeyId, Type)> =
            spread.leading.iter().copied().zip(types[1..].iter().copied()).collect();
        for &source in sources {
            for key in self.copied_keys(source)? {
                let cell = self.property(source, Name::Key(key)).value;
                contents.push((key, self.read(cell)));
            }
        }
        let site = self.copy_site(value, spread, contents.iter().map(|&(key, _)| key))?;
        self.give_prototype(site, types[0]);
        for (index, &(key, ty)) in contents.iter().enumerate() {
            if !spread.replaces(key) && contents[index + 1..].iter().all(|&(later, _)| later != key)
            {
                self.store(site, Name::Key(key), ty);
            }
        }
        Some(site)
    }

    pub(super) fn spread(&mut self, value: ValueId, spread: &Spread, types: &[Type]) -> Type {
        let sources = &types[1 + spread.leading.len()..];
        let mut combinations = vec![Vec::new()];
        for &source in sources {
            let extended = |start: &Vec<SiteId>| {
                self.facts
                    .sites_of(source)
                    .map(|site| [start, &[site][..]].concat())
                    .collect::<Vec<_>>()
            };
            combinations =
                combinations.iter().flat_map(extended).take(MAX_COMBINATIONS + 1).collect();
        }
        let mut is_regular = combinations.len() <= MAX_COMBINATIONS
            && sources.iter().all(|&source| self.facts.keep_sites(source, |_| false).is_never());
        let mut result = Type::NEVER;
        let mut copies = Vec::new();
        for combination in combinations {
            match self.copy_from(value, spread, types, &combination) {
                Some(site) => {
                    result = self.join(result, self.facts.site_type(site));
                    copies.push((combination, site));
                }
                None => is_regular = false,
            }
        }
        self.facts.instances[self.task.instance].copies.insert(value, copies);
        if is_regular {
            return result;
        }
        let (site, _) = self.site_at(value, Kind::Object, SiteFlags::empty());
        self.facts.sites[site]
            .born
            .extend(spread.leading.iter().map(|&key| (key, attribute::PLAIN)));
        self.give_prototype(site, types[0]);
        for (&key, &ty) in spread.leading.iter().zip(&types[1..]) {
            self.store(site, Name::Key(key), ty);
        }
        for &source in sources {
            self.copy_properties(self.facts.site_type(site), source);
        }
        self.join(result, self.facts.site_type(site))
    }
}
