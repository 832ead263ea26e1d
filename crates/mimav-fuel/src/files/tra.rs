//! `.tra` files: PRISM's begin with counts, Storm's with the type of model.

use mimav_core::Scalar;

use super::contents::{Contents, Request};
use super::error::{AtLine, LineFault, ReadError};
use super::lines::opening_comments;
use super::numbers::{is_digits, is_number};
use super::states::{Transitions, check_count, has_choices, known_state, whole};
use super::words::{Row, Words};
use crate::process;

/// The line and the type of PRISM's opening comment, `# Transitions (DTMC)`.
pub(super) fn commented_type(text: &str) -> Option<(usize, &str)> {
    opening_comments(text).find_map(|(line, comment)| {
        let (title, kind) =
            comment.trim_end_matches([',', ';']).strip_suffix(')')?.split_once('(')?;
        let is_type = ["TMC", "MDP", "LTS"].iter().any(|end| kind.to_uppercase().ends_with(end));
        (title.trim().eq_ignore_ascii_case("transitions") && is_type).then_some((line, kind))
    })
}

/// Whether the text begins with Storm's model type or PRISM's counts. As a row of an arc list,
/// two counts would be a sink that no arc enters, and the only payoff.
pub(super) fn has_header(words: &Words) -> bool {
    let mut rows = words.preview().peekable();
    match rows.next().as_ref().map(|header| header.cells()) {
        Some([word]) => is_model_type(word),
        Some([states, arcs]) if is_digits(states) && is_digits(arcs) => {
            let states = states.parse().unwrap_or(u64::MAX);
            let is_state = |cell: &str| known_state(cell, states).is_ok();
            let fits = |row: Row| match *row.cells() {
                ["-", _, "-"] => true,
                [from, to, ..] if is_row_form(to) => is_state(from),
                [from, to, _, ..] => is_state(from) && is_state(to),
                _ => false,
            };
            rows.peek().is_some() && rows.all(fits)
        }
        _ => begins_with_choices(words),
    }
}

/// The first lines that Storm writes.
fn is_model_type(word: &str) -> bool {
    ["dtmc", "ctmc", "mdp", "ma", "pomdp"].iter().any(|kind| word.eq_ignore_ascii_case(kind))
}

/// Whether a cell is `PROBABILITY:STATE`.
fn is_row_form(cell: &str) -> bool {
    cell.split_once(':').is_some_and(|(probability, to)| is_number(probability) && is_digits(to))
}

/// Whether the text begins as PRISM's MDPs do: with the numbers of states, choices and
/// transitions, and then `FROM CHOICE TO PROBABILITY`. The first line alone could be a transition.
fn begins_with_choices(words: &Words) -> bool {
    let mut rows = words.preview();
    let (Some(counts), Some(row)) = (rows.next(), rows.next()) else { return false };
    let is_choice = match *row.cells() {
        ["-", "-", ..] => true,
        [_, to, ..] if is_row_form(to) => true,
        [from, choice, to, probability, ..] => {
            [from, choice, to].into_iter().all(is_digits)
                && (is_number(probability) || probability.starts_with('['))
        }
        _ => false,
    };
    is_choice && counts.cells().len() == 3 && counts.cells().iter().all(|count| is_digits(count))
}

pub(super) fn read<S: Scalar>(text: &str, request: &Request) -> Result<Contents<S>, ReadError> {
    let mut words = Words::new(text);
    let commented = commented_type(text).map(|(line, kind)| has_choices(kind).at(line));
    let is_mdp = commented.transpose()?.unwrap_or(false) || begins_with_choices(&words);
    let mut parser =
        Parser { transitions: Transitions::new(text), is_mdp, counts: [None; 2], choice: None };
    let header = words.next().ok_or(ReadError::Empty)??;
    parser.read_header(&header).at(header.line)?;
    for row in words {
        let row = row?;
        if row.cells().get(1).is_some_and(|cell| is_row_form(cell)) {
            return Err(ReadError::OtherFormat(
                "PRISM's row form, `STATE PROBABILITY:STATE …`: export one transition a line",
            ));
        }
        parser.read_row(&row).at(row.line)?;
    }
    let Parser { transitions, counts: [choices, arcs], .. } = parser;
    check_count("transitions", arcs, transitions.moves.arc_count())?;
    check_count("choices", choices, transitions.moves.interventions.len())?;
    transitions.finish(request, ReadError::Rates)
}

struct Parser<'a, S> {
    transitions: Transitions<'a, S>,
    is_mdp: bool,
    /// The numbers of choices and of transitions, if the header gives them.
    counts: [Option<u64>; 2],
    /// The state, the index and the row of the last choice.
    choice: Option<(u32, u64, process::Row)>,
}

impl<'a, S: Scalar> Parser<'a, S> {
    fn read_header(&mut self, header: &Row) -> Result<(), LineFault> {
        let (states, choices, arcs) = match *header.cells() {
            [kind] if is_model_type(kind) => {
                return has_choices(kind).map(|found| self.is_mdp = found);
            }
            [states, arcs] if !self.is_mdp => (states, None, arcs),
            [states, choices, arcs] if self.is_mdp => (states, Some(choices), arcs),
            _ => {
                return Err(header
                    .unexpected("a first line `STATES [CHOICES] TRANSITIONS`, `dtmc` or `mdp`"));
            }
        };
        self.transitions.declare(states)?;
        let choices = choices.map(|count| whole(count, "the number of choices")).transpose()?;
        self.counts = [choices, Some(whole(arcs, "the number of transitions")?)];
        Ok(())
    }

    fn read_row(&mut self, row: &Row<'a>) -> Result<(), LineFault> {
        // A number in place of the action would be a choice, or the end of the probability.
        let fits = |probability: &str, action: &[&str]| {
            probability.starts_with('[') || action.len() < 2 && !action.iter().any(|a| is_number(a))
        };
        match *row.cells() {
            ["-", initial, "-"] | ["-", _, initial, "-"] => {
                let initial = self.transitions.state(initial)? as usize;
                self.transitions.labels.entry("init".to_owned()).or_default().push(initial);
                Ok(())
            }
            [from, to, probability, ref action @ ..]
                if !self.is_mdp && fits(probability, action) =>
            {
                let from = self.transitions.state(from)?;
                self.transitions.add(process::Row::Drift(from), to, probability)
            }
            [from, choice, to, probability, ref action @ ..]
                if self.is_mdp && fits(probability, action) =>
            {
                let from = self.transitions.state(from)?;
                let index = whole(choice, "a choice's number")?;
                let expected = "the states in order, and their choices in order from 0";
                let choice = self.choose(from, index, action.first().copied());
                self.transitions.add(
                    choice.ok_or_else(|| row.unexpected(expected))?,
                    to,
                    probability,
                )
            }
            _ if self.is_mdp => {
                Err(row.unexpected("`FROM CHOICE TO PROBABILITY`, and at most an action"))
            }
            _ => Err(row.unexpected("`FROM TO PROBABILITY`, and at most an action")),
        }
    }

    /// The row of a state's choice, if that is the last choice or the next one.
    fn choose(&mut self, state: u32, index: u64, action: Option<&'a str>) -> Option<process::Row> {
        let is_next = match self.choice {
            Some((last, last_index, row)) if (last, last_index) == (state, index) => {
                return Some(row);
            }
            Some((last, last_index, _)) if last >= state => {
                (last, last_index + 1) == (state, index)
            }
            _ => index == 0,
        };
        let row = is_next.then(|| self.transitions.choice(state, index as usize, action))?;
        self.choice = Some((state, index, row));
        Some(row)
    }
}
