//! The optimality equation, in whole numbers.
//!
//! A state is shifted so that its best score is 0, and its leaves are sorted, which merges most
//! states. With τ units left, a value is scaled by the total weight of the steps to the power τ.

use dashu_int::IBig;
use dashu_int::ops::BitTest;
use mimav_core::Rational;
use mimav_core::work::SizeLimit;
use rustc_hash::FxHashMap;

use super::classes::{Policies, may_move};
use super::steps::WholeSteps;
use crate::counting::fraction;
use crate::error::Result;
use crate::stack::with_room;
use crate::work::{Meters, WorkLimits};

const DEPTH: SizeLimit = SizeLimit::new(1 << 9, "useful actions in one game to solve");

/// How far a leaf trails the best, and its height.
type Trailing = (IBig, u32);

/// The value of each state with its time left. `None` where no policy of the class can finish the
/// game.
type Known = FxHashMap<(Vec<Trailing>, u32), Option<IBig>>;

/// What one question leaves to the next.
#[derive(Clone, Debug)]
pub(super) struct Values {
    pub(super) steps: WholeSteps,
    exhaustive: Option<Policies>,
    /// κ times the total weight.
    kappa: IBig,
    /// The scale of a value for each time left.
    scales: Vec<IBig>,
    known: Known,
    /// About how much memory `known` takes.
    bytes: u64,
}

/// The work on one question. Its meters cannot be shared between threads, so a solver keeps none.
struct Question<'a> {
    steps: &'a WholeSteps,
    exhaustive: Option<Policies>,
    kappa: &'a IBig,
    scales: &'a [IBig],
    known: &'a mut Known,
    /// About how many words a gap has.
    gap_words: usize,
    meters: Meters,
}

impl Values {
    pub(super) fn new(steps: WholeSteps, exhaustive: Option<Policies>) -> Self {
        let (kappa, known) = (steps.gain(&IBig::ZERO), FxHashMap::default());
        Self { steps, exhaustive, kappa, scales: vec![IBig::ONE], known, bytes: 0 }
    }

    /// The value of leaves given by height and score.
    pub(super) fn solve(
        &mut self,
        leaves: Vec<(u32, IBig)>,
        time: u32,
        limits: WorkLimits,
    ) -> Result<Option<Rational>> {
        let leaves: Vec<_> = leaves.into_iter().map(|(height, score)| (-score, height)).collect();
        let numbers = leaves.iter().map(|leaf| &leaf.0).chain([self.steps.largest()]);
        let gap_words = numbers.map(BitTest::bit_len).max().unwrap_or_default() / 64;
        let (time, moves) = match self.exhaustive {
            None => (time.min(searches_needed(&leaves)), 0),
            Some(_) => (time, leaves.iter().map(|leaf| leaf.1).max().unwrap_or_default()),
        };
        DEPTH.check(u64::from(time) + u64::from(moves))?;
        while self.scales.len() <= time as usize {
            self.scales.push(&self.scales[self.scales.len() - 1] * self.steps.total);
        }
        let value = with_room(time + moves, || {
            loop {
                let Self { ref steps, exhaustive, ref kappa, ref scales, ref mut known, .. } =
                    *self;
                let (meters, inherited) = (limits.start(), self.bytes);
                let mut question =
                    Question { steps, exhaustive, kappa, scales, known, gap_words, meters };
                let stored = question.meters.store(inherited as usize);
                let value = stored.and_then(|()| question.value(leaves.clone(), time));
                self.bytes = question.meters.memory.spent();
                if inherited == 0 || limits.memory().check(self.bytes).is_ok() {
                    return value;
                }
                // The states of earlier questions must not crowd out this one.
                (self.known, self.bytes) = (FxHashMap::default(), 0);
            }
        })?;
        Ok(value.map(|value| fraction(value, &self.scales[time as usize] * &self.steps.unit)))
    }
}

