//! The size targets of the search-budget models. There is no peer, so the figures are seconds of
//! processor time, and errors against values that are worked out another way.

use anyhow::{Context, Result, ensure};
use mimav::explore::general::MetaPlayer;
use mimav::explore::one_player::{Solver, State, Steps};
use mimav::explore::{Formula, GainTable, ZeroOneModel};
use mimav::tree::num_bigint::BigUint;
use mimav::tree::{Rational, Value, ratio};
use mimav_benches::{Target, best_of, report, timed};

fn main() -> Result<()> {
    exact_table()?;
    floats_near_the_leaves()?;
    floats_at_any_level()?;
    floats_in_wide_trees()?;
    one_player()?;
    unrestricted()
}

fn report_time(what: &str, seconds: f64, most: f64) {
    report(&format!("{what}, seconds"), seconds, Target::AtMost(most), &format!("{seconds:.6} s"));
}

fn exact_table() -> Result<()> {
    let (table, seconds) = best_of(3, || GainTable::<Rational>::new(1024));
    let table = table?;
    for (ones, level) in [1, 300, 512, 777].into_iter().flat_map(|p| (1..=10).map(move |k| (p, k)))
    {
        let printed = ZeroOneModel::new(1024, ones)?.gain_by_formula(level, Formula::Product)?;
        ensure!(table.gain(ones, level) == Some(&printed), "p = {ones}, k = {level}");
    }
    report_time("exact table, n = 1024", seconds, 5.0);
    Ok(())
}

/// The longest time and the greatest relative error among some floats.
#[derive(Default)]
struct Worst {
    seconds: f64,
    error: f64,
}

impl Worst {
    fn measure(&mut self, model: &ZeroOneModel, level: u32, reference: Option<f64>) -> Result<()> {
        let (gain, seconds) = timed(|| model.exploration_gain::<f64>(level));
        let gain = gain?;
        let error = reference.map_or(0.0, |reference| (gain / reference - 1.0).abs());
        ensure!(error.is_finite(), "{model:?}, level {level}: {gain}");
        (self.seconds, self.error) = (self.seconds.max(seconds), self.error.max(error));
        Ok(())
    }

    fn report(&self, what: &str, reference: &str) {
        report_time(&format!("slowest float, {what}"), self.seconds, 1.0);
        let (name, basis) = (format!("error in 1e-12, {what}"), format!("{:.1e}", self.error));
        report(
            &name,
            self.error * 1e12,
            Target::AtMost(1.0),
            &format!("{basis} against {reference}"),
        );
    }
}

fn some_ones(leaves: u64) -> [u64; 6] {
    [1, 2, 1001, leaves / 3, leaves / 2, leaves - 7]
}

fn floats_near_the_leaves() -> Result<()> {
    let mut worst = Worst::default();
    for (ones, level) in some_ones(1 << 40).into_iter().flat_map(|p| (31..=40).map(move |k| (p, k)))
    {
        let model = ZeroOneModel::new(1 << 40, ones)?;
        worst.measure(&model, level, Some(model.exploration_gain::<Rational>(level)?.as_f64()))?;
    }
    worst.report("n = 2^40, k = 31 to 40", "exact fractions");
    Ok(())
}

fn floats_at_any_level() -> Result<()> {
    let mut worst = Worst::default();
    for (ones, level) in some_ones(1 << 24).into_iter().flat_map(|p| (1..=24).map(move |k| (p, k)))
    {
        let model = ZeroOneModel::new(1 << 24, ones)?;
        worst.measure(&model, level, Some(fixed_point_gain(&model, level)?))?;
    }
    worst.report("n = 2^24, every k", "100-bit fixed point");
    Ok(())
}

