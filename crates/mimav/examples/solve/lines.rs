//! Scoring the positions of standard input, each as soon as its line has come in.

use std::io::Write;

use anyhow::{Context, Result};
use mimav::games::{connect_four::ConnectFour, othello::Othello};
use mimav::tree::Side;

use crate::cli::input::answer_lines;
use crate::report::{Settings, UNDECIDED};

/// Prints the moves and the score: 0 for a draw, and else 22 less the stones that the winner ends
/// with, positive if that is the side to move.
pub(crate) fn score_connect_four(settings: &Settings, out: &mut dyn Write) -> Result<()> {
    answer_lines(out, |words| {
        let mut game: ConnectFour = words[0].parse()?;
        let mover = if game.stones().is_multiple_of(2) { Side::Max } else { Side::Min };
        let value = settings.solver().value(&mut game)?.context(UNDECIDED)?;
        let spare = |plies: u32| 22 - (game.stones() + plies).div_ceil(2) as i32;
        let sign = if value.winner() == Some(mover) { 1 } else { -1 };
        Ok(format!("{} {}", words[0], sign * value.plies_to_win().map_or(0, spare)))
    })
}

/// Prints the board, the side to move, and its final margin.
pub(crate) fn score_othello(settings: &Settings, out: &mut dyn Write) -> Result<()> {
    answer_lines(out, |words| {
        let mut game: Othello = words.join(" ").parse()?;
        let value = settings.solver().value(&mut game)?.context(UNDECIDED)?;
        Ok(format!("{} {}", game.obf(), value.for_side(game.mover())))
    })
}
