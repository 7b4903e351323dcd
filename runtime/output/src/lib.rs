//! The console, JSON, standard output and the process.
#![no_std]

extern crate alloc;

mod console;
mod host;
mod json;
mod process;
mod session;
mod stream;
mod system;

pub use stream::{flush, prepare_signals};

/// Every C symbol of this crate, re-exported flat: `runtime/signatures` checks them against the manifests.
pub mod exports {
    pub use crate::console::{
        morph_console_group, morph_console_line, morph_console_list, morph_console_text,
    };
    pub use crate::host::*;
    pub use crate::json::parse::morph_json_parse;
    pub use crate::json::quote::morph_json_quote;
    pub use crate::json::stringify::morph_json_stringify;
    pub use crate::process::{
        morph_finish, morph_process_arguments, morph_process_before_finish,
        morph_process_environment, morph_process_exit, morph_process_rethrow,
        morph_process_set_status, morph_stream_is_broken, morph_stream_is_terminal,
        morph_stream_write,
    };
    pub use crate::session::{morph_session_describe_uncaught, morph_session_report};
    pub use crate::system::*;
    pub use morph_inspect::exports::*;
}
