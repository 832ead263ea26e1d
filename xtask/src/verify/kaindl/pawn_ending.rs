//! Beal's finding on the ending of king and pawn against king, measured on its whole table.

use anyhow::{Context as _, Result, ensure};
use mimav::games::chess::Endgame;
use mimav::lab::{DepthStudy, Estimate, Positions, QuiescenceStudy};
use mimav::search::whole_game::{GameTable, WholeGame};
use mimav::tree::{Bounds, Evaluator, Game, SeededRng, Side};

use crate::verify::Verdict::Supported;
use crate::verify::{Claim, Context};

const SEED: u64 = 1982;
const ERROR_RATE: f64 = 0.01;

pub(super) fn claims() -> Vec<Claim> {
    let statement = "In the ending of king and pawn against king, true values cluster enough to \
                     make backed-up values more reliable than static ones (Beal).";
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
    let noisy = |game: &Endgame| {
        let draw = SeededRng::for_trial(SEED, game.key().unwrap_or_default()).unit();
        f64::from(wins(&table, game) != (draw < ERROR_RATE))
    };
    let noisy = noisy.within(Bounds::unit());
    let search = |plies| QuiescenceStudy::new(&positions, noisy).plies(plies).run();
    let (two, four) = (search(2)?, search(4)?);
    let errors = [two.unsearched(), two.searched(), four.searched()].map(|rates| rates.overall);
    let depths = DepthStudy::new(&positions, noisy).depths([1, 3]).run()?;
    let qualities = [1, 3].map(|depth| depths.quality(depth));
    let (errors, qualities) = (values(&errors)?, values(&qualities)?);

    let computed = format!(
        "Of all {count} positions, up to the mirror image, the mover has what it wants (a win for \
         White, a draw for Black) in {good}, and in {:.1}% of those every move keeps it. Two plies \
         of search multiply rare errors by {growth:.2}. With an evaluator that errs at the rate \
         {ERROR_RATE} (seed {SEED}), values are wrong at the rates {errors:.4?} after 0, 2 and 4 \
         plies. So search beats no search, but no more is shown: four plies are no better than \
         two, and in the {} positions in which the choice matters, 1 and 3 plies \
         decide rightly with the chances {qualities:.4?}.",
        100.0 * clustered / good,
        depths.decisions(),
    );
    let beats_no_search = growth < 1.0 && errors[1..].iter().all(|&error| error < errors[0]);
    let stalls = errors[2] >= errors[1] && qualities[1] <= qualities[0];
    ensure!(beats_no_search && stalls, "{computed}");
    Ok(computed)
}

fn values(measures: &[Option<Estimate>]) -> Result<Vec<f64>> {
    measures.iter().map(|measure| Ok(measure.context("nothing was measured")?.value)).collect()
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
