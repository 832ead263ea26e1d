//! Rewards, discounts and listed interventions.

use mimav_fuel::petgraph::graph::NodeIndex;
use mimav_fuel::petgraph::graphmap::DiGraphMap;
use mimav_fuel::{
    ChainFile, Choice, EndlessWalks, FuelError, Lattice, Node, Plan, Process, ProcessBuilder, Worth,
};
use mimav_tree::{Rational, Scalar, SeededRng, Value, ratio};

use crate::enumeration::{Move, Problem, total};
use crate::support::{assert_refused, grid};

pub(crate) const RETENTION: &str = "from,to,probability,action,price,reward,payoff
unsure,stays,0.3,,,,\nunsure,leaves,0.7,,,,
unsure,stays,0.4,call,1,,\nunsure,unsure,0.5,call,1,,\nunsure,leaves,0.1,call,1,,
unsure,stays,1,discount,2,-10,\nstays,,,,,,100\nleaves,,,,,,0\n";

pub(crate) fn values<N: Node, S: Scalar>(
    process: &Process<N, S>,
    node: N,
    fuel: u32,
) -> Vec<String> {
    let plan = process.solve(fuel).unwrap();
    (0..=fuel).map(|fuel| plan.value(node, fuel).unwrap().to_string()).collect()
}

fn table<S: Scalar>(rows: &str) -> ProcessBuilder<usize, S> {
    let text =
        format!("from,to,probability,reward,action,price,payoff\n{}", rows.replace(' ', "\n"));
    ChainFile::parse(&text).unwrap().process().unwrap()
}

/// Checks the values of one level, and that the plan's choices earn them.
fn assert_level<S: Scalar>(
    problem: &Problem,
    plan: &Plan<NodeIndex, S>,
    (below, best): (&[Vec<Rational>], &[Rational]),
    charge: Option<&Rational>,
) {
    let (fuel, mut policy) = (below.len() as u32, Vec::new());
    for (node, best) in best.iter().map(total).enumerate() {
        let found = plan.value(NodeIndex::new(node), fuel).unwrap().as_f64();
        let is_right = found == best || (found - best).abs() <= plan.error_bound() + 1e-13;
        assert!(is_right, "V{fuel}({node}) is {found}, not {best}, in {problem:?}");
        let is_chosen = |option: &Move| match plan.choice(NodeIndex::new(node), fuel) {
            Ok(Choice::Drift) => option.name.is_none() && option.price == 0,
            Ok(Choice::Force(to)) => {
                option.name.is_none() && option.price == 1 && option.outcomes[0].0 == to.index()
            }
            Ok(Choice::Intervene(name)) => option.name.as_deref() == Some(name),
            Err(_) => best.is_infinite() && option.price == 0,
        };
        let pay = |option: &Move| option.outcomes[0].2 * if problem.minimises { -1 } else { 1 };
        policy.extend(problem.options(node).into_iter().filter(is_chosen).max_by_key(pay));
    }
    let earned = problem.score(&Vec::from_iter(&policy), below, charge);
    for (earned, best) in earned.iter().map(total).zip(best.iter().map(total)) {
        assert!(
            best.is_infinite() || (earned - best).abs() < 1e-7,
            "{earned} for {best}: {problem:?}"
        );
    }
}

#[test]
fn values_and_policies_are_the_best_of_all() {
    let mut unbounded = 0;
    for seed in 0..100 {
        let (problem, mut levels) = (Problem::random(seed, 3), Vec::new());
        let float = problem.process::<f64>().solve(3).unwrap();
        let exact = problem.process::<Rational>().solve(3).unwrap();
        for _ in 0..=3 {
            let best = problem.best(&levels, None);
            assert_level(&problem, &float, (&levels, &best), None);
            assert_level(&problem, &exact, (&levels, &best), None);
            levels.push(best);
        }
        unbounded += usize::from(levels[3].iter().any(|score| total(score).is_infinite()));
    }
    assert!((4..50).contains(&unbounded), "{unbounded}");
}

#[test]
fn a_price_on_fuel_gives_the_best_net_total() {
    for (seed, price) in (0..45).zip([ratio(0, 1), ratio(5, 16), ratio(39, 32)].iter().cycle()) {
        let problem = Problem::random(seed, 3);
        let best = problem.best(&[], Some(price));
        let float = problem.process::<f64>().solve_priced(&price.as_f64()).unwrap();
        let exact = problem.process::<Rational>().solve_priced(price).unwrap();
        assert_level(&problem, &float, (&[], &best), Some(price));
        assert_level(&problem, &exact, (&[], &best), Some(price));
    }
}

