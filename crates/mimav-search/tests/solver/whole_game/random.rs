//! Random games with cycles, against slow oracles.

use mimav_search::textbook::{AlphaBeta, Searcher};
use mimav_search::whole_game::{GameTable, WholeGame, WholeGameError};
use mimav_tree::{Bounds, Game, Outcome, Rational, Score, Side, Turn, Value, ratio};
use proptest::prelude::*;

use super::oracle::{self, Model, Worth};
use super::{after, won};
use crate::support::{Graph, Node, UNITS, cyclic, seeded};

/// A start at each of the model's nodes. If `has_wins`, payoffs of ±3 are wins instead.
pub(super) fn starts(model: &Model, has_wins: bool, unit: f64) -> Vec<Graph> {
    let all = Vec::from_iter(1..=model.nodes.len());
    let nodes = model.nodes.iter().map(|node| match node {
        oracle::Node::Terminal(3) if has_wins => Node::inner(won(Side::Max), &[]),
        oracle::Node::Terminal(-3) if has_wins => Node::inner(won(Side::Min), &[]),
        oracle::Node::Terminal(points) => Node::payoff((*points).into()),
        oracle::Node::Decision(side, targets) => {
            Node::inner((*side).into(), &Vec::from_iter(targets.iter().map(|&to| to as usize + 1)))
        }
        oracle::Node::Chance(outcomes, _) => {
            // The first outcome cannot happen, and leads out of the table.
            let moves = outcomes.iter().map(|&(to, weight)| (weight, to as usize + 1));
            Node {
                turn: Turn::Chance,
                estimate: 0,
                moves: [(0, 0)].into_iter().chain(moves).collect(),
            }
        }
        oracle::Node::Unbounded(_) => unreachable!(),
    });
    let root = Graph::new([Node::inner(Turn::Max, &all)].into_iter().chain(nodes).collect());
    (0..all.len()).map(|node| after(&root.in_unit(unit), &node.to_string())).collect()
}

pub(super) fn model(seed: u64, is_solitaire: bool, is_rare: bool) -> Model {
    let sides = if is_solitaire { &[Side::Max][..] } else { &[Side::Max, Side::Min] };
    let mut model = Model::random(seed, sides, if is_rare { 1_000_000_000_000 } else { 1 }, &[0]);
    model.nodes.push(oracle::Node::Chance(vec![(0, 1), (1, 2)], 0));
    model
}

pub(super) fn finite(values: Vec<Worth>) -> Vec<Rational> {
    let number = |worth| if let Worth::Finite(value) = worth { value } else { unreachable!() };
    values.into_iter().map(number).collect()
}

