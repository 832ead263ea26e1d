//! Pruning at chance nodes.

use mimav_core::{Bounds, Evaluator, Game, GameError, Outcome, Side, Value};

use super::algorithm::Algorithm;
use super::alpha_beta::{AlphaBeta, Pruning};
use super::observer::Observer;
use super::traversal::Traversal;
use super::window::Window;
use crate::common::Step;

/// Ballard's Star1: [`AlphaBeta`] that also leaves a chance node, once the
/// outcomes still to come cannot bring the mean into the window.
///
/// It relies on the evaluator's [bounds](Evaluator::bounds): the tighter they are, the more it
/// prunes. They must hold every payoff too, and an outcome that is met outside them is an error.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Star1;

impl<V: Value> Algorithm<V> for Star1 {}

impl Pruning for Star1 {
    #[inline(never)]
    fn chance<G: Game, E: Evaluator<G>, O: Observer<G, E::Value>>(
        walk: &mut Traversal<G, E, O>,
        ply: u32,
        window: Window<E::Value>,
    ) -> Step<E::Value> {
        if !walk.bounds.is_stated() {
            return AlphaBeta::chance(walk, ply, window);
        }
        let moves = walk.possible_outcomes()?;
        let mut mean = PartialMean::new(&moves, window, &walk.bounds);
        while let Some((mv, _)) = moves.get(mean.known) {
            let value = walk.child(mv, ply + 1, |walk| Self::value(walk, ply + 1, mean.next()))?;
            if mean.add(walk, value)? {
                walk.cutoff(ply, mv);
                break;
            }
        }
        walk.average(&mean.terms)
    }
}

/// A chance node's mean while its outcomes come in.
///
/// An outcome's window is found in `f64`, but a cutoff is checked in the value type, so rounding
/// can cost a second search and never the answer.
struct PartialMean<'a, V> {
    window: Window<'a, V>,
    /// Each outcome's weight and value. The first `known` values are exact.
    terms: Vec<(u64, V)>,
    known: usize,
    /// The weighted sum of the known values.
    sum: f64,
    weight_left: u64,
    total_weight: u64,
    /// The next outcome's α and β.
    next: [Option<V>; 2],
}

impl<'a, V: Value> PartialMean<'a, V> {
    fn new<M>(moves: &[(M, u64)], window: Window<'a, V>, bounds: &Bounds<V>) -> Box<Self> {
        let terms = moves.iter().map(|(_, weight)| (*weight, bounds.low().clone())).collect();
        let total_weight = moves.iter().map(|(_, weight)| weight).sum();
        let (known, sum, weight_left, next) = (0, 0.0, total_weight, [None, None]);
        let mut mean =
            Box::new(Self { window, terms, known, sum, weight_left, total_weight, next });
        mean.set_next_window(bounds);
        mean
    }

    fn next(&self) -> Window<'_, V> {
        Window { alpha: self.next[0].as_ref(), beta: self.next[1].as_ref() }
    }

    /// Sets the next outcome's window: the values that keep the mean in the node's window, if the
    /// later outcomes turn out as well as they can for the side in question.
    fn set_next_window(&mut self, bounds: &Bounds<V>) {
        let Some(&(weight, _)) = self.terms.get(self.known) else { return };
        self.next = [Side::Max, Side::Min].map(|side| {
            let needed = self.window.assured(side)?.as_f64() * self.total_weight as f64;
            let later = bounds.best_for(side).as_f64() * (self.weight_left - weight) as f64;
            let end = Some((needed - self.sum - later) / weight as f64).filter(|x| x.is_finite());
            let end = V::nearest(end?);
            let is_always_met = side.prefers(bounds.best_for(side.opponent()), &end);
            (!is_always_met).then(|| bounds.clamp(end))
        });
        if matches!(&self.next, [Some(alpha), Some(beta)] if !beta.exceeds(alpha)) {
            self.next = [None, None];
        }
    }

    /// Takes the result of the next outcome's search, and says whether it cuts the node off. Then
    /// the terms make a bound on the mean.
    fn add<G: Game, E: Evaluator<G, Value = V>, O: Observer<G, V>>(
        &mut self,
        walk: &mut Traversal<G, E, O>,
        value: V,
    ) -> Step<bool> {
        if value.is_plain() && !walk.bounds.contains(&value) {
            return Err(walk.fail(GameError::PayoffOutOfBounds(value.as_f64())));
        }
        let let_down = [Side::Max, Side::Min].map(|side| !self.next().is_improved(side, &value));
        let (weight, counted) = (self.terms[self.known].0, walk.bounds.clamp(value.clone()));
        self.terms[self.known].1 = value;
        match let_down {
            [true, _] => self.is_hopeless(walk, Side::Max),
            [_, true] => self.is_hopeless(walk, Side::Min),
            _ => {
                self.sum += weight as f64 * counted.as_f64();
                self.weight_left -= weight;
                self.known += 1;
                self.set_next_window(&walk.bounds);
                Ok(false)
            }
        }
    }

    /// Whether the mean fails `side` even if it wins all later outcomes. If not, the current
    /// outcome is searched again for its exact value.
    fn is_hopeless<G: Game, E: Evaluator<G, Value = V>, O: Observer<G, V>>(
        &mut self,
        walk: &mut Traversal<G, E, O>,
        side: Side,
    ) -> Step<bool> {
        let win = V::of_outcome(walk.game, Outcome::Win(side), 0, &walk.bounds);
        let win = walk.check(win)?;
        self.terms[self.known + 1..].iter_mut().for_each(|(_, value)| *value = win.clone());
        self.next = [None, None];
        Ok(!self.window.is_improved(side, &walk.average(&self.terms)?))
    }
}
