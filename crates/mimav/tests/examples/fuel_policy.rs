//! The example `fuel_policy`.

use crate::run::{Run, example};

pub(crate) const WALK: &str = "2 1 1/2\n2 3 1/2\n1 0 .5\n1 2 .5\n3 2 .5\n3 4 .5\n0 0\n4 1\n";
const TRA: &str = "4 4\n1 0 0.333333\n1 2 0.333333\n1 3 0.333333\n2 1 1\n";
const LAB: &str = "0=\"init\" 1=\"goal\"\n1: 0\n3: 1\n";

/// Runs the example on the first of some files, which are saved side by side.
fn fuel_policy(files: &[(&str, &str)], args: &[&str]) -> Run {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    let path = folder.path().join(files[0].0);
    example("fuel_policy", &[&[path.to_str().unwrap()], args].concat(), "")
}

#[test]
fn prints_each_level_and_the_first_action() {
    let run = fuel_policy(&[("walk.txt", WALK)], &["--fuel", "3", "--exact"]);
    assert_eq!(["V0", "V1", "V2", "V3"].map(|key| run.value(key)), ["1/2", "3/4", "1", "1"]);

    let run = fuel_policy(&[("walk.txt", WALK)], &["--fuel", "1", "--start", "3"]);
    assert!((run.value("V0").parse::<f64>().unwrap() - 0.75).abs() < 1e-12);
    assert!(run.stdout.contains("action: spend to 4\n"), "{run:?}");
}

#[test]
fn a_huge_budget_prints_the_first_levels_and_the_last() {
    let run = fuel_policy(&[("walk.txt", WALK)], &["--fuel", "4294967295", "--exact"]);
    assert_eq!(["V1", "V100", "V4294967295"].map(|key| run.value(key)), ["3/4", "1", "1"]);
    assert!(run.stdout.lines().count() < 200);
}

#[test]
fn a_target_comes_from_the_label_file_or_from_a_number() {
    let files = [("m.tra", TRA), ("m.lab", LAB)];
    for target in ["goal", "state:3"] {
        let run = fuel_policy(&files, &["--exact", "--target", target]);
        assert_eq!(["start", "V0", "V1"].map(|key| run.value(key)), ["1", "1/2", "1"]);
    }
    fuel_policy(&files, &["--fuel", "1"]).assert_refused("--target");
    fuel_policy(&files, &["--fuel", "1", "--target", "gaol"]).assert_refused("goal, init");
}

#[test]
fn draws_the_policy() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("policy.dot");
    let run = fuel_policy(&[("walk", WALK)], &["--fuel", "2", "--dot", path.to_str().unwrap()]);
    assert_eq!(run.value("action"), "spend");
    assert!(std::fs::read_to_string(path).unwrap().contains("penwidth"));
}

#[test]
fn a_table_of_actions_gives_a_table_of_the_policy() {
    let table =
        "from,to,count,action,reward\nbroken,broken,3,,1\nbroken,fine,1,,1\nbroken,fine,5,mend,2";
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("policy.csv");
    let run = |more: &[&str]| {
        fuel_policy(&[("t.csv", table)], &[&["--normalise", "--exact"], more].concat())
    };
    let least = run(&["--minimise", "--explain", "--policy", path.to_str().unwrap()]);
    let keys = ["V0", "V1", "action", "worth1", "spent[broken]"];
    assert_eq!(keys.map(|key| least.value(key)), ["4", "2", "mend", "2", "1"]);
    assert!(std::fs::read_to_string(path).unwrap().ends_with("\nbroken,1,mend,,1,2,2\n"));
    assert_eq!(run(&["--discount", "2/3"]).value("V0"), "2");
    assert_eq!(run(&["--minimise", "--unit-price", "1.5"]).value("value"), "7/2");
    assert_eq!(fuel_policy(&[("t.csv", "from,to,p,reward\na,a,1,1")], &[]).value("V1"), "inf");
}

#[test]
fn the_machine_of_the_guide_is_worth_what_the_guide_says() {
    let table = [("machine.csv", include_str!("../../examples/machine.csv"))];
    let run = fuel_policy(&table, &["--discount", "0.95", "--fuel", "2", "--explain"]);
    let rounded = |key| run.value(key).parse::<f64>().unwrap().round();
    assert_eq!(["V0", "V1", "V2", "spent[worn]"].map(rounded), [640.0, 876.0, 1063.0, 2.0]);
}

#[test]
fn faults_are_named_on_one_line() {
    let refused = |text, args: &[&str], cause| {
        fuel_policy(&[("chain", text)], &[&["--fuel", "1"], args].concat()).assert_refused(cause);
    };
    refused("s win 0.7\ns lose 0.6\nwin 1\nlose 0", &[], "node s add up to 1.3");
    refused("ctmc\n0 1 1\n", &["--target", "state:1"], "CTMC");
    refused("0 0 1\n1 0 0\n0 1 0", &[], "--format matrix or --format arc-list");
    refused("from,to,count\ns,a,3\na,,1", &[], "--normalise");
    refused(WALK, &["--discount", "1.5"], "the discount is 1.5");
    refused(WALK, &["--reward", "time"], "no rewards called `time`");
    refused("s win 1/2\ns a 1/2\na b 1\nb a 1\nwin 1", &[], "--target");
    refused(WALK, &["--tolerance", "NaN"], "the tolerance is NaN");
    refused(WALK, &["--tolerance", "-1e-9"], "the tolerance is -1e-9");
    refused(WALK, &["--start", "9"], "no node `9`");
    example("fuel_policy", &["no-such-file", "--fuel", "1"], "").assert_refused("no-such-file");
}
