//! Calls of instances, of closures through their entries, and of the runtime.

use std::mem::offset_of;

use morph_abi::FunctionCell;
use morph_nir::facts::{self, InstanceId, Kinds, Number, SiteId};
use morph_nir::{Constant, FunctionFlags, KeyId};
use morph_sdk::{Parameter, Returns, SymbolId};
use morph_ssa::{BlockId, Edge, Terminator, ValueId};

use super::function::FunctionLowering;
use super::representation::{Operand, Rep, counting};
use super::signature::Input;
use super::{Area, Lowering};
use crate::build::WORD;
use crate::{Comparison, Conversion, Op, Overwrites, Place, RegionId, Stored, Type};

#[derive(Clone, Copy)]
pub struct Call<'o> {
    pub callee: Operand,
    pub this: Operand,
    pub new_target: Operand,
    pub arguments: &'o [Operand],
}

impl Lowering<'_> {
    /// Adapts the uniform convention to the site's shared instance.
    pub(super) fn lower_entry(&mut self, site: SiteId) {
        let Some(instance) = self.facts.sites[site].shared_instance else { return };
        let function = self.entries[&site];
        let mut lowering = FunctionLowering::new(self, instance);
        lowering.is_legible = false;
        let [callee, this, new_target, count, packed] =
            [WORD, WORD, WORD, Type::I32, Type::Pointer]
                .map(|ty| lowering.build.parameter(BlockId::ENTRY, ty));
        let count = lowering.build.convert(Conversion::ZeroExtend, count, Type::I64);
        let [callee, this, new_target] = [callee, this, new_target].map(|id| Operand {
            id,
            rep: Rep::WORD,
            ty: facts::Type::ANY,
        });
        let call = Call { callee, this, new_target, arguments: &[] };
        if let Some(&numeric) = lowering.facts.numeric_instances.get(&site) {
            lowering.try_numeric(numeric, call, count, packed);
        }
        let result = lowering.call_packed(instance, call, count, packed);
        let result = lowering.boxed(result);
        lowering.build.terminate(Terminator::Return(Some(result)));
        lowering.define(function);
    }
}

impl FunctionLowering<'_, '_> {
    /// Emits a call that may throw.
    pub fn checked(&mut self, op: Op, operands: &[ValueId], ty: Type) -> ValueId {
        let result = self.build.emit(op, operands, ty);
        let next = self.build.new_block();
        self.build
            .terminate(Terminator::Check { ok: Edge::to(next), error: Edge::to(self.handler) });
        self.build.block = next;
        result
    }

    /// Whether the facts allow the instruction being lowered to run code behind the scenes.
    pub fn may_reenter(&self) -> bool {
        self.current.is_some_and(|value| self.instance.reentrant.contains(&value))
    }

    fn call_symbol(
        &mut self,
        id: SymbolId,
        arguments: &[ValueId],
        overwrites: Overwrites,
    ) -> ValueId {
        let symbol = self.unit.registry.symbol(id);
        let reenters = (symbol.effects.reenters || symbol.effects.coerces) && self.may_reenter();
        let overwrites = match overwrites {
            _ if reenters => Overwrites::Anything,
            Overwrites::Nothing if symbol.effects.elements => Overwrites::Elements,
            given => given,
        };
        let declared = self.unit.declare_extern(id, overwrites);
        let ty = self.unit.module.externs[declared].returns;
        if symbol.effects.throws && symbol.returns != Returns::Never {
            return self.checked(Op::CallExtern(declared), arguments, ty);
        }
        let result = self.build.emit(Op::CallExtern(declared), arguments, ty);
        if symbol.returns == Returns::Never {
            self.build.body[self.build.block].cold = true;
            self.build.terminate(if symbol.effects.throws {
                Terminator::Jump(Edge::to(self.handler))
            } else {
                Terminator::Unreachable
            });
        }
        result
    }

    /// Calls an operation's routine, which replaces no reference unless the facts say that it reenters.
    pub fn routine(&mut self, operation: &str, arguments: &[ValueId]) -> ValueId {
        self.routine_that(Overwrites::Nothing, operation, arguments)
    }

