//! From a graph and an objective to a solution.

use mimav_core::{BadSetting, PerScalar, Rational, Scalar};

use super::infinite::Analysis;
use super::layers;
use super::objective::{Endless, Objective};
use super::precision::Precision;
use super::solution::{NO_CHOICE, Solution};
use crate::error::GraphError;
use crate::graph::{Graph, Kind};
use crate::linear::{Real, from_dashu, to_dashu};
use crate::solver::Solver;

type Solved<S> = Result<Solution<S>, GraphError>;

struct Solve;

impl PerScalar for Solve {
    type For<S: Scalar> = fn(&Solver<'_>, &Graph<S>, &Objective<'_, S>) -> Solved<S>;
}

impl Solver<'_> {
    /// Solves a stochastic game or a Markov decision process, with the default [`Objective`].
    ///
    /// ```
    /// use mimav_core::{Rational, Side, ratio};
    /// use mimav_graph::{Graph, Solver};
    ///
    /// // Max may wait for ever, or throw a die that wins on 1 and 2, and loses on 6.
    /// let mut graph = Graph::<Rational>::new();
    /// graph.push_decision(Side::Max, [0, 1])?;
    /// graph.push_chance(&[(2, 2), (0, 3), (3, 1)])?;
    /// graph.push_terminal(ratio(1, 1))?;
    /// graph.push_terminal(ratio(-1, 1))?;
    /// let solution = Solver::new().solve(&graph)?;
    /// assert_eq!((solution.value(0), solution.best_move(0)), (Some(&ratio(1, 3)), Some(1)));
    /// # Ok::<(), mimav_graph::GraphError>(())
    /// ```
    ///
    /// # Errors
    /// As for [`solve_for`](Self::solve_for).
    pub fn solve<S: Scalar>(&self, graph: &Graph<S>) -> Solved<S> {
        self.solve_for(graph, &Objective::new())
    }

    /// Solves a graph for an objective: exactly, or in `f64` with a proved bound on the error.
    ///
    /// # Errors
    /// If an arc leads to a missing node, a setting is out of range, or solving is stopped. Also if
    /// two players meet unbounded values, the rewards of endless play cancel, the tolerance cannot
    /// be met, or a component is past the limits on size.
    pub fn solve_for<S: Scalar>(
        &self,
        graph: &Graph<S>,
        objective: &Objective<'_, S>,
    ) -> Solved<S> {
        self.check_settings()?;
        graph.check_complete()?;
        let Objective { discount, tolerance, start, .. } = objective;
        let is_share = (S::zero()..=S::one()).contains(discount);
        BadSetting::unless(is_share, "the discount", discount.display(), "from 0 to 1")?;
        BadSetting::unless(*tolerance >= 0.0, "the tolerance", tolerance.display(), "at least 0")?;
        let nodes = start.map_or(graph.node_count(), <[S]>::len);
        BadSetting::unless(
            nodes == graph.node_count(),
            "the size of the start",
            nodes,
            "that of the graph",
        )?;
        let is_finite = start.is_none_or(|values| values.iter().all(S::is_plain));
        BadSetting::unless(is_finite, "a value of the start", "not finite", "finite")?;
        S::select::<Solve>(solve_float, solve_exact)(self, graph, objective)
    }
}

fn solve_float(
    solver: &Solver<'_>,
    graph: &Graph<f64>,
    objective: &Objective<'_, f64>,
) -> Solved<f64> {
    if objective.endless == Endless::Zero && graph.has_only_decisions() {
        return without_chance(solver, graph);
    } else if graph.numbers.iter().any(|number| number.abs() > 1e300) {
        return Err(GraphError::Unsupported(
            "with chance, payoffs and rewards in f64 must be within ±1e300",
        ));
    }
    let guess = objective.start.map_or_else(|| vec![0.0; graph.node_count()], <[f64]>::to_vec);
    let mut solution =
        solve(solver, graph, &objective.discount, (objective.endless, objective.tolerance), guess)?;
    if (0..graph.node_count()).all(|node| graph.reward(node).is_none()) {
        // Rounding must not lift a probability above 1.
        let payoffs = (0..graph.node_count() as u32).filter_map(|node| graph.payoff(node));
        let (least, most) =
            payoffs.fold((0.0, 0.0), |(least, most), x| (x.min(least), x.max(most)));
        solution.values.iter_mut().for_each(|value| *value = value.clamp(least, most));
    }
    Ok(solution)
}

fn solve_exact(
    solver: &Solver<'_>,
    graph: &Graph<Rational>,
    objective: &Objective<'_, Rational>,
) -> Solved<Rational> {
    if objective.endless == Endless::Zero && graph.has_only_decisions() {
        return without_chance(solver, graph);
    }
    let guess = objective.start.into_iter().flatten().map(to_dashu).collect();
    let solution = solve(
        solver,
        &graph.map(to_dashu),
        &to_dashu(&objective.discount),
        (objective.endless, 0.0),
        guess,
    )?;
    Ok(solution.map(|value| from_dashu(&value)))
}

fn without_chance<S: Scalar>(solver: &Solver<'_>, graph: &Graph<S>) -> Solved<S> {
    let (analysis, nodes) = (solver.retrograde(graph)?, 0..graph.node_count() as u32);
    let choice = |node| analysis.best_move(graph, node).map_or(NO_CHOICE, |arc| arc as u32);
    let (values, choices) = nodes.map(|node| (analysis.value(node).clone(), choice(node))).unzip();
    Ok(Solution { values, unbounded: Vec::new(), choices, error_bound: 0.0 })
}

fn solve<T: Precision>(
    solver: &Solver<'_>,
    graph: &Graph<T>,
    discount: &T,
    (endless, tolerance): (Endless, f64),
    mut guess: Vec<T>,
) -> Solved<T> {
    let nodes = graph.node_count();
    let discounted = (*discount != T::ONE).then(|| discounted(graph, discount)).transpose()?;
    let graph = discounted.as_ref().unwrap_or(graph);
    guess.resize(graph.node_count(), T::ZERO);
    let mut solution = match Analysis::of(solver, graph, endless)? {
        Some(analysis) => analysis.solve(solver, tolerance, guess)?,
        None => layers::solve(solver, graph, None, tolerance, guess)?,
    };
    solution.values.truncate(nodes);
    solution.choices.truncate(nodes);
    solution.unbounded.truncate(nodes);
    Ok(solution)
}

/// A discount is a chance at each chance node that play ends, at a new last node that pays 0.
fn discounted<T: Real>(graph: &Graph<T>, discount: &T) -> Result<Graph<T>, GraphError> {
    let (mut copy, end) = (Graph::new(), graph.node_count() as u32);
    for node in 0..graph.node_count() {
        let targets = graph.successors(node as u32).iter().copied();
        if !graph.is_chance(node) {
            copy.push_like(graph, node, targets)?;
            continue;
        }
        let targets = targets.filter(|_| !discount.vanishes()).chain([end]);
        copy.push(Kind::Transitions, copy.numbers.len(), targets)?;
        copy.numbers.push(graph.reward(node).cloned().unwrap_or(T::ZERO));
        let total = graph.visit_outcomes(node, |_, weight| {
            copy.numbers.extend((!discount.vanishes()).then(|| weight.times(discount)));
        });
        copy.numbers.push(total.times(&T::ONE.minus(discount)));
    }
    copy.push_payoff(T::ZERO)?;
    Ok(copy)
}
