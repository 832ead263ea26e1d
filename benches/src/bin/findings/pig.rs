//! What a ply is worth in Pig, exactly: the chance of each depth to beat perfect play.

use anyhow::{Context, Result, ensure};
use mimav::games::pig::{Move, Pig, PointLead};
use mimav::prelude::*;
use mimav::search::textbook::{AlphaBeta, Searcher};
use mimav::tree::GameError;
use rustc_hash::FxHashMap;

const DEPTHS: [u32; 12] = [1, 2, 3, 4, 5, 6, 8, 12, 16, 32, 64, 128];
/// Up to this depth, the values are compared with those of a real search.
const CHECKED: u32 = 8;

pub(crate) fn run() -> Result<()> {
    let (start, solver) = (&mut Pig::new(), WholeGame::new());
    let table = solver.solve(start)?;
    let perfect = |game: &mut Pig| Ok(table.best_moves(game).ok_or(GameError::NotInTable)?);
    let mut search = Everywhere::default();
    search.add(start);
    for depth in 1..=DEPTHS[DEPTHS.len() - 1] {
        if DEPTHS.contains(&depth) {
            let player = |game: &mut Pig| Ok(search.best_moves(game));
            let first = solver.expected_result(start, player, perfect)?.as_f64();
            let second = -solver.expected_result(start, perfect, player)?.as_f64();
            let chance = (2.0 + first + second) / 4.0;
            let elo = 400.0 * (chance / (1.0 - chance)).log10();
            println!("depth {depth}: wins {chance:.6} against perfect play, {elo:.2} Elo");
        }
        search.deepen();
        if depth <= CHECKED {
            let real = Searcher::new(AlphaBeta, PointLead).depth(depth).search(start)?.value;
            let own = search.values.first().context("there is a start")?;
            ensure!((real.as_f64() - own).abs() < 1e-9, "depth {depth} gives {own}, not {real}");
        }
    }
    Ok(())
}

/// Expectiminimax from all positions at once, so that each further ply costs one pass over them.
#[derive(Default)]
struct Everywhere {
    numbers: FxHashMap<Option<u64>, usize>,
    nodes: Vec<(Turn, Vec<usize>)>,
    /// What a search of the present depth finds in each position.
    values: Vec<f64>,
}

impl Everywhere {
    /// Numbers a position and all that it leads to. No line of Pig is too long for the stack.
    fn add(&mut self, game: &mut Pig) -> usize {
        let (new, turn) = (self.nodes.len(), game.turn());
        let number = *self.numbers.entry(game.key()).or_insert(new);
        if number == new {
            self.nodes.push((turn, Vec::new()));
            if let Turn::Over(Outcome::Win(side)) = turn {
                self.values.push(PointLead.bounds().best_for(side).as_f64());
            } else {
                self.values.push(PointLead.evaluate(game).as_f64());
                self.nodes[new].1 = after_each_move(game, |game| self.add(game));
            }
        }
        number
    }

    fn deepen(&mut self) {
        let backed_up = |((turn, children), &own): (&(Turn, Vec<usize>), _)| {
            let values = children.iter().map(|&child| self.values[child]);
            match turn {
                Turn::Max => values.fold(f64::MIN, f64::max),
                Turn::Min => values.fold(f64::MAX, f64::min),
                Turn::Chance => values.sum::<f64>() / children.len() as f64,
                Turn::Over(_) => own,
            }
        };
        self.values = self.nodes.iter().zip(&self.values).map(backed_up).collect();
    }

    /// The moves that look best to a search that is one ply deeper than the values.
    fn best_moves(&self, game: &mut Pig) -> Vec<Move> {
        let sign = if game.turn() == Turn::Max { 1.0 } else { -1.0 };
        let values = after_each_move(game, |game| sign * self.values[self.numbers[&game.key()]]);
        let best = values.iter().copied().fold(f64::MIN, f64::max);
        game.moves()
            .zip(values)
            .filter(|&(_, value)| value > best - 1e-10)
            .map(|(mv, _)| mv)
            .collect()
    }
}

fn after_each_move<T>(game: &mut Pig, mut look: impl FnMut(&mut Pig) -> T) -> Vec<T> {
    let seen = game.moves().map(|mv| {
        game.play(&mv);
        let seen = look(game);
        game.undo(&mv);
        seen
    });
    seen.collect()
}
