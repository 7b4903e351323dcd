//! The control-flow skeleton that NIR and MIR share: blocks with parameters, terminators, and the
//! algorithms that care about nothing else. Each IR supplies its own operations.

mod bitset;
mod body;
mod components;
mod flow;
mod id;
mod liveness;
mod simplify;
mod text;
mod verify;

pub use bitset::BitSet;
pub use body::{Block, BlockId, Body, Edge, Operands, Terminator, Value, ValueId};
pub use components::{Component, components};
pub use flow::Flow;
pub use id::{FileId, Span};
pub use id_arena;
pub use liveness::Liveness;
pub use simplify::Operation;
pub use text::{comma_separated, write_body};
pub use verify::verify_structure;
