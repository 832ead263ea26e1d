//! The `solve` example.

use crate::run::example;

#[test]
fn it_gives_the_result_for_the_side_to_move() {
    for (args, result, best) in [
        (&["tictactoe", "1", "5", "2"][..], "draw", "3"),
        (&["tictactoe", "1425"], "win", "3"),
        (&["tictactoe", "1,4, 2 5", "3"], "loss", "none"),
        (&["tictactoe", "123546879"], "draw", "none"),
        (&["connect4", "4214752647321435"], "loss", "6"),
        (&["Connect4", "1 2 1 2", "1", "2"], "win", "1"),
        (&["qubic", "0 21 1 22 2 23"], "win", "114"),
    ] {
        let run = example("solve", args, "");
        assert_eq!(run.value("best_move"), best, "{args:?}");
        assert_eq!(run.value("result"), result, "{args:?}");
        assert!(run.value("nodes").parse::<u64>().is_ok());
        assert!(run.value("seconds").parse::<f64>().is_ok());
    }
}

#[test]
fn an_early_qubic_position_is_left_to_proof_search() {
    let run = example("solve", &["qubic", "111112", "222123"], "");
    assert_eq!(run.value("result"), "win");
    assert!(run.stdout.contains("expansions"));
}

#[test]
fn it_scores_lines_however_they_were_saved() {
    let text = "\u{feff}4214752647321435 -4\r\n\r\n  4455\tnote\r\"1212121\",x\n445566";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for input in [text.as_bytes(), &utf16, &[text.as_bytes(), b" caf\xe9\n\n"].concat()] {
        let run = example("solve", &["connect4", "-"], input);
        assert_eq!(run.stdout, "4214752647321435 -4\n4455 18\n1212121 -18\n445566 18\n", "{run:?}");
        assert_eq!(run.status, Some(0));
    }
}

#[test]
fn it_gives_the_margins_of_kalah() {
    for (rest, margin) in [(&[][..], "6"), (&["--empty-capture", "--threads", "2"], "8")] {
        let args = [&["kalah", "--pits", "4", "--seeds", "3"], rest].concat();
        assert_eq!(example("solve", &args, "").value("margin"), margin);
    }
}

#[test]
fn it_scores_othello_for_the_side_to_move() {
    // X takes the only disc of O, who must first pass. The empty squares go to the winner.
    let board = format!("XO{}", "-".repeat(62));
    let input = format!("% a title\n{board} X; C1:+64;\r\n\n{} o\n", board.to_lowercase());
    let run = example("solve", &["othello", "-"], input);
    assert_eq!(run.stdout, format!("{board} X 64\n{board} O -64\n"), "{run:?}");
    example("solve", &["othello", "-"], &board[1..]).assert_refused("line 1: the board has 63");
}

#[test]
fn it_refuses_what_it_cannot_answer() {
    for (args, cause) in [
        (&["go"][..], "go"),
        (&["tictactoe", "55"], "move 2: `5` is not a legal move"),
        (&["qubic", "111", "22"], "move 2: `22` mixes"),
        (&["connect4", "12121213"], "after the end"),
        (&["qubic", "555"], "`555` is not a legal move"),
        (&["qubic", "-"], "only connect4"),
        (&["qubic", "--pits", "3"], "are for kalah"),
        (&["kalah", "--threads", "0"], "the number of threads"),
        (&["othello", "f5d6", "pass"], "move 3: `pass` is not a legal move"),
        (&["qubic", "--seconds", "0"], "undecided"),
        (&["connect4", "--seconds", "0"], "undecided"),
        (&["connect4", "--seconds", "nan"], "--seconds"),
    ] {
        example("solve", args, "").assert_refused(cause);
    }
    example("solve", &["connect4", "-"], "4455\n\n48\n").assert_refused("line 3: move 2: `8`");
}
