//! NIR's operations. Each doc comment lists the operands in brackets. An operation with nothing to
//! give back yields `undefined`.

use morph_sdk::SymbolId;
use morph_ssa::ValueId;

use crate::{FunctionId, GlobalId, KeyId, StaticId};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Constant {
    Undefined,
    Null,
    /// What a binding holds in its dead zone, and an elision in an array literal.
    Hole,
    Bool(bool),
    Number(f64),
    /// A string or a symbol.
    Key(KeyId),
    Static(StaticId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Negate,
    BitNot,
    Not,
    TypeOf,
    /// Unary `+`.
    ToNumber,
    /// Like `ToNumber`, but a BigInt stays one.
    ToNumeric,
    /// Adds one to the result of `ToNumeric`.
    Increment,
    Decrement,
    /// As a template literal converts.
    ToString,
    /// Converts an object as a property key; leaves any primitive as it is.
    ToKey,
    // The rest take a number, and only packages can write them.
    Floor,
    Ceil,
    Trunc,
    Abs,
    Sqrt,
    Fround,
    Clz32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    /// `!==` and `!=` are `Not` of these two.
    StrictEqual,
    LooseEqual,
    InstanceOf,
    // The rest take numbers, and only packages can write them.
    Min,
    Max,
    Imul,
}

/// A question about a value that runs no code. The `Is*` of a primitive type, `IsFunction` and
/// `TypeOfObject` are what `typeof x === "..."` lowers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Test {
    IsUndefined,
    IsNull,
    IsNullish,
    IsBoolean,
    IsNumber,
    IsString,
    IsSymbol,
    IsBigInt,
    IsFunction,
    /// `null`, or an object that is not a function.
    TypeOfObject,
    /// Any object, functions included.
    IsObject,
    IsArray,
    IsTypedArray,
}

/// What a package promises about a property access. The meaning is the same for all but `Own`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Ordinary,
    /// The key is an integer from zero up to, not including, the receiver's `length`.
    InBounds,
    /// Prototypes are not consulted.
    Own,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Definition {
    Data,
    /// Keeps the setter that the property has.
    Getter,
    Setter,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldKind {
    /// One operand.
    Data,
    /// Two operands, the getter and the setter, either of which may be `undefined`.
    Accessor,
    /// No operand. A `Define` supplies the value before anything can look: a prototype's
    /// `constructor`.
    Deferred,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    /// Distinct within the object, and never [`crate::Key::is_numeric`].
    pub key: KeyId,
    pub kind: FieldKind,
    /// From [`morph_abi::attribute`], without `ACCESSOR`.
    pub attributes: u8,
}

/// An object literal, a closure, a class's constructor or a class's prototype.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NewObject {
    pub function: Option<FunctionId>,
    /// How many operands are captured.
    pub captures: u32,
    /// How many more captures start with no value: the saved state of a coroutine.
    pub scratch: u32,
    pub fields: Vec<Field>,
    /// A function or a class's prototype that is made at most once in a run: its code is a
    /// module's own, outside any loop. It is then static and is never freed.
    pub once: bool,
}

/// An object literal up to its first spread.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spread {
    /// The plain fields before the spread.
    pub leading: Vec<KeyId>,
    /// The `Define`s that follow before anything can see the object, with their keys.
    pub trailing: Vec<(ValueId, KeyId)>,
}

impl Spread {
    pub fn replaces(&self, key: KeyId) -> bool {
        self.trailing.iter().any(|&(_, defined)| defined == key)
    }
}

