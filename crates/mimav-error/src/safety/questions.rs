//! What can be asked about a move or a value, and the settings of the search that it came from.

use std::fmt;

use mimav_core::work::SizeLimit;
use mimav_core::{BadSetting, Evaluator, Game, GameError, Score, Side, Value};

use super::answers::{Assessment, Line, WrongEstimate};
use super::positions::{MOST_NODES, Positions};
use crate::conspiracy::{Conspiracy, Wanted, smallest};
use crate::error::{AVERAGED_ERROR, Result, require_error_rate};
use crate::graph::{
    DEFAULT_STEPS, Demand, Evaluation, Explorer, Goal, Graph, Halt, Id, Lead, MOST_HEIGHT, Reading,
    Step, Work, seen_by, unless_spent,
};
use crate::sample::{Sampler, Sampling};
use crate::{AnalysisError, Number, Probability};

/// That of the engine.
const DEFAULT_QUIESCENCE: u32 = 12;
/// A position takes up to three nested nodes.
const PLIES: SizeLimit = SizeLimit::new(MOST_HEIGHT as u64 / 3, "plies of depth and quiescence");
const WHOLE_SEARCH: SizeLimit =
    SizeLimit::new(MOST_NODES as u64 - 1, "positions in the whole search");

/// How safe a move or a value is against wrong estimates, at the depth of a real search.
///
/// Each position has one estimate, and a wrong one is read as an end of the evaluator's bounds.
/// Finished positions never err, and a win is better than any estimate. A move is *overturned* once
/// another beats it by more than the [`margin`](Self::margin), so that the search would not play it
/// again. The position is left as it was.
///
/// The search in question is that of the engine with its default settings. State its
/// [`quiescence`](Self::quiescence) if you changed that. Extensions and reductions are not followed.
///
/// ```
/// use mimav_error::Safety;
/// use mimav_games::connect_four::{ConnectFour, Threats};
///
/// let mut game: ConnectFour = "4453".parse()?;
/// let mut safety = Safety::of_move(&mut game, &Threats, 6, 4).margin(30.0);
/// let found = safety.assess()?;
/// for change in &found.attack {
///     println!("{} is estimated at {}, but may be {}", change.line, change.line.estimate, change.value);
/// }
/// let kappa = found.attack.len() as u32;
/// assert!(safety.survives(kappa - 1)? && !safety.survives(kappa)?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Safety<'a, G: Game, E> {
    game: &'a mut G,
    evaluator: &'a E,
    /// `None` for the value of the position.
    mv: Option<G::Move>,
    settings: Settings,
}

#[derive(Clone, Copy, Debug)]
struct Settings {
    depth: u32,
    quiescence: u32,
    margin: f64,
    work_limit: u64,
    sampling: Sampling,
}

/// The graph of one question.
struct Search<'a, G: Game, E> {
    positions: Positions<'a, G, E>,
    graph: Graph,
    work: Work,
    sampling: Sampling,
    subject: Subject,
}

/// A question in terms of nodes.
struct Subject {
    root: Id,
    /// The edge of the move, and who plays it; `None` for the value.
    mv: Option<(usize, Side)>,
    lead: Lead,
}

impl<'a, G: Game, E: Evaluator<G, Value = Score>> Safety<'a, G, E> {
    /// The safety of a move under a search of `depth` plies. Any legal move can be named; one that
    /// is not within the margin of the best has κ = 0.
    pub fn of_move(game: &'a mut G, evaluator: &'a E, depth: u32, mv: G::Move) -> Self {
        Self { mv: Some(mv), ..Self::of_value(game, evaluator, depth) }
    }

    /// The safety of the position's value, which is overturned once it moves either way by more
    /// than the margin.
    pub fn of_value(game: &'a mut G, evaluator: &'a E, depth: u32) -> Self {
        let (quiescence, work_limit) = (DEFAULT_QUIESCENCE, DEFAULT_STEPS);
        let settings =
            Settings { depth, quiescence, margin: 0.0, work_limit, sampling: Sampling::default() };
        Self { game, evaluator, mv: None, settings }
    }

    /// By how many points the move may fall behind the best, or the value may move; by default 0.
    /// Under a margin above 0, a slower win is as good as a quicker one.
    #[must_use]
    pub fn margin(mut self, points: f64) -> Self {
        self.settings.margin = points;
        self
    }

    /// How many plies past the horizon the search follows tactical moves and threats. The default
    /// is 12, as in the engine. With 0 it is plain minimax, as in the textbook searches.
    #[must_use]
    pub fn quiescence(mut self, plies: u32) -> Self {
        self.settings.quiescence = plies;
        self
    }

