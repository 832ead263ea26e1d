//! Unfoldings of real positions, whose right answers come from a MaxSAT solver and long simulations.

use mimav_error::{Analysis, AnalysisError, Event, Order};
use mimav_games::connect_four::{ConnectFour, Threats};
use mimav_games::pig::{Move, Pig, PointLead};
use mimav_tree::{Extent, Game, NodeId, Side, Tree, Unfolding, Value, ratio, unfold};

fn connect_four(moves: &str, depth: u32) -> Unfolding<u8> {
    unfold(&mut moves.parse::<ConnectFour>().unwrap(), &Threats, Extent::Depth(depth)).unwrap()
}

/// Whether the smallest attack, applied to all copies, lets a worse move catch up with the best.
fn attack_overturns(tree: &Tree, analysis: &Analysis<'_>) -> bool {
    let mut leaves = tree.leaf_values().to_vec();
    for &(leaf, value) in analysis.smallest_attack(&Event::BestMove).unwrap().unwrap().changes() {
        analysis
            .copies(leaf)
            .into_iter()
            .for_each(|copy| leaves[tree.leaf_index(copy).unwrap()] = value);
    }
    let changed = tree.map_leaves(|leaf, _| leaves[tree.leaf_index(leaf).unwrap()]).unwrap();
    let (before, after, root) = (tree.values(), changed.values(), NodeId::ROOT);
    tree.children(root).any(|child| before[child] != before[root] && after[child] == after[root])
}

#[test]
fn kappa_counts_each_position_once() {
    let cases = [
        ("44633614364445", 4, 2, 1),
        ("5776642", 6, 2, 1),
        ("311413527235", 6, 16, 11),
        ("44675344141126", 3, 36, 26),
        ("324331521", 5, 42, 27),
    ];
    for (moves, depth, independent, shared) in cases {
        let top = connect_four(moves, depth);
        let analysis = Analysis::stability(&top);
        assert_eq!(analysis.kappa(&Event::BestMove), Ok(Order::Finite(shared)), "{moves}");
        assert!(attack_overturns(top.tree(), &analysis), "{moves}");
        assert_eq!(
            analysis.independent_leaves().kappa(&Event::BestMove),
            Ok(Order::Finite(independent))
        );
    }
}

#[test]
fn past_the_work_limit_kappa_is_a_bracket() {
    let top = connect_four("324331521", 5);
    let analysis = Analysis::stability(&top).work_limit(0);
    let bounds = analysis.kappa_bounds(&Event::BestMove).unwrap();
    assert!(Order::Finite(3) < bounds.low && bounds.low <= Order::Finite(27), "{bounds}");
    assert!(Order::Finite(27) <= bounds.high && bounds.high <= Order::Finite(42), "{bounds}");
    assert_eq!(analysis.kappa(&Event::BestMove).is_ok(), bounds.exact().is_some());
}

#[test]
fn probabilities_count_each_position_once() {
    let cases = [
        ("4453", 4, 0.01, 8.35e-3),
        ("27731141", 5, 0.001, 1.71e-4),
        ("44633614364445", 4, 1e-9, 2.5e-10),
    ];
    for (moves, depth, rate, error) in cases {
        let top = connect_four(moves, depth);
        let analysis = Analysis::stability(&top);
        let found = analysis.at_error_rate(rate).unwrap().probability(&Event::BestMove).unwrap();
        let estimate = found.error().estimate();
        assert!((estimate.value / error - 1.0).abs() < 0.08, "{moves}: {}", found.error());
        assert!(estimate.high <= 1.05 * estimate.value && estimate.low >= 0.95 * estimate.value);
    }
}

#[test]
fn a_rare_error_agrees_with_the_first_term_of_its_series() {
    let mut pairs = 0;
    for moves in ["44", "4453", "3345", "435", "1234", "4444", "445566", "7245"] {
        let top = connect_four(moves, 3);
        let analysis = Analysis::stability(&top);
        let Order::Finite(kappa @ 1..=2) = analysis.kappa(&Event::BestMove).unwrap() else {
            continue;
        };
        let series = analysis.series(&Event::BestMove, kappa as usize + 1).unwrap();
        let truth = -series.coefficients()[kappa as usize].as_f64() * 1e-9_f64.powi(kappa as i32);
        let found = analysis.at_error_rate(1e-9).unwrap().probability(&Event::BestMove).unwrap();
        assert!(found.error().estimate().agrees_with(truth, 4.0), "{moves}: {}", found.error());
        pairs += kappa - 1;
    }
    assert!(pairs > 0);
}

#[test]
fn what_is_exact_is_exact_or_refused() {
    let top = connect_four("44633614364445", 4);
    let analysis = Analysis::stability(&top);
    let series = analysis.series(&Event::BestMove, 2).unwrap();
    assert_eq!(series.coefficients(), [ratio(1, 1), ratio(-1, 4)]);
    let bounds =
        analysis.at_error_rate(1e-9).unwrap().probability_bounds(&Event::BestMove).unwrap();
    assert!(
        [bounds.low, bounds.high]
            .iter()
            .all(|end| (end.error().as_f64() / 2.5e-10 - 1.0).abs() < 0.01)
    );

    let fraction = analysis.at_error_rate(ratio(1, 100)).unwrap().probability(&Event::BestMove);
    for refusal in [fraction.map(drop), analysis.polynomial(&Event::BestMove).map(drop)] {
        assert!(matches!(refusal, Err(AnalysisError::TooLarge { .. })));
    }
}

#[test]
fn a_game_with_dice_gets_an_order_and_a_narrow_interval() {
    let mut game = Pig::new();
    [Move::Roll, Move::Die(6)].iter().for_each(|mv| game.play(mv));
    assert_eq!(game.turn().side(), Some(Side::Max));
    let top: Unfolding<_> = unfold(&mut game, &PointLead, Extent::Depth(6)).unwrap();
    let analysis = Analysis::stability(&top);
    assert!(attack_overturns(top.tree(), &analysis));
    for rate in [0.01, 1e-9] {
        let found = analysis.at_error_rate(rate).unwrap().probability(&Event::BestMove).unwrap();
        let estimate = found.error().estimate();
        assert!(0.0 < estimate.low && estimate.high <= 1.05 * estimate.value, "{}", found.error());
    }
}

#[test]
fn shared_leaves_must_agree_and_a_named_move_must_exist() {
    let tree: Tree = "max(a = 1, min(a = 0.5, 1))".parse().unwrap();
    let analysis = Analysis::new(&tree).unwrap();
    let refusals = [
        (
            analysis.clone().shared_by_label().map(drop),
            "nodes 1 and 3 are shared, but their values differ",
        ),
        (analysis.kappa(&Event::Move(tree.node(3).unwrap())).map(drop), "node 3 is no child"),
        (
            analysis.kappa(&Event::MoveWithin(tree.node(1).unwrap(), -0.5)).map(drop),
            "the margin is -0.5",
        ),
    ];
    for (refusal, words) in refusals {
        assert!(refusal.clone().unwrap_err().to_string().contains(words), "{refusal:?}");
    }
}
