//! The statistics of the playouts, and what they prove.

use std::cmp::Ordering;

use mimav_core::{Bounds, Evaluator, GameError, Score, SeededRng, Side, Value};

use super::scale::{Reward, Scale};
use crate::common::Arena;

pub(super) const ROOT: usize = 0;
/// Worths that are nearer than this count as equal, so that rounding decides nothing.
const TIE: f64 = 1e-11;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Record {
    /// Who chooses here, and the position's key, once the node has children.
    pub(super) mover: Option<Side>,
    pub(super) key: Option<u64>,
    /// Whether its children have priors.
    pub(super) has_priors: bool,
    /// The playouts that came here, and how many of them still wait for an estimate.
    pub(super) visits: u32,
    pub(super) awaited: u32,
    /// The prior of the move that leads here, or its weight if chance makes it.
    pub(super) prior: f32,
    pub(super) weight: u64,
    /// The mean result of the visits, or the exact value once there is a proof.
    pub(super) reward: Reward,
    /// If the value is exact: the win with its distance from the root, or else zero.
    pub(super) proof: Option<Score>,
}

impl Record {
    /// The visits whose results are in.
    #[inline]
    pub(super) fn results(&self) -> u32 {
        self.visits - self.awaited
    }
}

#[derive(Clone, Debug)]
pub(super) struct Tree {
    /// Each move is held as its index in the list of its position's moves.
    pub(super) nodes: Arena<u16, Record>,
    pub(super) scale: Scale,
    /// Whether any of the means in it is one of chance, and so may be rounded.
    pub(super) has_chance: bool,
    /// Whether an estimate at the depth limit has been taken for exact.
    pub(super) has_horizon: bool,
    pub(super) is_root_assessed: bool,
}

impl Tree {
    /// An empty tree, in which wins count as the bounds of the evaluator.
    pub(super) fn new<G>(evaluator: &impl Evaluator<G>) -> Self {
        let (nodes, scale) =
            (Arena::new(Record::default()), Scale::new(evaluator.bounds().convert()));
        Self { nodes, scale, has_chance: false, has_horizon: false, is_root_assessed: false }
    }

    /// Gives a node's children their priors, scaled to add up to 1. All zeros say nothing.
    pub(super) fn set_priors(&mut self, node: usize, priors: &[f64]) {
        let largest = priors.iter().copied().fold(0.0, f64::max);
        if largest > 0.0 {
            let total: f64 = priors.iter().map(|prior| prior / largest).sum();
            for (child, prior) in self.nodes[node].children().zip(priors) {
                self.nodes[child].prior = (prior / largest / total) as f32;
            }
            self.nodes[node].has_priors = true;
        }
    }

    /// The root's children, in the order in which the game lists their moves.
    pub(super) fn root_children(&self) -> Vec<usize> {
        let mut children: Vec<_> = self.nodes[ROOT].children().collect();
        children.sort_by_key(|&child| self.nodes[child].mv);
        children
    }

    /// The children whose values are not yet exact.
    fn open_children(&self, node: usize) -> impl Iterator<Item = usize> + Clone {
        self.nodes[node].children().filter(|&child| self.nodes[child].proof.is_none())
    }

    /// The open child with the best worth plus a bonus for exploration, or the node itself if all
    /// wait for estimates. With it comes the proven child that is better still, if there is one.
    ///
    /// UCT tries each child once. Under PUCT an untried child is worth what the node is.
    pub(super) fn select_child(
        &self,
        node: usize,
        side: Side,
        exploration: f64,
    ) -> (usize, Option<usize>) {
        let (parent, worth) = (&self.nodes[node], self.scale.normaliser(side));
        let children = &self.nodes[parent.children()];
        let visits = f64::from(parent.visits.max(1));
        // Untried children come last, so the last one shows whether UCT has any left.
        let is_trying = !parent.has_priors && children.last().is_some_and(|last| last.visits == 0);
        if is_trying && let Some(index) = children.iter().position(|child| child.visits == 0) {
            return (parent.children().start + index, None);
        }
        let reach = exploration * if parent.has_priors { visits } else { libm::log(visits) }.sqrt();
        let (mut chosen, mut highest, mut has_proven) = (node, f64::NEG_INFINITY, false);
        for (child, index) in children.iter().zip(parent.children()) {
            has_proven |= child.proof.is_some();
            if child.proof.is_some() || child.awaited > 0 && child.awaited == child.visits {
                continue;
            }
            let urgency = if parent.has_priors {
                let reward = if child.visits == 0 { parent.reward } else { child.reward };
                worth(reward) + reach * f64::from(child.prior) / (1.0 + f64::from(child.visits))
            } else if child.visits == 0 {
                return (index, None);
            } else {
                worth(child.reward) + reach / f64::from(child.visits).sqrt()
            };
            if urgency > highest + TIE {
                (chosen, highest) = (index, urgency);
            }
        }
        let is_better = |proven: &usize| worth(self.nodes[*proven].reward) > highest + TIE;
        (chosen, if has_proven { self.best_proven(node, side).filter(is_better) } else { None })
    }

