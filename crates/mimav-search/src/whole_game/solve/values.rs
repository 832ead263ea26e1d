//! Solving the graph of the listed positions, and writing the table's columns.

use mimav_core::{Rational, Scalar};
use mimav_graph::{Graph, Objective, Rows, Solution, Solver, UNREACHED, threads};
use prefetch_index::prefetch_index;

use super::error::WholeGameError;
use super::listing::{Directory, Listing};
use super::records::WIN;
use super::settings::{Progress, Settings};
use crate::whole_game::table::{Chance, Column, Contents, Ends, Origin};

pub(super) fn solve(
    listing: Listing,
    origin: Origin,
    settings: &Settings,
) -> Result<Contents, WholeGameError> {
    let positions = listing.directory.index.len();
    let solver = Solver::new().threads(settings.threads).stop(&settings.stop);
    let solver = solver.on_progress(|progress| {
        // The graph may have a few nodes that are no position.
        let solved = (positions + progress.solved).saturating_sub(progress.nodes);
        settings.progress.report(&Progress { positions, solved });
    });
    match (listing.census.chances > 0, settings.is_exact) {
        (false, false) => without_chance::<f64>(listing, origin, &solver, settings),
        (false, true) => without_chance::<Rational>(listing, origin, &solver, settings),
        (true, false) => with_chance::<f64>(listing, origin, &solver, settings),
        (true, true) => with_chance::<Rational>(listing, origin, &solver, settings),
    }
}

fn without_chance<S: Scalar>(
    listing: Listing,
    origin: Origin,
    solver: &Solver<'_>,
    settings: &Settings,
) -> Result<Contents, WholeGameError> {
    let (graph, Directory { index, nodes }) =
        listing.into_graph(settings.threads, |end| S::from_value(&end))?;
    let solved = solver.retrograde(&graph)?;
    let (zero, all) = (S::zero(), 0..graph.node_count() as u32);
    let mut payoffs: Vec<_> = all.clone().filter_map(|node| graph.payoff(node)).collect();
    payoffs.push(&zero);
    payoffs.sort_unstable_by(|a, b| a.exceeds(b).cmp(&b.exceeds(a)));
    payoffs.dedup_by(|a, b| a.equals(b));

    let rank = |node| payoffs.partition_point(|payoff| solved.value(node).exceeds(payoff)) as u32;
    let distance = |node| solved.distance(node).unwrap_or(0);
    let (values, steps) = threads::join(
        settings.threads,
        || by_row(&nodes, all.clone().map(rank)),
        || by_row(&nodes, all.clone().map(distance)),
    );
    let points: Vec<_> = payoffs.iter().map(|payoff| payoff.as_f64()).collect();
    let fractions = payoffs.iter().filter_map(|payoff| payoff.as_exact().cloned()).collect();
    let scale = size(points.iter().copied().filter(|points| points.abs() != WIN));
    Ok(Contents { origin, index, values, steps, points, fractions, chance: None, scale })
}

