//! Every algorithm gives the value of plain minimax, and a line that leads to it.

use mimav_search::textbook::{
    Algorithm, AlphaBeta, Minimax, Mtdf, NegaScout, OrderedAlphaBeta, Scout, Searcher, Star1,
};
use mimav_tree::{Bounds, Evaluator, Rational, Score, Value, check_game};
use proptest::prelude::*;

use crate::support::{Graph, Shape, assert_line, estimate, minimax, move_values, seeded};

fn agrees<V: Value>(algorithm: impl Algorithm<V>, game: &mut Graph, depth: u32) {
    let evaluator = estimate::<V>.within(Bounds::symmetric(Graph::RANGE));
    let searcher = Searcher::new(algorithm, evaluator.clone()).depth(depth);
    let before = game.clone();
    let result = searcher.search(game).unwrap();
    assert_eq!(*game, before);
    assert_eq!(result.value, minimax(game, &evaluator, depth));
    assert_line(game, &evaluator, depth, &result);
    assert_eq!(searcher.move_values(game).unwrap(), move_values(game, &evaluator, depth));
}

fn all_agree<V: Value>(seed: u64, shape: Shape, depth: u32) {
    let game = &mut Graph::random(seed, shape);
    agrees::<V>(Minimax, game, depth);
    agrees::<V>(AlphaBeta, game, depth);
    agrees::<V>(OrderedAlphaBeta, game, depth);
    agrees::<V>(Scout, game, depth);
    agrees::<V>(NegaScout, game, depth);
    agrees::<V>(Mtdf, game, depth);
    agrees::<V>(Star1, game, depth);
    agrees::<V>(Mtdf, &mut game.clone().without_keys(), depth);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn random_games_keep_the_contract(seed: u64) {
        check_game(&mut Graph::random(seed, Shape::FULL), seed).unwrap();
    }

    #[test]
    fn in_scores(seed: u64, chance: bool, payoffs: bool, depth in 1..10u32) {
        all_agree::<Score>(seed, Shape { chance, payoffs, ..Shape::FULL }, depth);
    }

    #[test]
    fn in_floats(seed: u64, depth in 1..10u32) {
        all_agree::<f64>(seed, Shape::FULL, depth);
    }

    #[test]
    fn in_fractions(seed: u64, depth in 1..7u32) {
        all_agree::<Rational>(seed, Shape::FULL, depth);
    }
}
