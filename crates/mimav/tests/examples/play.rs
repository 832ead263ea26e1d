//! The `play` example.

use crate::run::{Run, example};

/// Tic-tac-toe, with time enough for the engine to solve every position.
fn tic_tac_toe(input: &[u8]) -> Run {
    example("play", &["tictactoe", "--millis", "60000", "--seed", "1"], input)
}

#[test]
fn the_engine_punishes_a_careless_player() {
    let run = tic_tac_toe(b"1\n2\n4\n6\n8\n9\n3\n7\n");
    assert_eq!(run.value("result"), "Min");
    assert!(run.stdout.contains("Min plays 5.\n\nX 2 3\n4 O 6\n7 8 9\n"), "{run:#?}");
}

#[test]
fn a_mistyped_move_asks_again() {
    let run = tic_tac_toe(b"ten\n\xff\n\n1\r\n1\nquit\n2\n");
    assert_eq!(run.value("result"), "unfinished");
    assert_eq!(run.stdout.matches("is not a legal move").count(), 3);
    assert_eq!(run.stdout.matches("Max plays").count(), 1);
}

#[test]
fn a_dropped_digit_plays_no_other_cell() {
    let run = example("play", &["Qubic", "--millis", "0", "--seed", "1"], "11\n");
    assert!(run.stdout.contains("`11` is not a legal move"), "{run:#?}");
}

#[test]
fn a_hint_is_the_best_move_and_undo_takes_back_a_round() {
    let run = tic_tac_toe(b"undo\n1\n2\nHINT\nundo\nmoves\n");
    for text in ["There is nothing to undo.", "Try 7.", "You can play 2 3 4 6 7 8 9."] {
        assert!(run.stdout.contains(text), "{text}: {run:#?}");
    }
}

#[test]
fn every_game_can_be_played_and_ends_with_the_input() {
    for (game, mv) in [("qubic", "112"), ("connect4", "4"), ("kalah", "1"), ("pig", "roll")] {
        let run = example("play", &[game, "--second", "--millis", "0", "--seed", "1"], mv);
        assert_eq!(run.value("result"), "unfinished");
        assert!(run.stdout.contains(&format!("Min plays {mv}.")), "{run:#?}");
    }
}

#[test]
fn an_unknown_game_is_refused() {
    example("play", &["go"], "").assert_refused("connect4");
}
