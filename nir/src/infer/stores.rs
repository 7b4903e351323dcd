//! Writing, defining and removing properties.

use morph_abi::{Kind, attribute};
use morph_ssa::ValueId;

use super::Analysis;
use super::lookup::Selector;
use crate::facts::{Initializer, Kinds, Name, SiteFlags, SiteId, Type};
use crate::{Access, Definition, KeyId};

impl Analysis<'_> {
    /// Stores a data property in the site's own objects, adding it where they lack it.
    fn store_own(&mut self, site: SiteId, name: Name, access: Access, ty: Type) {
        self.modify(site);
        let facts = &self.facts.sites[site];
        let is_length = name == Name::Key(self.facts.names.length);
        match (facts.kind, name) {
            (Kind::Array, _) if is_length => {
                self.mark(site, SiteFlags::HOLEY);
                self.coerce(ty);
                return;
            }
            (Kind::TypedArray, Name::Elements) => {
                self.coerce(ty);
                return;
            }
            (Kind::Array, Name::Elements) if access == Access::InBounds => {}
            (Kind::Array, Name::Elements | Name::OtherStrings) => {
                self.mark(site, SiteFlags::HOLEY | SiteFlags::OPEN);
            }
            (_, Name::Key(key)) if facts.born.contains_key(&key) => {}
            _ => {
                self.mark(site, SiteFlags::OPEN);
            }
        }
        if name == Name::OtherStrings && self.facts.sites[site].kind != Kind::Object {
            self.coerce(ty);
        }
        self.store_here(site, name, ty);
    }

    /// A store by the running instruction, which is late unless it initialises the site's objects.
    fn store_here(&mut self, site: SiteId, name: Name, ty: Type) {
        let instance = &self.facts.instances[self.task.instance];
        let value = instance.body[self.task.block].instructions[self.task.index as usize];
        if self.facts.sites[site].initializers.contains_key(&(instance.function, value)) {
            self.store(site, name, ty);
        } else {
            self.store_late(site, name, ty);
        }
    }

    /// Whether a removal, or a store with a computed key, can be taken not to mean this object of a package. A table
    /// keyed by text yields such objects for `constructor` and `__proto__`, and following a store into
    /// them would cost the whole program its facts. The runtime refuses the store if it does happen.
    fn is_unlikely_target(&mut self, site: SiteId, receiver: Type) -> bool {
        let is_package = |site: SiteId| self.facts.sites[site].declaration.is_some();
        let is_bystander = is_package(site) && !self.facts.sites_of(receiver).all(is_package);
        let is_unlikely = is_bystander
            && !self.flags_of(site).intersects(SiteFlags::MODIFIED | SiteFlags::OPAQUE);
        if is_unlikely {
            self.mark(site, SiteFlags::AT_RISK);
        }
        is_unlikely
    }

    fn store_dynamically(&mut self, selector: Selector, ty: Type) {
        self.read_dynamically(selector);
        self.expose(ty);
        // An array's length and a typed array's elements convert what they are given.
        self.coerce(ty);
    }

    pub(super) fn set(&mut self, receiver: Type, key: Type, ty: Type, access: Access) {
        for selector in self.selectors(key) {
            if receiver.may_be(Kinds::DYNAMIC) {
                self.store_dynamically(selector, ty);
            }
            for (part, found) in self.search_parts(receiver, selector, Access::Ordinary) {
                if found.setters.may_be_object() {
                    self.call_through_entry(found.setters, part, &[ty]);
                }
                if found.unknown {
                    self.expose(part);
                    self.store_dynamically(selector, ty);
                }
                let only_accessors =
                    found.values.is_never() && !found.absent && !found.setters.is_never();
                let is_private =
                    matches!(selector, Selector::Key(key) if self.program.keys[key].is_private());
                for site in self.facts.sites_of(part) {
                    // Setting a private name never adds it.
                    if is_private {
                        self.store_here(
                            site,
                            selector.name(),
                            if found.may_exist() || !found.absent { ty } else { Type::NEVER },
                        );
                    } else if !only_accessors
                        && (matches!(selector, Selector::Key(_))
                            || !self.is_unlikely_target(site, receiver))
                    {
                        self.store_own(site, selector.name(), access, ty);
                    }
                }
            }
        }
    }

    pub(super) fn define_property(
        &mut self,
        value: ValueId,
        [receiver, key, ty]: [Type; 3],
        definition: Definition,
        attributes: u8,
    ) {
        let function = self.facts.instances[self.task.instance].function;
        for selector in self.selectors(key) {
            if receiver.may_be(Kinds::DYNAMIC) {
                self.store_dynamically(selector, ty);
            }
            for site in self.facts.sites_of(receiver) {
                if self.facts.sites[site].initializers.get(&(function, value))
                    == Some(&Initializer::Unseen)
                {
                    continue;
                }
                let accessor = if definition == Definition::Data { 0 } else { attribute::ACCESSOR };
                if self.changes_attributes(site, selector, attributes | accessor) {
                    self.mark(site, SiteFlags::RESHAPED);
                }
                let is_private =
                    matches!(selector, Selector::Key(key) if self.program.keys[key].is_private());
                let is_born = matches!(selector, Selector::Key(key) if self.facts.sites[site].born.contains_key(&key));
                let is_plain = if is_private {
                    attributes & attribute::WRITABLE != 0
                } else {
                    attributes == attribute::PLAIN
                };
                if !is_born && (accessor != 0 || !is_plain) {
                    self.mark(site, SiteFlags::IRREGULAR);
                }
                let (getter, setter) = match definition {
                    Definition::Data => {
                        self.store_own(site, selector.name(), Access::Ordinary, ty);
                        continue;
                    }
                    Definition::Getter => (ty, Type::UNDEFINED),
                    Definition::Setter => (Type::UNDEFINED, ty),
                };
                self.modify(site);
                self.mark(site, SiteFlags::OPEN);
                self.store_accessors(site, selector.name(), getter, setter);
                for cell in self
                    .property(site, selector.name())
                    .accessors
                    .into_iter()
                    .flat_map(<[_; 2]>::from)
                {
                    self.overwrite(cell, Type::NEVER);
                }
            }
        }
    }

    /// Whether a definition may give a property that the site is born with other attributes.
    fn changes_attributes(&self, site: SiteId, selector: Selector, attributes: u8) -> bool {
        let facts = &self.facts.sites[site];
        let differs = |born: &u8| *born != attributes || attributes & attribute::ACCESSOR != 0;
        let may_hit =
            |key: KeyId| self.program.keys[key].is_string() == (selector == Selector::AnyString);
        match selector {
            Selector::Key(key) => {
                facts.born.get(&key).map_or(self.facts.is_implicit(site, key), differs)
            }
            Selector::Numeric => facts.kind == Kind::Array && attributes != attribute::PLAIN,
            Selector::AnyString | Selector::AnySymbol => {
                facts.kind != Kind::Object
                    || facts.born.iter().any(|(&key, born)| may_hit(key) && differs(born))
            }
        }
    }

    pub(super) fn reshape(&mut self, ty: Type) {
        for site in self.facts.sites_of(ty) {
            if !self.is_unlikely_target(site, ty) {
                self.modify(site);
                self.mark(site, SiteFlags::RESHAPED | SiteFlags::HOLEY);
            }
        }
    }

    pub(super) fn set_prototype(&mut self, receiver: Type, prototype: Type) {
        self.reshape(receiver);
        let prototype = prototype.objects().with(prototype.kinds & Kinds::NULL);
        if receiver.may_be(Kinds::DYNAMIC) {
            self.expose(prototype);
        }
        for site in self.facts.sites_of(receiver) {
            self.overwrite(self.facts.sites[site].prototype, prototype);
        }
    }

    pub(super) fn copy_properties(&mut self, target: Type, source: Type) {
        let mut copied = Vec::new();
        if source.may_be(Kinds::DYNAMIC) {
            copied.extend([(Name::OtherStrings, Type::ANY), (Name::OtherSymbols, Type::ANY)]);
        }
        if source.may_be_string() {
            copied.push((Name::Elements, Type::STRING));
        }
        for site in self.facts.sites_of(source) {
            copied.extend(self.enumerable(site));
        }
        for (name, ty) in copied {
            if target.may_be(Kinds::DYNAMIC) {
                self.expose(ty);
            }
            for site in self.facts.sites_of(target) {
                if self.facts.sites[site]
                    .born
                    .values()
                    .any(|&attributes| attributes != attribute::PLAIN)
                {
                    self.mark(site, SiteFlags::RESHAPED);
                }
                self.store_own(site, name, Access::Ordinary, ty);
            }
        }
    }

    pub(super) fn append(&mut self, array: Type, element: Type) {
        if array.may_be(Kinds::DYNAMIC) {
            self.expose(element);
        }
        for site in self.facts.sites_of(array) {
            if element.may_be(Kinds::HOLE) {
                self.mark(site, SiteFlags::HOLEY);
            }
            self.store_late(site, Name::Elements, element.without(Kinds::HOLE));
        }
    }

    /// The elements of the arrays in `ty`, with the hole if they may have one.
    pub(super) fn elements_of(&mut self, ty: Type) -> Type {
        let mut elements = Type::NEVER;
        for (_, found) in self.search_parts(ty.objects(), Selector::Numeric, Access::InBounds) {
            let values = if found.unknown { Type::ANY } else { found.values };
            let hole = if found.absent || found.unknown { Kinds::HOLE } else { Kinds::empty() };
            elements = self.join(elements, values.with(hole));
        }
        elements
    }

    pub(super) fn keep(&mut self, holder: Type, compartment: KeyId, ty: Type) {
        if holder.may_be(Kinds::DYNAMIC) {
            self.expose(ty);
        }
        for site in self.facts.sites_of(holder) {
            self.store_late(site, Name::Compartment(compartment), ty);
        }
    }

    pub(super) fn kept(&mut self, holder: Type, compartment: KeyId) -> Type {
        let mut result = if holder.may_be(Kinds::DYNAMIC) { Type::ANY } else { Type::NEVER };
        for site in self.facts.sites_of(holder) {
            let cell = self.property(site, Name::Compartment(compartment)).value;
            let ty = if self.flags_of(site).contains(SiteFlags::OPAQUE) {
                Type::ANY
            } else {
                self.read(cell)
            };
            result = self.join(result, ty);
        }
        result
    }
}
