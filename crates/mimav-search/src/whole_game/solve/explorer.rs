//! Listing all positions, in rounds. Between two rounds no worker runs, so that is when the hash
//! table grows, work is shared out, limits are checked and progress is reported.

use std::sync::atomic::{AtomicBool, AtomicU32};

use mimav_core::{Game, MAX_MOVES};
use mimav_graph::threads;

use super::error::WholeGameError;
use super::listing::Listing;
use super::records::Census;
use super::routes::Routes;
use super::seen::Seen;
use super::settings::{Progress, Settings};
use super::worker::{BadKey, NUMBERS, Round, Worker};

/// A round has a thirtieth as many moves as all before it, within these limits. Threads then cost
/// a small game nothing, and one that runs out of work does not wait long.
const ROUND_MOVES: [u64; 2] = [1 << 13, 1 << 20];
/// The most positions and moves that a graph can number, with room for a round.
const MOST: [u64; 2] = [1 << 30, (1 << 32) - (1 << 29)];

/// A worker with its game.
type Hand<'a, G> = (&'a mut Worker<<G as Game>::Move>, &'a mut G);

/// What threads need of a game. Pointers keep those bounds off every other method.
pub(super) struct Team<G: Game> {
    copy: fn(&G) -> G,
    run: fn(Vec<Hand<'_, G>>, &Round<'_>) -> Result<(), BadKey>,
}

impl<G: Game<Move: Send> + Clone + Send> Team<G> {
    pub(super) fn new() -> Self {
        let run = |hands: Vec<Hand<'_, G>>, round: &Round<'_>| {
            let mut results = Vec::from_iter(hands.iter().map(|_| Ok(())));
            let tasks = hands.into_iter().zip(&mut results);
            threads::for_each(tasks.len(), tasks, |((worker, game), result)| {
                *result = worker.run(game, round);
            });
            results.into_iter().collect()
        };
        Self { copy: G::clone, run }
    }
}

/// What the rounds carry from one to the next, whatever the game.
struct Ledger<'a> {
    settings: &'a Settings,
    seen: Seen,
    numbers: AtomicU32,
    most_numbers: u32,
    most_moves: u64,
}

pub(super) struct Explorer<'a, G: Game> {
    ledger: Ledger<'a>,
    team: Option<&'a Team<G>>,
    /// The first walks the start itself, and each other one a copy.
    workers: Vec<Worker<G::Move>>,
    /// The starts that no earlier one leads to.
    roots: Vec<u32>,
    /// The moves that the first worker will have played when the next check is due.
    next_check: u64,
}

impl<'a, G: Game> Explorer<'a, G> {
    pub(super) fn new(settings: &'a Settings, team: Option<&'a Team<G>>) -> Self {
        let (seen, numbers, most_numbers, most_moves) = Default::default();
        let ledger = Ledger { settings, seen, numbers, most_numbers, most_moves };
        Self { ledger, team, workers: vec![Worker::new()], roots: Vec::new(), next_check: 0 }
    }

    /// Lists all that a start leads to, and leaves it as it was. Returns whether it was new.
    #[inline]
    pub(super) fn explore(&mut self, start: &mut G) -> Result<bool, WholeGameError> {
        self.check_if_due()?;
        let (round, first) = (self.ledger.round(), &mut self.workers[0]);
        let (node, true) = first.begin(start, &round)? else { return Ok(false) };
        self.roots.push(node);
        first.expand(start, node, &round)?;
        let explored = self.run_rounds(start);
        self.workers[0].rewind(start, 0);
        let Some((broken, cause)) = self.workers.iter_mut().find_map(|worker| worker.broken.take())
        else {
            return explored.map(|()| true);
        };
        Err(match Routes::new(&self.take_listing(), &[node]).line(start, broken) {
            Ok(line) => WholeGameError::Game { line, cause },
            Err(line) => WholeGameError::SharedKey { line },
        })
    }

    fn run_rounds(&mut self, start: &mut G) -> Result<(), WholeGameError> {
        self.check_if_due()?;
        self.workers[0].run(start, &self.ledger.round())?;
        let mut copies = Vec::new();
        while self.workers[..=copies.len()].iter().any(|worker| worker.pending() > 0)
            && !self.workers.iter().any(Worker::has_given_up)
        {
            if let Some(team) = self.team {
                self.share_out(team, start, &mut copies);
            }
            self.check()?;
            let (round, games) = (self.ledger.round(), [&mut *start].into_iter());
            let mut hands: Vec<_> = self.workers.iter_mut().zip(games.chain(&mut copies)).collect();
            hands.retain(|(worker, _)| worker.pending() > 0);
            match self.team {
                Some(team) => (team.run)(hands, &round)?,
                None => {
                    hands.into_iter().try_for_each(|(worker, game)| worker.run(game, &round))?;
                }
            }
        }
        Ok(())
    }

    /// Gives each idle thread half the work of the busiest.
    fn share_out(&mut self, team: &Team<G>, start: &mut G, copies: &mut Vec<G>) {
        self.workers.resize_with(self.ledger.settings.threads, Worker::new);
        for idle in 0..self.workers.len() {
            let pending = |index: usize| self.workers[index].pending();
            let busiest = (0..self.workers.len()).max_by_key(|&index| pending(index)).unwrap_or(0);
            if pending(idle) > 0 || pending(busiest) < 2 {
                continue;
            }
            let Ok([giver, taker]) = self.workers.get_disjoint_mut([busiest, idle]) else {
                continue;
            };
            giver.share_with(taker);
            let copy = (team.copy)(busiest.checked_sub(1).map_or(&*start, |index| &copies[index]));
            match idle.checked_sub(1).map(|index| copies.get_mut(index)) {
                // A copy stands on the same line, so taking that back restores the start.
                None => *start = copy,
                Some(Some(earlier)) => *earlier = copy,
                Some(None) => copies.push(copy),
            }
        }
    }

