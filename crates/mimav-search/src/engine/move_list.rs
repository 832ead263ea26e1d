//! The moves of the positions on the current line, handed out best first.

use std::cmp::Reverse;
use std::mem;

use mimav_core::MAX_MOVES;

const _: () = assert!(MAX_MOVES <= 1 << u16::BITS, "a move's index in its list is a u16");

/// How early to try a move, as one integer that also holds the move's index in its list.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank(i64);

impl Rank {
    pub(super) const LOWEST: Self = Self(i64::MIN);

    /// Ranks are ordered by the game's `priority`, then by the `learned` score of the killer and
    /// history heuristics, and then as the game lists the moves.
    #[inline]
    pub(super) fn new(priority: i32, learned: i16, index: usize) -> Self {
        let learned = i64::from(learned) - i64::from(i16::MIN);
        Self(i64::from(priority) << 32 | learned << 16 | i64::from(!(index as u16)))
    }

    #[inline]
    fn index(self) -> u16 {
        !(self.0 as u16)
    }
}

/// The index that `mv` would have in a list of these moves.
pub(super) fn index_of<M: PartialEq>(mv: &M, moves: impl Iterator<Item = M>) -> Option<u16> {
    moves.take(MAX_MOVES).position(|listed| listed == *mv).map(|index| index as u16)
}

/// How far the ordering of a list has got. Most lists need only their first move, so each step
/// waits until it is needed.
#[derive(Clone, Copy)]
enum Stage {
    /// Nothing is handed out yet.
    Fresh,
    /// This move was handed out on a hint, before any ranking.
    Hinted(u16),
    /// This move was handed out as the highest in rank.
    Ranked(u16),
    /// The ranks are sorted, and this many were handed out.
    Sorted(usize),
}

/// One position's part of the [`MoveStack`].
pub(super) struct MoveList {
    start: usize,
    pub(super) len: usize,
    /// The index of the move to try first.
    pub(super) first: Option<u16>,
    stage: Stage,
    /// Where the moves that this list has deferred begin.
    first_deferred: usize,
    /// Whether the move last handed out had been deferred before.
    pub(super) is_second_pass: bool,
}

/// The move lists of all the positions on the current line, end to end, so that a node allocates
/// nothing. Only the topmost list is ever worked on.
pub(super) struct MoveStack<M> {
    moves: Vec<M>,
    /// Room for a rank beside each move. It never shrinks.
    ranks: Vec<Rank>,
    deferred: Vec<u16>,
}

impl<M: PartialEq> MoveStack<M> {
    pub(super) fn new() -> Self {
        Self { moves: Vec::new(), ranks: Vec::new(), deferred: Vec::new() }
    }

    /// Opens a list of the moves to `keep`. It stops once it holds more than [`MAX_MOVES`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn open(
        &mut self,
        moves: impl Iterator<Item = M>,
        first: Option<u16>,
        mut keep: impl FnMut(&M) -> bool,
    ) -> MoveList {
        // As a local, the vector's length can stay in a register.
        let mut stack = mem::take(&mut self.moves);
        let start = stack.len();
        for mv in moves {
            if keep(&mv) {
                stack.push(mv);
            }
            if stack.len() > start + MAX_MOVES {
                break;
            }
        }
        self.moves = stack;
        let len = self.moves.len() - start;
        let first =
            if len == 1 { Some(0) } else { first.filter(|&index| usize::from(index) < len) };
        let first_deferred = self.deferred.len();
        MoveList { start, len, first, stage: Stage::Fresh, first_deferred, is_second_pass: false }
    }

    /// Closes all lists, as a search that has halted needs.
    pub(super) fn clear(&mut self) {
        self.moves.clear();
        self.deferred.clear();
    }

    /// Makes `mv` the first to be handed out, if the list has it.
    #[inline]
    pub(super) fn put_first(&self, list: &mut MoveList, mv: &M) {
        let index = self.of(list).iter().position(|listed| listed == mv);
        list.first = index.map(|index| index as u16).or(list.first);
    }

    #[inline]
    pub(super) fn close(&mut self, list: &MoveList) {
        self.moves.truncate(list.start);
        self.deferred.truncate(list.first_deferred);
    }

    #[inline]
    pub(super) fn of(&self, list: &MoveList) -> &[M] {
        &self.moves[list.start..]
    }

    /// The index of the next move to try. `rank` fills in the moves' ranks and gives the highest.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn next(
        &mut self,
        list: &mut MoveList,
        rank: impl FnOnce(&[M], &mut [Rank]) -> Rank,
    ) -> Option<u16> {
        let range = list.start..list.start + list.len;
        let taken = match (list.stage, list.first) {
            (Stage::Sorted(taken), _) => taken,
            (Stage::Fresh, Some(first)) => {
                list.stage = Stage::Hinted(first);
                return Some(first);
            }
            _ if list.len == 1 => return None,
            (Stage::Ranked(first), _) => self.sort(list, first),
            (Stage::Fresh | Stage::Hinted(_), _) => {
                if self.ranks.len() < range.end {
                    self.ranks.resize(range.end, Rank::LOWEST);
                }
                let highest = rank(&self.moves[list.start..], &mut self.ranks[range.clone()]);
                let Stage::Hinted(first) = list.stage else {
                    list.stage = Stage::Ranked(highest.index());
                    return Some(highest.index());
                };
                self.sort(list, first)
            }
        };
        list.stage = Stage::Sorted(taken + 1);
        if let Some(rank) = self.ranks[range].get(taken) {
            return Some(rank.index());
        }
        list.is_second_pass = true;
        self.deferred.get(list.first_deferred + taken - list.len).copied()
    }

    /// Sorts the ranks behind the one move that was handed out, and returns that count.
    #[inline]
    fn sort(&mut self, list: &MoveList, first: u16) -> usize {
        let ranks = &mut self.ranks[list.start..][..list.len];
        ranks.swap(0, first.into());
        ranks[1..].sort_unstable_by_key(|&rank| Reverse(rank));
        1
    }

    /// Hands out a move once more, after all the others.
    pub(super) fn defer(&mut self, index: u16) {
        self.deferred.push(index);
    }

    /// The move that will be handed out next, once the list is sorted.
    #[inline]
    pub(super) fn upcoming(&self, list: &MoveList) -> Option<&M> {
        let Stage::Sorted(taken) = list.stage else { return None };
        self.of(list).get(usize::from(self.ranks[list.start..][..list.len].get(taken)?.index()))
    }

    /// The moves that were handed out before the last one.
    #[inline]
    pub(super) fn earlier(&self, list: &MoveList) -> impl Iterator<Item = &M> {
        let ranks = match list.stage {
            Stage::Sorted(taken) => &self.ranks[list.start..][..list.len.min(taken) - 1],
            _ => &[],
        };
        ranks.iter().map(|rank| &self.of(list)[usize::from(rank.index())])
    }
}
