//! Storm's `.drn` files: `@` sections, then each state with its labels and its actions.

use std::collections::HashMap;

use mimav_core::Scalar;
use mimav_core::text::lines;

use super::contents::{Contents, Request, Rewards};
use super::error::{AtLine, LineFault, ReadError};
use super::labels::{unquoted, words};
use super::lines::filled_lines;
use super::numbers::number;
use super::rewards;
use super::states::{Transitions, check_count, has_choices};
use crate::error::ChainError;
use crate::process::Row;

/// The lines that are neither empty nor comments.
pub(super) fn content(text: &str) -> impl Iterator<Item = (usize, &str)> {
    filled_lines(text).filter(|(_, line)| !line.starts_with("//"))
}

pub(super) fn read<S: Scalar>(text: &str, request: &Request) -> Result<Contents<S>, ReadError> {
    let select = |wanted: &str| rewards::select(wanted, &reward_names(text));
    let mut parser = Parser {
        transitions: Transitions::new(text),
        section: String::new(),
        is_mdp: None,
        reward: request.reward.as_deref().map(select).transpose()?,
        state_reward: S::zero(),
        arc_reward: S::zero(),
        row: Row::Drift(0),
        choices: 0,
        placeholders: HashMap::new(),
        states: 0,
        expected: Expected::State,
    };
    let mut last = None;
    for (line, content) in content(text) {
        match parser.section == "model" {
            true => parser.read_model(content).at(line)?,
            false => parser.read_header(content).at(line)?,
        }
        last = Some(line);
    }
    let last = last.ok_or(ReadError::Empty)?;
    if parser.section != "model" {
        return Err(LineFault::syntax("`@model`", "the end of the file").at(last));
    }
    parser.close_state("the end of the file").at(last)?;
    check_count("states", parser.transitions.declared, parser.states as usize)?;
    let bad_sum = |state: usize, sum| ChainError::RowSum { node: state.to_string(), sum }.into();
    let rewards = parser.reward.map_or(Rewards::None, |_| Rewards::Chosen);
    Ok(Contents { rewards, ..parser.transitions.finish(request, bad_sum)? })
}

/// The names of the rewards, in their order. Storm ends each name with a space, so one that is empty
/// shows only in that, and in the number of rewards that a state or an action has.
fn reward_names(text: &str) -> Vec<&str> {
    let is_title = |line: &str| line.trim().to_ascii_lowercase().starts_with("@reward_models");
    let header = lines(text)
        .map(|(_, line)| line)
        .take_while(|line| !line.trim().eq_ignore_ascii_case("@model"));
    let section = header
        .skip_while(|line| !is_title(line))
        .skip(1)
        .take_while(|line| !line.trim().starts_with('@'));
    let line = section.max_by_key(|line| line.trim().len()).unwrap_or_default();
    let mut names: Vec<_> = line.split_whitespace().collect();
    // A list of rewards follows two words, as in `state 0 [7, 1]`.
    let list_in = |line| reward_list(first_word(first_word(line).1).1).ok()?.0;
    let first_list = content(text).find_map(|(_, line)| list_in(line));
    if first_list.is_some_and(|list| list.split(',').count() > names.len()) {
        let gap = line.split(' ').position(str::is_empty).unwrap_or(names.len());
        names.insert(gap.min(names.len()), "");
    }
    names
}

/// The inside of the brackets at the start of a text, if there are any, and the rest.
fn reward_list(text: &str) -> Result<(Option<&str>, &str), LineFault> {
    let Some(inside) = text.strip_prefix('[') else { return Ok((None, text)) };
    let unclosed = || LineFault::syntax("`]` after the rewards", text);
    inside.split_once(']').map(|(list, rest)| (Some(list), rest)).ok_or_else(unclosed)
}

/// What the next line of the model must be.
#[derive(Clone, Copy, PartialEq)]
enum Expected {
    State,
    Action,
    Transition,
    TransitionOrState,
}

struct Parser<'a, S> {
    transitions: Transitions<'a, S>,
    section: String,
    /// Whether the model has choices, once its type is known.
    is_mdp: Option<bool>,
    /// The index of the rewards to read.
    reward: Option<usize>,
    state_reward: S,
    /// The sum of the present state's reward and the present action's.
    arc_reward: S,
    /// The present action, and how many the state has had.
    row: Row,
    choices: usize,
    /// The text behind each `$NAME`.
    placeholders: HashMap<&'a str, &'a str>,
    /// How many states have begun.
    states: u32,
    expected: Expected,
}

