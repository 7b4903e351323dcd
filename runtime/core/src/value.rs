//! Dynamic values, borrowed and owned.

use core::mem::ManuallyDrop;
use core::ops::Deref;

use morph_abi::{Header, IMMORTAL, Kind, value};

use crate::release::morph_free;
use crate::state::Pointer;
use crate::{Array, Str};

/// A borrowed value. `==` compares words: identity for cells, bits for numbers.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Value(u64);

/// A value that holds one count. The default is `undefined`.
#[repr(transparent)]
#[derive(Debug, Default)]
pub struct Owned(Value);

/// A value taken apart for matching. The hole reads as `Undefined`.
#[derive(Clone, Copy)]
pub enum Unpacked {
    Undefined,
    Null,
    Bool(bool),
    Number(f64),
    String(Str),
    Symbol,
    BigInt,
    /// Any other cell.
    Object,
}

impl Value {
    pub const UNDEFINED: Self = Self(value::UNDEFINED);
    pub const NULL: Self = Self(value::NULL);
    pub const FALSE: Self = Self(value::FALSE);
    pub const TRUE: Self = Self(value::TRUE);
    pub const HOLE: Self = Self(value::HOLE);

    #[inline]
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    #[inline]
    pub const fn bits(self) -> u64 {
        self.0
    }

    #[inline]
    pub const fn number(number: f64) -> Self {
        let bits = if number.is_nan() { value::NAN_BITS } else { number.to_bits() };
        Self(bits + value::NUMBER_OFFSET)
    }

    #[inline]
    pub const fn boolean(truth: bool) -> Self {
        Self(value::FALSE + truth as u64)
    }

    #[inline]
    pub(crate) fn from_cell<T>(cell: *mut T) -> Self {
        Self(cell as u64)
    }

    /// Views a cell whose kind the caller has established.
    #[inline]
    pub(crate) fn cell<T>(self) -> Pointer<T> {
        self.at(0)
    }

    /// Views what a cell's layout has at this offset.
    #[inline]
    pub(crate) fn at<T>(self, offset: u32) -> Pointer<T> {
        Pointer::new((self.0 + u64::from(offset)) as *mut T)
    }

    #[inline]
    pub(crate) fn header(self) -> Pointer<Header> {
        self.cell()
    }

    /// The header word of a cell. Objects that share it have the same layout.
    #[inline]
    pub fn word(self) -> u32 {
        debug_assert!(self.is_cell());
        self.header().word
    }

    /// How many references a cell has.
    #[inline]
    pub fn count(self) -> u32 {
        debug_assert!(self.is_cell());
        self.header().count
    }

    /// Whether a cell lives outside the heap.
    #[inline]
    pub(crate) fn is_immortal(self) -> bool {
        self.count() >= IMMORTAL / 2
    }

    #[inline]
    pub const fn is_cell(self) -> bool {
        self.0.wrapping_sub(value::FIRST_CELL) < value::NUMBER_OFFSET - value::FIRST_CELL
    }

    #[inline]
    pub fn kind(self) -> Option<Kind> {
        // SAFETY: the low byte of every header word is a `Kind`.
        self.is_cell().then(|| unsafe { core::mem::transmute::<u8, Kind>(self.word() as u8) })
    }

    #[inline]
    fn is(self, kind: Kind) -> bool {
        self.is_cell() && self.word() as u8 == kind as u8
    }

    #[inline]
    pub const fn is_undefined(self) -> bool {
        self.0 == value::UNDEFINED
    }

    #[inline]
    pub const fn is_null(self) -> bool {
        self.0 == value::NULL
    }

    #[inline]
    pub const fn is_nullish(self) -> bool {
        self.0 <= value::NULL
    }

    #[inline]
    pub const fn is_hole(self) -> bool {
        self.0 == value::HOLE
    }

    #[inline]
    pub const fn is_boolean(self) -> bool {
        self.0 | 1 == value::TRUE
    }

    #[inline]
    pub const fn is_number(self) -> bool {
        self.0 >= value::NUMBER_OFFSET
    }

    #[inline]
    pub fn is_string(self) -> bool {
        self.is(Kind::String)
    }

    #[inline]
    pub fn is_symbol(self) -> bool {
        self.is(Kind::Symbol)
    }

    #[inline]
    pub fn is_bigint(self) -> bool {
        self.is(Kind::BigInt)
    }

    /// Any object, functions included.
    #[inline]
    pub fn is_object(self) -> bool {
        self.is_cell() && self.word() as u8 >= Kind::Object as u8
    }

    #[inline]
    pub fn is_function(self) -> bool {
        self.is(Kind::Function)
    }

    #[inline]
    pub fn is_array(self) -> bool {
        self.is(Kind::Array)
    }

    #[inline]
    pub fn is_typed_array(self) -> bool {
        self.is(Kind::TypedArray)
    }

    #[inline]
    pub const fn as_number(self) -> Option<f64> {
        if self.is_number() { Some(f64::from_bits(self.0 - value::NUMBER_OFFSET)) } else { None }
    }

    #[inline]
    pub fn as_string(self) -> Option<Str> {
        self.is_string().then(|| Str::of(self))
    }

    /// A true array.
    #[inline]
    pub fn as_array(self) -> Option<Array> {
        self.is_array().then(|| Array::of(self))
    }

    #[inline]
    pub fn unpack(self) -> Unpacked {
        if let Some(number) = self.as_number() {
            return Unpacked::Number(number);
        }
        match self.kind() {
            Some(Kind::String) => Unpacked::String(Str::of(self)),
            Some(Kind::Symbol) => Unpacked::Symbol,
            Some(Kind::BigInt) => Unpacked::BigInt,
            Some(_) => Unpacked::Object,
            None if self.is_boolean() => Unpacked::Bool(self == Self::TRUE),
            None if self.is_null() => Unpacked::Null,
            None => Unpacked::Undefined,
        }
    }

    /// `undefined` for the hole.
    #[inline]
    pub const fn filled(self) -> Self {
        if self.is_hole() { Self::UNDEFINED } else { self }
    }

    /// Takes a count.
    #[inline]
    pub fn owned(self) -> Owned {
        if self.is_cell() {
            self.header().count += 1;
        }
        Owned(self)
    }
}

impl Owned {
    pub const UNDEFINED: Self = Self(Value::UNDEFINED);

    /// Takes over a count that the caller holds.
    #[inline]
    pub const fn adopt(value: Value) -> Self {
        Self(value)
    }

    /// Hands the count to the caller.
    #[inline]
    pub fn into_raw(self) -> Value {
        ManuallyDrop::new(self).0
    }

    #[inline]
    pub const fn value(&self) -> Value {
        self.0
    }

    #[inline]
    pub const fn number(number: f64) -> Self {
        Self(Value::number(number))
    }

    #[inline]
    pub const fn boolean(truth: bool) -> Self {
        Self(Value::boolean(truth))
    }
}

impl Deref for Owned {
    type Target = Value;

    #[inline]
    fn deref(&self) -> &Value {
        &self.0
    }
}

impl Clone for Owned {
    #[inline]
    fn clone(&self) -> Self {
        self.0.owned()
    }
}

impl Drop for Owned {
    #[inline]
    fn drop(&mut self) {
        if self.0.is_cell() {
            let mut header = self.0.header();
            header.count -= 1;
            if header.count == 0 {
                morph_free(self.0);
            }
        }
    }
}
