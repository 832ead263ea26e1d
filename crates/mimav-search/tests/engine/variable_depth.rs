//! Quiescence, extensions, reductions and the game's known values.

use mimav_games::chess::{Chess, Material};
use mimav_games::connect_four::{ConnectFour, Threats};
use mimav_games::kalah::{Kalah, StoreLead};
use mimav_search::engine::{Engine, Extensions};
use mimav_search::{Limits, RandomPlayer, play_game};
use mimav_tree::{Evaluator, Game, Score, Side, Turn, Value};

use crate::{after, to_depth};

/// Minimax without pruning, in which a tactical or threatening move gets `refund` back and the
/// horizon is followed by `quiescence` plies. Depths are in half plies.
struct Oracle<E> {
    evaluator: E,
    depth: i32,
    refund: i32,
    quiescence: i32,
}

impl<E> Oracle<E> {
    fn value<G: Game>(&self, game: &mut G, left: i32, ply: u32) -> Score
    where
        E: Evaluator<G, Value = Score>,
    {
        let side = match game.turn() {
            Turn::Over(end) => {
                return Score::of_outcome(game, end, ply, &Default::default()).unwrap();
            }
            turn => turn.side().unwrap(),
        };
        let (is_inside, left) = if left >= 2 { (true, left) } else { (false, left.min(0)) };
        if left <= -2 * self.quiescence {
            return self.evaluator.evaluate(game);
        }
        let may_rest = !is_inside && !game.is_threatened();
        let may_extend = is_inside && 2 * ply as i32 + left < 2 * self.depth;
        let mut values = Vec::from_iter(may_rest.then(|| self.evaluator.evaluate(game)));
        for mv in game.moves() {
            let is_tactical = game.is_tactical(&mv);
            if is_tactical || !may_rest {
                game.play(&mv);
                let threatens = game.turn().side().is_some() && game.is_threatened();
                let reasons = i32::from(is_tactical) + i32::from(threatens);
                let refund = if may_extend { reasons * self.refund } else { 0 };
                values.push(self.value(game, left - 2 + refund, ply + 1));
                game.undo(&mv);
            }
        }
        values.into_iter().max_by_key(|value| value.for_side(side)).unwrap()
    }
}

fn assert_matches_oracle<G, E>(start: &G, evaluator: E, depth: u32)
where
    G: Game + Clone,
    E: Evaluator<G, Value = Score> + Copy,
{
    for seed in 0..12 {
        let (mut game, mut random) = (start.clone(), RandomPlayer::new(0));
        play_game(&mut game, &mut random.clone(), &mut random, 8 + seed as u32, seed).unwrap();
        for (refund, quiescence) in [(0, 3), (1, 0), (1, 2)] {
            let part = f64::from(refund) / 2.0;
            let engine = to_depth(evaluator, depth).quiescence(quiescence as u32).table_bytes(0);
            let mut engine = engine.extensions(Extensions::new().tactical(part).threat(part));
            let result = engine.search(&mut game).unwrap();
            let oracle = Oracle { evaluator, depth: 2 * depth as i32, refund, quiescence };
            assert_eq!(result.value, oracle.value(&mut game, oracle.depth, 0), "seed {seed}");

            let mut end = game.clone();
            result.line.iter().for_each(|mv| end.try_play(mv).unwrap());
            assert!(end.turn().side().is_none() || evaluator.evaluate(&end) == result.value);
        }
    }
}

#[test]
fn quiescence_and_extensions_match_a_search_without_pruning() {
    assert_matches_oracle(&Kalah::new(), StoreLead, 4);
    assert_matches_oracle(&Chess::new(), Material, 2);
}

#[test]
fn forced_lines_are_seen_past_the_nominal_depth() {
    // Morphy's mate in two at the opera: a check, the only reply, and mate.
    let mut game: Chess =
        "4kb1r/p2n1ppp/4q3/4p1B1/4P3/1Q6/PPP2PPP/2KR4 w k - 1 16".parse().unwrap();
    let none = Extensions::new();
    let mut value = |extensions| to_depth(Material, 2).extensions(extensions).search(&mut game);
    assert_eq!(value(none).unwrap().value.winner(), None);
    assert_eq!(value(none.threat(0.5)).unwrap().value.winner(), None);
    for extensions in [none.threat(1.0), none.only_move(1.0), none.threat(0.5).only_move(0.5)] {
        assert_eq!(value(extensions).unwrap().value, Score::win(Side::Max, 3));
    }
}

#[test]
fn only_moves_near_the_window_are_extended() {
    let mut game = after(Chess::new(), "e4 e5 Nf3 Nc6 d4 Nf6");
    let mut extended = |extensions| {
        let mut engine = to_depth(Material, 4).extensions(extensions);
        engine.search(&mut game).unwrap();
        engine.statistics().extensions
    };
    let captures = Extensions::new().tactical(0.5);
    assert_eq!(extended(captures.near_window(1000.0)), extended(captures));
    assert!((1..extended(captures) / 2).contains(&extended(captures.near_window(0.0))));
}

#[test]
fn reductions_reach_a_depth_with_fewer_nodes() {
    let nodes = |reduce| {
        let mut engine = to_depth(Threats, 12).reductions(reduce);
        engine.search(&mut ConnectFour::new()).unwrap().nodes
    };
    let (reduced, full) = (nodes(true), nodes(false));
    assert!(3 * reduced < 2 * full, "{reduced} against {full}");
}

#[test]
fn known_values_keep_the_exact_distance_and_the_whole_line() {
    let mut decided = 0;
    for seed in 0..40 {
        // A shallow engine plays on until the game is near enough to its end to be solved.
        let (mut game, mut player) = (ConnectFour::new(), to_depth(Threats, 2).seed(0));
        play_game(&mut game, &mut player.clone(), &mut player, 22, seed).unwrap();
        let exact = to_depth(Threats, 42).search(&mut game).unwrap().value;
        let engine = Engine::new(Threats).limits(Limits::new()).reductions(seed % 2 == 0);
        let result = engine.extensions(Extensions::new().only_move(1.0)).search(&mut game).unwrap();
        assert_eq!(result.value, exact, "seed {seed}");
        if let Some(plies) = result.value.plies_to_win().filter(|&plies| plies > 0) {
            result.line.iter().for_each(|column| game.try_play(column).unwrap());
            assert_eq!((result.line.len(), game.turn().side()), (plies as usize, None));
            decided += 1;
        }
    }
    assert!(decided > 10, "{decided}");
}
