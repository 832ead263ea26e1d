//! A game whose moves lead anywhere, which is the worst case for the cache.

use anyhow::{Result, ensure};
use mimav::search::whole_game::{GameTable, WholeGame};
use mimav::tree::{Copying, Outcome, SeededRng, Side, State, Turn};
use mimav_benches::{Target, means_in_turns, report_ratio, report_speed_up};

const LARGE: u64 = 10_000_000;

/// One position in twenty is finished. The others have ten moves, and take turns.
#[derive(Clone, Copy)]
struct Random {
    position: u64,
    size: u64,
    has_chance: bool,
}

impl Random {
    fn kinds(&self) -> u64 {
        2 + u64::from(self.has_chance)
    }
}

impl State for Random {
    type Move = u8;

    fn turn(&self) -> Turn {
        match SeededRng::derive(self.position, 10) % 60 {
            0 => Turn::Over(Outcome::Win(Side::Max)),
            1 => Turn::Over(Outcome::Win(Side::Min)),
            2 => Turn::Over(Outcome::Draw),
            _ => [Turn::Max, Turn::Min, Turn::Chance][(self.position % self.kinds()) as usize],
        }
    }

    fn moves(&self) -> impl Iterator<Item = u8> + use<> {
        0..10
    }

    fn after(&self, &mv: &u8) -> Self {
        let (bits, kinds) = (SeededRng::derive(self.position, mv.into()) >> 32, self.kinds());
        let round = (bits * (self.size / kinds)) >> 32;
        Self { position: round * kinds + (self.position + 1) % kinds, ..*self }
    }

    fn weight(&self, &mv: &u8) -> u64 {
        1 + u64::from(mv) % 6
    }

    fn key(&self) -> Option<u64> {
        Some(self.position)
    }
}

fn solve(size: u64, has_chance: bool, threads: usize) -> Result<GameTable> {
    let mut game = Copying::new(Random { position: 0, size, has_chance });
    let table = WholeGame::new().threads(threads).memory_limit(1_500_000_000).solve(&mut game)?;
    ensure!(table.positions() as u64 > size / 100 * 99, "{} positions", table.positions());
    Ok(table)
}

fn name(has_chance: bool) -> &'static str {
    if has_chance { "random with chance" } else { "random without chance" }
}

pub(crate) fn growth(has_chance: bool) -> Result<()> {
    let (name, solve) = (name(has_chance), |size| solve(size, has_chance, 1));
    let table = solve(LARGE)?;
    super::report_peak(name);
    super::report_size(name, &table);
    drop(table);
    let [small, large] =
        means_in_turns(3, 10, || solve(LARGE / 10).map(drop), || solve(LARGE).map(drop))?;
    let what = format!("whole game: {name}, ten million positions over one million");
    report_ratio(&what, large, small, Target::AtMost(13.0));
    Ok(())
}

pub(crate) fn threads(has_chance: bool) -> Result<()> {
    let what = format!("whole game: {}", name(has_chance));
    report_speed_up(&what, super::SPEED_UP, |threads| solve(LARGE, has_chance, threads))
}
