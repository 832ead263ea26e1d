//! The 0-1 model.

use std::ops::Range;

use mimav_explore::{Formula, GainTable, ZeroOneModel, limiting_gain};
use mimav_tree::{Rational, Value, ratio};

use crate::assert_refused;

fn model(branching: u32, leaves: u64, ones: u64) -> ZeroOneModel {
    ZeroOneModel::with_branching(branching, leaves, ones).unwrap()
}

#[track_caller]
fn assert_close(found: f64, expected: f64, what: impl std::fmt::Debug) {
    assert!((found - expected).abs() <= 1e-13 * expected, "{what:?}: {found} for {expected}");
}

/// The mean score on one deal, times its number of leaves and a factor of 12 for each level, which
/// makes every share of a tie whole.
fn scaled_score(deal: &[bool], branching: usize, level: u32, levels: &[u32]) -> u64 {
    let [leaf] = deal else {
        let ones = |child: &[bool]| child.iter().filter(|&&one| one).count();
        let children = deal.chunks(deal.len() / branching);
        let most = children.clone().map(ones).max().unwrap();
        let taken = children.filter(|child| !levels.contains(&level) || ones(child) == most);
        let scores: Vec<_> = taken.map(|c| scaled_score(c, branching, level + 1, levels)).collect();
        return 12 * branching as u64 * scores.iter().sum::<u64>() / scores.len() as u64;
    };
    u64::from(*leaf)
}

/// The gain for each number of ones, by playing every deal.
fn gains_by_enumeration(branching: u32, depth: u32, levels: &[u32]) -> Vec<Rational> {
    let n = branching.pow(depth) as usize;
    let mut totals = vec![(0, 0); n + 1];
    for bits in 0u32..1 << n {
        let deal: Vec<_> = (0..n).map(|leaf| bits >> leaf & 1 == 1).collect();
        let (score, deals) = &mut totals[bits.count_ones() as usize];
        *score += scaled_score(&deal, branching as usize, 1, levels);
        *deals += n as u64 * 12u64.pow(depth);
    }
    totals
        .iter()
        .enumerate()
        .map(|(p, &(score, deals))| ratio(score, deals) - ratio(p, n))
        .collect()
}

#[test]
fn every_set_of_levels_matches_enumeration() {
    for (branching, depth) in [(2, 1), (2, 2), (2, 3), (3, 1), (3, 2), (4, 2)] {
        let leaves = u64::from(branching).pow(depth);
        let table = GainTable::<Rational>::with_branching(branching, leaves).unwrap();
        for set in 0..1u32 << depth {
            let levels: Vec<_> = (1..=depth).filter(|level| set >> (level - 1) & 1 == 1).collect();
            let expected = gains_by_enumeration(branching, depth, &levels);
            for (ones, expected) in (0..).zip(&expected) {
                let model = model(branching, leaves, ones);
                assert_eq!(&model.gain_at_levels(&levels).unwrap(), expected, "{model:?}");
                if let [level] = levels[..] {
                    assert_eq!(&model.exploration_gain::<Rational>(level).unwrap(), expected);
                    assert_eq!(table.gain(ones, level), Some(expected));
                }
            }
        }
    }
}

#[test]
fn the_printed_formulas_and_the_tuned_ones_agree() {
    for (ones, level) in (0..=32).flat_map(|ones| (1..=5).map(move |level| (ones, level))) {
        let model = model(2, 32, ones);
        let gain: Rational = model.exploration_gain(level).unwrap();
        assert_eq!(model.gain_at_levels(&[level, level]).unwrap(), gain);
        for &formula in Formula::ALL {
            assert_eq!(model.gain_by_formula(level, formula).unwrap(), gain, "{formula:?}");
        }
    }
}

#[test]
fn float_tables_match_exact_ones() {
    for (branching, leaves) in [(2, 512), (3, 243), (4, 256), (7, 343), (16, 256), (200, 200)] {
        let exact = GainTable::<Rational>::with_branching(branching, leaves).unwrap();
        let float = GainTable::<f64>::with_branching(branching, leaves).unwrap();
        assert_eq!((float.branching(), float.leaves()), (branching, leaves));
        for (ones, level) in (0..=leaves).flat_map(|p| (1..=exact.depth()).map(move |k| (p, k))) {
            let expected = exact.gain(ones, level).unwrap().as_f64();
            assert_close(*float.gain(ones, level).unwrap(), expected, (branching, ones, level));
        }
    }
}

#[test]
fn floats_keep_their_digits_in_huge_trees() {
    for (branching, depth) in [(2, 40), (2, 63), (3, 40), (4, 20), (1000, 6)] {
        let leaves = u64::from(branching).pow(depth);
        let near_the_leaves = if branching > 4 { depth..=depth } else { depth - 3..=depth };
        let shares = [1, 2, 1000, leaves / 1000, leaves / 3, leaves - 1000, leaves - 1];
        let deep = near_the_leaves.flat_map(|level| shares.map(|ones| (ones, level)));
        let sparse = (1..=depth).flat_map(|level| [1, 2, 9].map(|ones| (ones, level)));
        for (ones, level) in deep.chain(sparse) {
            let model = model(branching, leaves, ones);
            let exact: Rational = model.exploration_gain(level).unwrap();
            assert_close(model.exploration_gain(level).unwrap(), exact.as_f64(), (model, level));
        }
    }
}

