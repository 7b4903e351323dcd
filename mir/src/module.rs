//! A whole compiled program: functions, static data, and the runtime symbols that they call.

use id_arena::Arena;
use morph_ssa::{BlockId, Span, define_id};

use crate::{About, Aim, Class, Content, Description, Inst, Type};

define_id!(FunctionId, "f");
define_id!(ExternId, "x");
define_id!(DataId, "d");
define_id!(RegionId, "r");

/// The entry block's parameters are the function's. A call that may throw ends its block with a
/// `check`, which tests the module's `exception_pending`; `raise` returns any value.
pub type Body = morph_ssa::Body<Inst>;

#[derive(Clone, Debug, Default)]
pub struct Function {
    /// From the source, so neither unique nor an identifier.
    pub name: String,
    pub returns: Type,
    pub body: Body,
    pub span: Span,
    /// It runs rarely or once, outside any loop: size and build time matter more than speed.
    pub cold: bool,
    /// It starts by throwing if the stack is nearly used up. `expand` spells that out.
    pub checks_stack: bool,
    pub about: About,
}

impl Function {
    pub fn parameter_types(&self) -> impl Iterator<Item = Type> + '_ {
        self.body[BlockId::ENTRY].parameters.iter().map(|&value| self.body[value].inst.ty)
    }

    pub fn parameter_classes(&self) -> impl Iterator<Item = Class> + '_ {
        self.body[BlockId::ENTRY].parameters.iter().map(|&value| self.body[value].inst.class)
    }
}

/// What a call does to memory that compiled code can see.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    None,
    Reads,
    Writes,
}

/// The places whose references a call may drop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Overwrites {
    #[default]
    Nothing,
    Elements,
    /// It may also call any function whose address is taken.
    Anything,
}

/// How a call may end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ending {
    #[default]
    Returns,
    MayThrow,
    /// It always returns with an exception pending.
    Throws,
    /// It never returns.
    Exits,
}

/// A function of the runtime, with the C calling convention. None unwinds. One symbol may be declared
/// more than once, when analysis knows more about some of its calls.
#[derive(Clone, Debug)]
pub struct Extern {
    pub name: String,
    pub parameters: Vec<Type>,
    pub returns: Type,
    pub returns_string: bool,
    pub ending: Ending,
    pub memory: Memory,
    pub overwrites: Overwrites,
    /// The same operation, for when the reference behind its first value is dropped straight after.
    pub reusing: Option<ExternId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    Function(FunctionId),
    /// With an offset in bytes.
    Data(DataId, u32),
}

/// Items lie end to end, with no padding between them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DataItem {
    Bytes(Vec<u8>),
    Zeros(u32),
    Address(Symbol),
}

/// Static memory, aligned to eight bytes.
#[derive(Clone, Debug, Default)]
pub struct Data {
    /// For imported data, the symbol. Otherwise neither unique nor an identifier.
    pub name: String,
    /// `None` when the runtime defines it.
    pub items: Option<Vec<DataItem>>,
    pub writable: bool,
    pub content: Content,
}

/// A class of memory. Accesses in different regions never overlap.
#[derive(Clone, Debug)]
pub struct Region {
    pub name: String,
    pub holds_elements: bool,
}

impl RegionId {
    /// The one region that overlaps all others.
    pub const ANY: Self = Self(0);
}

#[derive(Clone, Debug, Default)]
pub struct Module {
    pub functions: Arena<Function, FunctionId>,
    pub externs: Arena<Extern, ExternId>,
    pub data: Arena<Data, DataId>,
    pub regions: Arena<Region, RegionId>,
    /// C's `main`, and the only exported symbol.
    pub main: FunctionId,
    /// One byte, nonzero while an exception propagates.
    pub exception_pending: DataId,
    pub support: Support,
    /// The functions that are worth inlining into themselves.
    pub unrolled: Vec<FunctionId>,
    /// Empty unless the module is to become source code.
    pub description: Description,
    /// What it is being optimised for.
    pub aim: Aim,
}

/// What passes need of the runtime.
#[derive(Clone, Copy, Debug, Default)]
pub struct Support {
    pub allocate: ExternId,
    pub free: ExternId,
    pub retain: ExternId,
    pub release: ExternId,
    pub throw_stack_overflow: ExternId,
    pub stack_limit: DataId,
    pub free_lists: DataId,
    pub unit_strings: DataId,
    pub counts: RegionId,
    pub header_words: RegionId,
    pub runtime_state: RegionId,
    /// A signal handler may write it, so each of its loads is done anew. They are of whole words.
    pub volatile: Option<RegionId>,
}
