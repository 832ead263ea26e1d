//! The one question that the solver asks: is the value at least this threshold?
//!
//! The answer is a bound: a lower one if it reaches the threshold, and else an upper one. Values
//! are from Max's view, and wins are counted from the position that they belong to. The larger the
//! search below a position is likely to be, the more is done to keep it small.

use std::cmp::Reverse;

use mimav_core::{Bounds, Game, GameError, MAX_MOVES, OnProgress, Outcome, Score, Turn, Value};
use rustc_hash::FxHashSet;

use super::sizes::{Sizes, level};
use super::transpositions::{Answer, Slot, Transpositions, answer_of};
use crate::common::{Entry, ScoreRange, Sharing, Step, TableView, peek};
use crate::error::MAX_DEPTH;
use crate::solver::error::{SolveError, SolverWalk};
use crate::solver::progress::Progress;

/// Progress is reported each time that this many more nodes have been visited.
const REPORT_INTERVAL: u64 = 1 << 16;
/// Below this expected size, the table and the sorting of moves cost more than they save.
const SMALL: u64 = 12;
/// A search that was expected to be small uses both after all, once it has this many nodes.
const MOST_PLAIN_NODES: u64 = 256;
/// From this size on, a game with scores gains from a look at every move before the search of any.
const WORTH_LOOKING_AHEAD: u64 = 300;
/// From this size on, threads share a position's moves, and its mirror images are searched once.
const LARGE: u64 = 1_000;

/// A move whose answer takes a search.
struct Candidate<M> {
    mv: M,
    slot: Option<Slot>,
    priority: i32,
    /// Its index in the list of sensible moves.
    index: u16,
}

/// A position whose moves are about to be tried.
#[derive(Clone, Copy)]
struct Choice {
    threshold: Score,
    /// How many nodes it is expected to take.
    size: u64,
    tt_move: Option<u16>,
    /// Its key, if other threads may take some of its moves.
    shared: Option<u64>,
}

pub(in crate::solver) struct Search<'a, G: Game> {
    pub(in crate::solver) walk: SolverWalk<'a, G>,
    pub(super) tt: Transpositions<'a>,
    pub(super) sizes: Sizes,
    pub(super) sharing: Sharing<(Slot, Score), Score>,
    pub(super) depth_limit: u32,
    /// Whether the caller set that limit. Otherwise it is [`MAX_DEPTH`].
    pub(super) limits_depth: bool,
    pub(super) threads: usize,
    /// Whether the game ends in payoffs. Its hints then settle few questions, and the move that
    /// met one threshold tends to meet the next.
    pub(super) is_about_points: bool,
    /// Whether a position may come back.
    pub(super) may_cycle: bool,
    /// The lowest ply whose repetition has ended the game below the current position.
    repeated: u32,
    /// The candidates of every position on the line.
    candidates: Vec<Candidate<G::Move>>,
    /// The root's last move to meet a threshold.
    pub(in crate::solver) best_so_far: Option<G::Move>,
    /// What is known of the value that the caller asked for.
    pub(in crate::solver) range: ScoreRange,
    progress: OnProgress<'static, Progress>,
    next_report: u64,
}

/// What the rules and the hints say of a position's value.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn known_range<G: Game>(game: &G) -> Result<ScoreRange, GameError> {
    match game.turn() {
        Turn::Over(outcome) => {
            Score::of_outcome(game, outcome, 0, &Bounds::default()).map(ScoreRange::exactly)
        }
        _ => Ok(game.known_value().into()),
    }
}

/// The mover's best answer so far, as the positions after the moves see it.
struct Best<const MAX: bool> {
    threshold: Score,
    bound: Score,
}

impl<const MAX: bool> Best<MAX> {
    /// Before the first move of a position that is asked about `threshold`.
    #[inline]
    fn new(threshold: Score) -> Self {
        let any = ScoreRange::ANY;
        Self { threshold: threshold.sooner(1), bound: if MAX { any.low } else { any.high } }
    }

