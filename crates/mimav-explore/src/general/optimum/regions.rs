//! The solver for trees whose leaves are equally likely under blind play.
//!
//! There a pmf tells how many leaves hold each value. The explored nodes cut the leaves into
//! regions with known counts, dealt independently, and an exploration cuts one region in two. So a
//! belief is a multiset of regions, each a shape with its counts.

use std::cmp::Ordering;

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use rustc_hash::FxHashMap;

use super::shapes::{BARE, Cut, ShapeId, Shapes};
use crate::counting::{Draw, arrangements};
use crate::error::Result;
use crate::general::ExplorationGame;
use crate::work::Meters;

pub(super) type RegionId = u32;

struct Region {
    shape: ShapeId,
    counts: Box<[u32]>,
    size: u32,
    /// The number of its deals.
    ways: UBig,
    /// The shortfall of its leaves, added up.
    shortfall: UBig,
}

/// The best thing to do in a belief.
#[derive(Clone)]
pub(super) struct Choice {
    pub(super) loss: UBig,
    /// The exploration to make, unless none helps.
    pub(super) explore: Option<(RegionId, Cut)>,
}

pub(super) struct Solver<'a> {
    pub(super) shapes: Shapes<'a>,
    pub(super) meters: &'a Meters,
    shortfalls: &'a [UBig],
    regions: Vec<Region>,
    /// By shape, and then by counts.
    ids: Vec<FxHashMap<Box<[u32]>, RegionId>>,
    /// By the belief's regions, followed by the budget.
    choices: FxHashMap<Box<[u32]>, Choice>,
    /// The best last exploration of one region, when the fallback is another.
    last_choices: FxHashMap<(RegionId, Option<RegionId>), Choice>,
    sure_wins: FxHashMap<(RegionId, u32), Option<Cut>>,
}

impl<'a> Solver<'a> {
    pub(super) fn new(
        game: &'a ExplorationGame,
        shortfalls: &'a [UBig],
        meters: &'a Meters,
    ) -> Self {
        let (choices, last_choices, sure_wins) = Default::default();
        let (shapes, regions, ids) = (Shapes::new(game, meters), vec![], vec![]);
        Self { shapes, meters, shortfalls, regions, ids, choices, last_choices, sure_wins }
    }

    fn get(&self, region: RegionId) -> &Region {
        &self.regions[region as usize]
    }

    pub(super) fn region(&mut self, shape: ShapeId, counts: &[u32]) -> Result<RegionId> {
        self.meters.work(2 + counts.len() as u64 / 4)?;
        if self.ids.len() <= shape as usize {
            self.ids.resize_with(shape as usize + 1, FxHashMap::default);
        }
        if let Some(&id) = self.ids[shape as usize].get(counts) {
            return Ok(id);
        }
        let size = self.shapes.size(shape);
        // A region of one value has nothing to hide, and is as good as a single leaf.
        let id = if shape != BARE && counts.contains(&size) {
            self.region(BARE, &counts.iter().map(|count| count / size).collect::<Vec<_>>())?
        } else {
            let ways = arrangements(counts, self.meters)?;
            let shortfall = self.shortfalls.iter().zip(counts).map(|(short, &n)| short * n).sum();
            self.meters.remember(size_of::<Region>() + ways.bit_len() / 8)?;
            self.regions.push(Region { shape, counts: counts.into(), size, ways, shortfall });
            self.regions.len() as RegionId - 1
        };
        self.meters.remember(64 + 2 * size_of_val(counts))?;
        self.ids[shape as usize].insert(counts.into(), id);
        Ok(id)
    }

    /// Orders regions by the mean of their leaves, the best first.
    pub(super) fn compare(&self, a: RegionId, b: RegionId) -> Ordering {
        let (a, b) = (self.get(a), self.get(b));
        (&a.shortfall * b.size).cmp(&(&b.shortfall * a.size))
    }

    fn ways(&self, regions: impl Iterator<Item = RegionId>) -> UBig {
        regions.map(|region| &self.get(region).ways).product()
    }

    /// The loss of going to a leaf of the best region without exploring.
    fn loss_of_stopping(&mut self, belief: &[RegionId]) -> Result<UBig> {
        let best = belief.iter().min_by(|&&a, &&b| self.compare(a, b));
        let best = self.get(*best.expect("a belief has a region"));
        let loss = self.ways(belief.iter().copied()) * &best.shortfall / best.size;
        let words = loss.bit_len() as u64 / 128;
        self.meters.work(belief.len() as u64 * (3 + words * words / 4)).map(|()| loss)
    }

    /// Sorts a belief, and keeps only the best of the regions that have nothing to hide.
    pub(super) fn normalise(&self, belief: &mut Vec<RegionId>) {
        let known = |region: RegionId| self.get(region).shape == BARE;
        let best = belief.iter().copied().filter(|&r| known(r)).min_by(|&a, &b| self.compare(a, b));
        belief.retain(|&region| !known(region));
        belief.extend(best);
        belief.sort_unstable();
    }

