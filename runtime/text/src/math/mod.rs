//! The functions of `Math` that are no machine instruction.

mod circular;
mod exponential;

use morph_core::Global;

/// The sign, the exponent and the first 20 bits of the fraction.
fn high_word(x: f64) -> u32 {
    (x.to_bits() >> 32) as u32
}

/// By Horner's rule. The coefficients start with the constant one.
#[inline]
fn polynomial(x: f64, coefficients: &[f64]) -> f64 {
    coefficients.iter().rev().copied().reduce(|sum, next| next + x * sum).unwrap_or_default()
}

macro_rules! export_unary {
    ($($symbol:ident = $function:path,)*) => {
        $(
            #[unsafe(no_mangle)]
            pub extern "C" fn $symbol(x: f64) -> f64 {
                $function(x)
            }
        )*
    };
}

export_unary! {
    morph_math_acos = libm::acos,
    morph_math_acosh = libm::acosh,
    morph_math_asin = libm::asin,
    morph_math_asinh = libm::asinh,
    morph_math_atan = libm::atan,
    morph_math_atanh = libm::atanh,
    morph_math_cbrt = exponential::cbrt,
    morph_math_cos = circular::cos,
    morph_math_cosh = exponential::cosh,
    morph_math_exp = exponential::exp,
    morph_math_expm1 = libm::expm1,
    morph_math_log = exponential::log,
    morph_math_log10 = exponential::log10,
    morph_math_log1p = libm::log1p,
    morph_math_log2 = libm::log2,
    morph_math_sin = circular::sin,
    morph_math_sinh = exponential::sinh,
    morph_math_tan = libm::tan,
    morph_math_tanh = exponential::tanh,
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_math_atan2(y: f64, x: f64) -> f64 {
    libm::atan2(y, x)
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_math_f16round(x: f64) -> f64 {
    const FRACTION_BITS: i32 = 10;
    const MIN_EXPONENT: i32 = -14;
    const LARGEST: f64 = 65504.0;
    if !x.is_finite() {
        return x;
    }
    let last_place = libm::ilogb(x).max(MIN_EXPONENT) - FRACTION_BITS;
    let rounded = libm::scalbn(libm::rint(libm::scalbn(x, -last_place)), last_place);
    if rounded.abs() > LARGEST { f64::INFINITY.copysign(x) } else { rounded }
}

/// A counter that is scrambled for each result. Zero until the first use.
static RANDOM_STATE: Global<u64> = Global::new(0);

#[cold]
fn random_seed() -> u64 {
    let mut seed = 0u64;
    // SAFETY: the call fills the eight bytes that it is given. Should it fail, the address of
    // `seed`, which differs from run to run, is the seed.
    unsafe { libc::getentropy((&raw mut seed).cast(), size_of::<u64>()) };
    seed ^ &raw const seed as u64
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_math_random() -> f64 {
    let previous = match RANDOM_STATE.get() {
        0 => random_seed(),
        state => state,
    };
    // The constants are those of Wang Yi's wyrand.
    let state = previous.wrapping_add(0x2D35_8DCC_AA6C_78A5);
    RANDOM_STATE.set(state);
    let product = u128::from(state) * u128::from(state ^ 0x8BB8_4B93_962E_ACC9);
    let bits = (product >> 64) as u64 ^ product as u64;
    (bits >> 11) as f64 / (1u64 << 53) as f64
}
