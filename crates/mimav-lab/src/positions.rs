//! Where an experiment's positions come from.

use std::sync::{Arc, Mutex, PoisonError};

use derive_where::derive_where;
use mimav_core::{
    BadSetting, Digest, Fingerprint, Game, GameError, Score, SeededRng, Turn, random_move,
};
use mimav_games::synthetic::{Model, SyntheticGame};
use mimav_games::tic_tac_toe::TicTacToe;
use mimav_search::whole_game::GameTable;
#[cfg(feature = "whole-game")]
use mimav_search::whole_game::{Reachable, WholeGame};

use crate::census::{self, Census};
use crate::error::{BoxError, LabError};
use crate::trials::{Plan, Settings};
use crate::truth::Truth;

/// How many positions are drawn in search of a suitable one.
const MAX_DRAWS: u64 = 10_000;
const DEFAULT_TRIALS: u64 = 1_000;
const MAX_RANDOM_PLIES: u32 = 10_000;
/// The seeds of the positions that a [digest](Positions::digest) is made of.
const SAMPLE: std::ops::Range<u64> = 0..8;
/// A [visit](Positions::visit) draws a new opening after this many positions.
const VISITS_TO_AN_OPENING: usize = 32;

/// A seeded source of unfinished positions, and of their true values.
///
/// ```
/// use mimav_games::tic_tac_toe::TicTacToe;
/// use mimav_lab::Positions;
///
/// let positions = Positions::from_start(TicTacToe::new()).random_plies(3);
/// assert_eq!(positions.draw(7)?, positions.draw(7)?);
/// # Ok::<(), mimav_lab::LabError>(())
/// ```
#[must_use]
#[derive_where(Clone, Debug)]
pub struct Positions<G> {
    name: String,
    random_plies: u32,
    #[derive_where(skip(Debug))]
    pub(crate) start: Arc<dyn Fn(u64) -> G + Send + Sync>,
    #[derive_where(skip(Debug))]
    pub(crate) truth: Truth<G>,
    /// The number by which a position enters the stored settings.
    identify: fn(&G) -> u64,
    /// A digest of all the positions, if they were given as a list.
    list: Digest,
    census: Option<Census<G>>,
}

/// A drawn position, with the way that it was reached.
pub(crate) struct Opening<G: Game> {
    pub(crate) game: G,
    /// Picks the position before the random moves.
    pub(crate) seed: u64,
    pub(crate) moves: Vec<G::Move>,
}

impl Positions<SyntheticGame> {
    /// The starts of a model's games, with their true values.
    pub fn from_model(model: &Model) -> Self {
        let (name, model) = (model.to_string(), model.clone());
        let positions = Self::new(move |seed| model.game(seed)).name(name);
        let positions = Self { identify: SyntheticGame::seed, ..positions };
        positions.solver(|game| Ok(Score::win(game.winner()?, 0)))
    }
}

impl<G: Game + Clone + Send + Sync + 'static> Positions<G> {
    /// One position, to which [`random_plies`](Self::random_plies) brings variety.
    pub fn from_start(start: G) -> Self {
        Self::new(move |_| start.clone())
    }

    /// Positions of your own, such as an opening book, drawn with replacement.
    ///
    /// # Errors
    /// If there are none.
    pub fn from_list(list: Vec<G>) -> Result<Self, LabError> {
        BadSetting::unless(
            !list.is_empty(),
            "the list of positions",
            "empty",
            "at least one long",
        )?;
        let (name, digest) =
            (format!("a list of {}", list.len()), list.iter().map(identify).collect());
        let positions = Self::new(move |seed| list[SeededRng::new(seed).index(list.len())].clone());
        Ok(Self { name, list: digest, ..positions })
    }

    /// Every unfinished position that `start` leads to, as for [`all_of`](Self::all_of). Images of
    /// one position count once.
    ///
    /// ```
    /// use mimav_games::pig::{Pig, PointLead};
    /// use mimav_lab::{DepthStudy, Positions};
    /// use mimav_search::whole_game::WholeGame;
    ///
    /// let table = WholeGame::new().solve(&mut Pig::with_goal(10))?;
    /// let positions = Positions::all_from(Pig::with_goal(10))?.table(&table);
    /// let quality = DepthStudy::new(&positions, PointLead).run()?.quality(4).unwrap();
    /// assert!(quality.high - quality.low < 1e-8);
    /// # Ok::<(), mimav_lab::LabError>(())
    /// ```
    ///
    /// # Errors
    /// If the game is over or has no keys, or its positions do not fit in 4 GiB.
    #[cfg(feature = "whole-game")]
    pub fn all_from(start: G) -> Result<Self, LabError> {
        Self::all_in(WholeGame::new().reachable([start])?)
    }

    /// The same for positions that were listed from several starts, or with other settings.
    ///
    /// # Errors
    /// If there are none.
    #[cfg(feature = "whole-game")]
    pub fn all_in(reachable: Reachable<G>) -> Result<Self, LabError> {
        Self::of_census(reachable.len(), move |index| reachable.get(index))
    }

    /// Every unfinished position of a list. A study takes each as one trial, by default all of
    /// them, and passes over those that it cannot use. Once it has run on all, its measures are
    /// exact, and their intervals hold only rounding. A tournament still draws from them at random.
    ///
    /// # Errors
    /// If there are none.
    pub fn all_of(list: impl IntoIterator<Item = G>) -> Result<Self, LabError> {
        let list = Vec::from_iter(list.into_iter().filter(|game| game.turn().outcome().is_none()));
        let digest = list.iter().map(identify).collect();
        let positions = Self::of_census(list.len(), move |index| list.get(index).cloned())?;
        Ok(Self { list: digest, ..positions })
    }

    fn of_census(
        len: usize,
        position: impl Fn(usize) -> Option<G> + Send + Sync + 'static,
    ) -> Result<Self, LabError> {
        let census = Census::new(len, position)?;
        let first = census.get(0).map_err(|fault| LabError::NoPosition(fault.to_string()))?;
        let drawn = census.clone();
        let draw = move |seed| {
            drawn.get(SeededRng::new(seed).below(drawn.len())).unwrap_or_else(|_| first.clone())
        };
        Ok(Self { census: Some(census), ..Self::new(draw) })
    }
}

