//! The solver's settings, and the questions that it can be asked.

use std::marker::PhantomData;
use std::ops::RangeInclusive;

use mimav_core::{BadSetting, Game, Limits, OnProgress, Score, list_moves};

use super::error::{SolveError, SolverWalk, check_table_bytes};
use super::exact::{Search, Solution};
use super::progress::Progress;
use super::threading::Threading;
use crate::common::{
    Budget, ManyThreads, OneThread, ROOT, RegionValues, ScoreRange, Step, Table, Walk,
    likeliest_move, shared_table_bytes,
};
use crate::error::checked_depth;

const LEAST_LISTING_BYTES: usize = 192 << 20;
/// WebAssembly cannot reserve memory without clearing it, which would overrun a short clock.
const DEFAULT_TABLE_BYTES: usize = if cfg!(target_family = "wasm") { 16 << 20 } else { 192 << 20 };

/// Finds exact values: wins with their distance, draws, and payoffs as the game gives them.
///
/// It uses a game's [`key`](Game::key), [`priority`](Game::priority),
/// [`sensible_moves`](Game::sensible_moves) and [`known_value`](Game::known_value). Its table
/// compares whole keys, so its answers are exact if no two positions share a key.
///
/// Where it meets a cycle or a line of over a thousand plies, it lists the positions instead, and
/// solves them by retrograde analysis. Under a depth limit it finds the wins that are no longer
/// than that.
#[derive(Clone, Debug)]
#[must_use]
pub struct Solver<T = OneThread> {
    table: Table,
    limits: Limits,
    table_bytes: usize,
    keep_table: bool,
    progress: OnProgress<'static, Progress>,
    nodes: u64,
    threads: usize,
    threading: PhantomData<T>,
}

/// Each move with its value.
type MoveValues<M> = Vec<(M, Score)>;

impl Solver {
    /// A solver whose table may grow to 192 MiB, or to 16 MiB in WebAssembly.
    pub fn new() -> Self {
        let (table, limits, progress) = Default::default();
        Self {
            table,
            limits,
            table_bytes: DEFAULT_TABLE_BYTES,
            keep_table: false,
            progress,
            nodes: 0,
            threads: 1,
            threading: PhantomData,
        }
    }
}

impl<T> Solver<T> {
    /// Searches with 1 to 256 threads. They share their work through the table, so several need a
    /// game with [keys](Game::key). Values are the same with any number, while node counts and the
    /// choice among equal moves vary by run.
    pub fn threads(self, threads: usize) -> Solver<ManyThreads> {
        let Self { table, limits, table_bytes, keep_table, progress, nodes, .. } = self;
        let threading = PhantomData;
        Solver { table, limits, table_bytes, keep_table, progress, nodes, threads, threading }
    }

    /// When to give up. There are no limits by default.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// The size to which the table may grow, up to 64 GiB. A list of positions may take as much,
    /// and always 192 MiB.
    pub fn table_bytes(self, bytes: usize) -> Self {
        Self { table: Table::default(), table_bytes: bytes, ..self }
    }

    /// Whether each call builds on the earlier ones. Their positions must then belong to one
    /// game, in which a key always means the same. It is off by default.
    pub fn keep_table(self, keep: bool) -> Self {
        Self { keep_table: keep, ..self }
    }

    /// Calls back whenever the value is narrowed down, and many times a second in between.
    pub fn on_progress(self, callback: impl FnMut(&Progress) + Send + 'static) -> Self {
        Self { progress: OnProgress::new(callback), ..self }
    }

