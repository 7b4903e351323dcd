use std::cmp::Ordering;

use morph_core::exports::{morph_bigint_from, morph_bigint_literal, morph_bigint_wrap};
use morph_core::operators::{Binary, add, arithmetic, compare, loose_equal, strict_equal};
use morph_core::{Owned, Str, Thrown, Value, number, testing};

use crate::{number, string, text, thrown};

fn bigint(digits: &str) -> Owned {
    morph_bigint_from(*string(digits))
}

#[test]
fn number_operations_keep_their_edge_cases() {
    let wrapped = [-1.9, 4294967297.0, 1e20, -1e20, f64::NAN, f64::INFINITY].map(number::to_int32);
    assert_eq!(wrapped, [-1, 1, 1661992960, -1661992960, 0, 0]);
    assert_eq!(number::remainder(-4.0, 2.0).to_bits(), (-0.0f64).to_bits());
    assert_eq!([number::remainder(-7.0, -4.0), number::remainder(5.5, 2.0)], [-3.0, 1.5]);
    assert!(number::remainder(1.0, 0.0).is_nan() && number::power(1.0, f64::INFINITY).is_nan());
}

#[test]
fn primitives_are_coerced() {
    let _runtime = testing::enter();
    assert_eq!(text(*add(Value::NULL, Value::TRUE).unwrap()), "1");
    assert_eq!(text(*add(Value::UNDEFINED, *string("!")).unwrap()), "undefined!");
    assert_eq!(compare(*string("10"), *string("9")), Ok(Some(Ordering::Less)));
    assert_eq!(compare(*string("10"), number(9)), Ok(Some(Ordering::Greater)));
    assert_eq!(loose_equal(*string(""), Value::FALSE), Ok(true));
    assert_eq!(loose_equal(Value::NULL, number(0)), Ok(false));
    assert!(
        strict_equal(number(0), number(-0.0)) && !strict_equal(number(f64::NAN), number(f64::NAN))
    );
}

#[test]
fn bigints_calculate_exactly() {
    let runtime = testing::enter();
    let cases = [
        (Binary::Power, "2", "100", "1267650600228229401496703205376"),
        (Binary::Power, "-1", "99999999999999999999999", "-1"),
        (Binary::Divide, "-7", "2", "-3"),
        (Binary::Remainder, "-7", "2", "-1"),
        (Binary::ShiftRight, "-7", "1", "-4"),
        (Binary::ShiftRight, "-8", "99999999999999999999999", "-1"),
        (Binary::ShiftLeft, "7", "-1", "3"),
        (Binary::ShiftRight, "7", "-1", "14"),
        (Binary::BitAnd, "-2", "0xff", "254"),
    ];
    for (operator, left, right, expected) in cases {
        assert_eq!(text(*arithmetic(operator, *bigint(left), *bigint(right)).unwrap()), expected);
    }
    assert_eq!(text(*morph_bigint_wrap(8.0, *bigint("128"), true)), "-128");
    assert_eq!(text(*morph_bigint_wrap(64.0, *bigint("-1"), false)), u64::MAX.to_string());
    assert_eq!(text(*morph_bigint_from(number(-1e21))), "-1000000000000000000000");
    assert!(strict_equal(*morph_bigint_literal(Str::of(*string("12"))), *bigint(" 12 ")));
    assert_eq!(compare(*bigint("-1"), number(-1.5)), Ok(Some(Ordering::Greater)));
    assert_eq!(
        thrown(add(*bigint("1"), number(1))),
        "TypeError: Cannot mix BigInt and other types, use explicit conversions"
    );
    bigint("1_0");
    assert_eq!(thrown::<()>(Err(Thrown)), "SyntaxError: Cannot convert 1_0 to a BigInt");
    assert_eq!(runtime.leaks(), 0);
}
