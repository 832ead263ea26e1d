//! Sampled numbers and their intervals, against every error pattern and against exact answers.

use mimav_error::{Analysis, AnalysisError, Event, Number};
use mimav_tree::{Rational, Tree, Value, ratio};

use crate::oracle::{Small, World};

/// Counts the intervals that hold the truth.
#[derive(Default)]
struct Coverage {
    held: u32,
    all: u32,
}

impl Coverage {
    #[track_caller]
    fn check(&mut self, found: &Number, truth: f64, what: impl std::fmt::Debug) {
        let estimate = found.estimate();
        assert!(estimate.agrees_with(truth, 5.0), "{found} is not {truth:e}: {what:?}");
        if estimate.low < estimate.high {
            self.held += u32::from(estimate.contains(truth));
            self.all += 1;
        }
    }

    #[track_caller]
    fn assert_about_95_percent_of(&self, least: u32) {
        assert!(
            self.all >= least && self.held * 100 >= self.all * 90,
            "{} of {}",
            self.held,
            self.all
        );
    }
}

/// The chance that the event fails, by adding up all patterns.
fn failure(world: &World, event: &Event<Rational>, rate: f64) -> f64 {
    let float = |number: Small| *number.numer() as f64 / *number.denom() as f64;
    let chances = world.verdicts(event).map(|(pattern, success)| {
        let reading = |&is_wrong: &bool| if is_wrong { rate } else { 1.0 - rate };
        float((Small::ONE - success) * pattern.share)
            * pattern.wrong.iter().map(reading).product::<f64>()
    });
    chances.sum()
}

#[test]
fn intervals_and_bounds_hold_the_sum_of_all_patterns_at_any_rate() {
    let mut coverage = Coverage::default();
    for (seed, rate) in (0..48).zip([0.3, 0.01, 1e-9].into_iter().cycle()) {
        let world = World::shared(seed, 26, 6).with_patterns();
        // Too little work to try all readings of the shared leaves.
        let analysis = world.analysis().work_limit(1 << 16).precision(0.2).seed(seed);
        let numbers = analysis.at_error_rate(rate).unwrap();
        for event in world.events().into_iter().rev().step_by(3) {
            let truth = failure(&world, &event, rate);
            coverage.check(
                numbers.probability(&event).unwrap().error(),
                truth,
                (&world.tree, &event),
            );
            let bounds = numbers.probability_bounds(&event).unwrap();
            let [low, high] = [bounds.high, bounds.low].map(|end| end.error().as_f64());
            assert!(
                low <= truth * (1.0 + 1e-12) && truth <= high * (1.0 + 1e-12),
                "{low} {truth} {high}"
            );
        }
    }
    coverage.assert_about_95_percent_of(100);
}

#[test]
fn sampled_influences_values_and_series_agree_with_exact_ones() {
    let mut coverage = Coverage::default();
    for seed in 0..8 {
        let world = World::shared(seed, 20, 4);
        let (whole, cramped) = (world.analysis(), world.analysis().work_limit(1 << 14));
        let [exact, sampled] =
            [&whole, &cramped].map(|analysis| analysis.at_error_rate(0.1).unwrap());
        let truths = exact.influences(&Event::Correct).unwrap();
        let ranking = sampled.influences(&Event::Correct).unwrap();
        for (leaf, influence) in ranking.ranked() {
            coverage.check(influence, truths.of(*leaf).map_or(0.0, Number::as_f64), &world.tree);
        }
        let great = truths.ranked().iter().filter(|(_, influence)| influence.as_f64() > 0.3);
        assert!(great.into_iter().all(|(leaf, _)| ranking.of(*leaf).is_some()), "{}", world.tree);

        let (truths, mean) = (exact.distribution().unwrap(), exact.expectation().unwrap());
        for (value, chance) in sampled.distribution().unwrap().outcomes() {
            let is_near =
                |other: &&(Rational, Number)| (other.0.as_f64() - value.as_f64()).abs() < 1e-12;
            coverage.check(
                chance,
                truths.outcomes().iter().find(is_near).unwrap().1.as_f64(),
                &world.tree,
            );
        }
        coverage.check(&sampled.expectation().unwrap(), mean.as_f64(), &world.tree);
        let bounds = sampled.expectation_bounds().unwrap();
        assert!(bounds.low <= mean && mean <= bounds.high);

        for event in
            world.events().into_iter().rev().step_by(4).filter(|_| !world.tree.has_chance())
        {
            let by_patterns = world.analysis().work_limit(1 << 11).series(&event, 3).unwrap();
            assert_eq!(by_patterns.coefficients(), whole.series(&event, 3).unwrap().coefficients());
        }
    }
    coverage.assert_about_95_percent_of(25);
}

#[test]
fn a_wide_mean_gets_its_tail_to_five_percent() {
    // Each error moves the mean by 1/400, either way.
    let tree: Tree = format!("avg({})", vec!["0.5"; 200].join(", ")).parse().unwrap();
    let (event, exact) = (Event::AtLeast(0.48), Analysis::new(&tree).unwrap());
    let truth = exact.at_error_rate(0.01).unwrap().probability(&event).unwrap();
    assert!(truth.error().interval().is_none() && truth.error().as_f64() < 1e-6);

    let cramped = exact.support_limit(2).work_limit(1 << 22);
    let found = cramped.at_error_rate(0.01).unwrap().probability(&event).unwrap();
    let estimate = found.error().estimate();
    assert!(estimate.agrees_with(truth.error().as_f64(), 4.0), "{found:?}");
    assert!(estimate.high <= 1.05 * estimate.value && estimate.low >= 0.95 * estimate.value);
    // An exact number is never sampled.
    let refusal = cramped.at_error_rate(ratio(1, 100)).unwrap().probability(&event);
    assert!(matches!(refusal, Err(AnalysisError::TooLarge { .. })));
}
