//! Indexing arrays, typed arrays and strings.

use std::mem::offset_of;

use morph_abi::{ArrayCell, Elements, Kind, sentinel, value};
use morph_nir::facts::{self, Kinds, Name, Number, SiteFlags, SiteId};
use morph_nir::{Access, Test};
use morph_ssa::{BlockId, ValueId};

use super::Area;
use super::arithmetic::is_numeric;
use super::dispatch::{Dispatch, Part, Plan};
use super::function::FunctionLowering;
use super::layout::Member;
use super::representation::{INT_UNDEFINED, Join, Operand, Rep, counting};
use crate::{BinaryOp, Comparison, Conversion, Overwrites, Place, Stored, Type};

/// The arrays that one instruction may meet. They share a representation.
#[derive(Clone, Copy, PartialEq)]
pub struct Arrays {
    /// The site that represents their class.
    class: SiteId,
    elements: Elements,
    content: facts::Type,
    /// They may have holes, or be sparse.
    pub holey: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Indexed {
    Array(Arrays),
    Typed(Elements),
    String,
}

pub fn stored_as(elements: Elements) -> Stored {
    match elements {
        Elements::Int8 => Stored::I8,
        Elements::Uint8 | Elements::Uint8Clamped => Stored::U8,
        Elements::Int16 => Stored::I16,
        Elements::Uint16 | Elements::Float16 => Stored::U16,
        Elements::Int | Elements::Int32 | Elements::Uint32 => Stored::I32,
        Elements::Float32 => Stored::F32,
        Elements::Float | Elements::Float64 => Stored::F64,
        Elements::Value | Elements::BigInt64 | Elements::BigUint64 => Stored::Value,
    }
}

impl Arrays {
    pub fn holds_numbers(self) -> bool {
        self.elements != Elements::Value
    }
}

impl FunctionLowering<'_, '_> {
    pub fn arrays_of(&mut self, site: SiteId) -> Arrays {
        Arrays {
            class: self.unit.layouts.class_of((site, Member::Elements)).0,
            elements: self.unit.shape(site).elements,
            content: self.facts.content(self.program, site, Name::Elements),
            holey: self.facts.sites[site].is(SiteFlags::HOLEY | SiteFlags::OPAQUE),
        }
    }

    /// Sorts a receiver by how it is indexed. Sites with any of the flags are left to the runtime.
    pub fn dispatch_indexed(
        &mut self,
        receiver: Operand,
        excluded: SiteFlags,
        accepts: impl Fn(Indexed) -> bool,
    ) -> Dispatch<Indexed> {
        let facts = self.facts;
        let is_plain = |site: &SiteId| {
            facts.sites[*site].kind == Kind::Array
                && !facts.sites[*site].is(excluded | SiteFlags::OPAQUE)
                && !facts.may_inherit_elements(*site)
        };
        let each: Vec<Arrays> =
            facts.sites_of(receiver.ty).filter(is_plain).map(|site| self.arrays_of(site)).collect();
        let merged = each.into_iter().reduce(|left, right| Arrays {
            content: facts.join(left.content, right.content),
            holey: left.holey || right.holey,
            ..left
        });
        self.dispatch(receiver, |_, part| {
            let action = match part {
                Part::Site(site) if is_plain(&site) => Indexed::Array(merged?),
                Part::Site(site) => {
                    Indexed::Typed(facts.sites[site].typed.filter(|typed| !typed.is_encoded())?)
                }
                Part::String => Indexed::String,
                Part::Number => return None,
            };
            accepts(action).then_some(Plan { action, guarded: false })
        })
    }

    pub fn dense_place(&mut self, is_typed: bool) -> Place {
        let area = if is_typed { Area::TypedHeader } else { Area::ArrayLength };
        Place::at(Stored::I32, offset_of!(ArrayCell, dense), self.unit.region(area))
    }

    pub fn dense_length(&mut self, array: ValueId, is_typed: bool) -> ValueId {
        let place = self.dense_place(is_typed);
        let length = self.build.load(place, &[array], Type::I32);
        self.build.convert(Conversion::ZeroExtend, length, Type::I64)
    }

    pub fn data_of(&mut self, array: ValueId, area: Area) -> ValueId {
        let place = Place::at(Stored::Pointer, offset_of!(ArrayCell, data), self.unit.region(area));
        self.build.load(place, &[array], Type::Pointer)
    }

    pub fn element_place(
        &mut self,
        array: ValueId,
        arrays: Arrays,
        index: ValueId,
    ) -> (Place, [ValueId; 2]) {
        let place = Place::element(
            stored_as(arrays.elements),
            self.unit.region(Area::Elements(arrays.class)),
        );
        (place, [self.data_of(array, Area::ArrayData), index])
    }

