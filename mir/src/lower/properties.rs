//! Properties by name: a load, a store or a direct call where the facts resolve them, and an inline
//! cache in the runtime where they do not.

use morph_abi::{Anchor, attribute};
use morph_nir::facts::{self, Initializer, Kinds, Name, Resolution, SiteFlags, SiteId};
use morph_nir::{Access, Constant, Definition, KeyId};

use super::Area;
use super::dispatch::{Dispatch, Part, Plan};
use super::function::FunctionLowering;
use super::layout::{Member, Prototype};
use super::objects::SlotAccess;
use super::representation::Operand;
use crate::build::CELL;
use crate::{Comparison, Overwrites, Place, Stored, Type};

const MAX_PROTOTYPES_FOLLOWED: u32 = 4;

/// A key that may be more literals than this is looked up by the runtime.
const MAX_NAMES: usize = 12;

#[derive(Clone, Copy, PartialEq)]
enum Read {
    Own(SlotAccess),
    /// A slot that is the answer, unless it holds `undefined`.
    Tentative(SlotAccess),
    /// The same read of the prototype, which has this type, and may be stored at this offset.
    InPrototype(facts::Type, Option<u32>),
    Inherited(SiteId),
    Getter(SiteId),
    ArrayLength,
    TypedLength,
    StringLength,
    Undefined,
}

#[derive(Clone, Copy, PartialEq)]
enum Write {
    Own(SlotAccess),
    /// The property is present, unless its slot holds `undefined`.
    Reserved(SlotAccess),
    Setter(SiteId),
}

impl FunctionLowering<'_, '_> {
    /// The key, if it is a constant that names a field rather than an element.
    fn name_of(&self, key: Operand) -> Option<KeyId> {
        match self.facts.only_primitive(key.ty)? {
            Constant::Key(key) if !self.program.keys[key].is_numeric() => Some(key),
            _ => None,
        }
    }

    /// The names that a computed key may be, if they are a few literals.
    fn few_names(&self, key: Operand) -> Option<Vec<KeyId>> {
        let names: Vec<KeyId> = self.facts.sets.keys(key.ty.strings).collect();
        let is_literal =
            key.ty.is_string() && names.iter().all(|&name| !self.program.keys[name].is_numeric());
        (is_literal && (2..=MAX_NAMES).contains(&names.len())).then_some(names)
    }

    /// Does an access once for each name that the key may be.
    fn by_name(
        &mut self,
        key: Operand,
        names: &[KeyId],
        ty: facts::Type,
        access: impl Fn(&mut Self, KeyId) -> Operand,
    ) -> Operand {
        let join = self.join(ty);
        for &name in names {
            let literal = self.constant_word(Constant::Key(name));
            let is_it = self.build.compare(Comparison::Equal, key.id, literal);
            self.arrive_if(is_it, &join, |this| access(this, name));
        }
        self.finish(join)
    }

    fn is_guarded(&self, site: SiteId) -> bool {
        self.facts.sites[site].is(SiteFlags::RESHAPED | SiteFlags::OPAQUE)
    }

    /// The plan for a read that starts at a package's prototype, or at any static object.
    fn plan_static_read(&mut self, holder: SiteId, key: KeyId) -> Option<Read> {
        match self.plan_read(Part::Site(holder), key).filter(|plan| !plan.guarded)?.action {
            Read::Own(_) if self.facts.sites[holder].born.contains_key(&key) => {
                Some(Read::Inherited(holder))
            }
            Read::Own(_) | Read::Tentative(_) | Read::InPrototype(..) => None,
            other => Some(other),
        }
    }

