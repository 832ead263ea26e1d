//! Reading decimals and fractions.

use dashu_int::IBig;
use num_bigint::BigInt;
use num_traits::{Pow, ToPrimitive, Zero};

use super::integer;
use super::rational::{Rational, ratio};
use crate::text::excerpt;

pub(super) const LONGEST: usize = 100_000;
/// A few characters of exponent stand for many digits, so they get a tighter limit.
const LARGEST_EXPONENT: u32 = 4_000;

/// Text that is not a usable number. Each variant holds the start of that text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NumberError {
    /// It is neither a decimal nor a fraction.
    #[error("`{0}` is not a number like 3, 0.25, 1e-3 or 3/4")]
    Malformed(String),
    /// It uses a comma as the decimal mark or between thousands.
    #[error("`{0}` has a comma: write a decimal point, and no mark between thousands")]
    Comma(String),
    /// It spells NaN or infinity.
    #[error("`{0}` is not a finite number")]
    NotFinite(String),
    /// Its denominator is 0.
    #[error("`{0}` divides by zero")]
    ZeroDenominator(String),
    /// It is past the limits on size.
    #[error(
        "`{0}` is past the limit of {LONGEST} characters and exponents up to {LARGEST_EXPONENT}"
    )]
    TooLong(String),
    /// It would overflow an `f64`, or vanish in one.
    #[error("`{0}` is outside the range of f64; exact numbers can hold it")]
    OutOfRange(String),
}

/// A well-formed decimal, in its parts.
struct Decimal<'a> {
    negative: bool,
    whole: &'a str,
    fraction: &'a str,
    exponent: i32,
}

type MakeError = fn(String) -> NumberError;

fn split_sign(text: &str) -> (bool, &str) {
    // Word processors turn a hyphen into the minus sign U+2212.
    match text.strip_prefix(['-', '\u{2212}']) {
        Some(rest) => (true, rest),
        None => (false, text.strip_prefix('+').unwrap_or(text)),
    }
}

fn all_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

impl<'a> Decimal<'a> {
    fn read(text: &'a str) -> Result<Self, MakeError> {
        if text.len() > LONGEST {
            return Err(NumberError::TooLong);
        }
        let (negative, unsigned) = split_sign(text);
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let (shrinks, exponent) = split_sign(exponent);
        let has_digits = whole.len() + fraction.len() > 0 && !exponent.is_empty();
        if !(has_digits && all_digits(whole) && all_digits(fraction) && all_digits(exponent)) {
            return Err(why_malformed(unsigned));
        }
        let exponent = exponent.parse::<u32>().ok().filter(|size| *size <= LARGEST_EXPONENT);
        let exponent = exponent.ok_or(NumberError::TooLong as MakeError)? as i32;
        Ok(Self { negative, whole, fraction, exponent: if shrinks { -exponent } else { exponent } })
    }

    fn digits(&self) -> impl Iterator<Item = u8> {
        self.whole.bytes().chain(self.fraction.bytes())
    }

    /// The numerator and the denominator, not reduced.
    fn terms(&self) -> (BigInt, BigInt) {
        let digits: Vec<u8> = self.digits().collect();
        let size = BigInt::parse_bytes(&digits, 10).unwrap_or_default();
        let signed = if self.negative { -size } else { size };
        let shift = self.exponent - self.fraction.len() as i32;
        let power = Pow::pow(BigInt::from(10), shift.unsigned_abs());
        if shift < 0 { (signed, power) } else { (signed * power, 1.into()) }
    }
}

fn why_malformed(unsigned: &str) -> MakeError {
    if ["nan", "inf", "infinity"].iter().any(|word| unsigned.eq_ignore_ascii_case(word)) {
        NumberError::NotFinite
    } else if unsigned.contains(',') && unsigned.starts_with(|c: char| c.is_ascii_digit()) {
        NumberError::Comma
    } else {
        NumberError::Malformed
    }
}

pub(super) fn exact(text: &str) -> Result<Rational, NumberError> {
    let text = text.trim();
    let terms = |part: &str| {
        Decimal::read(part.trim()).map(|part| part.terms()).map_err(|error| error(excerpt(text)))
    };
    let (numerator, denominator) = match text.split_once('/') {
        Some((above, below)) => {
            let (above, below) = (terms(above)?, terms(below)?);
            (above.0 * below.1, above.1 * below.0)
        }
        None => terms(text)?,
    };
    if denominator.is_zero() {
        return Err(NumberError::ZeroDenominator(excerpt(text)));
    }
    Ok(ratio(numerator, denominator))
}

pub(super) fn float(text: &str) -> Result<f64, NumberError> {
    let text = text.trim();
    let parsed = text.parse::<f64>();
    // A short text with an ordinary value is within all limits.
    if let Some(&value) = parsed.iter().find(|value| value.is_normal() && text.len() < 100) {
        return Ok(value);
    }
    match (Decimal::read(text), parsed) {
        (Ok(decimal), Ok(value)) => in_range(value, decimal.digits().all(|digit| digit == b'0')),
        _ => rounded(&exact(text)?),
    }
    .ok_or_else(|| NumberError::OutOfRange(excerpt(text)))
}

/// Like [`exact`], but an integer or a fraction of two may have any length.
pub(super) fn exact_of_any_length(text: &str) -> Result<Rational, NumberError> {
    // Unlike num-bigint, dashu reads digits in less than quadratic time.
    let whole = |digits: &str| all_digits(digits).then(|| digits.parse::<IBig>().ok())?;
    let (negative, unsigned) = split_sign(text);
    let (above, below) = unsigned.split_once('/').unwrap_or((unsigned, "1"));
    let Some((above, below)) = whole(above).zip(whole(below)) else { return exact(text) };
    if below.is_zero() {
        return Err(NumberError::ZeroDenominator(excerpt(text)));
    }
    Ok(integer::fraction(&if negative { -above } else { above }, &below))
}

/// The nearest `f64`, unless the number would overflow or vanish there.
pub(super) fn rounded(exact: &Rational) -> Option<f64> {
    in_range(exact.to_f64()?, exact.is_zero())
}

fn in_range(rounded: f64, is_zero: bool) -> Option<f64> {
    (rounded.is_finite() && (rounded == 0.0) == is_zero).then_some(rounded)
}