#[test]
fn simulated_walks_earn_the_value_and_spend_as_expected() {
    let (start, mut spenders) = (NodeIndex::new(5), 0);
    for seed in 0..80 {
        let problem = Problem { discount: 4, ..Problem::random(seed, 6) };
        let process =
            if seed % 4 == 0 { Problem::random(seed, 6) } else { problem }.process::<f64>();
        let plan = if seed % 3 == 0 { process.solve_priced(&0.3119) } else { process.solve(4) };
        let Ok(plan) = plan else { continue };
        let Worth::Finite(value) = plan.value(start, 4).unwrap() else { continue };
        let walks = plan.simulate(start, 4, 0..2_000, seed).unwrap();
        let near = |found: mimav_tree::Estimate, truth: f64| {
            (found.value - truth).abs() <= 4.5 * found.standard_error + 1e-3
        };
        assert!(near(walks.payoff, value), "{seed}: {walks:?} for {value}");
        let spent: f64 = plan.spending(start, 4).unwrap().iter().map(|(_, units)| units).sum();
        assert!(seed % 4 == 0 || near(walks.fuel, spent), "{seed}: {walks:?} for {spent}");
        spenders += usize::from(spent > 0.0);
    }
    assert!(spenders > 12, "{spenders}");
}

#[test]
fn the_retention_table_has_its_known_answers() {
    let process =
        ChainFile::<Rational>::parse(RETENTION).unwrap().process().unwrap().build().unwrap();
    assert_eq!(values(&process, 0, 4), ["30", "55", "90", "90", "90"]);
    let plan = process.solve(4).unwrap();
    let choices = [0, 1, 2, 4].map(|fuel| plan.choice(0, fuel).unwrap().to_string());
    assert_eq!(choices, ["drift", "call", "discount", "discount"]);
    assert_eq!(
        [1, 2, 3].map(|fuel| plan.marginal_worth(0, fuel).unwrap().to_string()),
        ["25", "35", "0"]
    );
    assert_eq!(plan.spending(0, 4).unwrap()[0], ratio(2, 1));
    assert_refused(
        plan.value(0, 5),
        "fuel level 5 is needed, but the solution holds only levels 0 to 4",
    );

    // Calling until it ends takes two units on average, and earns 80.
    for (price, value, choice) in [(10, 70, "discount"), (40, 30, "drift")] {
        let priced = process.solve_priced(&ratio(price, 1)).unwrap();
        assert_eq!(priced.value(0, 0), Ok(Worth::Finite(ratio(value, 1))));
        assert_eq!(priced.choice(0, 7).unwrap().to_string(), choice);
    }
    let mut csv = Vec::new();
    process.solve(2).unwrap().write_csv(&mut csv, |_| "=a,b".into()).unwrap();
    let rows =
        "\"'=a,b\",0,drift,,0,30,0\n\"'=a,b\",1,call,,1,55,25\n\"'=a,b\",2,discount,,2,90,35\n";
    assert_eq!(
        String::from_utf8(csv).unwrap(),
        format!("node,fuel,action,to,price,value,worth\n{rows}")
    );
    let dot = plan.to_dot(2, |node| node.to_string()).unwrap();
    assert!(dot.contains("n0 -> n1 [label=\"discount: 1 (-10)\", color=darkorange"), "{dot}");
}

#[test]
fn snakes_and_ladders_takes_its_known_turns() {
    let feet = [1, 4, 9, 21, 28, 36, 51, 71, 80, 16, 47, 49, 56, 62, 64, 87, 93, 95, 98];
    let heads = [38, 14, 31, 42, 84, 44, 67, 91, 100, 6, 26, 11, 53, 19, 60, 24, 73, 75, 78];
    let jump = |square| feet.iter().position(|&foot| foot == square).map_or(square, |at| heads[at]);
    let throw = |from, face| {
        format!("{from},{},1/6,1 ", if from + face > 100 { from } else { jump(from + face) })
    };
    let rows: String =
        (0..100).flat_map(|from| (1..=6).map(move |face| throw(from, face))).collect();
    let plan = table::<f64>(&rows).minimise().build().unwrap().solve(4).unwrap();
    for (fuel, turns) in
        (0..).zip([39.2251223082, 23.2418651557, 13.4309997935, 9.7636172854, 7.5216263717])
    {
        assert!((plan.value(0, fuel).unwrap().as_f64() - turns).abs() < 1e-9);
    }
}

