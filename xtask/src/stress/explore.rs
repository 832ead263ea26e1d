//! Stress cases: the search-budget models.

use anyhow::Result;
use mimav::explore::general::{Action, AtLevels, ExplorationGame, MetaPlayer, Prometheus, View};
use mimav::explore::one_player::{Greedy, Leaf, Policies, Solver, State, Steps, StoppingRule};
use mimav::explore::{Formula, GainTable, ZeroOneModel, limiting_gain};
use mimav::tree::{Rational, Tree, ratio};

use super::Case;

const HUGE: u64 = 1 << 40;

pub(super) fn cases() -> Vec<Case> {
    [growth(), model_refusals(), game_refusals(), counted_refusals()]
        .into_iter()
        .flatten()
        .collect()
}

fn growth() -> Vec<Case> {
    vec![
        Case::growth("explore/exact-gain", 1000, (2.0, 1.0), |ones| {
            done(ZeroOneModel::new(HUGE, ones as u64)?.exploration_gain::<Rational>(2))
        }),
        Case::growth("explore/float-gains", 10_000_000, (0.5, 0.5), |ones| {
            done(ZeroOneModel::new(HUGE, ones as u64)?.exploration_gains::<f64>())
        }),
        Case::growth("explore/float-gain-wide", 100_000, (1.0, 0.5), |ones| {
            done(ZeroOneModel::with_branching(4, HUGE, ones as u64)?.exploration_gain::<f64>(1))
        }),
        Case::growth("explore/simulate-gain", 100_000, (1.0, 0.0), |trials| {
            done(ZeroOneModel::new(1024, 300)?.simulate_gain(5, 0..trials as u64, 1))
        }),
        Case::growth("explore/solve-and-score", 20_000, (1.0, 1.0), |leaves| {
            let game = ZeroOneModel::with_branching(leaves as u32, leaves as u64, 3)?.game(2)?;
            done(MetaPlayer::new(&game).score(&game.solve()?))
        }),
        Case::growth("explore/simulate-strategy", 10_000, (1.0, 0.0), |trials| {
            let game = ZeroOneModel::new(64, 20)?.game(1)?;
            done(MetaPlayer::new(&game).simulate(&Prometheus, 0..trials as u64, 1))
        }),
        Case::growth("explore/stopping-rule", 1000, (2.0, 1.0), |height| {
            done(StoppingRule::repaired(&steps()?, height as u32))
        }),
        Case::growth("explore/simulate-policy", 50_000, (1.0, 0.0), |trials| {
            done(State::start(12, 8).simulate(&mut Greedy, rand_distr::Exp1, 0..trials as u64, 1))
        }),
    ]
}

fn model_refusals() -> Vec<Case> {
    vec![
        Case::refusal("explore/exact-gain-size", "for an exact gain", || {
            done(half_ones(2)?.exploration_gain::<Rational>(2))
        }),
        Case::refusal("explore/several-levels-size", "to count deals", || {
            done(half_ones(2)?.gain_at_levels(&[1, 2]))
        }),
        Case::refusal("explore/wide-gain-size", "complex products", || {
            done(ZeroOneModel::with_branching(4, 1 << 32, 1 << 31)?.exploration_gain::<f64>(1))
        }),
        Case::refusal("explore/limit-height", "likely counts", || done(limiting_gain(2, 50, 0.5))),
        Case::refusal("explore/table-size", "for a table", || done(GainTable::<f64>::new(HUGE))),
        Case::refusal("explore/exact-table-size", "exact table", || {
            done(GainTable::<Rational>::new(1 << 13))
        }),
        Case::refusal("explore/formula-size", "as printed", || {
            done(half_ones(2)?.gain_by_formula(1, Formula::Sum))
        }),
        Case::refusal("explore/simulation-size", "to deal", || {
            done(half_ones(4)?.simulate_gain(1, 0..2, 1))
        }),
    ]
}

