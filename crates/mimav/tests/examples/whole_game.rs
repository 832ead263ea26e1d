//! The `whole_game` example, and `play` with its tables.

use crate::run::{Run, example};

fn run(args: &str) -> Run {
    example("whole_game", &Vec::from_iter(args.split(' ')), "")
}

#[test]
fn pig_prints_its_chance() {
    let chance: f64 = run("pig --goal 10").value("win_probability").parse().unwrap();
    assert!((chance - 0.709_424_322_598_3).abs() < 1e-9);
    assert_eq!(run("pig --goal 3 --exact").value("win_probability"), "36/43");
    let over = run("pig --goal 0");
    assert_eq!(["win_probability", "best_move"].map(|key| over.value(key)), ["1", "none"]);
    run("pig --memory 1").assert_refused("raise --memory");
    run("pig --goal 70000").assert_refused("70000");
}

#[test]
fn chess_results_are_for_the_side_to_move() {
    let mated = run("chess --fen 8/8/8/8/8/2K5/1Q6/k7 b - - 0 1");
    assert_eq!(["result", "plies"].map(|key| mated.value(key)), ["loss", "0"]);
    let stalemate = run("chess --fen 8/8/8/8/8/2k5/2q5/K7 w - - 0 1");
    assert!(stalemate.value("result") == "draw" && !stalemate.stdout.contains("plies"));
    let black = run("chess --fen 8/8/8/8/8/2k5/7q/K7 b - - 0 1");
    assert_eq!(["result", "plies", "best_move"].map(|key| black.value(key)), ["win", "1", "h2b2"]);
    let forced = run("chess --fen 8/8/8/8/8/3k4/1q6/K7 w - - 0 1");
    assert_eq!(["result", "best_move"].map(|key| forced.value(key)), ["draw", "a1b2"]);
    run("chess --fen 4k3/8/8/8/8/8/8/R3K3 w Q - 0 1").assert_refused("a right to castle");
}

#[test]
fn a_saved_table_answers_and_plays_its_own_game_only() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("pig.table");
    let file = path.to_str().unwrap();
    let pig = |goal, flag| example("whole_game", &["pig", "--goal", goal, flag, file], "");
    pig("8", "--load").assert_refused("pig.table");
    assert_eq!(pig("8", "--save").stdout, pig("8", "--load").stdout);
    pig("9", "--load").assert_refused("Pig to 8");
    example("whole_game", &["tictactoe", "--load", file], "").assert_refused("another game");

    let args = ["pig", "--goal", "8", "--table", file, "--seed", "1"];
    let game = example("play", &args, format!("hint\n{}", "roll\n".repeat(99)));
    assert!(game.stdout.contains("Try roll.") && game.value("result") != "unfinished");
    example("play", &["pig", "--table", file], "").assert_refused("Pig to 100");

    let bytes = std::fs::read(&path).unwrap();
    std::fs::write(&path, &bytes[..bytes.len() / 2]).unwrap();
    pig("8", "--load").assert_refused("damaged");
}

#[test]
fn a_table_plays_without_time_to_think() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table");
    let file = path.to_str().unwrap();
    let solved = example("whole_game", &["tictactoe", "--save", file], "");
    assert_eq!(solved.value("result"), "draw");
    let args = ["tictactoe", "--table", file, "--millis", "0"];
    assert_eq!(example("play", &args, "1\n2\n4\n6\n8\n9\n3\n7\n").value("result"), "Min");
}
