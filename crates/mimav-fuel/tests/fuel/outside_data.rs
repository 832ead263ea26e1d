//! Files that PRISM and Storm wrote, against the results in their `expected.csv`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use mimav_fuel::{ChainFile, Worth};
use mimav_tree::{Rational, Scalar, Value};

use crate::support::levels;

#[test]
#[ignore = "needs MIMAV_DATA, a folder that holds chains/expected.csv"]
fn exported_models_give_their_expected_results() {
    let folder = PathBuf::from(std::env::var_os("MIMAV_DATA").expect("MIMAV_DATA")).join("chains");
    let table = std::fs::read_to_string(folder.join("expected.csv")).unwrap();
    let (titles, rows) = table.split_once('\n').unwrap();
    assert!(rows.lines().count() > 0);
    for row in rows.lines() {
        let row: HashMap<_, _> = titles.trim().split(',').zip(row.split(',')).collect();
        let path = folder.join(row["file"]);
        if let Some(model) = row["status"].strip_prefix("refuse: ") {
            let message = ChainFile::<f64>::open(&path).unwrap_err().to_string();
            assert!(message.contains(model), "{row:?}: {message}");
            continue;
        }
        let file = ChainFile::<f64>::open(&path).unwrap();
        let chain = file.chain_to_target(row["target"]).unwrap();
        assert_eq!(chain.nodes().len().to_string(), row["states"]);
        assert_eq!(file.start().to_string(), row["initial"]);
        let exact = ChainFile::<Rational>::open(&path).unwrap().chain_to_target(row["target"]);
        let (float, exact) = (chain.solve(2).unwrap(), levels(&exact.unwrap(), file.start(), 2));
        for (fuel, exact) in (0..).zip(exact) {
            let expected: f64 = row[format!("v{fuel}").as_str()].parse().unwrap();
            let rounded = exact.parse::<Rational>().unwrap().as_f64();
            for found in [*float.value(file.start(), fuel).unwrap(), rounded] {
                assert!((found - expected).abs() < 1e-12, "{row:?}: V{fuel} is {found}");
            }
            let expected = row[format!("v{fuel}_exact").as_str()];
            assert!(expected.is_empty() || expected == exact, "{row:?}: V{fuel} is {exact}");
        }
    }
}

#[test]
#[ignore = "needs MIMAV_DATA, a folder that holds mdp/expected.csv"]
fn exported_decision_processes_give_storms_exact_answers() {
    fn solve<S: Scalar>(path: &Path, target: &str, reward: &str, minimises: bool) -> Worth<S> {
        let reader = ChainFile::<S>::reader();
        let file =
            if reward.is_empty() { reader } else { reader.reward(reward) }.open(path).unwrap();
        let builder = file.process_to_target(target).unwrap();
        let process = if minimises { builder.minimise() } else { builder }.build().unwrap();
        process.solve(0).unwrap().value(file.start(), 0).unwrap()
    }
    let folder = PathBuf::from(std::env::var_os("MIMAV_DATA").expect("MIMAV_DATA")).join("mdp");
    let table = std::fs::read_to_string(folder.join("expected.csv")).unwrap();
    assert!(table.lines().count() > 1);
    for row in table.lines().skip(1) {
        let [file, target, reward, most, least] = Vec::from_iter(row.split(','))[..] else {
            panic!("{row}")
        };
        for (expected, minimises) in [(most, false), (least, true)] {
            let exact = solve::<Rational>(&folder.join(file), target, reward, minimises);
            assert_eq!(exact.to_string(), expected, "{row}");
            let (float, exact) = (
                solve::<f64>(&folder.join(file), target, reward, minimises).as_f64(),
                exact.as_f64(),
            );
            assert!(
                float == exact || (float - exact).abs() <= 1e-9 * exact.max(1.0),
                "{row}: {float}"
            );
        }
    }
}
