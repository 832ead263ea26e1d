//! Among how many moves a clock is shared.

use crate::{Game, MAX_MOVES, Outcome, SeededRng, Turn, draw_outcome};

/// The clock is never shared among more moves than this. Later ones get a share of what is left.
const LONGEST: f64 = 60.0;
/// Without dice a close game lasts longer than a random one, so this many choices are added.
const SPARE_CHOICES: f64 = 3.0;
/// The part of a game that counts as played, if the clock does not know.
const USUAL_PROGRESS: f64 = 0.2;
/// The random games that show how long a game may last, and the most plies and choices of each.
const PLAYOUTS: u32 = 6;
const LONGEST_PLAYOUT: usize = 200;
const MOST_CHOICES: f64 = 100.0;

/// How a clock is shared at one position. Matches set the figures.
pub(crate) struct Horizon {
    /// The move at hand gets one part in so many.
    pub(crate) parts: f64,
    /// In a game for points or with dice every choice counts, so all get alike.
    pub(crate) is_even: bool,
}

impl Horizon {
    pub(crate) fn of<G: Game>(game: &mut G, moves_made: Option<u32>) -> Self {
        let Some(Remainder { choices, is_for_points, has_chance }) = Remainder::sample(game) else {
            return Self { parts: LONGEST, is_even: true };
        };
        let parts = if has_chance {
            1.0 + choices
        } else if is_for_points {
            SPARE_CHOICES + choices
        } else {
            // The game is decided in its middle: its opening gains little from lookahead, and its
            // end is mostly proved. A choice's part grows from half of an even one to several.
            let progress = |made: u32| f64::from(made) / (f64::from(made) + choices + 1.0);
            (SPARE_CHOICES + choices) / (0.5 + 5.0 * moves_made.map_or(USUAL_PROGRESS, progress))
        };
        Self { parts: parts.clamp(1.0, LONGEST), is_even: has_chance || is_for_points }
    }
}

/// The rest of a game, as random sensible moves play it.
struct Remainder {
    /// How often the mover has a choice, on average.
    choices: f64,
    is_for_points: bool,
    has_chance: bool,
}

impl Remainder {
    /// `None` if a playout does not end soon.
    fn sample<G: Game>(game: &mut G) -> Option<Self> {
        let (mover, mut rng) = (game.turn(), SeededRng::new(0));
        let (mut line, mut moves) = (Vec::new(), Vec::new());
        let mut rest = Self { choices: 0.0, is_for_points: false, has_chance: false };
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
                rest.has_chance |= turn == Turn::Chance;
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