    pub fn routine_that(
        &mut self,
        overwrites: Overwrites,
        operation: &str,
        arguments: &[ValueId],
    ) -> ValueId {
        let symbol = self.unit.routine(operation);
        self.call_symbol(symbol, arguments, overwrites)
    }

    /// A dynamic word that a call has just produced, and that the facts say has the type `ty`.
    pub fn received(&mut self, id: ValueId, ty: facts::Type) -> Operand {
        let counting = counting(self.facts, ty);
        // A word that is only assumed to be uncounted, on a path that never runs, must still be dropped.
        if counting != crate::Counting::Never {
            self.build.body[id].inst.ty = Type::Value(counting);
        }
        Operand { id, rep: Rep::Value(counting), ty }
    }

    fn call_with_operands(
        &mut self,
        id: SymbolId,
        operands: &[Operand],
        ty: facts::Type,
        overwrites: Overwrites,
    ) -> Operand {
        let symbol = self.unit.registry.symbol(id);
        let mut arguments = Vec::new();
        for (parameter, &operand) in symbol.parameters.iter().zip(operands) {
            arguments.push(match parameter {
                Parameter::Bool => self.convert(operand, Rep::Bool),
                Parameter::I32 | Parameter::U32 => {
                    let integer = self.convert(operand, Rep::Int);
                    self.build.convert(Conversion::Truncate, integer, Type::I32)
                }
                Parameter::F64 => self.convert(operand, Rep::Float),
                Parameter::Pointer => self.build.constant(0, Type::Pointer),
                Parameter::Value
                | Parameter::Reshaped
                | Parameter::Walked
                | Parameter::Called
                | Parameter::Quoted
                | Parameter::Exposed => self.boxed(operand),
            });
        }
        let id = self.call_symbol(id, &arguments, overwrites);
        let (id, number) = match symbol.returns {
            Returns::Void | Returns::Never | Returns::Pointer => return self.undefined(),
            Returns::Bool => return self.boolean(id),
            Returns::I32 => {
                (self.build.convert(Conversion::SignExtend, id, Type::I64), Number::INT32)
            }
            Returns::U32 => {
                (self.build.convert(Conversion::ZeroExtend, id, Type::I64), Number::UINT32)
            }
            Returns::Integer => {
                (self.build.convert(Conversion::ExactFloatToInt, id, Type::I64), Number::SAFE)
            }
            Returns::F64 => (id, Number::ANY),
            _ => return self.received(id, ty),
        };
        self.operand(id, facts::Type::number(number))
    }

    /// An operation's routine, on JavaScript values.
    pub fn generic(&mut self, operation: &str, operands: &[Operand], ty: facts::Type) -> Operand {
        let symbol = self.unit.routine(operation);
        self.call_with_operands(symbol, operands, ty, Overwrites::Nothing)
    }

    /// The same, for one that may replace or remove any property.
    pub fn overwriting_routine(&mut self, operation: &str, operands: &[Operand]) -> Operand {
        let symbol = self.unit.routine(operation);
        self.call_with_operands(symbol, operands, facts::Type::ANY, Overwrites::Anything)
    }

    pub fn runtime(&mut self, id: SymbolId, operands: &[Operand], ty: facts::Type) -> Operand {
        let symbol = self.unit.registry.symbol(id);
        if self.unit.registry.routine("string_from_unit") == Some(id) {
            let (join, unit) = (self.join(ty), self.convert(operands[0], Rep::Int));
            self.unit_string(self.integer_result(unit, Number::UINT32), &join);
            return self.finish(join);
        }
        let changes =
            |parameter: &Parameter| matches!(parameter, Parameter::Reshaped | Parameter::Exposed);
        let walks = symbol.parameters.contains(&Parameter::Walked);
        let overwrites = symbol.parameters.iter().any(changes)
            || if walks { self.may_reenter() } else { symbol.effects.reenters };
        self.call_with_operands(
            id,
            operands,
            ty,
            if overwrites { Overwrites::Anything } else { Overwrites::Nothing },
        )
    }

