//! One thread's search: fail-soft principal-variation search.
//!
//! Read it from the top. [`Search::node`] settles what needs no moves, [`Search::choice`] is the
//! main search, and [`Search::try_moves`] is its loop. Without optimisation every temporary takes
//! room on the stack, so inlining is forced only in optimised builds.

use std::ops::ControlFlow;

use mimav_core::{Evaluator, Game, MAX_MOVES, Outcome, Score, Side, Turn, Value, check_move_count};

use super::chance::{Mean, Need, Outcomes};
use super::extensions::{ExtensionPolicy, reduced};
use super::last_ply::score_in_place;
use super::move_list::{MoveList, index_of};
use super::node::{Finding, INFINITY, Node, PLY, Window};
use super::ordering::MoveOrderer;
use super::pace::Effort;
use super::statistics::Statistics;
use super::task::{Settings, Task};
use super::transpositions::Transpositions;
use crate::common::{Entry, Halt, PrincipalVariation, ScoreRange, Sharing, Step, Walk, peek};
use crate::error::MAX_DEPTH;

/// Positions nearer to the horizon are finished too soon to be worth sharing between threads.
const LEAST_SHARED_DEPTH: i32 = 4 * PLY;

pub(super) struct Search<'a, G: Game, E> {
    pub(super) walk: Walk<'a, G>,
    pub(super) evaluator: &'a E,
    pub(super) settings: Settings,
    pub(super) extensions: ExtensionPolicy,
    pub(super) tt: Transpositions<'a>,
    pub(super) orderer: MoveOrderer<G::Move>,
    pub(super) pv: PrincipalVariation<G::Move>,
    pub(super) sharing: Sharing<(u64, Window, Node), Finding>,
    pub(super) seen: Seen,
    pub(super) statistics: Statistics,
    pub(super) effort: Effort,
    task: Task<G::Move>,
    outcomes: Outcomes<G::Move>,
}

/// What the search has found out about the game and the evaluator.
#[derive(Clone, Copy, Default)]
pub(super) struct Seen {
    /// A narrow window saves little at a chance node, so once one is met it only repeats work.
    pub(super) chance: bool,
    pub(super) payoffs: bool,
    /// Whether the last ply can be scored without playing it.
    estimates_in_place: bool,
}

impl Seen {
    /// Whether the depth just before the wanted one costs more than it helps. Another side moves
    /// last there, so its values mislead.
    pub(super) fn favours_two_plies(self) -> bool {
        self.chance || self.estimates_in_place
    }
}

/// A position in which a player chooses.
#[derive(Clone, Copy)]
struct Choice {
    side: Side,
    node: Node,
    key: Option<u64>,
}

/// A position whose moves are about to be tried.
#[derive(Clone, Copy)]
struct Opened {
    entry: Option<Entry>,
    /// Whether another thread may settle it first.
    is_shared: bool,
}

/// The searches that a move gets, until one of them shows that it is no better than alpha.
#[derive(Clone, Copy)]
struct Trial {
    reduced: Option<Node>,
    scouts: bool,
    child: Node,
}

/// The best of a position's moves, and the index of the last move that beat alpha.
type Best = (Finding, Option<u16>);

impl<'a, G: Game, E: Evaluator<G, Value = Score>> Search<'a, G, E> {
    pub(super) fn new(
        walk: Walk<'a, G>,
        evaluator: &'a E,
        settings: Settings,
        extensions: ExtensionPolicy,
        tt: Transpositions<'a>,
    ) -> Self {
        Self {
            walk,
            evaluator,
            orderer: MoveOrderer::new(settings.seed),
            settings,
            extensions,
            tt,
            pv: PrincipalVariation::new(),
            sharing: Sharing::alone(),
            seen: Seen::default(),
            statistics: Statistics::default(),
            effort: Effort::default(),
            task: Task::new(0, Side::Max),
            outcomes: Outcomes::new(),
        }
    }