    /// Only a getter can tell whether a search began at the object or at its prototype.
    fn plan_read_of_prototype(&mut self, site: SiteId, key: KeyId) -> Option<Read> {
        let facts = &self.facts.sites[site];
        let ty = self.facts.cell(facts.prototype);
        let is_passed_on = facts.keeps_fields()
            && !self.facts.may_own(self.program, site, key)
            && !self.program.keys[key].is_private();
        if !is_passed_on
            || ty.may_be(Kinds::NULL)
            || self.may_reenter()
            || self.prototypes_followed == MAX_PROTOTYPES_FOLLOWED
        {
            return None;
        }
        match self.unit.shape(site).prototype {
            Prototype::Stored(offset) => Some(Read::InPrototype(ty, Some(offset))),
            Prototype::Static(_) => Some(Read::InPrototype(ty, None)),
            Prototype::Null => None,
        }
    }

    fn plan_read(&mut self, part: Part, key: KeyId) -> Option<Plan<Read>> {
        let site = match part {
            Part::Site(site) => site,
            Part::String if key == self.facts.names.length => {
                return Some(Plan { action: Read::StringLength, guarded: false });
            }
            Part::String | Part::Number => {
                let anchor = if matches!(part, Part::String) {
                    Anchor::StringPrototype
                } else {
                    Anchor::NumberPrototype
                };
                let Constant::Static(prototype) = self.program.anchor(anchor) else { return None };
                let action = self.plan_static_read(*self.facts.statics.get(&prototype)?, key)?;
                return Some(Plan { action, guarded: false });
            }
        };
        let action = match self.facts.resolve(self.program, site, key) {
            Resolution::Reserved { is_undefined_if_absent: false } => {
                Read::Tentative(self.slot_of(site, Member::Property(key))?)
            }
            Resolution::Own | Resolution::Reserved { .. } => {
                Read::Own(self.slot_of(site, Member::Property(key))?)
            }
            Resolution::Inherited(holder) => Read::Inherited(holder),
            Resolution::Accessor { getter: Some(getter), .. } => Read::Getter(getter),
            Resolution::Accessor { getter: None, .. } | Resolution::Absent => Read::Undefined,
            Resolution::Length => {
                let action = if self.facts.sites[site].typed.is_some() {
                    Read::TypedLength
                } else {
                    Read::ArrayLength
                };
                return Some(Plan { action, guarded: false });
            }
            Resolution::Unknown => self.plan_read_of_prototype(site, key)?,
        };
        Some(Plan { action, guarded: self.is_guarded(site) })
    }

    fn read(&mut self, read: Read, receiver: Operand, key: KeyId, ty: facts::Type) -> Operand {
        match read {
            Read::Own(access) => self.load_slot(receiver.id, access, ty),
            Read::InPrototype(prototype, offset) => {
                let prototype = self.constant_of(prototype).unwrap_or_else(|| {
                    let place = Place::at(
                        Stored::Value,
                        offset.unwrap_or(0) as usize,
                        self.unit.region(Area::Prototypes),
                    );
                    let id = self.build.load(place, &[receiver.id], CELL);
                    self.operand(id, prototype)
                });
                self.prototypes_followed += 1;
                let value = self.get_named(prototype, key, ty);
                self.prototypes_followed -= 1;
                value
            }
            Read::Tentative(access) => {
                let (join, doubtful) = (self.join(ty), self.build.cold_block());
                let value = self.load_slot(receiver.id, access, ty.with(Kinds::UNDEFINED));
                let is_undefined = self.is_undefined(value);
                self.build.leave_if(is_undefined, doubtful);
                self.arrive(&join, Operand { ty, ..value });
                self.build.block = doubtful;
                let value = self.get_in_runtime(receiver, key, ty);
                self.arrive(&join, value);
                self.finish(join)
            }
            Read::Inherited(holder) => {
                let content = self.facts.content(self.program, holder, Name::Key(key));
                let known = self.constant_of(content).or_else(|| {
                    let (object, access) = (
                        self.constant_of(self.facts.site_type(holder))?,
                        self.slot_of(holder, Member::Property(key))?,
                    );
                    Some(self.load_slot(object.id, access, content))
                });
                known.unwrap_or_else(|| self.undefined())
            }
            Read::Getter(getter) => self.call_accessor(getter, receiver, &[]),
            Read::ArrayLength => self.array_length(receiver),
            Read::TypedLength => {
                let length = self.dense_length(receiver.id, true);
                self.integer_result(length, facts::Number::UINT32)
            }
            Read::StringLength => {
                let length = self.string_length(receiver.id);
                self.integer_result(length, facts::Number::UINT32)
            }
            Read::Undefined => self.undefined(),
        }
    }

