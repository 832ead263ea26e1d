//! Limits, progress, memory and repeatability.

use std::cell::Cell;
use std::iter;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use mimav_games::chess::{Chess, Material};
use mimav_games::connect_four::{ConnectFour, Threats};
use mimav_games::pig::{Pig, PointLead};
use mimav_games::qubic::LineEvaluator;
use mimav_search::engine::Engine;
use mimav_search::{Limits, Player, Stop};
use mimav_tree::{Evaluator, Game, Score, Turn};

use crate::support::{Graph, Node};
use crate::{ESTIMATE, after, qubic_opening, to_depth};

#[test]
fn with_nothing_to_spend_it_plays_the_most_promising_move() {
    let stop = Stop::new();
    stop.raise();
    let none = Limits::new;
    for limits in
        [none().time(Duration::ZERO), none().nodes(0), none().depth(0), none().stop(&stop)]
    {
        let mut game: ConnectFour = "12121".parse().unwrap();
        let result = Engine::new(Threats).limits(limits).search(&mut game).unwrap();
        assert_eq!(
            (result.line, result.depth, result.value),
            (vec![1], 0, Threats.evaluate(&game))
        );
    }
}

#[test]
fn progress_is_reported_for_each_depth_and_can_stop_the_search() {
    let (stop, reports) = (Stop::new(), Arc::new(Mutex::new(Vec::new())));
    let (log, limits) = (Arc::clone(&reports), Limits::new().stop(&stop));
    let mut engine = Engine::new(LineEvaluator).limits(limits).on_progress(move |result| {
        log.lock().unwrap().push(result.clone());
        if result.depth == 4 {
            stop.raise();
        }
    });
    let (result, reports) = (engine.search(&mut qubic_opening()).unwrap(), reports.lock().unwrap());
    assert_eq!(Vec::from_iter(reports.iter().map(|report| report.depth)), [1, 2, 3, 4]);
    assert_eq!((&result.line, result.value), (&reports[3].line, reports[3].value));
}

#[test]
fn cheap_positions_do_not_make_it_forget_the_clock() {
    let targets: Vec<_> = iter::repeat_n(1, 255).chain(2..202).collect();
    let mut nodes = vec![Node::inner(Turn::Max, &targets), Node::payoff(-1.0)];
    nodes.resize(202, Node::inner(Turn::Min, &[1]));
    let estimates = Cell::new(0);
    let slow = |_: &Graph| {
        estimates.set(estimates.get() + 1);
        std::thread::sleep(Duration::from_millis(1));
        Score::ZERO
    };
    let mut engine = Engine::new(slow).limits(Limits::new().time(Duration::from_millis(10)));
    engine.search(&mut Graph::new(nodes)).unwrap();
    // A slower machine only makes fewer.
    assert!(estimates.get() <= 12, "{estimates:?}");
}

#[test]
fn a_player_takes_the_better_move_of_an_interrupted_depth() {
    let tempting = Node { estimate: 1, ..Node::inner(Turn::Min, &[4]) };
    let [sound, unseen] = [5, 5].map(|end| Node::inner(Turn::Min, &[end]));
    let root = Node::inner(Turn::Max, &[1, 2, 3]);
    let game =
        &mut Graph::new(vec![root, tempting, sound, unseen, Node::payoff(-9.0), Node::payoff(0.0)]);
    // Depth 2 ends with the third move, so a node less leaves it unfinished.
    let nodes = to_depth(ESTIMATE, 2).search(game).unwrap().nodes - 1;
    let engine = to_depth(ESTIMATE, 2).limits(Limits::new().nodes(nodes));
    assert_eq!(engine.clone().search(game).unwrap().line, [0]);
    assert_eq!(engine.clone().choose(game), Ok(1));
}

#[test]
fn threads_share_the_node_limit() {
    for threads in [1, 2, 5] {
        let mut engine = Engine::new(Threats).threads(threads).limits(Limits::new().nodes(50_001));
        let nodes = engine.search(&mut ConnectFour::new()).unwrap().nodes;
        assert!((50_001 / threads as u64..=50_001).contains(&nodes), "{nodes}");
    }
}

#[test]
fn a_new_game_repeats_the_first_and_a_kept_table_saves_work() {
    let (mut game, mut engine) = (
        ConnectFour::new(),
        Engine::new(Threats).limits(Limits::new().nodes(20_000)).keep_table(true),
    );
    let first = engine.search(&mut game).unwrap();
    assert!((0..3).any(|_| engine.search(&mut game).unwrap().depth > first.depth));
    assert_eq!(engine.clone().search(&mut game).unwrap(), first);
    engine.new_game(7);
    assert_eq!(engine.search(&mut game).unwrap(), first);

    let statistics = engine.statistics();
    assert!(statistics.table_hits > 0 && statistics.cutoffs < statistics.expansions);
    assert!((statistics.cutoffs / 2..statistics.cutoffs).contains(&statistics.first_move_cutoffs));
}

/// Any change to the search shows here. If the change is meant, the counts change with it.
#[test]
fn the_node_counts_are_as_recorded() {
    fn nodes<G: Game, E: Evaluator<G, Value = Score>>(mut game: G, e: E, depth: u32) -> u64 {
        Engine::new(e).limits(Limits::new().depth(depth)).search(&mut game).unwrap().nodes
    }
    let counts = [
        to_depth(LineEvaluator, 6).search(&mut qubic_opening()).unwrap().nodes,
        nodes(qubic_opening(), LineEvaluator, 4),
        nodes(ConnectFour::new(), Threats, 10),
        nodes(after(Chess::new(), "e4 e5 Nf3 Nc6 d4"), Material, 4),
        nodes(Pig::new(), PointLead, 12),
    ];
    assert_eq!(counts, [52_269, 28_175, 23_764, 7_577, 32_006]);
}

#[test]
fn nothing_is_allocated_per_node() {
    fn allocations<G: Game, E: Evaluator<G, Value = Score>>(mut game: G, evaluator: E) -> u64 {
        let mut engine = Engine::new(evaluator).limits(Limits::new().nodes(200_000));
        let search = || assert_eq!(engine.search(&mut game).unwrap().nodes, 200_000);
        allocation_counter::measure(search).count_total
    }
    let counts = [
        allocations(qubic_opening(), LineEvaluator),
        allocations(ConnectFour::new(), Threats),
        allocations(Chess::new(), Material),
        allocations(Pig::new(), PointLead),
    ];
    assert!(counts.iter().all(|&count| count < 400), "{counts:?}");
}

#[test]
fn an_engine_can_cross_threads() {
    fn assert_shareable(_: impl Send + Sync + Clone + std::fmt::Debug) {}
    assert_shareable(Engine::new(Threats).on_progress(|_| {}));
}
