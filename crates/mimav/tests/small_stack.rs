//! The deepest searches fit a test thread's stack. This crate's tests are built without
//! optimisation, as a user's are, and that is when frames are largest.

use std::thread;

use mimav::prelude::*;
use mimav::search::MAX_DEPTH;
use mimav::search::engine::Extensions;
use mimav::search::textbook::{NegaScout, Searcher};
use mimav::tree::Constant;

const NOTHING: Constant<Score> = Constant(Score::ZERO);
const WIN: Score = Score::win(Side::Max, MAX_DEPTH);

/// So many moves from a win for Max. One move goes on, and the other loses at once.
struct Corridor {
    left: u32,
    has_resigned: bool,
}

impl State for Corridor {
    type Move = bool;

    fn turn(&self) -> Turn {
        let mover = if self.left.is_multiple_of(2) { Side::Max } else { Side::Min };
        match self {
            Self { has_resigned: true, .. } => Turn::Over(Outcome::Win(mover)),
            Self { left: 0, .. } => Turn::Over(Outcome::Win(Side::Max)),
            _ => mover.into(),
        }
    }
    fn moves(&self) -> impl Iterator<Item = bool> + use<> {
        [false, true].into_iter()
    }
    fn after(&self, resigns: &bool) -> Self {
        Self { left: self.left - 1, has_resigned: *resigns }
    }
    fn key(&self) -> Option<u64> {
        Some(2 * u64::from(self.left) + u64::from(self.has_resigned))
    }
    fn is_threatened(&self) -> bool {
        true
    }
}

fn on_small_stack<T: Send + 'static>(search: fn(&mut Copying<Corridor>) -> T) -> T {
    let job = move || search(&mut Copying::new(Corridor { left: MAX_DEPTH, has_resigned: false }));
    thread::Builder::new().stack_size(2 << 20).spawn(job).unwrap().join().unwrap()
}

#[test]
fn the_engine_fits() {
    let values = on_small_stack(|game| {
        let extended = Engine::new(NOTHING).extensions(Extensions::new().threat(1.0));
        let engines = [extended.limits(Limits::new()), Engine::new(NOTHING).quiescence(MAX_DEPTH)];
        engines.map(|mut engine| engine.search(game).unwrap().value)
    });
    assert_eq!(values, [WIN; 2]);
}

#[test]
fn the_solvers_fit() {
    assert_eq!(on_small_stack(|game| Solver::new().solve(game).unwrap().value()), Some(WIN));
    let outcome = on_small_stack(|game| Prover::new().decide(game).unwrap().outcome());
    assert_eq!(outcome, Some(Outcome::Win(Side::Max)));
}

#[test]
fn a_textbook_search_fits() {
    let value =
        on_small_stack(|game| Searcher::new(NegaScout, NOTHING).search(game).unwrap().value);
    assert_eq!(value, WIN);
}
