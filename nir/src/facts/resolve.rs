//! Where a named property is found, when that is the same for all of a site's objects.

use morph_abi::{Kind, attribute};

use super::{Facts, Kinds, Name, SiteFlags, SiteId, Type};
use crate::{FunctionFlags, KeyId, Program};

/// Longer chains of prototypes are left to the runtime. The limit also ends circular ones.
const MAX_CHAIN: usize = 32;

/// With more late properties than this, an object is better off as the runtime lays it out.
const MAX_RESERVED: usize = 8;
/// There are few prototypes, so they can afford a slot for each method.
const MAX_RESERVED_IN_PROTOTYPE: usize = 256;

/// It holds for an object that still has the shape it was born with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resolution {
    /// A data property that the object is born with.
    Own,
    /// One of [`Facts::reserved_keys`], and whether it reads as `undefined` until it is added.
    Reserved {
        is_undefined_if_absent: bool,
    },
    /// A data property of this static prototype.
    Inherited(SiteId),
    /// Static functions, if there are any.
    Accessor {
        getter: Option<SiteId>,
        setter: Option<SiteId>,
    },
    /// The `length` of an array or a typed array.
    Length,
    Absent,
    /// Only the runtime can tell.
    Unknown,
}

impl Facts {
    /// Whether some of the site's objects may have an own property with this key.
    pub fn may_own(&self, program: &Program, id: SiteId, key: KeyId) -> bool {
        let site = &self.sites[id];
        let has_accessor =
            |name| site.properties.get(&name).is_some_and(|property| property.accessors.is_some());
        site.born.contains_key(&key)
            || self.is_implicit(id, key)
            || has_accessor(Name::Key(key))
            || has_accessor(if program.keys[key].is_string() {
                Name::OtherStrings
            } else {
                Name::OtherSymbols
            })
            || !self.content(program, id, Name::Key(key)).is_never()
    }

    /// Whether the key names a property that every object of the site's kind has without a field.
    pub(crate) fn is_implicit(&self, site: SiteId, key: KeyId) -> bool {
        let names = self.names;
        match self.sites[site].kind {
            Kind::Array | Kind::TypedArray => key == names.length,
            Kind::Function => [names.length, names.name, names.prototype].contains(&key),
            _ => false,
        }
    }

    /// The properties that the site's objects may gain, if they are few and all known by name.
    pub fn reserved_keys(&self, program: &Program, id: SiteId) -> Vec<KeyId> {
        let site = &self.sites[id];
        let is_class = |function| {
            site.is(SiteFlags::STATIC)
                || program.functions[function].flags.contains(FunctionFlags::CLASS)
        };
        let limit =
            if site.is(SiteFlags::PROTOTYPE) { MAX_RESERVED_IN_PROTOTYPE } else { MAX_RESERVED };
        let is_ordinary =
            site.declaration.is_none() && site.function.map_or(site.kind == Kind::Object, is_class);
        if !is_ordinary
            || !site.keeps_fields()
            || !site.is(SiteFlags::OPEN)
            || site.is(SiteFlags::IRREGULAR)
        {
            return Vec::new();
        }
        let mut keys = Vec::new();
        for (name, _) in
            site.properties.iter().filter(|(_, property)| !self.cell(property.value).is_never())
        {
            match *name {
                Name::Key(key) if site.born.contains_key(&key) => {}
                Name::Key(key) if !self.is_implicit(id, key) && keys.len() < limit => {
                    keys.push(key)
                }
                Name::Compartment(_) => {}
                _ => return Vec::new(),
            }
        }
        keys.sort();
        keys
    }

    fn resolve_accessor(&self, holder: SiteId, key: KeyId) -> Option<Resolution> {
        let (getters, setters) = self.sites[holder].properties.get(&Name::Key(key))?.accessors?;
        let function = |cell| match self.cell(cell) {
            ty if ty.without(Kinds::UNDEFINED).is_never() => Some(None),
            ty => self.only_object(ty).map(Some),
        };
        Some(Resolution::Accessor { getter: function(getters)?, setter: function(setters)? })
    }

