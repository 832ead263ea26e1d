//! Elo ratings with their intervals.

use std::collections::BTreeMap;
use std::fmt;

use mimav_core::BadSetting;
use nalgebra::DVector;

use super::fit::{Fit, Meeting};
use super::logistic::ELO_PER_LOGIT;
use crate::table::Cell;
use crate::{Estimate, LabError, Table};

const MAX_PLAYERS: usize = 256;
const MAX_POINTS: f64 = 1e9;

/// Elo ratings by maximum likelihood, with a draw as half a win.
///
/// Ratings compare only within a *group* of players whom a chain of games connects. Each group
/// averages 0, unless it holds an [`anchor`](Self::anchor). A perfect score would be worth
/// infinitely much, so such a pairing gets one imagined draw; see
/// [`is_adjusted`](Self::is_adjusted).
///
/// ```
/// use mimav_lab::Ratings;
///
/// let ratings = Ratings::fit([("new", "old", 30.0, 10.0)])?.anchor("old", 1500.0)?;
/// assert_eq!(ratings.rating("new").map(|elo| elo.value.round()), Some(1691.0));
/// # Ok::<(), mimav_lab::LabError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Ratings {
    names: Vec<String>,
    fit: Fit,
    /// For each group that has one, its anchor and the anchor's rating.
    anchors: BTreeMap<usize, (usize, f64)>,
}

/// Refuses more players than can be rated, and a name that stands for two.
pub(crate) fn check_names(names: &[String]) -> Result<(), BadSetting> {
    BadSetting::unless(
        names.len() <= MAX_PLAYERS,
        "the number of players",
        names.len(),
        "at most 256",
    )?;
    names.iter().enumerate().try_for_each(|(index, name)| {
        let is_new = !names[..index].contains(name);
        BadSetting::unless(is_new, "a player's name", format_args!("{name:?} twice"), "unique")
    })
}

impl Ratings {
    /// Rates results from anywhere: two names, and the points that each took from the other. The
    /// intervals take every game for an independent win or loss, which errs on the wide side.
    ///
    /// # Errors
    /// If points are not whole or half numbers from 0 to 10⁹, a player meets itself, or there are
    /// more than 256 players.
    pub fn fit<Name: AsRef<str>>(
        results: impl IntoIterator<Item = (Name, Name, f64, f64)>,
    ) -> Result<Self, LabError> {
        let mut names: Vec<String> = Vec::new();
        let mut totals: BTreeMap<[usize; 2], [f64; 2]> = BTreeMap::new();
        for (first, second, first_points, second_points) in results {
            let players = [enrol(&mut names, first.as_ref())?, enrol(&mut names, second.as_ref())?];
            let opponent = format_args!("{:?} itself", first.as_ref());
            BadSetting::unless(
                players[0] != players[1],
                "an opponent",
                opponent,
                "another player",
            )?;
            let total = totals.entry([players[0].min(players[1]), players[0].max(players[1])]);
            let (total, swapped) = (total.or_default(), usize::from(players[0] > players[1]));
            for (side, points) in [first_points, second_points].into_iter().enumerate() {
                let fits = (0.0..=MAX_POINTS).contains(&points) && (2.0 * points).fract() == 0.0;
                BadSetting::unless(
                    fits,
                    "a score",
                    points,
                    "a whole or half number from 0 to 1e9",
                )?;
                total[side ^ swapped] += points;
            }
        }
        let meetings =
            totals.into_iter().map(|(players, points)| Meeting { players, points, pairs: None });
        Ok(Self::new(names, meetings.collect()))
    }

    pub(crate) fn new(names: Vec<String>, meetings: Vec<Meeting>) -> Self {
        Self { fit: Fit::new(names.len(), meetings), names, anchors: BTreeMap::new() }
    }

    /// Gives one player this rating exactly. The intervals of its group then measure the
    /// distance from it. Each group has one anchor, which a later one replaces.
    ///
    /// # Errors
    /// If there is no such player, or the rating is not finite.
    pub fn anchor(mut self, name: &str, rating: f64) -> Result<Self, LabError> {
        BadSetting::unless(rating.is_finite(), "the anchor's rating", rating, "finite")?;
        let player =
            self.index(name).ok_or_else(|| LabError::UnknownPlayer { name: name.into() })?;
        self.anchors.insert(self.fit.groups[player], (player, rating));
        Ok(self)
    }

