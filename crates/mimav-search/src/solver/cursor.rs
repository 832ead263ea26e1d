//! Walking through a game, with a sure way back.

use mimav_tree::Game;

/// A game and the moves played on it. Dropping the cursor takes them back.
pub(super) struct Cursor<'a, G: Game> {
    pub(super) game: &'a mut G,
    line: Vec<G::Move>,
}

impl<'a, G: Game> Cursor<'a, G> {
    pub(super) fn new(game: &'a mut G) -> Self {
        Self { game, line: Vec::new() }
    }

    pub(super) fn line(&self) -> &[G::Move] {
        &self.line
    }

    pub(super) fn play(&mut self, mv: G::Move) {
        self.game.play(&mv);
        self.line.push(mv);
    }

    /// Takes moves back until `length` are left.
    pub(super) fn rewind(&mut self, length: usize) {
        let kept = length.min(self.line.len());
        self.line.drain(kept..).rev().for_each(|mv| self.game.undo(&mv));
    }

    /// The line in the game's notation.
    pub(super) fn names(&mut self) -> Vec<String> {
        self.line.iter().rev().for_each(|mv| self.game.undo(mv));
        let name_and_play = |mv| {
            let name = self.game.format_move(mv);
            self.game.play(mv);
            name
        };
        self.line.iter().map(name_and_play).collect()
    }
}

impl<G: Game> Drop for Cursor<'_, G> {
    fn drop(&mut self) {
        // A game that has panicked may be in no state to undo.
        if !std::thread::panicking() {
            self.rewind(0);
        }
    }
}

/// Looks at the position after `mv`.
#[inline(always)]
pub(super) fn peek<G: Game, T>(game: &mut G, mv: &G::Move, look: impl FnOnce(&mut G) -> T) -> T {
    game.play(mv);
    let seen = look(game);
    game.undo(mv);
    seen
}

/// The first sensible move of the highest priority, if a player is to move.
pub(super) fn likeliest_move<G: Game>(game: &G) -> Option<G::Move> {
    game.turn().side()?;
    game.sensible_moves().min_by_key(|mv| std::cmp::Reverse(game.priority(mv)))
}
