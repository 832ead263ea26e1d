//! Faults that other game searchers have had, each with its right result.

use std::cell::Cell;
use std::collections::HashSet;

use mimav_games::chess::{Chess, Material};
use mimav_games::connect_four::{ConnectFour, Threats};
use mimav_games::qubic::LineEvaluator;
use mimav_games::tic_tac_toe::TicTacToe;
use mimav_search::engine::Engine;
use mimav_search::{Limits, Player};
use mimav_tree::{
    Constant, Copying, Game, Outcome, Score, SeededRng, Side, State, Turn, random_move,
};

use crate::support::{Graph, Node, Shape, minimax};
use crate::{ESTIMATE, qubic_opening, to_depth, unlimited};

const NOTHING: Constant<Score> = Constant(Score::ZERO);

/// Max chooses among positions of these kinds, whose moves lead to these payoffs.
fn two_plies(choices: &[(Turn, &[f64])]) -> Graph {
    let mut nodes = vec![Node::inner(Turn::Max, &Vec::from_iter(1..=choices.len()))];
    let mut next = choices.len() + 1;
    for (turn, payoffs) in choices {
        nodes.push(Node::inner(*turn, &Vec::from_iter(next..next + payoffs.len())));
        next += payoffs.len();
    }
    nodes.extend(choices.iter().flat_map(|(_, payoffs)| payoffs.iter().copied().map(Node::payoff)));
    Graph::new(nodes)
}

#[test]
fn it_defends_a_lost_position_for_as_long_as_it_can() {
    let mut game: ConnectFour = "4214752647321435".parse().unwrap();
    let lines = Engine::new(Threats).limits(Limits::new()).best_lines(&mut game, 7).unwrap();
    assert_eq!((lines[0].best_move(), lines[0].value), (Some(&6), Score::win(Side::Min, 20)));
    assert!(lines[1..].iter().all(|line| line.value == Score::win(Side::Min, 2)));
    lines[0].line.iter().for_each(|column| game.try_play(column).unwrap());
    assert_eq!(game.turn(), Turn::Over(Outcome::Win(Side::Min)));
}

/// The root lists all moves and an inner node the sensible ones, but they share the table's entries.
#[test]
fn a_win_that_it_has_found_is_never_let_go() {
    let mut wins = 0;
    for seed in 0..200 {
        let (mut game, mut rng) = (ConnectFour::new(), SeededRng::new(seed));
        for _ in 0..6 {
            game.play(&random_move(&game, &mut rng).unwrap().unwrap());
        }
        let mut engines =
            [(); 2].map(|()| Engine::new(Threats).table_bytes(1 << 18).keep_table(true));
        let mut winner = None;
        while let Some(side) = game.turn().side() {
            // A search on a small allowance finds the win only in the table.
            let limits = Limits::new().evaluations([10, 100, 2_000][rng.below(3) as usize]);
            let engine = &mut engines[usize::from(side == Side::Min)];
            engine.set_limits(limits);
            let found = engine.search(&mut game).unwrap();
            winner = winner.or(found.value.winner().filter(|&winner| winner == side));
            game.play(&found.line[0]);
        }
        if let Some(side) = winner {
            assert_eq!(game.turn(), Turn::Over(Outcome::Win(side)), "seed {seed}");
            wins += 1;
        }
    }
    assert!(wins > 100);
}

#[test]
fn it_wins_instead_of_shuttling_with_a_kept_table() {
    let mut game = Graph::new(vec![
        Node::inner(Turn::Max, &[1, 2]),
        Node::inner(Turn::Min, &[0]),
        Node::inner(Turn::Min, &[3]),
        Node::inner(Turn::Max, &[4]),
        Node::over(Outcome::Win(Side::Max)),
    ]);
    for engine in [unlimited(), to_depth(ESTIMATE, 8), unlimited().seed(1)] {
        let mut engine = engine.keep_table(true);
        for _ in 0..10 {
            let result = engine.search(&mut game).unwrap();
            assert_eq!((result.line[0], result.value), (1, Score::win(Side::Max, 3)));
            game.play(&0);
            assert_eq!(engine.search(&mut game).unwrap().value, Score::win(Side::Max, 4));
            game.play(&0);
        }
    }
}

