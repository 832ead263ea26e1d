//! Leaf-disjoint proofs of a bound with sums or shared leaves, where counting them is NP-hard.

use std::collections::LinkedList;

use dashu_int::IBig;
use mimav_core::Side;
use mimav_core::work::Meter;
use mimav_tree::NodeId;
use rustc_hash::FxHashSet;

use super::bound::Bound;
use crate::circuit::{Gate, Gates, Leaf, Op};
use crate::error::Result;

/// Up to this many useful leaves, all their subsets are tried.
const MOST_LEAVES_TO_SEARCH: usize = 16;

/// The leaves of one proof. Lists join in constant time.
pub(super) type LeafSet = LinkedList<NodeId>;

/// The index of a leaf's first copy.
type FirstCopy<'a> = &'a dyn Fn(&Leaf) -> u32;

/// Proofs that share no leaf, and a bound on how many there can be.
#[derive(Default)]
pub(super) struct Packing {
    pub(super) proofs: LinkedList<LeafSet>,
    pub(super) most: usize,
}

impl Bound {
    /// As many disjoint proofs as can be found within the work limit. The bound must need more than
    /// 0. `first_copies` is empty unless leaves are shared.
    pub(super) fn pack(self, first_copies: &[u32], meter: &Meter) -> Packing {
        let bound = self.with_removable_leaves();
        // Each proof uses up the need, and taking one leaf from each breaks the bound.
        let worths: IBig = bound.gates().leaves().map(|leaf| bound.worth(leaf)).sum();
        let by_worth = usize::try_from(worths / &bound.need).unwrap_or(usize::MAX);
        let kappa = bound.cost(meter).ok().map(|cost| cost as usize);
        let most = by_worth.min(kappa.unwrap_or(bound.gates().leaf_count()));
        let exact = |proofs: LinkedList<LeafSet>| Packing { most: proofs.len(), proofs };
        if let Some(proofs) =
            kappa.filter(|_| first_copies.is_empty()).and_then(|kappa| bound.pair_off(kappa, meter))
        {
            return exact(proofs);
        }
        let first_copy =
            |leaf: &Leaf| first_copies.get(leaf.index as usize).copied().unwrap_or(leaf.index);
        let proofs = bound.take_greedily(most, &first_copy, meter);
        match (proofs.len() < most).then(|| bound.search(&first_copy, meter)).flatten() {
            Some(proofs) => exact(proofs),
            None => Packing { proofs, most },
        }
    }

    /// If the only sum is the top gate, there are κ proofs: the strongest strategies of one input
    /// go with the weakest of the other. A decision without AVG nodes is of this shape.
    fn pair_off(&self, kappa: usize, meter: &Meter) -> Option<LinkedList<LeafSet>> {
        let (&Gate::Join { op: Op::Sum, back }, below) = self.gates().0.split_last()? else {
            return None;
        };
        if below.iter().any(|gate| matches!(gate, Gate::Join { op: Op::Sum, .. })) {
            return None;
        }
        let (left, right) = below.split_at(below.len() + 1 - back as usize);
        let left = self.strongest(Gates(left), kappa, meter).ok()?;
        let right = self.strongest(Gates(right), kappa, meter).ok()?;
        let pairs = left.into_iter().zip(right.into_iter().rev());
        Some(pairs.map(|(a, b)| united(a, b)).collect())
    }

    /// The `count` strongest disjoint strategies of gates without sums, filled up with empty ones.
    fn strongest(&self, gates: Gates<'_>, count: usize, meter: &Meter) -> Result<Vec<LeafSet>> {
        let leaf = |leaf: &Leaf| Ok(vec![(self.worth(leaf), LeafSet::from([leaf.node]))]);
        let ranked = gates.fold(leaf, |op, mut a, b| {
            meter.spend((a.len() + b.len()) as u64)?;
            if op == Op::Choice(Side::Min) {
                let pairs = a.into_iter().zip(b);
                return Ok(pairs.map(|(a, b)| (a.0.min(b.0), united(a.1, b.1))).collect());
            }
            a.extend(b);
            a.sort_by(|a, b| b.0.cmp(a.0));
            a.truncate(count);
            Ok(a)
        })?;
        let useful = ranked.into_iter().filter(|(worth, _)| !worth.is_zero());
        let mut sets: Vec<_> = useful.map(|(_, leaves)| leaves).collect();
        sets.resize(count, LeafSet::new());
        Ok(sets)
    }

