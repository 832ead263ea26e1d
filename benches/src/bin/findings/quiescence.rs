//! Kaindl's assumptions: quiescent positions are judged better (6), and are few (7).

use anyhow::Result;
use mimav::games::connect_four::Threats;
use mimav::lab::QuiescenceStudy;
use mimav::prelude::*;

use crate::solved;

const TRIALS: u64 = 2_000;

pub(crate) fn run() -> Result<()> {
    let positions = Positions::new(solved::position);
    for plies in [1, 2, 4] {
        let study = QuiescenceStudy::new(&positions, solved::leaning()).plies(plies);
        println!(
            "The evaluator's sign, n = {plies}\n{}",
            study.seed(crate::SEED).trials(0..TRIALS).run()?
        );
    }
    let study = QuiescenceStudy::new(&positions, Threats).plies(2).tolerance(2.0);
    println!(
        "The full evaluator, n = 2, within 2 points\n{}",
        study.seed(crate::SEED).trials(0..TRIALS).run()?
    );
    Ok(())
}
