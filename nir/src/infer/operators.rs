//! The types that operators give.

use morph_abi::{Anchor, Kind};

use super::Analysis;
use super::lookup::Selector;
use crate::facts::{Kinds, Number, SiteId, Type};
use crate::{Access, BinaryOp, Constant, Test, UnaryOp};

const TYPE_NAMES: [(Test, &str); 8] = [
    (Test::IsUndefined, "undefined"),
    (Test::IsBoolean, "boolean"),
    (Test::IsNumber, "number"),
    (Test::IsString, "string"),
    (Test::IsSymbol, "symbol"),
    (Test::IsBigInt, "bigint"),
    (Test::IsFunction, "function"),
    (Test::TypeOfObject, "object"),
];

fn arithmetic(op: BinaryOp, left: Number, right: Number) -> Number {
    if left.is_empty() || right.is_empty() {
        return Number::NONE;
    }
    match op {
        BinaryOp::Add => left.plus(right),
        BinaryOp::Subtract => left.minus(right),
        BinaryOp::Multiply => left.times(right),
        BinaryOp::Divide => left.divided_by(right),
        BinaryOp::Remainder => left.remainder(right),
        BinaryOp::Power => left.power(right),
        BinaryOp::BitAnd => left.bit_and(right),
        BinaryOp::BitOr | BinaryOp::BitXor => left.bit_merge(right),
        BinaryOp::ShiftLeft => left.shifted_left(right),
        BinaryOp::ShiftRight => left.shifted_right(right, Number::INT32),
        BinaryOp::ShiftRightUnsigned => left.shifted_right(right, Number::UINT32),
        BinaryOp::Min => left.extreme(right, f64::min),
        BinaryOp::Max => left.extreme(right, f64::max),
        BinaryOp::Imul => Number::INT32,
        BinaryOp::Less
        | BinaryOp::LessOrEqual
        | BinaryOp::Greater
        | BinaryOp::GreaterOrEqual
        | BinaryOp::StrictEqual
        | BinaryOp::LooseEqual
        | BinaryOp::InstanceOf => Number::NONE,
    }
}

/// A numeric operator on one primitive, where a BigInt gives a BigInt.
fn numeric(ty: Type, rule: impl Fn(Number) -> Number) -> Type {
    let number = ty.as_number();
    Type::number(if number.is_empty() { number } else { rule(number) })
        .with(ty.kinds & Kinds::BIGINT)
}