    /// Moves to the fallback, and says whether it is left with more than throwing.
    pub fn enter_fallback<P>(
        &mut self,
        dispatch: &Dispatch<P>,
        receiver: Operand,
        key: Operand,
        is_write: bool,
    ) -> bool {
        self.build.block = dispatch.fallback;
        if !dispatch.rest.without(Kinds::NULLISH).is_never() {
            return true;
        }
        if !dispatch.rest.is_never() {
            // Where the facts leave one possibility, the message needs nothing from the hot path.
            let receiver = self.retyped(receiver, dispatch.rest);
            let is_write = self.build.bool(is_write);
            self.generic(
                "throw_nullish_access",
                &[receiver, key, self.boolean(is_write)],
                facts::Type::NEVER,
            );
        }
        false
    }

    fn key_operand(&mut self, key: KeyId) -> Operand {
        let id = self.constant_word(Constant::Key(key));
        self.operand(id, self.facts.key_type(self.program, key))
    }

    fn cache(&mut self) -> morph_ssa::ValueId {
        let cache = self.unit.property_cache();
        self.build.address(cache, Type::Pointer)
    }

    fn get_in_runtime(&mut self, receiver: Operand, key: KeyId, ty: facts::Type) -> Operand {
        let arguments =
            [self.boxed(receiver), self.constant_word(Constant::Key(key)), self.cache()];
        let value = self.routine("get_named", &arguments);
        self.received(value, ty)
    }

    pub fn get_named(&mut self, receiver: Operand, key: KeyId, ty: facts::Type) -> Operand {
        let (join, key_operand) = (self.join(ty), self.key_operand(key));
        let dispatch = self.dispatch(receiver, |this, part| this.plan_read(part, key));
        for &(read, block) in &dispatch.cases {
            self.build.block = block;
            let value = self.read(read, receiver, key, ty);
            self.arrive(&join, value);
        }
        if self.enter_fallback(&dispatch, receiver, key_operand, false) {
            let value = self.get_in_runtime(receiver, key, ty);
            self.arrive(&join, value);
        }
        self.finish(join)
    }

    /// Whether every receiver is born with the key, so that "own" makes no difference.
    fn is_always_own(&self, receiver: Operand, key: KeyId) -> bool {
        let is_born =
            |site| self.facts.sites[site].born.contains_key(&key) && !self.is_guarded(site);
        !receiver.ty.may_be(Kinds::DYNAMIC)
            && receiver.ty.primitives().is_never()
            && self.facts.sites_of(receiver.ty).all(is_born)
    }

    pub fn get(
        &mut self,
        receiver: Operand,
        key: Operand,
        access: Access,
        ty: facts::Type,
    ) -> Operand {
        let is_private = self.name_of(key).is_some_and(|name| self.program.keys[name].is_private());
        if self.facts.is_constant(ty)
            && !self.may_reenter()
            && !receiver.ty.may_be(Kinds::NULLISH)
            && !is_private
        {
            return self.undefined();
        }
        if access == Access::Ordinary
            && let Some(names) = self.few_names(key)
        {
            return self.by_name(key, &names, ty, |this, name| this.get_named(receiver, name, ty));
        }
        match (self.name_of(key), access) {
            (Some(name), Access::Own) if self.is_always_own(receiver, name) => {
                self.get_named(receiver, name, ty)
            }
            (_, Access::Own) => self.generic("get_own", &[receiver, key], ty),
            (Some(name), _) => self.get_named(receiver, name, ty),
            (None, _) => self.get_element(receiver, key, access, ty),
        }
    }

