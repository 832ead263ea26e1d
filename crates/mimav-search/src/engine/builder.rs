//! The engine's settings, and the ways to call it.

use std::fmt;

use mimav_core::{BadSetting, Clock, Evaluator, Game, Limits, OnProgress, Score, SeededRng};

use super::deepening::{Deepened, Deepening};
use super::extensions::{ExtensionPolicy, Extensions};
use super::pace::{OVERRUN, Pace};
use super::search::Search;
use super::statistics::Statistics;
use super::task::Settings;
use super::threads::{Runner, run_together};
use super::transpositions::Transpositions;
use crate::common::{Budget, Table, Walk, shared_table_bytes};
use crate::error::{SearchError, checked_depth};
use crate::play::{Parameters, Player, only_move};
use crate::result::SearchResult;

const DEFAULT_NODES: u64 = 1_000_000;
const DEFAULT_TABLE_BYTES: usize = 16 << 20;
const DEFAULT_QUIESCENCE: u32 = 12;
/// Growing cannot be interrupted, so under a clock the table is sized once, for the time allowed.
const ENTRIES_PER_MICROSECOND: u128 = 2;

/// The tuned engine. The [module](super) says what holds of its answers.
///
/// Each [`search`](Self::search) starts with an empty table, unless you
/// [`keep_table`](Self::keep_table). As a [`Player`] it keeps the table from one
/// [`new_game`](Player::new_game) to the next. A clone starts with nothing remembered.
pub struct Engine<G: Game, E> {
    evaluator: E,
    settings: Settings,
    runner: Runner<G, E>,
    progress: OnProgress<'static, SearchResult<G::Move>>,
    table: Table,
    statistics: Statistics,
    /// The seed of the next move as a player, once that is no longer the one in the settings.
    next_seed: Option<u64>,
}

impl<G: Game, E: Evaluator<G, Value = Score>> Engine<G, E> {
    /// An engine that estimates positions with `evaluator`. It allocates nothing until it searches.
    pub fn new(evaluator: E) -> Self {
        let settings = Settings {
            limits: Limits::new().nodes(DEFAULT_NODES),
            has_own_limits: false,
            table_bytes: DEFAULT_TABLE_BYTES,
            keep_table: false,
            quiescence: DEFAULT_QUIESCENCE,
            extensions: Extensions::new(),
            reductions: false,
            aspiration: true,
            threads: 1,
            seed: None,
        };
        Self {
            evaluator,
            settings,
            runner: |search, task| search.root(task),
            progress: OnProgress::default(),
            table: Table::default(),
            statistics: Statistics::default(),
            next_seed: None,
        }
    }

    /// What each search may spend. The default is a million nodes.
    #[must_use]
    pub fn limits(mut self, limits: Limits) -> Self {
        self.set_limits(limits);
        self
    }

    /// Changes the [`limits`](Self::limits) between searches.
    pub fn set_limits(&mut self, limits: Limits) {
        (self.settings.limits, self.settings.has_own_limits) = (limits, true);
    }

    /// The size to which the transposition table may grow, at 21 bytes an entry. The default is
    /// 16 MiB, and 0 turns the table off. Several threads always get 4 KiB, to pass on their results.
    #[must_use]
    pub fn table_bytes(mut self, bytes: usize) -> Self {
        self.settings.table_bytes = bytes;
        self.cleared()
    }

    /// Whether each search builds on the earlier ones, as is useful when you analyse one game move
    /// by move. [`clear`](Self::clear) starts afresh. It is off by default.
    #[must_use]
    pub fn keep_table(mut self, keep: bool) -> Self {
        self.settings.keep_table = keep;
        self
    }

    /// How many plies past the horizon [tactical](Game::is_tactical) moves and answers to
    /// [threats](Game::is_threatened) are followed. The default is 12. With 0 the search stops
    /// dead at the horizon, and does not ask for [known values](Game::known_value) either.
    #[must_use]
    pub fn quiescence(mut self, plies: u32) -> Self {
        self.settings.quiescence = plies;
        self.cleared()
    }

