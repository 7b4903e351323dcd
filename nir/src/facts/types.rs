//! The lattice of value types.

use std::cell::RefCell;
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Number, SiteId};
use crate::KeyId;

/// With more string constants than this, a value is just a string.
const MAX_STRINGS: usize = 24;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Kinds: u16 {
        const UNDEFINED = 1;
        const NULL = 1 << 1;
        const FALSE = 1 << 2;
        const TRUE = 1 << 3;
        const HOLE = 1 << 4;
        /// Any string.
        const STRING = 1 << 5;
        /// Any symbol.
        const SYMBOL = 1 << 6;
        const BIGINT = 1 << 7;
        const NATIVE = 1 << 8;
        /// Any exposed object.
        const DYNAMIC = 1 << 9;

        const NULLISH = Self::UNDEFINED.bits() | Self::NULL.bits();
        const BOOLEAN = Self::FALSE.bits() | Self::TRUE.bits();
    }
}

/// An interned, sorted set of keys or of sites.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SetId(u32);

impl SetId {
    pub const EMPTY: Self = Self(0);

    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }
}

/// The values that something may have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Type {
    pub kinds: Kinds,
    pub number: Number,
    /// Literals, which are the very cells that the compiler lays out. Empty with `Kinds::STRING`.
    pub strings: SetId,
    pub symbols: SetId,
    pub sites: SetId,
}

impl Type {
    /// No value: the code that would produce it never finishes.
    pub const NEVER: Self = Self::of(Kinds::empty());
    pub const UNDEFINED: Self = Self::of(Kinds::UNDEFINED);
    pub const BOOLEAN: Self = Self::of(Kinds::BOOLEAN);
    pub const STRING: Self = Self::of(Kinds::STRING);
    pub const NUMBER: Self = Self::number(Number::ANY);
    pub const ANY: Self =
        Self { number: Number::ANY, ..Self::of(Kinds::all().difference(Kinds::HOLE)) };

    pub const fn of(kinds: Kinds) -> Self {
        Self {
            kinds,
            number: Number::NONE,
            strings: SetId::EMPTY,
            symbols: SetId::EMPTY,
            sites: SetId::EMPTY,
        }
    }

    pub const fn number(number: Number) -> Self {
        Self { number, ..Self::NEVER }
    }

    pub fn outcomes(may_be_true: bool, may_be_false: bool) -> Self {
        let mut kinds = Kinds::empty();
        kinds.set(Kinds::TRUE, may_be_true);
        kinds.set(Kinds::FALSE, may_be_false);
        Self::of(kinds)
    }

    pub fn is_never(self) -> bool {
        self == Self::NEVER
    }

    pub fn may_be(self, kinds: Kinds) -> bool {
        self.kinds.intersects(kinds)
    }

    pub fn may_be_number(self) -> bool {
        !self.number.is_empty()
    }

    pub fn may_be_string(self) -> bool {
        self.may_be(Kinds::STRING) || !self.strings.is_empty()
    }

    pub fn may_be_symbol(self) -> bool {
        self.may_be(Kinds::SYMBOL) || !self.symbols.is_empty()
    }

    pub fn may_be_object(self) -> bool {
        self.may_be(Kinds::DYNAMIC) || !self.sites.is_empty()
    }

    pub fn with(self, kinds: Kinds) -> Self {
        let strings = if kinds.contains(Kinds::STRING) { SetId::EMPTY } else { self.strings };
        Self { kinds: self.kinds | kinds, strings, ..self }
    }

    pub fn without(self, kinds: Kinds) -> Self {
        Self { kinds: self.kinds - kinds, ..self }
    }

    pub fn without_numbers(self) -> Self {
        Self { number: Number::NONE, ..self }
    }

    pub fn without_strings(self) -> Self {
        Self { strings: SetId::EMPTY, ..self.without(Kinds::STRING) }
    }

    pub fn only_strings(self) -> Self {
        Self { strings: self.strings, ..Self::of(self.kinds & Kinds::STRING) }
    }