    /// Takes in a move's answer, and says whether it is the one that the mover wants.
    #[inline]
    fn improve(&mut self, bound: Score) -> bool {
        self.bound = if MAX { self.bound.max(bound) } else { self.bound.min(bound) };
        (bound >= self.threshold) == MAX
    }
}

impl<'a, G: Game> Search<'a, G> {
    pub(in crate::solver) fn new(
        walk: SolverWalk<'a, G>,
        table: TableView<'a>,
        depth_limit: Option<u32>,
        threads: usize,
        progress: OnProgress<'static, Progress>,
    ) -> Self {
        Self {
            may_cycle: walk.may_cycle(),
            walk,
            tt: Transpositions::new(table),
            sizes: Sizes::new(),
            sharing: Sharing::alone(),
            depth_limit: depth_limit.unwrap_or(MAX_DEPTH),
            limits_depth: depth_limit.is_some(),
            threads,
            is_about_points: false,
            repeated: u32::MAX,
            candidates: Vec::new(),
            best_so_far: None,
            range: ScoreRange::ANY,
            progress,
            next_report: REPORT_INTERVAL,
        }
    }

    pub(super) fn report(&mut self) {
        let nodes = self.walk.budget.nodes();
        self.tt.adapt();
        self.next_report = nodes + REPORT_INTERVAL;
        self.progress.report(&Progress::new(nodes, self.range));
    }

    /// Answers whether the value of the current position reaches `threshold`.
    pub(super) fn ask(&mut self, threshold: Score) -> Step<Score> {
        self.candidates.clear();
        match self.known_answer(threshold)? {
            Some(bound) => Ok(bound),
            None => self.node(threshold, u64::MAX),
        }
    }

    /// The answer to the same question after a move, if it takes no search.
    pub(super) fn known_after(&mut self, mv: &G::Move, threshold: Score) -> Option<Score> {
        let look = |game: &mut G| (known_range(game), self.tt.slot(game, u64::MAX));
        let (range, slot) = peek(self.walk.game, mv, look);
        range.ok()?.answer(threshold).or_else(|| self.tt.answer(slot?, threshold))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn known_answer(&mut self, threshold: Score) -> Step<Option<Score>> {
        Ok(self.walk.check(known_range(self.walk.game))?.answer(threshold))
    }

    /// Searches a position that the hints leave open, with the care that its size calls for.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn search(&mut self, threshold: Score) -> Step<Score> {
        let (level, before) = (level(self.walk.game, self.walk.ply()), self.walk.budget.nodes());
        let size = self.sizes.expected(level);
        let bound = if size < SMALL && self.walk.game.plies_left().is_some() {
            self.plain(threshold, before + MOST_PLAIN_NODES)
        } else {
            self.node(threshold, size)
        }?;
        self.sizes.learn(level, self.walk.budget.nodes() - before);
        Ok(bound)
    }

