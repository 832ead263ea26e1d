//! The `uci` example.

use crate::run::example;

/// The moves that the engine gives in answer to these lines, and all that it prints.
fn talk(lines: &str) -> (Vec<String>, String) {
    let run = example("uci", &[], lines);
    assert_eq!((run.status, &*run.stderr), (Some(0), ""));
    let moves = run.stdout.lines().filter_map(|line| line.strip_prefix("bestmove "));
    (moves.map(str::to_owned).collect(), run.stdout.clone())
}

#[test]
fn it_finds_a_mate_under_each_kind_of_limit() {
    let limits =
        ["depth 3", "nodes 5000", "mate 1", "movetime 60000", "wtime 600000 btime 1 movestogo 2"];
    let goes = limits.map(|limit| format!("go {limit}\r\n")).concat();
    let (moves, all) =
        talk(&format!("uci\nisready\nposition fen 6k1/5ppp/8/8/8/8/8/R3K3 w Q - 0 1\n{goes}"));
    assert_eq!(moves, ["a1a8"; 5]);
    assert!(all.contains("uciok\nreadyok\n") && all.contains("score mate 1 "), "{all}");
}

#[test]
fn it_can_be_stopped_again_and_again() {
    let (moves, _) =
        talk("go infinite\nstop\nposition startpos moves e2e4\ngo\nstop\ngo depth 2\n");
    assert_eq!(moves.len(), 3);
    assert!(moves[1..].iter().all(|mv| mv.contains(['7', '8'])), "{moves:?}");
}

#[test]
fn it_plays_on_after_a_draw_that_nobody_claimed_and_survives_bad_lines() {
    let shuffle = "g1f3 g8f6 f3g1 f6g8 ".repeat(3);
    let (moves, all) = talk(&format!(
        "position startpos moves {shuffle}\ngo depth 1\nnonsense\nposition startpos moves e2e5\ngo depth 1\n"
    ));
    assert!(moves[0] != "0000" && moves[1] == "0000", "{moves:?}");
    assert!(all.contains("`e2e5` is not a legal move"), "{all}");
}
