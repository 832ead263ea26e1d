//! How much alpha-beta prunes.

use std::cell::Cell;

use anyhow::{Result, ensure};
use mimav::search::textbook::{AlphaBeta, Scout, Searcher};
use mimav::tree::{Game, SeededRng, Side, Turn};

use crate::verify::{Claim, Context, Verdict};

/// Pearl's branching factor R = ξ / (1 − ξ), where ξ^b + ξ = 1, for each number of moves b.
const PEARL: [(u64, f64); 3] = [(2, 1.618_033_988_7), (3, 2.147_899_035_7), (5, 3.079_595_623_5)];

pub(super) fn claims() -> Vec<Claim> {
    vec![
        Claim::new(
            "kaindl/knuth-moore",
            "Knuth and Moore (1975), as cited",
            "With the best move first, alpha-beta scores b^⌈d/2⌉ + b^⌊d/2⌋ − 1 leaves, and never fewer.",
            Verdict::Reproduced,
            best_case,
        ),
        Claim::new(
            "kaindl/pearl-test",
            "Pearl (1980), as cited",
            "On the hardest random win-loss trees, TEST scores R^d leaves on average, where \
             R = 1.6180339887, 2.1478990357, 3.0795956235 for b = 2, 3, 5.",
            Verdict::Reproduced,
            expected_tests,
        ),
        Claim::new(
            "kaindl/pearl-branching-factor",
            "Pearl (1980), as cited",
            "With independent leaves, each ply multiplies the work of alpha-beta by the same R.",
            Verdict::Supported,
            growth,
        ),
    ]
}

/// An endless tree with the same number of moves everywhere. `index` numbers the nodes of a level.
struct Uniform {
    branching: u64,
    index: u64,
    mover: Side,
}

impl Uniform {
    fn new(branching: u64) -> Self {
        Self { branching, index: 0, mover: Side::Max }
    }
}

impl Game for Uniform {
    type Move = u64;

    fn turn(&self) -> Turn {
        self.mover.into()
    }

    fn moves(&self) -> impl Iterator<Item = u64> + use<> {
        0..self.branching
    }

    fn play(&mut self, mv: &u64) {
        (self.index, self.mover) = (self.index * self.branching + mv, self.mover.opponent());
    }

    fn undo(&mut self, _mv: &u64) {
        (self.index, self.mover) = (self.index / self.branching, self.mover.opponent());
    }
}

/// The leaves that alpha-beta scores, given the value of each by its index.
fn leaves(branching: u64, depth: u32, value: &dyn Fn(u64) -> f64) -> Result<u64> {
    let searcher = Searcher::new(AlphaBeta, |game: &Uniform| value(game.index)).depth(depth);
    Ok(searcher.search(&mut Uniform::new(branching))?.leaves)
}

fn random_leaves(branching: u64, depth: u32, seed: u64) -> Result<u64> {
    leaves(branching, depth, &|leaf| SeededRng::derive(seed, leaf) as f64 / u64::MAX as f64)
}

fn best_case(_context: &Context) -> Result<String> {
    for (b, d) in (1..=6u64).flat_map(|b| (0..=7u32).map(move |d| (b, d))) {
        // Each move costs its player more than all later moves can make up for.
        let cost = |leaf: u64, later: u32| (leaf / b.pow(later) % b * (2 * b).pow(later)) as f64;
        let sign = |later: u32| if (d - later) % 2 == 1 { -1.0 } else { 1.0 };
        let ordered = |leaf| (0..d).map(|later| sign(later) * cost(leaf, later)).sum::<f64>() / 1e3;
        let least = b.pow(d.div_ceil(2)) + b.pow(d / 2) - 1;
        let (best, tied) = (leaves(b, d, &ordered)?, leaves(b, d, &|_| 0.0)?);
        ensure!([best, tied] == [least; 2], "b = {b}, d = {d}: {best} and {tied}, not {least}");
        for seed in 0..10 {
            ensure!(random_leaves(b, d, seed)? >= least, "b = {b}, d = {d}: fewer than {least}");
        }
    }
    Ok("Exact for b ≤ 6 and d ≤ 7, with distinct and with equal leaves; 480 random trees take at \
        least as many."
        .to_owned())
}

/// The mean over every way to colour the leaves, where the last mover loses with chance ξ.
fn expected_tests(_context: &Context) -> Result<String> {
    for ((b, factor), deepest) in PEARL.into_iter().zip([4, 2, 1]) {
        let loss = factor / (1.0 + factor);
        for d in 1..=deepest {
            let (width, mut mean) = (b.pow(d) as u32, 0.0);
            for wins in 0..1u64 << width {
                let (scored, sign) = (Cell::new(0.0), if d % 2 == 1 { 1.0 } else { -1.0 });
                let evaluator = |game: &Uniform| {
                    scored.set(scored.get() + 1.0);
                    if wins >> game.index & 1 == 1 { sign } else { -sign }
                };
                Searcher::new(Scout, evaluator).depth(d).test(&mut Uniform::new(b), &0.0)?;
                let won = wins.count_ones() as i32;
                mean += scored.get() * (1.0 - loss).powi(won) * loss.powi(width as i32 - won);
            }
            let found = mean.powf(f64::from(d).recip());
            ensure!((found - factor).abs() < 1e-10, "b = {b}, d = {d}: the factor is {found}");
        }
    }
    Ok("Summed over all trees of up to 16 leaves, each R is right to ten decimals.".to_owned())
}

/// R is the limit for deep trees, which the growth approaches slowly from above.
fn growth(context: &Context) -> Result<String> {
    let trees = if context.full { 4_000 } else { 400 };
    let mut found = Vec::new();
    for ((b, factor), (middle, deep)) in PEARL.into_iter().zip([(8, 16), (4, 10), (4, 8)]) {
        let total = |d| (0..trees).map(|seed| random_leaves(b, d, seed)).sum::<Result<u64>>();
        let [root, half, whole] = [trees, total(middle)?, total(deep)?].map(|sum| sum as f64);
        let early = (half / root).powf(f64::from(middle).recip());
        let late = (whole / half).powf(f64::from(deep - middle).recip());
        let is_closing_in = factor < late && late - factor < (early - factor) / 2.0;
        ensure!(is_closing_in, "b = {b} grows by {early:.3} a ply, then by {late:.3}");
        found.push(format!("{early:.2} to {late:.2} (b = {b}, by depth {deep})"));
    }
    let found = found.join(", ");
    Ok(format!("Over {trees} trees, the growth a ply falls more than half way to R: {found}."))
}
