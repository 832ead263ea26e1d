//! A position, from the moves that lead to it.

use anyhow::{Context, Result, ensure};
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
            let is_name = game.format_move(&mv).eq_ignore_ascii_case(&name);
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