    pub fn pack(&mut self, operands: &[Operand]) -> ValueId {
        let words: Vec<ValueId> = operands.iter().map(|&operand| self.boxed(operand)).collect();
        self.build.emit(Op::Pack, &words, Type::Pointer)
    }

    fn packed_argument(
        &mut self,
        packed: ValueId,
        count: ValueId,
        position: u32,
        ty: facts::Type,
    ) -> Operand {
        let join = self.join(ty);
        if ty.may_be(Kinds::UNDEFINED) {
            let is_absent =
                self.build.compare_with(Comparison::LessOrEqual, count, position.into());
            self.arrive_if(is_absent, &join, Self::undefined);
        }
        let place =
            Place::at(Stored::Value, (position * Stored::Value.size()) as usize, RegionId::ANY);
        let rep = Rep::Value(counting(self.facts, ty));
        let id = self.build.load(place, &[packed], rep.machine());
        self.arrive(&join, Operand { id, rep, ty });
        self.finish(join)
    }

    pub fn call_instance(
        &mut self,
        instance: InstanceId,
        supply: impl Fn(&mut Self, Input, facts::Type) -> Operand,
        pack: impl FnOnce(&mut Self) -> ValueId,
    ) -> Operand {
        let (function, signature) = self.unit.instance(instance);
        let mut arguments = Vec::new();
        for &(input, ty) in &signature.inputs {
            let operand = supply(self, input, ty);
            arguments.push(self.retyped(operand, ty).id);
        }
        arguments.extend(signature.packed.then(|| pack(self)));
        let id = self.checked(Op::Call(function), &arguments, signature.result_type());
        self.classify(id, signature.result);
        if signature.result.is_never() {
            self.build.terminate(Terminator::Unreachable);
        }
        let returned = signature.result_rep.map(|rep| Operand { id, rep, ty: signature.result });
        returned.or_else(|| self.constant_of(signature.result)).unwrap_or_else(|| self.undefined())
    }

    pub fn call_directly(&mut self, instance: InstanceId, call: Call) -> Operand {
        let supply = |this: &mut Self, input, ty| match input {
            Input::Callee => call.callee,
            Input::This => call.this,
            Input::NewTarget => call.new_target,
            Input::Argument(position) => {
                call.arguments.get(position as usize).copied().unwrap_or_else(|| this.undefined())
            }
            Input::Count => {
                Operand { id: this.build.i64(call.arguments.len() as i64), rep: Rep::Int, ty }
            }
        };
        self.call_instance(instance, supply, |this| this.pack(call.arguments))
    }

    /// Calls with `count` dynamic words at `packed` for arguments.
    pub fn call_packed(
        &mut self,
        instance: InstanceId,
        call: Call,
        count: ValueId,
        packed: ValueId,
    ) -> Operand {
        let supply = |this: &mut Self, input, ty| match input {
            Input::Callee => call.callee,
            Input::This => call.this,
            Input::NewTarget => call.new_target,
            Input::Count => Operand { id: count, rep: Rep::Int, ty },
            Input::Argument(position) => this.packed_argument(packed, count, position, ty),
        };
        self.call_instance(instance, supply, |_| packed)
    }

    /// Calls a static function as the runtime would: a getter or a setter.
    pub fn call_accessor(
        &mut self,
        function: SiteId,
        this: Operand,
        arguments: &[Operand],
    ) -> Operand {
        let undefined = self.undefined();
        let callee = self.constant_of(self.facts.site_type(function)).unwrap_or(undefined);
        match self.facts.sites[function].shared_instance {
            Some(instance) => self
                .call_directly(instance, Call { callee, this, new_target: undefined, arguments }),
            None => undefined,
        }
    }

    fn call_through_entry(&mut self, call: Call) -> ValueId {
        let place = Place::at(
            Stored::Pointer,
            offset_of!(FunctionCell, entry),
            self.unit.region(Area::Entries),
        );
        let [callee, this, new_target] =
            [call.callee, call.this, call.new_target].map(|operand| self.boxed(operand));
        let (count, packed) =
            (self.build.i32(call.arguments.len() as i32), self.pack(call.arguments));
        let entry = self.build.load(place, &[callee], Type::Pointer);
        self.checked(Op::CallIndirect, &[entry, callee, this, new_target, count, packed], WORD)
    }