    pub fn get_super(&mut self, operands: &[Operand], ty: facts::Type) -> Operand {
        let holder = self.facts.only_object(operands[0].ty);
        match self
            .name_of(operands[1])
            .and_then(|key| Some((self.plan_static_read(holder?, key)?, key)))
        {
            Some((read, key)) => self.read(read, operands[2], key, ty),
            None => self.generic("get_super", operands, ty),
        }
    }

    pub fn has(
        &mut self,
        receiver: Operand,
        key: Operand,
        access: Access,
        ty: facts::Type,
    ) -> Operand {
        let may_throw = match access {
            Access::Ordinary => !receiver.ty.primitives().is_never(),
            Access::InBounds | Access::Own => receiver.ty.may_be(Kinds::NULLISH),
        };
        if !may_throw && !key.ty.may_be_object() && self.facts.is_constant(ty) {
            return self.undefined();
        }
        match (access, self.name_of(key)) {
            (Access::InBounds, _) => self.has_element(receiver, key, ty),
            (Access::Ordinary, _) => self.generic("has", &[receiver, key], ty),
            (Access::Own, None) => self.generic("has_own", &[receiver, key], ty),
            (Access::Own, Some(name)) => self.has_own_named(receiver, name, ty),
        }
    }

    fn has_own_named(&mut self, receiver: Operand, key: KeyId, ty: facts::Type) -> Operand {
        let (join, key_operand) = (self.join(ty), self.key_operand(key));
        let dispatch = self.dispatch(receiver, |this, part| {
            let Part::Site(site) = part else { return None };
            let is_born = this.facts.sites[site].born.contains_key(&key);
            (is_born || !this.facts.may_own(this.program, site, key))
                .then(|| Plan { action: is_born, guarded: this.is_guarded(site) })
        });
        for &(answer, block) in &dispatch.cases {
            self.build.block = block;
            let answer = self.build.bool(answer);
            self.arrive_boolean(&join, answer);
        }
        if self.enter_fallback(&dispatch, receiver, key_operand, false) {
            let answer = self.generic("has_own", &[receiver, key_operand], ty);
            self.arrive(&join, answer);
        }
        self.finish(join)
    }

    /// What a store by this instruction may replace in the receiver's field, and whether the store
    /// is of an `undefined` that no field keeps.
    fn replaced_by_store(&self, receiver: Operand, key: KeyId) -> (facts::Type, bool) {
        let (mut old, mut is_unseen) = (facts::Type::NEVER, false);
        // Without `new`, a constructor may run again on an object that it has made.
        let may_run_again = self.facts.cell(self.instance.new_target).may_be(Kinds::UNDEFINED);
        let store = self.current.filter(|&store| {
            !(may_run_again && matches!(self.instance.body[store].inst, morph_nir::Op::Set(_)))
        });
        for site in self.facts.sites_of(receiver.ty) {
            let initializers = &self.facts.sites[site].initializers;
            match store.and_then(|value| initializers.get(&(self.instance.function, value))) {
                Some(initializer) => is_unseen |= *initializer == Initializer::Unseen,
                None => {
                    old =
                        self.facts.join(old, self.facts.content(self.program, site, Name::Key(key)))
                }
            }
        }
        (if receiver.ty.may_be(Kinds::DYNAMIC) { facts::Type::ANY } else { old }, is_unseen)
    }

