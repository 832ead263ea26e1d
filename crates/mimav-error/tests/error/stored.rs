//! The stored formats, which are frozen.

use std::fmt::Debug;

use mimav_error::{
    Analysis, Attack, Bracket, Distribution, Event, Influences, Number, Order, Polynomial,
    Probability, Proofs, Series, UsefulRegion,
};
use mimav_tree::{Rational, Tree, ratio};
use proptest::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::oracle::{World, seeded};
use crate::polynomials::correct;

/// Checks the document both ways, and that each edit of it is refused.
#[track_caller]
fn assert_stored<T>(result: &T, document: &str, edits: &[(&str, &str)])
where
    T: Serialize + DeserializeOwned + PartialEq + Debug,
{
    assert_eq!(serde_json::to_string(result).unwrap(), document);
    assert_eq!(&serde_json::from_str::<T>(document).unwrap(), result);
    for (from, to) in edits.iter().chain(&[(r#""version":1"#, r#""version":2"#)]) {
        assert!(serde_json::from_str::<T>(&document.replacen(from, to, 1)).is_err(), "{to}");
    }
}

#[test]
fn results_have_fixed_documents() {
    let tree: Tree<Rational> = "max(1, 1)".parse().unwrap();
    let (analysis, event) = (Analysis::new(&tree).unwrap(), Event::AtLeast(ratio(1, 2)));
    let numbers = analysis.at_error_rate(ratio(1, 2)).unwrap();
    assert_stored::<Probability>(
        &numbers.probability(&event).unwrap(),
        r#"{"version":1,"success":{"exact":"3/4"},"error":{"exact":"1/4"}}"#,
        &[("1/4", "1/2"), ("3/4", "3/0")],
    );
    assert_stored::<Probability>(
        &analysis.at_error_rate(2_f64.powi(-1000)).unwrap().probability(&event).unwrap(),
        concat!(
            r#"{"version":1,"success":{"float":{"mantissa":"1","exponent":0}},"#,
            r#""error":{"float":{"mantissa":"0.5","exponent":-1999}}}"#
        ),
        &[("0.5", "-0.5"), ("0.5", "NaN"), ("-1999", "-9223372036854775808")],
    );
    assert_stored::<Distribution<Rational>>(
        &numbers.distribution().unwrap(),
        r#"{"version":1,"outcomes":[["0",{"exact":"1/4"}],["1",{"exact":"3/4"}]]}"#,
        &[(r#""0""#, r#""1""#), ("1/4", "1/3")],
    );
    assert_stored::<Influences>(
        &numbers.influences(&event).unwrap(),
        r#"{"version":1,"ranked":[[1,{"exact":"1/2"}],[2,{"exact":"1/2"}]]}"#,
        &[("1/2", "1/3"), ("1/2", "2"), ("[2,", "[1,")],
    );
    assert_stored::<Attack<Rational>>(
        &analysis.smallest_attack(&event).unwrap().unwrap(),
        r#"{"version":1,"changes":[[1,"0"],[2,"0"]]}"#,
        &[("[2,", "[1,")],
    );
    assert_stored::<Proofs>(
        &analysis.disjoint_proofs(&event).unwrap(),
        r#"{"version":1,"side":"max","leaf_sets":[[1],[2]],"most":{"finite":2}}"#,
        &[("[2]", "[1]"), ("[2]", "[]"), (":2}", ":1}")],
    );
    assert_stored::<Polynomial>(
        &analysis.polynomial(&event).unwrap(),
        r#"{"version":1,"coefficients":["0","2","-1"]}"#,
        &[("-1", "1e999999999")],
    );
    assert_stored::<Series>(
        &analysis.series(&event, 2).unwrap(),
        r#"{"version":1,"coefficients":["1","0"],"complete":false}"#,
        &[(r#""0""#, r#""x""#)],
    );
}

#[test]
fn brackets_have_fixed_documents_and_ordered_ends() {
    assert_stored(
        &Bracket { low: Order::Finite(2), high: Order::Infinite },
        r#"{"version":1,"low":{"finite":2},"high":"infinite"}"#,
        &[(r#""infinite""#, r#"{"finite":1}"#), (r#""version":1,"#, "")],
    );
    assert_stored(
        &Bracket { low: ratio(1, 3), high: ratio(1, 2) },
        r#"{"version":1,"low":"1/3","high":"1/2"}"#,
        &[("1/2", "1/4")],
    );
    let leaf: Tree = "1".parse().unwrap();
    let analysis = Analysis::new(&leaf).unwrap();
    let [low, high] = [2, 4].map(|n| analysis.at_error_rate(ratio(1, n)).unwrap());
    assert_stored::<Bracket<Number>>(
        &Bracket { low: low.expectation().unwrap(), high: high.expectation().unwrap() },
        r#"{"version":1,"low":{"exact":"1/2"},"high":{"exact":"3/4"}}"#,
        &[("3/4", "1/4")],
    );
    let chances = [&low, &high].map(|numbers| numbers.probability(&Event::Correct).unwrap());
    assert_ordered(chances);
    assert_ordered([low, high].map(|numbers| numbers.distribution().unwrap()));
}

#[track_caller]
fn assert_ordered<T: Serialize>([low, high]: [T; 2])
where
    Bracket<T>: Serialize + DeserializeOwned + PartialEq + Debug,
{
    let [first, second] = [&low, &high].map(|end| serde_json::to_string(end).unwrap());
    let ends = format!(r#""low":{first},"high":{second}"#);
    let swapped = format!(r#""low":{second},"high":{first}"#);
    assert_stored(
        &Bracket { low, high },
        &format!(r#"{{"version":1,{ends}}}"#),
        &[(&ends, &swapped)],
    );
}

#[test]
fn a_useful_region_has_a_fixed_document() {
    let end = |at| format!(r#"{{"version":1,"low":"{at}","high":"{at}"}}"#);
    let interval = format!("[{},{}]", end("0"), end("1"));
    assert_stored::<UsefulRegion>(
        &correct("max(1, 0)").useful_region().unwrap(),
        &format!(r#"{{"version":1,"intervals":[{interval}],"holds_zero":true,"holds_one":false}}"#),
        &[
            (&end("0"), &end("1/2")),
            (&end("1"), &end("0")),
            (&end("1"), &end("2")),
            (r#""low":"1","high":"1""#, r#""low":"1/3","high":"1/2""#),
            (&interval, &format!("{interval},{interval}")),
            (&interval, ""),
        ],
    );
}

#[test]
fn a_polynomial_is_limited_by_the_length_of_its_document() {
    let read = |coefficients: Vec<String>| {
        let document = serde_json::json!({"version": 1, "coefficients": coefficients});
        serde_json::from_value::<Polynomial>(document).map(|q| q.degree())
    };
    assert_eq!(read(vec!["1".into(), format!("1/1{}", "0".repeat(100_001))]).unwrap(), 1);
    let unrelated = (1..50_000_u64).map(|k| format!("1/{}", u64::MAX - k)).collect();
    assert!(read(unrelated).unwrap_err().to_string().contains("too little in common"));
}

#[track_caller]
fn assert_reads_back<T: Serialize + DeserializeOwned + PartialEq + Debug>(result: T) {
    let document = serde_json::to_string(&result).unwrap();
    assert_eq!(serde_json::from_str::<T>(&document).unwrap(), result);
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn computed_bounds_and_regions_pass_validation(seed: u64) {
        let world = World::without_patterns(seed, 10);
        let (analysis, cramped) = (world.analysis(), world.analysis().support_limit(2));
        let numbers = cramped.at_error_rate(0.3)?;
        assert_reads_back(numbers.distribution_bounds()?);
        assert_reads_back(numbers.expectation_bounds()?);
        for event in world.events() {
            assert_reads_back(numbers.probability_bounds(&event)?);
            assert_reads_back(cramped.lambda_bounds(&event)?);
            assert_reads_back(analysis.polynomial(&event)?.useful_region()?);
        }
    }
}
