//! The solver's settings, and its steps from a start to a table.

use std::fmt;

use mimav_core::{BadSetting, Bounds, Fingerprint, Game, OnProgress, Stop};

use super::error::WholeGameError;
use super::explorer::{Explorer, Team};
use super::listing::Listing;
use super::reachable::Reachable;
use super::settings::{Progress, Settings};
use super::values;
use crate::whole_game::table::{GameTable, Origin};

/// Solves every position that a game can reach.
///
/// Positions are told apart by their [`canonical_key`](Game::canonical_key). Without chance the
/// values come from retrograde analysis, and are exact. With chance they have a proved
/// [error bound](GameTable::error_bound), or are fractions.
///
/// ```
/// use mimav_games::l_game::LGame;
/// use mimav_search::whole_game::WholeGame;
/// use mimav_tree::Score;
///
/// let mut game = LGame::new();
/// let table = WholeGame::new().threads(2).solve(&mut game)?;
/// assert_eq!((table.positions(), table.value(&game)), (4_592, Some(Score::ZERO)));
/// # Ok::<(), mimav_search::whole_game::WholeGameError>(())
/// ```
#[must_use]
pub struct WholeGame<G: Game> {
    settings: Settings,
    team: Option<Team<G>>,
}

impl<G: Game> WholeGame<G> {
    /// A solver with one thread, 4 GiB of memory and a tolerance of 1e-9.
    pub fn new() -> Self {
        Self { settings: Settings::default(), team: None }
    }

    /// Uses 1 to 256 threads. The table is the same, bit for bit, on any number of them.
    pub fn threads(mut self, threads: usize) -> Self
    where
        G: Clone + Send,
        G::Move: Send,
    {
        (self.settings.threads, self.team) = (threads, Some(Team::new()));
        self
    }

    /// Refuses a game as soon as the positions found so far would take more bytes to solve.
    pub fn memory_limit(mut self, bytes: u64) -> Self {
        self.settings.memory_limit = bytes;
        self
    }

    /// Says what a loss and a win are worth, which a game with chance, wins and payoffs needs.
    /// Every payoff must lie between them. A draw is worth 0.
    pub fn bounds(mut self, bounds: Bounds<f64>) -> Self {
        self.settings.bounds = bounds;
        self
    }

    /// The error that values may have in a game with chance, as a share of the largest payoff.
    pub fn tolerance(mut self, tolerance: f64) -> Self {
        self.settings.tolerance = tolerance;
        self
    }

    /// Whether to compute in fractions, for [`GameTable::exact_value`]. With chance their digits
    /// grow with the length of the game, so that suits small games only.
    pub fn exact(mut self, is_exact: bool) -> Self {
        self.settings.is_exact = is_exact;
        self
    }

    /// Gives up with [`WholeGameError::Stopped`] once the flag is raised.
    pub fn stop(mut self, stop: &Stop) -> Self {
        self.settings.stop = stop.clone();
        self
    }

    /// Calls `callback` many times a second, and when the last position is solved.
    pub fn on_progress(mut self, callback: impl FnMut(&Progress) + Send + 'static) -> Self {
        self.settings.progress = OnProgress::new(callback);
        self
    }

    /// The table of all positions that `start` leads to. The position is left as it was.
    ///
    /// # Errors
    /// If the game has no keys or breaks its contract, its positions do not fit in the memory, it
    /// needs [`bounds`](Self::bounds), a setting is out of its range, or solving is stopped.
    pub fn solve(&self, start: &mut G) -> Result<GameTable, WholeGameError> {
        self.solve_all(start, std::iter::empty(), false)
    }

    /// The table of all positions that any of the `starts` leads to. They must belong to one game.
    ///
    /// # Errors
    /// As for [`solve`](Self::solve), or if there is no start.
    pub fn solve_from(
        &self,
        starts: impl IntoIterator<Item = G>,
    ) -> Result<GameTable, WholeGameError> {
        let (mut first, others) = split_first(starts)?;
        self.solve_all(&mut first, others, true)
    }

