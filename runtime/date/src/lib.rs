//! The calendar, time zones and the text of dates.
//!
//! A *time* is in milliseconds since 1970. A *wall time* is what a clock shows, read as if in UTC.
#![no_std]

extern crate alloc;

pub mod calendar;
mod parse;
pub mod text;
pub mod zone;

/// Every C symbol of this crate, re-exported flat: `runtime/signatures` checks them against the manifests.
pub mod exports {
    pub use crate::calendar::{morph_date_compose, morph_date_field};
    pub use crate::parse::morph_date_parse;
    pub use crate::text::{morph_date_install, morph_date_text};
    pub use crate::zone::{morph_date_from_wall, morph_date_to_wall};
}