    /// Which moves count as less than a ply. By default none does.
    #[must_use]
    pub fn extensions(mut self, extensions: Extensions) -> Self {
        self.settings.extensions = extensions;
        self.cleared()
    }

    /// Whether a quiet move that is not the first in order is tried shallower, by a ply and a
    /// quarter of the depth, and in full only if it then looks best. That goes deeper in the same
    /// time, but a depth no longer means that every line was followed so far, and not every game
    /// gains. It is off by default.
    #[must_use]
    pub fn reductions(mut self, reduce: bool) -> Self {
        self.settings.reductions = reduce;
        self.cleared()
    }

    /// Whether each depth is first tried with a narrow window around the expected value, as it is
    /// by default.
    #[must_use]
    pub fn aspiration(mut self, narrow: bool) -> Self {
        self.settings.aspiration = narrow;
        self
    }

    /// Tries the root's moves in a random order, so that equally good ones vary with the seed.
    /// A player gets a new seed from [`Player::new_game`]. By default nothing is random.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        (self.settings.seed, self.next_seed) = (Some(seed), None);
        self
    }

    /// Searches with 1 to 256 threads, which share their work through the table, so several need a
    /// game with [keys](Game::key). Node counts and the choice among equal moves then vary by run.
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Self
    where
        G: Clone + Send,
        E: Sync,
    {
        self.settings.threads = threads;
        self.runner = run_together;
        self.cleared()
    }

    /// Calls `report` with the best line each time that a depth is complete.
    #[must_use]
    pub fn on_progress(
        mut self,
        report: impl FnMut(&SearchResult<G::Move>) + Send + 'static,
    ) -> Self {
        self.progress = OnProgress::new(report);
        self
    }

    /// The value of the position and the best line. The position is left as it was.
    ///
    /// # Errors
    /// If a setting is out of its range, the depth limit is past [`MAX_DEPTH`](crate::MAX_DEPTH),
    /// or the search meets a position that breaks the contract of [`Game`].
    pub fn search(&mut self, game: &mut G) -> Result<SearchResult<G::Move>, SearchError> {
        Ok(self.best_lines(game, 1)?.swap_remove(0))
    }

    /// The `count` best moves, or all if there are fewer, each with its own value and line, best
    /// first. Where no player is to move, or no depth was completed, there is one result.
    ///
    /// # Errors
    /// As for [`search`](Self::search), and if `count` is 0.
    pub fn best_lines(
        &mut self,
        game: &mut G,
        count: usize,
    ) -> Result<Vec<SearchResult<G::Move>>, SearchError> {
        BadSetting::unless(count > 0, "the number of lines", count, "at least 1")?;
        Ok(self.deepen(game, count, self.settings.clone(), None)?.lines)
    }

    /// Checks the settings against the game. Gives the size of the table, and the extensions.
    fn check(&self, game: &G) -> Result<(usize, ExtensionPolicy), SearchError> {
        let Settings { ref limits, quiescence, threads, table_bytes, extensions, .. } =
            self.settings;
        let table_bytes = shared_table_bytes(game, threads, table_bytes)?;
        checked_depth(limits)?;
        checked_depth(&Limits::new().depth(quiescence))?;
        Ok((table_bytes, extensions.policy()?))
    }

    /// One search, with `settings` in place of the engine's own.
    fn deepen(
        &mut self,
        game: &mut G,
        count: usize,
        settings: Settings,
        pace: Option<Pace<G::Move>>,
    ) -> Result<Deepened<G::Move>, SearchError> {
        let limits = &settings.limits;
        let budget = Budget::start(limits).paced(game, &self.evaluator);
        let (table_bytes, extensions) = self.check(game)?;

        // Searches to an exact depth must not meet the entries of other searches.
        let exact_depth = limits.depth.is_some();
        let context = SeededRng::derive(game.history_key(), exact_depth.into());
        let mut table = self.table.open(table_bytes, settings.keep_table.then_some(context));
        if let Some(time) = limits.time {
            let entries = time.as_micros() * ENTRIES_PER_MICROSECOND;
            let entries = entries.min(limits.nodes.unwrap_or(u64::MAX).into());
            table.reserve(entries.try_into().unwrap_or(usize::MAX));
        }
        let walk = Walk::new(game, budget);
        let tt = Transpositions { table, exact_depth, may_cycle: walk.may_cycle() };

        let search = Search::new(walk, &self.evaluator, settings, extensions, tt);
        let mut deepening = Deepening::new(search, self.runner, count, pace);
        let deepened = deepening.run(&self.progress);
        self.statistics = deepening.search.statistics;
        deepened
    }

    /// A player's move, and the evaluations that it took.
    fn play(&mut self, game: &mut G, clock: Option<&Clock>) -> Result<(G::Move, u64), SearchError> {
        game.turn().side().ok_or(SearchError::NobodyToMove)?;
        let seed = self.settings.seed.map(|first| self.next_seed.unwrap_or(first));
        self.next_seed = seed.map(|seed| SeededRng::derive(seed, 0));
        // A search to a set depth must not see further by the game's hints.
        let forced = match self.settings.limits.depth {
            Some(_) => only_move(game.moves()),
            None => only_move(game.sensible_moves()),
        };
        if let Some(mv) = forced {
            self.statistics = Statistics::default();
            return self.check(game).map(|_| (mv, 0));
        }
        let mut settings = Settings { keep_table: true, seed, ..self.settings.clone() };
        let allotment = clock.map(|clock| clock.allot(game));
        if let Some(most) = allotment.map(|allotment| allotment.times(OVERRUN)) {
            settings.limits =
                if settings.has_own_limits { most.and(settings.limits) } else { most };
        }
        let pace = allotment.map(|allotment| Pace::new(allotment.times(1.0)));
        let Deepened { best_move, evaluations, .. } = self.deepen(game, 1, settings, pace)?;
        Ok((best_move.ok_or(SearchError::NobodyToMove)?, evaluations))
    }

    /// What the last search did.
    pub fn statistics(&self) -> &Statistics {
        &self.statistics
    }

    /// Forgets all positions, and frees the table.
    pub fn clear(&mut self) {
        self.table = Table::default();
    }

    fn cleared(mut self) -> Self {
        self.clear();
        self
    }
}

