//! Value-guided search against the engine, and both on a clock against a fixed allowance.

use anyhow::{Context, Result};
use clap::{Parser, ValueEnum};
use mimav::games::chess::{Chess, Material};
use mimav::games::connect_four::{ConnectFour, Threats};
use mimav::games::einstein::{EinStein, Race};
use mimav::games::kalah::{Kalah, StoreLead};
use mimav::games::othello::{Mobility, Othello};
use mimav::games::pig::{Pig, PointLead};
use mimav::games::qubic::{LineEvaluator, Qubic};
use mimav::prelude::*;
use mimav::search::engine::Extensions;
use mimav::tree::{Estimate, Sample, draw_outcome, random_move};
use mimav_benches::{Target, best_of, report};

const OPENING_PLIES: u32 = 4;
const LONGEST_GAME: u32 = 300;
const TABLE_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// The time that an evaluation costs beside the evaluator's own.
    Time,
    /// Matches at 300 evaluations a move.
    Short,
    /// Matches at 3,000.
    Long,
    /// The value lost in Pig.
    Pig,
    /// The clock.
    Clock,
}

#[derive(Parser)]
struct Args {
    /// Run only this part.
    part: Option<Part>,
}

fn main() -> Result<()> {
    let chosen = Args::parse().part;
    for &part in chosen.as_ref().map_or(Part::value_variants(), std::slice::from_ref) {
        if part == Part::Pig {
            value_lost_in_pig(300, 4_000).and_then(|()| value_lost_in_pig(3_000, 1_000))?;
            continue;
        }
        Contest { name: "Connect Four", start: ConnectFour::new(), evaluator: Threats, pairs: 400 }
            .run(part)?;
        Contest { name: "Kalah", start: Kalah::new(), evaluator: StoreLead, pairs: 400 }
            .run(part)?;
        Contest { name: "Qubic", start: Qubic::new(), evaluator: LineEvaluator, pairs: 400 }
            .run(part)?;
        let chess = Contest { name: "chess", start: Chess::new(), evaluator: Material, pairs: 100 };
        match part {
            Part::Short => chess.against_the_engine(300, 24, None)?,
            Part::Long => {}
            _ => chess.run(part)?,
        }
        if part == Part::Clock {
            Contest { name: "Pig", start: Pig::new(), evaluator: PointLead, pairs: 100 }
                .run(part)?;
            Contest { name: "Othello", start: Othello::new(), evaluator: Mobility, pairs: 200 }
                .run(part)?;
            Contest { name: "EinStein", start: EinStein::new(), evaluator: Race, pairs: 400 }
                .run(part)?;
        }
    }
    Ok(())
}

struct Contest<G, E> {
    name: &'static str,
    start: G,
    evaluator: E,
    pairs: u64,
}

impl<G: Game + Clone, E: Evaluator<G, Value = Score> + Copy> Contest<G, E> {
    fn run(&self, part: Part) -> Result<()> {
        match part {
            Part::Time => self.time(),
            Part::Short => self.against_the_engine(300, self.pairs, Some(80.0)),
            Part::Long => self.against_the_engine(3_000, self.pairs / 5, Some(0.0)),
            Part::Clock => self.on_a_clock(),
            Part::Pig => Ok(()),
        }
    }

    fn engine(&self) -> Engine<G, E> {
        Engine::new(self.evaluator).table_bytes(TABLE_BYTES)
    }

    fn opening(&self, seed: u64) -> Result<G> {
        let (mut game, mut rng) = (self.start.clone(), SeededRng::for_trial(15, seed));
        for _ in 0..OPENING_PLIES {
            random_move(&game, &mut rng)?.iter().for_each(|mv| game.play(mv));
        }
        Ok(game)
    }

    /// The first player's lead in Elo, over pairs of games with the sides swapped.
    fn lead(
        &self,
        first: &mut dyn Player<G>,
        second: &mut dyn Player<G>,
        pairs: u64,
    ) -> Result<Estimate> {
        let mut scores = Sample::default();
        for seed in 0..pairs {
            let score = |max: &mut dyn Player<G>, min: &mut dyn Player<G>| {
                let record = play_game(&mut self.opening(seed)?, max, min, LONGEST_GAME, seed);
                anyhow::Ok(match record.map_err(|error| error.cause)?.outcome {
                    Some(Outcome::Win(side)) => f64::from(side == Side::Max),
                    Some(Outcome::Payoff(points)) if points != 0.0 => f64::from(points > 0.0),
                    _ => 0.5,
                })
            };
            scores.push(f64::midpoint(score(first, second)?, 1.0 - score(second, first)?));
        }
        let score = scores.mean().context("too few games")?;
        let elo =
            |score: f64| 400.0 * (score.clamp(1e-3, 1.0 - 1e-3).recip() - 1.0).recip().log10();
        Ok(Estimate::normal(elo(score.value), 0.0).interval(elo(score.low), elo(score.high)))
    }

    /// The engine plays with and without extensions, and its better result counts.
    fn against_the_engine(&self, evaluations: u64, pairs: u64, target: Option<f64>) -> Result<()> {
        let limits = Limits::new().evaluations(evaluations);
        let guided = &mut Guided::new(self.evaluator).limits(limits.clone());
        let mut against = |plies| {
            let extensions = Extensions::new().only_move(plies).threat(plies);
            self.lead(
                guided,
                &mut self.engine().limits(limits.clone()).extensions(extensions),
                pairs,
            )
        };
        let (plain, extended) = (against(0.0)?, against(1.0)?);
        let lead = if plain.value < extended.value { plain } else { extended };
        let what = format!(
            "guided: {}, Elo over the engine at {evaluations} evaluations a move",
            self.name
        );
        let basis = format!("{lead:.0} in {pairs} pairs");
        match target {
            Some(target) => report(&what, lead.value, Target::AtLeast(target), &basis),
            None => println!("{what}: {basis}"),
        }
        Ok(())
    }

