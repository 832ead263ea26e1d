//! His four players, built from the library's searchers.

use std::fmt;

use mimav::games::qubic::Qubic;
use mimav::search::textbook::{AlphaBeta, Minimax, OrderedAlphaBeta, Searcher};
use mimav::search::{Player, RandomPlayer, SearchError};
use serde::Deserialize;

use super::quirks::{LoggedNodes, PlayingOn, WinningAtOnce};

/// After a move that takes fewer nodes, the ordered player searches one ply deeper.
const CHEAP_MOVE: u64 = 3_000;

/// A program in the tournament, under its name in the published tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(in crate::verify::orlovich) enum Program {
    Spot,
    Minimax,
    AlphaBeta,
    Ordered,
}

impl Program {
    pub(in crate::verify::orlovich) const ALL: [Self; 4] =
        [Self::Spot, Self::Minimax, Self::AlphaBeta, Self::Ordered];

    /// The program as a player of plain Qubic.
    pub(in crate::verify::orlovich) fn player(self) -> Contestant {
        let depth = match self {
            Self::Spot => 0,
            Self::Minimax => 2,
            Self::AlphaBeta => 3,
            Self::Ordered => 4,
        };
        Contestant { program: self, depth, random: RandomPlayer::new(0), log: Vec::new() }
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// What one move took.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// The depth, or the number of free cells if that is less.
    pub(super) depth: u32,
    pub(super) nodes: u64,
}

impl Effort {
    pub(super) fn branching_factor(self) -> f64 {
        (self.nodes as f64).powf(f64::from(self.depth).recip())
    }
}

/// A program in the middle of a game.
pub(in crate::verify::orlovich) struct Contestant {
    program: Program,
    depth: u32,
    random: RandomPlayer,
    /// Its searches in this game.
    pub(super) log: Vec<Effort>,
}

impl Player<Qubic> for Contestant {
    fn choose(&mut self, game: &mut Qubic) -> Result<u8, SearchError> {
        let (depth, nodes) = (self.depth, &mut LoggedNodes::default());
        let result = match self.program {
            Program::Spot => return self.random.choose(game),
            Program::Minimax => Searcher::new(Minimax, PlayingOn::score)
                .depth(depth)
                .observe(&mut PlayingOn(*game), nodes),
            Program::AlphaBeta => Searcher::new(AlphaBeta, WinningAtOnce::score)
                .depth(depth)
                .observe(&mut WinningAtOnce::new(*game, 0), nodes),
            Program::Ordered => Searcher::new(OrderedAlphaBeta, WinningAtOnce::score)
                .depth(depth)
                .observe(&mut WinningAtOnce::new(*game, depth - 1), nodes),
        }?;
        self.log.push(Effort { depth: depth.min(game.free().count_ones()), nodes: nodes.0 });
        self.depth += u32::from(self.program == Program::Ordered && nodes.0 < CHEAP_MOVE);
        result.best_move().copied().ok_or(SearchError::NobodyToMove)
    }

    fn new_game(&mut self, seed: u64) {
        *self = Self { random: RandomPlayer::new(seed), ..self.program.player() };
    }
}
