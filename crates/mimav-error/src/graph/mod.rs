//! A search as a graph, in which a position is one leaf however many lines reach it.
//!
//! This is the form that shared leaves are analysed in. It knows nothing of trees, games or number
//! types, and a [`Source`] adds the nodes as they are needed. Its terms are:
//!
//! - A *level* is a value as an `f64`: a score of a search, or a tree's value scaled to fit.
//! - A [`Demand`] asks that a node reach a level. Its side is the *attacker*, who needs one child
//!   to reach it. The other side is the *defender*, at whose nodes all children must.
//! - A [`Goal`] is what the errors must bring about, in terms of demands.
//! - A *tick* is the unit of [`Work`]: a look at one edge.

mod arena;
mod evaluation;
mod explorer;
mod gains;
mod goal;
mod patterns;
mod work;

pub(crate) use arena::{Change, Graph, Id, MOST_HEIGHT, UNSEEN, seen_by};
pub(crate) use evaluation::Evaluation;
pub(crate) use explorer::{Complete, Explorer, Reading, Source};
pub(crate) use gains::{Condition, Gain};
pub(crate) use goal::{Contest, Demand, Goal, Lead};
pub(crate) use patterns::{each_hit, ticks_for_patterns};
pub(crate) use work::{DEFAULT_STEPS, Halt, Step, Work, unless_spent};
