//! Conspiracy search against brute force on the tree that it grew.

use std::cell::RefCell;
use std::collections::HashSet;

use mimav_games::kalah::{Kalah, StoreLead};
use mimav_search::Limits;
use mimav_search::conspiracy::{ConspiracySearch, Target};
use mimav_tree::{Bounds, Evaluator, Game, Outcome, Rational, Score, Side, Turn, Value};
use proptest::prelude::*;

use crate::searchers::bounded;
use crate::support::{Graph, Node, Shape, minimax, seeded};

type Line = Vec<usize>;

/// A game that notes the lines after which it was asked for moves.
struct Traced {
    game: Graph,
    line: Line,
    expanded: RefCell<HashSet<Line>>,
}

impl Game for Traced {
    type Move = usize;

    fn turn(&self) -> Turn {
        self.game.turn()
    }

    fn moves(&self) -> impl Iterator<Item = usize> + use<> {
        self.expanded.borrow_mut().insert(self.line.clone());
        self.game.moves()
    }

    fn play(&mut self, mv: &usize) {
        self.line.push(*mv);
        self.game.play(mv);
    }

    fn undo(&mut self, mv: &usize) {
        self.line.pop();
        self.game.undo(mv);
    }

    fn weight(&self, mv: &usize) -> u64 {
        self.game.weight(mv)
    }
}

impl Traced {
    fn new(game: Graph) -> Self {
        Self { game, line: Vec::new(), expanded: RefCell::default() }
    }

    /// Every value that the grown tree can take here, for 0 to `most` errors in favour of `side`.
    fn values<V: Value>(&mut self, side: Side, most: usize) -> Vec<(usize, V)> {
        let (bounds, ply) = (Bounds::symmetric(Graph::RANGE), self.line.len() as u32);
        if let Some(outcome) = self.turn().outcome() {
            return vec![(0, V::of_outcome(self, outcome, ply, &bounds).unwrap())];
        }
        if !self.expanded.borrow().contains(&self.line) {
            let win = V::of_outcome(self, Outcome::Win(side), ply + 1, &bounds).unwrap();
            return vec![(0, bounded().evaluate(&self.game)), (1, win)];
        }
        let mut cases = vec![(0, Vec::new())];
        for mv in self.game.moves() {
            let (weight, values) = (self.weight(&mv), self.values_after::<V>(mv, side, most));
            let longer = |(used, terms): &(usize, Vec<_>)| -> Vec<_> {
                let term = |value: &V| [&terms[..], &[(weight, value.clone())]].concat();
                values.iter().map(|(errors, value)| (used + errors, term(value))).collect()
            };
            cases = cases.iter().flat_map(longer).filter(|case| case.0 <= most).collect();
        }
        let back_up = |terms: Vec<(u64, V)>| match self.turn().side() {
            None => V::average(&terms, &bounds).unwrap(),
            Some(mover) => {
                let values = terms.into_iter().map(|term| term.1);
                values.reduce(|a, b| if mover.prefers(&b, &a) { b } else { a }).unwrap()
            }
        };
        let mut values = Vec::new();
        for case in cases.into_iter().map(|(errors, terms)| (errors, back_up(terms))) {
            if !values.contains(&case) {
                values.push(case);
            }
        }
        values
    }

    fn values_after<V: Value>(&mut self, mv: usize, side: Side, most: usize) -> Vec<(usize, V)> {
        self.play(&mv);
        let values = self.values(side, most);
        self.undo(&mv);
        values
    }

    fn errors_to_move_the_value<V: Value>(&mut self, tolerance: f64, most: usize) -> Option<usize> {
        let values = [Side::Max, Side::Min].map(|side| self.values::<V>(side, most)).concat();
        let distance = |value: &V| (value.as_rational() - values[0].1.as_rational()).as_f64().abs();
        values.iter().filter(|case| distance(&case.1) > tolerance).map(|case| case.0).min()
    }

