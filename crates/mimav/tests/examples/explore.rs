//! The `explore` example.

use crate::run::{Run, example};

fn explore(args: &str) -> Run {
    example("explore", &args.split(' ').collect::<Vec<_>>(), "")
}

#[test]
fn prints_exact_gains_and_the_best_level() {
    let run = explore("8 2");
    let values = ["gain_1", "gain_2", "gain_3", "best_level"].map(|key| run.value(key));
    assert_eq!(values, ["3/28", "5/28", "3/14", "3"]);
    assert!(!run.stdout.contains("gain_4") && !run.stdout.contains("optimum"));
    assert_eq!(explore("2 0").value("gain_1"), "0");
    assert_eq!(explore("1099511627776 1").value("gain_40"), "1/1099511627776");
}

#[test]
fn solves_for_a_budget() {
    for (args, optimum) in [
        ("8 2 --budget 0", "1/4"),
        ("8 2 --budget 2", "11/14"),
        ("8 2 --budget 2 --leaves-only", "9/14"),
        ("8 2 --budget 1000000", "1"),
    ] {
        let run = explore(args);
        assert_eq!([run.value("optimum"), run.value("meta_player_score")], [optimum; 2]);
    }
}

#[test]
fn refuses_bad_input_by_name() {
    explore("12 2").assert_refused("12, is not a positive power of 2");
    explore("8 9").assert_refused("more ones (9) than leaves (8)");
    explore("8 -1").assert_refused("-1");
    explore("8 2 --leaves-only").assert_refused("--budget");
    explore("8 2 --budget 2 --work-limit 100").assert_refused("--work-limit raises it");
    explore("1099511627776 549755813888").assert_refused("too large");
}
