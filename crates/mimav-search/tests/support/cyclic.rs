//! Random games with cycles, and their values.

use mimav_tree::{Outcome, Score, SeededRng, Side, Turn};

use super::{Graph, Node};

const SIDES: [Side; 2] = [Side::Max, Side::Min];

/// A random game in which a move may lead anywhere, and its value.
pub(crate) fn cyclic(seed: u64, positions: usize) -> (Graph, Vec<Score>) {
    // Right estimates are the ones that tempt a player to put off taking a payoff.
    with_estimates(seed, positions, 20, |value| value.points().unwrap_or(0.0) as i32)
}

/// The same with estimates that have nothing to do with the values.
pub(crate) fn misleading(seed: u64, positions: usize) -> (Graph, Vec<Score>) {
    let mut rng = SeededRng::new(!seed);
    with_estimates(seed, positions, 20, |_| rng.below(19) as i32 - 9)
}

/// The same with few finished positions, so that a search must see much of it.
pub(crate) fn long_winded(seed: u64, positions: usize) -> (Graph, Vec<Score>) {
    with_estimates(seed, positions, 200, |_| 0)
}

/// There are `inner` positions with moves for every five finished ones.
fn with_estimates(
    seed: u64,
    positions: usize,
    inner: u64,
    mut estimate: impl FnMut(Score) -> i32,
) -> (Graph, Vec<Score>) {
    let mut rng = SeededRng::new(seed);
    let mut node = |index| match rng.below(if index == 0 { inner } else { inner + 5 }) {
        kind if kind < inner => {
            let targets: Vec<_> = (0..=rng.below(3)).map(|_| rng.index(positions)).collect();
            Node::inner(SIDES[kind as usize % 2].into(), &targets)
        }
        kind if kind < inner + 2 => Node::over(Outcome::Win(SIDES[kind as usize % 2])),
        kind if kind == inner + 2 => Node::over(Outcome::Draw),
        _ => Node::payoff(rng.below(7) as f64 - 3.0),
    };
    let mut nodes: Vec<_> = (0..positions).map(&mut node).collect();
    let values = values_by_iteration(&nodes);
    for (node, value) in nodes.iter_mut().zip(&values) {
        node.estimate = estimate(*value);
    }
    (Graph::new(nodes), values)
}

/// Every node's value if the game were cut off as a draw, ever later.
fn values_by_iteration(nodes: &[Node]) -> Vec<Score> {
    let later = |score: Score| match score.winner() {
        Some(side) => Score::win(side, score.plies_to_win().unwrap() + 1),
        None => score,
    };
    (0..=nodes.len()).fold(vec![Score::ZERO; nodes.len()], |values, _| {
        let value = |node: &Node| {
            let children = node.moves.iter().map(|&(_, target)| later(values[target]));
            match node.turn {
                Turn::Over(Outcome::Win(side)) => Score::win(side, 0),
                Turn::Over(Outcome::Payoff(points)) => Score::new(points as i32),
                Turn::Over(Outcome::Draw) | Turn::Chance => Score::ZERO,
                Turn::Max => children.max().unwrap(),
                Turn::Min => children.min().unwrap(),
            }
        };
        nodes.iter().map(value).collect()
    })
}
