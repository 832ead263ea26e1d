//! What pruning at chance nodes saves, in a dice game with real choices.

use anyhow::{Context, Result};
use mimav::games::einstein::{EinStein, Race};
use mimav::search::{Limits, engine::Engine};
use mimav::tree::{Game, SeededRng};
use mimav_benches::{Target, report};

/// Depths, with the nodes that the engine of commit 53099d1 takes on the same rules and positions.
/// It averages every chance node exactly.
const UNPRUNED: [(u32, u64); 3] = [(7, 433_134), (8, 1_397_329), (9, 4_451_122)];

/// A position from the first half of a random game, just after a throw.
fn position(seed: u64) -> Result<EinStein> {
    let (mut game, mut rng) = (EinStein::shuffled(seed), SeededRng::new(seed));
    for _ in 0..1 + 2 * (seed % 8) {
        let moves: Vec<_> = game.moves().collect();
        game.play(moves.get(rng.index(moves.len())).context("no move")?);
        if game.turn().outcome().is_some() {
            break;
        }
    }
    Ok(game)
}

pub(crate) fn count() -> Result<()> {
    for (depth, unpruned) in UNPRUNED {
        let mut engine = Engine::new(Race).limits(Limits::new().depth(depth));
        let nodes = (0..16).map(|seed| Ok(engine.search(&mut position(seed)?)?.nodes));
        let nodes = nodes.sum::<Result<u64>>()?;
        let what = format!("EinStein to depth {depth}, times fewer nodes than without pruning");
        let basis = format!("{unpruned} / {nodes}");
        report(&what, unpruned as f64 / nodes as f64, Target::AtLeast(3.0), &basis);
    }
    Ok(())
}
