//! The stored formats, which are frozen.

use std::fmt::Debug;

use mimav_explore::{GainTable, ZeroOneModel};
use mimav_tree::Rational;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// The value and the document are each other's form, and each edit of the document is refused.
#[track_caller]
fn check<T>(value: &T, document: &str, edits: &[(&str, &str, &str)])
where
    T: Serialize + DeserializeOwned + PartialEq + Debug,
{
    assert_eq!(serde_json::to_string(value).unwrap(), document);
    assert_eq!(&serde_json::from_str::<T>(document).unwrap(), value);
    for (old, new, cause) in edits.iter().chain([&("\"version\":1", "\"version\":2", "version 2")])
    {
        let error = serde_json::from_str::<T>(&document.replacen(old, new, 1)).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_table() {
    let document = r#"{"version":1,"branching":2,"leaves":2,"gains":[["0","1/2","0"]]}"#;
    let edits = [
        (r#""leaves":2"#, r#""leaves":3"#, "power"),
        (r#""leaves":2"#, r#""leaves":4"#, "a level"),
        (r#""0","#, "", "each number"),
        ("1/2", "-1/2", "at least 0"),
    ];
    check(&GainTable::<Rational>::new(2).unwrap(), document, &edits);
}

#[test]
fn an_optimum() {
    let document = concat!(
        r#"{"version":1,"score":"1","steps":["#,
        r#"{"explore":{"node":0,"outcomes":[{"pmf":[["0","1/2"],["1","1/2"]],"next":1}]}},"#,
        r#"{"explore":{"node":1,"outcomes":"#,
        r#"[{"pmf":[["0","1"]],"next":2},{"pmf":[["1","1"]],"next":3}]}},"#,
        r#"{"go":2},{"go":1}]}"#,
    );
    let edits = [
        (r#""node":0"#, r#""node":1"#, "begins"),
        (r#""next":2"#, r#""next":1"#, "in turn"),
        (r#",{"go":1}"#, "", "missing"),
        (r#"{"go":1}"#, r#"{"go":1},{"go":1}"#, "earlier"),
        ("1/2", "1/3", "add up"),
        (r#"["0","1/2"]"#, r#"["1","1/2"]"#, "rising"),
    ];
    check(&ZeroOneModel::new(2, 1).unwrap().game(1).unwrap().solve().unwrap(), document, &edits);
}
