//! Chess endings.

use std::collections::VecDeque;

use anyhow::{Context, Result, ensure};
use mimav::games::chess::{Endgame, EndgameMove};
use mimav::search::whole_game::WholeGame;
use mimav::tree::{Game, Outcome, Score, Side, Turn};
use mimav_benches::{Target, best_of, report_ratio, report_speed_up, timed};
use rustc_hash::FxHashMap;

/// The rook's longest win.
const ROOK: &str = "8/8/8/8/8/2k5/1R6/K7 w - - 0 1";
const QUEEN_AGAINST_ROOK: &str = "8/8/8/8/2r5/8/2k5/K6Q w - - 0 1";

pub(crate) fn rook() -> Result<()> {
    let mut start: Endgame = ROOK.parse()?;
    let ((positions, plies), plain_seconds) = best_of(3, || retrograde(start));
    ensure!(plies == Some(31), "the plain analysis gave {plies:?}");

    let (table, seconds) = best_of(3, || WholeGame::new().solve(&mut Unmerged(start)));
    let table = table?;
    ensure!(table.positions() == positions && table.distance(&Unmerged(start)) == plies);
    let what = "whole game: KRK without symmetry, over a retrograde analysis written for it";
    report_ratio(what, seconds, plain_seconds, Target::AtMost(1.5));

    let (table, seconds) = best_of(3, || WholeGame::new().solve(&mut start));
    ensure!(table?.distance(&start) == plies);
    let what = "whole game: KRK with symmetry, over the same";
    report_ratio(what, seconds, plain_seconds, Target::AtMost(1.5));
    Ok(())
}

pub(crate) fn queen_against_rook() -> Result<()> {
    let all = || Endgame::positions("KQKR");
    let (table, seconds) = timed(|| anyhow::Ok(WholeGame::new().solve_from(all()?)?));
    let table = table?;
    let wins = all()?.filter(|game| game.turn() == Turn::Max).filter_map(|game| {
        let value = table.value(&game).filter(|value| value.winner() == Some(Side::Max))?;
        Some((value, game))
    });
    let (value, longest) = wins.min_by_key(|&(value, _)| value).context("the queen wins")?;
    ensure!(value == Score::win(Side::Max, 69), "the longest win is {value}");
    println!("whole game: KQKR takes {seconds:.1} s; {value} plies from {}", longest.fen());
    super::report_peak("KQKR");
    super::report_size("KQKR", &table);
    Ok(())
}

pub(crate) fn threads() -> Result<()> {
    let start: Endgame = QUEEN_AGAINST_ROOK.parse()?;
    report_speed_up("whole game: KQKR from one position", super::SPEED_UP, |threads| {
        Ok(WholeGame::new().threads(threads).solve(&mut { start })?)
    })
}

/// The positions that `start` leads to, and the plies in which White mates from it.
fn retrograde(start: Endgame) -> (usize, Option<u32>) {
    let (mut games, mut numbers) = (vec![start], FxHashMap::from_iter([(start.key(), 0)]));
    let (mut parents, mut waiting, mut won) = (vec![Vec::new()], Vec::new(), VecDeque::new());
    while let Some(&game) = games.get(waiting.len()) {
        let (number, turn, mut moves) = (waiting.len(), game.turn(), 0);
        if turn == Turn::Over(Outcome::Win(Side::Max)) {
            won.push_back((number, 0));
        } else if turn.side().is_some() {
            for mv in game.moves() {
                let mut child = game;
                child.play(&mv);
                let child = *numbers.entry(child.key()).or_insert_with(|| {
                    games.push(child);
                    parents.push(Vec::new());
                    games.len() - 1
                });
                parents[child].push(number as u32);
                moves += 1;
            }
        }
        waiting.push(if turn == Turn::Max { 1 } else { moves });
    }
    let mut plies = vec![None; games.len()];
    while let Some((number, distance)) = won.pop_front() {
        plies[number] = Some(distance);
        for &parent in &parents[number] {
            waiting[parent as usize] -= 1;
            if waiting[parent as usize] == 0 {
                won.push_back((parent as usize, distance + 1));
            }
        }
    }
    (games.len(), plies[0])
}

/// An ending that hides its symmetries, so that the solver has as many positions as its rival.
struct Unmerged(Endgame);

impl Game for Unmerged {
    type Move = EndgameMove;

    fn turn(&self) -> Turn {
        self.0.turn()
    }

    fn moves(&self) -> impl Iterator<Item = EndgameMove> + use<> {
        self.0.moves()
    }

    fn play(&mut self, mv: &EndgameMove) {
        self.0.play(mv);
    }

    fn undo(&mut self, mv: &EndgameMove) {
        self.0.undo(mv);
    }

    fn key(&self) -> Option<u64> {
        self.0.key()
    }
}
