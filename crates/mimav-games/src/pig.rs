//! Pig, the dice game of pressing one's luck.
//!
//! A player rolls a die as often as they dare, and each roll of 2 to 6 adds to their stake. A 1
//! forfeits the stake and ends the turn; holding banks it and ends the turn. Whoever's points and
//! stake reach the goal wins. Two 1s in a row bring a position back, so a search needs a limit.
//!
//! ```
//! use mimav_games::pig::{Move, Pig};
//! use mimav_tree::{Game, Side};
//!
//! let mut game = Pig::new();
//! for mv in [Move::Roll, Move::Die(5), Move::Roll, Move::Die(3), Move::Hold] {
//!     game.try_play(&mv)?;
//! }
//! assert_eq!(game.points(Side::Max), 8);
//! # Ok::<(), mimav_tree::GameError>(())
//! ```

use std::fmt;

use mimav_core::{Bounds, Digest, Evaluator, Game, Outcome, Score, Side, Turn};

/// A player's choice, or a face of the die. They are written `roll`, `hold` and `1` to `6`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// Throw the die.
    Roll,
    /// Bank the stake, which must not be 0.
    Hold,
    /// The die shows this face.
    Die(u8),
}

/// The choices, then the faces. A position's moves are a slice of these.
const MOVES: [Move; 8] = {
    use Move::{Die, Hold, Roll};
    [Roll, Hold, Die(1), Die(2), Die(3), Die(4), Die(5), Die(6)]
};

/// Below this stake a roll pays: five times in six it adds 4 on average, and once it loses all.
const FAIR_STAKE: u32 = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Standing {
    points: [u32; 2],
    stake: u32,
    mover: Side,
    is_rolling: bool,
}

/// A game of Pig. Max begins.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pig {
    goal: u16,
    /// Keeps the keys apart from those of games to other goals.
    salt: u64,
    now: Standing,
    earlier: Vec<Standing>,
}

impl Pig {
    /// The usual game, to 100 points.
    pub fn new() -> Self {
        Self::with_goal(100)
    }

    /// The game to `goal` points. With a goal of 0, Max has won already.
    pub fn with_goal(goal: u16) -> Self {
        let now = Standing { points: [0; 2], stake: 0, mover: Side::Max, is_rolling: false };
        let salt = Digest::new().text("Pig").number(goal.into()).bits();
        Self { goal, salt, now, earlier: Vec::new() }
    }

    /// The points that `side` has banked.
    #[inline]
    pub fn points(&self, side: Side) -> u32 {
        self.now.points[side as usize]
    }

    /// The points that this turn has gathered, and a 1 would forfeit.
    #[inline]
    pub fn stake(&self) -> u32 {
        self.now.stake
    }

    /// The points that `side` would have if the mover held now.
    #[inline]
    fn points_if_held(&self, side: Side) -> u32 {
        self.points(side) + if side == self.now.mover { self.stake() } else { 0 }
    }
}

impl Default for Pig {
    fn default() -> Self {
        Self::new()
    }
}

impl Game for Pig {
    type Move = Move;

    #[inline]
    fn turn(&self) -> Turn {
        match self.now.mover {
            mover if self.points_if_held(mover) >= self.goal.into() => {
                Turn::Over(Outcome::Win(mover))
            }
            _ if self.now.is_rolling => Turn::Chance,
            mover => mover.into(),
        }
    }

    #[inline]
    fn moves(&self) -> impl Iterator<Item = Move> + use<> {
        let moves = match self.now {
            Standing { is_rolling: true, .. } => &MOVES[2..],
            Standing { stake: 0, .. } => &MOVES[..1],
            _ => &MOVES[..2],
        };
        moves.iter().copied()
    }

    #[inline]
    fn play(&mut self, &mv: &Move) {
        self.earlier.push(self.now);
        let now = &mut self.now;
        now.is_rolling = mv == Move::Roll;
        match mv {
            Move::Roll => {}
            Move::Hold | Move::Die(1) => {
                now.points[now.mover as usize] += if mv == Move::Hold { now.stake } else { 0 };
                (now.stake, now.mover) = (0, now.mover.opponent());
            }
            Move::Die(face) => now.stake += u32::from(face),
        }
    }

    #[inline]
    fn undo(&mut self, _mv: &Move) {
        self.now = self.earlier.pop().unwrap_or(self.now);
    }

    #[inline]
    fn key(&self) -> Option<u64> {
        let Standing { points: [max, min], stake, mover, is_rolling } = self.now;
        let fields = [max, min, stake].into_iter().fold(0, |key, n| key << 20 | u64::from(n));
        Some(self.salt ^ (fields << 2 | (mover as u64) << 1 | u64::from(is_rolling)))
    }

    fn parameters(&self) -> String {
        format!("Pig to {}", self.goal)
    }

    #[inline]
    fn priority(&self, &mv: &Move) -> i32 {
        i32::from((mv == Move::Roll) == (self.stake() < FAIR_STAKE))
    }

    #[inline]
    fn move_id(&self, &mv: &Move) -> Option<u16> {
        MOVES.iter().position(|&other| other == mv).map(|index| index as u16)
    }

    fn format_move(&self, mv: &Move) -> String {
        match mv {
            Move::Roll => "roll".to_owned(),
            Move::Hold => "hold".to_owned(),
            Move::Die(face) => face.to_string(),
        }
    }
}

impl fmt::Display for Pig {
    /// Writes each side's points, with the stake beside the mover's.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        [Side::Max, Side::Min].into_iter().try_for_each(|side| {
            write!(f, "{side}: {} of {}", self.points(side), self.goal)?;
            if side == self.now.mover {
                write!(f, ", and {} at stake", self.stake())?;
            }
            writeln!(f)
        })
    }
}

/// The evaluator for Pig: Max's lead if the mover held now, in hundredths of the goal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PointLead;

impl Evaluator<Pig> for PointLead {
    type Value = Score;

    #[inline]
    fn evaluate(&self, game: &Pig) -> Score {
        let [max, min] = [Side::Max, Side::Min].map(|side| f64::from(game.points_if_held(side)));
        Score::from_f64(100.0 * (max - min) / f64::from(game.goal)).unwrap_or_default()
    }

    #[inline]
    fn bounds(&self) -> Bounds<Score> {
        Bounds::symmetric(100)
    }
}
