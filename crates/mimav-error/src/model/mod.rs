//! The error model, and the events that questions are about.

mod analysis;
mod event;
mod law;
mod scan;

pub use analysis::Analysis;
pub use event::Event;
pub(crate) use event::{Cut, Window};
pub(crate) use law::Law;