    /// Whether Max is to move in an unfinished position that the search may enter.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_max_to_move(&mut self) -> Step<bool> {
        match self.walk.game.turn() {
            Turn::Chance => Err(self.walk.fail_with(SolveError::chance)),
            _ if self.walk.ply() >= self.depth_limit => Err(self.walk.fail_too_deep()),
            turn => Ok(turn == Turn::Max),
        }
    }

    /// The search of a position near the end: no table, and the moves as they are listed.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn plain(&mut self, threshold: Score, until: u64) -> Step<Score> {
        if self.is_max_to_move()? {
            self.plain_moves::<true>(threshold, until)
        } else {
            self.plain_moves::<false>(threshold, until)
        }
    }

    fn plain_moves<const MAX: bool>(&mut self, threshold: Score, until: u64) -> Step<Score> {
        let (mut best, mut listed) = (Best::<MAX>::new(threshold), 0);
        for mv in self.walk.game.sensible_moves() {
            self.count_move(&mut listed)?;
            self.walk.play(mv);
            let bound = match self.known_answer(best.threshold)? {
                Some(bound) => bound,
                None if self.walk.budget.nodes() < until => self.plain(best.threshold, until)?,
                None => self.node(best.threshold, SMALL)?,
            };
            self.walk.undo();
            if best.improve(bound) {
                break;
            }
        }
        if listed == 0 { Err(self.walk.fail(GameError::NoMoves)) } else { Ok(best.bound.later(1)) }
    }

    /// The full search of a position that is expected to take `size` nodes.
    fn node(&mut self, threshold: Score, size: u64) -> Step<Score> {
        // Step 1. The table may know the answer, or at least a good move.
        let slot = self.tt.slot(self.walk.game, size);
        let entry = slot.and_then(|slot| self.tt.probe(slot));
        if let Some(bound) = entry.and_then(|entry| answer_of(entry, threshold)) {
            return Ok(bound);
        }
        let tt_move = entry.filter(|_| self.is_about_points).and_then(Entry::best_move);

        // Step 2. Another thread may have made this line needless.
        let (first, ply, before) =
            (self.candidates.len(), self.walk.ply(), self.walk.budget.nodes());
        let is_max = self.is_max_to_move()?;
        let shared = slot.filter(|_| size >= LARGE && self.sharing.has_others());
        if let Some(slot) = shared {
            let answer = |&(slot, threshold): &_| self.tt.answer(slot, threshold);
            self.sharing.open((slot, threshold), before, answer)?;
        }
        let watched = slot.filter(|_| self.may_cycle).map(|slot| {
            self.walk.watch(slot.key);
            std::mem::replace(&mut self.repeated, u32::MAX)
        });

        // Steps 3 to 6 try the moves.
        let choice = Choice { threshold, size, tt_move, shared: shared.map(|slot| slot.key) };
        let answer = if is_max { self.moves::<true>(choice) } else { self.moves::<false>(choice) };
        self.candidates.truncate(first);
        if let Some(bound) = shared.and_then(|_| self.sharing.close()) {
            self.walk.rewind(ply);
            self.repeated = watched.unwrap_or(u32::MAX);
            return Ok(bound);
        }

        // Step 7. Store the answer, unless it holds only on this line.
        let is_sound = self.repeated >= ply;
        if let Some(outer) = watched {
            self.repeated = if is_sound { outer } else { outer.min(self.repeated) };
        }
        let answer = answer?;
        if watched.is_some() {
            self.walk.unwatch();
        }
        if let Some(slot) = slot.filter(|_| is_sound) {
            self.tt.store((slot, entry), threshold, &answer, self.walk.budget.nodes() - before);
        }
        if self.walk.budget.nodes() >= self.next_report {
            self.report();
        }
        Ok(answer.bound)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn moves<const MAX: bool>(&mut self, choice: Choice) -> Step<Answer> {
        let (mut best, first) = (Best::<MAX>::new(choice.threshold), self.candidates.len());
        let looks_ahead =
            !self.is_about_points || self.may_cycle || choice.size >= WORTH_LOOKING_AHEAD;

        // Step 3. List the moves. The hints may settle the question after one of them.
        let mut listed = 0;
        for mv in self.walk.game.sensible_moves() {
            let index = self.count_move(&mut listed)?;
            let priority = self.walk.game.priority(&mv);
            let (bound, slot) =
                if looks_ahead { self.look_ahead(&mv, best.threshold)? } else { (None, None) };
            match bound {
                Some(bound) if best.improve(bound) => return Ok(self.cutoff(&mv, index, bound)),
                Some(_) => {}
                None => {
                    slot.into_iter().for_each(|slot| self.tt.prefetch(slot));
                    let priority = if choice.tt_move == Some(index) { i32::MAX } else { priority };
                    self.candidates.push(Candidate { mv, slot, priority, index });
                }
            }
        }
        if listed == 0 {
            return Err(self.walk.fail(GameError::NoMoves));
        }

        if self.candidates.len() - first > 1 {
            // Step 4. Sort them, and keep one of each set of mirror images.
            self.candidates[first..]
                .sort_unstable_by_key(|next| (Reverse(next.priority), next.index));
            if choice.size >= LARGE && !self.may_cycle {
                self.drop_images(first);
            }
            // Step 5. The table may know a move that is good enough: an enhanced transposition cutoff.
            for at in first..self.candidates.len() {
                let Candidate { slot: Some(slot), index, .. } = self.candidates[at] else { break };
                if let Some(bound) = self.tt.answer(slot, best.threshold)
                    && best.improve(bound)
                {
                    return Ok(self.cutoff(&self.candidates[at].mv.clone(), index, bound));
                }
            }
        }

        // Step 6. Search them in order. A move that another thread is busy with goes to the back.
        let (end, mut at) = (self.candidates.len(), first);
        while let Some(Candidate { mv, index, .. }) = self.candidates.get(at) {
            let (mv, index, can_wait) = (mv.clone(), *index, first < at && at < end);
            at += 1;
            let Ok(claim) = self.sharing.claim(choice.shared.filter(|_| can_wait), index) else {
                self.candidates.push(Candidate { mv, slot: None, priority: 0, index });
                continue;
            };
            let bound = self.after(mv.clone(), best.threshold, looks_ahead);
            self.sharing.release(claim);
            if best.improve(bound?) {
                return Ok(self.cutoff(&mv, index, best.bound));
            }
        }
        Ok(Answer { bound: best.bound.later(1), best: None })
    }

    /// The answer after a move. If it `is_open`, the hints are known not to give it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn after(&mut self, mv: G::Move, threshold: Score, is_open: bool) -> Step<Score> {
        self.walk.play(mv);
        let known = if is_open { None } else { self.known_answer(threshold)? };
        let bound = match known {
            Some(bound) => bound,
            None => self.search(threshold)?,
        };
        self.walk.undo();
        Ok(bound)
    }

    /// Counts one more of a position's moves as a node, and gives its index.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn count_move(&mut self, listed: &mut usize) -> Step<u16> {
        self.walk.visit()?;
        *listed += 1;
        if *listed > MAX_MOVES {
            return Err(self.walk.fail(GameError::TooManyMoves));
        }
        Ok((*listed - 1) as u16)
    }

    /// The answer after `mv` if the rules or the hints give it, and where the table has it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn look_ahead(
        &mut self,
        mv: &G::Move,
        threshold: Score,
    ) -> Step<(Option<Score>, Option<Slot>)> {
        // A closure for `peek` would not be inlined.
        self.walk.game.play(mv);
        let game = &*self.walk.game;
        let size = self.sizes.expected(level(game, self.walk.ply() + 1));
        let (range, slot) = (known_range(game), self.tt.slot(game, size));
        let is_drawn = game.plies_left().is_none() && game.turn() == Turn::Over(Outcome::Draw);
        self.walk.game.undo(mv);
        // Rules that draw by repetition make the answer depend on the line.
        if is_drawn && let Some(ply) = slot.and_then(|slot| self.walk.repeats(slot.key, 0)) {
            self.repeated = self.repeated.min(ply);
        }
        match range {
            Ok(range) => Ok((range.answer(threshold), slot)),
            Err(cause) => {
                self.walk.play(mv.clone());
                Err(self.walk.fail(cause))
            }
        }
    }

    /// Drops the candidates from `first` on that lead to an image of an earlier one's position.
    #[inline(never)]
    fn drop_images(&mut self, first: usize) {
        let (game, mut seen) = (&mut *self.walk.game, FxHashSet::default());
        let is_image = |next: &mut Candidate<G::Move>| {
            peek(game, &next.mv, |game| game.canonical_key()).is_some_and(|key| !seen.insert(key))
        };
        self.candidates.extract_if(first.., is_image).for_each(drop);
    }

    /// The answer of a position in which `mv` meets the threshold with `bound`.
    #[inline]
    fn cutoff(&mut self, mv: &G::Move, index: u16, bound: Score) -> Answer {
        if self.walk.ply() == 0 {
            self.best_so_far = Some(mv.clone());
        }
        Answer { bound: bound.later(1), best: Some(index) }
    }
}
