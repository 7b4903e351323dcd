//! Values as expressions: literals, calls, and conversions between C++'s types.

use morph_abi::value;
use morph_mir::{Op, Symbol, Type, ValueId};

use super::prepare::Compound;
use super::print::Printer;
use super::{parameter_types, receiver, result_type};
use crate::data;
use crate::headers::{is_variadic, wrapper_name};
use crate::types::Ty;
use crate::unit::Entity;

/// How loosely an expression binds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Atom,
    Prefix,
    Product,
    Sum,
    Bitwise,
    Comparison,
    And,
    Or,
    Choice,
}

#[derive(Clone, Debug)]
pub struct Code {
    pub text: String,
    pub ty: Ty,
    pub level: Level,
    /// It names a variable or a field, so converting it copies.
    pub is_slot: bool,
    /// Its value, if it is an integer that C++ knows at compile time.
    pub integer: Option<i64>,
    /// For `left operator right`.
    pub parts: Option<(String, &'static str, String)>,
    /// Bounds that the C++ compiler can see, if they are tighter than those of the type.
    pub limits: Option<(i64, i64)>,
    /// For a cast to 32 bits, what it casts.
    pub uncut: Option<Box<Code>>,
}

impl Code {
    pub fn new(text: String, ty: Ty, level: Level) -> Self {
        Self {
            text,
            ty,
            level,
            is_slot: false,
            integer: None,
            parts: None,
            limits: None,
            uncut: None,
        }
    }

    pub fn atom(text: String, ty: Ty) -> Self {
        Self::new(text, ty, Level::Atom)
    }

    pub fn call(function: &str, arguments: impl IntoIterator<Item = Self>, ty: Ty) -> Self {
        let arguments: Vec<String> = arguments.into_iter().map(|argument| argument.text).collect();
        Self::atom(format!("{function}({})", arguments.join(", ")), ty)
    }

    /// The text, in parentheses if it binds more loosely than `level`.
    pub fn within(&self, level: Level) -> String {
        if self.level > level { format!("({})", self.text) } else { self.text.clone() }
    }

    pub fn range(&self) -> (i64, i64) {
        let of_type = match self.ty {
            Ty::Bool => (0, 1),
            Ty::Int32 => (i32::MIN.into(), i32::MAX.into()),
            Ty::Uint32 => (0, u32::MAX.into()),
            _ => (i64::MIN, i64::MAX),
        };
        self.integer.map(|integer| (integer, integer)).or(self.limits).unwrap_or(of_type)
    }

    pub fn moved(self) -> Self {
        let ty = self.ty;
        if ty.is_owned() { Self::call("std::move", [self], ty) } else { self }
    }

    /// `target = value`, or `target += ...` where that means the same.
    pub fn assignment(target: &Self, value: Self) -> String {
        let name = &target.text;
        match value.parts {
            Some((left, operator, right))
                if left == *name && !name.trim_start_matches("(*").contains('(') =>
            {
                match (operator, right.as_str()) {
                    ("+" | "-", "1") if target.level == Level::Atom => {
                        format!("{name}{operator}{operator}")
                    }
                    _ => format!("{name} {operator}= {right}"),
                }
            }
            _ => format!("{name} = {}", value.text),
        }
    }
}

impl Printer<'_> {
    /// A use of a value.
    pub fn value(&self, value: ValueId) -> Code {
        if let Some(variable) = self.variables.of(value) {
            return self.variable(variable);
        }
        self.compute(value)
    }

    pub fn operand(&self, value: ValueId, ty: Ty) -> Code {
        self.converted(self.value(value), ty)
    }

    /// A use that takes over the value's reference.
    pub fn consumed(&self, value: ValueId, ty: Ty) -> Code {
        let is_last =
            self.variables.of(value).is_some_and(|variable| !self.repeated.contains(&variable));
        let code = self.value(value);
        self.converted(if is_last { code.moved() } else { code }, ty)
    }