#[test]
fn it_takes_a_payoff_instead_of_keeping_it_in_reach() {
    let shuttle = |other| Node { estimate: 5, ..Node::inner(Turn::Max, &[other, 2]) };
    let result =
        unlimited().search(&mut Graph::new(vec![shuttle(1), shuttle(0), Node::payoff(5.0)]));
    assert_eq!(result.map(|result| (result.line, result.value)), Ok((vec![1], Score::new(5))));
}

#[test]
fn it_keeps_a_distant_win_when_the_budget_runs_low() {
    let mut nodes = vec![Node::inner(Turn::Max, &[1, 2]), Node::payoff(1.0)];
    nodes.extend((3..=22).map(|next| Node::inner(Turn::Min, &[next])));
    nodes.push(Node::over(Outcome::Win(Side::Max)));
    let (mut game, mut engine) = (Graph::new(nodes), unlimited().keep_table(true));
    for limits in [Limits::new(), Limits::new().nodes(30), Limits::new().nodes(4)] {
        engine.set_limits(limits);
        let result = engine.search(&mut game).unwrap();
        assert_eq!((result.line[0], result.value), (1, Score::win(Side::Max, 21)));
    }
}

#[test]
fn a_draw_by_the_fifty_move_rule_hides_no_mate_in_another_game() {
    let mut engine = Engine::new(Material).limits(Limits::new().nodes(20_000)).keep_table(true);
    for (counters, value) in [("98 80", Score::ZERO), ("0 1", Score::win(Side::Max, 3))] {
        let mut game: Chess = format!("k7/8/2K5/8/8/8/8/7R w - - {counters}").parse().unwrap();
        assert_eq!(engine.search(&mut game).unwrap().value, value);
    }
}

#[test]
fn a_player_can_move_twice() {
    let mut game = two_plies(&[(Turn::Max, &[5.0, -3.0]), (Turn::Min, &[2.0, 4.0])]);
    let result = unlimited().search(&mut game).unwrap();
    assert_eq!((result.line, result.value), (vec![0, 0], Score::new(5)));
}

#[test]
fn the_value_belongs_to_the_move_even_with_random_ties() {
    let replies: [&[f64]; 3] = [&[3.0, 5.0], &[3.0, -9.0], &[1.0, 8.0]];
    let mut game = two_plies(&replies.map(|payoffs| (Turn::Min, payoffs)));
    for seed in 0..50 {
        let result = unlimited().seed(seed).search(&mut game).unwrap();
        assert_eq!((result.line[0], result.value), (0, Score::new(3)));
    }
}

#[test]
fn an_interruption_spoils_neither_the_position_nor_the_table() {
    let (mut game, mut engine) = (qubic_opening(), to_depth(LineEvaluator, 5).keep_table(true));
    let values = [0, 1, 2, 3].map(|depth| minimax(&mut game, &LineEvaluator, depth));
    for nodes in 1..=500 {
        engine.set_limits(Limits::new().depth(5).nodes(nodes));
        let result = engine.search(&mut game).unwrap();
        assert_eq!((game, result.nodes), (qubic_opening(), nodes));
        assert_eq!(result.value, values[result.depth as usize]);
        assert!(game.moves().any(|cell| Some(&cell) == result.best_move()));
    }
    engine.set_limits(Limits::new().depth(5));
    assert_eq!(engine.search(&mut game).unwrap().value, Score::new(24));
}

/// Take one to three matches; whoever takes the last one loses. Neither it nor its move is `Copy`,
/// it has no key and no hints, and it counts how often its moves are listed.
struct Matches {
    left: usize,
    mover: Side,
    listings: Cell<u64>,
}

impl Matches {
    fn new(left: usize, mover: Side) -> Self {
        Self { left, mover, listings: Cell::new(0) }
    }
}

impl Game for Matches {
    type Move = Vec<()>;

