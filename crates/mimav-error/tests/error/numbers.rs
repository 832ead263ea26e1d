//! Probabilities against every error pattern.

use std::collections::BTreeMap;

use mimav_error::{Analysis, Event, Number};
use mimav_tree::{RandomTree, Rational, SeededRng, Value, ratio};
use proptest::prelude::*;

use crate::oracle::{Small, World, big, seeded};

/// One rate for all leaves, or one for each with 0 and 1 among them.
fn rates(world: &World, seed: u64) -> Vec<Small> {
    let rng = &mut SeededRng::new(seed);
    let rate = |_| Small::new(if seed.is_multiple_of(3) { 1 } else { rng.below(6) as i64 }, 5);
    world.truths.iter().map(rate).collect()
}

#[track_caller]
fn assert_close(found: &Number, expected: &Rational) {
    let (found, expected) = (found.as_f64(), expected.as_f64());
    assert!((found - expected).abs() <= 1e-13 * expected.abs(), "{found} is not {expected}");
}

/// The bounds hold, compared exactly, and differ by rounding alone.
#[track_caller]
fn assert_encloses(bounds: [&Number; 2], truth: &Rational) {
    let [low, high] = bounds.map(Number::as_f64);
    let [from, to] = [low, high].map(|end| Rational::from_float(end).unwrap());
    assert!(from <= *truth && *truth <= to && high - low < 1e-10, "{low} {truth} {high}");
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn probabilities_and_influences_agree_with_every_pattern(seed: u64) {
        let world = World::new(seed);
        let (analysis, rates) = (world.analysis(), rates(&world, seed));
        let exact = match seed.is_multiple_of(3) {
            true => analysis.at_error_rate(big(rates[0]))?,
            false => analysis.at_error_rates(|leaf| big(rates[world.index(leaf)]))?,
        };
        let floats = exact.clone().rounded();
        let cramped = world.analysis().support_limit(2);
        let cramped = cramped.at_error_rates(|leaf| big(rates[world.index(leaf)]))?;
        for event in world.events() {
            let success_at = world.mean(world.verdicts(&event));
            let (success, found) = (success_at(&rates), exact.probability(&event)?);
            let error = ratio(1, 1) - &success;
            prop_assert_eq!(found.success().exact(), Some(&success), "{} {:?}", world.tree, event);
            prop_assert_eq!(found.error().exact(), Some(&error));
            assert_close(floats.probability(&event)?.success(), &success);
            assert_close(floats.probability(&event)?.error(), &error);
            let bounds = cramped.probability_bounds(&event)?;
            prop_assert!(bounds.low.success() <= found.success() && found.success() <= bounds.high.success());
            prop_assert!(bounds.high.error() <= found.error() && found.error() <= bounds.low.error());
            for end in [bounds.low, bounds.high] {
                prop_assert!((end.success().as_f64() + end.error().as_f64() - 1.0).abs() < 1e-9);
            }
            let tight = floats.probability_bounds(&event)?;
            assert_encloses([tight.low.success(), tight.high.success()], &success);
            assert_encloses([tight.high.error(), tight.low.error()], &error);

            let (influences, rounded) = (exact.influences(&event)?, floats.influences(&event)?);
            prop_assert!(influences.ranked().is_sorted_by(|a, b| a.1.exact() >= b.1.exact()));
            for leaf in world.leaves() {
                let [right, wrong] = [Small::ZERO, Small::ONE].map(|rate| {
                    let mut rates = rates.clone();
                    rates[world.index(leaf)] = rate;
                    success_at(&rates)
                });
                let expected = right - wrong;
                let found = influences.of(leaf).and_then(Number::exact).cloned().unwrap_or_default();
                prop_assert_eq!(&found, &expected, "{} {:?} {}", world.tree, event, leaf);
                prop_assert!((rounded.of(leaf).map_or(0.0, Number::as_f64) - expected.as_f64()).abs() < 1e-14);
            }
        }
    }

    #[test]
    fn distributions_and_expectations_agree_with_every_pattern(seed: u64) {
        let world = World::new(seed);
        let (analysis, rates) = (world.analysis(), rates(&world, seed));
        let rate = |leaf| big(rates[world.index(leaf)]);
        let mut by_value = BTreeMap::<_, Vec<_>>::new();
        world.patterns.iter().for_each(|p| by_value.entry(p.value).or_default().push((p, Small::ONE)));
        let chances = by_value.into_iter().map(|(value, patterns)| (big(value), world.mean(patterns.into_iter())(&rates)));
        let expected: Vec<_> = chances.filter(|(_, chance)| *chance != ratio(0, 1)).collect();
        let numbers = analysis.at_error_rates(rate)?;
        let distribution = numbers.distribution()?;
        let found = distribution.outcomes().iter().map(|(value, p)| (value.clone(), p.exact().unwrap().clone()));
        prop_assert_eq!(&found.collect::<Vec<_>>(), &expected);
        let mean: Rational = expected.iter().map(|(value, chance)| value * chance).sum();
        let expectation = numbers.expectation()?;
        prop_assert_eq!(expectation.exact(), Some(&mean));
        let tight = numbers.expectation_bounds()?;
        assert_encloses([&tight.low, &tight.high], &mean);

        let cramped = world.analysis().support_limit(2);
        let cramped = cramped.at_error_rates(rate)?;
        let (bounds, spreads) = (cramped.expectation_bounds()?, cramped.distribution_bounds()?);
        prop_assert!(bounds.low <= expectation && expectation <= bounds.high);
        for (threshold, _) in &expected {
            let [low, truth, high] = [&spreads.low, &distribution, &spreads.high].map(|spread| {
                spread.outcomes().iter().filter(|(v, _)| v >= threshold).map(|(_, p)| p.as_f64()).sum::<f64>()
            });
            prop_assert!(low <= truth + 1e-14 && truth <= high + 1e-14);
        }
    }

    #[test]
    fn a_common_list_of_wrong_values_acts_as_a_list_for_each_leaf(seed: u64, length in 1..5_usize) {
        let tree = RandomTree::new(4).leaf_values(11).generate::<f64>(seed)?;
        let list = || [(0.3, 1.0), (0.5, 2.0), (0.6, 3.0), (0.8, 4.0)].into_iter().take(length);
        let shared = Analysis::new(&tree)?.wrong_values(list())?;
        let own = Analysis::new(&tree)?.wrong_values_by(|_, _| list())?;
        let [shared, own] = [shared, own].map(|model| {
            model.at_error_rate(ratio(1, 3))?.probability(&Event::Between(0.15, 0.7))
        });
        prop_assert_eq!(shared?, own?);
    }

    #[test]
    fn a_tree_in_floats_gives_the_answers_of_its_exact_twin(seed: u64) {
        let world = World::without_patterns(seed, 12);
        let twin = world.tree.map_leaves(|_, value| value.as_f64())?;
        let exact = Analysis::within(&world.tree, world.tree.leaf_bounds())?;
        let floats = Analysis::within(&twin, twin.leaf_bounds())?;
        let mut events = vec![
            (Event::Correct, Event::Correct),
            (Event::AtLeast(world.tree.value()), Event::AtLeast(twin.value())),
            (Event::Between(ratio(1, 3), ratio(1, 2)), Event::Between(1.0 / 3.0, 0.5)),
        ];
        events.extend(world.mover().map(|_| (Event::BestMove, Event::BestMove)));
        for (event, in_floats) in events {
            prop_assert_eq!(exact.kappa(&event)?, floats.kappa(&in_floats)?);
            prop_assert_eq!(exact.polynomial(&event)?, floats.polynomial(&in_floats)?, "{}", twin);
        }
    }
}
