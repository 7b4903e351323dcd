//! A whole program: functions, module-level variables, and the packages' static objects.

use std::rc::Rc;

use id_arena::Arena;
use morph_abi::Anchor;
use morph_ssa::{FileId, Span, define_id};

use rustc_hash::FxHashMap;

use crate::{Constant, KeyId, Keys, Op};

define_id!(FunctionId, "f");
define_id!(GlobalId, "g");
define_id!(StaticId, "static");

/// Outside a `try` region, an operation that throws leaves the function. Inside one, it ends its
/// block with a `check`. Every `return` has a value, and the entry block has no parameters.
pub type Body = morph_ssa::Body<Op>;

#[derive(Clone, Debug)]
pub struct SourceFile {
    /// As diagnostics show it.
    pub path: String,
    pub text: Rc<str>,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct FunctionFlags: u8 {
        /// `new` accepts it. Its body finishes the construction, with `BindThis` or a `super` call.
        const CONSTRUCTOR = 1;
        const CLASS = 2;
        /// An ordinary `function`, whose `prototype` comes into being on demand.
        const LAZY_PROTOTYPE = 4;
        const ASYNC = 8;
        const GENERATOR = 16;
        /// It comes from a package.
        const BUILT_IN = 32;
    }
}

/// Whether analysis should keep the function's callers apart. It never affects behaviour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cloning {
    #[default]
    Shared,
    /// A package's function, or one with type parameters of its own or of its class.
    PerCallSite,
    /// Shared, and what it calls is kept apart only a few calls deep. For a package's large libraries.
    Library,
    /// In a REPL: callers that pass numbers at these positions, a bit for each, are kept apart.
    ForNumbers(u32),
}

#[derive(Clone, Debug)]
pub struct Function {
    /// The `name` property.
    pub name: KeyId,
    /// The `length` property.
    pub arity: u32,
    pub flags: FunctionFlags,
    pub cloning: Cloning,
    /// What its `toString` shows: the whole of a method, or of a class.
    pub span: Span,
    /// Absent for a package's function until analysis asks the [`BodySource`] for it.
    pub body: Option<Rc<Body>>,
}

/// A module-level variable that more than one function or module uses.
#[derive(Clone, Debug)]
pub struct Global {
    pub name: String,
    /// `None` when the frontend proved that a store precedes every load.
    pub initial: Option<Constant>,
}

#[derive(Clone, Debug)]
pub enum StaticMember {
    Data { value: Constant, attributes: u8 },
    Accessor { getter: Option<StaticId>, setter: Option<StaticId>, attributes: u8 },
}

/// An object that a package declares. It exists before any code runs, and holds only the members
/// that the program can reach.
#[derive(Clone, Debug)]
pub struct StaticObject {
    /// For people: `Array.prototype.map`.
    pub label: String,
    /// `None` is `null`.
    pub prototype: Option<StaticId>,
    /// Present if it is callable. Such a function captures nothing.
    pub function: Option<FunctionId>,
    pub members: Vec<(KeyId, StaticMember)>,
}

/// An interface or an alias of an object type. Nothing that a program does depends on it.
#[derive(Clone, Debug)]
pub struct RecordName {
    pub name: String,
    /// Each with whether it is optional.
    pub keys: Vec<(String, bool)>,
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub files: Arena<SourceFile, FileId>,
    /// The text of each TypeScript file, with spaces in place of its types.
    pub stripped_texts: FxHashMap<FileId, Rc<str>>,
    pub keys: Keys,
    pub functions: Arena<Function, FunctionId>,
    pub globals: Arena<Global, GlobalId>,
    pub statics: Arena<StaticObject, StaticId>,
    pub record_names: Vec<RecordName>,
    /// In the order of [`Anchor::ALL`].
    pub anchors: Vec<Constant>,
    /// Runs the modules and then the pending jobs. It is called once, with nothing, and captures
    /// nothing.
    pub entry: FunctionId,
}

impl Program {
    pub fn anchor(&self, anchor: Anchor) -> Constant {
        self.anchors[anchor as usize]
    }
}

/// Lowers the packages' functions as analysis reaches them.
pub trait BodySource {
    /// Gives `function` its body. This may add keys, globals, statics and functions.
    fn lower(&mut self, program: &mut Program, function: FunctionId) -> Result<(), String>;
}
