//! Small typed indices, and source positions.

/// Defines a four-byte id, printed after a prefix, that indexes an `id_arena::Arena<T, Id>`.
#[macro_export]
macro_rules! define_id {
    ($(#[$doc:meta])* $name:ident, $prefix:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub u32);

        impl $name {
            pub fn new(index: usize) -> Self {
                Self(index as u32)
            }

            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl $crate::id_arena::ArenaBehavior for $name {
            type Id = Self;

            fn new_id(_arena: u32, index: usize) -> Self {
                Self::new(index)
            }

            fn index(id: Self) -> usize {
                id.index()
            }

            fn arena_id(_id: Self) -> u32 {
                0
            }

            fn new_arena_id() -> u32 {
                0
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(out, concat!($prefix, "{}"), self.0)
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Display::fmt(self, out)
            }
        }
    };
}

define_id!(FileId, "file");

/// A range of bytes in a source file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}
