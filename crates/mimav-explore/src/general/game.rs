//! The rules of a game: a tree's shape, the values of its leaves, and a budget.

use std::collections::BTreeMap;
use std::ops::Range;

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};
use mimav_core::work::SizeLimit;
use mimav_core::{BadSetting, Fractions, Rational, Scalar, Side, integer};
use mimav_tree::{Kind, NodeId, Tree};

use super::Pmf;
use crate::ZeroOneModel;
use crate::counting::{DENOMINATOR, length_steps};
use crate::error::{ExploreError, Result};
use crate::work::WorkLimits;

const LEAVES: SizeLimit = SizeLimit::new(1 << 20, "leaves in an exploration game");
const RARITY: SizeLimit =
    SizeLimit::new(1 << 10, "bits in the odds against reaching a leaf blindly");
const CLASSES: SizeLimit = SizeLimit::new(1 << 10, "different chances of reaching a leaf blindly");

/// A tree whose leaf values are shuffled, and a budget of explorations.
///
/// Every distinct order of the values is equally likely. All numbers are exact, so that ties are
/// ties in any unit; floats are read as [`Fractions`].
#[derive(Clone, Debug)]
pub struct ExplorationGame {
    shape: Tree,
    depths: Vec<u32>,
    /// The distinct leaf values, rising, and how many leaves hold each.
    pub(super) values: Vec<Rational>,
    pub(super) counts: Vec<u32>,
    fractions: Fractions,
    pub(super) classes: Vec<Class>,
    explorable: Vec<bool>,
    /// The arguments of `levels_only`, which are checked when the game is first played.
    stated_levels: Vec<u32>,
    budget: u32,
    pub(super) limits: WorkLimits,
    /// The steps of work that making one [`Pmf`] counts for.
    pub(super) pmf_steps: u64,
}

/// The leaves that blind play reaches with one and the same chance.
#[derive(Clone, Debug)]
pub(super) struct Class {
    /// That chance, as a whole number on a scale that all classes share.
    pub(super) mass: UBig,
    pub(super) leaves: Vec<NodeId>,
}

impl ExplorationGame {
    /// The game on the shape of `tree`, with its leaf values in an unknown order. Nodes keep their
    /// ids and labels. Their kinds and weights play no part: the one player makes every move.
    ///
    /// # Errors
    /// If the tree has more than 2^20 leaves, or is so irregular that blind play reaches its leaves
    /// with more than 1,024 different chances, or with one below 2^−1024.
    pub fn new<S: Scalar>(tree: &Tree<S>, budget: u32) -> Result<Self> {
        LEAVES.check(tree.leaf_count() as u64)?;
        let (shape, depths) = blank_copy(tree);
        let fractions = Fractions::new(tree.leaf_values());
        let mut sorted: Vec<_> = tree.leaf_values().iter().collect();
        sorted.sort_by(|a, b| a.compare(b));
        let runs = sorted.chunk_by(|a, b| a.equals(b));
        let (values, counts): (Vec<_>, _) =
            runs.map(|run| (fractions.of(run[0]), run.len() as u32)).unzip();
        let (classes, explorable) = (classes(&shape, &depths)?, vec![true; depths.len()]);
        let pmf_steps = values.iter().map(|value| 40 + length_steps(value)).sum();
        let limits = WorkLimits::default();
        Ok(Self {
            shape,
            depths,
            values,
            counts,
            fractions,
            classes,
            stated_levels: Vec::new(),
            explorable,
            budget,
            limits,
            pmf_steps,
        })
    }

    /// The game on a complete tree with these leaf values.
    ///
    /// # Errors
    /// If their number is not a positive power of the branching factor or is above 2^20, or one of
    /// them is not finite.
    pub fn complete<S: Scalar>(branching: u32, values: &[S], budget: u32) -> Result<Self> {
        let depth = ZeroOneModel::with_branching(branching, values.len() as u64, 0)?.depth();
        LEAVES.check(values.len() as u64)?;
        if let Some(index) = values.iter().position(|value| !value.is_plain()) {
            let name = format!("leaf value {index}");
            return Err(BadSetting::new(name, &values[index], "finite").into());
        }
        let tree = Tree::alternating(Side::Max, branching, depth, |leaf| values[leaf].clone());
        Self::new(&tree.expect("the shape and the values have been checked"), budget)
    }

