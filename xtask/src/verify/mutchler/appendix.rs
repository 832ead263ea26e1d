//! Appendix B, cell by cell.

use anyhow::{Context as _, Result, ensure};
use mimav::explore::ZeroOneModel;
use mimav::tree::{Rational, Scalar, Value, ratio};
use serde::Deserialize;

use super::models;
use crate::verify::{Claim, Context, Verdict};

/// A cell's status was set by whether it agrees with the exact value, so a status must never
/// excuse a figure. These totals, and the sum of the slips, pin the transcription.
const TRANSCRIPTION: Tally =
    Tally { agreeing: 1357, slips: 135, one_digit_slips: 80, damaged: 74, sum_of_slips: 109086 };

#[derive(Deserialize)]
struct Cell {
    n: u64,
    p: u64,
    k: u32,
    printed: String,
    status: Status,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Legible,
    Suspect,
    Damaged,
}

#[derive(Debug, Default, PartialEq)]
struct Tally {
    agreeing: u32,
    slips: u32,
    one_digit_slips: u32,
    damaged: u32,
    /// In units of the last printed digit.
    sum_of_slips: i64,
}

pub(super) fn claims() -> Vec<Claim> {
    vec![Claim::new(
        "mutchler/appendix-b",
        "Appendix B",
        "f_k(p, n) to four decimals, for n = 2 to 128",
        Verdict::Reproduced,
        |context| check(context, |model, level| Ok(model.exploration_gain(level)?)),
    )]
}

fn check(context: &Context, gain: fn(&ZeroOneModel, u32) -> Result<Rational>) -> Result<String> {
    let cells: Vec<Cell> = context.published("mutchler-appendix-b.csv")?;
    let places = |m: ZeroOneModel| (1..=m.depth()).map(move |k| (m.leaves(), m.ones(), k));
    let is_whole =
        cells.iter().map(|c| (c.n, c.p, c.k)).eq(models(128)?.into_iter().flat_map(places));
    ensure!(is_whole, "the table does not list each cell once, in order");

    let mut tally = Tally::default();
    for Cell { n, p, k, printed, status } in cells {
        let (model, place) = (ZeroOneModel::new(n, p)?, format!("(n, p, k) = ({n}, {p}, {k})"));
        let exact = gain(&model, k)?;
        let rounded = four_decimals(&exact);
        let found = match printed.as_str() {
            "" => Status::Damaged,
            printed if printed == rounded => Status::Legible,
            _ => Status::Suspect,
        };
        ensure!(found == status, "{place} is printed `{printed}` ({status:?}), computed {rounded}");
        let error = (model.exploration_gain::<f64>(k)? - exact.as_f64()).abs();
        ensure!(error <= 1e-12 * exact.as_f64(), "{place} is off by {error:e} in f64");
        match found {
            Status::Legible => tally.agreeing += 1,
            Status::Damaged => tally.damaged += 1,
            Status::Suspect => {
                let wrong_digits = printed.bytes().zip(rounded.bytes()).filter(|(a, b)| a != b);
                tally.slips += 1;
                tally.one_digit_slips += u32::from(wrong_digits.count() == 1);
                tally.sum_of_slips += (f64::parse(&printed).context(place)? * 1e4).round() as i64;
            }
        }
    }
    ensure!(tally == TRANSCRIPTION, "the transcription has changed: {tally:?}");
    let Tally { agreeing, slips, one_digit_slips, damaged, .. } = tally;
    Ok(format!(
        "{agreeing} of {} readable cells agree, rounded half up. The other {slips} are taken for \
         OCR slips, {one_digit_slips} of them in one digit; {damaged} more cannot be read",
        agreeing + slips
    ))
}

/// Rounds half up, as the report does: 1/32 prints as 0.0313.
fn four_decimals(gain: &Rational) -> String {
    let units = (gain * ratio(10_000, 1) + ratio(1, 2)).floor().to_integer();
    format!("{}.{:04}", &units / 10_000, &units % 10_000)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(gain: fn(&ZeroOneModel, u32) -> Result<Rational>) -> Verdict {
        let claim =
            Claim::new("", "", "", Verdict::Reproduced, move |context| check(context, gain));
        claim.judge(&Context::new(false, crate::root().join("xtask/published"))).verdict
    }

    /// Result 4's p (n − p) / n (n − 1) at the last level, with this in place of its 1.
    fn with_result_4(model: &ZeroOneModel, level: u32, one: u64) -> Result<Rational> {
        let (n, p) = (model.leaves(), model.ones());
        let last = ratio(p * (n - p), n * (n - one));
        Ok(if level == model.depth() { last } else { model.exploration_gain(level)? })
    }

    #[test]
    fn changing_one_formula_fails_the_claim() {
        assert_eq!(verdict(|model, level| with_result_4(model, level, 1)), Verdict::Reproduced);
        assert_eq!(verdict(|model, level| with_result_4(model, level, 0)), Verdict::Failed);
    }
}
