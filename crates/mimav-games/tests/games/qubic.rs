//! Qubic's rules, evaluator, symmetries and notation.

use std::collections::{HashMap, HashSet};

use mimav_games::qubic::{LINES, LineEvaluator, Qubic, Symmetry};
use mimav_tree::{Evaluator, Game, GameError, Outcome, Score, SeededRng, Side, Turn, check_game};

fn after(cells: &[u8]) -> Qubic {
    let mut game = Qubic::new();
    cells.iter().for_each(|cell| game.try_play(cell).unwrap());
    game
}

fn perft(mut game: Qubic, depth: u32) -> u64 {
    mimav_tree::perft(&mut game, depth).unwrap()
}

/// The lines on which `side` has `stones` stones and the other side none.
fn open_lines(game: &Qubic, side: Side, stones: u32) -> i32 {
    let open = LINES.iter().filter(|&line| line & game.stones(side.opponent()) == 0);
    open.filter(|&line| (line & game.stones(side)).count_ones() == stones).count() as i32
}

#[test]
fn passes_the_conformance_kit() {
    check_game(&mut Qubic::new(), 1).unwrap();
}

#[test]
fn perft_matches_the_known_counts() {
    let counts = [1, 2, 3].map(|depth| perft(Qubic::new(), depth));
    assert_eq!(counts, [64, 4032, 249_984]);
}

#[test]
fn play_ends_at_a_win() {
    // Max wins at once on one cell of 58; Min then replies only to the other 57.
    assert_eq!(perft(after(&[0, 16, 1, 17, 2, 40]), 2), 57 * 57);
    assert_eq!(after(&[0, 16, 1, 17, 2, 40, 3]).turn(), Turn::Over(Outcome::Win(Side::Max)));
}

#[test]
fn symmetry_classes_give_perft_to_five_plies() {
    let mut classes = HashMap::from([(Qubic::new(), 1u64)]);
    for expected in [2, 35, 757] {
        let mut next = HashMap::new();
        for (game, paths) in classes {
            for child in crate::children(&game) {
                *next.entry(child.canonical()).or_default() += paths;
            }
        }
        assert_eq!(next.len(), expected);
        classes = next;
    }
    let paths = |depth| classes.iter().map(|(&game, paths)| paths * perft(game, depth)).sum();
    assert_eq!([1, 2].map::<_, u64>(paths), [15_249_024, 914_941_440]);
}

#[test]
fn the_symmetries_are_distinct_and_keep_the_lines() {
    let lines = HashSet::from(LINES);
    assert_eq!(lines.len(), 76);
    let images = |symmetry: Symmetry| (0..64).map(|cell| symmetry.cell(cell)).collect::<Vec<_>>();
    assert_eq!(Symmetry::all().map(images).collect::<HashSet<_>>().len(), 192);
    assert_eq!(images(Symmetry::default()), (0..64).collect::<Vec<_>>());
    for symmetry in Symmetry::all() {
        assert_eq!(HashSet::from(LINES.map(|line| symmetry.cells(line))), lines);
    }
}

#[test]
fn the_running_counts_match_a_recount_even_past_a_win() {
    for seed in 0..40 {
        let mut order: Vec<u8> = (0..64).collect();
        SeededRng::new(seed).shuffle(&mut order);
        let mut game = Qubic::new();
        for cell in &order {
            let (before, mover) = (game, game.mover());
            game.play(cell);
            let lead = |stones| {
                open_lines(&game, Side::Max, stones) - open_lines(&game, Side::Min, stones)
            };
            assert_eq!(game.line_score(), lead(1) + 5 * lead(2) + 50 * lead(3));
            assert_eq!(game.complete_lines(mover) as i32, open_lines(&game, mover, 4));
            assert_eq!(game.is_threatened(), open_lines(&game, mover, 3) > 0);
            let foreseen = game.turn().side().map(|_| Score::new(game.line_score()));
            assert_eq!(LineEvaluator.evaluate_after(&before, cell), foreseen);
        }
        order.iter().rev().for_each(|cell| game.undo(cell));
        assert_eq!(game, Qubic::new());
    }
}

#[test]
fn a_win_comes_before_a_block_and_a_block_before_the_rest() {
    let game = after(&[0, 16, 1, 17, 2, 18]);
    let mut cells: Vec<_> = game.moves().collect();
    cells.sort_by_key(|cell| -game.priority(cell));
    assert_eq!(cells[..2], [3, 19]);
    assert!(game.is_tactical(&3) && !game.is_tactical(&63));
}

#[test]
fn a_move_is_a_name_or_an_index() {
    let game = after(&[0]);
    assert_eq!(game.format_move(&27), "234");
    for (text, cell) in [("234", 27), (" 27 ", 27), ("444", 63), ("5", 5)] {
        assert_eq!(game.parse_move(text), Ok(cell));
    }
    for text in ["111", "0", "64", "115", "027", "+5", "", "é"] {
        assert_eq!(game.parse_move(text), Err(GameError::IllegalMove { text: text.to_owned() }));
    }
}

#[test]
fn the_board_is_drawn_layer_by_layer() {
    let board = after(&[0, 17]).to_string();
    let first = " X  112 113 114 | 211  O  213 214 | 311 312 313 314 | 411 412 413 414";
    assert_eq!((board.lines().next(), board.lines().count()), (Some(first), 4));
}

#[test]
fn the_canonical_position_is_the_least_image() {
    let stones = |game: &Qubic| [Side::Max, Side::Min].map(|side| game.stones(side));
    for seed in 0..20 {
        let (mut game, mut rng) = (Qubic::new(), SeededRng::new(seed));
        while let Some(cell) = rng.choose(&Vec::from_iter(game.moves())).copied() {
            let images = Symmetry::all().map(|symmetry| stones(&game.transformed(symmetry)));
            assert_eq!(Some(stones(&game.canonical())), images.min());
            game.play(&cell);
        }
    }
}
