//! What the host of a REPL calls, to add pieces to a program that is already running.

use morph_abi::ProgramDescriptor;

use crate::object::shape;
use crate::{Str, Units, Value, program, string};

/// The interned string with this text, which from now on is never freed.
///
/// # Safety
/// `length` code units are readable at `units`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn morph_session_literal(units: *const u16, length: u32) -> Value {
    // SAFETY: the caller's guarantee.
    let interned = string::intern_units(Units::Wide(unsafe { program::slice(units, length) }));
    Str::of(*interned).pin();
    *interned
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_session_next_shape() -> u32 {
    shape::count()
}

/// Adds the shapes of a piece that was compiled for the present `morph_session_next_shape`.
///
/// # Safety
/// The descriptor with all that it points to outlives the run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn morph_session_extend(piece: *const ProgramDescriptor) {
    // SAFETY: the caller's guarantee.
    shape::extend(unsafe { program::slice((*piece).shapes, (*piece).shape_count) });
}
