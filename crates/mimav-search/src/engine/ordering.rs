//! The moves of the positions on the current line, and the order in which to try them.

use mimav_tree::{Game, Side};

/// A move's place in its list must fit 16 bits.
pub(super) const MOST_MOVES: usize = 1 << 16;
/// A cutoff comes early or not at all, so the first few moves are picked out and the rest sorted.
const PICKED_SINGLY: usize = 3;

/// One position's part of the [`MoveStack`].
pub(super) struct MoveList {
    first_move: usize,
    first_rank: usize,
    pub(super) len: usize,
    /// How many moves have been handed out.
    taken: usize,
    /// How many will be, not counting those put off. It is known once they are ranked.
    ranked: Option<usize>,
    /// The move to try before any time is spent on ranking.
    hint: Option<u16>,
}

impl MoveList {
    /// Whether the move last handed out had been put off before.
    #[inline]
    pub(super) fn is_second_pass(&self) -> bool {
        self.ranked.is_some_and(|ranked| self.taken > ranked)
    }
}

/// The move lists of all the positions on the current line, end to end, so that a node allocates
/// nothing. A rank is one integer: the move's merit, and below it its place, inverted.
pub(super) struct MoveStack<M> {
    moves: Vec<M>,
    ranks: Vec<i64>,
}

impl<M> MoveStack<M> {
    pub(super) fn new() -> Self {
        Self { moves: Vec::new(), ranks: Vec::new() }
    }

    /// Opens a list. It holds more than [`MOST_MOVES`] only if there are too many.
    #[inline]
    pub(super) fn open(&mut self, moves: impl Iterator<Item = M>, hint: Option<u16>) -> MoveList {
        let (first_move, first_rank) = (self.moves.len(), self.ranks.len());
        for mv in moves.take(MOST_MOVES + 1) {
            self.moves.push(mv);
        }
        let len = self.moves.len() - first_move;
        let hint = hint.filter(|&index| usize::from(index) < len);
        MoveList { first_move, first_rank, len, taken: 0, ranked: None, hint }
    }

    #[inline]
    pub(super) fn close(&mut self, list: &MoveList) {
        self.moves.truncate(list.first_move);
        self.ranks.truncate(list.first_rank);
    }

    #[inline]
    pub(super) fn get(&self, list: &MoveList, index: u16) -> &M {
        &self.moves[list.first_move + usize::from(index)]
    }

    /// The place of the next move to try: the hint, then by `merit`, then in the game's order.
    /// A merit has 48 bits.
    #[inline]
    pub(super) fn next(
        &mut self,
        list: &mut MoveList,
        merit: impl Fn(u16, &M) -> i64,
    ) -> Option<u16> {
        if list.ranked.is_none() {
            if list.taken == 0 && list.hint.is_some() {
                list.taken = 1;
                return list.hint;
            }
            let moves = self.moves[list.first_move..].iter().enumerate();
            let rank = |(index, mv)| merit(index as u16, mv) << 16 | i64::from(!(index as u16));
            self.ranks.extend(moves.map(rank));
            if let Some(hint) = list.hint {
                self.ranks[list.first_rank..].swap(0, hint.into());
            }
            list.ranked = Some(list.len);
        }
        let ranks = &mut self.ranks[list.first_rank..];
        if let Some(rest @ [_, _, ..]) = ranks.get_mut(list.taken..list.len) {
            if list.taken < PICKED_SINGLY {
                let best = rest.iter().copied().fold(i64::MIN, i64::max);
                rest.swap(0, rest.iter().position(|&rank| rank == best).unwrap_or_default());
            } else if list.taken == PICKED_SINGLY {
                rest.sort_unstable_by(|a, b| b.cmp(a));
            }
        }
        let rank = *ranks.get(list.taken)?;
        list.taken += 1;
        Some(!(rank as u16))
    }

    /// Hands out a move of the topmost list, which is ranked, once more after all the others.
    pub(super) fn put_off(&mut self, index: u16) {
        self.ranks.push((!index).into());
    }

    /// The moves that were handed out before the last one.
    #[inline]
    pub(super) fn earlier(&self, list: &MoveList) -> impl Iterator<Item = &M> {
        let ranks = &self.ranks[list.first_rank..];
        ranks.iter().take(list.taken - 1).map(|&rank| self.get(list, !(rank as u16)))
    }
}

/// How well each [`move_id`](Game::move_id) has done for each side, anywhere in the tree.
#[derive(Clone, Default)]
pub(super) struct History(Vec<[i16; 2]>);

impl History {
    const LIMIT: i32 = 1 << 14;

    #[inline]
    fn get(&self, side: Side, id: Option<u16>) -> i16 {
        id.and_then(|id| self.0.get(usize::from(id))).map_or(0, |record| record[side as usize])
    }

    /// Moves a record toward the limit, the more slowly the nearer it is, so that old news fades.
    #[inline]
    pub(super) fn reward(&mut self, side: Side, id: Option<u16>, bonus: i32) {
        let Some(id) = id.map(usize::from) else { return };
        if id >= self.0.len() {
            self.0.resize(id + 1, [0; 2]);
        }
        let (record, bonus) = (&mut self.0[id][side as usize], bonus.clamp(-1024, 1024));
        *record += (bonus - i32::from(*record) * bonus.abs() / Self::LIMIT) as i16;
    }
}

/// The last two moves that caused a cutoff at one ply.
pub(super) struct Killers<M>([Option<M>; 2]);

impl<M: Clone + PartialEq> Killers<M> {
    pub(super) const NONE: Self = Self([None, None]);

    #[inline]
    pub(super) fn remember(&mut self, mv: &M) {
        if self.0[0].as_ref() != Some(mv) {
            self.0[1] = self.0[0].replace(mv.clone());
        }
    }
}

/// How early to try a move. The game knows best; killers and then history break its ties.
#[inline]
pub(super) fn merit<G: Game>(
    game: &G,
    side: Side,
    mv: &G::Move,
    killers: &Killers<G::Move>,
    history: &History,
) -> i64 {
    let experience = match &killers.0 {
        [Some(killer), _] if killer == mv => i16::MAX,
        [_, Some(killer)] if killer == mv => i16::MAX - 1,
        _ => history.get(side, game.move_id(mv)),
    };
    (i64::from(game.priority(mv)) << 16) + i64::from(experience) - i64::from(i16::MIN)
}
