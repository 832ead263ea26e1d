//! Trees beyond brute force: known figures, simulation, and awkward shapes.

use mimav_error::{Analysis, AnalysisError, Event, Order};
use mimav_tree::num_bigint::BigInt;
use mimav_tree::{NodeId, RandomTree, Rational, SeededRng, Side, Tree, ratio};

fn hashed(height: u32) -> Tree {
    let leaf = |index: usize| f64::from((index as u32).wrapping_mul(2_654_435_761) >> 31);
    Tree::alternating(Side::Max, 2, height, leaf).unwrap()
}

#[test]
fn a_thousand_leaves_give_flints_polynomial() {
    let tree = hashed(10);
    let analysis = Analysis::new(&tree).unwrap();
    let q = analysis.polynomial(&Event::Correct).unwrap();
    let (at_three, modulus) = (q.evaluate(&ratio(3, 1)).unwrap(), BigInt::from(1_000_000_007));
    let residue = (at_three.exact().unwrap().numer() % &modulus + &modulus) % modulus;
    assert_eq!(residue, 980_289_574.into());
    assert_eq!(format!("{:.14}", q.complement().evaluate(&0.9).unwrap()), "3.86049827351043e-6");
    assert_eq!(q.in_error_rate(), analysis.series(&Event::Correct, usize::MAX).unwrap());
    let start = analysis.series(&Event::Correct, 9).unwrap();
    assert_eq!(start.complement().first_term(), Some((8, &ratio(340, 1))));
}

#[test]
fn a_million_leaves_keep_their_tiny_error() {
    let tree = hashed(20);
    let analysis = Analysis::new(&tree).unwrap();
    assert_eq!(analysis.kappa(&Event::Correct), Ok(Order::Finite(260)));
    let found = analysis.at_error_rate(0.1).unwrap().probability(&Event::Correct).unwrap();
    assert_eq!(format!("{:.6}", found.error()), "3.722707e-171");
    let refusal = analysis.polynomial(&Event::Correct).unwrap_err();
    assert!(matches!(refusal, AnalysisError::TooLarge(cause) if cause.size == 0x10_0000));
    assert!(refusal.to_string().contains("`series`"));
}

#[test]
fn results_below_f64_agree_with_the_exact_ones() {
    let tree = hashed(8);
    let analysis = Analysis::new(&tree).unwrap();
    let exact = analysis.at_error_rate(ratio(1, BigInt::from(10).pow(150))).unwrap();
    let floats = analysis.at_error_rate(1e-150).unwrap();
    for event in [Event::Correct, Event::BestMove, Event::Equal(1.0 - analysis.value())] {
        let [a, b] = [&exact, &floats].map(|numbers| {
            let (chance, ranking) =
                (numbers.probability(&event).unwrap(), numbers.influences(&event).unwrap());
            let greatest = ranking.ranked().first().map(|entry| format!("{:.10}", entry.1));
            format!("{:.10} {:.10} {greatest:?}", chance.success(), chance.error())
        });
        assert_eq!(a, b);
    }
}

#[test]
fn probabilities_and_bounds_agree_with_simulation() {
    const TRIALS: u32 = 2000;
    let recipe = RandomTree::new(5).branching(2..=4).chance(0.3).weighted().leaf_values(5);
    for seed in 0..6 {
        let (tree, rng): (Tree, _) = (recipe.generate(seed).unwrap(), &mut SeededRng::new(seed));
        let threshold = tree.value() - 0.012_345;
        let (mut hits, mut sum) = (0, 0.0);
        for _ in 0..TRIALS {
            let misread = |_, &value: &f64| match rng.unit() < 0.1 {
                true if value.fract() == 0.0 => 1.0 - value,
                true => rng.below(2) as f64,
                false => value,
            };
            let value = tree.map_leaves(misread).unwrap().value();
            (hits, sum) = (hits + u32::from(value >= threshold), sum + value);
        }
        let analysis = Analysis::new(&tree).unwrap().support_limit(300);
        let numbers = analysis.at_error_rate(0.1).unwrap();
        let chance = numbers.probability_bounds(&Event::AtLeast(threshold)).unwrap();
        let mean = numbers.expectation_bounds().unwrap();
        let pairs = [
            (chance.low.success(), chance.high.success(), hits.into()),
            (&mean.low, &mean.high, sum),
        ];
        for (low, high, total) in pairs {
            let (low, high, seen) = (low.as_f64(), high.as_f64(), total / f64::from(TRIALS));
            assert!(
                low - 0.04 < seen && seen < high + 0.04 && high - low < 0.1,
                "{low} {seen} {high}"
            );
        }
    }
}

