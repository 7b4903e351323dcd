//! Arithmetic, conversions and calls.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::immediates::Ieee64;
use cranelift_codegen::ir::{self, InstBuilder, MemFlagsData, types};
use cranelift_module::FuncId;
use morph_mir::{BinaryOp, Comparison, Conversion, Inst, Op, Symbol, Type, UnaryOp, ValueId};

use crate::error::{Error, Result};
use crate::function::{Emitter, low_bits};

impl Emitter<'_, '_> {
    /// `None` for an instruction without a result, and for one that is made where it is used.
    pub fn instruction(&mut self, id: ValueId) -> Result<Option<ir::Value>> {
        let Inst { op, ty, .. } = self.body[id].inst;
        let operands = self.body[id].operands.as_slice();
        Ok(Some(match op {
            Op::Constant(_) | Op::Address(_) => return Ok(None),
            Op::Unary(op) => self.unary(op, operands[0])?,
            Op::Binary(op) if ty == Type::F64 => self.float_binary(op, operands[0], operands[1])?,
            Op::Binary(op) => self.int_binary(op, operands[0], operands[1])?,
            Op::Compare(comparison) => self.compare(comparison, operands[0], operands[1])?,
            Op::Convert(conversion) => self.convert(conversion, operands[0], ty)?,
            Op::Select => {
                let values = self.values(operands)?;
                self.builder.ins().select(values[0], values[1], values[2])
            }
            Op::Load(place) => self.load(place, operands, ty)?,
            Op::Store(place) => return self.store(place, operands).map(|()| None),
            Op::Call(id) => {
                let callee = self.unit.function(id)?;
                return self.call(callee, operands);
            }
            Op::CallExtern(id) => {
                let callee = self.unit.routine(id)?;
                return self.call(callee, operands);
            }
            Op::CallIndirect => return self.call_indirect(operands[0], &operands[1..], ty),
            Op::ElementAddress(stored) => self.element_address(stored, operands[0], operands[1])?,
            Op::Pack => self.pack(id)?,
            Op::StackPointer => self.builder.ins().get_stack_pointer(self.unit.pointer_type()),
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
            | Op::Drop => return Err(Error::new(format!("{op:?} was not expanded"))),
        }))
    }

    pub fn constant(&mut self, bits: u64, ty: Type) -> Result<ir::Value> {
        Ok(match self.unit.value_type(ty)? {
            types::F64 => self.builder.ins().f64const(Ieee64::with_bits(bits)),
            ty => self.builder.ins().iconst(ty, low_bits(bits, ty) as i64),
        })
    }

    /// Every symbol, the runtime's too, is near enough to be reached relative to the code.
    pub fn address(&mut self, symbol: Symbol) -> Result<ir::Value> {
        let pointer = self.unit.pointer_type();
        match symbol {
            Symbol::Function(id) => {
                let declared = self.unit.function(id)?;
                let function = self.callee(declared);
                Ok(self.builder.ins().func_addr(pointer, function))
            }
            Symbol::Data(id, offset) => {
                let declared = self.unit.data(id)?;
                let global = *self.globals.entry((declared, offset)).or_insert_with(|| {
                    let function = &mut *self.builder.func;
                    let global = self.unit.output.declare_data_in_func(declared, function);
                    if let ir::GlobalValueData::Symbol { offset: addend, colocated, .. } =
                        &mut function.global_values[global]
                    {
                        (*addend, *colocated) = (i64::from(offset).into(), true);
                    }
                    global
                });
                Ok(self.builder.ins().symbol_value(pointer, global))
            }
        }
    }

    fn callee(&mut self, declared: FuncId) -> ir::FuncRef {
        *self.callees.entry(declared).or_insert_with(|| {
            let callee = self.unit.output.declare_func_in_func(declared, self.builder.func);
            self.builder.func.dfg.ext_funcs[callee].colocated = true;
            callee
        })
    }

    fn unary(&mut self, op: UnaryOp, operand: ValueId) -> Result<ir::Value> {
        let operand = self.value(operand)?;
        let build = &mut self.builder;
        Ok(match op {
            UnaryOp::Not => {
                let zero = build.ins().iconst(types::I8, 0);
                build.ins().icmp(IntCC::Equal, operand, zero)
            }
            UnaryOp::LeadingZeros => build.ins().clz(operand),
            UnaryOp::Negate => build.ins().fneg(operand),
            UnaryOp::Abs => build.ins().fabs(operand),
            UnaryOp::Sqrt => build.ins().sqrt(operand),
            UnaryOp::Floor => build.ins().floor(operand),
            UnaryOp::Ceil => build.ins().ceil(operand),
            UnaryOp::Trunc => build.ins().trunc(operand),
            UnaryOp::RoundToSingle => {
                let single = build.ins().fdemote(types::F32, operand);
                build.ins().fpromote(types::F64, single)
            }
        })
    }

