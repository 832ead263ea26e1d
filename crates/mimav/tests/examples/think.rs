//! The `think` example.

use crate::run::example;

#[test]
fn it_reports_the_move_its_confidence_and_its_rivals() {
    let run = example("think", &["connect4", "4453", "--evaluations", "200"], "");
    assert_eq!((run.value("evaluations"), run.value("exact")), ("200", "false"));
    assert!((0.0..1.0).contains(&run.value("confidence").parse().unwrap()));
    assert_ne!(run.value("best_move"), run.value("rivals"));
    run.value(&format!("rival_{}", run.value("rivals"))).parse::<f64>().unwrap();

    let run = example("think", &["tictactoe", "1", "2", "5"], "");
    assert_eq!((run.value("best_move"), run.value("confidence")), ("9", "1"));
    let stake = "roll 6 ".repeat(8);
    assert_eq!(example("think", &["pig", &stake], "").value("best_move"), "hold");
}

#[test]
fn it_answers_a_position_a_line() {
    let run = example("think", &["connect4", "-", "--evaluations", "50"], "41414 -3\r\n\n44\n");
    let lines: Vec<Vec<_>> = run.stdout.lines().map(|line| line.split(' ').collect()).collect();
    assert_eq!(lines[0], ["41414", "4", "1", "0"]);
    assert_eq!((lines.len(), lines[1][0], lines[1][3]), (2, "44", "50"));
}

#[test]
fn it_refuses_positions_without_a_choice() {
    example("think", &["connect4", "4141414"], "").assert_refused("the game is over");
    example("think", &["pig", "roll"], "").assert_refused("chance moves next");
    example("think", &["connect4", "-"], "44\n48\n").assert_refused("line 2");
}