/// Results 2 and 3 as printed, the recurrence in 100-bit and the weights in 200-bit fixed point.
/// It serves up to 2^24 leaves.
fn fixed_point_gain(model: &ZeroOneModel, level: u32) -> Result<f64> {
    let (n, p, m) = (model.leaves(), model.ones(), model.leaves() >> (level - 1));
    let (centre, one) = (m * p / n, BigUint::from(1u8) << 200u32);
    let step = |j: u64| ((p - j) * (m - j), (j + 1) * (n - p + j + 1 - m));
    let mut weights = std::collections::VecDeque::from([(centre, one)]);
    while let Some((j, weight)) = weights.back().filter(|(j, w)| *j < p.min(m) && w.bits() > 0) {
        weights.push_back((j + 1, weight * step(*j).0 / step(*j).1));
    }
    let least = m.saturating_sub(n - p);
    while let Some((j, weight)) = weights.front().filter(|(j, w)| *j > least && w.bits() > 0) {
        weights.push_front((j - 1, weight * step(j - 1).1 / step(j - 1).0));
    }
    let mut root_gains = (0..=u128::from(m)).scan(0, |gain: &mut u128, j| {
        let m = u128::from(m);
        *gain = match j {
            0 => 0,
            1 => (1 << 100) / m,
            _ if j % 2 == 0 => *gain * (m - j) / (m - j + 1),
            _ => *gain * j / (j - 1),
        };
        Some(*gain)
    });
    let first = root_gains.nth(weights[0].0 as usize).context("the recurrence is too short")?;
    let gains = std::iter::once(first).chain(root_gains);
    let sum: BigUint = weights.iter().zip(gains).map(|((_, weight), gain)| weight * gain).sum();
    let total: BigUint = weights.iter().map(|(_, weight)| weight).sum();
    Ok(ratio(sum, total << 100u32).as_f64())
}

fn floats_in_wide_trees() -> Result<()> {
    let mut worst = Worst::default();
    for (branching, leaves) in [(3, 3u64.pow(15)), (4, 1 << 24), (8, 1 << 24), (64, 1 << 24)] {
        for ones in [2, 41, leaves / 2] {
            let model = ZeroOneModel::with_branching(branching, leaves, ones)?;
            for level in 1..=model.depth() {
                let is_short =
                    ones < 100 || u64::from(branching).pow(model.depth() + 1 - level) < 300;
                let exact = is_short.then(|| model.exploration_gain::<Rational>(level));
                worst.measure(&model, level, exact.transpose()?.map(|gain| gain.as_f64()))?;
            }
        }
    }
    worst
        .report("3 to 64 children, n up to 2^24, every k", "exact fractions, where they are short");
    Ok(())
}

fn one_player() -> Result<()> {
    let (start, mut slowest) = (State::start(6, 8), 0.0f64);
    for sizes in [[(0.0, 4), (1.0, 1), (3.0, 1)], [(0.13, 5), (1.01, 3), (4.7, 2)]] {
        let steps = Steps::new(sizes)?;
        let (value, seconds) = best_of(3, || Solver::new(&steps).value(&start));
        let played = start.evaluate(&mut Solver::new(&steps), &steps)?;
        ensure!(value? == played, "the optimal policy earns {played} on {sizes:?}");
        slowest = slowest.max(seconds);
    }
    report_time("one-player optimum, h = 6, τ = 8, three sizes of Y", slowest, 10.0);
    Ok(())
}

fn unrestricted() -> Result<()> {
    for (leaves, budget, all_ones) in [(32, 4, (0..=32).collect()), (64, 4, vec![3, 16, 32])] {
        let mut slowest = 0.0f64;
        for ones in all_ones {
            let game = ZeroOneModel::new(leaves, ones)?.game(budget)?;
            let (optimum, seconds) = timed(|| game.solve());
            let optimum = optimum?;
            ensure!(MetaPlayer::new(&game).score(&optimum)? == *optimum.score(), "p = {ones}");
            slowest = slowest.max(seconds);
        }
        report_time(
            &format!("slowest optimal strategy, n = {leaves}, b = {budget}"),
            slowest,
            10.0,
        );
    }
    Ok(())
}
