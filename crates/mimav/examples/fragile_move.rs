//! How safe is a move against wrong evaluations, and what should be evaluated again?
//!
//! ```text
//! cargo run --release -p mimav --example fragile_move -- connect4 4453 --depth 10
//! cargo run --release -p mimav --example fragile_move -- pig roll 6 --move hold --margin 5
//! ```

mod cli;

use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use mimav::error::{AnalysisError, Number, Probability};
use mimav::games::{connect_four, einstein, kalah, l_game, pig, qubic, tic_tac_toe};
use mimav::prelude::*;
use mimav::tree::{Constant, NodeId};

#[derive(Clone, Copy, ValueEnum)]
enum Choice {
    Tictactoe,
    Qubic,
    Connect4,
    Kalah,
    Lgame,
    Pig,
    Einstein,
    Chess,
}

/// Reports how many wrong estimates overturn a position's value and its best move, how likely that
/// is, and which lines to evaluate again. A wrong estimate is read as an end of the range.
#[derive(clap::Parser)]
struct Args {
    /// The game, and then the moves played so far. The games are tictactoe, qubic, connect4, kalah,
    /// lgame, pig, einstein and chess; without a name it is Qubic. Chess may begin with a FEN.
    #[arg(default_values = ["124", "132", "234", "112", "443", "342", "231", "313"])]
    moves: Vec<String>,
    /// How many plies to search.
    #[arg(long, default_value_t = 2, value_parser = clap::value_parser!(u32).range(1..=300))]
    depth: u32,
    /// How many plies further to follow tactical moves. The engine's own default is 12.
    #[arg(long, default_value_t = 0)]
    quiescence: u32,
    /// Ask about this move instead of the best one.
    #[arg(long = "move", value_name = "MOVE")]
    named: Option<String>,
    /// By how many points the move may fall behind the best, and the value may change.
    #[arg(long, value_parser = f64::parse, allow_hyphen_values = true)]
    margin: Option<f64>,
    /// The probability that an estimate is wrong.
    #[arg(long, default_value = "0.001", value_parser = f64::parse, allow_hyphen_values = true)]
    error_rate: f64,
    /// Estimates are clamped to this many points either way [default: the evaluator's own range, or
    /// else 300].
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    points: Option<u32>,
}

/// A search with more nodes is not unfolded.
const MOST_NODES: usize = 1 << 21;
const LISTED: usize = 5;

fn main() -> ExitCode {
    cli::run(|args: Args, out| {
        ensure!((0.0..=1.0).contains(&args.error_rate), "the error rate must lie between 0 and 1");
        ensure!(args.margin.is_none_or(|margin| margin >= 0.0), "the margin must be at least 0");
        let words: Vec<_> = args.moves.iter().flat_map(|text| text.split([' ', ','])).collect();
        let words: Vec<_> = words.into_iter().filter(|word| !word.is_empty()).collect();
        let named = words.first().and_then(|name| Choice::from_str(name, true).ok());
        let moves = &words[usize::from(named.is_some())..];
        let job = Job { args: &args, moves, out, spinner: cli::spinner() };
        let blind = Constant(Score::ZERO);
        match named.unwrap_or(Choice::Qubic) {
            Choice::Tictactoe => job.run(tic_tac_toe::TicTacToe::new(), blind),
            Choice::Qubic => job.run(qubic::Qubic::new(), qubic::LineEvaluator),
            Choice::Connect4 => {
                let game: connect_four::ConnectFour = moves.concat().parse()?;
                Job { moves: &[], ..job }.run(game, connect_four::Threats)
            }
            Choice::Kalah => job.run(kalah::Kalah::new(), kalah::StoreLead),
            Choice::Lgame => job.run(l_game::LGame::new(), blind),
            Choice::Pig => job.run(pig::Pig::new(), pig::PointLead),
            Choice::Einstein => job.run(einstein::EinStein::new(), einstein::Race),
            #[cfg(feature = "chess")]
            Choice::Chess => {
                use mimav::games::chess::{Chess, Material};
                let has_fen = moves.first().is_some_and(|word| word.contains('/'));
                let clocks = moves.iter().skip(4).take_while(|word| word.parse::<u32>().is_ok());
                let fields = if has_fen { moves.len().min(4 + clocks.count()) } else { 0 };
                let game = if has_fen { moves[..fields].join(" ").parse()? } else { Chess::new() };
                Job { moves: &moves[fields..], ..job }.run(game, Material)
            }
            #[cfg(not(feature = "chess"))]
            Choice::Chess => bail!("chess needs `--features chess`"),
        }
    })
}

struct Job<'a> {
    args: &'a Args,
    moves: &'a [&'a str],
    out: &'a mut dyn Write,
    spinner: indicatif::ProgressBar,
}

