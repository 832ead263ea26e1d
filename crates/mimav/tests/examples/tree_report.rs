//! The examples `tree_report` and `fragile_move`.

use crate::run::{Run, example};

fn report(tree: impl AsRef<[u8]>, options: &[&str]) -> Run {
    example("tree_report", &[&["-"], options].concat(), tree)
}

#[track_caller]
fn assert_values(run: &Run, expected: &[(&str, &str)]) {
    let found: Vec<_> = expected.iter().map(|&(key, _)| (key, run.value(key))).collect();
    assert_eq!(found, expected);
}

#[test]
fn a_small_tree_gets_every_line() {
    let run = report("max(a = 1, 1, 1)", &["--p", "0.5"]);
    let orders = [("kappa_at_least", "3"), ("kappa_at_most", "inf"), ("kappa", "3")];
    assert_values(&run, &orders);
    assert_values(&run, &[("value", "1"), ("p_correct", "7/8"), ("p_wrong", "0.125")]);
    for line in [
        "polynomial: 3p - 3p^2 + p^3",
        "useful_p: (0, 1)",
        "attack: #0 \"a\" to 0, #1 to 0, #2 to 0",
        "influential: #0 \"a\" by 0.25,",
    ] {
        assert!(run.stdout.contains(line), "{run:#?}");
    }
}

#[test]
fn the_wildcatter_is_told_to_drill_and_what_knowing_is_worth() {
    let oil = "max(wait = 0, drill = avg(0.5: -70000, 0.3: 50000, 0.2: 200000))";
    let lines = [
        "best: drill",
        "option_0: 0 wait",
        "option_1: 20000 drill",
        "risk_profile: -70000 with 1/2, 50000 with 3/10, 200000 with 1/5",
        "information_0: 35000 drill",
        "perfect_information: 35000",
    ];
    assert_eq!(report(oil, &[]).stdout.lines().take(6).collect::<Vec<_>>(), lines);
    assert_values(&report("min(2, 1)", &[]), &[("best", "option_1"), ("perfect_information", "0")]);
    assert_values(&report("avg(2, 1)", &[]), &[("best", "none")]);
}

#[test]
fn leaves_of_one_label_can_err_together() {
    let tree = "max(a = 1, a = 1)";
    assert_values(&report(tree, &[]), &[("kappa", "2"), ("p_correct", "99/100")]);
    assert_values(&report(tree, &["--shared"]), &[("kappa", "1"), ("p_correct", "9/10")]);
}

#[test]
fn the_range_holds_the_leaves_unless_it_is_stated() {
    assert_values(&report("avg(1/2, 1/2)", &[]), &[("range", "0..1"), ("p_correct", "163/200")]);
    assert_values(&report("min(3, 3)", &[]), &[("range", "0..3"), ("kappa_at_most", "inf")]);
    let stated = report("min(3, 3)", &["--range", "-1/2", "4"]);
    assert_values(&stated, &[("range", "-1/2..4"), ("kappa_at_most", "2")]);
    report("min(3, 3)", &["--range", "0", "1"]).assert_refused("outside the range 0 to 1");
}

#[test]
fn a_gambit_file_ranges_over_its_own_payoffs() {
    let game = |last: &str| {
        let head = r#"EFG 2 R "" { "A" "B" } p "" 1 1 "" { "l" "r" } 0 t "" 1 "" { 5/2, 1/2 }"#;
        report(format!("\u{feff}{head}\r\nt \"\" 2 \"\" {{ {last} }}"), &[])
    };
    assert_values(&game("2, 1"), &[("value", "5/2"), ("range", "2..5/2"), ("p_correct", "91/100")]);
    assert_values(&game("5/2, 1/2"), &[("kappa", "inf"), ("p_correct", "1"), ("attack", "none")]);
    game("2, 2").assert_refused("constant-sum");
}

#[test]
fn bad_requests_fail_in_one_line() {
    report("max(1,", &[]).assert_refused("line 1");
    report("1", &["--p", "1.5"]).assert_refused("between 0 and 1");
    example("tree_report", &["no-such-file"], "").assert_refused("no-such-file");
}

