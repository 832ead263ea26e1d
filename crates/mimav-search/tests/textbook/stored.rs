//! The stored formats, against literal documents.

use std::fmt::Debug;

use mimav_search::conspiracy::ConspiracyResult;
use mimav_search::guided::Calibration;
use mimav_search::{GameRecord, SearchResult};
use mimav_tree::{Outcome, Rational, Score, Side, ratio};
use serde::Serialize;
use serde::de::DeserializeOwned;

const SEARCH: &str = r#"{"version":1,"value":"7/8","line":[5,1],"depth":2,"nodes":82,"leaves":72}"#;

fn round_trip<T: Serialize + DeserializeOwned + Debug>(json: &str) -> T {
    let read = serde_json::from_str(json).unwrap();
    assert_eq!(serde_json::to_string(&read).unwrap(), json);
    read
}

#[test]
fn a_search_result_keeps_its_format() {
    let exact: SearchResult<u8, Rational> = round_trip(SEARCH);
    assert_eq!((exact.value, exact.line), (ratio(7, 8), vec![5, 1]));
    assert_eq!((exact.depth, exact.nodes, exact.leaves), (2, 82, 72));
    assert_eq!(round_trip::<SearchResult<u8, f64>>(&SEARCH.replace("7/8", "0.875")).value, 0.875);
    let proved = SEARCH.replace(r#""line""#, r#""is_exact":true,"line""#);
    assert!(!exact.is_exact && round_trip::<SearchResult<u8, Rational>>(&proved).is_exact);
    let won = SEARCH.replace(r#""7/8""#, r#"{"win":{"side":"min","plies":2}}"#);
    assert_eq!(round_trip::<SearchResult<u8>>(&won).value, Score::win(Side::Min, 2));
}

#[test]
fn an_impossible_search_result_is_refused() {
    for (from, to, cause) in [
        (":1,", ":2,", "format version 2"),
        (":2,", ":1001,", "depth 1001"),
        (":72", ":83", "83 leaves"),
        ("7/8", "NaN", "NaN"),
    ] {
        let read = serde_json::from_str::<SearchResult<u8, f64>>(&SEARCH.replace(from, to));
        assert!(read.unwrap_err().to_string().contains(cause), "{cause}");
    }
}

#[test]
fn a_conspiracy_result_keeps_its_format() {
    let json =
        format!(r#"{{"version":1,"search":{SEARCH},"conspiracy_number":2,"evaluations":80}}"#);
    let answer: ConspiracyResult<u8, Rational> = round_trip(&json);
    assert_eq!((answer.conspiracy_number, answer.evaluations), (Some(2), 80));
}

#[test]
fn a_game_record_keeps_its_format() {
    let record: GameRecord<u8> =
        round_trip(r#"{"version":1,"moves":[4,4],"outcome":{"win":"max"}}"#);
    assert_eq!((record.moves, record.outcome), (vec![4, 4], Some(Outcome::Win(Side::Max))));
}

#[test]
fn a_calibration_keeps_its_format() {
    let json = r#"{"version":1,"spread":"7.5","tempo":["-2.25","0.5"],"samples":90}"#;
    let calibration: Calibration = round_trip(json);
    assert_eq!((calibration.spread(), calibration.tempo()), (7.5, -2.25));
    assert!(serde_json::from_str::<Calibration>(&json.replace("7.5", "-1")).is_err());
}
