//! Making objects and closures, and the slots that variables live in.

use std::mem::offset_of;

use morph_abi::{Anchor, FunctionCell, Kind, Slot};
use morph_nir::facts::{self, Kinds, SiteFlags, SiteId};
use morph_nir::{FieldKind, GlobalId, NewObject, Test};
use morph_ssa::ValueId;

use super::Area;
use super::function::FunctionLowering;
use super::layout::{Member, Prototype, slot_for};
use super::representation::{Operand, Rep, counting, stored};
use super::signature::Input;
use crate::build::CELL;
use crate::{Counting, Op, Place, RegionId, Stored, Symbol, Type};

/// One slot, as an instruction sees it.
#[derive(Clone, Copy, PartialEq)]
pub struct SlotAccess {
    offset: u32,
    slot: Slot,
    region: RegionId,
}

impl SlotAccess {
    pub fn is_unboxed(self) -> bool {
        self.slot != Slot::Value
    }

    fn place(self) -> Place {
        Place::at(stored(self.slot), self.offset as usize, self.region)
    }
}

impl FunctionLowering<'_, '_> {
    pub fn slot_of(&mut self, site: SiteId, member: Member) -> Option<SlotAccess> {
        let field = self.unit.shape(site).field(member)?;
        let area = match member {
            Member::Property(key) => Area::Property(key),
            _ if self.facts.sites[site].kind == Kind::Record => {
                Area::Variable(self.unit.layouts.class_of((site, member)).0)
            }
            _ => Area::Captures,
        };
        Some(SlotAccess { offset: field.offset, slot: field.slot, region: self.unit.region(area) })
    }

    pub fn load_slot(&mut self, base: ValueId, access: SlotAccess, ty: facts::Type) -> Operand {
        let rep = Rep::of_slot(self.facts, access.slot, ty);
        let id = self.build.load(access.place(), &[base], rep.machine());
        self.classify(id, ty);
        Operand { id, rep, ty }
    }

    /// Stores a dynamic word over one of type `old`, or over nothing.
    pub fn store_word(&mut self, place: Place, at: &[ValueId], word: ValueId, old: facts::Type) {
        // A slot that is yet to be initialised is zero, which is `undefined`.
        match counting(self.facts, old.with(Kinds::UNDEFINED)) {
            Counting::Never => self.build.store(place, at, word),
            counting => {
                _ = self.build.emit(
                    Op::Replace(place),
                    &[at, &[word]].concat(),
                    Type::Value(counting),
                )
            }
        }
    }

    pub fn store_slot(
        &mut self,
        base: ValueId,
        access: SlotAccess,
        value: Operand,
        old: facts::Type,
    ) {
        let converted =
            self.convert(value, Rep::of_slot(self.facts, access.slot, facts::Type::ANY));
        match access.slot {
            Slot::Value => self.store_word(access.place(), &[base], converted, old),
            Slot::Int | Slot::Float => self.build.store(access.place(), &[base], converted),
        }
    }

    pub fn allocation_site(&self, value: ValueId) -> SiteId {
        self.instance.allocations[&(value, None)]
    }

    /// A cell of the site, with `contents` in the members that it lists and zero in the others.
    pub fn allocate(
        &mut self,
        site: SiteId,
        prototype: Option<Operand>,
        contents: &[(Member, Operand)],
    ) -> Operand {
        let (shape, ty) = (self.unit.shape(site), self.facts.site_type(site));
        let is_static = self.facts.sites[site].is(SiteFlags::STATIC);
        let object = self.constant_of(ty).unwrap_or_else(|| {
            let allocate = Op::Allocate { size: shape.size, word: self.unit.header_word(site) };
            let id = self.build.emit(allocate, &[], CELL);
            self.classify(id, ty);
            Operand { id, rep: Rep::Value(Counting::Always), ty }
        });
        for field in &shape.fields {
            let Some(access) = self.slot_of(site, field.member) else { continue };
            match contents.iter().rfind(|(member, _)| *member == field.member) {
                Some(&(_, value)) => self.store_slot(object.id, access, value, facts::Type::NEVER),
                None if is_static => {}
                None => {
                    let zero = self.build.constant(
                        0,
                        Rep::of_slot(self.facts, field.slot, facts::Type::NEVER).machine(),
                    );
                    self.build.store(access.place(), &[object.id], zero);
                }
            }
        }
        if let (Prototype::Stored(offset), Some(prototype)) = (shape.prototype, prototype) {
            let place =
                Place::at(Stored::Value, offset as usize, self.unit.region(Area::Prototypes));
            let prototype = self.boxed(prototype);
            self.build.store(place, &[object.id], prototype);
        }
        let mut pointers = Vec::new();
        pointers.extend((shape.extra_offset != 0).then_some((shape.extra_offset as usize, None)));
        pointers.extend(
            (shape.kind == Kind::Function)
                .then(|| (offset_of!(FunctionCell, entry), self.unit.entry(site))),
        );
        for (offset, function) in pointers.into_iter().filter(|_| !is_static) {
            let pointer = match function {
                Some(function) => self.build.address(Symbol::Function(function), Type::Pointer),
                None => self.build.constant(0, Type::Pointer),
            };
            let place = Place::at(Stored::Pointer, offset, self.unit.region(Area::Entries));
            self.build.store(place, &[object.id], pointer);
        }
        object
    }

