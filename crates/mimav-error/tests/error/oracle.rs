//! Small random models with every error pattern written out.

use mimav_error::{Analysis, Event};
use mimav_tree::num_rational::Ratio;
use mimav_tree::{Bounds, Kind, NodeId, RandomTree, Rational, SeededRng, Side, Tree, ratio};
use proptest::test_runner::{Config, RngSeed};

/// Fractions that are quick, and long enough for these trees.
pub(crate) type Small = Ratio<i64>;

pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

pub(crate) fn small(number: &Rational) -> Small {
    Small::new(number.numer().try_into().unwrap(), number.denom().try_into().unwrap())
}

pub(crate) fn big(number: Small) -> Rational {
    ratio(*number.numer(), *number.denom())
}

/// One way to read all the leaves.
pub(crate) struct Pattern {
    /// Whether each leaf is wrong. A leaf that cannot err has both entries, with the same value.
    pub(crate) wrong: Vec<bool>,
    /// The chance of these values, given which leaves are wrong.
    share: Small,
    pub(crate) value: Small,
    moves: Vec<Small>,
}

pub(crate) struct World {
    pub(crate) tree: Tree<Rational>,
    pub(crate) range: [Small; 2],
    pub(crate) truths: Vec<Small>,
    /// For each leaf, wrong values with their weights; `None` for the default model.
    laws: Option<Vec<Vec<(Small, Small)>>>,
    pub(crate) patterns: Vec<Pattern>,
    weights: Vec<Vec<Small>>,
    true_moves: Vec<Small>,
}

impl World {
    pub(crate) fn new(seed: u64) -> Self {
        let mut world = Self::without_patterns(seed, 6);
        let mut partial = vec![(Vec::new(), Vec::new(), Small::ONE)];
        for (leaf, truth) in world.truths.iter().enumerate() {
            let wrong = world.wrong_values(leaf);
            let total: Small = wrong.iter().map(|outcome| outcome.1).sum();
            let mut readings = vec![(*truth, false, Small::ONE)];
            readings.extend(wrong.iter().map(|(value, weight)| (*value, true, weight / total)));
            readings.extend(wrong.is_empty().then_some((*truth, true, Small::ONE)));
            let extend = |(values, wrong, share): &(Vec<Small>, Vec<bool>, Small)| {
                let with = |&(value, is_wrong, part): &(Small, bool, Small)| {
                    (
                        [values, &[value][..]].concat(),
                        [wrong, &[is_wrong][..]].concat(),
                        share * part,
                    )
                };
                readings.iter().map(with).collect::<Vec<_>>()
            };
            partial = partial.iter().flat_map(extend).collect();
        }
        let pattern = |(values, wrong, share): (Vec<_>, _, _)| Pattern {
            wrong,
            share,
            value: world.value(NodeId::ROOT, &values),
            moves: world.moves(&values),
        };
        world.patterns = partial.into_iter().map(pattern).collect();
        world
    }

    pub(crate) fn without_patterns(seed: u64, most_leaves: usize) -> Self {
        let rng = &mut SeededRng::new(seed);
        let recipe = RandomTree::new(3).branching(1..=4).early_leaves(0.4).weighted().mixed_turns();
        let recipe =
            recipe.chance([0.0, 0.4][rng.below(2) as usize]).leaf_values(2 + rng.below(4) as u32);
        let mut trees =
            std::iter::repeat_with(|| recipe.generate::<Rational>(rng.below(u64::MAX)).unwrap());
        let tree = trees
            .find(|tree| (most_leaves / 2..=most_leaves).contains(&tree.leaf_count()))
            .unwrap();
        let (low, width) = [(0, 1), (-2, 3)][rng.below(2) as usize];
        let stretch = |unit: Small| unit * width + low;
        let tree = tree.map_leaves(|_, value| big(stretch(small(value)))).unwrap();
        let mut law = || {
            let outcomes = 0..rng.below(4);
            let outcome = |_| {
                (stretch(Small::new(rng.below(5) as i64, 4)), Small::new(rng.below(4) as i64, 2))
            };
            outcomes.map(outcome).collect()
        };
        let laws = seed.is_multiple_of(2).then(|| tree.leaves().map(|_| law()).collect());
        let mut world = Self {
            range: [Small::ZERO, Small::ONE].map(stretch),
            truths: tree.leaf_values().iter().map(small).collect(),
            weights: tree
                .nodes()
                .map(|node| tree.weights(node).iter().map(small).collect())
                .collect(),
            tree,
            laws,
            patterns: Vec::new(),
            true_moves: Vec::new(),
        };
        world.true_moves = world.moves(&world.truths);
        world
    }

