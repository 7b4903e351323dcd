//! The C++ types that values have.

use morph_mir::{Class, LayoutId, Stored, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ty {
    Void,
    Bool,
    Int32,
    Uint32,
    Int64,
    Double,
    Pointer,
    Pack(usize),
    /// `undefined`, `null` or a hole, which converts to any of the next two.
    Constant,
    /// `T*`, or `Value` without a layout.
    Borrowed(Option<LayoutId>),
    /// `Shared<T>` or `Unique<T>`, or `Any` without a layout.
    Owned(Option<LayoutId>),
    /// A cell that lies in a frame.
    Struct(LayoutId),
}

pub fn layout_of(class: Class) -> Option<LayoutId> {
    if let Class::Cell(layout) = class { Some(layout) } else { None }
}

impl Ty {
    pub fn of(ty: Type, class: Class, is_owned: bool) -> Self {
        match ty {
            Type::Void => Self::Void,
            Type::Bool => Self::Bool,
            Type::I32 => Self::Int32,
            Type::I64 if class == Class::Small => Self::Int32,
            Type::I64 => Self::Int64,
            Type::F64 => Self::Double,
            Type::Pointer => Self::Pointer,
            Type::Value(_) if is_owned => Self::Owned(layout_of(class)),
            Type::Value(_) => Self::Borrowed(layout_of(class)),
        }
    }

    /// What reading a slot gives. The narrow types are promoted.
    pub fn of_slot(stored: Stored, class: Class) -> Self {
        match stored {
            Stored::I8 | Stored::U8 | Stored::I16 | Stored::U16 | Stored::I32 => Self::Int32,
            Stored::I64 => Self::Int64,
            Stored::F32 | Stored::F64 => Self::Double,
            Stored::Pointer => Self::Pointer,
            Stored::Value => Self::Owned(layout_of(class)),
        }
    }

    pub fn layout(self) -> Option<LayoutId> {
        match self {
            Self::Borrowed(layout) | Self::Owned(layout) => layout,
            Self::Struct(layout) => Some(layout),
            _ => None,
        }
    }

    pub fn is_scalar(self) -> bool {
        matches!(self, Self::Bool | Self::Int32 | Self::Uint32 | Self::Int64 | Self::Double)
    }

    pub fn is_owned(self) -> bool {
        matches!(self, Self::Owned(_))
    }

    /// What follows a name to give it a zero.
    pub fn zero(self) -> &'static str {
        match self {
            Self::Bool => " = false",
            Self::Int32 | Self::Uint32 | Self::Int64 | Self::Double => " = 0",
            Self::Pointer | Self::Borrowed(Some(_)) => " = nullptr",
            _ => "",
        }
    }
}
