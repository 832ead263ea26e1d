//! Nau's evaluator.

use mimav_core::{Bounds, Evaluator, SeededRng, Side};

use super::game::SyntheticGame;
use super::model::{Family, Node, increment};
use super::unit;

const MAX_LOG2_COUNTED: f64 = 24.0;
const SAMPLED_LEAVES: u64 = 4_096;

/// The share of the remaining squares, or leaves, on which Max wins: a number from 0 to 1.
///
/// Up to 2²⁴ leaves are counted one by one. Where there are more, the share is that of 4,096
/// random lines of play, the same every time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WinCount;

impl Evaluator<SyntheticGame> for WinCount {
    type Value = f64;

    fn evaluate(&self, game: &SyntheticGame) -> f64 {
        let mut count = Count::default();
        match game.model.family {
            Family::Row { .. } => game.squares(&game.node).for_each(|winner| count.add(winner)),
            _ if game.node.moves == 0 => count.add_all(game, &game.node),
            _ if game.model.log2_leaves(&game.node) > MAX_LOG2_COUNTED => count.add_sample(game),
            Family::Independent { branching, leaf_wins } if branching.is_uniform() => {
                count.add_board(game, |hash, _| unit(hash) < leaf_wins);
            }
            Family::Incremental { .. } => count.add_board(game, |_, sum| sum > 0),
            _ => count.add_all(game, &game.node),
        }
        // One division of whole numbers, so that equal counts tie exactly.
        count.wins as f64 / count.leaves as f64
    }

    #[inline]
    fn bounds(&self) -> Bounds<f64> {
        Bounds::unit()
    }
}

#[derive(Default)]
struct Count {
    wins: u64,
    leaves: u64,
}

impl Count {
    #[inline]
    fn add(&mut self, winner: Side) {
        self.wins += u64::from(winner == Side::Max);
        self.leaves += 1;
    }

    fn add_all(&mut self, game: &SyntheticGame, node: &Node) {
        if node.moves == 0 {
            return self.add(game.model.leaf_winner(node));
        }
        game.children(node).for_each(|child| self.add_all(game, &child));
    }

    /// [`add_all`](Self::add_all) for P- and N-games, where studies spend most of their time. A
    /// leaf's hash and the sum of its path say whether the last mover wins there.
    fn add_board(&mut self, game: &SyntheticGame, wins: impl Fn(u64, i32) -> bool + Copy) {
        let (Node { hash, ply, moves, state }, height) = (game.node, game.model.height);
        let won = winning_leaves((hash, state), height - ply, moves, wins);
        let leaves = u64::from(moves).pow(height - ply);
        self.wins += if height.is_multiple_of(2) { leaves - won } else { won };
        self.leaves += leaves;
    }

    fn add_sample(&mut self, game: &SyntheticGame) {
        let mut rng = SeededRng::new(game.node.hash);
        for _ in 0..SAMPLED_LEAVES {
            let mut node = game.node;
            while node.moves > 0 {
                node = game.child(&node, rng.below(node.moves.into()) as u32);
            }
            self.add(game.model.leaf_winner(&node));
        }
    }
}

fn winning_leaves(
    (hash, sum): (u64, i32),
    plies: u32,
    moves: u32,
    wins: impl Fn(u64, i32) -> bool + Copy,
) -> u64 {
    let children = |hash, sum| {
        let hashes = (0..moves).map(move |mv| SeededRng::derive(hash, mv.into()));
        hashes.map(move |hash| (hash, sum + increment(hash)))
    };
    let mut won = 0;
    for (hash, sum) in children(hash, sum) {
        won += match plies {
            1 => u64::from(wins(hash, sum)),
            // A call for each last move would cost more than its few leaves.
            2 => children(hash, sum).filter(|&(hash, sum)| wins(hash, sum)).count() as u64,
            _ => winning_leaves((hash, sum), plies - 1, moves, wins),
        };
    }
    won
}
