//! A game with any number of moves.

use mimav_tree::{Game, Outcome, Turn};

/// Max and then Min name a number below `width`. Only the last number is good for either, and all
/// the others claim the highest priority there is.
pub(crate) struct Wide {
    width: u64,
    named: Vec<u64>,
}

impl Wide {
    pub(crate) fn new(width: u64) -> Self {
        Self { width, named: Vec::new() }
    }
}

impl Game for Wide {
    type Move = u64;

    fn turn(&self) -> Turn {
        let is_good = |number: u64| f64::from(u8::from(number == self.width - 1));
        match self.named[..] {
            [] => Turn::Max,
            [max, min] => Turn::Over(Outcome::Payoff(2.0 * is_good(max) - is_good(min))),
            [max, ..] if max + 2 < self.width => Turn::Over(Outcome::Payoff(-9.0)),
            _ => Turn::Min,
        }
    }
    fn moves(&self) -> impl Iterator<Item = u64> + use<> {
        0..self.width
    }
    fn play(&mut self, number: &u64) {
        self.named.push(*number);
    }
    fn undo(&mut self, _number: &u64) {
        self.named.pop();
    }
    fn priority(&self, number: &u64) -> i32 {
        if *number == self.width - 1 { i32::MIN } else { i32::MAX }
    }
}
