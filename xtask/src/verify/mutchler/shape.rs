//! Results 5 to 7 and Conjecture 8: how the gain depends on the level and on the ones.

use anyhow::{Context as _, Result, ensure};
use mimav::explore::{GainTable, ZeroOneModel};
use mimav::tree::{Rational, Scalar, Value, ratio};

use super::{curves, tables};
use crate::verify::{Claim, Context, Verdict};

pub(super) fn claims() -> Vec<Claim> {
    vec![
        Claim::new(
            "mutchler/result-5",
            "Result 5",
            "f_k ≤ f_(k+1), with equality only at p = 0, 1, n − 1 and n",
            Verdict::Reproduced,
            later_is_better,
        ),
        Claim::new(
            "mutchler/result-5-corollary",
            "Corollary to Result 5",
            "the last level is the best",
            Verdict::Reproduced,
            last_is_best,
        ),
        Claim::new(
            "mutchler/result-5-branching",
            "Result 5",
            "it works for any branching factor",
            Verdict::Erratum,
            any_branching,
        ),
        Claim::new(
            "mutchler/result-6",
            "Result 6",
            "f_1 rises in steps of 2 towards p = n/2, favours odd p, and peaks at p = n/2 ± 1",
            Verdict::Erratum,
            saw_tooth,
        ),
        Claim::new(
            "mutchler/result-7",
            "Result 7",
            "f_(log n) rises up to p = n/2, then falls, and is convex with second derivative −2",
            Verdict::Erratum,
            last_level_arch,
        ),
        Claim::new(
            "mutchler/conjecture-8",
            "Conjecture 8",
            "for k ≥ 2, f_k rises up to p = n/2, then falls, and is concave (printed: convex)",
            Verdict::Supported,
            all_arches,
        ),
    ]
}

/// Checks that no level loses to the one above it, and that they tie for just these p.
fn check_levels(table: &GainTable<Rational>, ties: impl Fn(u64) -> bool) -> Result<()> {
    for ((k, upper), (_, lower)) in curves(table).zip(curves(table).skip(1)) {
        for (p, (upper, lower)) in (0..).zip(upper.iter().zip(lower)) {
            let holds = if ties(p) { upper == lower } else { lower.exceeds(upper) };
            ensure!(holds, "n = {}, p = {p}, k = {k}", table.leaves());
        }
    }
    Ok(())
}

fn later_is_better(_: &Context) -> Result<String> {
    for table in tables()? {
        check_levels(table, |p| p <= 1 || p + 1 >= table.leaves())?;
    }
    Ok("holds, with just those ties, for binary trees with n ≤ 1024".into())
}

fn last_is_best(_: &Context) -> Result<String> {
    for table in tables()? {
        for p in 0..=table.leaves() {
            let level = ZeroOneModel::new(table.leaves(), p)?.best_level();
            let best = table.gain(p, level).context("the best level is not in the table")?;
            let beaten = curves(table).any(|(_, gains)| gains[p as usize].exceeds(best));
            ensure!(level == table.depth() && !beaten, "n = {}, p = {p}", table.leaves());
        }
    }
    Ok("no level beats it for n ≤ 1024".into())
}

fn any_branching(_: &Context) -> Result<String> {
    for (b, n) in [(3, 9), (3, 27), (3, 243), (4, 16), (4, 256), (5, 125)] {
        check_levels(&GainTable::with_branching(b, n)?, |p| p <= 1 || n - p < b.into())?;
    }
    let tie = ZeroOneModel::with_branching(3, 9, 7)?.exploration_gains::<Rational>()?;
    Ok(format!(
        "the inequality holds, but not its cases of equality: in a ternary tree f_1(7, 9) = {} and \
         f_2(7, 9) = {}. With b children, levels tie when p ≤ 1 or n − p < b (six trees, b = 3 to 5)",
        tie[0], tie[1]
    ))
}

fn saw_tooth(_: &Context) -> Result<String> {
    for table in tables()? {
        let (n, f) = (table.leaves() as usize, table.curve(1).context("no level 1")?);
        ensure!((2..=n / 2).all(|p| f[p].exceeds(&f[p - 2])), "no rise for n = {n}");
        ensure!((n / 2..=n - 2).all(|p| f[p].exceeds(&f[p + 2])), "no fall for n = {n}");
        let odd_wins = |p: usize| f[p].exceeds(&f[p - 1]) && f[p].exceeds(&f[p + 1]);
        ensure!((1..n).step_by(2).all(odd_wins), "an even p wins for n = {n}");
        let is_peak = |p: usize| !f.iter().any(|gain| gain.exceeds(&f[p]));
        ensure!([n / 2 - 1, n / 2 + 1].map(is_peak) == [n >= 4; 2], "the peak for n = {n}");
    }
    let peak: Rational = ZeroOneModel::new(2, 1)?.exploration_gain(1)?;
    Ok(format!(
        "the peak needs n ≥ 4: for n = 2 it is {peak}, at p = 1. All else holds to n = 1024"
    ))
}

/// Checks the rise and the fall, and returns the second differences.
fn arch(gains: &[Rational]) -> Result<Vec<Rational>> {
    let n = gains.len() - 1;
    ensure!((0..n).all(|p| gains[p + 1].exceeds(&gains[p]) == (p < n / 2)), "no arch for n = {n}");
    ensure!(gains.windows(2).all(|pair| pair[0] != pair[1]), "a level stretch for n = {n}");
    let second_difference = |three: &[Rational]| {
        let mut difference = three[0].clone();
        difference.add_product(&three[1], &ratio(-2, 1));
        difference.add_product(&three[2], &ratio(1, 1));
        difference
    };
    Ok(gains.windows(3).map(second_difference).collect())
}

fn last_level_arch(_: &Context) -> Result<String> {
    for table in &tables()?[1..] {
        let (n, gains) = (table.leaves(), table.curve(table.depth()).context("no last level")?);
        ensure!(arch(gains)?.iter().all(|bend| *bend == ratio(-2, n * (n - 1))), "n = {n}");
    }
    Ok("it is concave, with second difference −2/n(n − 1); the rest holds for n = 4 to 1024".into())
}

fn all_arches(_: &Context) -> Result<String> {
    for table in tables()? {
        for (k, gains) in curves(table).skip(1) {
            let is_convex = |bend: &Rational| bend.exceeds(&ratio(0, 1));
            ensure!(!arch(gains)?.iter().any(is_convex), "n = {}, k = {k}", table.leaves());
        }
    }
    Ok("holds for n ≤ 1024".into())
}
