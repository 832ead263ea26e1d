//! The referee, who holds a strategy to the rules and scores it.

use std::ops::Range;
use std::rc::Rc;

use mimav_core::work::SizeLimit;
use mimav_core::{Estimate, Rational, Scalar, SeededRng, Value, ratio};
use mimav_tree::{Kind, NodeId};
use num_traits::Zero;

use super::knowledge::Knowledge;
use super::{Action, ExplorationGame, Strategy, View};
use crate::counting::length_steps;
use crate::error::{ExploreError, Result};
use crate::trials::mean_score;

const EXPLORATIONS: SizeLimit = SizeLimit::new(1 << 12, "explorations in one game");

/// Mutchler's meta-player. It plays a strategy on the possible deals, holds it to the rules and
/// the budget, and averages its score.
#[derive(Clone, Copy, Debug)]
pub struct MetaPlayer<'a> {
    game: &'a ExplorationGame,
}

/// A game in progress, and the chance of getting this far.
struct Branch<'a> {
    chance: Rational,
    position: NodeId,
    knowledge: Rc<Knowledge<'a>>,
    /// The action that a random choice has fallen on.
    chosen: Option<Action>,
}

impl<'a> MetaPlayer<'a> {
    /// The meta-player of a game.
    pub fn new(game: &'a ExplorationGame) -> Self {
        Self { game }
    }

    /// The exact expected score, over all deals and all of the strategy's random choices.
    ///
    /// The work grows with the number of ways that a game can go, and not with the number of deals.
    ///
    /// # Errors
    /// If the strategy can break a rule, or the work is past the game's
    /// [limit](ExplorationGame::work_limit).
    pub fn score(&self, strategy: &dyn Strategy) -> Result<Rational> {
        self.score_from(strategy, &Knowledge::new(self.game, None))
    }

    /// The exact expected score on one deal: the game's leaf values, from left to right.
    ///
    /// # Errors
    /// If these are not the game's values, or as for [`score`](Self::score).
    pub fn score_on<S: Scalar>(&self, strategy: &dyn Strategy, deal: &[S]) -> Result<Rational> {
        let deal = self.game.deal_of(deal).ok_or(ExploreError::NotADeal)?;
        self.score_from(strategy, &Knowledge::new(self.game, Some(&deal)))
    }

    fn score_from(&self, strategy: &dyn Strategy, start: &Knowledge) -> Result<Rational> {
        self.game.check_levels(strategy.levels())?;
        let (game, meters, mut score) = (self.game, self.game.limits.start(), Rational::zero());
        let mut branches = Vec::new();
        for (chance, knowledge) in start.explore(NodeId::ROOT, &meters)? {
            let knowledge = Rc::new(knowledge);
            branches.push(Branch { chance, position: NodeId::ROOT, knowledge, chosen: None });
        }
        while let Some(Branch { chance, position, knowledge, chosen }) = branches.pop() {
            meters.work(40 + knowledge.explored.len() as u64 + length_steps(&chance))?;
            if game.shape().kind(position) == Kind::Leaf {
                meters.work(game.pmf_steps + length_steps(&score))?;
                score.add_product(&chance, &knowledge.expected_value(position));
                continue;
            }
            let view = View { game, position, explored: &knowledge.explored };
            let action = chosen.unwrap_or_else(|| strategy.act(&view));
            check_rules(&view, &action)?;
            match action {
                Action::Move(position) => {
                    branches.push(Branch { chance, position, knowledge, chosen: None });
                }
                Action::Explore(node) => {
                    for (share, knowledge) in knowledge.explore(node, &meters)? {
                        let (chance, knowledge) = (chance.times(&share), Rc::new(knowledge));
                        branches.push(Branch { chance, position, knowledge, chosen: None });
                    }
                }
                Action::Random(choices) => {
                    let total = total_weight(&choices);
                    for (weight, action) in choices.into_iter().filter(|choice| choice.0 > 0) {
                        let chance = chance.times(&ratio(weight, total));
                        let knowledge = Rc::clone(&knowledge);
                        branches.push(Branch { chance, position, knowledge, chosen: Some(action) });
                    }
                }
            }
        }
        Ok(score)
    }

    /// Estimates the expected score by playing the games with these indices, each on a fresh
    /// shuffle. A game depends only on its index and the seed.
    ///
    /// # Errors
    /// If the strategy breaks a rule, or the trials are fewer than two or not within 0..2^32.
    pub fn simulate(
        &self,
        strategy: &dyn Strategy,
        trials: Range<u64>,
        seed: u64,
    ) -> Result<Estimate> {
        self.game.check_levels(strategy.levels())?;
        let sorted = self.game.sorted_deal();
        mean_score(trials, seed, |rng| {
            let mut deal = sorted.clone();
            rng.shuffle(&mut deal);
            self.play(strategy, &deal, rng)
        })
    }

    fn play(&self, strategy: &dyn Strategy, deal: &[u32], rng: &mut SeededRng) -> Result<f64> {
        let (game, mut position, mut chosen) = (self.game, NodeId::ROOT, None);
        let mut explored = vec![(position, game.reveal(position, deal))];
        loop {
            if let Some(leaf) = game.shape().leaf_index(position) {
                return Ok(game.values[deal[leaf] as usize].as_f64());
            }
            let view = View { game, position, explored: &explored };
            let action = chosen.take().unwrap_or_else(|| strategy.act(&view));
            check_rules(&view, &action)?;
            match action {
                Action::Move(child) => position = child,
                Action::Explore(node) => explored.push((node, game.reveal(node, deal))),
                Action::Random(choices) => {
                    let (ticket, mut passed) = (rng.below(total_weight(&choices)), 0);
                    chosen = choices.into_iter().find_map(|(weight, action)| {
                        passed += u64::from(weight);
                        (ticket < passed).then_some(action)
                    });
                }
            }
        }
    }
}

fn total_weight(choices: &[(u32, Action)]) -> u64 {
    choices.iter().map(|(weight, _)| u64::from(*weight)).sum()
}

fn check_rules(view: &View, action: &Action) -> Result<()> {
    let (game, from) = (view.game, view.position);
    match *action {
        Action::Move(to) if !game.is_within(to, from) || game.depth(to) != view.depth() + 1 => {
            Err(ExploreError::IllegalMove { from, to })
        }
        Action::Explore(node) if !game.is_explorable(node) => {
            Err(ExploreError::NotExplorable(node))
        }
        Action::Explore(node) if view.budget_left() == 0 => {
            Err(ExploreError::OverBudget { node, budget: game.budget() })
        }
        Action::Explore(_) => Ok(EXPLORATIONS.check(view.explored.len() as u64)?),
        Action::Random(ref choices) if total_weight(choices) == 0 => {
            Err(ExploreError::Empty("action of positive weight in a random choice"))
        }
        Action::Move(_) | Action::Random(_) => Ok(()),
    }
}
