//! The memory layouts that compiled code and the runtime agree on.
//!
//! Everything here is read or written directly by generated code. What is not here (dynamic shapes,
//! ropes, dictionaries, pages) is private to the runtime.
//!
//! Calling convention of every runtime symbol: arguments are borrowed, a result is owned. A symbol
//! that throws stores the exception, sets [`symbol::EXCEPTION_PENDING`] and returns any bits: the
//! caller ignores them.
#![no_std]

/// A dynamic value is one 64-bit word: a small constant, the plain address of a cell, or the bits of
/// an `f64` plus [`value::NUMBER_OFFSET`]. Zeroed memory therefore reads as `undefined`.
pub mod value {
    pub const UNDEFINED: u64 = 0;
    pub const NULL: u64 = 1;
    pub const FALSE: u64 = 2;
    pub const TRUE: u64 = 3;
    /// An absent array element, or a binding in its dead zone. Programs never see it.
    pub const HOLE: u64 = 4;
    /// Cells are the words in `FIRST_CELL..NUMBER_OFFSET`.
    pub const FIRST_CELL: u64 = 8;
    pub const NUMBER_OFFSET: u64 = 1 << 48;
    /// The only NaN that may be boxed or stored in an array of [`crate::Elements::Float`].
    pub const NAN_BITS: u64 = 0x7FF8_0000_0000_0000;
}

/// How unboxed numbers spell `undefined` and holes.
pub mod sentinel {
    pub const FLOAT_UNDEFINED: u64 = 0x7FF9_0000_0000_0000;
    /// Differs from [`FLOAT_UNDEFINED`] in the last bit alone. In a register both mean `undefined`.
    pub const FLOAT_HOLE: u64 = FLOAT_UNDEFINED | 1;
    pub const INT_HOLE: i32 = i32::MIN;
    pub const INT_UNDEFINED: i32 = i32::MIN + 1;
}

/// The first eight bytes of every cell.
#[repr(C)]
pub struct Header {
    /// References held. The cell is passed to `morph_free` when this reaches zero.
    pub count: u32,
    /// The [`Kind`] in the low byte. Above it, a shape index, or flags for strings and symbols.
    pub word: u32,
}

/// The count that static cells start with. They need not be counted: one whose count runs out
/// is given this count again.
pub const IMMORTAL: u32 = 1 << 30;
pub const SHAPE_SHIFT: u32 = 8;

/// What a cell is. JavaScript objects are the kinds from `Object` on.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    String,
    Symbol,
    BigInt,
    /// Runtime-owned data with its own destructor: a hash table, a compiled pattern, a byte buffer.
    Native,
    /// Slots described by a shape, never visible to programs: a captured variable, an accessor pair.
    Record,
    Object,
    Function,
    Array,
    TypedArray,
}

/// The start of every string. A literal's code units follow it directly.
///
/// A string of one code unit below 256 is always the cell of [`symbol::UNIT_STRINGS`] for that unit,
/// so comparing with such a literal is comparing addresses.
#[repr(C)]
pub struct StringCell {
    pub header: Header,
    /// In UTF-16 code units.
    pub length: u32,
    /// Zero until computed.
    pub hash: u32,
    /// Latin-1 bytes, or UTF-16 with [`string_flag::WIDE`]. Meaningless with [`string_flag::ROPE`].
    pub units: *const u8,
}

pub mod string_flag {
    pub const WIDE: u32 = 1 << 8;
    /// Not contiguous until `morph_string_flatten` has run, which may also change `WIDE`.
    pub const ROPE: u32 = 1 << 9;
    /// The one cell with this text that serves as a property key. Every literal has it.
    pub const INTERNED: u32 = 1 << 10;
}

#[repr(C)]
pub struct SymbolCell {
    pub header: Header,
    /// A string or `undefined`. A private name's includes its `#`.
    pub description: u64,
}

/// In a symbol's header: a `#private` name. Such a property is looked up on the object alone, is
/// hidden from reflection, ignores freezing, and throws `TypeError` when read or set while absent.
pub const PRIVATE_SYMBOL: u32 = 1 << 8;

/// The uniform way to call a function: `callee, this, new.target, count, arguments`.
pub type Entry = unsafe extern "C" fn(u64, u64, u64, u32, *const u64) -> u64;

/// The start of every function. Its captures and fields follow, as its shape says.
#[repr(C)]
pub struct FunctionCell {
    pub header: Header,
    /// Null when analysis proved that nothing calls the function through it.
    pub entry: Option<Entry>,
    pub extra: *mut u8,
}

