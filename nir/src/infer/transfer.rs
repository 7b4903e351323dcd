//! The type of each operation's result, and its effect on the heap's facts.

use morph_abi::Kind;
use morph_sdk::{Parameter, Returns, SymbolId};
use morph_ssa::ValueId;
use smallvec::SmallVec;

use super::Analysis;
use super::lookup::Selector;
use crate::facts::{CellId, Kinds, Number, SiteFlags, Type};
use crate::{Access, Body, Constant, Op};

impl Analysis<'_> {
    fn capture(&self, index: u32) -> Option<CellId> {
        let closure = self.facts.instances[self.task.instance].closure?;
        self.facts.sites[closure].captures.get(index as usize).copied()
    }

    fn variable_cells(&self, variable: Type) -> Vec<CellId> {
        self.facts
            .sites_of(variable)
            .filter_map(|site| self.facts.sites[site].captures.first().copied())
            .collect()
    }

    fn runtime_call(&mut self, value: ValueId, symbol: SymbolId, arguments: &[Type]) -> Type {
        let symbol = self.registry.symbol(symbol);
        for (parameter, &ty) in symbol.parameters.iter().zip(arguments) {
            match parameter {
                Parameter::Reshaped => self.reshape(ty),
                Parameter::Walked => self.walk(ty, &symbol.methods),
                Parameter::Called => self.expose(ty),
                Parameter::Exposed => self.surrender(ty),
                Parameter::Quoted => {
                    self.facts.quotes_exposed |= ty.may_be(Kinds::DYNAMIC);
                    for site in self.facts.sites_of(ty) {
                        self.facts.sites[site].flags |= SiteFlags::QUOTED;
                    }
                }
                Parameter::Bool
                | Parameter::I32
                | Parameter::U32
                | Parameter::F64
                | Parameter::Pointer
                | Parameter::Value => {}
            }
            if symbol.effects.coerces {
                self.coerce(ty);
            }
        }
        match symbol.returns {
            Returns::Void | Returns::Pointer => Type::UNDEFINED,
            Returns::Never => Type::NEVER,
            Returns::Bool => Type::BOOLEAN,
            Returns::I32 => Type::number(Number::INT32),
            Returns::U32 => Type::number(Number::UINT32),
            Returns::F64 => Type::NUMBER,
            Returns::Integer => Type::number(Number::SAFE),
            Returns::String => Type::STRING,
            Returns::OptionalString => Type::STRING.with(Kinds::UNDEFINED),
            Returns::Symbol => Type::of(Kinds::SYMBOL),
            Returns::BigInt => Type::of(Kinds::BIGINT),
            Returns::Native => Type::of(Kinds::NATIVE),
            Returns::Primitive => Type::ANY.without(Kinds::DYNAMIC | Kinds::NATIVE),
            Returns::Strings => self.new_array(value, SiteFlags::FOREIGN, Type::STRING),
            Returns::Data => self.new_data(value),
            Returns::Dynamic => Type::ANY,
        }
    }

    /// The operations that are done for their effect, and yield `undefined`.
    fn perform(&mut self, op: &Op, value: ValueId, types: &[Type]) {
        match *op {
            Op::SetCapture(index) => {
                self.capture(index).into_iter().for_each(|cell| self.overwrite(cell, types[0]))
            }
            Op::StoreCell => self
                .variable_cells(types[0])
                .into_iter()
                .for_each(|cell| self.overwrite(cell, types[1])),
            Op::StoreGlobal(global) => {
                let cell = self.global(global);
                self.write(cell, types[0]);
            }
            Op::Set(access) => self.set(types[0], types[1], types[2], access),
            Op::Define { definition, attributes } => {
                self.define_property(value, [types[0], types[1], types[2]], definition, attributes);
            }
            Op::CopyProperties => self.copy_properties(types[0], types[1]),
            Op::SetPrototype => self.set_prototype(types[0], types[1]),
            Op::Append => self.append(types[0], types[1]),
            Op::AppendRange => {
                let elements = self.elements_of(types[1]);
                self.append(types[0], elements);
            }
            Op::Keep(compartment) => self.keep(types[0], compartment, types[1]),
            _ => {}
        }
    }

    pub(super) fn evaluate(&mut self, body: &Body, value: ValueId) -> Type {
        let types: SmallVec<[Type; 4]> =
            body[value].operands.iter().map(|&operand| self.type_of(operand)).collect();
        let id = self.task.instance;
        let instance = &self.facts.instances[id];
        match body[value].inst {
            Op::BlockParameter => Type::NEVER,
            Op::Constant(constant) => {
                if let Constant::Key(key) = constant {
                    self.mention(key);
                }
                self.constant(constant)
            }
            Op::Argument(position) => {
                self.arguments(position..position + 1);
                self.facts.argument(id, position)
            }
            Op::ArgumentCount => self.read(instance.argument_count),
            Op::RestArguments(from) => {
                let elements = self.arguments(from..u32::MAX);
                self.new_array(value, SiteFlags::empty(), elements)
            }
            Op::This => self.read(instance.this),
            Op::NewTarget => self.read(instance.new_target),
            Op::Callee => {
                instance.closure.map_or(Type::UNDEFINED, |site| self.facts.site_type(site))
            }
            Op::BindThis => self.bind_this(value),
            Op::ConstructResult => self.construct_result(types[0], types[1]),
            Op::Capture(index) => self.capture(index).map_or(Type::NEVER, |cell| self.read(cell)),
            Op::NewCell => self.new_variable(value, types.first().copied().unwrap_or(Type::NEVER)),
            Op::LoadCell => {
                self.variable_cells(types[0]).into_iter().fold(Type::NEVER, |sofar, cell| {
                    let ty = self.read(cell);
                    self.join(sofar, ty)
                })
            }
            Op::LoadGlobal(global) => {
                let cell = self.global(global);
                self.read(cell)
            }
            Op::CheckInitialized(_) => types[0].without(Kinds::HOLE),
            Op::Unary(op) => self.unary(op, types[0]),
            Op::Binary(op) => self.binary(op, types[0], types[1]),
            Op::Test(test) => self.test(types[0], test),
            Op::Concat => Type::STRING,
            Op::Narrow { .. } if !self.infers() => types[0],
            Op::Narrow { refinement, holds } => self.narrow(
                types[0],
                types.get(1).copied().unwrap_or(Type::NEVER),
                refinement,
                holds,
            ),
            Op::NewObject(ref object) => self.new_object(body, value, object),
            Op::Spread(ref spread) => self.spread(value, spread, &types),
            Op::NewArray => {
                // Empty arrays go on to hold unrelated things, so each keeps its own site.
                if !types.is_empty() {
                    self.literal_site(value, None);
                }
                let elements = types.iter().fold(Type::NEVER, |sofar, &ty| self.join(sofar, ty));
                self.new_array(value, SiteFlags::empty(), elements)
            }
            Op::NewTypedArray(elements) => {
                let (site, _) = self.site_at(value, Kind::TypedArray, SiteFlags::empty());
                self.facts.sites[site].typed = Some(elements);
                self.give_prototype(site, types[0]);
                self.facts.site_type(site)
            }
            Op::Get(access) => self.get(types[0], types[1], access, None),
            Op::GetSuper => self.get(types[0], types[1], Access::Ordinary, Some(types[2])),
            Op::Delete => {
                self.coerce(types[1]);
                self.reshape(types[0]);
                Type::BOOLEAN
            }
            Op::Has(access) => self.has(types[0], types[1], access),
            Op::GetPrototype => self.prototype_of(types[0]),
            Op::RemoveLast => {
                self.get_by(types[0].objects(), Selector::Numeric, Access::Ordinary, None)
            }
            Op::CodeUnit => Type::number(Number::integers(0.0, f64::from(u16::MAX))),
            Op::Kept(compartment) => self.kept(types[0], compartment),
            Op::Call { spread, .. } => self.call(body, value, false, spread),
            Op::Construct { spread, .. } => self.call(body, value, true, spread),
            Op::Runtime(symbol) => self.runtime_call(value, symbol, &types),
            Op::Throw => {
                self.write(self.thrown, types[0]);
                Type::NEVER
            }
            Op::Catch => self.read(self.thrown),
            ref op @ (Op::SetCapture(_)
            | Op::StoreCell
            | Op::StoreGlobal(_)
            | Op::Set(_)
            | Op::Define { .. }
            | Op::CopyProperties
            | Op::SetPrototype
            | Op::Append
            | Op::AppendRange
            | Op::Keep(_)) => {
                self.perform(op, value, &types);
                Type::UNDEFINED
            }
        }
    }
}
