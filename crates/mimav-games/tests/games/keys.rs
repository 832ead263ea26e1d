//! No two games share a key, so a table that is kept cannot mix them up.

use std::collections::HashMap;

use mimav_games::connect_four::ConnectFour;
use mimav_games::einstein::EinStein;
use mimav_games::kalah::Kalah;
use mimav_games::l_game::LGame;
use mimav_games::othello::Othello;
use mimav_games::pig::Pig;
use mimav_games::qubic::Qubic;
use mimav_games::synthetic::{Branching, Model, WinningMoves};
use mimav_games::tic_tac_toe::TicTacToe;
use mimav_tree::{Game, SeededRng};

use crate::random_game;

/// For keys and for canonical keys, the game in which each was met.
#[derive(Default)]
struct Owners([HashMap<u128, String>; 2]);

impl Owners {
    /// Every game gets the same dice and choices, so that like positions are sure to be met.
    fn claim<G: Game + Clone>(&mut self, name: &str, start: &G) {
        let name = format!("{name} {}", start.parameters());
        for game in (0..20).flat_map(|seed| random_game(start.clone(), seed).take(40)) {
            assert_eq!(game.parameters(), start.parameters());
            let keys = [game.key().unwrap().into(), game.canonical_key().unwrap()];
            for (owners, key) in self.0.iter_mut().zip(keys) {
                assert_eq!(*owners.entry(key).or_insert_with(|| name.clone()), name);
            }
        }
    }
}

#[test]
fn other_rules_and_sizes_have_other_keys() {
    let (mut owners, mut rng) = (Owners::default(), SeededRng::new(1));
    owners.claim("tic-tac-toe", &TicTacToe::new());
    owners.claim("Connect Four", &ConnectFour::new());
    owners.claim("Qubic", &Qubic::new());
    #[cfg(feature = "chess")]
    owners.claim("chess", &mimav_games::chess::Chess::new());
    #[cfg(feature = "chess")]
    owners.claim(
        "ending",
        &"8/8/8/8/8/2k5/1R6/K7 w - -".parse::<mimav_games::chess::Endgame>().unwrap(),
    );
    owners.claim("Othello", &Othello::new());
    owners.claim("L game", &LGame::new());
    owners.claim("EinStein", &EinStein::new());
    for goal in [10, 99, 100].into_iter().chain((0..40).map(|_| rng.bits() as u16)) {
        owners.claim("", &Pig::with_goal(goal));
    }
    for _ in 0..20 {
        let kalah = Kalah::with_size(1 + rng.below(7) as u32, 1 + rng.below(18) as u32).unwrap();
        for rules in 0..4 {
            owners.claim("", &kalah.clone().margin(rules & 1 == 1).empty_capture(rules > 1));
        }
    }
}

#[test]
fn other_models_and_seeds_have_other_keys() {
    let (mut owners, mut rng) = (Owners::default(), SeededRng::new(2));
    for _ in 0..20 {
        let (moves, height, share) = (2 + rng.below(3) as u32, 1 + rng.below(4) as u32, rng.unit());
        let with_traps = Branching::constant(moves).unwrap().traps(share).unwrap();
        for model in [
            Model::p_game(moves, height),
            Model::p_game(moves, height).unwrap().leaf_wins(share),
            Model::p_game(moves, height).unwrap().leaf_wins(share.next_up()),
            Model::n_game(moves, height),
            Model::g_game(height),
            Model::independent_leaves(with_traps, height),
            Model::critical_nodes(WinningMoves::clustered(moves, share).unwrap(), height),
        ] {
            let model = model.unwrap();
            (0..2).for_each(|seed| owners.claim(&format!("seed {seed}"), &model.game(seed)));
        }
    }
}
