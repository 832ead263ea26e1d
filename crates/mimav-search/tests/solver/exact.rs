//! The exact solver.

use std::collections::HashSet;
use std::iter;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use mimav_games::connect_four::ConnectFour;
use mimav_games::qubic::Qubic;
use mimav_games::tic_tac_toe::TicTacToe;
use mimav_search::solver::{SolveError, Solver};
use mimav_search::{Limits, MAX_DEPTH, Stop};
use mimav_tree::{Constant, Copying, Game, GameError, Outcome, Score, Side, Turn};

use crate::games::{Bare, TOO_DEEP, after, corridor, late_position, message};
use crate::support::matches::Matches;
use crate::support::{Graph, Node, Shape, Wide, cyclic, minimax, move_values};

const NO_ESTIMATE: Constant<Score> = Constant(Score::ZERO);
/// No table, the smallest one, and a roomy one.
const TABLE_SIZES: [usize; 3] = [16, 4 << 10, 1 << 20];

/// The value of the finished position that `line` leads to.
fn value_at_end<G: Game + Clone>(game: &G, line: &[G::Move]) -> Option<Score> {
    let mut end = game.clone();
    line.iter().for_each(|mv| end.try_play(mv).unwrap());
    Some(match end.turn().outcome()? {
        Outcome::Win(side) => Score::win(side, line.len() as u32),
        Outcome::Draw => Score::ZERO,
        Outcome::Payoff(points) => Score::from_f64(points).unwrap(),
    })
}

fn assert_agrees_with_minimax<G: Game + Clone + PartialEq>(solver: &mut Solver, start: &G) {
    let game = &mut start.clone();
    let (value, moves) = (minimax(game, &NO_ESTIMATE, 99), move_values(game, &NO_ESTIMATE, 99));
    let solution = solver.solve(game).unwrap();
    assert_eq!(solution.value(), Some(value));
    assert_eq!(value_at_end(game, solution.line()), Some(value));
    assert!(moves.contains(&(solution.best_move().unwrap().clone(), value)));
    assert_eq!(solver.move_values(game).unwrap(), Some(moves));
    assert!(game == start);
}

#[test]
fn random_games_agree_with_minimax() {
    for seed in 0..400 {
        let game = Graph::random(seed, Shape { payoffs: seed % 2 == 0, ..Shape::PLAIN });
        for bytes in TABLE_SIZES {
            assert_agrees_with_minimax(&mut Solver::new().table_bytes(bytes), &game);
        }
        assert_agrees_with_minimax(&mut Solver::new(), &game.without_keys());
    }
}

#[test]
fn every_tic_tac_toe_position_agrees_with_minimax_through_one_table() {
    let (mut seen, mut waiting) = (HashSet::new(), vec![TicTacToe::new()]);
    let mut solver = Solver::new().keep_table(true);
    while let Some(game) = waiting.pop() {
        if game.turn().side().is_some() && seen.insert(game) {
            assert_agrees_with_minimax(&mut solver, &game);
            waiting.extend(game.moves().map(|cell| after(game, &cell.to_string())));
        }
    }
    assert_eq!(seen.len(), 4_520);
}

#[test]
fn games_with_cycles_agree_with_value_iteration() {
    for seed in 0..1_500 {
        let (mut game, values) = cyclic(seed, [6, 14, 60][seed as usize % 3]);
        let mut solver = Solver::new().keep_table(seed % 2 == 0);
        let solution = solver.solve(&mut game).unwrap();
        assert_eq!(solution.value(), Some(values[0]), "seed {seed}");
        assert_eq!(value_at_end(&game, solution.line()).unwrap_or_default(), values[0]);
        for mv in solution.line() {
            game.play(mv);
            assert_eq!(solver.value(&mut game).unwrap(), Some(values[game.index()]), "seed {seed}");
            assert_eq!(values[game.index()].points(), values[0].points());
        }
    }
}

#[test]
fn it_does_not_shuttle_instead_of_ending_the_game() {
    for end in [Node::over(Outcome::Win(Side::Max)), Node::payoff(5.0)] {
        let mut game = Graph::new(vec![
            Node::inner(Turn::Max, &[1, 2]),
            Node::inner(Turn::Min, &[0]),
            Node::inner(Turn::Min, &[3]),
            Node::inner(Turn::Max, &[4]),
            end,
        ]);
        let mut solver = Solver::new().keep_table(true);
        for _ in 0..3 {
            assert_eq!(solver.solve(&mut game).unwrap().line(), [1, 0, 0]);
            (0..2).for_each(|_| game.play(&0));
        }
    }
}

