//! The families of games, and how each draws its nodes.

use std::fmt;

use mimav_core::{BadSetting, Digest, SeededRng, Side};

use super::branching::{Branching, branching_factor};
use super::error::ModelError;
use super::unit;
use super::winning_moves::WinningMoves;

/// A family of games in which Max moves first, turns alternate, and somebody wins after at most
/// `height` plies. The height is from 1 to 1,000, and a branching factor from 2 to 65,536.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub(super) family: Family,
    pub(super) height: u32,
    log2_branching: f64,
    /// Keeps the keys apart from those of other models, whose nodes have the same hashes.
    pub(super) salt: u64,
}

/// `leaf_wins` is the probability that a leaf is a win for the player who moved last.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Family {
    Independent { branching: Branching, leaf_wins: f64 },
    Incremental { branching: u32 },
    Row { leaf_wins: f64 },
    Critical(WinningMoves),
}

/// All that is needed to draw the subtree below a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Node {
    /// The position's own randomness.
    pub(super) hash: u64,
    pub(super) ply: u32,
    /// 0 where the game is over.
    pub(super) moves: u32,
    /// What the family hands down: the sum along the path in an N-game, the leftmost square in a
    /// G-game, and the number of winning moves at a critical node.
    pub(super) state: i32,
}

impl Node {
    #[inline]
    pub(super) fn mover(&self) -> Side {
        if self.ply.is_multiple_of(2) { Side::Max } else { Side::Min }
    }
}

/// What the move to the node with this hash adds in an N-game.
#[inline]
pub(super) fn increment(hash: u64) -> i32 {
    if hash & 1 == 1 { 1 } else { -1 }
}

impl Model {
    /// A P-game: the leaves are independent, and a win for the last mover with the probability w
    /// that solves (1 − w)^b = w, so that neither side is favoured more as the height grows.
    ///
    /// # Errors
    /// If the branching factor or the height is out of range.
    pub fn p_game(branching: u32, height: u32) -> Result<Self, ModelError> {
        Self::independent_leaves(Branching::constant(branching)?, height)
    }

    /// An N-game, in our reading: each move adds +1 or −1 with probability ½, and the last mover
    /// wins if the path sums above 0. Siblings thus tend to have similar values.
    ///
    /// # Errors
    /// If the branching factor or the height is out of range.
    pub fn n_game(branching: u32, height: u32) -> Result<Self, ModelError> {
        Self::new(Family::Incremental { branching: branching_factor(branching)? }, height)
    }

    /// A G-game, in our reading: a row of `height + 1` squares, each a win for the last mover with
    /// probability ½. Move 0 removes the left end and move 1 the right; the last square decides.
    ///
    /// # Errors
    /// If the height is out of range.
    pub fn g_game(height: u32) -> Result<Self, ModelError> {
        Self::new(Family::Row { leaf_wins: 0.5 }, height)
    }

    /// A tree whose leaves are independent, with random branching or traps. A leaf is won for its
    /// mover with the [steady probability](Branching::steady_win_probability).
    ///
    /// # Errors
    /// If the height is out of range.
    pub fn independent_leaves(branching: Branching, height: u32) -> Result<Self, ModelError> {
        let leaf_wins = 1.0 - branching.steady_win_probability();
        Self::new(Family::Independent { branching, leaf_wins }, height)
    }

    /// A tree whose values are drawn from the top. The root is won with probability ½, every move
    /// from a lost node loses, and a won node has its `winning` moves at a random offset.
    ///
    /// # Errors
    /// If the height is out of range.
    pub fn critical_nodes(winning: WinningMoves, height: u32) -> Result<Self, ModelError> {
        Self::new(Family::Critical(winning), height)
    }

    fn new(family: Family, height: u32) -> Result<Self, ModelError> {
        BadSetting::unless((1..=1_000).contains(&height), "the height", height, "from 1 to 1000")?;
        let branching = match &family {
            Family::Independent { branching, .. } => branching.mean(),
            Family::Incremental { branching } => (*branching).into(),
            Family::Row { .. } => 2.0,
            Family::Critical(winning) => winning.branching().into(),
        };
        Ok(Self { family, height, log2_branching: libm::log2(branching), salt: 0 }.salted())
    }

