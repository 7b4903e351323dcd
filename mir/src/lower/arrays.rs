//! Making arrays, and changing their length.

use std::mem::offset_of;

use morph_abi::{ArrayCell, SLOT_SIZE};
use morph_nir::facts::{self, Kinds, Number, SiteFlags};
use morph_ssa::{BlockId, ValueId};

use super::Area;
use super::elements::{Arrays, Indexed};
use super::function::FunctionLowering;
use super::representation::{Operand, Rep};
use super::signature::Input;
use crate::build::CELL;
use crate::{BinaryOp, Comparison, Conversion, Op, Place, Stored, Type};

/// A longer literal is copied by the runtime, in less code than a store for each element.
const MAX_STORED_ELEMENTS: usize = 16;
/// The room in an empty array, since most go on to get a few elements.
const STARTING_BYTES: u32 = 32;

impl FunctionLowering<'_, '_> {
    /// The header word and the type of the arrays that an instruction makes.
    fn array_site(&mut self, value: ValueId) -> (ValueId, facts::Type) {
        let site = self.allocation_site(value);
        let word = self.unit.header_word(site);
        (self.build.i32(word as i32), self.facts.site_type(site))
    }

    fn set_dense_length(&mut self, array: ValueId, length: ValueId) {
        let (place, length) =
            (self.dense_place(false), self.build.convert(Conversion::Truncate, length, Type::I32));
        self.build.store(place, &[array], length);
    }

    pub fn new_array(&mut self, value: ValueId, elements: &[Operand]) -> Operand {
        let (word, ty) = self.array_site(value);
        let count = self.build.i32(elements.len() as i32);
        if elements.len() > MAX_STORED_ELEMENTS {
            let packed = self.pack(elements);
            let array = self.routine("array_from_values", &[word, count, packed]);
            return self.received(array, ty);
        }
        let site = self.allocation_site(value);
        let (arrays, step) = (self.arrays_of(site), self.unit.shape(site).elements.size());
        let bytes = if elements.is_empty() {
            STARTING_BYTES
        } else {
            (elements.len() as u32 * step).next_multiple_of(SLOT_SIZE)
        };
        let raw: Vec<ValueId> =
            elements.iter().map(|&element| self.raw_element(element, arrays)).collect();
        let allocate = Op::Allocate {
            size: size_of::<ArrayCell>() as u32 + bytes,
            word: self.unit.header_word(site),
        };
        let array = self.build.emit(allocate, &[], CELL);
        self.classify(array, ty);
        let start = self.build.i64(size_of::<ArrayCell>() as i64);
        let data = self.build.emit(Op::ElementAddress(Stored::U8), &[array, start], Type::Pointer);
        let header = [
            (offset_of!(ArrayCell, dense), Stored::I32, Area::ArrayLength, count),
            (
                offset_of!(ArrayCell, capacity),
                Stored::I32,
                Area::ArrayCapacity,
                self.build.i32((bytes / step) as i32),
            ),
            (offset_of!(ArrayCell, data), Stored::Pointer, Area::ArrayData, data),
            (offset_of!(ArrayCell, beyond), Stored::I32, Area::ArrayCapacity, self.build.i32(0)),
            (offset_of!(ArrayCell, front), Stored::I32, Area::ArrayCapacity, self.build.i32(0)),
            (
                offset_of!(ArrayCell, extra),
                Stored::Pointer,
                Area::Entries,
                self.build.constant(0, Type::Pointer),
            ),
        ];
        for (offset, stored, area, value) in header {
            self.build.store(Place::at(stored, offset, self.unit.region(area)), &[array], value);
        }
        for (index, raw) in (0..).zip(raw) {
            let index = self.build.i64(index);
            let (place, _) = self.element_place(array, arrays, index);
            self.build.store(place, &[data, index], raw);
        }
        self.operand(array, ty)
    }

    pub fn rest_arguments(&mut self, value: ValueId, from: u32) -> Operand {
        let (word, ty) = self.array_site(value);
        let (count, from_value) = (self.input(Input::Count), self.build.i64(from.into()));
        let count = self.convert(count, Rep::Int);
        let has_none = self.build.compare(Comparison::Less, count, from_value);
        let start = self.build.select(has_none, count, from_value);
        let rest = self.build.binary(BinaryOp::ExactSubtract, count, start);
        let rest = self.build.convert(Conversion::Truncate, rest, Type::I32);
        let packed = self.packed_arguments.unwrap_or_else(|| self.pack(&[]));
        let address =
            self.build.emit(Op::ElementAddress(Stored::Value), &[packed, start], Type::Pointer);
        let array = self.routine("array_from_values", &[word, rest, address]);
        self.received(array, ty)
    }

