//! κ and the conspiracy number.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use mimav::error::{Analysis, Event};
use mimav::search::Limits;
use mimav::search::conspiracy::{ConspiracySearch, Target};
use mimav::tree::{
    Bounds, Evaluator, Game, NodeId, RandomTree, Rational, Tree, TreeGame, Turn, ratio,
};

use crate::verify::{Claim, Context, Verdict};

const HEIGHT: u32 = 3;

pub(super) fn claims() -> Vec<Claim> {
    vec![Claim::new(
        "cross/conspiracy-number",
        "Doerr and Lorenz, Lemma 6; McAllester (1988)",
        "The order κ with which the root stays near its value equals its conspiracy number.",
        Verdict::Supported,
        kappa_is_the_conspiracy_number,
    )]
}

/// A tree as the top of a longer game, so that its leaves are estimates and may be wrong.
struct Unfinished<'a>(TreeGame<'a, Rational>);

impl<'a> Game for Unfinished<'a> {
    type Move = NodeId;

    fn turn(&self) -> Turn {
        if self.0.turn().outcome().is_some() { Turn::Max } else { self.0.turn() }
    }

    fn moves(&self) -> impl Iterator<Item = NodeId> + use<'a> {
        self.0.moves()
    }

    fn play(&mut self, child: &NodeId) {
        self.0.play(child);
    }

    fn undo(&mut self, child: &NodeId) {
        self.0.undo(child);
    }

    fn weight(&self, child: &NodeId) -> u64 {
        self.0.weight(child)
    }
}

fn conspiracy_number(tree: &Tree<Rational>, tolerance: Rational) -> Result<Option<u32>> {
    let evaluator = |game: &Unfinished| game.0.exact_payoff().unwrap_or_else(|| ratio(1, 2));
    let search =
        ConspiracySearch::new(evaluator.within(Bounds::unit()), Target::Value { tolerance });
    let search = search.errors(u32::MAX).limits(Limits::new().depth(HEIGHT));
    Ok(search.search(&mut Unfinished(tree.game()?))?.conspiracy_number)
}

fn kappa_is_the_conspiracy_number(context: &Context) -> Result<String> {
    let trees = if context.full { 1_500 } else { 100 };
    let recipe = RandomTree::new(HEIGHT).branching(2..=3).leaf_values(5).chance(0.3).weighted();
    let mut orders = BTreeSet::new();
    for seed in 0..trees {
        let tree: Tree<Rational> = recipe.generate(seed)?;
        for tolerance in [ratio(0, 1), ratio(1, 4), ratio(2, 5)] {
            let near = Event::Between(tree.value() - &tolerance, tree.value() + &tolerance);
            let kappa = Analysis::new(&tree)?.kappa(&near)?.finite();
            let number = conspiracy_number(&tree, tolerance)?;
            ensure!(kappa == number, "κ is {kappa:?}, but the search finds {number:?} on {tree}");
            orders.extend(kappa);
        }
    }
    let greatest = orders.last().unwrap_or(&0);
    Ok(format!(
        "Error analysis and conspiracy search agree on {trees} exact random MAX/MIN/AVG trees, at \
         three tolerances each, with κ up to {greatest}."
    ))
}