    /// Allows only leaves to be explored.
    #[must_use]
    pub fn leaves_only(self) -> Self {
        let inner = |game: &Self, node| game.shape.kind(node) != Kind::Leaf;
        self.closing(inner)
    }

    /// Allows only the nodes at these depths to be explored. The root's children have depth 1.
    /// If the tree has none of them, solving and scoring fail with [`ExploreError::BadLevel`].
    #[must_use]
    pub fn levels_only(mut self, levels: &[u32]) -> Self {
        self.stated_levels.extend(levels);
        self.closing(|game, node| !levels.contains(&game.depth(node)))
    }

    /// The most steps that [`solve`](Self::solve) or an exact [score](super::MetaPlayer::score) may
    /// take. The default is 2^26, which takes a second or two.
    #[must_use]
    pub fn work_limit(mut self, steps: u64) -> Self {
        self.limits.steps = steps;
        self
    }

    /// Roughly the most memory that they may take for states. The default is 512 MiB.
    #[must_use]
    pub fn memory_limit(mut self, bytes: usize) -> Self {
        self.limits.bytes = bytes;
        self
    }

    fn closing(mut self, closed: impl Fn(&Self, NodeId) -> bool) -> Self {
        for node in self.shape.nodes() {
            self.explorable[node.index()] &= !closed(&self, node);
        }
        self
    }

    /// The tree's shape and labels. Every leaf in it is 0, since the deal is hidden.
    pub fn shape(&self) -> &Tree {
        &self.shape
    }

    /// The number of explorations that the player may make.
    pub fn budget(&self) -> u32 {
        self.budget
    }

    /// Whether this is a node that may be explored.
    pub fn is_explorable(&self, node: NodeId) -> bool {
        self.explorable.get(node.index()) == Some(&true)
    }

    /// Refuses these levels, or those given to `levels_only`, if the tree has none of them.
    pub(super) fn check_levels(&self, levels: &[u32]) -> Result<()> {
        for levels in [levels, &self.stated_levels] {
            let Some(&level) = levels.first() else { continue };
            let depth = self.depths.iter().copied().max().unwrap_or(0);
            if !levels.iter().any(|level| (1..=depth).contains(level)) {
                return Err(ExploreError::BadLevel { level, depth });
            }
        }
        Ok(())
    }

    pub(super) fn depth(&self, node: NodeId) -> u32 {
        self.depths[node.index()]
    }

    /// The indices of a node and all below it.
    pub(super) fn span(&self, node: NodeId) -> Range<usize> {
        node.index()..node.index() + self.shape.descendants(node).len()
    }

    pub(super) fn is_within(&self, node: NodeId, top: NodeId) -> bool {
        self.span(top).contains(&node.index())
    }

