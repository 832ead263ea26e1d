//! The best that spending fuel at once can earn.

use mimav_core::{Scalar, Side};

use super::stage::Stage;
use super::worth::Worth;
use crate::process::{Model, Pick};

/// The offers of a stage, and the stage with one unit less.
pub(super) type Offers<'a, S> = Option<(&'a [Offer<S>], &'a Stage<S>)>;

/// A way to spend, and its worth if the best is done afterwards.
#[derive(Clone, Debug)]
pub(super) struct Offer<S> {
    pub(super) worth: Worth<S>,
    pub(super) pick: Pick,
}

impl<S: Scalar> Offer<S> {
    /// The offer at a node, unless the policy with one unit less does as well there without spending.
    pub(super) fn if_useful(
        &self,
        model: &Model<S>,
        node: usize,
        previous: &Stage<S>,
    ) -> Option<&Self> {
        let (before, pick) = (previous.worth(node), previous.picks[node]);
        let is_useful = self.worth.clearly_exceeds(&before)
            || pick == Pick::Nothing
            || model.price_of(pick) > 0;
        (is_useful && self.worth != Worth::MinusInfinity).then_some(self)
    }

    pub(super) fn same_as(&self, other: &Self) -> bool {
        self.pick == other.pick
            && match (&self.worth, &other.worth) {
                (Worth::Finite(a), Worth::Finite(b)) => a.equals(b),
                (a, b) => a == b,
            }
    }
}

/// The best offer at each node. `after` gives the stage that is left once a price is paid, if that
/// can be afforded.
///
/// Of equal offers, that of the `previous` level stays. So fuel that adds nothing does not change
/// the policy, and is not burnt on going round in circles.
pub(super) fn offers<'a, S: Scalar>(
    model: &Model<S>,
    previous: &Stage<S>,
    after: impl Fn(u32) -> Option<&'a Stage<S>>,
) -> Vec<Offer<S>> {
    let best_at = |node: usize| {
        let mut best = Offer { worth: Worth::MinusInfinity, pick: Pick::Nothing };
        let mut consider = |worth: Worth<S>, pick| {
            let is_known = pick == previous.picks[node];
            if worth.clearly_exceeds(&best.worth) || is_known && !best.worth.clearly_exceeds(&worth)
            {
                best = Offer { worth, pick };
            }
        };
        for row in model.rows.targets(node) {
            let price = model.moves.price(row);
            if let Some(stage) = (price > 0).then(|| after(price)).flatten() {
                consider(worth(model, model.moves.outcomes(row), stage), Pick::Row(row as u32));
            }
        }
        for (target, reward) in model.forceable(node) {
            let sure = [(target, &S::one(), reward)];
            consider(worth(model, sure.into_iter(), previous), Pick::Force(target as u32));
        }
        best
    };
    (0..model.len()).map(best_at).collect()
}

/// Σ p (r + D·V). As in the graph layer, a risk of endless losses outweighs endless gains.
#[inline]
fn worth<'a, S: Scalar>(
    model: &Model<S>,
    outcomes: impl Iterator<Item = (usize, &'a S, S)>,
    stage: &Stage<S>,
) -> Worth<S> {
    let (mut sum, mut gains) = (S::zero(), false);
    for (target, probability, mut total) in outcomes {
        match stage.side(target) {
            Some(Side::Min) => return Worth::MinusInfinity,
            Some(Side::Max) => gains = true,
            None => {
                total.add_product(&model.discount, &stage.values[target]);
                sum.add_product(probability, &total);
            }
        }
    }
    if gains { Worth::Infinity } else { Worth::Finite(sum) }
}