    /// Searches the root, and leaves the best line in `self.pv`.
    pub(super) fn root(&mut self, task: &Task<G::Move>) -> Step<Finding> {
        self.task = task.clone();
        self.pv.clear(0);
        self.orderer.stack.clear();
        self.effort = Effort::starting_at(self.walk.budget.nodes());
        let found = self.node(task.side, task.window, Node::root(task.plies));
        self.effort.end = self.walk.budget.nodes();
        self.walk.rewind(0);
        found
    }

    /// The value of the current position. The window and the finding are from the side `view`,
    /// whoever is to move.
    fn node(&mut self, view: Side, window: Window, node: Node) -> Step<Finding> {
        // Step 1. Count the position. The game may be over, or chance may move.
        self.walk.visit()?;
        let side = match self.walk.game.turn() {
            Turn::Max => Side::Max,
            Turn::Min => Side::Min,
            Turn::Chance => return self.chance(view, window, node),
            Turn::Over(outcome) => return self.outcome(view, outcome, node),
        };
        let window = if side == view { window } else { -window };

        // Step 2. The game may know the value well enough for a cutoff.
        let known @ ScoreRange { low, high } = self.known_range(side, node);
        let found = if low >= window.beta || high <= window.alpha {
            self.leaf(Finding::certain(if low >= window.beta { low } else { high }))
        } else if node.is_inside_horizon() {
            self.choice(side, window, node)
        } else {
            self.quiescence(side, window, node, known)
        };
        found.map(|found| found.seen_by(view, side))
    }