#[test]
fn a_tree_printed_from_floats_is_read_exactly() {
    let run = report("avg(0.3333333333333333: 1, 0.6666666666666666: 0)", &[]);
    assert_values(&run, &[("value", "1/3")]);
}

#[test]
fn a_value_that_is_too_long_gets_advice_that_can_be_followed() {
    let toss = format!("avg(0.{}: 0, 1e-4000: ", "9".repeat(4_000));
    report(format!("{}1{}", toss.repeat(10), ")".repeat(10)), &[])
        .assert_refused("rounder numbers");
}

#[test]
fn a_tiny_break_even_rate_keeps_its_digits() {
    // Each of n pairs fails with probability ε², so search helps up to about ε = 1/n.
    let run = report(format!("min({})", "max(1, 1),".repeat(20_000)), &[]);
    assert!(run.stdout.contains("useful_p: (1 - 5.0001"), "{run:#?}");
}

#[test]
fn the_drawing_is_written() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("tree.dot");
    assert_eq!(report("max(1, 0)", &["--dot", file.to_str().unwrap()]).value("kappa"), "1");
    assert!(std::fs::read_to_string(file).unwrap().starts_with("digraph"));
}

#[test]
fn a_deep_path_is_as_good_as_its_leaf() {
    let path = format!("{}1{}", "max(avg(".repeat(50_000), "))".repeat(50_000));
    assert_values(&report(path, &[]), &[("p_correct", "9/10"), ("polynomial", "p")]);
}

#[test]
fn cheaper_lines_print_when_the_support_explodes() {
    let leaves: Vec<_> = (2..26).map(|k| format!("1/{k}")).collect();
    let run = report(format!("avg({})", leaves.join(", ")), &[]);
    assert_values(&run, &[("kappa", "1"), ("p_correct", "skipped")]);
    assert!(run.stdout.contains("values of an AVG node"), "{run:#?}");
    // Errors hardly ever cancel, so the value is wrong about when any leaf is.
    let (lower, upper) = run.value("p_wrong").split_once("..").unwrap();
    let any_wrong = 1.0 - 0.9_f64.powi(24);
    assert!(
        [lower, upper].iter().all(|end| (end.parse::<f64>().unwrap() - any_wrong).abs() < 1e-3)
    );
}

#[test]
fn a_winning_move_is_safe_from_all_but_a_false_win() {
    let run = example("fragile_move", &["111 221 112 232 113 343", "--depth", "1"], "");
    assert_values(&run, &[("best_move", "114"), ("value_kappa", "inf"), ("value_stability", "1")]);
    assert_values(&run, &[("move_kappa", "1"), ("leaves", "58")]);
    // Each of 57 other moves ties with the win with probability r, and ties are split evenly.
    let r: f64 = 0.001 / 2.0;
    let expected = (1.0 - (1.0 - r).powi(58)) / (58.0 * r);
    assert!((run.value("move_stability").parse::<f64>().unwrap() - expected).abs() < 1e-12);
}

#[test]
fn fragile_move_has_a_default_position_and_refuses_bad_ones() {
    assert_eq!(example("fragile_move", &[], "").value("leaves"), "3080");
    example("fragile_move", &["111", "111"], "").assert_refused("111");
    example("fragile_move", &["111 221 112 232 113 343 114"], "").assert_refused("over");
}

#[test]
fn fragile_move_takes_any_game_a_named_move_and_a_margin() {
    let run = |line: &str| example("fragile_move", &line.split(' ').collect::<Vec<_>>(), "");
    assert_eq!(run("connect4 44675344141126 --depth 3").value("move_kappa"), "26");
    let worse = run("pig roll 6 --move hold");
    assert_values(&worse, &[("best_move", "roll"), ("move", "hold"), ("move_kappa", "0")]);
    assert_ne!(run("pig roll 6 --move hold --margin 5").value("move_kappa"), "0");
    let searched = run("kalah 1 --quiescence 2");
    assert_eq!(searched.value("move"), searched.value("best_move"));
    let attack = searched.stdout.lines().find(|line| line.starts_with("attack")).unwrap();
    assert_eq!((attack.split(' ').count() - 1).to_string(), searched.value("move_kappa"));
    run("pig roll").assert_refused("chance is to move");
}
