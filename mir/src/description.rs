//! What a backend that writes source code needs besides the operations: names, structs, and what
//! each function may touch. Machine code depends on none of it.

use std::rc::Rc;

use id_arena::Arena;
use morph_ssa::{Span, define_id};

use crate::{ExternId, RegionId, Stored};

define_id!(LayoutId, "l");

/// Who a function, a struct or a variable belongs to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Origin {
    Program,
    Package,
    #[default]
    Compiler,
}

/// What is known of a value besides its type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Class {
    #[default]
    Any,
    /// An `I64` that fits in 32 signed bits.
    Small,
    /// A cell with this layout, `undefined`, `null` or a hole.
    Cell(LayoutId),
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub offset: u32,
    pub stored: Stored,
    pub class: Class,
    /// `None` if its accesses may be in several regions.
    pub region: Option<RegionId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// Its fields lie end to end after the header, which holds this word at birth.
    Record { word: u32 },
    /// The start of every string, of every array, or of every function.
    Runtime,
    /// It has the fields of [`Description::array`].
    Array { stored: Stored, class: Class },
}

#[derive(Clone, Debug)]
pub struct Layout {
    /// From the source, so neither unique nor an identifier.
    pub name: String,
    /// Where the source makes one.
    pub span: Span,
    pub origin: Origin,
    pub form: Form,
    pub fields: Vec<Field>,
    /// It holds one variable that closures share.
    pub is_variable: bool,
    /// No cell of it ever has a second owner, or is seen by the runtime.
    pub is_unique: bool,
}

/// What some code may do. Regions share the bits of a mask.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Footprint {
    pub reads: u128,
    pub writes: u128,
    pub throws: bool,
    /// It may free a cell that something borrows from.
    pub releases: bool,
}

impl Footprint {
    pub const EVERYTHING: Self = Self { reads: !0, writes: !0, throws: true, releases: true };

    pub fn union(self, other: Self) -> Self {
        Self {
            reads: self.reads | other.reads,
            writes: self.writes | other.writes,
            throws: self.throws || other.throws,
            releases: self.releases || other.releases,
        }
    }

    /// Whether skipping it, or doing it twice, could show.
    pub fn has_effect(self) -> bool {
        self.writes != 0 || self.throws || self.releases
    }

    /// Whether this code, which comes first, may as well run after `later`.
    pub fn may_follow(self, later: Self) -> bool {
        let disturbs = |one: Self, other: Self| {
            one.writes & (other.reads | other.writes) != 0
                || (one.releases && other.reads != 0)
                || (one.throws && other.has_effect())
        };
        // What throws may be the test that makes a later read safe.
        let guards = self.throws && later.reads != 0;
        !(guards || disturbs(self, later) || disturbs(later, self))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Membership {
    #[default]
    None,
    /// The parameter at this position is always a cell of the layout.
    Method(LayoutId, usize),
    /// It is declared with the layout, but takes no cell of it.
    Static(LayoutId),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct About {
    pub origin: Origin,
    pub membership: Membership,
    pub result: Class,
    pub footprint: Footprint,
}

/// What a piece of static data is.
#[derive(Clone, Debug, Default)]
pub enum Content {
    #[default]
    Words,
    /// One slot, zero at the start, that is only loaded from and stored to.
    Variable { stored: Stored, class: Class },
    /// The literal string of these code units.
    Text(Box<[u16]>),
}

#[derive(Clone, Debug, Default)]
pub struct Description {
    pub layouts: Arena<Layout, LayoutId>,
    pub string: LayoutId,
    pub array: LayoutId,
    /// The numbers that the source names. An `Op::Constant` with that name and value is a use.
    pub constants: Vec<(Rc<str>, f64)>,
    /// They give whether two strings are equal, and an integer that is ordered as they are.
    pub string_equal: ExternId,
    pub string_compare: ExternId,
    pub throw: ExternId,
    pub catch: ExternId,
}
