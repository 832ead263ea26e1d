//! How the lab's work spreads over threads. This is wall time, so it needs two idle cores.

use anyhow::Result;
use mimav::games::connect_four::{ConnectFour, Threats};
use mimav::lab::synthetic::{Model, WinCount};
use mimav::lab::{DepthStudy, Positions, Tournament};
use mimav::search::textbook::{AlphaBeta, Searcher};
use mimav_benches::report_speed_up;

fn main() -> Result<()> {
    let positions = Positions::from_model(&Model::p_game(2, 8)?);
    let study = DepthStudy::new(&positions, WinCount).depths(1..=8).trials(0..10_000);
    report_speed_up("A depth study", 1.8, |threads| Ok(study.clone().threads(threads).run()?))?;

    let openings = Positions::from_start(ConnectFour::new()).random_plies(4);
    let games = Tournament::new(&openings)
        .player("4 plies", || Searcher::new(AlphaBeta, Threats).depth(4))
        .player("3 plies", || Searcher::new(AlphaBeta, Threats).depth(3))
        .trials(0..2_000);
    report_speed_up("A match", 1.8, |threads| Ok(games.clone().threads(threads).run()?))
}