    /// Lists the unfinished positions that the `starts` lead to, without solving them.
    ///
    /// # Errors
    /// As for [`solve_from`](Self::solve_from).
    pub fn reachable(
        &self,
        starts: impl IntoIterator<Item = G>,
    ) -> Result<Reachable<G>, WholeGameError> {
        let ((mut first, others), mut roots) = (split_first(starts)?, Vec::new());
        // Nothing is averaged, so a win may be worth anything.
        let bounds = Bounds::spanning(&f64::MIN, [&f64::MAX]);
        let settings = Settings { bounds, ..self.settings.clone() };
        let listing = self.list(&settings, (&mut first, others), true, |root| roots.push(root))?;
        roots.insert(0, first);
        Ok(Reachable::new(&listing, roots))
    }

    fn solve_all(
        &self,
        first: &mut G,
        others: impl Iterator<Item = G>,
        names_start: bool,
    ) -> Result<GameTable, WholeGameError> {
        let listing = self.list(&self.settings, (first, others), names_start, drop)?;
        let game = first.table_key().ok_or(WholeGameError::History)?.game;
        let start = first.key().unwrap_or_default();
        let origin = Origin { start, fingerprint: Fingerprint::of(first) };
        let table = GameTable::new(values::solve(listing, origin, &self.settings)?, game);
        let shared_key = |line| WholeGameError::SharedKey { line }.at_start(names_start, 0);
        table.audit(first).map(|()| table).map_err(shared_key)
    }

    /// The table of a variant of the game, under the same settings. It is never saved, so the
    /// moves that its fingerprint and its audit would take are spared.
    pub(super) fn solve_variant<V: Game>(
        &self,
        start: &mut V,
    ) -> Result<GameTable, WholeGameError> {
        let solver = WholeGame { settings: self.settings.clone(), team: None };
        let listing = solver.list(&self.settings, (start, std::iter::empty()), false, drop)?;
        let game = start.table_key().ok_or(WholeGameError::History)?.game;
        let fingerprint = Fingerprint { parameters: start.parameters(), rules: 0, keys: 0 };
        let contents = values::solve(listing, Origin { start: 0, fingerprint }, &self.settings)?;
        Ok(GameTable::new(contents, game))
    }

    /// Lists all positions. Each later start that no earlier one leads to goes to `keep`.
    fn list(
        &self,
        settings: &Settings,
        (first, others): (&mut G, impl Iterator<Item = G>),
        names_start: bool,
        mut keep: impl FnMut(G),
    ) -> Result<Listing, WholeGameError> {
        settings.check()?;
        check_keys(first)?;
        let mut explorer = Explorer::new(settings, self.team.as_ref());
        explorer.explore(first).map_err(|error| error.at_start(names_start, 0))?;
        let parameters = first.parameters();
        for (index, mut start) in (1..).zip(others) {
            if explorer.explore(&mut start).map_err(|error| error.at_start(true, index))? {
                let (name, own) = (format_args!("the game of start {index}"), start.parameters());
                BadSetting::unless(own == parameters, name, own, "that of start 0")?;
                keep(start);
            }
        }
        explorer.finish()
    }
}

/// Refuses a game whose positions cannot be told apart by their own keys.
pub(super) fn check_keys(start: &impl Game) -> Result<(), WholeGameError> {
    let key = start.canonical_key().ok_or(WholeGameError::NoKey)?;
    start.table_key().filter(|own| own.key == key).map(drop).ok_or(WholeGameError::History)
}

fn split_first<I: IntoIterator>(starts: I) -> Result<(I::Item, I::IntoIter), BadSetting> {
    let mut starts = starts.into_iter();
    let first =
        starts.next().ok_or_else(|| BadSetting::new("the number of starts", 0, "at least 1"));
    Ok((first?, starts))
}

impl<G: Game> Default for WholeGame<G> {
    fn default() -> Self {
        Self::new()
    }
}

impl<G: Game> fmt::Debug for WholeGame<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("WholeGame").field(&self.settings).finish()
    }
}
