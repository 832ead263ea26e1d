//! One strongly connected component, copied so that it can be swept quickly.

use std::ops::Range;

use mimav_graph::Rows;

use crate::plan::offers::Offers;
use crate::plan::worth::Worth;
use crate::process::{Model, Pick};

/// Up to this many feedback nodes, extrapolating is worth a try however short a sweep is.
pub(super) const FEW: usize = 4_096;
const OUTSIDE: u32 = u32::MAX;
/// Larger numbers are left to the graph layer, so that no overflow can pass for an unbounded value.
pub(super) const LARGEST: f64 = 1e200;

/// A move, with its self-loops divided out.
#[derive(Clone)]
pub(super) struct Move {
    /// What it collects from its rewards, and from the nodes outside.
    pub(super) constant: f64,
    /// The least value outside that it may lead to. It is +∞ if it cannot leave.
    pub(super) worst_exit: f64,
    pub(super) reward: f64,
    pub(super) arcs: Range<u32>,
    pub(super) pick: Pick,
}

/// The results so far, and the present component. Its nodes count from 0, with successors first as
/// far as the cycles allow.
pub(super) struct Block<'a> {
    pub(super) model: &'a Model<f64>,
    offers: Offers<'a, f64>,
    /// The results by the process's nodes. An unbounded value is an infinity.
    pub(super) values: Vec<f64>,
    pub(super) picks: Vec<Pick>,
    positions: Vec<u32>,
    /// What a walk is worth that never ends, apart from its rewards.
    pub(super) endless: f64,

    /// Where each node's options begin.
    pub(super) starts: Vec<u32>,
    pub(super) options: Vec<Move>,
    pub(super) arcs: Vec<(u32, f64)>,
    /// The greatest value outside that an option may lead to.
    pub(super) best_exit: f64,
    /// The most arcs of an option, and the largest sum that one collects if nothing cancels.
    pub(super) widest: usize,
    pub(super) turnover: f64,
    /// Whether the nodes are in the order of their distance from an exit instead.
    pub(super) is_wide: bool,
}

impl<'a> Block<'a> {
    pub(super) fn new(model: &'a Model<f64>, offers: Offers<'a, f64>) -> Self {
        let infinity = model.signed(&f64::INFINITY);
        Self {
            model,
            offers,
            values: vec![0.0; model.len()],
            picks: vec![Pick::Nothing; model.len()],
            positions: vec![OUTSIDE; model.len()],
            endless: if model.endless_is_infinite { infinity } else { 0.0 },
            starts: Vec::new(),
            options: Vec::new(),
            arcs: Vec::new(),
            best_exit: 0.0,
            widest: 0,
            turnover: 0.0,
            is_wide: false,
        }
    }

    /// Solves a component within a `share` of the `scale` or of its values, and returns its error.
    #[inline]
    pub(super) fn solve(&mut self, members: &[u32], share: f64, scale: f64) -> Option<f64> {
        if let &[node] = members {
            return self.solve_alone(node as usize);
        }
        self.is_wide = false;
        self.solve_in_order(members, share, scale).or_else(|| {
            let order = (members.len() > FEW && self.starts.len() > members.len())
                .then(|| self.order_from_exits(members))?;
            self.is_wide = true;
            self.solve_in_order(&order, share, scale)
        })
    }

    /// The members by their distance from an exit. Where cycles are everywhere, as on a grid, a sweep
    /// in this order carries values furthest.
    fn order_from_exits(&self, members: &[u32]) -> Vec<u32> {
        let (options, mut links) = (
            |node| &self.options[self.span(node)],
            Rows::with_capacity(members.len(), self.arcs.len()),
        );
        for node in 0..members.len() {
            options(node)
                .iter()
                .flat_map(|option| self.arcs(option))
                .for_each(|arc| links.push(arc.0 as usize, ()));
            links.end_row();
        }
        let leaves =
            |&node: &usize| options(node).iter().any(|option| option.worst_exit < f64::INFINITY);
        let distances = links.reversed(1).distances((0..members.len()).filter(leaves), |_, _| true);
        let mut order: Vec<_> = distances.into_iter().zip(members.iter().copied()).collect();
        order.sort_unstable();
        order.into_iter().map(|(_, node)| node).collect()
    }

