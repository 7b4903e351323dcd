//! Every C symbol of this crate, flat.

pub use crate::array::routines::{
    morph_array_append, morph_array_append_number, morph_array_append_range,
    morph_array_from_values, morph_array_load, morph_array_load_number, morph_array_remove_last,
    morph_array_store_number,
};
pub use crate::bigint::arithmetic::{morph_bigint_from, morph_bigint_literal, morph_bigint_wrap};
pub use crate::bigint::morph_bigint_to_string;
pub use crate::convert::{
    morph_to_key, morph_to_number, morph_to_numeric, morph_to_string, morph_truthy,
};
pub use crate::cycles::morph_enable_cycle_collector;
pub use crate::error::{
    morph_catch, morph_throw, morph_throw_not_callable, morph_throw_nullish_access,
    morph_throw_range_error, morph_throw_reference_error, morph_throw_stack_overflow,
    morph_throw_type_error, morph_throw_uninitialized,
};
pub use crate::function::{
    morph_call, morph_call_spread, morph_construct, morph_construct_spread, morph_create_this,
    morph_function_text,
};
pub use crate::heap::morph_allocate;
pub use crate::leaks::morph_check_leaks;
pub use crate::number::{
    morph_float_power, morph_float_remainder, morph_float_to_int32, morph_number_to_string,
};
pub use crate::object::access::{
    morph_delete, morph_get, morph_get_own, morph_get_super, morph_has, morph_has_own, morph_set,
};
pub use crate::object::cache::{morph_get_named, morph_set_named};
pub use crate::object::copy::morph_copy_properties;
pub use crate::object::define::{morph_accessor_pair, morph_define, morph_define_accessor};
pub use crate::object::prototype::{morph_get_prototype, morph_set_prototype};
pub use crate::object::proxy::{
    morph_is_proxy, morph_proxy_handler, morph_proxy_new, morph_proxy_revoke, morph_proxy_target,
};
pub use crate::object::refusal::morph_was_refused;
pub use crate::object::shape::morph_birth_word;
pub use crate::operators::{
    morph_add, morph_bit_and, morph_bit_not, morph_bit_or, morph_bit_xor, morph_decrement,
    morph_divide, morph_greater, morph_greater_or_equal, morph_increment, morph_instance_of,
    morph_less, morph_less_or_equal, morph_loose_equal, morph_multiply, morph_negate,
    morph_ordinary_instance_of, morph_power, morph_remainder, morph_shift_left, morph_shift_right,
    morph_shift_right_unsigned, morph_strict_equal, morph_subtract, morph_type_of,
};
pub use crate::program::morph_start;
pub use crate::release::{morph_duplicate, morph_free, morph_release, morph_retain};
pub use crate::session::{morph_session_extend, morph_session_literal, morph_session_next_shape};
pub use crate::string::concat::{
    morph_string_append, morph_string_append_all, morph_string_concat, morph_string_concat_all,
};
pub use crate::string::{
    morph_string_compare, morph_string_equal, morph_string_flatten, morph_string_from_unit,
};
pub use crate::typed_array::morph_typed_array_new;
