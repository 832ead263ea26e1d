//! One game of a model.

use mimav_core::{Game, Outcome, SeededRng, Side, Turn};

use super::error::ModelError;
use super::model::{Family, Model, Node};

/// Solving visits about the square root of this many leaves, and a little more.
const MAX_LOG2_LEAVES: u32 = 40;

/// A game of a [`Model`]. Its moves are numbered from 0.
#[derive(Clone, Debug, PartialEq)]
pub struct SyntheticGame {
    pub(super) model: Model,
    root_seed: u64,
    pub(super) node: Node,
    earlier: Vec<Node>,
}

impl SyntheticGame {
    /// The seed from which this position, and all that lies below it, is drawn.
    pub fn seed(&self) -> u64 {
        self.node.hash
    }

    /// The number of moves played.
    pub fn ply(&self) -> u32 {
        self.node.ply
    }

    /// The true value: who wins if both sides play perfectly.
    ///
    /// # Errors
    /// If it takes a search, as in P- and N-games, and more than 2⁴⁰ leaves lie below.
    pub fn winner(&self) -> Result<Side, ModelError> {
        self.model.check_solvable(&self.node)?;
        Ok(self.solve(&self.node))
    }

    pub(super) fn solve(&self, node: &Node) -> Side {
        let mover = node.mover();
        let mover_wins = match self.model.family {
            _ if node.moves == 0 => return self.model.leaf_winner(node),
            Family::Critical(_) => node.state > 0,
            Family::Row { .. } => return self.solve_row(node),
            _ => self.children(node).any(|child| self.solve(&child) == mover),
        };
        if mover_wins { mover } else { mover.opponent() }
    }

    /// Neighbours share a child, so the values shrink level by level like Pascal's triangle.
    fn solve_row(&self, node: &Node) -> Side {
        let mut winners: Vec<Side> = self.squares(node).collect();
        for ply in (node.ply..self.model.height).rev() {
            let mover = Node { ply, ..*node }.mover();
            for left in 0..=(ply - node.ply) as usize {
                if winners[left + 1] == mover {
                    winners[left] = mover;
                }
            }
        }
        winners[0]
    }

    /// The winner of each square that is left in a G-game.
    pub(super) fn squares(&self, node: &Node) -> impl Iterator<Item = Side> {
        let Model { height, .. } = self.model;
        let indices = node.state..=node.state + (height - node.ply) as i32;
        indices.map(move |index| {
            self.model.leaf_winner(&self.model.row(self.root_seed, height, index))
        })
    }

    #[inline]
    pub(super) fn child(&self, parent: &Node, mv: u32) -> Node {
        self.model.child(self.root_seed, parent, mv)
    }

    #[inline]
    pub(super) fn children(&self, parent: &Node) -> impl Iterator<Item = Node> {
        (0..parent.moves).map(move |mv| self.child(parent, mv))
    }
}

impl Model {
    /// The game of this family that `seed` picks, at its start.
    pub fn game(&self, seed: u64) -> SyntheticGame {
        let root_seed = SeededRng::derive(seed, self.height.into());
        SyntheticGame {
            node: self.root(root_seed),
            model: self.clone(),
            root_seed,
            earlier: Vec::new(),
        }
    }

    pub(super) fn check_solvable(&self, node: &Node) -> Result<(), ModelError> {
        let searched =
            matches!(self.family, Family::Independent { .. } | Family::Incremental { .. });
        match self.log2_leaves(node) {
            log2_leaves if searched && log2_leaves > MAX_LOG2_LEAVES.into() => {
                Err(ModelError::TooManyLeaves { log2_leaves, limit: MAX_LOG2_LEAVES })
            }
            _ => Ok(()),
        }
    }
}

impl Game for SyntheticGame {
    type Move = u32;

    #[inline]
    fn turn(&self) -> Turn {
        match self.node.moves {
            0 => Turn::Over(Outcome::Win(self.model.leaf_winner(&self.node))),
            _ => self.node.mover().into(),
        }
    }

    #[inline]
    fn moves(&self) -> impl Iterator<Item = u32> + use<> {
        0..self.node.moves
    }

    #[inline]
    fn play(&mut self, mv: &u32) {
        self.earlier.push(self.node);
        self.node = self.child(&self.node, *mv);
    }

    #[inline]
    fn undo(&mut self, _mv: &u32) {
        self.node = self.earlier.pop().unwrap_or(self.node);
    }

    #[inline]
    fn key(&self) -> Option<u64> {
        Some(self.node.hash ^ self.model.salt)
    }

    fn parameters(&self) -> String {
        self.model.to_string()
    }
}
