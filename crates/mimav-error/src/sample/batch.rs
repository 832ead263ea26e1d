//! Scoring many trials at once.

use mimav_tree::Kind;

use crate::graph::{Change, Evaluation, Goal};

/// The trials that one pass over the graph carries, side by side in vector registers.
pub(super) const LANES: usize = 16;

/// Under AVG nodes an error moves nearly all values above it. If a trial then touches much of the
/// graph, one pass over all of it for several trials is quicker than following each error.
pub(super) struct Batch<'a, 'g> {
    values: &'a mut Evaluation<'g>,
    goal: &'a Goal,
    /// By node; empty until passes are seen to pay.
    lanes: Vec<[f64; LANES]>,
    /// The work so far, for the caller to take.
    pub(super) ticks: usize,
}

impl<'a, 'g> Batch<'a, 'g> {
    pub(super) fn new(values: &'a mut Evaluation<'g>, goal: &'a Goal) -> Self {
        Self { values, goal, lanes: Vec::new(), ticks: 0 }
    }

    /// How far each of up to [`LANES`] trials reaches the goal.
    pub(super) fn scores(&mut self, trials: &[Vec<Change>]) -> [f64; LANES] {
        let graph = self.values.graph;
        let per_pass = graph.edge_count() + graph.len();
        let mut scores = [0.0; LANES];
        if self.lanes.is_empty() {
            let before = self.ticks;
            for (score, changes) in scores.iter_mut().zip(trials) {
                self.ticks += self.values.read(changes);
                *score = self.values.score(self.goal);
            }
            if self.ticks - before > 2 * per_pass {
                self.lanes =
                    (0..graph.len() as u32).map(|node| [graph.level(node); LANES]).collect();
            }
            return scores;
        }
        for (lane, changes) in trials.iter().enumerate() {
            changes.iter().for_each(|&(leaf, level)| self.lanes[leaf as usize][lane] = level);
        }
        self.pass();
        self.ticks += per_pass;
        for (lane, changes) in trials.iter().enumerate() {
            scores[lane] = self.goal.score(graph, |node| self.lanes[node as usize][lane]);
            changes
                .iter()
                .for_each(|&(leaf, _)| self.lanes[leaf as usize][lane] = graph.level(leaf));
        }
        scores
    }

    fn pass(&mut self) {
        let graph = self.values.graph;
        for &node in self.values.order() {
            let children = graph.children(node).iter().map(|&child| &self.lanes[child as usize]);
            self.lanes[node as usize] = match graph.kind(node) {
                Kind::Leaf => continue,
                Kind::Max => children.fold([f64::NEG_INFINITY; LANES], |a, b| {
                    zipped(a, b, |a, b| if b > a { b } else { a })
                }),
                Kind::Min => children.fold([f64::INFINITY; LANES], |a, b| {
                    zipped(a, b, |a, b| if b < a { b } else { a })
                }),
                Kind::Avg => {
                    children.zip(graph.weights(node)).fold([0.0; LANES], |sum, (child, weight)| {
                        zipped(sum, child, |sum, value| sum + value * weight)
                    })
                }
            };
        }
    }
}

#[inline(always)]
fn zipped(mut a: [f64; LANES], b: &[f64; LANES], join: impl Fn(f64, f64) -> f64) -> [f64; LANES] {
    for lane in 0..LANES {
        a[lane] = join(a[lane], b[lane]);
    }
    a
}