    fn typed_place(
        &mut self,
        array: ValueId,
        elements: Elements,
        index: ValueId,
    ) -> (Place, [ValueId; 2]) {
        let place = Place::element(stored_as(elements), self.unit.region(Area::TypedElements));
        (place, [self.data_of(array, Area::TypedHeader), index])
    }

    /// The register type of an element, as it lies in memory.
    pub fn raw_element_type(&self, arrays: Arrays) -> Type {
        match arrays.elements {
            Elements::Int => Type::I32,
            Elements::Float => Type::F64,
            _ => Type::Value(counting(
                self.facts,
                if arrays.holey { arrays.content.with(Kinds::HOLE) } else { arrays.content },
            )),
        }
    }

    fn is_hole(&mut self, raw: ValueId, elements: Elements) -> ValueId {
        match elements {
            Elements::Int => {
                self.build.compare_with(Comparison::Equal, raw, sentinel::INT_HOLE as u64)
            }
            Elements::Float => {
                let bits = self.build.reinterpret(raw, Type::I64);
                self.build.compare_with(Comparison::Equal, bits, sentinel::FLOAT_HOLE)
            }
            _ => self.build.compare_with(Comparison::Equal, raw, value::HOLE),
        }
    }

    /// Arrives with the value of an element that was just read.
    pub fn arrive_element(&mut self, raw: ValueId, arrays: Arrays, join: &Join) {
        let is_absent = match arrays.elements {
            Elements::Float => {
                let ty = if arrays.holey {
                    arrays.content.with(Kinds::UNDEFINED)
                } else {
                    arrays.content
                };
                return self.arrive(join, Operand { id: raw, rep: Rep::OptionalFloat, ty });
            }
            Elements::Int if arrays.holey || arrays.content.may_be(Kinds::UNDEFINED) => self
                .build
                .compare_with(Comparison::LessOrEqual, raw, sentinel::INT_UNDEFINED as u64),
            _ if arrays.holey => self.is_hole(raw, arrays.elements),
            _ => self.build.bool(false),
        };
        let absent = self.build.cold_block();
        self.build.leave_if(is_absent, absent);
        self.in_block(absent, |this| this.arrive_undefined(join));
        if arrays.elements == Elements::Int {
            let integer = self.build.convert(Conversion::SignExtend, raw, Type::I64);
            return self.arrive(join, self.integer_result(integer, arrays.content.number));
        }
        self.arrive(join, Operand { id: raw, rep: Rep::WORD, ty: arrays.content });
    }

    /// A value as the arrays store it.
    pub fn raw_element(&mut self, value: Operand, arrays: Arrays) -> ValueId {
        let is_hole = value.ty == facts::Type::of(Kinds::HOLE);
        let may_be_undefined = value.ty.may_be(Kinds::UNDEFINED);
        match arrays.elements {
            Elements::Int if is_hole => self.build.i32(sentinel::INT_HOLE),
            Elements::Float if is_hole => self.build.constant(sentinel::FLOAT_HOLE, Type::F64),
            Elements::Int => {
                let wide = self.convert(value, Rep::OptionalInt);
                let narrow = self.build.convert(Conversion::Truncate, wide, Type::I32);
                let is_undefined = if may_be_undefined {
                    self.build.compare_with(Comparison::Equal, wide, INT_UNDEFINED)
                } else {
                    self.build.bool(false)
                };
                self.build.unless(is_undefined, narrow, |build| build.i32(sentinel::INT_UNDEFINED))
            }
            Elements::Float if value.rep == Rep::OptionalFloat => {
                // It may have been read from a hole, and must not make one.
                let is_nan = self.build.compare(Comparison::Unordered, value.id, value.id);
                self.build.unless(is_nan, value.id, |build| {
                    let bits = build.reinterpret(value.id, Type::I64);
                    let bits = build.binary_with(
                        BinaryOp::And,
                        bits,
                        !(sentinel::FLOAT_HOLE ^ sentinel::FLOAT_UNDEFINED),
                    );
                    build.reinterpret(bits, Type::F64)
                })
            }
            Elements::Float => self.convert(value, Rep::OptionalFloat),
            _ => self.boxed(value),
        }
    }

    /// The key as an index below `length`. Any other key leaves for `outside`.
    fn index_below(&mut self, key: Operand, length: ValueId, outside: BlockId) -> ValueId {
        let index = if key.rep.is_integer() { key.id } else { self.integer_guess(key) };
        let is_inside = self.build.compare(Comparison::UnsignedLess, index, length);
        self.build.require(is_inside, outside);
        index
    }

