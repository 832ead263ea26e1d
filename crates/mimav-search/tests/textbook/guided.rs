//! Value-guided search: exact with budget enough, and thrifty without.

use std::cell::RefCell;
use std::collections::HashSet;

use mimav_games::connect_four::{ConnectFour, Threats};
use mimav_search::engine::Engine;
use mimav_search::guided::{Calibration, Decision, Guided};
use mimav_search::{Limits, Player, Session, Stop, play_game};
use mimav_tree::{
    Assessment, Assessor, Evaluator, Game, GameError, Outcome, Score, SeededRng, Side, Turn, Value,
    random_move,
};
use proptest::prelude::*;

use crate::support::{
    Estimates, Graph, Node, Shape, UNITS, estimate, fault_of, minimax, misleading, move_values,
    seeded,
};

const BOUNDED: Estimates = Estimates(Some(1.0));

fn evaluations(most: u64) -> Limits {
    Limits::new().evaluations(most)
}

fn is_same_result(found: Score, truth: Score) -> bool {
    found.winner() == truth.winner()
        && (truth.winner().is_some() || found.is_within_rounding(&truth))
}

/// Drives a search in batches, and checks that no position with a key is asked for twice.
fn drive(search: &mut Guided<Graph, Estimates>, game: &mut Graph, size: usize) -> Decision<usize> {
    let (mut session, mut asked) = (search.start(game).unwrap(), HashSet::new());
    while let batch = session.ask(size).unwrap()
        && !batch.is_empty()
    {
        assert!(batch.iter().filter_map(Game::key).all(|key| asked.insert(key)));
        session.tell(batch.iter().map(estimate::<f64>)).unwrap();
    }
    session.answer().unwrap()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn with_budget_enough_it_agrees_with_minimax(
        seed: u64, chance: bool, has_keys: bool, seeks_value: bool, unit in 0..4usize, batch in 1..6usize,
    ) {
        let game = Graph::random(seed, Shape { positions: 30, chance, payoffs: true }).in_unit(UNITS[unit]);
        let game = &mut if has_keys { game } else { game.without_keys() };
        let evaluator = Estimates(Some(UNITS[unit]));
        let search = Guided::new(evaluator).limits(evaluations(1 << 20));
        let found = drive(&mut search.seek_value(seeks_value), game, batch);
        let (truth, values) = (minimax(game, &evaluator, u32::MAX), move_values(game, &evaluator, u32::MAX));
        assert!(is_same_result(values[found.line[0]].1, truth), "{found:?} for {truth}");
        assert_eq!(found.confidence, 1.0);
        assert!(found.is_exact || !seeks_value);
        assert!(!found.is_exact || is_same_result(found.value, truth), "{found:?} for {truth}");
    }

    #[test]
    fn what_a_short_search_calls_proved_is_true(seed: u64, chance: bool, most in 0..12u64) {
        let game = &mut Graph::random(seed, Shape { chance, ..Shape::FULL });
        let found = Guided::new(BOUNDED).limits(evaluations(most)).search(game).unwrap();
        let values = move_values(game, &BOUNDED, u32::MAX);
        for candidate in &found.candidates {
            let truth = values[candidate.mv].1;
            let is_end = [candidate.proved.start(), candidate.proved.end()].map(|end| is_same_result(*end, truth));
            assert!(candidate.proved.contains(&truth) || is_end == [true; 2], "{candidate:?} for {truth}");
        }
        assert!(found.evaluations <= most);
        assert_eq!(Some(&found.candidates[0].mv), found.best_move());
        let is_right = is_same_result(values[found.line[0]].1, minimax(game, &BOUNDED, u32::MAX));
        assert!(is_right || (0.0..1.0).contains(&found.confidence), "{found:?}");
    }

    #[test]
    fn cycles_are_draws_and_gains_are_taken(seed: u64, positions in 2..40usize, batch in 1..4usize) {
        let (mut game, values) = misleading(seed, positions);
        let mut search = Guided::new(BOUNDED).limits(evaluations(1 << 20)).seek_value(true);
        let found = drive(&mut search, &mut game, batch);
        assert!(found.is_exact && is_same_result(found.value, values[0]), "{found:?} for {}", values[0]);

        let record = play_game(&mut game, &mut search.clone(), &mut search, 200, 0).unwrap();
        let result = record.outcome.map(|_| minimax(&mut game, &BOUNDED, 0));
        assert!(is_same_result(result.unwrap_or_default(), values[0]), "{record:?}");
    }

    #[test]
    fn a_kept_graph_stays_right_whatever_is_played(seed: u64, chance: bool) {
        let (game, rng) = (&mut Graph::random(seed, Shape { chance, ..Shape::FULL }), &mut SeededRng::new(seed));
        let mut search = Guided::new(BOUNDED).keep_graph(true).seek_value(true);
        while let Some(mv) = random_move(game, rng).unwrap() {
            let is_short = rng.below(2) == 0;
            search.set_limits(evaluations(if is_short { 3 } else { 1_000 }));
            let found = search.search(game).unwrap();
            assert!(found.is_exact || is_short);
            assert!(!found.is_exact || is_same_result(found.value, minimax(game, &BOUNDED, u32::MAX)));
            game.play(&mv);
        }
    }
}

