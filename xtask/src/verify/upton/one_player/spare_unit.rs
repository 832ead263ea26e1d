//! Conjecture 2.1 and what Upton builds on it: the game with τ = h + 1.

use anyhow::{Result, ensure};
use mimav::explore::one_player::{Policies, Solver, State, StoppingRule};
use mimav::tree::{Rational, ratio};

use super::{counterexample, laws};
use crate::verify::{Claim, Context, Verdict};

const CASE: &str = "with |Y| = 0, 1, 3 at 2/3, 1/6, 1/6, h = 4 and τ = 5";

pub(super) fn claims() -> Vec<Claim> {
    vec![
        Claim::new(
            "upton/conjecture-2-1",
            "Conjecture 2.1",
            "for τ ≥ h, some optimal policy surely reaches a best leaf with τ = h_i",
            Verdict::Erratum,
            |_| {
                Ok(format!("such a policy can go on to search down to the end. But {}", deficit()?))
            },
        ),
        Claim::new(
            "upton/corollary-2-7",
            "Corollary 2.7",
            "for τ ≥ h, some optimal policy never moves to an unsearched node",
            Verdict::Erratum,
            corollary,
        ),
        Claim::new(
            "upton/spare-unit",
            "Section 2.2.2, Figure 8",
            "for τ = h + 1 it is optimal to back up one level when Y is small enough",
            Verdict::Erratum,
            stopping,
        ),
        Claim::new(
            "upton/spare-unit-thresholds",
            "Section 2.2.2",
            "the threshold for backing up decreases as the remaining height does",
            Verdict::Erratum,
            thresholds,
        ),
    ]
}

fn start(height: u32, time: u32) -> State<Rational> {
    State::start(height, time)
}

fn deficit() -> Result<String> {
    let steps = counterexample()?;
    let value = |policies| Solver::exhaustive(&steps, policies).value(&start(4, 5));
    let (optimum, restricted) = (value(Policies::All)?, value(Policies::NeverBlind)?);
    let text = format!(
        "{CASE}, the optimum is {optimum}, and policies that search down to the end reach only \
         {restricted}"
    );
    ensure!(optimum == ratio(3103, 972) && restricted == ratio(517, 162), text);
    Ok(text)
}

fn corollary(_: &Context) -> Result<String> {
    for (steps, height) in laws(8)?.iter().flat_map(|steps| (1..=4).map(move |h| (steps, h))) {
        let restricted =
            Solver::exhaustive(steps, Policies::NeverBlind).value(&start(height, height))?;
        ensure!(restricted == Solver::new(steps).value(&start(height, height))?, "{steps:?}");
    }
    Ok(format!("{}. It holds for τ = h", deficit()?))
}

fn stopping(context: &Context) -> Result<String> {
    let (count, most) = if context.full { (500, 7) } else { (90, 5) };
    let mut short = 0;
    for steps in laws(count)? {
        let mut solver = Solver::new(&steps);
        for height in 1..=most {
            let optimum = solver.value(&start(height, height + 1))?;
            let repaired = StoppingRule::repaired(&steps, height)?;
            ensure!(*repaired.payoff() == optimum, "the repair fails for h = {height}, {steps:?}");
            short += u64::from(*StoppingRule::printed(&steps, height)?.payoff() < optimum);
        }
    }
    let steps = counterexample()?;
    let printed = start(4, 5).evaluate(&mut StoppingRule::printed(&steps, 4)?, &steps)?;
    let repaired = start(4, 5).evaluate(&mut StoppingRule::repaired(&steps, 4)?, &steps)?;
    ensure!(printed < repaired && repaired == ratio(3103, 972), "{printed} and {repaired}");
    Ok(format!(
        "{CASE}, it earns {printed}, not {repaired}. Backing up to the waiting sister with the \
         smallest gap is optimal in all {} cases with h ≤ {most}; the printed rule fails in {short}",
        count * u64::from(most)
    ))
}

fn thresholds(_: &Context) -> Result<String> {
    for steps in laws(30)? {
        let rule = StoppingRule::printed(&steps, 20)?;
        for (size, _) in steps.sizes() {
            let upwards = (0..20).map(|height| rule.threshold(height, size));
            ensure!(upwards.is_sorted_by(|lower, upper| lower >= upper), "{steps:?}");
        }
    }
    let rule = StoppingRule::printed(&counterexample()?, 20)?;
    let [high, low] = [19, 0].map(|height| rule.threshold(height, &ratio(0, 1)).cloned());
    ensure!(high == Some(ratio(0, 1)) && low == Some(ratio(2, 1)), "{high:?} and {low:?}");
    Ok("it rises, since less is left to wait for. With |Y| = 0, 1, 3 and a last step of 0, the \
        greatest gap worth the unit is 0 at height 19 and 2 at height 0; under 30 laws it never falls"
        .into())
}
