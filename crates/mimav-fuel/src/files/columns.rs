//! Finding a table's columns by their titles.

use mimav_core::text::excerpt;

use super::contents::{Request, Rewards};
use super::error::{LineFault, first_names};

/// The titles of one column, in groups. A later group counts only if no title of an earlier one is
/// there, so a table may show counts beside its probabilities.
type Titles = &'static [&'static [&'static str]];

const FROM: Titles = &[
    &["from"],
    &["source", "src", "origin", "fromstate", "statefrom", "fromnode", "sourcestate", "sourcenode"],
    &["state", "currentstate", "current", "node"],
];
const TO: Titles = &[
    &["to"],
    &[
        "target",
        "destination",
        "dest",
        "dst",
        "tostate",
        "stateto",
        "tonode",
        "targetstate",
        "targetnode",
    ],
    &["next", "nextstate", "successor"],
];
const PROBABILITY: Titles = &[
    &["probability"],
    &["prob", "p", "pr", "probabilities", "transitionprobability", "chance"],
    &["weight"],
    &["proportion", "share"],
    &["count", "counts", "frequency", "freq"],
    &["n", "size", "0"],
];
const ACTION: Titles = &[&["action"], &["intervention", "actions"]];
const PRICE: Titles = &[&["price"], &["units", "fuel"]];
const REWARD: Titles = &[&["reward"], &["rewards"]];
const COST: Titles = &[&["cost"], &["costs"]];
const PAYOFF: Titles = &[&["payoff"], &["payoffs", "payout"]];
const VALUE: Titles = &[&["value"]];

pub(super) const NO_PROBABILITY: &str = "holds numbers, but nothing is titled `probability` or \
                                         `weight`: give that title to the probabilities or counts";
const TWO_COLUMNS: &str = "is the title of two columns: keep one";

/// Where each column stands.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Columns {
    pub(super) from: Option<usize>,
    pub(super) to: Option<usize>,
    pub(super) probability: Option<usize>,
    pub(super) action: Option<usize>,
    pub(super) price: Option<usize>,
    pub(super) reward: Option<usize>,
    pub(super) payoff: Option<usize>,
    /// A column that holds the sinks' payoffs, and something else in other rows.
    pub(super) shared_payoff: Option<usize>,
}

/// A title in lower case, without spaces, punctuation, or a unit in brackets.
fn plain(title: &str) -> String {
    let bare = title.split(['(', '[']).next().unwrap_or(title);
    bare.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Whether the cells name the two ends of an arc.
pub(super) fn has_ends(cells: &[&str]) -> bool {
    let titles: Vec<_> = cells.iter().map(|cell| plain(cell)).collect();
    let has = |groups: Titles| {
        titles.iter().any(|title| groups.iter().any(|group| group.contains(&&**title)))
    };
    has(FROM) && has(TO)
}

/// The column with the title `name`, as it is spelt or else in any spelling.
fn reward_column(cells: &[&str], name: &str) -> Result<usize, LineFault> {
    let is_alike = |cell: &&str| !plain(name).is_empty() && plain(cell) == plain(name);
    let exact = cells.iter().position(|cell| *cell == name);
    exact.or_else(|| cells.iter().position(is_alike)).ok_or_else(|| {
        let known = cells.iter().copied().filter(|cell| !cell.is_empty());
        LineFault::NoSuchColumn(excerpt(name), first_names(known))
    })
}

impl Columns {
    /// The columns with these titles, and what the rewards among them are.
    pub(super) fn find(cells: &[&str], request: &Request) -> Result<(Self, Rewards), LineFault> {
        let mut titles: Vec<_> = cells.iter().map(|cell| plain(cell)).collect();
        let chosen =
            request.reward.as_deref().map(|name| reward_column(cells, name)).transpose()?;
        // The column that was asked for can have no other meaning.
        chosen.inspect(|&column| titles[column].clear());
        let find = |groups: Titles| {
            for group in groups {
                let mut found =
                    (0..titles.len()).filter(|&at| group.contains(&titles[at].as_str()));
                match (found.next(), found.next()) {
                    (Some(_), Some(second)) => {
                        return Err(LineFault::Ambiguous(excerpt(cells[second]), TWO_COLUMNS));
                    }
                    (Some(only), None) => return Ok(Some(only)),
                    _ => {}
                }
            }
            Ok(None)
        };
        let action = find(ACTION)?;
        // `units` and `fuel` mean a price only beside an action.
        let price = find(if action.is_some() { PRICE } else { &PRICE[..1] })?;
        let (payoff, value) = (find(PAYOFF)?, find(VALUE)?);
        let (reward, rewards) = match (chosen, find(REWARD)?, find(COST)?) {
            (Some(column), ..) => (Some(column), Rewards::Chosen),
            (_, reward, Some(cost)) if reward.is_some() || action.is_some() && price.is_none() => {
                return Err(LineFault::CostColumn(excerpt(cells[cost])));
            }
            (_, _, Some(cost)) => (Some(cost), Rewards::Costs),
            (_, reward, _) => (reward, reward.map_or(Rewards::None, |_| Rewards::Titled)),
        };
        let probability = find(PROBABILITY)?.or(value);
        let shared_payoff = value.or(probability).filter(|_| payoff.is_none());
        let (from, to) = (find(FROM)?, find(TO)?);
        Ok((Self { from, to, probability, action, price, reward, payoff, shared_payoff }, rewards))
    }

    /// Whether a column has a meaning.
    pub(super) fn uses(&self, column: usize) -> bool {
        let Self { from, to, probability, action, price, reward, payoff, .. } = *self;
        [from, to, probability, action, price, reward, payoff].contains(&Some(column))
    }
}
