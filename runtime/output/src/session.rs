//! What the REPL's package tells its host.

use alloc::string::String;
use core::ptr::null;

use morph_abi::SessionReport;
use morph_core::{Global, Owned, Str, Value, string};
use morph_inspect::Inspector;

use crate::stream;

#[unsafe(export_name = "morph_session_last_report")]
static REPORT: Global<SessionReport> =
    Global::new(SessionReport { progress: 0, delay: 0.0, text: null(), text_length: 0 });
static TEXT: Global<String> = Global::new(String::new());

/// The host is about to print or to wait, so this also flushes.
#[unsafe(no_mangle)]
pub extern "C" fn morph_session_report(progress: u32, delay: f64, text: Str) {
    let letters = char::decode_utf16(text.units().iter());
    TEXT.set(letters.map(|letter| letter.unwrap_or(char::REPLACEMENT_CHARACTER)).collect());
    let text = TEXT.borrow_mut();
    REPORT.set(SessionReport { progress, delay, text: text.as_ptr(), text_length: text.len() });
    stream::flush();
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_session_describe_uncaught(exception: Value) -> Owned {
    let shown = Inspector::for_uncaught().show(exception);
    shown.map(|text| string::from_units(text.units())).unwrap_or_default()
}