    /// The players, in the order of their first mention.
    pub fn players(&self) -> &[String] {
        &self.names
    }

    /// A player's rating; `None` if it has played no game.
    pub fn rating(&self, name: &str) -> Option<Estimate> {
        let player = self.index(name)?;
        let together = |other: &usize| self.fit.groups[*other] == self.fit.groups[player];
        let group: Vec<usize> = (0..self.names.len()).filter(together).collect();
        (group.len() > 1).then(|| match self.anchors.get(&self.fit.groups[player]) {
            Some(&(anchor, rating)) => self.lead(player, &[anchor]).rescaled(1.0, rating),
            None => self.lead(player, &group),
        })
    }

    /// How far `name` is ahead of `other`; `None` unless a chain of games connects them.
    pub fn difference(&self, name: &str, other: &str) -> Option<Estimate> {
        let (player, other) = (self.index(name)?, self.index(other)?);
        (self.fit.groups[player] == self.fit.groups[other]).then(|| self.lead(player, &[other]))
    }

    /// Whether a draw was added to one of the player's pairings, because one side won every game
    /// and no other results limit its lead. The true lead may then be far larger.
    pub fn is_adjusted(&self, name: &str) -> bool {
        self.index(name).is_some_and(|player| self.fit.adjusted[player])
    }

    /// The columns `player`, `elo`, `low`, `high` and `note`.
    pub fn table(&self) -> Table {
        let mut table = Table::new(["player", "elo", "low", "high", "note"]);
        for name in &self.names {
            table.push([Cell::text(name)].into_iter().chain(self.cells(name)));
        }
        table
    }

    /// The ratings in the players' order, numbered from 1, with their error bars.
    #[cfg(feature = "plot")]
    pub fn chart(&self) -> crate::plot::LineChart {
        use crate::plot::{LineChart, Series};
        let chart = LineChart::new("Ratings").axes("player", "Elo");
        self.names.iter().zip(1..).fold(chart, |chart, (name, number)| {
            let point = self.rating(name).map(|rating| (f64::from(number), rating));
            chart.series(Series::measured(name, point))
        })
    }

    /// A player's rating, its interval and what to know about it.
    pub(crate) fn cells(&self, name: &str) -> [Cell; 4] {
        let rating = self.rating(name);
        let group = self.index(name).map_or(0, |player| self.fit.groups[player]);
        let notes = [
            rating.is_none().then(|| "no games".to_owned()),
            (rating.is_some() && group > 0)
                .then(|| format!("not comparable with {}", self.names[0])),
            self.is_adjusted(name).then(|| "one draw added to a perfect score".to_owned()),
        ];
        let [elo, low, high] = Cell::estimate(rating, 0);
        [elo, low, high, Cell::text(notes.into_iter().flatten().collect::<Vec<_>>().join("; "))]
    }

    fn index(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|known| known == name)
    }

    /// How far a player is ahead of the mean of `others`.
    fn lead(&self, player: usize, others: &[usize]) -> Estimate {
        let mut weights = DVector::zeros(self.names.len());
        others.iter().for_each(|&other| weights[other] = -1.0 / others.len() as f64);
        weights[player] += 1.0;
        let variance = weights.dot(&(&self.fit.covariance * &weights)).max(0.0);
        Estimate::normal(weights.dot(&self.fit.strengths), variance.sqrt())
            .rescaled(ELO_PER_LOGIT, 0.0)
    }
}

fn enrol(names: &mut Vec<String>, name: &str) -> Result<usize, BadSetting> {
    if let Some(known) = names.iter().position(|known| known == name) {
        return Ok(known);
    }
    names.push(name.to_owned());
    check_names(names).map(|()| names.len() - 1)
}

impl fmt::Display for Ratings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.table().fmt(f)
    }
}
