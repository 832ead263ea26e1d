//! What one search of the root is asked to do.

use mimav_core::{Game, Side};

use super::extensions::ExtensionPolicy;
use super::move_list::index_of;
use super::node::Window;

/// The settings that every thread follows, checked.
#[derive(Clone, Copy)]
pub(super) struct Rules {
    pub(super) quiescence: i32,
    pub(super) extensions: ExtensionPolicy,
    pub(super) reductions: bool,
    pub(super) aspiration: bool,
    pub(super) threads: usize,
    pub(super) seed: Option<u64>,
}

/// One search of the root.
#[derive(Clone)]
pub(super) struct Task<M> {
    pub(super) plies: u32,
    /// The side from whose view the window and the finding are.
    pub(super) side: Side,
    pub(super) window: Window,
    /// The root's moves that are left out, since better lines have taken them.
    pub(super) excluded: Vec<M>,
    /// The moves to try first: the last depth's principal variation, from its end to the root.
    pub(super) guide: Vec<M>,
}

impl<M: Clone> Task<M> {
    pub(super) fn new(plies: u32, side: Side) -> Self {
        Self { plies, side, window: Window::FULL, excluded: Vec::new(), guide: Vec::new() }
    }

    pub(super) fn follow(&mut self, line: &[M]) {
        self.guide = line.iter().rev().cloned().collect();
    }

    /// The task with each move as its index in its position's list of moves.
    pub(super) fn to_indices<G: Game<Move = M>>(&self, game: &mut G) -> Task<usize>
    where
        M: PartialEq,
    {
        self.translate(game, |game, mv| Some((index_of(mv, game.moves())?.into(), mv.clone())))
    }

    /// `name` gives a move's new form, and the move itself.
    fn translate<G: Game, N>(
        &self,
        game: &mut G,
        name: impl Fn(&G, &M) -> Option<(N, G::Move)>,
    ) -> Task<N> {
        let excluded = self.excluded.iter().filter_map(|mv| Some(name(game, mv)?.0)).collect();
        let step = |mv| name(game, mv).inspect(|(_, mv)| game.play(mv));
        let line: Vec<_> = self.guide.iter().rev().map_while(step).collect();
        let guide = line.into_iter().rev().inspect(|(_, mv)| game.undo(mv)).map(|step| step.0);
        let Self { plies, side, window, .. } = *self;
        Task { plies, side, window, excluded, guide: guide.collect() }
    }
}

impl Task<usize> {
    /// The inverse of [`to_indices`](Task::to_indices).
    pub(super) fn to_moves<G: Game>(&self, game: &mut G) -> Task<G::Move> {
        self.translate(game, |game, index| game.moves().nth(*index).map(|mv| (mv.clone(), mv)))
    }
}
