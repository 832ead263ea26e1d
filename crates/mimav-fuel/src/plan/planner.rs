//! The ways to ask for a plan.

use mimav_core::{BadSetting, OnProgress, Scalar};

use super::answers::{Levels, Plan};
use super::ladder::Ladder;
use super::worth::Worth;
use crate::chain::{self, Chain, Node};
use crate::error::FuelError;
use crate::process::Process;

/// Settings for solving a process. [`Process::planner`] makes them.
#[derive(Debug)]
#[must_use]
pub struct Planner<'a, N, S = f64> {
    process: &'a Process<N, S>,
    keeps_all: bool,
    watched: Option<N>,
    on_progress: OnProgress<'a, (u32, Worth<S>)>,
}

impl<N: Node, S: Scalar> Process<N, S> {
    /// The best values and policy for every amount of fuel up to `fuel`. With none, that is the
    /// solution of the Markov decision process of the free moves.
    ///
    /// # Errors
    /// If the levels would take more than 1 GiB, a component is past the limits on size, the
    /// [tolerance](Self::tolerance) is not met, or the rewards of endless walks cancel.
    pub fn solve(&self, fuel: u32) -> Result<Plan<N, S>, FuelError> {
        self.planner().solve(fuel)
    }

    /// [`solve`](Self::solve) with settings.
    pub fn planner(&self) -> Planner<'_, N, S> {
        Planner {
            process: self,
            keeps_all: true,
            watched: None,
            on_progress: OnProgress::default(),
        }
    }

    /// The best values and policy if fuel has no limit, but each unit costs `price` in the currency
    /// of the rewards. The values are net of that. The plan is the same whatever fuel it is asked
    /// about.
    ///
    /// # Errors
    /// If the price is negative or past 1e300, or as for [`solve`](Self::solve).
    pub fn solve_priced(&self, price: &S) -> Result<Plan<N, S>, FuelError> {
        let is_fair = chain::is_usable(price) && *price >= S::zero();
        BadSetting::unless(is_fair, "the price of a unit", price.display(), "from 0 to 1e300")?;
        let name = &|node| self.describe(node);
        let ladder =
            Ladder { model: &self.model, tolerance: self.tolerance, keeps_all: true, name };
        let levels = Levels::Staged(ladder.priced(price)?);
        Ok(Plan { process: self.clone(), fuel: 0, price: Some(price.clone()), levels })
    }
}

impl<'a, N: Node, S: Scalar> Planner<'a, N, S> {
    /// Keeps only the budget's level, and those that its choices lead to. Memory then does not grow
    /// with the fuel.
    pub fn last_level_only(self) -> Self {
        Self { keeps_all: false, ..self }
    }

    /// Calls `callback` with the fuel and the value of `node` after each level that is computed.
    /// Amounts of fuel that cannot change a value may be passed over. The levels begin again from
    /// 0 if a more accurate method has to take over.
    pub fn on_progress(
        self,
        node: N,
        mut callback: impl FnMut(u32, &Worth<S>) + Send + 'a,
    ) -> Self {
        let on_progress = OnProgress::new(move |(fuel, value): &_| callback(*fuel, value));
        Self { watched: Some(node), on_progress, ..self }
    }

    /// Solves for a budget of `fuel` units.
    ///
    /// # Errors
    /// If the node of `on_progress` is unknown, or as for [`Process::solve`].
    pub fn solve(self, fuel: u32) -> Result<Plan<N, S>, FuelError> {
        let Self { process, keeps_all, on_progress, .. } = self;
        let (model, tolerance) = (&*process.model, process.tolerance);
        let watched = self.watched.map(|node| process.nodes.rank(node)).transpose()?;
        let report = |fuel, worth: Worth<S>| {
            on_progress.report(&(fuel, if model.minimises { worth.negated() } else { worth }));
        };
        let levels = if let Some(chain) = &model.pure {
            let chain = Chain { tolerance, ..chain.clone() };
            let mut solver =
                if keeps_all { chain.solver() } else { chain.solver().last_level_only() };
            if let Some(rank) = watched.map(|node| chain.nodes.rank_at(node)) {
                solver = solver.on_progress(move |so_far| {
                    if let Ok(level) = so_far.level(so_far.fuel()) {
                        report(so_far.fuel(), Worth::Finite(level.values[rank].clone()));
                    }
                });
            }
            Levels::Pure(solver.solve(fuel)?)
        } else {
            let ladder =
                Ladder { model, tolerance, keeps_all, name: &|node| process.describe(node) };
            Levels::Staged(ladder.climb(fuel, &mut |fuel, stage| {
                watched.inspect(|&node| report(fuel, stage.worth(node)));
            })?)
        };
        Ok(Plan { process: process.clone(), fuel, price: None, levels })
    }
}
