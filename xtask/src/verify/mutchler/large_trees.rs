//! Results and Conjectures 9 to 14: what happens as the tree grows.

use anyhow::{Context as _, Result, ensure};
use mimav::explore::{ZeroOneModel, limiting_gain};
use mimav::tree::{Rational, Value, ratio};

use super::{curves, tables};
use crate::verify::{Claim, Context, Verdict};

/// The shares α of ones, in eighths.
const EIGHTHS: [u64; 4] = [1, 3, 4, 7];

pub(super) fn claims() -> Vec<Claim> {
    vec![
        Claim::new(
            "mutchler/result-9",
            "Result 9",
            "f_1(2p, 2n) ≤ f_1(p, n), with equality only at p = 0 and n",
            Verdict::Reproduced,
            |_| doubling(|_| vec![(1, 1)]),
        ),
        Claim::new(
            "mutchler/result-10",
            "Result 10",
            "so too at the last level of each tree, which on the left is log 2n (printed: log n)",
            Verdict::Reproduced,
            |_| doubling(|depth| vec![(depth, depth + 1)]),
        ),
        Claim::new(
            "mutchler/conjecture-11",
            "Conjecture 11",
            "so too at every level k",
            Verdict::Supported,
            |_| doubling(|depth| (1..=depth).map(|k| (k, k)).collect()),
        ),
        Claim::new(
            "mutchler/result-12",
            "Result 12",
            "f_1(αn, n) tends to 0",
            Verdict::Reproduced,
            |_| Ok(format!("{} for four α", vanishing(1..=1)?)),
        ),
        Claim::new(
            "mutchler/conjecture-13",
            "Conjecture 13",
            "f_k(αn, n) tends to 0 for any fixed k",
            Verdict::Supported,
            fixed_levels,
        ),
        Claim::new(
            "mutchler/result-14",
            "Result 14",
            "f_(log n)(αn, n) tends to α(1 − α), the gain with independent leaves",
            Verdict::Reproduced,
            last_level_limit,
        ),
    ]
}

/// `levels` pairs levels of a tree of some depth with levels of the tree of twice its size.
fn doubling(levels: fn(u32) -> Vec<(u32, u32)>) -> Result<String> {
    for [small, large] in tables()?.array_windows() {
        let n = small.leaves();
        for (k, doubled) in levels(small.depth()) {
            for p in 0..=n {
                let gains = small.gain(p, k).zip(large.gain(2 * p, doubled));
                let (before, after) = gains.context("a cell is missing")?;
                let holds = if p % n == 0 { before == after } else { before.exceeds(after) };
                ensure!(holds, "n = {n}, p = {p}, k = {k}");
            }
        }
    }
    Ok("holds for 2n ≤ 1024".into())
}

/// The square of a bound on the gain: by Jensen, the variance of the lead of one child.
fn squared_bound(n: u64, p: u64, level: u32) -> f64 {
    let (subtree, n, p) = ((n >> (level - 1)) as f64, n as f64, p as f64);
    p * (n - p) / (subtree * n * (n - 1.0))
}

fn vanishing(levels: std::ops::RangeInclusive<u32>) -> Result<String> {
    let mut greatest = 0.0f64;
    for (level, eighths) in levels.flat_map(|level| EIGHTHS.map(|eighths| (level, eighths))) {
        let mut gain = f64::INFINITY;
        for n in (10..=60).step_by(5).map(|depth| 1u64 << depth) {
            let p = n / 8 * eighths;
            let next: f64 = ZeroOneModel::new(n, p)?.exploration_gain(level)?;
            let falls = 0.0 < next && next < gain && next * next <= squared_bound(n, p, level);
            ensure!(falls, "n = {n}, p = {p}, k = {level}: {next:e}");
            gain = next;
        }
        greatest = greatest.max(gain);
    }
    ensure!(greatest < 1e-8, "{greatest:e} is left at n = 2^60");
    Ok(format!("it falls steadily from n = 2^10, to at most {greatest:.1e} at n = 2^60,"))
}

fn fixed_levels(_: &Context) -> Result<String> {
    for table in tables()? {
        for (level, gains) in curves(table) {
            for (p, gain) in (0..).zip(gains) {
                let bound = squared_bound(table.leaves(), p, level);
                ensure!(gain.as_f64().powi(2) <= bound, "n = {}, p = {p}", table.leaves());
            }
        }
    }
    Ok(format!(
        "{} for k ≤ 8 and four α. The bound f_k² ≤ 2^(k−1) p(n − p)/n²(n − 1), which implies it, \
         holds there and for all n ≤ 1024",
        vanishing(1..=8)?
    ))
}

fn last_level_limit(_: &Context) -> Result<String> {
    for eighths in EIGHTHS {
        let limit = ratio(eighths * (8 - eighths), 64);
        for (depth, n) in (3..=60).map(|depth| (depth, 1u64 << depth)) {
            let gain: Rational = ZeroOneModel::new(n, n / 8 * eighths)?.exploration_gain(depth)?;
            ensure!(gain == &limit * ratio(n, n - 1), "n = {n}, α = {eighths}/8");
        }
        let independent = limiting_gain(2, 1, eighths as f64 / 8.0)?;
        ensure!((independent - limit.as_f64()).abs() < 1e-15, "independent leaves: {independent}");
    }
    Ok("it is exactly α(1 − α) · n/(n − 1) for n = 8 to 2^60 and four α".into())
}
