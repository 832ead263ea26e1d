//! The stored formats, which later releases must keep reading.

use mimav_tree::{Rational, Score, Side, Tree};

#[test]
fn a_tree_of_version_1_reads_and_writes() {
    let json = r#"{"version":1,"tree":"max(\"a b\" = 1/3, avg(1/4: 0, 3/4: 1))"}"#;
    let tree: Tree<Rational> = serde_json::from_str(json).unwrap();
    assert_eq!(tree.value().to_string(), "3/4");
    assert_eq!(serde_json::to_string(&tree).unwrap(), json);
}

#[test]
fn trees_are_validated_on_the_way_in() {
    let refusal = |json| serde_json::from_str::<Tree>(json).unwrap_err().to_string();
    assert!(refusal(r#"{"version":2,"tree":"1"}"#).contains("format version 2"));
    assert!(refusal(r#"{"tree":"1"}"#).contains("version"));
    assert!(refusal(r#"{"version":1,"tree":"avg(0.5: 1)"}"#).contains("add up to 0.5"));
}

#[test]
fn scores_are_stored_by_their_meaning() {
    let scores = [Score::from_f64(-1.5).unwrap(), Score::win(Side::Min, 3)];
    let json = r#"[{"points":-1.5},{"win":{"side":"min","plies":3}}]"#;
    assert_eq!(serde_json::to_string(&scores).unwrap(), json);
    assert_eq!(serde_json::from_str::<[Score; 2]>(json).unwrap(), scores);
    assert!(serde_json::from_str::<Score>(r#"{"points":1e9}"#).is_err());
}