    /// A call of something that may not be callable.
    fn call_in_runtime(
        &mut self,
        operands: &[Operand],
        constructs: bool,
        spread: bool,
        text: KeyId,
    ) -> ValueId {
        let mut arguments = vec![self.boxed(operands[0]), self.boxed(operands[1])];
        if spread {
            arguments.push(self.boxed(operands[2]));
        } else {
            arguments
                .extend([self.build.i32(operands.len() as i32 - 2), self.pack(&operands[2..])]);
        }
        arguments.push(self.constant_word(Constant::Key(text)));
        let operation = match (constructs, spread) {
            (false, false) => "call",
            (false, true) => "call_spread",
            (true, false) => "construct",
            (true, true) => "construct_spread",
        };
        self.routine_that(Overwrites::Anything, operation, &arguments)
    }

    fn throw_not_callable(&mut self, text: KeyId, constructs: bool) {
        let arguments = [self.constant_word(Constant::Key(text)), self.build.bool(constructs)];
        self.routine("throw_not_callable", &arguments);
    }

    pub fn call(
        &mut self,
        value: ValueId,
        operands: &[Operand],
        constructs: bool,
        spread: bool,
        text: KeyId,
    ) -> Operand {
        let (ty, undefined) = (self.instance.type_of(value), self.undefined());
        let Some(targets) = self.instance.calls.get(&value) else { return undefined };
        let forwarded = targets.forwarded.map(|count| {
            let arguments = (0..count).map(|position| self.input(Input::Argument(position)));
            operands[..2].iter().copied().chain(arguments).collect::<Vec<_>>()
        });
        let (operands, spread) =
            (forwarded.as_deref().unwrap_or(operands), spread && forwarded.is_none());
        let (this, new_target) =
            if constructs { (undefined, operands[1]) } else { (operands[1], undefined) };
        let call = Call { callee: operands[0], this, new_target, arguments: &operands[2..] };
        let join = self.join(ty);
        let sites: Vec<SiteId> = targets.direct.iter().map(|&(site, _)| site).collect();
        let (blocks, rest) = self.identify(call.callee, &sites);
        for (&(_, instance), block) in targets.direct.iter().zip(blocks) {
            self.in_block(block, |this| {
                let result = if spread {
                    let (count, packed) = (
                        this.dense_length(operands[2].id, false),
                        this.data_of(operands[2].id, Area::ArrayData),
                    );
                    this.call_packed(instance, call, count, packed)
                } else {
                    this.call_directly(instance, call)
                };
                this.arrive(&join, result);
            });
        }
        let is_callable = |site: SiteId| {
            let flags = self.facts.sites[site]
                .function
                .map(|function| self.program.functions[function].flags);
            flags.is_some_and(|flags| !constructs || flags.contains(FunctionFlags::CONSTRUCTOR))
        };
        let doubtful = self.facts.keep_sites(rest.ty, |site| !is_callable(site));
        if !targets.indirect {
            if !doubtful.is_never() {
                self.throw_not_callable(text, constructs);
            }
            return self.finish(join);
        }
        let result = if targets.direct.iter().any(|&(_, id)| self.facts.is_numeric(id)) {
            // The function was redefined. With a reference of its own here, the direct call needs none.
            self.build.body[self.build.block].cold = true;
            let callee = self.generic("duplicate", &operands[..1], call.callee.ty);
            self.call_in_runtime(&[&[callee], &operands[1..]].concat(), constructs, spread, text)
        } else if spread || !doubtful.without(Kinds::NULLISH).is_never() {
            self.call_in_runtime(operands, constructs, spread, text)
        } else {
            if !doubtful.is_never() {
                let (nullish, is_nullish) =
                    (self.build.cold_block(), self.test(rest, morph_nir::Test::IsNullish));
                self.build.leave_if(is_nullish, nullish);
                self.in_block(nullish, |this| this.throw_not_callable(text, constructs));
            }
            self.call_through_entry(call)
        };
        let result = self.received(result, ty);
        self.arrive(&join, result);
        self.finish(join)
    }
}
