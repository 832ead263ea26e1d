//! Measurements of elapsed time, which need a machine with two idle cores.

use std::time::Duration;

use anyhow::Result;
use mimav::games::chess::{Chess, Material};
use mimav::games::connect_four::{ConnectFour, Threats};
use mimav::games::qubic::LineEvaluator;
use mimav::search::Limits;
use mimav::search::engine::Engine;
use mimav::tree::{Evaluator, Game, Score};
use mimav_benches::{Target, elapsed, report, report_speed_up};

use crate::qubic;

const CONNECT_FOUR_OPENINGS: [&str; 6] = ["", "44", "4453", "3152", "7426", "2345"];

/// Compares the times in which one thread and two reach `depth` in all the games.
fn speed_up<G, E>(name: &str, games: &[G], evaluator: E, depth: u32) -> Result<()>
where
    G: Game + Clone + Send + Sync,
    E: Evaluator<G, Value = Score> + Clone + Sync,
{
    report_speed_up(&format!("{name} to depth {depth}"), 1.5, |threads| {
        let search = |mut game| {
            let engine = Engine::new(evaluator.clone()).quiescence(0).threads(threads);
            Ok(engine.limits(Limits::new().depth(depth)).search(&mut game)?.value)
        };
        games.iter().cloned().map(search).collect::<Result<Vec<_>>>()
    })
}

pub(crate) fn threads() -> Result<()> {
    // The whole positions are won in a few milliseconds, before a second thread could help.
    speed_up("Qubic", &qubic::positions(4), LineEvaluator, 9)?;
    let openings = CONNECT_FOUR_OPENINGS.iter().map(|moves| moves.parse());
    speed_up("Connect Four", &openings.collect::<Result<Vec<ConnectFour>, _>>()?, Threats, 17)
}

/// The worst overrun of fresh engines with one thread and two, as a share of what is allowed.
fn worst_overrun<G, E>(mut game: G, evaluator: E) -> Result<(f64, String)>
where
    G: Game + Clone + Send,
    E: Evaluator<G, Value = Score> + Clone + Sync,
{
    let mut worst = (0.0, String::new());
    for (millis, threads) in [0, 1, 5, 20, 100, 500].into_iter().flat_map(|ms| [(ms, 1), (ms, 2)]) {
        let time = Duration::from_millis(millis);
        let mut engine =
            Engine::new(evaluator.clone()).threads(threads).limits(Limits::new().time(time));
        let (result, seconds) = elapsed(|| engine.search(&mut game));
        result?;
        let overrun = seconds - time.as_secs_f64();
        let share = overrun / (0.02 * time.as_secs_f64()).max(0.005);
        if share > worst.0 {
            worst = (share, format!("{:.3} ms over {time:?}, threads: {threads}", 1e3 * overrun));
        }
    }
    Ok(worst)
}

pub(crate) fn clock() -> Result<()> {
    let slow = |game: &ConnectFour| {
        std::thread::sleep(Duration::from_micros(500));
        Threats.evaluate(game)
    };
    for (name, (share, basis)) in [
        ("Qubic", worst_overrun(qubic::positions(usize::MAX)[0], LineEvaluator)?),
        ("Connect Four", worst_overrun(ConnectFour::new(), Threats)?),
        ("Chess", worst_overrun(Chess::new(), Material)?),
        ("A slow evaluator", worst_overrun(ConnectFour::new(), slow)?),
    ] {
        let what = format!("{name}, worst clock overrun / (5 ms or 2%)");
        report(&what, share, Target::AtMost(1.0), &basis);
    }
    Ok(())
}
