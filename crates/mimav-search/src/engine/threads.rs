//! Several threads on one search.
//!
//! Every thread searches the same tree, and results pass between them through the table.

use mimav_core::{Evaluator, Game, Score, Stop};

use super::node::Finding;
use super::rules::Task;
use super::search::Search;
use crate::common::{Sharing, Step, Walk, with_helpers};

/// Carries out one task, alone or with helpers. A pointer keeps the bounds that threads need off
/// every other method.
pub(super) type Runner<G, E> = fn(&mut Search<'_, G, E>, &Task<<G as Game>::Move>) -> Step<Finding>;

/// A search this small is over before a thread has started.
const SOLO_NODES: u64 = 2_000;

/// Runs a task with helper threads. The answer is the main thread's own; helpers only fill the
/// table, so a helper that is stopped or cannot start does no harm.
pub(super) fn run_together<G, E>(main: &mut Search<'_, G, E>, task: &Task<G::Move>) -> Step<Finding>
where
    G: Game + Clone + Send,
    E: Evaluator<G, Value = Score> + Sync,
{
    let (evaluator, rules, seen) = (main.evaluator, main.rules, main.seen);
    if rules.threads == 1 || main.walk.budget.nodes() < SOLO_NODES {
        return main.root(task);
    }
    main.sharing = Sharing::with_others();
    // Moves need not be `Send`, so helpers get the task with indices in their place.
    let indexed = task.to_indices(main.walk.game);
    let helper = |main: &mut Search<'_, G, E>| {
        (main.walk.game.clone(), main.sharing.clone(), main.orderer.history.clone())
    };
    let kits: Vec<_> = (1..rules.threads).map(|_| (helper(main), main.tt.clone())).collect();
    let share = main.walk.budget.split(rules.threads);
    let help = |((mut game, sharing, history), tt), stop: &Stop| {
        let task = indexed.to_moves(&mut game);
        let mut search = Search::new(Walk::new(&mut game, share.until(stop)), evaluator, rules, tt);
        (search.sharing, search.orderer.history, search.seen) = (sharing, history, seen);
        // If a fault that it meets matters, the main thread meets it too.
        let _ = search.root(&task);
        (search.walk.budget.clone(), search.statistics)
    };
    let (found, helpers) = with_helpers(kits, help, |_| main.root(task));
    main.walk.budget.rejoin(helpers.iter().map(|(budget, _)| budget));
    helpers.iter().for_each(|(_, statistics)| main.statistics.add(statistics));
    found
}