#[test]
fn a_deep_comb_needs_no_stack() {
    const TEETH: usize = 50_000;
    let tree: Tree = format!("{}1{}", "max(1, ".repeat(TEETH), ")".repeat(TEETH)).parse().unwrap();
    let (analysis, bound) = (Analysis::new(&tree).unwrap(), Event::AtLeast(1.0));
    assert_eq!(analysis.kappa(&bound), Ok(Order::Finite(TEETH as u32 + 1)));
    assert_eq!(analysis.smallest_attack(&bound).unwrap().unwrap().leaves().len(), TEETH + 1);
    assert_eq!(analysis.disjoint_proofs(&bound).unwrap().leaf_sets().len(), TEETH + 1);
    let numbers = analysis.at_error_rate(0.1).unwrap();
    assert!((numbers.probability(&bound).unwrap().error().log10() + 50_001.0).abs() < 1e-9);
    assert!(
        (numbers.influences(&bound).unwrap().ranked()[TEETH].1.log10() + 50_000.0).abs() < 1e-9
    );
}

#[test]
fn an_exploding_support_is_refused_and_then_bounded() {
    let leaves: Vec<_> = (1..=40).map(|k| format!("1/{}", k + 1)).collect();
    let tree: Tree<Rational> = format!("avg({})", leaves.join(", ")).parse().unwrap();
    let analysis = Analysis::new(&tree).unwrap().work_limit(1 << 20);
    let numbers = analysis.at_error_rate(0.01).unwrap();
    let refusal = numbers.distribution().unwrap_err().to_string();
    assert!(refusal.contains("past the limit") && refusal.contains("bounds"), "{refusal}");
    // The value is right if no leaf errs, and hardly ever otherwise.
    let bounds = numbers.probability_bounds(&Event::Correct).unwrap();
    let [low, high] = [bounds.low, bounds.high].map(|bound| bound.success().as_f64());
    assert!(0.668 < low && low < high && high < 0.68, "{low} {high}");

    let lambda = analysis.lambda_bounds(&Event::Between(ratio(3, 10), ratio(31, 100))).unwrap();
    assert_eq!(lambda.exact(), Some(&Order::Finite(9)));
    let count = analysis.disjoint_proofs(&Event::AtLeast(ratio(1, 50))).unwrap().count();
    assert!(Order::Finite(3) <= count.low && count.high == Order::Finite(4), "{count}");
    assert_eq!(analysis.kappa(&Event::BestMove), Err(AnalysisError::NoDecision(NodeId::ROOT)));
}

#[test]
fn break_even_rates_near_0_and_1_are_found() {
    // The root of n pairs is right with probability (1 − ε²)ⁿ, or in the mirror wrong with (1 − p²)ⁿ.
    let rate = |root: &str, pair: &str| {
        let tree: Tree =
            format!("{root}({})", format!("{pair}(1, 1),").repeat(100)).parse().unwrap();
        Analysis::new(&tree).unwrap().break_even_error_rate(&Event::Correct).unwrap().unwrap()
    };
    for x in [rate("min", "max"), 1.0 - rate("max", "min")] {
        assert!(x > 0.005 && ((1.0 - x * x).powi(100) - (1.0 - x)).abs() < 1e-8, "{x}");
    }
}

#[test]
fn greed_packs_what_is_too_large_to_search() {
    // A proof needs 3 in all: from one leaf, or from a 2 and a 1.
    let tree: Tree =
        format!("avg({})", "3, 2, max(0, 1), min(2, 3), 1,".repeat(6)).parse().unwrap();
    let analysis = Analysis::within(&tree, tree.leaf_bounds()).unwrap();
    let proofs = analysis.disjoint_proofs(&Event::AtLeast(0.1)).unwrap();
    assert!(proofs.count().low >= Order::Finite(15), "{proofs:?}");
    assert!(proofs.count().high >= Order::Finite(18));
    let mut strategies = proofs.strategies(&tree);
    assert!(strategies.all(|plan| plan.guarantee(&tree, analysis.bounds()) > 0.099));

    // Here the last proof takes all that is left.
    let ones: Tree = format!("avg({})", "1,".repeat(20)).parse().unwrap();
    let proofs = Analysis::new(&ones).unwrap().disjoint_proofs(&Event::AtLeast(0.2)).unwrap();
    assert_eq!(proofs.count().to_string(), "5");
}

#[test]
fn an_attack_on_a_wide_average_takes_the_greatest_leaves() {
    for seed in 0..20 {
        let recipe = RandomTree::new(1).branching(24..=24).chance(1.0).leaf_values(101);
        let tree: Tree<Rational> = recipe.generate(seed).unwrap();
        let mut leaves = tree.leaf_values().to_vec();
        leaves.sort();
        // The mean falls below that of the least 18 and six zeros only once a seventh is lost.
        let bound = leaves[..18].iter().sum::<Rational>() / ratio(24, 1);
        let attack = Analysis::new(&tree).unwrap().smallest_attack(&Event::AtLeast(bound));
        assert_eq!(attack.unwrap().unwrap().changes().len(), 7, "{tree}");
    }
}
