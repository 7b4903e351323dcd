//! Loads, stores, and the words that a frame holds.

use std::collections::HashSet;

use cranelift_codegen::ir::{
    self, InstBuilder, MemFlagsData, StackSlot, StackSlotData, StackSlotKind, types,
};
use morph_mir::{BlockId, Body, Op, Place, Stored, Symbol, Type, ValueId};

use crate::error::{Error, Result};
use crate::function::Emitter;

/// Aligned, and unable to trap. No access names its region: Cranelift would take a load from
/// `RegionId::ANY` to be unaffected by the stores to the others.
const ACCESS: MemFlagsData = MemFlagsData::trusted();

/// Cranelift never overlaps stack slots, and a slot for each call's arguments would make frames too
/// large to recurse deeply. So the packs that are dead before the next is made share one.
pub struct Packs {
    long_lived: HashSet<ValueId>,
    shared: Option<StackSlot>,
}

impl Packs {
    pub fn of(body: &Body, order: &[BlockId]) -> Self {
        let is_pack = |value: &ValueId| body[*value].inst.op == Op::Pack;
        let mut long_lived = HashSet::new();
        for &block in order {
            let mut latest = None;
            for &value in &body[block].instructions {
                let inst = body[value].inst;
                let only_borrows = inst.op.is_call() && inst.ty != Type::Pointer;
                let packs = body[value].operands.iter().copied().filter(is_pack);
                long_lived.extend(packs.filter(|&pack| !only_borrows || latest != Some(pack)));
                if is_pack(&value) {
                    latest = Some(value);
                }
            }
            long_lived.extend(body[block].terminator.uses().filter(is_pack));
        }
        Self { long_lived, shared: None }
    }
}

impl Emitter<'_, '_> {
    pub fn load(&mut self, place: Place, operands: &[ValueId], ty: Type) -> Result<ir::Value> {
        let (address, offset) = self.address_of(place, operands)?;
        let ty = self.unit.value_type(ty)?;
        let build = &mut self.builder;
        if self.unit.mir.support.volatile == Some(place.region) {
            // Cranelift would merge plain loads.
            let address = build.ins().iadd_imm_s(address, i64::from(offset));
            return Ok(build.ins().atomic_load(ty, ACCESS, address));
        }
        Ok(match place.stored {
            Stored::I8 => build.ins().sload8(ty, ACCESS, address, offset),
            Stored::U8 => build.ins().uload8(ty, ACCESS, address, offset),
            Stored::I16 => build.ins().sload16(ty, ACCESS, address, offset),
            Stored::U16 => build.ins().uload16(ty, ACCESS, address, offset),
            Stored::F32 => {
                let single = build.ins().load(types::F32, ACCESS, address, offset);
                build.ins().fpromote(ty, single)
            }
            Stored::I32 | Stored::I64 | Stored::F64 | Stored::Pointer | Stored::Value => {
                build.ins().load(ty, ACCESS, address, offset)
            }
        })
    }

    pub fn store(&mut self, place: Place, operands: &[ValueId]) -> Result<()> {
        let (address, offset) = self.address_of(place, operands)?;
        let value = self.value(operands[1 + usize::from(place.indexed)])?;
        let build = &mut self.builder;
        let narrowed = match place.stored {
            Stored::I8 | Stored::U8 => build.ins().ireduce(types::I8, value),
            Stored::I16 | Stored::U16 => build.ins().ireduce(types::I16, value),
            Stored::F32 => build.ins().fdemote(types::F32, value),
            Stored::I32 | Stored::I64 | Stored::F64 | Stored::Pointer | Stored::Value => value,
        };
        build.ins().store(ACCESS, narrowed, address, offset);
        Ok(())
    }

    pub fn pack(&mut self, id: ValueId) -> Result<ir::Value> {
        let (words, word_size) = (&self.body[id].operands, Stored::Value.size());
        if words.is_empty() {
            return self.constant(0, Type::Pointer);
        }
        let size = words.len() as u32 * word_size;
        let slots = &mut self.builder.func.sized_stack_slots;
        let mut new_slot = || {
            slots.push(StackSlotData::new(StackSlotKind::ExplicitSlot, 0, word_size.ilog2() as u8))
        };
        let slot = if self.packs.long_lived.contains(&id) {
            new_slot()
        } else {
            *self.packs.shared.get_or_insert_with(new_slot)
        };
        slots[slot].size = slots[slot].size.max(size);

        let start = self.builder.ins().stack_addr(self.unit.pointer_type(), slot, 0);
        for (offset, &word) in (0..).step_by(word_size as usize).zip(words) {
            let word = self.value(word)?;
            self.builder.ins().store(ACCESS, word, start, offset);
        }
        Ok(start)
    }

    /// Nonzero if one is.
    pub fn exception_pending(&mut self) -> Result<ir::Value> {
        let flag = self.address(Symbol::Data(self.unit.mir.exception_pending, 0))?;
        Ok(self.builder.ins().uload8(types::I32, ACCESS, flag, 0))
    }

    pub fn element_address(
        &mut self,
        stored: Stored,
        base: ValueId,
        index: ValueId,
    ) -> Result<ir::Value> {
        let (base, mut distance) = (self.value(base)?, self.value(index)?);
        if stored.size() > 1 {
            let shift = self.constant(stored.size().ilog2().into(), Type::I64)?;
            distance = self.builder.ins().ishl(distance, shift);
        }
        Ok(self.builder.ins().iadd(base, distance))
    }

    fn address_of(&mut self, place: Place, operands: &[ValueId]) -> Result<(ir::Value, i32)> {
        let address = if place.indexed {
            self.element_address(place.stored, operands[0], operands[1])?
        } else {
            self.value(operands[0])?
        };
        Ok((address, i32::try_from(place.offset).map_err(Error::new)?))
    }
}
