//! Orders, attacks and proofs against every error pattern and every set of leaves.

use mimav_error::{Event, Order};
use mimav_tree::{Bounds, NodeId, Rational, Side};
use proptest::prelude::*;

use crate::oracle::{Small, World, big, seeded, small};

fn fewest_errors(world: &World, event: &Event<Rational>, counts: impl Fn(Small) -> bool) -> Order {
    let patterns = world.verdicts(event).filter(|(_, chance)| counts(*chance));
    let errors = patterns.map(|(pattern, _)| pattern.wrong.iter().filter(|wrong| **wrong).count());
    errors.min().map_or(Order::Infinite, |count| Order::Finite(count as u32))
}

fn is_about_a_move(event: &Event<Rational>) -> bool {
    matches!(event, Event::BestMove | Event::Move(_) | Event::MoveWithin(..))
}

/// Whether the leaves in the set prove the event, whatever the others are.
fn proves(world: &World, event: &Event<Rational>, set: usize) -> bool {
    let [lowest, highest] = world.range.map(|end| {
        let known =
            |(leaf, truth): (usize, &Small)| if set >> leaf & 1 == 1 { *truth } else { end };
        world.truths.iter().enumerate().map(known).collect::<Vec<_>>()
    });
    let judge = world.judge(event);
    if !is_about_a_move(event) {
        return [lowest, highest]
            .iter()
            .all(|end| judge(world.value(NodeId::ROOT, end), &[]) == Small::ONE);
    }
    let moves = world.moves(&lowest).into_iter().zip(world.moves(&highest)).enumerate();
    let worst: Vec<_> = moves
        .map(|(index, (a, b))| if world.is_chosen(event, index) { a.min(b) } else { a.max(b) })
        .collect();
    judge(Small::ZERO, &worst) == Small::ONE
}

fn most_disjoint(is_proof: &[bool]) -> Order {
    let mut most = vec![0; is_proof.len()];
    for set in 1..is_proof.len() {
        let subsets = std::iter::successors(Some(set), |part| {
            Some((part - 1) & set).filter(|part| *part > 0)
        });
        most[set] = subsets
            .filter(|&part| is_proof[part])
            .map(|part| 1 + most[set ^ part])
            .max()
            .unwrap_or(0);
    }
    if is_proof[0] { Order::Infinite } else { Order::Finite(most[is_proof.len() - 1]) }
}

fn check_proofs(world: &World, event: &Event<Rational>, is_proof: &[bool]) {
    let analysis = world.analysis();
    let proofs = analysis.disjoint_proofs(event).unwrap();
    let most = most_disjoint(is_proof);
    assert_eq!(proofs.count().exact(), Some(&most), "{} {event:?}", world.tree);
    let mut used = 0;
    for leaves in proofs.leaf_sets() {
        let set = leaves.iter().fold(0, |set, &leaf| set | 1 << world.index(leaf));
        assert!(is_proof[set] && set & used == 0, "{} {event:?}", world.tree);
        used |= set;
    }
    let kappa = analysis.kappa(event).unwrap();
    assert!(
        kappa == most
            || kappa > most
                && (world.tree.has_chance() || world.has_copies() || !world.has_default_model())
    );

    let (side, bound) = match event {
        Event::AtLeast(bound) => (Side::Max, bound),
        Event::AtMost(bound) => (Side::Min, bound),
        _ => return,
    };
    let range = Bounds::new(big(world.range[0]), big(world.range[1])).unwrap();
    assert_eq!(proofs.strategies(&world.tree).count(), proofs.leaf_sets().len());
    for strategy in proofs.strategies(&world.tree) {
        assert!(
            strategy.side() == side
                && !side.prefers(bound, &strategy.guarantee(&world.tree, &range))
        );
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn orders_and_attacks_agree_with_every_pattern(seed: u64) {
        let world = if seed % 3 == 1 { World::shared(seed, 26, 5).with_patterns() } else { World::new(seed) };
        let analysis = world.analysis();
        for event in world.events() {
            let kappa = fewest_errors(&world, &event, |chance| chance < Small::ONE);
            let lambda = fewest_errors(&world, &event, |chance| chance > Small::ZERO);
            prop_assert_eq!(analysis.kappa(&event)?, kappa, "{} {:?}", world.tree, event);
            prop_assert_eq!(analysis.lambda(&event)?, lambda, "{} {:?}", world.tree, event);
            let rough = world.analysis().support_limit(2).lambda_bounds(&event)?;
            prop_assert!(rough.low <= lambda && lambda <= rough.high);

            let attack = analysis.smallest_attack(&event)?;
            prop_assert_eq!(attack.as_ref().map(|a| a.changes().len() as u32), kappa.finite());
            let Some(attack) = attack else { continue };
            let mut leaves = world.truths.clone();
            for (leaf, value) in attack.changes() {
                let (leaf, value) = (world.index(*leaf), small(value));
                prop_assert!(world.wrong_values(leaf).iter().any(|wrong| wrong.0 == value));
                leaves[leaf] = value;
            }
            let chance = world.judge(&event)(world.value(NodeId::ROOT, &leaves), &world.moves(&leaves));
            prop_assert!(chance < Small::ONE, "{} {:?}", world.tree, event);
        }
    }

    #[test]
    fn proofs_agree_with_every_set_of_leaves(seed: u64) {
        let world = if seed % 3 == 1 { World::shared(seed, 14, 5) } else { World::without_patterns(seed, 7) };
        let all = (1 << world.truths.len()) - 1;
        for event in world.events() {
            let is_needed = |leaf: &NodeId| {
                proves(&world, &event, all) && !proves(&world, &event, all ^ 1 << world.index(*leaf))
            };
            let needed: Vec<_> = world.leaves().filter(is_needed).collect();
            prop_assert_eq!(world.analysis().essential_leaves(&event)?, needed, "{} {:?}", world.tree, event);
            if matches!(event, Event::AtLeast(_) | Event::AtMost(_)) || is_about_a_move(&event) {
                let is_proof: Vec<_> = (0..=all).map(|set| proves(&world, &event, set)).collect();
                check_proofs(&world, &event, &is_proof);
            }
        }
    }
}
