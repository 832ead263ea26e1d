//! Qubic is a first-player win.

use anyhow::{Context, Result, ensure};
use mimav::games::qubic::Qubic;
use mimav::search::Limits;
use mimav::search::solver::{Goal, Prover};
use mimav::tree::{Game, Side};

use crate::verify::{Claim, Verdict};

const MOST_EXPANSIONS: u64 = 100_000;

pub(super) fn claims() -> Vec<Claim> {
    let claim = Claim::new(
        "orlovich/first-player-win",
        "the game of the assignment; Patashnik, 1980",
        "Qubic is a win for the first player.",
        Verdict::Reproduced,
        |_| first_player_wins(),
    );
    vec![claim.full_only()]
}

fn first_player_wins() -> Result<String> {
    let mut game = Qubic::new();
    let prover = Prover::new().limits(Limits::new().nodes(MOST_EXPANSIONS));
    let attempt = prover.prove(&mut game, Goal::Win(Side::Max))?;
    let proof = attempt.proof().context("no proof was found")?;
    ensure!(proof.goal() == Goal::Win(Side::Max), "the proof shows that {}", proof.goal());
    proof.check(&mut game)?;
    let opening = proof.first_line().next().context("the proof is empty")?;
    Ok(format!(
        "Proved from the empty board in {} expansions, opening at {}. The checker accepts the \
         proof's {} moves.",
        attempt.expansions(),
        game.format_move(opening),
        proof.size()
    ))
}
