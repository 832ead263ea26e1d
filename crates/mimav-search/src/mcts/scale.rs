//! What the results of playouts are worth, in a game whose unit nobody has stated.

use mimav_core::{Bounds, GameError, Side};

/// A playout's result, or a mean of several. Wins are kept apart from points, since what a win is
/// worth may grow as larger payoffs turn up.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Reward {
    pub(super) points: f64,
    /// Max's wins less Min's.
    pub(super) wins: f64,
}

impl Reward {
    /// Moves a mean by a `share` of the way to `result`.
    pub(super) fn include(&mut self, result: Self, share: f64) {
        // Scaled first, since the difference of two payoffs may overflow.
        self.points += result.points * share - self.points * share;
        self.wins += (result.wins - self.wins) * share;
    }
}

/// The range of the results so far, which sets the scale of exploration.
#[derive(Clone, Debug)]
pub(super) struct Scale {
    bounds: Bounds<f64>,
    /// The least and the greatest points; the wrong way round until there are any.
    range: (f64, f64),
    has_wins: bool,
}

impl Scale {
    pub(super) fn new(bounds: Bounds<f64>) -> Self {
        let range =
            if bounds.is_stated() { (*bounds.low(), *bounds.high()) } else { (f64::MAX, f64::MIN) };
        Self { bounds, range, has_wins: false }
    }

    pub(super) fn points(&mut self, points: f64) -> Reward {
        self.range = (self.range.0.min(points), self.range.1.max(points));
        Reward { points, wins: 0.0 }
    }

    pub(super) fn estimate(&mut self, points: f64) -> Reward {
        self.points(self.bounds.clamp(points))
    }

    /// Widens the range to hold another's results.
    pub(super) fn absorb(&mut self, other: &Self) {
        self.range = (self.range.0.min(other.range.0), self.range.1.max(other.range.1));
        self.has_wins |= other.has_wins;
    }

    pub(super) fn win(&mut self, side: Side) -> Reward {
        if self.bounds.is_stated() {
            return self.points(*self.bounds.best_for(side));
        }
        self.has_wins = true;
        Reward { points: 0.0, wins: side.sign() }
    }

    fn largest_points(&self) -> f64 {
        (-self.range.0).max(self.range.1).max(0.0)
    }

    /// Refuses to weigh wins against points by chance, since only the user can say how.
    pub(super) fn check_for_chance(&self) -> Result<(), GameError> {
        if self.has_wins && self.largest_points() > 0.0 {
            Err(GameError::WinWithoutBounds)
        } else {
            Ok(())
        }
    }

    /// A win counts 1, or twice the largest payoff in a game that has both.
    fn worth_of_win(&self) -> f64 {
        let largest = self.largest_points();
        if largest > 0.0 { (2.0 * largest).min(f64::MAX) } else { 1.0 }
    }

    /// The reward in points.
    pub(super) fn value(&self, reward: Reward) -> f64 {
        reward.points + reward.wins * self.worth_of_win()
    }

    /// The rule that gives a reward's worth to `side`, on a scale where the results span 1.
    pub(super) fn normaliser(&self, side: Side) -> impl Fn(Reward) -> f64 + use<> {
        let win = self.worth_of_win();
        let half_span = if self.has_wins { win } else { self.range.1 / 2.0 - self.range.0 / 2.0 };
        let half_span = if half_span > 0.0 { half_span } else { f64::INFINITY };
        let sign = 0.5 * side.sign();
        let per_win = sign * (win / half_span);
        move |reward| sign * (reward.points / half_span) + reward.wins * per_win
    }
}
