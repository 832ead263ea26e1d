//! The engine against plain expectiminimax.

use mimav_games::connect_four::{ConnectFour, Threats};
use mimav_games::einstein::{EinStein, Race};
use mimav_games::pig::{Pig, PointLead};
use mimav_games::qubic::{LineEvaluator, Qubic};
use mimav_search::engine::{Engine, Extensions};
use mimav_search::{Limits, Player, RandomPlayer, play_game};
use mimav_tree::{Bounds, Evaluator, Game, Score, Turn};
use proptest::prelude::*;

use crate::support::{Estimates, Graph, Shape, assert_line, minimax, move_values, seeded};
use crate::{ESTIMATE, qubic_opening, to_depth, unlimited};

fn graphs() -> impl Strategy<Value = Graph> {
    any::<(u64, [bool; 3])>().prop_map(|(seed, [chance, payoffs, keyed])| {
        let game = Graph::random(seed, Shape { positions: 50, chance, payoffs });
        if keyed || seed % 2 == 0 { game } else { game.without_keys() }
    })
}

fn table_sizes() -> impl Strategy<Value = usize> {
    prop::sample::select(vec![0, 64, 128, 1 << 20])
}

/// A position after random moves, unless they end the game.
fn random_position<G: Game>(mut game: G, plies: u32, seed: u64) -> Option<G> {
    let (mut max, mut min) = (RandomPlayer::new(0), RandomPlayer::new(0));
    play_game(&mut game, &mut max, &mut min, plies, seed).unwrap();
    game.turn().side().map(|_| game)
}

fn assert_agrees<G: Game, E: Evaluator<G, Value = Score> + Copy>(game: &mut G, e: E, depth: u32) {
    let result = to_depth(e, depth).search(game).unwrap();
    assert_eq!(result.value, minimax(game, &e, depth));
    assert_line(game, &e, depth, &result);
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn a_depth_limit_gives_the_minimax_value_whatever_came_before(
        mut game in graphs(),
        bytes in table_sizes(),
        depths in prop::collection::vec(1..9u32, 4),
        seed: u64,
    ) {
        let mut engine = to_depth(ESTIMATE, 1).table_bytes(bytes).seed(seed).keep_table(true);
        for depth in depths {
            engine.set_limits(Limits::new().nodes(seed % 200));
            engine.search(&mut game)?;
            engine.set_limits(Limits::new().depth(depth));
            let result = engine.search(&mut game)?;
            prop_assert_eq!(result.value, minimax(&mut game, &ESTIMATE, depth));
            assert_line(&mut game, &ESTIMATE, depth, &result);
        }
    }

    #[test]
    fn pruning_at_chance_nodes_keeps_the_value_with_payoffs_beyond_the_bounds(
        seed: u64,
        bytes in table_sizes(),
        depth in 2..12u32,
        share in 0.1..1.5,
    ) {
        let mut game = Graph::random(seed, Shape { positions: 70, ..Shape::FULL });
        let evaluator = Estimates(Some(share));
        let result = to_depth(evaluator, depth).table_bytes(bytes).search(&mut game)?;
        prop_assert_eq!(result.value, minimax(&mut game, &evaluator, depth));
    }

    #[test]
    fn every_setting_finds_the_exact_value_at_every_move_of_a_game(
        mut game in graphs(),
        bytes in table_sizes(),
        reductions: bool,
        only_move in 0.0..=1.0,
    ) {
        let extensions = Extensions::new().only_move(only_move);
        let mut engine = unlimited().table_bytes(bytes).reductions(reductions).extensions(extensions).keep_table(true);
        while game.turn().outcome().is_none() {
            let result = engine.search(&mut game)?;
            prop_assert_eq!(result.value, minimax(&mut game, &ESTIMATE, u32::MAX));
            assert_line(&mut game, &ESTIMATE, u32::MAX, &result);
            prop_assert_eq!(result.best_move().is_none(), game.turn() == Turn::Chance);
            game.play(result.best_move().unwrap_or(&0));
        }
    }

    #[test]
    fn a_small_budget_keeps_the_win_that_a_large_one_proved(mut game in graphs(), nodes in 30..60u64) {
        let mut engine = unlimited().keep_table(true);
        let proved = engine.search(&mut game)?.value;
        engine.set_limits(Limits::new().nodes(nodes));
        let result = engine.search(&mut game)?;
        if game.key().is_some() && proved.winner() == game.turn().side() {
            let values = move_values(&mut game, &ESTIMATE, u32::MAX);
            prop_assert_eq!([result.value, values[result.line[0]].1], [proved; 2]);
        }
    }

    #[test]
    fn an_interrupted_depth_only_improves_the_choice(mut game in graphs(), nodes in 5..150u64) {
        let engine = to_depth(ESTIMATE, 8).limits(Limits::new().depth(8).nodes(nodes));
        let (found, chosen) = (engine.clone().search(&mut game)?, engine.clone().choose(&mut game)?);
        let deeper = move_values(&mut game, &ESTIMATE, found.depth + 1);
        let side = game.turn().side().unwrap();
        prop_assert!(chosen == found.line[0] || side.prefers(&deeper[chosen].1, &deeper[found.line[0]].1));
    }

    #[test]
    fn the_best_lines_have_the_best_values(mut game in graphs(), depth in 1..8u32, count in 1..6usize) {
        let mut expected = move_values(&mut game, &ESTIMATE, depth);
        let side = game.turn().side().unwrap();
        expected.sort_by_key(|(_, value)| -value.for_side(side));
        let lines = to_depth(ESTIMATE, depth).best_lines(&mut game, count)?;
        prop_assert_eq!(lines.len(), count.min(expected.len()));
        for (rank, line) in lines.iter().enumerate() {
            prop_assert_eq!(line.value, expected[rank].1);
            prop_assert!(lines[..rank].iter().all(|other| other.best_move() != line.best_move()));
            assert_line(&mut game, &ESTIMATE, depth, line);
        }
    }
}

