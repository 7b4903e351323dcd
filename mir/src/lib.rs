//! MIR: machine-level SSA with explicit ownership and error edges. Backends see nothing else.

mod build;
mod description;
mod lower;
mod module;
mod op;
mod passes;
mod print;
mod verify;

pub use description::{
    About, Class, Content, Description, Field, Footprint, Form, Layout, LayoutId, Membership,
    Origin,
};
pub use lower::{Options, Piece, Process, Rep, Shared, declare_all, lower, lower_piece};
pub use module::{
    Body, Data, DataId, DataItem, Ending, Extern, ExternId, Function, FunctionId, Memory, Module,
    Overwrites, Region, RegionId, Support, Symbol,
};
pub use morph_ssa::{self as ssa, Block, BlockId, Edge, Flow, Span, Terminator, ValueId};
pub use op::{BinaryOp, Comparison, Conversion, Counting, Inst, Op, Place, Stored, Type, UnaryOp};
pub use passes::{Aim, Cost, Expense, costs, expand, footprint, lenders, optimize};
pub use print::print;
pub use verify::{Stage, verify};
