//! Learning an evaluator's scale and bias from the estimates that a search has anyway.
//!
//! A sound estimate equals the best, or the mean, of the estimates one move later. So the
//! differences between the two show what the evaluator leaves out, and how far it errs.

use mimav_core::BadSetting;

use super::graph::{Graph, Node, Source};

/// So many positions are enough for a fit.
const MOST_SAMPLES: usize = 400;
/// An earlier calibration counts for at most so many positions, so that it can be outgrown.
const MOST_INHERITED: u32 = 200;
/// A difference counts as at most so many times the median, so that decisive estimates do not rule.
const OUTLIER: f64 = 1.35;
/// No line of moves without estimates is followed further, in case it is a cycle.
const LONGEST_GAP: usize = 8;

/// What a [`Guided`](super::Guided) search has learned of an evaluator in a game.
///
/// A search calibrates itself as it goes, at no cost in evaluations. One that
/// [starts from](super::Guided::calibrated) an earlier calibration spends its first few dozen
/// better. With the `serde` feature it can be stored.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Calibration {
    pub(crate) spread: f64,
    /// What having the turn adds to an estimate: before a choice, and before a move of chance.
    pub(crate) tempo: [f64; 2],
    pub(crate) samples: u32,
}

/// A position's estimate, less the one that its children give.
struct Difference {
    points: f64,
    /// How many times each tempo counts in it.
    tempi: [f64; 2],
}

impl Calibration {
    /// A calibration from its [`spread`](Self::spread) and its [`tempo`](Self::tempo).
    ///
    /// # Errors
    /// If either is not finite, or the spread is not positive.
    pub fn new(spread: f64, tempo: f64) -> Result<Self, BadSetting> {
        Self { spread, tempo: [tempo; 2], samples: MOST_INHERITED }.checked()
    }

    pub(crate) fn checked(self) -> Result<Self, BadSetting> {
        let is_unknown = self == Self::default();
        let holds = is_unknown || self.spread > 0.0 && self.spread <= 1e305;
        BadSetting::unless(holds, "the spread", self.spread, "above 0, and at most 1e305")?;
        for tempo in self.tempo {
            BadSetting::unless(tempo.abs() <= 1e305, "the tempo", tempo, "within ±1e305")?;
        }
        Ok(self)
    }

    /// How much an estimate typically changes with one more move, in points. It is 0 until an
    /// estimate has been seen to change.
    pub fn spread(&self) -> f64 {
        self.spread
    }

    /// What it is worth to be the one who moves, in points, beyond what the evaluator says.
    pub fn tempo(&self) -> f64 {
        self.tempo[0]
    }

    /// What the tempo adds to a node's estimate.
    #[inline]
    pub(super) fn bonus(&self, node: &Node) -> f64 {
        node.actor.sign() * self.tempo[usize::from(node.mover.is_none())]
    }

    /// This calibration, brought up to date with the estimates in a graph.
    pub(super) fn refitted<M: Clone>(&self, graph: &Graph<M>) -> Self {
        let inherited = f64::from(self.samples.min(MOST_INHERITED));
        let stride = 1 + graph.nodes.len() / (4 * MOST_SAMPLES);
        let is_parent = |node: &&Node| node.opened > 0 && node.source == Source::Evaluator;
        let parents = graph.nodes.iter().step_by(stride).filter(is_parent);
        let differences: Vec<_> = parents.filter_map(|node| self.difference(graph, node)).collect();
        let mut sizes: Vec<_> =
            differences.iter().map(|d| d.points.abs()).filter(|size| *size > 0.0).collect();
        if sizes.is_empty() {
            return *self;
        }
        let middle = (sizes.len() - 1) / 2;
        let typical = *sizes.select_nth_unstable_by(middle, f64::total_cmp).1;
        let limit = OUTLIER * typical;

        let mut fit = *self;
        // One step of least squares for each tempo in turn, with outliers cut down.
        for kind in [0, 1, 0, 1] {
            let (mut pull, mut weight) =
                (inherited * (self.tempo[kind] - fit.tempo[kind]), inherited + 1.0);
            for difference in &differences {
                pull -= difference.tempi[kind] * difference.left_by(&fit).clamp(-limit, limit);
                weight += difference.tempi[kind] * difference.tempi[kind];
            }
            fit.tempo[kind] += pull / weight;
        }
        let size = |difference: &Difference| difference.left_by(&fit).abs().min(limit);
        let count = inherited + differences.len() as f64;
        // The typical difference counts as a sample, since a few can be fitted too well.
        let total = inherited * self.spread + typical + differences.iter().map(size).sum::<f64>();
        let spread = (total / (count + 1.0)).max(f64::MIN_POSITIVE);
        Self { spread, samples: count as u32, ..fit }
    }

    fn difference<M: Clone>(&self, graph: &Graph<M>, parent: &Node) -> Option<Difference> {
        let mut difference = Difference::of(parent)?;
        let children = graph.opened(parent).iter().map(|edge| {
            let mut child = &graph[edge.child];
            for _ in 0..LONGEST_GAP {
                match graph.opened(child) {
                    [first, ..] if child.source != Source::Evaluator => child = &graph[first.child],
                    _ => break,
                }
            }
            (edge.weight as f64, Difference::of(child))
        });
        if let Some(side) = parent.mover {
            let worth = |child: &Difference| side.sign() * child.points;
            let children = children.filter_map(|(_, child)| child);
            difference.subtract(&children.max_by(|a, b| worth(a).total_cmp(&worth(b)))?, 1.0);
        } else if parent.has_unopened() {
            return None;
        } else {
            let total: f64 = children.clone().map(|(weight, _)| weight).sum();
            for (weight, child) in children {
                difference.subtract(&child?, weight / total);
            }
        }
        Some(difference)
    }
}

impl Difference {
    /// A node's own estimate, or its payoff.
    fn of(node: &Node) -> Option<Self> {
        let mut tempi = [0.0; 2];
        if node.source != Source::Evaluator {
            let payoff = node.proved.low.points().filter(|_| node.proved.is_exact());
            return payoff.map(|points| Self { points, tempi });
        }
        tempi[usize::from(node.mover.is_none())] = node.actor.sign();
        Some(Self { points: node.estimate, tempi })
    }

    fn subtract(&mut self, other: &Self, share: f64) {
        self.points -= share * other.points;
        self.tempi = [0, 1].map(|kind| self.tempi[kind] - share * other.tempi[kind]);
    }

    /// What a calibration leaves unexplained.
    fn left_by(&self, fit: &Calibration) -> f64 {
        self.points + self.tempi[0] * fit.tempo[0] + self.tempi[1] * fit.tempo[1]
    }
}