    /// The most steps that a question may take; by default 2^25, which is a few seconds.
    #[must_use]
    pub fn work_limit(mut self, steps: u64) -> Self {
        self.settings.work_limit = steps;
        self
    }

    /// How near a probability must lie to the ends of its 95% interval, as a share of it; by
    /// default 0.05. Sampling ends earlier if the work limit is reached.
    #[must_use]
    pub fn precision(mut self, share: f64) -> Self {
        self.settings.sampling.precision = share;
        self
    }

    /// The seed of the sampling; by default 0.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.settings.sampling.seed = seed;
        self
    }

    /// The fewest wrong estimates that overturn it, and which. Past the work limit, the answer has
    /// guaranteed bounds and the smallest attack that was found.
    ///
    /// # Errors
    /// If a setting is out of its range, the move is not legal, or the game breaks its contract. In
    /// a game with chance, also if the evaluator states no bounds or the search has more than 2^23
    /// positions.
    pub fn assess(&mut self) -> Result<Assessment<G::Move>> {
        let mut search = self.search()?;
        let found = search.conspiracy(Wanted::Smallest)?;
        Ok(Assessment {
            kappa: found.bounds(),
            attack: search.attack(&found),
            positions: search.graph.len(),
        })
    }

    /// Whether no set of so many wrong estimates overturns it. For a few errors this takes a small
    /// multiple of the search's own time.
    ///
    /// # Errors
    /// Those of [`attack_within`](Self::attack_within).
    pub fn survives(&mut self, errors: u32) -> Result<bool> {
        Ok(self.attack_within(errors)?.is_none())
    }

    /// Up to so many wrong estimates that overturn it, though maybe not the fewest; `None` if it
    /// [`survives`](Self::survives) them.
    ///
    /// # Errors
    /// Those of [`assess`](Self::assess), and if the work limit is reached first.
    pub fn attack_within(&mut self, errors: u32) -> Result<Option<Vec<WrongEstimate<G::Move>>>> {
        let mut search = self.search()?;
        let found = search.conspiracy(Wanted::AtMost(errors))?;
        if found.open_up_to(Wanted::AtMost(errors)).is_some() {
            return Err(search.work.refusal("`assess` would serve"));
        }
        Ok((found.changes.is_some() && found.size() <= errors).then(|| search.attack(&found)))
    }

    /// The chance that it stands, and that it is overturned, if each estimate is wrong with
    /// probability `error_rate`. Both are sampled, and carry their [`interval`](Number::interval).
    ///
    /// # Errors
    /// Those of [`assess`](Self::assess), and if the rate is no probability. Any estimate may then
    /// matter, so the search must have at most 2^23 positions without cutoffs.
    pub fn probability(&mut self, error_rate: f64) -> Result<Probability> {
        self.search()?.sample(error_rate, |sampler| sampler.chances()).map(Probability::sampled)
    }

    /// The `count` positions whose estimates matter most, each with its influence: the chance of
    /// being overturned if that estimate is wrong, less the chance if it is right.
    ///
    /// # Errors
    /// Those of [`probability`](Self::probability).
    pub fn influences(
        &mut self,
        error_rate: f64,
        count: usize,
    ) -> Result<Vec<(Line<G::Move>, Number)>> {
        let mut search = self.search()?;
        let mut ranked = search.sample(error_rate, |sampler| sampler.influences())?;
        ranked.sort_by_key(|entry| -entry.1.value);
        let named = |(leaf, influence)| {
            (search.positions.line_to(&search.graph, leaf), Number::sampled(influence))
        };
        Ok(ranked.into_iter().take(count).map(named).collect())
    }

    /// The value of the move or the position when no estimate is wrong, from Max's view. If it is
    /// not what your search found, that search had other settings. In a game with chance, a win
    /// counts as an end of the bounds.
    ///
    /// # Errors
    /// Those of [`attack_within`](Self::attack_within).
    pub fn value(&mut self) -> Result<Score> {
        let value = self.search()?.run(false, &|explorer, subject| {
            let node = subject
                .mv
                .map_or(Ok(subject.root), |(edge, _)| explorer.child(subject.root, edge))?;
            right_value(explorer, node)
        })?;
        Ok(Score::from_bits(value.to_bits()))
    }

    fn search(&mut self) -> Result<Search<'_, G, E>> {
        let Settings { depth, quiescence, margin, work_limit, sampling } = self.settings;
        let is_distance = (0.0..=Score::MAX_POINTS).contains(&margin);
        BadSetting::unless(is_distance, "the margin", margin, "a finite number, at least 0")?;
        BadSetting::unless(
            depth > 0 || self.mv.is_none(),
            "the depth",
            depth,
            "at least 1 for a move",
        )?;
        PLIES.check(u64::from(depth) + u64::from(quiescence))?;
        let mover = self.game.turn().side();
        if self.mv.is_some() && mover.is_none() {
            return Err(AnalysisError::NobodyToMove);
        }
        // A search of no plies has no quiescence either.
        let quiescence = if depth == 0 { 0 } else { quiescence };
        let (mut positions, work) =
            (Positions::new(self.game, self.evaluator, depth, quiescence), Work::new(work_limit));
        let (graph, root) = positions.root().map_err(|halt| halt.into_error(&work))?;
        let find = |mv: &G::Move| {
            graph.edges(root).find(|&edge| positions.move_of(edge) == Some(mv)).ok_or_else(|| {
                let cause = GameError::IllegalMove { text: format!("{mv:?}") }.to_string();
                AnalysisError::Game { line: Vec::new(), cause }
            })
        };
        let mv = self.mv.as_ref().map(find).transpose()?.zip(mover);
        let subject = Subject { root, mv, lead: Lead::Beyond(margin) };
        Ok(Search { positions, graph, work, sampling, subject })
    }
}

