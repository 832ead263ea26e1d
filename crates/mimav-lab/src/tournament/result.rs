//! What a tournament found.

use std::fmt;

use mimav_core::Side;

use crate::rating::Meeting;
use crate::table::Cell;
use crate::trials::{Data, Shard, same, shard_methods};
use crate::{Ending, LabError, PlayedGame, Ratings, Sprt, SprtDecision, Table};

pub(super) const EXPERIMENT: &str = "tournament";

/// The games, sorted by trial and then by pairing. The first game of each pair has the pairing's
/// first player as Max.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub(crate) struct Games {
    pub(super) players: Vec<String>,
    pub(super) pairings: Vec<[usize; 2]>,
    pub(super) games: Vec<PlayedGame>,
}

impl Data for Games {
    fn check_same(&self, other: &Self) -> Result<(), LabError> {
        same("players", &self.players, &other.players)?;
        same("pairings", &self.pairings, &other.pairings)
    }

    fn absorb(&mut self, other: &Self) {
        let joint = self.games.len().saturating_sub(1);
        self.games.extend_from_slice(&other.games);
        if !self.games[joint..].is_sorted_by_key(|game| game.trial) {
            self.games.sort_by_key(|game| game.trial);
        }
    }
}

/// The half points, 0 to 4, that a pair of games gave the player who began it as Max.
pub(super) fn pair_result(pair: &[PlayedGame]) -> usize {
    pair.iter().zip([Side::Max, Side::Min]).map(|(game, side)| game.ending.half_points(side)).sum()
}

/// The result of a [`Tournament`](crate::Tournament). It prints as a cross table with ratings.
#[derive(Clone, Debug, PartialEq)]
pub struct TournamentResult(pub(super) Shard<Games>);

shard_methods!(TournamentResult, EXPERIMENT);

impl TournamentResult {
    /// The players' names, as they were entered.
    pub fn players(&self) -> &[String] {
        &self.0.data.players
    }

    /// Every game, in the order of the trials.
    pub fn games(&self) -> &[PlayedGame] {
        &self.0.data.games
    }

    /// The games that were forfeited.
    pub fn forfeits(&self) -> impl Iterator<Item = &PlayedGame> {
        self.games().iter().filter(|game| matches!(game.ending, Ending::Forfeit { .. }))
    }

    /// How many pairs of games gave `name` 0, ½, 1, 1½ and 2 points against `opponent`; `None` if
    /// they were not paired.
    pub fn pairs(&self, name: &str, opponent: &str) -> Option<[u64; 5]> {
        let mut pairs = [0; 5];
        self.pair_results(name, opponent)?.for_each(|result| pairs[result] += 1);
        Some(pairs)
    }

    /// What a sequential test of the lead of `name` over `opponent` decides first, taking their
    /// pairs of games in order; `None` if they were not paired.
    pub fn decision(&self, sprt: Sprt, name: &str, opponent: &str) -> Option<SprtDecision> {
        let mut decisions = self.pair_results(name, opponent)?.scan([0; 5], |pairs, result| {
            pairs[result] += 1;
            Some(sprt.decide(*pairs))
        });
        let undecided = SprtDecision::Undecided;
        Some(decisions.find(|decision| *decision != undecided).unwrap_or(undecided))
    }

    fn pair_results(&self, name: &str, opponent: &str) -> Option<impl Iterator<Item = usize>> {
        let index = |name| self.players().iter().position(|known| known == name);
        let (player, opponent) = (index(name)?, index(opponent)?);
        let pairings = &self.0.data.pairings;
        let pairing = pairings.binary_search(&[player.min(opponent), player.max(opponent)]).ok()?;
        let results = self.games().chunks(2).skip(pairing).step_by(pairings.len()).map(pair_result);
        Some(results.map(move |result| if player < opponent { result } else { 4 - result }))
    }

    fn meetings(&self) -> Vec<Meeting> {
        let pairings = &self.0.data.pairings;
        let mut counts = vec![[0; 5]; pairings.len()];
        for (index, pair) in self.games().chunks(2).enumerate() {
            counts[index % pairings.len()][pair_result(pair)] += 1;
        }
        pairings
            .iter()
            .zip(counts)
            .map(|(&players, pairs)| Meeting::of_pairs(players, pairs))
            .collect()
    }

    /// The Elo ratings. Their intervals allow for draws and for the pairing of games.
    pub fn ratings(&self) -> Ratings {
        Ratings::new(self.players().to_vec(), self.meetings())
    }

    /// The cross table: each player's points against each other, its totals, and its rating.
    pub fn table(&self) -> Table {
        let (players, ratings) = (self.players(), self.ratings());
        let mut points = vec![vec![None; players.len()]; players.len()];
        for Meeting { players: [first, second], points: scored, .. } in self.meetings() {
            (points[first][second], points[second][first]) = (Some(scored[0]), Some(scored[1]));
        }
        let mut forfeits = vec![0; players.len()];
        for game in self.forfeits() {
            let offender =
                if game.ending.winner() == Some(Side::Min) { game.max } else { game.min };
            forfeits[offender] += 1;
        }
        let totals = ["points", "games", "forfeits", "elo", "low", "high", "note"];
        let names = players.iter().map(String::as_str);
        let mut table = Table::new(["player"].into_iter().chain(names).chain(totals));
        let halves = |value| Cell::Number { value, decimals: 1 };
        for ((name, row), forfeits) in players.iter().zip(points).zip(forfeits) {
            let games = 2 * self.trials().count() * row.iter().flatten().count() as u64;
            let totals =
                [halves(row.iter().flatten().sum()), Cell::whole(games), Cell::whole(forfeits)];
            let row = row.iter().map(|points| points.map_or(Cell::Empty, halves));
            table.push(
                [Cell::text(name)].into_iter().chain(row).chain(totals).chain(ratings.cells(name)),
            );
        }
        table
    }

    /// A row for each game: its trial, players, ending and moves.
    pub fn games_table(&self) -> Table {
        let mut table = Table::new(["trial", "max", "min", "ending", "moves"]);
        for game in self.games() {
            let [max, min] = [game.max, game.min].map(|player| Cell::text(&self.players()[player]));
            let (ending, moves) = (Cell::text(game.ending.to_string()), Cell::text(&game.moves));
            table.push([Cell::whole(game.trial), max, min, ending, moves]);
        }
        table
    }

    #[cfg(feature = "serde")]
    fn check(&self) -> Result<(), mimav_core::BadSetting> {
        use mimav_core::BadSetting;
        let Games { players, pairings, games } = &self.0.data;
        crate::rating::check_names(players)?;
        let known =
            pairings.iter().all(|&[first, second]| first < second && second < players.len());
        let fits = known && !pairings.is_empty() && pairings.is_sorted_by(|a, b| a < b);
        BadSetting::unless(
            fits,
            "the pairings",
            format_args!("{pairings:?}"),
            "ascending pairs of players",
        )?;
        let due = self.trials().ranges().iter().cloned().flatten().flat_map(|trial| {
            pairings.iter().flat_map(move |&[a, b]| [(trial, a, b), (trial, b, a)])
        });
        let fits = due.eq(games.iter().map(|game| (game.trial, game.max, game.min)));
        let found = format_args!("{} games that do not match the trials", games.len());
        BadSetting::unless(
            fits,
            "the record",
            found,
            "two games for each trial and pairing, in order",
        )
    }
}

impl fmt::Display for TournamentResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.table().fmt(f)
    }
}
