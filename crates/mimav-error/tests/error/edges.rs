//! The model's options, and what it refuses.

use mimav_error::{Analysis, AnalysisError, Event, Order};
use mimav_tree::num_bigint::BigInt;
use mimav_tree::{
    Bounds, Constant, Extent, Rational, Side, Tree, Unfolding, Within, ratio, unfold,
};

use crate::polynomials::correct;

fn tree(text: &str) -> Tree {
    text.parse().unwrap()
}

#[test]
fn bad_input_is_named() {
    let (wide, pair) = (tree("max(0, 2)"), tree("max(0, 1)"));
    let model = || Analysis::new(&pair).unwrap();
    let refusals = [
        (Analysis::new(&wide).err(), "the value 2 at node 2 lies outside the range 0 to 1"),
        (model().wrong_values([(f64::NAN, 1.0)]).err(), "the value NaN lies outside"),
        (model().wrong_values_by(|_, _| [(0.5, -1.0)]).err(), "the weight at node 1 is -1"),
        (model().at_error_rate(f64::NAN).err(), "the error rate is NaN"),
        (model().at_error_rates(|leaf| ratio(leaf.index(), 1)).err(), "rate at node 2 is 2"),
        (model().kappa(&Event::Between(0.75, 0.25)).err(), "the event is 0.75..0.25"),
        (model().polynomial(&Event::AtMost(f64::NAN)).err(), "the event is ..NaN"),
        (model().disjoint_proofs(&Event::Correct).err(), "one bound"),
        (model().node(tree("max(0, 0, 0)").node(3).unwrap()).err(), "no node 3"),
        (correct("1").evaluate(&f64::INFINITY).err(), "inf, but must be finite"),
    ];
    for (refusal, cause) in refusals {
        let message = refusal.as_ref().map(AnalysisError::to_string).unwrap_or_default();
        assert!(message.contains(cause), "`{message}` lacks `{cause}`");
    }
}

#[test]
fn a_range_of_one_value_leaves_nothing_to_break() {
    let flat = tree("max(avg(3, 3), min(3, 3))");
    let analysis = Analysis::within(&flat, flat.leaf_bounds()).unwrap();
    for event in [Event::Correct, Event::BestMove] {
        assert_eq!(analysis.kappa(&event), Ok(Order::Infinite));
        assert_eq!(analysis.polynomial(&event).unwrap().to_string(), "1");
        assert!(
            analysis.at_error_rate(0.5).unwrap().influences(&event).unwrap().ranked().is_empty()
        );
    }
    assert_eq!(analysis.lambda(&Event::AtLeast(4.0)), Ok(Order::Infinite));
}

#[test]
fn a_child_of_weight_0_does_not_count() {
    assert_eq!(correct("avg(0: 1/3, 1: max(1, 1), 0: 0)"), correct("max(1, 1)"));
}

#[test]
fn the_papers_leaf_is_read_as_0_or_1_in_proportion() {
    let leaf = tree("0.5");
    let analysis = Analysis::new(&leaf).unwrap().wrong_values([(0.0, 0.4), (1.0, 0.6)]).unwrap();
    let distribution = analysis.at_error_rate(ratio(1, 2)).unwrap().distribution().unwrap();
    let chances =
        [0.0, 0.5, 1.0].map(|value| distribution.probability_of(&value).unwrap().to_string());
    assert_eq!(chances, ["1/5", "1/2", "3/10"]);
}

#[test]
fn an_inner_node_answers_as_its_own_tree() {
    let whole = tree("min(avg(0, 1), v = max(avg(1, 0.5), min(1, 0.5)), avg(1, 1))");
    let analysis = Analysis::new(&whole).unwrap().node(whole.find("v").unwrap()).unwrap();
    assert_eq!(
        analysis.polynomial(&Event::Correct).unwrap(),
        correct("max(avg(1, 0.5), min(1, 0.5))")
    );
    assert_eq!(analysis.kappa(&Event::BestMove), Ok(Order::Finite(1)));
}