    fn salted(self) -> Self {
        Self { salt: Digest::new().text(&self.to_string()).bits(), ..self }
    }

    /// Sets the probability that a leaf is a win for the player who moved last.
    ///
    /// # Errors
    /// If it is not a probability, or the model's leaves are not drawn independently.
    pub fn leaf_wins(mut self, chance: f64) -> Result<Self, ModelError> {
        let name = "the probability of a winning leaf";
        match &mut self.family {
            Family::Independent { leaf_wins, .. } | Family::Row { leaf_wins } => {
                *leaf_wins = BadSetting::probability(name, chance)?;
            }
            _ => BadSetting::unless(
                false,
                name,
                chance,
                "left unset where leaves depend on their path",
            )?,
        }
        Ok(self.salted())
    }

    /// The expected number of leaves below a node, as a binary logarithm.
    pub(super) fn log2_leaves(&self, node: &Node) -> f64 {
        if node.moves == 0 { 0.0 } else { f64::from(self.height - node.ply) * self.log2_branching }
    }

    pub(super) fn root(&self, root_seed: u64) -> Node {
        match &self.family {
            Family::Row { .. } => self.row(root_seed, 0, 0),
            Family::Critical(winning) if root_seed & 1 == 1 => {
                self.node(root_seed, 0, winning.draw(unit(root_seed)) as i32)
            }
            _ => self.node(root_seed, 0, 0),
        }
    }

    #[inline]
    pub(super) fn child(&self, root_seed: u64, parent: &Node, mv: u32) -> Node {
        let (hash, ply) = (SeededRng::derive(parent.hash, mv.into()), parent.ply + 1);
        let state = match &self.family {
            Family::Independent { .. } => 0,
            Family::Incremental { .. } => parent.state + increment(hash),
            Family::Row { .. } => {
                return self.row(root_seed, ply, parent.state + i32::from(mv == 0));
            }
            Family::Critical(winning) => {
                // The winning moves are consecutive, from a random one on and round the end.
                let first = (parent.hash as u32 >> 1) % winning.branching();
                let wins = ((mv + first) % winning.branching()) < parent.state as u32;
                if wins { 0 } else { winning.draw(unit(hash)) as i32 }
            }
        };
        self.node(hash, ply, state)
    }

    /// A position of a G-game, which is the same whichever way it was reached.
    pub(super) fn row(&self, root_seed: u64, ply: u32, left: i32) -> Node {
        self.node(SeededRng::derive(root_seed, u64::from(ply) << 32 | left as u64), ply, left)
    }

    #[inline]
    fn node(&self, hash: u64, ply: u32, state: i32) -> Node {
        let moves = match &self.family {
            _ if ply >= self.height => 0,
            Family::Independent { branching, .. } => branching.draw(unit(hash)),
            Family::Incremental { branching } => *branching,
            Family::Row { .. } => 2,
            Family::Critical(winning) => winning.branching(),
        };
        Node { hash, ply, moves, state }
    }

    /// Who has won at a node without moves.
    #[inline]
    pub(super) fn leaf_winner(&self, leaf: &Node) -> Side {
        let last_mover_wins = match self.family {
            _ if leaf.ply < self.height => true,
            Family::Independent { leaf_wins, .. } | Family::Row { leaf_wins } => {
                unit(leaf.hash) < leaf_wins
            }
            Family::Incremental { .. } => leaf.state > 0,
            Family::Critical(_) => leaf.state == 0,
        };
        if last_mover_wins { leaf.mover().opponent() } else { leaf.mover() }
    }
}

impl fmt::Display for Model {
    /// The family with all its parameters.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.family {
            Family::Independent { branching, leaf_wins } => {
                write!(f, "independent leaves ({branching}, leaf wins {leaf_wins})")?;
            }
            Family::Incremental { branching } => write!(f, "N-game ({branching} moves)")?,
            Family::Row { leaf_wins } => write!(f, "G-game (leaf wins {leaf_wins})")?,
            Family::Critical(winning) => write!(f, "critical nodes ({winning})")?,
        }
        write!(f, " of height {}", self.height)
    }
}
