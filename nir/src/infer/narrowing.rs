//! What is left of a type where a branch has shown something about it.

use super::Analysis;
use super::lookup::Selector;
use crate::facts::{Kinds, Number, Type};
use crate::{Access, BinaryOp, KeyId, Refinement};

/// The numbers that may be below `other`, or with `above`, over it.
fn bounded(number: Number, other: Number, above: bool, strict: bool) -> Number {
    let Some((low, high)) = other.bounds() else { return Number::NONE };
    let (limit, range) = if above {
        (low, number.clamped(low, f64::INFINITY))
    } else {
        (high, number.clamped(f64::NEG_INFINITY, high))
    };
    if strict { range.without(limit) } else { range }
}

/// `ty`, where `ty op other` holds or fails.
fn ordered(ty: Type, other: Type, op: BinaryOp, reversed: bool, holds: bool) -> Type {
    if !other.is_number_or(Kinds::UNDEFINED) {
        return ty;
    }
    let other = other.as_number();
    let above = matches!(op, BinaryOp::Greater | BinaryOp::GreaterOrEqual) != reversed;
    let strict = matches!(op, BinaryOp::Less | BinaryOp::Greater);
    if holds {
        return Type {
            number: bounded(ty.number, other, above, strict),
            ..ty.without(Kinds::UNDEFINED)
        };
    }
    // Every comparison with NaN fails.
    if other.nan {
        return ty;
    }
    Type {
        number: Number { nan: ty.number.nan, ..bounded(ty.number, other, !above, !strict) },
        ..ty
    }
}

impl Analysis<'_> {
    /// The parts of `ty` whose property `key` may leave something after `narrow`. A site's
    /// property covers all times, so it does not matter what has happened since the read.
    fn by_field(&mut self, ty: Type, key: KeyId, narrow: impl Fn(&Self, Type) -> Type) -> Type {
        if self.program.keys[key].is_numeric() {
            return ty;
        }
        let parts = self.search_parts(ty, Selector::Key(key), Access::Ordinary);
        let possible = parts
            .iter()
            .filter(|(_, found)| found.plain().is_none_or(|field| !narrow(self, field).is_never()));
        possible.fold(Type::NEVER, |sofar, (part, _)| self.join(sofar, *part))
    }

    fn by_equality(&self, ty: Type, other: Type, holds: bool) -> Type {
        if holds { self.facts.equal_part(ty, other) } else { self.facts.unequal_part(ty, other) }
    }

    pub(super) fn narrow(
        &mut self,
        ty: Type,
        other: Type,
        refinement: Refinement,
        holds: bool,
    ) -> Type {
        match refinement {
            Refinement::Truthy => self.facts.by_truth(ty, holds),
            Refinement::Test(test) => self.facts.tested(ty, test, holds),
            Refinement::Compare(BinaryOp::StrictEqual) => self.by_equality(ty, other, holds),
            Refinement::Compare(BinaryOp::InstanceOf) => match self.instance_prototype(other, ty) {
                Some(prototype) => self.instances(ty, prototype, holds),
                None => ty,
            },
            Refinement::Compare(op) => ordered(ty, other, op, false, holds),
            Refinement::CompareReversed(op) => ordered(ty, other, op, true, holds),
            Refinement::FieldTruthy(key) => {
                self.by_field(ty, key, |analysis, field| analysis.facts.by_truth(field, holds))
            }
            Refinement::FieldEquals(key) => {
                self.by_field(ty, key, |analysis, field| analysis.by_equality(field, other, holds))
            }
            Refinement::Owns(key) if self.program.keys[key].is_numeric() => ty,
            Refinement::Owns(key) => {
                let parts = self.search_parts(ty, Selector::Key(key), Access::Own);
                let possible = parts.iter().filter(|(_, found)| {
                    if holds { found.may_exist() } else { found.absent || found.unknown }
                });
                let nullish = if holds { Kinds::empty() } else { ty.kinds & Kinds::NULLISH };
                possible.fold(Type::of(nullish), |sofar, (part, _)| self.join(sofar, *part))
            }
        }
    }
}
