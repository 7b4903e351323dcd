//! The operators, for any operands.

use core::cmp::Ordering;

use morph_abi::Anchor;

use crate::convert::{Hint, to_number, to_numeric, to_primitive, truthy};
use crate::error::throw_type_error;
use crate::number::{self, to_int32};
use crate::object::access::get_keyed;
use crate::object::key::Key;
use crate::object::lookup::{Location, lookup};
use crate::object::proxy;
use crate::{Owned, Result, Unpacked, Value, bigint, function, literal, object, program, string};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Negate,
    BitNot,
    Increment,
    Decrement,
}

#[inline(always)]
fn calculate(operator: Binary, left: f64, right: f64) -> f64 {
    match operator {
        Binary::Add => left + right,
        Binary::Subtract => left - right,
        Binary::Multiply => left * right,
        Binary::Divide => left / right,
        Binary::Remainder => number::remainder(left, right),
        Binary::Power => number::power(left, right),
        Binary::BitAnd => (to_int32(left) & to_int32(right)).into(),
        Binary::BitOr => (to_int32(left) | to_int32(right)).into(),
        Binary::BitXor => (to_int32(left) ^ to_int32(right)).into(),
        Binary::ShiftLeft => to_int32(left).wrapping_shl(to_int32(right) as u32).into(),
        Binary::ShiftRight => to_int32(left).wrapping_shr(to_int32(right) as u32).into(),
        Binary::ShiftRightUnsigned => {
            (to_int32(left) as u32).wrapping_shr(to_int32(right) as u32).into()
        }
    }
}

/// An operator on numbers and BigInts. `Add` here never joins strings.
#[inline(always)]
pub fn arithmetic(operator: Binary, left: Value, right: Value) -> Result<Owned> {
    match (left.as_number(), right.as_number()) {
        (Some(left), Some(right)) => Ok(Owned::number(calculate(operator, left, right))),
        _ => convert_and_calculate(operator, left, right),
    }
}

#[inline(never)]
fn convert_and_calculate(operator: Binary, left: Value, right: Value) -> Result<Owned> {
    if left.is_bigint() && right.is_bigint() {
        return bigint::binary(operator, left, right);
    }
    let (left, right) = (to_numeric(left)?, to_numeric(right)?);
    match (left.as_number(), right.as_number()) {
        (Some(left), Some(right)) => Ok(Owned::number(calculate(operator, left, right))),
        (None, None) => bigint::binary(operator, *left, *right),
        _ => {
            Err(throw_type_error(&[&"Cannot mix BigInt and other types, use explicit conversions"]))
        }
    }
}

#[inline]
pub fn add(left: Value, right: Value) -> Result<Owned> {
    match (left.as_number(), right.as_number()) {
        (Some(left), Some(right)) => Ok(Owned::number(left + right)),
        _ => add_others(left, right),
    }
}

#[inline(never)]
fn add_others(left: Value, right: Value) -> Result<Owned> {
    if left.is_object() || right.is_object() {
        let left = to_primitive(left, Hint::Default)?;
        return add_others(*left, *to_primitive(right, Hint::Default)?);
    }
    match (left.as_string(), right.as_string()) {
        (Some(left), Some(right)) => string::concat(left, right),
        (None, None) => convert_and_calculate(Binary::Add, left, right),
        _ => string::concat_all(&[left, right]),
    }
}

#[inline(always)]
pub fn unary(operator: Unary, operand: Value) -> Result<Owned> {
    let number = match operand.as_number() {
        Some(number) => number,
        None => {
            let numeric = to_numeric(operand)?;
            let Some(number) = numeric.as_number() else {
                return Ok(bigint::unary(operator, *numeric));
            };
            number
        }
    };
    Ok(Owned::number(match operator {
        Unary::Negate => -number,
        Unary::BitNot => (!to_int32(number)).into(),
        Unary::Increment => number + 1.0,
        Unary::Decrement => number - 1.0,
    }))
}

/// The order that `<` and its kin test: `None` where all four are false.
#[inline]
pub fn compare(left: Value, right: Value) -> Result<Option<Ordering>> {
    match (left.as_number(), right.as_number()) {
        (Some(left), Some(right)) => Ok(left.partial_cmp(&right)),
        _ => compare_others(left, right),
    }
}

#[inline(never)]
fn compare_others(left: Value, right: Value) -> Result<Option<Ordering>> {
    if let (Some(left), Some(right)) = (left.as_string(), right.as_string()) {
        return Ok(Some(left.compare(right)));
    }
    if left.is_object() || right.is_object() {
        let left = to_primitive(left, Hint::Number)?;
        return compare(*left, *to_primitive(right, Hint::Number)?);
    }
    if left.is_bigint() {
        bigint::compare(left, right)
    } else if right.is_bigint() {
        Ok(bigint::compare(right, left)?.map(Ordering::reverse))
    } else {
        Ok(to_number(left)?.partial_cmp(&to_number(right)?))
    }
}

#[inline]
pub fn strict_equal(left: Value, right: Value) -> bool {
    if let Some(number) = left.as_number() {
        return Some(number) == right.as_number();
    }
    if left == right {
        return true;
    }
    match (left.unpack(), right.unpack()) {
        (Unpacked::String(left), Unpacked::String(right)) => left.equals(right),
        (Unpacked::BigInt, Unpacked::BigInt) => bigint::equals(left, right),
        _ => false,
    }
}

/// `Object.is`.
#[inline]
pub fn same_value(left: Value, right: Value) -> bool {
    left == right || (!left.is_number() && strict_equal(left, right))
}

