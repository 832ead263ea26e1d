//! The shortest line to each listed position. The lines of the listing itself can be millions of
//! moves long.

use mimav_core::Game;
use mimav_graph::{Array, UNREACHED};

use super::listing::Listing;
use crate::common::Walk;
use crate::whole_game::table::{each_move, narrowed};

pub(super) struct Routes {
    /// The node before each one. A root is its own parent.
    parents: Vec<u32>,
    pub(super) keys: Array<u64>,
}

impl Routes {
    pub(super) fn new(listing: &Listing, roots: &[u32]) -> Self {
        let (mut order, mut parents, mut done) =
            (roots.to_vec(), vec![UNREACHED; listing.len()], 0);
        roots.iter().for_each(|&root| parents[root as usize] = root);
        while let Some(&node) = order.get(done) {
            for &target in listing.record(node).targets() {
                if parents[target as usize] == UNREACHED {
                    parents[target as usize] = node;
                    order.push(target);
                }
            }
            done += 1;
        }
        Self { parents, keys: listing.directory.keys(listing.len()) }
    }

    /// The nodes from a root to `node`.
    pub(super) fn path(&self, node: u32) -> Vec<u32> {
        let parent =
            |&node: &u32| Some(self.parents[node as usize]).filter(|&parent| parent != node);
        let mut path: Vec<_> = std::iter::successors(Some(node), parent).collect();
        path.reverse();
        path
    }

    /// The move that leads to an image of `node`. There is none if keys do not tell positions apart.
    pub(super) fn move_to<G: Game>(&self, game: &mut G, node: u32) -> Option<G::Move> {
        let moves = each_move(game, |game| Some(narrowed(game.canonical_key()?).0))?;
        moves.into_iter().find(|&(_, key)| key == self.keys[node as usize]).map(|(mv, _)| mv)
    }

    /// The line from `root` to `node`, in the game's notation; as an error if it breaks off.
    pub(super) fn line<G: Game>(
        &self,
        root: &mut G,
        node: u32,
    ) -> Result<Vec<String>, Vec<String>> {
        let mut walk = Walk::<G>::unlimited(root);
        for &next in &self.path(node)[1..] {
            let Some(mv) = self.move_to(walk.game, next) else { return Err(walk.names()) };
            walk.play(mv);
        }
        Ok(walk.names())
    }
}