    /// An expression that C++ converts to `ty` wherever that is expected.
    pub fn converted(&self, code: Code, ty: Ty) -> Code {
        // Facts may rule out a wide constant that the C++ compiler still sees, and warns of.
        let may_show_constant = code.level == Level::Choice
            || code.integer.is_some_and(|integer| i32::try_from(integer).is_err());
        if ty == Ty::Int32 && code.ty == Ty::Int64 && may_show_constant {
            return self.cast(code, ty);
        }
        let (Ty::Borrowed(wanted) | Ty::Owned(wanted)) = ty else { return code };
        let code = match code.ty {
            Ty::Struct(layout) if code.is_slot => {
                Code::new(format!("&{}", code.text), Ty::Borrowed(Some(layout)), Level::Prefix)
            }
            Ty::Struct(layout) => Code::call("morph::lend", [code], Ty::Borrowed(Some(layout))),
            _ => code,
        };
        let Some(layout) = wanted.filter(|_| code.ty != Ty::Constant && code.ty.layout() != wanted)
        else {
            return code;
        };
        let cell = self.scope.cell_type(layout);
        if ty.is_owned() && code.ty.is_owned() && !code.is_slot {
            return Code::call(&format!("morph::cast<{cell}>"), [code], ty);
        }
        Code::call(&format!("morph::as<{cell}>"), [code], Ty::Borrowed(wanted))
    }

    /// The same, with a scalar cast as well, where C++ would not convert or might convert otherwise.
    pub fn cast(&self, code: Code, ty: Ty) -> Code {
        if code.ty == ty || !ty.is_scalar() {
            return self.converted(code, ty);
        }
        match code.integer {
            Some(_) if ty == Ty::Double && code.text.parse::<i64>().is_ok() => {
                Code::new(code.text + ".0", ty, code.level)
            }
            _ => {
                let is_cut = ty != Ty::Int64 && ty != Ty::Double;
                let code = code.uncut.clone().filter(|_| is_cut).map_or(code, |uncut| *uncut);
                if code.ty == ty {
                    return code;
                }
                let mut cast = Code::call(&self.scope.spell(ty), [code.clone()], ty);
                let ((low, high), (least, most)) = (code.range(), cast.range());
                cast.limits = (least <= low && high <= most).then_some((low, high));
                cast.uncut = is_cut.then(|| code.into());
                cast
            }
        }
    }

    fn word(&self, value: ValueId, bits: u64) -> Code {
        let constant = |name: &str| Code::atom(format!("morph::{name}"), Ty::Constant);
        let plain = |text: String| Code::atom(text, Ty::Borrowed(None));
        match bits {
            value::UNDEFINED => constant("undefined"),
            value::NULL => constant("null"),
            value::HOLE => constant("hole"),
            value::FALSE | value::TRUE => plain(format!("morph::boolean({})", bits == value::TRUE)),
            value::NUMBER_OFFSET.. => Code::call(
                "morph::number",
                [self.float(value, bits - value::NUMBER_OFFSET)],
                Ty::Borrowed(None),
            ),
            _ => plain(format!("morph::Value::from_bits({bits:#x})")),
        }
    }

    fn constant(&self, value: ValueId, bits: u64, ty: Type) -> Code {
        match ty {
            Type::Bool => Code::atom((bits != 0).to_string(), Ty::Bool),
            Type::I32 => self.integer(value, (bits as i32).into()),
            Type::I64 => self.integer(value, bits as i64),
            Type::F64 => self.float(value, bits),
            Type::Pointer if bits == 0 => Code::atom("nullptr".into(), Ty::Pointer),
            Type::Pointer => Code::atom(format!("reinterpret_cast<void*>({bits:#x})"), Ty::Pointer),
            Type::Void | Type::Value(_) => self.word(value, bits),
        }
    }

    fn address(&self, symbol: Symbol, ty: Type) -> Code {
        let unit = self.scope.unit;
        if let (Symbol::Data(table, _), Type::Pointer) = (symbol, ty)
            && table == unit.module.support.unit_strings
        {
            return Code::atom("morph_unit_strings".into(), Ty::Pointer);
        }
        let address = Code::atom(data::address(self.scope, symbol), Ty::Pointer);
        match symbol {
            Symbol::Function(_) => Code::call("morph::address", [address], Ty::Pointer),
            _ if ty == Type::Pointer => address,
            Symbol::Data(id, offset) if data::text_at(unit, id, offset).is_some() => {
                Code { ty: Ty::Borrowed(Some(unit.module.description.string)), ..address }
            }
            Symbol::Data(..) => {
                Code::call(&self.scope.spell(Ty::Borrowed(None)), [address], Ty::Borrowed(None))
            }
        }
    }

