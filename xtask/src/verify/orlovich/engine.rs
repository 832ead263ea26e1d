//! The tuned engine against his players.

use anyhow::{Result, ensure};
use mimav::games::qubic::{LineEvaluator, Qubic};
use mimav::search::engine::{Engine, Extensions};
use mimav::search::{Limits, play_game};
use mimav::tree::{Outcome, Side};

use super::tournament::players::Program;
use crate::verify::{Claim, Context, Verdict};

/// About three times what his ordered player spends on its dearest moves. Eight games are a small
/// sample: of the budgets from 20,000 to 400,000, about a third leave a game unwon.
const NODES_A_MOVE: u64 = 100_000;

pub(super) fn claims() -> Vec<Claim> {
    vec![Claim::new(
        "orlovich/improvements",
        "Section 4",
        "Variable depth, quiescence search, attention to forced moves, a transposition table and \
         NegaScout would make a stronger player.",
        Verdict::Supported,
        beats_every_player,
    )]
}

fn beats_every_player(_context: &Context) -> Result<String> {
    let mut engine = Engine::new(LineEvaluator)
        .extensions(Extensions::new().only_move(1.0))
        .limits(Limits::new().nodes(NODES_A_MOVE));
    let mut wins = Vec::new();
    for program in Program::ALL {
        let mut length = |side| {
            let (game, other) = (&mut Qubic::new(), &mut program.player());
            let record = match side {
                Side::Max => play_game(game, &mut engine, other, 64, 0)?,
                Side::Min => play_game(game, other, &mut engine, 64, 0)?,
            };
            let won = record.outcome == Some(Outcome::Win(side));
            ensure!(won, "as {side}, the engine does not beat {program}");
            Ok(record.moves.len())
        };
        wins.push(format!("{program} in {} and {}", length(Side::Max)?, length(Side::Min)?));
    }
    Ok(format!(
        "With them, his evaluator and {NODES_A_MOVE} nodes a move, the engine beats each player, \
         moving first and second: {} plies. At some other budgets a game is not won.",
        wins.join(", ")
    ))
}
