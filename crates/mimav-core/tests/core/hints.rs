//! The conformance kit finds each kind of wrong hint.

use std::ops::RangeInclusive;

use mimav_core::{Banked, Copying, Fault, Game, Outcome, Score, Side, State, Turn, check_game};

#[derive(Clone, Copy, PartialEq)]
enum Bug {
    None,
    NothingSensible,
    SensibleIsIllegal,
    SensibleDropsTheWin,
    SensibleDropsASafeMove,
    ForcingLeavesAChoice,
    ValueHasTheWrongSign,
    WinComesTooSoon,
    KeyMergesTooMuch,
}

/// Take one or two matches from either heap. Whoever takes the last one wins.
struct Heaps {
    bug: Bug,
    heaps: [u8; 2],
    mover: Side,
}

impl Game for Heaps {
    type Move = (usize, u8);

    fn turn(&self) -> Turn {
        let won = Turn::Over(Outcome::Win(self.mover.opponent()));
        if self.heaps == [0, 0] { won } else { self.mover.into() }
    }

    fn moves(&self) -> impl Iterator<Item = (usize, u8)> + use<> {
        let heaps = self.heaps;
        [(0, 1), (0, 2), (1, 1), (1, 2)].into_iter().filter(move |&(heap, n)| n <= heaps[heap])
    }

    fn play(&mut self, &(heap, taken): &(usize, u8)) {
        self.heaps[heap] -= taken;
        self.mover = self.mover.opponent();
    }

    fn undo(&mut self, &(heap, taken): &(usize, u8)) {
        self.heaps[heap] += taken;
        self.mover = self.mover.opponent();
    }

    fn sensible_moves(&self) -> impl Iterator<Item = (usize, u8)> + use<> {
        let wins = |&(_, taken): &(usize, u8)| taken == self.heaps[0] + self.heaps[1];
        let moves: Vec<_> = match self.bug {
            Bug::NothingSensible => Vec::new(),
            Bug::SensibleIsIllegal => vec![(0, 3)],
            Bug::SensibleDropsTheWin if self.heaps == [2, 0] => vec![(0, 1)],
            Bug::SensibleDropsASafeMove => self.moves().take(3).collect(),
            _ if self.moves().any(|mv| wins(&mv)) => self.moves().filter(wins).collect(),
            _ => self.moves().collect(),
        };
        moves.into_iter()
    }

    fn forcing_moves(&self) -> impl Iterator<Item = (usize, u8)> + use<> {
        let (all, left) = (self.bug == Bug::ForcingLeavesAChoice, self.heaps[0] + self.heaps[1]);
        self.moves().filter(move |(_, taken)| all || left - taken == 1)
    }

    fn known_value(&self) -> RangeInclusive<Score> {
        let mover_wins = self.heaps[0] % 3 != self.heaps[1] % 3;
        let wins = mover_wins != (self.bug == Bug::ValueHasTheWrongSign);
        let winner = if wins { self.mover } else { self.mover.opponent() };
        let slowest = if self.bug == Bug::WinComesTooSoon { 1 } else { 20 };
        let (quick, slow) = (Score::win(winner, 1), Score::win(winner, slowest));
        quick.min(slow)..=quick.max(slow)
    }

    fn canonical_key(&self) -> Option<u128> {
        let [a, b] = self.heaps;
        let heaps = if self.bug == Bug::KeyMergesTooMuch { a + b } else { 8 * a.min(b) + a.max(b) };
        Some(2 * u128::from(heaps) + self.mover as u128)
    }
}

fn blamed(bug: Bug) -> Option<&'static str> {
    match check_game(&mut Heaps { bug, heaps: [5, 4], mover: Side::Max }, 1).err()?.fault {
        Fault::Hint { method, .. } => Some(method),
        other => panic!("{other}"),
    }
}

#[test]
fn true_hints_pass() {
    assert_eq!(blamed(Bug::None), None);
}

#[test]
fn a_wrong_hint_is_named() {
    for (bug, method) in [
        (Bug::NothingSensible, "sensible_moves"),
        (Bug::SensibleIsIllegal, "sensible_moves"),
        (Bug::SensibleDropsTheWin, "sensible_moves"),
        (Bug::SensibleDropsASafeMove, "sensible_moves"),
        (Bug::ForcingLeavesAChoice, "forcing_moves"),
        (Bug::ValueHasTheWrongSign, "known_value"),
        (Bug::WinComesTooSoon, "known_value"),
        (Bug::KeyMergesTooMuch, "canonical_key"),
    ] {
        assert_eq!(blamed(bug), Some(method));
    }
}

/// Max takes one or two matches at a time, and scores the square of what it takes.
struct Squares {
    left: u8,
    points: i32,
    /// How many points the hint claims for each that is scored.
    claimed: i32,
}

impl State for Squares {
    type Move = u8;

    fn turn(&self) -> Turn {
        if self.left == 0 { Turn::Over(Outcome::Payoff(self.points.into())) } else { Turn::Max }
    }
    fn moves(&self) -> impl Iterator<Item = u8> + use<> {
        1..=self.left.min(2)
    }
    fn after(&self, taken: &u8) -> Self {
        Self { left: self.left - taken, points: self.points + i32::from(taken * taken), ..*self }
    }
    fn banked(&self) -> Option<Banked> {
        Some(Banked { points: self.claimed * self.points, key: self.left.into() })
    }
}

#[test]
fn banked_points_must_be_those_of_the_payoff() {
    let check = |claimed| check_game(&mut Copying::new(Squares { left: 6, points: 0, claimed }), 1);
    assert_eq!(check(1), Ok(()));
    for claimed in [0, -1, 2] {
        assert!(matches!(check(claimed).unwrap_err().fault, Fault::Hint { method: "banked", .. }));
    }
}