    /// A word as an argument of the type `Value`, which the address of a table converts to by itself.
    fn as_value(&self, value: ValueId) -> Code {
        match self.plan.body[value].inst.op {
            Op::Address(symbol @ Symbol::Data(..)) => {
                Code::atom(data::address(self.scope, symbol), Ty::Borrowed(None))
            }
            _ => self.operand(value, Ty::Borrowed(None)),
        }
    }

    fn arguments(&self, operands: &[ValueId], types: impl IntoIterator<Item = Ty>) -> Vec<Code> {
        let argument = |(&value, ty)| {
            if ty == Ty::Borrowed(None) { self.as_value(value) } else { self.operand(value, ty) }
        };
        operands.iter().zip(types).map(argument).collect()
    }

    /// The arguments of a function that takes each as its plainest type.
    fn plain_arguments(&self, operands: &[ValueId]) -> Vec<Code> {
        let ty =
            |&value: &ValueId| Ty::of(self.plan.body[value].inst.ty, Default::default(), false);
        self.arguments(operands, operands.iter().map(ty))
    }

    fn call(&self, value: ValueId) -> Code {
        let (module, source) = (self.scope.unit.module, &self.plan.body[value]);
        let operands = &source.operands[..];
        match source.inst.op {
            Op::Call(id) => {
                let (callee, entity) = (&module.functions[id], Entity::Function(id));
                let mut name = self.scope.name(entity);
                let mut arguments = self.arguments(operands, parameter_types(callee));
                if let (Some(position), Some(owner)) = (receiver(callee), self.scope.unit.owner(id))
                {
                    arguments.remove(position);
                    name = self.member(operands[position], owner, self.scope.unit.name(entity));
                }
                Code::call(&name, arguments, result_type(callee))
            }
            Op::CallExtern(id) if id == module.description.string_equal => {
                self.condition_of(value, true)
            }
            Op::CallExtern(id) => {
                let callee = &module.externs[id];
                let ty = match callee.returns {
                    Type::Value(_) => {
                        Ty::Owned(callee.returns_string.then_some(module.description.string))
                    }
                    other => Ty::of(other, Default::default(), false),
                };
                let listed = match *operands {
                    [count, pack] if is_variadic(callee) && self.plan.is_folded[pack.index()] => {
                        let (count, pack) = (self.plan.body[count].inst.op, &self.plan.body[pack]);
                        let is_whole = pack.inst.op == Op::Pack
                            && count == Op::Constant(pack.operands.len() as u64);
                        if is_whole { &pack.operands } else { operands }
                    }
                    _ => operands,
                };
                Code::call(
                    &format!("rt::{}", wrapper_name(callee)),
                    self.plain_arguments(listed),
                    ty,
                )
            }
            _ => Code::call("morph::call", self.plain_arguments(operands), Ty::Owned(None)),
        }
    }

    /// The instruction itself.
    pub fn compute(&self, value: ValueId) -> Code {
        let (inst, operands) = (self.plan.body[value].inst, &self.plan.body[value].operands[..]);
        if let Some(Compound::Make(layout, fields)) = self.plan.compounds.get(&value) {
            return self.make(value, *layout, fields);
        }
        match inst.op {
            Op::Constant(bits) => self.constant(value, bits, inst.ty),
            Op::Address(symbol) => self.address(symbol, inst.ty),
            Op::Call(_) | Op::CallExtern(_) | Op::CallIndirect => self.call(value),
            // Whatever takes an owned value makes the copy.
            Op::Copy => Code { is_slot: true, ..self.value(operands[0]) },
            Op::Pack => {
                Code::call("morph::pack", self.plain_arguments(operands), Ty::Pack(operands.len()))
            }
            Op::Box => Code::call("morph::number", [self.value(operands[0])], Ty::Borrowed(None)),
            Op::Unbox => Code::call("morph::unbox", self.plain_arguments(operands), Ty::Double),
            Op::Allocate { size, word } => {
                Code::atom(format!("morph::allocate({size}, {word:#x})"), Ty::Owned(None))
            }
            Op::Load(_) | Op::Store(_) | Op::Take(_) | Op::Replace(_) | Op::ElementAddress(_) => {
                self.memory(value)
            }
            _ => self.arithmetic(value),
        }
    }
}