impl<G: Game> Positions<G> {
    /// The positions that `start` makes. It must give the same one for the same seed.
    pub fn new(start: impl Fn(u64) -> G + Send + Sync + 'static) -> Self {
        let (start, truth) = (Arc::new(start), Truth::default());
        let (name, list) = (String::new(), Digest::new());
        Self { name, random_plies: 0, start, truth, identify, list, census: None }
    }

    /// Plays this many random moves from each start, at most 10,000. If they end the game, another
    /// is drawn.
    pub fn random_plies(self, plies: u32) -> Self {
        Self { random_plies: plies, ..self }
    }

    /// Names the positions. Results of different names do not merge.
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Takes true values from `solve`, which gets unfinished positions and leaves them as they
    /// were. The distance of a win does not count. The default is the exact solver, or
    /// expectiminimax where chance moves, and gives up after 20 million nodes.
    pub fn solver(
        self,
        solve: impl Fn(&mut G) -> Result<Score, BoxError> + Send + Sync + 'static,
    ) -> Self {
        Self { truth: Truth::Solver(Arc::new(solve)), ..self }
    }

    /// Takes true values from the table of a whole game, which may have dice and cycles. With dice,
    /// a win counts as the end of the evaluator's bounds, and values that the table's error bound
    /// cannot tell apart count as equal.
    pub fn table(self, table: &GameTable) -> Self {
        Self { truth: Truth::Table(table.clone()), ..self }
    }