impl<G: Game, E: Evaluator<G, Value = Score>> Search<'_, G, E> {
    /// Does a job on as little of the graph as it needs, or on all of it if that is `whole`. Chance
    /// allows no cutoffs, so once it turns up the job is done again on the whole graph.
    fn run<T>(
        &mut self,
        whole: bool,
        job: &dyn Fn(&mut Explorer<'_>, &Subject) -> Step<T>,
    ) -> Result<T> {
        let bounds = self.positions.bounds();
        let mut explorer = Explorer::new(&mut self.graph, &mut self.positions, &self.work);
        if !whole {
            match job(&mut explorer, &self.subject) {
                Err(Halt::MetChance) => {}
                answer => return answer.map_err(|halt| halt.into_error(&self.work)),
            }
        }
        let completed = explorer.complete();
        WHOLE_SEARCH.instead("a lower depth would serve").check(explorer.graph.len() as u64)?;
        completed.map_err(|halt| halt.into_error(&self.work))?;
        if explorer.graph.has_chance() {
            if !bounds.is_stated() {
                return Err(AnalysisError::NeedsBounds(AVERAGED_ERROR));
            }
            explorer.graph.average_within(bounds.low().as_f64(), bounds.high().as_f64());
        }
        job(&mut explorer, &self.subject).map_err(|halt| halt.into_error(&self.work))
    }

    fn conspiracy(&mut self, wanted: Wanted) -> Result<Conspiracy> {
        self.run(false, &|explorer, subject| match unless_spent(subject.goal(explorer))? {
            Some(goal) => smallest(explorer, &goal, wanted),
            None => Ok(Conspiracy::default()),
        })
    }

    fn attack(&mut self, found: &Conspiracy) -> Vec<WrongEstimate<G::Move>> {
        let named = |&(leaf, level): &(Id, f64)| WrongEstimate {
            line: self.positions.line_to(&self.graph, leaf),
            value: Score::nearest(level),
        };
        found.changes.iter().flatten().map(named).collect()
    }

    fn sample<T>(&mut self, rate: f64, ask: fn(&mut Sampler<'_>) -> Result<T>) -> Result<T> {
        require_error_rate(&rate, None)?;
        let goal = self.run(true, &|explorer, subject| subject.goal(explorer))?;
        let rates = vec![rate; self.graph.len()];
        ask(&mut Sampler::new(&self.graph, &goal, &rates, self.sampling, &self.work)?)
    }
}

impl Subject {
    /// The goal of an attack.
    fn goal(&self, explorer: &mut Explorer<'_>) -> Step<Goal> {
        let Some((named, mover)) = self.mv else {
            let value = right_value(explorer, self.root)?;
            let beyond = |side| {
                let level = self.lead.need(seen_by(side, value), explorer.graph.tolerance());
                Demand { node: self.root, side, level }
            };
            return Ok(Goal::Any([Side::Max, Side::Min].map(beyond).into()));
        };
        let mut moves = [Vec::new(), Vec::new()];
        for edge in explorer.graph.edges(self.root) {
            moves[usize::from(edge != named)].push(explorer.child(self.root, edge)?);
        }
        Ok(Goal::overtake(explorer.graph, mover, moves, self.lead))
    }
}

fn right_value(explorer: &mut Explorer<'_>, node: Id) -> Step<f64> {
    if explorer.graph.is_averaged() {
        return Ok(Evaluation::new(explorer.graph).value(node));
    }
    explorer.value(node, Reading::Right)
}

impl<G: Game, E> fmt::Debug for Safety<'_, G, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Safety")
            .field("move", &self.mv)
            .field("settings", &self.settings)
            .finish_non_exhaustive()
    }
}
