//! Floats that neither underflow nor overflow.
//!
//! A walk that is pushed away from its exits for a thousand steps leaves with a probability far
//! below the range of `f64`, yet the odds between its exits are an ordinary number.

use super::entry::Entry;

/// 2²⁵⁶, and its square root.
const BASE: f64 = ROOT * ROOT;
const ROOT: f64 = (1u128 << 64) as f64 * (1u128 << 64) as f64;

/// `digits · BASE^power`, where `digits` is 0 or within a factor `ROOT` of ±1.
#[derive(Clone, Copy, Debug)]
pub(super) struct Wide {
    digits: f64,
    power: i32,
}

impl Wide {
    pub(super) fn new(mut digits: f64, mut power: i32) -> Self {
        while digits.abs() > ROOT && digits.is_finite() {
            (digits, power) = (digits / BASE, power + 1);
        }
        while digits.abs() < 1.0 / ROOT && digits != 0.0 {
            (digits, power) = (digits * BASE, power - 1);
        }
        Self { digits, power }
    }

    pub(super) fn narrow(self) -> f64 {
        let factor = if self.power < 0 { 1.0 / BASE } else { BASE };
        // Six factors take any digits out of range.
        (0..self.power.unsigned_abs().min(6)).fold(self.digits, |value, _| value * factor)
    }
}

impl Entry for Wide {
    const ZERO: Self = Self { digits: 0.0, power: 0 };
    const ONE: Self = Self { digits: 1.0, power: 0 };

    fn vanishes(&self) -> bool {
        self.digits == 0.0
    }

    fn increase(&mut self, by: &Self) {
        if self.vanishes() {
            *self = *by;
        } else if !by.vanishes() {
            let power = self.power.max(by.power);
            let aligned = |term: &Self| Self { power: term.power - power, ..*term }.narrow();
            *self = Self::new(aligned(self) + aligned(by), power);
        }
    }

    fn accumulate(&mut self, a: &Self, b: &Self) {
        self.increase(&Self::new(a.digits * b.digits, a.power + b.power));
    }

    fn divide(&mut self, by: &Self) {
        *self = Self::new(self.digits / by.digits, self.power - by.power);
    }
}