/// The values if `side` plays the last of the table's best moves, and the other side plays best.
fn achieved(model: &Model, table: &GameTable, starts: &[Graph], side: Side) -> Vec<Rational> {
    finite(model.values(&|node| {
        let mut game =
            Some(starts[node as usize].clone()).filter(|game| game.turn() == side.into())?;
        table.best_moves(&mut game).unwrap().pop()
    }))
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn values_with_chance_are_those_of_the_best_strategies(
        seed: u64, is_solitaire: bool, is_rare: bool, has_wins: bool, unit in 0..UNITS.len(),
    ) {
        let (model, unit) = (model(seed, is_solitaire, is_rare), UNITS[unit]);
        let (truth, starts) = (finite(model.values(&|_| None)), starts(&model, has_wins, unit));
        let bounds = has_wins.then(|| Bounds::new(-3.0 * unit, 3.0 * unit).unwrap());
        let solver = WholeGame::new().bounds(bounds.unwrap_or_default());
        let table = solver.solve_from(starts.clone()).unwrap();
        prop_assert_eq!(table.positions(), starts.len());
        prop_assert!(table.error_bound() <= 3e-9 * unit);

        let values = starts.iter().map(|game| table.value(game).unwrap().as_f64() / unit).collect();
        let played = [Side::Max, Side::Min].map(|side| achieved(&model, &table, &starts, side));
        let [max, min] = played.map(|values| Vec::from_iter(values.iter().map(Value::as_f64)));
        for (value, truth) in [values, max, min].iter().flat_map(|values| values.iter().zip(&truth)) {
            prop_assert!((value - truth.as_f64()).abs() <= table.error_bound() / unit + 1e-14);
        }
    }

    #[test]
    fn exact_tables_hold_the_fractions(seed: u64, is_solitaire: bool, is_rare: bool) {
        let model = model(seed, is_solitaire, is_rare);
        let (truth, mut starts) = (finite(model.values(&|_| None)), starts(&model, false, 1.0));
        let made = WholeGame::new().exact(true).solve_from(starts.clone()).unwrap();
        let table = GameTable::from_bytes(&made.to_bytes(), &mut starts[0]).unwrap();
        prop_assert_eq!(&table, &made);
        let values: Vec<_> = starts.iter().map(|game| table.exact_value(game).unwrap()).collect();
        prop_assert_eq!(&values, &truth);
        for side in [Side::Max, Side::Min] {
            prop_assert_eq!(&achieved(&model, &table, &starts, side), &truth);
        }
    }

    #[test]
    fn values_without_chance_are_those_of_ever_longer_games(seed: u64, unit in 0..UNITS.len()) {
        let ((game, truth), unit) = (cyclic(seed, 30), UNITS[unit]);
        let game = game.in_unit(unit);
        let table = WholeGame::new().solve(&mut game.clone()).unwrap();
        let truth = |game: &Graph| {
            let value: Score = truth[game.index()];
            value.points().map_or(value, |points| Score::nearest(points * unit))
        };
        for mut game in WholeGame::new().reachable([game]).unwrap().iter() {
            let (value, distance) = (table.value(&game).unwrap(), table.distance(&game));
            prop_assert_eq!(value, truth(&game));
            prop_assert_eq!(distance.is_none(), value == Score::ZERO);
            for (mv, value) in table.move_values(&mut game).unwrap() {
                prop_assert_eq!(value, truth(&after(&game, &mv.to_string())).later(1));
            }
            for mv in table.best_moves(&mut game).unwrap() {
                let next = after(&game, &mv.to_string());
                prop_assert_eq!(truth(&next).later(1), value);
                prop_assert_eq!(table.distance(&next).map(|plies| plies + 1), distance);
            }
            let line = table.best_line(&mut game).unwrap();
            prop_assert!(distance.is_none_or(|plies| plies as usize == line.len()));

            // As an evaluator it lets a search of one ply keep the value, and hasten a win.
            let found = Searcher::new(AlphaBeta, table.clone()).depth(1).search(&mut game).unwrap();
            prop_assert_eq!(truth(&after(&game, &found.line[0].to_string())).later(1), value);
        }
    }
}

/// A coin that leads to `heads` or `tails`.
fn coin(heads: Node, tails: Node) -> Graph {
    Graph::new(vec![Node::inner(Turn::Chance, &[1, 2, 2, 2]), heads, tails])
}

#[test]
fn a_win_probability_is_given_only_where_it_is_one() {
    let [max, min, draw] = [Outcome::Win(Side::Max), Outcome::Win(Side::Min), Outcome::Draw];
    let chances = |mut game: Graph| {
        let table = WholeGame::new().solve(&mut game).unwrap();
        let chances = [Side::Max, Side::Min].map(|side| table.win_probability(&game, side));
        (table.value(&game).unwrap().as_f64(), chances)
    };
    assert_eq!(chances(coin(Node::over(max), Node::over(min))), (-0.5, [Some(0.25), Some(0.75)]));
    assert_eq!(chances(coin(Node::over(max), Node::over(draw))), (0.25, [None; 2]));
    assert_eq!(chances(coin(Node::over(max), Node::inner(Turn::Min, &[2, 1]))), (0.25, [None; 2]));
    let fair = vec![Node::inner(Turn::Chance, &[0, 1, 2]), Node::over(max), Node::over(min)];
    assert_eq!(chances(Graph::new(fair)), (0.0, [Some(0.5); 2]));
}

#[test]
fn wins_beside_payoffs_need_a_worth_only_under_chance() {
    let (win, payoff) = (Node::over(Outcome::Win(Side::Max)), Node::payoff(0.1));
    let mut game = coin(win.clone(), payoff.clone());
    assert_eq!(WholeGame::new().solve(&mut game), Err(WholeGameError::WinWithoutBounds));
    let solver = WholeGame::new().bounds(Bounds::symmetric(2)).exact(true);
    assert_eq!(solver.solve(&mut game).unwrap().exact_value(&game), Some(ratio(23, 40)));
    let narrow = WholeGame::new().bounds(Bounds::new(0.0, 0.01).unwrap()).solve(&mut game);
    assert!(narrow.unwrap_err().to_string().contains("the payoff 0.1 is outside"));

    let mut game = Graph::new(vec![Node::inner(Turn::Min, &[1, 2]), win, payoff]);
    let table = WholeGame::new().exact(true).solve(&mut game).unwrap();
    assert_eq!(table.exact_value(&game), Some(ratio(1, 10)));
    let won = after(&game, "0");
    assert_eq!(
        (table.value(&won), table.exact_value(&won)),
        (Some(Score::win(Side::Max, 0)), None)
    );
}
