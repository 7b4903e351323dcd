//! Arithmetic, conversions and calls.

use inkwell::attributes::AttributeLoc;
use inkwell::intrinsics::Intrinsic;
use inkwell::types::BasicTypeEnum;
use inkwell::values::{
    BasicMetadataValueEnum, BasicValueEnum, FloatValue, FunctionValue, IntValue, PointerValue,
};
use inkwell::{FloatPredicate, IntPredicate};
use morph_mir::{
    BinaryOp, Comparison, Conversion, Inst, Memory, Op, Place, RegionId, Type, UnaryOp, ValueId,
};

use crate::attributes;
use crate::error::{Error, Result};
use crate::function::{Emitter, constant_int};
use crate::target::IS_X86;

impl<'a> Emitter<'_, 'a> {
    /// `None` for an instruction without a result.
    pub fn instruction(&self, id: ValueId) -> Result<Option<BasicValueEnum<'a>>> {
        let Inst { op, ty, .. } = self.body[id].inst;
        let operands = self.body[id].operands.as_slice();
        let result = match op {
            Op::Constant(_) if ty == Type::Void => return Ok(None),
            Op::Constant(bits) => self.constant(bits, ty)?,
            Op::Address(symbol) => self.unit.address(symbol).into(),
            Op::Unary(op) => self.unary(op, operands[0])?,
            Op::Binary(op) if ty == Type::F64 => {
                self.float_binary(op, self.float(operands[0])?, self.float(operands[1])?)?.into()
            }
            Op::Binary(op) => {
                self.int_binary(op, self.int(operands[0])?, self.int(operands[1])?)?.into()
            }
            Op::Compare(comparison) => self.compare(comparison, operands[0], operands[1])?.into(),
            Op::Convert(conversion) => self.convert(conversion, operands[0], ty)?,
            Op::Select => {
                let (yes, no) = (self.value(operands[1])?, self.value(operands[2])?);
                self.builder.build_select(self.int(operands[0])?, yes, no, "")?
            }
            Op::Load(place) => self.load(place, operands, ty)?,
            Op::Store(place) => return self.store(place, operands).map(|()| None),
            Op::Call(id) => {
                let callee = self.unit.functions[id.index()];
                return self.call_declared(callee, operands, ty, Memory::Writes);
            }
            Op::CallExtern(id) => {
                let callee = self.unit.externs[id.index()];
                return self.call_declared(callee, operands, ty, self.unit.mir.externs[id].memory);
            }
            Op::CallIndirect => {
                return self.call(self.pointer(operands[0])?, &operands[1..], ty, Memory::Writes);
            }
            Op::ElementAddress(stored) => {
                self.address_of(Place::element(stored, RegionId::ANY), operands)?.into()
            }
            Op::Pack => self.pack(operands)?.into(),
            // Unlike `stacksave` it touches no memory, and unlike `frameaddress` it needs no frame
            // pointer on x86.
            Op::StackPointer => self.intrinsic(
                "llvm.addressofreturnaddress",
                &[self.unit.pointer_type().into()],
                &[],
            )?,
            Op::BlockParameter | Op::OwnedParameter => {
                return Err(Error::new("a block parameter is an instruction"));
            }
            Op::Integer { .. }
            | Op::Box
            | Op::Unbox
            | Op::Allocate { .. }
            | Op::Take(_)
            | Op::Replace(_)
            | Op::Copy
            | Op::Drop => {
                return Err(Error::new(format!("{op:?} was not expanded")));
            }
        };
        self.reinterpret(result, self.unit.value_type(ty)?).map(Some)
    }

    /// The same bits as another type.
    pub fn reinterpret(
        &self,
        value: BasicValueEnum<'a>,
        ty: BasicTypeEnum<'a>,
    ) -> Result<BasicValueEnum<'a>> {
        if value.get_type() == ty {
            return Ok(value);
        }
        let (builder, word) = (&self.builder, self.unit.context.i64_type());
        let mismatch = || Error::new(format!("expected {ty}, found {}", value.get_type()));
        let bits = match value {
            BasicValueEnum::IntValue(int) if int.get_type() == word => int,
            BasicValueEnum::PointerValue(pointer) => builder.build_ptr_to_int(pointer, word, "")?,
            BasicValueEnum::FloatValue(_) => {
                builder.build_bit_cast(value, word, "")?.into_int_value()
            }
            _ => return Err(mismatch()),
        };
        Ok(match ty {
            BasicTypeEnum::IntType(int) if int == word => bits.into(),
            BasicTypeEnum::PointerType(pointer) => {
                builder.build_int_to_ptr(bits, pointer, "")?.into()
            }
            BasicTypeEnum::FloatType(float) => builder.build_bit_cast(bits, float, "")?,
            _ => return Err(mismatch()),
        })
    }

    /// Floats and pointers start as integers: `const_float` would quieten a signalling NaN.
    fn constant(&self, bits: u64, ty: Type) -> Result<BasicValueEnum<'a>> {
        let ty = match self.unit.value_type(ty)? {
            BasicTypeEnum::IntType(ty) => ty,
            _ => self.unit.context.i64_type(),
        };
        Ok(constant_int(ty, bits).into())
    }

    fn unary(&self, op: UnaryOp, operand: ValueId) -> Result<BasicValueEnum<'a>> {
        let (builder, context) = (&self.builder, self.unit.context);
        let double = context.f64_type();
        let on_float =
            |name| self.intrinsic(name, &[double.into()], &[self.float(operand)?.into()]);
        match op {
            UnaryOp::Not => Ok(builder.build_not(self.int(operand)?, "")?.into()),
            UnaryOp::LeadingZeros => {
                let (int, zero_is_poison) = (self.int(operand)?, context.bool_type().const_zero());
                let arguments = [int.into(), zero_is_poison.into()];
                self.intrinsic("llvm.ctlz", &[int.get_type().into()], &arguments)
            }
            UnaryOp::Negate => Ok(builder.build_float_neg(self.float(operand)?, "")?.into()),
            UnaryOp::Abs => on_float("llvm.fabs"),
            UnaryOp::Sqrt => on_float("llvm.sqrt"),
            UnaryOp::Floor => on_float("llvm.floor"),
            UnaryOp::Ceil => on_float("llvm.ceil"),
            UnaryOp::Trunc => on_float("llvm.trunc"),
            UnaryOp::RoundToSingle => {
                let single =
                    builder.build_float_trunc(self.float(operand)?, context.f32_type(), "")?;
                Ok(builder.build_float_ext(single, double, "")?.into())
            }
        }
    }

    fn float_binary(
        &self,
        op: BinaryOp,
        left: FloatValue<'a>,
        right: FloatValue<'a>,
    ) -> Result<FloatValue<'a>> {
        Ok(match op {
            BinaryOp::Add => self.builder.build_float_add(left, right, "")?,
            BinaryOp::Subtract => self.builder.build_float_sub(left, right, "")?,
            BinaryOp::Multiply => self.builder.build_float_mul(left, right, "")?,
            BinaryOp::Divide => self.builder.build_float_div(left, right, "")?,
            _ => return Err(Error::new(format!("{op:?} takes no floats"))),
        })
    }

    fn int_binary(
        &self,
        op: BinaryOp,
        left: IntValue<'a>,
        right: IntValue<'a>,
    ) -> Result<IntValue<'a>> {
        let builder = &self.builder;
        Ok(match op {
            BinaryOp::Add => builder.build_int_add(left, right, "")?,
            BinaryOp::Subtract => builder.build_int_sub(left, right, "")?,
            BinaryOp::Multiply => builder.build_int_mul(left, right, "")?,
            BinaryOp::ExactAdd => builder.build_int_nsw_add(left, right, "")?,
            BinaryOp::ExactSubtract => builder.build_int_nsw_sub(left, right, "")?,
            BinaryOp::ExactMultiply => builder.build_int_nsw_mul(left, right, "")?,
            BinaryOp::Divide => return Err(Error::new("Divide takes no integers")),
            BinaryOp::Quotient => builder.build_int_signed_div(left, right, "")?,
            BinaryOp::Remainder => builder.build_int_signed_rem(left, right, "")?,
            BinaryOp::UnsignedRemainder => builder.build_int_unsigned_rem(left, right, "")?,
            BinaryOp::And => builder.build_and(left, right, "")?,
            BinaryOp::Or => builder.build_or(left, right, "")?,
            BinaryOp::Xor => builder.build_xor(left, right, "")?,
            BinaryOp::ShiftLeft => builder.build_left_shift(left, right, "")?,
            BinaryOp::ShiftRight => builder.build_right_shift(left, right, true, "")?,
            BinaryOp::UnsignedShiftRight => builder.build_right_shift(left, right, false, "")?,
        })
    }

    fn compare(&self, how: Comparison, left: ValueId, right: ValueId) -> Result<IntValue<'a>> {
        let ty = self.type_of(left);
        let mismatch = || Error::new(format!("{how:?} does not compare {ty:?}"));
        if ty == Type::F64 {
            let predicate = match how {
                Comparison::Equal => FloatPredicate::OEQ,
                Comparison::NotEqual => FloatPredicate::UNE,
                Comparison::Less => FloatPredicate::OLT,
                Comparison::LessOrEqual => FloatPredicate::OLE,
                Comparison::Unordered => FloatPredicate::UNO,
                Comparison::UnsignedLess => return Err(mismatch()),
            };
            let (left, right) = (self.float(left)?, self.float(right)?);
            return Ok(self.builder.build_float_compare(predicate, left, right, "")?);
        }
        let signed = matches!(ty, Type::I32 | Type::I64);
        let predicate = match how {
            Comparison::Equal => IntPredicate::EQ,
            Comparison::NotEqual => IntPredicate::NE,
            Comparison::Less if signed => IntPredicate::SLT,
            Comparison::LessOrEqual if signed => IntPredicate::SLE,
            Comparison::Less | Comparison::UnsignedLess => IntPredicate::ULT,
            Comparison::LessOrEqual => IntPredicate::ULE,
            Comparison::Unordered => return Err(mismatch()),
        };
        Ok(self.builder.build_int_compare(predicate, self.int(left)?, self.int(right)?, "")?)
    }

    fn convert(&self, how: Conversion, operand: ValueId, ty: Type) -> Result<BasicValueEnum<'a>> {
        let (builder, context) = (&self.builder, self.unit.context);
        let resize = |signed| {
            let BasicTypeEnum::IntType(target) = self.unit.value_type(ty)? else {
                return Err(Error::new(format!("{how:?} cannot give {ty:?}")));
            };
            Ok(builder.build_int_cast_sign_flag(self.int(operand)?, target, signed, "")?.into())
        };
        match how {
            Conversion::SignExtend => resize(true),
            Conversion::ZeroExtend | Conversion::Truncate => resize(false),
            Conversion::IntToFloat => {
                let int = self.int(operand)?;
                Ok(builder.build_signed_int_to_float(int, context.f64_type(), "")?.into())
            }
            Conversion::FloatToInt => self.float_to_int(self.float(operand)?),
            Conversion::ExactFloatToInt => {
                let float = self.float(operand)?;
                Ok(builder.build_float_to_signed_int(float, context.i64_type(), "")?.into())
            }
            Conversion::Reinterpret => self.value(operand),
        }
    }

    /// `fptosi` would give poison out of range.
    fn float_to_int(&self, float: FloatValue<'a>) -> Result<BasicValueEnum<'a>> {
        let (builder, word) = (&self.builder, self.unit.context.i64_type());
        if IS_X86 {
            let empty = float.get_type().vec_type(2).get_poison();
            let vector = builder.build_insert_element(empty, float, word.const_zero(), "")?;
            return self.intrinsic("llvm.x86.sse2.cvttsd2si64", &[], &[vector.into()]);
        }
        let types = [word.into(), float.get_type().into()];
        let saturated = self.intrinsic("llvm.fptosi.sat", &types, &[float.into()])?;
        let is_nan = builder.build_float_compare(FloatPredicate::UNO, float, float, "")?;
        let least = constant_int(word, i64::MIN as u64);
        Ok(builder.build_select(is_nan, least.into(), saturated, "")?)
    }

    fn intrinsic(
        &self,
        name: &str,
        overloads: &[BasicTypeEnum<'a>],
        arguments: &[BasicMetadataValueEnum<'a>],
    ) -> Result<BasicValueEnum<'a>> {
        let unknown = || Error::new(format!("LLVM has no `{name}`"));
        let intrinsic = Intrinsic::find(name).ok_or_else(unknown)?;
        let function = intrinsic.get_declaration(&self.unit.llvm, overloads).ok_or_else(unknown)?;
        let call = self.builder.build_call(function, arguments, "")?;
        call.try_as_basic_value().basic().ok_or_else(unknown)
    }

    fn call(
        &self,
        callee: PointerValue<'a>,
        arguments: &[ValueId],
        returns: Type,
        memory: Memory,
    ) -> Result<Option<BasicValueEnum<'a>>> {
        let context = self.unit.context;
        let parameters: Vec<Type> = arguments.iter().map(|&value| self.type_of(value)).collect();
        let signature = self.unit.function_type(&parameters, returns)?;
        let arguments = arguments.iter().map(|&argument| Ok(self.value(argument)?.into()));
        let arguments = arguments.collect::<Result<Vec<_>>>()?;
        let call = self.builder.build_indirect_call(signature, callee, &arguments, "")?;
        for attribute in attributes::of_call(context, memory, self.in_cold_block) {
            call.add_attribute(AttributeLoc::Function, attribute);
        }
        for position in attributes::bool_positions(&parameters, returns) {
            call.add_attribute(position, attributes::flag(context, "zeroext"));
        }
        Ok(call.try_as_basic_value().basic())
    }

    /// LLVM's verifier accepts a call that disagrees with its callee, so debug builds check here.
    fn call_declared(
        &self,
        callee: FunctionValue<'a>,
        arguments: &[ValueId],
        returns: Type,
        memory: Memory,
    ) -> Result<Option<BasicValueEnum<'a>>> {
        if cfg!(debug_assertions) {
            let parameters: Vec<Type> =
                arguments.iter().map(|&value| self.type_of(value)).collect();
            let (expected, found) =
                (callee.get_type(), self.unit.function_type(&parameters, returns)?);
            if expected != found {
                let name = callee.get_name().to_string_lossy();
                return Err(Error::new(format!(
                    "`{name}` is {expected}, but is called as {found}"
                )));
            }
        }
        self.call(callee.as_global_value().as_pointer_value(), arguments, returns, memory)
    }
}
