//! Hash tables, reflection on objects, and bulk work on arrays and typed arrays.
#![no_std]

extern crate alloc;

mod array;
mod encoded;
mod reflection;
mod symbol;
mod table;
mod view;
mod weak;

pub use table::Table;

/// Every C symbol of this crate, re-exported flat: `runtime/signatures` checks them against the manifests.
pub mod exports {
    pub use crate::array::*;
    pub use crate::encoded::morph_view_install_codec;
    pub use crate::reflection::*;
    pub use crate::symbol::*;
    pub use crate::table::symbols::*;
    pub use crate::view::*;
    pub use crate::weak::*;
}
