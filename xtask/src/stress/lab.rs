//! Stress cases: lab.

use anyhow::Result;
use mimav::games::tic_tac_toe::TicTacToe;
use mimav::lab::plot::{LineChart, Series};
use mimav::lab::synthetic::{Model, SyntheticGame, WinCount, WinningMoves};
use mimav::lab::theory::p_game_decisions;
use mimav::lab::{DepthStudy, Positions, QuiescenceStudy, Ratings, Tournament};
use mimav::search::RandomPlayer;

use super::Case;

pub(super) fn cases() -> Vec<Case> {
    vec![
        Case::growth("lab/depth-study", 5_000, (1.0, 0.0), |trials| {
            done(study()?.trials(0..trials as u64).run())
        }),
        Case::growth("lab/quiescence-study", 20_000, (1.0, 0.0), |trials| {
            let model = Model::critical_nodes(WinningMoves::fixed(3, 2)?, 1_000)?;
            let study =
                QuiescenceStudy::new(&Positions::from_model(&model), model.noisy(0.1, 0.1)?);
            done(study.plies(4).trials(0..trials as u64).run())
        }),
        Case::growth("lab/tournament", 5_000, (1.0, 1.0), |trials| {
            done(field(3).trials(0..trials as u64).run().map(|result| result.table()))
        }),
        Case::growth("lab/merge", 500, (1.0, 1.0), |shards| {
            let shard = |index| field(2).trials(10 * index..10 * index + 10).run();
            let mut sum = shard(0)?;
            (1..shards as u64).try_for_each(|index| Ok(sum.merge(&shard(index)?)?))
        }),
        Case::growth("lab/ratings", 25, (3.0, 2.0), |players| {
            done(Ratings::fit(ladder(players)).map(|ratings| ratings.table()))
        }),
        Case::growth("lab/p-game-table", 100, (2.0, 1.0), |moves| {
            done(p_game_decisions(moves as u32, 2))
        }),
        Case::growth("lab/chart", 20_000, (1.0, 1.0), |points| {
            let curve = (0..points).map(|x| (x as f64, (x as f64).sin()));
            done(LineChart::new("sine").series(Series::new("sine", curve)).to_svg())
        }),
        Case::refusal("lab/height", "from 1 to 1000", || done(Model::g_game(u32::MAX))),
        Case::refusal("lab/branching", "from 2 to 65536", || done(Model::p_game(u32::MAX, 2))),
        Case::refusal("lab/true-value", "limit of 2^40", || {
            done(Model::p_game(2, 100)?.noisy(0.1, 0.1))
        }),
        Case::refusal("lab/board", "at most 2^20 squares", || done(p_game_decisions(2, 1_000))),
        Case::refusal("lab/depths", "from 1 to 128", || done(study()?.depths(1..).run())),
        Case::refusal("lab/trials", "2^32", || done(study()?.trials(0..u64::MAX).run())),
        Case::refusal("lab/threads", "from 1 to 1024", || done(study()?.threads(1 << 20).run())),
        Case::refusal("lab/random-plies", "at most 10000", || {
            done(Positions::from_start(TicTacToe::new()).random_plies(u32::MAX).draw(0))
        }),
        Case::refusal("lab/players", "at most 256", || done(Ratings::fit(ladder(usize::MAX)))),
        Case::refusal("lab/games", "10 million", || done(field(200).trials(0..1 << 30).run())),
    ]
}

fn done<T>(result: Result<T, impl Into<anyhow::Error>>) -> Result<()> {
    result.map(|value| drop(std::hint::black_box(value))).map_err(Into::into)
}

fn study() -> Result<DepthStudy<SyntheticGame, WinCount>> {
    Ok(DepthStudy::new(&Positions::from_model(&Model::p_game(2, 8)?), WinCount))
}

fn field(players: usize) -> Tournament<TicTacToe> {
    let empty = Tournament::new(&Positions::from_start(TicTacToe::new()));
    (0..players)
        .fold(empty, |field, player| field.player(player.to_string(), || RandomPlayer::new(0)))
}

fn ladder(players: usize) -> impl Iterator<Item = (String, String, f64, f64)> {
    (1..players).map(|player| (player.to_string(), (player - 1).to_string(), 12.0, 8.0))
}
