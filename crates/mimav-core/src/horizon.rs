//! Among how many moves a clock is shared.

use crate::{Game, MAX_MOVES, Outcome, SeededRng, Turn, draw_outcome};

/// The clock is never shared among more moves than this. Later ones get a share of what is left.
const LONGEST: f64 = 60.0;
/// A close game lasts longer than a random one, so this many choices are always added.
const SPARE_CHOICES: f64 = 3.0;
/// The part of a game that counts as played, if the clock does not know.
const USUAL_PROGRESS: f64 = 0.2;
/// The random games that show how long a game may last, and the most plies and choices of each.
const PLAYOUTS: u32 = 6;
const LONGEST_PLAYOUT: usize = 200;
const MOST_CHOICES: f64 = 100.0;

/// The move at hand gets one part in so many of the clock.
///
/// In a game for points every choice counts, so all get alike. A game that is won or lost is decided
/// in its middle: its opening gains little from lookahead, and its end is mostly proved. There a
/// choice's part grows from half of an even one to several. Matches set these figures.
pub(crate) fn horizon<G: Game>(game: &mut G, moves_made: Option<u32>) -> f64 {
    let Some(Rest { choices, is_for_points }) = Rest::sample(game) else { return LONGEST };
    let progress =
        moves_made.map(f64::from).map_or(USUAL_PROGRESS, |made| made / (made + choices + 1.0));
    let weight = if is_for_points { 1.0 } else { 0.5 + 5.0 * progress };
    ((SPARE_CHOICES + choices) / weight).clamp(1.0, LONGEST)
}

/// The rest of a game, as random sensible moves play it.
struct Rest {
    /// How often the mover has a choice, on average.
    choices: f64,
    is_for_points: bool,
}

impl Rest {
    /// `None` if a playout does not end soon.
    fn sample<G: Game>(game: &mut G) -> Option<Self> {
        let (mover, mut rng) = (game.turn(), SeededRng::new(0));
        let (mut line, mut moves) = (Vec::new(), Vec::new());
        let mut rest = Self { choices: 0.0, is_for_points: false };
        for _ in 0..PLAYOUTS {
            let mut choices = 0.0;
            while line.len() < LONGEST_PLAYOUT && choices < MOST_CHOICES {
                let turn = game.turn();
                moves.clear();
                match turn {
                    Turn::Over(_) => {}
                    Turn::Chance => moves.extend(draw_outcome(game, &mut rng).ok()),
                    Turn::Max | Turn::Min => moves.extend(game.sensible_moves().take(MAX_MOVES)),
                }
                // A broken position ends the playout. The search will report it, if it matters.
                let Some(mv) = rng.choose(&moves).cloned() else { break };
                choices += f64::from(turn == mover && moves.len() > 1);
                game.play(&mv);
                line.push(mv);
            }
            let outcome = game.turn().outcome();
            line.drain(..).rev().for_each(|mv| game.undo(&mv));
            rest.is_for_points |= matches!(outcome?, Outcome::Payoff(_));
            rest.choices += choices / f64::from(PLAYOUTS);
        }
        Some(rest)
    }
}
