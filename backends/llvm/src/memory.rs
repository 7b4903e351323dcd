//! Loads and stores, and the alias facts that MIR's regions give them.

use inkwell::IntPredicate;
use inkwell::context::Context;
use inkwell::types::BasicTypeEnum;
use inkwell::values::{
    BasicValue, BasicValueEnum, InstructionValue, IntValue, MetadataValue, PointerValue,
};
use morph_mir::{Module, Op, Place, RegionId, Stored, Symbol, Type, ValueId};

use crate::error::{Error, Result};
use crate::function::Emitter;
use crate::unit::unique_name;

/// Type-based alias analysis, with one type for each region: siblings never alias, and an access
/// without a tag aliases everything.
pub struct AliasTags<'a> {
    kind: u32,
    regions: Vec<MetadataValue<'a>>,
    exception_pending: MetadataValue<'a>,
}

impl<'a> AliasTags<'a> {
    pub fn new(context: &'a Context, module: &Module) -> Self {
        let root = context.metadata_node(&[context.metadata_string("morph").into()]);
        let zero = context.i64_type().const_zero().into();
        let tag = |name: &str| {
            let name = context.metadata_string(name);
            let ty = context.metadata_node(&[name.into(), root.into(), zero]);
            context.metadata_node(&[ty.into(), ty.into(), zero])
        };
        let regions = module.regions.iter().map(|(id, region)| tag(&unique_name(id, &region.name)));
        Self {
            kind: context.get_kind_id("tbaa"),
            regions: regions.collect(),
            exception_pending: tag("exception pending"),
        }
    }
}

impl<'a> Emitter<'_, 'a> {
    pub fn load(&self, place: Place, operands: &[ValueId], ty: Type) -> Result<BasicValueEnum<'a>> {
        let address = self.address_of(place, operands)?;
        let loaded = self.builder.build_load(self.stored_type(place.stored), address, "")?;
        self.annotate(instruction_of(loaded)?, place, operands[0])?;
        let (builder, context) = (&self.builder, self.unit.context);
        let widened = match place.stored {
            Stored::I8 | Stored::I16 => {
                builder.build_int_s_extend(loaded.into_int_value(), context.i32_type(), "")?.into()
            }
            Stored::U8 | Stored::U16 => {
                builder.build_int_z_extend(loaded.into_int_value(), context.i32_type(), "")?.into()
            }
            Stored::F32 => {
                builder.build_float_ext(loaded.into_float_value(), context.f64_type(), "")?.into()
            }
            Stored::I32 | Stored::I64 | Stored::F64 | Stored::Pointer | Stored::Value => loaded,
        };
        self.reinterpret(widened, self.unit.value_type(ty)?)
    }

    pub fn store(&self, place: Place, operands: &[ValueId]) -> Result<()> {
        let address = self.address_of(place, operands)?;
        let value = operands[1 + usize::from(place.indexed)];
        let ty = self.stored_type(place.stored);
        let narrowed = match place.stored {
            Stored::I8 | Stored::U8 | Stored::I16 | Stored::U16 => {
                let int = self.int(value)?;
                self.builder.build_int_cast_sign_flag(int, ty.into_int_type(), false, "")?.into()
            }
            Stored::F32 => {
                self.builder.build_float_trunc(self.float(value)?, ty.into_float_type(), "")?.into()
            }
            Stored::I32 | Stored::I64 | Stored::F64 | Stored::Pointer | Stored::Value => {
                self.reinterpret(self.value(value)?, ty)?
            }
        };
        self.annotate(self.builder.build_store(address, narrowed)?, place, operands[0])
    }

    pub fn pack(&self, values: &[ValueId]) -> Result<PointerValue<'a>> {
        if values.is_empty() {
            return Ok(self.unit.pointer_type().const_null());
        }
        let word = self.unit.context.i64_type();
        let words = self.frame_builder.build_alloca(word.array_type(values.len() as u32), "")?;
        for (index, &value) in (0..).zip(values) {
            let slot = self.element(word.into(), words, word.const_int(index, false))?;
            self.builder.build_store(slot, self.reinterpret(self.value(value)?, word.into())?)?;
        }
        Ok(words)
    }

    pub fn no_exception_pending(&self) -> Result<IntValue<'a>> {
        let (byte, tags) = (self.unit.context.i8_type(), &self.unit.alias_tags);
        let address = self.unit.address(Symbol::Data(self.unit.mir.exception_pending, 0));
        let pending = self.builder.build_load(byte, address, "")?;
        instruction_of(pending)?.set_metadata(tags.exception_pending, tags.kind)?;
        let (pending, zero) = (pending.into_int_value(), byte.const_zero());
        Ok(self.builder.build_int_compare(IntPredicate::EQ, pending, zero, "")?)
    }

    /// A `Pointer`, or the address of a cell.
    pub fn pointer(&self, value: ValueId) -> Result<PointerValue<'a>> {
        let pointer = self.reinterpret(self.value(value)?, self.unit.pointer_type().into())?;
        Ok(pointer.into_pointer_value())
    }

    pub fn address_of(&self, place: Place, operands: &[ValueId]) -> Result<PointerValue<'a>> {
        let context = self.unit.context;
        let mut address = self.pointer(operands[0])?;
        if place.offset != 0 {
            let offset = context.i64_type().const_int(place.offset.into(), false);
            address = self.element(context.i8_type().into(), address, offset)?;
        }
        if place.indexed {
            address =
                self.element(self.stored_type(place.stored), address, self.int(operands[1])?)?;
        }
        Ok(address)
    }

    fn element(
        &self,
        ty: BasicTypeEnum<'a>,
        base: PointerValue<'a>,
        index: IntValue<'a>,
    ) -> Result<PointerValue<'a>> {
        // SAFETY: one integer index is valid for any sized type.
        Ok(unsafe { self.builder.build_in_bounds_gep(ty, base, &[index], "")? })
    }

    fn annotate(&self, access: InstructionValue<'a>, place: Place, base: ValueId) -> Result<()> {
        let tags = &self.unit.alias_tags;
        let pending = Op::Address(Symbol::Data(self.unit.mir.exception_pending, 0));
        if self.body[base].inst.op == pending {
            // Whatever its region, it must alias the load of a `check`.
            access.set_metadata(tags.exception_pending, tags.kind)?;
        } else if place.region != RegionId::ANY {
            access.set_metadata(tags.regions[place.region.index()], tags.kind)?;
        }
        Ok(())
    }

    fn stored_type(&self, stored: Stored) -> BasicTypeEnum<'a> {
        let context = self.unit.context;
        match stored {
            Stored::I8 | Stored::U8 => context.i8_type().into(),
            Stored::I16 | Stored::U16 => context.i16_type().into(),
            Stored::I32 => context.i32_type().into(),
            Stored::I64 | Stored::Value => context.i64_type().into(),
            Stored::F32 => context.f32_type().into(),
            Stored::F64 => context.f64_type().into(),
            Stored::Pointer => self.unit.pointer_type().into(),
        }
    }
}

fn instruction_of(loaded: BasicValueEnum<'_>) -> Result<InstructionValue<'_>> {
    loaded.as_instruction_value().ok_or_else(|| Error::new("a load is not an instruction"))
}
