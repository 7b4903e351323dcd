//! What is known about a number, and how each operator changes that.
//!
//! Bounds are computed in `f64`. Every operator here is monotone after rounding, so they are exact.

use std::fmt;

/// One more would not do: a bound of 2^53 may be 2^53 + 1, rounded.
pub const MAX_SAFE: f64 = 9_007_199_254_740_991.0;
const INT32_MIN: f64 = i32::MIN as f64;
const INT32_MAX: f64 = i32::MAX as f64;
const UINT32_MAX: f64 = u32::MAX as f64;

/// The bound of a value that only ever moves in small steps. No run lives long enough to carry one
/// from here to [`MAX_SAFE`], so such a step leaves this bound where it is. It is far from any
/// round number, so that a mask or a modulus is not taken for it.
const COUNTER: f64 = 139_611_588_448_483.0;
const COUNTER_STEP: f64 = 4.0;

/// Where a bound that keeps moving stops. One negative stop leaves room for an array's sentinels.
const UPPER_STOPS: [f64; 9] =
    [-1.0, 0.0, 1.0, 255.0, 65535.0, INT32_MAX, UINT32_MAX, COUNTER, MAX_SAFE];
const LOWER_STOPS: [f64; 9] =
    [1.0, 0.0, -1.0, -65536.0, INT32_MIN + 2.0, INT32_MIN, -UINT32_MAX, -COUNTER, -MAX_SAFE];

/// A set of numbers: those from `low` to `high` other than -0, and perhaps -0 and NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number {
    pub low: f64,
    pub high: f64,
    /// Whether the range holds more than integers and infinities.
    pub fraction: bool,
    pub negative_zero: bool,
    pub nan: bool,
}

impl Number {
    pub const NONE: Self = Self::integers(f64::INFINITY, f64::NEG_INFINITY);
    pub const NAN: Self = Self { nan: true, ..Self::NONE };
    pub const ANY: Self = Self {
        fraction: true,
        negative_zero: true,
        nan: true,
        ..Self::integers(f64::NEG_INFINITY, f64::INFINITY)
    };
    pub const INT32: Self = Self::integers(INT32_MIN, INT32_MAX);
    pub const UINT32: Self = Self::integers(0.0, UINT32_MAX);
    pub const SAFE: Self = Self::integers(-MAX_SAFE, MAX_SAFE);

    pub const fn integers(low: f64, high: f64) -> Self {
        // Adding zero turns a bound of -0 into 0.
        Self { low: low + 0.0, high: high + 0.0, fraction: false, negative_zero: false, nan: false }
    }

    pub fn exactly(value: f64) -> Self {
        if value.is_nan() {
            Self::NAN
        } else if value == 0.0 && value.is_sign_negative() {
            Self { negative_zero: true, ..Self::NONE }
        } else {
            Self { fraction: value.trunc() != value, ..Self::integers(value, value) }
        }
    }

    pub fn has_range(self) -> bool {
        self.low <= self.high
    }

    pub fn is_empty(self) -> bool {
        !self.has_range() && !self.negative_zero && !self.nan
    }

    pub fn constant(self) -> Option<f64> {
        match (self.has_range(), self.negative_zero, self.nan) {
            (true, false, false) if self.low == self.high => Some(self.low),
            (false, true, false) => Some(-0.0),
            (false, false, true) => Some(f64::NAN),
            _ => None,
        }
    }

    /// Whether it holds only integers from `low` to `high`, and never -0.
    pub fn is_integer_within(self, low: f64, high: f64) -> bool {
        !self.fraction && !self.nan && !self.negative_zero && self.low >= low && self.high <= high
    }

    pub fn is_safe_integer(self) -> bool {
        self.is_integer_within(-MAX_SAFE, MAX_SAFE)
    }

    pub fn may_be_zero(self) -> bool {
        self.negative_zero || self.contains_zero()
    }

    fn contains_zero(self) -> bool {
        self.low <= 0.0 && self.high >= 0.0
    }

    fn may_be_infinite(self) -> bool {
        self.low == f64::NEG_INFINITY || self.high == f64::INFINITY
    }

    /// The bounds with -0 counted as zero; `None` if only NaN is left.
    pub fn bounds(self) -> Option<(f64, f64)> {
        match (self.has_range(), self.negative_zero) {
            (true, false) => Some((self.low, self.high)),
            (_, true) => Some((self.low.min(0.0), self.high.max(0.0))),
            (false, false) => None,
        }
    }

