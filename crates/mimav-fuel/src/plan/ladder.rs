//! Climbing from one fuel level of a process to the next.

use std::collections::VecDeque;
use std::sync::Arc;

use mimav_core::Scalar;
use mimav_core::work::{Meter, SizeLimit, TooLarge};
use mimav_graph::GraphError;

use super::choosing::{Choosing, Fuel};
use super::drifting::{self, Drifting};
use super::offers::{Offer, offers};
use super::stage::Stage;
use super::sweeping;
use crate::chain::Tolerance;
use crate::error::FuelError;
use crate::process::Model;

const KEPT: SizeLimit =
    SizeLimit::new(1 << 30, "bytes for all fuel levels").instead("ask for the last level only");
/// A budget of more levels than this is answered only if its values settle.
const MOST_LEVELS: u32 = 1 << 20;
const SETTLING: SizeLimit =
    SizeLimit::new(1 << 12, "levels that differ, on the way to a budget of over 2²⁰ levels,")
        .instead("give it less fuel, or put a price on a unit");
/// With fewer levels to go, it is not worth asking whether the values have settled.
const WORTH_A_CHECK: u32 = 32;
/// The levels that get equal shares of the tolerance. Later ones get less and less.
const EQUAL_SHARES: u32 = 1_024;

/// The stages of a process, for consecutive levels.
#[derive(Clone, Debug)]
pub(super) struct Stages<S> {
    /// The fuel from one level to the next: the greatest common divisor of the prices.
    pub(super) step: u32,
    /// The level of the first stage that is held.
    pub(super) first: u32,
    /// The last one stands for all higher levels that the budget allows.
    pub(super) held: VecDeque<Arc<Stage<S>>>,
    pub(super) error_bound: f64,
}

impl<S> Stages<S> {
    pub(super) fn last(&self) -> u32 {
        self.first + (self.held.len() as u32 - 1)
    }

    pub(super) fn get(&self, fuel: u32) -> Option<&Stage<S>> {
        let level = (fuel / self.step).min(self.last());
        Some(&self.held[level.checked_sub(self.first)? as usize])
    }
}

/// One request for the stages of a process.
pub(super) struct Ladder<'a, S> {
    pub(super) model: &'a Model<S>,
    pub(super) tolerance: Tolerance,
    pub(super) keeps_all: bool,
    pub(super) name: &'a dyn Fn(usize) -> String,
}