    /// The best choice in a normalised belief.
    pub(super) fn choose(&mut self, belief: &[RegionId], budget: u32) -> Result<Choice> {
        let mut best = Choice { loss: self.loss_of_stopping(belief)?, explore: None };
        if budget == 0 || best.loss.is_zero() {
            return Ok(best);
        }
        if budget == 1 {
            return self.choose_last(belief, best);
        }
        let key: Box<[u32]> = belief.iter().copied().chain([budget]).collect();
        if let Some(known) = self.choices.get(&key) {
            return Ok(known.clone());
        }
        for &region in belief {
            if let Some(cut) = self.sure_win(region, budget)? {
                return Ok(Choice { loss: UBig::ZERO, explore: Some((region, cut)) });
            }
        }
        for index in (0..belief.len()).filter(|&i| i == 0 || belief[i] != belief[i - 1]) {
            let others = [&belief[..index], &belief[index + 1..]].concat();
            self.try_cuts(belief[index], &others, budget, &mut best)?;
        }
        self.meters.remember(128 + size_of_val(&*key) + best.loss.bit_len() / 8)?;
        self.choices.insert(key, best.clone());
        Ok(best)
    }

    /// After the last exploration, only the best of the other regions matters. Far fewer such
    /// pairs occur than beliefs.
    fn choose_last(&mut self, belief: &[RegionId], mut best: Choice) -> Result<Choice> {
        for (index, &region) in belief.iter().enumerate() {
            let others = (0..belief.len()).filter(|&other| other != index);
            let rival = others.clone().min_by(|&a, &b| self.compare(belief[a], belief[b]));
            let key = (region, rival.map(|rival| belief[rival]));
            self.meters.work(4 * belief.len() as u64)?;
            let choice = if let Some(known) = self.last_choices.get(&key) {
                known.clone()
            } else {
                let pair: Vec<_> = key.1.into_iter().chain([region]).collect();
                let mut choice = Choice { loss: self.loss_of_stopping(&pair)?, explore: None };
                self.try_cuts(region, key.1.as_slice(), 1, &mut choice)?;
                self.meters.remember(128 + choice.loss.bit_len() / 8)?;
                self.last_choices.entry(key).or_insert(choice).clone()
            };
            let idle = others.filter(|&other| Some(other) != rival).map(|other| belief[other]);
            let loss = choice.loss * self.ways(idle);
            if loss < best.loss {
                best = Choice { loss, explore: choice.explore };
            }
        }
        Ok(best)
    }

    /// Improves `best` by any exploration within `region` that loses less.
    fn try_cuts(
        &mut self,
        region: RegionId,
        others: &[RegionId],
        budget: u32,
        best: &mut Choice,
    ) -> Result<()> {
        let (mut next, mut sizes_tried) = (Vec::new(), 0);
        for &cut in &*self.shapes.cuts(self.get(region).shape)? {
            // With nothing to follow, cuts differ only by the sizes of their sides.
            let smaller = self.shapes.size(cut.inside).min(self.shapes.size(cut.outside));
            if budget == 1 && std::mem::replace(&mut sizes_tried, smaller) == smaller {
                continue;
            }
            let mut draw = Draw::new(&self.get(region).counts, self.shapes.size(cut.inside));
            let mut loss = UBig::ZERO;
            // Losses only add up, so a cut is dropped as soon as it is no better.
            while loss < best.loss && draw.advance() {
                next.clear();
                next.extend(others.iter().copied().chain(self.sides(cut, &draw)?));
                if budget > 1 {
                    self.normalise(&mut next);
                }
                loss += self.choose(&next, budget - 1)?.loss;
            }
            if loss < best.loss {
                *best = Choice { loss, explore: Some((region, cut)) };
            }
        }
        Ok(())
    }

    pub(super) fn sides(&mut self, cut: Cut, draw: &Draw) -> Result<[RegionId; 2]> {
        Ok([self.region(cut.inside, &draw.taken)?, self.region(cut.outside, &draw.left)?])
    }

    /// A first cut with which one region alone is sure to yield the greatest value. One bad
    /// outcome refutes a cut, so this is far quicker than finding the losses.
    fn sure_win(&mut self, region: RegionId, budget: u32) -> Result<Option<Cut>> {
        if budget == 0 || self.get(region).counts.last() == Some(&0) {
            return Ok(None);
        }
        if let Some(&known) = self.sure_wins.get(&(region, budget)) {
            return Ok(known);
        }
        let mut found = None;
        for &cut in self.shapes.cuts(self.get(region).shape)?.iter().rev() {
            if self.always_wins(region, cut, budget - 1)? {
                found = Some(cut);
                break;
            }
        }
        self.meters.remember(64)?;
        self.sure_wins.insert((region, budget), found);
        Ok(found)
    }

    fn always_wins(&mut self, region: RegionId, cut: Cut, budget: u32) -> Result<bool> {
        let mut draw = Draw::new(&self.get(region).counts, self.shapes.size(cut.inside));
        while draw.advance() {
            let sides = self.sides(cut, &draw)?;
            let wins = sides.iter().any(|&side| self.get(side).shortfall.is_zero())
                || self.sure_win(sides[0], budget)?.is_some()
                || self.sure_win(sides[1], budget)?.is_some();
            if !wins {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
