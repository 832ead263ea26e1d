//! Games that are large enough for threads, long lines and a growing hash table.

use mimav_games::pig::Pig;
use mimav_search::whole_game::WholeGame;
use mimav_tree::{Outcome, SeededRng, Side, Turn, Value};

use super::{Numbers, won};

/// Positions 2n and 2n + 1 are images of each other, and list their moves in opposite orders.
fn mirrored<const KINDS: u64>() -> Numbers {
    let turn = |at: u64| match SeededRng::derive(at / 2, 9) % (8 * KINDS) {
        kind @ ..2 => Turn::Over(Outcome::Payoff(kind as f64 - 0.3 + (at / 2 % 7) as f64)),
        kind => [Turn::Max, Turn::Min, Turn::Chance][(kind % KINDS) as usize],
    };
    let moves = |at: u64| {
        let order = if at.is_multiple_of(2) { [0, 1, 2] } else { [2, 1, 0] };
        order.map(|mv| (SeededRng::derive(at / 2, mv) % 60_000) ^ (at % 2)).into()
    };
    Numbers { key: |at| (at & !1).into(), ..Numbers::new(turn, moves) }
}

#[test]
fn threads_change_no_bit_of_the_table() {
    let pig = |threads| WholeGame::new().threads(threads).solve(&mut Pig::with_goal(30)).unwrap();
    assert_eq!(pig(1), pig(3));
    for game in [mirrored::<2>(), mirrored::<3>()] {
        let starts = || (0..9).map(|at| game.at(at));
        let solve = |threads| WholeGame::new().threads(threads).solve_from(starts()).unwrap();
        let table = solve(1);
        assert!(table.positions() > 20_000 && table == solve(2) && table == solve(7));
        assert!(table.bytes().max(table.to_bytes().len()) <= 16 * table.positions());

        for at in (0..2_000).step_by(2).filter(|&at| table.value(&game.at(at)).is_some()) {
            let [mut moves, images] =
                [at, at + 1].map(|at| table.best_moves(&mut game.at(at)).unwrap());
            moves.reverse();
            assert!(moves.iter().map(|mv| mv ^ 1).eq(images));
        }
    }
}

#[test]
fn a_large_game_whose_moves_lead_anywhere_has_one_table_on_any_number_of_threads() {
    let turn = |at: u64| match SeededRng::derive(at, 9) % 8 {
        0 => Turn::Over(Outcome::Payoff((at % 7) as f64 - 3.0)),
        _ => [Turn::Max, Turn::Min, Turn::Chance][at as usize % 3],
    };
    let moves = |at| -> Vec<u64> {
        [0, 1, 2, 3].map(|mv| SeededRng::derive(at, mv) % 200_000 * 3 + (at + 1) % 3).into()
    };
    let game = Numbers::new(turn, moves);
    let solve = |threads| WholeGame::new().threads(threads).solve(&mut game.at(0)).unwrap();
    let table = solve(1);
    assert!(table.positions() > 1 << 19 && table == solve(2));
    let value = |at| table.value(&game.at(at)).map(|value| value.as_f64());
    for at in (0..3_000).step_by(3).filter(|&at| turn(at) == Turn::Max && value(at).is_some()) {
        let best = moves(at).into_iter().flat_map(value).fold(f64::MIN, f64::max);
        assert!((value(at).unwrap() - best).abs() < 1e-6);
    }
}

#[test]
fn a_long_line_needs_no_stack() {
    let turn = |at| if at < 200_000 { Turn::Min } else { won(Side::Min) };
    let solve = move || {
        let mut game = Numbers::new(turn, |at| vec![at / 2, at + 1]).at(0);
        WholeGame::new().solve(&mut game).unwrap().distance(&game)
    };
    let thread = std::thread::Builder::new().stack_size(1 << 17).spawn(solve).unwrap();
    assert_eq!(thread.join().unwrap(), Some(200_000));
}