#[test]
fn a_forced_move_and_a_plain_win_cost_nothing() {
    for (moves, best) in [("41414", 4), ("414141", 4)] {
        let found =
            Guided::new(Threats).search(&mut moves.parse::<ConnectFour>().unwrap()).unwrap();
        assert_eq!((found.best_move(), found.evaluations, found.confidence), (Some(&best), 0, 1.0));
    }
}

#[test]
fn the_unit_of_the_evaluator_changes_only_the_calibration() {
    let search = |unit: f64| {
        let scaled = move |game: &ConnectFour| Threats.evaluate(game).as_f64() * unit;
        let mut search = Guided::new(scaled).limits(evaluations(200));
        let found = search.search(&mut "4453".parse().unwrap()).unwrap();
        (found.line, found.confidence, search.calibration().spread() / unit)
    };
    for exponent in [-600, -3, 600] {
        assert_eq!(search(2f64.powi(exponent)), search(1.0));
    }
}

/// Two moves, with these estimates, into games that go on for ever.
fn fork(estimates: [i32; 2]) -> Graph {
    let endless = |index: usize| Node {
        estimate: estimates[index - 1],
        ..Node::inner(Turn::Min, &[index; 2])
    };
    Graph::new(vec![
        Node { estimate: estimates[0], ..Node::inner(Turn::Max, &[1, 2]) },
        endless(1),
        endless(2),
    ])
    .without_keys()
}

#[test]
fn evaluations_go_where_the_evaluator_is_unsure() {
    for unsure in [1, 2] {
        let asked = RefCell::new([0; 3]);
        let evaluator = Assessor(|game: &Graph| {
            asked.borrow_mut()[game.index()] += 1;
            Assessment::new(estimate(game)).uncertainty(if game.index() == unsure {
                3.0
            } else {
                0.01
            })
        });
        let search = Guided::new(evaluator).calibrated(Calibration::new(1.0, 0.0).unwrap());
        search.limits(evaluations(10)).search(&mut fork([0, 0])).unwrap();
        assert!(asked.borrow()[unsure] > asked.borrow()[3 - unsure], "{asked:?}");
    }
}

#[test]
fn priors_set_the_order_of_the_moves() {
    let evaluator = Assessor(|_: &Graph| Assessment::new(0.0).priors([0.1, 0.9]));
    let found = Guided::new(evaluator).limits(evaluations(2)).search(&mut fork([0, 0])).unwrap();
    assert_eq!(found.best_move(), Some(&1));
}

#[test]
fn values_far_from_a_draw_are_told_apart() {
    for offset in [-1_000_000, 1_000_000] {
        let search = Guided::new(Estimates(None)).calibrated(Calibration::new(1.0, 0.0).unwrap());
        let found = search.limits(evaluations(50)).search(&mut fork([offset, offset + 3])).unwrap();
        assert_eq!(found.best_move(), Some(&1));
    }
}

#[test]
fn refused_estimates_can_be_given_again() {
    let (mut search, mut game) = (Guided::driven(), fork([1, 2]));
    let mut session = search.start(&mut game).unwrap();
    assert!(session.ask(0).is_err());
    assert_eq!(session.ask(1).unwrap().len(), 1);
    session.tell([0.0]).unwrap();
    assert_eq!(session.ask(1).unwrap().len(), 1);
    assert!(session.tell([0.0; 0]).unwrap_err().to_string().contains("0 for 1 positions"));
    assert!(session.tell(std::iter::repeat(0.0)).is_err());
    let mut fault = |assessment| fault_of(session.tell([assessment]).unwrap_err());
    assert_eq!(fault(Assessment::new(f64::NAN)), ("0".into(), GameError::EstimateIsNan));
    assert_eq!(
        fault(Assessment::new(0.0).priors([1.0])).1,
        GameError::WrongPriorCount { priors: 1, moves: 2 }
    );
    assert!(matches!(
        fault(Assessment::new(0.0).uncertainty(-1.0)).1,
        GameError::BadAssessment { .. }
    ));
    session.tell([f64::INFINITY]).unwrap();
    assert_eq!(session.answer().unwrap().evaluations, 2);
}