    fn write_named(
        &mut self,
        [receiver, value]: [Operand; 2],
        key: KeyId,
        defined: Option<u8>,
        in_runtime: impl Fn(&mut Self, Overwrites),
    ) {
        let (done, key_operand) = (self.build.new_block(), self.key_operand(key));
        let dispatch = self.dispatch(receiver, |this, part| {
            let Part::Site(site) = part else { return None };
            let attributes = this.facts.sites[site].born.get(&key).copied();
            let action = match this.facts.resolve(this.program, site, key) {
                Resolution::Own
                    if defined.map_or(attributes? & attribute::WRITABLE != 0, |_| {
                        defined == attributes
                    }) =>
                {
                    Write::Own(this.slot_of(site, Member::Property(key))?)
                }
                Resolution::Reserved { .. } => {
                    Write::Reserved(this.slot_of(site, Member::Property(key))?)
                }
                Resolution::Accessor { setter: Some(setter), .. } if defined.is_none() => {
                    Write::Setter(setter)
                }
                _ => return None,
            };
            Some(Plan { action, guarded: this.is_guarded(site) })
        });
        let (old, is_unseen) = self.replaced_by_store(receiver, key);
        for &(write, block) in &dispatch.cases {
            self.build.block = block;
            match write {
                Write::Own(access) if is_unseen && (old.is_never() || access.is_unboxed()) => {}
                Write::Own(access) => self.store_slot(receiver.id, access, value, old),
                Write::Reserved(access) => {
                    let (absent, current) = (
                        self.build.new_block(),
                        self.load_slot(receiver.id, access, facts::Type::UNDEFINED),
                    );
                    let is_absent = self.is_undefined(current);
                    self.build.leave_if(is_absent, absent);
                    self.store_slot(receiver.id, access, value, old);
                    self.build.jump(done, &[]);
                    self.build.block = absent;
                    in_runtime(self, Overwrites::Nothing);
                }
                Write::Setter(setter) => _ = self.call_accessor(setter, receiver, &[value]),
            }
            self.build.jump(done, &[]);
        }
        if self.enter_fallback(&dispatch, receiver, key_operand, true) {
            in_runtime(self, self.overwritten_in(receiver, Some(key)));
            self.build.jump(done, &[]);
        }
        self.build.block = done;
    }

    /// What a store that the runtime makes may drop from under compiled code.
    pub fn overwritten_in(&self, receiver: Operand, key: Option<KeyId>) -> Overwrites {
        let has_slot = |site: SiteId| {
            let born = self.facts.sites[site].born.keys().copied();
            born.chain(self.facts.reserved_keys(self.program, site))
                .any(|field| key.is_none_or(|key| key == field))
        };
        let is_array = |site: SiteId| self.facts.sites[site].kind == morph_abi::Kind::Array;
        if receiver.ty.may_be(Kinds::DYNAMIC) || self.facts.sites_of(receiver.ty).any(has_slot) {
            Overwrites::Anything
        } else if self.facts.sites_of(receiver.ty).any(is_array) {
            Overwrites::Elements
        } else {
            Overwrites::Nothing
        }
    }

    pub fn set(&mut self, receiver: Operand, key: Operand, value: Operand, access: Access) {
        if let Some(names) = self.few_names(key) {
            self.by_name(key, &names, facts::Type::UNDEFINED, |this, name| {
                let key = this.key_operand(name);
                this.set(receiver, key, value, access);
                this.undefined()
            });
            return;
        }
        let Some(name) = self.name_of(key) else {
            return self.set_element(receiver, key, value, access);
        };
        self.write_named([receiver, value], name, None, |this, overwrites| {
            let arguments = [this.boxed(receiver), key.id, this.boxed(value), this.cache()];
            this.routine_that(overwrites, "set_named", &arguments);
        });
    }

    pub fn define_property(
        &mut self,
        operands: &[Operand],
        definition: Definition,
        attributes: u8,
    ) {
        let name = self.name_of(operands[1]);
        let in_runtime = |this: &mut Self, overwrites| {
            let mut arguments: Vec<_> =
                operands.iter().map(|&operand| this.boxed(operand)).collect();
            arguments.extend(
                (definition != Definition::Data)
                    .then(|| this.build.bool(definition == Definition::Setter)),
            );
            arguments.push(this.build.i32(attributes.into()));
            let operation =
                if definition == Definition::Data { "define" } else { "define_accessor" };
            this.routine_that(overwrites, operation, &arguments);
        };
        match name.filter(|_| definition == Definition::Data) {
            Some(name) => {
                self.write_named([operands[0], operands[2]], name, Some(attributes), in_runtime)
            }
            None => in_runtime(self, self.overwritten_in(operands[0], name)),
        }
    }
}
