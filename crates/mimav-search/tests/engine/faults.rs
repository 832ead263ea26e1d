//! Broken games, bad settings, cycles and extremes.

use mimav_search::engine::{Engine, Extensions};
use mimav_search::{Limits, MAX_DEPTH, Player, SearchError};
use mimav_tree::{Constant, GameError, Outcome, Score, Side, Turn};

use crate::support::{Graph, Node, Wide, fault_of};
use crate::{ESTIMATE, to_depth, unlimited};

#[test]
fn a_finished_position_gives_its_outcome_and_no_move() {
    let mut game = Graph::new(vec![Node::over(Outcome::Win(Side::Min))]);
    let result = unlimited().search(&mut game).unwrap();
    assert_eq!((result.value, result.best_move()), (Score::win(Side::Min, 0), None));
    assert_eq!(unlimited().choose(&mut game), Err(SearchError::NobodyToMove));
}

#[test]
fn a_broken_position_is_named_by_its_line() {
    let never = Node { moves: vec![(0, 0)], ..Node::inner(Turn::Chance, &[]) };
    let heavy = Node { moves: vec![(u64::MAX, 3), (1, 3)], ..never.clone() };
    for (broken, cause) in [
        (Node::inner(Turn::Max, &[]), GameError::NoMoves),
        (Node::inner(Turn::Chance, &[]), GameError::NoMoves),
        (never, GameError::ZeroWeights),
        (heavy, GameError::WeightsTooLarge),
        (Node::payoff(1e302), GameError::BadPayoff(1e302)),
    ] {
        let above = [Node::inner(Turn::Max, &[1]), Node::inner(Turn::Min, &[3, 2])];
        let mut game = Graph::new([above, [broken, Node::payoff(1.0)]].concat());
        assert_eq!(fault_of(unlimited().search(&mut game).unwrap_err()), ("0 1".into(), cause));
        assert_eq!(game.index(), 0);
    }
    let mut stuck = Graph::new(vec![Node::inner(Turn::Max, &[])]);
    assert_eq!(to_depth(ESTIMATE, 0).search(&mut stuck), Err(GameError::NoMoves.into()));
}

#[test]
fn a_bad_setting_is_named() {
    let mut game = Graph::new(vec![Node::payoff(0.0)]).without_keys();
    let extended = |extensions| unlimited().extensions(extensions);
    for (mut engine, cause) in [
        (to_depth(ESTIMATE, MAX_DEPTH + 1), "depth 1001"),
        (unlimited().quiescence(u32::MAX), "past the limit"),
        (unlimited().threads(0), "threads is 0"),
        (unlimited().threads(2), "threads is 2"),
        (unlimited().threads(257), "threads is 257"),
        (extended(Extensions::new().tactical(1.5)), "tactical extension is 1.5"),
        (extended(Extensions::new().threat(f64::NAN)), "threat extension is NaN"),
        (extended(Extensions::new().near_window(-1.0)), "margin is -1"),
    ] {
        let message = engine.search(&mut game).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert!(matches!(unlimited().best_lines(&mut game, 0), Err(SearchError::BadSetting { .. })));
}

#[test]
fn a_repetition_is_a_draw_unless_chance_lies_between() {
    let cycle = |second| {
        let second = Node { estimate: -3, ..Node::inner(second, &[0]) };
        let first = Node { estimate: -3, ..Node::inner(Turn::Max, &[1, 2]) };
        Graph::new(vec![first, second, Node::payoff(-5.0)])
    };
    let drawn = unlimited().search(&mut cycle(Turn::Min)).unwrap();
    assert_eq!((drawn.value, drawn.depth), (Score::ZERO, 3));
    let rolled = to_depth(ESTIMATE, 20).search(&mut cycle(Turn::Chance)).unwrap();
    assert_eq!((rolled.value, rolled.depth), (Score::new(-3), 20));
}

#[test]
fn an_endless_line_stops_at_the_depth_limit_on_a_small_stack() {
    let mut game = Graph::new(vec![Node::inner(Turn::Max, &[0])]).without_keys();
    let mut engine = unlimited().extensions(Extensions::new().only_move(1.0));
    let search = move || engine.search(&mut game).unwrap();
    let result = std::thread::Builder::new().stack_size(2 << 20).spawn(search).unwrap().join();
    assert_eq!(result.map(|result| (result.depth, result.line.len())).unwrap(), (MAX_DEPTH, 1000));
}

#[test]
fn a_position_may_have_65536_moves_and_no_more() {
    let search = |width| {
        let engine = Engine::new(Constant(Score::ZERO)).quiescence(0);
        engine.limits(Limits::new()).search(&mut Wide::new(width))
    };
    for width in [3, 65_536] {
        let result = search(width).unwrap();
        assert_eq!((result.value, result.line), (Score::new(1), vec![width - 1; 2]));
    }
    for width in [65_537, u64::MAX] {
        assert_eq!(search(width), Err(GameError::TooManyMoves.into()));
    }
}
