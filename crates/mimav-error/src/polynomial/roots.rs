//! Isolating the roots of an integer polynomial between 0 and 1, by Descartes' rule of signs.

use dashu_int::IBig;
use mimav_core::integer::fraction;
use mimav_core::work::Meter;
use mimav_core::{Rational, Scalar};

use super::IntegerPolynomial;
use crate::Bracket;
use crate::error::Result;

/// A root is enclosed in an interval no wider than 2 to the minus this.
pub(crate) const ROOT_PRECISION: usize = 64;
/// Halving this often without telling roots apart hints at a repeated root.
const SUSPICIOUS_DEPTH: usize = 16;
/// The operations on single words that count as one step.
const WORDS_PER_STEP: usize = 128;

/// The interval from `index` / 2^`depth` to the next such fraction.
#[derive(Clone)]
struct Cell {
    index: IBig,
    depth: usize,
}

impl Cell {
    fn half(&self, is_upper: bool) -> Self {
        Self { index: (&self.index << 1) + u8::from(is_upper), depth: self.depth + 1 }
    }

    fn width_inverse(&self) -> IBig {
        IBig::ONE << self.depth
    }

    fn start(&self) -> Rational {
        fraction(&self.index, &self.width_inverse())
    }
}

/// The distinct roots strictly between 0 and 1, in rising order. Their brackets are apart from one
/// another and from 0 and 1. The polynomial must not be zero.
pub(super) fn roots_between_0_and_1(
    f: &IntegerPolynomial,
    meter: &Meter,
) -> Result<Vec<Bracket<Rational>>> {
    let mut roots = match isolate(f, SUSPICIOUS_DEPTH, meter)? {
        Some(roots) => roots,
        None => isolate(&without_repeats(f, meter)?, usize::MAX, meter)?.unwrap_or_default(),
    };
    roots.sort_by(|a, b| a.low.compare(&b.low));
    Ok(roots)
}

/// `None` if some roots are still together at the greatest depth.
fn isolate(
    f: &IntegerPolynomial,
    greatest_depth: usize,
    meter: &Meter,
) -> Result<Option<Vec<Bracket<Rational>>>> {
    let mut roots = Vec::new();
    // Each cell comes with the polynomial that takes it as the interval from 0 to 1.
    let mut open = vec![(Cell { index: IBig::ZERO, depth: 0 }, f.clone())];
    while let Some((cell, local)) = open.pop() {
        meter.spend(
            (local.degree() * (local.words() + 8 * local.degree()) / WORDS_PER_STEP + 1) as u64,
        )?;
        let reversed = IntegerPolynomial::new(local.coefficients().iter().rev().cloned().collect());
        let mut signs = signs(&reversed.shifted());
        signs.dedup();
        match signs.len() {
            0 | 1 => {}
            // The last sign is that of the polynomial just after the start of the cell.
            2 => roots.push(narrow(f, cell, signs[1], meter)?),
            _ if cell.depth == greatest_depth => return Ok(None),
            _ => {
                let lower = local.map(|power, c| c << (local.degree() - power));
                let (upper, upper_cell) = (lower.shifted(), cell.half(true));
                if upper.constant().is_zero() {
                    roots.push(Bracket::at(upper_cell.start()));
                }
                open.extend([(upper_cell, upper), (cell.half(false), lower)]);
            }
        }
    }
    Ok(Some(roots))
}

/// Whether each coefficient that is not 0 is positive.
fn signs(f: &IntegerPolynomial) -> Vec<bool> {
    f.coefficients().iter().filter(|c| !c.is_zero()).map(|c| *c > IBig::ZERO).collect()
}

/// Halves a cell with one simple root until it is narrow and has left both its ends behind.
fn narrow(
    f: &IntegerPolynomial,
    mut cell: Cell,
    starts_positive: bool,
    meter: &Meter,
) -> Result<Bracket<Rational>> {
    let mut has_moved = [false; 2];
    while cell.depth < ROOT_PRECISION || has_moved != [true; 2] {
        meter.spend((f.words() / 8 + f.degree() * cell.depth / 16 + 1) as u64)?;
        let upper = cell.half(true);
        let (value, _) = f.at(&upper.index, &upper.width_inverse());
        if value.is_zero() {
            return Ok(Bracket::at(upper.start()));
        }
        let is_upper = (value > IBig::ZERO) == starts_positive;
        has_moved[usize::from(is_upper)] = true;
        cell = cell.half(is_upper);
    }
    let (above, below) = simple_fraction_in(&cell);
    if f.at(&above, &below).0.is_zero() {
        return Ok(Bracket::at(fraction(&above, &below)));
    }
    Ok(Bracket { low: cell.start(), high: fraction(&(&cell.index + 1), &cell.width_inverse()) })
}

