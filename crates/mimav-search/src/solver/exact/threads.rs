//! Several threads on one question.
//!
//! Every thread asks it of its own copy of the game, and answers pass between them through the
//! table. The answer is the main thread's own, so a helper that is stopped does no harm.

use mimav_core::{Game, OnProgress, Score, Stop};

use super::search::Search;
use crate::common::{ManyThreads, OneThread, SOLO_NODES, Sharing, Step, Walk, with_helpers};

/// How a question is put to the search. Only the implementation for threads needs to copy the game.
pub(in crate::solver) trait SolverThreads<G: Game> {
    /// Answers whether the value of the current position reaches `threshold`.
    fn ask(search: &mut Search<'_, G>, threshold: Score) -> Step<Score>;
}

impl<G: Game> SolverThreads<G> for OneThread {
    fn ask(search: &mut Search<'_, G>, threshold: Score) -> Step<Score> {
        search.ask(threshold)
    }
}

impl<G: Game + Clone + Send> SolverThreads<G> for ManyThreads {
    fn ask(main: &mut Search<'_, G>, threshold: Score) -> Step<Score> {
        let threads = main.threads;
        if threads == 1 {
            return main.ask(threshold);
        }
        let ply = main.walk.ply();
        let limit = main.walk.budget.cap(SOLO_NODES);
        let solo = main.ask(threshold);
        main.walk.budget.uncap(limit);
        if solo.is_ok() || main.walk.has_failed() {
            return solo;
        }
        main.walk.rewind(ply);
        main.walk.visit()?;

        main.sharing = Sharing::with_others();
        let (table, sizes, sharing) =
            (main.tt.shared.clone(), main.sizes.clone(), main.sharing.clone());
        let (depth_limit, is_about_points) = (main.depth_limit - ply, main.is_about_points);
        let share = main.walk.budget.split(threads);
        let help = |mut game: G, stop: &Stop| {
            let walk = Walk::new(&mut game, share.until(stop));
            let mut search =
                Search::new(walk, table.clone(), Some(depth_limit), 1, OnProgress::default());
            (search.sizes, search.sharing) = (sizes.clone(), sharing.clone());
            search.is_about_points = is_about_points;
            // If a fault that it meets matters, the main thread meets it too.
            let _ = search.ask(threshold);
            search.walk.budget.clone()
        };
        let copies = vec![main.walk.game.clone(); threads - 1];
        let (bound, budgets) = with_helpers(copies, help, |_| main.ask(threshold));
        main.sharing = Sharing::alone();
        main.walk.budget.rejoin(budgets.iter());
        bound
    }
}