#[test]
fn the_general_solvers_agree_with_the_pure_one() {
    let chain = grid::<f64>(13);
    let (pure, builder) = (chain.solve(3).unwrap(), ProcessBuilder::from_chain(&chain, |_, _| 0.0));
    // An intervention that gains nothing keeps the process from being pure.
    let plans = [None, Some(0), Some(1)].map(|price| {
        let idle =
            |price| builder.clone().intervention([6, 6], "wait", price, [([6, 6], 1.0, 0.0)]);
        price.map_or(builder.clone(), idle).forcing(true).build().unwrap().solve(3).unwrap()
    });
    for plan in plans {
        let gap = |cell| plan.value(cell, 3).unwrap().as_f64() - pure.value(cell, 3).unwrap();
        assert!(
            chain.nodes().all(|cell| gap(cell).abs() <= plan.error_bound() + pure.error_bound())
        );
    }
}

#[test]
fn floats_stay_within_their_bound_where_rewards_cancel_and_exits_are_rare() {
    fn solve<S: Scalar>(seed: u64) -> Plan<[usize; 1], S> {
        let (line, mut rng) = (Lattice::new([24]), SeededRng::new(seed));
        let line = line.step([-1], S::from_ratio(1 + seed % 3, 1)).step([1], S::one());
        let chain = line.chain(|[x]| (x == 23).then(S::one)).unwrap();
        let heights: Vec<_> = (0..24).map(|_| rng.below(1_000) as i32).collect();
        let builder =
            ProcessBuilder::from_chain(&chain, |[a], [b]| S::from_points(heights[b] - heights[a]));
        builder.build().unwrap().tolerance(1.0).unwrap().solve(2).unwrap()
    }
    for seed in 0..9 {
        let (float, exact) = (solve::<f64>(seed), solve::<Rational>(seed));
        for cell in float.process().nodes() {
            let gap =
                float.value(cell, 2).unwrap().as_f64() - exact.value(cell, 2).unwrap().as_f64();
            assert!(gap.abs() <= float.error_bound(), "{seed}: {gap} for {}", float.error_bound());
        }
    }
}

#[test]
fn spending_is_found_alike_in_floats_and_fractions() {
    fn spending<S: Scalar>() -> mimav_fuel::Values<[usize; 2], S> {
        let process = ProcessBuilder::from_chain(&grid::<S>(7), |_, _| S::zero()).build().unwrap();
        process.solve(1).unwrap().spending([3, 3], 1).unwrap()
    }
    let (float, exact) = (spending::<f64>(), spending::<Rational>());
    assert!(
        float
            .iter()
            .all(|(cell, units)| (units - exact[cell].as_f64()).abs() <= float.error_bound())
    );
    // The chance of spending at a cell is that of reaching it first of all the cells that spend.
    let solution = grid::<Rational>(7).solve(1).unwrap();
    let (spending, square) = (solution.spend_set(1).unwrap(), Lattice::new([7, 7]));
    for &cell in &spending {
        let ends = |other| {
            (square.is_border(other) || spending.contains(&other))
                .then(|| ratio(u8::from(other == cell), 1))
        };
        assert_eq!(square.chain(ends).unwrap().harmonic_extension().unwrap()[[3, 3]], exact[cell]);
    }
}

#[test]
fn large_budgets_and_prices_cost_only_the_levels_that_differ() {
    let retry = "s,lose,1 s,win,1/2,,try s,s,1/2,,try win,,,,,,1 lose,,,,,,0";
    let plan = table::<f64>(retry).build().unwrap().solve(u32::MAX).unwrap();
    assert!((plan.value(0, u32::MAX).unwrap().as_f64() - 1.0).abs() <= plan.error_bound());
    assert!((plan.spending(0, u32::MAX).unwrap()[0] - 2.0).abs() < 1e-9);
    let endless = table::<Rational>(retry).build().unwrap().solve(u32::MAX).unwrap_err();
    assert!(matches!(endless, FuelError::TooLarge(_)));

    let dear = table::<Rational>(&retry.replace("try", "try,1000000000")).build().unwrap();
    let plan = dear.planner().last_level_only().solve(3_999_999_999).unwrap();
    assert_eq!(plan.value(0, 3_999_999_999), Ok(Worth::Finite(ratio(7, 8))));
    assert!(plan.value(0, 0).is_err() && plan.write_csv(Vec::new(), |_| "s".into()).is_ok());
}

