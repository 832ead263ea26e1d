//! The two jobs of a prover that threads can share: the search, and writing out the forced wins.

use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;

use mimav_core::{Game, Stop};

use super::access::Access;
use super::forced_lines::{Outline, PIECE, Piece, write_pieces};
use super::forcing::Forcing;
use super::graph::Graph;
use super::search::{Descent, advance};
use super::worker::Worker;
use crate::common::{Halt, Step, Walk, with_helpers};
use crate::solver::error::SolveError;

type SharedGraph<G> = Mutex<Graph<<G as Game>::Move>>;
type Pieces<G> = Step<Vec<Piece<<G as Game>::Move>>>;

pub(in crate::solver) struct Crew<G: Game> {
    /// Does a share of the search.
    pub(super) advance: fn(&mut Worker<'_, G>, &SharedGraph<G>) -> Step<()>,
    /// Gives the pieces of a proof, in any order.
    pub(super) write: fn(&mut Worker<'_, G>, &Outline<G::Move>) -> Pieces<G>,
}

impl<G: Game> Crew<G> {
    pub(in crate::solver) const ALONE: Self =
        Self { advance, write: |main, outline| write_pieces(main, outline, &AtomicUsize::new(0)) };
}

impl<G: Game<Move: Send> + Clone + Send> Crew<G> {
    pub(in crate::solver) const TOGETHER: Self =
        Self { advance: advance_together, write: write_together };
}

/// Helpers only add to the graph, so one that fails does no harm. If its fault matters, the main
/// thread meets it too.
fn advance_together<G>(main: &mut Worker<'_, G>, graph: &SharedGraph<G>) -> Step<()>
where
    G: Game<Move: Send> + Clone + Send,
{
    // Most searches are over after the first round, and before a thread would have started.
    if Access::new(graph).expansions == 0 {
        return advance(main, graph);
    }
    main.walk.rewind(0);
    let (terms, budget) = (main.terms, main.walk.budget.clone());
    main.helpers.resize_with(terms.threads - 1, Forcing::new);
    let kits = main.helpers.drain(..).map(|forcing| (main.walk.game.clone(), forcing)).collect();
    let help = |(mut game, forcing): (G, _), dismissal: &Stop| {
        let walk = Walk::new(&mut game, budget.until(dismissal));
        let mut helper = Worker { walk, forcing, terms, helpers: Vec::new() };
        while let Ok(true) = Descent::round(&mut helper, graph) {}
        helper.forcing
    };
    let (has_grown, helpers) = with_helpers(kits, help, || Descent::round(main, graph));
    main.helpers = helpers;
    if has_grown? { Ok(()) } else { advance(main, graph) }
}

/// Every piece is needed, so a helper ends its own before it leaves, and its fault counts.
fn write_together<G>(main: &mut Worker<'_, G>, outline: &Outline<G::Move>) -> Pieces<G>
where
    G: Game<Move: Send> + Clone + Send,
{
    main.walk.rewind(0);
    let (terms, budget, next) = (main.terms, main.walk.budget.clone(), AtomicUsize::new(0));
    let helpers = (terms.threads - 1).min(outline.gaps.len() / PIECE);
    let kits = (0..helpers).map(|_| (main.walk.game.clone(), outline.clone())).collect();
    let help = |(mut game, outline): (G, _), _: &Stop| -> Result<_, SolveError> {
        let mut helper = Worker::new(Walk::new(&mut game, budget.clone()), terms);
        let pieces = write_pieces(&mut helper, &outline, &next);
        helper.walk.finish(pieces)
    };
    let (pieces, helpers) = with_helpers(kits, help, || write_pieces(main, outline, &next));
    helpers.into_iter().try_fold(pieces?, |mut pieces, more| {
        let more = more.map_err(|error| main.walk.fail_with(|_| error))?;
        pieces.extend(more.ok_or(Halt)?);
        Ok(pieces)
    })
}
