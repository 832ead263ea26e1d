//! A Connect Four match at equal time a move, with the same evaluator.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::Result;
use mimav::games::connect_four::{ConnectFour, Threats};
use mimav::search::engine::{Engine, Extensions};
use mimav::search::{Limits, Player, SearchError, play_game};
use mimav::tree::{Game, Outcome, SeededRng, Side};
use mimav_benches::{Target, report, timed};
use minimax::{IterativeSearch, Strategy};

use crate::peer::{self, Estimates, PeerGame};

const PAIRS: usize = 100;
const OPENING_PLIES: u32 = 4;
const TIME_A_MOVE: Duration = Duration::from_millis(10);

impl PeerGame for ConnectFour {
    #[inline]
    fn list_moves(&self, moves: &mut Vec<u8>) {
        moves.extend(self.moves());
    }
}

struct Peer(IterativeSearch<Estimates<ConnectFour, Threats>>);

impl Peer {
    fn new() -> Self {
        // Its strongest setting here; countermove history spoils the centre-first order.
        let options = peer::options().with_countermoves().with_quiescence_search_depth(8);
        Self(IterativeSearch::new(Estimates::new(Threats), options))
    }
}

impl Player<ConnectFour> for Peer {
    fn choose(&mut self, game: &mut ConnectFour) -> Result<u8, SearchError> {
        self.0.set_timeout(TIME_A_MOVE);
        // On a busy machine its time can pass before it has any move; it then gets another turn.
        self.0.choose_move(game).map_or_else(|| self.choose(game), Ok)
    }
}

/// A player whose processor time is added up, to show that the match was fair.
struct Timed<'a, P>(P, &'a mut f64);

impl<P: Player<ConnectFour>> Player<ConnectFour> for Timed<'_, P> {
    fn choose(&mut self, game: &mut ConnectFour) -> Result<u8, SearchError> {
        let (choice, seconds) = timed(|| self.0.choose(game));
        *self.1 += seconds;
        choice
    }
}

/// Different positions, each after a few seeded random moves.
fn openings() -> impl Iterator<Item = ConnectFour> {
    let opening = |trial| {
        let (mut game, mut rng) = (ConnectFour::new(), SeededRng::for_trial(1, trial));
        (0..OPENING_PLIES).for_each(|_| game.play(&(1 + rng.below(7) as u8)));
        game
    };
    let mut seen = HashSet::new();
    (0..).map(opening).filter(move |&game| seen.insert(game)).take(PAIRS)
}

pub(crate) fn compare() -> Result<()> {
    let engine = Engine::new(Threats)
        .extensions(Extensions::new().threat(0.5).only_move(1.0))
        .reductions(true)
        .limits(Limits::new().time(TIME_A_MOVE));
    let (mut wins, mut draws, mut losses) = (0, 0, 0);
    let (mut our_seconds, mut their_seconds) = (0.0, 0.0);
    for (mut game, side) in openings().flat_map(|game| [(game, Side::Max), (game, Side::Min)]) {
        let ours = &mut Timed(engine.clone(), &mut our_seconds);
        let theirs = &mut Timed(Peer::new(), &mut their_seconds);
        let record = match side {
            Side::Max => play_game(&mut game, ours, theirs, 42, 0)?,
            Side::Min => play_game(&mut game, theirs, ours, 42, 0)?,
        };
        match record.outcome {
            Some(Outcome::Win(winner)) if winner == side => wins += 1,
            Some(Outcome::Win(_)) => losses += 1,
            _ => draws += 1,
        }
    }
    let percent = 100.0 * (f64::from(wins) + f64::from(draws) / 2.0) / (2 * PAIRS) as f64;
    let basis = format!(
        "{wins} wins, {draws} draws, {losses} losses at {TIME_A_MOVE:?} a move; \
         {our_seconds:.1} s of thought against {their_seconds:.1} s"
    );
    let what = "Connect Four against the minimax crate, percent scored";
    report(what, percent, Target::AtLeast(70.0), &basis);
    Ok(())
}
