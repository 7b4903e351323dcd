//! NIR: SSA with JavaScript's semantics, and the whole-program analyses over it.

pub mod facts;
mod infer;
mod key;
mod narrow;
mod op;
mod print;
mod program;
mod spread;
mod usage;
mod verify;

pub use facts::Facts;
pub use infer::{Opening, Options, Root, analyze, analyze_piece};
pub use key::{Key, KeyId, Keys};
pub use narrow::{insert_narrowing, unnarrowed};
pub use op::{
    Access, BinaryOp, Constant, Definition, Field, FieldKind, NewObject, Op, Refinement, Spread,
    Test, UnaryOp,
};
pub use print::{print, print_function};
pub use program::{
    Body, BodySource, Cloning, Function, FunctionFlags, FunctionId, Global, GlobalId, Program,
    RecordName, SourceFile, StaticId, StaticMember, StaticObject,
};
pub use spread::fuse_spreads;
pub use usage::{EscapeKind, Usage, UsageKinds, Usages, find_usages};
pub use verify::verify;
