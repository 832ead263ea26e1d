//! Known ways of playing, and the best reply to one.

use mimav_games::chess::Chess;
use mimav_games::tic_tac_toe::TicTacToe;
use mimav_search::whole_game::{WholeGame, WholeGameError};
use mimav_search::{Player, SearchError};
use mimav_tree::{Game, Rational, SeededRng, Side, Value};
use proptest::prelude::*;

use super::after;
use super::oracle::{Model, Node};
use super::random::{finite, model, starts};
use crate::support::{Estimates, Graph, Shape, minimax, seeded};

/// Up to three of so many moves, which may be the same.
fn habit(seed: u64, position: usize, moves: usize) -> Vec<usize> {
    let mut rng = SeededRng::for_trial(seed, position as u64);
    (0..=rng.below(3)).map(|_| rng.index(moves)).collect()
}

fn policy(seed: u64) -> impl Fn(&mut Graph) -> Result<Vec<usize>, SearchError> + Copy {
    move |game| Ok(habit(seed, game.index(), game.moves().count()))
}

/// The model in which chance plays the habits of these sides.
fn with_habits(model: &Model, seed: u64, sides: &[Side]) -> Model {
    let nodes = model.nodes.iter().enumerate().map(|(index, node)| match node {
        Node::Decision(side, targets) if sides.contains(side) => {
            let moves = habit(seed, index + 1, targets.len());
            Node::Chance(moves.into_iter().map(|mv| (targets[mv], 1)).collect(), 0)
        }
        node => node.clone(),
    });
    Model { nodes: nodes.collect(), ..model.clone() }
}

/// The best mean against the habits, among the moves that keep the value, by recursion.
fn best_mean(game: &mut Graph, seed: u64, side: Side) -> f64 {
    let truth = |game: &mut Graph| minimax(game, &Estimates(None), u32::MAX).later(u32::MAX);
    let value = truth(game);
    let Some(mover) = game.turn().side() else { return value.as_f64().clamp(-9.0, 9.0) };
    let moves = if mover == side { game.moves().collect() } else { policy(seed)(game).unwrap() };
    let children = moves.iter().map(|mv| after(game, &mv.to_string()));
    let kept = children.filter(|child| mover != side || truth(&mut child.clone()) == value);
    let means = Vec::from_iter(kept.map(|mut child| best_mean(&mut child, seed, side)));
    match mover == side {
        true => means.into_iter().reduce(|a, b| if side.prefers(&a, &b) { a } else { b }).unwrap(),
        false => means.iter().sum::<f64>() / means.len() as f64,
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn an_expected_result_is_that_of_the_chain(seed: u64, is_rare: bool) {
        let model = model(seed, false, is_rare);
        let truth = finite(with_habits(&model, seed, &[Side::Max, Side::Min]).values(&|_| None));
        let mut start = starts(&model, false, 1.0).pop().unwrap();
        let mean = WholeGame::new().expected_result(&mut start, policy(seed), policy(seed));
        prop_assert!((mean.unwrap().as_f64() - truth.last().unwrap().as_f64()).abs() < 3e-9);
    }

    #[test]
    fn a_reply_gets_what_it_expects_and_risks_nothing(seed: u64, is_max: bool) {
        let (model, side) = (model(seed, false, false), if is_max { Side::Max } else { Side::Min });
        let starts = starts(&model, false, 1.0);
        let table = WholeGame::new().solve_from(starts.clone()).unwrap();
        let mut start = starts.last().unwrap().clone();
        let reply = WholeGame::new().best_reply(&table, &mut start, side, policy(seed)).unwrap();
        let choice = |node: u32| {
            let mut game = Some(starts[node as usize].clone()).filter(|g| g.turn() == side.into())?;
            Some(reply.clone().choose(&mut game).unwrap())
        };
        let against_habits = finite(with_habits(&model, seed, &[side.opponent()]).values(&choice));
        let mean = against_habits.last().map(Rational::as_f64).unwrap();
        prop_assert!((reply.expected_result().as_f64() - mean).abs() < 1e-8);
        prop_assert_eq!(finite(model.values(&choice)), finite(model.values(&|_| None)));
    }

    #[test]
    fn no_safe_player_does_better_than_the_reply(seed: u64, is_max: bool) {
        let side = if is_max { Side::Max } else { Side::Min };
        let mut start = Graph::random(seed, Shape { positions: 24, ..Shape::PLAIN });
        let solver = WholeGame::new().bounds(mimav_tree::Bounds::symmetric(9));
        let table = solver.solve(&mut start).unwrap();
        let reply = solver.best_reply(&table, &mut start, side, policy(seed)).unwrap();
        let mean = reply.expected_result().as_f64().clamp(-9.0, 9.0);
        prop_assert!((mean - best_mean(&mut start, seed, side)).abs() < 1e-8);
    }
}

#[test]
fn a_policy_that_fails_is_named_with_its_position() {
    let mut game = TicTacToe::new();
    let corner = game.parse_move("1").unwrap();
    let first = |game: &mut TicTacToe| Ok(game.moves().take(1).collect());
    let mut refusal = |policy: &mut dyn FnMut(&mut TicTacToe) -> _| {
        WholeGame::new().expected_result(&mut game, first, policy).unwrap_err().to_string()
    };
    let illegal = refusal(&mut |_| Ok(vec![corner]));
    assert!(illegal.starts_with("after the moves [1]: a policy failed: `"), "{illegal}");
    assert!(refusal(&mut |_| Ok(Vec::new())).ends_with("has no moves"));
    assert!(refusal(&mut |_| Err(SearchError::NobodyToMove)).ends_with("in this position"));
    assert_eq!(game, TicTacToe::new());

    let mut chess: Chess = super::games::PAWN.parse().unwrap();
    let any = |game: &mut Chess| Ok(game.moves().collect());
    let mean = WholeGame::new().expected_result(&mut chess, any, any);
    assert_eq!(mean, Err(WholeGameError::History));
}