    pub fn new_typed_array(&mut self, value: ValueId, operands: &[Operand]) -> Operand {
        let (word, ty) = self.array_site(value);
        let [buffer, bytes] = [operands[1], operands[2]].map(|operand| self.boxed(operand));
        let [offset, length] =
            [operands[3], operands[4]].map(|operand| self.convert(operand, Rep::Float));
        let array = self.routine("typed_array_new", &[word, buffer, bytes, offset, length]);
        self.received(array, ty)
    }

    fn array_count(&mut self, array: ValueId, offset: usize) -> ValueId {
        let place = Place::at(Stored::I32, offset, self.unit.region(Area::ArrayCapacity));
        let count = self.build.load(place, &[array], Type::I32);
        self.build.convert(Conversion::ZeroExtend, count, Type::I64)
    }

    pub fn array_length(&mut self, array: Operand) -> Operand {
        let mut length = self.dense_length(array.id, false);
        let may_be_sparse = |site| self.facts.sites[site].is(SiteFlags::HOLEY | SiteFlags::OPAQUE);
        if self.facts.sites_of(array.ty).any(may_be_sparse) {
            let beyond = self.array_count(array.id, offset_of!(ArrayCell, beyond));
            length = self.build.binary(BinaryOp::ExactAdd, length, beyond);
        }
        self.integer_result(length, Number::UINT32)
    }

    /// Adds a last element, or leaves for `full` if the array has no room for it.
    pub fn append_in_place(
        &mut self,
        array: ValueId,
        arrays: Arrays,
        value: Operand,
        full: BlockId,
    ) {
        let length = self.dense_length(array, false);
        let capacity = self.array_count(array, offset_of!(ArrayCell, capacity));
        let has_room = self.build.compare(Comparison::Less, length, capacity);
        self.build.require(has_room, full);
        let raw = self.raw_element(value, arrays);
        let (place, at) = self.element_place(array, arrays, length);
        self.build.store(place, &at, raw);
        let longer = self.build.binary_with(BinaryOp::ExactAdd, length, 1);
        self.set_dense_length(array, longer);
    }

    pub fn append(&mut self, array: Operand, value: Operand) {
        let done = self.build.new_block();
        let dispatch = self.dispatch_indexed(array, SiteFlags::RESHAPED, |indexed| {
            matches!(indexed, Indexed::Array(_))
        });
        for &(indexed, block) in &dispatch.cases {
            let Indexed::Array(arrays) = indexed else { continue };
            self.build.block = block;
            let full = self.build.cold_block();
            self.append_in_place(array.id, arrays, value, full);
            self.build.jump(done, &[]);

            self.build.block = full;
            if arrays.holds_numbers() && !value.ty.may_be(Kinds::HOLE) {
                let number = self.convert(value, Rep::OptionalFloat);
                self.routine("array_append_number", &[array.id, number]);
            } else {
                self.generic("array_append", &[array, value], facts::Type::UNDEFINED);
            }
            self.build.jump(done, &[]);
        }
        self.build.block = dispatch.fallback;
        if dispatch.rest.may_be_object() {
            self.generic("array_append", &[array, value], facts::Type::UNDEFINED);
            self.build.jump(done, &[]);
        }
        self.build.block = done;
    }

    pub fn append_range(&mut self, operands: &[Operand]) {
        self.generic("array_append_range", operands, facts::Type::UNDEFINED);
    }

    pub fn remove_last(&mut self, array: Operand, ty: facts::Type) -> Operand {
        let (join, generic) = (self.join(ty), self.build.cold_block());
        let dispatch = self.dispatch_indexed(array, SiteFlags::RESHAPED, |indexed| {
            matches!(indexed, Indexed::Array(_))
        });
        for &(indexed, block) in &dispatch.cases {
            let Indexed::Array(arrays) = indexed else { continue };
            self.build.block = block;
            let length = self.dense_length(array.id, false);
            let has_none = self.build.compare_with(Comparison::Equal, length, 0);
            if arrays.holey {
                self.build.leave_if(has_none, generic);
            } else {
                self.arrive_if(has_none, &join, Self::undefined);
            }
            let last = self.build.binary_with(BinaryOp::ExactSubtract, length, 1);
            self.set_dense_length(array.id, last);
            let (place, at) = self.element_place(array.id, arrays, last);
            let raw = self.build.emit(Op::Take(place), &at, self.raw_element_type(arrays));
            self.arrive_element(raw, arrays, &join);
        }
        if dispatch.rest.may_be_object() {
            self.in_block(dispatch.fallback, |this| this.build.jump(generic, &[]));
        }
        self.build.block = generic;
        let removed = self.generic("array_remove_last", &[array], ty);
        self.arrive(&join, removed);
        self.finish(join)
    }
}