/// The first convergent of the cell's middle that lies in the cell. If the root is a fraction with
/// a denominator below 2^32, it is this one.
fn simple_fraction_in(cell: &Cell) -> (IBig, IBig) {
    let middle = cell.half(true);
    let (mut dividend, mut divisor) = (middle.index.clone(), middle.width_inverse());
    let (mut earlier, mut latest) = ((IBig::ZERO, IBig::ONE), (IBig::ONE, IBig::ZERO));
    loop {
        let quotient = &dividend / &divisor;
        (dividend, divisor) = (divisor.clone(), dividend % divisor);
        let next = (&quotient * &latest.0 + earlier.0, quotient * &latest.1 + earlier.1);
        if (&next.0 << cell.depth) / &next.1 == cell.index {
            return next;
        }
        (earlier, latest) = (latest, next);
    }
}

/// The polynomial with each root once: f over the greatest common divisor of f and f′.
fn without_repeats(f: &IntegerPolynomial, meter: &Meter) -> Result<IntegerPolynomial> {
    let (mut a, mut b) = (f.clone(), f.derivative());
    while !b.is_zero() {
        let (_, remainder) = divide(&a, &b, meter)?;
        (a, b) = (b, primitive(&remainder));
    }
    Ok(primitive(&divide(f, &a, meter)?.0))
}

fn primitive(f: &IntegerPolynomial) -> IntegerPolynomial {
    let common = f.common_divisor(IBig::ZERO);
    f.map(|_, c| c / &common)
}

/// The quotient and remainder, both times a factor that keeps them whole.
fn divide(
    dividend: &IntegerPolynomial,
    divisor: &IntegerPolynomial,
    meter: &Meter,
) -> Result<(IntegerPolynomial, IntegerPolynomial)> {
    let lead = |f: &IntegerPolynomial| f.coefficients()[f.degree()].clone();
    let (mut quotient, mut remainder, scale) =
        (IntegerPolynomial::default(), dividend.clone(), lead(divisor));
    while !remainder.is_zero() && remainder.degree() >= divisor.degree() {
        let words_each = divisor.words() / (divisor.degree() + 1);
        meter.spend((remainder.words() * (words_each + 8) * 8 / WORDS_PER_STEP + 1) as u64)?;
        let mut term = vec![IBig::ZERO; remainder.degree() - divisor.degree()];
        term.push(lead(&remainder));
        let term = IntegerPolynomial::new(term);
        [quotient, remainder] = [quotient, remainder].map(|f| f.map(|_, c| c * &scale));
        quotient += &term;
        remainder -= &term.times(divisor, usize::MAX);
    }
    Ok((quotient, remainder))
}

#[cfg(test)]
mod tests {
    use mimav_core::ratio;
    use mimav_core::work::SizeLimit;

    use super::*;

    fn roots_of(factors: &[&[i64]]) -> Vec<Bracket<Rational>> {
        let factors =
            factors.iter().map(|f| IntegerPolynomial::new(f.iter().map(|&c| c.into()).collect()));
        let f = factors.reduce(|a, b| a.times(&b, usize::MAX)).unwrap();
        roots_between_0_and_1(&f, &Meter::new(SizeLimit::new(1 << 20, "steps"))).unwrap()
    }

    #[test]
    fn repeated_and_close_fractions_are_found_exactly() {
        let (third, half, close) = (&[-1, 3], &[-1, 2], &[-1_000_001, 3_000_000]);
        let roots =
            roots_of(&[&[0, 1], third, third, close, half, half, half, &[-1, 1], &[1, 0, 1]]);
        assert_eq!(roots, [ratio(1, 3), ratio(1_000_001, 3_000_000), ratio(1, 2)].map(Bracket::at));
    }

    #[test]
    fn a_repeated_irrational_root_is_enclosed() {
        let [root] = roots_of(&[&[-1, 0, 2], &[-1, 0, 2], &[-3, 1]]).try_into().unwrap();
        assert!(&root.low * &root.low < ratio(1, 2) && ratio(1, 2) < &root.high * &root.high);
        assert!(root.high - root.low <= ratio(1, 1_u128 << 64));
    }
}
