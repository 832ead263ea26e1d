//! The levels of a process in which the walk can only drift or spend.
//!
//! All levels then share one chain, and with it the order of elimination and often the factors.

use mimav_core::Scalar;
use mimav_core::work::TooLarge;
use mimav_graph::Rows;
use mimav_graph::linear::magnitude;

use super::offers::Offer;
use super::stage::Stage;
use super::worth::Worth;
use crate::backup::{Backup, Level};
use crate::chain::{Chain, ChainBuilder, Unchecked};
use crate::process::{Model, Pick};

/// The drift as a chain on the positions, if each node has only one free move and all walks end.
/// A discount is a chance at each move of going to one more sink, which pays 0.
pub(super) fn chain<S: Scalar>(model: &Model<S>) -> Option<Chain<u32, S>> {
    if (0..model.len()).any(|node| model.free_rows(node).nth(1).is_some()) {
        return None;
    }
    let (end, fading) = (model.len(), S::one().minus(&model.discount));
    let mut arcs = Rows::with_capacity(end + 1, 0);
    for node in 0..=end {
        if let Some(row) = (node < end).then(|| model.free_rows(node).next()).flatten() {
            model.moves.arcs.row(row).for_each(|(to, p)| arcs.push(to, p.times(&model.discount)));
            arcs.push(end, fading.clone());
        }
        arcs.end_row();
    }
    let payoff = &mut |node: usize| model.payoffs.get(node).cloned().unwrap_or(Some(S::zero()));
    let graph = Unchecked { arcs, payoff, name: &|_| String::new() };
    ChainBuilder::new().normalise().finish(&Vec::from_iter(0..=end as u32), graph).ok()
}

pub(super) struct Drifting<'a, S> {
    model: &'a Model<S>,
    chain: &'a Chain<u32, S>,
    backup: Backup<'a, S>,
    /// By rank, what the walk collects until it leaves the node.
    running: Vec<S>,
    level: Level<S>,
    /// The most that a walk expects to collect if all rewards count as gains. Rounding is in
    /// proportion to that, however much cancels.
    turnover: f64,
}

impl<'a, S: Scalar> Drifting<'a, S> {
    pub(super) fn new(model: &'a Model<S>, chain: &'a Chain<u32, S>) -> Self {
        let (backup, level) = (Backup::new(&chain.matrix), Level::blank(&chain.matrix));
        Self { model, chain, backup, running: Vec::new(), level, turnover: 0.0 }
    }

    /// The stage without fuel, and a bound on its error.
    pub(super) fn first(&mut self) -> Result<(Stage<S>, f64), TooLarge> {
        let rewards = &self.model.moves.rewards;
        if !S::EXACT && rewards.iter().any(S::is_negative) && rewards.iter().any(S::is_positive) {
            let (sizes, mut totals) =
                (self.running(|r| r.abs()), vec![S::zero(); self.level.values.len()]);
            self.backup.evaluate(&self.level.spends, Some(&sizes), &mut totals)?;
            self.turnover = magnitude(&totals);
        }
        (self.running, self.backup.error) = (self.running(|reward| reward), 0.0);
        self.backup.evaluate(&self.level.spends, Some(&self.running), &mut self.level.values)?;
        Ok(self.stage(&[]))
    }

    /// The next stage, and a bound on the error that it adds.
    pub(super) fn next(&mut self, offers: &[Offer<S>]) -> Result<(Stage<S>, f64), TooLarge> {
        let Self { chain, level, .. } = self;
        // Where nothing is on offer, a number well below the value serves as well.
        let by_rank = level.values.iter().enumerate().map(|(rank, value)| {
            match offers.get(chain.nodes.id(rank) as usize).map(|offer| &offer.worth) {
                Some(Worth::Finite(worth)) => worth.clone(),
                _ => value.minus(&value.abs()),
            }
        });
        let by_rank: Vec<_> = by_rank.collect();
        self.backup.error = 0.0;
        self.backup.stop(&self.running, &by_rank, level)?;
        Ok(self.stage(offers))
    }

    fn running(&self, change: fn(S) -> S) -> Vec<S> {
        let (model, matrix) = (self.model, &self.chain.matrix);
        let mut running = vec![S::zero(); matrix.len()];
        for rank in matrix.inner() {
            let rows = model.free_rows(self.chain.nodes.id(rank) as usize);
            for (_, probability, reward) in rows.flat_map(|row| model.moves.outcomes(row)) {
                running[rank].add_product(probability, &change(reward));
            }
            if !running[rank].is_zero() {
                running[rank] = running[rank].times(&matrix.holding_time(rank));
            }
        }
        running
    }

    fn stage(&self, offers: &[Offer<S>]) -> (Stage<S>, f64) {
        let entry = |node: usize| {
            let rank = self.chain.nodes.rank_at(node);
            let taken = offers
                .get(node)
                .filter(|offer| self.level.spends[rank] && offer.pick != Pick::Nothing);
            let drift = || self.model.free_rows(node).next().map(|row| Pick::Row(row as u32));
            let pick = taken.map(|offer| offer.pick).or_else(drift).unwrap_or(Pick::Nothing);
            (self.level.values[rank].clone(), pick)
        };
        let (values, picks) = (0..self.model.len()).map(entry).unzip();
        let stage = Stage { values, unbounded: Vec::new(), picks };
        let rounding = 4.0 * self.chain.matrix.rounding(0) * (stage.magnitude() + self.turnover);
        (stage, self.backup.error + rounding)
    }
}
