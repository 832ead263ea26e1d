//! Which move is chosen, when ties are split evenly.
//!
//! At each point, a move is either tied for the best there, or worse. We ask how likely a *marked*
//! move is to be chosen: first marking the truly best moves, then the others. For each number k of
//! tied moves, a table holds the mass of all such cases, and that mass times the number of marked
//! moves among the tied. The second, divided by k, is the chance that a marked move is chosen
//! there.

use dashu_int::IBig;
use mimav_core::Side;

use super::{Pass, Pmf, Ring};
use crate::circuit::Decision;
use crate::denominators::common_multiple;
use crate::error::Result;

/// By the number of tied moves: the mass, and the mass times the marked moves.
type Table<M> = Vec<[M; 2]>;

/// One move's part at one point.
struct Candidate<'a, M> {
    index: usize,
    worse: &'a M,
    tied: Option<&'a M>,
    is_marked: bool,
}

pub(crate) struct Argmax<'a, A: Ring> {
    semiring: &'a A,
    decision: &'a Decision,
    /// Each point of each move with its mass, from the mover's worst point to the best.
    /// Points are doubled, so that a named move can get its margin and half a point more, and
    /// never tie.
    entries: Vec<(IBig, usize, &'a A::Mass)>,
    /// 1/k for k from 0, where it is 0, all times a factor that makes them whole.
    shares: Vec<A::Mass>,
}

impl<'a, A: Ring> Argmax<'a, A> {
    pub(crate) fn new(
        decision: &'a Decision,
        pmfs: impl IntoIterator<Item = &'a Pmf<A::Mass>>,
        pass: &Pass<'a, A>,
    ) -> Result<Self> {
        let semiring = pass.semiring;
        let mut entries: Vec<(IBig, _, _)> = Vec::new();
        for (index, pmf) in pmfs.into_iter().enumerate() {
            let margin = decision.margin.as_ref().filter(|_| decision.is_best[index]);
            let bonus: IBig = margin.map_or(IBig::ZERO, |margin| margin * 2 + 1);
            let bonus = if decision.mover == Side::Max { bonus } else { -bonus };
            entries.extend(pmf.iter().map(|(point, mass)| (point * 2 + &bonus, index, mass)));
        }
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        if decision.mover == Side::Min {
            entries.reverse();
        }
        let mut most_tied = 0;
        for tied in entries.chunk_by(|a, b| a.0 == b.0).map(<[_]>::len) {
            pass.spend(tied.saturating_mul(4 * tied) + 2 * decision.is_best.len())?;
            most_tied = most_tied.max(tied);
        }
        let whole = common_multiple((1..=most_tied).map(IBig::from))?;
        let shares = (1..=most_tied).map(|tied| semiring.integer(&(&whole / tied)));
        let shares = std::iter::once(semiring.zero()).chain(shares).collect();
        Ok(Self { semiring, decision, entries, shares })
    }

    /// The mass of choosing a best move, and that of choosing a worse one.
    pub(crate) fn outcome(&self) -> [A::Mass; 2] {
        [true, false].map(|mark_best| {
            let mut chosen = self.semiring.zero();
            self.each_point(mark_best, |candidates| {
                let table = candidates.iter().fold(self.empty(), |table, e| self.admit(&table, e));
                for ([_, marked], share) in table.iter().zip(&self.shares) {
                    self.semiring.add_product(&mut chosen, marked, share);
                }
            });
            chosen
        })
    }

    /// For each move, how the mass of choosing a worse move changes as the move goes from each of
    /// its points to the next higher one.
    pub(crate) fn slopes(&self) -> Vec<Vec<A::Mass>> {
        let semiring = self.semiring;
        let mut slopes = vec![Vec::new(); self.decision.is_best.len()];
        // What a move's last point leads to, as far as the points since then have shown.
        let mut at_last: Vec<Option<A::Mass>> = vec![None; slopes.len()];
        self.each_point(false, |candidates| {
            for (candidate, [if_worse, if_tied]) in
                candidates.iter().zip(self.derivatives(candidates))
            {
                let mut before = at_last[candidate.index].take();
                before.iter_mut().for_each(|before| semiring.add(before, &if_worse));
                if candidate.tied.is_none() {
                    at_last[candidate.index] = before;
                    continue;
                }
                if let Some(before) = before {
                    slopes[candidate.index].push(match self.decision.mover {
                        Side::Max => semiring.minus(if_tied.clone(), &before),
                        Side::Min => semiring.minus(before, &if_tied),
                    });
                }
                at_last[candidate.index] = Some(if_tied);
            }
        });
        if self.decision.mover == Side::Min {
            slopes.iter_mut().for_each(|slopes| slopes.reverse());
        }
        slopes
    }