/// What a branch has shown about a value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refinement {
    Truthy,
    Test(Test),
    /// `value op other`, with `other` as the second operand.
    Compare(BinaryOp),
    /// `other op value`.
    CompareReversed(BinaryOp),
    /// `value[key]` was truthy.
    FieldTruthy(KeyId),
    /// `value[key] === other`.
    FieldEquals(KeyId),
    /// The value has this own property.
    Owns(KeyId),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    BlockParameter,
    Constant(Constant),

    /// The argument at this position, or `undefined`.
    Argument(u32),
    ArgumentCount,
    /// A fresh array of the arguments from this position on.
    RestArguments(u32),
    This,
    NewTarget,
    /// The running closure.
    Callee,
    /// Under `new`, a fresh object that inherits from `new.target.prototype`; otherwise `This`. At
    /// most one in a function, and in its entry block.
    BindThis,
    /// [value, bound this]: what a constructor's `return` gives. That is `value`, unless it is a
    /// primitive and the function runs under `new`.
    ConstructResult,

    /// Reads a capture of the running closure.
    Capture(u32),
    /// [value]. Only coroutines overwrite captures.
    SetCapture(u32),
    /// [initial], or [] if a store precedes every load: a variable that closures share.
    NewCell,
    /// [cell]
    LoadCell,
    /// [cell, value]
    StoreCell,
    LoadGlobal(GlobalId),
    /// [value]
    StoreGlobal(GlobalId),
    /// [value]: the value, or a `ReferenceError` that names the binding if it is the hole.
    CheckInitialized(KeyId),

    /// [value]
    Unary(UnaryOp),
    /// [left, right]
    Binary(BinaryOp),
    /// [value]
    Test(Test),
    /// [strings...]: joins them.
    Concat,
    /// [value] or [value, other]: the value, where the refinement is known to hold or to fail.
    Narrow {
        refinement: Refinement,
        holds: bool,
    },

    /// [prototype, captures..., fields...]. The prototype is an object or `null`.
    NewObject(Box<NewObject>),
    /// [prototype, leading fields..., one or two sources]: `NewObject`, then `CopyProperties`.
    Spread(Box<Spread>),
    /// [elements...], where a constant `Hole` is an elision.
    NewArray,
    /// [prototype, buffer, bytes, byte offset, length]: a view of `bytes`, the native cell that
    /// `buffer` wraps. The prototype is a constant.
    NewTypedArray(morph_abi::Elements),
    /// [object, key]. Converts the key; throws on `null` and `undefined`.
    Get(Access),
    /// [object, key, receiver]: `super[key]`, with `object` the home object's prototype.
    GetSuper,
    /// [object, key, value], in strict mode.
    Set(Access),
    /// [object, key, value]: creates or replaces an own property without running a setter.
    Define {
        definition: Definition,
        attributes: u8,
    },
    /// [object, key], in strict mode.
    Delete,
    /// [object, key]: `key in object`.
    Has(Access),
    /// [target, source]: defines the source's own enumerable properties, as `{ ...source }` does.
    CopyProperties,
    /// [value], which is not `null` or `undefined`.
    GetPrototype,
    /// [object, object or null]
    SetPrototype,
    /// [array, value]: adds a last element. A constant `Hole` adds an elision.
    Append,
    /// [array, source array, from, to]: appends a range that lies within the source, with its holes.
    AppendRange,
    /// [array]: removes and gives the last element, or `undefined` if there is none.
    RemoveLast,
    /// [string, index in bounds]: the code unit.
    CodeUnit,
    /// [holder, value]: tells analysis that the runtime now holds the value for the holder, in the
    /// compartment that the key names. It runs nothing.
    Keep(KeyId),
    /// [holder, value]: the value, which the runtime took from that compartment.
    Kept(KeyId),

    /// [callee, this, arguments...]. With `spread`, one fresh array holds all the arguments.
    /// `callee_text` names the callee in the `TypeError` for one that is not callable.
    Call {
        spread: bool,
        callee_text: KeyId,
    },
    /// [callee, new.target, arguments...]: `new`, or `super(...)` when the two differ.
    Construct {
        spread: bool,
        callee_text: KeyId,
    },
    /// [arguments...]: a runtime symbol, with exactly its parameters.
    Runtime(SymbolId),
    /// [value]. Always throws, so `check`'s `ok` edge, or the rest of the block, is unreachable.
    Throw,
    /// Takes the pending exception. It is the first operation after the error edges that has an
    /// effect.
    Catch,
}

impl Op {
    /// Whether it needs a `check` inside a `try` region.
    pub fn may_throw(&self) -> bool {
        match self {
            Self::Unary(op) => !matches!(op, UnaryOp::Not | UnaryOp::TypeOf),
            Self::Binary(op) => *op != BinaryOp::StrictEqual,
            Self::BindThis
            | Self::CheckInitialized(_)
            | Self::Concat
            | Self::Get(_)
            | Self::GetSuper
            | Self::Set(_)
            | Self::Define { .. }
            | Self::Delete
            | Self::Has(_)
            | Self::CopyProperties
            | Self::Spread(_)
            | Self::SetPrototype
            | Self::Append
            | Self::AppendRange
            | Self::RemoveLast
            | Self::Call { .. }
            | Self::Construct { .. }
            | Self::Runtime(_)
            | Self::Throw => true,
            Self::BlockParameter
            | Self::Constant(_)
            | Self::Argument(_)
            | Self::ArgumentCount
            | Self::RestArguments(_)
            | Self::This
            | Self::NewTarget
            | Self::Callee
            | Self::ConstructResult
            | Self::Capture(_)
            | Self::SetCapture(_)
            | Self::NewCell
            | Self::LoadCell
            | Self::StoreCell
            | Self::LoadGlobal(_)
            | Self::StoreGlobal(_)
            | Self::Test(_)
            | Self::Narrow { .. }
            | Self::NewObject(_)
            | Self::NewArray
            | Self::NewTypedArray(_)
            | Self::GetPrototype
            | Self::CodeUnit
            | Self::Keep(_)
            | Self::Kept(_)
            | Self::Catch => false,
        }
    }

    /// Whether it can be left out when nothing uses its result.
    pub fn is_inert(&self) -> bool {
        matches!(
            self,
            Self::Constant(_)
                | Self::Narrow { .. }
                | Self::Argument(_)
                | Self::ArgumentCount
                | Self::RestArguments(_)
                | Self::This
                | Self::NewTarget
                | Self::Callee
                | Self::Capture(_)
                | Self::Test(_)
        )
    }
}

impl morph_ssa::Operation for Op {
    fn is_literal(&self) -> bool {
        matches!(self, Self::Constant(_))
    }
}