    /// The index of an element that is in the receiver's memory, or a jump to `outside`.
    fn index_into(
        &mut self,
        receiver: Operand,
        indexed: Indexed,
        key: Operand,
        access: Access,
        outside: BlockId,
    ) -> ValueId {
        if access == Access::InBounds
            && !matches!(indexed, Indexed::Array(Arrays { holey: true, .. }))
        {
            return self.convert(key, Rep::Int);
        }
        let length = match indexed {
            Indexed::String => self.string_length(receiver.id),
            Indexed::Array(_) | Indexed::Typed(_) => {
                self.dense_length(receiver.id, matches!(indexed, Indexed::Typed(_)))
            }
        };
        self.index_below(key, length, outside)
    }

    /// The key as a number or `undefined`. Any other leaves for `generic`.
    fn numeric_key(&mut self, key: Operand, generic: BlockId) -> Operand {
        if is_numeric(key.ty) {
            return key;
        }
        let is_number = self.test(key, Test::IsNumber);
        self.build.require(is_number, generic);
        self.as_number(key)
    }

    fn typed_element(&mut self, array: ValueId, elements: Elements, index: ValueId) -> Operand {
        let (place, at) = self.typed_place(array, elements, index);
        if matches!(elements, Elements::Float32 | Elements::Float64) {
            let number = self.build.load(place, &at, Type::F64);
            // Arithmetic cannot tell a NaN that looks like `undefined` from any other.
            let nan = !self.current.is_some_and(|read| self.only_in_arithmetic.contains(&read));
            return self.float_result(number, Number { nan, ..Number::ANY });
        }
        let narrow = self.build.load(place, &at, Type::I32);
        let extension = if elements == Elements::Uint32 {
            Conversion::ZeroExtend
        } else {
            Conversion::SignExtend
        };
        let wide = self.build.convert(extension, narrow, Type::I64);
        self.integer_result(wide, Number::SAFE)
    }

    /// Whether the facts show that any key outside the receiver's memory finds nothing.
    fn has_nothing_outside(&self, receiver: Operand, key: Operand) -> bool {
        let extensible = SiteFlags::OPEN | SiteFlags::OPAQUE | SiteFlags::RESHAPED;
        let may_have_more = |site: SiteId| match self.facts.sites[site].kind {
            Kind::Array => self.facts.sites[site].is(extensible | SiteFlags::HOLEY),
            _ => self.facts.sites[site].is(extensible) && key.ty.may_be(Kinds::UNDEFINED),
        };
        !self.facts.sites_of(receiver.ty).any(may_have_more)
    }

    pub fn get_element(
        &mut self,
        receiver: Operand,
        key: Operand,
        access: Access,
        ty: facts::Type,
    ) -> Operand {
        if !key.ty.may_be_number() {
            return self.generic("get", &[receiver, key], ty);
        }
        let (join, generic) = (self.join(ty), self.build.new_block());
        let number = self.numeric_key(key, generic);
        let dispatch = self.dispatch_indexed(receiver, SiteFlags::empty(), |_| true);
        for &(indexed, block) in &dispatch.cases {
            self.build.block = block;
            let outside = self.build.cold_block();
            let index = self.index_into(receiver, indexed, number, access, outside);
            match indexed {
                Indexed::String => self.character(receiver, index, &join),
                Indexed::Typed(elements) => {
                    let element = self.typed_element(receiver.id, elements, index);
                    self.arrive(&join, element);
                }
                Indexed::Array(arrays) => {
                    let (place, at) = self.element_place(receiver.id, arrays, index);
                    let raw = self.build.load(place, &at, self.raw_element_type(arrays));
                    self.arrive_element(raw, arrays, &join);
                }
            }
            self.build.block = outside;
            if self.has_nothing_outside(receiver, number) {
                self.arrive_undefined(&join);
            } else if matches!(indexed, Indexed::Array(_)) && !self.may_reenter() {
                let arguments = [receiver.id, self.convert(number, Rep::OptionalFloat)];
                let element = if is_numeric(ty) {
                    Operand {
                        id: self.routine("array_load_number", &arguments),
                        rep: Rep::OptionalFloat,
                        ty,
                    }
                } else {
                    let word = self.routine("array_load", &arguments);
                    self.received(word, ty)
                };
                self.arrive(&join, element);
            } else {
                self.build.jump(generic, &[]);
            }
        }
        if self.enter_fallback(&dispatch, receiver, number, false) {
            self.build.jump(generic, &[]);
        }
        self.build.block = generic;
        let value = self.generic("get", &[receiver, key], ty);
        self.arrive(&join, value);
        self.finish(join)
    }