impl Analysis<'_> {
    /// The primitives that `ty` converts to.
    pub(super) fn coerce(&mut self, ty: Type) -> Type {
        if !ty.may_be_object() {
            return ty;
        }
        let hook = self.anchor(Anchor::ToPrimitive);
        let converted =
            self.call_through_entry(hook, Type::UNDEFINED, &[ty.objects(), Type::STRING]);
        self.join(ty.primitives(), converted.primitives())
    }

    pub(super) fn test(&self, ty: Type, test: Test) -> Type {
        let may = |holds| !self.facts.tested(ty, test, holds).is_never();
        Type::outcomes(may(true), may(false))
    }

    fn type_name(&mut self, ty: Type) -> Type {
        let mut possible =
            TYPE_NAMES.into_iter().filter(|(test, _)| self.test(ty, *test).may_be(Kinds::TRUE));
        match (possible.next(), possible.next()) {
            (Some((_, name)), None) => {
                let key = self.program.keys.string(name);
                self.constant(Constant::Key(key))
            }
            _ => Type::STRING,
        }
    }

    pub(super) fn unary(&mut self, op: UnaryOp, ty: Type) -> Type {
        let on_number = |rule: fn(Number) -> Number| numeric(Type::number(ty.number), rule);
        match op {
            UnaryOp::Not => {
                let may = |truthy| !self.facts.by_truth(ty, truthy).is_never();
                Type::outcomes(may(false), may(true))
            }
            UnaryOp::TypeOf => self.type_name(ty),
            UnaryOp::ToKey => self.coerce(ty),
            UnaryOp::ToString if ty.is_string() => ty,
            UnaryOp::ToString => {
                self.coerce(ty);
                Type::STRING
            }
            UnaryOp::ToNumber => Type::number(self.coerce(ty).as_number()),
            UnaryOp::ToNumeric => numeric(self.coerce(ty), |number| number),
            UnaryOp::Negate => numeric(self.coerce(ty), Number::negated),
            UnaryOp::BitNot => numeric(self.coerce(ty), |number| {
                Number::exactly(-1.0).minus(number.wrapped(Number::INT32))
            }),
            UnaryOp::Increment => {
                numeric(self.coerce(ty), |number| number.plus(Number::exactly(1.0)))
            }
            UnaryOp::Decrement => {
                numeric(self.coerce(ty), |number| number.plus(Number::exactly(-1.0)))
            }
            UnaryOp::Floor => on_number(|number| number.rounded(f64::floor)),
            UnaryOp::Ceil => on_number(|number| number.rounded(f64::ceil)),
            UnaryOp::Trunc => on_number(|number| number.rounded(f64::trunc)),
            UnaryOp::Abs => on_number(Number::absolute),
            UnaryOp::Sqrt => on_number(Number::square_root),
            UnaryOp::Fround => Type::NUMBER,
            UnaryOp::Clz32 => Type::number(Number::integers(0.0, 32.0)),
        }
    }

    fn less(&mut self, left: Type, right: Type, or_equal: bool) -> Type {
        let (left, right) = (self.coerce(left), self.coerce(right));
        if !left.is_number_or(Kinds::UNDEFINED) || !right.is_number_or(Kinds::UNDEFINED) {
            return Type::BOOLEAN;
        }
        let (may_hold, may_fail) = left.as_number().outcomes_of_less(right.as_number(), or_equal);
        Type::outcomes(may_hold, may_fail)
    }

    /// The `prototype` that `instanceof` looks for, unless it may run code or throw.
    pub(super) fn instance_prototype(&mut self, class: Type, value: Type) -> Option<Type> {
        let symbol = self.anchor(Anchor::HasInstanceSymbol);
        let methods = self.get(class.objects(), symbol, Access::Ordinary, None);
        let standard = self.anchor(Anchor::HasInstance);
        let custom = self.facts.unequal_part(methods, standard).without(Kinds::UNDEFINED);
        self.call_through_entry(custom, class.objects(), &[value]);
        let prototype = self.get_by(
            class.objects(),
            Selector::Key(self.facts.names.prototype),
            Access::Ordinary,
            None,
        );
        let is_function = |site: SiteId| self.facts.sites[site].kind == Kind::Function;
        let is_plain = custom.is_never()
            && class == class.objects()
            && self.facts.sites_of(class).all(is_function)
            && prototype == prototype.objects();
        is_plain.then_some(prototype)
    }

    /// The part of `ty` that may be an instance, or the part that may not be.
    pub(super) fn instances(&mut self, ty: Type, prototype: Type, holds: bool) -> Type {
        for site in self.facts.sites_of(ty) {
            // Searching for a name that nothing has subscribes to the whole chain.
            self.search(site, Selector::Key(self.facts.names.empty), Access::Ordinary);
        }
        let side = if holds { ty.objects() } else { ty };
        self.facts.keep_sites(side, |site| self.facts.inherits(site, prototype) != Some(!holds))
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: Type, right: Type) -> Type {
        match op {
            BinaryOp::StrictEqual => {
                let may_differ = !self.facts.unequal_part(left, right).is_never();
                Type::outcomes(!self.facts.equal_part(left, right).is_never(), may_differ)
            }
            BinaryOp::LooseEqual => {
                self.coerce(left);
                self.coerce(right);
                Type::BOOLEAN
            }
            BinaryOp::Less => self.less(left, right, false),
            BinaryOp::LessOrEqual => self.less(left, right, true),
            BinaryOp::Greater => self.less(right, left, false),
            BinaryOp::GreaterOrEqual => self.less(right, left, true),
            BinaryOp::InstanceOf => match self.instance_prototype(right, left) {
                Some(prototype) => {
                    let [may_be, may_not] = [true, false]
                        .map(|holds| !self.instances(left, prototype, holds).is_never());
                    Type::outcomes(may_be, may_not)
                }
                None => Type::BOOLEAN,
            },
            BinaryOp::Min | BinaryOp::Max | BinaryOp::Imul => {
                Type::number(arithmetic(op, left.number, right.number))
            }
            _ => {
                let (mut left, mut right) = (self.coerce(left), self.coerce(right));
                let mut kinds = left.kinds & right.kinds & Kinds::BIGINT;
                if op == BinaryOp::Add {
                    kinds.set(Kinds::STRING, left.may_be_string() || right.may_be_string());
                    (left, right) = (left.without_strings(), right.without_strings());
                }
                Type::number(arithmetic(op, left.as_number(), right.as_number())).with(kinds)
            }
        }
    }
}