    pub fn objects(self) -> Self {
        Self { sites: self.sites, ..Self::of(self.kinds & Kinds::DYNAMIC) }
    }

    pub fn primitives(self) -> Self {
        Self { sites: SetId::EMPTY, ..self.without(Kinds::DYNAMIC) }
    }

    /// Whether it is a number, or one of `others`.
    pub fn is_number_or(self, others: Kinds) -> bool {
        self.without_numbers().without(others).is_never()
    }

    pub fn is_string(self) -> bool {
        self.without_strings().is_never()
    }

    /// What ToNumber gives for its primitives.
    pub fn as_number(self) -> Number {
        if self.may_be_string() {
            return Number::ANY;
        }
        let conversions =
            [(Kinds::UNDEFINED, f64::NAN), (Kinds::NULL | Kinds::FALSE, 0.0), (Kinds::TRUE, 1.0)];
        let possible = conversions.into_iter().filter(|(kinds, _)| self.may_be(*kinds));
        possible.fold(self.number, |number, (_, value)| number.join(Number::exactly(value)))
    }
}

/// Interns sets, so that a type is small, and equal sets compare at once.
pub struct Sets {
    members: RefCell<IndexSet<Rc<[u32]>, FxBuildHasher>>,
    unions: RefCell<FxHashMap<(SetId, SetId), SetId>>,
}

impl Default for Sets {
    fn default() -> Self {
        let members = RefCell::new([Rc::from([])].into_iter().collect());
        Self { members, unions: RefCell::default() }
    }
}

impl Sets {
    fn intern(&self, sorted: &[u32]) -> SetId {
        let mut members = self.members.borrow_mut();
        let index =
            members.get_index_of(sorted).unwrap_or_else(|| members.insert_full(sorted.into()).0);
        SetId(index as u32)
    }

    fn members(&self, set: SetId) -> impl ExactSizeIterator<Item = u32> + use<> {
        let members = self.members.borrow()[set.0 as usize].clone();
        (0..members.len()).map(move |index| members[index])
    }

    pub fn single(&self, member: u32) -> SetId {
        self.intern(&[member])
    }

    pub fn sites(&self, set: SetId) -> impl ExactSizeIterator<Item = SiteId> + use<> {
        self.members(set).map(SiteId)
    }

    pub fn keys(&self, set: SetId) -> impl ExactSizeIterator<Item = KeyId> + use<> {
        self.members(set).map(KeyId)
    }

    pub fn contains(&self, set: SetId, member: u32) -> bool {
        self.members.borrow()[set.0 as usize].binary_search(&member).is_ok()
    }

    pub fn overlap(&self, left: SetId, right: SetId) -> bool {
        self.members(left).any(|member| self.contains(right, member))
    }

    pub fn filter(&self, set: SetId, mut keep: impl FnMut(u32) -> bool) -> SetId {
        if set.is_empty() {
            return set;
        }
        let kept: Vec<u32> = self.members(set).filter(|&member| keep(member)).collect();
        self.intern(&kept)
    }

    fn union(&self, left: SetId, right: SetId) -> SetId {
        if left == right || right.is_empty() {
            return left;
        }
        if left.is_empty() {
            return right;
        }
        *self.unions.borrow_mut().entry((left, right)).or_insert_with(|| {
            let mut members: Vec<u32> = self.members(left).chain(self.members(right)).collect();
            members.sort();
            members.dedup();
            self.intern(&members)
        })
    }

    pub fn join(&self, left: Type, right: Type) -> Type {
        let kinds = left.kinds | right.kinds;
        let any_string = kinds.contains(Kinds::STRING);
        let joined = Type {
            kinds,
            number: left.number.join(right.number),
            strings: if any_string {
                SetId::EMPTY
            } else {
                self.union(left.strings, right.strings)
            },
            symbols: self.union(left.symbols, right.symbols),
            sites: self.union(left.sites, right.sites),
        };
        let overflows =
            joined.strings != left.strings && self.members(joined.strings).len() > MAX_STRINGS;
        if overflows { joined.with(Kinds::STRING) } else { joined }
    }
}