    pub fn resolve(&self, program: &Program, receiver: SiteId, key: KeyId) -> Resolution {
        if !self.reserved_keys(program, receiver).contains(&key) {
            return self.resolve_from(program, receiver, key, true);
        }
        let prototype = self.cell(self.sites[receiver].prototype);
        let is_absent =
            |holder| self.resolve_from(program, holder, key, false) == Resolution::Absent;
        let is_only_own =
            prototype == Type::of(Kinds::NULL) || self.only_site(prototype).is_some_and(is_absent);
        Resolution::Reserved {
            is_undefined_if_absent: is_only_own && !program.keys[key].is_private(),
        }
    }

    fn resolve_from(
        &self,
        program: &Program,
        start: SiteId,
        key: KeyId,
        is_receiver: bool,
    ) -> Resolution {
        let mut holder = start;
        for _ in 0..MAX_CHAIN {
            let site = &self.sites[holder];
            let own = is_receiver && holder == start;
            if own
                && key == self.names.length
                && matches!(site.kind, Kind::Array | Kind::TypedArray)
            {
                return Resolution::Length;
            }
            if !own && !site.keeps_fields() {
                break;
            }
            match site.born.get(&key) {
                Some(attributes) if attributes & attribute::ACCESSOR != 0 => {
                    let resolved =
                        self.resolve_accessor(holder, key).filter(|_| site.keeps_fields());
                    return resolved.unwrap_or(Resolution::Unknown);
                }
                Some(_) if site.is(SiteFlags::FOREIGN) => break,
                Some(_) if own => return Resolution::Own,
                Some(_) if site.is(SiteFlags::STATIC) => return Resolution::Inherited(holder),
                _ if self.may_own(program, holder, key) || program.keys[key].is_private() => break,
                _ => {}
            }
            let prototype = self.cell(site.prototype);
            match self.only_site(prototype) {
                Some(next) => holder = next,
                None if prototype == Type::of(Kinds::NULL) => return Resolution::Absent,
                None => break,
            }
        }
        Resolution::Unknown
    }

    /// Whether an array's prototypes are worth searching for elements. A REPL's never are.
    pub(crate) fn has_unusual_prototypes(&self, array: SiteId) -> bool {
        !self.is_open
            && (self.changes_array_prototypes || self.sites[array].is(SiteFlags::RESHAPED))
    }

    /// Whether an element that an array lacks may be found on one of its prototypes.
    pub fn may_inherit_elements(&self, array: SiteId) -> bool {
        if !self.has_unusual_prototypes(array) {
            return false;
        }
        let mut chain = vec![array];
        let mut next = 0;
        while let Some(&heir) = chain.get(next) {
            next += 1;
            let prototype = self.cell(self.sites[heir].prototype);
            if prototype.may_be(Kinds::DYNAMIC)
                || self.sites_of(prototype).any(|site| self.may_own_elements(site))
            {
                return true;
            }
            let fresh: Vec<_> =
                self.sites_of(prototype).filter(|site| !chain.contains(site)).collect();
            chain.extend(fresh);
        }
        false
    }

    fn may_own_elements(&self, site: SiteId) -> bool {
        let site = &self.sites[site];
        let classes = [Name::Elements, Name::OtherStrings];
        let mut properties = classes.iter().filter_map(|name| site.properties.get(name));
        site.is(SiteFlags::OPAQUE)
            || site.typed.is_some()
            || properties.any(|it| it.accessors.is_some() || !self.cell(it.value).is_never())
    }

    /// Whether all of the site's objects inherit from the object `prototype`, or none does.
    pub fn inherits(&self, site: SiteId, prototype: Type) -> Option<bool> {
        if prototype.may_be(Kinds::DYNAMIC) {
            return None;
        }
        let mut current = site;
        for _ in 0..MAX_CHAIN {
            let parent = self.cell(self.sites[current].prototype);
            if self.sites[current].is(SiteFlags::OPAQUE) {
                return None;
            }
            if parent == Type::of(Kinds::NULL) {
                return Some(false);
            }
            current = self.only_site(parent)?;
            if self.sets.contains(prototype.sites, current.0) {
                return self.only_object(prototype).map(|_| true);
            }
        }
        None
    }
}
