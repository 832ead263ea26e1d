//! The one-player search model.

mod bounds;
mod spare_unit;

use anyhow::Result;
use mimav::explore::one_player::Steps;
use mimav::tree::{SeededRng, ratio};

use crate::verify::Claim;

pub(super) fn claims() -> Vec<Claim> {
    [bounds::claims(), spare_unit::claims()].into_iter().flatten().collect()
}

/// |Y| is 0, 1 or 3 with chances 2/3, 1/6 and 1/6: the law that refutes the conjecture.
fn counterexample() -> Result<Steps> {
    Ok(Steps::new([(0.0, 4), (1.0, 1), (3.0, 1)])?)
}

/// That law, and then seeded ones with up to three sizes.
fn laws(count: u64) -> Result<Vec<Steps>> {
    let random = |trial| {
        let mut rng = SeededRng::for_trial(2, trial);
        Ok(Steps::new([3, 8, 20].map(|end| (ratio(rng.below(end), 2), 1 + rng.below(6) as u32)))?)
    };
    std::iter::once(counterexample()).chain((1..count).map(random)).collect()
}
