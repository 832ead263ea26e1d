//! Reading positions as people type and save them.

#![allow(dead_code, reason = "only some examples read positions")]

use std::io::{self, BufRead, BufReader, Write};

use anyhow::{Context, Result, ensure};
use encoding_rs_io::DecodeReaderBytes;
use mimav::tree::{Game, Side, text};

/// A game, and the side whose turn it is, or would be if the game went on.
pub(crate) struct Position<G> {
    pub(crate) game: G,
    pub(crate) mover: Side,
}

impl<G: Game> Position<G> {
    /// Plays moves that stand apart, or run together at `width` characters each.
    pub(crate) fn new(mut game: G, moves: &str, width: usize) -> Result<Self> {
        let words = moves.split(|c: char| c.is_whitespace() || c == ',');
        let words: Vec<Vec<char>> = words.map(|word| word.chars().collect()).collect();
        let names = words.iter().flat_map(|word| {
            let is_run = word.len().is_multiple_of(width) && word.iter().any(char::is_ascii_digit);
            let width = if is_run { width } else { word.len().max(1) };
            word.chunks(width).map(String::from_iter)
        });
        let (mut mover, mut by_name) = (game.turn().side().unwrap_or(Side::Max), None);
        for (name, number) in names.zip(1..) {
            let mv = game.parse_move(&text::excerpt(&name)).context(format!("move {number}"))?;
            // Qubic also reads indices, but one among names is more likely a dropped digit.
            let is_name =
                game.format_move(&mv).eq_ignore_ascii_case(&name) || name.parse::<u32>().is_err();
            let is_alike = *by_name.get_or_insert(is_name) == is_name;
            ensure!(
                is_alike,
                "move {number}: `{name}` mixes the names of cells with their indices"
            );
            game.play(&mv);
            mover = game.turn().side().unwrap_or(mover.opponent());
        }
        Ok(Self { game, mover })
    }
}

/// Prints the `answer` to the words of each line, but for empty lines and comments.
pub(crate) fn answer_lines(
    out: &mut dyn Write,
    answer: impl Fn(&[&str]) -> Result<String>,
) -> Result<()> {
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
