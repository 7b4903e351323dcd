//! Reading properties: along prototype chains, through getters, and by computed keys.

use morph_abi::{Anchor, Elements, Kind, attribute};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::Analysis;
use crate::facts::{Kinds, Name, Number, Property, SiteFlags, SiteId, Type};
use crate::{Access, FunctionFlags, KeyId};

/// The longest string that the runtime makes.
const MAX_STRING_LENGTH: f64 = (1 << 30) as f64;

/// One of the things that a key may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Selector {
    Key(KeyId),
    Numeric,
    AnyString,
    AnySymbol,
}

impl Selector {
    /// Where a value stored with this key goes.
    pub(super) fn name(self) -> Name {
        match self {
            Self::Key(key) => Name::Key(key),
            Self::Numeric => Name::Elements,
            Self::AnyString => Name::OtherStrings,
            Self::AnySymbol => Name::OtherSymbols,
        }
    }
}

/// What a search along a prototype chain may meet.
#[derive(Clone, Copy)]
pub(super) struct Found {
    pub(super) values: Type,
    pub(super) getters: Type,
    pub(super) setters: Type,
    /// It may find nothing.
    pub(super) absent: bool,
    /// It may reach an object of which nothing is known.
    pub(super) unknown: bool,
}

impl Found {
    const NOTHING: Self = Self {
        values: Type::NEVER,
        getters: Type::NEVER,
        setters: Type::NEVER,
        absent: false,
        unknown: false,
    };

    pub(super) fn may_exist(&self) -> bool {
        self.unknown
            || !(self.values.is_never() && self.getters.is_never() && self.setters.is_never())
    }

    /// The result of a read, if no code runs for it.
    pub(super) fn plain(&self) -> Option<Type> {
        let values = if self.absent { self.values.with(Kinds::UNDEFINED) } else { self.values };
        (!self.unknown && self.getters.is_never() && self.setters.is_never()).then_some(values)
    }
}

fn typed_element(elements: Elements) -> Type {
    Type::number(match elements {
        Elements::BigInt64 | Elements::BigUint64 => return Type::of(Kinds::BIGINT),
        Elements::Int8 => Number::integers(-128.0, 127.0),
        Elements::Uint8 | Elements::Uint8Clamped => Number::integers(0.0, 255.0),
        Elements::Int16 => Number::integers(-32768.0, 32767.0),
        Elements::Uint16 => Number::integers(0.0, 65535.0),
        Elements::Int | Elements::Int32 => Number::INT32,
        Elements::Uint32 => Number::UINT32,
        Elements::Float
        | Elements::Float32
        | Elements::Float64
        | Elements::Value
        | Elements::Float16 => Number::ANY,
    })
}