    /// Takes one lean proof after another from the leaves that are left.
    fn take_greedily(
        &self,
        most: usize,
        first_copy: FirstCopy<'_>,
        meter: &Meter,
    ) -> LinkedList<LeafSet> {
        let (mut used, mut proofs) = (FxHashSet::default(), LinkedList::new());
        while proofs.len() < most {
            let Some(proof) = self.lean_proof(&|leaf| !used.contains(&first_copy(leaf))) else {
                break;
            };
            used.extend(proof.iter().map(first_copy));
            proofs.push_back(proof.iter().map(|leaf| leaf.node).collect());
            if meter.spend((self.gates().leaf_count() * self.step) as u64).is_err() {
                break;
            }
        }
        proofs
    }

    /// A proof from the leaves that are kept, which takes the weakest input that is enough.
    fn lean_proof(&self, is_kept: &dyn Fn(&Leaf) -> bool) -> Option<Vec<Leaf>> {
        let gates = self.gates();
        let points =
            gates.points(|leaf| if is_kept(leaf) { self.worth(leaf).clone() } else { IBig::ZERO });
        let split = |op, need: IBig, [a, b]: [usize; 2]| {
            let (strong, weak) = if points[a] >= points[b] { (a, b) } else { (b, a) };
            let [of_strong, of_weak] = match op {
                Op::Choice(Side::Min) => [Some(need.clone()), Some(need)],
                _ if points[weak] >= need => [None, Some(need)],
                _ if points[strong] >= need => [Some(need), None],
                _ => [Some(points[strong].clone()), Some(need - &points[strong])],
            };
            if strong == a { [of_strong, of_weak] } else { [of_weak, of_strong] }
        };
        (points[gates.top()] >= self.need).then(|| {
            let mut proof = Vec::new();
            gates.descend(self.need.clone(), split, |leaf, _, _| proof.push(*leaf));
            proof
        })
    }

    /// The most disjoint proofs, by a table over all sets of useful leaves, if they are few.
    fn search(&self, first_copy: FirstCopy<'_>, meter: &Meter) -> Option<LinkedList<LeafSet>> {
        let gates = self.gates();
        let is_useful = |leaf: &&Leaf| !self.worth(leaf).is_zero();
        let mut useful: Vec<_> = gates.leaves().filter(is_useful).map(first_copy).collect();
        useful.sort_unstable();
        useful.dedup();
        let is_in = |set: usize, leaf: &Leaf| {
            useful.binary_search(&first_copy(leaf)).is_ok_and(|bit| set >> bit & 1 == 1)
        };
        let proves = |set| {
            gates.point(|leaf| if is_in(set, leaf) { self.worth(leaf).clone() } else { IBig::ZERO })
                >= self.need
        };
        let sets = 1_usize << (useful.len() <= MOST_LEAVES_TO_SEARCH).then_some(useful.len())?;
        meter.spend(sets.saturating_mul(gates.leaf_count() * self.step) as u64).ok()?;

        // For each set: the most proofs in it, and a minimal proof among them, or 0.
        let mut best = vec![(0_u8, 0_usize); sets];
        // The minimal proofs by their highest leaf.
        let mut minimal = vec![Vec::new(); useful.len()];
        let members = |set: usize| (0..useful.len()).filter(move |bit| set >> bit & 1 == 1);
        for set in 1..sets {
            let highest = set.ilog2() as usize;
            if members(set).all(|bit| best[set ^ 1 << bit].0 == 0) && proves(set) {
                minimal[highest].push(set);
            }
            let within = minimal[highest].iter().filter(|&&proof| proof & set == proof);
            let with_highest = within.map(|&proof| (1 + best[set ^ proof].0, proof));
            best[set] = with_highest.fold(best[set ^ 1 << highest], Ord::max);
        }
        let mut left = sets - 1;
        let proofs = std::iter::from_fn(|| {
            let proof = Some(best[left].1).filter(|proof| *proof != 0)?;
            left ^= proof;
            let leaves = self.lean_proof(&|leaf| is_in(proof, leaf))?;
            Some(leaves.iter().map(|leaf| leaf.node).collect())
        });
        Some(proofs.collect())
    }
}

pub(super) fn united(mut a: LeafSet, mut b: LeafSet) -> LeafSet {
    a.append(&mut b);
    a
}
