//! Theorem 2.1 to Lemma 2.6, judged by the solver that relies on none of them.

use anyhow::{Result, ensure};
use mimav::explore::one_player::{Action, Greedy, Leaf, Policies, Solver, State, Steps};
use mimav::tree::{Rational, SeededRng, ratio};

use super::laws;
use crate::verify::{Claim, Context, Verdict};

/// One state under one law of Y.
struct Case<'a> {
    steps: &'a Steps,
    solver: &'a mut Solver,
    state: State<Rational>,
}

pub(super) fn claims() -> Vec<Claim> {
    let claim = |source: &str, statement, check: fn(&Context) -> Result<String>| {
        let id = format!("upton/{}", source.to_lowercase().replace([' ', '.'], "-"));
        Claim::new(id, source, statement, Verdict::Reproduced, check)
    };
    vec![
        claim("Theorem 2.1", "a move to a searched node can wait", |context| {
            let range = on_states(context, discarding_never_helps)?;
            Ok(format!("such a move only discards leaves, which raises no value: {range}"))
        }),
        claim(
            "Lemma 2.2",
            "searching any leaf with N + 1 units (printed: N) earns at most max v + (N + 1)κ",
            |context| on_states(context, |case| case.bounds(Action::Search)),
        ),
        claim("Lemma 2.3", "so does moving beyond any leaf", |context| {
            on_states(context, |case| case.bounds(Action::Move))
        }),
        claim("Lemma 2.4", "V(L, τ) ≤ max v + τκ", |context| {
            on_states(context, |case| Ok(case.solver.value(&case.state)? <= case.bound()))
        }),
        claim("Theorem 2.5", "for τ ≤ h the optimal payoff is τκ, and π* earns it", greedy),
        claim("Lemma 2.6", "some optimal policy never moves while time is left", |context| {
            on_states(context, |case| {
                let restricted =
                    Solver::exhaustive(case.steps, Policies::SearchFirst).value(&case.state)?;
                Ok(restricted == case.solver.value(&case.state)?)
            })
        }),
        claim(
            "Section 2.2.2",
            "time beyond h is useless if Y = ±1, but may help up to 2^h − 1",
            useful_time,
        ),
    ]
}

impl Case<'_> {
    fn bound(&self) -> Rational {
        let best = &self.state.leaves()[self.state.best()].score;
        best + self.steps.mean_size() * ratio(self.state.time(), 1)
    }

    fn bounds(&mut self, action: fn(usize) -> Action) -> Result<bool> {
        let mut holds = true;
        for leaf in 0..self.state.leaves().len() {
            holds &= self.solver.action_value(&self.state, action(leaf))? <= self.bound();
        }
        Ok(holds)
    }
}

fn on_states(context: &Context, holds: fn(&mut Case) -> Result<bool>) -> Result<String> {
    let (count, most_time) = if context.full { (30, 5) } else { (8, 4) };
    let (mut rng, mut states) = (SeededRng::new(2), 0);
    for steps in &laws(count)? {
        let solver = &mut Solver::exhaustive(steps, Policies::All);
        for (time, leaves) in (1..=most_time).flat_map(|time| [1, 2, 2, 3, 3].map(|n| (time, n))) {
            let leaf = |_| Leaf { height: rng.below(5) as u32, score: ratio(rng.below(6), 1) };
            let mut case =
                Case { steps, solver, state: State::new((0..leaves).map(leaf).collect(), time)? };
            ensure!(holds(&mut case)?, "it fails in {:?} under {steps:?}", case.state);
            states += 1;
        }
    }
    Ok(format!(
        "holds in {states} seeded states with h ≤ 4 and τ ≤ {most_time}, under {count} laws of Y"
    ))
}

fn discarding_never_helps(case: &mut Case) -> Result<bool> {
    let (leaves, value) = (case.state.leaves(), case.solver.value(&case.state)?);
    let mut holds = true;
    for kept in 1..1u32 << leaves.len() {
        let part = (0..).zip(leaves).filter(|(i, _)| kept >> i & 1 == 1).map(|(_, l)| l.clone());
        holds &= case.solver.value(&State::new(part.collect(), case.state.time())?)? <= value;
    }
    Ok(holds)
}

fn greedy(context: &Context) -> Result<String> {
    let (count, most) = if context.full { (20, 6) } else { (8, 5) };
    for steps in laws(count)? {
        let mut solver = Solver::exhaustive(&steps, Policies::All);
        for (height, time) in (0..=most).flat_map(|h| (0..=h).map(move |time| (h, time))) {
            let (start, payoff) = (State::start(height, time), steps.mean_size() * ratio(time, 1));
            let earned = [solver.value(&start)?, start.evaluate(&mut Greedy, &steps)?];
            ensure!(earned.iter().all(|e| *e == payoff), "h = {height}, τ = {time}, {steps:?}");
        }
    }
    let normal =
        State::start(12, 8).simulate(&mut Greedy, rand_distr::StandardNormal, 0..20_000, 2)?;
    ensure!(normal.agrees_with(8.0 * std::f64::consts::FRAC_2_PI.sqrt(), 4.0), "{normal:?}");
    Ok(format!(
        "exactly so for h ≤ {most} under {count} laws of Y, and within 4 standard errors for a \
         normal Y with h = 12, τ = 8"
    ))
}

fn useful_time(_: &Context) -> Result<String> {
    let payoffs = |steps: Steps| {
        let mut solver = Solver::exhaustive(&steps, Policies::All);
        (3..=8)
            .map(|time| solver.value(&State::<f64>::start(3, time)))
            .collect::<Result<Vec<_>, _>>()
    };
    ensure!(
        payoffs(Steps::new([(1.0, 1)])?)?.iter().all(|payoff| *payoff == ratio(3, 1)),
        "Y = ±1"
    );
    let spread = payoffs(super::counterexample()?)?;
    ensure!(spread[..5].is_sorted_by(|a, b| a < b) && spread[4] == spread[5], "{spread:?}");
    Ok("for h = 3, Y = ±1 pays 3 from τ = 3 on; |Y| = 0, 1 or 3 pays more until τ = 7".into())
}
