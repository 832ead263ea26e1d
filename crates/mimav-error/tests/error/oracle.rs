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
    pub(crate) share: Small,
    pub(crate) value: Small,
    moves: Vec<Small>,
}

pub(crate) struct World {
    pub(crate) tree: Tree<Rational>,
    pub(crate) range: [Small; 2],
    /// For each leaf, the number of its position. All other lists are by position.
    positions: Vec<usize>,
    pub(crate) truths: Vec<Small>,
    /// For each leaf, wrong values with their weights; `None` for the default model.
    laws: Option<Vec<Vec<(Small, Small)>>>,
    pub(crate) patterns: Vec<Pattern>,
    weights: Vec<Vec<Small>>,
    true_moves: Vec<Small>,
}

impl World {
    /// A tree, which for one seed in five has shared leaves.
    pub(crate) fn new(seed: u64) -> Self {
        if seed.is_multiple_of(5) {
            Self::shared(seed, 9, 3)
        } else {
            Self::without_patterns(seed, 6)
        }
        .with_patterns()
    }

    pub(crate) fn with_patterns(self) -> Self {
        let mut world = self;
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
        Self::shared(seed, most_leaves, most_leaves)
    }

    /// A tree whose leaves are copies of up to so many positions.
    pub(crate) fn shared(seed: u64, most_leaves: usize, most_positions: usize) -> Self {
        let rng = &mut SeededRng::new(seed);
        let recipe = RandomTree::new(3 + u32::from(most_leaves > 16))
            .branching(1..=4)
            .early_leaves(0.4)
            .weighted()
            .mixed_turns();
        let recipe =
            recipe.chance([0.0, 0.4][rng.below(2) as usize]).leaf_values(2 + rng.below(4) as u32);
        let mut trees =
            std::iter::repeat_with(|| recipe.generate::<Rational>(rng.below(u64::MAX)).unwrap());
        let tree = trees
            .find(|tree| (most_leaves / 2..=most_leaves).contains(&tree.leaf_count()))
            .unwrap();
        let (low, width) = [(0, 1), (-2, 3)][rng.below(2) as usize];
        let stretch = |unit: Small| unit * width + low;
        let count = most_positions.min(tree.leaf_count());
        let mut positions: Vec<_> = (0..tree.leaf_count()).map(|leaf| leaf % count).collect();
        if count < positions.len() {
            rng.shuffle(&mut positions);
        }
        let truths: Vec<_> =
            tree.leaf_values()[..count].iter().map(|value| stretch(small(value))).collect();
        let tree = tree
            .map_leaves(|leaf, _| big(truths[positions[tree.leaf_index(leaf).unwrap()]]))
            .unwrap();
        let mut law = || {
            let outcomes = 0..rng.below(4);
            let outcome = |_| {
                (stretch(Small::new(rng.below(5) as i64, 4)), Small::new(rng.below(4) as i64, 2))
            };
            outcomes.map(outcome).collect()
        };
        let laws = seed.is_multiple_of(2).then(|| truths.iter().map(|_| law()).collect());
        let mut world = Self {
            range: [Small::ZERO, Small::ONE].map(stretch),
            positions,
            truths,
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
        let analysis = analysis.shared_by(|leaf| Some(self.index(leaf))).unwrap();
        let Some(laws) = &self.laws else { return analysis };
        let law =
            |leaf, _: &_| laws[self.index(leaf)].iter().map(|&(value, w)| (big(value), big(w)));
        analysis.wrong_values_by(law).unwrap()
    }

    pub(crate) fn has_default_model(&self) -> bool {
        self.laws.is_none()
    }

    pub(crate) fn has_copies(&self) -> bool {
        self.truths.len() < self.positions.len()
    }

    /// The position of a leaf.
    pub(crate) fn index(&self, leaf: NodeId) -> usize {
        self.positions[self.tree.leaf_index(leaf).unwrap()]
    }

    /// The first copy of each position, from left to right.
    pub(crate) fn leaves(&self) -> impl Iterator<Item = NodeId> {
        let mut seen = vec![false; self.truths.len()];
        self.tree
            .leaves()
            .filter(move |&leaf| !std::mem::replace(&mut seen[self.index(leaf)], true))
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

    /// Whether a move must stay good for an event about the decision.
    pub(crate) fn is_chosen(&self, event: &Event<Rational>, index: usize) -> bool {
        match event {
            Event::Move(child) | Event::MoveWithin(child, _) => {
                self.tree.children(NodeId::ROOT).nth(index) == Some(*child)
            }
            _ => self.is_best(index),
        }
    }

    fn is_best(&self, index: usize) -> bool {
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
        if self.mover().is_some() {
            let moves: Vec<_> = self.tree.children(NodeId::ROOT).collect();
            let within = |index: usize, eighths| {
                Event::MoveWithin(moves[index], big((high - low) * Small::new(eighths, 8)))
            };
            events.extend([
                Event::BestMove,
                Event::Move(moves[0]),
                within(0, 1),
                within(moves.len() - 1, 4),
            ]);
        }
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
        let named = (0..self.true_moves.len()).find(|&index| self.is_chosen(event, index));
        let margin = match event {
            Event::Move(_) => Some(Small::ZERO),
            Event::MoveWithin(_, margin) => Some(small(margin)),
            _ => None,
        };
        move |value, moves| match (&window, named.zip(margin)) {
            (Some(window), _) => i64::from(window.contains(&value)).into(),
            (None, Some((named, margin))) => {
                i64::from(moves.iter().all(|other| *other <= moves[named] + margin)).into()
            }
            (None, None) => {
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
