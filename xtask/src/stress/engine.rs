//! Stress cases: the tuned engine.

use anyhow::{Result, ensure};
use mimav::games::connect_four::{ConnectFour, Threats};
use mimav::search::engine::{Engine, Extensions};
use mimav::search::{Limits, MAX_DEPTH};
use mimav::tree::{Constant, Game, Outcome, Score, Turn};

use super::Case;

pub(super) fn cases() -> Vec<Case> {
    vec![
        Case::growth("engine/nodes", 300_000, (1.0, 1.0), |nodes| spend(nodes, 16 << 20)),
        Case::growth("engine/nodes-in-a-full-table", 300_000, (1.0, 0.0), |nodes| {
            spend(nodes, 1 << 20)
        }),
        Case::growth("engine/moves", 6_000, (1.1, 1.0), |width| name_a_number(width as u64)),
        Case::refusal("engine/too-many-moves", "than 65536 moves", || name_a_number(u64::MAX)),
        Case::refusal("engine/too-long-an-extension", "from 0 to 1 ply", || {
            search(Engine::new(Threats).extensions(Extensions::new().threat(2.0))).map(drop)
        }),
        Case::refusal("engine/too-deep", "past the limit", || {
            search(Engine::new(Threats).limits(Limits::new().depth(MAX_DEPTH + 1))).map(drop)
        }),
        Case::refusal("engine/too-many-threads", "from 1 to 256", || {
            search(Engine::new(Threats).threads(usize::MAX)).map(drop)
        }),
    ]
}

/// The nodes that a search of the empty board visits.
fn search(mut engine: Engine<ConnectFour, Threats>) -> Result<u64> {
    Ok(engine.search(&mut ConnectFour::new())?.nodes)
}

fn spend(nodes: usize, table_bytes: usize) -> Result<()> {
    let limits = Limits::new().nodes(nodes as u64);
    let spent = search(Engine::new(Threats).table_bytes(table_bytes).limits(limits))?;
    ensure!(spent == nodes as u64, "{spent} nodes were visited");
    Ok(())
}

/// Max names a number below `width`, and is paid that much.
pub(super) struct Naming {
    width: u64,
    named: Option<u64>,
}

impl Naming {
    pub(super) const ENDLESS: Self = Self { width: u64::MAX, named: None };
}

impl Game for Naming {
    type Move = u64;

    fn turn(&self) -> Turn {
        self.named.map_or(Turn::Max, |number| Turn::Over(Outcome::Payoff(number as f64)))
    }

    fn moves(&self) -> impl Iterator<Item = u64> + use<> {
        0..self.width
    }

    fn play(&mut self, &number: &u64) {
        self.named = Some(number);
    }

    fn undo(&mut self, _number: &u64) {
        self.named = None;
    }
}

fn name_a_number(width: u64) -> Result<()> {
    let result = Engine::new(Constant(Score::ZERO)).search(&mut Naming { width, named: None })?;
    ensure!(result.line == [width - 1], "the best line is {:?}", result.line);
    Ok(())
}
