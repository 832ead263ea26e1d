//! Nau's evaluator.

use mimav_tree::{Bounds, Evaluator, SeededRng, Side};

use super::SyntheticGame;
use super::model::{Family, Node};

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
        if matches!(game.model.family, Family::Row { .. }) {
            game.squares(&game.node).for_each(|winner| count.add(winner));
        } else if game.model.log2_leaves(&game.node) <= MAX_LOG2_COUNTED {
            count.add_all(game, &game.node);
        } else {
            count.add_sample(game);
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
        for child in game.children(node) {
            match child.moves {
                0 => self.add(game.model.leaf_winner(&child)),
                _ => self.add_all(game, &child),
            }
        }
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
