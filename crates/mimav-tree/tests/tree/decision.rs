//! Risk profiles and the worth of information, against every combination of outcomes.

use mimav_tree::{DecisionError, Kind, NodeId, Rational, Side, Tree, ratio};
use proptest::prelude::*;

use crate::{any_tree, exact, seeded};

/// The value if the outcomes of some AVG nodes are known, by their indices.
fn value_given(tree: &Tree<Rational>, node: NodeId, known: &[(NodeId, usize)]) -> Rational {
    let mut values = tree.children(node).map(|child| value_given(tree, child, known));
    match (tree.kind(node), known.iter().find(|entry| entry.0 == node)) {
        (Kind::Leaf, _) => tree.leaf_value(node).unwrap().clone(),
        (Kind::Max, _) => values.max().unwrap(),
        (Kind::Min, _) => values.min().unwrap(),
        (Kind::Avg, Some(&(_, outcome))) => values.nth(outcome).unwrap(),
        (Kind::Avg, None) => values.zip(tree.weights(node).iter()).map(|(v, w)| v * w).sum(),
    }
}

/// The mean value if these independent events are known.
fn value_knowing(
    tree: &Tree<Rational>,
    events: &[&[NodeId]],
    known: &[(NodeId, usize)],
) -> Rational {
    let Some((nodes, others)) = events.split_first() else {
        return value_given(tree, NodeId::ROOT, known);
    };
    let given = |(outcome, weight): (usize, &Rational)| {
        let known: Vec<_> =
            nodes.iter().map(|&node| (node, outcome)).chain(known.iter().copied()).collect();
        weight * value_knowing(tree, others, &known)
    };
    tree.weights(nodes[0]).iter().enumerate().map(given).sum()
}

fn worths(text: &str) -> (Vec<String>, String) {
    let tree = exact(text);
    let each = tree.information().unwrap().iter().map(|event| event.worth.to_string()).collect();
    (each, tree.perfect_information().unwrap().to_string())
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn information_agrees_with_every_combination_of_outcomes(a in any_tree(), b in any_tree(), seed: u8) {
        // Two options meet the same weather, amid chance nodes of their own.
        let top = ["max", "min"][usize::from(seed % 2)];
        let tree = exact(&format!("{top}(w = avg(1/4: {a}, 3/4: 1/2), max(1/4, w = avg(1/4: 0, 3/4: {b})))"));
        let events = tree.information()?;
        let gain = |events: &[&[NodeId]]| {
            let gain = value_knowing(&tree, events, &[]) - tree.value();
            if tree.kind(NodeId::ROOT) == Side::Max.into() { gain } else { -gain }
        };
        prop_assert_eq!(events[0].nodes.len(), 2);
        for event in &events {
            prop_assert_eq!(&event.worth, &gain(&[&event.nodes]), "{}", tree);
        }
        if events.len() <= 4 {
            let all: Vec<_> = events.iter().map(|event| event.nodes.as_slice()).collect();
            prop_assert_eq!(tree.perfect_information()?, gain(&all), "{}", tree);
        }
        let risks = tree.risk_profile()?;
        prop_assert_eq!(risks.iter().map(|risk| &risk.1).sum::<Rational>(), ratio(1, 1));
        prop_assert_eq!(risks.iter().map(|risk| &risk.0 * &risk.1).sum::<Rational>(), tree.value());
    }
}

#[test]
fn a_test_that_foretells_an_event_is_weighed_by_bayes_rule() {
    // Raiffa's wildcatter. A clairvoyant never pays for the test, and gets 55.
    let after = |dry, wet, soaking| {
        format!("max(-10, oil = avg({dry}: dry = -80, {wet}: wet = 40, {soaking}: soaking = 190))")
    };
    let (none, open, closed) = (
        after("30/41", "9/41", "2/41"),
        after("15/35", "12/35", "8/35"),
        after("5/24", "9/24", "10/24"),
    );
    let text = format!(
        "max(0, oil = avg(0.2: soaking = 200, 0.5: dry = -70, 0.3: wet = 50), \
         test = avg(0.41: {none}, 0.35: {open}, 0.24: {closed}))"
    );
    assert_eq!(exact(&text).value(), ratio(45, 2));
    let (each, all) = worths(&text);
    assert_eq!((each[0].as_str(), each.len(), all.as_str()), ("65/2", 2, "65/2"));
}

#[test]
fn a_label_makes_one_event_only_where_it_can() {
    let events = |text| exact(text).information().unwrap().len();
    assert_eq!(worths("max(w = avg(0, 1), w = avg(0, 1))"), (vec!["0".into()], "0".into()));
    assert_eq!(worths("max(w = avg(0, 1), w = avg(1, 0))").1, "1/2");
    assert_eq!(worths("max(avg(0, 1), avg(0, 1))").1, "1/4");
    // The choice changes the chances; the outcomes differ; a die is thrown twice.
    assert_eq!(events("max(w = avg(0.6: 1, 0.4: 0), w = avg(0.8: 1, 0.2: 0))"), 2);
    assert_eq!(events("max(w = avg(0, 1), w = avg(0, 1, 2))"), 2);
    assert_eq!(events("max(1, die = avg(0, die = avg(0, 4)))"), 2);

    let both = "a = avg(b = avg(0.8: 1, 0.2: 0), b = avg(0.2: 1, 0.8: 0))";
    let entangled =
        exact(&format!("max(a = avg(0, 1), b = avg(0, 1), {both})")).perfect_information();
    assert_eq!(entangled, Err(DecisionError::Entangled("a".into())));
}

#[test]
fn too_many_linked_events_are_refused_at_once() {
    let bets: Vec<_> = (0..60).map(|k| format!("e{k} = avg(0, 1), e{k} = avg(1, 0)")).collect();
    let tree = exact(&format!("max({})", bets.join(", ")));
    assert_eq!(tree.information().unwrap().len(), 60);
    assert!(matches!(tree.perfect_information(), Err(DecisionError::TooLarge(_))));
}
