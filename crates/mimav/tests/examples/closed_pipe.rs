//! Every example ends quietly when the reader of its output has left, as in `example | head`.

use crate::run::example_into;

#[test]
fn no_example_minds_a_closed_pipe() {
    let folder = tempfile::tempdir().unwrap();
    let chain = folder.path().join("chain.txt");
    std::fs::write(&chain, crate::fuel_policy::WALK).unwrap();
    let runs: [(&str, &[&str], &str); _] = [
        ("depth_study", &["p-game", "--height", "4", "--trials", "20"], ""),
        ("explore", &["8", "2"], ""),
        ("explore", &["--help"], ""),
        ("fragile_move", &["--depth", "1"], ""),
        ("fuel_policy", &[chain.to_str().unwrap(), "--fuel", "1"], ""),
        ("own_game", &[], ""),
        ("play", &["tictactoe", "--millis", "0"], "5\n"),
        ("solve", &["tictactoe"], ""),
        ("solve", &["connect4", "-"], "4455\n"),
        ("think", &["kalah", "--evaluations", "9"], ""),
        ("think", &["connect4", "-"], "4455\n"),
        ("tournament", &["tictactoe", "--depths", "1", "--nodes", "20", "--pairs", "1"], ""),
        ("tree_report", &["-"], "max(0, 1)"),
        ("whole_game", &["pig", "--goal", "2"], ""),
    ];
    for (name, args, input) in runs {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = example_into(writer.into(), name, args, input);
        assert_eq!((run.status, &*run.stderr), (Some(0), ""), "{name} {args:?}");
    }
}
