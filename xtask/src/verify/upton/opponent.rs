//! What it gains to pick, in a drawn position, the line that the opponent is most likely to get wrong.

use anyhow::{Result, ensure};
use mimav::games::tic_tac_toe::TicTacToe;
use mimav::search::Player;
use mimav::search::textbook::{AlphaBeta, Searcher};
use mimav::search::whole_game::{Policy, WholeGame};
use mimav::tree::{Constant, Game, GameError, Score, Side, Value};

use crate::verify::Verdict::Supported;
use crate::verify::{Claim, Context};

/// The gain that counts, as a share of the games.
const LEAST_GAIN: f64 = 0.01;

pub(super) fn claims() -> Vec<Claim> {
    let statement = "In a drawn position Chinook picks the line that is hardest for its opponent, \
                     and so raises its chance to win by a blunder.";
    vec![Claim::new("upton/chinook", "Section 2", statement, Supported, traps)]
}

fn traps(_: &Context) -> Result<String> {
    let (start, solver) = (&mut TicTacToe::new(), WholeGame::new());
    let table = solver.solve(start)?;
    let perfect = |game: &mut TicTacToe| Ok(table.best_moves(game).ok_or(GameError::NotInTable)?);
    let mut rows = Vec::new();
    for depth in [1, 2, 4] {
        let mut chances = Vec::new();
        for side in [Side::Max, Side::Min] {
            let mut player = solver.best_reply(&table, start, side, searcher(depth))?;
            let plain = mean(side, perfect, searcher(depth))?;
            let cunning = mean(side, |game| Ok(vec![player.choose(game)?]), searcher(depth))?;
            let safe = mean(side, |game| Ok(vec![player.choose(game)?]), perfect)?;
            ensure!(safe == 0.0, "against perfect play, the player of {side} gets {safe}");
            ensure!(cunning > plain + LEAST_GAIN, "at depth {depth}, {cunning} against {plain}");
            chances.push(format!("{plain:.3} to {cunning:.3}"));
        }
        rows.push(format!("from {} at depth {depth}", chances.join(" and ")));
    }
    Ok(format!(
        "Tic-tac-toe is drawn. Against a search that breaks its ties at random, the best reply \
         raises the exact chance to win of a perfect first and second player {}. It still draws \
         against perfect play.",
        rows.join(", ")
    ))
}

/// The mean result of `own`, from the view of its side.
fn mean(side: Side, own: impl Policy<TicTacToe>, other: impl Policy<TicTacToe>) -> Result<f64> {
    let (start, solver) = (&mut TicTacToe::new(), WholeGame::new());
    let result = match side {
        Side::Max => solver.expected_result(start, own, other)?,
        Side::Min => solver.expected_result(start, other, own)?,
    };
    Ok(result.for_side(side).as_f64())
}

/// Any of the moves that look best at this depth, where every unfinished position looks even.
fn searcher(depth: u32) -> impl Policy<TicTacToe> {
    let searcher = Searcher::new(AlphaBeta, Constant(Score::ZERO)).depth(depth);
    move |game: &mut TicTacToe| {
        let (side, values) = (game.turn().side().unwrap_or(Side::Max), searcher.move_values(game)?);
        let best = values.iter().map(|(_, value)| value.for_side(side)).max();
        let is_best = |&(_, value): &(_, Score)| Some(value.for_side(side)) == best;
        Ok(values.into_iter().filter(is_best).map(|(mv, _)| mv).collect())
    }
}