/// The start of every array and typed array. A small array's elements follow it in the same cell.
#[repr(C)]
pub struct ArrayCell {
    pub header: Header,
    /// How many elements `data` holds. A sparse array has none.
    pub dense: u32,
    /// How many elements fit at `data`. Zero for a sparse array. Those past `dense` are undefined
    /// bytes, so compiled code appends with one store and pops by lowering `dense`.
    pub capacity: u32,
    pub data: *mut u8,
    /// `length - dense`: zero unless the array is sparse.
    pub beyond: u32,
    /// How far `shift` has moved `data` into its block.
    pub front: u32,
    pub extra: *mut u8,
}

/// How an array's or typed array's elements are stored. It never changes: analysis has proved that
/// whatever is stored fits.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Elements {
    /// `i32`, with the integer [`sentinel`]s.
    Int,
    /// `f64`, with the float [`sentinel`]s.
    Float,
    /// Dynamic values. Also stands for "no elements" in the shapes of other kinds.
    Value,
    Int8,
    Uint8,
    Uint8Clamped,
    Int16,
    Uint16,
    Int32,
    Uint32,
    Float32,
    Float64,
    /// From here on, only the runtime reads and writes them.
    Float16,
    BigInt64,
    BigUint64,
}

impl Elements {
    /// The element types of typed arrays, in the order in which packages number them.
    pub const TYPED: [Self; 12] = [
        Self::Int8,
        Self::Uint8,
        Self::Uint8Clamped,
        Self::Int16,
        Self::Uint16,
        Self::Int32,
        Self::Uint32,
        Self::Float32,
        Self::Float64,
        Self::Float16,
        Self::BigInt64,
        Self::BigUint64,
    ];

    pub const fn is_encoded(self) -> bool {
        self as u8 >= Self::Float16 as u8
    }

    pub const fn size(self) -> u32 {
        match self {
            Self::Int8 | Self::Uint8 | Self::Uint8Clamped => 1,
            Self::Int16 | Self::Uint16 | Self::Float16 => 2,
            Self::Int | Self::Int32 | Self::Uint32 | Self::Float32 => 4,
            Self::Float | Self::Value | Self::Float64 | Self::BigInt64 | Self::BigUint64 => 8,
        }
    }
}

/// How one eight-byte slot is stored. Analysis has proved that whatever is stored fits.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Slot {
    /// `i64`, within the safe integers.
    Int,
    /// `f64`, with any NaN.
    Float,
    Value,
}

pub const SLOT_SIZE: u32 = 8;

/// Property attributes.
pub mod attribute {
    pub const WRITABLE: u8 = 1;
    pub const ENUMERABLE: u8 = 2;
    pub const CONFIGURABLE: u8 = 4;
    /// The slot holds an accessor pair, made by `morph_accessor_pair` or laid out statically.
    pub const ACCESSOR: u8 = 8;
    /// Only in a field's descriptor: the object is not born with the property, but this slot is where
    /// it goes once added. Until then the slot holds `undefined`.
    pub const RESERVED: u8 = 16;
    /// What assignment gives a new property.
    pub const PLAIN: u8 = WRITABLE | ENUMERABLE | CONFIGURABLE;
    /// What methods of classes and built-ins have.
    pub const METHOD: u8 = WRITABLE | CONFIGURABLE;
}

/// A `Record` cell. A static one has no meaningful shape index, and is never freed.
#[repr(C)]
pub struct AccessorPair {
    pub header: Header,
    pub getter: u64,
    pub setter: u64,
}

#[repr(C)]
pub struct FieldDescriptor {
    /// An interned string that is no array index, or a symbol. `undefined` marks a slot that is no
    /// property, such as a capture. `HOLE` as the slot's value marks a built-in that was not linked:
    /// reading it throws an error that names it.
    pub key: u64,
    pub offset: u32,
    pub slot: Slot,
    pub attributes: u8,
}

pub mod shape_flag {
    /// A function that `new` accepts.
    pub const CONSTRUCTOR: u8 = 1;
    /// A function written with `class`.
    pub const CLASS: u8 = 2;
    /// An ordinary function: the runtime makes its `prototype` when something first asks for it.
    pub const LAZY_PROTOTYPE: u8 = 4;
    pub const ASYNC: u8 = 8;
    pub const GENERATOR: u8 = 16;
    /// A built-in object that analysis took to be unchanged. Changing it throws an error saying so.
    pub const ASSUMED_CONSTANT: u8 = 32;
    /// No cell of this shape can lie on a cycle, so the collector passes it by.
    pub const ACYCLIC: u8 = 64;
    /// Only the runtime makes these.
    pub const PROXY: u8 = 128;
}