#[test]
fn a_session_may_be_left_with_estimates_awaited() {
    let game = &mut Graph::random(5, Shape::PLAIN);
    let mut search = Guided::new(BOUNDED).keep_graph(true).seek_value(true);
    assert!(!search.start(game).unwrap().ask(4).unwrap().is_empty());
    assert!(is_same_result(search.search(game).unwrap().value, minimax(game, &BOUNDED, u32::MAX)));
}

#[test]
fn a_kept_graph_is_not_evaluated_again() {
    let asked = RefCell::new(HashSet::new());
    let once = |game: &ConnectFour| {
        assert!(asked.borrow_mut().insert(*game));
        Threats.evaluate(game)
    };
    let (mut player, game) = (Guided::new(once).limits(evaluations(100)), &mut ConnectFour::new());
    assert_eq!(player.choose(game).map(|_| asked.borrow().len()), Ok(100));
    assert_eq!(player.choose(game).map(|_| asked.borrow().len()), Ok(200));
}

#[test]
fn every_limit_ends_an_endless_game() {
    let stop = Stop::new();
    let search = |limits| Guided::new(BOUNDED).limits(limits).search(&mut fork([1, 2])).unwrap();
    assert_eq!(search(Limits::new()).evaluations, 1_000);
    assert_eq!(search(Limits::new().nodes(500)).nodes, 500);
    assert_eq!(
        (search(Limits::new().depth(2)).evaluations, search(Limits::new().depth(2)).line.len()),
        (7, 2)
    );
    stop.raise();
    assert_eq!(search(evaluations(9).stop(&stop)).evaluations, 0);
    stop.lower();
    assert_eq!(search(evaluations(9).stop(&stop)).evaluations, 9);
}

#[test]
fn a_win_among_dice_needs_bounds() {
    let ends = [Outcome::Win(Side::Max), Outcome::Draw].map(Node::over);
    let game = &mut Graph::new([&[Node::inner(Turn::Chance, &[1, 2, 0])][..], &ends].concat());
    let error = Guided::new(Estimates(None)).search(game).unwrap_err();
    assert_eq!(fault_of(error).1, GameError::WinWithoutBounds);
    let found = Guided::new(BOUNDED).search(game).unwrap();
    assert!((found.value.as_f64() - 4.5).abs() < 0.1, "{found:?}");
}

#[test]
fn it_beats_the_engine_at_equal_evaluations() {
    let guided = &mut Guided::new(Threats).limits(evaluations(100));
    let engine = &mut Engine::new(Threats).limits(evaluations(100));
    let mut lead = 0;
    for opening in (1..=7).flat_map(|first| (1..=7).map(move |second| format!("{first}{second}"))) {
        let winner = |max: &mut dyn Player<_>, min: &mut dyn Player<_>| {
            let game = &mut opening.parse::<ConnectFour>().unwrap();
            match play_game(game, max, min, 42, 0).unwrap().outcome {
                Some(Outcome::Win(side)) => {
                    if side == Side::Max {
                        1
                    } else {
                        -1
                    }
                }
                _ => 0,
            }
        };
        lead += winner(guided, engine) - winner(engine, guided);
    }
    assert!(lead >= 15, "{lead}");
}

#[test]
fn a_larger_budget_does_not_make_it_hold_too_soon_in_pig() {
    use mimav_games::pig::{Move, Pig, PointLead};
    // Perfect play rolls on at the start until it has 21 points at stake.
    for dice in [&[6, 6][..], &[6, 6, 2], &[6, 6, 4]] {
        let mut game = Pig::new();
        dice.iter().flat_map(|&die| [Move::Roll, Move::Die(die)]).for_each(|mv| game.play(&mv));
        for evaluations in [300, 2_000, 4_000, 10_000] {
            let mut guided = Guided::new(PointLead).limits(Limits::new().evaluations(evaluations));
            let decision = guided.search(&mut game).unwrap();
            assert_eq!(decision.best_move(), Some(&Move::Roll), "{dice:?}, {evaluations}");
        }
    }
}