#[test]
fn the_hints_of_connect_four_and_qubic_change_no_value() {
    fn assert_unchanged<G: Game + Clone>(mut game: G) {
        let value = Solver::new().value(&mut Bare(game.clone())).unwrap().unwrap();
        assert!(game.known_value().contains(&value));
        let solution = Solver::new().solve(&mut game).unwrap();
        assert_eq!(solution.value(), Some(value));
        assert_eq!(value_at_end(&game, solution.line()), Some(value));
    }
    (0..200).for_each(|seed| {
        assert_unchanged(late_position(&ConnectFour::new(), 24 + seed as u32 % 10, seed));
    });
    (0..20).for_each(|seed| {
        assert_unchanged(late_position(&Qubic::new(), 51 + seed as u32 % 4, seed));
    });
}

#[test]
fn it_keeps_defending_a_lost_position() {
    let mut game: ConnectFour = "4214752647321435".parse().unwrap();
    let mut solver = Solver::new();
    assert_eq!(solver.solve(&mut game).unwrap().best_move(), Some(&6));
    for (column, value) in solver.move_values(&mut game).unwrap().unwrap() {
        assert_eq!(value, Score::win(Side::Min, if column == 6 { 20 } else { 2 }));
    }
}

#[test]
fn a_player_may_move_twice_and_the_value_belongs_to_the_move() {
    let game = |turns: [Turn; 2], payoffs: [f64; 4]| {
        let root = Node::inner(Turn::Max, &[1, 2]);
        let inner = [root, Node::inner(turns[0], &[3, 4]), Node::inner(turns[1], &[5, 6])];
        Graph::new(inner.into_iter().chain(payoffs.map(Node::payoff)).collect())
    };
    for (mut game, value) in [
        (game([Turn::Max, Turn::Min], [5.0, -3.0, 2.0, 4.0]), 5),
        (game([Turn::Min, Turn::Min], [3.0, 5.0, 3.0, -9.0]), 3),
    ] {
        let solution = Solver::new().solve(&mut game).unwrap();
        assert_eq!((solution.value(), solution.best_move()), (Some(Score::new(value)), Some(&0)));
    }
}

#[test]
fn a_copied_state_with_moves_that_own_memory_is_solved() {
    let solve = |heap| Solver::new().solve(&mut Copying::new(Matches(heap, Side::Max))).unwrap();
    assert_eq!(solve(5).value(), Some(Score::win(Side::Min, 3)));
    assert_eq!(solve(7).value(), Some(Score::win(Side::Max, 4)));
    assert_eq!(solve(7).best_move().map(Vec::len), Some(2));
}

#[test]
fn an_interrupted_search_leaves_a_legal_move_and_a_sound_table() {
    let start = late_position(&ConnectFour::new(), 18, 3);
    let (mut game, value) = (start, Solver::new().value(&mut { start }).unwrap().unwrap());
    let mut solver = Solver::new().keep_table(true).table_bytes(4 << 10);
    let mut interrupted = 0;
    for nodes in 0..500 {
        solver = solver.limits(Limits::new().nodes(nodes));
        let solution = solver.solve(&mut game).unwrap();
        assert!(game == start && solution.nodes() <= nodes && solution.range().contains(&value));
        assert!(game.moves().any(|mv| Some(&mv) == solution.best_move()));
        interrupted += u32::from(solution.value().is_none());
    }
    assert!(interrupted > 20);
    assert_eq!(solver.limits(Limits::new()).value(&mut game), Ok(Some(value)));
}

#[test]
fn the_callback_can_stop_a_long_search() {
    let (stop, reported) = (Stop::new(), Arc::new(AtomicU64::new(0)));
    let mut solver = Solver::new().limits(Limits::new().stop(&stop)).on_progress({
        let reported = Arc::clone(&reported);
        move |progress| {
            reported.store(progress.nodes, Ordering::Relaxed);
            (progress.nodes > 1_000).then(|| stop.raise());
        }
    });
    assert_eq!(solver.value(&mut ConnectFour::new()), Ok(None));
    assert!((1_001..=solver.nodes()).contains(&reported.load(Ordering::Relaxed)));
}

#[test]
fn a_finished_position_has_its_outcome_and_no_move() {
    let mut game = after(TicTacToe::new(), "1 4 2 5 3");
    let solution = Solver::new().limits(Limits::new().nodes(0)).solve(&mut game).unwrap();
    assert_eq!((solution.value(), solution.best_move()), (Some(Score::win(Side::Max, 0)), None));
    assert_eq!(Solver::new().move_values(&mut game), Ok(Some(Vec::new())));
}

#[test]
fn a_depth_limit_finds_the_wins_within_it() {
    let within = |depth| Solver::new().limits(Limits::new().depth(depth)).value(&mut corridor(50));
    assert_eq!(within(50), Ok(Some(Score::win(Side::Max, 50))));
    assert_eq!((within(49), within(0)), (Ok(None), Ok(None)));
    assert_eq!(message(within(MAX_DEPTH + 1)), TOO_DEEP);
    let longest = Solver::new().solve(&mut corridor(MAX_DEPTH as usize)).unwrap();
    assert_eq!(longest.line().len(), MAX_DEPTH as usize);
}

