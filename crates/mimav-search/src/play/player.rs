//! Anything that chooses moves.

use mimav_core::{Clock, Game};

use crate::error::SearchError;

/// Chooses moves in a game.
pub trait Player<G: Game> {
    /// A move for the side whose turn it is. The position is left as it was.
    ///
    /// # Errors
    /// If no player is to move, or the search fails.
    fn choose(&mut self, game: &mut G) -> Result<G::Move, SearchError>;

    /// The same with `clock` left for the rest of the game, and with it the number of calls of the
    /// evaluator that the move took. [`OnClock`](crate::OnClock) keeps such a clock.
    ///
    /// The searchers take their [share](Clock::share), within any limits that you gave them. By
    /// default a player ignores the clock, and reports no calls.
    ///
    /// # Errors
    /// As for [`choose`](Self::choose).
    fn choose_on_clock(
        &mut self,
        game: &mut G,
        _clock: &Clock,
    ) -> Result<(G::Move, u64), SearchError> {
        Ok((self.choose(game)?, 0))
    }

    /// Forgets earlier games and takes its randomness from `seed`, so that a game can be repeated.
    fn new_game(&mut self, _seed: u64) {}

    /// The settings that shape its play, as text. Stored results of matches merge only if these
    /// agree.
    fn parameters(&self) -> String {
        String::new()
    }

    /// Whether the same seed always gives the same moves. A clock or threads make them vary.
    fn is_repeatable(&self) -> bool {
        true
    }
}

impl<G: Game, P: Player<G> + ?Sized> Player<G> for Box<P> {
    fn choose(&mut self, game: &mut G) -> Result<G::Move, SearchError> {
        (**self).choose(game)
    }

    fn choose_on_clock(
        &mut self,
        game: &mut G,
        clock: &Clock,
    ) -> Result<(G::Move, u64), SearchError> {
        (**self).choose_on_clock(game, clock)
    }

    fn new_game(&mut self, seed: u64) {
        (**self).new_game(seed);
    }

    fn parameters(&self) -> String {
        (**self).parameters()
    }

    fn is_repeatable(&self) -> bool {
        (**self).is_repeatable()
    }
}

impl<G: Game, P: Player<G> + ?Sized> Player<G> for &mut P {
    fn choose(&mut self, game: &mut G) -> Result<G::Move, SearchError> {
        (**self).choose(game)
    }

    fn choose_on_clock(
        &mut self,
        game: &mut G,
        clock: &Clock,
    ) -> Result<(G::Move, u64), SearchError> {
        (**self).choose_on_clock(game, clock)
    }

    fn new_game(&mut self, seed: u64) {
        (**self).new_game(seed);
    }

    fn parameters(&self) -> String {
        (**self).parameters()
    }

    fn is_repeatable(&self) -> bool {
        (**self).is_repeatable()
    }
}

/// A searcher's choice: the first move of the line that `search` finds.
pub(crate) fn first_of_line<G: Game>(
    game: &mut G,
    search: impl FnOnce(&mut G) -> Result<Vec<G::Move>, SearchError>,
) -> Result<G::Move, SearchError> {
    game.turn().side().ok_or(SearchError::NobodyToMove)?;
    search(game)?.into_iter().next().ok_or(SearchError::NobodyToMove)
}

/// The same for a `search` that also gives the evaluations that it took. A forced move takes none.
pub(crate) fn unless_forced<G: Game>(
    game: &mut G,
    search: impl FnOnce(&mut G) -> Result<(Vec<G::Move>, u64), SearchError>,
) -> Result<(G::Move, u64), SearchError> {
    game.turn().side().ok_or(SearchError::NobodyToMove)?;
    if let Some(mv) = only_move(game.moves()) {
        return Ok((mv, 0));
    }
    let (line, evaluations) = search(game)?;
    Ok((line.into_iter().next().ok_or(SearchError::NobodyToMove)?, evaluations))
}

/// The first of the moves, if there is no second.
pub(crate) fn only_move<M>(mut moves: impl Iterator<Item = M>) -> Option<M> {
    moves.next().filter(|_| moves.next().is_none())
}
