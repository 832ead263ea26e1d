//! How Orlovich's programs differ from the textbook, as games, evaluators and an observer.

use mimav::games::qubic::Qubic;
use mimav::search::textbook::Observer;
use mimav::tree::{Game, Outcome, Score, Side, Turn};

/// What a complete line is worth, however far away it is.
const WIN: i32 = 10_000;

fn sign(side: Side) -> i32 {
    if side == Side::Max { 1 } else { -1 }
}

/// Qubic as his minimax sees it: a complete line adds to the score, and play goes on.
pub(super) struct PlayingOn(pub(super) Qubic);

impl PlayingOn {
    fn points(&self) -> i32 {
        let lines = |side| sign(side) * self.0.complete_lines(side) as i32;
        self.0.line_score() + WIN * (lines(Side::Max) + lines(Side::Min))
    }

    pub(super) fn score(&self) -> Score {
        Score::new(self.points())
    }
}

impl Game for PlayingOn {
    type Move = u8;

    fn turn(&self) -> Turn {
        match self.0.free() {
            0 => Turn::Over(Outcome::Payoff(self.points().into())),
            _ => self.0.mover().into(),
        }
    }

    fn moves(&self) -> impl Iterator<Item = u8> + use<> {
        self.0.moves()
    }

    fn play(&mut self, cell: &u8) {
        self.0.play(cell);
    }

    fn undo(&mut self, cell: &u8) {
        self.0.undo(cell);
    }
}

/// Qubic as his alpha-beta sees it: a move that completes a line is taken as soon as it is met.
pub(super) struct WinningAtOnce {
    board: Qubic,
    ply: u32,
    /// At the plies before this one the moves are sorted, so a win is met first.
    sorted_plies: u32,
}

impl WinningAtOnce {
    pub(super) fn new(board: Qubic, sorted_plies: u32) -> Self {
        Self { board, ply: 0, sorted_plies }
    }

    pub(super) fn score(&self) -> Score {
        Score::new(self.board.line_score())
    }

    fn wins(&self, cell: u8) -> bool {
        let mut board = self.board;
        board.play(&cell);
        matches!(board.turn(), Turn::Over(Outcome::Win(_)))
    }
}

impl Game for WinningAtOnce {
    type Move = u8;

    fn turn(&self) -> Turn {
        match self.board.turn() {
            // The extra point makes the root take a win at once, not an equal one found earlier.
            Turn::Over(Outcome::Win(side)) => {
                let points = sign(side) * (WIN + i32::from(self.ply == 1));
                Turn::Over(Outcome::Payoff(points.into()))
            }
            turn => turn,
        }
    }

    fn moves(&self) -> impl Iterator<Item = u8> + use<> {
        let tried = match self.board.moves().find(|&cell| self.wins(cell)) {
            Some(win) if self.ply < self.sorted_plies => win..=win,
            Some(win) => 0..=win,
            None => 0..=u8::MAX,
        };
        self.board.moves().filter(move |cell| tried.contains(cell))
    }

    fn play(&mut self, cell: &u8) {
        self.board.play(cell);
        self.ply += 1;
    }

    fn undo(&mut self, cell: &u8) {
        self.board.undo(cell);
        self.ply -= 1;
    }
}

/// Counts nodes as his logs do.
#[derive(Default)]
pub(super) struct LoggedNodes(pub(super) u64);

impl Observer<PlayingOn, Score> for LoggedNodes {
    /// The root and the replies, but not the moves between them.
    fn visit(&mut self, _game: &PlayingOn, ply: u32) {
        self.0 += u64::from(ply != 1);
    }
}

impl Observer<WinningAtOnce, Score> for LoggedNodes {
    /// All but the won positions.
    fn visit(&mut self, game: &WinningAtOnce, _ply: u32) {
        self.0 += u64::from(!matches!(game.board.turn(), Turn::Over(Outcome::Win(_))));
    }
}
