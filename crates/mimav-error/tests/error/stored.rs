//! The stored formats, which are frozen.

use std::fmt::Debug;

use mimav_error::{
    Analysis, Attack, Distribution, Event, Influences, Polynomial, Probability, Proofs, Series,
};
use mimav_tree::{Rational, Tree, ratio};
use serde::Serialize;
use serde::de::DeserializeOwned;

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
