//! Iterative deepening: one depth after another, each with its lines and aspiration windows.

use std::cmp::Reverse;

use mimav_core::{Evaluator, Game, GameError, MAX_MOVES, OnProgress, Score, Side, Value};

use super::cycles::Cycles;
use super::extensions::MOST_REDUCED_PLIES;
use super::node::{Finding, INFINITY, Window};
use super::pace::Pace;
use super::search::Search;
use super::task::Task;
use super::threads::Runner;
use crate::common::Step;
use crate::error::{MAX_DEPTH, SearchError};
use crate::result::SearchResult;

/// The first window reaches this share of the last swing either way. It is no round number, so
/// that no value lies on a window's end, where the rounding of its unit could tip it.
const FIRST_MARGIN: f64 = 0.250_001_7;
/// How much wider a window gets each time that the value falls outside it.
const WIDENING: f64 = 4.0;

/// One of the best lines of a completed depth.
struct Variation<M> {
    found: Finding,
    line: Vec<M>,
}

/// What the depths of one search have found.
pub(super) struct Deepened<M> {
    /// The best lines of the last complete depth: at least one.
    pub(super) lines: Vec<SearchResult<M>>,
    /// The move to play: that of the best line, unless the interrupted depth had found a better.
    pub(super) best_move: Option<M>,
    pub(super) evaluations: u64,
}

pub(super) struct Deepening<'a, G: Game, E> {
    pub(super) search: Search<'a, G, E>,
    runner: Runner<G, E>,
    cycles: Cycles<G::Move>,
    side: Side,
    /// How many lines are wanted.
    count: usize,
    /// The best lines of the last completed depth, and the value of each depth.
    best: Vec<Variation<G::Move>>,
    values: Vec<Score>,
    /// The best move so far at the depth that is under way.
    leading_move: Option<G::Move>,
    /// Whether that may replace the best move. It knows less than a proved win or a sure gain.
    is_open_to_change: bool,
    /// Whether the best lines are proved, and owe nothing to an estimate.
    is_solved: bool,
    /// When to stop between depths, if the search is on a clock.
    pace: Option<Pace<G::Move>>,
}

impl<'a, G: Game, E: Evaluator<G, Value = Score>> Deepening<'a, G, E> {
    pub(super) fn new(
        search: Search<'a, G, E>,
        runner: Runner<G, E>,
        count: usize,
        pace: Option<Pace<G::Move>>,
    ) -> Self {
        Self {
            side: search.walk.game.turn().side().unwrap_or(Side::Max),
            search,
            runner,
            cycles: Cycles::new(),
            count,
            best: Vec::new(),
            values: Vec::new(),
            leading_move: None,
            is_open_to_change: true,
            is_solved: false,
            pace,
        }
    }

    /// Searches as deep as the limits allow.
    pub(super) fn run(
        &mut self,
        progress: &OnProgress<'_, SearchResult<G::Move>>,
    ) -> Result<Deepened<G::Move>, SearchError> {
        let step = self.deepen(progress);
        self.search.walk.finish(step)?;
        let mut lines: Vec<_> = self.best.iter().map(|variation| self.result(variation)).collect();
        if lines.is_empty() {
            lines.push(self.without_search()?);
        }
        let best_move = self.leading_move.take().or(lines[0].best_move().cloned());
        Ok(Deepened { lines, best_move, evaluations: self.search.walk.budget.evaluations() })
    }

    fn deepen(&mut self, progress: &OnProgress<'_, SearchResult<G::Move>>) -> Step<()> {
        let depth_limit = self.search.settings.limits.depth;
        let is_over = self.search.walk.game.turn().outcome().is_some();
        let deepest = if is_over { 0 } else { depth_limit.unwrap_or(MAX_DEPTH) };
        // Only the last depth is needed if nothing can end the search before, and nobody watches.
        let may_skip =
            depth_limit.is_some() && !self.search.walk.budget.can_interrupt() && !progress.is_set();
        for plies in 1..=deepest {
            if may_skip && self.search.seen.favours_two_plies() && (deepest - plies) % 2 == 1 {
                self.values.extend(self.values.last().copied());
                continue;
            }
            self.search.tt.table.next_pass();
            (self.best, self.leading_move) = (self.search_depth(plies)?, None);
            self.values.push(self.best[0].found.value);
            self.is_solved = false;
            self.is_open_to_change = self.best[0].found.value.is_plain();
            let is_final = self.settle_cycles(plies, depth_limit)?;
            self.is_solved = is_final;
            if progress.is_set() {
                progress.report(&self.result(&self.best[0]));
            }
            // On a clock, a quicker win is not worth looking for.
            let Variation { found, line } = &self.best[0];
            let Search { walk, effort, .. } = &self.search;
            let is_over = |pace: &mut Pace<_>| {
                !found.value.is_plain() || !pace.goes_on(&walk.budget, line.first(), *effort)
            };
            if is_final || self.pace.as_mut().is_some_and(is_over) {
                break;
            }
        }
        Ok(())
    }

    /// The best lines at one depth, each found with the earlier ones' first moves left out.
    fn search_depth(&mut self, plies: u32) -> Step<Vec<Variation<G::Move>>> {
        let mut task = Task::new(plies, self.side);
        let mut variations = Vec::new();
        while variations.len() < self.count {
            task.follow(self.best.get(variations.len()).map_or(&[], |earlier| &earlier.line));
            let variation = self.aspiration_search(&mut task)?;
            let first = variation.line.first().cloned();
            if first.is_some() || variations.is_empty() {
                variations.push(variation);
            }
            let Some(first) = first else { break };
            task.excluded.push(first);
        }
        variations.sort_by_key(|variation| Reverse(variation.found.value));
        Ok(variations)
    }

