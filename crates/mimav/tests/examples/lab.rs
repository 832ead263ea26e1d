//! The `depth_study` and `tournament` examples.

use crate::run::{Run, example};

fn run(name: &str, line: &str) -> Run {
    example(name, &line.split(' ').collect::<Vec<_>>(), "")
}

fn number(run: &Run, key: &str) -> f64 {
    run.value(key).parse().unwrap()
}

#[test]
fn a_depth_study_gives_the_known_figures() {
    let figures: [(&str, &[f64]); 3] = [
        ("p-game", &[0.7306, 0.7255, 0.7299, 0.7280, 0.7415, 0.6983, 1.0, 1.0]),
        ("n-game", &[0.923, 0.940, 0.956, 0.966, 0.979, 0.984, 1.0, 1.0]),
        ("g-game", &[0.5, 0.5, 0.5, 0.5, 0.5625, 0.75, 1.0, 1.0]),
    ];
    for (family, qualities) in figures {
        let study = run("depth_study", &format!("{family} --height 8 --trials 5000"));
        for (depth, expected) in (1..).zip(qualities) {
            let found = number(&study, &format!("depth_{depth}"));
            assert!((found - expected).abs() < 0.02, "{family}, depth {depth}: {found}");
        }
        assert_eq!(study.value("verdict") == "pathological", family == "p-game");
    }
}

#[test]
fn a_depth_study_follows_its_seed() {
    let output = |seed| {
        run("depth_study", &format!("p-game --height 4 --branching 3 --trials 200 --seed {seed}"))
            .stdout
    };
    assert_eq!(output(1), output(1));
    assert_ne!(output(1), output(2));
}

#[test]
fn a_depth_study_refuses_what_it_cannot_do() {
    for (line, cause) in [
        ("q-game --height 4", "q-game"),
        ("p-game --height 0", "height is 0"),
        ("p-game --height 60", "limit"),
        ("n-game --height 4 --branching 1", "branching factor is 1"),
        ("g-game --height 4 --branching 3", "G-game"),
        ("p-game --height 4 --trials 0", "--trials"),
    ] {
        run("depth_study", line).assert_refused(cause);
    }
}

#[test]
fn in_every_game_the_engine_beats_the_random_player() {
    for game in ["tictactoe", "qubic", "connect4", "kalah", "pig"] {
        let result = run("tournament", &format!("{game} --depths 3 --nodes 200 --pairs 12"));
        assert_eq!((result.value("games"), result.value("forfeits")), ("72", "0"));
        assert!(number(&result, "elo_nodes_200") > number(&result, "elo_random"), "{result:#?}");
        assert!(result.stdout.contains("player     random  depth_3  nodes_200  points"));
    }
}

#[test]
fn a_tournament_saves_its_table_and_refuses_bad_fields() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table.csv");
    let args = ["tictactoe", "--millis", "1", "--pairs", "1", "--csv", path.to_str().unwrap()];
    assert_eq!(example("tournament", &args, "").value("games"), "20");
    assert_eq!(std::fs::read_to_string(path).unwrap().lines().count(), 6);
    for (line, cause) in [("go", "go"), ("pig --depths 2,2", "twice"), ("pig --pairs 0", "--pairs")]
    {
        run("tournament", line).assert_refused(cause);
    }
}
