//! Whether a game may be modelled as a tree, with its transpositions left out.

use anyhow::{Context as _, Result, ensure};
use mimav::games::chess::{Chess, Material};
use mimav::games::connect_four::{ConnectFour, Threats};
use mimav::games::kalah::{Kalah, StoreLead};
use mimav::games::pig::{Pig, PointLead};
use mimav::games::qubic::{LineEvaluator, Qubic};
use mimav::prelude::*;
use mimav::tree::random_move;

use crate::verify::Verdict::Erratum;
use crate::verify::{Claim, Context};

const SEED: u64 = 1998;
/// An effect of the second order is taken to change a figure by less than this factor.
const SMALL: f64 = 2.0;

pub(super) fn claims() -> Vec<Claim> {
    let statement = "Transpositions are likely a second-order consideration: a table gives minor \
                     speed-ups, and a game can be modelled as a tree.";
    vec![Claim::new("upton/transpositions", "Section 2.1", statement, Erratum, measure)]
}

fn measure(context: &Context) -> Result<String> {
    let (times, deeper) = if context.full { (10, 2) } else { (1, 0) };
    let games = [
        decisions("Connect Four", ConnectFour::new(), &Threats, 4 + deeper, 20 * times)?,
        decisions("Qubic", Qubic::new(), &LineEvaluator, 3, times)?,
        decisions("chess", Chess::new(), &Material, 3, 2 * times)?,
        decisions("Kalah", Kalah::new(), &StoreLead, 4 + deeper, 10 * times)?,
        decisions("Pig", Pig::new(), &PointLead, 6 + deeper, 5 * times)?,
    ];
    let (speed_up, understated) = (speed_up(10 + deeper)?, understated()?);
    let computed = format!(
        "After 8 random plies (seeds from {SEED}): {}. A table divides the nodes of a {}-ply search \
         of Connect Four by {speed_up:.1}. After 27731141, at depth 5 and an error rate of 0.001, \
         the tree understates the chance of a wrong move {understated:.0} times. The repair is one \
         estimate for each position.",
        games.join("; "),
        10 + deeper
    );
    ensure!(speed_up >= SMALL && understated >= SMALL, "{computed}");
    Ok(computed)
}

/// How many leaves are repeats, and how often κ of the decision is too high in the tree.
fn decisions<G: Game + Clone>(
    name: &str,
    start: G,
    evaluator: &impl Evaluator<G>,
    depth: u32,
    count: u64,
) -> Result<String> {
    let (mut leaves, mut repeats, mut too_high) = (0, 0, 0);
    for seed in SEED..SEED + count {
        let top: Unfolding<_> =
            unfold(&mut position(&start, seed)?, evaluator, Extent::Depth(depth))?;
        leaves += top.tree().leaf_count();
        repeats += top.repeated_leaves().context("the game has no keys")?;
        let analysis = Analysis::stability(&top);
        let shared = analysis.kappa_bounds(&Event::BestMove)?.high;
        too_high += u32::from(analysis.independent_leaves().kappa(&Event::BestMove)? > shared);
    }
    let share = 100 * repeats / leaves;
    Ok(format!(
        "in {name} at depth {depth}, {share}% of the leaves are repeats, and the tree overstates κ in {too_high} of {count} decisions"
    ))
}

/// A position in which a player is to move.
fn position<G: Game + Clone>(start: &G, seed: u64) -> Result<G> {
    let (mut game, mut rng, mut plies) = (start.clone(), SeededRng::new(seed), 0);
    while plies < 8 || game.turn().side().is_none() {
        match random_move(&game, &mut rng)? {
            Some(mv) => {
                game.play(&mv);
                plies += 1;
            }
            None => (game, plies) = (start.clone(), 0),
        }
    }
    Ok(game)
}

fn speed_up(depth: u32) -> Result<f64> {
    let engine = || Engine::new(Threats).limits(Limits::new().depth(depth));
    let with = engine().search(&mut ConnectFour::new())?.nodes;
    Ok(engine().table_bytes(0).search(&mut ConnectFour::new())?.nodes as f64 / with as f64)
}

fn understated() -> Result<f64> {
    let top: Unfolding<_> =
        unfold(&mut "27731141".parse::<ConnectFour>()?, &Threats, Extent::Depth(5))?;
    let error = |analysis: Analysis<'_>| -> Result<f64> {
        Ok(analysis.at_error_rate(0.001)?.probability(&Event::BestMove)?.error().as_f64())
    };
    Ok(error(Analysis::stability(&top))? / error(Analysis::stability(&top).independent_leaves())?)
}
