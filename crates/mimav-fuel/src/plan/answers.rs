//! The best values and policy of a process, and the questions that they answer.

use std::fmt;

use mimav_core::Scalar;

use super::ladder::Stages;
use super::stage::Stage;
use super::worth::Worth;
use crate::chain::Node;
use crate::control::Solution;
use crate::error::FuelError;
use crate::process::{Pick, Process};

/// What to do at a node of a process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Choice<'a, N> {
    /// Keep the fuel, and let chance pick the arc.
    Drift,
    /// Spend one unit to move to this successor, along the arc to it that pays best.
    Force(N),
    /// Take the listed intervention of this name, and pay its price.
    Intervene(&'a str),
}

impl<N: fmt::Debug> fmt::Display for Choice<'_, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Drift => f.write_str("drift"),
            Self::Force(target) => write!(f, "spend to {target:?}"),
            Self::Intervene(name) => f.write_str(name),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) enum Levels<S> {
    /// Upton's model, solved on the positions of the nodes.
    Pure(Solution<u32, S>),
    Staged(Stages<S>),
}

/// The best values and policy of a [`Process`], for each amount of fuel up to a budget.
///
/// Where more fuel gains nothing, the policy does not use it.
#[derive(Clone, Debug)]
pub struct Plan<N, S = f64> {
    pub(crate) process: Process<N, S>,
    pub(super) fuel: u32,
    /// The price of a unit, if that takes the place of a budget.
    pub(crate) price: Option<S>,
    pub(super) levels: Levels<S>,
}

impl<N: Node, S: Scalar> Plan<N, S> {
    /// The process that was solved.
    pub fn process(&self) -> &Process<N, S> {
        &self.process
    }

    /// The budget: the most fuel that can be asked about. It is 0 if fuel has a price instead.
    pub fn fuel(&self) -> u32 {
        self.fuel
    }

    /// How far any value can be from the truth. It is 0 for exact numbers.
    pub fn error_bound(&self) -> f64 {
        match &self.levels {
            Levels::Pure(solution) => solution.error_bound(),
            Levels::Staged(stages) => stages.error_bound,
        }
    }

    /// Vₙ: the best expected total from a node with `fuel` units.
    ///
    /// # Errors
    /// If the node is unknown, or the plan does not hold that level.
    pub fn value(&self, node: N, fuel: u32) -> Result<Worth<S>, FuelError> {
        self.value_at(self.process.nodes.rank(node)?, fuel)
    }

    /// What the last of `fuel` units gains at a node, or saves if the process minimises. It is 0 for
    /// no fuel, and where the value is unbounded with and without that unit.
    ///
    /// # Errors
    /// As for [`value`](Self::value); the level below is needed too.
    pub fn marginal_worth(&self, node: N, fuel: u32) -> Result<Worth<S>, FuelError> {
        self.marginal_worth_at(self.process.nodes.rank(node)?, fuel)
    }

    /// The best choice at a node with `fuel` units left. At a sink it is to drift.
    ///
    /// # Errors
    /// If the node's value is unbounded, or as for [`marginal_worth`](Self::marginal_worth).
    pub fn choice(&self, node: N, fuel: u32) -> Result<Choice<'_, N>, FuelError> {
        let Process { nodes, model, .. } = &self.process;
        Ok(match self.bounded_pick(nodes.rank(node)?, fuel)? {
            Pick::Nothing => Choice::Drift,
            Pick::Force(target) => Choice::Force(nodes.id(target as usize)),
            Pick::Row(row) => {
                let listed = model.moves.intervention(row as usize);
                listed.map_or(Choice::Drift, |listed| Choice::Intervene(&listed.name))
            }
        })
    }

    pub(crate) fn value_at(&self, node: usize, fuel: u32) -> Result<Worth<S>, FuelError> {
        let worth = self.worth(node, fuel)?;
        Ok(if self.process.model.minimises { worth.negated() } else { worth })
    }

    pub(crate) fn marginal_worth_at(&self, node: usize, fuel: u32) -> Result<Worth<S>, FuelError> {
        Ok(match (self.worth(node, fuel)?, self.worth(node, fuel.saturating_sub(1))?) {
            (Worth::Finite(with), Worth::Finite(without)) if with.exceeds(&without) => {
                Worth::Finite(with.minus(&without))
            }
            (with, without) if with.clearly_exceeds(&without) => Worth::Infinity,
            _ => Worth::Finite(S::zero()),
        })
    }

    /// A value in the model's sign.
    fn worth(&self, node: usize, fuel: u32) -> Result<Worth<S>, FuelError> {
        Ok(match &self.levels {
            Levels::Pure(solution) => {
                let rank = solution.chain.nodes.rank_at(node);
                Worth::Finite(solution.level(fuel)?.values[rank].clone())
            }
            Levels::Staged(stages) => self.stage(stages, fuel)?.worth(node),
        })
    }

    pub(crate) fn pick(&self, node: usize, fuel: u32) -> Result<Pick, FuelError> {
        Ok(match &self.levels {
            Levels::Pure(solution) => {
                let nodes = &solution.chain.nodes;
                match solution.target(nodes.rank_at(node), fuel)? {
                    Some(target) => Pick::Force(nodes.id(target)),
                    None if self.process.model.payoffs[node].is_some() => Pick::Nothing,
                    None => Pick::Row(node as u32),
                }
            }
            Levels::Staged(stages) => self.stage(stages, fuel)?.picks[node],
        })
    }

    /// The pick at a node, which is nothing only at a sink.
    pub(super) fn bounded_pick(&self, node: usize, fuel: u32) -> Result<Pick, FuelError> {
        match self.pick(node, fuel)? {
            Pick::Nothing if self.process.model.payoffs[node].is_none() => {
                Err(FuelError::Unbounded { node: self.process.describe(node) })
            }
            pick => Ok(pick),
        }
    }

    /// The least fuel for which the policy is known, the fuel from one level to the next, and the
    /// most fuel that the policy has a use for.
    pub(crate) fn extent(&self) -> [u32; 3] {
        match &self.levels {
            Levels::Pure(solution) => {
                [solution.first + u32::from(solution.first > 0), 1, solution.last()]
            }
            Levels::Staged(stages) => {
                let Stages { step, first, .. } = *stages;
                [first * step + u32::from(first > 0), step, stages.last() * step]
            }
        }
    }

    /// The fuel that a walk takes along, of the `fuel` that it is given.
    pub(super) fn useful(&self, node: usize, fuel: u32) -> Result<u32, FuelError> {
        self.bounded_pick(node, fuel).map(|_| fuel.min(self.extent()[2]))
    }

    fn stage<'a>(&self, stages: &'a Stages<S>, fuel: u32) -> Result<&'a Stage<S>, FuelError> {
        let held = stages.get(fuel).filter(|_| fuel <= self.fuel || self.price.is_some());
        let first = stages.first * stages.step;
        held.ok_or(FuelError::MissingLevel { fuel, first, last: self.fuel })
    }
}
