//! Powers, logarithms and hyperbolic functions, where `libm` and Node round differently.
//!
//! The results are fixed by the order of the operations, so none may be regrouped or fused.

use core::f64::consts::{E, LOG10_E};

use super::{high_word, polynomial};

const EXPONENT_BIAS: i32 = 1023;
const FRACTION_MASK: u64 = (1 << 52) - 1;
/// 2^54, which makes any subnormal number normal.
const SUBNORMAL_SCALE: f64 = 18_014_398_509_481_984.0;

/// The exponent, and the significand in `[1, 2)`, of a positive finite number.
fn split(x: f64) -> (i32, f64) {
    let (x, shift) = if x < f64::MIN_POSITIVE { (x * SUBNORMAL_SCALE, 54) } else { (x, 0) };
    let exponent = (x.to_bits() >> 52) as i32 - EXPONENT_BIAS - shift;
    (exponent, f64::from_bits(x.to_bits() & FRACTION_MASK | 1f64.to_bits()))
}

pub fn exp(x: f64) -> f64 {
    if x == 1.0 { E } else { libm::exp(x) }
}

/// With `x = 2^k (1 + f)` and `s = f / (2 + f)`, it is `k ln 2` plus an odd series in `s`.
pub fn log(x: f64) -> f64 {
    const LN_2_HEAD: f64 = 0.6931471803691238;
    const LN_2_TAIL: f64 = 1.9082149292705877e-10;
    const ODD_TERMS: [f64; 4] =
        [0.6666666666666735, 0.2857142874366239, 0.1818357216161805, 0.14798198605116586];
    const EVEN_TERMS: [f64; 3] = [0.3999999999940942, 0.22222198432149784, 0.15313837699209373];
    const ROOT_OF_TWO: u32 = 0x6_A09C;
    if !(x > 0.0 && x.is_finite()) {
        return libm::log(x);
    }
    let (exponent, significand) = split(x);
    let leading = high_word(significand) & 0xF_FFFF;
    let (k, f) = if leading >= ROOT_OF_TWO {
        (f64::from(exponent + 1), significand / 2.0 - 1.0)
    } else {
        (f64::from(exponent), significand - 1.0)
    };
    let shortfall = if (leading + 2) & 0xF_FFFF < 3 {
        f * f * (0.5 - f * (1.0 / 3.0)) - k * LN_2_TAIL
    } else {
        let s = f / (2.0 + f);
        let (square, fourth) = (s * s, (s * s) * (s * s));
        let series =
            square * polynomial(fourth, &ODD_TERMS) + fourth * polynomial(fourth, &EVEN_TERMS);
        if (0x6_147A..=0x6_B851).contains(&leading) {
            let half_square = 0.5 * f * f;
            half_square - (s * (half_square + series) + k * LN_2_TAIL)
        } else {
            s * (f - series) - k * LN_2_TAIL
        }
    };
    k * LN_2_HEAD - (shortfall - f)
}

pub fn log10(x: f64) -> f64 {
    const LOG10_2_HEAD: f64 = 0.30102999566361177;
    const LOG10_2_TAIL: f64 = 3.694239077158931e-13;
    if !(x > 0.0 && x.is_finite()) {
        return libm::log10(x);
    }
    let (exponent, rest) = match split(x) {
        (exponent, significand) if exponent < 0 => (exponent + 1, significand / 2.0),
        parts => parts,
    };
    let k = f64::from(exponent);
    (k * LOG10_2_TAIL + LOG10_E * log(rest)) + k * LOG10_2_HEAD
}

pub fn cosh(x: f64) -> f64 {
    const HALF_LN_2: u32 = 0x3FD6_2E43;
    let size = x.abs();
    if high_word(size) < HALF_LN_2 {
        let excess = libm::expm1(size);
        let power = 1.0 + excess;
        1.0 + (excess * excess) / (power + power)
    } else if size < 22.0 {
        let power = exp(size);
        0.5 * power + 0.5 / power
    } else if size < 709.78 {
        0.5 * exp(size)
    } else {
        let root = exp(0.5 * size);
        0.5 * root * root
    }
}

pub fn sinh(x: f64) -> f64 {
    // From here on the smaller exponential no longer counts.
    if x.abs() >= 22.0 { cosh(x).copysign(x) } else { libm::sinh(x) }
}

pub fn tanh(x: f64) -> f64 {
    /// 2^-28.
    const TINY: f64 = 3.725290298461914e-9;
    let size = x.abs();
    let result = if size < TINY || size.is_nan() {
        size
    } else if size < 1.0 {
        let excess = libm::expm1(-2.0 * size);
        -excess / (excess + 2.0)
    } else if size < 22.0 {
        1.0 - 2.0 / (libm::expm1(2.0 * size) + 2.0)
    } else {
        1.0
    };
    result.copysign(x)
}

/// A third of the bits is a first guess. A polynomial brings it to 23 bits, and Halley's step to 53.
pub fn cbrt(x: f64) -> f64 {
    const NORMAL_BIAS: u32 = 715_094_163;
    const SUBNORMAL_BIAS: u32 = 696_219_795;
    const LOW_TERMS: [f64; 3] = [1.87595182427177, -1.8849797954337717, 1.6214297201053545];
    const HIGH_TERMS: [f64; 2] = [-0.758397934778766, 0.14599619288661245];
    if x == 0.0 || !x.is_finite() {
        return x;
    }
    let size = x.abs();
    let guess = if size < f64::MIN_POSITIVE {
        high_word(size * SUBNORMAL_SCALE) / 3 + SUBNORMAL_BIAS
    } else {
        high_word(size) / 3 + NORMAL_BIAS
    };
    let guess = f64::from_bits(u64::from(guess) << 32);
    let ratio = (guess * guess) * (guess / size);
    let closer = guess
        * (polynomial(ratio, &LOW_TERMS) + ratio * ratio * ratio * polynomial(ratio, &HIGH_TERMS));
    // With 23 bits, its square is exact.
    let root = f64::from_bits((closer.to_bits() + (1 << 31)) & !((1 << 30) - 1));
    let quotient = size / (root * root);
    (root + root * ((quotient - root) / (root + root + quotient))).copysign(x)
}
