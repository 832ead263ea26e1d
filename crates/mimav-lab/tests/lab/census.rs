//! Studies that take a table as the truth, and run on all positions.

use std::collections::HashMap;

use mimav_games::l_game::LGame;
use mimav_games::pig::{Pig, PointLead};
use mimav_games::tic_tac_toe::TicTacToe;
use mimav_lab::{BranchingStudy, ClusteringStudy, DepthStudy, Positions, QuiescenceStudy, Verdict};
use mimav_search::textbook::{AlphaBeta, Searcher};
use mimav_search::whole_game::{GameTable, WholeGame};
use mimav_tree::{Bounds, Constant, Evaluator, Game, Score, Side, Value};

use crate::{assert_agrees, assert_near, assert_refused};

const GOAL: u16 = 9;

fn pig(solver: WholeGame<Pig>) -> (GameTable, Positions<Pig>) {
    let table = solver.solve(&mut Pig::with_goal(GOAL)).unwrap();
    let positions = Positions::all_from(Pig::with_goal(GOAL)).unwrap().table(&table);
    (table, positions)
}

/// Every unfinished position, by a plain walk.
fn all_of<G: Game + Clone>(start: G) -> Vec<G> {
    let (mut found, mut pending) = (HashMap::new(), vec![start]);
    while let Some(game) = pending.pop() {
        if game.turn().outcome().is_none() && found.insert(game.key(), game.clone()).is_none() {
            pending.extend(game.moves().map(|mv| {
                let mut next = game.clone();
                next.play(&mv);
                next
            }));
        }
    }
    found.into_values().collect()
}

#[test]
fn a_census_of_pig_counts_each_decision_once() {
    let (exact, _) = pig(WholeGame::new().exact(true));
    let (mut decisions, mut right, mut error) = (0.0, 0.0, 0.0);
    for mut game in all_of(Pig::with_goal(GOAL)) {
        let Some(side) = game.turn().side() else { continue };
        let [(_, roll), (_, hold)] = exact.move_values(&mut game).unwrap()[..] else { continue };
        let seen = Searcher::new(AlphaBeta, PointLead).depth(3).move_values(&mut game).unwrap();
        let [seen_roll, seen_hold] = [0, 1].map(|mv| PointLead.bounds().clamp(seen[mv].1));
        decisions += 1.0;
        right += match seen_roll.is_within_rounding(&seen_hold) {
            true => 0.5,
            false => f64::from(side.prefers(&roll, &hold) == side.prefers(&seen_roll, &seen_hold)),
        };
        let gap = |seen: Score, truth: Score| (seen.as_f64() / 100.0 - truth.as_f64()).abs() / 2.0;
        error += f64::midpoint(gap(seen_roll, roll), gap(seen_hold, hold));
    }

    // What the table counts a win as makes no difference.
    for bounds in [Bounds::default(), Bounds::unit(), Bounds::new(-1e-6, 3e-6).unwrap()] {
        let study = DepthStudy::new(&pig(WholeGame::new().bounds(bounds)).1, PointLead);
        let result = study.depths([1, 3]).run().unwrap();
        assert_eq!(result.decisions(), decisions as u64);
        for (measure, sum) in [(result.quality(3), right), (result.value_error(3), error)] {
            let measure = measure.unwrap();
            assert_near(measure.value, sum / decisions, 1e-8);
            assert!(measure.high - measure.low < 1e-8);
        }
        assert!(result.to_string().ends_with(&format!("(all {decisions} decisions)")));
    }
}

#[test]
fn a_part_of_a_census_is_a_sample_and_merges_into_the_whole() {
    let positions = pig(WholeGame::new()).1;
    let study = DepthStudy::new(&positions, PointLead).depths([1, 2]);
    let whole = study.run().unwrap();
    let (size, quality) = (whole.trials().count(), whole.quality(1).unwrap().value);
    assert_eq!(size, all_of(Pig::with_goal(GOAL)).len() as u64);

    let mut part = study.clone().trials(0..size / 2).run().unwrap();
    assert!(part.quality(1).unwrap().standard_error > 1e-3);
    assert_agrees(part.quality(1), quality);
    part.merge(&study.clone().trials(size / 2..size).threads(1).run().unwrap()).unwrap();
    assert_eq!(part, whole);
    #[cfg(feature = "serde")]
    assert_eq!(part, serde_json::from_str(&serde_json::to_string(&whole).unwrap()).unwrap());

    assert_refused(study.trials(0..size + 1).run(), "the range of trials");
    assert_refused(DepthStudy::new(&positions.random_plies(1), PointLead).run(), "random plies");
}

#[test]
fn every_study_runs_on_dice_and_cycles() {
    let (table, positions) = pig(WholeGame::new());
    let (mut choices, mut agreeing) = (0.0, 0.0);
    let (mut count, mut misjudged, mut moves) = (0.0, 0.0, 0.0);
    for mut game in all_of(Pig::with_goal(GOAL)) {
        let (truth, seen) = (table.value(&game).unwrap().as_f64(), PointLead.evaluate(&game));
        count += 1.0;
        misjudged += if seen == Score::ZERO { 0.5 } else { f64::from(truth * seen.as_f64() < 0.0) };
        moves += (game.moves().count() as f64).ln();
        if let [(_, roll), (_, hold)] = table.move_values(&mut game).unwrap()[..] {
            choices += 1.0;
            agreeing += f64::from((roll > Score::ZERO) == (hold > Score::ZERO));
        }
    }
    let clustering = ClusteringStudy::new(&positions).run().unwrap();
    assert_near(clustering.agreement().unwrap().value, agreeing / choices, 1e-8);
    let quiescence = QuiescenceStudy::new(&positions, PointLead).run().unwrap();
    assert_near(quiescence.unsearched().overall.unwrap().value, misjudged / count, 1e-8);
    let branching = BranchingStudy::new(&positions, |game, _| Ok(game.moves().count() as u64));
    let cost = branching.run().unwrap().cost(1).unwrap();
    assert!(cost.contains((moves / count).exp()) && cost.high - cost.low < 1e-5, "{cost}");

    let unbounded = DepthStudy::new(&positions, |_: &Pig| Score::ZERO);
    assert_refused(unbounded.run(), "give both the same `bounds`");
    let other = Positions::from_start(Pig::new()).random_plies(5).table(&table);
    assert_refused(DepthStudy::new(&other, PointLead).run(), "not in the table");
}

#[test]
fn the_l_game_has_the_truth_that_no_search_finds() {
    let table = WholeGame::new().solve(&mut LGame::new()).unwrap();
    let positions = Positions::from_start(LGame::new()).random_plies(6).table(&table);
    let study = DepthStudy::new(&positions, Constant(Score::ZERO)).depths([1, 2]).trials(0..60);
    assert_eq!(study.run().unwrap().verdict(), Verdict::Helps);
}

#[test]
fn a_table_and_the_solver_give_one_result() {
    let table = WholeGame::new().solve(&mut TicTacToe::new()).unwrap();
    let is_late = |game: &TicTacToe| game.turn() == Side::Min.into() && game.moves().count() < 5;
    let list = Vec::from_iter(all_of(TicTacToe::new()).into_iter().filter(is_late));
    let solved = Positions::all_of(list).unwrap();
    let run = |positions| DepthStudy::new(positions, Constant(Score::ZERO)).run().unwrap();
    let result = run(&solved);
    assert_eq!(result.quality(4).unwrap().value, 1.0);
    assert_eq!(result, run(&solved.clone().table(&table)));
    assert_refused(Positions::<TicTacToe>::all_of([]), "the number of unfinished positions is 0");
}