    /// [`solver`](Self::solver), with a state such as a table that `new` makes once for each thread.
    pub fn solver_with<State: Send + 'static>(
        self,
        new: impl Fn() -> State + Send + Sync + 'static,
        solve: impl Fn(&mut State, &mut G) -> Result<Score, BoxError> + Send + Sync + 'static,
    ) -> Self {
        let idle = Mutex::new(Vec::new());
        self.solver(move |game| {
            let idle = || idle.lock().unwrap_or_else(PoisonError::into_inner);
            let state = idle().pop();
            let mut state = state.unwrap_or_else(&new);
            let value = solve(&mut state, game);
            idle().push(state);
            value
        })
    }

    /// The position that `seed` picks.
    ///
    /// # Errors
    /// If the game breaks its contract, or 10,000 draws in a row are over.
    pub fn draw(&self, seed: u64) -> Result<G, LabError> {
        self.check()?;
        let opening = self.opening(seed).map(|opening| opening.game);
        opening.map_err(|fault| LabError::NoPosition(fault.to_string()))
    }

    fn check(&self) -> Result<(), BadSetting> {
        let (fits, name) = (self.random_plies <= MAX_RANDOM_PLIES, "the number of random plies");
        BadSetting::unless(fits, name, self.random_plies, "at most 10000")
    }

    pub(crate) fn opening(&self, seed: u64) -> Result<Opening<G>, BoxError> {
        self.find(seed, "is unfinished", |opening| Ok(Some(opening)))
    }

    /// What `examine` makes of the position of a study's trial. In a sample the `ticket` is a seed,
    /// and positions are drawn until one serves. In a census it is the trial's index.
    pub(crate) fn examine<T>(
        &self,
        ticket: u64,
        wanted: &str,
        mut examine: impl FnMut(G) -> Result<Option<T>, BoxError>,
    ) -> Result<Option<T>, BoxError> {
        match &self.census {
            Some(census) => examine(census.get(ticket)?),
            None => self.find(ticket, wanted, |opening| examine(opening.game)).map(Some),
        }
    }

    /// The position of a trial of a study that can use any.
    pub(crate) fn any(&self, ticket: u64) -> Result<G, BoxError> {
        match &self.census {
            Some(census) => census.get(ticket),
            None => Ok(self.opening(ticket)?.game),
        }
    }

    /// The plan of a study that has been given no other: a census in full, or else a sample.
    pub(crate) fn plan(&self) -> Plan {
        Plan::new(self.census.as_ref().map_or(DEFAULT_TRIALS, Census::len))
    }

    /// What tells a study of these positions from others.
    pub(crate) fn study_settings(&self) -> Result<Settings, LabError> {
        let Some(census) = &self.census else { return self.settings() };
        let (name, plies) =
            ("in a study of all positions, the number of random plies", self.random_plies);
        BadSetting::unless(plies == 0, name, plies, "0")?;
        Ok(self.settings()?.with(census::SIZE, census.len()))
    }

    /// Draws unfinished positions until `examine` makes something of one.
    fn find<T>(
        &self,
        seed: u64,
        wanted: &str,
        mut examine: impl FnMut(Opening<G>) -> Result<Option<T>, BoxError>,
    ) -> Result<T, BoxError> {
        for draw in 0..MAX_DRAWS {
            // The seed goes into game records, and many JSON tools round past 53 bits.
            if let Some(opening) = self.walk(SeededRng::derive(seed, draw) >> 11)?
                && let Some(found) = examine(opening)?
            {
                return Ok(found);
            }
        }
        Err(format!("none of {MAX_DRAWS} positions drawn {wanted}").into())
    }

    fn walk(&self, seed: u64) -> Result<Option<Opening<G>>, GameError> {
        let (mut game, mut moves) = ((self.start)(seed), Vec::new());
        let mut rng = SeededRng::for_trial(seed, u64::MAX);
        for _ in 0..self.random_plies {
            let Some(mv) = random_move(&game, &mut rng)? else { break };
            game.play(&mv);
            moves.push(mv);
        }
        Ok(game.turn().outcome().is_none().then_some(Opening { game, seed, moves }))
    }

    /// What tells these positions, and their game, from others.
    pub(crate) fn settings(&self) -> Result<Settings, LabError> {
        self.check()?;
        let game = Fingerprint::of_starts(&mut Vec::from_iter(SAMPLE.map(&*self.start)));
        Ok(Settings::default()
            .with("positions", &self.name)
            .with("random plies", self.random_plies)
            .with("game", game.parameters)
            .with("sampled rules", format_args!("{:016x}", game.rules))
            .with("sampled list", self.list)
            .with("sampled positions", self.digest(|game| vec![(self.identify)(game)])))
    }

    /// A digest of what `probe` sees in a few fixed positions.
    pub(crate) fn digest(&self, probe: impl Fn(&mut G) -> Vec<u64>) -> Digest {
        let sample = SAMPLE.filter_map(|seed| self.walk(seed).ok()?);
        sample.flat_map(|mut opening| probe(&mut opening.game)).collect()
    }

    /// Shows `look` about `count` fixed, unfinished positions. They lie on random lines of at most
    /// `plies` moves from an opening, so an experiment of that depth could meet each of them.
    pub(crate) fn visit(&self, count: usize, plies: u32, mut look: impl FnMut(&G)) {
        let seeds = (0..).take(count / VISITS_TO_AN_OPENING);
        for Opening { mut game, seed, .. } in seeds.map_while(|seed| self.opening(seed).ok()) {
            let (mut rng, mut line) = (SeededRng::new(seed), Vec::new());
            look(&game);
            for _ in 1..VISITS_TO_AN_OPENING {
                if line.len() == plies as usize || game.turn().outcome().is_some() {
                    line.drain(..).rev().for_each(|mv| game.undo(&mv));
                }
                let Ok(Some(mv)) = random_move(&game, &mut rng) else { break };
                game.play(&mv);
                line.push(mv);
                if game.turn().outcome().is_none() {
                    look(&game);
                }
            }
        }
    }

    /// Whether random play meets chance, so that values are means, which rounding can split.
    pub(crate) fn have_chance(&self) -> bool {
        let mut found = false;
        self.visit(2_048, u32::MAX, |game| found |= game.turn() == Turn::Chance);
        found
    }
}

/// A position's key, or else its number of moves. Digests of these are stored, so the keys of
/// tic-tac-toe are taken as the first release had them: without their salt.
fn identify<G: Game>(game: &G) -> u64 {
    let key = game.key().unwrap_or_else(|| game.moves().count() as u64);
    let unsalted = key ^ TicTacToe::new().key().unwrap_or_default();
    if unsalted < 1 << 18 { unsalted } else { key }
}
