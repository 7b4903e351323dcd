//! MIR's types and operations. Each doc comment lists the operands in brackets.

use crate::{Class, ExternId, FunctionId, RegionId, Symbol};

/// What a dynamic word may hold, as far as counting is concerned. All four have the same bits, and
/// any may stand where another is expected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Counting {
    /// Never a counted cell: an immediate, or an immortal cell.
    Never,
    Always,
    /// A cell or a small constant, never a number.
    UnlessConstant,
    Maybe,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Type {
    #[default]
    Void,
    Bool,
    I32,
    I64,
    F64,
    Pointer,
    /// A 64-bit dynamic word. If it is a cell, it is also the cell's address.
    Value(Counting),
}

impl Type {
    pub fn is_counted(self) -> bool {
        matches!(self, Self::Value(counting) if counting != Counting::Never)
    }
}

/// How a value lies in memory. The narrow integers are `I32` in registers, and `F32` is `F64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stored {
    I8,
    U8,
    I16,
    U16,
    I32,
    I64,
    F32,
    F64,
    Pointer,
    Value,
}

impl Stored {
    pub fn size(self) -> u32 {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::F32 => 4,
            Self::I64 | Self::F64 | Self::Pointer | Self::Value => 8,
        }
    }
}

/// `base + offset`, plus `index * stored.size()` if `indexed`. Its operands are [base] or
/// [base, index]: a `Pointer` or a cell, and an `I64`. The address is aligned and within the block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub stored: Stored,
    pub offset: u32,
    pub indexed: bool,
    pub region: RegionId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    /// Of a `Bool`.
    Not,
    /// Of an `I32`; 32 for zero.
    LeadingZeros,
    // The rest are on `F64`.
    Negate,
    Abs,
    Sqrt,
    Floor,
    Ceil,
    Trunc,
    /// To the nearest `f32`, and back.
    RoundToSingle,
}

/// On two operands of the result's type. Integers wrap; floats follow IEEE 754 exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    /// Integers only, and known not to overflow as signed.
    ExactAdd,
    ExactSubtract,
    ExactMultiply,
    /// Floats only.
    Divide,
    /// Integers only. The divisor is not zero, and the signed quotient fits.
    Quotient,
    Remainder,
    UnsignedRemainder,
    /// Integers and `Bool`.
    And,
    Or,
    Xor,
    /// The count is less than the width.
    ShiftLeft,
    ShiftRight,
    UnsignedShiftRight,
}

/// Signed for integers unless named otherwise. With a NaN, only `NotEqual` and `Unordered` hold.
/// `Value`s and `Pointer`s compare as unsigned words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    UnsignedLess,
    Unordered,
}

/// To the instruction's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Conversion {
    SignExtend,
    /// Also from `Bool`.
    ZeroExtend,
    Truncate,
    /// From a signed integer.
    IntToFloat,
    /// To `I64`, towards zero. A NaN or a value out of range gives `i64::MIN` or `i64::MAX`.
    FloatToInt,
    /// To `I64`, from a float known to be in range.
    ExactFloatToInt,
    /// The same bits, among `I64`, `F64`, `Pointer` and `Value`. A `Value` made this way is never
    /// counted.
    Reinterpret,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    BlockParameter,
    /// The bits of a constant of the instruction's type.
    Constant(u64),
    /// As a `Pointer`, or as the `Value` of a static cell.
    Address(Symbol),
    /// [value]
    Unary(UnaryOp),
    /// [left, right]
    Binary(BinaryOp),
    /// [left, right]
    Compare(Comparison),
    /// [value]
    Convert(Conversion),
    /// [condition, if true, if false], none of them counted.
    Select,
    /// [place...]. A counted result is borrowed from the place.
    Load(Place),
    /// [place..., value]. It consumes a counted value, and ignores what the place held.
    Store(Place),
    /// [arguments...], borrowed. The result is owned.
    Call(FunctionId),
    CallExtern(ExternId),
    /// [address, arguments...], with the C calling convention, which a function has if its address
    /// is taken.
    CallIndirect,
    /// [values...]: the address of a copy of the words in this frame. It borrows from them.
    Pack,
    /// [pointer or cell, index]: the address of an element. It borrows from the first.
    ElementAddress(Stored),
    /// An address in this frame.
    StackPointer,

    // The rest say what happens to ownership and boxes. `expand` spells them out in the operations
    // above for the backends that want only those.
    /// [float] that is expected to be an integer: that, as an `I64`. For any other, `i64::MIN` or
    /// `i64::MAX`. The `integers` pass replaces it.
    Integer {
        may_have_fraction: bool,
    },
    /// [number]: an `F64` as a dynamic word. A NaN must be the canonical one.
    Box,
    /// [value]: the number, or a NaN for any other value.
    Unbox,
    /// A cell of `size` bytes with a count of one and this header word. Stores fill the rest.
    Allocate {
        size: u32,
        word: u32,
    },
    /// [place...]: a load whose result is owned, since the place is about to lose it.
    Take(Place),
    /// [place..., value]: a store that gives the place's old value, owned.
    Replace(Place),
    /// A block parameter that consumes its arguments. Any other borrows them.
    OwnedParameter,
    /// [value]: another owned reference to it.
    Copy,
    /// [value]: consumes it.
    Drop,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Inst {
    pub op: Op,
    pub ty: Type,
    pub class: Class,
}

impl Inst {
    pub fn new(op: Op, ty: Type) -> Self {
        Self { op, ty, class: Class::Any }
    }

    /// Whether the result holds a reference of its own, once ownership is explicit.
    pub fn is_owned(self) -> bool {
        self.ty.is_counted() && self.op.gives_ownership()
    }
}

impl morph_ssa::Operation for Inst {
    fn is_literal(&self) -> bool {
        matches!(self.op, Op::Constant(_) | Op::Address(_))
    }
}

impl Op {
    /// Whether the result depends on nothing but the operands, and nothing else happens.
    pub fn is_pure(self) -> bool {
        matches!(
            self,
            Self::Constant(_)
                | Self::Address(_)
                | Self::Unary(_)
                | Self::Binary(_)
                | Self::Compare(_)
                | Self::Convert(_)
                | Self::Select
                | Self::ElementAddress(_)
                | Self::Integer { .. }
                | Self::Box
                | Self::Unbox
        )
    }

    pub fn place(self) -> Option<Place> {
        match self {
            Self::Load(place) | Self::Store(place) | Self::Take(place) | Self::Replace(place) => {
                Some(place)
            }
            _ => None,
        }
    }

    pub fn is_call(self) -> bool {
        matches!(self, Self::Call(_) | Self::CallExtern(_) | Self::CallIndirect)
    }

    /// Whether it takes over the reference in its last operand.
    pub fn consumes_last_operand(self) -> bool {
        matches!(self, Self::Store(_) | Self::Replace(_) | Self::Drop)
    }

    /// Whether a counted result comes with a reference of its own.
    pub fn gives_ownership(self) -> bool {
        self.is_call()
            || matches!(
                self,
                Self::Allocate { .. }
                    | Self::Take(_)
                    | Self::Replace(_)
                    | Self::Copy
                    | Self::OwnedParameter
            )
    }
}