impl Analysis<'_> {
    pub(super) fn selectors(&mut self, key: Type) -> SmallVec<[Selector; 2]> {
        let key = self.coerce(key);
        let mut selectors = SmallVec::new();
        let mut numeric = key.may_be_number() || key.may_be(Kinds::BIGINT);
        for constant in self.facts.sets.keys(key.strings).chain(self.facts.sets.keys(key.symbols)) {
            if self.program.keys[constant].is_numeric() {
                numeric = true;
            } else {
                selectors.push(Selector::Key(constant));
            }
        }
        let spelled = [
            (Kinds::UNDEFINED, "undefined"),
            (Kinds::NULL, "null"),
            (Kinds::TRUE, "true"),
            (Kinds::FALSE, "false"),
        ];
        for (_, text) in spelled.into_iter().filter(|(kinds, _)| key.may_be(*kinds)) {
            selectors.push(Selector::Key(self.program.keys.string(text)));
        }
        selectors.extend(numeric.then_some(Selector::Numeric));
        selectors.extend(key.may_be(Kinds::STRING).then_some(Selector::AnyString));
        selectors.extend(key.may_be(Kinds::SYMBOL).then_some(Selector::AnySymbol));
        selectors
    }

    /// The classes of a site's properties that a selector may hit.
    fn names_hit(&mut self, site: SiteId, selector: Selector) -> SmallVec<[Name; 2]> {
        let is_string = match selector {
            Selector::Key(key) if self.program.keys[key].is_private() => {
                return [Name::Key(key)].into_iter().collect();
            }
            Selector::Key(key) if !self.program.keys[key].is_string() => {
                return [Name::Key(key), Name::OtherSymbols].into();
            }
            // A package's object may have members such as `NaN`.
            Selector::Numeric if self.facts.sites[site].declaration.is_some() => {
                let members = self.facts.sites[site]
                    .born
                    .keys()
                    .filter(|&&key| self.program.keys[key].is_numeric());
                return members
                    .map(|&key| Name::Key(key))
                    .chain([Name::Elements, Name::OtherStrings])
                    .collect();
            }
            Selector::Key(_) | Selector::Numeric => {
                return [selector.name(), Name::OtherStrings].into();
            }
            Selector::AnyString => true,
            Selector::AnySymbol => false,
        };
        self.read(self.facts.sites[site].names_signal);
        let facts = &self.facts.sites[site];
        let implicit = facts.function.map(|_| self.facts.names.prototype);
        let born = facts.born.keys().copied().chain(implicit).map(Name::Key);
        let names = born.chain(facts.properties.keys().copied()).filter(|name| match *name {
            Name::Key(key) => {
                self.program.keys[key].is_string() == is_string
                    && !self.program.keys[key].is_private()
            }
            Name::Elements | Name::OtherStrings => is_string,
            Name::OtherSymbols => !is_string,
            Name::Compartment(_) => false,
        });
        names.collect()
    }

    fn collect(&mut self, property: Property, found: &mut Found) {
        let values = self.read(property.value);
        found.values = self.join(found.values, values);
        if let Some((getters, setters)) = property.accessors {
            let (getters, setters) = (self.read(getters), self.read(setters));
            found.getters = self.join(found.getters, getters);
            found.setters = self.join(found.setters, setters);
        }
    }

    /// Adds the properties that a site's kind implies, and says whether one is certain to match.
    fn collect_implicit(&mut self, id: SiteId, selector: Selector, found: &mut Found) -> bool {
        let (site, names) = (&self.facts.sites[id], self.facts.names);
        let hits = |key| {
            selector == Selector::AnyString
                || (selector == Selector::Key(key) && !site.born.contains_key(&key))
        };
        let mut implied = Type::NEVER;
        if matches!(site.kind, Kind::Array | Kind::TypedArray | Kind::Function)
            && hits(names.length)
        {
            implied.number = Number::UINT32;
        }
        if site.kind == Kind::Function && hits(names.name) {
            implied = implied.with(Kinds::STRING);
        }
        let is_lazy = |function| {
            self.program.functions[function].flags.contains(FunctionFlags::LAZY_PROTOTYPE)
        };
        let certain =
            !implied.is_never() || (hits(names.prototype) && site.function.is_some_and(is_lazy));
        if let (Some(elements), Selector::Numeric | Selector::AnyString) = (site.typed, selector) {
            implied = self.join(implied, typed_element(elements));
        }
        found.values = self.join(found.values, implied);
        certain && selector != Selector::AnyString
    }

    fn collect_inherited_elements(&mut self, array: SiteId, found: &mut Found) {
        self.read(self.array_prototypes_signal);
        // An array that is itself a prototype may lead back to the first.
        if !self.facts.has_unusual_prototypes(array) || self.inheriting.contains(&array) {
            return;
        }
        self.inheriting.push(array);
        let prototype = self.read(self.facts.sites[array].prototype);
        found.unknown |= prototype.may_be(Kinds::DYNAMIC);
        for parent in self.facts.sites_of(prototype) {
            let inherited = self.search(parent, Selector::Numeric, Access::Ordinary);
            found.values = self.join(found.values, inherited.values);
            found.getters = self.join(found.getters, inherited.getters);
            found.setters = self.join(found.setters, inherited.setters);
            found.unknown |= inherited.unknown;
        }
        self.inheriting.pop();
    }

    /// Searches one site, and says whether the search is certain to end there.
    fn search_own(
        &mut self,
        site: SiteId,
        selector: Selector,
        access: Access,
        found: &mut Found,
    ) -> bool {
        let flags = self.flags_of(site);
        if flags.contains(SiteFlags::OPAQUE) {
            found.unknown = true;
            return true;
        }
        let kind = self.facts.sites[site].kind;
        if !(kind == Kind::TypedArray && selector == Selector::Numeric) {
            for name in self.names_hit(site, selector) {
                let property = self.property(site, name);
                self.collect(property, found);
            }
        }
        let is_implied = self.collect_implicit(site, selector, found);
        match selector {
            Selector::Key(key) => {
                let is_kept = kind != Kind::Function || !flags.contains(SiteFlags::RESHAPED);
                let removable =
                    flags.contains(SiteFlags::RESHAPED) && !self.program.keys[key].is_private();
                let born = self.facts.sites[site].born.get(&key);
                (is_implied && is_kept)
                    || born.is_some_and(|attributes| {
                        !removable || attributes & attribute::CONFIGURABLE == 0
                    })
            }

            Selector::Numeric if matches!(kind, Kind::Array | Kind::TypedArray) => {
                found.absent |= access != Access::InBounds || flags.contains(SiteFlags::HOLEY);
                if kind == Kind::Array {
                    self.collect_inherited_elements(site, found);
                }
                true
            }
            _ => false,
        }
    }

    pub(super) fn search(&mut self, start: SiteId, selector: Selector, access: Access) -> Found {
        let is_private =
            matches!(selector, Selector::Key(key) if self.program.keys[key].is_private());
        let mut found = Found::NOTHING;
        let mut chain: SmallVec<[SiteId; 4]> = [start].into_iter().collect();
        let mut next = 0;
        while let Some(&site) = chain.get(next) {
            next += 1;
            if self.search_own(site, selector, access, &mut found) {
                continue;
            }
            if access == Access::Own || is_private {
                found.absent = true;
                continue;
            }
            let prototype = self.read(self.facts.sites[site].prototype);
            found.absent |= prototype.may_be(Kinds::NULL);
            found.unknown |= prototype.may_be(Kinds::DYNAMIC);
            for parent in self.facts.sites_of(prototype) {
                if !chain.contains(&parent) {
                    chain.push(parent);
                }
            }
        }
        if found.unknown {
            self.read_dynamically(selector);
        }
        found
    }

    /// Each kind of primitive in `ty` that has properties, with its prototype.
    pub(super) fn primitive_parts(&mut self, ty: Type) -> SmallVec<[(Type, SiteId); 1]> {
        let parts = [
            (ty.only_strings(), Anchor::StringPrototype),
            (Type::number(ty.number), Anchor::NumberPrototype),
            (Type::of(ty.kinds & Kinds::BOOLEAN), Anchor::BooleanPrototype),
            (
                Type { symbols: ty.symbols, ..Type::of(ty.kinds & Kinds::SYMBOL) },
                Anchor::SymbolPrototype,
            ),
            (Type::of(ty.kinds & Kinds::BIGINT), Anchor::BigIntPrototype),
        ];
        let mut present = SmallVec::new();
        for (part, anchor) in parts.into_iter().filter(|(part, _)| !part.is_never()) {
            let prototype = self.anchor(anchor);
            present.extend(self.facts.sites_of(prototype).map(|site| (part, site)));
        }
        present
    }

    fn search_primitive(
        &mut self,
        part: Type,
        prototype: SiteId,
        selector: Selector,
        access: Access,
    ) -> Found {
        let length = Type::number(Number::integers(0.0, MAX_STRING_LENGTH));
        let own = match selector {
            _ if !part.may_be_string() => Type::NEVER,
            Selector::Key(key) if key == self.facts.names.length => {
                return Found { values: length, ..Found::NOTHING };
            }
            Selector::Numeric => {
                return Found {
                    values: Type::STRING,
                    absent: access != Access::InBounds,
                    ..Found::NOTHING
                };
            }
            Selector::AnyString => length.with(Kinds::STRING),
            Selector::Key(_) | Selector::AnySymbol => Type::NEVER,
        };
        let inherited = match access {
            Access::Own => Found { absent: true, ..Found::NOTHING },
            Access::Ordinary | Access::InBounds => self.search(prototype, selector, access),
        };
        Found { values: self.join(inherited.values, own), ..inherited }
    }

    /// What a selector may find for each part of a receiver.
    pub(super) fn search_parts(
        &mut self,
        receiver: Type,
        selector: Selector,
        access: Access,
    ) -> Vec<(Type, Found)> {
        let mut parts = Vec::new();
        if receiver.may_be(Kinds::DYNAMIC) {
            self.read_dynamically(selector);
            let dynamic = receiver.primitives().without(Kinds::NULLISH).with(Kinds::DYNAMIC);
            parts.push((dynamic, Found { unknown: true, ..Found::NOTHING }));
        } else {
            for (part, prototype) in self.primitive_parts(receiver) {
                parts.push((part, self.search_primitive(part, prototype, selector, access)));
            }
        }
        for site in self.facts.sites_of(receiver) {
            parts.push((self.facts.site_type(site), self.search(site, selector, access)));
        }
        parts
    }

    /// The result of reading what a search found, with `this` for any getter.
    fn value_of(&mut self, found: Found, this: Type) -> Type {
        let mut result = found.values;
        if found.absent
            || found.getters.may_be(Kinds::UNDEFINED)
            || !found.setters.is_never() && found.getters.is_never()
        {
            result = result.with(Kinds::UNDEFINED);
        }
        if found.getters.may_be_object() {
            let returned = self.call_getters(found.getters, this);
            result = self.join(result, returned);
        }
        if found.unknown {
            self.expose(this);
            result = self.join(result, Type::ANY);
        }
        result
    }

    pub(super) fn get_by(
        &mut self,
        receiver: Type,
        selector: Selector,
        access: Access,
        this: Option<Type>,
    ) -> Type {
        let is_private =
            matches!(selector, Selector::Key(key) if self.program.keys[key].is_private());
        let mut result = Type::NEVER;
        for (part, mut found) in self.search_parts(receiver, selector, access) {
            // Reading a private name that is absent throws.
            found.absent &= !is_private;
            let value = self.value_of(found, this.unwrap_or(part));
            result = self.join(result, value);
        }
        result
    }

    pub(super) fn get(
        &mut self,
        receiver: Type,
        key: Type,
        access: Access,
        this: Option<Type>,
    ) -> Type {
        let mut result = Type::NEVER;
        for selector in self.selectors(key) {
            if access != Access::InBounds || selector == Selector::Numeric {
                let value = self.get_by(receiver, selector, access, this);
                result = self.join(result, value);
            }
        }
        result
    }

    pub(super) fn has(&mut self, receiver: Type, key: Type, access: Access) -> Type {
        let (mut may_have, mut may_lack) = (false, false);
        for selector in self.selectors(key) {
            for (_, found) in self.search_parts(receiver, selector, access) {
                may_have |= found.may_exist();
                may_lack |= found.absent || found.unknown;
            }
        }
        Type::outcomes(may_have, may_lack)
    }

    /// The site's own properties that enumeration may visit, each with what reading it gives.
    pub(super) fn enumerable(&mut self, site: SiteId) -> Vec<(Name, Type)> {
        let this = self.facts.site_type(site);
        let flags = self.flags_of(site);
        if flags.contains(SiteFlags::OPAQUE) {
            return vec![(Name::OtherStrings, Type::ANY), (Name::OtherSymbols, Type::ANY)];
        }
        self.read(self.facts.sites[site].names_signal);
        let mut properties = Vec::new();
        properties.extend(
            self.facts.sites[site].typed.map(|typed| (Name::Elements, typed_element(typed))),
        );
        for (name, property) in self.facts.sites[site].properties.clone() {
            let is_hidden = match name {
                Name::Key(key) => {
                    let born = self.facts.sites[site].born.get(&key);
                    self.program.keys[key].is_private()
                        || born.is_some_and(|attributes| attributes & attribute::ENUMERABLE == 0)
                }
                Name::Compartment(_) => true,
                Name::Elements | Name::OtherStrings | Name::OtherSymbols => false,
            };
            if !is_hidden
                || (flags.contains(SiteFlags::RESHAPED) && !matches!(name, Name::Compartment(_)))
            {
                let mut found = Found::NOTHING;
                self.collect(property, &mut found);
                properties.push((name, self.value_of(found, this)));
            }
        }
        properties.retain(|(_, ty)| !ty.is_never());
        properties
    }

    /// Reads all that `root` reaches, calling `methods` on the way, as a runtime symbol may.
    pub(super) fn walk(&mut self, root: Type, methods: &[String]) {
        let methods: Vec<KeyId> =
            methods.iter().map(|method| self.program.keys.string(method)).collect();
        let mut visited = FxHashSet::default();
        let mut pending = vec![root];
        while let Some(ty) = pending.pop() {
            let mut fresh = self.facts.keep_sites(ty.objects(), |site| visited.insert(site));
            fresh
                .kinds
                .set(Kinds::DYNAMIC, ty.may_be(Kinds::DYNAMIC) && visited.insert(SiteId(u32::MAX)));
            fresh.kinds.set(
                Kinds::BIGINT,
                ty.may_be(Kinds::BIGINT) && visited.insert(SiteId(u32::MAX - 1)),
            );
            if fresh.is_never() {
                continue;
            }
            for &method in &methods {
                for (part, found) in
                    self.search_parts(fresh, Selector::Key(method), Access::Ordinary)
                {
                    let callee = self.value_of(found, part);
                    pending.push(self.call_through_entry(callee, part, &[Type::STRING]));
                }
            }
            for site in self.facts.sites_of(fresh) {
                pending.extend(self.enumerable(site).into_iter().map(|(_, ty)| ty));
            }
        }
    }

    pub(super) fn prototype_of(&mut self, ty: Type) -> Type {
        let mut result = Type::NEVER;
        let mut unknown = ty.may_be(Kinds::DYNAMIC);
        for (_, prototype) in self.primitive_parts(ty) {
            result = self.join(result, self.facts.site_type(prototype));
        }
        for site in self.facts.sites_of(ty) {
            unknown |= self.flags_of(site).contains(SiteFlags::OPAQUE);
            let prototype = self.read(self.facts.sites[site].prototype);
            result = self.join(result, prototype);
        }
        if unknown {
            self.read_dynamically(Selector::Numeric);
            result = result.with(Kinds::DYNAMIC | Kinds::NULL);
        }
        result
    }
}
