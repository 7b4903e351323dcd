//! A number as its decimal digits, which is what ICU rounds.

use alloc::vec::Vec;

use morph_core::Units;

pub const ROUNDING_MODES: [&str; 9] = [
    "ceil",
    "floor",
    "expand",
    "trunc",
    "halfCeil",
    "halfFloor",
    "halfExpand",
    "halfTrunc",
    "halfEven",
];

pub struct Decimal {
    pub is_negative: bool,
    /// Neither the first nor the last is zero.
    digits: Vec<u8>,
    /// How many digits stand before the point. It is 1 for zero.
    point: i32,
}

impl Decimal {
    /// From the text of a finite number or a BigInt.
    pub fn parse(text: Units<'_>, is_negative: bool) -> Self {
        let (mut digits, mut point, mut exponent, mut exponent_sign) = (Vec::new(), None, None, 1);
        for unit in text.iter() {
            match (unit as u8, exponent) {
                (b'.', _) => point = Some(digits.len()),
                (b'e', _) => exponent = Some(0),
                (b'-', Some(_)) => exponent_sign = -1,
                (digit @ b'0'..=b'9', None) => digits.push(digit - b'0'),
                (digit @ b'0'..=b'9', Some(sum)) => {
                    exponent = Some(sum * 10 + i32::from(digit - b'0'))
                }
                _ => {}
            }
        }
        let zeros = digits.iter().take_while(|&&digit| digit == 0).count();
        let point = point.unwrap_or(digits.len()) as i32 - zeros as i32
            + exponent_sign * exponent.unwrap_or(0);
        digits.drain(..zeros);
        let mut decimal = Self { is_negative, digits, point };
        decimal.trim();
        decimal
    }

    fn trim(&mut self) {
        while self.digits.pop_if(|digit| *digit == 0).is_some() {}
        if self.is_zero() {
            self.point = 1;
        }
    }

    pub fn is_zero(&self) -> bool {
        self.digits.is_empty()
    }

    pub fn integer_digits(&self) -> i32 {
        self.point
    }

    pub fn fraction_digits(&self) -> i32 {
        self.digits.len() as i32 - self.point
    }

    /// Multiplies by this power of ten.
    pub fn shift(&mut self, power: i32) {
        self.point += power;
        self.trim();
    }

    /// The digit that counts this power of ten.
    pub fn digit(&self, power: i32) -> u8 {
        let index = usize::try_from(self.point - 1 - power).ok();
        index.and_then(|index| self.digits.get(index)).copied().unwrap_or(0)
    }

    /// Keeps this many digits after the point. `mode` is one of [`ROUNDING_MODES`].
    pub fn round(&mut self, places: i32, mode: &str) {
        if self.is_zero() || self.fraction_digits() <= places {
            return;
        }
        let first_dropped = self.digit(-places - 1);
        let is_tie = first_dropped == 5 && self.fraction_digits() == places + 1;
        let grows = match mode {
            _ if mode.starts_with("half") && !is_tie => first_dropped >= 5,
            "ceil" | "halfCeil" => !self.is_negative,
            "floor" | "halfFloor" => self.is_negative,
            "trunc" | "halfTrunc" => false,
            "halfEven" => self.digit(-places) % 2 == 1,
            _ => true,
        };
        self.point = self.point.max(-places);
        self.digits.truncate((self.point + places) as usize);
        if grows {
            while self.digits.pop_if(|digit| *digit == 9).is_some() {}
            match self.digits.last_mut() {
                Some(last) => *last += 1,
                None => {
                    self.digits.push(1);
                    self.point += 1;
                }
            }
        }
        self.trim();
    }
}
