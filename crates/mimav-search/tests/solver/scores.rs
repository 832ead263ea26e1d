//! The solver on games with scores, within windows, and with threads.

use mimav_games::connect_four::ConnectFour;
use mimav_games::kalah::Kalah;
use mimav_games::othello::Othello;
use mimav_search::Limits;
use mimav_search::solver::Solver;
use mimav_tree::{Constant, Game, Score, SeededRng, Side};

use crate::games::{Bare, late_position, message};
use crate::support::{Graph, Shape, cyclic, minimax};

fn kalah(pits: u32, seeds: u32, empty_capture: bool) -> Kalah {
    Kalah::with_size(pits, seeds).unwrap().margin(true).empty_capture(empty_capture)
}

/// Solves with several threads and sizes of table, and follows each line to its end.
fn assert_solved<G: Game<Move = u8> + Clone + Send>(game: &G, value: Score) {
    for (threads, bytes) in [(1, 0), (1, 1 << 22), (2, 1 << 22), (3, 0)] {
        let (mut solver, mut game) =
            (Solver::new().threads(threads).table_bytes(bytes), game.clone());
        let solution = solver.solve(&mut game).unwrap();
        assert_eq!(solution.value(), Some(value), "{threads} threads, {bytes} bytes");
        solution.line().iter().for_each(|mv| game.try_play(mv).unwrap());
        let end = minimax(&mut game, &Constant(Score::ZERO), 0);
        assert_eq!(end.later(solution.line().len() as u32), value);
    }
}

#[test]
fn othello_agrees_with_minimax() {
    for seed in 0..24 {
        let mut game = late_position(&Othello::new(), 51 + seed as u32 % 4, seed);
        let value = minimax(&mut game, &Constant(Score::ZERO), 99);
        assert_solved(&game, value);
    }
}

#[test]
fn hints_and_threads_change_no_value() {
    fn assert_unchanged<G: Game<Move = u8> + Clone + Send>(game: &G) {
        assert_solved(game, Solver::new().value(&mut Bare(game.clone())).unwrap().unwrap());
    }
    for seed in 0..6 {
        assert_unchanged(&late_position(&Othello::new(), 48, seed));
        assert_unchanged(&late_position(&ConnectFour::new(), 20, seed));
        assert_unchanged(&late_position(&kalah(4, 3, seed % 2 == 0), 5, seed));
    }
}

#[test]
fn kalah_has_its_known_margins_through_one_table() {
    let mut solver = Solver::new().keep_table(true);
    let boards = [(3, 3, [2, 2]), (4, 2, [6, 6]), (6, 1, [2, 2]), (4, 3, [6, 8]), (5, 2, [2, 0])];
    for (pits, seeds, margins) in boards.into_iter().chain([(6, 2, [6, 10])]) {
        let mut solve = |rule| solver.value(&mut kalah(pits, seeds, rule)).unwrap();
        assert_eq!([solve(false), solve(true)], margins.map(|margin| Some(Score::new(margin))));
    }
}

#[test]
fn a_window_gives_the_value_or_its_nearer_end() {
    let mut rng = SeededRng::new(1);
    let mut draw = || match rng.below(4) {
        0 => Score::win([Side::Max, Side::Min][rng.index(2)], rng.below(8) as u32),
        _ => Score::new(rng.below(21) as i32 - 10),
    };
    for seed in 0..600 {
        let (mut game, value) = if seed % 3 == 0 {
            let (game, values) = cyclic(seed, 14);
            (game, values[0])
        } else {
            let mut game = Graph::random(seed, Shape { payoffs: true, ..Shape::PLAIN });
            let value = minimax(&mut game, &Constant(Score::ZERO), 99);
            (game, value)
        };
        let (mut solver, ends) = (Solver::new().keep_table(true), [draw(), draw()]);
        let (low, high) = (ends[0].min(ends[1]), ends[0].max(ends[1]));
        assert_eq!(solver.value_within(&mut game, low..=high), Ok(Some(value.clamp(low, high))));
        for threshold in [low, value, value.next_up()] {
            assert_eq!(solver.is_at_least(&mut game, threshold), Ok(Some(value >= threshold)));
        }
    }
}

#[test]
fn a_narrower_question_costs_less() {
    let (mut solver, game) = (Solver::new(), &mut kalah(6, 2, true));
    solver.value(game).unwrap();
    let whole = solver.nodes();
    solver.value_within(game, Score::new(-2)..=Score::new(2)).unwrap();
    assert!(solver.nodes() < whole / 2, "{} of {whole}", solver.nodes());
    let empty = solver.value_within(game, Score::new(1)..=Score::ZERO);
    assert!(message(empty).starts_with("the window"));
}

#[test]
fn threads_keep_within_the_node_limit_and_need_keys() {
    let mut solver = Solver::new().threads(3).limits(Limits::new().nodes(50_000));
    assert_eq!(solver.value(&mut kalah(6, 4, false)), Ok(None));
    assert!((10_000..=50_000).contains(&solver.nodes()), "{}", solver.nodes());
    let keyless = solver.value(&mut Graph::random(1, Shape::PLAIN).without_keys());
    assert!(message(keyless).contains("without keys"));
}
