//! The textbook searchers, conspiracy search, Monte Carlo search and playing a game.

use anyhow::{Result, ensure};
use mimav::games::connect_four::ConnectFour;
use mimav::games::kalah::{Kalah, StoreLead};
use mimav::games::pig::{Pig, PointLead};
use mimav::search::conspiracy::{ConspiracySearch, Target};
use mimav::search::mcts::Mcts;
use mimav::search::textbook::{Algorithm, Mtdf, Searcher, Star1};
use mimav::search::{Limits, MAX_DEPTH, RandomPlayer, play_game};
use mimav::tree::{Evaluator, Game, Score};

use super::Case;
use super::engine::Naming;

const LINEAR: (f64, f64) = (1.0, 1.0);
/// Each step of a best-first search walks a path, and paths lengthen as the tree grows.
const BEST_FIRST: (f64, f64) = (1.2, 1.0);

pub(super) fn cases() -> Vec<Case> {
    vec![
        Case::growth("textbook/star1", 2_000_000, (1.0, 0.0), |nodes| {
            spend(Star1, Pig::new(), PointLead, nodes)
        }),
        Case::growth("textbook/mtdf", 1_000_000, LINEAR, |nodes| {
            spend(Mtdf, Kalah::new(), StoreLead, nodes)
        }),
        Case::growth("textbook/conspiracy", 50_000, BEST_FIRST, |nodes| {
            let search = ConspiracySearch::new(StoreLead, Target::Value { tolerance: Score::ZERO });
            let search = search.errors(30).limits(Limits::new().nodes(nodes as u64));
            ensure!(search.search(&mut Kalah::new())?.search.nodes == nodes as u64);
            Ok(())
        }),
        Case::growth("textbook/mcts", 50_000, BEST_FIRST, |playouts| {
            let result = Mcts::new().playouts(playouts as u64).search(&mut ConnectFour::new())?;
            ensure!(result.leaves == playouts as u64);
            Ok(())
        }),
        Case::growth("textbook/long-game", 6_000, LINEAR, |goal| {
            let (max, min) = (&mut RandomPlayer::new(0), &mut RandomPlayer::new(0));
            let record = play_game(&mut Pig::with_goal(goal.try_into()?), max, min, u32::MAX, 1)?;
            ensure!(record.outcome.is_some());
            Ok(())
        }),
        Case::refusal("textbook/too-deep", "past the limit", || {
            Searcher::new(Star1, PointLead).depth(MAX_DEPTH + 1).search(&mut Pig::new())?;
            Ok(())
        }),
        Case::refusal("textbook/endless-game", "past the limit", || {
            Searcher::new(Star1, PointLead).search(&mut Pig::new())?;
            Ok(())
        }),
        Case::refusal("textbook/mcts-too-many-moves", "than 65536 moves", || {
            Ok(Mcts::new().search(&mut { Naming::ENDLESS }).map(drop)?)
        }),
        Case::refusal("textbook/kalah-too-large", "1 to 7 pits", || {
            Kalah::with_size(1_000_000, 4)?;
            Ok(())
        }),
    ]
}

fn spend<G: Game>(
    algorithm: impl Algorithm<Score>,
    mut game: G,
    evaluator: impl Evaluator<G, Value = Score>,
    nodes: usize,
) -> Result<()> {
    let searcher = Searcher::new(algorithm, evaluator).limits(Limits::new().nodes(nodes as u64));
    ensure!(searcher.search(&mut game)?.nodes == nodes as u64);
    Ok(())
}
