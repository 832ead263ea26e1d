//! Qubic to depth 7, with the same evaluator and the same values.

use anyhow::{Result, ensure};
use mimav::games::qubic::{LineEvaluator, Qubic};
use mimav::search::Limits;
use mimav::search::engine::Engine;
use mimav::tree::{Evaluator, Game, GameError, Score, Turn};
use mimav_benches::{Target, report_ratio, timed};
use minimax::{IterativeOptions, IterativeSearch, Strategy};

use crate::peer::{self, Estimates, PeerGame};

const DEPTH: u8 = 7;
const ROUNDS: usize = 3;
/// The cells played, and the value at that depth. Max is to move in each.
const POSITIONS: [(&[u8], i32); 6] = [
    (&[7, 9, 27, 1, 62, 45, 24, 34], 28),
    (&[37, 63, 18, 35, 26, 50, 4, 27, 53, 22], 62),
    (&[63, 42, 31, 5, 34, 0, 50, 44, 52, 28, 49, 47], 88),
    (&[57, 30, 58, 13, 5, 8, 3, 7, 48, 45, 24, 28, 16, 11], 112),
    (&[48, 25, 53, 62, 17, 33, 28, 47, 56, 23, 13, 0, 2, 9, 19, 21], 89),
    (&[11, 23, 39, 48, 31, 30, 36, 21, 53, 15, 10, 57, 2, 24, 25, 58, 33, 13], 75),
];
/// The corners and the central cells, which lie on seven lines each.
const RICH_CELLS: u64 = 0x9009_0660_0660_9009;

impl PeerGame for Qubic {
    #[inline]
    fn list_moves(&self, moves: &mut Vec<u8>) {
        for mut cells in [self.free() & RICH_CELLS, self.free() & !RICH_CELLS] {
            while cells != 0 {
                moves.push(cells.trailing_zeros() as u8);
                cells &= cells - 1;
            }
        }
    }
}

/// The positions, each cut off after so many stones.
pub(crate) fn positions(stones: usize) -> [Qubic; 6] {
    POSITIONS.map(|(cells, _)| {
        let mut game = Qubic::new();
        cells.iter().take(stones).for_each(|cell| game.play(cell));
        game
    })
}

/// Qubic without its hint that rules out moves which lose at once, since the peer cannot use it.
struct Unpruned(Qubic);

impl Game for Unpruned {
    type Move = u8;

    #[inline]
    fn turn(&self) -> Turn {
        self.0.turn()
    }
    fn moves(&self) -> impl Iterator<Item = u8> + use<> {
        self.0.moves()
    }
    #[inline(always)]
    fn play(&mut self, cell: &u8) {
        self.0.play(cell);
    }
    #[inline(always)]
    fn undo(&mut self, cell: &u8) {
        self.0.undo(cell);
    }
    #[inline(always)]
    fn try_play(&mut self, cell: &u8) -> Result<(), GameError> {
        self.0.try_play(cell)
    }
    fn key(&self) -> Option<u64> {
        self.0.key()
    }
    fn plies_left(&self) -> Option<u32> {
        self.0.plies_left()
    }
    #[inline(always)]
    fn priority(&self, cell: &u8) -> i32 {
        self.0.priority(cell)
    }
}

impl Evaluator<Unpruned> for LineEvaluator {
    type Value = Score;

    fn evaluate(&self, game: &Unpruned) -> Score {
        self.evaluate(&game.0)
    }
    #[inline(always)]
    fn evaluate_after(&self, game: &Unpruned, cell: &u8) -> Option<Score> {
        self.evaluate_after(&game.0, cell)
    }
}

/// Our values and time, which includes making the engine and its table.
fn ours<G: Game>(wrap: fn(Qubic) -> G) -> (Result<Vec<Score>>, f64)
where
    LineEvaluator: Evaluator<G, Value = Score>,
{
    let search = |game| {
        let engine = Engine::new(LineEvaluator).quiescence(0);
        Ok(engine.limits(Limits::new().depth(DEPTH.into())).search(&mut wrap(game))?.value)
    };
    timed(|| positions(usize::MAX).into_iter().map(search).collect())
}

/// The peer's values and time, without making its table. It shuffles the root, so its time varies.
fn theirs(options: IterativeOptions) -> (Vec<Score>, f64) {
    let search = |game| {
        let mut peer = IterativeSearch::new(Estimates::new(LineEvaluator), options);
        peer.set_max_depth(DEPTH);
        let (_, seconds) = timed(|| peer.choose_move(&game));
        (Score::new(peer.root_value().into()), seconds)
    };
    let (values, seconds): (_, Vec<_>) = positions(usize::MAX).into_iter().map(search).unzip();
    (values, seconds.iter().sum())
}

pub(crate) fn compare() -> Result<()> {
    let expected = POSITIONS.map(|(_, points)| Score::new(points));
    let ordered = peer::options().with_countermoves().with_countermove_history();
    let two_plies = ordered.with_double_step_increment();
    let settings = [
        ("countermoves and history", ordered),
        ("those with MTD(f)", ordered.with_mtdf()),
        ("those in steps of two plies", two_plies),
        ("those in steps of two plies with aspiration", two_plies.with_aspiration_window(10)),
        ("those in steps of two plies with MTD(f)", two_plies.with_mtdf()),
    ];
    // The two sides take turns, so that a busy spell of the machine cannot cover all runs of one.
    let [mut best, mut our_seconds, mut pruned_seconds] = [f64::INFINITY; 3];
    for (name, options) in settings.into_iter().cycle().take(ROUNDS * settings.len()) {
        for (least, (values, seconds)) in
            [(&mut our_seconds, ours(Unpruned)), (&mut pruned_seconds, ours(|game| game))]
        {
            ensure!(values? == expected, "the engine's values are wrong");
            *least = seconds.min(*least);
        }
        let (values, seconds) = theirs(options);
        ensure!(values == expected, "the peer's values with {name} are {values:?}");
        println!("  minimax crate, {name}: {seconds:.3} s");
        best = best.min(seconds);
    }
    let what = "Qubic to depth 7, minimax crate's best time / engine's";
    report_ratio(what, best, our_seconds, Target::AtLeast(25.0));
    let what = "The same, with the game's hint on moves that lose at once";
    report_ratio(what, best, pruned_seconds, Target::AtLeast(25.0));
    Ok(())
}