    /// The value of a position inside the horizon, for the player to move.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn choice(&mut self, side: Side, mut window: Window, node: Node) -> Step<Finding> {
        // Step 3. Mate-distance pruning: nothing is better than winning with the next move.
        window.beta = window.beta.min(node.quickest_win());
        let choice = Choice { side, node, key: self.walk.game.key() };
        match self.try_early_cutoff(choice, window) {
            ControlFlow::Break(found) => found,
            ControlFlow::Continue(opened) => {
                let mut list = self.list_moves(choice, opened.entry);
                let best = self.try_moves(choice, window, &mut list, Finding::NOTHING);
                self.store_result(choice, window, opened, &list, best)
            }
        }
    }

    /// The value of a position, if it can be had without listing the moves.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn try_early_cutoff(
        &mut self,
        Choice { side, node, key }: Choice,
        window: Window,
    ) -> ControlFlow<Step<Finding>, Opened> {
        if window.alpha >= window.beta {
            return ControlFlow::Break(self.leaf(Finding::certain(window.beta)));
        }

        // Step 4. A repetition is a draw.
        if let Some(draw) = self.repetition(key, node) {
            return ControlFlow::Break(self.leaf(draw));
        }

        // Step 5. Two things cost less than a probe of the table: trying the mate killer, and
        // scoring the moves of the last ply without playing them.
        if !node.is_pv && self.mate_killer_wins(side, node) {
            return ControlFlow::Break(
                self.walk.visit().and(self.leaf(Finding::certain(node.quickest_win()))),
            );
        }
        if self.seen.estimates_in_place && node.depth() < 2 * PLY && !node.is_pv {
            return ControlFlow::Break(self.last_ply(side, window, node));
        }

        // Step 6. The transposition table may know the answer, or at least a good move.
        let (entry, answer) = key.map_or((None, None), |key| self.tt.probe(key, window, node));
        if let Some(found) = answer {
            self.statistics.table_hits += 1;
            return ControlFlow::Break(self.leaf(found));
        }

        // Step 7. Another thread may have made this line needless.
        let shared = self.shared(key, node).filter(|_| !node.is_pv);
        let answer = |&(key, window, node): &_| self.tt.probe(key, window, node).1;
        if let Some(key) = shared
            && let Err(halt) =
                self.sharing.open((key, window, node), self.walk.budget.nodes(), answer)
        {
            return ControlFlow::Break(Err(halt));
        }
        ControlFlow::Continue(Opened { entry, is_shared: shared.is_some() })
    }

    /// Whether the move that won the last position at this ply wins here too.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn mate_killer_wins(&mut self, side: Side, node: Node) -> bool {
        let (game, winner) = (&mut *self.walk.game, self.orderer.mate_killer(node));
        let mut wins = |mv: &G::Move| {
            game.try_play(mv).is_ok() && {
                let turn = game.turn();
                game.undo(mv);
                turn == Turn::Over(Outcome::Win(side))
            }
        };
        winner.take_if(|mv| !wins(mv));
        winner.is_some()
    }

    /// Step 8. The best of `found` and the listed moves.
    #[inline(never)]
    fn try_moves(
        &mut self,
        choice: Choice,
        mut window: Window,
        list: &mut MoveList,
        found: Finding,
    ) -> Step<Best> {
        self.walk.check(check_move_count(list.len))?;
        self.orderer.begin(choice.node, list);
        let (mut best, mut tried) = ((found, None), 0);
        while window.alpha < window.beta
            && let Some((index, claim)) = self.next_move(choice, list, tried)
        {
            let mv = self.orderer.stack.of(list)[usize::from(index)].clone();
            self.prefetch_next(choice.node, list);
            let reply = match self.play(choice, window, mv, tried > 0, list.len == 1) {
                Ok(trial) => self.try_move(choice.side, window, trial),
                Err(halt) => Err(halt),
            };
            self.sharing.release(claim);
            tried += 1;
            self.update_best(choice, &mut window, (list, index, tried), reply?, &mut best);
        }
        Ok(best)
    }

    /// Step 8a. Plays a move, and decides how deep and how often to search it. A later move is
    /// expected to be no better than alpha, which a null window shows cheaply.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn play(
        &mut self,
        Choice { side, node, .. }: Choice,
        window: Window,
        mv: G::Move,
        is_later: bool,
        is_only: bool,
    ) -> Step<Trial> {
        let (game, is_later) = (&*self.walk.game, is_later && !self.seen.chance);
        let extension = self.extensions.before(game, &mv, is_only, node, self.task.plies);
        let is_quiet = |game: &G| game.turn().side().is_some() && !game.is_threatened();
        let may_reduce =
            is_later && self.settings.reductions && is_quiet(game) && !game.is_tactical(&mv);
        if node.is_pv {
            self.pv.clear(node.ply() + 1);
        }
        self.walk.play(mv);

        let mut child = node.child();
        if let Some(before) = extension {
            child = child.with_depth(child.depth() + self.extension(before, side, window)?);
        }
        Ok(Trial {
            reduced: (may_reduce && is_quiet(self.walk.game))
                .then(|| reduced(node, child))
                .flatten(),
            // Off the principal variation the table can answer, which pays even in a null window.
            scouts: is_later
                && child.depth() >= PLY
                && (node.is_pv || window.null().beta < window.beta),
            child,
        })
    }

    /// The value for `side` of the move just played, which is then taken back.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn try_move(&mut self, side: Side, window: Window, trial: Trial) -> Step<Finding> {
        let found = 'found: {
            // Step 8b. Late-move reduction: a quiet move is first tried shallower.
            if let Some(shallow) = trial.reduced {
                match self.node(side, window.null(), shallow) {
                    Ok(found) if found.value > window.alpha => {}
                    found => break 'found found,
                }
            }
            // Step 8c. The null window.
            if trial.scouts {
                match self.node(side, window.null(), trial.child.off_pv()) {
                    Ok(found) if window.contains(found.value) => {}
                    found => break 'found found,
                }
            }
            // Step 8d. The whole depth and window.
            self.node(side, window, trial.child)
        };
        found.inspect(|_| self.walk.undo())
    }

    /// Step 8e. Raises alpha if the `reply` to the last of `tried` moves beats it. At a cutoff,
    /// alpha reaches beta, which ends the loop.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn update_best(
        &mut self,
        Choice { side, node, .. }: Choice,
        window: &mut Window,
        (list, index, tried): (&MoveList, u16, u32),
        reply: Finding,
        (found, best): &mut Best,
    ) {
        *found = found.max(reply);
        if reply.value <= window.alpha {
            return;
        }
        let mv = self.orderer.stack.of(list)[usize::from(index)].clone();
        if !(self.seen.chance && best.is_some() && reply.value.is_within_rounding(&window.alpha)) {
            *best = Some(index);
            if node.is_pv {
                self.pv.adopt(node.ply(), mv.clone());
                if node.ply() == 0 {
                    self.effort.best_found = self.walk.budget.nodes();
                }
            }
        }
        window.alpha = reply.value;
        if reply.value >= window.beta {
            // A cutoff rests on its own move alone.
            *found = reply;
            if node.depth() >= PLY {
                self.statistics.cutoffs += 1;
                self.statistics.first_move_cutoffs += u64::from(tried == 1);
            }
            let wins_at_once = reply.value == node.quickest_win();
            self.orderer.learn(self.walk.game, (side, node), list, mv, wins_at_once);
        }
    }

    /// Step 9. Stores what a position's moves gave, unless the table knows better or moves were
    /// left out.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store_result(
        &mut self,
        Choice { node, key, .. }: Choice,
        window: Window,
        Opened { entry, is_shared }: Opened,
        list: &MoveList,
        best: Step<Best>,
    ) -> Step<Finding> {
        if is_shared && let Some(found) = self.sharing.close() {
            self.walk.rewind(node.ply());
            self.orderer.stack.close(list);
            return Ok(found);
        }
        let (mut found, best) = best?;
        if let Some(key) = key {
            self.walk.unwatch();
            if node.ply > 0 || self.task.excluded.is_empty() {
                match entry.and_then(|entry| self.keep_win(entry, found, node, list)) {
                    Some(value) => found.value = value,
                    None => {
                        let index = best
                            .or(list.first)
                            .and_then(|index| self.stored_index(list, index, node));
                        self.tt.store(key, (window, node), found, index);
                    }
                }
            }
        }
        self.orderer.stack.close(list);
        Ok(found)
    }

    /// The value of a position at or past the horizon, for the player to move. Unless threatened,
    /// that player may stand pat on the estimate or try a tactical move.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn quiescence(
        &mut self,
        side: Side,
        window: Window,
        node: Node,
        ScoreRange { low, high }: ScoreRange,
    ) -> Step<Finding> {
        let node = node.with_depth(node.depth().min(0));
        let goes_on =
            node.depth() > -(self.settings.quiescence as i32) * PLY && node.ply() < MAX_DEPTH;
        // Where the game knows the value, the search goes on only to show the line.
        let must_move = goes_on && (low == high && node.is_pv || self.walk.game.is_threatened());
        let mut stand_pat = Finding::NOTHING;
        if !must_move {
            stand_pat = Finding::estimate(self.estimate(side)?.max(low).min(high));
            if !goes_on || stand_pat.value >= window.beta.min(high) {
                return self.leaf(stand_pat);
            }
        }

        let (game, mut legal) = (&*self.walk.game, 0);
        let mut list = self.orderer.stack.open(game.sensible_moves(), None, |mv| {
            legal += 1;
            must_move || legal > MAX_MOVES || game.is_tactical(mv)
        });
        self.walk.check(check_move_count(legal))?;
        if list.len == 0 {
            return self.leaf(stand_pat);
        }
        let beta = window.beta.min(node.quickest_win());
        let window =
            Window { alpha: window.alpha.max(stand_pat.value).min(beta.next_down()), beta };
        let best = self.try_moves(Choice { side, node, key: None }, window, &mut list, stand_pat);
        self.orderer.stack.close(&list);
        best.map(|(found, _)| found)
    }

    /// The value of a position one ply from the horizon, with no move list and few moves played.
    fn last_ply(&mut self, side: Side, window: Window, node: Node) -> Step<Finding> {
        let (mut played, mut best, mut legal) = (Finding::NOTHING, -INFINITY, 0);
        let mut moves = self.walk.game.moves().take(MAX_MOVES + 1);
        while played.value < window.beta {
            let (game, evaluator) = (&*self.walk.game, self.evaluator);
            let (scored, to_play) = match side {
                Side::Max => {
                    score_in_place(game, evaluator, &mut moves, (Side::Max, window), &mut best)
                }
                Side::Min => {
                    score_in_place(game, evaluator, &mut moves, (Side::Min, window), &mut best)
                }
            };
            legal += scored + usize::from(to_play.is_some());
            self.statistics.leaves += scored as u64;
            self.walk.budget.take_nodes(scored as u64).then_some(()).ok_or(Halt)?;
            let Some(mv) = to_play else { break };
            played = played.max(self.after(mv.clone(), side, Window::FULL, node.child())?);
            if played.value == node.quickest_win() {
                *self.orderer.mate_killer(node) = Some(mv);
            }
        }
        self.walk.check(check_move_count(legal))?;
        let is_estimated = best > -INFINITY && played.value < window.beta;
        Ok(if is_estimated { played.max(Finding::estimate(best)) } else { played })
    }

    /// The value of a chance node, with the window and the finding from the side `view`. The
    /// principal variation ends here.
    #[inline(never)]
    fn chance(&mut self, view: Side, window: Window, node: Node) -> Step<Finding> {
        self.seen.chance = true;
        if !node.is_inside_horizon() {
            let estimate = self.estimate(view)?;
            return self.leaf(Finding::estimate(estimate));
        }
        let window = if view == Side::Max { window } else { -window };
        let (node, key) = (node.off_pv(), self.walk.game.key());
        let entry = key.and_then(|key| self.tt.table.get(key));
        if let Some(found) = entry.and_then(|entry| self.tt.answer(entry, window, node)) {
            self.statistics.table_hits += 1;
            return self.leaf(found.seen_by(view, Side::Max));
        }
        self.statistics.expansions += 1;
        let mut mean = self.outcomes.open();
        let found = self.list_outcomes(&mut mean, window, node).and_then(|()| {
            self.mean(&mut mean, Node { since_chance: node.ply + 1, ..node.child() })
        });
        self.outcomes.close(&mean);
        let (found, is_exact) = found?;
        if let Some(key) = key {
            self.tt.store(key, (if is_exact { Window::FULL } else { window }, node), found, None);
        }
        Ok(found.seen_by(view, Side::Max))
    }

    /// Lists a chance node's outcomes. If it may be cut off, they get the table's values as guesses.
    #[inline(never)]
    fn list_outcomes(&mut self, mean: &mut Mean, window: Window, node: Node) -> Step<()> {
        let may_cut =
            node.depth() >= 2 * PLY && (window.alpha.is_plain() || window.beta.is_plain());
        let (bounds, mut next) = (self.evaluator.bounds(), None);
        for (index, mv) in self.walk.game.moves().enumerate() {
            self.walk.check(check_move_count(index + 1))?;
            let (weight, mut guess) = (self.walk.game.weight(&mv), None);
            if may_cut && weight > 0 && (next.is_none() || node.depth() > 2 * PLY) {
                let (turn, key) = peek(self.walk.game, &mv, |game| (game.turn(), game.key()));
                next = next.or(turn.side());
                let entry = key.and_then(|key| self.tt.table.get(key));
                guess = entry.map(|entry| entry.value.for_side(turn.side().unwrap_or(Side::Max)));
            }
            self.outcomes.push(mv, weight, guess, &bounds);
        }
        if let Some(next) = next {
            self.outcomes.plan_probe(mean, window, next);
        }
        Ok(())
    }

    /// The mean for Max of the listed outcomes, or a bound on it; and whether it is exact.
    fn mean(&mut self, mean: &mut Mean, child: Node) -> Step<(Finding, bool)> {
        let (mut basis, bounds) = (Finding::NOTHING, self.evaluator.bounds());
        loop {
            match self.walk.check(self.outcomes.need(mean, &bounds))? {
                Need::Exact(value) => return Ok((basis.with_value(value), true)),
                Need::Cutoff(bound) => return Ok((basis.with_value(bound), false)),
                Need::Search(mv, window) => {
                    let found = self.after(mv, Side::Max, window, child)?;
                    basis = basis.max(found);
                    self.outcomes.learn(mean, window, found.value, &bounds);
                }
            }
        }
    }

    /// The value after a move.
    #[inline(never)]
    fn after(&mut self, mv: G::Move, view: Side, window: Window, child: Node) -> Step<Finding> {
        self.walk.play(mv);
        let found = self.node(view, window, child)?;
        self.walk.undo();
        Ok(found)
    }
}