impl Question<'_> {
    /// The scaled value of leaves in any order, whose gaps are measured from any score.
    fn value(&mut self, mut leaves: Vec<Trailing>, time: u32) -> Result<Option<IBig>> {
        let product = (1 + self.gap_words) * (self.scales[time as usize].bit_len() / 64) / 4;
        self.meters.work((10 + product + leaves.len() * (4 + self.gap_words)) as u64)?;
        leaves.sort_unstable();
        let least = leaves[0].0.clone();
        leaves.iter_mut().for_each(|(gap, _)| *gap -= &least);
        let value = match self.exhaustive {
            Some(_) => self.remembered(leaves, time)?,
            None => self.pruned(leaves, time)?,
        };
        Ok(value.map(|value| value - least * &self.scales[time as usize]))
    }

    fn pruned(&mut self, mut leaves: Vec<Trailing>, time: u32) -> Result<Option<IBig>> {
        if leaves.iter().any(|(gap, height)| gap.is_zero() && *height >= time) {
            return Ok(Some(self.greedy_gain(time, time)));
        }
        // A leaf that cannot pass the best score is useless, save as the holder of that score.
        leaves.iter_mut().for_each(|(_, height)| *height = time.min(*height));
        leaves.retain(|(gap, height)| *gap < self.steps.largest() * *height);
        if leaves.first().is_none_or(|(gap, _)| !gap.is_zero()) {
            leaves.insert(0, (IBig::ZERO, 0));
        }
        let useful = time.min(searches_needed(&leaves));
        let value = if useful == 0 { Some(IBig::ZERO) } else { self.remembered(leaves, useful)? };
        Ok(value.map(|value| value * &self.scales[(time - useful) as usize]))
    }

    /// κ for each of some searches, on the scale of `time`. No policy gains more (Lemma 2.4).
    fn greedy_gain(&self, searches: u32, time: u32) -> IBig {
        self.kappa * searches * &self.scales[time.saturating_sub(1) as usize]
    }

    fn remembered(&mut self, leaves: Vec<Trailing>, time: u32) -> Result<Option<IBig>> {
        let key = (leaves, time);
        if let Some(value) = self.known.get(&key) {
            return Ok(value.clone());
        }
        let value = match self.exhaustive {
            Some(_) => self.best_action(&key.0, time)?,
            None => self.best_search(&key.0, time)?,
        };
        let digits = value.as_ref().map_or(0, BitTest::bit_len) / 8;
        let leaf_bytes = size_of::<Trailing>() + 8 * self.gap_words;
        self.meters.remember(128)?;
        self.meters.store(key.0.capacity() * leaf_bytes + digits)?;
        self.known.insert(key, value.clone());
        Ok(value)
    }

    fn best_action(&mut self, leaves: &[Trailing], time: u32) -> Result<Option<IBig>> {
        let mut best = None;
        for index in distinct(leaves) {
            let (gap, height) = leaves[index].clone();
            if may_move(self.exhaustive, height, time) {
                best = best.max(match height {
                    0 => Some(-gap * &self.scales[time as usize]),
                    _ => self.value(vec![(gap, height - 1)], time)?,
                });
            }
            if time > 0 {
                best = best.max(self.search(leaves, index, time)?);
            }
        }
        Ok(best)
    }

    /// Moves can wait until the time is spent (Lemma 2.6), so only searches are tried.
    fn best_search(&mut self, leaves: &[Trailing], time: u32) -> Result<Option<IBig>> {
        let (mut best, later) = (None, self.greedy_gain(time - 1, time));
        for index in distinct(leaves).filter(|&index| leaves[index].1 > 0) {
            let at_once = self.steps.gain(&leaves[index].0) * &self.scales[time as usize - 1];
            // The leaves that follow trail further, so their bounds are no higher.
            if best >= Some(at_once + &later) {
                break;
            }
            best = best.max(self.search(leaves, index, time)?);
            // With time to search everything, the order does not matter.
            if time >= searches_needed(leaves) {
                break;
            }
        }
        Ok(best)
    }

    fn search(&mut self, leaves: &[Trailing], index: usize, time: u32) -> Result<Option<IBig>> {
        let ((gap, height), mut sum) = (&leaves[index], IBig::ZERO);
        for outcome in 0..self.steps.sizes.len() {
            let (size, weight) = self.steps.sizes[outcome].clone();
            let mut next = Vec::with_capacity(leaves.len() + 1);
            next.extend_from_slice(leaves);
            if let Some(height) = height.checked_sub(1) {
                next[index] = (gap - &size, height);
                next.push((gap + size, height));
            }
            let Some(value) = self.value(next, time - 1)? else { return Ok(None) };
            sum += value * weight;
        }
        Ok(Some(sum))
    }
}

fn distinct(sorted: &[Trailing]) -> impl Iterator<Item = usize> {
    (0..sorted.len()).filter(|&index| index == 0 || sorted[index] != sorted[index - 1])
}

/// The searches that would reveal everything below these leaves.
fn searches_needed(leaves: &[Trailing]) -> u32 {
    let below = |(_, height): &Trailing| 1u32.checked_shl(*height).map_or(u32::MAX, |n| n - 1);
    leaves.iter().map(below).fold(0, u32::saturating_add)
}
