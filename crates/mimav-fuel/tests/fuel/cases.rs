//! Faults that users have met in similar tools.

use std::fmt::Write;

use mimav_fuel::{Action, ChainFile, Format};
use mimav_tree::Rational;

use crate::support::{ENDS, assert_close, levels, listed, walk};

fn refusal<S: mimav_tree::Scalar>(arcs: &str) -> String {
    ChainFile::<S>::parse(&format!("{arcs}{ENDS}")).unwrap().chain().unwrap_err().to_string()
}

#[test]
fn ten_tenths_add_up_to_one() {
    let arcs: String = (0..10).map(|sink| format!("s {sink} 0.1\n{sink} {sink}\n")).collect();
    assert_close(listed::<f64>(&arcs).harmonic_extension().unwrap()[0], 4.5);
    assert_eq!(levels(&listed::<f64>(&arcs), 0, 1)[1], "9");
    assert_eq!(levels(&listed::<Rational>(&arcs), 0, 1), ["9/2", "9"]);
}

#[test]
fn a_row_above_one_is_refused() {
    let arcs = "s win 0.7\ns lose 0.6";
    for message in [refusal::<f64>(arcs), refusal::<Rational>(arcs)] {
        assert_eq!(message, "the probabilities that leave node s add up to 1.3, not 1");
    }
}

#[test]
fn exact_mode_solves_a_loop_exactly() {
    assert_eq!(levels(&listed::<Rational>("s s 2/5\ns win 1/5\ns lose 2/5"), 0, 0), ["1/3"]);
}

#[test]
fn a_closed_class_is_named_or_paid() {
    let arcs = "s win 1/2\ns a 1/2\na b 1\nb a 1";
    assert!(refusal::<f64>(arcs).starts_with("node a cannot reach a sink"));
    let file = ChainFile::<f64>::parse(&format!("{arcs}{ENDS}")).unwrap();
    let chain = file.chain_with(|settings| settings.closed_class_payoff(0.0)).unwrap();
    assert_eq!(levels(&chain, 0, 1), ["0.5", "1"]);
}

#[test]
fn tied_policies_do_not_swap() {
    let chain = walk(1_000, [3, 7], [0.1, 0.1]);
    let solution = chain.solve(5).unwrap();
    for fuel in 0..=5 {
        assert!(chain.nodes().all(|node| solution.value(node, fuel) == Ok(&0.1)));
        assert!(solution.spend_set(fuel).unwrap().is_empty());
    }
}

#[test]
fn the_policy_earns_the_value() {
    let chain = listed::<f64>("s s 1/2\ns t 1/2\nt win 1/10\nt lose 9/10");
    let solution = chain.solve(1).unwrap();
    assert_eq!((solution.value(0, 1), solution.action(0, 1)), (Ok(&1.0), Ok(Action::Drift)));
    assert_eq!(chain.evaluate(&solution, 1).unwrap()[0], 1.0);
}

#[test]
fn rare_events_keep_their_digits() {
    let in_a_loop = "s s 0.999999999999997\ns win 1e-15\ns lose 2e-15";
    let on_a_cycle = "s t 0.999999999999997\nt s 1\ns win 1e-15\ns lose 2e-15";
    for chain in [in_a_loop, on_a_cycle].map(listed::<f64>) {
        let text = chain.to_arc_list(|node| node.to_string()).unwrap();
        for chain in [chain, ChainFile::parse(&text).unwrap().chain().unwrap()] {
            assert_close(chain.harmonic_extension().unwrap()[0], 1.0 / 3.0);
        }
    }
    assert_close(listed::<f64>(in_a_loop).expected_steps().unwrap()[0], 1.0 / 3e-15);
}

#[test]
fn a_warm_start_adds_nodes_as_well_as_deleting_them() {
    let arcs = "r a 1/2\nr m 1/2\na win 1/2\na lose 1/2\nm 1/2";
    assert_eq!(levels(&listed::<Rational>(arcs), 0, 2), ["1/2", "3/4", "1"]);
    let cyclic = "r a 1/2\nr m 1/2\na win 1/3\na lose 1/3\na r 1/3\nm 1/2";
    assert_eq!(levels(&listed::<Rational>(cyclic), 0, 2), ["1/2", "3/4", "1"]);
    assert_eq!(levels(&listed::<f64>(cyclic), 0, 2)[2], "1");
}

#[test]
fn a_long_path_needs_no_stack() {
    const LAST: usize = 100_000;
    let solve = |format| {
        let mut text = match format {
            Format::ArcList => String::new(),
            Format::Tra => format!("{} {LAST}\n", LAST + 1),
            _ => format!("@type: DTMC\n@nr_states\n{}\n@model\n", LAST + 1),
        };
        for (from, to) in (0..LAST).zip(1..) {
            match format {
                Format::Drn => writeln!(text, "state {from}\naction 0\n{to} : 1"),
                _ => writeln!(text, "{from} {to} 1"),
            }
            .unwrap();
        }
        if format == Format::Drn {
            writeln!(text, "state {LAST}\naction 0\n{LAST} : 1").unwrap();
        }
        let file = ChainFile::<f64>::reader().format(format).parse(&text).unwrap();
        let chain = file.chain_to_target(&format!("state:{LAST}")).unwrap();
        assert_eq!(chain.solve(u32::MAX).unwrap().value(0, u32::MAX), Ok(&1.0));
    };
    let thread = std::thread::Builder::new().stack_size(2 << 20);
    let job = move || [Format::ArcList, Format::Tra, Format::Drn].map(solve);
    thread.spawn(job).unwrap().join().unwrap();
}

#[test]
fn too_many_levels_are_refused_before_the_first_unless_they_settle() {
    use mimav_fuel::petgraph::graph::DiGraph;

    // Each rung of the ladder may drop its climber; on the stairs nothing can be lost.
    let chain = |fall: fn(u32) -> u32| {
        let arcs = (2..20_000).flat_map(|rung| [(rung, rung - 1), (rung, fall(rung))]);
        let graph = DiGraph::<(), ()>::from_edges(arcs);
        mimav_fuel::Chain::from_graph(&graph, |_| 0.5, |sink| Some(sink.index() as f64)).unwrap()
    };
    let (ladder, stairs, mut levels) = (chain(|_| 0), chain(|rung| rung - 1), 0);
    let refusal = ladder.solver().on_progress(|_| levels += 1).solve(u32::MAX).unwrap_err();
    assert!(refusal.to_string().contains("last level only") && levels == 0, "{refusal}");
    assert_eq!(stairs.solve(u32::MAX).unwrap().value(19_999.into(), u32::MAX).ok(), Some(&1.0));
}
