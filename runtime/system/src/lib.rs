//! Files, the machine, and the errors of system calls.
#![no_std]

mod errno;

/// Every C symbol of this crate, flat.
pub mod exports {
    pub use crate::errno::{morph_errno_message, morph_errno_name};
}
