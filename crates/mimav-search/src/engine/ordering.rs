//! The order in which moves are tried, and what the search learns about it.

use mimav_core::{Game, SeededRng, Side};

use super::move_list::{MoveList, MoveStack, Rank};
use super::node::{Node, PLY};

/// The history heuristic: how well each [`move_id`](Game::move_id) has done for each side,
/// anywhere in the tree.
#[derive(Clone, Default)]
pub(super) struct History(Vec<[i16; 2]>);

impl History {
    const LIMIT: i32 = 1 << 14;
    const LARGEST_BONUS: i32 = 1 << 10;

    #[inline]
    fn get(&self, side: Side, id: Option<u16>) -> i16 {
        id.and_then(|id| self.0.get(usize::from(id))).map_or(0, |record| record[side as usize])
    }

    /// Moves a record toward the limit, the more slowly the nearer it is, so that old news fades.
    #[inline]
    fn reward(&mut self, side: Side, id: Option<u16>, bonus: i32) {
        let Some(id) = id.map(usize::from) else { return };
        if id >= self.0.len() {
            self.0.resize(id + 1, [0; 2]);
        }
        let bonus = bonus.clamp(-Self::LARGEST_BONUS, Self::LARGEST_BONUS);
        let record = &mut self.0[id][side as usize];
        *record += (bonus - i32::from(*record) * bonus.abs() / Self::LIMIT) as i16;
    }
}

/// The killer moves of one ply: those that did well there in other positions.
struct Killers<M> {
    /// The last two quiet moves that caused a cutoff.
    quiet: [Option<M>; 2],
    /// The move that won the last position at once. If the opponent's previous move ignored a
    /// threat, most of its alternatives do too, so the same move wins again.
    mate_killer: Option<M>,
}

impl<M> Killers<M> {
    const NONE: Self = Self { quiet: [None, None], mate_killer: None };
}

/// Hands out the moves of the positions on the current line, best first.
pub(super) struct MoveOrderer<M> {
    pub(super) stack: MoveStack<M>,
    pub(super) history: History,
    killers: Vec<Killers<M>>,
    /// Shuffles the root's moves.
    seed: Option<u64>,
}

impl<M: Clone + PartialEq> MoveOrderer<M> {
    pub(super) fn new(seed: Option<u64>) -> Self {
        Self { stack: MoveStack::new(), history: History::default(), killers: Vec::new(), seed }
    }

    /// The move that won the last position at this node's ply at once, if one did.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn mate_killer(&mut self, node: Node) -> &mut Option<M> {
        let ply = usize::from(node.ply);
        while self.killers.len() <= ply {
            self.killers.push(Killers::NONE);
        }
        &mut self.killers[ply].mate_killer
    }

    /// Gets ready to hand out a list. A move that has just won at this ply goes first.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn begin(&mut self, node: Node, list: &mut MoveList) {
        if let Some(mate_killer) = self.mate_killer(node).take() {
            self.stack.put_first(list, &mate_killer);
        }
    }

    /// The index of the next move to try. The root's order never depends on what the search has
    /// learnt, so that the choice among equal moves does not either.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn next<G: Game<Move = M>>(
        &mut self,
        game: &G,
        (side, node): (Side, Node),
        list: &mut MoveList,
    ) -> Option<u16> {
        self.stack.next(list, |moves, ranks| match node.ply {
            0 => rank_root(game, self.seed, moves, ranks),
            ply => rank(game, side, moves, &self.killers[usize::from(ply)], &self.history, ranks),
        })
    }

    /// Lets a cutoff by `mv`, the last move handed out, improve the order elsewhere.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn learn<G: Game<Move = M>>(
        &mut self,
        game: &G,
        (side, node): (Side, Node),
        list: &MoveList,
        mv: M,
        wins_at_once: bool,
    ) {
        let (plies, killers) = (node.depth() / PLY, &mut self.killers[usize::from(node.ply)]);
        if list.len == 1 {
            return;
        }
        if wins_at_once {
            killers.mate_killer = Some(mv);
        } else if plies > 0 && !game.is_tactical(&mv) {
            self.history.reward(side, game.move_id(&mv), plies * plies);
            for failed in self.stack.earlier(list) {
                self.history.reward(side, game.move_id(failed), -plies * plies);
            }
            if killers.quiet[0].as_ref() != Some(&mv) {
                killers.quiet[1] = killers.quiet[0].replace(mv);
            }
        }
    }
}

/// Ranks the moves and returns the highest rank. The game knows best; killers and then history
/// break its ties. Out of line, the compiler can tell that the position stays the same throughout.
#[inline(never)]
fn rank<G: Game>(
    game: &G,
    side: Side,
    moves: &[G::Move],
    killers: &Killers<G::Move>,
    history: &History,
    ranks: &mut [Rank],
) -> Rank {
    let mut highest = Rank::LOWEST;
    for (index, (mv, rank)) in moves.iter().zip(ranks).enumerate() {
        let mut learned = history.get(side, game.move_id(mv));
        for (killer, merit) in killers.quiet.iter().rev().zip([i16::MAX - 1, i16::MAX]) {
            learned = if killer.as_ref() == Some(mv) { merit } else { learned };
        }
        *rank = Rank::new(game.priority(mv), learned, index);
        highest = highest.max(*rank);
    }
    highest
}

/// Ranks the moves by the seed if there is one, and otherwise by the game's priority.
#[cold]
fn rank_root<G: Game>(game: &G, seed: Option<u64>, moves: &[G::Move], ranks: &mut [Rank]) -> Rank {
    let mut rng = seed.map(SeededRng::new);
    for (index, (mv, rank)) in moves.iter().zip(&mut *ranks).enumerate() {
        let priority = rng.as_mut().map_or_else(|| game.priority(mv), |rng| rng.bits() as i32);
        *rank = Rank::new(priority, 0, index);
    }
    ranks.iter().copied().fold(Rank::LOWEST, Rank::max)
}