#[test]
fn finished_positions_never_err_unless_told_to() {
    let game: Tree<Rational> = "max(3, min(max(0, 0), max(0, 0)))".parse().unwrap();
    let evaluator = Within::new(Constant(0.0), Bounds::symmetric(5));
    let top: Unfolding<_> =
        unfold(&mut game.game().unwrap(), &evaluator, Extent::Depth(2)).unwrap();
    let stability = Analysis::stability(&top);
    assert_eq!(stability.kappa(&Event::AtLeast(3.0)), Ok(Order::Infinite));
    assert_eq!(stability.kappa(&Event::BestMove), Ok(Order::Finite(2)));
    let timid = stability.clone().wrong_values([(-5.0, 1.0), (2.0, 1.0)]).unwrap();
    assert_eq!(timid.kappa(&Event::Correct), Ok(Order::Infinite));
    let doubting = stability.wrong_values_by(|_, _| [(-5.0, 1.0)]).unwrap();
    assert_eq!(doubting.kappa(&Event::BestMove), Ok(Order::Finite(1)));
}

#[test]
fn sums_of_floats_tie_when_their_decimals_do() {
    let tied = tree("max(0.3, avg(0.2, 0.4))");
    assert_ne!(tied.value(), 0.3);
    let analysis = Analysis::new(&tied).unwrap();
    assert_eq!(analysis.kappa(&Event::BestMove), Ok(Order::Infinite));
    assert_eq!(analysis.kappa(&Event::AtLeast(tied.value())), Ok(Order::Finite(2)));
}

#[test]
fn the_search_finds_the_partition_that_greed_misses() {
    // The last leaf is of no use to any proof.
    let tree = tree("avg(0.5, 0.5, 0.4, 0.4, 0.3, 0.3, 0.3, 0.01)");
    let proofs =
        Analysis::new(&tree).unwrap().disjoint_proofs(&Event::AtLeast(9.0 / 80.0)).unwrap();
    assert_eq!(proofs.count().to_string(), "3");
}

#[test]
fn values_that_round_to_one_float_share_their_chance() {
    // 0.5 comes of (1, 1e-30), (1, 0) and (0, 1), with the chances 1/4, 1/8 and 1/8.
    let tree = tree("avg(1, 1e-30)");
    let analysis = Analysis::new(&tree).unwrap();
    let exact = analysis.at_error_rate(ratio(1, 2)).unwrap();
    let chances = [exact.clone(), exact.rounded()]
        .map(|numbers| numbers.distribution().unwrap().probability_of(&0.5).unwrap().to_string());
    assert_eq!(chances, ["1/2", "0.5"]);
}

#[test]
fn exact_numbers_are_told_apart_beyond_f64() {
    let at = |p| correct("1").evaluate(&p).unwrap();
    let tiny = ratio(1, u128::MAX);
    for p in [ratio(1, 3), ratio(u64::MAX, 7), ratio(1, u64::MAX)] {
        assert!(at(p.clone()) < at(p + &tiny));
    }
}

#[test]
fn a_changed_model_forgets_its_earlier_answers() {
    let tree = tree("max(0.25, v = avg(0.5, 0.5), 0.75)");
    let asked = Analysis::new(&tree).unwrap();
    assert_eq!((asked.value(), asked.kappa(&Event::BestMove)), (&0.75, Ok(Order::Finite(1))));
    let certain = [asked.clone().wrong_values([]), asked.clone().wrong_values_by(|_, _| [])];
    for model in certain {
        assert_eq!(model.unwrap().kappa(&Event::BestMove), Ok(Order::Infinite));
    }
    assert_eq!(asked.node(tree.find("v").unwrap()).unwrap().value(), &0.5);
}

#[test]
fn bounds_on_a_tiny_chance_keep_its_digits() {
    // Exactly two of three leaves are wrong with the chance 3ε²(1 − ε), and all with ε³.
    let cases = [
        ("avg(1, 1, 1)", [Event::Equal(1.0 / 3.0), Event::AtMost(0.5)]),
        ("avg(0, 0, 0)", [Event::Equal(2.0 / 3.0), Event::AtLeast(0.5)]),
    ];
    for (text, events) in cases {
        let tree = tree(text);
        let cramped = Analysis::new(&tree).unwrap().support_limit(2);
        let numbers = cramped.at_error_rate(1e-5).unwrap();
        for (event, chance) in events.into_iter().zip([2.999_97e-10, 2.999_98e-10]) {
            assert!(
                numbers.probability(&event).unwrap().success().estimate().agrees_with(chance, 4.0)
            );
            let bounds = numbers.probability_bounds(&event).unwrap();
            let [low, high] = [bounds.low, bounds.high].map(|end| end.success().as_f64() / chance);
            assert!(1.0 - 1e-9 < low && low < 1.0 && 1.0 < high && high < 1.0 + 1e-9, "{event:?}");
        }
    }
}