    pub fn join(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            fraction: self.fraction || other.fraction,
            negative_zero: self.negative_zero || other.negative_zero,
            nan: self.nan || other.nan,
        }
    }

    /// Moves each bound that has passed `previous` on to the next stop.
    pub fn widened(mut self, previous: Self) -> Self {
        if self.high > previous.high {
            self.high =
                UPPER_STOPS.into_iter().find(|&stop| stop >= self.high).unwrap_or(f64::INFINITY);
        }
        if self.low < previous.low {
            self.low =
                LOWER_STOPS.into_iter().find(|&stop| stop <= self.low).unwrap_or(f64::NEG_INFINITY);
        }
        self
    }

    /// The members from `low` to `high`.
    pub fn clamped(self, low: f64, high: f64) -> Self {
        let negative_zero = self.negative_zero && low <= 0.0 && high >= 0.0;
        let (low, high) = if self.fraction { (low, high) } else { (low.ceil(), high.floor()) };
        let range = Self::integers(self.low.max(low), self.high.min(high));
        let range =
            if range.has_range() { Self { fraction: self.fraction, ..range } } else { Self::NONE };
        Self { negative_zero, ..range }
    }

    /// Without `value`, as far as a range can tell.
    pub fn without(mut self, value: f64) -> Self {
        self.negative_zero &= value != 0.0;
        if self.low == value && self.high == value {
            return Self { negative_zero: self.negative_zero, nan: self.nan, ..Self::NONE };
        }
        if !self.fraction && value.abs() < COUNTER {
            self.low += f64::from(self.low == value);
            self.high -= f64::from(self.high == value);
        }
        self
    }

    /// The hull of `operator` over the corners of two ranges.
    fn corners(self, other: Self, operator: fn(f64, f64) -> f64) -> Self {
        let nan = self.nan || other.nan;
        let (Some(left), Some(right)) = (self.bounds(), other.bounds()) else {
            return Self { nan, ..Self::NONE };
        };
        let results = [(left.0, right.0), (left.0, right.1), (left.1, right.0), (left.1, right.1)]
            .map(|(x, y)| operator(x, y));
        let range = if results.iter().any(|result| result.is_nan()) {
            Self { nan: true, ..Self::integers(f64::NEG_INFINITY, f64::INFINITY) }
        } else {
            Self::integers(
                results.into_iter().fold(f64::INFINITY, f64::min),
                results.into_iter().fold(f64::NEG_INFINITY, f64::max),
            )
        };
        Self { fraction: self.fraction || other.fraction, nan: nan || range.nan, ..range }
    }

    pub fn negated(self) -> Self {
        let zero = if self.negative_zero { Self::exactly(0.0) } else { Self::NONE };
        let mirrored = Self {
            fraction: self.fraction,
            nan: self.nan,
            ..Self::integers(-self.high, -self.low)
        };
        Self { negative_zero: self.contains_zero(), ..mirrored.join(zero) }
    }

    pub fn plus(self, other: Self) -> Self {
        let mut sum = self.corners(other, |x, y| x + y);
        sum.negative_zero = self.negative_zero && other.negative_zero;
        for (counter, step) in [(self, other), (other, self)] {
            let is_counter = counter.low < COUNTER / 2.0 && counter.high > -COUNTER / 2.0;
            if is_counter && step.low >= -COUNTER_STEP && step.high <= COUNTER_STEP {
                sum.high = if counter.high == COUNTER { COUNTER } else { sum.high };
                sum.low = if counter.low == -COUNTER { -COUNTER } else { sum.low };
            }
        }
        sum
    }

    pub fn minus(self, other: Self) -> Self {
        self.plus(other.negated())
    }

    fn may_be_negative(self) -> bool {
        self.low < 0.0 || self.negative_zero
    }

    fn signs_may_differ(self, other: Self) -> bool {
        (self.may_be_negative() && other.high >= 0.0)
            || (other.may_be_negative() && self.high >= 0.0)
    }

    pub fn times(self, other: Self) -> Self {
        // Zero times infinity is NaN, which must not cost the range its sign.
        let mut product =
            self.corners(other, |x, y| if x == 0.0 || y == 0.0 { 0.0 } else { x * y });
        product.nan |= (self.may_be_zero() && other.may_be_infinite())
            || (other.may_be_zero() && self.may_be_infinite());
        let zero_by_sign = |zero: Self, factor: Self| {
            (zero.contains_zero() && factor.may_be_negative())
                || (zero.negative_zero && factor.high >= 0.0)
        };
        let underflows = self.fraction
            && other.fraction
            && product.contains_zero()
            && self.signs_may_differ(other);
        product.negative_zero =
            zero_by_sign(self, other) || zero_by_sign(other, self) || underflows;
        product
    }

    pub fn divided_by(self, other: Self) -> Self {
        if other.may_be_zero() {
            let signed = self.may_be_negative() || other.may_be_negative();
            return if signed {
                Self::ANY
            } else {
                Self { low: 0.0, negative_zero: false, ..Self::ANY }
            };
        }
        let mut quotient = self.corners(other, |x, y| x / y);
        quotient.fraction = quotient.has_range()
            && (quotient.low != quotient.high || quotient.low.trunc() != quotient.low);
        quotient.negative_zero = quotient.contains_zero() && self.signs_may_differ(other);
        quotient
    }

    pub fn remainder(self, other: Self) -> Self {
        let nan = self.nan || other.nan || other.may_be_zero() || self.may_be_infinite();
        let (Some((low, high)), Some(divisor)) = (self.bounds(), other.bounds()) else {
            return Self::NAN;
        };
        let fraction = self.fraction || other.fraction;
        let largest = divisor.0.abs().max(divisor.1.abs());
        let limit = if fraction || largest > MAX_SAFE { largest } else { (largest - 1.0).max(0.0) };
        let range = Self::integers(low.min(0.0).max(-limit), high.max(0.0).min(limit));
        Self { fraction, negative_zero: self.may_be_negative(), nan, ..range }
    }

    pub fn power(self, other: Self) -> Self {
        // Small powers of two are exact in every implementation.
        if self.constant() == Some(2.0) && other.is_integer_within(0.0, 1023.0) {
            return Self::integers(2_f64.powi(other.low as i32), 2_f64.powi(other.high as i32));
        }
        Self::ANY
    }

    pub fn extreme(self, other: Self, pick: fn(f64, f64) -> f64) -> Self {
        Self {
            negative_zero: self.negative_zero || other.negative_zero,
            ..self.corners(other, pick)
        }
    }

    /// `Math.floor`, `Math.ceil` or `Math.trunc`.
    pub fn rounded(self, round: fn(f64) -> f64) -> Self {
        let rounds_up_to_zero =
            self.fraction && self.low < 0.0 && self.high > -1.0 && round(-0.5) == 0.0;
        let range = Self::integers(round(self.low), round(self.high));
        Self { negative_zero: self.negative_zero || rounds_up_to_zero, nan: self.nan, ..range }
    }

    pub fn absolute(self) -> Self {
        let magnitudes = self.join(self.negated()).clamped(0.0, f64::INFINITY);
        Self { negative_zero: false, nan: self.nan, ..magnitudes }
    }

    pub fn square_root(self) -> Self {
        let range = Self::integers(0.0, self.high.max(0.0).sqrt());
        Self {
            fraction: true,
            negative_zero: self.negative_zero,
            nan: self.nan || self.low < 0.0,
            ..range
        }
    }

    /// After wrapping into `target`, as ToInt32 and ToUint32 do.
    pub fn wrapped(self, target: Self) -> Self {
        let Some((low, high)) = self.bounds() else { return Self::exactly(0.0) };
        if low < target.low || high > target.high {
            return target;
        }
        let range = Self::integers(low.trunc(), high.trunc());
        if self.nan { range.join(Self::exactly(0.0)) } else { range }
    }

    pub fn bit_and(self, other: Self) -> Self {
        let masks = [self, other].map(|side| side.wrapped(Self::INT32));
        let limit =
            masks.into_iter().filter(|mask| mask.low >= 0.0).map(|mask| mask.high).reduce(f64::min);
        limit.map_or(Self::INT32, |limit| Self::integers(0.0, limit))
    }

    /// `|` and `^`.
    pub fn bit_merge(self, other: Self) -> Self {
        let (left, right) = (self.wrapped(Self::INT32), other.wrapped(Self::INT32));
        if right.constant() == Some(0.0) {
            return left;
        }
        if left.low < 0.0 || right.low < 0.0 {
            return Self::INT32;
        }
        let all_ones = (left.high.max(right.high) as u64 + 1).next_power_of_two() - 1;
        Self::integers(0.0, all_ones as f64)
    }

    /// The powers of two that a shift by this count multiplies or divides by.
    fn shift_factors(self) -> Self {
        let count = self.wrapped(Self::INT32);
        let count =
            if count.is_integer_within(0.0, 31.0) { count } else { Self::integers(0.0, 31.0) };
        Self::exactly(2.0).power(count)
    }

    pub fn shifted_left(self, count: Self) -> Self {
        self.wrapped(Self::INT32).times(count.shift_factors()).wrapped(Self::INT32)
    }

    pub fn shifted_right(self, count: Self, width: Self) -> Self {
        self.wrapped(width).corners(count.shift_factors(), |x, factor| (x / factor).floor())
    }

    /// Whether `self < other`, or `<=`, may hold, and whether it may fail.
    pub fn outcomes_of_less(self, other: Self, or_equal: bool) -> (bool, bool) {
        let (Some(left), Some(right)) = (self.bounds(), other.bounds()) else {
            return (false, true);
        };
        let less = |x: f64, y: f64| if or_equal { x <= y } else { x < y };
        (less(left.0, right.1), self.nan || other.nan || !less(left.1, right.0))
    }

    pub fn may_equal(self, other: Self) -> bool {
        matches!((self.bounds(), other.bounds()), (Some(left), Some(right)) if left.0 <= right.1 && right.0 <= left.1)
    }
}

impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::ANY {
            return write!(out, "number");
        }
        let mut parts = Vec::new();
        if self.low == self.high {
            parts.push(self.low.to_string());
        } else if self.has_range() {
            let kind = if self.fraction { "float" } else { "int" };
            parts.push(format!("{kind}[{}, {}]", self.low, self.high));
        }
        parts.extend(self.negative_zero.then(|| "-0".to_owned()));
        parts.extend(self.nan.then(|| "NaN".to_owned()));
        write!(out, "{}", parts.join(" | "))
    }
}

#[cfg(test)]
mod tests;