    /// Searches with a window around the value that the earlier depths suggest, and widens it
    /// until the value lies inside.
    fn aspiration_search(&mut self, task: &mut Task<G::Move>) -> Step<Variation<G::Move>> {
        let (mut margin, mut guess) = (0.0, Score::ZERO);
        task.window = Window::FULL;
        // Values swing with the side that moves last, so the guess is from two depths back. The
        // swing also shows the evaluator's scale.
        if let [_, .., earlier, last] = self.values[..]
            && self.search.settings.aspiration
            && task.excluded.is_empty()
            && !self.search.seen.chance
            && earlier.is_plain()
            && last.is_plain()
        {
            (margin, guess) = ((last.as_f64() - earlier.as_f64()).abs() * FIRST_MARGIN, earlier);
            task.window = Window { alpha: below(guess, margin), beta: -below(-guess, margin) };
        }
        loop {
            let found = (self.runner)(&mut self.search, task);
            let line = self.search.pv.take();
            if self.is_open_to_change
                && let Some(first) = line.first()
            {
                self.leading_move = Some(first.clone());
            }
            let found = found?;
            let missed_by = (found.value.as_f64() - guess.as_f64()).abs();
            margin = WIDENING * margin.max(missed_by * FIRST_MARGIN);
            if found.value <= task.window.alpha && task.window.alpha > -INFINITY {
                task.window.alpha = below(found.value, margin);
            } else if found.value >= task.window.beta && task.window.beta < INFINITY {
                task.window.beta = -below(-found.value, margin);
                task.follow(&line);
            } else {
                return Ok(Variation { found, line });
            }
            self.search.statistics.aspiration_failures += 1;
        }
    }

    /// Improves a completed depth in a game with cycles, and says whether its answer is final.
    fn settle_cycles(&mut self, plies: u32, depth_limit: Option<u32>) -> Step<bool> {
        let Search { walk, settings, tt, seen, statistics, .. } = &mut self.search;
        let most_reduced = if settings.reductions { MOST_REDUCED_PLIES as u32 } else { 0 };
        let is_final =
            self.best.iter().all(|best| is_final(best.found, plies / (1 + most_reduced)));
        if !tt.may_cycle {
            return Ok(is_final);
        }
        if !is_final
            && let Some(lines) = self.cycles.solve(walk, statistics, depth_limit, self.count)?
        {
            let exact = |(value, line): (Score, _)| Variation {
                found: Finding::certain(value.for_side(self.side)),
                line,
            };
            self.best = lines.into_iter().map(exact).collect();
            return Ok(true);
        }

        let Variation { found, line } = &self.best[0];
        let is_gain = (seen.payoffs || is_final) && found.value.points().is_some_and(|x| x > 0.0);
        let gain = (self.side, found.value);
        // A kept table can prove a gain that lies deeper than this search has gone.
        let (within, is_last) =
            (if is_final { MAX_DEPTH } else { plies }, is_final || depth_limit == Some(plies));
        if is_gain
            && !line.is_empty()
            && let Some(quickest) = self.cycles.quickest_gain(walk, gain, within, is_last)?
        {
            self.is_open_to_change = false;
            self.put_first(quickest, plies)?;
        }
        Ok(is_final)
    }

    /// Makes the line of `mv`, which is as good as the best, the first.
    fn put_first(&mut self, mv: G::Move, plies: u32) -> Step<()> {
        if let Some(rank) = self.best.iter().position(|best| best.line.first() == Some(&mv)) {
            self.best[..=rank].rotate_right(1);
            return Ok(());
        }
        let mut task = Task::new(plies, self.side);
        task.excluded.extend(self.search.walk.game.moves().filter(|other| *other != mv));
        self.best[0].line = vec![mv];
        self.search.root(&task)?;
        self.best[0].line = self.search.pv.take();
        Ok(())
    }

    fn result(&self, best: &Variation<G::Move>) -> SearchResult<G::Move> {
        SearchResult {
            value: best.found.value.for_side(self.side),
            is_exact: self.is_solved || !best.found.is_estimated() || !best.found.value.is_plain(),
            line: best.line.clone(),
            depth: self.values.len() as u32,
            nodes: self.search.walk.budget.nodes(),
            leaves: self.search.statistics.leaves,
        }
    }

    /// The answer at depth 0: the outcome, or the estimate and the most promising move.
    fn without_search(&mut self) -> Result<SearchResult<G::Move>, SearchError> {
        let Search { walk, evaluator, statistics, .. } = &mut self.search;
        let (value, mut line) = (walk.root_value(*evaluator)?, Vec::new());
        let (game, is_exact) = (&*walk.game, walk.game.turn().outcome().is_some());
        if game.turn().side().is_some() {
            let best = game.moves().take(MAX_MOVES).min_by_key(|mv| Reverse(game.priority(mv)));
            line.push(best.ok_or(GameError::NoMoves)?);
        }
        let (nodes, leaves) = (walk.budget.nodes().max(1), statistics.leaves.max(1));
        Ok(SearchResult { value, is_exact, line, depth: 0, nodes, leaves })
    }
}

/// A window's lower end, just over `margin` below a value. It is open where wins begin.
fn below(value: Score, margin: f64) -> Score {
    let end = value.points().and_then(|points| Score::from_f64(points - margin));
    end.map(Score::next_down).filter(Score::is_plain).unwrap_or(-INFINITY)
}

/// Whether no deeper search can change a finding, once every line was seen for `plies`. A win from
/// further away is real, but there may be a quicker one.
fn is_final(found: Finding, plies: u32) -> bool {
    !found.is_estimated() || found.value.plies_to_win().is_some_and(|distance| distance <= plies)
}