/// The layout that compiled code gives a cell at birth.
///
/// Whatever makes the description untrue (a new or deleted property, changed attributes, another
/// prototype, freezing) gives the cell another header word. Adding a property leaves the described
/// slots in place and in use, and the elements of an array too.
#[repr(C)]
pub struct ShapeDescriptor {
    /// An object or `null`. Unused when `prototype_offset` is set.
    pub prototype: u64,
    /// A function's `name`, unless a field has that key.
    pub name: u64,
    /// In order of creation.
    pub fields: *const FieldDescriptor,
    pub field_count: u32,
    /// Bytes that compiled code allocates; zero for arrays, whose size varies.
    pub size: u32,
    /// A function's `length`, unless a field has that key.
    pub arity: u32,
    /// Where each cell keeps its own counted prototype, or zero.
    pub prototype_offset: u16,
    /// Where the runtime may hang what outgrows the layout; the pointer starts null. Zero when
    /// analysis proved that the shape never changes.
    pub extra_offset: u16,
    pub kind: Kind,
    pub elements: Elements,
    pub flags: u8,
    /// Whether a [`SourceText`] follows the fields' descriptors.
    pub has_source: bool,
}

/// A function's source, in UTF-8.
#[repr(C)]
pub struct SourceText {
    pub start: *const u8,
    pub length: u64,
}

macro_rules! anchors {
    ($($(#[$doc:meta])* $variant:ident = $name:literal,)*) => {
        /// A package's value that the language itself refers to.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Anchor { $($(#[$doc])* $variant,)* }

        impl Anchor {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The `[operation.*]` that supplies it.
            pub const fn operation(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }
        }
    };
}

anchors! {
    ObjectPrototype = "object_prototype",
    FunctionPrototype = "function_prototype",
    ArrayPrototype = "array_prototype",
    StringPrototype = "string_prototype",
    NumberPrototype = "number_prototype",
    BooleanPrototype = "boolean_prototype",
    SymbolPrototype = "symbol_prototype",
    BigIntPrototype = "bigint_prototype",
    ErrorPrototype = "error_prototype",
    TypeErrorPrototype = "type_error_prototype",
    RangeErrorPrototype = "range_error_prototype",
    SyntaxErrorPrototype = "syntax_error_prototype",
    ReferenceErrorPrototype = "reference_error_prototype",
    HasInstanceSymbol = "has_instance_symbol",
    /// The method under that symbol which all functions inherit.
    HasInstance = "has_instance",
    ToStringTagSymbol = "to_string_tag_symbol",
    /// `(object, hint: "default" | "number" | "string") => primitive`.
    ToPrimitive = "to_primitive",
}

/// What a compiled program hands to `morph_start`.
#[repr(C)]
pub struct ProgramDescriptor {
    /// Indexed by the shape index in a header word.
    pub shapes: *const ShapeDescriptor,
    /// Every string literal, except those in [`symbol::UNIT_STRINGS`].
    pub literals: *const u64,
    /// Every static object: the roots of the leak check. One whose header is still zero was never
    /// initialised.
    pub statics: *const u64,
    /// Indexed by [`Anchor`].
    pub anchors: *const u64,
    pub shape_count: u32,
    pub literal_count: u32,
    pub static_count: u32,
}

/// What the REPL's package last told its host.
#[repr(C)]
pub struct SessionReport {
    /// The [`progress`] of the latest input.
    pub progress: u32,
    /// Milliseconds until there is work to do. Infinite if none is scheduled.
    pub delay: f64,
    /// UTF-8.
    pub text: *const u8,
    pub text_length: usize,
}

pub mod progress {
    pub const RUNNING: u32 = 0;
    pub const ANSWERED: u32 = 1;
    pub const FAILED: u32 = 2;
}

/// As [`symbol::STACK_LIMIT`]: every check fails, and a REPL's loops and handlers give up too.
pub const INTERRUPT: usize = usize::MAX;

/// One per named property access, zeroed at start. Its content is the runtime's business.
pub const PROPERTY_CACHE_SIZE: u32 = 32;

/// Cells up to this size come from [`symbol::FREE_LISTS`].
pub const MAX_SMALL_SIZE: u32 = 256;

/// The bytes at [`symbol::ROOM`].
pub const ROOM_SIZE: usize = 256 << 20;

/// Data that the runtime exports.
pub mod symbol {
    /// `u8`: nonzero while an exception propagates.
    pub const EXCEPTION_PENDING: &str = "morph_exception_pending";
    /// `usize`: a recursive function throws when the stack pointer is below it.
    pub const STACK_LIMIT: &str = "morph_stack_limit";
    /// Pointers indexed by `size / 8`: a free block whose first word links to the next, or null.
    pub const FREE_LISTS: &str = "morph_free_lists";
    /// `[StringCell; 256]`: the interned, immortal strings of one Latin-1 unit.
    pub const UNIT_STRINGS: &str = "morph_unit_strings";
    /// Where code and static data must lie if they are loaded beside the shared library instead of
    /// linked: the runtime knows a static cell by its lying in the runtime's own image.
    pub const ROOM: &str = "morph_room";
}