impl Job<'_> {
    fn run<G: Game>(
        mut self,
        mut game: G,
        evaluator: impl Evaluator<G, Value = Score> + Copy,
    ) -> Result<()> {
        for text in self.moves {
            game.play(&game.parse_move(text)?);
        }
        match game.turn() {
            Turn::Over(_) => bail!("the game is over"),
            Turn::Chance => bail!("chance is to move: add the throw of the die to the moves"),
            Turn::Max | Turn::Min => {}
        }
        let own = Some(evaluator.bounds()).filter(Bounds::is_stated);
        let bounds = self.args.points.map(Bounds::symmetric).or(own);
        let evaluator = evaluator.within(bounds.unwrap_or(Bounds::symmetric(300)));
        let named = self.args.named.as_ref().map(|text| game.parse_move(text)).transpose()?;
        if self.args.quiescence == 0 && is_small(&mut game, self.args.depth, &mut { MOST_NODES }) {
            let top = unfold(&mut game, &evaluator, Extent::Depth(self.args.depth))?;
            let child = named.and_then(|mv| top.after(&mv));
            self.unfolded(&top, child, &mut |leaf| notation(&mut game, &top.line_to(leaf)))
        } else {
            self.searched(&mut game, &evaluator, named)
        }
    }

    /// With the whole tree, the question is by default whether a worse move catches up with all the
    /// best ones. A win counts as an end of the range.
    fn unfolded<M>(
        &mut self,
        top: &Unfolding<M>,
        named: Option<NodeId>,
        line: &mut dyn FnMut(NodeId) -> String,
    ) -> Result<()> {
        let (stability, best) = (Analysis::stability(top), top.tree().best_line()[1]);
        let (numbers, value) = (stability.at_error_rate(self.args.error_rate)?, *stability.value());
        let (of_value, of_move) = match (named, self.args.margin) {
            (None, None) => (Event::Correct, Event::BestMove),
            (named, margin) => {
                let margin = margin.unwrap_or(0.0);
                (
                    Event::Between(value - margin, value + margin),
                    Event::MoveWithin(named.unwrap_or(best), margin),
                )
            }
        };
        self.print("best_move", Ok(line(best)))?;
        self.print("value", Ok(value))?;
        self.print("move", Ok(line(named.unwrap_or(best))))?;
        self.print("leaves", Ok(top.tree().leaf_count()))?;
        self.print("repeated_leaves", Ok(top.repeated_leaves().unwrap_or(0)))?;
        for (name, event) in [("value", &of_value), ("move", &of_move)] {
            self.print(&format!("{name}_kappa"), stability.kappa_bounds(event))?;
            self.chances(name, numbers.probability(event))?;
        }
        let attack = stability.smallest_attack(&of_move);
        self.print(
            "attack",
            attack.map(|attack| list(attack.iter().flat_map(|a| a.leaves()).map(&mut *line))),
        )?;
        let again = numbers.influences(&of_move);
        self.print(
            "evaluate_again",
            again.map(|all| list(all.ranked().iter().take(LISTED).map(|entry| line(entry.0)))),
        )
    }

    /// Without the tree, the question is whether another move beats the one that the engine plays.
    fn searched<G: Game>(
        &mut self,
        game: &mut G,
        evaluator: &(impl Evaluator<G, Value = Score> + Copy),
        named: Option<G::Move>,
    ) -> Result<()> {
        let Args { depth, quiescence, error_rate, margin, .. } = *self.args;
        let limits = Limits::new().depth(depth);
        let found = Engine::new(*evaluator).limits(limits).quiescence(quiescence).search(game)?;
        let best = found.best_move().context("there is no move")?;
        let (mv, margin) = (named.unwrap_or_else(|| best.clone()), margin.unwrap_or(0.0));
        self.print("best_move", Ok(game.format_move(best)))?;
        self.print("value", Ok(found.value))?;
        self.print("move", Ok(game.format_move(&mv)))?;

        let mut of_value =
            Safety::of_value(game, evaluator, depth).quiescence(quiescence).margin(margin);
        self.print("value_kappa", of_value.assess().map(|found| found.kappa))?;
        self.chances("value", of_value.probability(error_rate))?;
        let mut of_move =
            Safety::of_move(game, evaluator, depth, mv).quiescence(quiescence).margin(margin);
        let (found, chances) = (of_move.assess(), of_move.probability(error_rate));
        self.print("move_kappa", found.clone().map(|found| found.kappa))?;
        self.chances("move", chances.clone())?;
        let attack =
            found.map(|found| list(found.attack.iter().map(|change| change.line.to_string())));
        self.print("attack", attack.clone())?;
        // If the search is too large to sample, the attack is what is left to look at.
        let again = chances.and_then(|_| of_move.influences(error_rate, LISTED));
        self.print(
            "evaluate_again",
            again.map(|all| list(all.iter().map(|entry| entry.0.to_string()))).or(attack),
        )
    }

    fn chances(&mut self, name: &str, chances: Result<Probability, AnalysisError>) -> Result<()> {
        let side =
            |side: fn(&Probability) -> &Number| chances.clone().map(|both| side(&both).clone());
        self.print(&format!("{name}_stability"), side(Probability::success))?;
        self.print(&format!("{name}_error"), side(Probability::error))
    }

    fn print(&mut self, key: &str, answer: Result<impl Display, AnalysisError>) -> Result<()> {
        let answer =
            answer.map_or_else(|why| format!("skipped ({why})"), |answer| answer.to_string());
        Ok(self.spinner.suspend(|| writeln!(self.out, "{key}: {answer}"))?)
    }
}

/// Whether the lines of so many plies have no more nodes than are `left`.
fn is_small<G: Game>(game: &mut G, depth: u32, left: &mut usize) -> bool {
    depth == 0
        || game.turn().outcome().is_some()
        || game.moves().all(|mv| {
            *left = left.saturating_sub(1);
            game.play(&mv);
            let fits = *left > 0 && is_small(game, depth - 1, left);
            game.undo(&mv);
            fits
        })
}

/// A line in the game's notation, in which a move's name may depend on the position.
fn notation<G: Game>(game: &mut G, line: &[&G::Move]) -> String {
    let mut names = Vec::new();
    for mv in line {
        names.push(game.format_move(mv));
        game.play(mv);
    }
    line.iter().rev().for_each(|mv| game.undo(mv));
    names.join("-")
}

fn list(lines: impl Iterator<Item = String>) -> String {
    lines.reduce(|all, line| format!("{all} {line}")).unwrap_or_else(|| "none".to_owned())
}
