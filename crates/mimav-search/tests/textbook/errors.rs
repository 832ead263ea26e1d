//! Bad games, bad settings and the depth limit.

use std::thread;

use mimav_search::conspiracy::{ConspiracySearch, Target};
use mimav_search::mcts::Mcts;
use mimav_search::textbook::{AlphaBeta, FullWidth, Scout, Searcher, Star1};
use mimav_search::{Limits, MAX_DEPTH, SearchError};
use mimav_tree::{Bounds, Evaluator, GameError, Rational, Score, Side, Turn, Value};

use crate::searchers::{answers, assert_all, bounded};
use crate::support::{Graph, Node};

/// A game with this position after the moves 1 and 0.
fn leading_to(node: Node) -> Graph {
    let root = Node::inner(Turn::Max, &[3, 1]);
    Graph::new(vec![root, Node::inner(Turn::Min, &[2]), node, Node::payoff(-1.0)])
}

fn line() -> Vec<String> {
    vec!["1".to_owned(), "0".to_owned()]
}

#[test]
fn a_broken_position_is_named_by_its_moves() {
    let dice = |weight| Node { moves: vec![(weight, 3); 2], ..Node::inner(Turn::Chance, &[]) };
    for (node, cause) in [
        (Node::inner(Turn::Max, &[]), GameError::NoMoves),
        (Node::inner(Turn::Chance, &[]), GameError::NoMoves),
        (dice(0), GameError::ZeroWeights),
        (dice(u64::MAX), GameError::WeightsTooLarge),
        (Node::payoff(f64::INFINITY), GameError::BadPayoff(f64::INFINITY)),
    ] {
        let mut game = leading_to(node);
        let error = SearchError::Game { line: line(), cause };
        assert_all(answers(&mut game, bounded(), &Limits::new()), Err(error));
        assert_eq!(game.index(), 0);
    }
}

#[test]
fn nan_is_refused_where_it_arises() {
    let game = &mut leading_to(Node::inner(Turn::Max, &[3]));
    let error = SearchError::Game { line: line(), cause: GameError::EstimateIsNan };
    let searcher = Searcher::new(AlphaBeta, |_: &Graph| f64::NAN).depth(2);
    assert_eq!(searcher.search(game), Err(error));
    let searcher = Searcher::new(FullWidth(|_: Side, _: &[f64]| f64::NAN), bounded::<f64>());
    assert_eq!(searcher.search(game), Err(SearchError::RuleGaveNan { line: line() }));
}

#[test]
fn bad_settings_are_named() {
    let game = &mut leading_to(Node::inner(Turn::Chance, &[3]));
    let conspiracy =
        |tolerance| ConspiracySearch::new(bounded::<f64>(), Target::Value { tolerance });
    let too_tight = Searcher::new(Star1, bounded::<f64>().within(Bounds::unit()));
    for (error, start) in [
        (conspiracy(-1.0).search(game).err(), "the tolerance is -1,"),
        (conspiracy(f64::NAN).search(game).err(), "the tolerance is NaN,"),
        (Mcts::new().exploration(-1.0).search(game).err(), "the exploration constant is -1,"),
        (Searcher::new(Scout, bounded()).test(game, &f64::NAN).err(), "the threshold is NaN,"),
        (too_tight.search(game).err(), "a payoff is -1,"),
    ] {
        let message = error.unwrap().to_string();
        assert!(message.starts_with(start), "{message}");
    }
}

#[test]
fn a_depth_past_the_limit_is_refused() {
    let game = &mut Graph::new(vec![Node::inner(Turn::Max, &[0])]);
    let error = SearchError::TooDeep { depth: MAX_DEPTH + 1, limit: MAX_DEPTH };
    let limits = Limits::new().depth(MAX_DEPTH + 1);
    assert_all(answers(game, bounded(), &limits), Err(error.clone()));
    assert_eq!(Searcher::new(AlphaBeta, bounded::<Score>()).search(game), Err(error));
}

/// A line without end, through the given kinds of node in turn.
fn reaches_the_limit<V: Value>(turns: &[Turn]) {
    let node =
        |(index, turn)| Node { estimate: 3, ..Node::inner(turn, &[(index + 1) % turns.len()]) };
    let game = &mut Graph::new(turns.iter().copied().enumerate().map(node).collect());
    for_each_algorithm!(|algorithm| {
        let result = Searcher::new(algorithm, bounded::<V>()).depth(MAX_DEPTH).search(game);
        assert_eq!(result.unwrap().value, V::from_points(3));
    });
}

#[test]
fn the_deepest_search_fits_a_small_stack() {
    let searches = || {
        for turns in [&[Turn::Max, Turn::Min][..], &[Turn::Chance], &[Turn::Max, Turn::Chance]] {
            reaches_the_limit::<Score>(turns);
            reaches_the_limit::<Rational>(turns);
        }
    };
    thread::Builder::new().stack_size(2 << 20).spawn(searches).unwrap().join().unwrap();
}