    fn solve_in_order(&mut self, members: &[u32], share: f64, scale: f64) -> Option<f64> {
        members.iter().zip(0..).for_each(|(&node, at)| self.positions[node as usize] = at);
        let is_bounded = self.copy(members)?;
        members.iter().for_each(|&node| self.positions[node as usize] = OUTSIDE);
        let start =
            |&node: &u32| self.offers.map_or(0.0, |(_, previous)| previous.values[node as usize]);
        let (mut values, mut picks) =
            (Vec::from_iter(members.iter().map(start)), vec![0; members.len()]);
        let mut error = 0.0;
        if is_bounded {
            error = self.solve_cyclic(&mut values, &mut picks, share, scale)?;
        } else {
            values.fill(f64::INFINITY);
        }
        for ((&node, value), pick) in members.iter().zip(values).zip(picks) {
            self.values[node as usize] = value;
            if value.is_finite() {
                self.picks[node as usize] = self.options[pick as usize].pick;
            }
        }
        Some(error)
    }

    #[inline]
    fn solve_alone(&mut self, node: usize) -> Option<f64> {
        if self.offers.is_none()
            && let Some(error) = self.solve_plain(node)
        {
            return Some(error);
        } else if let Some(payoff) = self.model.payoffs[node] {
            self.values[node] = payoff;
            return Some(0.0);
        }
        (self.widest, self.turnover) = (0, 0.0);
        let mut best = (f64::NEG_INFINITY, Pick::Nothing);
        self.visit_options(node, |_, Move { constant, pick, .. }| {
            best = if constant > best.0 { (constant, pick) } else { best };
        })?;
        (self.values[node], self.picks[node]) =
            if best.0.is_finite() { best } else { (best.0, Pick::Nothing) };
        Some(self.rounding(0.0))
    }

    /// Solves a node that has free moves, and no self-loop or huge number to mind. Most states
    /// of a protocol are so. Returns the error.
    #[inline]
    fn solve_plain(&mut self, node: usize) -> Option<f64> {
        let Model { moves, discount, .. } = self.model;
        let (mut best, mut turnover, mut widest, mut is_exact) = (None, 0.0, 0, true);
        for row in self.model.free_rows(node) {
            let (mut sum, mut total, mut size) = (0.0, 0.0, 0.0);
            for (target, &probability, reward) in moves.outcomes(row) {
                let value = if target == node { f64::NAN } else { discount * self.values[target] };
                (sum, total) = (sum + probability * (reward + value), total + probability);
                size += probability * (reward.abs() + value.abs());
                is_exact &= probability == 1.0 && reward == 0.0;
            }
            // The division keeps a sure end at exactly its payoff.
            let worth = (size < LARGEST).then_some(sum / total)?;
            turnover = if size > turnover { size } else { turnover };
            widest = moves.arcs.span(row).len().max(widest);
            best = best.filter(|&(best, _)| best >= worth).or(Some((worth, Pick::Row(row as u32))));
        }
        (self.values[node], self.picks[node]) = best?;
        let roundings = if is_exact && *discount == 1.0 { 0 } else { widest + 4 };
        Some(roundings as f64 * f64::EPSILON * turnover)
    }

    /// Copies the options that do not risk −∞. Returns whether none of them leads to +∞.
    fn copy(&mut self, members: &[u32]) -> Option<bool> {
        (self.widest, self.turnover, self.best_exit) = (0, 0.0, f64::NEG_INFINITY);
        self.arcs.clear();
        self.options.clear();
        self.starts.clear();
        self.starts.push(0);
        let mut is_bounded = true;
        for &node in members {
            self.visit_options(node as usize, |options, option| {
                is_bounded &= option.constant < f64::INFINITY;
                if option.constant > f64::NEG_INFINITY {
                    options.push(option);
                }
            })?;
            if !is_bounded {
                return Some(false);
            }
            self.starts.push(self.options.len() as u32);
        }
        Some(true)
    }