#[test]
fn the_expansion_for_large_variances_matches_the_plain_sum() {
    // The variance of the ones under the explored node is just above 2^26.
    let (n, p, m) = (1u64 << 31, 500_000_001, 1 << 29);
    let root_gain = |ones| model(2, m, ones).exploration_gain::<f64>(1).unwrap();
    let (centre, reach) = (p / 4, 60_000);
    let (mut weight, mut total, mut excess, typical) = (1.0, 0.0, 0.0, root_gain(centre));
    for j in centre - reach..centre + reach {
        total += weight;
        excess += weight * (root_gain(j) - typical);
        weight *= ((p - j) * (m - j)) as f64 / ((j + 1) * (n - p - m + j + 1)) as f64;
    }
    assert_close(model(2, n, p).exploration_gain(3).unwrap(), typical + excess / total, "level 3");
}

#[test]
fn huge_subtrees_follow_the_normal_law() {
    // The children differ by a normal number of ones, with variance mα(1 − α).
    let (share, m) = (0.25, (1u64 << 60) as f64);
    let expected = (2.0 * share * (1.0 - share) / (std::f64::consts::PI * m)).sqrt();
    assert_close(model(2, 1 << 62, 1 << 60).exploration_gain(3).unwrap(), expected, "level 3");
}

#[test]
fn deep_trees_approach_the_limit() {
    for (branching, depth, height) in [(2, 62, 1), (2, 62, 9), (3, 39, 1), (3, 39, 6)] {
        let leaves = u64::from(branching).pow(depth);
        let gain = model(branching, leaves, leaves / 5).exploration_gain(depth + 1 - height);
        assert_close(gain.unwrap(), limiting_gain(branching, height, 0.2).unwrap(), height);
    }
    assert_eq!([0.0, 1.0].map(|share| limiting_gain(2, 3, share)), [Ok(0.0), Ok(0.0)]);
}

#[test]
fn simulation_is_seeded_and_agrees() {
    for (model, level) in [(model(2, 64, 20), 1), (model(3, 81, 70), 3), (model(2, 4, 4), 2)] {
        let estimate = model.simulate_gain(level, 0..20_000, 7).unwrap();
        assert!(estimate.agrees_with(model.exploration_gain(level).unwrap(), 4.0), "{estimate:?}");
        assert!(estimate.standard_error < 0.004 && !estimate.agrees_with(0.5, 4.0));
        assert_eq!(model.simulate_gain(level, 0..20_000, 7), Ok(estimate));
    }
}

#[test]
fn ranges_of_trials_add_up() {
    let model = model(2, 64, 20);
    let total = |trials: Range<u64>| {
        (trials.end - trials.start) as f64 * model.simulate_gain(1, trials, 7).unwrap().value
    };
    assert!((total(0..300) + total(300..1000) - total(0..1000)).abs() < 1e-9);
    assert_ne!(total(0..300), total(300..600));
}

#[test]
fn a_purchase_must_gain_more_than_it_costs() {
    // The gains are 3/28, 5/28 and 6/28.
    let buy = |costs: [u32; 3]| {
        let best = model(2, 8, 2).best_purchase(|level| ratio(costs[level as usize - 1], 28));
        best.unwrap().map(|best| (best.level, best.gain, best.profit))
    };
    assert_eq!(buy([2, 3, 5]), Some((2, ratio(5, 28), ratio(2, 28))));
    assert_eq!(buy([2, 4, 5]), Some((3, ratio(6, 28), ratio(1, 28))));
    assert_eq!(buy([3, 5, 6]), None);
}

#[test]
fn bad_input_is_named() {
    for leaves in [0, 1, 12, u64::MAX] {
        assert_refused(ZeroOneModel::new(leaves, 0), "not a positive power of 2");
    }
    assert_refused(ZeroOneModel::with_branching(1, 1, 0), "branching factor is 1");
    assert_refused(ZeroOneModel::new(8, 9), "more ones (9) than leaves (8)");
    let small = model(3, 9, 2);
    assert_refused(small.exploration_gain::<f64>(0), "level 0 is not between 1 and 2");
    assert_refused(small.gain_at_levels(&[1, 3]), "level 3");
    assert_refused(small.gain_by_formula(1, Formula::Sum), "binary");
    for (start, end) in [(0, 1), (5, 6), (9, 2), (0, u64::MAX)] {
        let cause = format!("the range of trials is {start}..{end}");
        assert_refused(small.simulate_gain(1, start..end, 0), &cause);
    }
    assert_refused(small.best_purchase(|_| f64::NAN), "cost of level 1 is NaN");
    assert_refused(limiting_gain(2, 1, f64::NAN), "share");
    assert_refused(limiting_gain(2, 0, 0.5), "height");
    assert_refused(model(2, 1 << 40, 1 << 39).exploration_gain::<Rational>(2), "too large");
    assert_refused(model(4, 1 << 40, 1 << 39).exploration_gain::<f64>(1), "too large");
    assert_refused(GainTable::<Rational>::new(1 << 40), "too large");
}
