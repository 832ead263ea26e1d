//! Graphs too large to enumerate, whose values are known in other ways.

use std::collections::BTreeSet;

use mimav_core::Side::{Max, Min};
use mimav_core::{Rational, Scalar, SeededRng, Side, Stop, ratio};
use mimav_graph::{
    Components, Endless, Graph, GraphError, Objective, Rows, SearchOrder, Solution, Solver,
};

#[track_caller]
fn assert_close(solution: &Solution, node: u32, expected: f64) {
    let (found, bound) = (solution.value(node).unwrap(), solution.error_bound());
    assert!(
        (found - expected).abs() <= bound + 1e-13 * expected.abs(),
        "{found} is not {expected}"
    );
}

/// Pig, where node 2 is the start. Each position has a decision and then a throw.
fn pig<S: Scalar>(goal: u32) -> Graph<S> {
    let mut graph = Graph::new();
    graph.push_terminal(S::one()).unwrap();
    graph.push_terminal(S::zero()).unwrap();
    let position = |side: u32, own: u32, other: u32, turn: u32| match own + turn < goal {
        true => 2 + 2 * (((side * goal + own) * goal + other) * goal + turn),
        false => side,
    };
    for index in 0..2 * goal.pow(3) {
        let [own, other, turn] = [2, 1, 0].map(|power| index / goal.pow(power) % goal);
        let (side, turn) = (index / goal.pow(3), turn.min(goal - 1 - own));
        let pass = |points: u32| position(1 - side, other, own + points, 0);
        let moves = [2 * index + 3].into_iter().chain((turn > 0).then(|| pass(turn)));
        graph.push_decision([Max, Min][side as usize], moves).unwrap();
        let throw =
            |face| (if face == 1 { pass(0) } else { position(side, own, other, turn + face) }, 1);
        graph.push_chance(&[1, 2, 3, 4, 5, 6].map(throw)).unwrap();
    }
    graph
}

#[test]
fn pig_has_its_known_values_on_any_number_of_threads() {
    for (goal, chance) in [(2, ratio(6, 7)), (3, ratio(36, 43))] {
        assert_eq!(Solver::new().solve(&pig::<Rational>(goal)).unwrap().value(2), Some(&chance));
    }
    for (goal, chance) in [(10, 0.709_424_322_598_3), (50, 0.546_150_844_166_8)] {
        let [one, three] = [1, 3].map(|n| Solver::new().threads(n).solve(&pig(goal)).unwrap());
        assert_close(&one, 2, chance);
        assert!(one == three && one.error_bound() <= 1e-9);
    }
}

#[test]
fn solving_reports_its_progress_and_can_be_stopped() {
    let (graph, stop, mut reports) = (pig::<f64>(25), Stop::new(), Vec::new());
    Solver::new().on_progress(|at| reports.push(at.solved)).solve(&graph).unwrap();
    assert!(reports.len() > 1 && reports.last() == Some(&graph.node_count()));
    let solver = Solver::new().stop(&stop).on_progress(|_| stop.raise());
    assert_eq!(solver.solve(&graph).unwrap_err(), GraphError::Stopped);
}

/// A walk on `0..=last` that pays its two ends. At each cell between, the mover may wait, or take
/// one of two equal steps with these weights for left and right. Cell x is node 3x.
fn corridor(
    last: u32,
    ends: [f64; 2],
    reward: f64,
    cell: impl Fn(u32) -> (Side, [f64; 2]),
) -> Graph<f64> {
    let mut graph = Graph::new();
    for x in 0..=last {
        if x % last == 0 {
            (0..3).for_each(|_| drop(graph.push_terminal(ends[(x / last) as usize])));
            continue;
        }
        let (side, [left, right]) = cell(x);
        graph.push_decision(side, [3 * x, 3 * x + 1, 3 * x + 2]).unwrap();
        let steps = [(3 * x - 3, left, reward), (3 * x + 3, right, reward)];
        graph.push_transitions(&steps).unwrap();
        graph.push_transitions(&[steps[1], steps[0]]).unwrap();
    }
    graph
}