    fn errors_to_beat<V: Value>(&mut self, best: usize, most: usize) -> Option<usize> {
        let mover = self.turn().side().unwrap();
        let spoiled = self.values_after::<V>(best, mover.opponent(), most);
        let rivals = self.game.moves().filter(|&mv| mv != best);
        let flattered: Vec<_> = rivals.flat_map(|mv| self.values_after(mv, mover, most)).collect();
        let pairs = flattered.iter().flat_map(|up| spoiled.iter().map(move |down| (up, down)));
        pairs
            .filter(|(up, down)| mover.prefers(&up.1, &down.1))
            .map(|(up, down)| up.0 + down.0)
            .min()
    }
}

fn check<V: Value>(game: Graph, tolerance: Option<i32>, errors: usize, depth: u32) {
    let evaluator = |traced: &Traced| bounded::<V>().evaluate(&traced.game);
    let target =
        tolerance.map_or(Target::Decision, |t| Target::Value { tolerance: V::from_points(t) });
    let search = ConspiracySearch::new(evaluator.within(Bounds::symmetric(Graph::RANGE)), target);
    let traced = &mut Traced::new(game);
    let answer = search.errors(errors as u32).limits(Limits::new().depth(depth)).search(traced);
    let answer = answer.unwrap();
    let fewest = match tolerance {
        Some(tolerance) => traced.errors_to_move_the_value::<V>(tolerance.into(), errors),
        None => traced.errors_to_beat::<V>(answer.search.line[0], errors),
    };
    assert_eq!(answer.conspiracy_number, fewest.filter(|&k| k <= errors).map(|k| k as u32));
    assert_eq!(answer.search.value, traced.values::<V>(Side::Max, 0)[0].1);
    if answer.conspiracy_number.is_some() {
        assert_eq!(answer.search.value, minimax(&mut traced.game, &bounded::<V>(), depth));
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn in_scores(seed: u64, tolerance in prop::option::of(0..5), k in 0..5usize, depth in 1..9u32) {
        check::<Score>(Graph::random(seed, Shape::PLAIN), tolerance, k, depth);
    }

    #[test]
    fn with_chance(seed: u64, tolerance in prop::option::of(0..5), k in 0..4usize, depth in 1..5u32) {
        check::<Rational>(Graph::random(seed, Shape::FULL), tolerance, k, depth);
    }
}

/// The nodes, then as many again that lead to a payoff equal to their estimate.
fn with_estimates(mut nodes: Vec<Node>, estimates: &[i32]) -> Traced {
    let ends = nodes.len() + estimates.len();
    let leaf = |(end, &estimate)| Node { estimate, ..Node::inner(Turn::Max, &[end]) };
    nodes.extend((ends..).zip(estimates).map(leaf));
    nodes.extend(estimates.iter().map(|&points| Node::payoff(points.into())));
    Traced::new(Graph::new(nodes))
}

#[test]
fn only_the_outcomes_that_can_move_the_mean_far_are_expanded() {
    let dice = Node { moves: vec![(1, 1), (18, 2), (1, 3)], ..Node::inner(Turn::Chance, &[]) };
    let evaluator = |traced: &Traced| bounded::<f64>().evaluate(&traced.game);
    let target = Target::Value { tolerance: 0.5 };
    let search = ConspiracySearch::new(evaluator.within(Bounds::symmetric(Graph::RANGE)), target);
    let traced = &mut with_estimates(vec![dice], &[0, 0, 0]);
    let answer = search.search(traced).unwrap();
    assert_eq!((answer.conspiracy_number, answer.evaluations, answer.search.depth), (None, 4, 1));
    assert_eq!(traced.expanded.take(), HashSet::from([vec![], vec![1]]));
    // Two errors in the light outcomes add up to 0.9, so one of them is expanded as well.
    search.errors(2).search(traced).unwrap();
    assert_eq!(traced.expanded.take().len(), 3);
}

#[test]
fn the_best_line_is_searched_deeper_than_the_rest() {
    let search = ConspiracySearch::new(StoreLead, Target::Decision).errors(8);
    let answer = search.search(&mut Kalah::new()).unwrap();
    assert_eq!(answer.conspiracy_number, None);
    assert!(answer.search.line.len() > answer.search.depth as usize, "{answer:?}");
}

#[test]
fn a_decision_without_a_search_survives_nothing() {
    let search = ConspiracySearch::new(StoreLead, Target::Decision).limits(Limits::new().nodes(3));
    assert_eq!(search.search(&mut Kalah::new()).unwrap().conspiracy_number, Some(0));
}
