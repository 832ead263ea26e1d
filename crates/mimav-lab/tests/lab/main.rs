//! The lab, against theory, brute force and simulation.

mod by_hand;
#[cfg(feature = "whole-game")]
mod census;
mod export;
mod foreign;
mod ratings;
mod shards;
#[cfg(feature = "serde")]
mod stored;
mod studies;
mod theory;
mod tournament;
mod units;

use std::fmt::Debug;

use mimav_games::tic_tac_toe::TicTacToe;
use mimav_lab::synthetic::{Model, SyntheticGame, WinCount};
use mimav_lab::{DepthStudy, Estimate, LabError, Positions, Tournament};
use mimav_search::RandomPlayer;
use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn positions<E: Debug>(model: Result<Model, E>) -> Positions<SyntheticGame> {
    Positions::from_model(&model.unwrap())
}

fn small_study() -> DepthStudy<SyntheticGame, WinCount> {
    DepthStudy::new(&positions(Model::p_game(3, 4)), WinCount).depths(1..=3)
}

fn openings() -> Positions<TicTacToe> {
    Positions::from_start(TicTacToe::new()).random_plies(1)
}

fn random_players(names: &[&str]) -> Tournament<TicTacToe> {
    let enter = |field: Tournament<_>, &name: &&str| field.player(name, || RandomPlayer::new(0));
    names.iter().fold(Tournament::new(&openings()), enter)
}

/// Two random players, who play only the first few moves of a game.
fn duel<G: mimav_tree::Game + Clone + Send + Sync + 'static>(start: G) -> Tournament<G> {
    let field = Tournament::new(&Positions::from_start(start).random_plies(2)).max_plies(4);
    field.player("a", || RandomPlayer::new(0)).player("b", || RandomPlayer::new(0))
}

/// Asserts that a measurement is within four standard errors of `expected`.
#[track_caller]
fn assert_agrees(measured: Option<Estimate>, expected: f64) {
    let measured = measured.unwrap();
    assert!(measured.agrees_with(expected, 4.0), "{measured} is not {expected}");
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected}");
}

#[track_caller]
fn assert_refused<T>(result: Result<T, LabError>, cause: &str) {
    let message = result.err().expect("it must be refused").to_string();
    assert!(message.contains(cause), "`{cause}` is not in: {message}");
}
