//! A player with a clock for the whole game.

use mimav_core::{Clock, Game};
use web_time::Instant;

use super::player::Player;
use crate::error::SearchError;

/// Puts a player on a [`Clock`], which runs down with each move and is set back for each game.
///
/// ```
/// use mimav_games::kalah::{Kalah, StoreLead};
/// use mimav_search::{Clock, OnClock, RandomPlayer, engine::Engine, play_game};
///
/// let mut player = OnClock::new(Engine::new(StoreLead), Clock::evaluations(5_000, 0));
/// play_game(&mut Kalah::new(), &mut player, &mut RandomPlayer::new(0), 200, 1)?;
/// assert!(player.clock().left().evaluations < Some(5_000));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct OnClock<P> {
    player: P,
    start: Clock,
    clock: Clock,
}

impl<P> OnClock<P> {
    /// `player`, who starts each game with `clock`.
    pub fn new(player: P, clock: Clock) -> Self {
        let clock = clock.counting_moves();
        Self { player, start: clock, clock }
    }

    /// The clock as it stands.
    pub fn clock(&self) -> Clock {
        self.clock
    }
}

impl<G: Game, P: Player<G>> Player<G> for OnClock<P> {
    /// The player's move, or [`SearchError::OutOfTime`] if it took more than was left.
    fn choose(&mut self, game: &mut G) -> Result<G::Move, SearchError> {
        let started = Instant::now();
        let (mv, evaluations) = self.player.choose_on_clock(game, &self.clock)?;
        let is_in_time = self.clock.charge(started.elapsed(), evaluations);
        if is_in_time { Ok(mv) } else { Err(SearchError::OutOfTime) }
    }

    /// Under another clock, that one takes the place of its own.
    fn choose_on_clock(
        &mut self,
        game: &mut G,
        clock: &Clock,
    ) -> Result<(G::Move, u64), SearchError> {
        self.player.choose_on_clock(game, clock)
    }

    fn new_game(&mut self, seed: u64) {
        self.clock = self.start;
        self.player.new_game(seed);
    }

    fn parameters(&self) -> String {
        format!("{}, clock {}", self.player.parameters(), self.start)
    }

    fn is_repeatable(&self) -> bool {
        self.player.is_repeatable() && self.start.left().time.is_none()
    }
}