    fn turn(&self) -> Turn {
        if self.left == 0 { Turn::Over(Outcome::Win(self.mover)) } else { self.mover.into() }
    }
    fn moves(&self) -> impl Iterator<Item = Vec<()>> + use<> {
        self.listings.set(self.listings.get() + 1);
        (1..=self.left.min(3)).map(|taken| vec![(); taken])
    }
    fn play(&mut self, taken: &Vec<()>) {
        (self.left, self.mover) = (self.left - taken.len(), self.mover.opponent());
    }
    fn undo(&mut self, taken: &Vec<()>) {
        (self.left, self.mover) = (self.left + taken.len(), self.mover.opponent());
    }
}

impl State for Matches {
    type Move = usize;

    fn turn(&self) -> Turn {
        Game::turn(self)
    }
    fn moves(&self) -> impl Iterator<Item = usize> + use<> {
        1..=self.left.min(3)
    }
    fn after(&self, taken: &usize) -> Self {
        Self::new(self.left - taken, self.mover.opponent())
    }
}

#[test]
fn copied_states_and_moves_that_are_not_copy_score_alike() {
    for (heap, winner, taken) in [(5, Side::Min, None), (7, Side::Max, Some(2))] {
        let undone = Engine::new(NOTHING).search(&mut Matches::new(heap, Side::Max)).unwrap();
        let mut copying = Copying::new(Matches::new(heap, Side::Max));
        let copied = Engine::new(NOTHING).search(&mut copying).unwrap();
        assert_eq!((undone.value, undone.value.winner()), (copied.value, Some(winner)));
        assert!(taken.is_none_or(|taken| [undone.line[0].len(), copied.line[0]] == [taken; 2]));
    }
}

#[test]
fn moves_are_listed_once_a_node() {
    let mut game = Matches::new(30, Side::Max);
    let result = to_depth(NOTHING, 8).search(&mut game).unwrap();
    assert_eq!(game.listings.get(), result.nodes - result.leaves);

    let mut stalemate: Chess = "7k/5Q2/6K1/8/8/8/8/8 b - - 0 1".parse().unwrap();
    let result = Engine::new(Material).search(&mut stalemate).unwrap();
    assert_eq!((result.value, result.best_move()), (Score::ZERO, None));
}

#[test]
fn every_tic_tac_toe_position_gets_its_minimax_value() {
    let (mut seen, mut open) = (HashSet::new(), vec![TicTacToe::new()]);
    let mut engine = Engine::new(NOTHING).keep_table(true);
    while let Some(mut game) = open.pop() {
        if game.turn().side().is_some() && seen.insert(game) {
            assert_eq!(engine.search(&mut game).unwrap().value, minimax(&mut game, &NOTHING, 9));
            open.extend(game.moves().map(|cell| {
                let mut next = game;
                next.play(&cell);
                next
            }));
        }
    }
    assert_eq!(seen.len(), 4520);
}

#[test]
fn a_coin_that_pays_more_on_average_is_taken() {
    let mut game = two_plies(&[(Turn::Min, &[1.0]), (Turn::Chance, &[4.0, -1.0])]);
    let result = unlimited().search(&mut game).unwrap();
    assert_eq!((result.line, result.value.points()), (vec![1], Some(1.5)));
}

#[test]
fn entries_from_narrow_windows_do_not_mislead_a_full_one() {
    for entries in [1, 2, 1024] {
        let mut narrow = to_depth(LineEvaluator, 5).table_bytes(64 * entries).keep_table(true);
        assert_eq!(narrow.search(&mut qubic_opening()).unwrap().value, Score::new(24));
        let mut full = narrow.aspiration(false);
        assert_eq!(full.search(&mut qubic_opening()).unwrap().value, Score::new(24));
        assert_eq!(full.statistics().aspiration_failures, 0);
    }
}

#[test]
fn with_all_keys_equal_the_moves_are_still_legal() {
    let mut engine = unlimited();
    for seed in 0..200 {
        let mut game = Graph::random(seed, Shape::FULL).with_equal_keys();
        while game.turn().side().is_some() {
            let mv = engine.choose(&mut game).unwrap();
            game.try_play(&mv).unwrap();
        }
    }
}