    /// The value of the position, and the line that leads to it.
    ///
    /// # Errors
    /// If the answer depends on chance, the game breaks its contract, the table is too large, or
    /// the positions must be listed and do not fit.
    pub fn solve<G: Game>(&mut self, game: &mut G) -> Result<Solution<G::Move>, SolveError>
    where
        T: Threading<G>,
    {
        let (mut range, mut guess) = (ScoreRange::ANY, None);
        let searched = |search: &mut Search<'_, G>| {
            // The root must not be a chance node, even if the hints know its value.
            search.walk.mover()?;
            let value = search.narrow::<T>(ScoreRange::ANY);
            (range, guess) = (search.range, search.best_so_far.take());
            value.and_then(|value| Ok((value, search.principal_variation::<T>(value)?)))
        };
        let answer = self.run(game, searched, |walk, values| {
            values.value(ROOT).map(|value| Ok((value, values.best_line(walk, ROOT)?))).transpose()
        })?;
        let solved = answer.is_some();
        let (range, line) = match answer {
            Some((value, line)) => (ScoreRange::exactly(value), line),
            None => (range, guess.or_else(|| likeliest_move(game)).into_iter().collect()),
        };
        Ok(Solution { range, solved, line, nodes: self.nodes })
    }

    /// The value alone, which is quicker; `None` if the limits ran out first.
    ///
    /// # Errors
    /// As for [`solve`](Self::solve).
    pub fn value<G: Game>(&mut self, game: &mut G) -> Result<Option<Score>, SolveError>
    where
        T: Threading<G>,
    {
        self.value_within(game, ScoreRange::ANY.low..=ScoreRange::ANY.high)
    }

    /// The value if it lies in the `window`, and else the end of the window that it lies beyond;
    /// `None` if the limits ran out first. The narrower the window, the less it costs.
    ///
    /// # Errors
    /// As for [`solve`](Self::solve), and if the window is empty.
    pub fn value_within<G: Game>(
        &mut self,
        game: &mut G,
        window: RangeInclusive<Score>,
    ) -> Result<Option<Score>, SolveError>
    where
        T: Threading<G>,
    {
        let window @ ScoreRange { low, high } = window.into();
        let shown = format_args!("{low} to {high}");
        BadSetting::unless(low <= high, "the window", shown, "a range with its lower end first")?;
        self.run(
            game,
            |search| search.narrow::<T>(window),
            |_, values| Ok(values.value(ROOT).map(|value| value.clamp(low, high))),
        )
    }

    /// Whether Max can get `threshold` or more; `None` if the limits ran out first. It is the
    /// cheapest question, and the more so the further the value lies from the threshold.
    ///
    /// ```
    /// use mimav_games::kalah::Kalah;
    /// use mimav_search::solver::Solver;
    /// use mimav_tree::Score;
    ///
    /// let mut game = Kalah::with_size(4, 2)?.margin(true);
    /// assert_eq!(Solver::new().is_at_least(&mut game, Score::new(6))?, Some(true));
    /// assert_eq!(Solver::new().is_at_least(&mut game, Score::new(7))?, Some(false));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As for [`solve`](Self::solve).
    pub fn is_at_least<G: Game>(
        &mut self,
        game: &mut G,
        threshold: Score,
    ) -> Result<Option<bool>, SolveError>
    where
        T: Threading<G>,
    {
        let value = self.value_within(game, threshold.next_down()..=threshold)?;
        Ok(value.map(|value| value == threshold))
    }

    /// Every legal move with the value of playing it, wins being counted from before the move;
    /// `None` if the limits ran out first.
    ///
    /// # Errors
    /// As for [`solve`](Self::solve).
    pub fn move_values<G: Game>(
        &mut self,
        game: &mut G,
    ) -> Result<Option<MoveValues<G::Move>>, SolveError>
    where
        T: Threading<G>,
    {
        let searched = |search: &mut Search<'_, G>| {
            let Some(_) = search.walk.mover()? else { return Ok(Vec::new()) };
            let moves = search.walk.check(list_moves(search.walk.game.moves()))?;
            let value_of = |mv: G::Move| {
                search.walk.play(mv.clone());
                let value = search.narrow::<T>(ScoreRange::ANY)?;
                search.walk.undo();
                Ok((mv, value.later(1)))
            };
            moves.into_iter().map(value_of).collect()
        };
        self.run(game, searched, |walk, values| {
            let value_of = |(mv, child)| Some((mv, values.value(child)?.later(1)));
            Ok(values.children(walk, ROOT)?.into_iter().map(value_of).collect())
        })
    }

    /// The positions that the last call visited.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The answer that is `searched` depth first or, if a line is too long for that, `listed`.
    fn run<G: Game, A>(
        &mut self,
        game: &mut G,
        searched: impl FnOnce(&mut Search<'_, G>) -> Step<A>,
        listed: impl Fn(&mut SolverWalk<'_, G>, &RegionValues<'_, G::Move>) -> Step<Option<A>>,
    ) -> Result<Option<A>, SolveError>
    where
        T: Threading<G>,
    {
        let (budget, depth_limit) = (Budget::start(&self.limits), self.limits.depth);
        checked_depth(&self.limits)?;
        check_table_bytes(self.table_bytes)?;
        let bytes = shared_table_bytes(game, self.threads, self.table_bytes)?;
        let table = self.table.open(bytes, self.keep_table.then(|| game.history_key()));
        let (walk, progress) = (Walk::new(game, budget), self.progress.clone());
        let search = &mut Search::new(walk, table, depth_limit, self.threads, progress);
        let mut answer = searched(search);
        if search.walk.forgive(&SolveError::TOO_DEEP) && depth_limit.is_none() {
            answer = search.solve_by_listing(self.table_bytes.max(LEAST_LISTING_BYTES), listed);
        }
        self.nodes = search.walk.budget.nodes();
        search.walk.finish(answer)
    }
}

impl Default for Solver {
    fn default() -> Self {
        Self::new()
    }
}
