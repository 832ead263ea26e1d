//! His four players and their games.

pub(super) mod players;
mod quirks;
mod records;
mod statistics;

use anyhow::{Result, ensure};

use self::players::Program;
use self::records::{
    Pairing, Played, name, pairings, printed_game, printed_moves, printed_summary,
};
use crate::verify::{Claim, Context, Verdict};

pub(super) fn claims() -> Vec<Claim> {
    let replays = pairings().filter(|pairing| !pairing.contains(&Program::Spot)).map(|pairing| {
        Claim::new(
            format!("orlovich/game/{}", name(pairing)),
            "Section 3.1 and Appendix A",
            format!("The log of {}, moving first, against {}.", pairing[0], pairing[1]),
            Verdict::Reproduced,
            move |context| replay(context, pairing),
        )
    });
    let points = Claim::new(
        "orlovich/points",
        "Section 3.1",
        "Spot, minimax, alpha-beta and ordered alpha-beta score 0, 7, 8 and 9 points.",
        Verdict::Reproduced,
        points,
    );
    replays.chain([points]).chain(statistics::claims()).collect()
}

fn replay(context: &Context, pairing: Pairing) -> Result<String> {
    let (played, printed) = (Played::new(pairing, 0)?, printed_game(context, pairing)?);
    let lines = printed_moves(context, pairing)?;
    let mut repaired = 0;
    for (index, line) in lines.iter().enumerate().take(played.plies) {
        let (effort, ply) = (played.logs[index % 2][index / 2], line.ply);
        let (nodes, logged) = (effort.nodes, line.nodes_corrected);
        ensure!(ply == index + 1, "ply {} is missing from the log", index + 1);
        ensure!(nodes == logged, "ply {ply} takes {nodes} nodes, but the log has {logged}");
        if line.nodes_printed == Some(logged) {
            let factor = effort.branching_factor();
            let agrees =
                line.ebf_printed.is_none_or(|printed| (factor / printed - 1.0).abs() < 1e-4);
            ensure!(agrees, "ply {ply} has the branching factor {factor:.4}, unlike the log");
        } else {
            repaired += 1;
        }
    }
    let (plies, result) = (played.plies, played.result());
    ensure!([printed.plies, lines.len()] == [plies; 2], "the game lasts {plies} plies");
    ensure!(result == printed.winner, "the result is {result}, not {}", printed.winner);
    // Only the long draw has garbled lines.
    let garbled = if played.winner.is_none() { 3 } else { 0 };
    ensure!(repaired == garbled, "{repaired} printed counts differ from the corrected ones");
    let note =
        if repaired > 0 { format!(", {repaired} after repairing the text") } else { String::new() };
    Ok(format!("All {plies} node counts match{note}; so do the length and the result ({result})."))
}

fn points(context: &Context) -> Result<String> {
    let seeds = if context.full { 10 } else { 1 };
    for seed in 0..seeds {
        let mut points = [0; 4];
        for pairing in pairings() {
            let played = Played::new(pairing, seed)?;
            let (result, printed) = (played.result(), printed_game(context, pairing)?.winner);
            ensure!(result == printed, "{} goes to {result}, not {printed}", name(pairing));
            for program in pairing {
                points[program as usize] +=
                    played.winner.map_or(1, |w| 2 * u32::from(w == program));
            }
        }
        let printed: Vec<_> = printed_summary(context)?.iter().map(|row| row.points).collect();
        ensure!(printed == points, "the points are {points:?}, not {printed:?}");
    }
    let spot = if context.full { "each of 10 seeds for Spot" } else { "a seeded Spot" };
    Ok(format!("With {spot}, all 12 games end as printed, and give those points."))
}
