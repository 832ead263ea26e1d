//! Setting up and playing a tournament.

use std::ops::Range;
use std::sync::Arc;

use derive_where::derive_where;
use mimav_core::{BadSetting, Clock, Game, SeededRng, Side};
use mimav_search::{PlayError, Player, play_game};

use super::entrant::Entrant;
use super::result::{EXPERIMENT, Games, TournamentResult, pair_result};
use crate::positions::Opening;
use crate::rating::check_names;
use crate::trials::{Plan, Shard, TrialSet, plan_methods};
use crate::{BoxError, Ending, LabError, PlayedGame, Positions, Sprt, SprtDecision};

/// Every game is kept, so one run plays no more than this.
const MAX_GAMES: u64 = 10_000_000;

/// Who meets whom.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Schedule {
    /// Everyone meets everyone.
    #[default]
    RoundRobin,
    /// Each player meets the next, as in Thompson's experiment on the worth of a ply.
    Ladder,
    /// The first player meets each of the others.
    Gauntlet,
}

impl Schedule {
    fn pairings(self, players: usize) -> Vec<[usize; 2]> {
        let all =
            (0..players).flat_map(|first| (first + 1..players).map(move |second| [first, second]));
        let meet = |&[first, second]: &[usize; 2]| match self {
            Self::RoundRobin => true,
            Self::Ladder => second == first + 1,
            Self::Gauntlet => first == 0,
        };
        all.filter(meet).collect()
    }
}

/// A match of two players, or a tournament of up to 256.
///
/// In each trial every pairing draws an opening and plays it twice, with the sides swapped and the
/// same dice. The default is 100 trials. A player brings its own budget of depth, nodes or time,
/// as [`Limits`](mimav_search::Limits); only time makes results vary between runs.
///
/// ```
/// use mimav_games::connect_four::{ConnectFour, Threats};
/// use mimav_lab::{Positions, Tournament};
/// use mimav_search::textbook::{AlphaBeta, Searcher};
///
/// let openings = Positions::from_start(ConnectFour::new()).random_plies(4);
/// let result = Tournament::new(&openings)
///     .player("3 plies", || Searcher::new(AlphaBeta, Threats).depth(3))
///     .player("1 ply", || Searcher::new(AlphaBeta, Threats).depth(1))
///     .trials(0..30)
///     .run()?;
/// assert!(result.ratings().difference("3 plies", "1 ply").unwrap().low > 0.0);
/// # Ok::<(), mimav_lab::LabError>(())
/// ```
#[must_use]
#[derive_where(Clone, Debug)]
pub struct Tournament<G> {
    openings: Positions<G>,
    entrants: Vec<Entrant<G>>,
    schedule: Schedule,
    max_plies: u32,
    clock: Option<Clock>,
    sprt: Option<Sprt>,
    plan: Plan,
}

impl<G: Game> Tournament<G> {
    /// A tournament from these openings, as yet without players.
    pub fn new(openings: &Positions<G>) -> Self {
        Self {
            openings: openings.clone(),
            entrants: Vec::new(),
            schedule: Schedule::default(),
            max_plies: 10_000,
            clock: None,
            sprt: None,
            plan: Plan::new(100),
        }
    }

