//! The stored formats, which are frozen.

use mimav_fuel::{Action, AlwaysDrift, Chain, Solution, Values, Walks};
use mimav_tree::Rational;
use serde_json::{from_str, to_string};

use crate::support::{grid, listed, walk};

const CHAIN: &str = concat!(
    r#"{"version":1,"nodes":[0,1,2],"arcs":[[0,0,"2/5"],[0,1,"1/5"],[0,2,"2/5"]],"#,
    r#""payoffs":[[1,"1"],[2,"0"]],"tolerance":1e-9}"#
);
const VALUES: &str = r#"{"version":1,"nodes":[0,1,2],"values":["1/3","1","0"],"error_bound":0.0}"#;
const WALKS: &str =
    r#"{"version":1,"trials":2,"payoff":[1.0,0.0],"steps":[1.0,0.0],"fuel":[0.0,0.0]}"#;

fn solution_document() -> String {
    let levels = r#"{"values":["1/3","1","0"],"spend":[]},{"values":["1","1","0"],"spend":[0]}"#;
    format!(
        r#"{{"version":1,"chain":{CHAIN},"fuel":1,"first_level":0,"levels":[{levels}],"settled":false,"error_bound":0.0}}"#
    )
}

#[test]
fn documents_are_as_they_were_frozen() {
    let chain = listed::<Rational>("s s 2/5\ns win 1/5\ns lose 2/5");
    assert_eq!(to_string(&chain).unwrap(), CHAIN);
    assert_eq!(to_string(&chain.harmonic_extension().unwrap()).unwrap(), VALUES);
    assert_eq!(to_string(&chain.solve(1).unwrap()).unwrap(), solution_document());
    let walks = listed::<f64>("s win 1").simulation(0).trials(0..2).run(&AlwaysDrift).unwrap();
    assert_eq!(to_string(&walks).unwrap(), WALKS);
    assert_eq!(to_string(&[Action::Drift, Action::Spend(1)]).unwrap(), r#"["drift",{"spend":1}]"#);

    assert_eq!(from_str::<Walks>(WALKS).unwrap(), walks);
    assert_eq!(from_str::<Values<u8>>(VALUES).unwrap()[0], 1.0 / 3.0);
    let solution: Solution<u8, Rational> = from_str(&solution_document()).unwrap();
    assert_eq!(solution.action(0, 1), Ok(Action::Spend(1)));
}

#[test]
fn float_solutions_come_back_unchanged() {
    let chain = grid::<f64>(9);
    for (fuel, last_only) in
        [(0, true), (3, false), (3, true), (40, true), (u32::MAX, false), (u32::MAX, true)]
    {
        let solver = if last_only { chain.solver().last_level_only() } else { chain.solver() };
        let solution = solver.solve(fuel).unwrap();
        let again: Solution<[usize; 2]> = from_str(&to_string(&solution).unwrap()).unwrap();
        for node in chain.nodes() {
            assert_eq!(again.value(node, fuel), solution.value(node, fuel));
            assert_eq!(again.action(node, fuel), solution.action(node, fuel));
        }
    }
    let lenient = chain.tolerance(f64::INFINITY).unwrap();
    from_str::<Chain<[usize; 2]>>(&to_string(&lenient).unwrap()).unwrap();
    let near_ties = walk(200, [3, 7], [0.0, 1.0]).solve(5).unwrap();
    from_str::<Solution<[usize; 1]>>(&to_string(&near_ties).unwrap()).unwrap();
}

#[test]
fn damaged_documents_are_refused() {
    for (good, bad, cause) in [
        (r#"{"version":1,"chain"#, r#"{"version":2,"chain"#, "version 2"),
        ("[0,1,2]", "[0,1,1]", "listed twice"),
        (r#"[0,2,"2/5"]"#, r#"[0,3,"2/5"]"#, "no node"),
        (r#""1/5""#, r#""2/5""#, "add up to 1.2"),
        (r#"[1,"1"]"#, r#"[0,"1"]"#, "a sink has arcs"),
        (r#""fuel":1"#, r#""fuel":2"#, "do not match the fuel"),
        (r#""1/3","#, "", "one value for each node"),
        (r#""1/3""#, r#""1/2""#, "optimality equation"),
        (r#""spend":[0]"#, r#""spend":[]"#, "optimality equation"),
        (r#""spend":[0]"#, r#""spend":[1]"#, "is a sink"),
        ("false", "true", "optimality equation"),
        (":0.0", ":-1.0", "out of range"),
    ] {
        let document = solution_document().replace(good, bad);
        let message = from_str::<Solution<u8, Rational>>(&document).unwrap_err().to_string();
        assert!(message.contains(cause), "{bad}: {message}");
    }
    assert!(from_str::<Chain<u8>>(&CHAIN.replace("1e-9", "-1")).is_err());
    assert!(from_str::<Values<u8>>(&VALUES.replace(r#","0""#, "")).is_err());
    assert!(from_str::<Walks>(&WALKS.replace(":2", ":0")).is_err());
}
