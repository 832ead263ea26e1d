//! A game of copied positions keeps all that its `State` says.

use std::ops::RangeInclusive;

use mimav_core::{Banked, Copying, Game, Rational, Score, State, Turn, ratio};

/// Gives an answer other than the default to every question.
struct Talkative;

impl State for Talkative {
    type Move = u8;

    fn turn(&self) -> Turn {
        Turn::Max
    }
    fn moves(&self) -> impl Iterator<Item = u8> + use<> {
        1..=3
    }
    fn after(&self, _: &u8) -> Self {
        Self
    }
    fn history_key(&self) -> u64 {
        5
    }
    fn parameters(&self) -> String {
        "loud".to_owned()
    }
    fn plies_left(&self) -> Option<u32> {
        Some(6)
    }
    fn banked(&self) -> Option<Banked> {
        Some(Banked { points: 8, key: 9 })
    }
    fn exact_payoff(&self) -> Option<Rational> {
        Some(ratio(1, 3))
    }
    fn priority(&self, mv: &u8) -> i32 {
        -i32::from(*mv)
    }
    fn move_id(&self, mv: &u8) -> Option<u16> {
        Some(u16::from(*mv) + 10)
    }
    fn is_tactical(&self, mv: &u8) -> bool {
        *mv == 2
    }
    fn is_threatened(&self) -> bool {
        true
    }
    fn sensible_moves(&self) -> impl Iterator<Item = u8> + use<> {
        2..=3
    }
    fn forcing_moves(&self) -> impl Iterator<Item = u8> + use<> {
        3..=3
    }
    fn known_value(&self) -> RangeInclusive<Score> {
        Score::ZERO..=Score::new(1)
    }
    fn canonical_key(&self) -> Option<u128> {
        Some(7)
    }
    fn format_move(&self, mv: &u8) -> String {
        format!("take{mv}")
    }
}

#[test]
fn every_hint_reaches_the_game() {
    let game = Copying::new(Talkative);
    assert_eq!(game.exact_payoff(), Some(ratio(1, 3)));
    assert_eq!((game.priority(&2), game.move_id(&2)), (-2, Some(12)));
    assert!(game.is_tactical(&2) && game.is_threatened());
    assert!(game.sensible_moves().eq(2..=3) && game.forcing_moves().eq(3..=3));
    assert_eq!(game.known_value(), Score::ZERO..=Score::new(1));
    assert_eq!((game.history_key(), game.plies_left()), (5, Some(6)));
    assert_eq!((game.canonical_key(), game.parameters().as_str()), (Some(7), "loud"));
    assert_eq!(game.banked(), Some(Banked { points: 8, key: 9 }));
    assert_eq!(game.parse_move("take3"), Ok(3));
}