    /// Shows a node's options, and appends their arcs. Gives up on +∞ unless endless walks are worth
    /// that, because it could then meet −∞.
    #[inline(always)]
    fn visit_options(
        &mut self,
        node: usize,
        mut visit: impl FnMut(&mut Vec<Move>, Move),
    ) -> Option<()> {
        let Model { moves, discount, .. } = self.model;
        for row in self.model.free_rows(node) {
            let (first, fading) = (self.arcs.len(), 1.0 - discount);
            let (mut sum, mut size, mut leaving, mut reward) = (0.0, 0.0, fading, 0.0);
            let mut stakes = 0.0;
            let (mut worst_exit, mut best_exit) =
                if fading > 0.0 { (0.0, 0.0) } else { (f64::INFINITY, f64::NEG_INFINITY) };
            for (target, &probability, paid) in moves.outcomes(row) {
                (reward, stakes) = (reward + probability * paid, stakes + probability * paid.abs());
                if target == node {
                    continue;
                }
                let weight = probability * discount;
                leaving += weight;
                match (self.positions[target], self.values[target]) {
                    (OUTSIDE, value) => {
                        (sum, size) = (sum + weight * value, size + weight * value.abs());
                        worst_exit = if value < worst_exit { value } else { worst_exit };
                        best_exit = if value > best_exit { value } else { best_exit };
                    }
                    (position, _) => self.arcs.push((position, weight)),
                }
            }
            // What rounding leaves of a fair bet must not count as a cost of staying.
            if reward != 0.0 && reward.abs() < 1e-12 * stakes {
                return None;
            }
            let (mut constant, mut size) = (sum + reward, size + stakes);
            if leaving == 0.0 {
                // The walk stays here for ever, unless it can gain at will and then leave.
                if reward > 0.0 && self.endless < 0.0 {
                    return None;
                }
                constant =
                    if self.endless != 0.0 || size == 0.0 { self.endless } else { return None };
                (worst_exit, best_exit, size) = (constant, constant, 0.0);
            } else if leaving != 1.0 {
                self.arcs[first..].iter_mut().for_each(|arc| arc.1 /= leaving);
                (constant, size) = (constant / leaving, size / leaving);
            }
            if constant.abs() < LARGEST {
                self.best_exit =
                    if best_exit > self.best_exit { best_exit } else { self.best_exit };
                self.turnover = if size > self.turnover { size } else { self.turnover };
                self.widest = self.widest.max(moves.arcs.span(row).len());
            } else if constant != self.endless || ![worst_exit, best_exit].contains(&constant) {
                return None;
            }
            let (arcs, pick) = (first as u32..self.arcs.len() as u32, Pick::Row(row as u32));
            visit(&mut self.options, Move { constant, worst_exit, reward, arcs, pick });
        }
        let Some((offers, previous)) = self.offers else { return Some(()) };
        if let Some(offer) = offers[node].if_useful(self.model, node, previous) {
            let Worth::Finite(constant) = offer.worth else { return None };
            self.best_exit = self.best_exit.max(constant);
            let option =
                Move { constant, worst_exit: constant, reward: 0.0, arcs: 0..0, pick: offer.pick };
            visit(&mut self.options, option);
        }
        Some(())
    }

    /// The indices of a node's options.
    #[inline]
    pub(super) fn span(&self, node: usize) -> Range<usize> {
        self.starts[node] as usize..self.starts[node + 1] as usize
    }

    #[inline]
    pub(super) fn arcs(&self, option: &Move) -> &[(u32, f64)] {
        &self.arcs[option.arcs.start as usize..option.arcs.end as usize]
    }

    #[inline]
    pub(super) fn worth(&self, option: &Move, values: &[f64]) -> f64 {
        let add = |sum: f64, &(target, probability): &(u32, f64)| {
            sum + probability * values[target as usize]
        };
        // Most options have one or two arcs, for which a loop costs more than its body.
        match self.arcs(option) {
            [only] => add(option.constant, only),
            [first, second] => add(add(option.constant, first), second),
            arcs => arcs.iter().fold(option.constant, add),
        }
    }

    /// The worth of a node's best option.
    #[inline]
    pub(super) fn best(&self, node: usize, values: &[f64]) -> f64 {
        match &self.options[self.span(node)] {
            [only] => self.worth(only, values),
            options => {
                let worths = options.iter().map(|option| self.worth(option, values));
                worths
                    .fold(f64::NEG_INFINITY, |best, worth| if worth > best { worth } else { best })
            }
        }
    }

    /// A bound on the rounding of an option's worth, where values are as large as `size`.
    #[inline]
    pub(super) fn rounding(&self, size: f64) -> f64 {
        (self.widest + 3) as f64 * f64::EPSILON * (self.turnover + size)
    }
}