impl<S: Scalar> Ladder<'_, S> {
    /// The stages up to `fuel`. `report` is shown each one with its fuel, and may be shown the same
    /// fuel again if a second method has to begin anew.
    pub(super) fn climb(
        &self,
        fuel: u32,
        report: &mut dyn FnMut(u32, &Stage<S>),
    ) -> Result<Stages<S>, FuelError> {
        if let Some(chain) = drifting::chain(self.model) {
            match self.climb_by(Some(Drifting::new(self.model, &chain)), fuel, report) {
                // The graph layer is slower, but goes on to more digits where it must.
                Err(FuelError::Inaccurate { .. }) => {}
                result => return result,
            }
        }
        self.climb_by(None, fuel, report)
    }

    /// The one stage in which fuel has a price and no limit.
    pub(super) fn priced(&self, price: &S) -> Result<Stages<S>, FuelError> {
        let (stage, error_bound) = self.choose(Fuel::Priced(price), self.tolerance.0)?;
        Ok(Stages { step: 1, first: 0, held: [Arc::new(stage)].into(), error_bound })
    }

    fn climb_by(
        &self,
        mut drifting: Option<Drifting<'_, S>>,
        fuel: u32,
        report: &mut dyn FnMut(u32, &Stage<S>),
    ) -> Result<Stages<S>, FuelError> {
        let model = self.model;
        let affordable = || model.prices.iter().copied().filter(|&price| price <= fuel);
        let step = affordable().reduce(num_integer::gcd).unwrap_or(u32::MAX);
        // A level needs the `reach` levels below it.
        let reach = affordable().max().unwrap_or(0) / step;
        let top = if reach == 0 { 0 } else { fuel / step };
        let share = |level: u32| {
            let later = f64::from(EQUAL_SHARES) / f64::from(level.max(EQUAL_SHARES));
            self.tolerance.0 * later * later / f64::from(2 * top.min(EQUAL_SHARES) + 1)
        };
        let (stage, mut added) = match &mut drifting {
            Some(drifting) => drifting.first()?,
            None => self.choose(Fuel::None, share(0))?,
        };
        let mut stages = Stages { step, first: 0, held: VecDeque::new(), error_bound: 0.0 };
        let (mut stage, mut earlier) = (Arc::new(stage.clamped(model)), Vec::<Offer<S>>::new());
        let (mut scale, mut quiet, mut ample, bytes) = (model.stakes, 0, None, Meter::new(KEPT));
        // An offer is a sum of rewards and values, and near ties between offers count as ties.
        let rounding = (2 * model.widest + 16) as f64 * f64::EPSILON;
        for level in 0..=top {
            if let Some(previous) = stages.held.back() {
                let offers =
                    offers(model, previous, |price| stages.get((level * step).checked_sub(price)?));
                if level == 1 || !offers.iter().zip(&earlier).all(|(new, old)| new.same_as(old)) {
                    let next;
                    (next, added) = match &mut drifting {
                        Some(drifting) => drifting.next(&offers)?,
                        None => self.choose(Fuel::Offers(&offers, previous), share(level))?,
                    };
                    (stage, added) = (Arc::new(next.clamped(model)), added + rounding * scale);
                }
                let is_quiet = stage.distance(previous) <= self.slack(scale) / 1_024.0;
                (quiet, earlier) = (if is_quiet { quiet + 1 } else { 0 }, offers);
            }
            scale = scale.max(stage.magnitude());
            stages.error_bound =
                self.tolerance.guarantee::<S>(stages.error_bound + added, scale)?;
            report(level * step, &stage);
            self.keep(&mut stages, &stage, reach, &bytes)?;

            if quiet >= reach && top - level > WORTH_A_CHECK {
                let gap = self.gap_to_ample(&stage, &mut ample);
                if gap <= self.slack(scale) {
                    stages.error_bound = stages.error_bound.max(gap);
                    break;
                }
            }
            if top > MOST_LEVELS {
                SETTLING.check(level.into())?;
            }
        }
        Ok(stages)
    }

    /// The error that is allowed.
    fn slack(&self, scale: f64) -> f64 {
        if S::EXACT { 0.0 } else { self.tolerance.0 * scale }
    }

    /// Adds a stage, and drops those that are needed no more.
    fn keep(
        &self,
        stages: &mut Stages<S>,
        stage: &Arc<Stage<S>>,
        reach: u32,
        bytes: &Meter,
    ) -> Result<(), TooLarge> {
        let is_new = Arc::strong_count(stage) == 1;
        stages.held.push_back(stage.clone());
        if !self.keeps_all && stages.held.len() - 1 > reach as usize {
            stages.held.pop_front();
            stages.first += 1;
        } else if is_new {
            let digits: u64 = stage.values.iter().map(S::digit_bytes).sum();
            bytes.spend(Stage::<S>::bytes(stage.values.len()) + digits)?;
        }
        Ok(())
    }

    /// How much more fuel can still add, to a stage that has stopped changing. That alone proves
    /// nothing in `f64`, but no budget earns more than fuel that is free. `ample` remembers that.
    fn gap_to_ample(&self, stage: &Stage<S>, ample: &mut Option<Option<(Stage<S>, f64)>>) -> f64 {
        if S::EXACT {
            return 0.0;
        }
        let solve = || self.choose(Fuel::Priced(&S::zero()), self.tolerance.0 / 16.0).ok();
        let ample = ample.get_or_insert_with(solve).as_ref();
        ample.map_or(f64::INFINITY, |(ample, error)| stage.distance(ample) + error)
    }

    /// Solves a stage that has free choices, within its `share` of the tolerance if it can.
    fn choose(&self, fuel: Fuel<'_, S>, share: f64) -> Result<(Stage<S>, f64), FuelError> {
        let swept = match fuel {
            Fuel::None => sweeping::attempt(self.model, None, share),
            Fuel::Offers(offers, previous) => {
                sweeping::attempt(self.model, Some((offers, previous)), share)
            }
            Fuel::Priced(_) => None,
        };
        if let Some(found) = swept {
            return Ok(found);
        }
        let translate = |error| match error {
            GraphError::TooLarge(cause) => cause.into(),
            _ => FuelError::Inaccurate { bound: f64::INFINITY, allowed: self.tolerance.0 },
        };
        let stage = Choosing::new(self.model, fuel).map_err(translate)?;
        let solved = match stage.solve(share) {
            Err(GraphError::Inaccurate) if share < self.tolerance.0 => {
                stage.solve(self.tolerance.0)
            }
            solved => solved,
        };
        solved.map_err(|error| match error {
            GraphError::NoTotal(node) => {
                FuelError::NoTotal { node: (self.name)(stage.owner(node)) }
            }
            error => translate(error),
        })
    }
}