#[test]
fn a_long_fair_walk_is_solved_although_the_player_may_wait() {
    let solution =
        Solver::new().solve(&corridor(10_000, [0.0, 1.0], 0.0, |_| (Max, [1.0; 2]))).unwrap();
    assert_close(&solution, 3 * 2_500, 0.25);
    assert!((1..10_000).all(|x| solution.best_move(3 * x) != Some(0)));

    let steps = corridor(2_000, [0.0; 2], 1.0, |_| (Min, [1.0; 2]));
    let solution =
        Solver::new().solve_for(&steps, &Objective::new().endless(Endless::Favours(Max)));
    assert_close(&solution.unwrap(), 3 * 500, 500.0 * 1_500.0);
}

#[test]
fn each_side_stalls_where_it_would_lose() {
    // Min waits at 300 for a draw. Left of that Min is ahead, and right of it Max is.
    let walk = corridor(1_000, [-3.0, 7.0], 0.0, |x| (if x <= 300 { Min } else { Max }, [1.0; 2]));
    let solution = Solver::new().solve(&walk).unwrap();
    [(100, -2.0), (300, 0.0), (800, 5.0)]
        .into_iter()
        .for_each(|(x, value)| assert_close(&solution, 3 * x, value));
    let walk = corridor(1_000, [-3.0, 7.0], 0.0, |x| (if x <= 600 { Min } else { Max }, [1.0; 2]));
    let solution = Solver::new().solve(&walk).unwrap();
    [(200, -2.0), (600, 0.0), (800, 3.5)]
        .into_iter()
        .for_each(|(x, value)| assert_close(&solution, 3 * x, value));
}

#[test]
fn a_walk_that_is_pushed_away_from_its_exits_keeps_their_odds() {
    // The right exit is one step further from the middle, so it is three times as rare.
    for middle in [20, 300] {
        let push =
            |x: u32| (Max, [[1.0, 3.0], [1.0; 2], [3.0, 1.0]][(x.cmp(&middle) as i8 + 1) as usize]);
        let solution =
            Solver::new().solve(&corridor(2 * middle + 1, [0.0, 1.0], 0.0, push)).unwrap();
        assert!((solution.value(3 * middle).unwrap() - 0.25).abs() < 2e-9);
    }
}

/// Half of the nodes decide between three chance nodes. Those lead to random decisions, or once in
/// `rarity` moves to a payoff. A move goes no further than `reach` nodes either way round.
fn random_game(decisions: u32, reach: u32, rarity: u64) -> Graph<f64> {
    let (mut rng, mut graph) = (SeededRng::new(1), Graph::new());
    let mut near =
        |node: u32| (node + decisions - reach + rng.below((2 * reach).into()) as u32) % decisions;
    for node in 0..decisions {
        let moves = [(); 3].map(|()| decisions + near(node));
        graph.push_decision([Max, Min][node as usize % 2], moves).unwrap();
    }
    for node in 0..decisions {
        let mut outcomes = [(); 5].map(|()| (near(node), rarity));
        outcomes[0] = (2 * decisions + near(node) % 2, 4);
        graph.push_chance(&outcomes).unwrap();
    }
    graph.push_terminal(-1.0).and(graph.push_terminal(1.0)).unwrap();
    graph
}

#[test]
fn a_random_game_with_rare_exits_nears_its_limit() {
    // As the exits get rarer, the value tends to a mean payoff, with a gap that falls in proportion.
    let solve = |rarity| Solver::new().solve(&random_game(200, 100, rarity)).unwrap();
    let [rare, rarer, rarest] = [1_000_000, 10_000_000, 1_000_000_000_000].map(solve);
    let gap = |solution: &Solution| solution.value(0).unwrap() - rarest.value(0).unwrap();
    assert!((gap(&rare) - 10.0 * gap(&rarer)).abs() < 1e-9 && gap(&rare).abs() > 1e-8);
}

#[test]
fn a_huge_random_game_has_the_values_of_plain_iteration_on_any_number_of_threads() {
    // Moves that lead anywhere are swept in tiles, and those that stay near in lanes.
    [150_000, 500].into_iter().for_each(check_huge_game);
}

