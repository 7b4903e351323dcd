//! Collation, normalisation, and numbers and dates in a locale's format.
//!
//! Collation and normalisation are icu4x's. The formats cover the common locales and options, and
//! throw for the others.
#![no_std]

extern crate alloc;

mod collation;
mod date_format;
mod date_parts;
mod decimal;
mod number_format;
mod number_locale;
mod options;
mod segmentation;

/// Every C symbol of this crate, re-exported flat: `runtime/signatures` checks them against the manifests.
pub mod exports {
    pub use crate::collation::*;
    pub use crate::date_format::{
        morph_date_format, morph_date_format_new, morph_date_format_parts,
        morph_date_format_settings,
    };
    pub use crate::number_format::{morph_number_format, morph_number_format_new};
    pub use crate::segmentation::*;
}