impl<G: Game, E: Evaluator<G, Value = Score>> Player<G> for Engine<G, E> {
    /// The best move of [`search`](Self::search), unless another had already beaten it at the
    /// depth that the limits interrupted. A forced move is played without a search.
    fn choose(&mut self, game: &mut G) -> Result<G::Move, SearchError> {
        Ok(self.play(game, None)?.0)
    }

    /// It stops sooner if the best move stays the same and has no close rival, and at once if the
    /// result is proved.
    fn choose_on_clock(
        &mut self,
        game: &mut G,
        clock: &Clock,
    ) -> Result<(G::Move, u64), SearchError> {
        self.play(game, Some(clock))
    }

    fn new_game(&mut self, seed: u64) {
        self.table.forget();
        self.next_seed = Some(seed);
    }

    fn parameters(&self) -> String {
        let settings = &self.settings;
        let text = Parameters::new("engine", self.evaluator.parameters(), &settings.limits)
            .unless("table bytes", settings.table_bytes, DEFAULT_TABLE_BYTES)
            .unless("quiescence", settings.quiescence, DEFAULT_QUIESCENCE)
            .unless("reductions", settings.reductions, false)
            .unless("aspiration", settings.aspiration, true)
            .unless("threads", settings.threads, 1)
            .unless("seeded", settings.seed.is_some(), false);
        settings.extensions.describe(text).text()
    }

    fn is_repeatable(&self) -> bool {
        self.settings.limits.time.is_none() && self.settings.threads == 1
    }
}

impl<G: Game, E: Clone> Clone for Engine<G, E> {
    fn clone(&self) -> Self {
        Self {
            evaluator: self.evaluator.clone(),
            settings: self.settings.clone(),
            runner: self.runner,
            progress: self.progress.clone(),
            table: Table::default(),
            statistics: Statistics::default(),
            next_seed: self.next_seed,
        }
    }
}

impl<G: Game, E> fmt::Debug for Engine<G, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine").field("settings", &self.settings).finish_non_exhaustive()
    }
}