fn check_huge_game(reach: u32) {
    let decisions = 300_000;
    let graph = random_game(decisions, reach, 1);
    let mut values = Vec::from_iter(
        (0..graph.node_count() as u32).map(|node| graph.payoff(node).copied().unwrap_or(0.0)),
    );
    // Half of all throws end the game, so each round halves the error.
    for node in (0..50).flat_map(|_| (0..2 * decisions).rev()) {
        let next = graph.successors(node).iter().map(|&to| values[to as usize]);
        values[node as usize] = match node {
            _ if node >= decisions => next.zip([4., 1., 1., 1., 1.]).map(|(x, w)| x * w / 8.).sum(),
            _ if node % 2 == 0 => next.fold(-1.0, f64::max),
            _ => next.fold(1.0, f64::min),
        };
    }
    let [one, three] = [1, 3].map(|n| Solver::new().threads(n).solve(&graph).unwrap());
    assert!(one == three && one.error_bound() <= 1e-9);
    for node in 0..decisions {
        let played = graph.successors(node)[one.best_move(node).unwrap()];
        assert_close(&one, node, values[node as usize]);
        assert_close(&one, node, values[played as usize]);
    }
}

#[test]
fn a_giant_component_is_the_one_that_depth_first_search_finds() {
    for (seed, most_arcs) in [(1, 4), (2, 6), (3, 12)] {
        let (mut rng, mut rows) = (SeededRng::new(seed), Rows::with_capacity(0, 0));
        for _ in 0..150_000 {
            (0..rng.index(most_arcs + 1)).for_each(|_| rows.push(rng.index(150_000), ()));
            rows.end_row();
        }
        let sorted = |(height, members): (usize, &[u32])| {
            (height, BTreeSet::from_iter(members.iter().copied()))
        };
        let (found, searched) = (Components::of(&rows), SearchOrder::without(&rows, &[]));
        let found = (0..).zip(found.layers()).flat_map(|(at, layer)| layer.map(move |m| (at, m)));
        let found = Vec::from_iter(found);
        let giant = found.iter().map(|(_, members)| members).max_by_key(|members| members.len());
        assert!(giant.unwrap().is_sorted_by(|a, b| a > b), "it was not found in passes");
        assert!(
            BTreeSet::from_iter(found.into_iter().map(sorted))
                == searched.iter().map(sorted).collect()
        );
    }
}

#[test]
fn a_slippery_field_of_holes_is_crossed_surely() {
    // Max can always face away from a hole. So nearly all moves tie, and some of them lose in the end.
    let (side, mut rng, mut graph) = (40, SeededRng::new(1), Graph::new());
    let cell = |x: u32, y: u32| 5 * (x.min(side - 1) * side + y.min(side - 1));
    for (x, y) in (0..side * side).map(|index| (index / side, index % side)) {
        let is_goal = cell(x, y) == cell(side, side);
        if is_goal || x + y > 2 && rng.below(30) == 0 {
            (0..5).for_each(|_| drop(graph.push_terminal(f64::from(is_goal))));
            continue;
        }
        graph.push_decision(Max, cell(x, y) + 1..cell(x, y) + 5).unwrap();
        let next = [cell(x + 1, y), cell(x, y + 1), cell(x.max(1) - 1, y), cell(x, y.max(1) - 1)];
        for way in 0..4 {
            graph
                .push_chance(&[(next[way], 8), (next[(way + 1) % 4], 1), (next[(way + 3) % 4], 1)])
                .unwrap();
        }
    }
    let solution = Solver::new().solve(&graph).unwrap();
    assert_close(&solution, 0, 1.0);
    assert!((0..5 * side * side).all(|node| solution.value(node) <= Some(&1.0)));
}

#[test]
fn a_component_too_large_to_copy_is_solved_where_it_lies() {
    // Each cell is left for 1 with the chance 1/2, and for -1 with 1/4.
    let (mut ring, cells) = (Graph::new(), 1 << 19);
    for cell in 0..cells {
        ring.push_chance(&[((cell + 1) % cells, 1), (cells, 2), (cells + 1, 1)]).unwrap();
    }
    ring.push_terminal(1.0).and(ring.push_terminal(-1.0)).unwrap();
    assert_close(&Solver::new().solve(&ring).unwrap(), 77, 1.0 / 3.0);
}
