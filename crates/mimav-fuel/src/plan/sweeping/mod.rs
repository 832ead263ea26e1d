//! A quick attempt at a stage with free choices, in `f64`.
//!
//! The graph layer gives each option a node, and is ready for two players, rare exits and rewards
//! that cancel. Most decision processes need none of that. So their components are first swept as
//! they are stored, from the sinks upward. Whatever cannot be proved so goes to the graph layer.

mod anderson;
mod avoiding;
mod block;
mod proof;
mod structure;
mod tape;

use mimav_core::{PerScalar, Scalar, Side};
use mimav_graph::linear::magnitude;
use mimav_graph::{Rows, SearchOrder};
use rustc_hash::FxHashSet;

use self::block::Block;
use super::offers::Offers;
use super::stage::Stage;
use crate::process::{Model, Pick};

struct Attempt;

impl PerScalar for Attempt {
    type For<S: Scalar> = fn(&Model<S>, Offers<'_, S>, f64) -> Option<(Stage<S>, f64)>;
}

/// The stage, and a bound on the error that it adds, if that is within the `tolerance`.
pub(super) fn attempt<S: Scalar>(
    model: &Model<S>,
    offers: Offers<'_, S>,
    tolerance: f64,
) -> Option<(Stage<S>, f64)> {
    S::select::<Attempt>(solve, |_, _, _| None)(model, offers, tolerance)
}

fn solve(model: &Model<f64>, offers: Offers<'_, f64>, tolerance: f64) -> Option<(Stage<f64>, f64)> {
    let (mut block, mut scale) = (Block::new(model, offers), model.stakes);
    let settled = if offers.is_none() { block.settle_avoiders() } else { Vec::new() };
    let mut links = Rows::with_capacity(model.len(), model.moves.arcs.arc_count());
    for node in 0..model.len() {
        if settled.get(node) != Some(&true) {
            for row in model.free_rows(node) {
                model.moves.arcs.targets(row).for_each(|target| links.push(target, ()));
            }
        }
        links.end_row();
    }
    // A walk meets one component of each height at most, so only the worst of them counts.
    let (components, mut errors) = (SearchOrder::without(&links, &settled), Vec::new());
    let cyclic = components.iter().filter(|(_, members)| members.len() > 1);
    let heights: FxHashSet<_> = cyclic.map(|(height, _)| height).collect();
    let share = tolerance / (3 * heights.len().max(1)) as f64;

    for (height, members) in components.iter() {
        errors.resize(errors.len().max(height + 1), 0.0);
        errors[height] = block.solve(members, share, scale)?.max(errors[height]);
        let sizes = members.iter().map(|&node| block.values[node as usize].abs());
        scale = sizes.filter(|size| size.is_finite()).fold(scale, f64::max);
    }
    let error: f64 = errors.iter().sum();
    let Block { mut values, picks, .. } = block;
    let mut unbounded = Vec::new();
    if magnitude(&values).is_infinite() {
        let side = |value: &f64| {
            value.is_infinite().then_some(if *value > 0.0 { Side::Max } else { Side::Min })
        };
        unbounded = values.iter().map(side).collect();
        values.iter_mut().filter(|value| value.is_infinite()).for_each(|value| *value = 0.0);
    }
    debug_assert!(
        picks.iter().zip(&unbounded).all(|(&pick, side)| side.is_none() || pick == Pick::Nothing)
    );
    (error <= tolerance * scale).then_some((Stage { values, unbounded, picks }, error))
}