/// The steps that search no further.
impl<G: Game, E: Evaluator<G, Value = Score>> Search<'_, G, E> {
    #[inline]
    fn leaf(&mut self, found: Finding) -> Step<Finding> {
        self.statistics.leaves += 1;
        Ok(found)
    }

    #[inline]
    fn outcome(&mut self, view: Side, outcome: Outcome, node: Node) -> Step<Finding> {
        // The rules may draw by repetition too, and that also holds only on this line.
        if outcome == Outcome::Draw
            && let Some(draw) = self.repetition(self.walk.game.key(), node)
        {
            return self.leaf(draw);
        }
        self.seen.payoffs |= matches!(outcome, Outcome::Payoff(_));
        let score =
            Score::of_outcome(self.walk.game, outcome, node.ply(), &self.evaluator.bounds());
        let score = self.walk.check(score)?;
        self.leaf(Finding::certain(score.for_side(view)))
    }

    #[inline]
    fn repetition(&mut self, key: Option<u64>, node: Node) -> Option<Finding> {
        let ply =
            self.walk.repeats(key.filter(|_| self.tt.may_cycle)?, node.since_chance.into())?;
        self.statistics.repetitions += 1;
        Some(Finding::repetition(ply))
    }

    /// The position's key, if there are other threads and it is worth sharing.
    #[inline]
    fn shared(&self, key: Option<u64>, node: Node) -> Option<u64> {
        key.filter(|_| self.sharing.has_others() && node.depth() >= LEAST_SHARED_DEPTH)
    }

    /// The estimate of the current position, from the view of `side`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn estimate(&mut self, side: Side) -> Step<Score> {
        self.walk.count_evaluation()?;
        Ok(self.walk.check(self.evaluator.estimate(self.walk.game))?.for_side(side))
    }

    /// The least and the most that the game says the position is worth to `side`. That is
    /// knowledge from beyond the horizon, so it goes with quiescence.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn known_range(&self, side: Side, node: Node) -> ScoreRange {
        if self.settings.quiescence == 0 || node.ply == 0 {
            return ScoreRange::ANY;
        }
        ScoreRange::from(self.walk.game.known_value()).for_side(side).later(node.ply())
    }

    /// Moves that lose at once are left out wherever the search would see that they do.
    #[inline]
    fn lists_sensible_moves(&self, node: Node) -> bool {
        node.ply > 0 && (node.depth() >= 2 * PLY || self.settings.quiescence > 0)
    }

    /// The table stores a move's index among the sensible moves, so at a node that lists all the
    /// moves the index must be translated. A search to an exact depth skips that: it uses the
    /// table's move only for ordering, where a wrong one does no harm.
    #[inline]
    fn translates_indices(&self, node: Node) -> bool {
        !self.lists_sensible_moves(node) && !self.tt.exact_depth
    }

    /// The index of an entry's move in this node's list.
    #[inline]
    fn listed_index(&self, entry: Entry, node: Node) -> Option<u16> {
        let (game, index) = (&*self.walk.game, entry.best_move()?);
        if !self.translates_indices(node) {
            return Some(index);
        }
        index_of(&game.sensible_moves().nth(index.into())?, game.moves())
    }

    /// The index that the table keeps for one of the listed moves.
    #[inline]
    fn stored_index(&self, list: &MoveList, index: u16, node: Node) -> Option<u16> {
        if !self.translates_indices(node) {
            return Some(index);
        }
        index_of(&self.orderer.stack.of(list)[usize::from(index)], self.walk.game.sensible_moves())
    }

    /// Lists the moves, with that of the last principal variation or of the table first.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn list_moves(&mut self, Choice { node, key, .. }: Choice, entry: Option<Entry>) -> MoveList {
        self.statistics.expansions += 1;
        key.into_iter().for_each(|key| self.walk.watch(key));
        let tt_move = entry.and_then(|entry| self.listed_index(entry, node));
        let is_sensible = self.lists_sensible_moves(node);
        let (game, stack) = (&*self.walk.game, &mut self.orderer.stack);
        let mut list = if is_sensible {
            stack.open(game.sensible_moves(), tt_move, |_| true)
        } else {
            stack.open(game.moves(), tt_move, |_| true)
        };
        if node.is_pv
            && let Some(mv) = self.task.previous_pv.pop()
        {
            stack.put_first(&mut list, &mv);
        }
        if node.ply == 0 {
            let is_foreseen = |mv| self.evaluator.evaluate_after(game, mv).is_some();
            // `evaluate_after` is not counted as an evaluation, so a limit on those rules it out.
            let stops_dead = self.settings.quiescence == 0
                && !self.extensions.any()
                && self.settings.limits.evaluations.is_none();
            self.seen.estimates_in_place = stops_dead && stack.of(&list).iter().any(is_foreseen);
        }
        list
    }

    /// Starts to load the entry of the move after this one, if the order is known by now. That
    /// costs a move, which pays where estimates are so cheap that waiting for the table dominates.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn prefetch_next(&mut self, node: Node, list: &MoveList) {
        if self.seen.estimates_in_place
            && node.depth() >= 3 * PLY
            && let Some(mv) = self.orderer.stack.upcoming(list)
            && let Some(key) = peek(self.walk.game, mv, |game| game.key())
        {
            self.tt.table.prefetch(key);
        }
    }

    /// The index of the next move that is neither left out nor, for now, left to another thread;
    /// and this thread's claim on it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_move(
        &mut self,
        Choice { side, node, key }: Choice,
        list: &mut MoveList,
        tried: u32,
    ) -> Option<(u16, Option<u64>)> {
        loop {
            let index = self.orderer.next(self.walk.game, (side, node), list)?;
            let mv = || &self.orderer.stack.of(list)[usize::from(index)];
            if node.ply == 0 && self.task.excluded.contains(mv()) {
                continue;
            }
            let can_wait = tried > 0 && !list.is_second_pass;
            match self.sharing.claim(self.shared(key, node).filter(|_| can_wait), index) {
                Ok(claim) => return Some((index, claim)),
                Err(_) => self.orderer.stack.defer(index),
            }
        }
    }

    /// The depth that the move just played gets back. The window is from the view of `side`.
    fn extension(&mut self, before: i32, side: Side, window: Window) -> Step<i32> {
        let extension = self.extensions.after(self.walk.game, before);
        if extension == 0 {
            return Ok(0);
        }
        if let Some(margin) = self.extensions.margin {
            let estimate = self.estimate(side)?.as_f64();
            if estimate + margin < window.alpha.as_f64() || estimate - margin > window.beta.as_f64()
            {
                return Ok(0);
            }
        }
        self.statistics.extensions += 1;
        Ok(extension)
    }

    /// The value of a win or a loss that an earlier search proved, and this one is too shallow to
    /// see. The line then begins with the winning move.
    #[inline]
    fn keep_win(
        &mut self,
        entry: Entry,
        found: Finding,
        node: Node,
        list: &MoveList,
    ) -> Option<Score> {
        let value = self.tt.missed_win(entry, found, node)?;
        if node.is_pv && value > Score::ZERO {
            let winner =
                self.orderer.stack.of(list).get(usize::from(self.listed_index(entry, node)?))?;
            if self.pv.best_move(node.ply()) != Some(winner) {
                self.pv.clear(node.ply() + 1);
                self.pv.adopt(node.ply(), winner.clone());
            }
        }
        Some(value)
    }
}
