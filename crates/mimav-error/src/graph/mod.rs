//! A search as a graph, in which a position is one leaf however many lines reach it.
//!
//! This is the form that shared leaves are analysed in. It knows nothing of trees, games or number
//! types: values are floats, called *levels*, and a [`Source`] adds the nodes as they are needed.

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
pub(crate) use patterns::{each_pattern, ticks_for_patterns};
pub(crate) use work::{DEFAULT_STEPS, Halt, Step, Work};