#[test]
fn a_long_argument_counts_once_for_each_degree() {
    let p = ratio(1, BigInt::from(1) << 600_000);
    let refusal = correct("max(1, 1)").evaluate(&p).map(drop);
    assert!(matches!(refusal, Err(AnalysisError::TooLarge(cause)) if cause.size == 1_200_002));
}

#[test]
fn the_work_limit_comes_on_top_of_16_steps_a_leaf() {
    let tree = tree("avg(0.5, 0.25, 0.125, 0.0625, 0.03125, 0.015625, 0.0078125)");
    let analysis = Analysis::new(&tree).unwrap().work_limit(3);
    let refusal = analysis.at_error_rate(0.1).unwrap().distribution();
    assert!(matches!(refusal, Err(AnalysisError::TooLarge(cause)) if cause.limit == 115));
}

#[test]
fn the_last_list_of_wrong_values_counts() {
    let tree = tree("max(0.5, 0.25)");
    let certain = Analysis::new(&tree).unwrap().wrong_values_by(|_, _| []).unwrap();
    let shaky = certain.wrong_values([(1.0, 1.0)]).unwrap();
    assert_eq!(shaky.kappa(&Event::BestMove), Ok(Order::Finite(1)));
}

#[test]
fn a_refusal_is_forgotten_when_the_limit_rises() {
    // 1,100 different leaves with 1,000 wrong values each are more than the least limit, 2^20.
    let tree = Tree::alternating(Side::Max, 1100, 1, |leaf| leaf as f64 / 2048.0).unwrap();
    let list = (0..1000).map(|k| (f64::from(k) / 1024.0, 1.0));
    let analysis = Analysis::new(&tree).unwrap().wrong_values(list).unwrap().work_limit(0);
    assert!(matches!(analysis.kappa(&Event::BestMove), Err(AnalysisError::TooLarge { .. })));
    assert_eq!(analysis.work_limit(1 << 25).kappa(&Event::BestMove), Ok(Order::Finite(1)));
}

#[test]
fn exact_arithmetic_stops_at_the_work_limit() {
    let comb = tree(&format!("{}1{}", "max(1, ".repeat(600), ")".repeat(600)));
    let analysis = Analysis::new(&comb).unwrap();
    assert_eq!(analysis.polynomial(&Event::Correct).unwrap().degree(), 601);
    let cramped = analysis.work_limit(0);
    let long_rate = cramped.at_error_rate(ratio(1, BigInt::from(3).pow(600))).unwrap();
    let refusals = [
        cramped.polynomial(&Event::Correct).map(drop),
        long_rate.probability(&Event::Correct).map(drop),
    ];
    for refusal in refusals {
        assert!(refusal.unwrap_err().to_string().contains("steps of exact arithmetic"));
    }
}

#[test]
fn a_bound_on_a_distribution_has_no_negative_chance() {
    // Some leaf is almost sure to be misread as 1, and the distribution is past the limit.
    let comb: String = (1..900).map(|leaf| format!("max({leaf}/1000, ")).collect();
    let comb = tree(&format!("{comb}a = 0.5, a = 0.5{}", ")".repeat(899)));
    let analysis = Analysis::new(&comb).unwrap().shared_by_label().unwrap().work_limit(400_000);
    let bounds = analysis.at_error_rate(0.5).unwrap().distribution_bounds().unwrap();
    let chances: Vec<_> = bounds.high.outcomes().iter().map(|(v, p)| (*v, p.as_f64())).collect();
    assert_eq!(chances, [(1.0, 1.0)]);
}