    /// The leaves of a class that lie under a node.
    pub(super) fn leaves_under<'a>(&self, node: NodeId, class: &'a Class) -> &'a [NodeId] {
        let before = |end| class.leaves.partition_point(|leaf| leaf.index() < end);
        &class.leaves[before(node.index())..before(self.span(node).end)]
    }

    /// One deal: for each leaf, the index of its value.
    pub(super) fn sorted_deal(&self) -> Vec<u32> {
        let runs = (0..).zip(&self.counts);
        runs.flat_map(|(value, &count)| std::iter::repeat_n(value, count as usize)).collect()
    }

    /// These leaf values as a deal, if they are the game's.
    pub(super) fn deal_of<S: Scalar>(&self, values: &[S]) -> Option<Vec<u32>> {
        let index = |value: &S| {
            let value = value.is_plain().then(|| self.fractions.of(value))?;
            self.values.binary_search_by(|known| known.compare(&value)).ok().map(|at| at as u32)
        };
        let deal = values.iter().map(index).collect::<Option<Vec<_>>>()?;
        let mut sorted = deal.clone();
        sorted.sort_unstable();
        (sorted == self.sorted_deal()).then_some(deal)
    }

    /// How much of the blind chance under a node each value has in a deal.
    pub(super) fn masses(&self, node: NodeId, deal: &[u32]) -> Vec<UBig> {
        let mut masses = vec![UBig::ZERO; self.values.len()];
        for class in &self.classes {
            let leaves = self.leaves_under(node, class).iter();
            for leaf in leaves.filter_map(|&leaf| self.shape.leaf_index(leaf)) {
                masses[deal[leaf] as usize] += &class.mass;
            }
        }
        masses
    }

    /// The pmf over some groups of leaves, each given by its class and by how many hold each value.
    pub(super) fn pmf_of<'a>(
        &self,
        groups: impl IntoIterator<Item = (&'a Class, &'a Vec<u32>)>,
    ) -> Pmf {
        let mut masses = vec![UBig::ZERO; self.values.len()];
        for (class, counts) in groups {
            let held = masses.iter_mut().zip(counts).filter(|(_, count)| **count > 0);
            held.for_each(|(mass, &count)| *mass += &class.mass * count);
        }
        Pmf::from_masses(&self.values, masses)
    }

    /// What exploring a node reveals in a deal.
    pub(super) fn reveal(&self, node: NodeId, deal: &[u32]) -> Pmf {
        Pmf::from_masses(&self.values, self.masses(node, deal))
    }
}

impl ZeroOneModel {
    /// The same trees as a [general game](crate::general), in which any strategy may be played.
    ///
    /// # Errors
    /// If there are more than 2^20 leaves.
    pub fn game(&self, budget: u32) -> Result<ExplorationGame> {
        LEAVES.check(self.leaves())?;
        let values: Vec<_> = (0..self.leaves()).map(|leaf| f64::from(leaf < self.ones())).collect();
        ExplorationGame::complete(self.branching(), &values, budget)
    }
}

/// The shape and labels of a tree, and the depth of each node.
fn blank_copy<S: Scalar>(tree: &Tree<S>) -> (Tree, Vec<u32>) {
    let (mut builder, mut depths, mut open_ends) = (Tree::builder(), Vec::new(), Vec::new());
    for node in tree.nodes() {
        depths.push(open_ends.len() as u32);
        if let Some(label) = tree.label(node) {
            builder.label(label);
        }
        if tree.kind(node) == Kind::Leaf {
            builder.leaf(0.0);
        } else {
            builder.max();
            open_ends.push(node.index() + tree.descendants(node).len());
        }
        while open_ends.pop_if(|end| *end == node.index() + 1).is_some() {
            builder.end();
        }
    }
    (builder.build().expect("the shape is that of a tree"), depths)
}

fn classes(shape: &Tree, depths: &[u32]) -> Result<Vec<Class>> {
    let mut by_rarity = BTreeMap::<UBig, Vec<NodeId>>::new();
    // Blind play reaches the current node of each depth once in this many games.
    let mut rarities = vec![UBig::ONE];
    for (node, &depth) in shape.nodes().zip(depths) {
        rarities.truncate(depth as usize + 1);
        let rarity = &rarities[depth as usize];
        RARITY.check(rarity.bit_len() as u64 - 1)?;
        match shape.children(node).len() {
            0 => by_rarity.entry(rarity.clone()).or_default().push(node),
            children => rarities.push(rarity * children),
        }
        CLASSES.check(by_rarity.len() as u64)?;
    }
    let scale = integer::common_multiple(by_rarity.keys().cloned().map(IBig::from), DENOMINATOR)?
        .unsigned_abs();
    let class = |(rarity, leaves)| Class { mass: &scale / rarity, leaves };
    Ok(by_rarity.into_iter().map(class).collect())
}