#[test]
fn a_line_past_the_depth_limit_hides_no_win_within_it() {
    let chain = |steps: Range<usize>, end| {
        steps.map(|next| Node::inner(Turn::Min, &[next])).chain([Node::over(end)])
    };
    let nodes = iter::once(Node::inner(Turn::Max, &[1, 62]))
        .chain(chain(2..62, Outcome::Draw))
        .chain(chain(63..102, Outcome::Win(Side::Max)));
    let value =
        Solver::new().limits(Limits::new().depth(50)).value(&mut Graph::new(nodes.collect()));
    assert_eq!(value, Ok(Some(Score::win(Side::Max, 40))));
}

#[test]
fn moves_without_end_are_refused_or_run_out_of_nodes() {
    let game = &mut Wide::new(u64::MAX);
    assert!(message(Solver::new().solve(game)).contains("than 65536 moves"));
    assert!(message(Solver::new().move_values(game)).contains("than 65536 moves"));
    assert_eq!(Solver::new().limits(Limits::new().nodes(10)).solve(game).unwrap().value(), None);
}

#[test]
fn faults_are_named_with_their_place() {
    let solve = |node| {
        let start = [Node::inner(Turn::Max, &[1]), Node::inner(Turn::Min, &[3, 2])];
        let mut game = Graph::new(start.into_iter().chain([node, Node::payoff(1.0)]).collect());
        let error = Solver::new().solve(&mut game).unwrap_err();
        assert_eq!(game.index(), 0);
        error
    };
    let chance = solve(Node::inner(Turn::Chance, &[3]));
    assert!(matches!(chance, SolveError::Chance { line, .. } if line == ["0", "1"]));
    for (node, cause) in [
        (Node::inner(Turn::Max, &[]), GameError::NoMoves),
        (Node::payoff(1e302), GameError::BadPayoff(1e302)),
    ] {
        assert_eq!(solve(node).to_string(), format!("after the moves [0 1]: {cause}"));
    }
    let error = Solver::new().table_bytes(usize::MAX).value(&mut TicTacToe::new()).unwrap_err();
    assert!(error.to_string().starts_with("table_bytes"));
}

#[test]
fn colliding_keys_never_give_an_illegal_move() {
    for seed in 0..200 {
        let mut game = Graph::random(seed, Shape::PLAIN).with_equal_keys();
        match Solver::new().solve(&mut game) {
            Ok(solution) => solution.line().iter().for_each(|mv| game.try_play(mv).unwrap()),
            Err(error) => assert!(matches!(error, SolveError::Contradiction { .. }), "{error}"),
        }
    }
}

#[test]
fn the_node_count_shows_when_the_search_changes() {
    let mut solver = Solver::new();
    solver.value(&mut "4214752647321435".parse::<ConnectFour>().unwrap()).unwrap();
    assert_eq!(solver.nodes(), 40_256);
}

#[cfg(feature = "serde")]
#[test]
fn a_solution_is_stored_in_a_fixed_format() {
    use mimav_search::solver::Solution;

    let win = r#"{"win":{"side":"max","plies":1}}"#;
    let stored =
        format!(r#"{{"version":1,"solved":true,"low":{win},"high":{win},"line":[3],"nodes":1}}"#);
    let solution = Solver::new().solve(&mut after(TicTacToe::new(), "1 4 2 5")).unwrap();
    assert_eq!(serde_json::to_string(&solution).unwrap(), stored);
    let read = |text: &str| serde_json::from_str::<Solution<u8>>(text).ok();
    assert_eq!(read(&stored), Some(solution));
    for (good, bad) in [("[3]", "[]"), (r#""version":1"#, r#""version":2"#), ("max", "min")] {
        assert_eq!(read(&stored.replacen(good, bad, 1)), None);
    }
}

/// Each search here is small only as long as the table remembers the next layer.
#[test]
fn a_game_of_many_transpositions_costs_a_few_nodes_a_move() {
    const WIDTH: usize = 10_000;
    const LAYERS: usize = 30;
    let mut rng = mimav_tree::SeededRng::new(1);
    let node = |index: usize| match index / WIDTH {
        LAYERS => Node::over(Outcome::Win(Side::Max)),
        layer => Node::inner(Turn::Min, &[(); 4].map(|()| (layer + 1) * WIDTH + rng.index(WIDTH))),
    };
    let (mut game, mut solver) =
        (Graph::new((0..(LAYERS + 1) * WIDTH).map(node).collect()), Solver::new());
    assert_eq!(solver.value(&mut game).unwrap(), Some(Score::win(Side::Max, LAYERS as u32)));
    assert!(solver.nodes() < (5 * 4 * LAYERS * WIDTH) as u64, "{}", solver.nodes());
}
