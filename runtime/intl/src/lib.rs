//! Collation, normalisation, and numbers and dates in a locale's format.
//!
//! Collation, normalisation, plurals and lists are icu4x's. The formats cover the common locales
//! and options, and throw for the others.
#![no_std]

extern crate alloc;

mod collation;
mod date_format;
mod date_parts;
mod decimal;
mod grammar;
mod number_format;
mod number_locale;
mod options;
mod parts;
mod segmentation;

/// Every C symbol of this crate, re-exported flat: `runtime/signatures` checks them against the manifests.
pub mod exports {
    pub use crate::collation::*;
    pub use crate::date_format::{
        morph_date_format, morph_date_format_new, morph_date_format_parts,
        morph_date_format_settings,
    };
    pub use crate::grammar::*;
    pub use crate::number_format::{
        morph_number_format, morph_number_format_new, morph_number_format_parts,
    };
    pub use crate::segmentation::*;
}
