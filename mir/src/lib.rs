//! MIR: machine-level SSA with explicit ownership and error edges. Backends see nothing else.

mod module;
mod op;

pub use module::{
    Body, Data, DataId, DataItem, Extern, ExternId, Function, FunctionId, Memory, Module, Region,
    RegionId, Symbol,
};
pub use morph_ssa::{Block, BlockId, Edge, Flow, Span, Terminator, ValueId};
pub use op::{BinaryOp, Comparison, Conversion, Counting, Inst, Op, Place, Stored, Type, UnaryOp};