fn game_refusals() -> Vec<Case> {
    vec![
        Case::refusal("explore/game-size", "leaves in an exploration game", || {
            done(half_ones(2)?.game(1))
        }),
        Case::refusal("explore/irregular-shape", "blindly", || done(Ok(comb(5000)?))),
        Case::refusal("explore/irregular-deals", "deals", || done(comb(30)?.solve())),
        Case::refusal("explore/budget", "useful explorations", || {
            done(ZeroOneModel::new(4096, 1)?.game(4000)?.solve())
        }),
        Case::refusal("explore/deal-count", "number of deals", || {
            done(ZeroOneModel::new(1 << 16, 1 << 15)?.game(8)?.solve())
        }),
        Case::refusal("explore/explorations", "explorations in one game", || {
            let restless = |view: &View| Action::Explore(view.position());
            done(MetaPlayer::new(&ZeroOneModel::new(4, 2)?.game(5000)?).simulate(
                &restless,
                0..2,
                1,
            ))
        }),
        Case::refusal("explore/denominator", "common denominator", || {
            let values = [ratio(0, 1), ratio(1, 3).pow(11_000)];
            done(ExplorationGame::complete(2, &values, 1)?.solve())
        }),
        Case::refusal("explore/search-information", "search information", || {
            done(State::start(1 << 20, 1 << 20).simulate(&mut Greedy, rand_distr::Exp1, 0..2, 1))
        }),
        Case::refusal("explore/step-sizes", "sizes of a step", || {
            done(Steps::new((0..u32::MAX).map(|size| (f64::from(size), 1))))
        }),
        Case::refusal("explore/search-time", "useful actions", || {
            done(Solver::new(&steps()?).value(&State::<f64>::start(1000, 2000)))
        }),
        Case::refusal("explore/game-length", "one simulated game", || {
            done(State::start(u32::MAX, 0).simulate(&mut Greedy, rand_distr::Exp1, 0..2, 1))
        }),
        Case::refusal("explore/stopping-height", "stopping rule", || {
            done(StoppingRule::repaired(&steps()?, u32::MAX))
        }),
        Case::refusal("explore/stopping-work", "work for a stopping rule", || {
            done(StoppingRule::repaired(&steps()?, 300_000))
        }),
    ]
}

/// The limits that are counted as the work runs, reached in each way that takes its own time.
fn counted_refusals() -> Vec<Case> {
    const WORK: &str = "work limit";
    vec![
        Case::refusal("explore/solve-work", WORK, || {
            done(ZeroOneModel::new(1024, 300)?.game(6)?.solve())
        }),
        Case::refusal("explore/solve-many-values", WORK, || done(all_different(32, 2)?.solve())),
        Case::refusal("explore/solve-long-plan", WORK, || {
            done(ZeroOneModel::new(256, 128)?.game(8)?.solve())
        }),
        Case::refusal("explore/solve-irregular", WORK, || {
            let text =
                format!("{}0, max(1, 2, 3, 4, 5, 6, 7){}", "max(".repeat(100), ")".repeat(100));
            done(ExplorationGame::new(&text.parse::<Tree>()?, 1)?.solve())
        }),
        Case::refusal("explore/solve-memory", "memory limit", || {
            done(all_different(32, 2)?.memory_limit(1 << 25).solve())
        }),
        Case::refusal("explore/score-work", WORK, || {
            let game = ZeroOneModel::new(1024, 512)?.game(10)?;
            done(MetaPlayer::new(&game).score(&AtLevels::new(&[1, 2, 3, 4, 5])))
        }),
        Case::refusal("explore/solver-work", WORK, || {
            done(Solver::new(&steps()?).value(&State::<f64>::start(200, 400)))
        }),
        Case::refusal("explore/solver-many-sizes", WORK, || {
            let steps = Steps::new((0..4096).map(|size| (f64::from(size * size), 1)))?;
            done(Solver::new(&steps).value(&State::<f64>::start(5, 9)))
        }),
        Case::refusal("explore/solver-long-numbers", WORK, || {
            let steps = Steps::new([(1e-200, u32::MAX), (1.0, 1 << 31), (3e200, 77)])?;
            done(Solver::exhaustive(&steps, Policies::All).value(&State::<f64>::start(100, 200)))
        }),
        Case::refusal("explore/evaluate-work", WORK, || {
            done(State::start(30, 30).evaluate(&mut Greedy, &steps()?))
        }),
        Case::refusal("explore/evaluate-memory", "memory limit", || {
            let leaves = vec![Leaf { height: 1, score: ratio(0, 1) }; 60_000];
            let steps = Steps::new((0..100).map(|size| (f64::from(size), 1)))?;
            done(State::new(leaves, 1)?.evaluate(&mut Greedy, &steps))
        }),
    ]
}

fn done<T>(result: Result<T, mimav::explore::ExploreError>) -> Result<()> {
    std::hint::black_box(result?);
    Ok(())
}

fn half_ones(branching: u32) -> Result<ZeroOneModel> {
    Ok(ZeroOneModel::with_branching(branching, HUGE, HUGE / 2)?)
}

fn steps() -> Result<Steps> {
    Ok(Steps::new([(0.0, 4), (1.0, 1), (3.0, 1)])?)
}

fn all_different(leaves: u32, budget: u32) -> Result<ExplorationGame> {
    Ok(ExplorationGame::complete(2, &(0..leaves).map(f64::from).collect::<Vec<_>>(), budget)?)
}

/// A tree with one leaf at each depth, all of them different.
fn comb(teeth: usize) -> Result<ExplorationGame> {
    let spine: String = (0..teeth).map(|tooth| format!("max({tooth}, ")).collect();
    let tree: Tree = format!("{spine}-1{}", ")".repeat(teeth)).parse()?;
    Ok(ExplorationGame::new(&tree, 1)?)
}
