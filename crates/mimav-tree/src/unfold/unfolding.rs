//! A game's top as a tree, with the moves that lead to its nodes.

use mimav_core::{Bounds, Evaluator, Game, Outcome, Scalar, Side, weight_of_all};

use super::extent::{Extent, plan};
use super::traverse::{Step, UnfoldError, traverse};
use super::wins::Wins;
use crate::{NodeId, Tree, TreeBuilder};

/// The top of a game as a [`Tree`], with what the tree cannot hold: the moves, which leaves are
/// finished positions rather than estimates, and which are the same position.
#[derive(Clone, Debug, PartialEq)]
pub struct Unfolding<M, S: Scalar = f64> {
    tree: Tree<S>,
    /// The move that leads to each node but the root.
    moves: Vec<M>,
    /// By leaf index.
    finished: Vec<bool>,
    bounds: Bounds<S>,
    has_stated_bounds: bool,
    depth: u32,
    /// By leaf index, the index of the first leaf with the same position; `None` without keys.
    first_copies: Option<Vec<u32>>,
}

impl<M, S: Scalar> Unfolding<M, S> {
    /// The tree.
    pub fn tree(&self) -> &Tree<S> {
        &self.tree
    }

    /// The move that leads to a node from its parent; `None` for the root.
    pub fn move_to(&self, node: NodeId) -> Option<&M> {
        self.moves.get(node.index().checked_sub(1)?)
    }

    /// The moves that lead to a node from the root.
    pub fn line_to(&self, node: NodeId) -> Vec<&M> {
        self.tree.path_to(node).into_iter().filter_map(|node| self.move_to(node)).collect()
    }

    /// Whether the node is a leaf at which the game is over.
    pub fn is_finished(&self, node: NodeId) -> bool {
        self.tree.leaf_index(node).is_some_and(|leaf| self.finished[leaf])
    }

    /// The range at whose ends wins and losses lie. It is the evaluator's, if that states one.
    /// Otherwise it reaches twice as far from 0 as any payoff or estimate in the tree, so that it
    /// scales with them, and a win is better than all of them.
    pub fn bounds(&self) -> &Bounds<S> {
        &self.bounds
    }

    /// Whether the evaluator stated the [`bounds`](Self::bounds). If it did not, their ends only
    /// stand for "beyond every number", and no mean may rest on them.
    pub fn has_stated_bounds(&self) -> bool {
        self.has_stated_bounds
    }

    /// The length of the longest line.
    pub fn depth(&self) -> u32 {
        self.depth
    }

    /// How many estimated leaves repeat the position of an earlier one; `None` if the game has no
    /// keys. Such leaves have one estimate, and so they err together.
    pub fn repeated_leaves(&self) -> Option<usize> {
        let repeats =
            |&(leaf, first): &(usize, &u32)| *first as usize != leaf && !self.finished[leaf];
        Some(self.first_copies()?.iter().enumerate().filter(repeats).count())
    }

    /// For each leaf, by its [index](Tree::leaf_index), the index of the first leaf that is the
    /// same position: one with the same key and the same value. It is `None` if the game has no
    /// keys.
    pub fn first_copies(&self) -> Option<&[u32]> {
        self.first_copies.as_deref()
    }

    /// The node that a move leads to from the root; `None` if it is not legal there.
    pub fn after(&self, mv: &M) -> Option<NodeId>
    where
        M: PartialEq,
    {
        self.tree.children(NodeId::ROOT).find(|&child| self.move_to(child) == Some(mv))
    }
}

