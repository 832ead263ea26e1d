//! A policy as a Graphviz drawing.

use std::fmt::Write;

use mimav_core::Scalar;
use mimav_core::text::dot_string;

use crate::process::Pick;
use crate::{FuelError, Node, Plan, Solution, Worth};

const SINK: &str = ", shape=box";
const SPENDING: &str = ", style=filled, fillcolor=gold";
const TAKEN: &str = ", color=darkorange, penwidth=3";
const REPLACED: &str = ", color=gray, fontcolor=gray";

/// A text in the DOT language. Each `look` is a list of further attributes.
struct Drawing(String);

impl Drawing {
    fn new(title: &str) -> Self {
        Self(format!("digraph policy {{\n  label={};\n", dot_string(title)))
    }

    fn node(&mut self, node: usize, label: &str, look: &str) {
        let _ = writeln!(self.0, "  n{node} [label={}{look}];", dot_string(label));
    }

    fn arc(&mut self, from: usize, to: usize, label: &str, look: &str) {
        let _ = writeln!(self.0, "  n{from} -> n{to} [label={}{look}];", dot_string(label));
    }

    fn finish(self) -> String {
        self.0 + "}\n"
    }
}

impl<N: Node, S: Scalar> Solution<N, S> {
    /// The policy with `fuel` units left, in Graphviz's DOT language. Each node shows its name and
    /// value, and each arc its probability. Sinks are boxes; a node that spends is filled, and the
    /// arc that it takes is bold. Names stay text, whatever they hold.
    ///
    /// # Errors
    /// If the solution does not hold that level and the one below.
    pub fn to_dot(
        &self,
        fuel: u32,
        mut name: impl FnMut(N) -> String,
    ) -> Result<String, FuelError> {
        let (chain, values) = (&self.chain, &self.level(fuel)?.values);
        let mut drawing = Drawing::new(&format!("fuel {fuel}"));
        for (node, rank) in chain.nodes.listed() {
            let chosen = self.target(rank, fuel)?;
            let look = match chosen {
                Some(_) => SPENDING,
                None if rank < chain.matrix.payoffs.len() => SINK,
                None => "",
            };
            drawing.node(rank, &format!("{}\n{}", name(node), short(&values[rank])), look);
            for (to, probability) in chain.matrix.given().row(rank) {
                let look = if chosen == Some(to) { TAKEN } else { "" };
                drawing.arc(rank, to, &short(probability), look);
            }
        }
        Ok(drawing.finish())
    }
}

impl<N: Node, S: Scalar> Plan<N, S> {
    /// The policy with `fuel` units left, drawn as by [`Solution::to_dot`]. An arc shows any reward
    /// in brackets. Of the interventions, only those that are taken appear, in bold.
    ///
    /// # Errors
    /// If the plan does not hold that level and the one below.
    pub fn to_dot(
        &self,
        fuel: u32,
        mut name: impl FnMut(N) -> String,
    ) -> Result<String, FuelError> {
        let model = &*self.process.model;
        let mut drawing = Drawing::new(&match &self.price {
            Some(price) => format!("a unit costs {}", short(price)),
            None => format!("fuel {fuel}"),
        });
        let caption = |start: String, reward: S| match reward.is_zero() {
            true => start,
            false => format!("{start} ({})", short(&model.signed(&reward))),
        };
        for (id, node) in self.process.nodes.listed() {
            let pick = self.pick(node, fuel)?;
            let value = match self.value_at(node, fuel)? {
                Worth::Finite(value) => short(&value),
                unbounded => unbounded.to_string(),
            };
            let look = match model.payoffs[node] {
                Some(_) => SINK,
                None if model.price_of(pick) > 0 => SPENDING,
                None => "",
            };
            drawing.node(node, &format!("{}\n{value}", name(id)), look);
            let (mut forced, listed) = match pick {
                Pick::Nothing => (None, None),
                Pick::Row(row) => (None, model.moves.intervention(row as usize)),
                Pick::Force(target) => (Some(target as usize), None),
            };
            for (to, probability, reward) in model.moves.outcomes(node) {
                let is_forced = forced.take_if(|forced| *forced == to).is_some();
                let look = if is_forced { TAKEN } else { listed.map_or("", |_| REPLACED) };
                drawing.arc(node, to, &caption(short(probability), reward), look);
            }
            if let Some(action) = listed.map(|listed| &*listed.name).or(forced.map(|_| "force")) {
                model.visit_outcomes(node, pick, |to, probability, reward| {
                    let start = format!("{action}: {}", short(probability));
                    drawing.arc(node, to, &caption(start, reward), TAKEN);
                });
            }
        }
        Ok(drawing.finish())
    }
}

/// A number that fits in a drawing: as it is, or else to six digits.
fn short<S: Scalar>(number: &S) -> String {
    let full = number.display().to_string();
    match format!("{:.5e}", number.as_f64()).parse::<f64>() {
        Ok(rounded) if full.len() > 12 => format!("≈{}", rounded.display()),
        _ => full,
    }
}
