//! Several threads, each with a tree of its own. Their statistics are added up at the root.

use mimav_core::{Evaluator, Game, SeededRng, Stop};

use super::playout::{MctsSession, Settings};
use super::tree::Tree;
use crate::common::{ManyThreads, OneThread, StopOnDrop, Walk, check_threads, with_helpers};
use crate::error::SearchError;

/// Holds for [`OneThread`] always, and for [`ManyThreads`] with a game that threads can copy and an
/// evaluator that they can share.
#[expect(private_bounds, reason = "the private supertrait seals it")]
pub trait Workers<G: Game, E>: RunPlayouts<G, E> {}

impl<G: Game, E: Evaluator<G>> Workers<G, E> for OneThread {}

impl<G: Game + Clone + Send, E: Evaluator<G> + Sync> Workers<G, E> for ManyThreads {}

pub(super) trait RunPlayouts<G: Game, E> {
    /// Makes all the playouts of a search that began with these settings.
    fn run(main: &mut MctsSession<'_, G>, _: &Settings, evaluator: &E) -> Result<(), SearchError>;
}

impl<G: Game, E: Evaluator<G>> RunPlayouts<G, E> for OneThread {
    fn run(main: &mut MctsSession<'_, G>, _: &Settings, evaluator: &E) -> Result<(), SearchError> {
        main.run(evaluator, &Stop::new())
    }
}

impl<G: Game + Clone + Send, E: Evaluator<G> + Sync> RunPlayouts<G, E> for ManyThreads {
    fn run(
        main: &mut MctsSession<'_, G>,
        settings: &Settings,
        evaluator: &E,
    ) -> Result<(), SearchError> {
        let (threads, solved) = (settings.threads, &Stop::new());
        check_threads(threads)?;
        let (share, each) = (main.walk.budget.split(threads), main.most_playouts / threads as u64);
        // A helper makes its whole share of the playouts, even if the main thread is done sooner.
        let help = |(mut game, index): (G, u64), _: &Stop| {
            let seed = SeededRng::derive(settings.seed, index);
            let settings = Settings { seed, playouts: Some(each), ..settings.clone() };
            let (mut tree, walk) = (Tree::new(evaluator), Walk::new(&mut game, share.clone()));
            let mut helper = MctsSession::new(&mut tree, walk, &settings)?;
            helper.run(evaluator, solved)?;
            let (budget, playouts) = (helper.walk.budget.clone(), helper.playouts);
            drop(helper);
            Ok::<_, SearchError>((tree, budget, playouts))
        };
        let copies = (1..threads as u64).map(|index| (main.walk.game.clone(), index)).collect();
        let (own, helpers) = with_helpers(copies, help, |started| {
            // The playouts of a thread that cannot start fall to this one.
            main.most_playouts -= each * started as u64;
            // An error or a panic of this thread dismisses the others.
            let dismissal = StopOnDrop(solved);
            main.run(evaluator, solved).map(|()| std::mem::forget(dismissal))
        });
        let helpers: Vec<_> = own.and(helpers.into_iter().collect())?;
        main.walk.budget.rejoin(helpers.iter().map(|(_, budget, _)| budget));
        for (tree, _, playouts) in &helpers {
            main.tree.absorb(tree)?;
            main.playouts += playouts;
        }
        main.played.resize(main.tree.nodes.len(), None);
        Ok(())
    }
}
