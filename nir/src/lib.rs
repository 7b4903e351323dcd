//! NIR: SSA with JavaScript's semantics, and the whole-program analyses over it.

mod key;
mod op;
mod program;

pub use key::{Key, KeyId, Keys};
pub use op::{
    Access, BinaryOp, Constant, Definition, Field, FieldKind, NewObject, Op, Refinement, Test,
    UnaryOp,
};
pub use program::{
    Body, BodySource, Cloning, Function, FunctionFlags, FunctionId, Global, GlobalId, Program,
    SourceFile, StaticId, StaticMember, StaticObject,
};
