//! From the records of an `.efg` file to a tree of the first player's payoffs.

use std::collections::hash_map::{Entry, HashMap};
use std::hash::Hash;
use std::mem::discriminant;
use std::rc::Rc;

use num_traits::{One, Zero};

use super::syntax::{self, Action, EFG, InformationSet, Record};
use crate::format::scanner::Scanner;
use crate::{
    NumberError, ParseError, ParseErrorKind, Rational, Scalar, Tree, TreeBuilder, Unsupported,
    Value,
};

/// How far the probabilities of a node may add up from 1, as three times 0.333333 do.
const ROUNDING_TOLERANCE: f64 = 1e-5;

impl<S: Scalar> Tree<S> {
    /// Reads a game in Gambit's `.efg` format. The first player is Max, and each leaf is that
    /// player's payoff, with those of the inner nodes above it added.
    ///
    /// A node is labelled with the action that leads to it, or with its own name if that has none.
    /// Probabilities that add up to within 1e-5 of 1 are scaled to add up to 1.
    ///
    /// ```
    /// let tree = mimav_tree::Tree::<f64>::from_efg(
    ///     r#"EFG 2 R "Take or leave" { "Taker" "Giver" }
    ///        p "" 1 1 "" { "take" "leave" } 0
    ///        t "" 1 "" { 3, 1 }
    ///        t "" 2 "" { 0, 4 }"#,
    /// )?;
    /// assert_eq!(tree.to_string(), "max(take = 3, leave = 0)");
    /// # Ok::<(), mimav_tree::ParseError>(())
    /// ```
    ///
    /// # Errors
    /// If the file is malformed, or the game is not a two-player, constant-sum game of perfect
    /// information. The error then names every one of these that fails.
    pub fn from_efg(text: &str) -> Result<Self, ParseError> {
        let mut scanner = Scanner::new(text, &EFG);
        let start = scanner;
        let mut reader = Reader::<S>::new(syntax::header(&mut scanner)?);
        if reader.players != 2 {
            reader.note(start, |reader, _| Unsupported::Players(reader.players));
        }
        loop {
            let here = scanner;
            reader.add(syntax::record(&mut scanner)?, here).map_err(|kind| here.error(kind))?;
            if !reader.move_on()? {
                break;
            }
        }
        if scanner.peek().is_some() {
            return Err(scanner.unexpected("nothing after the end of the tree"));
        }
        match reader.unsupported.first() {
            Some((first, _)) => {
                let reasons = reader.unsupported.iter().map(|(_, why)| why.clone()).collect();
                Err(first.error(ParseErrorKind::Unsupported(reasons)))
            }
            None => reader.builder.build().map_err(|error| start.error(error)),
        }
    }
}

/// What has been paid on the way to a node.
#[derive(Default)]
struct Paid {
    to_first: Rational,
    to_all: Rational,
}

struct OpenNode<'a> {
    place: Scanner<'a>,
    actions: Rc<[Action]>,
    children_begun: usize,
    paid: Rc<Paid>,
}

struct Reader<'a, S: Scalar> {
    players: usize,
    builder: TreeBuilder<S>,
    open: Vec<OpenNode<'a>>,
    sets: HashMap<InformationSet, Rc<[Action]>>,
    outcomes: HashMap<u64, Rc<[Rational]>>,
    constant_sum: Option<Rational>,
    /// Reading goes on after such a finding, so that one message can name them all.
    unsupported: Vec<(Scanner<'a>, Unsupported)>,
}

impl<'a, S: Scalar> Reader<'a, S> {
    fn new(players: usize) -> Self {
        Self {
            players,
            builder: Tree::builder(),
            open: Vec::new(),
            sets: HashMap::new(),
            outcomes: HashMap::new(),
            constant_sum: None,
            unsupported: Vec::new(),
        }
    }

    fn add(&mut self, record: Record, place: Scanner<'a>) -> Result<(), ParseErrorKind> {
        let paid = self.pay(record.outcome, record.payoffs)?;
        self.add_arc(&record.name)?;
        let Some(set @ (player, number)) = record.set else {
            if *self.constant_sum.get_or_insert_with(|| paid.to_all.clone()) != paid.to_all {
                self.note(place, |_, line| Unsupported::NotConstantSum(line));
            }
            return Ok(self.builder.leaf(convert(&paid.to_first)?).check()?);
        };
        if player > self.players as u64 {
            return Err(ParseErrorKind::Undefined(format!("player {player}")));
        }
        if player != 0 && self.sets.contains_key(&set) {
            self.note(place, |_, line| Unsupported::ImperfectInformation(line));
        }
        let name = || format!("information set {number}");
        let actions = recall(&mut self.sets, set, record.actions.map(rescale), name)?;
        match player {
            0 => self.builder.avg(),
            1 => self.builder.max(),
            _ => self.builder.min(),
        };
        self.open.push(OpenNode { place, actions, children_begun: 0, paid });
        Ok(self.builder.check()?)
    }

