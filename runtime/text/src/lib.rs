//! The built-ins that work on strings, numbers and patterns.
#![no_std]

extern crate alloc;

mod math;
mod numerals;
mod regexp;
mod string;

/// Every C symbol of this crate, re-exported flat: `runtime/signatures` checks them against the manifests.
pub mod exports {
    pub use crate::math::{
        morph_math_acos, morph_math_acosh, morph_math_asin, morph_math_asinh, morph_math_atan,
        morph_math_atan2, morph_math_atanh, morph_math_cbrt, morph_math_cos, morph_math_cosh,
        morph_math_exp, morph_math_expm1, morph_math_f16round, morph_math_log, morph_math_log1p,
        morph_math_log2, morph_math_log10, morph_math_random, morph_math_sin, morph_math_sinh,
        morph_math_tan, morph_math_tanh,
    };
    pub use crate::numerals::decimal::{
        morph_number_to_exponential, morph_number_to_fixed, morph_number_to_precision,
    };
    pub use crate::numerals::parse::{morph_parse_float, morph_parse_int};
    pub use crate::numerals::radix::morph_number_to_radix;
    pub use crate::regexp::escape::{morph_regexp_escape, morph_regexp_printable_source};
    pub use crate::regexp::matches::{
        morph_matches_count, morph_matches_end, morph_matches_group, morph_matches_name,
        morph_matches_named_groups, morph_matches_numbered_groups, morph_matches_put,
        morph_matches_replace, morph_matches_replaced, morph_matches_start, morph_matches_texts,
        morph_regexp_find, morph_regexp_find_end,
    };
    pub use crate::regexp::pattern::{morph_regexp_compile, morph_regexp_flags};
    pub use crate::string::case::{morph_text_to_lower_case, morph_text_to_upper_case};
    pub use crate::string::replace::morph_text_replace;
    pub use crate::string::search::{
        morph_text_has_at, morph_text_index_of, morph_text_last_index_of, morph_text_split,
    };
    pub use crate::string::uri::*;
    pub use crate::string::{
        morph_text_from_code_point, morph_text_is_well_formed, morph_text_pad, morph_text_repeat,
        morph_text_slice, morph_text_to_well_formed, morph_text_trim,
    };
}