    pub fn has_element(&mut self, receiver: Operand, key: Operand, ty: facts::Type) -> Operand {
        let (join, generic) = (self.join(ty), self.build.cold_block());
        let dispatch = self.dispatch_indexed(receiver, SiteFlags::empty(), |_| true);
        for (indexed, block) in dispatch.cases {
            self.build.block = block;
            if let Indexed::Array(arrays @ Arrays { holey: true, .. }) = indexed {
                let index = self.index_into(receiver, indexed, key, Access::InBounds, generic);
                let (place, at) = self.element_place(receiver.id, arrays, index);
                let raw = self.build.load(
                    place,
                    &at,
                    self.raw_element_type(Arrays { content: facts::Type::NEVER, ..arrays }),
                );
                let is_hole = self.is_hole(raw, arrays.elements);
                self.answer_if(is_hole, &join, false);
            }
            let present = self.build.bool(true);
            self.arrive_boolean(&join, present);
        }
        if !dispatch.rest.is_never() {
            self.in_block(dispatch.fallback, |this| this.build.jump(generic, &[]));
        }
        self.build.block = generic;
        let answer = self.generic("has", &[receiver, key], ty);
        self.arrive(&join, answer);
        self.finish(join)
    }

    pub fn set_element(&mut self, receiver: Operand, key: Operand, value: Operand, access: Access) {
        let (done, generic) = (self.build.new_block(), self.build.new_block());
        let number = self.numeric_key(key, generic);
        let dispatch =
            self.dispatch_indexed(receiver, SiteFlags::RESHAPED, |indexed| match indexed {
                Indexed::Array(_) => true,
                Indexed::Typed(elements) => {
                    elements != Elements::Uint8Clamped && value.ty.may_be_number()
                }
                Indexed::String => false,
            });
        for &(indexed, block) in &dispatch.cases {
            self.build.block = block;
            let outside = self.build.cold_block();
            match indexed {
                Indexed::Array(arrays) => {
                    let index = self.index_into(receiver, indexed, number, access, outside);
                    let raw = self.raw_element(value, arrays);
                    let (place, at) = self.element_place(receiver.id, arrays, index);
                    self.store_word(place, &at, raw, arrays.content);
                    self.in_block(outside, |this| {
                        if access == Access::Ordinary && number.rep.is_integer() {
                            this.try_appending(receiver, arrays, number, value, done);
                        }
                        this.store_outside(receiver, number, value, done);
                    });
                }
                Indexed::Typed(elements) => {
                    let value = self.numeric_key(value, generic);
                    let index = self.index_into(receiver, indexed, number, access, outside);
                    let is_float = matches!(elements, Elements::Float32 | Elements::Float64);
                    let raw = if is_float { self.float(value) } else { self.int32(value) };
                    let (place, at) = self.typed_place(receiver.id, elements, index);
                    self.build.store(place, &at, raw);
                    self.in_block(outside, |this| {
                        this.store_outside_typed(receiver, number, value, done)
                    });
                }
                Indexed::String => {}
            }
            self.build.jump(done, &[]);
        }
        if self.enter_fallback(&dispatch, receiver, number, true) {
            self.build.jump(generic, &[]);
        }
        self.build.block = generic;
        let arguments = [receiver, key, value].map(|operand| self.boxed(operand));
        self.routine_that(self.overwritten_in(receiver, None), "set", &arguments);
        self.build.jump(done, &[]);
        self.build.block = done;
    }

    /// Finishes a store that adds the next element, as filling an empty array by index does.
    fn try_appending(
        &mut self,
        array: Operand,
        arrays: Arrays,
        index: Operand,
        value: Operand,
        done: BlockId,
    ) {
        let (elsewhere, length) = (self.build.cold_block(), self.dense_length(array.id, false));
        let is_next = self.build.compare(Comparison::Equal, index.id, length);
        self.build.require(is_next, elsewhere);
        self.append_in_place(array.id, arrays, value, elsewhere);
        self.build.jump(done, &[]);
        self.build.block = elsewhere;
    }

    /// A store past an array's memory, which replaces nothing that compiled code can have read.
    fn store_outside(&mut self, array: Operand, key: Operand, value: Operand, done: BlockId) {
        if is_numeric(value.ty) && !self.may_reenter() {
            let arguments = [
                array.id,
                self.convert(key, Rep::OptionalFloat),
                self.convert(value, Rep::OptionalFloat),
            ];
            self.routine("array_store_number", &arguments);
        } else {
            self.generic("set", &[array, key, value], facts::Type::UNDEFINED);
        }
        self.build.jump(done, &[]);
    }

    /// A typed array ignores a number that is not one of its indices, but not `undefined`.
    fn store_outside_typed(&mut self, array: Operand, key: Operand, value: Operand, done: BlockId) {
        let is_number = self.test(key, Test::IsNumber);
        self.build.leave_if(is_number, done);
        let arguments = [array.id, self.undefined().id, self.boxed(value)];
        self.routine_that(Overwrites::Nothing, "set", &arguments);
        self.build.jump(done, &[]);
    }
}