    pub fn new_object(
        &mut self,
        value: ValueId,
        object: &NewObject,
        operands: &[Operand],
    ) -> Operand {
        let (captured, mut rest) = operands[1..].split_at(object.captures as usize);
        let mut contents: Vec<_> =
            (0..).map(Member::Capture).zip(captured.iter().copied()).collect();
        for field in &object.fields {
            let member = Member::Property(field.key);
            match field.kind {
                FieldKind::Data => contents.push((member, rest[0])),
                FieldKind::Accessor => contents
                    .push((member, self.generic("accessor_pair", &rest[..2], facts::Type::ANY))),
                FieldKind::Deferred => {}
            }
            rest = &rest[field.kind.operand_count()..];
        }
        self.allocate(self.allocation_site(value), Some(operands[0]), &contents)
    }

    /// The prototype for an instance of `class`, if its shape does not say.
    fn instance_prototype(&mut self, site: SiteId, class: Operand) -> Option<Operand> {
        let Prototype::Stored(_) = self.unit.shape(site).prototype else { return None };
        let join = self.join(facts::Type::ANY);
        let declared = self.get_named(class, self.facts.names.prototype, facts::Type::ANY);
        let is_object = self.test(declared, Test::IsObject);
        self.arrive_if(is_object, &join, |_| declared);
        let id = self.constant_word(self.program.anchor(Anchor::ObjectPrototype));
        self.arrive(&join, Operand { id, ..declared });
        Some(self.finish(join))
    }

    pub fn bind_this(&mut self, value: ValueId, ty: facts::Type) -> Operand {
        let (join, new_target) = (self.join(ty), self.input(Input::NewTarget));
        let is_call = self.test(new_target, Test::IsUndefined);
        self.arrive_if(is_call, &join, |this| this.input(Input::This));
        let new_target = Operand { ty: new_target.ty.objects(), ..new_target };
        let site_for =
            |target| Some((target, *self.instance.allocations.get(&(value, Some(target)))?));
        let (targets, sites): (Vec<SiteId>, Vec<SiteId>) =
            self.facts.sites_of(new_target.ty).filter_map(site_for).unzip();
        let (blocks, rest) = self.identify(new_target, &targets);
        for ((target, site), block) in targets.into_iter().zip(sites).zip(blocks) {
            self.in_block(block, |this| {
                let prototype = this.instance_prototype(
                    site,
                    Operand { ty: this.facts.site_type(target), ..new_target },
                );
                let object = this.allocate(site, prototype, &[]);
                this.arrive(&join, object);
            });
        }
        if !rest.ty.is_never() {
            let object = self.generic("create_this", &[new_target], ty);
            self.arrive(&join, object);
        }
        self.finish(join)
    }

    pub fn construct_result(
        &mut self,
        returned: Operand,
        this: Operand,
        ty: facts::Type,
    ) -> Operand {
        let (join, new_target) = (self.join(ty), self.input(Input::NewTarget));
        let is_call = self.test(new_target, Test::IsUndefined);
        self.arrive_if(is_call, &join, |_| returned);
        let is_object = self.test(returned, Test::IsObject);
        self.arrive_if(is_object, &join, |_| returned);
        self.arrive(&join, this);
        self.finish(join)
    }

    /// The running closure's slot for a capture, unless that is a constant.
    fn capture_slot(&mut self, index: u32) -> Option<(ValueId, SlotAccess, facts::Type)> {
        let site = self.instance.closure?;
        let access = self.slot_of(site, Member::Capture(index))?;
        Some((
            self.input(Input::Callee).id,
            access,
            self.unit.layouts.content((site, Member::Capture(index))),
        ))
    }

    pub fn capture(&mut self, index: u32) -> Operand {
        if let Some((closure, access, ty)) = self.capture_slot(index) {
            return self.load_slot(closure, access, ty);
        }
        let known = self
            .instance
            .closure
            .map(|site| self.unit.layouts.content((site, Member::Capture(index))));
        known.and_then(|ty| self.constant_of(ty)).unwrap_or_else(|| self.undefined())
    }

    pub fn set_capture(&mut self, index: u32, value: Operand) {
        if let Some((closure, access, ty)) = self.capture_slot(index) {
            self.store_slot(closure, access, value, ty);
        }
    }

    pub fn new_variable(&mut self, value: ValueId, initial: Option<Operand>) -> Operand {
        let contents = initial.map(|initial| (Member::Capture(0), initial));
        self.allocate(self.allocation_site(value), None, contents.as_slice())
    }

    /// All the sites of a variable share one representation.
    fn variable_slot(&mut self, variable: Operand) -> Option<(SlotAccess, facts::Type)> {
        let site = self.facts.sites_of(variable.ty).next()?;
        Some((
            self.slot_of(site, Member::Capture(0))?,
            self.unit.layouts.content((site, Member::Capture(0))),
        ))
    }

    pub fn load_variable(&mut self, variable: Operand, ty: facts::Type) -> Operand {
        match self.variable_slot(variable) {
            Some((access, _)) => self.load_slot(variable.id, access, ty),
            None => self.undefined(),
        }
    }

    pub fn store_variable(&mut self, variable: Operand, value: Operand) {
        if let Some((access, content)) = self.variable_slot(variable) {
            self.store_slot(variable.id, access, value, content);
        }
    }

    fn global_slot(&mut self, global: GlobalId) -> (ValueId, SlotAccess, facts::Type) {
        let ty = self.facts.cell(self.facts.globals[&global]);
        let access = SlotAccess {
            offset: 0,
            slot: slot_for(ty),
            region: self.unit.region(Area::Global(global)),
        };
        let symbol = self.unit.global(global);
        (self.build.address(symbol, Type::Pointer), access, ty)
    }

    pub fn load_global(&mut self, global: GlobalId) -> Operand {
        let (address, access, ty) = self.global_slot(global);
        self.load_slot(address, access, ty)
    }

    pub fn store_global(&mut self, global: GlobalId, value: Operand) {
        let (address, access, ty) = self.global_slot(global);
        self.store_slot(address, access, value, ty);
    }
}
