//! The bridge between trees and games.

use mimav_tree::{
    Bounds, Constant, Copying, Evaluator, Extent, Game, GameError, Outcome, Rational, Score,
    SeededRng, Side, State, Tree, TreeError, Turn, UnfoldError, Unfolding, check_game,
    draw_outcome, ratio, unfold,
};
use proptest::prelude::*;

use crate::{any_tree, exact, seeded};

/// Take one or two matches; whoever takes the last one wins.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Heap(u32, Side);

impl State for Heap {
    type Move = u32;

    fn turn(&self) -> Turn {
        if self.0 == 0 { Turn::Over(Outcome::Win(self.1.opponent())) } else { self.1.into() }
    }

    fn moves(&self) -> impl Iterator<Item = u32> + use<> {
        1..=self.0.min(2)
    }

    fn after(&self, taken: &u32) -> Self {
        Self(self.0 - taken, self.1.opponent())
    }

    fn key(&self) -> Option<u64> {
        Some(u64::from(self.0) << 1 | self.1 as u64)
    }
}

fn unfold_heap(matches: u32, extent: Extent) -> Result<Unfolding<u32>, UnfoldError> {
    let evaluator = (|heap: &Copying<Heap>| Score::new(heap.0 as i32)).within(Bounds::symmetric(5));
    let mut game = Copying::new(Heap(matches, Side::Max));
    let result = unfold(&mut game, &evaluator, extent);
    assert_eq!(game, Copying::new(Heap(matches, Side::Max)));
    result
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, ..seeded() })]

    #[test]
    fn a_tree_is_a_game_that_unfolds_to_itself(tree in any_tree()) {
        let mut game = tree.game().unwrap();
        prop_assert_eq!(check_game(&mut game, 0), Ok(()));
        let again: Unfolding<_, Rational> = unfold(&mut game, &Constant(0.0), Extent::Depth(9)).unwrap();
        prop_assert_eq!(again.tree().values(), tree.values());
        prop_assert!(tree.nodes().skip(1).all(|node| again.move_to(node) == Some(&node)));
    }
}

#[test]
fn wins_lie_at_the_bounds_and_estimates_within_them() {
    let top = unfold_heap(3, Extent::Depth(2)).unwrap();
    assert_eq!(top.tree().to_string(), "max(min(1, -5), min(-5))");
    let finished: Vec<_> = top.tree().leaves().map(|leaf| top.is_finished(leaf)).collect();
    assert_eq!(finished, [false, true, true]);
    assert_eq!(top.line_to(top.tree().leaves().last().unwrap()), [&2, &1]);

    let top = unfold_heap(8, Extent::Depth(2)).unwrap();
    assert_eq!(top.tree().to_string(), "max(min(5, 5), min(5, 4))");
    assert_eq!(top.repeated_leaves(), Some(1));
}

#[test]
fn a_node_budget_buys_the_deepest_full_tree() {
    for (budget, depth) in [(1, 0), (2, 0), (3, 1), (62, 4), (63, 5), (200, 6)] {
        assert_eq!(unfold_heap(100, Extent::Nodes(budget)).unwrap().depth(), depth);
    }
    assert_eq!(unfold_heap(4, Extent::Nodes(usize::MAX)).unwrap().depth(), 4);
}

#[test]
fn an_endless_request_is_refused() {
    let refusal = unfold_heap(1_000, Extent::Depth(u32::MAX)).unwrap_err();
    assert!(matches!(refusal, UnfoldError::Tree(TreeError::TooManyNodes { .. })));
}

#[test]
fn a_bad_estimate_names_its_line() {
    let mut game = Copying::new(Heap(9, Side::Max));
    let evaluator = |heap: &Copying<Heap>| if heap.0 == 6 { f64::NAN } else { 0.0 };
    let error = unfold::<f64, _, _>(&mut game, &evaluator, Extent::Depth(2)).unwrap_err();
    assert_eq!(error.to_string(), "after the moves [1 2]: the evaluator returned NaN");
    assert_eq!(game.0, 9);
}

#[test]
fn weights_become_whole_numbers_or_are_refused() {
    let tree = exact("avg(1/6: 0, 0: 1, 1/2: 2, 1/3: 3)");
    let game = tree.game().unwrap();
    assert_eq!(game.moves().map(|mv| game.weight(&mv)).collect::<Vec<_>>(), [1, 0, 3, 2]);

    let (mut rng, mut counts) = (SeededRng::new(1), [0i32; 5]);
    (0..6_000).for_each(|_| counts[draw_outcome(&game, &mut rng).unwrap().index()] += 1);
    assert!(counts[2] == 0 && (counts[1] - 1_000).abs() < 120 && (counts[3] - 3_000).abs() < 160);

    let tiny = ratio(1, u128::MAX);
    let rest = ratio(1, 1) - &tiny;
    let tree: Tree<Rational> = format!("avg({tiny}: 0, {rest}: 1)").parse().unwrap();
    assert!(matches!(tree.game(), Err(TreeError::WeightsDoNotFit(_))));
}

#[test]
fn illegal_moves_are_named() {
    let mut game = Copying::new(Heap(1, Side::Max));
    assert_eq!(game.try_play(&2), Err(GameError::IllegalMove { text: "2".into() }));
    assert_eq!(game.parse_move(" 1 ").and_then(|mv| game.try_play(&mv)), Ok(()));
    assert_eq!(game.parse_move("1"), Err(GameError::AlreadyOver { text: "1".into() }));
}