    #[inline]
    fn check_if_due(&mut self) -> Result<(), WholeGameError> {
        let is_due = self.workers[0].records.census.words >= self.next_check
            || *self.ledger.numbers.get_mut() >= self.ledger.most_numbers
            || self.ledger.settings.stop.is_raised();
        if is_due { self.check() } else { Ok(()) }
    }

    fn check(&mut self) -> Result<(), WholeGameError> {
        // A game that undoes its moves from a stack keeps about a position for each.
        let undo_bytes = size_of::<G>().min(128);
        let lines = self.workers.iter().map(|worker| worker.bytes(undo_bytes) as u64).sum();
        let busy = self.workers.iter().filter(|worker| worker.pending() > 0).count();
        self.ledger.prepare(self.census(), lines, busy.max(1))?;
        self.next_check = self.workers[0].records.census.words + self.ledger.most_moves;
        Ok(())
    }

    fn census(&self) -> Census {
        self.workers
            .iter()
            .map(|worker| worker.records.census)
            .fold(Census::default(), Census::plus)
    }

    /// Checks the limits one last time.
    pub(super) fn finish(mut self) -> Result<Listing, WholeGameError> {
        self.ledger.check(self.census(), 0)?;
        Ok(self.take_listing())
    }

    fn take_listing(&mut self) -> Listing {
        let spare: usize = self.workers.iter().map(Worker::spare_numbers).sum();
        let positions = *self.ledger.numbers.get_mut() as usize - spare;
        let (census, has_images) =
            (self.census(), self.workers.iter().any(|worker| worker.has_images));
        let records = self.workers.drain(..).map(|worker| worker.records).collect();
        let sorted =
            std::mem::take(&mut self.ledger.seen).sorted(positions, self.ledger.settings.threads);
        Listing::new(records, census, sorted, std::mem::take(&mut self.roots), has_images)
    }
}

impl Ledger<'_> {
    #[inline]
    fn round(&mut self) -> Round<'_> {
        let Self { settings, seen, numbers, most_numbers, most_moves } = self;
        let (most_numbers, most_moves) = (*most_numbers, *most_moves);
        let (seen, is_over) = (seen.view(), AtomicBool::new(false));
        Round { settings, seen, numbers, most_numbers, most_moves, is_over }
    }

    /// Makes room for a round of so many workers, whose `lines` take so many bytes.
    fn prepare(
        &mut self,
        census: Census,
        lines: u64,
        workers: usize,
    ) -> Result<(), WholeGameError> {
        let numbers = *self.numbers.get_mut() as usize;
        // Once the round is over, each worker still ends the position at hand.
        let overshoot = workers * (MAX_MOVES + 3 * NUMBERS as usize);
        let room = |slots: usize| (slots / 4 * 3).min(slots.saturating_sub(overshoot));
        let mut slots = self.seen.slots().max(1);
        while room(slots) <= numbers {
            slots *= 2;
        }
        let grows = slots > self.seen.slots();
        let all_slots = slots + if grows { self.seen.slots() } else { 0 };
        self.check(census, lines + (all_slots * Seen::SLOT_BYTES) as u64)?;
        if grows && !self.seen.grow(slots, self.settings.threads) {
            return Err(self.too_large());
        }
        self.most_numbers = room(slots) as u32;
        self.most_moves = (census.arcs / 30).clamp(ROUND_MOVES[0], ROUND_MOVES[1]);
        if census.nodes > 0 {
            self.settings
                .progress
                .report(&Progress { positions: census.nodes as usize, solved: 0 });
        }
        Ok(())
    }

    /// Refuses a game that cannot be solved, as soon as that shows. The listing itself takes
    /// `scratch` bytes beside its records.
    fn check(&mut self, census: Census, scratch: u64) -> Result<(), WholeGameError> {
        self.settings.check_stop()?;
        let Census { arcs, words, weight_bytes, chances, wins, draws, payoffs, .. } = census;
        if chances > 0 && wins > 0 && payoffs > 0 && !self.settings.bounds.is_stated() {
            return Err(WholeGameError::WinWithoutBounds);
        }
        let (nodes, ends) = (u64::from(*self.numbers.get_mut()), wins + draws + payoffs);
        let (index, records) = (11 * nodes, 4 * words);
        let graph = 9 * nodes + 4 * arcs + weight_bytes + 8 * ends;
        let solving = match (chances > 0, self.settings.is_exact) {
            (_, true) => 300 * nodes + 100 * weight_bytes + 4 * arcs,
            // The arcs of a game whose moves lead anywhere are copied into tiles.
            (true, _) => (80 * nodes).max(40 * nodes + 4 * arcs + weight_bytes),
            (false, _) => 24 * nodes + 4 * arcs + 24 * ends,
        };
        let stages = [records + scratch, records + 16 * nodes + graph, graph + solving];
        let fits = stages.iter().all(|stage| index + stage <= self.settings.memory_limit);
        if fits && nodes <= MOST[0] && arcs <= MOST[1] { Ok(()) } else { Err(self.too_large()) }
    }

    fn too_large(&mut self) -> WholeGameError {
        let positions = *self.numbers.get_mut() as usize;
        WholeGameError::TooLarge { positions, limit: self.settings.memory_limit }
    }
}