#[test]
fn unbounded_and_undefined_totals_are_reported() {
    let trap = table::<f64>("s,pit,1/2 s,end,1/2 pit,pit,1,-1").build().unwrap();
    assert_eq!(values(&trap, 0, 1), ["-inf", "0"]);
    let plan = trap.solve(1).unwrap();
    assert_eq!(plan.marginal_worth(0, 1), Ok(Worth::Infinity));
    assert_refused(
        plan.choice(0, 0),
        "the value of node s is unbounded, so no policy is given for it",
    );
    let swing = table::<f64>("a,b,1,1 b,a,1,-1");
    assert!(matches!(swing.clone().build().unwrap().solve(0), Err(FuelError::NoTotal { .. })));
    assert!(
        (swing.discount(0.5).build().unwrap().solve(0).unwrap().value(0, 0).unwrap().as_f64()
            - 2.0 / 3.0)
            .abs()
            < 1e-9
    );
}

#[test]
fn faulty_processes_are_refused_by_name() {
    let graph = DiGraphMap::<_, f64>::from_edges([('s', 'w', 1.0)]);
    let plain = || ProcessBuilder::from_graph(&graph, |arc| (*arc.2, 0.0), |_| Some(1.0));
    let with = |node, outcome| plain().intervention(node, "go", 1, [outcome]);
    for (builder, cause) in [
        (with('s', ('x', 1.0, 0.0)), "node 'x' is not in the graph"),
        (with('s', ('w', 0.5, 0.0)), "the action `go` at node 's' add up to 0.5,"),
        (with('s', ('w', 0.0, 0.0)).normalise(), "add up to 0,"),
        (with('s', ('w', -1.0, 0.0)), "has weight -1"),
        (with('s', ('w', 1.0, f64::NAN)), "has reward NaN"),
        (with('w', ('s', 1.0, 0.0)), "leaves a sink"),
        (with('s', ('w', 1.0, 0.0)).intervention('s', "go", 2, []), "listed twice"),
        (plain().discount(f64::NAN), "the discount is NaN"),
    ] {
        let message = builder.build().unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    let stuck = table::<f64>("s,w,1,,go w,,,,,,1").build().unwrap_err();
    assert!(stuck.to_string().starts_with("node s has no move for when the fuel has run out"));
    assert!(plain().build().unwrap().solve_priced(&-1.0).is_err());
}

#[test]
fn floats_and_fractions_agree_by_both_rules_for_endless_walks() {
    // In a large process, one odd move sends all of it to the graph layer. So most are tiny.
    for seed in 0..3_000 {
        let problem = Problem::random(seed, if seed < 150 { 12 } else { 2 });
        for endless in [EndlessWalks::Rewards, EndlessWalks::Infinite] {
            let float =
                problem.builder::<f64>().endless_walks(endless).build().unwrap().solve(2).unwrap();
            let exact = problem
                .builder::<Rational>()
                .endless_walks(endless)
                .build()
                .unwrap()
                .solve(2)
                .unwrap();
            for (node, fuel) in float.process().nodes().flat_map(|node| [(node, 0), (node, 2)]) {
                let [found, truth] = [
                    float.value(node, fuel).unwrap().as_f64(),
                    exact.value(node, fuel).unwrap().as_f64(),
                ];
                let is_right = found == truth
                    || (found - truth).abs() <= float.error_bound() + 1e-15 * found.abs().min(1e9);
                assert!(is_right, "{seed}, {endless:?}: V{fuel}({node:?}) is {found}, not {truth}");
            }
        }
    }
}

#[test]
fn a_loop_that_gains_is_unbounded_even_where_endless_walks_are_worst() {
    let process = table::<f64>("s,w,1,0,leave,0 s,s,1,-1,stay,0 w,,,,,,1").minimise();
    let plan = process.endless_walks(EndlessWalks::Infinite).build().unwrap().solve(0).unwrap();
    assert_eq!(plan.value(0, 0).unwrap().as_f64(), f64::NEG_INFINITY);
}

#[test]
fn a_large_slippery_grid_is_crossed_in_the_fewest_steps() {
    // Each step gets nearer to the corner four times in five, or else stays. So it takes 5/4 tries.
    let square = Lattice::new([90, 90]);
    let chain = square.chain(|cell| (cell == [0, 0]).then_some(0.0)).unwrap();
    let mut builder = ProcessBuilder::from_chain(&chain, |_, _| 1.0).minimise();
    for cell in chain.nodes() {
        for ((to, _), name) in chain.arcs(cell).zip(["a", "b", "c", "d"]) {
            builder = builder.intervention(cell, name, 0, [(to, 0.8, 1.0), (cell, 0.2, 1.0)]);
        }
    }
    let plan = builder.build().unwrap().solve(0).unwrap();
    let gap = |[x, y]: [usize; 2]| plan.value([x, y], 0).unwrap().as_f64() - 1.25 * (x + y) as f64;
    assert!(chain.nodes().all(|cell| gap(cell).abs() <= plan.error_bound()));
}
