//! What a table says of a position's moves.

use mimav_core::{Game, Score, Side, list_moves};
use rustc_hash::FxHashSet;

use super::index::narrowed;
use super::probe::{GameTable, is_drawn};
use crate::common::{Walk, peek};
use crate::error::SearchError;

impl GameTable {
    /// Every move that can happen, with the [`value`](Self::value) of playing it. Wins are counted
    /// from before the move, and a finished position has no moves.
    pub fn move_values<G: Game>(&self, game: &mut G) -> Option<Vec<(G::Move, Score)>> {
        self.find(game)?;
        each_move(game, |game| Some(self.value(game)?.later(1)))
    }

    /// The moves that achieve the value, if a player is to move. Whichever of them is played each
    /// time, play never circles among ties.
    ///
    /// Without chance they are the quickest for the side that is ahead, the slowest for the other,
    /// and in a drawn position all that keep the draw. With chance they are the move for which the
    /// error bound was proved, and its images.
    pub fn best_moves<G: Game>(&self, game: &mut G) -> Option<Vec<G::Move>> {
        let (row, _) = self.find(game)?;
        let Some(side) = game.turn().side() else { return Some(Vec::new()) };
        if self.contents.chance.is_none() {
            let ranked = each_move(game, |game| self.rank(game, side))?;
            let best = ranked.iter().map(|&(_, rank)| rank).max();
            return best.map(|best| marked(ranked, best));
        }
        let keyed = each_move(game, |game| Some(narrowed(game.table_key()?.key).0))?;
        let mut keys: Vec<_> = keyed.iter().map(|&(_, key)| key).collect();
        keys.sort_unstable();
        keys.get(self.contents.steps.get(row) as usize).map(|&best| marked(keyed, best))
    }

    /// Best play for both sides, until the game ends, chance moves, or a position comes back.
    pub fn best_line<G: Game>(&self, game: &mut G) -> Option<Vec<G::Move>> {
        let (mut walk, mut seen) = (Walk::<G, SearchError>::unlimited(game), FxHashSet::default());
        while seen.insert(self.find(walk.game)?.0)
            && let Some(mv) = self.best_moves(walk.game)?.into_iter().next()
        {
            walk.play(mv);
        }
        Some(walk.line().to_vec())
    }

    /// The moves among which the player to move may choose, and still get the value against anyone.
    /// All that keep it will do, unless that player is ahead and could be kept going in circles.
    #[cfg(feature = "whole-game")]
    pub(crate) fn safe_moves<G: Game>(&self, game: &mut G) -> Option<Vec<G::Move>> {
        use mimav_core::Value;

        let (side, slack) = (game.turn().side()?, 2.0 * self.error_bound());
        // All wins of one side count alike.
        let worth = |game: &mut G| Some(self.value(game)?.for_side(side).later(u32::MAX));
        let own = worth(game)?;
        if own.winner() == Some(Side::Max) || own.as_f64() > slack && game.plies_left().is_none() {
            return self.best_moves(game);
        }
        let mut moves = each_move(game, worth)?;
        let best = moves.iter().map(|&(_, worth)| worth).max()?;
        moves.retain(|(_, worth)| worth.as_f64() >= best.as_f64() - slack);
        Some(moves.into_iter().map(|(mv, _)| mv).collect())
    }

    /// How much `side` likes to have moved to this position of a game without chance.
    fn rank(&self, game: &impl Game, side: Side) -> Option<(i64, i64)> {
        let key = game.table_key()?;
        let row = self.contents.index.row(key.key)?;
        if key.past.is_some() && is_drawn(game) {
            return Some((0, 0));
        }
        let level = self.contents.level(row) * if side == Side::Max { 1 } else { -1 };
        Some((level, -level.signum() * i64::from(self.contents.distance(row).unwrap_or(0))))
    }
}

/// The moves that can happen, with what `look` sees after each.
pub(crate) fn each_move<G: Game, T>(
    game: &mut G,
    mut look: impl FnMut(&mut G) -> Option<T>,
) -> Option<Vec<(G::Move, T)>> {
    let turn = game.turn();
    let mut moves =
        if turn.outcome().is_some() { Vec::new() } else { list_moves(game.moves()).ok()? };
    moves.retain(|mv| turn.side().is_some() || game.weight(mv) > 0);
    moves.into_iter().map(|mv| peek(game, &mv, &mut look).map(|seen| (mv, seen))).collect()
}

fn marked<M, T: PartialEq>(moves: Vec<(M, T)>, wanted: T) -> Vec<M> {
    moves.into_iter().filter(|(_, mark)| *mark == wanted).map(|(mv, _)| mv).collect()
}
