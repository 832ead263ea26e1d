//! Pruning at chance nodes: which outcome to search next, and with which window.
//!
//! To show that a mean falls short of the window, it is enough to bound each outcome. So each is
//! first probed, as in Ballard's Star2, against its share of what the mean may come to. The last
//! gets all that the others have left, which is the window of Star1. Unlike there, no outcome is
//! left out on the strength of the evaluator's bounds, since a payoff may lie beyond them.

use mimav_core::{Bounds, GameError, Score, Side, Value};

use super::node::{INFINITY, Window};

/// A mean must fall short by this share of its terms, so that rounding never decides a cutoff.
const MARGIN: f64 = 1e-9;

struct Outcome<M> {
    mv: M,
    /// The points that it is expected to have, from Max's view.
    guess: Option<f64>,
    is_exact: bool,
}

/// The outcomes of the chance nodes on the current line, end to end.
pub(super) struct Outcomes<M> {
    outcomes: Vec<Outcome<M>>,
    /// Each outcome's weight, and its value or bound from Max's view.
    terms: Vec<(u64, Score)>,
}

/// The attempt to show that `side` gets no more than it has `assured` elsewhere. All is in its view.
struct Probe {
    side: Side,
    assured: Score,
    /// By how much the weighted bounds and guesses fall short, and the weight that can share that.
    spare: f64,
    weight_left: f64,
}

/// One chance node's part of the [`Outcomes`].
pub(super) struct Mean {
    first: usize,
    /// The current outcome.
    next: usize,
    probe: Option<Probe>,
}

/// What a chance node needs next.
pub(super) enum Need<M> {
    /// The search after this move, with a window from Max's view.
    Search(M, Window),
    /// Nothing, as this bound lies outside its window.
    Cutoff(Score),
    /// Nothing, as this is its value.
    Exact(Score),
}

impl<M: Clone> Outcomes<M> {
    pub(super) fn new() -> Self {
        Self { outcomes: Vec::new(), terms: Vec::new() }
    }

    /// Begins a chance node, to which [`push`](Self::push) adds outcomes.
    pub(super) fn open(&self) -> Mean {
        Mean { first: self.terms.len(), next: self.terms.len(), probe: None }
    }

    /// Adds an outcome, with what the table says of it at any depth.
    #[inline]
    pub(super) fn push(
        &mut self,
        mv: M,
        weight: u64,
        guess: Option<Score>,
        bounds: &Bounds<Score>,
    ) {
        let guess = if weight == 0 { Some(0.0) } else { guess.map(|guess| points(guess, bounds)) };
        self.outcomes.push(Outcome { mv, guess, is_exact: weight == 0 });
        self.terms.push((weight, Score::ZERO));
    }

    pub(super) fn close(&mut self, mean: &Mean) {
        self.outcomes.truncate(mean.first);
        self.terms.truncate(mean.first);
    }

    /// Decides whether to probe for an end of the `window`, which is from Max's view. The cheap
    /// cutoff is the one that the first moves of the `next` player can bring about.
    pub(super) fn plan_probe(&mut self, mean: &mut Mean, window: Window, next: Side) {
        let outcomes = &mut self.outcomes[mean.first..];
        let has_guesses = outcomes.iter().all(|outcome| outcome.guess.is_some());
        let assured = |side| if side == Side::Max { window.alpha } else { -window.beta };
        let mut sides = [next.opponent(), next].into_iter().take(if has_guesses { 2 } else { 1 });
        let Some(side) = sides.find(|&side| assured(side).is_plain()) else { return };

        let (assured, mut spare, mut weight_left) = (assured(side), 0.0, 0.0);
        for (outcome, &(weight, _)) in outcomes.iter_mut().zip(&self.terms[mean.first..]) {
            outcome.guess = outcome.guess.filter(|_| has_guesses);
            let (most, guess) = (assured.as_f64(), side.sign() * outcome.guess.unwrap_or(0.0));
            spare += weight as f64 * (most - guess - MARGIN * (most.abs() + guess.abs()));
            weight_left += weight as f64;
        }
        mean.probe = Some(Probe { side, assured, spare, weight_left });
    }

    /// The next step. It fails if the weights are bad, or a win must be averaged without bounds.
    pub(super) fn need(
        &self,
        mean: &mut Mean,
        bounds: &Bounds<Score>,
    ) -> Result<Need<M>, GameError> {
        let is_open = |outcome: &Outcome<M>| !outcome.is_exact;
        if let Some(skipped) = self.outcomes[mean.next..].iter().position(is_open) {
            mean.next += skipped;
            return Ok(Need::Search(self.outcomes[mean.next].mv.clone(), self.window(mean)));
        }
        let average = Score::average(&self.terms[mean.first..], bounds);
        let has_bounds = self.outcomes[mean.first..].iter().any(is_open);
        match (mean.probe.take().filter(|_| has_bounds), average) {
            (None, value) => value.map(Need::Exact),
            (Some(Probe { side, assured, spare, .. }), Ok(bound))
                if spare >= 0.0 && bound.for_side(side) <= assured =>
            {
                Ok(Need::Cutoff(bound))
            }
            _ => {
                mean.next = mean.first;
                self.need(mean, bounds)
            }
        }
    }

    /// The window of the current outcome: its guess, and its share of what there is to spare.
    fn window(&self, mean: &Mean) -> Window {
        let Some(Probe { side, spare, weight_left, .. }) = mean.probe else { return Window::FULL };
        let most =
            side.sign() * self.outcomes[mean.next].guess.unwrap_or(0.0) + spare / weight_left;
        let Some(alpha) = Score::from_f64(most) else { return Window::FULL };
        let window = Window { alpha, beta: INFINITY };
        if side == Side::Max { window } else { -window }
    }

    /// Takes in what the search of the current outcome, with this window, has found.
    pub(super) fn learn(
        &mut self,
        mean: &mut Mean,
        window: Window,
        found: Score,
        bounds: &Bounds<Score>,
    ) {
        let (outcome, (weight, value)) =
            (&mut self.outcomes[mean.next], &mut self.terms[mean.next]);
        mean.next += 1;
        (outcome.is_exact, *value) = (mean.probe.is_none() || window.contains(found), found);
        let Some(Probe { side, spare, weight_left, .. }) = &mut mean.probe else { return };
        // A loss may hide behind a bound, and it counts as an end of the evaluator's range.
        let loss = *bounds.best_for(side.opponent());
        if !outcome.is_exact && found.is_plain() && side.prefers(&loss, &found) {
            *value = loss;
        }
        let better_than_guessed = points(*value, bounds) - outcome.guess.unwrap_or(0.0);
        *spare -= side.sign() * *weight as f64 * better_than_guessed;
        *weight_left -= *weight as f64;
    }
}

/// What a value counts as in a mean.
fn points(value: Score, bounds: &Bounds<Score>) -> f64 {
    value.winner().map_or(value, |side| *bounds.best_for(side)).as_f64()
}
