//! Measurements of elapsed time, which need a machine with two idle cores.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use mimav::games::chess::{Chess, Material};
use mimav::games::connect_four::{ConnectFour, Threats};
use mimav::games::qubic::LineEvaluator;
use mimav::search::engine::Engine;
use mimav::search::{Limits, SearchError};
use mimav::tree::{Evaluator, Game, Score};
use mimav_benches::{Target, report, report_ratio};

use crate::qubic;

const RUNS: usize = 3;
const CONNECT_FOUR_OPENINGS: [&str; 6] = ["", "44", "4453", "3152", "7426", "2345"];

fn elapsed<T>(job: impl FnOnce() -> Result<T, SearchError>) -> Result<(T, f64)> {
    let start = Instant::now();
    Ok((job()?, start.elapsed().as_secs_f64()))
}

/// Compares the median times in which one thread and two reach `depth` in all the games.
fn speed_up<G, E>(name: &str, games: &[G], evaluator: E, depth: u32) -> Result<()>
where
    G: Game + Clone + Send,
    E: Evaluator<G, Value = Score> + Clone + Sync,
{
    let engine = Engine::new(evaluator).quiescence(0).limits(Limits::new().depth(depth));
    let values = |threads| -> Result<Vec<_>, _> {
        let search = |mut game| Ok(engine.clone().threads(threads).search(&mut game)?.value);
        games.iter().cloned().map(search).collect()
    };
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..RUNS {
        let (alone, together) = (elapsed(|| values(1))?, elapsed(|| values(2))?);
        ensure!(alone.0 == together.0, "two threads give other values in {name}");
        times[0].push(alone.1);
        times[1].push(together.1);
    }
    let [alone, together] = times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[RUNS / 2]
    });
    let what = format!("{name} to depth {depth}, one thread's time / two threads'");
    report_ratio(&what, alone, together, Target::AtLeast(1.5));
    Ok(())
}

pub(crate) fn threads() -> Result<()> {
    speed_up("Qubic", &qubic::positions(), LineEvaluator, 9)?;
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
        let overrun = elapsed(|| engine.search(&mut game))?.1 - time.as_secs_f64();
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
        ("Qubic", worst_overrun(qubic::positions()[0], LineEvaluator)?),
        ("Connect Four", worst_overrun(ConnectFour::new(), Threats)?),
        ("Chess", worst_overrun(Chess::new(), Material)?),
        ("A slow evaluator", worst_overrun(ConnectFour::new(), slow)?),
    ] {
        let what = format!("{name}, worst clock overrun / (5 ms or 2%)");
        report(&what, share, Target::AtMost(1.0), &basis);
    }
    Ok(())
}