    /// Shows `visit` all moves at each point, the tied ones last, where the table is long.
    fn each_point(&self, mark_best: bool, mut visit: impl FnMut(&[Candidate<'_, A::Mass>])) {
        let is_best = &self.decision.is_best;
        let mut worse = vec![self.semiring.zero(); is_best.len()];
        for tied in self.entries.chunk_by(|a, b| a.0 == b.0) {
            let candidate = |(index, worse)| Candidate {
                index,
                worse,
                tied: None,
                is_marked: is_best[index] == mark_best,
            };
            let mut candidates: Vec<_> = worse.iter().enumerate().map(candidate).collect();
            tied.iter().for_each(|&(_, index, mass)| candidates[index].tied = Some(mass));
            candidates.sort_by_key(|candidate| candidate.tied.is_some());
            visit(&candidates);
            tied.iter().for_each(|&(_, index, mass)| self.semiring.add(&mut worse[index], mass));
        }
    }

    fn empty(&self) -> Table<A::Mass> {
        vec![[self.semiring.one(), self.semiring.zero()]]
    }

    /// The table with one more move.
    fn admit(&self, table: &Table<A::Mass>, candidate: &Candidate<'_, A::Mass>) -> Table<A::Mass> {
        let (semiring, mut next) = (self.semiring, self.scaled(table, candidate.worse));
        if let Some(tied) = candidate.tied {
            next.push([semiring.zero(), semiring.zero()]);
            for (row, above) in table.iter().zip(&mut next[1..]) {
                semiring.add_product(&mut above[0], &row[0], tied);
                semiring.add_product(
                    &mut above[1],
                    &self.plus_if(&row[1], &row[0], candidate),
                    tied,
                );
            }
        }
        next
    }

    /// The derivatives of one point's share in each move's two masses, by running `admit` backward.
    fn derivatives(&self, candidates: &[Candidate<'_, A::Mass>]) -> Vec<[A::Mass; 2]> {
        let (semiring, zero) = (self.semiring, || self.semiring.zero());
        let mut tables = vec![self.empty()];
        for (at, candidate) in candidates.iter().enumerate() {
            tables.push(self.admit(&tables[at], candidate));
        }
        let shares = self.shares[..tables[candidates.len()].len()].iter();
        let mut worth: Table<A::Mass> = shares.map(|share| [zero(), share.clone()]).collect();
        let mut derivatives = Vec::new();
        for (candidate, table) in candidates.iter().zip(&tables).rev() {
            let [mut if_worse, mut if_tied] = [zero(), zero()];
            let mut earlier = self.scaled(&worth[..table.len()], candidate.worse);
            for (k, row) in table.iter().enumerate() {
                (0..2).for_each(|i| semiring.add_product(&mut if_worse, &worth[k][i], &row[i]));
                let Some(tied) = candidate.tied else { continue };
                let [plain, marked] = &worth[k + 1];
                for (i, above) in
                    [&self.plus_if(plain, marked, candidate), marked].into_iter().enumerate()
                {
                    semiring.add_product(&mut if_tied, above, &row[i]);
                    semiring.add_product(&mut earlier[k][i], above, tied);
                }
            }
            worth = earlier;
            derivatives.push([if_worse, if_tied]);
        }
        derivatives.reverse();
        derivatives
    }

    fn scaled(&self, table: &[[A::Mass; 2]], factor: &A::Mass) -> Table<A::Mass> {
        table.iter().map(|row| row.each_ref().map(|mass| self.semiring.mul(mass, factor))).collect()
    }

    /// `mass`, plus `extra` if the move is marked.
    fn plus_if(
        &self,
        mass: &A::Mass,
        extra: &A::Mass,
        candidate: &Candidate<'_, A::Mass>,
    ) -> A::Mass {
        self.semiring.sum([mass].into_iter().chain(candidate.is_marked.then_some(extra)))
    }
}