fn with_chance<S: Scalar>(
    listing: Listing,
    origin: Origin,
    solver: &Solver<'_>,
    settings: &Settings,
) -> Result<Contents, WholeGameError> {
    let (census, bounds) = (listing.census, settings.bounds);
    let [low, high] =
        if bounds.is_stated() { [*bounds.low(), *bounds.high()] } else { [-1.0, 1.0] };
    let (graph, directory) = listing.into_graph(settings.threads, |end| {
        S::from_value(if end.abs() != WIN {
            &end
        } else if end > 0.0 {
            &high
        } else {
            &low
        })
    })?;
    let solution = solver.solve_for(&graph, &Objective::new().tolerance(settings.tolerance))?;
    let zero = S::zero();
    let value = |node: u32| solution.value(node).unwrap_or(&zero);
    let survey = || {
        let scale = size((0..graph.node_count() as u32).map(|node| value(node).as_f64()));
        let ends = match (census.wins > 0, census.payoffs > 0) {
            (true, true) => Ends::WinsAndPayoffs,
            (false, true) => Ends::Payoffs,
            _ if census.draws == 0 && low < high && always_ends(&graph, &solution) => Ends::Wins,
            _ => Ends::WinsAndDraws,
        };
        (scale, ends)
    };
    let (keys, (scale, ends)) =
        threads::join(settings.threads, || directory.keys(graph.node_count()), survey);
    let wins =
        if census.payoffs == 0 || bounds.is_stated() { [low, high] } else { [-scale, scale] };
    let chance = Some(Chance { wins, error_bound: solution.error_bound(), ends });

    let rows = directory.nodes.len();
    let values = || match S::EXACT {
        true => Column::of((0..rows).map(|row| row as u64), rows as u64 - 1),
        false => {
            Column::gathered(&directory.nodes, u64::MAX, |node| value(node).as_f64().to_bits())
        }
    };
    let choices = choices(&graph, &solution, &keys, settings.threads);
    let steps = || by_row(&directory.nodes, choices.into_iter());
    let (values, steps) = threads::join(settings.threads, values, steps);
    let Directory { index, nodes } = directory;
    let exact = nodes.iter().filter(|_| S::EXACT).map(|&node| value(node));
    let (points, fractions) = exact.map(|value| (value.as_f64(), value.as_rational())).unzip();
    Ok(Contents { origin, index, values, steps, points, fractions, chance, scale })
}

/// A number for each node, in the order of the rows, which have these `nodes`.
fn by_row(nodes: &[u32], numbers: impl Iterator<Item = u32>) -> Column {
    let numbers = Vec::from_iter(numbers);
    let largest = numbers.iter().copied().max().unwrap_or(0);
    // Packed, they stay in the cache while they are read at random.
    let packed = Column::of(numbers.into_iter().map(u64::from), largest.into());
    Column::gathered(nodes, largest.into(), |node| packed.get(node as usize))
}

fn size(values: impl Iterator<Item = f64>) -> f64 {
    values.fold(0.0, |largest, value| value.abs().max(largest))
}

/// For each node, how many of its moves lead to a lower key than the best one does.
fn choices<S: Sync>(
    graph: &Graph<S>,
    solution: &Solution<S>,
    keys: &[u64],
    threads: usize,
) -> Vec<u32> {
    const SHARE: usize = 1 << 14;
    let mut choices = vec![0; graph.node_count()];
    threads::for_each(threads, choices.chunks_mut(SHARE).enumerate(), |(share, choices)| {
        for (node, choice) in ((share * SHARE) as u32..).zip(choices) {
            let Some(best) = solution.best_move(node) else { continue };
            let soon = graph.successors((node + 8).min(keys.len() as u32 - 1));
            soon.iter().for_each(|&target| prefetch_index(keys, target as usize));
            let targets = graph.successors(node);
            let best = keys[targets[best] as usize];
            *choice = targets.iter().filter(|&&target| keys[target as usize] < best).count() as u32;
        }
    });
    choices
}

/// Whether best play is sure to end. It can go on for ever only among positions that are worth 0.
fn always_ends<S: Scalar>(graph: &Graph<S>, solution: &Solution<S>) -> bool {
    let is_level = |node: u32| {
        let is_zero = |value: &S| value.as_f64().abs() <= solution.error_bound();
        solution.value(node).is_some_and(is_zero) && graph.payoff(node).is_none()
    };
    let level: Vec<_> = (0..graph.node_count() as u32).filter(|&node| is_level(node)).collect();
    // All other nodes count as one way out, from which the moves are followed backward.
    let index = |node: &u32| level.binary_search(node).unwrap_or(level.len()) as u32;
    let arcs = (0..).zip(&level).flat_map(|(from, &node)| {
        let all = graph.successors(node);
        let played = solution.best_move(node).map_or(all, |best| &all[best..=best]);
        played.iter().map(move |target| (index(target), from, ()))
    });
    let backward = Rows::group(level.len() + 1, arcs);
    !backward.distances([level.len()].into_iter(), |_, _| true).contains(&UNREACHED)
}