    /// An open outcome, and the proven one that was sampled before it, if one was.
    pub(super) fn sample_outcome(
        &self,
        node: usize,
        rng: &mut SeededRng,
    ) -> (usize, Option<usize>) {
        let first = self.sample(self.nodes[node].children(), rng);
        match self.nodes[first].proof {
            None => (first, None),
            Some(_) => (self.sample(self.open_children(node), rng), Some(first)),
        }
    }

    /// One of the outcomes, of which there is at least one, in proportion to its weight.
    fn sample(
        &self,
        mut outcomes: impl Iterator<Item = usize> + Clone,
        rng: &mut SeededRng,
    ) -> usize {
        let weight = |outcome: usize| self.nodes[outcome].weight;
        let (ticket, mut passed) = (rng.below(outcomes.clone().map(weight).sum()), 0);
        let is_drawn = |&outcome: &usize| {
            passed += weight(outcome);
            ticket < passed
        };
        outcomes.find(is_drawn).unwrap_or(ROOT)
    }

    /// Of the proven children: wins by speed, then the rest by value, then losses by slowness.
    fn best_proven(&self, node: usize, side: Side) -> Option<usize> {
        let proven = self.nodes[node].children().filter(|&child| self.nodes[child].proof.is_some());
        let merit = |child: usize| {
            let child = &self.nodes[child];
            (child.proof.unwrap_or_default().for_side(side), self.scale.value(child.reward))
        };
        proven.reduce(|a, b| {
            let ((a_win, a_value), (b_win, b_value)) = (merit(a), merit(b));
            let is_tie = self.has_chance && a_value.is_within_rounding(&b_value);
            let is_better = b_win == a_win && side.prefers(&b_value, &a_value) && !is_tie;
            if b_win > a_win || is_better { b } else { a }
        })
    }

    /// The move to play: the most visited of the open ones, unless a proven one is better.
    pub(super) fn best_child(&self, node: usize) -> Option<usize> {
        let side = self.nodes[node].mover?;
        let worth = self.scale.normaliser(side);
        let is_ahead =
            |a: usize, b: usize| worth(self.nodes[a].reward) > worth(self.nodes[b].reward) + TIE;
        let results = |child: usize| self.nodes[child].results();
        let is_better = |a: usize, b: usize| match results(a).cmp(&results(b)) {
            Ordering::Equal => {
                is_ahead(a, b) || results(a) == 0 && self.nodes[a].prior > self.nodes[b].prior
            }
            order => order.is_gt(),
        };
        let open = self.open_children(node).reduce(|a, b| if is_better(b, a) { b } else { a });
        let (Some(open), Some(proven)) = (open, self.best_proven(node, side)) else {
            return open.or(self.best_proven(node, side));
        };
        let takes_proven = match self.nodes[proven].proof.and_then(Score::winner) {
            Some(winner) => winner == side,
            None => self.nodes[open].visits == 0 || !is_ahead(open, proven),
        };
        Some(if takes_proven { proven } else { open })
    }

    /// Proves a node, if its children now do.
    pub(super) fn prove(&mut self, node: usize) -> Result<(), GameError> {
        match self.nodes[node].mover {
            Some(side) => self.prove_choice(node, side),
            None => self.prove_chance(node)?,
        }
        Ok(())
    }

    /// Proves a player's node if a child wins for the player, or all children are proven.
    fn prove_choice(&mut self, node: usize, side: Side) {
        let Some(best) = self.best_proven(node, side) else { return };
        let Record { reward, proof, .. } = *self.nodes[best];
        if proof.and_then(Score::winner) == Some(side) || self.open_children(node).next().is_none()
        {
            (self.nodes[node].reward, self.nodes[node].proof) = (reward, proof);
        }
    }

    /// Proves a chance node if all its outcomes are proven.
    fn prove_chance(&mut self, node: usize) -> Result<(), GameError> {
        let outcomes = &self.nodes[self.nodes[node].children()];
        let proofs: Option<Vec<_>> = outcomes.iter().map(|node| Some((1, node.proof?))).collect();
        let Some(proofs) = proofs else { return Ok(()) };
        let mean = |part: fn(Reward) -> f64| {
            let terms = outcomes.iter().map(|node| (node.weight, part(node.reward)));
            f64::average(&Vec::from_iter(terms), &Bounds::unit())
        };
        self.nodes[node].reward = Reward { points: mean(|r| r.points)?, wins: mean(|r| r.wins)? };
        self.nodes[node].proof = Some(Score::average(&proofs, &Bounds::symmetric(0))?);
        Ok(())
    }
}
