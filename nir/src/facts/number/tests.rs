//! Each rule must hold the true result for all members of its operands.

use super::Number;

const SAMPLES: [f64; 19] = [
    f64::NEG_INFINITY,
    -1e300,
    -4294967297.0,
    -2147483648.0,
    -7.0,
    -1.0,
    -0.5,
    -1e-300,
    -0.0,
    0.0,
    1e-300,
    0.5,
    1.0,
    31.0,
    2147483647.0,
    4294967295.0,
    1e300,
    f64::INFINITY,
    f64::NAN,
];

fn holds(set: Number, value: f64) -> bool {
    set.join(Number::exactly(value)) == set
}

/// Every set that two samples span, with the samples in it.
fn sets() -> Vec<(Number, Vec<f64>)> {
    let mut sets = Vec::new();
    for (index, &first) in SAMPLES.iter().enumerate() {
        for &second in &SAMPLES[index..] {
            let set = Number::exactly(first).join(Number::exactly(second));
            sets.push((set, SAMPLES.into_iter().filter(|&sample| holds(set, sample)).collect()));
        }
    }
    sets
}

fn int32(value: f64) -> i32 {
    if value.is_finite() { (value.trunc() % 4294967296.0) as i64 as i32 } else { 0 }
}

fn check(name: &str, rule: fn(Number, Number) -> Number, truth: fn(f64, f64) -> f64) {
    let sets = sets();
    for (left, left_members) in &sets {
        for (right, right_members) in &sets {
            let result = rule(*left, *right);
            for &x in left_members {
                for &y in right_members {
                    assert!(
                        holds(result, truth(x, y)),
                        "{name}({x:?}, {y:?}): {left}, {right} gave {result}"
                    );
                }
            }
        }
    }
}

#[test]
fn arithmetic_is_sound() {
    check("plus", Number::plus, |x, y| x + y);
    check("minus", Number::minus, |x, y| x - y);
    check("times", Number::times, |x, y| x * y);
    check("divided", Number::divided_by, |x, y| x / y);
    check("remainder", Number::remainder, |x, y| x % y);
}

#[test]
fn bit_operations_are_sound() {
    check("and", Number::bit_and, |x, y| f64::from(int32(x) & int32(y)));
    check("or", Number::bit_merge, |x, y| f64::from(int32(x) | int32(y)));
    check("xor", Number::bit_merge, |x, y| f64::from(int32(x) ^ int32(y)));
    check("left", Number::shifted_left, |x, y| f64::from(int32(x) << (int32(y) & 31)));
    check(
        "right",
        |x, y| x.shifted_right(y, Number::INT32),
        |x, y| f64::from(int32(x) >> (int32(y) & 31)),
    );
    check(
        "unsigned",
        |x, y| x.shifted_right(y, Number::UINT32),
        |x, y| f64::from(int32(x) as u32 >> (int32(y) & 31)),
    );
}

#[test]
fn functions_of_one_number_are_sound() {
    check("negated", |x, _| x.negated(), |x, _| -x);
    check("floor", |x, _| x.rounded(f64::floor), |x, _| x.floor());
    check("ceil", |x, _| x.rounded(f64::ceil), |x, _| x.ceil());
    check("trunc", |x, _| x.rounded(f64::trunc), |x, _| x.trunc());
    check("absolute", |x, _| x.absolute(), |x, _| x.abs());
    check("root", |x, _| x.square_root(), |x, _| x.sqrt());
}
