//! Upton's model, against enumeration of all its trees.

use std::collections::BTreeMap;

use mimav_explore::one_player::{
    Action, Greedy, Leaf, Policies, Policy, Solver, State, Steps, StoppingRule,
};
use mimav_tree::{Rational, Value, ratio};
use proptest::prelude::*;

use crate::{assert_refused, on_a_small_stack, seeded};

fn steps(sizes: &[(u32, u32)]) -> Steps {
    Steps::new(sizes.iter().map(|&(size, weight)| (ratio(size, 10), weight))).unwrap()
}

fn any_steps() -> impl Strategy<Value = Steps> {
    prop::collection::vec((0..12u32, 1..6u32), 1..=3).prop_map(|sizes| steps(&sizes))
}

/// The score of each node in heap order: the daughters of node i are 2i and 2i + 1.
type Scores = Vec<i64>;

/// Every tree of this height in which Y is drawn evenly from these values.
fn all_trees(height: u32, values: &[i64]) -> Vec<Scores> {
    (1..1 << height).fold(vec![vec![0, 0]], |trees, node: usize| {
        let grow = |tree: &Scores, y| [&tree[..], &[tree[node] + y, tree[node] - y]].concat();
        trees.iter().flat_map(|tree| values.iter().map(|y| grow(tree, y))).collect()
    })
}

/// The best total payoff over the trees that are still possible. It knows nothing of leaves of
/// search information: it moves one edge at a time, and searches any node whose score it knows.
fn best_total(trees: &[&Scores], at: usize, searched: u32, time: u32) -> i64 {
    let inner = trees[0].len() / 2;
    if at >= inner {
        return trees.iter().map(|tree| tree[at]).sum();
    }
    let after_seeing = |node: usize, at, searched, time| {
        let mut alike = BTreeMap::<_, Vec<&Scores>>::new();
        trees.iter().for_each(|tree| alike.entry(tree[node]).or_default().push(tree));
        alike.values().map(|trees| best_total(trees, at, searched, time)).sum::<i64>()
    };
    let is_known = |node: usize| node == at || searched >> (node / 2) & 1 == 1;
    let open = (at..inner).filter(|&node| time > 0 && is_known(node) && searched >> node & 1 == 0);
    let searches = open.map(|node| after_seeing(2 * node, at, searched | 1 << node, time - 1));
    let moves = [2 * at, 2 * at + 1].map(|node| after_seeing(node, node, searched, time));
    searches.chain(moves).max().unwrap()
}

