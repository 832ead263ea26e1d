//! A lower bound on a circuit, which is the one form that all attacks and proofs work on.
//!
//! An upper bound becomes a lower one when the circuit is mirrored: MAX and MIN swap, and points
//! are measured from the top of the range. A decision is a bound too. The best of the truly best
//! moves beats the best of the others just if it, plus the mirror image of that rival, exceeds the
//! range.

use dashu_int::IBig;
use mimav_core::Side;
use mimav_core::work::Meter;
use mimav_tree::{ChangeProfile, NodeId};

use crate::circuit::{Circuit, Decision, Gate, Gates, Leaf, Op, Wiring};
use crate::count::IMPOSSIBLE;
use crate::error::Result;
use crate::model::Threshold;

type Profile = ChangeProfile<IBig>;

/// A table of profiles holds its memory, so its steps count this many times.
const KEPT_STEP: usize = 4;

pub(super) struct Bound {
    gates: Vec<Gate>,
    /// For each class of the circuit, its worth for Max and then that for Min.
    worths: Vec<Worth>,
    /// The bound holds while the top gate is at least this.
    pub(super) need: IBig,
    pub(super) step: usize,
}

/// A leaf's point, measured from the defender's worst end of the range.
struct Worth {
    worth: IBig,
    /// The least worth that an error can leave.
    least: IBig,
}

impl Bound {
    /// That the value lies on the defender's side of a threshold.
    pub(super) fn at_threshold<S>(
        circuit: &Circuit,
        threshold: &Threshold<S>,
        defender: Side,
    ) -> Self {
        let first_above = circuit.first_above(threshold);
        let need =
            if defender == Side::Max { first_above } else { &circuit.span - first_above + 1 };
        Self::new(circuit, seen_by(defender, circuit.whole()).collect(), need)
    }

    /// That a best move beats every worse one, or a named move stays within its margin; `None` if
    /// there is no other move.
    pub(super) fn decision(decision: &Decision) -> Option<Self> {
        Self::lead(decision, true, decision.margin.as_ref().map_or(IBig::ONE, |margin| -margin))
    }

    /// That some move beats a named one by more than its margin; `None` if no move is named, or
    /// there is no other.
    pub(super) fn against_named(decision: &Decision) -> Option<Self> {
        Self::lead(decision, false, decision.margin.as_ref()? + 1)
    }

    /// That the best of the moves whose mark is `marked` leads the others by so many points.
    fn lead(decision: &Decision, marked: bool, points: IBig) -> Option<Self> {
        let Decision { mover, circuit, is_best, .. } = decision;
        let mut wiring = Wiring::default();
        for (best, defender, chooser) in
            [(marked, *mover, Side::Max), (!marked, mover.opponent(), Side::Min)]
        {
            let mut count = 0;
            for (gates, _) in circuit.subtrees().zip(is_best).filter(|(_, is)| **is == best) {
                wiring.push(seen_by(defender, gates));
                count += 1;
                wiring.child_done(Op::Choice(chooser), count);
            }
            wiring.node_done(Op::Choice(chooser), (count > 0).then_some(count)?);
        }
        wiring.join(Op::Sum);
        Some(Self::new(circuit, wiring.gates, &circuit.span + points))
    }

    fn new(circuit: &Circuit, gates: Vec<Gate>, need: IBig) -> Self {
        let worths = circuit.classes.iter().flat_map(|class| {
            let (truth, span) = (&class.truth, &class.span);
            let lowest = class.wrong.first().map_or(truth, |wrong| truth.min(&wrong.0));
            let highest = class.wrong.last().map_or(truth, |wrong| truth.max(&wrong.0));
            let for_max = Worth { worth: truth.clone(), least: lowest.clone() };
            [for_max, Worth { worth: span - truth, least: span - highest }]
        });
        Self { gates, worths: worths.collect(), need, step: circuit.step() }
    }

    /// The same bound if every leaf could lose all its worth, as it does when a proof leaves it out.
    pub(super) fn with_removable_leaves(mut self) -> Self {
        self.worths.iter_mut().for_each(|worth| worth.least = IBig::ZERO);
        self
    }