    fn on_a_clock(&self) -> Result<()> {
        let engine = |limits| self.engine().limits(limits);
        self.against_an_allowance("the engine", engine, 600, 4 * self.pairs)?;
        let guided = |limits| Guided::new(self.evaluator).limits(limits);
        self.against_an_allowance("guided search", guided, 300, self.pairs)
    }

    /// A searcher on a clock plays itself with a fixed allowance. The clock holds two thirds, and then
    /// all, of what that grants in a mean game. The last grants the same move by move, in any game.
    fn against_an_allowance<P: Player<G>>(
        &self,
        name: &str,
        searcher: impl Fn(Limits) -> P,
        allowance: u64,
        pairs: u64,
    ) -> Result<()> {
        const GAMES: u64 = 40;
        let fixed = || searcher(Limits::new().evaluations(allowance));
        let mut choices = 0;
        for seed in 0..GAMES {
            let mut game = self.opening(seed)?;
            let record =
                play_game(&mut game.clone(), &mut fixed(), &mut fixed(), LONGEST_GAME, seed);
            for mv in record.map_err(|error| error.cause)?.moves {
                choices += u64::from(game.turn().side().is_some());
                game.play(&mv);
            }
        }
        let granted = allowance * choices / (2 * GAMES);
        for (left, increment) in [(granted * 2 / 3, 0), (granted, 0), (allowance, allowance)] {
            let clock = Clock::evaluations(left, increment);
            let clocked = &mut OnClock::new(searcher(Limits::new()), clock);
            let lead = self.lead(clocked, &mut fixed(), pairs)?;
            let game = self.name;
            println!(
                "clock: {game}, Elo of {name} with {clock} over {allowance} a move: {lead:.0}"
            );
        }
        Ok(())
    }

    /// All the time of a search counts, so the game's own methods and the evaluator do too.
    fn time(&self) -> Result<()> {
        let openings = (0..100).map(|seed| self.opening(seed)).collect::<Result<Vec<_>>>()?;
        let mut guided = Guided::new(self.evaluator).limits(Limits::new().evaluations(300));
        let mut search = |mut game: G| guided.search(&mut game).map(|found| found.evaluations);
        let (evaluations, seconds) =
            best_of(5, || openings.iter().cloned().map(&mut search).sum::<Result<u64, _>>());
        let what = format!("guided: {}, µs an evaluation", self.name);
        report(
            &what,
            seconds * 1e6 / evaluations? as f64,
            Target::AtMost(3.0),
            "with the game's own work",
        );
        Ok(())
    }
}

/// The chance to win that is given away with a move, in positions from perfect play.
fn value_lost_in_pig(evaluations: u64, positions: usize) -> Result<()> {
    let table = WholeGame::new().solve(&mut Pig::new())?;
    let limits = Limits::new().evaluations(evaluations);
    let mut engine = Engine::new(PointLead).limits(limits.clone());
    let mut guided = Guided::new(PointLead).limits(limits);
    let (mut game, mut rng) = (Pig::new(), SeededRng::new(15));
    let [mut ours, mut theirs, mut saved, mut stated, mut right] = [Sample::default(); 5];
    for _ in 0..positions {
        // One position in seven or so, so that neighbours in a game do not count as independent.
        while game.turn().side().is_none() || game.moves().count() == 1 || rng.below(7) > 0 {
            match game.turn() {
                Turn::Over(_) => game = Pig::new(),
                Turn::Chance => game.play(&draw_outcome(&game, &mut rng)?),
                _ => {
                    let best = table.best_moves(&mut game).context("a position is missing")?;
                    game.play(&best[0]);
                }
            }
        }
        let side = game.turn().side().context("nobody is to move")?;
        let mut chance_after = |mv: &_| {
            game.play(mv);
            let won = game.turn().outcome().map(|_| 1.0);
            let chance = won.or(table.win_probability(&game, side));
            game.undo(mv);
            chance.context("a position is missing")
        };
        let moves = [mimav::games::pig::Move::Roll, mimav::games::pig::Move::Hold];
        let chances = [chance_after(&moves[0])?, chance_after(&moves[1])?];
        let loss = |mv| chances[0].max(chances[1]) - chances[usize::from(mv == moves[1])];
        let found = guided.search(&mut game)?;
        engine.new_game(0);
        let (own, other) = (loss(found.line[0]), loss(engine.choose(&mut game)?));
        ours.push(own);
        theirs.push(other);
        saved.push(other - own);
        stated.push(found.confidence);
        right.push((own == 0.0).into());
        game.play(&moves[usize::from(chances[1] > chances[0])]);
    }
    let mean = |sample: Sample| sample.mean().context("too few positions");
    let (ours, theirs, saved) = (mean(ours)?.value, mean(theirs)?.value, mean(saved)?);
    let basis = format!("{ours:.5} / {theirs:.5}; saved {saved:.5}");
    report(
        &format!("guided: Pig at {evaluations} evaluations, chance lost a move over the engine's"),
        ours / theirs,
        Target::AtMost(1.0),
        &basis,
    );
    println!("guided: Pig, mean confidence {:.3}, right {:.3}", mean(stated)?.value, mean(right)?);
    Ok(())
}
