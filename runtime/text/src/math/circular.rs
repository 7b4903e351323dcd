//! Sine and cosine, rounded as Node rounds them.
//!
//! The results are fixed by the order of the operations, so none may be regrouped or fused.

use core::f64::consts::FRAC_2_PI;

use super::{high_word, polynomial};

/// π/2 as three heads of 33 bits, each with all that follows it.
const QUARTER_TURN: [(f64, f64); 3] = [
    (1.5707963267341256, 6.077100506506192e-11),
    (6.077100506303966e-11, 2.0222662487959506e-21),
    (2.0222662487111665e-21, 8.4784276603689e-32),
];
/// Up to here a count of quarter turns times a head is exact. Beyond it `libm` takes over.
const MAX_REDUCIBLE: f64 = 823_549.0;
const EIGHTH_TURN: u32 = 0x3FE9_21FB;

/// An angle of at most an eighth of a turn, as the sum of two numbers.
#[derive(Clone, Copy)]
struct Angle {
    head: f64,
    tail: f64,
}

impl Angle {
    /// Takes whole quarter turns from a positive angle, and gives their count too.
    fn reduce(x: f64) -> (u32, Self) {
        let count = (x * FRAC_2_PI + 0.5) as u32;
        let turns = f64::from(count);
        let mut rest = x - turns * QUARTER_TURN[0].0;
        let mut correction = turns * QUARTER_TURN[0].1;
        for (&(head, tail), precision) in QUARTER_TURN[1..].iter().zip([16, 49]) {
            let exponent = |value: f64| (high_word(value.abs()) >> 20) as i32;
            if exponent(x) - exponent(rest - correction) <= precision {
                break;
            }
            let (before, taken) = (rest, turns * head);
            rest = before - taken;
            correction = turns * tail - ((before - rest) - taken);
        }
        let head = rest - correction;
        (count, Self { head, tail: (rest - head) - correction })
    }

    /// `is_exact` says that it was never reduced, and so has no tail.
    fn sine(self, is_exact: bool) -> f64 {
        const CUBIC: f64 = -0.16666666666666632;
        const TERMS: [f64; 5] = [
            0.00833333333332249,
            -0.0001984126982985795,
            2.7557313707070068e-6,
            -2.5050760253406863e-8,
            1.58969099521155e-10,
        ];
        let Self { head, tail } = self;
        let square = head * head;
        let (cube, series) = (square * head, polynomial(square, &TERMS));
        if is_exact {
            head + cube * (CUBIC + square * series)
        } else {
            head - ((square * (0.5 * tail - cube * series) - tail) - cube * CUBIC)
        }
    }

    fn cosine(self) -> f64 {
        const TERMS: [f64; 6] = [
            0.0416666666666666,
            -0.001388888888887411,
            2.480158728947673e-5,
            -2.7557314351390663e-7,
            2.087572321298175e-9,
            -1.1359647557788195e-11,
        ];
        let Self { head, tail } = self;
        let square = head * head;
        let series = square * polynomial(square, &TERMS);
        // Taking a short number from both 1 and the square's half keeps their difference exact.
        let shared = match high_word(head.abs()) {
            ..0x3FD3_3333 => 0.0,
            0x3FE9_0001.. => 0.28125,
            word => f64::from_bits(u64::from(word - (2 << 20)) << 32),
        };
        (1.0 - shared) - ((0.5 * square - shared) - (square * series - head * tail))
    }
}

/// The sine of a positive angle plus this many quarter turns.
fn shifted_sine(x: f64, shift: u32) -> f64 {
    let (count, angle) = if high_word(x) <= EIGHTH_TURN {
        (0, Angle { head: x, tail: 0.0 })
    } else {
        Angle::reduce(x)
    };
    let quadrant = count + shift;
    let size = if quadrant & 1 == 0 { angle.sine(count == 0) } else { angle.cosine() };
    if quadrant & 2 == 0 { size } else { -size }
}

pub fn sin(x: f64) -> f64 {
    if x.abs() < MAX_REDUCIBLE { shifted_sine(x.abs(), 0) * 1f64.copysign(x) } else { libm::sin(x) }
}

pub fn cos(x: f64) -> f64 {
    if x.abs() < MAX_REDUCIBLE { shifted_sine(x.abs(), 1) } else { libm::cos(x) }
}