    pub(super) fn gates(&self) -> Gates<'_> {
        Gates(&self.gates)
    }

    pub(super) fn worth(&self, leaf: &Leaf) -> &IBig {
        &self.worths[leaf.class as usize].worth
    }

    /// The fewest changes that break the bound. Profiles are kept only up to a number of changes
    /// that grows until it suffices, so the time is the leaves times the answer.
    pub(super) fn cost(&self, meter: &Meter) -> Result<u32> {
        let least = self.gates().point(|leaf| self.worths[leaf.class as usize].least.clone());
        if least >= self.need {
            return Ok(IMPOSSIBLE);
        }
        let mut most = 4;
        loop {
            let join = |op, a, b| self.join(op, &a, &b, most, meter, 1);
            let profile = self.gates().fold(|leaf| Ok(self.profile(leaf)), join)?;
            if let Some(cost) = profile.changes_to_pass(&self.need) {
                return Ok(cost);
            }
            most = most.saturating_mul(4);
        }
    }

    /// The leaves of a cheapest attack, which takes `cost` changes, each with the side that it is
    /// changed in favour of.
    pub(super) fn attack(&self, cost: u32, meter: &Meter) -> Result<Vec<(NodeId, Side)>> {
        let join = |op, a: &_, b: &_| self.join(op, a, b, cost, meter, KEPT_STEP);
        let profiles = self.gates().table(|leaf| Ok(self.profile(leaf)), join)?;
        let price = |at: usize, target: &IBig| profiles[at].changes_to_reach(target);
        let split = |op, target: IBig, [a, b]: [usize; 2]| match op {
            Op::Choice(Side::Max) => [Some(target.clone()), Some(target)],
            Op::Choice(Side::Min) => {
                let [first, second] = [a, b].map(|at| price(at, &target).unwrap_or(IMPOSSIBLE));
                if first <= second { [Some(target), None] } else { [None, Some(target)] }
            }
            Op::Sum => {
                let splits = profiles[a].steps().iter().filter_map(|(changes, point)| {
                    let remainder = &target - point;
                    Some((changes + price(b, &remainder)?, point, remainder))
                });
                let cheapest = splits.min_by_key(|split| split.0);
                cheapest.map_or([None, None], |(_, point, remainder)| {
                    [Some(point.clone()), Some(remainder)]
                })
            }
        };
        let mut changes = Vec::new();
        self.gates().descend(&self.need - 1, split, |leaf, _, target| {
            if *self.worth(leaf) > target {
                changes.push((leaf.node, if leaf.class % 2 == 0 { Side::Min } else { Side::Max }));
            }
        });
        Ok(changes)
    }

    /// The leaves without any one of which the bound cannot be proved.
    pub(super) fn essential_leaves(&self) -> Vec<NodeId> {
        let points = self.gates().points(|leaf| self.worth(leaf).clone());
        let split = |op, need: IBig, [a, b]: [usize; 2]| {
            [&points[b], &points[a]].map(|other| match op {
                Op::Choice(Side::Max) => (*other < need).then(|| need.clone()),
                Op::Choice(Side::Min) => Some(need.clone()),
                Op::Sum => (*other < need).then(|| &need - other),
            })
        };
        let mut leaves = Vec::new();
        if IBig::ZERO < self.need && self.need <= points[self.gates().top()] {
            // The child that falls short of a need gets none, as its sibling meets it.
            self.gates().descend(self.need.clone(), split, |leaf, _, _| leaves.push(leaf.node));
        }
        leaves
    }

    /// Whether the bound holds when no leaf errs.
    pub(super) fn holds(&self) -> bool {
        self.gates().point(|leaf| self.worth(leaf).clone()) >= self.need
    }

    fn profile(&self, leaf: &Leaf) -> Profile {
        let Worth { worth, least } = &self.worths[leaf.class as usize];
        Profile::leaf(Side::Min, worth.clone(), least.clone())
    }

    fn join(
        &self,
        op: Op,
        a: &Profile,
        b: &Profile,
        most: u32,
        meter: &Meter,
        kept: usize,
    ) -> Result<Profile> {
        let [here, there] = [a, b].map(|profile| profile.steps().len());
        let joined = match op {
            Op::Choice(mover) => a.choice(mover, b, most),
            Op::Sum => {
                // Adding two points is quicker than the steps of a probability.
                let reach = |profile: &Profile| profile.steps()[profile.steps().len() - 1].0;
                let slots = most.min(reach(a) + reach(b)) as usize;
                meter.spend(((here.saturating_mul(there) + slots) / 4 * self.step) as u64)?;
                a.combine(b, most, |a, b| a + b)
            }
        };
        meter.spend(((here + there) * kept * self.step / 2) as u64)?;
        Ok(joined)
    }
}

/// The gates as the defender sees them: as Max, with the index of each leaf's worth.
fn seen_by(defender: Side, gates: Gates<'_>) -> impl Iterator<Item = Gate> {
    let mirrored = defender == Side::Min;
    gates.0.iter().map(move |gate| match *gate {
        Gate::Leaf(leaf) => {
            Gate::Leaf(Leaf { class: 2 * leaf.class + u32::from(mirrored), ..leaf })
        }
        Gate::Join { op: Op::Choice(mover), back } if mirrored => {
            Gate::Join { op: Op::Choice(mover.opponent()), back }
        }
        join => join,
    })
}
