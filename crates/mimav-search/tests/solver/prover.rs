//! Proof-number search.

use mimav_games::connect_four::ConnectFour;
use mimav_games::qubic::Qubic;
use mimav_games::tic_tac_toe::TicTacToe;
use mimav_search::solver::{Goal, Prover, SolveError, Solver};
use mimav_search::{Limits, Stop};
use mimav_tree::{Constant, Game, GameError, Outcome, Score, Side, Turn};

use crate::games::{SIDES, TOO_DEEP, after, corridor, late_position, message, outcome_of};
use crate::support::{Graph, Node, Shape, Wide, cyclic, long_winded, minimax};

/// Checks the decision and all four goals, with their proofs, against an oracle for the value.
fn assert_agrees<G>(game: &mut G, mut value: impl FnMut(&mut G) -> Score)
where
    G: Game<Move: Send + Sync> + Clone + Send,
{
    [1, 3].into_iter().for_each(|threads| assert_agrees_with(threads, game, &mut value));
}

fn assert_agrees_with<G>(threads: usize, game: &mut G, mut value: impl FnMut(&mut G) -> Score)
where
    G: Game<Move: Send + Sync> + Clone + Send,
{
    let (outcome, prover) = (outcome_of(value(game)), Prover::new().threads(threads));
    let decision = prover.decide(game).unwrap();
    assert_eq!(decision.outcome(), Some(outcome));
    let best = decision.best_move().unwrap();
    game.try_play(best).unwrap();
    assert_eq!(outcome_of(value(game)), outcome);
    game.undo(best);

    for side in SIDES {
        let wins = outcome == Outcome::Win(side);
        for (goal, holds) in [(Goal::Win(side), wins), (Goal::AvoidLoss(side.opponent()), !wins)] {
            let attempt = prover.prove(game, goal).unwrap();
            assert_eq!(attempt.holds(), Some(holds), "{goal}");
            assert_eq!(attempt.proof().map(|proof| proof.check(game)), holds.then_some(Ok(())));
        }
    }
}

fn solved<G: Game>(game: &mut G) -> Score {
    Solver::new().value(game).unwrap().unwrap()
}

#[test]
fn random_games_agree_with_minimax() {
    for seed in 0..300 {
        let game = Graph::random(seed, Shape { payoffs: seed % 2 == 0, ..Shape::PLAIN });
        let mut game = if seed % 3 == 0 { game.without_keys() } else { game };
        assert_agrees(&mut game, |game| minimax(game, &Constant(Score::ZERO), 99));
    }
}

#[test]
fn games_with_cycles_agree_with_value_iteration() {
    for seed in 0..600 {
        let (mut game, values) = cyclic(seed, [6, 14, 60][seed as usize % 3]);
        assert_agrees(&mut game, |game| values[game.index()]);
    }
}

/// A small game is often proved before a helper has started.
#[test]
fn threads_agree_on_searches_that_are_long_enough_to_share() {
    let mut long_searches = 0;
    for seed in 0..40 {
        let (mut game, values) = long_winded(seed, 400);
        assert_agrees_with(4, &mut game, |game| values[game.index()]);
        long_searches += u32::from(Prover::new().decide(&mut game).unwrap().expansions() > 100);
    }
    assert!(long_searches >= 10, "{long_searches}");
}

#[test]
fn threads_keep_within_the_limit_on_expansions() {
    let prover = Prover::new().threads(3).limits(Limits::new().nodes(5_001));
    let decision = prover.decide(&mut ConnectFour::new()).unwrap();
    assert_eq!(decision.outcome(), None);
    assert!((4_900..=5_001).contains(&decision.expansions()), "{}", decision.expansions());
}

#[test]
fn board_games_agree_with_the_solver() {
    assert_agrees(&mut TicTacToe::new(), solved);
    for seed in 0..24 {
        assert_agrees(&mut late_position(&ConnectFour::new(), 26 + seed as u32 % 4, seed), solved);
        assert_agrees(&mut late_position(&Qubic::new(), 48 + seed as u32 % 8, seed), solved);
    }
}

#[test]
fn an_early_qubic_win_is_proved_through_symmetries_and_forced_wins() {
    let mut game = after(Qubic::new(), "111 112 222 123");
    let attempt = Prover::new().prove(&mut game, Goal::Win(Side::Max)).unwrap();
    assert_eq!(attempt.proof().unwrap().check(&mut game), Ok(()));
    let together = Prover::new().threads(2).prove(&mut game, Goal::Win(Side::Max)).unwrap();
    assert_eq!(together.proof().unwrap().check(&mut game), Ok(()));
    // A signature, which shows when the search changes.
    assert_eq!((attempt.expansions(), attempt.proof().unwrap().size()), (33, 9_982));
}

#[test]
fn it_says_when_it_runs_out() {
    let stop = Stop::new();
    let stopping = Prover::new().limits(Limits::new().stop(&stop));
    let limited = |limits| Prover::new().limits(limits);
    for prover in [
        limited(Limits::new().nodes(0)),
        limited(Limits::new().nodes(40)),
        limited(Limits::new().depth(2)),
        Prover::new().table_bytes(20_000),
        stopping.on_progress(move |_| stop.raise()),
    ] {
        let mut game = Qubic::new();
        let decision = prover.decide(&mut game).unwrap();
        assert!(decision.outcome().is_none() && decision.best_move().is_some());
        assert_eq!(prover.prove(&mut game, Goal::Win(Side::Max)).unwrap().holds(), None);
        assert_eq!(game, Qubic::new());
    }
}

#[test]
fn a_finished_position_has_its_outcome_and_no_move() {
    let mut game = after(TicTacToe::new(), "1 4 2 5 3");
    let decision = Prover::new().decide(&mut game).unwrap();
    assert_eq!((decision.outcome(), decision.best_move()), (Some(Outcome::Win(Side::Max)), None));
    let attempt = Prover::new().prove(&mut game, Goal::Win(Side::Max)).unwrap();
    assert_eq!(attempt.proof().unwrap().check(&mut game), Ok(()));
}

#[test]
fn faults_are_named_with_their_place() {
    let decide = |node| {
        let mut game = Graph::new(vec![Node::inner(Turn::Max, &[1]), node, Node::payoff(1.0)]);
        Prover::new().decide(&mut game).unwrap_err()
    };
    let chance = decide(Node::inner(Turn::Chance, &[2]));
    assert!(matches!(chance, SolveError::Chance { line, .. } if line == ["0"]));
    for (node, cause) in [
        (Node::inner(Turn::Min, &[]), GameError::NoMoves),
        (Node::payoff(f64::INFINITY), GameError::BadPayoff(f64::INFINITY)),
    ] {
        assert_eq!(decide(node).to_string(), format!("after the moves [0]: {cause}"));
    }
    assert_eq!(message(Prover::new().decide(&mut corridor(1_100))), TOO_DEEP);
    assert!(message(Prover::new().decide(&mut Wide::new(u64::MAX))).contains("than 65536 moves"));
}

#[test]
fn colliding_keys_never_give_an_illegal_move() {
    for seed in 0..200 {
        let mut game = Graph::random(seed, Shape::PLAIN).with_equal_keys();
        let decision = Prover::new().decide(&mut game).unwrap();
        game.try_play(decision.best_move().unwrap()).unwrap();
    }
}