impl<'a, S: Scalar> Parser<'a, S> {
    fn read_header(&mut self, mut value: &'a str) -> Result<(), LineFault> {
        if let Some(rest) = value.strip_prefix('@') {
            let (name, rest) = rest.split_once([':', ' ', '\t']).unwrap_or((rest, ""));
            (self.section, value) =
                (name.to_ascii_lowercase(), rest.trim_start_matches(':').trim());
        }
        let counted = self.transitions.declared.is_some();
        match self.section.as_str() {
            "" => return Err(LineFault::syntax("`@type: DTMC`", value)),
            "model" if !(self.is_mdp.is_some() && counted) => {
                return Err(LineFault::syntax("`@type` and `@nr_states` first", "@model"));
            }
            _ if value.is_empty() => {}
            "type" => self.is_mdp = Some(has_choices(value)?),
            "nr_states" if counted => return Err(LineFault::syntax("the next `@` section", value)),
            "nr_states" => self.transitions.declare(value)?,
            "parameters" => return Err(LineFault::Unsupported("a parametric model".into())),
            "placeholders" => {
                let malformed = || LineFault::syntax("`$NAME : NUMBER`", value);
                let (name, number) = value.split_once(':').ok_or_else(malformed)?;
                self.placeholders.insert(name.trim(), number.trim());
            }
            _ => {}
        }
        Ok(())
    }

    fn read_model(&mut self, content: &'a str) -> Result<(), LineFault> {
        let (word, rest) = first_word(content);
        let has_action =
            matches!(self.expected, Expected::Transition | Expected::TransitionOrState);
        if word.eq_ignore_ascii_case("state") {
            self.close_state(content)?;
            self.expected = Expected::Action;
            self.read_state(rest)
        } else if word.eq_ignore_ascii_case("action") && self.states > 0 {
            if self.expected == Expected::Transition {
                self.close_state(content)?;
            }
            self.expected = Expected::Transition;
            self.read_action(rest)
        } else if let Some((to, probability)) = content.split_once(':').filter(|_| has_action) {
            self.expected = Expected::TransitionOrState;
            let probability = probability.split("//").next().unwrap_or(probability).trim();
            let probability = self.placeholders.get(probability).unwrap_or(&probability);
            self.transitions.add(self.row, to.trim_end(), probability)?;
            self.transitions.digits.spend(self.arc_reward.digit_bytes())?;
            self.transitions.moves.reward(self.arc_reward.clone());
            Ok(())
        } else {
            Err(LineFault::syntax("`state`, `action`, then `STATE : PROBABILITY`", content))
        }
    }

    fn close_state(&self, found: &str) -> Result<(), LineFault> {
        match self.expected {
            Expected::Action => Err(LineFault::syntax("an action after the state", found)),
            Expected::Transition => Err(LineFault::syntax("transitions after the action", found)),
            _ => Ok(()),
        }
    }

    /// Reads `NUMBER [REWARDS] LABELS`.
    fn read_state(&mut self, content: &str) -> Result<(), LineFault> {
        let (number, rest) = first_word(content);
        if self.transitions.state(number)? != self.states {
            return Err(LineFault::syntax("the states in order, from 0", number));
        }
        let labels;
        (self.state_reward, labels) = self.read_reward(rest)?;
        for label in words(labels, |word| word.starts_with("//") || word == "#")? {
            let states = self.transitions.labels.entry(unquoted(label).to_owned()).or_default();
            states.push(self.states as usize);
        }
        (self.states, self.choices) = (self.states + 1, 0);
        Ok(())
    }

    /// Reads `NAME [REWARDS]`.
    fn read_action(&mut self, content: &'a str) -> Result<(), LineFault> {
        let (name, rest) =
            if content.starts_with('[') { ("", content) } else { first_word(content) };
        let (state, name) =
            (self.states - 1, Some(name).filter(|name| !matches!(*name, "" | "__NOLABEL__")));
        self.arc_reward = self.state_reward.plus(&self.read_reward(rest)?.0);
        self.row = match self.is_mdp {
            Some(true) => self.transitions.choice(state, self.choices, name),
            _ if self.choices == 0 => Row::Drift(state),
            _ => return Err(LineFault::syntax("one action for each state of a DTMC", content)),
        };
        self.choices += 1;
        Ok(())
    }

    /// The wanted reward among those at the start of a text, and the rest of that text.
    fn read_reward<'b>(&self, text: &'b str) -> Result<(S, &'b str), LineFault> {
        let (list, rest) = reward_list(text)?;
        let Some((list, index)) = list.zip(self.reward) else { return Ok((S::zero(), rest)) };
        let missing = || LineFault::syntax("a number for each of the rewards", text);
        let reward = list.split(',').nth(index).ok_or_else(missing)?.trim();
        let reward = self.placeholders.get(reward).unwrap_or(&reward);
        Ok((number(reward, &self.transitions.digits)?, rest))
    }
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim()))
}
