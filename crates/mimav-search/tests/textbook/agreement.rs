//! Every algorithm gives the value of plain minimax, and a line that leads to it.

use mimav_search::Limits;
use mimav_search::textbook::{
    Algorithm, AlphaBeta, Minimax, Mtdf, NegaScout, Scout, Searcher, Star1,
};
use mimav_tree::{
    Bounds, Constant, Evaluator, Game, RandomTree, Rational, Score, Tree, Value, Within, check_game,
};
use proptest::prelude::*;

use crate::searchers::bounded;
use crate::support::{Graph, Shape, assert_line, estimate, minimax, move_values, seeded};

fn agrees<V: Value>(algorithm: impl Algorithm<V>, game: &mut Graph, depth: u32) {
    let (searcher, before) = (Searcher::new(algorithm, bounded::<V>()).depth(depth), game.clone());
    let result = searcher.search(game).unwrap();
    assert_eq!(*game, before);
    assert_eq!(result.value, minimax(game, &bounded::<V>(), depth));
    assert_line(game, &bounded(), depth, &result);
}

fn all_agree<V: Value>(seed: u64, shape: Shape, depth: u32) {
    let game = &mut Graph::random(seed, shape);
    for_each_algorithm!(|algorithm| { agrees::<V>(algorithm, game, depth) });
    agrees::<V>(Mtdf, &mut game.clone().without_keys(), depth);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn in_scores(seed: u64, chance: bool, payoffs: bool, depth in 1..10u32) {
        all_agree::<Score>(seed, Shape { chance, payoffs, ..Shape::FULL }, depth);
    }

    #[test]
    fn in_floats(seed: u64, depth in 1..10u32) {
        all_agree::<f64>(seed, Shape::FULL, depth);
    }

    #[test]
    fn in_fractions(seed: u64, depth in 1..6u32) {
        all_agree::<Rational>(seed, Shape::FULL, depth);
    }

    #[test]
    fn each_move_gets_its_exact_value(seed: u64, depth in 1..7u32) {
        let game = &mut Graph::random(seed, Shape::FULL);
        let expected = move_values(game, &bounded::<Score>(), depth);
        for_each_algorithm!(|algorithm| {
            let searcher = Searcher::new(algorithm, bounded::<Score>()).depth(depth);
            assert_eq!(searcher.move_values(game).unwrap(), expected);
        });
    }

    #[test]
    fn test_compares_the_value_with_a_threshold(seed: u64, depth in 0..7u32, offset in -1..=1i32) {
        let game = &mut Graph::random(seed, Shape::FULL);
        let threshold = minimax(game, &bounded::<f64>(), depth) + f64::from(offset) / 8.0;
        let searcher = Searcher::new(Scout, bounded::<f64>()).depth(depth);
        assert_eq!(searcher.test(game, &threshold), Ok(offset < 0));
    }

    #[test]
    fn an_interrupted_search_answers_from_its_last_whole_pass(seed: u64, nodes in 0..200u64) {
        let game = &mut Graph::random(seed, Shape::FULL);
        for_each_algorithm!(|algorithm| {
            let limits = Limits::new().nodes(nodes);
            let result = Searcher::new(algorithm, bounded::<Score>()).limits(limits).search(game).unwrap();
            assert!(result.nodes <= nodes && result.best_move().is_some());
            assert_eq!(result.value, minimax(game, &bounded::<Score>(), result.depth));
            if result.depth > 0 {
                assert_line(game, &bounded(), result.depth, &result);
            }
        });
    }
}

#[test]
fn the_random_games_keep_the_contract() {
    (0..10).for_each(|seed| check_game(&mut Graph::random(seed, Shape::FULL), seed).unwrap());
}

#[test]
fn an_exact_tree_gets_its_mimav_value() {
    let recipe = RandomTree::new(4).branching(1..=3).chance(0.4).weighted().mixed_turns();
    let unused = Within::new(Constant(Rational::from_points(0)), Bounds::unit());
    for seed in 0..50 {
        let tree: Tree<Rational> = recipe.generate(seed).unwrap();
        let game = &mut tree.game().unwrap();
        let plain = Searcher::new(Minimax, unused.clone()).search(game).unwrap();
        let pruned = Searcher::new(Star1, unused.clone()).search(game).unwrap();
        assert_eq!([plain.value, pruned.value], [tree.value(), tree.value()]);
    }
}

#[test]
fn move_values_look_one_ply_ahead_without_any_budget() {
    let game = &mut Graph::random(1, Shape::FULL);
    for limits in [Limits::new().nodes(0), Limits::new().depth(0)] {
        let values = Searcher::new(AlphaBeta, bounded::<Score>()).limits(limits).move_values(game);
        assert_eq!(values, Ok(move_values(game, &bounded(), 1)));
    }
}

/// Scores the last ply in place, except after every third move.
struct InPlace;

impl Evaluator<Graph> for InPlace {
    type Value = Score;

    fn evaluate(&self, game: &Graph) -> Score {
        estimate(game)
    }

    fn evaluate_after(&self, game: &Graph, mv: &usize) -> Option<Score> {
        let mut child = game.clone();
        child.play(mv);
        (child.turn().outcome().is_none() && child.index() % 3 != 1).then(|| estimate(&child))
    }
}

#[test]
fn scoring_in_place_changes_neither_the_answer_nor_the_counts() {
    let played = estimate::<Score>.within(Bounds::default());
    for (seed, depth) in (0..300).zip((1..6).cycle()) {
        let game = &mut Graph::random(seed, Shape::FULL);
        let expected = Searcher::new(NegaScout, played).depth(depth).search(game);
        assert_eq!(Searcher::new(NegaScout, InPlace).depth(depth).search(game), expected);
    }
}
