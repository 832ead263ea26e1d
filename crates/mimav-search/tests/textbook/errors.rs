//! Bad games, bad settings and the depth limit.

use std::thread;

use mimav_search::conspiracy::{ConspiracySearch, Target};
use mimav_search::mcts::Mcts;
use mimav_search::textbook::{AlphaBeta, FullWidth, OrderedAlphaBeta, Scout, Searcher, Star1};
use mimav_search::{Limits, MAX_DEPTH, Player, RandomPlayer, SearchError};
use mimav_tree::{Bounds, Constant, Evaluator, GameError, Rational, Score, Side, Turn, Value};

use crate::searchers::{answers, bounded};
use crate::support::{Graph, Node, Wide, fault_of, is_too_deep};

/// A game with this position after the moves 1 and 0.
fn leading_to(node: Node) -> Graph {
    let root = Node::inner(Turn::Max, &[3, 1]);
    Graph::new(vec![root, Node::inner(Turn::Min, &[2]), node, Node::payoff(-1.0)])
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
        for answer in answers(&mut game, bounded(), &Limits::new()) {
            assert_eq!(fault_of(answer.unwrap_err()), ("1 0".into(), cause.clone()));
        }
        assert_eq!(game.index(), 0);
    }
}

#[test]
fn nan_is_refused_where_it_arises() {
    let game = &mut leading_to(Node::inner(Turn::Max, &[3]));
    let searcher = Searcher::new(AlphaBeta, |_: &Graph| f64::NAN).depth(2);
    assert_eq!(
        fault_of(searcher.search(game).unwrap_err()),
        ("1 0".into(), GameError::EstimateIsNan)
    );
    let searcher = Searcher::new(FullWidth(|_: Side, _: &[f64]| f64::NAN), bounded::<f64>());
    let error = searcher.search(game).unwrap_err();
    assert!(matches!(error, SearchError::RuleGaveNan { line, .. } if line == ["1", "0"]));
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
        (too_tight.search(game).err(), "after the moves [1 0]: the payoff -1 is outside"),
    ] {
        let message = error.unwrap().to_string();
        assert!(message.starts_with(start), "{message}");
    }
}

#[test]
fn a_depth_past_the_limit_is_refused() {
    let game = &mut Graph::new(vec![Node::inner(Turn::Max, &[0])]);
    let errors = answers(game, bounded(), &Limits::new().depth(MAX_DEPTH + 1));
    assert!(errors.iter().all(|answer| answer.as_ref().is_err_and(is_too_deep)));
    assert!(is_too_deep(&Searcher::new(AlphaBeta, bounded::<Score>()).search(game).unwrap_err()));
}

#[test]
fn moves_without_end_are_refused_by_whoever_lists_them() {
    let (game, nothing) = (&mut Wide::new(u64::MAX), Constant(Score::ZERO));
    for error in [
        Searcher::new(OrderedAlphaBeta, nothing).depth(2).search(game).err(),
        ConspiracySearch::new(nothing, Target::Decision).search(game).err(),
        Mcts::new().search(game).err(),
        RandomPlayer::new(0).choose(game).err(),
    ] {
        assert_eq!(error, Some(GameError::TooManyMoves.into()));
    }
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
