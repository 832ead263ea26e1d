//! The endgames of the French Othello Federation, against a search that is written for the job.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use mimav::games::othello::Othello;
use mimav::search::solver::Solver;
use mimav::tree::{Game, Outcome, Score, Turn, Value};
use mimav_benches::{Target, report_ratio, timed};

/// The positions of one file, each with the margin of its side to move.
pub(crate) fn positions(data: &Path, numbers: &str) -> Result<Vec<(Othello, i32)>> {
    let path = data.join(format!("othello/fforum-{numbers}.obf"));
    let text = fs::read_to_string(&path).with_context(|| format!("reading {}", path.display()))?;
    let read = |line: &str| {
        let best = line.split([':', ';']).nth(2).context("a line has no score")?;
        Ok((line.parse()?, best.parse()?))
    };
    text.lines().filter(|line| !line.trim().is_empty()).map(read).collect()
}

pub(crate) fn compare(data: &Path) -> Result<()> {
    for (name, numbers, count) in [("1 to 19", "1-19", 19), ("40 to 44", "40-59", 5)] {
        let (mut ours, mut theirs, mut nodes) = (0.0, 0.0, 0);
        for (mut game, margin) in positions(data, numbers)?.into_iter().take(count) {
            let (mut solver, mut peer) = (Solver::new(), Pvs::new());
            let (value, seconds) = timed(|| solver.value(&mut game));
            let (peer_value, peer_seconds) = timed(|| peer.search(&mut game, -64, 64));
            let is_right = value? == Some(Score::new(margin).for_side(game.mover()));
            ensure!(is_right && peer_value == margin, "a wrong score in {}", game.obf());
            (ours, theirs, nodes) = (ours + seconds, theirs + peer_seconds, nodes + solver.nodes());
        }
        let what = format!("Othello {name} in {nodes} nodes, times faster than a plain PVS");
        report_ratio(&what, theirs, ours, Target::AtLeast(1.0));
    }
    Ok(())
}

/// Principal-variation search in whole numbers, with a table and the fewest replies first.
struct Pvs {
    /// A key, the least and the most that its position is worth, and its best move.
    table: Vec<(u64, i8, i8, u8)>,
}

impl Pvs {
    /// With fewer empty squares it neither sorts nor uses the table.
    const FEWEST_EMPTIES: u32 = 6;

    fn new() -> Self {
        // Entries that are not all zeros are written now, so the page faults are not timed.
        Self { table: vec![(0, -64, 64, u8::MAX); 1 << 23] }
    }

    fn search(&mut self, game: &mut Othello, mut alpha: i32, mut beta: i32) -> i32 {
        if let Turn::Over(Outcome::Payoff(margin)) = game.turn() {
            return Score::nearest(margin).for_side(game.mover()).as_f64() as i32;
        }
        if game.plies_left() < Some(Self::FEWEST_EMPTIES) {
            return self.best_of(game, game.moves(), alpha, beta).0;
        }
        let key = game.key().unwrap_or_default();
        let slot = key as usize % self.table.len();
        let entry = Some(self.table[slot]).filter(|entry| entry.0 == key);
        let (_, mut least, mut most, known_best) = entry.unwrap_or((key, -64, 64, u8::MAX));
        (alpha, beta) = (alpha.max(least.into()), beta.min(most.into()));
        if alpha >= beta {
            return if i32::from(least) >= beta { least } else { most }.into();
        }

        let (mut moves, mut count) = ([(0, 0); 64], 0);
        for mv in game.moves() {
            game.play(&mv);
            moves[count] = (if mv == known_best { 0 } else { game.moves().count() }, mv);
            game.undo(&mv);
            count += 1;
        }
        moves[..count].sort_unstable();
        let (value, best) = self.best_of(game, moves[..count].iter().map(|mv| mv.1), alpha, beta);
        least = if value > alpha { value as i8 } else { least };
        most = if value < beta { value as i8 } else { most };
        self.table[slot] = (key, least, most, best);
        value
    }

    fn best_of(
        &mut self,
        game: &mut Othello,
        moves: impl Iterator<Item = u8>,
        mut alpha: i32,
        beta: i32,
    ) -> (i32, u8) {
        let mut best = (-65, 0);
        for (index, mv) in moves.enumerate() {
            game.play(&mv);
            let mut value = -self.search(game, if index == 0 { -beta } else { -alpha - 1 }, -alpha);
            if index > 0 && alpha < value && value < beta {
                value = -self.search(game, -beta, -alpha);
            }
            game.undo(&mv);
            best = if value > best.0 { (value, mv) } else { best };
            alpha = alpha.max(value);
            if alpha >= beta {
                break;
            }
        }
        best
    }
}
