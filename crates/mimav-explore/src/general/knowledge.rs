//! A deal that is drawn only as far as the explorations so far need it.
//!
//! The explored nodes cut the leaves into regions: those under one explored node and under no
//! deeper one. Within a region and a class of leaves, every order of the values is still equally
//! likely, so only their counts are drawn. The player is shown the pmf, and not those counts.

use mimav_core::work::Meter;
use mimav_core::{Rational, Scalar};
use mimav_tree::NodeId;
use num_traits::One;

use super::{ExplorationGame, Pmf};
use crate::counting::{Draw, arrangements, fraction};
use crate::error::Result;
use crate::work::Meters;

/// For each class of leaves, how many hold each value.
type Counts = Vec<Vec<u32>>;

#[derive(Clone)]
pub(super) struct Knowledge<'a> {
    game: &'a ExplorationGame,
    pub(super) explored: Vec<(NodeId, Pmf)>,
    /// The region of each explored node, in the same order.
    regions: Vec<Counts>,
    /// The whole deal, if it is given. Then there is nothing to draw.
    deal: Option<&'a [u32]>,
}

impl<'a> Knowledge<'a> {
    pub(super) fn new(game: &'a ExplorationGame, deal: Option<&'a [u32]>) -> Self {
        Self { game, explored: Vec::new(), regions: Vec::new(), deal }
    }

    /// Every way in which exploring `node` can turn out, with its chance. The root comes first.
    pub(super) fn explore(&self, node: NodeId, meters: &Meters) -> Result<Vec<(Rational, Self)>> {
        let game = self.game;
        let Some(deal) = self.deal else { return self.draw(node, meters) };
        meters.work(game.span(node).len() as u64 + self.explored.len() as u64 * game.pmf_steps)?;
        let mut next = self.clone();
        next.explored.push((node, game.reveal(node, deal)));
        Ok(vec![(Rational::one(), next)])
    }

    fn draw(&self, node: NodeId, meters: &Meters) -> Result<Vec<(Rational, Self)>> {
        let game = self.game;
        let around = self.region_of(node);
        let inside = |&index: &usize| game.is_within(self.explored[index].0, node);
        let inside: Vec<_> = (0..self.explored.len()).filter(inside).collect();
        let pools = around.map_or_else(|| vec![game.counts.clone()], |at| self.regions[at].clone());
        let bytes = (self.explored.len() + 1) * game.values.len() * (game.classes.len() * 4 + 160);

        let mut deals = vec![(Rational::one(), Counts::new(), pools)];
        for (index, class) in game.classes.iter().enumerate() {
            let known: u32 = inside.iter().flat_map(|&at| &self.regions[at][index]).sum();
            let size = game.leaves_under(node, class).len() as u32 - known;
            // At the root all classes draw on one pool; below it each has its own.
            let pool = if around.is_some() { index } else { 0 };
            let memory = Meter::new(game.limits.memory());
            for (chance, taken, pools) in std::mem::take(&mut deals) {
                let all = arrangements(&pools[pool], meters)?;
                let mut draw = Draw::new(&pools[pool], size);
                while draw.advance() {
                    memory.spend(bytes as u64)?;
                    meters.work(120 + game.pmf_steps + bytes as u64 / 4)?;
                    let ways =
                        arrangements(&draw.taken, meters)? * arrangements(&draw.left, meters)?;
                    let (mut taken, mut pools) = (taken.clone(), pools.clone());
                    taken.push(draw.taken.clone());
                    pools[pool].clone_from(&draw.left);
                    deals.push((chance.times(&fraction(ways, all.clone())), taken, pools));
                }
            }
        }
        let outcome = |(chance, taken, left): (Rational, Counts, Counts)| {
            let parts = inside.iter().map(|&at| &self.regions[at]).chain([&taken]);
            let mut next = self.clone();
            next.explored
                .push((node, game.pmf_of(parts.flat_map(|part| game.classes.iter().zip(part)))));
            next.regions.push(taken);
            if let Some(at) = around {
                next.regions[at] = left;
            }
            (chance, next)
        };
        Ok(deals.into_iter().map(outcome).collect())
    }

    /// The mean value of a leaf over the deals that are still possible.
    pub(super) fn expected_value(&self, leaf: NodeId) -> Rational {
        let game = self.game;
        if let Some(deal) = self.deal {
            return game.reveal(leaf, deal).mean().clone();
        }
        let region = &self.regions[self.region_of(leaf).unwrap_or_default()];
        let class = game.classes.iter().position(|class| class.leaves.binary_search(&leaf).is_ok());
        let counts = region[class.unwrap_or_default()].iter().map(|&count| count.into());
        Pmf::from_masses(&game.values, counts.collect()).mean().clone()
    }

    /// The deepest explored node at or above `node`. A node explored twice keeps its first region.
    fn region_of(&self, node: NodeId) -> Option<usize> {
        let above =
            (0..self.explored.len()).filter(|&at| self.game.is_within(node, self.explored[at].0));
        above.rev().max_by_key(|&at| self.explored[at].0)
    }
}
