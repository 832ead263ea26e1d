//! The safety of the engine's move, against the time of the search that chose it.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Parser;
use mimav::games::chess::{Chess, Material};
use mimav::games::connect_four::{ConnectFour, Threats};
use mimav::games::qubic::{LineEvaluator, Qubic};
use mimav::prelude::*;
use mimav::tree::random_move;
use mimav_benches::{Target, best_of, report, timed};

#[derive(Parser)]
struct Args {
    /// Run one part only.
    #[arg(value_parser = ["unfolded", "survives", "exact"])]
    only: Option<String>,
    /// How many positions of each game.
    #[arg(long, default_value_t = 40, value_parser = clap::value_parser!(u16).range(1..))]
    positions: u16,
    /// The plies of quiescence, in the search and in its analysis.
    #[arg(long, default_value_t = 0)]
    quiescence: u32,
    /// Accepted like in the other comparisons, though this one needs no outside data.
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let wants = |part: &str| args.only.as_deref().is_none_or(|only| only == part);
    let mut connect_four = Set::new("Connect Four", ConnectFour::new(), Threats, 8, &args)?;
    let qubic = Set::new("Qubic", Qubic::new(), LineEvaluator, 8, &args)?;
    let chess = Set::new("chess", Chess::new(), Material, 20, &args)?;
    if wants("unfolded") {
        unfolded(&mut connect_four.positions)?;
    }
    if wants("survives") {
        connect_four.survives(10)?;
        qubic.survives(5)?;
        chess.survives(5)?;
    }
    if wants("exact") {
        [6, 8, 10].into_iter().try_for_each(|depth| connect_four.exact(depth))?;
        [3, 5].into_iter().try_for_each(|depth| qubic.exact(depth))?;
        [3, 5].into_iter().try_for_each(|depth| chess.exact(depth))?;
    }
    Ok(())
}

/// The figure below which this share of all lies.
fn quantile(figures: &mut [f64], share: f64) -> f64 {
    figures.sort_by(f64::total_cmp);
    figures[(share * figures.len() as f64).ceil() as usize - 1]
}

/// κ and a probability of the decision in Connect Four at depth 6, each with its unfolding.
fn unfolded(positions: &mut [ConnectFour]) -> Result<()> {
    let (mut seconds, mut widest) = ([Vec::new(), Vec::new()], 0.0_f64);
    for (game, rate) in positions.iter_mut().zip([0.01, 1e-3, 1e-6].into_iter().cycle()) {
        let (top, unfolding) = timed(|| unfold::<f64, _, _>(game, &Threats, Extent::Depth(6)));
        let top = top?;
        let (kappa, for_kappa) = timed(|| Analysis::stability(&top).kappa(&Event::BestMove));
        kappa?;
        let (chances, for_chances) =
            timed(|| Analysis::stability(&top).at_error_rate(rate)?.probability(&Event::BestMove));
        let error = chances?.error().estimate();
        widest = widest.max(error.high / error.value - 1.0);
        seconds[0].push(unfolding + for_kappa);
        seconds[1].push(unfolding + for_chances);
    }
    for ((what, target), seconds) in
        [("exact κ", 1.0), ("probability", 2.0)].into_iter().zip(&mut seconds)
    {
        let (median, basis) =
            (quantile(seconds, 0.5), format!("at most {:.3} s", quantile(seconds, 1.0)));
        report(
            &format!("Connect Four at depth 6, {what}, median seconds"),
            median,
            Target::AtMost(target),
            &basis,
        );
    }
    report(
        "the widest interval, in percent",
        100.0 * widest,
        Target::AtMost(5.0),
        "rates from 0.01 to 1e-6",
    );
    Ok(())
}

/// Positions of the middle game.
struct Set<G, E> {
    name: &'static str,
    positions: Vec<G>,
    evaluator: E,
    quiescence: u32,
}

impl<G: Game + Clone, E: Evaluator<G, Value = Score> + Copy> Set<G, E> {
    /// Plays `plies` moves or up to half as many again: one in four at random, and the others by a
    /// search of two plies. Positions that a search of five plies sees as decided are left out.
    fn new(name: &'static str, start: G, evaluator: E, plies: u64, args: &Args) -> Result<Self> {
        let search = |game: &mut G, depth, seed| {
            Engine::new(evaluator).seed(seed).limits(Limits::new().depth(depth)).search(game)
        };
        let (mut positions, mut rng) = (Vec::new(), SeededRng::new(0));
        while positions.len() < args.positions.into() {
            let mut game = start.clone();
            for _ in 0..plies + rng.below(plies / 2 + 1) {
                let chosen = search(&mut game, 2, rng.bits())?.best_move().cloned();
                let mv = if rng.below(4) == 0 { random_move(&game, &mut rng)? } else { chosen };
                mv.iter().for_each(|mv| game.play(mv));
            }
            if game.turn().side().is_some() && search(&mut game, 5, 0)?.value.is_plain() {
                positions.push(game);
            }
        }
        Ok(Self { name, positions, evaluator, quiescence: args.quiescence })
    }

    fn engine(&self, depth: u32) -> Engine<G, E> {
        Engine::new(self.evaluator).quiescence(self.quiescence).limits(Limits::new().depth(depth))
    }

    /// The slowest of the questions for one, two and three errors. One that is refused counts as
    /// infinitely slow.
    fn survives(&self, depth: u32) -> Result<()> {
        let (mut ratios, mut safe) = (Vec::new(), 0);
        for mut game in self.positions.clone() {
            let (found, search) = best_of(3, || self.engine(depth).search(&mut game));
            let mut safety = found?.safety(&mut game, &self.evaluator)?.quiescence(self.quiescence);
            let answers = [1, 2, 3].map(|errors| timed(|| safety.survives(errors)));
            let seconds = answers
                .iter()
                .map(|(answer, seconds)| if answer.is_ok() { *seconds } else { f64::INFINITY });
            ratios.push(seconds.fold(0.0, f64::max) / search);
            safe += usize::from(answers[2].0 == Ok(true));
        }
        let basis = format!("{safe} of {} moves survive three errors", ratios.len());
        for (which, share, target) in [("median", 0.5, 20.0), ("95th percentile", 0.95, 500.0)] {
            let what =
                format!("{} at depth {depth}, `survives` over the search, {which}", self.name);
            report(&what, quantile(&mut ratios, share), Target::AtMost(target), &basis);
        }
        Ok(())
    }

    fn exact(&self, depth: u32) -> Result<()> {
        let (mut seconds, mut exact) = (Vec::new(), 0);
        for mut game in self.positions.clone() {
            let found = self.engine(depth).search(&mut game)?;
            let mut safety = found.safety(&mut game, &self.evaluator)?.quiescence(self.quiescence);
            let (assessment, taken) = timed(|| safety.assess());
            exact += usize::from(assessment.context("assessing a move")?.kappa.exact().is_some());
            seconds.push(taken);
        }
        let [median, most] = [0.5, 1.0].map(|share| quantile(&mut seconds, share));
        let count = seconds.len();
        println!(
            "{} at depth {depth}: κ is exact in {exact} of {count} (median {median:.4} s, at most {most:.2} s)",
            self.name
        );
        Ok(())
    }
}
