//! Does deeper search decide better?

use derive_where::derive_where;
use mimav_core::{Evaluator, Game, Score, Side, Value};

use super::depth_result::{DepthResult, EXPERIMENT};
use super::layout::Layout;
use super::lookahead::{Lookahead, lookahead_methods};
use super::tally::{Observation, Tally, check_depths, sorted_depths};
use crate::trials::{Plan, plan_methods};
use crate::truth::each_move;
use crate::{BoxError, LabError, Positions};

/// Measures the quality of decisions and the error of values at each depth, against true values.
///
/// A trial is one position whose moves differ in true value; others are drawn again. Every depth
/// decides on the same positions, which makes the comparisons between depths sharp. By default it
/// runs 1,000 trials of minimax at depths 1 to 4, or one for each of
/// [all](Positions::all_of) positions.
///
/// ```
/// use mimav_lab::synthetic::{Model, WinCount};
/// use mimav_lab::{DepthStudy, Positions};
/// use mimav_search::textbook::Product;
///
/// let study = DepthStudy::new(&Positions::from_model(&Model::p_game(2, 8)?), WinCount);
/// let (minimax, product) = (study.run()?, study.rule(Product).run()?);
/// assert!(product.quality(4).unwrap().value > minimax.quality(4).unwrap().value);
/// # Ok::<(), mimav_lab::LabError>(())
/// ```
#[must_use]
#[derive_where(Clone, Debug)]
pub struct DepthStudy<G, E: Evaluator<G>> {
    positions: Positions<G>,
    lookahead: Lookahead<G, E>,
    depths: Vec<u32>,
    plan: Plan,
}

impl<G: Game, E: Evaluator<G> + Send + Sync> DepthStudy<G, E> {
    /// A study of this evaluator on these positions.
    pub fn new(positions: &Positions<G>, evaluator: E) -> Self {
        let (plan, positions) = (positions.plan(), positions.clone());

        Self { positions, lookahead: Lookahead::new(evaluator), depths: vec![1, 2, 3, 4], plan }
    }

    /// Compares these depths: at most 128 of them, from 1 to 1,000 plies.
    pub fn depths(self, depths: impl IntoIterator<Item = u32>) -> Self {
        Self { depths: sorted_depths(depths), ..self }
    }

    lookahead_methods!();
    plan_methods!();

    /// Runs the trials.
    ///
    /// # Errors
    /// If a setting is out of range, a search or the solver fails, or 10,000 positions in a row
    /// offer nothing to decide.
    pub fn run(&self) -> Result<DepthResult, LabError> {
        let settings = self.lookahead.settings(&self.positions, check_depths(&self.depths)?)?;
        let has_chance = self.positions.have_chance();
        let tally = Tally::new(&self.depths, Layout(self.depths.len()).fixed());
        let trial = |ticket| self.trial(ticket, has_chance);
        tally.collect(&self.plan, settings.with("experiment", EXPERIMENT), &trial).map(DepthResult)
    }

    fn trial(&self, ticket: u64, has_chance: bool) -> Result<Vec<Observation>, BoxError> {
        let solve = |game: &mut G| self.positions.truth.value(game, self.lookahead.bounds);
        let slack = 2.0 * self.positions.truth.error(self.lookahead.bounds)?;
        let found =
            self.positions.examine(ticket, "has moves that differ in true value", |mut game| {
                let Some(side) = game.turn().side() else { return Ok(None) };
                let truths = each_move(&mut game, solve)?;
                let is_best = best_moves(side, &truths, has_chance, slack);
                Ok(is_best.contains(&false).then_some((game, side, truths, is_best)))
            })?;
        let Some((mut game, side, truths, is_best)) = found else { return Ok(Vec::new()) };

        let layout = Layout(self.depths.len());
        let (mut seen, mut qualities) = (Vec::with_capacity(layout.fixed()), Vec::new());
        for (index, depth) in self.depths.iter().enumerate() {
            let values = each_move(&mut game, |game| self.lookahead.value(game, depth - 1))?;
            // A back-up rule of the user's may do arithmetic too.
            let is_chosen =
                best_moves(side, &values, has_chance || self.lookahead.search.is_some(), 0.0);
            let chosen = is_best.iter().zip(is_chosen).filter(|(_, is_chosen)| *is_chosen);
            let quality = chosen.clone().filter(|(is_best, _)| **is_best).count() as f64
                / chosen.count() as f64;
            seen.push((layout.quality(index), quality));
            seen.extend(self.error(index, &values, &truths));
            for (shallower, earlier) in qualities.iter().enumerate() {
                seen.push((layout.gain(shallower, index), (1.0 + quality - earlier) / 2.0));
            }
            qualities.push(quality);
        }
        Ok(seen)
    }

    /// The mean distance between the moves' values and their true ones, if it has a meaning.
    fn error(&self, index: usize, values: &[E::Value], truths: &[Score]) -> Option<Observation> {
        let (layout, bounds) = (Layout(self.depths.len()), self.lookahead.bounds);
        let mut error = 0.0;
        for (value, truth) in values.iter().zip(truths) {
            let [value, truth] = [self.lookahead.points(value), self.lookahead.points(truth)];
            // Only stated bounds say how far a win lies from any other value.
            let has_win = value.abs().max(truth.abs()) >= Score::MAX_POINTS;
            if has_win && value != truth && !bounds.is_stated() {
                return None;
            }
            // Halved, here and below, so that the widest bounds do not overflow.
            error += (value / 2.0 - truth / 2.0).abs() / values.len() as f64;
        }
        Some(match bounds.high() / 2.0 - bounds.low() / 2.0 {
            _ if !bounds.is_stated() => layout.error_in_points(index, 2.0 * error),
            0.0 => (layout.error(index), 0.0),
            range => (layout.error(index), error / range),
        })
    }
}

/// Which of the values are the best for `side`. If they `are_rounded`, a near tie is a tie, so
/// that the unit of the payoffs cannot decide. So is a difference within the `slack`.
fn best_moves<V: Value>(side: Side, values: &[V], are_rounded: bool, slack: f64) -> Vec<bool> {
    let best =
        values.iter().reduce(|best, value| if side.prefers(value, best) { value } else { best });
    let ties = |value: &V, best: &V| {
        value == best
            || are_rounded && value.is_within_rounding(best)
            || (value.as_f64() - best.as_f64()).abs() < slack
    };
    values.iter().map(|value| best.is_some_and(|best| ties(value, best))).collect()
}
