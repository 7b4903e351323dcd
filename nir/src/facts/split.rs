//! Divides a type by the outcome of a test.

use morph_abi::Kind;

use super::{Facts, Kinds, Number, SetId, Type};
use crate::Test;

impl Facts {
    /// The part of `ty` for which the test holds, or the part for which it fails.
    pub fn tested(&self, ty: Type, test: Test, holds: bool) -> Type {
        let by_kinds =
            |kinds: Kinds| if holds { Type::of(ty.kinds & kinds) } else { ty.without(kinds) };
        let by_cell = |matches: fn(Kind) -> bool| {
            let side = if holds { ty.objects() } else { ty };
            self.keep_sites(side, |site| matches(self.sites[site].kind) == holds)
        };
        match (test, holds) {
            (Test::IsUndefined, _) => by_kinds(Kinds::UNDEFINED),
            (Test::IsNull, _) => by_kinds(Kinds::NULL),
            (Test::IsNullish, _) => by_kinds(Kinds::NULLISH),
            (Test::IsBoolean, _) => by_kinds(Kinds::BOOLEAN),
            (Test::IsBigInt, _) => by_kinds(Kinds::BIGINT),
            (Test::IsNumber, true) => Type::number(ty.number),
            (Test::IsNumber, false) => ty.without_numbers(),
            (Test::IsString, true) => ty.only_strings(),
            (Test::IsString, false) => ty.without_strings(),
            (Test::IsSymbol, true) => Type { symbols: ty.symbols, ..by_kinds(Kinds::SYMBOL) },
            (Test::IsSymbol, false) => Type { symbols: SetId::EMPTY, ..by_kinds(Kinds::SYMBOL) },
            (Test::IsObject, true) => ty.objects(),
            (Test::IsObject, false) => ty.primitives(),
            (Test::IsFunction, _) => by_cell(|kind| kind == Kind::Function),
            (Test::IsArray, _) => by_cell(|kind| kind == Kind::Array),
            (Test::IsTypedArray, _) => by_cell(|kind| kind == Kind::TypedArray),
            (Test::TypeOfObject, true) => {
                by_cell(|kind| kind != Kind::Function).with(ty.kinds & Kinds::NULL)
            }
            (Test::TypeOfObject, false) => {
                by_cell(|kind| kind != Kind::Function).without(Kinds::NULL)
            }
        }
    }

    /// The truthy part of `ty`, or the falsy part.
    pub fn by_truth(&self, ty: Type, truthy: bool) -> Type {
        let falsy_kinds = Kinds::NULLISH | Kinds::FALSE;
        let strings = self.sets.filter(ty.strings, |key| (key != self.names.empty.0) == truthy);
        if truthy {
            let number = Number { nan: false, ..ty.number.without(0.0) };
            return Type { number, strings, ..ty.without(falsy_kinds) };
        }
        let number = Number { nan: ty.number.nan, fraction: false, ..ty.number.clamped(0.0, 0.0) };
        Type {
            number,
            strings,
            ..Type::of(ty.kinds & (falsy_kinds | Kinds::STRING | Kinds::BIGINT))
        }
    }

    /// The part of `ty` that may be strictly equal to some value of `other`.
    pub fn equal_part(&self, ty: Type, other: Type) -> Type {
        let shared = |mine: SetId, theirs: SetId, anything: bool| {
            if anything {
                mine
            } else {
                self.sets.filter(mine, |member| self.sets.contains(theirs, member))
            }
        };
        let mut kinds = ty.kinds & other.kinds;
        kinds.set(Kinds::STRING, ty.may_be(Kinds::STRING) && other.may_be_string());
        kinds.set(Kinds::SYMBOL, ty.may_be(Kinds::SYMBOL) && other.may_be_symbol());
        kinds.set(Kinds::DYNAMIC, ty.may_be(Kinds::DYNAMIC) && other.may_be_object());
        Type {
            kinds,
            number: other
                .number
                .bounds()
                .map_or(Number::NONE, |(low, high)| ty.number.clamped(low, high)),
            strings: shared(ty.strings, other.strings, other.may_be(Kinds::STRING)),
            symbols: shared(ty.symbols, other.symbols, other.may_be(Kinds::SYMBOL)),
            sites: shared(ty.sites, other.sites, other.may_be(Kinds::DYNAMIC)),
        }
    }

    /// The part of `ty` that may be strictly unequal to some value of `other`.
    pub fn unequal_part(&self, ty: Type, other: Type) -> Type {
        if !self.is_constant(other) {
            return ty;
        }
        let less =
            |mine, theirs| self.sets.filter(mine, |member| !self.sets.contains(theirs, member));
        Type {
            kinds: ty.kinds - other.kinds,
            number: other.number.constant().map_or(ty.number, |value| ty.number.without(value)),
            strings: less(ty.strings, other.strings),
            symbols: less(ty.symbols, other.symbols),
            sites: less(ty.sites, other.sites),
        }
    }
}