    /// Hands the builder the weight and the label of the node that comes next.
    fn add_arc(&mut self, node_name: &str) -> Result<(), ParseErrorKind> {
        let mut label = node_name;
        if let Some(parent) = self.open.last_mut() {
            let action = &parent.actions[parent.children_begun];
            parent.children_begun += 1;
            if let Some(probability) = &action.probability {
                self.builder.weight(convert(probability)?);
            }
            if !action.name.is_empty() {
                label = &action.name;
            }
        }
        if !label.is_empty() {
            self.builder.label(label);
        }
        Ok(())
    }

    /// What has been paid once this outcome is added.
    fn pay(
        &mut self,
        outcome: u64,
        payoffs: Option<Vec<Rational>>,
    ) -> Result<Rc<Paid>, ParseErrorKind> {
        let above = self.open.last().map(|parent| parent.paid.clone()).unwrap_or_default();
        if let Some(found) = payoffs.as_ref().map(Vec::len).filter(|found| *found != self.players) {
            return Err(ParseErrorKind::WrongCount {
                what: "payoffs",
                expected: self.players,
                found,
            });
        }
        if outcome == 0 {
            return match payoffs.iter().flatten().all(Zero::is_zero) {
                true => Ok(above),
                false => Err(ParseErrorKind::Redefined("outcome 0, which pays nothing,".into())),
            };
        }
        let payoffs =
            recall(&mut self.outcomes, outcome, payoffs, || format!("outcome {outcome}"))?;
        let to_first = total([&above.to_first].into_iter().chain(payoffs.first()));
        let to_all = total([&above.to_all].into_iter().chain(&*payoffs));
        crate::tree::check_length(self.builder.next_id(), &to_first)?;
        crate::tree::check_length(self.builder.next_id(), &to_all)?;
        Ok(Rc::new(Paid { to_first, to_all }))
    }

    /// Ends the nodes that have all their children, and says whether any remain open.
    fn move_on(&mut self) -> Result<bool, ParseError> {
        while let Some(node) = self.open.pop_if(|node| node.children_begun == node.actions.len()) {
            self.builder.end().check().map_err(|error| node.place.error(error))?;
        }
        Ok(!self.open.is_empty())
    }

    /// Keeps the first finding of each kind. `why` gets its line.
    fn note(&mut self, place: Scanner<'a>, why: fn(&Self, usize) -> Unsupported) {
        let kind = discriminant(&why(self, 0));
        if self.unsupported.iter().all(|(_, noted)| discriminant(noted) != kind) {
            self.unsupported.push((place, why(self, place.place().line)));
        }
    }
}

/// The description of a numbered thing: the one given, which must agree with any earlier one, or
/// else the earlier one.
fn recall<K: Hash + Eq, T: PartialEq>(
    known: &mut HashMap<K, Rc<[T]>>,
    key: K,
    given: Option<Vec<T>>,
    name: impl Fn() -> String,
) -> Result<Rc<[T]>, ParseErrorKind> {
    match (known.entry(key), given) {
        (Entry::Vacant(entry), Some(given)) => Ok(entry.insert(given.into()).clone()),
        (Entry::Vacant(_), None) => Err(ParseErrorKind::Undefined(name())),
        (Entry::Occupied(earlier), Some(given)) if **earlier.get() != *given => {
            Err(ParseErrorKind::Redefined(name()))
        }
        (Entry::Occupied(earlier), _) => Ok(earlier.get().clone()),
    }
}

pub(super) fn total<'a>(terms: impl Iterator<Item = &'a Rational>) -> Rational {
    let one = Rational::one();
    Rational::mean(terms.map(|term| (&one, term)))
}

/// Makes rounded probabilities add up to 1. Any others are left for the builder to refuse.
fn rescale(mut actions: Vec<Action>) -> Vec<Action> {
    let sum = total(actions.iter().filter_map(|action| action.probability.as_ref()));
    if !sum.is_one() && (sum.as_f64() - 1.0).abs() <= ROUNDING_TOLERANCE {
        actions.iter_mut().flat_map(|action| &mut action.probability).for_each(|p| *p /= &sum);
    }
    actions
}

fn convert<S: Scalar>(exact: &Rational) -> Result<S, NumberError> {
    crate::number::convert(exact)
        .ok_or_else(|| NumberError::OutOfRange(crate::text::excerpt(&exact.to_string())))
}
