//! Where searching beats evaluating the root directly.

use std::fmt;

use dashu_int::IBig;
use mimav_core::integer::terms;
use mimav_core::work::{Meter, SizeLimit};
use mimav_core::{Rational, Scalar, Value, ratio};

use super::roots::roots_between_0_and_1;
use super::{IntegerPolynomial, Polynomial};
use crate::Bracket;
use crate::error::Result;

/// The greatest degree at which roots are isolated.
const DEGREE: SizeLimit = SizeLimit::new(1 << 12, "possible roots").instead(INSTEAD);
const STEPS: SizeLimit = SizeLimit::new(1 << 25, "steps").instead(INSTEAD);
const INSTEAD: &str = "`break_even_error_rate` would serve";

/// The set of p in [0, 1] with q(p) > p, made by [`Polynomial::useful_region`].
///
/// It prints as `none`, or as intervals such as `[0, 1/3) (0.6180339887498949, 1)`. An end that is
/// not a known fraction prints as a float, with the precision if one is given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UsefulRegion {
    pub(crate) intervals: Vec<[Bracket<Rational>; 2]>,
    /// Whether 0 and 1 themselves belong to it.
    pub(crate) holds_ends: [bool; 2],
}

impl UsefulRegion {
    /// The two ends of each interval, in rising order. An end is 0, 1 or a root of q(p) − p, which
    /// is exact or lies alone in a bracket no wider than 2^−64.
    pub fn intervals(&self) -> &[[Bracket<Rational>; 2]] {
        &self.intervals
    }

    /// The p above which the search always helps; `None` if it does not help just below 1.
    pub fn threshold(&self) -> Option<&Bracket<Rational>> {
        self.intervals.last().filter(|[_, to]| to.low == ratio(1, 1)).map(|[from, _]| from)
    }
}

impl Polynomial {
    /// Where the tree is useful: there its root is right more often than a leaf is.
    ///
    /// # Errors
    /// If the degree is above 4,096, or telling the roots apart takes more than 2^25 steps.
    pub fn useful_region(&self) -> Result<UsefulRegion> {
        DEGREE.check(self.degree() as u64)?;
        let mut advantage = self.numerators.clone();
        advantage -= &IntegerPolynomial::new(vec![IBig::ZERO, self.denominator.clone()]);
        let helps_at = |p: &Rational| {
            let (above, below) = terms(p);
            advantage.at(&above, &below).0 > IBig::ZERO
        };
        let [zero, one] = [0, 1].map(|end| Bracket::at(ratio(end, 1)));
        let holds_ends = [helps_at(&zero.low), helps_at(&one.low)];
        let mut ends = vec![zero];
        if !advantage.is_zero() {
            ends.extend(roots_between_0_and_1(&advantage, &Meter::new(STEPS))?);
        }
        ends.push(one);
        let is_useful = |[from, to]: &&[Bracket<Rational>; 2]| {
            helps_at(&((&from.high + &to.low) / ratio(2, 1)))
        };
        Ok(UsefulRegion {
            intervals: ends.array_windows().filter(is_useful).cloned().collect(),
            holds_ends,
        })
    }
}

impl fmt::Display for UsefulRegion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let precision = f.precision();
        let show = |end: &Bracket<Rational>| match (end.exact(), precision) {
            (Some(end), _) => end.to_string(),
            (None, Some(places)) => format!("{:.places$}", end.low.as_f64()),
            (None, None) => end.low.as_f64().display().to_string(),
        };
        for (index, [from, to]) in self.intervals.iter().enumerate() {
            let gap = if index == 0 { "" } else { " " };
            let opens = if index == 0 && self.holds_ends[0] { '[' } else { '(' };
            let closes =
                if index + 1 == self.intervals.len() && self.holds_ends[1] { ']' } else { ')' };
            write!(f, "{gap}{opens}{}, {}{closes}", show(from), show(to))?;
        }
        if self.intervals.is_empty() { f.write_str("none") } else { Ok(()) }
    }
}
