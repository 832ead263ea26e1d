//! A player of a tournament, guarded against its own faults.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use derive_where::derive_where;
use mimav_core::{Clock, Digest, Game, SeededRng, random_move};
use mimav_search::{OnClock, Player, SearchError};

use crate::positions::Positions;
use crate::trials::Settings;

/// A player is known by its moves in this many positions, each a few random plies past an opening.
const SAMPLED_MOVES: u64 = 24;

type NewPlayer<G> = Arc<dyn Fn() -> Box<dyn Player<G>> + Send + Sync>;

/// A name, and a way to get a fresh player for each game.
#[derive_where(Clone, Debug)]
pub(super) struct Entrant<G> {
    pub(super) name: String,
    #[derive_where(skip(Debug))]
    pub(super) new_player: NewPlayer<G>,
}

impl<G: Game> Entrant<G> {
    pub(super) fn seat(&self, clock: Option<Clock>) -> Seated<'_, G> {
        Seated { entrant: self, clock, player: None, seed: 0, offence: None }
    }

    fn player(&self, clock: Option<Clock>) -> Box<dyn Player<G> + '_> {
        let player = (self.new_player)();
        match clock {
            Some(clock) => Box::new(OnClock::new(player, clock)),
            None => player,
        }
    }

    /// Adds what tells this player from another of the same name.
    pub(super) fn describe(
        &self,
        settings: Settings,
        openings: &Positions<G>,
        clock: Option<Clock>,
    ) -> Settings {
        let stated = catch_unwind(AssertUnwindSafe(|| {
            let player = self.player(clock);
            (player.parameters(), player.is_repeatable())
        }));
        let (parameters, is_repeatable) = stated.unwrap_or_default();
        let settings = settings.with(format_args!("player {:?}", self.name), parameters);
        // A player may vary without saying so. Its moves then tell nothing about it.
        let sample = is_repeatable.then(|| self.sample_moves(openings, clock));
        match sample.filter(|sample| *sample == self.sample_moves(openings, clock)) {
            Some(sample) => settings.with(format_args!("sampled moves of {:?}", self.name), sample),
            None => settings,
        }
    }

    fn sample_moves(&self, openings: &Positions<G>, clock: Option<Clock>) -> Digest {
        let choose = |seed: u64| {
            let (mut game, mut rng) = (openings.opening(seed).ok()?.game, SeededRng::new(seed));
            for ply in 0..2 * SAMPLED_MOVES {
                if ply >= seed / 2 && game.turn().side().is_some() {
                    let chosen = self.seat(clock).choose(&mut game).ok()?;
                    return game.moves().position(|mv| mv == chosen);
                }
                game.play(&random_move(&game, &mut rng).ok()??);
            }
            None
        };
        (0..SAMPLED_MOVES).map(|seed| choose(seed).map_or(u64::MAX, |index| index as u64)).collect()
    }
}

/// A player whose panics and tampering become errors. It is made at its first move, so that even
/// a panic in the making costs only that game.
pub(super) struct Seated<'a, G> {
    entrant: &'a Entrant<G>,
    clock: Option<Clock>,
    player: Option<Box<dyn Player<G> + 'a>>,
    seed: u64,
    /// What the player did, if a [`SearchError`] cannot say it.
    pub(super) offence: Option<String>,
}

impl<G: Game> Player<G> for Seated<'_, G> {
    fn choose(&mut self, game: &mut G) -> Result<G::Move, SearchError> {
        let look = |game: &G| (game.turn(), game.key());
        let before = (look(game), game.moves().collect::<Vec<_>>());
        let chosen = catch_unwind(AssertUnwindSafe(|| {
            let player = self.player.get_or_insert_with(|| {
                let mut player = self.entrant.player(self.clock);
                player.new_game(self.seed);
                player
            });
            player.choose(game)
        }));
        self.offence = Some(match chosen {
            Ok(chosen) if look(game) == before.0 && game.moves().eq(before.1) => return chosen,
            Ok(_) => "it left the position changed".to_owned(),
            Err(panic) => format!("it panicked: {}", message(&*panic)),
        });
        // Any error ends the game; the offence replaces it in the record.
        Err(SearchError::NobodyToMove)
    }

    fn new_game(&mut self, seed: u64) {
        self.seed = seed;
    }
}

fn message(panic: &(dyn Any + Send)) -> &str {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    formatted.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or("without a message")
}