    fn float_binary(&mut self, op: BinaryOp, left: ValueId, right: ValueId) -> Result<ir::Value> {
        let (left, right) = (self.value(left)?, self.value(right)?);
        let next = self.builder.ins();
        Ok(match op {
            BinaryOp::Add => next.fadd(left, right),
            BinaryOp::Subtract => next.fsub(left, right),
            BinaryOp::Multiply => next.fmul(left, right),
            BinaryOp::Divide => next.fdiv(left, right),
            _ => return Err(Error::new(format!("{op:?} takes no floats"))),
        })
    }

    fn int_binary(&mut self, op: BinaryOp, left: ValueId, right: ValueId) -> Result<ir::Value> {
        let (left, right) = (self.value(left)?, self.value(right)?);
        let next = self.builder.ins();
        Ok(match op {
            BinaryOp::Add | BinaryOp::ExactAdd => next.iadd(left, right),
            BinaryOp::Subtract | BinaryOp::ExactSubtract => next.isub(left, right),
            BinaryOp::Multiply | BinaryOp::ExactMultiply => next.imul(left, right),
            BinaryOp::Divide => return Err(Error::new("Divide takes no integers")),
            BinaryOp::Quotient => next.sdiv(left, right),
            BinaryOp::Remainder => next.srem(left, right),
            BinaryOp::UnsignedRemainder => next.urem(left, right),
            BinaryOp::And => next.band(left, right),
            BinaryOp::Or => next.bor(left, right),
            BinaryOp::Xor => next.bxor(left, right),
            BinaryOp::ShiftLeft => next.ishl(left, right),
            BinaryOp::ShiftRight => next.sshr(left, right),
            BinaryOp::UnsignedShiftRight => next.ushr(left, right),
        })
    }

    fn compare(&mut self, how: Comparison, left: ValueId, right: ValueId) -> Result<ir::Value> {
        let ty = self.type_of(left);
        let mismatch = || Error::new(format!("{how:?} does not compare {ty:?}"));
        let (left, right) = (self.value(left)?, self.value(right)?);
        if ty == Type::F64 {
            let condition = match how {
                Comparison::Equal => FloatCC::Equal,
                Comparison::NotEqual => FloatCC::NotEqual,
                Comparison::Less => FloatCC::LessThan,
                Comparison::LessOrEqual => FloatCC::LessThanOrEqual,
                Comparison::Unordered => FloatCC::Unordered,
                Comparison::UnsignedLess => return Err(mismatch()),
            };
            return Ok(self.builder.ins().fcmp(condition, left, right));
        }
        let signed = matches!(ty, Type::I32 | Type::I64);
        let condition = match how {
            Comparison::Equal => IntCC::Equal,
            Comparison::NotEqual => IntCC::NotEqual,
            Comparison::Less if signed => IntCC::SignedLessThan,
            Comparison::LessOrEqual if signed => IntCC::SignedLessThanOrEqual,
            Comparison::Less | Comparison::UnsignedLess => IntCC::UnsignedLessThan,
            Comparison::LessOrEqual => IntCC::UnsignedLessThanOrEqual,
            Comparison::Unordered => return Err(mismatch()),
        };
        Ok(self.builder.ins().icmp(condition, left, right))
    }

    fn convert(&mut self, how: Conversion, operand: ValueId, ty: Type) -> Result<ir::Value> {
        let (from, to) = (self.unit.value_type(self.type_of(operand))?, self.unit.value_type(ty)?);
        let operand = self.value(operand)?;
        let build = &mut self.builder;
        Ok(match how {
            _ if from == to => operand,
            Conversion::SignExtend => build.ins().sextend(to, operand),
            Conversion::ZeroExtend => build.ins().uextend(to, operand),
            Conversion::Truncate => build.ins().ireduce(to, operand),
            Conversion::IntToFloat => build.ins().fcvt_from_sint(to, operand),
            Conversion::FloatToInt => {
                // Saturation alone would make a NaN zero.
                let saturated = build.ins().fcvt_to_sint_sat(to, operand);
                let is_nan = build.ins().fcmp(FloatCC::Unordered, operand, operand);
                let least = build.ins().iconst(to, i64::MIN);
                build.ins().select(is_nan, least, saturated)
            }
            // Unlike `fcvt_to_sint` it cannot trap, so it may be moved or removed.
            Conversion::ExactFloatToInt => build.ins().fcvt_to_sint_sat(to, operand),
            Conversion::Reinterpret => build.ins().bitcast(to, MemFlagsData::new(), operand),
        })
    }

    fn call(&mut self, declared: FuncId, arguments: &[ValueId]) -> Result<Option<ir::Value>> {
        let (callee, arguments) = (self.callee(declared), self.values(arguments)?);
        let call = self.builder.ins().call(callee, &arguments);
        Ok(self.builder.inst_results(call).first().copied())
    }

    fn call_indirect(
        &mut self,
        address: ValueId,
        arguments: &[ValueId],
        returns: Type,
    ) -> Result<Option<ir::Value>> {
        let parameters = arguments.iter().map(|&argument| self.type_of(argument));
        let signature = self.unit.signature(parameters, returns)?;
        let signature = self.builder.import_signature(signature);
        let (address, arguments) = (self.value(address)?, self.values(arguments)?);
        let call = self.builder.ins().call_indirect(signature, address, &arguments);
        Ok(self.builder.inst_results(call).first().copied())
    }
}