#[test]
fn the_hints_of_real_games_change_no_value() {
    for seed in 0..24 {
        let plies = 2 * seed as u32;
        if let Some(mut game) = random_position(Qubic::new(), plies + 12, seed) {
            assert_agrees(&mut game, LineEvaluator, 3);
        }
        if let Some(mut game) = random_position(ConnectFour::new(), plies / 2, seed) {
            assert_agrees(&mut game, Threats, 5);
        }
        if let Some(mut game) = random_position(Pig::with_goal(20), plies / 2, seed) {
            assert_agrees(&mut game, PointLead, 7);
        }
    }
}

#[test]
fn the_last_ply_is_scored_within_the_evaluators_bounds() {
    let narrow = LineEvaluator.within(Bounds::symmetric(12));
    for depth in 1..=3 {
        assert_agrees(&mut qubic_opening(), narrow, depth);
    }
}

#[test]
fn threads_find_the_same_values() {
    for (threads, depth, points) in [(2, 5, 24), (3, 6, -15), (4, 7, 28)] {
        let mut game = qubic_opening();
        let result = to_depth(LineEvaluator, depth).threads(threads).search(&mut game).unwrap();
        result.line.iter().for_each(|cell| game.try_play(cell).unwrap());
        assert_eq!([result.value, LineEvaluator.evaluate(&game)], [Score::new(points); 2]);
    }
    let values = |mut engine: Engine<_, _>| {
        let lines = engine.best_lines(&mut ConnectFour::new(), 3).unwrap();
        lines.iter().map(|line| line.value).collect::<Vec<_>>()
    };
    let alone = values(to_depth(Threats, 12));
    for (threads, bytes) in [(2, 16 << 20), (3, 16 << 20), (5, 100)] {
        assert_eq!(values(to_depth(Threats, 12).threads(threads).table_bytes(bytes)), alone);
    }
}

#[test]
fn a_seed_varies_the_move_only_among_the_best() {
    let choose = |seed| to_depth(LineEvaluator, 1).seed(seed).search(&mut Qubic::new()).unwrap();
    assert!(
        (0..20).all(|seed| choose(seed).value == Score::new(7) && choose(seed) == choose(seed))
    );
    assert!((1..20).any(|seed| choose(seed).line != choose(0).line));
}

#[test]
fn einstein_has_its_expectiminimax_values() {
    for seed in 0..24 {
        if let Some(mut game) = random_position(EinStein::shuffled(seed), 1 + 2 * seed as u32, seed)
        {
            assert_agrees(&mut game, Race, 4 + seed as u32 % 3);
        }
    }
}
