//! The error model: a tree, and what each of its leaves can be misread as.

mod leaves;
mod merged;
mod scan;
mod threshold;
mod wrong_values;

pub(crate) use leaves::{COMMON_LIST, Model};
pub(crate) use merged::Merged;
pub(crate) use threshold::{Interval, Threshold};
pub(crate) use wrong_values::WrongValues;