    pub(crate) fn analysis(&self) -> Analysis<'_, Rational> {
        let range = Bounds::new(big(self.range[0]), big(self.range[1])).unwrap();
        let analysis = Analysis::within(&self.tree, range).unwrap();
        let Some(laws) = &self.laws else { return analysis };
        let law =
            |leaf, _: &_| laws[self.index(leaf)].iter().map(|&(value, w)| (big(value), big(w)));
        analysis.wrong_values_by(law).unwrap()
    }

    pub(crate) fn has_default_model(&self) -> bool {
        self.laws.is_none()
    }

    pub(crate) fn index(&self, leaf: NodeId) -> usize {
        self.tree.leaf_index(leaf).unwrap()
    }

    pub(crate) fn wrong_values(&self, leaf: usize) -> Vec<(Small, Small)> {
        let default = || self.range.map(|end| (end, Small::ONE)).to_vec();
        let mut listed = self.laws.as_ref().map_or_else(default, |laws| laws[leaf].clone());
        listed.retain(|&(value, weight)| value != self.truths[leaf] && weight > Small::ZERO);
        listed
    }

    pub(crate) fn value(&self, node: NodeId, leaves: &[Small]) -> Small {
        let children = self.tree.children(node).map(|child| self.value(child, leaves));
        match self.tree.kind(node) {
            Kind::Leaf => leaves[self.index(node)],
            Kind::Max => children.max().unwrap(),
            Kind::Min => children.min().unwrap(),
            Kind::Avg => children.zip(&self.weights[node.index()]).map(|(v, w)| v * w).sum(),
        }
    }

    /// The values of the moves, as their player sees them.
    pub(crate) fn moves(&self, leaves: &[Small]) -> Vec<Small> {
        let sign = if self.mover() == Some(Side::Min) { -1 } else { 1 };
        self.tree.children(NodeId::ROOT).map(|child| self.value(child, leaves) * sign).collect()
    }

    pub(crate) fn mover(&self) -> Option<Side> {
        self.tree.kind(NodeId::ROOT).side()
    }

    pub(crate) fn is_best(&self, index: usize) -> bool {
        self.true_moves.iter().max() == Some(&self.true_moves[index])
    }

    /// Events at and around the true value, at the ends of the range, and beyond them.
    pub(crate) fn events(&self) -> Vec<Event<Rational>> {
        let ([low, high], truth) = (self.range, self.value(NodeId::ROOT, &self.truths));
        let at = |eighths| big(low + (high - low) * Small::new(eighths, 8));
        let mut events = vec![Event::Correct, Event::Equal(at(4)), Event::Equal(at(2))];
        events.extend([(1, 3), (5, 6), (0, 4), (3, 9)].map(|(a, b)| Event::Between(at(a), at(b))));
        for threshold in [at(0), at(1), at(4), at(6), at(8), at(9), big(truth)] {
            events.extend([Event::AtLeast(threshold.clone()), Event::AtMost(threshold)]);
        }
        events.extend(self.mover().map(|_| Event::BestMove));
        events
    }

    /// The chance that the event holds, given the value and the moves. Ties are split.
    pub(crate) fn judge(&self, event: &Event<Rational>) -> impl Fn(Small, &[Small]) -> Small {
        let (far, truth) = (Small::from(99), self.value(NodeId::ROOT, &self.truths));
        let window = match event {
            Event::Correct => Some(truth..=truth),
            Event::Equal(at) => Some(small(at)..=small(at)),
            Event::AtLeast(from) => Some(small(from)..=far),
            Event::AtMost(to) => Some(-far..=small(to)),
            Event::Between(from, to) => Some(small(from)..=small(to)),
            _ => None,
        };
        move |value, moves| match &window {
            Some(window) => i64::from(window.contains(&value)).into(),
            None => {
                let tied =
                    || (0..moves.len()).filter(|&index| moves.iter().max() == Some(&moves[index]));
                Small::new(
                    tied().filter(|&index| self.is_best(index)).count() as i64,
                    tied().count() as i64,
                )
            }
        }
    }

    /// Each pattern with the chance that the event holds in it.
    pub(crate) fn verdicts(
        &self,
        event: &Event<Rational>,
    ) -> impl Iterator<Item = (&Pattern, Small)> {
        let judge = self.judge(event);
        self.patterns.iter().map(move |pattern| (pattern, judge(pattern.value, &pattern.moves)))
    }

    /// The mean of a score for each pattern, as a function of the leaves' error rates.
    pub(crate) fn mean<'a>(
        &self,
        scores: impl Iterator<Item = (&'a Pattern, Small)>,
    ) -> impl Fn(&[Small]) -> Rational {
        let mut by_set = vec![Small::ZERO; 1 << self.truths.len()];
        for (pattern, score) in scores.filter(|(_, score)| *score != Small::ZERO) {
            let set = pattern.wrong.iter().fold(0, |set, &wrong| 2 * set + usize::from(wrong));
            by_set[set] += score * pattern.share;
        }
        move |rates| {
            let settle = |sums: Vec<Small>, rate: &Small| {
                sums.chunks(2).map(|pair| pair[0] + (pair[1] - pair[0]) * rate).collect()
            };
            big(rates.iter().rev().fold(by_set.clone(), settle)[0])
        }
    }
}
