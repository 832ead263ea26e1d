//! Where a plan is expected to spend its fuel.
//!
//! The walk's probability flows through the chain of one level's policy until it is spent or comes
//! to a sink. What is spent arrives at a lower level, and flows on there.

use std::collections::BTreeMap;

use mimav_core::Scalar;
use mimav_core::work::TooLarge;
use mimav_graph::linear::{Block, expected_visits};
use mimav_graph::{Components, Rows};

use super::answers::Plan;
use crate::chain::Node;
use crate::error::FuelError;
use crate::process::Pick;
use crate::values::Values;

impl<N: Node, S: Scalar> Plan<N, S> {
    /// The units that the policy is expected to spend at each node, on a walk from `start` with
    /// `fuel` units. If fuel has a price, each unit is discounted as that price is.
    ///
    /// # Errors
    /// If the start is unknown or its value unbounded, the plan lacks a level up to `fuel`, the
    /// policy spends without end, or a component is past the limits on size.
    pub fn spending(&self, start: N, fuel: u32) -> Result<Values<N, S>, FuelError> {
        let (model, start) = (&*self.process.model, self.process.nodes.rank(start)?);
        let (blank, fuel) = (|| vec![S::zero(); model.len()], self.useful(start, fuel)?);
        let (mut spent, mut waiting, mut error_bound) = (blank(), BTreeMap::new(), 0.0);
        waiting.entry(fuel).or_insert_with(blank)[start] = S::one();
        while let Some((left, mut mass)) = waiting.pop_last()
            && (left > 0 || self.price.is_some())
        {
            let picks = (0..model.len()).map(|node| self.pick(node, left));
            let picks: Vec<_> = picks.collect::<Result<_, _>>()?;
            let (endless, misplaced) = flow(&self.policy_chain(&picks), &mut mass)?;
            if let Some(&node) = endless.iter().find(|&&node| model.price_of(picks[node]) > 0) {
                return Err(FuelError::EndlessSpending { node: self.process.describe(node) });
            }
            for (node, (visits, &pick)) in mass.iter().zip(&picks).enumerate() {
                let price = model.price_of(pick);
                if price == 0 || visits.is_zero() {
                    continue;
                }
                spent[node].add_product(visits, &S::from_ratio(price.into(), 1));
                if self.price.is_none() {
                    let later = waiting.entry(left - price).or_insert_with(blank);
                    model.visit_outcomes(node, pick, |to, p, _| later[to].add_product(visits, p));
                }
            }
            // Misplaced probability can misplace no more than all the fuel that goes with it.
            let at_stake = f64::from(left).max(spent.iter().map(S::as_f64).sum());
            error_bound += if S::EXACT { 0.0 } else { misplaced * at_stake };
        }
        if !error_bound.is_finite() {
            return Err(FuelError::Inaccurate {
                bound: f64::INFINITY,
                allowed: self.process.tolerance.0,
            });
        }
        Ok(Values { nodes: self.process.nodes.clone(), by_rank: spent, error_bound })
    }

    /// The moves that keep the walk at one level. The rest of the probability goes to one more node.
    fn policy_chain(&self, picks: &[Pick]) -> Rows<S> {
        let (model, end) = (&*self.process.model, picks.len());
        let kept = if self.price.is_some() { model.discount.clone() } else { S::one() };
        let mut chain = Rows::with_capacity(end + 1, 0);
        for (node, &pick) in picks.iter().enumerate() {
            if pick == Pick::Nothing || model.price_of(pick) > 0 && self.price.is_none() {
                chain.push(end, S::one());
            } else {
                if !kept.is_zero() {
                    model.visit_outcomes(node, pick, |to, p, _| chain.push(to, p.times(&kept)));
                }
                if !kept.is_one() {
                    chain.push(end, S::one().minus(&kept));
                }
            }
            chain.end_row();
        }
        chain.end_row();
        chain
    }
}

/// Turns the probability of starting at each node into its expected visits. Returns the nodes that
/// are visited without end, and a bound on the probability that rounding has misplaced.
fn flow<S: Scalar>(chain: &Rows<S>, mass: &mut Vec<S>) -> Result<(Vec<usize>, f64), TooLarge> {
    let (components, mut endless, mut misplaced) = (Components::of(chain), Vec::new(), 0.0);
    let mut positions = vec![None; chain.len()];
    mass.push(S::zero());
    for members in Vec::from_iter(components.layers().flatten()).into_iter().rev() {
        let nodes = members.iter().map(|&node| node as usize);
        if nodes.clone().all(|node| mass[node].is_zero() || chain.span(node).is_empty()) {
            continue;
        }
        nodes.clone().enumerate().for_each(|(at, node)| positions[node] = Some(at));
        let (block, leaving) = jump_block(chain, members, &positions);
        let mut jumps: Vec<_> = nodes.clone().map(|node| mass[node].clone()).collect();
        if block.exits.iter().all(S::is_zero) {
            endless.extend(nodes.clone());
        } else {
            misplaced += if members.len() > 1 { expected_visits(&block, &mut jumps)? } else { 0.0 };
            for ((node, jumps), leaving) in nodes.clone().zip(jumps).zip(leaving) {
                let visits = jumps.divided_by(&leaving);
                for (target, p) in chain.row(node).filter(|arc| positions[arc.0].is_none()) {
                    let passed = visits.times(p);
                    mass[target] = mass[target].plus(&passed);
                    misplaced += 4.0 * f64::EPSILON * mass[target].as_f64();
                }
                mass[node] = visits;
            }
        }
        nodes.for_each(|node| positions[node] = None);
    }
    mass.pop();
    Ok((endless, misplaced))
}

/// A component without self-loops and parallel arcs, and the chance that a move leaves each node.
fn jump_block<S: Scalar>(
    chain: &Rows<S>,
    members: &[u32],
    positions: &[Option<usize>],
) -> (Block<S>, Vec<S>) {
    let mut block = Block { arcs: Rows::with_capacity(members.len(), 0), exits: Vec::new() };
    let mut all_leaving = Vec::new();
    for node in members.iter().map(|&node| node as usize) {
        let mut arcs: Vec<_> =
            chain.row(node).filter(|arc| arc.0 != node).map(|(to, p)| (positions[to], p)).collect();
        arcs.sort_by_key(|arc| arc.0);
        let (leaving, mut exit) = (S::total(arcs.iter().map(|arc| arc.1)), S::zero());
        for alike in arcs.chunk_by(|a, b| a.0 == b.0) {
            let share = S::total(alike.iter().map(|arc| arc.1)).divided_by(&leaving);
            match alike[0].0 {
                Some(position) => block.arcs.push(position, share),
                None => exit = share,
            }
        }
        block.arcs.end_row();
        block.exits.push(exit);
        all_leaving.push(leaving);
    }
    (block, all_leaving)
}
