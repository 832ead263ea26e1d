//! What a ply is worth: each depth plays the next, as in Thompson's experiment.

use anyhow::{Context, Result};
use mimav::games::chess::{Chess, Material};
use mimav::games::connect_four::{ConnectFour, Threats};
use mimav::games::kalah::{Kalah, StoreLead};
use mimav::games::qubic::{LineEvaluator, Qubic};
use mimav::lab::Schedule;
use mimav::prelude::*;

const PAIRS: u64 = 200;

pub(crate) fn run() -> Result<()> {
    ladder("Qubic", Qubic::new(), LineEvaluator, 5)?;
    ladder("Connect Four", ConnectFour::new(), Threats, 8)?;
    ladder("Kalah", Kalah::new(), StoreLead, 8)?;
    ladder("Chess", Chess::new(), Material, 5)
}

fn ladder<G, E>(name: &str, start: G, evaluator: E, deepest: u32) -> Result<()>
where
    G: Game + Clone + Send + Sync + 'static,
    E: Evaluator<G, Value = Score> + Copy + Send + Sync + 'static,
{
    let openings = Positions::from_start(start).random_plies(4);
    let tournament =
        || Tournament::new(&openings).max_plies(300).seed(crate::SEED).trials(0..PAIRS);
    let engine = |depth, quiescence| {
        move || {
            Engine::new(evaluator).limits(Limits::new().depth(depth)).quiescence(quiescence).seed(0)
        }
    };

    let ladder = (1..=deepest).fold(tournament().schedule(Schedule::Ladder), |ladder, depth| {
        ladder.player(depth.to_string(), engine(depth, 0))
    });
    let ratings = ladder.run()?.ratings();
    let gain = |from: u32, to: u32| {
        ratings.difference(&to.to_string(), &from.to_string()).context("the players never met")
    };
    println!("{name}");
    for depth in 2..=deepest {
        println!("  depth {depth} over {}: {:.0}", depth - 1, gain(depth - 1, depth)?);
    }
    println!("  mean a ply: {:.0}", gain(1, deepest)?.rescaled(1.0 / f64::from(deepest - 1), 0.0));

    let duel =
        tournament().player("quiescence", engine(3, 12)).player("ply", engine(4, 0)).run()?;
    let lead = duel.ratings().difference("quiescence", "ply").context("the players never met")?;
    println!("  depth 3 with quiescence over depth 4 without: {lead:.0}");
    Ok(())
}
