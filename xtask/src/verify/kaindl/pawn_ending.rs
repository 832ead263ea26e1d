//! Beal's finding on the ending of king and pawn against king, measured on its whole table.

use anyhow::{Context as _, Result, ensure};
use mimav::games::chess::Endgame;
use mimav::lab::{DepthStudy, Positions};
use mimav::search::whole_game::{GameTable, WholeGame};
use mimav::tree::{Bounds, Evaluator, Game, SeededRng, Side};

use crate::verify::Verdict::Supported;
use crate::verify::{Claim, Context};

const SEED: u64 = 1982;
const ERROR_RATES: [f64; 2] = [0.01, 0.1];
const DEPTHS: [u32; 3] = [1, 3, 5];

pub(super) fn claims() -> Vec<Claim> {
    let statement = "In the ending of king and pawn against king, true values cluster enough to \
                     make search beneficial (Beal).";
    let source = "Is Minimaxing Pathological?";
    vec![Claim::new("kaindl/pawn-ending", source, statement, Supported, measure).full_only()]
}

fn measure(_: &Context) -> Result<String> {
    let table = WholeGame::new().solve_from(Endgame::positions("KPK")?)?;
    // One of each pair of mirror images.
    let is_wanted = |game: &Endgame| {
        game.turn().side().is_some() && game.key().map(u128::from) == game.canonical_key()
    };
    let all = Vec::from_iter(Endgame::positions("KPK")?.filter(is_wanted));

    let (mut good, mut clustered) = (0.0, 0.0);
    for game in all.iter().filter(|game| suits_mover(&table, game)) {
        good += 1.0;
        clustered +=
            f64::from(children(game).all(|child| wins(&table, &child) == wins(&table, game)));
    }
    let count = all.len();
    let growth = all.iter().map(|game| fatal_errors(&table, game, 2)).sum::<f64>() / count as f64;

    let positions = Positions::all_of(all)?.table(&table);
    let [rare, common] = ERROR_RATES.map(|rate| qualities(&positions, &table, rate));
    let ((decisions, rare), (_, common)) = (rare?, common?);

    let computed = format!(
        "Of all {count} positions, up to the mirror image, the mover has what it wants (a win for \
         White, a draw for Black) in {good}, and in {:.1}% of those every move keeps it. Two plies \
         of search multiply rare errors by {growth:.2}, so they die out. In the {decisions} \
         positions in which the choice matters, searches of {DEPTHS:?} plies decide rightly with \
         the chances {rare:.4?} if one estimate in a hundred is wrong (seed {SEED}). The benefit \
         needs so good an evaluator: with one in ten wrong, the chances are {common:.4?}.",
        100.0 * clustered / good,
    );
    ensure!(growth < 1.0 && rare.is_sorted_by(|a, b| a < b), "{computed}");
    Ok(computed)
}

/// How many decisions there are, and the share of right ones at each depth, for an evaluator that
/// errs at this rate.
fn qualities(
    positions: &Positions<Endgame>,
    table: &GameTable,
    rate: f64,
) -> Result<(u64, Vec<f64>)> {
    let noisy = |game: &Endgame| {
        let is_wrong = SeededRng::for_trial(SEED, game.key().unwrap_or_default()).unit() < rate;
        f64::from(wins(table, game) != is_wrong)
    };
    let result = DepthStudy::new(positions, noisy.within(Bounds::unit())).depths(DEPTHS).run()?;
    let quality = |depth| Ok(result.quality(depth).context("there is nothing to decide")?.value);
    Ok((result.decisions(), DEPTHS.into_iter().map(quality).collect::<Result<_>>()?))
}

/// Whether White wins. The models of pathology have two values, so a draw is Black's win.
fn wins(table: &GameTable, game: &Endgame) -> bool {
    table.value(game).expect("the table holds all that its starts lead to").winner().is_some()
}

fn suits_mover(table: &GameTable, game: &Endgame) -> bool {
    wins(table, game) == (game.turn().side() == Some(Side::Max))
}

fn children(game: &Endgame) -> impl Iterator<Item = Endgame> {
    game.moves().map(|mv| {
        let mut child = *game;
        child.play(&mv);
        child
    })
}

/// How many positions at the horizon would each, by a wrong estimate, make a search's value wrong.
/// Finished positions count as estimated too, so that seeing the end is no part of the benefit.
fn fatal_errors(table: &GameTable, game: &Endgame, plies: u32) -> f64 {
    if plies == 0 || game.turn().outcome().is_some() {
        return 1.0;
    }
    let equals =
        Vec::from_iter(children(game).filter(|child| wins(table, child) == wins(table, game)));
    if suits_mover(table, game) && equals.len() > 1 {
        return 0.0;
    }
    equals.iter().map(|child| fatal_errors(table, child, plies - 1)).sum()
}