#[test]
fn the_solvers_match_enumeration() {
    for (height, values) in [(2, &[-5, -2, -1, 1, 2, 5][..]), (3, &[-10, 0, 10])] {
        let steps = Steps::new(values.iter().map(|y: &i64| (y.abs() as f64, 1))).unwrap();
        let trees = all_trees(height, values);
        let trees: Vec<_> = trees.iter().collect();
        for time in 0..=5 {
            let expected = Ok(ratio(best_total(&trees, 1, 0, time), trees.len()));
            let start = State::<f64>::start(height, time);
            assert_eq!(Solver::new(&steps).value(&start), expected);
            assert_eq!(Solver::exhaustive(&steps, Policies::All).value(&start), expected);
        }
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn the_shortcuts_change_no_value(
        steps in any_steps(),
        leaves in prop::collection::vec((0..4u32, -9..9i32), 1..4),
        time in 0..6u32,
    ) {
        let leaves = leaves.iter().map(|&(height, score)| Leaf { height, score: ratio(score, 7) });
        let state = State::new(leaves.collect(), time).unwrap();
        let mut solver = Solver::new(&steps);
        let expected = Solver::exhaustive(&steps, Policies::All).value(&state);
        prop_assert_eq!(&solver.value(&state), &expected);
        prop_assert_eq!(&state.evaluate(&mut solver, &steps), &expected);
    }

    #[test]
    fn the_best_leaf_is_the_newest_with_the_greatest_score(
        scores in prop::collection::vec(0..3u8, 1..4),
        searches in prop::collection::vec((0..60usize, -2..3i8), 12),
    ) {
        let leaves = scores.iter().map(|&score| Leaf { height: 3, score: f64::from(score) });
        let mut state = State::new(leaves.collect(), 12).unwrap();
        for (leaf, step) in searches {
            let leaves = state.leaves();
            let best = (0..leaves.len()).max_by_key(|&leaf| leaves[leaf].score as i64);
            prop_assert_eq!(Some(state.best()), best);
            let action = Action::Search(leaf % leaves.len());
            state = state.after(action, &step.into()).unwrap().unwrap();
        }
    }

    #[test]
    fn stopping_rules_earn_their_payoffs(steps in any_steps(), height in 0..6u32) {
        let start = State::start(height, height + 1);
        let optimum = Solver::new(&steps).value(&start).unwrap();
        let printed = StoppingRule::printed(&steps, height).unwrap();
        let repaired = StoppingRule::repaired(&steps, height).unwrap();
        prop_assert_eq!(repaired.payoff(), &optimum);
        prop_assert!(printed.payoff() <= &optimum);
        for mut rule in [printed, repaired] {
            prop_assert_eq!(&start.evaluate(&mut rule, &steps).unwrap(), rule.payoff());
        }
    }
}

#[test]
fn a_distant_leaf_with_room_below_can_be_the_best_to_search() {
    let steps = steps(&[(2, 1), (10, 1)]);
    let leaves = [(0, 0.0), (2, -1.0), (4, -1.1)].map(|(height, score)| Leaf { height, score });
    let state = State::new(leaves.to_vec(), 4).unwrap();
    let mut plain = Solver::exhaustive(&steps, Policies::All);
    assert_eq!(plain.act(&state), Ok(Action::Search(2)));
    assert_eq!(Solver::new(&steps).value(&state), plain.value(&state));
}

#[test]
fn classes_of_policies_keep_to_their_rules() {
    let steps = steps(&[(0, 4), (10, 1), (30, 1)]);
    let mut patient = Solver::exhaustive(&steps, Policies::SearchFirst);
    assert_eq!(patient.value(&State::<f64>::start(4, 2)), Ok(ratio(4, 3)));
    assert_refused(patient.action_value(&State::<f64>::start(4, 2), Action::Move(0)), "no policy");

    // One unit cannot search the better leaf to its end, so only the worse one is open.
    let leaves = vec![Leaf { height: 3, score: 0.0 }, Leaf { height: 0, score: -5.0 }];
    let mut wary = Solver::exhaustive(&steps, Policies::NeverBlind);
    assert_eq!(wary.value(&State::new(leaves, 1).unwrap()), Ok(ratio(-5, 1)));
}

#[test]
fn searching_a_terminal_leaf_only_loses_time() {
    let state = State::<f64>::start(0, 3);
    assert_eq!(state.clone().after(Action::Search(0), &1.0), Ok(Some(State::start(0, 2))));
    assert_eq!(Solver::new(&steps(&[(1, 1)])).act(&state), Ok(Action::Move(0)));
}

#[test]
fn greedy_earns_kappa_a_unit_up_to_the_height() {
    let steps = steps(&[(1, 1), (4, 2)]);
    assert_eq!(steps.mean_size(), ratio(3, 10));
    for time in [0, 3, 4, 5, u32::MAX] {
        let payoff = State::start(4, time).evaluate(&mut Greedy, &steps);
        assert_eq!(payoff, Ok(ratio(3 * time.min(4), 10)));
    }
}

#[test]
fn a_policy_may_move_with_time_left() {
    let hasty = &mut |state: &State<Rational>| match state.leaves()[state.best()].height {
        1 => Action::Search(0),
        _ => Action::Move(state.best()),
    };
    assert_eq!(State::start(3, 2).evaluate(hasty, &steps(&[(1, 1), (3, 1)])), Ok(ratio(1, 5)));
}

#[test]
fn any_time_is_solved() {
    let mut solver = Solver::new(&steps(&[(0, 4), (10, 1), (30, 1)]));
    let mut value = |height, time| solver.value(&State::<f64>::start(height, time)).unwrap();
    assert_eq!(value(3, u32::MAX), value(3, 7));
    assert_eq!(value(u32::MAX, 3_000_000), ratio(2_000_000, 1));
    assert!(value(6, 8) > value(6, 7));
}

#[test]
fn rules_differ_where_an_older_sister_is_the_best() {
    let steps = steps(&[(0, 4), (10, 1), (30, 1)]);
    let optimum = Solver::new(&steps).value(&State::<f64>::start(5, 6)).unwrap();
    assert_eq!(StoppingRule::repaired(&steps, 5).unwrap().payoff(), &optimum);
    assert!(StoppingRule::printed(&steps, 5).unwrap().payoff() < &optimum);
}

#[test]
fn rules_heed_the_last_step() {
    // Under this law, the threshold of another size of step loses.
    let steps = steps(&[(1, 3), (2, 1), (5, 1), (8, 1)]);
    for rule in [StoppingRule::printed, StoppingRule::repaired] {
        let mut rule = rule(&steps, 4).unwrap();
        assert_eq!(&State::start(4, 5).evaluate(&mut rule, &steps).unwrap(), rule.payoff());
    }
}

#[test]
fn thresholds_rise_towards_the_bottom() {
    let rule = StoppingRule::repaired(&steps(&[(0, 4), (10, 1), (30, 1)]), 30).unwrap();
    let threshold = |height, step| rule.threshold(height, &ratio(step, 1)).cloned();
    assert_eq!([0, 29].map(|height| threshold(height, 0)), [2, 0].map(|gap| Some(ratio(gap, 1))));
    assert_eq!([threshold(0, 3), threshold(0, 2), threshold(30, 0)], [None, None, None]);
}

#[test]
fn simulation_agrees_in_spite_of_rounded_scores() {
    let steps = steps(&[(0, 4), (1, 1), (3, 1)]);
    let mut rule = StoppingRule::repaired(&steps, 4).unwrap();
    let (start, payoff) = (State::start(4, 5), rule.payoff().as_f64());
    let estimate = start.simulate(&mut rule, &steps, 0..20_000, 5).unwrap();
    assert!(estimate.agrees_with(payoff, 4.0) && estimate.standard_error < 0.002, "{estimate:?}");
    let solved = start.simulate(&mut Solver::new(&steps), &steps, 0..1000, 5).unwrap();
    assert!(solved.agrees_with(payoff, 4.0), "{solved:?}");

    let normal = State::start(9, 4).simulate(&mut Greedy, rand_distr::StandardNormal, 0..9000, 5);
    assert!(normal.unwrap().agrees_with(4.0 * std::f64::consts::FRAC_2_PI.sqrt(), 4.0));
}

#[test]
fn bad_input_is_named() {
    assert_refused(Steps::new([(1.0, 1), (-1.0, 1)]), "size 1 of |Y| is -1");
    assert_refused(Steps::new([(f64::NAN, 1)]), "NaN");
    assert_refused(Steps::new([(1.0, 0)]), "positive weight");
    assert_refused(State::<f64>::new(vec![], 1), "one leaf");
    assert_refused(State::new(vec![Leaf { height: 1, score: f64::INFINITY }], 1), "leaf 0 is inf");

    let (steps, start) = (steps(&[(1, 1), (2, 1)]), State::start(2, 1));
    assert_refused(start.simulate(&mut |_: &State| Action::Move(1), &steps, 0..2, 0), "no leaf 1");
    assert_refused(start.simulate(&mut |_: &State| Action::Search(0), &steps, 0..2, 0), "no time");
    let wild = rand_distr::Normal::new(f64::NAN, 1.0).unwrap();
    assert_refused(start.simulate(&mut Greedy, wild, 0..2, 0), "NaN");
    assert_refused(Solver::exhaustive(&steps, Policies::NeverBlind).value(&start), "no policy");
    assert_refused(Solver::new(&steps).value(&State::<f64>::start(600, 601)), "useful actions");
    assert_refused(StoppingRule::repaired(&steps, u32::MAX), "too large");
}

#[test]
fn the_limits_on_work_and_memory_can_be_set() {
    let (steps, start) = (steps(&[(0, 4), (10, 1), (30, 1)]), State::start(4, 5));
    let mut hurried = Solver::new(&steps).work_limit(500);
    assert_refused(hurried.value(&start), "500 steps");
    assert_eq!(hurried.work_limit(u64::MAX).value(&start), Ok(ratio(3103, 972)));
    assert_refused(Solver::new(&steps).memory_limit(500).value(&start), "500 bytes");
    assert_refused(start.evaluate_within(&mut Greedy, &steps, 500), "500 steps");
    assert_eq!(start.evaluate_within(&mut Greedy, &steps, u64::MAX), Ok(ratio(8, 3)));
}

#[test]
fn the_limits_hold_for_each_question_afresh() {
    let steps = steps(&[(0, 4), (10, 1), (30, 1)]);
    let mut solver = Solver::new(&steps).work_limit(5_000).memory_limit(10_000);
    for (height, gap) in (1..40).flat_map(|height| [1.0, 2.0].map(|gap| (height, gap))) {
        let leaves = vec![Leaf { height: 1, score: gap }, Leaf { height, score: 0.0 }];
        let state = State::new(leaves, 3).unwrap();
        assert_eq!(solver.value(&state), Solver::new(&steps).value(&state));
    }
}

#[test]
fn the_longest_games_need_little_stack() {
    let steps = steps(&[(1, 1), (2, 1)]);
    let hurried = |solver: Solver, height, time| {
        let start = State::<f64>::start(height, time);
        on_a_small_stack(|| solver.work_limit(1 << 17).value(&start))
    };
    assert_refused(hurried(Solver::new(&steps), 511, 512), "work limit");
    assert_refused(
        hurried(Solver::exhaustive(&steps, Policies::SearchFirst), 2, 510),
        "work limit",
    );
}

#[test]
fn threads_can_share_a_solver_to_copy_it() {
    let mut solver = Solver::new(&steps(&[(10, 1)]));
    let leaves = [Leaf { score: 0.0, height: 1 }, Leaf { score: 0.0, height: 1 }];
    let state = State::new(leaves.to_vec(), 2).unwrap();
    let copied = std::thread::scope(|scope| scope.spawn(|| solver.clone().value(&state)).join());
    assert_eq!((copied.unwrap(), solver.value(&state)), (Ok(ratio(1, 1)), Ok(ratio(1, 1))));
}
