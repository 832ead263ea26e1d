//! The engine and the solver, with a table for their endgames.

use mimav_games::chess::{Chess, Endgame, Material};
use mimav_games::pig::{Pig, PointLead};
use mimav_games::tic_tac_toe::TicTacToe;
use mimav_search::engine::Engine;
use mimav_search::solver::Solver;
use mimav_search::whole_game::{WholeGame, WithTable};
use mimav_search::{Limits, play_game};
use mimav_tree::{Bounds, Evaluator, Game, Outcome, Score, Side, Turn, Value, check_game};
use proptest::prelude::*;

use super::games::{ENDINGS, PAWN, pig};
use super::{after, won};
use crate::support::{Estimates, Graph, Node, misleading, seeded};

fn engine<G: Game, E: Evaluator<G, Value = Score>>(evaluator: E, depth: u32) -> Engine<G, E> {
    Engine::new(evaluator).limits(Limits::new().depth(depth))
}

/// The king must take the knight at once, or lose its rook to it.
const CAPTURE: &str = "8/8/8/8/8/3k4/nR6/K7 w - - 0 1";

#[test]
fn a_capture_into_the_table_has_its_distance() {
    let start: Endgame = CAPTURE.parse().unwrap();
    let [king, rook] = ["Kxa2", "Rxa2"].map(|mv| ENDINGS.value(&after(&start, mv)).unwrap());
    let truth = king.max(rook).later(1);
    assert!(truth.plies_to_win().unwrap() > 20);

    let mut game = WithTable::new(CAPTURE.parse::<Chess>().unwrap(), &ENDINGS).unwrap();
    let found = engine(game.evaluator(Material).unwrap(), 3).search(&mut game).unwrap();
    assert_eq!(found.value, truth);
    assert!(found.nodes < 20_000, "{} nodes", found.nodes);
}

#[test]
fn the_engine_mates_as_fast_as_the_table() {
    let mut game = WithTable::new(PAWN.parse::<Chess>().unwrap(), &ENDINGS).unwrap();
    check_game(&mut game, 1).unwrap();
    let evaluator = game.evaluator(Material).unwrap();
    let found = Engine::new(evaluator.clone()).search(&mut game).unwrap();
    assert_eq!((found.value, found.line.len()), (Score::win(Side::Max, 55), 55));
    assert!(found.nodes < 100_000, "{} nodes", found.nodes);

    // Without quiescence search the engine asks for no known values, and the evaluator steps in.
    for quiescence in [0, 12] {
        let mut player = engine(evaluator.clone(), 1).quiescence(quiescence);
        let record = play_game(&mut game.clone(), &mut player, &mut ENDINGS.clone(), 99, 0);
        let record = record.unwrap();
        assert_eq!((record.outcome, record.moves.len()), (Some(Outcome::Win(Side::Max)), 55));
    }
}

#[test]
fn the_solver_has_the_line_of_a_long_win() {
    let mut game = WithTable::new(PAWN.parse::<Chess>().unwrap(), &ENDINGS).unwrap();
    let solution = Solver::new().solve(&mut game).unwrap();
    assert_eq!((solution.value(), solution.line().len()), (Some(Score::win(Side::Max, 55)), 55));
    assert!(solution.nodes() < 1_000);

    let late: Chess = "8/8/8/8/8/2k5/1R6/K7 w - - 70 99".parse().unwrap();
    let known = WithTable::new(late, &ENDINGS).unwrap().known_value();
    assert_eq!(known, Score::ZERO..=Score::win(Side::Max, 31));
}

#[test]
fn a_table_with_chance_speaks_in_the_evaluators_unit() {
    let (table, start) = (pig(20), Pig::with_goal(20));
    let mut game = WithTable::new(start.clone(), &table).unwrap();
    let found = engine(game.evaluator(PointLead).unwrap(), 3).search(&mut game).unwrap();
    assert!((found.value.as_f64() - 100.0 * (2.0 * 0.615_558_549_805 - 1.0)).abs() < 1e-6);

    let refusal = game.evaluator(|_: &Pig| Score::ZERO).err().unwrap().to_string();
    assert!(refusal.contains("from -1 to 1, the evaluator's range is not stated"), "{refusal}");
    let refusal = WithTable::new(Pig::new(), &table).unwrap_err().to_string();
    assert!(refusal.ends_with(r#""Pig to 20" against "Pig to 100""#), "{refusal}");
    assert!(WithTable::new(TicTacToe::new(), &ENDINGS).is_err());
}

#[test]
fn values_are_rescaled_only_where_that_is_exact() {
    let rescaling = |other: Turn, [low, high]: [f64; 2]| {
        let ends = [won(Side::Max), other].map(|turn| Node::inner(turn, &[]));
        let mut game = Graph::new([&[Node::inner(Turn::Chance, &[1, 2])][..], &ends].concat());
        let table = WholeGame::new().bounds(Bounds::symmetric(2)).solve(&mut game).unwrap();
        table.rescaling(&Bounds::new(low, high).unwrap()).ok()
    };
    let [draw, payoff] = [Outcome::Draw, Outcome::Payoff(1.0)].map(Turn::Over);
    assert_eq!(rescaling(won(Side::Min), [0.0, 1.0]), Some((0.25, 0.5)));
    assert_eq!(rescaling(draw, [-6.0, 6.0]), Some((3.0, 0.0)));
    assert_eq!(rescaling(draw, [0.0, 1.0]), None);
    assert_eq!(rescaling(payoff, [-2.0, 2.0]), Some((1.0, 0.0)));
    assert_eq!(rescaling(payoff, [-6.0, 6.0]), None);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_table_of_some_positions_changes_no_value(seed: u64, plies in 1..6) {
        let (start, truth) = misleading(seed, 30);
        let mut part = start.clone();
        for _ in 0..plies {
            let Some(last) = part.turn().side().and_then(|_| part.moves().last()) else { break };
            part.play(&last);
        }
        let table = WholeGame::new().solve(&mut part).unwrap();
        let mut game = WithTable::new(start, &table).unwrap();
        prop_assert_eq!(Solver::new().solve(&mut game).unwrap().value(), Some(truth[0]));
        let mut engine = engine(game.evaluator(Estimates(None)).unwrap(), 60);
        prop_assert_eq!(engine.search(&mut game).unwrap().value, truth[0]);
    }

    #[test]
    fn one_ply_within_the_table_collects_the_value(seed: u64) {
        let (mut start, truth) = misleading(seed, 30);
        let mut table = WholeGame::new().solve(&mut start).unwrap();
        let mut game = WithTable::new(start, &table).unwrap();
        let mut engine = engine(game.evaluator(Estimates(None)).unwrap(), 1);
        prop_assert_eq!(engine.search(&mut game).unwrap().value, truth[0]);

        let distance = table.distance(&game);
        let record = match truth[0] > Score::ZERO {
            true => play_game(&mut game, &mut engine, &mut table, 99, 0),
            false => play_game(&mut game, &mut table, &mut engine, 99, 0),
        };
        prop_assert!(distance.is_none_or(|plies| record.unwrap().moves.len() == plies as usize));
    }
}
