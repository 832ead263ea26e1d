//! Scoring the positions of standard input, each as soon as its line has come in.

use std::io::{self, BufRead, BufReader, Write};

use anyhow::{Context, Result};
use encoding_rs_io::DecodeReaderBytes;
use mimav::games::{connect_four::ConnectFour, othello::Othello};
use mimav::tree::Side;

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

/// Prints the `answer` to the words of each line, but for empty lines and comments.
fn answer_lines(out: &mut dyn Write, answer: impl Fn(&[&str]) -> Result<String>) -> Result<()> {
    let mut number = 0;
    for bytes in BufReader::new(DecodeReaderBytes::new(io::stdin())).split(b'\n') {
        let text = String::from_utf8_lossy(&bytes?).into_owned();
        for line in text.strip_suffix('\r').unwrap_or(&text).split('\r') {
            number += 1;
            let words = line.split(|c: char| c.is_whitespace() || ",;\"\u{feff}".contains(c));
            let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
            if words.first().is_some_and(|first| !first.starts_with(['%', '#'])) {
                writeln!(out, "{}", answer(&words).with_context(|| format!("line {number}"))?)?;
            }
        }
    }
    Ok(())
}
