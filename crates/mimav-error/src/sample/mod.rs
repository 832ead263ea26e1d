//! The chance that errors reach a goal in a graph, where it cannot be computed exactly.
//!
//! A likely goal is counted in plain trials. A rare one is sampled by importance: without chance
//! by drawing a reason why it is reached ([`witness`]), and with chance by raising the rates of the
//! errors that serve it ([`tilt`]). Both learn from their hits, and both are unbiased whatever they
//! have learnt. If they find too little, the answer is a guaranteed bracket ([`bracket`]).

mod archive;
mod batch;
mod bracket;
mod chooser;
mod noise;
mod sampler;
mod spans;
mod tally;
mod tilt;
mod values;
mod witness;

pub(crate) use sampler::{Sampler, Sampling};
pub(crate) use tally::WideEstimate;
