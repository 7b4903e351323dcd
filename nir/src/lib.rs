//! NIR: SSA with JavaScript's semantics, and the whole-program analyses over it.

mod key;
mod narrow;
mod op;
mod print;
mod program;
mod verify;

pub use key::{Key, KeyId, Keys};
pub use op::{
    Access, BinaryOp, Constant, Definition, Field, FieldKind, NewObject, Op, Refinement, Test,
    UnaryOp,
};
pub use program::{
    Body, BodySource, Cloning, Function, FunctionFlags, FunctionId, Global, GlobalId, Program,
    SourceFile, StaticId, StaticMember, StaticObject,
};
pub use narrow::{insert_narrowing, unnarrowed};
pub use print::print_function;
pub use verify::verify;
