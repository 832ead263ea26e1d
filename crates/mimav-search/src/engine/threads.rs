//! Several threads on one search.
//!
//! Every thread searches the same tree, and results pass between them through the table.

use mimav_core::{Evaluator, Game, Score, Stop};

use super::move_list::index_of;
use super::node::Finding;
use super::search::Search;
use super::task::Task;
use crate::common::{SOLO_NODES, Sharing, Step, Walk, with_helpers};

/// Carries out one task, alone or with helpers. A pointer keeps the bounds that threads need off
/// every other method.
pub(super) type Runner<G, E> = fn(&mut Search<'_, G, E>, &Task<<G as Game>::Move>) -> Step<Finding>;

/// Runs a task with helper threads. The answer is the main thread's own; helpers only fill the
/// table, so a helper that is stopped or cannot start does no harm.
pub(super) fn run_together<G, E>(main: &mut Search<'_, G, E>, task: &Task<G::Move>) -> Step<Finding>
where
    G: Game + Clone + Send,
    E: Evaluator<G, Value = Score> + Sync,
{
    let threads = main.settings.threads;
    if threads == 1 || main.walk.budget.nodes() < SOLO_NODES {
        return main.root(task);
    }
    main.sharing = Sharing::with_others();
    // Moves need not be `Send`, so helpers get the root's by index. Below the root they need no
    // principal variation to follow, since the table holds its moves.
    let Task { plies, side, window, .. } = *task;
    let to_index = |mv| index_of(mv, main.walk.game.moves());
    let excluded: Vec<_> = task.excluded.iter().filter_map(to_index).collect();
    let first = task.previous_pv.last().and_then(to_index);
    let Search { evaluator, extensions, seen, .. } = *main;
    let (settings, tt) = (main.settings.clone(), main.tt.clone());
    let (sharing, history) = (main.sharing.clone(), main.orderer.history.clone());
    let share = main.walk.budget.split(threads);
    let help = |mut game: G, stop: &Stop| {
        let to_move = |index: &u16| game.moves().nth(usize::from(*index));
        let excluded = excluded.iter().filter_map(to_move).collect();
        let previous_pv = first.iter().filter_map(to_move).collect();
        let walk = Walk::new(&mut game, share.until(stop));
        let mut search = Search::new(walk, evaluator, settings.clone(), extensions, tt.clone());
        (search.sharing, search.orderer.history, search.seen) =
            (sharing.clone(), history.clone(), seen);
        // If a fault that it meets matters, the main thread meets it too.
        let _ = search.root(&Task { plies, side, window, excluded, previous_pv });
        (search.walk.budget.clone(), search.statistics)
    };
    let copies = vec![main.walk.game.clone(); threads - 1];
    let (found, helpers) = with_helpers(copies, help, |_| main.root(task));
    main.walk.budget.rejoin(helpers.iter().map(|(budget, _)| budget));
    helpers.iter().for_each(|(_, statistics)| main.statistics.add(statistics));
    found
}
