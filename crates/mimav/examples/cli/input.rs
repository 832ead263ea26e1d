//! Reading positions as people type and save them.

#![allow(dead_code, reason = "only some examples read positions")]

use std::io::{self, BufRead, Read};

use anyhow::{Context, Result, ensure};
use mimav::tree::{Game, text};

/// Plays moves that stand apart, or run together at `width` characters each if that is given.
/// It returns their number.
pub(crate) fn play_moves<G: Game>(
    game: &mut G,
    moves: &str,
    width: Option<usize>,
) -> Result<usize> {
    let words =
        moves.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty());
    let words: Vec<Vec<char>> = words.map(|word| word.chars().collect()).collect();
    let names = words.iter().flat_map(|word| {
        let width = width.filter(|width| word.len().is_multiple_of(*width));
        word.chunks(width.unwrap_or(word.len())).map(String::from_iter)
    });
    let (mut number, mut by_name) = (0, None);
    for name in names {
        number += 1;
        let mv = game.parse_move(&text::excerpt(&name)).context(format!("move {number}"))?;
        // Qubic also reads indices, but one among names is more likely a dropped digit.
        let is_name = game.format_move(&mv) == name || name.parse::<u32>().is_err();
        let is_alike = *by_name.get_or_insert(is_name) == is_name;
        ensure!(is_alike, "move {number}: `{name}` mixes the names of cells with their indices");
        game.play(&mv);
    }
    Ok(number)
}

/// Calls `answer` with the first word of each line of standard input, as soon as it has come in.
pub(crate) fn for_each_position(mut answer: impl FnMut(&str) -> Result<()>) -> Result<()> {
    let (mut input, mut number) = (io::stdin().lock(), 0);
    while !input.fill_buf()?.is_empty() {
        let mut bytes = Vec::new();
        // UTF-16 cannot be cut at the byte of a line break.
        let chunk = if input.fill_buf()?.contains(&0) {
            input.read_to_end(&mut bytes)?;
            text::decode(&bytes)?
        } else {
            input.read_until(b'\n', &mut bytes)?;
            String::from_utf8_lossy(&bytes)
        };
        for line in chunk.lines().flat_map(|line| line.split('\r')) {
            number += 1;
            let mut words = line.split(|c: char| c.is_whitespace() || ",;\"\u{feff}".contains(c));
            if let Some(moves) = words.find(|word| !word.is_empty()) {
                answer(moves).with_context(|| format!("line {number}"))?;
            }
        }
    }
    Ok(())
}