/// How `Map`, `Set` and `includes` compare.
#[inline]
pub fn same_value_zero(left: Value, right: Value) -> bool {
    left == right || strict_equal(left, right)
}

pub fn loose_equal(left: Value, right: Value) -> Result<bool> {
    if left.is_nullish() || right.is_nullish() {
        return Ok(left.is_nullish() && right.is_nullish());
    }
    match (left.unpack(), right.unpack()) {
        (Unpacked::Object, Unpacked::Object) => Ok(left == right),
        (Unpacked::Object, _) => loose_equal(*to_primitive(left, Hint::Default)?, right),
        (_, Unpacked::Object) => loose_equal(left, *to_primitive(right, Hint::Default)?),
        (Unpacked::Symbol, _) | (_, Unpacked::Symbol) => Ok(left == right),
        (Unpacked::String(left), Unpacked::String(right)) => Ok(left.equals(right)),
        _ => Ok(compare(left, right)? == Some(Ordering::Equal)),
    }
}

/// An interned string that lasts for the run.
pub fn type_of(value: Value) -> Value {
    match value.unpack() {
        Unpacked::Undefined => literal!("undefined"),
        Unpacked::Bool(_) => literal!("boolean"),
        Unpacked::Number(_) => literal!("number"),
        Unpacked::String(_) => literal!("string"),
        Unpacked::Symbol => literal!("symbol"),
        Unpacked::BigInt => literal!("bigint"),
        Unpacked::Object if value.is_function() => literal!("function"),
        Unpacked::Null | Unpacked::Object => literal!("object"),
    }
}

pub fn instance_of(value: Value, class: Value) -> Result<bool> {
    if !class.is_object() {
        return Err(throw_type_error(&[&"Right-hand side of 'instanceof' is not an object"]));
    }
    let has_instance = program::anchor(Anchor::HasInstanceSymbol);
    if has_instance.is_symbol() {
        let method = get_keyed(class, Key::named(has_instance), class)?;
        if *method == program::anchor(Anchor::HasInstance) && class.is_function() {
            return ordinary_instance_of(value, class);
        }
        if !method.is_nullish() {
            return Ok(truthy(*function::call(*method, class, &[value])?));
        }
    }
    if !class.is_function() {
        return Err(throw_type_error(&[&"Right-hand side of 'instanceof' is not callable"]));
    }
    ordinary_instance_of(value, class)
}

fn ordinary_instance_of(value: Value, class: Value) -> Result<bool> {
    if !value.is_object() {
        return Ok(false);
    }
    let key = Key::named(literal!("prototype"));
    let prototype = match lookup(class, key) {
        Some(own) if matches!(own.location, Location::UnmadePrototype) => return Ok(false),
        Some(own) => own.read(class, key, class)?,
        None => get_keyed(class, key, class)?,
    };
    if !prototype.is_object() {
        if let Some(target) = object::private_slot(class, "#[[BoundTargetFunction]]") {
            program::check_stack()?;
            return instance_of(value, target);
        }
        return Err(throw_type_error(&[
            &"Function has non-object prototype '",
            &*prototype,
            &"' in instanceof check",
        ]));
    }
    if object::inherits_from(value, *prototype) {
        return Ok(true);
    }
    let ask = |found| proxy::ask(proxy::Operation::InheritsFrom, found, *prototype);
    proxy::at_end_of_chain(value).map_or(Ok(false), ask)
}

macro_rules! export_arithmetic {
    ($($name:ident = $operator:ident,)*) => {$(
        #[unsafe(no_mangle)]
        pub extern "C" fn $name(left: Value, right: Value) -> Owned {
            arithmetic(Binary::$operator, left, right).unwrap_or_default()
        }
    )*};
}

export_arithmetic! {
    morph_subtract = Subtract,
    morph_multiply = Multiply,
    morph_divide = Divide,
    morph_remainder = Remainder,
    morph_power = Power,
    morph_bit_and = BitAnd,
    morph_bit_or = BitOr,
    morph_bit_xor = BitXor,
    morph_shift_left = ShiftLeft,
    morph_shift_right = ShiftRight,
    morph_shift_right_unsigned = ShiftRightUnsigned,
}

macro_rules! export_unary {
    ($($name:ident = $operator:ident,)*) => {$(
        #[unsafe(no_mangle)]
        pub extern "C" fn $name(operand: Value) -> Owned {
            unary(Unary::$operator, operand).unwrap_or_default()
        }
    )*};
}

export_unary! {
    morph_negate = Negate,
    morph_bit_not = BitNot,
    morph_increment = Increment,
    morph_decrement = Decrement,
}

macro_rules! export_comparisons {
    ($($name:ident = $test:ident,)*) => {$(
        #[unsafe(no_mangle)]
        pub extern "C" fn $name(left: Value, right: Value) -> bool {
            compare(left, right).unwrap_or_default().is_some_and(Ordering::$test)
        }
    )*};
}

export_comparisons! {
    morph_less = is_lt,
    morph_less_or_equal = is_le,
    morph_greater = is_gt,
    morph_greater_or_equal = is_ge,
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_add(left: Value, right: Value) -> Owned {
    add(left, right).unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_strict_equal(left: Value, right: Value) -> bool {
    strict_equal(left, right)
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_loose_equal(left: Value, right: Value) -> bool {
    loose_equal(left, right).unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_type_of(value: Value) -> Owned {
    type_of(value).owned()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_instance_of(value: Value, class: Value) -> bool {
    instance_of(value, class).unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_ordinary_instance_of(value: Value, class: Value) -> bool {
    class.is_function() && ordinary_instance_of(value, class).unwrap_or_default()
}