/// Writes out every line of a game as a tree, with the evaluator's estimates where it is cut off.
/// Nothing is pruned, and transpositions are repeated. The position is left as it was.
///
/// ```
/// use mimav_tree::{Constant, Extent, Tree, Unfolding, unfold};
///
/// let tree: Tree = "max(1, min(2, max(3, 4)))".parse()?;
/// let top: Unfolding<_> = unfold(&mut tree.game()?, &Constant(0.0), Extent::Depth(2))?;
/// assert_eq!(top.tree().to_string(), "max(1, min(2, 0))");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the game or the evaluator breaks its contract, or the tree would have more than 2^25 nodes.
/// The nodes are counted before any memory is spent on them. Also if a chance node must average a
/// win with something else, and the evaluator states no bounds that say what a win is worth.
pub fn unfold<S: Scalar, G: Game, E: Evaluator<G>>(
    game: &mut G,
    evaluator: &E,
    extent: Extent,
) -> Result<Unfolding<G::Move, S>, UnfoldError> {
    let (depth, size) = plan(game, extent)?;
    let own_bounds = evaluator.bounds();
    let bounds = own_bounds.convert::<S>();
    let mut builder = TreeBuilder::with_capacity(size.nodes);
    let (mut moves, mut finished) = (Vec::with_capacity(size.nodes - 1), Vec::new());
    let mut keys = Vec::new();
    let mut wins = (!bounds.is_stated()).then(Wins::default);
    // For each open node, the sum of its weights if it must state them.
    let mut totals: Vec<Option<u64>> = Vec::new();

    traverse(game, depth, |game, step| {
        if let Some(wins) = &mut wins {
            wins.observe(game, &step)?;
        }
        match step {
            Step::Move(mv) => {
                if let Some(&Some(total)) = totals.last() {
                    builder.weight(S::from_ratio(game.weight(mv), total));
                }
                moves.push(mv.clone());
            }
            Step::Leaf(turn) => {
                let (value, winner) = match turn.outcome() {
                    Some(Outcome::Win(side)) => (bounds.best_for(side).clone(), Some(side)),
                    Some(outcome) => (S::of_outcome(game, outcome, 0, &bounds)?, None),
                    None => {
                        // An infinite estimate is clamped to an end, and then counts as a win.
                        let estimate = evaluator.estimate(game)?;
                        let is_end = |side: &Side| estimate == *own_bounds.best_for(*side);
                        (S::from_value(&estimate), [Side::Max, Side::Min].into_iter().find(is_end))
                    }
                };
                if let Some(wins) = &mut wins {
                    wins.add_leaf(finished.len(), winner);
                }
                builder.leaf(value);
                keys.extend(game.key().map(|key| (key, finished.len() as u32)));
                finished.push(turn.outcome().is_some());
            }
            Step::Begin(turn) => match turn.side() {
                Some(side) => {
                    builder.choice(side);
                    totals.push(None);
                }
                None => {
                    builder.avg();
                    let total = weight_of_all(game)?;
                    totals.push(game.moves().any(|mv| game.weight(&mv) != 1).then_some(total));
                }
            },
            Step::End => {
                builder.end();
                totals.pop();
            }
        }
        Ok(true)
    })?;

    let has_stated_bounds = bounds.is_stated();
    let bounds = wins.map_or(bounds, |wins| wins.give_values(builder.leaves_mut()));
    let (tree, depth) = (builder.build()?, size.height);
    let first_copies = game.key().map(|_| first_copies(keys, tree.leaf_values(), &finished));
    Ok(Unfolding { tree, moves, finished, bounds, has_stated_bounds, depth, first_copies })
}

/// Matches leaves by their keys. A rule about the past, such as a draw by repetition, can give one
/// key several values, and these stay apart.
fn first_copies<S: Scalar>(mut keys: Vec<(u64, u32)>, values: &[S], finished: &[bool]) -> Vec<u32> {
    let order = |&(a, here): &(u64, u32), &(b, there): &(u64, u32)| {
        let (here, there) = (here as usize, there as usize);
        let by_leaf =
            || finished[here].cmp(&finished[there]).then(values[here].compare(&values[there]));
        a.cmp(&b).then_with(by_leaf)
    };
    keys.sort_unstable();
    keys.chunk_by_mut(|a, b| a.0 == b.0).for_each(|same_key| same_key.sort_by(order));
    let mut firsts: Vec<u32> = (0..values.len() as u32).collect();
    for copies in keys.chunk_by(|a, b| order(a, b).is_eq()) {
        copies.iter().for_each(|&(_, leaf)| firsts[leaf as usize] = copies[0].1);
    }
    firsts
}