    /// Enters a player, which `new_player` makes afresh for each game. Results merge only if
    /// their players have the same names and parameters, and make the same moves in a sample.
    pub fn player<P: Player<G> + 'static>(
        mut self,
        name: impl Into<String>,
        new_player: impl Fn() -> P + Send + Sync + 'static,
    ) -> Self {
        let new_player = Arc::new(move || Box::new(new_player()) as Box<dyn Player<G>>);
        self.entrants.push(Entrant { name: name.into(), new_player });
        self
    }

    /// Sets who meets whom. The default is a round robin.
    pub fn schedule(self, schedule: Schedule) -> Self {
        Self { schedule, ..self }
    }

    /// Calls a game drawn this many plies after its opening. The default is 10,000.
    pub fn max_plies(self, plies: u32) -> Self {
        Self { max_plies: plies, ..self }
    }

    /// Gives each player this clock for each game. One that oversteps it forfeits. For unequal
    /// clocks, enter each player in an [`OnClock`](mimav_search::OnClock) instead.
    pub fn clock(self, clock: Clock) -> Self {
        Self { clock: Some(clock), ..self }
    }

    /// Ends a match of two at the first trial that settles this test of the first player's lead.
    /// [`TournamentResult::decision`] then tells how.
    pub fn sprt(self, sprt: Sprt) -> Self {
        Self { sprt: Some(sprt), ..self }
    }

    plan_methods!();

    /// Plays the games. A player that panics, fails or chooses an illegal move forfeits that game.
    ///
    /// # Errors
    /// If there are fewer than two players or two of one name, a setting is out of range, the run
    /// would have over 10 million games, or the game breaks its contract.
    pub fn run(&self) -> Result<TournamentResult, LabError> {
        let players: Vec<String> =
            self.entrants.iter().map(|entrant| entrant.name.clone()).collect();
        check_names(&players)?;
        let (name, count) = ("the number of players", players.len());
        BadSetting::unless(count >= 2, name, count, "at least 2")?;
        BadSetting::unless(
            count == 2 || self.sprt.is_none(),
            name,
            count,
            "2 for a sequential test",
        )?;
        self.plan.check()?;
        let (pairings, trials) = (self.schedule.pairings(count), self.plan.trials.clone());
        let total = 2 * pairings.len() as u64 * (trials.end - trials.start);
        BadSetting::unless(
            total <= MAX_GAMES,
            "the number of games",
            total,
            "at most 10 million in one run",
        )?;

        let settings = self.openings.settings()?.with("experiment", EXPERIMENT);
        let settings = settings.with("max plies", self.max_plies);
        let settings = self.clock.iter().fold(settings, |all, clock| all.with("clock", clock));
        let describe = |all, one: &Entrant<G>| one.describe(all, &self.openings, self.clock);
        let settings = self.entrants.iter().fold(settings, describe);
        let games = self.plan.in_pool(|| match self.sprt {
            Some(sprt) => self.play_until_decided(sprt),
            None => self.play_trials(trials, &pairings),
        })?;
        let done = TrialSet::new(
            games.chunks(2 * pairings.len()).map(|games| games[0].trial..games[0].trial + 1),
        )?;
        let games = Games { players, pairings, games };
        Ok(TournamentResult(Shard::new(settings, &self.plan, done, games)))
    }

    /// Plays in growing batches, and drops what lies past the decision, so that the result is the
    /// same on any number of threads.
    fn play_until_decided(&self, sprt: Sprt) -> Result<Vec<PlayedGame>, LabError> {
        let (mut games, mut pairs) = (Vec::new(), [0; 5]);
        let Range { start: mut next, end } = self.plan.trials;
        while next < end && !self.plan.stop.is_raised() {
            let batch = (4 * rayon::current_num_threads()).max(games.len() / 32) as u64;
            for pair in self.play_trials(next..end.min(next + batch), &[[0, 1]])?.chunks(2) {
                pairs[pair_result(pair)] += 1;
                games.extend_from_slice(pair);
                if sprt.decide(pairs) != SprtDecision::Undecided {
                    return Ok(games);
                }
            }
            next += batch;
        }
        Ok(games)
    }

    /// The games of the trials that were finished, in order.
    fn play_trials(
        &self,
        trials: Range<u64>,
        pairings: &[[usize; 2]],
    ) -> Result<Vec<PlayedGame>, LabError> {
        let step = |trial, seed, pairing| {
            let ([first, second], seed) =
                (pairings[pairing as usize], SeededRng::derive(seed, pairing));
            Ok(vec![
                self.play(trial, seed, [first, second])?,
                self.play(trial, seed, [second, first])?,
            ])
        };
        let (games, done) = self.plan.fold::<_, Vec<_>>(trials, pairings.len() as u64, &step)?;
        let is_done =
            |game: &PlayedGame| done.ranges().iter().any(|range| range.contains(&game.trial));
        let mut games: Vec<_> = games.into_iter().flatten().filter(is_done).collect();
        games.sort_by_key(|game| (game.trial, game.max.min(game.min), game.max.max(game.min)));
        Ok(games)
    }

    fn play(&self, trial: u64, seed: u64, [max, min]: [usize; 2]) -> Result<PlayedGame, BoxError> {
        let Opening { mut game, seed, moves: opening } = self.openings.opening(seed)?;
        let [mut as_max, mut as_min] = [max, min].map(|at| self.entrants[at].seat(self.clock));
        let dice = SeededRng::derive(seed, u64::MAX - 1);
        let (moves, ending) =
            match play_game(&mut game, &mut as_max, &mut as_min, self.max_plies, dice) {
                Ok(record) => {
                    (record.moves, record.outcome.map_or(Ending::TooLong, Ending::Finished))
                }
                Err(PlayError { side: Some(side), moves, cause, .. }) => {
                    let offence = if side == Side::Max { as_max.offence } else { as_min.offence };
                    (moves, Ending::Forfeit { side, reason: offence.unwrap_or(cause.to_string()) })
                }
                Err(dice) => return Err(dice.to_string().into()),
            };
        // A move's name may depend on its position, and an offender may have spoilt `game`.
        let (mut game, mut names) = ((self.openings.start)(seed), Vec::new());
        for mv in opening.iter().chain(&moves) {
            names.push(game.format_move(mv));
            game.try_play(mv)?;
        }
        Ok(PlayedGame { trial, max, min, seed, moves: names.join(" "), ending })
    }
}
